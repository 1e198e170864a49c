"""All that runs have observed of one commit."""

from dataclasses import dataclass
from typing import TypeVar

from domain.jobs.kinds import CPU, BuildProfile, StepKind, Suite
from domain.jobs.obstacle import Obstacle, ObstacleKind
from domain.results.cases import CaseResult
from domain.results.coverage import Coverage
from domain.results.failure import Failure
from domain.results.fixes import OfferedTest
from domain.results.steps import (
    CasesResult,
    CompileResult,
    CoverageResult,
    CudaResult,
    Deferred,
    FixResult,
    NotDone,
    StepResult,
    SweepResult,
    TestsResult,
    UnknownResult,
)

Result = TypeVar("Result", bound=StepResult)


@dataclass(frozen=True, kw_only=True)
class Stage:
    """The results of a job's steps on one kind of build and one device."""

    build: BuildProfile
    device: str = CPU
    results: tuple[StepResult, ...] = ()

    def all(self, kind: type[Result]) -> list[Result]:
        return [result for result in self.results if isinstance(result, kind)]

    def first(self, kind: type[Result]) -> Result | None:
        return next(iter(self.all(kind)), None)

    @property
    def has_run(self) -> bool:
        return bool(self.all(CasesResult) or self.all(TestsResult))

    @property
    def is_deferred(self) -> bool:
        return bool(self.all(Deferred))

    @property
    def cases(self) -> CasesResult:
        return self.first(CasesResult) or CasesResult()

    @property
    def tests(self) -> TestsResult:
        return self.first(TestsResult) or TestsResult()

    def cases_of(self, suite: Suite) -> tuple[CaseResult, ...]:
        """In the OpTest suite, a case is a class of tests."""
        return self.tests.classes if suite is Suite.OPTEST else self.cases.cases

    @property
    def failures(self) -> list[Failure]:
        found = [result.failure for result in self.all(NotDone)]
        return found + [result.failure for result in self.all(Deferred) if result.failure]

    @property
    def obstacles(self) -> list[Obstacle]:
        sources: list[CompileResult | Failure] = [*self.all(CompileResult), *self.failures]
        return [obstacle for source in sources for obstacle in source.obstacles]


@dataclass(frozen=True, kw_only=True)
class RunResult:
    """What has come of one job so far."""

    suite: Suite
    stages: tuple[Stage, ...] = ()

    def updated_with(self, stages: tuple[Stage, ...]) -> "RunResult":
        builds = {stage.build for stage in stages}
        kept = [stage for stage in self.stages if stage.build not in builds]
        ordered = sorted([*kept, *stages], key=lambda stage: list(BuildProfile).index(stage.build))
        return RunResult(suite=self.suite, stages=tuple(ordered))

    @property
    def deciding(self) -> list[Stage]:
        """On a CPU and on a GPU, the most faithful build that ran. Where none did, every attempt."""
        ran = {stage.device == CPU: stage for stage in self.stages if stage.has_run}
        if not ran:
            return [stage for stage in self.stages if stage.build is not BuildProfile.CUDA]
        builds = {stage.build for stage in ran.values()}
        failed = [s for s in self.stages if s.build in builds and (s.device == CPU) not in ran]
        return [*ran.values(), *failed]

    @property
    def cuda(self) -> CudaResult | None:
        return next((result for stage in self.stages for result in stage.all(CudaResult)), None)

    @property
    def fix(self) -> FixResult | None:
        return next((result for stage in self.stages for result in stage.all(FixResult)), None)

    @property
    def sweep(self) -> SweepResult | None:
        return next((result for stage in self.stages for result in stage.all(SweepResult)), None)

    @property
    def first_failure(self) -> Failure | None:
        return next((failure for stage in self.stages for failure in stage.failures), None)

    def leaves_to_gpu(self, obstacle: Obstacle) -> bool:
        """Whether this is a CUDA file that a run on a CPU left out, and the compiler has seen."""
        is_left_out = obstacle.why in (ObstacleKind.OTHER_DEVICE, ObstacleKind.NO_KERNEL)
        has_gpu = any(stage.device != CPU for stage in self.deciding)
        return is_left_out and not has_gpu and self.cuda is not None and obstacle.path in self.cuda.changed

    @property
    def has_only_compiled(self) -> bool:
        """The run is still to come, or the change has nothing but CUDA files and there is no GPU."""
        if self.cuda is None or any(stage.has_run or stage.all(UnknownResult) for stage in self.deciding):
            return False
        failures = [failure for stage in self.deciding for failure in stage.failures]
        return all(each.obstacles and all(map(self.leaves_to_gpu, each.obstacles)) for each in failures)

    @property
    def coverage(self) -> Coverage | None:
        """Only an overlay has any, so it outlasts the rest of the overlay's results."""
        found = [result.coverage for stage in self.stages for result in stage.all(CoverageResult)]
        return Coverage.merged(found) if found else None


@dataclass(frozen=True)
class Observations:
    runs: tuple[RunResult, ...] = ()

    @property
    def stages(self) -> list[Stage]:
        return [stage for run in self.runs for stage in run.deciding]

    @property
    def cases(self) -> list[CaseResult]:
        return [case for stage in self.stages for case in stage.cases.cases]

    @property
    def coverage(self) -> Coverage | None:
        found = [coverage for run in self.runs if (coverage := run.coverage)]
        return Coverage.merged(found) if found else None

    @property
    def offered_tests(self) -> list[OfferedTest]:
        results = (each for run in self.runs for stage in run.stages for each in stage.all(CoverageResult))
        return [test for result in results for test in result.offered_tests]

    def has_measured(self, step: StepKind) -> bool:
        if step is StepKind.COVERAGE:
            return self.coverage is not None and not self.coverage.unfinished_test
        if step is StepKind.CUDA:
            units = [unit for run in self.runs if run.cuda for unit in run.cuda.units]
            return bool(units) and all(unit.compiles and not unit.why_no_widths for unit in units)
        if step is StepKind.COMPILE:
            has_built = any(stage.all(CompileResult) for stage in self.stages)
            return has_built or any(run.cuda for run in self.runs)
        kind = CasesResult if step is StepKind.CASES else TestsResult
        return any(isinstance(result, kind) for stage in self.stages for result in stage.results)


NO_OBSERVATIONS = Observations()
