"""What there is to say about a run, whatever it is then laid out as."""

from collections import Counter
from collections.abc import Iterable, Sequence

from domain.common.wording import Language, Message, Wording
from domain.jobs.kinds import BuildProfile, Harness, Suite
from domain.results.cases import CaseResult
from domain.results.failure import FailureKind
from domain.results.grouping import gist, grouped
from domain.results.observations import RunResult, Stage
from domain.results.steps import CompileResult, CudaResult
from domain.results.verdict import Difference, Reason, Verdict
from handlers.evidence import catalogue
from rules.run_gap_wording import FAILURES, failure_message, obstacle_message
from rules.runs.case_wording import describe, fault_of

_WRONGLY = "wrongly rejected"


def verdict_line(run: RunResult, language: Language) -> str:
    """A sentence for each device."""
    lines = [stage_verdict(run.suite, stage).render(language) for stage in shown_stages(run)]
    return " ".join(lines)


def shown_stages(run: RunResult) -> list[Stage]:
    """Where nothing ran, the first attempt says why."""
    if any(stage.has_run for stage in run.stages):
        return run.deciding
    attempts = [] if run.has_only_compiled else [stage for stage in run.deciding if stage.failures]
    return [*attempts, *run.stages, Stage(build=BuildProfile.INSTALLED)][:1]


def stage_verdict(suite: Suite, stage: Stage) -> Message:
    name = catalogue.SUITES[suite]()
    if cuda := stage.first(CudaResult):
        wording = (
            catalogue.ONLY_COMPILED if len(cuda.compiled) == len(cuda.changed) else catalogue.NOT_COMPILED
        )
        return wording(suite=name, compiler=cuda.compiler)
    if not stage.has_run:
        return catalogue.NOT_DONE(suite=name, why=_why_not_done(stage))
    cases = list(stage.tests.classes) if suite is Suite.OPTEST else stage.cases.relevant
    failing = [case for case in cases if case.is_failing]
    unjudged = [case for case in cases if case.is_unjudged]
    passing = [case for case in cases if case.is_passing and not case.is_unjudged]
    counts = [
        *_counted(failing, Difference.REGRESSED, catalogue.FAILING, catalogue.FAILING_NEWLY),
        *_counted(passing, Difference.FIXED, catalogue.PASSING, catalogue.PASSING_NEWLY),
    ]
    others = {
        catalogue.UNJUDGED: len(unjudged),
        catalogue.SLOWER: len(stage.cases.slowdowns),
        catalogue.REJECTED: len(_rejected(cases)),
        catalogue.MISSING_CHANGE: sum(case.misses_change for case in cases),
        catalogue.NOT_RUN: sum(case.head is Verdict.NOT_RUN for case in cases),
    }
    if suite is not Suite.OPTEST:
        others[catalogue.TESTS_FAILING] = sum(failure.counts for failure in stage.tests.failures)
        others[catalogue.TESTS_PASSING] = sum(case.head is Verdict.PASS for case in stage.tests.classes)
    counts += [wording(count=count) for wording, count in others.items() if count]
    return catalogue.VERDICT(suite=name, device=stage.device, counts=counts or catalogue.NO_CASES())


def tallies(suite: Suite, stage: Stage) -> list[tuple[str, str, str]]:
    """For each API, or each file of the OpTest suite: its name, and each verdict's count on base and on head."""
    cases = stage.tests.classes if suite is Suite.OPTEST else stage.cases.relevant
    groups = grouped(
        (case for case in cases if case.reason is not Reason.MALFORMED), lambda case: case.subject
    )
    groups.sort(key=lambda cases: not any(case.is_failing for case in cases))
    return [(cases[0].subject, _tally_of_base(cases), _tally_of_head(cases)) for cases in groups]


def has_base(stage: Stage) -> bool:
    return any(compiled.base_build for compiled in stage.all(CompileResult))


def existing_title(stage: Stage) -> Wording:
    return catalogue.EXISTING if has_base(stage) else catalogue.NOT_COMPARED


def existing_faults(stage: Stage) -> list[Message]:
    groups = grouped(
        stage.cases.existing_faults, lambda case: (case.subject, fault_of(case), gist(case.error))
    )
    return [describe(cases, None) for cases in groups]


def unaltered_faults(stage: Stage) -> list[Message]:
    apis = stage.cases.unaltered_apis
    count = sum(case.is_failing for case in stage.cases.cases if case.subject in apis)
    return [catalogue.UNALTERED(count=count, apis=apis)] if count else []


def rejections(stage: Stage) -> list[Message]:
    """Those that nothing shows to be right."""
    doubtful = [case for case in _rejected(stage.cases.relevant) if case.is_valid is None]
    groups = grouped(doubtful, lambda case: gist(case.error))
    return [catalogue.GROUP(count=len(cases), config=cases[0].config, why=cases[0].error) for cases in groups]


def provenance(stage: Stage) -> list[Message]:
    remarks = []
    for compiled in stage.all(CompileResult):
        wording = catalogue.BUILDS if compiled.base_build else catalogue.ONE_BUILD
        if stage.build is BuildProfile.OVERLAY:
            wording = catalogue.OVERLAYS
        remarks.append(wording(head=compiled.head_build, base=compiled.base_build))
    if stage.cases.harness is Harness.PADDLEAPITEST:
        remarks.append(catalogue.BY_PADDLEAPITEST())
    if kernels := Counter(kernel for case in stage.cases.relevant for kernel in case.kernels):
        remarks.append(catalogue.KERNELS(kernels=[kernel for kernel, _ in kernels.most_common()]))
    if stage.cases.timed:
        remarks.append(catalogue.TIMED(count=stage.cases.timed))
    return remarks


def _why_not_done(stage: Stage) -> Message:
    fatal = [obstacle for obstacle in stage.obstacles if obstacle.is_fatal]
    if fatal:
        return obstacle_message([each for each in fatal if each.why is fatal[0].why])
    return failure_message(stage.failures[0]) if stage.failures else FAILURES[FailureKind.NO_RESULT]()


def _counted(
    cases: Sequence[CaseResult], change: Difference, plain: Wording, with_count: Wording
) -> list[Message]:
    new = sum(case.change is change for case in cases)
    return [(with_count if new else plain)(count=len(cases), new=new)] if cases else []


def _rejected(cases: Iterable[CaseResult]) -> list[CaseResult]:
    return [case for case in cases if case.head is Verdict.REJECTED and not case.is_failing]


def _is_wrongly_rejected(case: CaseResult) -> bool:
    return case.head is Verdict.REJECTED and case.is_failing


def _tally_of_base(cases: Sequence[CaseResult]) -> str:
    """Base is judged as head is, or a fault that both have would look new."""
    return _tally(
        (case.base, case.change is Difference.FIXED or _is_wrongly_rejected(case)) for case in cases
    )


def _tally_of_head(cases: Sequence[CaseResult]) -> str:
    return _tally((case.head, case.is_failing) for case in cases)


def _tally(verdicts: Iterable[tuple[Verdict | None, bool]]) -> str:
    """Each verdict comes with whether its input is valid. Rejecting that is a failure, and is counted apart."""
    counts = Counter(
        _WRONGLY if verdict is Verdict.REJECTED and is_valid else verdict for verdict, is_valid in verdicts
    )
    return ", ".join(f"{counts[each]} {each}" for each in (*Verdict, _WRONGLY) if counts[each]) or "-"
