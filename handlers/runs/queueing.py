"""Starting and stopping a PR's runs."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from domain.common.wording import Message, Wording
from domain.jobs.job import Job
from domain.jobs.kinds import Side
from domain.results.codec import dump_stages
from domain.results.observations import Stage
from handlers.commands.parsing import RETESTS
from handlers.context import PullContext
from services.database import jobs
from services.database.connection import save
from services.database.tables import JobRow, JobState

PULL_LIMIT = Wording(
    en="Not run: this PR has reached its limit of {limit} runs in 24 hours. Try again later.",
    zh="未运行：本 PR 已达到 24 小时内 {limit} 次的上限，请稍后再试。",
)
PERSON_LIMIT = Wording(
    en="Not run: {login} has reached the limit of {limit} runs in 24 hours. Try again later.",
    zh="未运行：{login} 已达到 24 小时内 {limit} 次的上限，请稍后再试。",
)
AWAITS_APPROVAL = Wording(
    en="Not run yet. A maintainer can run this commit with {command}.",
    zh="尚未运行。维护者可评论 {command} 运行此提交。",
)
OFFERED = Wording(
    en="Not run. The title names no campaign, but the diff calls for {command}, which a maintainer can comment.",
    zh="未运行。标题未指明专项，但从改动看适合运行 {command}，维护者可评论该命令。",
)
NOTHING_TO_RUN = Wording(
    en="Not run: found no API or test for this change. A maintainer can name one after {command}.",
    zh="未运行：未能从改动中确定 API 或单测，维护者可在 {command} 后指定。",
)


async def queue(
    context: PullContext,
    job: Job,
    login: str,
    names: str = "",
    request: str | None = None,
    requested_at: datetime | None = None,
    needs_reply: bool = False,
    result: Stage | None = None,
) -> None:
    """This approves the head commit in `login`'s name. A job that has its result already needs no runner."""
    now = context.bot.now()
    row = JobRow(
        pull_id=context.row.id,
        sha=job.commit(Side.HEAD),
        job_json=job.model_dump_json(),
        names=names,
        login=login,
        request=request,
        requested_at=requested_at or now,
        needs_reply=needs_reply,
        created_at=now,
    )
    if result:
        row.state, row.ended_at, row.evidence_json = JobState.DONE, now, dump_stages([result])
    context.commit.approved_by = context.commit.approved_by or login
    await save(context.bot.database, context.commit, row)
    context.history.jobs.append(row)
    context.bot.job_queued.set()


async def stop(context: PullContext, rows: Sequence[JobRow], state: JobState) -> None:
    """A runner that holds one of them learns of it at its next heartbeat."""
    if rows:
        await jobs.stop(context.bot.database, [row.id for row in rows], state, context.bot.now())
        context.history.jobs[:] = await jobs.of_pull(context.bot.database, context.row.id)


async def stop_outdated(context: PullContext) -> None:
    wants_automatic = not context.is_waiting and bool(
        context.repository.campaign_of(context.pull) or context.trusted_by
    )
    outdated = [
        row
        for row in context.live_jobs
        if not context.pull.is_open or row.sha != context.commit.sha or not (row.request or wants_automatic)
    ]
    await stop(context, outdated, JobState.SUPERSEDED)


async def limit_reached(context: PullContext, login: str | None) -> Message | None:
    """With no `login`, only the PR's own."""
    limits = context.repository.config.runs
    day_ago = context.bot.now() - timedelta(days=1)
    recent = await jobs.counted_since(context.bot.database, context.repository.row.id, day_ago)
    if sum(pull_id == context.row.id for pull_id, _ in recent) >= limits.per_pull_per_day:
        return PULL_LIMIT(limit=limits.per_pull_per_day)
    if login and sum(person == login for _, person in recent) >= limits.per_person_per_day:
        return PERSON_LIMIT(login=login, limit=limits.per_person_per_day)
    return None


async def run_unasked(context: PullContext, job: Job) -> Message | None:
    """Queue the PR's suite once for a commit of trusted people, or say why it has not run."""
    suite, author = job.plan.suite, context.pull.user.login
    is_campaigns = context.repository.campaign_of(context.pull) is not None
    runs = (row for row in context.head_jobs if not row.job.is_fix)
    tried = [row.job.plan.suite for row in runs if row.state is not JobState.SUPERSEDED]
    if suite in tried or (tried and not is_campaigns):
        return None
    if job.plan.is_empty:
        return NOTHING_TO_RUN(command=RETESTS[suite])
    may_run = await may_run_unasked(context) if is_campaigns or context.trusted_by else False
    if limit := await limit_reached(context, author if may_run else None):
        return limit
    if not may_run:
        return (AWAITS_APPROVAL if is_campaigns else OFFERED)(command=RETESTS[suite])
    await queue(context, job, author)
    return None


async def may_run_unasked(context: PullContext) -> bool:
    """Whether both the author and whoever pushed the head are trusted."""
    author, pusher = context.pull.user.login, context.commit.pusher
    if not pusher or (pusher != author and not await is_trusted_in_repository(context, pusher)):
        return False
    if context.trusted_by and await context.repository.read.can_write(context.trusted_by):
        return True
    return await is_trusted_in_repository(context, author)


async def is_trusted_in_repository(context: PullContext, login: str) -> bool:
    runs = context.repository.config.runs
    if runs.automatic == "nobody":
        return False
    return runs.lists(login) or (
        runs.automatic == "writers" and await context.repository.read.can_write(login)
    )
