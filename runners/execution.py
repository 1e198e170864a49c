"""Does a job's steps. The runner and `opwarden run` differ only in where the builds come from."""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from domain.common.errors import UserError
from domain.jobs.job import Job
from domain.jobs.kinds import CPU, GPU, BuildProfile, Harness, Side, StepKind, Suite
from domain.jobs.obstacle import Obstacle, ObstacleKind
from domain.jobs.plan import Plan
from domain.results.failure import Failure, FailureKind, StepError, failure_of
from domain.results.observations import Stage
from domain.results.steps import CompileResult, Deferred, NotDone, StepResult
from runners.builds.build import Builds
from runners.cases.library import Library
from runners.devices import Device
from runners.harnesses.context import SuiteContext
from runners.harnesses.steps import run_steps
from runners.harnesses.worker_process import Worker
from runners.launcher import Launcher
from runners.limits import require_room
from runners.protocol import Progress
from runners.sandbox import Sandbox
from runners.sources import Sources

HELPED_CASES = 200

MakeBuilds = Callable[[Launcher], Awaitable[Builds]]


@dataclass(frozen=True)
class RunOptions:
    """What the machine's owner chose."""

    device: Device
    library: Library | None = None
    harness: Harness = Harness.BUILTIN
    engine: str | None = None  # PaddleAPITest's, such as `engineV2.py`.
    sandbox: Sandbox | None = None

    def devices_for(self, plan: Plan) -> list[Device]:
        """On a GPU, a changed CPU kernel would never run."""
        if not self.device.is_gpu or CPU not in plan.backends:
            return [self.device]
        return [self.device, Device()] if GPU in plan.backends else [Device()]


@dataclass(frozen=True)
class Execution:
    """A job's steps on one build profile."""

    job: Job
    build: BuildProfile
    make_builds: MakeBuilds
    options: RunOptions
    sources: Sources
    progress: Progress

    async def stages(self) -> list[Stage]:
        """One for each device."""
        stages: list[Stage] = []
        devices = self.options.devices_for(self.job.plan)
        for device in devices:
            # A wheel without CUDA has run on the CPU already, and one that is not published cannot.
            if any(stage.device == device.name or stage.is_deferred for stage in stages):
                break
            try:
                stages.append(await self._stage(Launcher(self.sources.folder, device, self.options.sandbox)))
            except UserError as error:
                failure = failure_of(error)
                stages.append(failed_stage(self.build, device, failure))
                if failure.kind is FailureKind.NO_CUDA_TOOLKIT:  # g++ is enough for the CPU's kernels.
                    devices.append(Device())
        return stages

    async def _stage(self, launcher: Launcher) -> Stage:
        async with self.started(launcher) as (context, compiled):
            steps = self.job.steps_on(self.build)
            results = await run_steps(steps, context, launcher, self.options.harness, self.options.engine)
        return Stage(build=self.build, device=context.device.name, results=(compiled, *results))

    @asynccontextmanager
    async def started(self, launcher: Launcher) -> AsyncIterator[tuple[SuiteContext, CompileResult]]:
        """Each side's Paddle, built and imported. Raises `UserError`."""
        plan = self.job.plan
        builds = (await self.make_builds(launcher)).with_flags(plan.flags)
        tests = await self.sources.of(Side.HEAD) if plan.sources else launcher.workspace("sources").home
        async with AsyncExitStack() as stack:
            head = await stack.enter_async_context(Worker("head", builds.head, launcher, tests))
            base = None
            if builds.base:
                base = await stack.enter_async_context(Worker("base", builds.base, launcher, tests))
            helper = None
            if base is None and self._wants_helper(launcher.device):
                helper = await stack.enter_async_context(Worker("helper", builds.head, launcher, tests))
            if base and base.build.is_overlay:
                await _require_import(plan, base, ObstacleKind.WHEEL_MISMATCH)
                await _require_import(plan, head, ObstacleKind.OWN_ERROR)
            on_gpu = (await head.greeting()).on_gpu and launcher.device.is_gpu
            device = launcher.device if on_gpu else Device()
            base_failure = await _why_unusable(base, on_gpu) if base else builds.base_failure
            base = None if base_failure else base
            compiled = CompileResult(
                head_build=await _name(head),
                base_build=await _name(base) if base else "",
                base_failure=base_failure,
                obstacles=builds.obstacles,
            )
            context = SuiteContext(
                plan, head, base, device, self.options.library, tests, self.progress, helper
            )
            yield context, compiled
            require_room(launcher.folder)  # Before a search for a fix deletes this attempt's files.

    def _wants_helper(self, device: Device) -> bool:
        """It costs one more import, which a few lines do not repay. On a GPU it would take memory."""
        plan = self.job.plan
        has_trials = plan.suite is Suite.ZERO_SIZE and self.options.harness is Harness.BUILTIN
        is_long = plan.budget.cases >= HELPED_CASES and (bool(plan.apis) or len(plan.configs) >= HELPED_CASES)
        return has_trials and is_long and not device.is_gpu


def failed_stage(build: BuildProfile, device: Device, failure: Failure) -> Stage:
    result: StepResult = NotDone(step=StepKind.COMPILE, failure=failure)
    if failure.kind is FailureKind.NOT_PUBLISHED:  # CI may still be building it.
        result = Deferred(failure=failure)
    return Stage(build=build, device=device.name, results=(result,))


async def _require_import(plan: Plan, worker: Worker, why: ObstacleKind) -> None:
    try:
        await worker.greeting()
    except UserError as error:
        assert plan.overlay
        log = worker.workspace.output()
        named = (path for path in plan.overlay.changed if Path(path).name in log)
        path = next(named, plan.overlay.changed[0])
        obstacle = Obstacle(path=path, why=why, detail=worker.workspace.last_line())
        raise StepError(replace(failure_of(error), obstacles=(obstacle,), log=log)) from None


async def _why_unusable(base: Worker, on_gpu: bool) -> Failure | None:
    try:
        is_alike = (await base.greeting()).on_gpu == on_gpu
    except UserError as error:
        return failure_of(error)
    return None if is_alike else Failure("Only one of the two builds has CUDA.", FailureKind.CUDA_MISMATCH)


async def _name(worker: Worker) -> str:
    greeting = await worker.greeting()
    name = f"Paddle {greeting.version} ({greeting.commit[:10]})"
    return f"{name} from {worker.build.origin}" if worker.build.origin else name
