"""Brings a PR in line with its present state. Order, repeats and lost events then stop mattering."""

import logging
from dataclasses import replace
from functools import partial

from domain.common.wording import Message, Wording
from domain.results.folding import fold
from domain.results.gap import Gap, Owner, Scope
from domain.results.review import PartState, Review
from handlers import markers
from handlers.analysis.review import Analysis, analyse
from handlers.ci.results import Ci
from handlers.context import Bot, PullContext, load_pull
from handlers.review.edits import Wanted, plan_edits
from handlers.review.ledger import Ledger
from handlers.review.notices import note_told
from handlers.review.publishing import apply, shown_on
from handlers.review.talk import read_talk
from handlers.review.wanted import check_alone, wanted_after_leaving, wanted_on_pull
from handlers.runs.queueing import AWAITS_APPROVAL, run_unasked, stop_outdated
from handlers.runs.status import jobs_of, missing_runs, observations_of, runs_of
from handlers.sources import with_change
from handlers.summary.pull import PullSummary
from handlers.turns.facts import PullFacts
from handlers.turns.remarks import Conversation, read_conversation
from handlers.turns.standing import has_earlier_failure
from handlers.turns.storing import store_standing
from services.database import pulls
from services.database.connection import save
from services.database.tables import FindingState
from services.github.writing import Locked, ReviewRefused

log = logging.getLogger(__name__)

MAX_COMMITS = 100
TOO_MANY_COMMITS = Wording(
    en="This PR has over {limit} commits, as after a bad merge. Rebase on the target branch or, if they "
    "all belong here, comment `/opwarden review`",
    zh="本 PR 的提交超过 {limit} 个，可能是合并出错。请 rebase 到目标分支；"
    "若确实都属于本 PR，请评论 `/opwarden review`",
)


async def handle(bot: Bot, pull_id: int) -> None:
    row = await pulls.pull(bot.database, pull_id)
    requested = row.reviews_requested
    if row.reviews_answered >= requested:
        return
    if not (await pulls.repository(bot.database, row.repository_id)).is_installed:
        return
    context = await load_pull(bot, row)
    facts = PullFacts(bot, context.repository, context.pull, row, context.history)
    await stop_outdated(context)
    _note_merge_state(context)
    # A PR that waits is left alone, except that it must not go on showing a run that has ended.
    if not context.is_waiting or row.shows_live_run:
        analysis = await _analyse(context, facts)
        if (await pulls.pull(bot.database, pull_id)).reviews_requested > requested:
            return  # The next review is already queued, and this one may be out of date.
        await _reconcile(context, analysis, facts)
    await save(bot.database, row, context.commit, *context.history.jobs, *context.history.findings)
    await store_standing(facts)
    row.reviews_answered = requested
    await save(bot.database, row)


def _note_merge_state(context: PullContext) -> None:
    """Until GitHub has worked it out, the commit keeps what was last known of it."""
    is_unknown = context.pull.mergeable is None
    if not is_unknown:
        context.commit.has_conflict = not context.pull.mergeable
        context.row.is_conflict_told = context.row.is_conflict_told and context.commit.has_conflict
    asks_again = (
        is_unknown
        and not context.is_waiting
        and (context.row.summary or context.repository.campaign_of(context.pull))
    )
    context.row.unknown_merge_states = context.row.unknown_merge_states + 1 if asks_again else 0


async def _analyse(context: PullContext, facts: PullFacts) -> Analysis:
    campaign = context.repository.campaign_of(context.pull)
    if context.pull.commits > MAX_COMMITS and not context.commit.is_asked_for:
        gap = Gap(Scope.CHANGE, TOO_MANY_COMMITS(limit=MAX_COMMITS), Owner.PULL)
        return Analysis(Review(campaign, gaps=(gap,)))
    observations = observations_of(await runs_of(context), context.commit.sha)
    return await with_change(context, partial(analyse, context.terms, observations), await read_talk(facts))


async def _reconcile(context: PullContext, analysis: Analysis, facts: PullFacts) -> None:
    row, history, review = context.row, context.history, analysis.review
    ledger = Ledger(review, history)
    not_run: Message | None = None
    if not context.is_waiting:
        muted = [rule for rule, level in context.repository.config.rules.items() if level in ("off", "note")]
        ledger.update(context.commit, muted, context.language, context.bot.now())
        await save(context.bot.database, *history.findings)
        not_run = await run_unasked(context, analysis.job) if analysis.job else None
    row.awaits_run_approval = not_run is not None and not_run.wording is AWAITS_APPROVAL
    row.changes_symbolic_shape = any(op.symbolic_shape is PartState.CHANGED for op in review.ops)
    row.shows_live_run = bool(context.live_jobs)
    summary = await _summary(context, ledger, not_run)
    context.commit.conclusion, context.commit.changed_names = (
        summary.review.conclusion,
        analysis.changed_names,
    )
    if analysis.job or _concerns_bot(context, review):
        failures = await facts.failures() if context.pull.is_open else []
        summary = replace(summary, ci_failures=failures, can_rerun_ci=analysis.can_rerun_ci)
        await _publish(context, summary, ledger, analysis, await facts.conversation(), await facts.ci())
    elif row.summary:
        shown = shown_on(context, await facts.conversation(), await facts.ci())
        await apply(context, plan_edits(wanted_after_leaving(context, ledger), shown))
        row.summary = ""


def _concerns_bot(context: PullContext, review: Review) -> bool:
    return bool(
        review.campaign
        or review.findings
        or any(commit.is_asked_for for commit in context.history.commits)
        or any(row.state is not FindingState.WITHDRAWN for row in context.history.findings)
    )


async def _summary(context: PullContext, ledger: Ledger, not_run: Message | None) -> PullSummary:
    """Which runs are missing is known only now that the campaign's own has been queued, or not."""
    runs, review = await runs_of(context), ledger.review
    gaps = (*review.gaps, *missing_runs(runs, context.commit.sha, not_run))
    return PullSummary(
        review=replace(review, findings=ledger.undismissed, gaps=gaps),
        sha=context.commit.sha,
        repository_url=context.pull.base.repo.html_url,
        language=context.language,
        runs=runs,
        fixes=[run for run in await jobs_of(context) if run.is_fix],
        not_run=not_run,
        branch=context.pull.base.ref,
        has_conflict=context.commit.has_conflict,
        trusted_by=context.trusted_by,
        fixed=len({row.statement for row in context.history.findings if row.state is FindingState.FIXED}),
        dismissed=len(fold(review.findings)) - len(fold(ledger.undismissed)),
        has_waived_failure=any(each.is_of_run for each in set(review.findings) - set(ledger.undismissed)),
        has_earlier_failure=has_earlier_failure(context.history.findings, context.commit.sha),
        config_problems=context.repository.config_problems,
        fail_on=context.repository.config.fail_check_on,
    )


async def _publish(
    context: PullContext,
    summary: PullSummary,
    ledger: Ledger,
    analysis: Analysis,
    conversation: Conversation,
    ci: Ci,
) -> None:
    shown = shown_on(context, conversation, ci)
    wanted = wanted_on_pull(context, summary, ledger, analysis.anchored, analysis.suggestions, shown)
    # Stored first: if the task ends half-way and the PR then leaves its campaign, the comment still goes.
    body = wanted.comments[markers.SUMMARY] or ""
    context.row.is_summary_posted = context.row.is_summary_posted and body == context.row.summary
    context.row.summary = body
    if markers.SUMMARY not in shown.comments:  # A new comment notifies the author, and says it all.
        note_told(context)
    await save(context.bot.database, context.row, context.commit, *context.history.findings)
    try:
        await apply(context, plan_edits(wanted, shown))
    except Locked:
        log.info("The conversation is locked, so only the check shows the review")
        await apply(context, plan_edits(check_alone(context, summary), shown))
        context.commit.needs_new_check = False
        return
    except ReviewRefused as refusal:
        log.warning("GitHub refused inline comments on %s: %s", context.pull.html_url, refusal)
        context.commit.refuses_inline = True
        conversation = await read_conversation(context.repository, context.pull.number)
        await _publish(context, summary, ledger, analysis, conversation, ci)
        return
    _note_published(context, wanted, set(shown.threads))


def _note_published(context: PullContext, wanted: Wanted, threads: set[str]) -> None:
    context.commit.needs_new_check = False
    context.row.is_summary_posted = not context.repository.write.is_muted
    note_told(context)
    for job in context.history.jobs:
        job.needs_reply = False
    if not context.repository.write.is_muted:
        posted = {markers.key_of(comment.body) for comment in wanted.new_threads}
        for row in context.history.findings:
            row.has_had_thread = row.has_had_thread or markers.FINDING + row.fingerprint in threads | posted
