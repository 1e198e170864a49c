"""Weighs what a rule read in the source against what a run measured on the same lines."""

from dataclasses import replace

from domain.common.wording import Message, Wording
from domain.results.coverage import Coverage, MeasuredLine
from domain.results.finding import Severity
from domain.results.verdict import Verdict
from rules.rule import Hit

WITH = Wording(en="{message} {measured}", zh="{message}{measured}")
UNREACHED = Wording(en="A run confirms that no test reaches it.", zh="实测确认没有单测执行到此处。")
UNREACHED_BUT_BY = Wording(
    en="A run confirms that no test reaches it, and that {case} does.",
    zh="实测确认没有单测执行到此处，而 {case} 可以执行到。",
)
FAULT_SEEN = Wording(en="A run confirms it: {case} gives {verdict}.", zh="实测确认：{case} 出现 {verdict}。")
NOT_SEEN = Wording(
    en="A run did not show this, but the PR's own code can change what a run reports.",
    zh="实测未复现此问题，但运行结果可能受 PR 自身代码影响。",
)
WITHDRAWN = Wording(en="A run withdraws the warning here: {reason}.", zh="实测后撤回此处的警告：{reason}。")
TESTED = Wording(en="a test does reach these lines", zh="已有单测执行到这些行")
NO_FAULT = Wording(
    en="cases such as {case} reach these lines, and none shows a fault",
    zh="{case} 等用例执行到这些行，均未出错",
)


def weighed(hit: Hit, severity: Severity, coverage: Coverage | None) -> Hit | None:
    """The hit as a run confirms, leaves or withdraws it. A PR can forge a run, so an error is never withdrawn."""
    lines = coverage.within(hit.path, hit.claim.lines) if coverage and hit.claim else []
    if confirmation := _confirmation(hit, lines):
        message = WITH(message=hit.message, measured=confirmation)
        return replace(hit, message=message, is_measured=True, is_note=False, topic=_topic(hit, lines))
    if not _is_contradicted(hit, lines):
        return hit
    if hit.is_note or severity is Severity.NOTE:
        return None
    if severity is Severity.ERROR:
        return replace(hit, message=WITH(message=hit.message, measured=NOT_SEEN()))
    case = next((line.reached_by for line in lines if line.reached_by), "")
    return withdrawn(hit, NO_FAULT(case=case) if hit.claim and hit.claim.fault else TESTED())


def withdrawn(hit: Hit, reason: Message) -> Hit:
    """A note in the warning's place, so that it does not vanish unexplained."""
    return Hit(hit.path, hit.line, WITHDRAWN(reason=reason), is_note=True, is_measured=True, key=hit.key)


def fault_topic(config: str, verdict: Verdict) -> str:
    """Shared by a failing case and the hit in the source that explains it."""
    return f"{verdict} in {config.partition('(')[0].rpartition('.')[2]}"


def _topic(hit: Hit, lines: list[MeasuredLine]) -> str:
    fault = hit.claim.fault if hit.claim else None
    topics = (fault_topic(line.faults[fault], fault) for line in lines if fault and fault in line.faults)
    return next(topics, hit.topic)


def _confirmation(hit: Hit, lines: list[MeasuredLine]) -> Message | None:
    if hit.claim and hit.claim.fault:
        cases = (line.faults[hit.claim.fault] for line in lines if hit.claim.fault in line.faults)
        return next((FAULT_SEEN(case=case, verdict=str(hit.claim.fault)) for case in cases), None)
    if not lines or any(line.is_tested is not False for line in lines):
        return None
    return UNREACHED_BUT_BY(case=lines[0].reached_by) if lines[0].reached_by else UNREACHED()


def _is_contradicted(hit: Hit, lines: list[MeasuredLine]) -> bool:
    if hit.claim and not hit.claim.is_refutable:
        return False
    if hit.claim and hit.claim.fault:
        return any(line.reached_by for line in lines) and not any(line.faults for line in lines)
    return any(line.is_tested for line in lines)
