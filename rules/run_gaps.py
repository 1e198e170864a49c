"""What the runs of a change do not show, and whether it can pass without that."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from domain.common.wording import Message, Wording
from domain.jobs.cuda import is_gpu_only
from domain.jobs.kinds import CPU, BuildProfile, Suite
from domain.jobs.obstacle import Obstacle, ObstacleKind, is_for_unsupported_device
from domain.ops.call_graph import GPU_BACKENDS
from domain.results.cases import CaseResult
from domain.results.failure import Failure, FailureKind
from domain.results.gap import Gap, Owner, Scope
from domain.results.grouping import gist, grouped
from domain.results.observations import Observations, RunResult, Stage
from domain.results.review import PartState, TouchedOp
from domain.results.steps import CasesResult, CompileResult, UnknownResult
from domain.results.unit_tests import Blame
from domain.results.verdict import Reason, Verdict
from rules import run_gap_wording as words
from rules.cuda_gaps import cuda_gaps

_RUNNERS_REASONS = (Reason.TIME_BUDGET, Reason.MEMORY, Reason.ILLEGAL_INSTRUCTION)
_BLOCKING_REASONS = (Reason.TIME_BUDGET, Reason.MALFORMED, Reason.HARNESS, Reason.ILLEGAL_INSTRUCTION)
# A runner need not have wheels, and CI's may be hours away.
_ABSENT_WHEEL = (FailureKind.NO_WHEEL, FailureKind.NOT_PUBLISHED)
_FAILURE_OWNERS = {
    **dict.fromkeys(
        [FailureKind.NOT_PUBLISHED, FailureKind.BAD_WHEEL, FailureKind.IMPORT_FAILED], Owner.WHEEL
    ),
    **dict.fromkeys([FailureKind.BUILD_FAILED, FailureKind.NOT_REACHED], Owner.PULL),
}
_OBSTACLE_OWNERS = {
    ObstacleKind.WHEEL_MISMATCH: Owner.WHEEL,
    ObstacleKind.UNIT_LEFT_OUT: Owner.WHEEL,
    ObstacleKind.UNREADABLE: Owner.PULL,
    ObstacleKind.OWN_ERROR: Owner.PULL,
}


def run_gaps(ops: Sequence[TouchedOp], observations: Observations) -> list[Gap]:
    gaps = [gap for run in observations.runs for gap in cuda_gaps(run)]
    gaps += [gap for run in observations.runs for gap in _of_run(run, ops)]
    gaps += _of_devices(ops, observations)
    coverage = observations.coverage
    if coverage and coverage.unfinished_test:
        test = coverage.unfinished_test.partition(": ")[0]  # Another gap, or a finding, says why.
        gaps.append(_gap(words.UNFINISHED_TEST(test=test), Owner.PULL, is_blocking=False))
    return gaps


def _gap(cause: Message, owner: Owner, is_blocking: bool = True) -> Gap:
    return Gap(Scope.RUN, cause, owner, is_blocking=is_blocking)


def _of_run(run: RunResult, ops: Sequence[TouchedOp]) -> Iterator[Gap]:
    deciding = run.deciding
    if run.has_only_compiled:
        return
    if not any(stage.has_run or stage.failures or stage.all(UnknownResult) for stage in deciding):
        yield _gap(words.FAILURES[FailureKind.NO_RESULT](), Owner.RUNNER)
    for stage in run.stages:
        if stage.build is BuildProfile.FULL and not any(stage is each for each in deciding):
            for failure in stage.failures:
                cause = words.NO_FULL_BUILD(why=words.failure_message(failure))
                yield _gap(cause, _owner(failure), failure.kind not in _ABSENT_WHEEL)
    has_one_device = len({stage.device for stage in deciding}) == 1
    for stage in deciding:
        for gap in _of_stage(stage, run, ops):
            on_device = words.ON_DEVICE(device=stage.device, cause=gap.cause)
            yield gap if has_one_device else _gap(on_device, gap.owner, gap.is_blocking)


def _of_stage(stage: Stage, run: RunResult, ops: Sequence[TouchedOp]) -> Iterator[Gap]:
    suite = run.suite
    for failure in stage.failures:
        if not any(obstacle.is_fatal for obstacle in failure.obstacles):
            yield _gap(words.failure_message(failure), _owner(failure))
    yield from _of_obstacles([each for each in stage.obstacles if not run.leaves_to_gpu(each)])
    for result in stage.all(UnknownResult):
        yield _gap(words.UNKNOWN_RESULT(kind=result.sent_as), Owner.OPWARDEN)
    for compiled in stage.all(CompileResult):
        if base_failure := compiled.base_failure:
            cause = words.NO_BASE(why=words.failure_message(base_failure))
            yield _gap(cause, _owner(base_failure), base_failure.kind not in _ABSENT_WHEEL)
    if not stage.has_run:
        return
    if suite is Suite.OPTEST:
        if not _has_pir_verdict(stage.tests.classes):
            yield _gap(words.NO_TEST_RAN(), Owner.PULL)
    elif not any(failure.kind is FailureKind.NOT_REACHED for failure in stage.failures):
        unjudged = _unjudged_apis(stage.cases, ops)
        yield from _of_apis(stage.cases, unjudged)
        yield from _of_cases(stage.cases, unjudged)
    yield from _of_tests(stage, suite)


def _has_pir_verdict(classes: Sequence[CaseResult]) -> bool:
    """Ordinary unit tests are enough only where no `OpTest` went without its check."""
    judged = [case for case in classes if case.is_passing or case.is_failing]
    if any(case.reason is Reason.NO_PIR_CHECK for case in classes):
        return any(not case.is_control for case in judged)
    return bool(judged)


def _owner(failure: Failure) -> Owner:
    return _FAILURE_OWNERS.get(failure.kind, Owner.RUNNER)


def _of_obstacles(obstacles: Sequence[Obstacle]) -> Iterator[Gap]:
    groups = defaultdict(list)
    for each in obstacles:
        is_excused = each.why is ObstacleKind.NOT_EXERCISED or is_for_unsupported_device(each.path)
        groups[each.why, each.detail, is_excused].append(each)
    for (why, _, is_excused), alike in groups.items():
        yield _gap(words.obstacle_message(alike), _OBSTACLE_OWNERS.get(why, Owner.RUNNER), not is_excused)


def _of_devices(ops: Sequence[TouchedOp], observations: Observations) -> Iterator[Gap]:
    """A kernel that only one device has is checked only there."""
    stages = [stage for stage in observations.stages if stage.has_run]
    left_out = [each.path for stage in stages for each in stage.obstacles]
    left_out += [path for run in observations.runs if run.cuda for path in run.cuda.changed]
    if not stages:
        return
    on_cpu = any(stage.device == CPU for stage in stages)
    # Another gap may say it, and by file.
    on_gpu = any(stage.device != CPU for stage in stages) or any(map(is_gpu_only, left_out))
    for has_run, backends, wording in [(on_cpu, (CPU,), words.NO_CPU), (on_gpu, GPU_BACKENDS, words.NO_GPU)]:
        names = [op.name for op in ops if _has_changed_kernel(op, backends)]
        if names and not has_run:
            yield _gap(wording(ops=names), Owner.RUNNER)


def _has_changed_kernel(op: TouchedOp, backends: Sequence[str]) -> bool:
    return any(part.get(name) is PartState.CHANGED for part in (op.forward, op.backward) for name in backends)


def _unjudged_apis(result: CasesResult, ops: Sequence[TouchedOp]) -> list[str]:
    """An op is covered by any one of its APIs, and a function by its method."""
    edge_cases = [case for case in result.cases if not case.is_control]
    if not edge_cases and not result.left_out:  # There is no edge case to derive, as from a 0-d tensor.
        edge_cases = list(result.cases)
    judged = {_short(case.subject) for case in edge_cases if _is_judged(case)}
    asked = [case.subject for case in result.cases if case.reason is not Reason.MALFORMED]
    asked = list(dict.fromkeys([*asked, *result.apis_without_cases]))
    covered = {
        api for op in ops if not judged.isdisjoint(map(_short, op.targets or op.apis)) for api in op.apis
    }
    return [api for api in asked if _short(api) not in judged and api not in covered]


def _of_apis(result: CasesResult, unjudged: Sequence[str]) -> Iterator[Gap]:
    explained = {case.subject for case in result.relevant if _why_not_shown(case)}
    if with_cases := [api for api in unjudged if api not in (*result.apis_without_cases, *explained)]:
        yield _gap(words.NOTHING_JUDGED(apis=with_cases), Owner.OPWARDEN)
    if result.apis_without_cases:
        is_blocking = any(api in unjudged for api in result.apis_without_cases)
        yield _gap(words.APIS_WITHOUT_CASES(apis=result.apis_without_cases), Owner.OPWARDEN, is_blocking)
    if not result.cases and not result.apis_without_cases:
        yield _gap(words.NO_CASES(), Owner.OPWARDEN)


def _short(api: str) -> str:
    return api.rpartition(".")[2].rstrip("_")


def _is_judged(case: CaseResult) -> bool:
    if case.is_failing:
        return True
    if case.head is Verdict.REJECTED:  # What base rejects too says nothing of a change.
        return case.is_valid is False and case.base is not Verdict.REJECTED
    return case.is_passing and not case.is_unjudged


def _of_cases(result: CasesResult, unjudged: Sequence[str]) -> Iterator[Gap]:
    unchecked = [case for case in result.relevant if case.is_unjudged]
    for cases in grouped(
        unchecked, lambda case: (_short(case.subject), case.doubt, _may_stay_unjudged(case))
    ):
        yield _gap(words.unchecked_message(cases), Owner.OPWARDEN, not _may_stay_unjudged(cases[0]))
    for cases in grouped(
        filter(_why_not_shown, result.relevant), lambda c: (_why_not_shown(c), gist(c.error))
    ):
        is_blocking = cases[0].reason in _BLOCKING_REASONS
        yield _group_gap(cases, is_blocking or any(case.subject in unjudged for case in cases))
    if result.given_not_run:
        yield _gap(words.GIVEN_NOT_RUN(count=result.given_not_run), Owner.RUNNER)
    if result.left_out:
        yield _gap(words.OVER_BUDGET(count=result.left_out), Owner.RUNNER, is_blocking=False)


def _may_stay_unjudged(case: CaseResult) -> bool:
    """Where it is no edge case, other cases have checked its values, or the change has not brought them in."""
    return case.is_control or case.has_confirmed_fill or (case.base is Verdict.PASS and not case.expected)


def _of_tests(stage: Stage, suite: Suite) -> Iterator[Gap]:
    result = stage.tests
    # Most test files have classes for other devices.
    not_run = [case for case in result.classes if case.head is Verdict.NOT_RUN]
    for cases in grouped(not_run, lambda case: (case.reason, gist(case.error))):
        if cases[0].reason is not Reason.SKIPPED or suite is Suite.OPTEST:
            yield _group_gap(cases, cases[0].reason in _RUNNERS_REASONS)
    if result.edited_not_run:
        yield _gap(words.OWN_TESTS_NOT_RUN(tests=result.edited_not_run), Owner.RUNNER)
    if result.edited_skipped:
        yield _gap(words.OWN_TESTS_SKIPPED(tests=result.edited_skipped), Owner.PULL, is_blocking=False)
    for blame, wording in [(Blame.OLD, words.OLD_TESTS), (Blame.UNKNOWN, words.UNCOMPARED_TESTS)]:
        if failures := [each for each in result.failures if each.blame is blame]:
            cause = wording(count=len(failures), test=failures[0].name, message=failures[0].message)
            yield _gap(cause, Owner.WHEEL, is_blocking=blame is Blame.UNKNOWN)
    if result.left_out:
        yield _gap(words.TESTS_OVER_BUDGET(count=result.left_out), Owner.RUNNER, suite is Suite.OPTEST)


def _why_not_shown(case: CaseResult) -> Wording | None:
    if case.head is Verdict.NOT_RUN:
        return words.REASONS[case.reason or Reason.HARNESS]
    return words.MISSED_CHANGE if case.misses_change else None


def _group_gap(cases: Sequence[CaseResult], is_blocking: bool) -> Gap:
    case = cases[0]
    wording = _why_not_shown(case)
    assert wording
    is_runners = case.reason in _RUNNERS_REASONS
    return _gap(
        words.group_message(cases, wording), Owner.RUNNER if is_runners else Owner.OPWARDEN, is_blocking
    )
