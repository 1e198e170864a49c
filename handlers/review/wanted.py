"""Decides what a PR should show. Nothing here reads or writes."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence

from domain.common.wording import Language, Wording
from domain.results.finding import Finding, Severity
from domain.results.folding import FindingGroup, fold
from handlers import markers
from handlers.analysis.review import Suggestion
from handlers.context import PullContext
from handlers.markdown import paragraphs
from handlers.review.edits import CHECK, Shown, Wanted
from handlers.review.ledger import Ledger
from handlers.review.notices import notices_due
from handlers.review.offers import offer_thread, withdrawn_offer
from handlers.review.threads import open_body, settled_body
from handlers.runs.status import Run
from handlers.summary.pull import PullSummary
from services.database.tables import FindingState
from services.github.writing import Check, InlineComment

MAX_THREADS_PER_COMMIT = 10
MAX_THREADS_OF_RULE_IN_FILE = 3

NOT_A_CAMPAIGN = Wording(en="Not a campaign PR, and nothing to fix", zh="非专项 PR，且未发现问题")


def wanted_on_pull(
    context: PullContext,
    summary: PullSummary,
    ledger: Ledger,
    anchored: Collection[Finding],
    suggestions: Mapping[Finding, Suggestion],
    shown: Shown,
) -> Wanted:
    """`anchored` has the findings whose line can take a comment."""
    may_comment = not (
        context.is_waiting or context.commit.refuses_inline or context.repository.write.is_muted
    )
    offers = [
        offer_thread(ledger.ids[each], each, suggestions[each], context.language)
        for each in summary.review.findings
        if may_comment and each in suggestions and each.severity is not Severity.NOTE
    ]
    groups = fold(summary.review.findings)
    new = _to_comment_on(context, groups, ledger, anchored, shown)
    in_threads = {finding for finding, id in ledger.ids.items() if markers.FINDING + id in shown.threads}
    if not context.repository.write.is_muted:  # In shadow mode there is only the summary to show their code.
        in_threads |= {group.lead for group in new}
    body, notices = summary.markdown(in_threads), notices_due(context, shown)
    runs = [*summary.runs, *summary.fixes]
    unannounced = [markers.RUNS + run.request for run in runs if run.request and run.needs_reply]
    return Wanted(
        comments={
            markers.SUMMARY: markers.marked(markers.SUMMARY, body),
            **_run_replies(context, runs),
            **notices,
        },
        threads=_thread_bodies(context, groups, ledger, shown),
        new_threads=[*(_new_thread(group, ledger, context.language) for group in new), *offers],
        check=Check(summary.check_conclusion, summary.headline, body),
        may_create=() if context.is_waiting else (markers.SUMMARY, CHECK, *unannounced, *notices),
    )


def check_alone(context: PullContext, summary: PullSummary) -> Wanted:
    """For a locked conversation. No thread shows a finding's code, so the check does."""
    check = Check(summary.check_conclusion, summary.headline, summary.markdown(set()))
    return Wanted(check=check, may_create=() if context.is_waiting else (CHECK,))


def wanted_after_leaving(context: PullContext, ledger: Ledger) -> Wanted:
    """For a PR that a new title took out of its campaign. A check run cannot be deleted."""
    notice = NOT_A_CAMPAIGN().render(context.language)
    threads = _thread_bodies(context, (), ledger, Shown())
    return Wanted({markers.SUMMARY: None}, threads, check=Check("skipped", notice, notice))


def _new_thread(group: FindingGroup, ledger: Ledger, language: Language) -> InlineComment:
    lead = group.lead
    return InlineComment(lead.path, lead.line or 0, open_body(ledger.ids[lead], group, language))


def _to_comment_on(
    context: PullContext,
    groups: Sequence[FindingGroup],
    ledger: Ledger,
    anchored: Collection[Finding],
    shown: Shown,
) -> list[FindingGroup]:
    if context.is_waiting or context.commit.refuses_inline:
        return []
    # A thread that somebody deleted is not opened again.
    commented = {row.fingerprint for row in context.history.findings if row.has_had_thread}
    commented |= {key.removeprefix(markers.FINDING) for key in shown.threads}
    threads: Counter[tuple[str, str]] = Counter()
    new = []
    for group in groups:
        lead = next((member for member in group.members if member in anchored), None)
        if lead is None or lead.severity is Severity.NOTE:
            continue
        threads[lead.rule, lead.path] += 1
        is_new = commented.isdisjoint(ledger.ids[member] for member in group.members)
        if is_new and threads[lead.rule, lead.path] <= MAX_THREADS_OF_RULE_IN_FILE:
            new.append(group.led_by(lead))
            commented.add(ledger.ids[lead])
    used = sum(thread.original_commit_id == context.commit.sha for thread in shown.threads.values())
    return new[: max(0, MAX_THREADS_PER_COMMIT - used)]


def _thread_bodies(
    context: PullContext, groups: Sequence[FindingGroup], ledger: Ledger, shown: Shown
) -> dict[str, str]:
    if context.is_waiting:
        return {}
    bodies: dict[str, str] = {}
    for group in groups:
        for member in group.members:
            id = ledger.ids[member]
            if id not in bodies and markers.FINDING + id in shown.threads:
                bodies[id] = open_body(id, group.led_by(member), context.language)
    notes = {id: each for each, id in ledger.ids.items() if each.severity is Severity.NOTE}
    for row in context.history.findings:
        if row.state is not FindingState.OPEN:
            note = notes.get(row.fingerprint)
            bodies[row.fingerprint] = settled_body(row, ledger.dismissal_of(row), note, context.language)
    settled = (row.fingerprint for row in context.history.findings if row.state is not FindingState.OPEN)
    withdrawn = {markers.OFFER + id: withdrawn_offer(id, context.language) for id in settled}
    return {markers.FINDING + id: body for id, body in bodies.items()} | withdrawn


def _run_replies(context: PullContext, runs: Sequence[Run]) -> dict[str, str]:
    """The answer to a command follows its runs to their end, so that it never says "queued" for good."""
    lines: dict[str, list[str]] = defaultdict(list)
    for run in runs:
        if run.request:
            lines[markers.RUNS + run.request].append(run.line(context.language))
    return {key: markers.marked(key, paragraphs(*texts)) for key, texts in lines.items()}
