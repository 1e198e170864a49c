"""`/retest-*`, `/opwarden fix` and the re-run button. Each approves, or needs an approval of, one commit."""

import re
from collections.abc import Sequence
from functools import partial

from domain.common.wording import Message
from domain.jobs.kinds import Suite
from handlers.analysis.jobs import job_or_refusal, suite_for
from handlers.commands import replies
from handlers.commands.parsing import OPWARDEN, RETEST, RETESTS, Command, Verb
from handlers.commands.request import CommandRequest
from handlers.context import PullContext
from handlers.runs.queueing import limit_reached, queue
from handlers.runs.status import latest_of_each, short
from handlers.sources import with_change
from services.database.connection import save
from services.database.tables import LIVE

MAX_NAMES = 30
FIX = f"{OPWARDEN} {Verb.FIX}"
_SHA = re.compile(r"[0-9a-fA-F]{7,64}")


async def retest(
    context: PullContext, request: CommandRequest, command: Command, can_write: bool
) -> Message | None:
    names = [word for word in command.words if not _SHA.fullmatch(word)][:MAX_NAMES]
    if not context.takes_runners:
        return replies.NO_RUNNERS()
    is_fix = command.verb is Verb.FIX
    if not can_write and request.login != context.pull.user.login:
        named = RETESTS[command.suite] if command.suite else RETEST
        return replies.AUTHOR_OR_MAINTAINER(command=FIX if is_fix else named)
    if not (suite := Suite.ZERO_SIZE if is_fix else command.suite or await _own_suite(context)):
        return replies.WHICH_SUITE(commands=list(RETESTS.values()))
    asked = (suite, " ".join(names), is_fix)
    same = [row for row in context.history.jobs if (row.job.plan.suite, row.names, row.job.is_fix) == asked]
    was_cancelled = context.row.cancelled_at is not None and request.written_at < context.row.cancelled_at
    if was_cancelled or any(row.request == request.key for row in same):
        return None
    typed = FIX if is_fix else RETESTS[suite]
    unapproved = _lack_of_approval(context, request, command.words, typed, names, can_write)
    if not unapproved and any(row.state in LIVE and row.sha == context.commit.sha for row in same):
        return replies.ALREADY_LIVE()
    # What would stop an approved run is said first, so that nobody is sent for an approval in vain.
    if limit := await limit_reached(context, request.login if can_write or not unapproved else None):
        return limit
    planned = await with_change(
        context,
        partial(job_or_refusal, context.terms, suite=suite, names=names, is_fix=is_fix, command=typed),
    )
    if isinstance(planned, Message):
        return planned
    if unapproved:
        return unapproved
    context.commit.is_asked_for = True
    job, result = planned
    await queue(context, job, request.login, " ".join(names), request.key, request.written_at, True, result)
    return None


async def rerun(context: PullContext, request: CommandRequest, sha: str) -> None:
    """Repeats this commit's runs. It approves nothing: "Re-run all checks" is one careless click."""
    if sha != context.commit.sha or any(row.request == request.key for row in context.head_jobs):
        return
    context.commit.needs_new_check = True
    await save(context.bot.database, context.commit)
    for row in latest_of_each(context.head_jobs):
        if row.state not in LIVE and not await limit_reached(context, request.login):
            await queue(
                context,
                row.job.restarted(),
                request.login,
                row.names,
                request.key,
                request.written_at,
            )


async def _own_suite(context: PullContext) -> Suite | None:
    """With no word from the title or the diff, the one that this PR last had."""
    suite = await with_change(context, partial(suite_for, context.terms))
    return suite or next((row.job.plan.suite for row in reversed(context.history.jobs)), None)


def _lack_of_approval(
    context: PullContext,
    request: CommandRequest,
    words: Sequence[str],
    command: str,
    names: list[str],
    can_write: bool,
) -> Message | None:
    head, plain = context.commit, " ".join([command, *names])
    named = [word.lower() for word in words if _SHA.fullmatch(word)]
    exact = " ".join([command, head.sha, *names])
    if not can_write and not head.approved_by:
        return replies.NEEDS_APPROVAL(sha=short(head.sha), command=plain)
    if other := next((sha for sha in named if not head.sha.startswith(sha)), None):
        return replies.NOT_THE_HEAD(sha=short(head.sha), named=short(other), command=exact)
    # Two commits with the same short SHA are easy to make, so only a whole one settles a doubt.
    if not (head.approved_by or head.seen_at < request.written_at or head.sha in named):
        return replies.HEAD_IN_DOUBT(sha=short(head.sha), command=exact)
    return None
