"""`opwarden runner`: takes one job at a time from the bot, and reports what it found."""

import asyncio
import logging
import signal
from collections.abc import Awaitable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

import aiohttp

from domain.common.errors import UserError
from domain.jobs.kinds import BuildProfile, Side
from domain.jobs.plan import Plan
from domain.results.codec import dump_stages
from domain.results.failure import Failure, MachineError, failure_of
from domain.results.observations import Stage
from domain.results.steps import CasesResult, Deferred, StepResult
from runners.build_choice import BuildChoice
from runners.builds.build import Builds
from runners.builds.cache import Cache
from runners.builds.context import BuildContext
from runners.builds.cuda.check import can_check_cuda, cuda_stage
from runners.builds.host import Host
from runners.cases.library import Library
from runners.client import Client, JobGone, Refused
from runners.devices import Device, choose_device, free_host_bytes
from runners.execution import Execution, RunOptions, failed_stage
from runners.fixing.bench import Bench
from runners.fixing.mending import mend_sources
from runners.launcher import Launcher, job_folder
from runners.limits import Limits, while_machine_is_well
from runners.protocol import MAX_RESULT_BYTES, VERSION, Lease, LeaseRequest, Progress
from runners.readiness import check_runner, require_folders
from runners.settings import RunnerSettings
from runners.sources import Sources
from runners.sweeping.lanes import Sweep

# The budget stops new cases. This stops the job, with room for downloads and the last case.
OVERTIME_SECONDS = 3600
MEMORY_SHARE = 0.95  # Of what is free when a job starts.

log = logging.getLogger(__name__)


async def serve(settings: RunnerSettings) -> None:
    """Until SIGTERM or SIGINT. The bot then offers an unfinished job again."""
    settings.require("server", "runner_token")
    assert settings.runner_token
    if problems := [each for each in await asyncio.to_thread(check_runner, settings) if not each.is_ok]:
        raise UserError(f"{problems[0].detail} {problems[0].remedy}")
    library = Library(settings.configs) if settings.configs else None
    device, sandbox = choose_device(settings.device), settings.make_sandbox()
    options = RunOptions(device, library, settings.harness, settings.engine, sandbox)
    timeout = aiohttp.ClientTimeout(sock_connect=10, sock_read=90)
    async with aiohttp.ClientSession(timeout=timeout, trust_env=True) as session:
        client = Client(session, str(settings.server), settings.runner_token.get_secret_value())
        agent = Agent(client, settings, options, Host.of(settings.python))
        working = asyncio.create_task(agent.work())
        for stop in (signal.SIGTERM, signal.SIGINT):
            asyncio.get_running_loop().add_signal_handler(stop, working.cancel)
        with suppress(asyncio.CancelledError):
            await working
        await client.leave(settings.runner_name, agent.lease)


class Agent:
    def __init__(self, client: Client, settings: RunnerSettings, options: RunOptions, host: Host) -> None:
        self.client = client
        self.settings = settings
        self.options = options
        self.host = host
        self.lease: Lease | None = None  # Of the job in hand.
        self.builds = settings.builds
        if settings.cuda_check and can_check_cuda(host.paddle):
            self.builds.append(BuildProfile.CUDA)

    async def work(self) -> None:
        device = self.options.device
        log.info("%s is waiting for jobs, on %s.", self.settings.runner_name, device.name)
        trouble = ""
        while True:
            earlier, trouble = trouble, await asyncio.to_thread(self._why_unfit)
            if trouble and not earlier:
                log.error("This runner takes no job until this is mended. %s", trouble)
            elif earlier and not trouble:
                log.info("This runner takes jobs again.")
            offer = LeaseRequest(
                version=VERSION,
                name=self.settings.runner_name,
                device=device.name,
                memory_bytes=device.free_bytes(),
                builds=tuple(self.builds),
                trouble=trouble,
            )
            self.lease = await self.client.lease(offer)
            if self.lease:
                await self._take(self.lease)
                self.lease = None

    def _why_unfit(self) -> str:
        """Or it would take every job in the queue, only to give each back."""
        try:
            require_folders(self.settings)
        except MachineError as error:
            return str(error)
        return ""

    async def _take(self, lease: Lease) -> None:
        job, progress = lease.job, Progress()
        subject, head = job.subject, job.commit(Side.HEAD)
        name = subject.repository if subject.pull is None else f"{subject.repository}#{subject.pull}"
        log.info("Job %s: %s on %s at %.10s.", lease.job_id, job.plan.suite, name, head)
        try:
            async with asyncio.TaskGroup() as tasks:
                beating = tasks.create_task(self._beat(lease, progress))
                stages = await self._stages(lease, progress)
                beating.cancel()
            await self.client.report(lease, _sendable(stages))
            failures = [failure.text for stage in stages for failure in stage.failures]
            log.info("Job %s is reported. %s", lease.job_id, " ".join(failures))
        except* JobGone:
            log.info("Job %s was cancelled.", lease.job_id)
        except* Refused as refusals:
            log.error("Job %s was dropped. %s", lease.job_id, refusals.exceptions[0])

    async def _beat(self, lease: Lease, progress: Progress) -> None:
        while True:
            await asyncio.sleep(lease.heartbeat_seconds)
            await self.client.heartbeat(lease, progress)
            if progress.total:
                log.info("Job %s: %s of %s.", lease.job_id, progress.done, progress.total)

    async def _stages(self, lease: Lease, progress: Progress) -> list[Stage]:
        """The quickest build is reported at once, and the job is offered again for the others."""
        build, *later = [each for each in lease.job.builds if each in self.builds]
        device = self.options.device
        try:
            with job_folder(self.settings.work_dir) as folder:
                work = while_machine_is_well(self._run(lease, build, folder, progress), folder)
                stages = await self._limits(lease.job.plan).around(work, folder)
        except JobGone:
            raise
        except MachineError as error:
            log.error("Job %s is given back, because of this machine. %s", lease.job_id, error)
            stages = [failed_stage(build, device, error.failure)]
        except UserError as error:
            stages = [failed_stage(build, device, failure_of(error))]
        except Exception as error:
            log.exception("Job %s hit an error in the runner.", lease.job_id)
            cause = error.strerror if isinstance(error, OSError) else type(error).__name__
            stages = [
                failed_stage(build, device, Failure(f"The runner hit an error ({cause}). See its log."))
            ]
        return stages + [Stage(build=each, device=stages[0].device, results=(Deferred(),)) for each in later]

    async def _run(self, lease: Lease, build: BuildProfile, folder: Path, progress: Progress) -> list[Stage]:
        sources = Sources(folder, partial(self.client.download_sources, lease))
        choice = BuildChoice(lease.job, self.settings, self.host)
        with Cache(self.settings) as cache:
            if build is BuildProfile.CUDA:
                context = BuildContext(Launcher(folder, Device(), self.options.sandbox), cache, sources)
                return [await cuda_stage(lease.job.plan, self.host.paddle, context)]

            def make_builds(launcher: Launcher) -> Awaitable[Builds]:
                return choice.builds(build, BuildContext(launcher, cache, sources))

            execution = Execution(lease.job, build, make_builds, self.options, sources, progress)
            if lease.job.is_sweep:
                return [Stage(build=build, results=(await Sweep(execution).run(),))]
            if lease.job.is_fix:
                context = BuildContext(Launcher(folder, Device(), self.options.sandbox), cache, sources)
                wheel = await choice.paddle_to_start_from(context)
                bench = Bench(wheel, cache, folder, self.options, progress, self.settings.cuda_check)
                return [Stage(build=build, results=(await mend_sources(bench, sources, lease.job.plan),))]
            return await execution.stages()

    def _limits(self, plan: Plan) -> Limits:
        memory = self.settings.job_memory_gigabytes
        return Limits(
            self.settings.job_seconds or plan.budget.seconds + OVERTIME_SECONDS,
            int(memory * 2**30 if memory else free_host_bytes() * MEMORY_SHARE),
            int(self.settings.job_disk_gigabytes * 2**30),
        )


def _sendable(stages: list[Stage]) -> str:
    """Within the protocol's limit."""
    report = dump_stages(stages)
    while len(report) > MAX_RESULT_BYTES and any(len(stage.cases.cases) > 1 for stage in stages):
        stages = [replace(stage, results=tuple(map(_halved, stage.results))) for stage in stages]
        report = dump_stages(stages)
    return report


def _halved(result: StepResult) -> StepResult:
    """What fails is the last to go."""
    if not isinstance(result, CasesResult):
        return result
    ranked = sorted(result.cases, key=lambda case: (not case.is_failing, not case.values_unchecked))
    kept = ranked[: (len(ranked) + 1) // 2]
    return replace(result, cases=tuple(kept), left_out=result.left_out + len(ranked) - len(kept))
