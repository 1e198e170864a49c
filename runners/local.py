"""A job on this machine, with no server."""

import asyncio
import signal
import sys
from collections.abc import Callable, Coroutine
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import TypeVar

from domain.changes.change import Change
from domain.common.errors import UserError
from domain.jobs.job import Job, Subject
from domain.jobs.kinds import BuildProfile, Side
from domain.jobs.plan import Plan
from domain.results.failure import Failure, FailureKind, MachineError, Trouble
from domain.results.observations import RunResult, Stage
from domain.results.steps import FixResult, SweepResult
from runners.builds.build import Build, Builds
from runners.builds.host import Host
from runners.cases.library import Library
from runners.devices import Device
from runners.execution import Execution, MakeBuilds, RunOptions, failed_stage
from runners.launcher import Launcher, job_folder
from runners.limits import while_machine_is_well
from runners.protocol import Progress
from runners.sources import Sources, archive

T = TypeVar("T")

TERMINAL_PROGRESS_SECONDS = 1
LOGGED_PROGRESS_SECONDS = 15

NOTHING_TO_RUN = Failure("This change reaches no API or test to run.", FailureKind.NOTHING_TO_RUN)
MACHINES_FAULT = "There is no result, through this machine's fault and not the code's."
_REMEDIES: dict[Trouble | None, str] = {
    Trouble.DISK_FULL: "Free some room there, or move TMPDIR or OPWARDEN_CACHE_DIR to another disk.",
    Trouble.KILLED: "Memory may have run out. Close other programs or use fewer cores (taskset), and try again.",
}


def run_here(
    plan: Plan, installed: Builds, options: RunOptions, change: Change | None, build: BuildProfile
) -> RunResult:
    """An overlay goes on top of `installed.head`."""
    has_base = build is BuildProfile.OVERLAY or installed.base is not None
    commits = {Side.BASE: change.base.id if change else ""} if has_base else {}
    commits[Side.HEAD] = change.head.id if change else ""
    checks_cuda = build is BuildProfile.OVERLAY and _checks_cuda(plan, installed)
    job = Job.of(Subject(), plan, commits, [BuildProfile.CUDA, build] if checks_cuda else [build])

    async def work(folder: Path, progress: Progress) -> list[Stage]:
        sources = Sources(folder, partial(archive, job, change))
        stages = [await _cuda_stage(plan, installed, sources)] if checks_cuda else []
        if plan.is_empty:
            return [*stages, failed_stage(build, Device(), NOTHING_TO_RUN)]
        with ExitStack() as resources:
            make_builds = _builder(job, build, installed, sources, resources)
            return stages + await Execution(job, build, make_builds, options, sources, progress).stages()

    return RunResult(suite=plan.suite, stages=tuple(with_progress(work)))


def fix_here(change: Change, plan: Plan, wheel: Build, library: Library | None = None) -> FixResult:
    from runners.builds.cache import Cache, CacheSettings
    from runners.builds.cuda.toolkit import CudaSettings
    from runners.fixing.bench import Bench
    from runners.fixing.mending import mend

    async def work(folder: Path, progress: Progress) -> FixResult:
        with Cache(CacheSettings.load()) as cache:
            options, checks_cuda = RunOptions(Device(), library), CudaSettings.load().cuda_check
            return await mend(Bench(wheel, cache, folder, options, progress, checks_cuda), change, plan)

    return with_progress(work)


def sweep_here(plan: Plan, builds: Builds, library: Library | None) -> SweepResult:
    from runners.builds.cache import CacheSettings
    from runners.sweeping.journal import Journal
    from runners.sweeping.lanes import Sweep

    hosts = [Host.of(str(build.python)) for build in (builds.head, builds.base) if build]
    wheels = [(host.paddle, host.paddle and (host.paddle / "__init__.py").stat().st_mtime) for host in hosts]
    journal = Journal(CacheSettings.load().cache_dir, [plan.model_dump(), wheels, library and library.folder])

    async def as_installed(launcher: Launcher) -> Builds:
        return builds

    async def work(folder: Path, progress: Progress) -> SweepResult:
        job = Job.of_sweep(Subject(), plan)
        sources, options = Sources(folder, partial(archive, job, None)), RunOptions(Device(), library)
        execution = Execution(job, BuildProfile.INSTALLED, as_installed, options, sources, progress)
        return await Sweep(execution, journal.read(), journal.add).run(sides=len(hosts))

    result = with_progress(work, if_stopped="The same command goes on from here.")
    journal.discard()
    return result


def with_progress(work: Callable[[Path, Progress], Coroutine[None, None, T]], if_stopped: str = "") -> T:
    """In a folder of its own, and until SIGTERM or SIGINT."""

    async def run(folder: Path) -> T:
        progress = Progress()
        running = asyncio.create_task(while_machine_is_well(work(folder, progress), folder))
        for stop in (signal.SIGTERM, signal.SIGINT):
            asyncio.get_running_loop().add_signal_handler(stop, running.cancel)
        await _show(progress, running)
        if running.cancelled():
            raise UserError(f"Stopped. {if_stopped}".strip())
        return running.result()

    try:
        with job_folder(None) as folder:
            return asyncio.run(run(folder))
    except MachineError as error:
        raise UserError(
            f"{MACHINES_FAULT} {error} {_REMEDIES.get(error.failure.trouble, 'Try again.')}"
        ) from None


def _checks_cuda(plan: Plan, installed: Builds) -> bool:
    """Where only a GPU uses a changed file, a missing toolkit is worth a word."""
    if plan.cuda is None:
        return False
    from runners.builds.cuda.check import can_check_cuda
    from runners.builds.cuda.toolkit import CudaSettings

    if not CudaSettings.load().cuda_check:
        return False
    return plan.cuda.needs_gpu_run or can_check_cuda(installed.head.package)


async def _cuda_stage(plan: Plan, installed: Builds, sources: Sources) -> Stage:
    from runners.builds.cache import Cache, CacheSettings
    from runners.builds.context import BuildContext
    from runners.builds.cuda.check import cuda_stage

    with Cache(CacheSettings.load()) as cache:
        context = BuildContext(Launcher(sources.folder, Device()), cache, sources)
        return await cuda_stage(plan, installed.head.package, context)


def _builder(
    job: Job, build: BuildProfile, installed: Builds, sources: Sources, resources: ExitStack
) -> MakeBuilds:
    async def as_installed(launcher: Launcher) -> Builds:
        return installed

    if build is BuildProfile.INSTALLED:
        return as_installed
    # Other runs would pay a tenth of a second for these.
    from runners.builds.cache import Cache, CacheSettings
    from runners.builds.context import BuildContext
    from runners.builds.overlay.sides import overlay_builds

    cache = resources.enter_context(Cache(CacheSettings.load()))
    return lambda launcher: overlay_builds(job.plan, installed.head, BuildContext(launcher, cache, sources))


async def _show(progress: Progress, running: asyncio.Task[T]) -> None:
    """On a terminal the line is redrawn, and wiped at the end."""
    is_terminal = sys.stderr.isatty()
    pause = TERMINAL_PROGRESS_SECONDS if is_terminal else LOGGED_PROGRESS_SECONDS
    while not (await asyncio.wait([running], timeout=pause))[0]:
        text = (
            f"Ran {progress.done} of {progress.total}" if progress.total else "Building, and choosing cases"
        )
        print(f"\r\x1b[K{text}" if is_terminal else f"{text}\n", end="", file=sys.stderr, flush=True)
    if is_terminal:
        print("\r\x1b[K", end="", file=sys.stderr, flush=True)
