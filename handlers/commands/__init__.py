"""Obeys the commands of one comment, and answers it at most once."""

from contextlib import suppress
from datetime import timedelta
from typing import Any

from domain.common.wording import Message
from handlers import markers
from handlers.commands import replies
from handlers.commands.dismissing import dismiss
from handlers.commands.help import help_for
from handlers.commands.parsing import OPWARDEN, RETEST, Command, Verb
from handlers.commands.request import CommandRequest
from handlers.commands.retesting import rerun, retest
from handlers.commands.trusting import change_trust
from handlers.context import Bot, PullContext, load_pull
from handlers.markdown import paragraphs
from handlers.runs.queueing import stop
from handlers.runs.status import short
from services.database import pulls
from services.database.connection import save
from services.database.tables import JobState
from services.github.writing import Locked

COMMANDS_TASK = "commands"
# Anybody can comment on a public PR, and must not be able to use up the App's quota of writes.
MAX_HOURLY_REPLIES_TO_NON_WRITERS = 10


async def handle(bot: Bot, pull_id: int, order: dict[str, Any]) -> None:
    """`order` is the name under which unfinished tasks store their `CommandRequest`."""
    await _obey_all(
        await load_pull(bot, await pulls.pull(bot.database, pull_id)), CommandRequest.model_validate(order)
    )


async def _obey_all(context: PullContext, request: CommandRequest) -> None:
    if not (commands := request.heeded(context.repository.config)) or not context.repository.row.is_installed:
        return
    can_write = await context.repository.read.can_write(request.login)
    answers = [await _obey(context, request, command, can_write) for command in commands]
    texts = dict.fromkeys(answer.render(context.language) for answer in answers if answer)
    if texts:
        await _reply(context, request, paragraphs(*texts), can_write)
    if None in answers or any(each and each.wording is replies.DISMISSED_IN_ADVANCE for each in answers):
        await context.bot.request_review(context.row.id, is_urgent=True)
    elif request.thread and context.row.summary:  # A refused dismissal is its author's word on the finding.
        await context.bot.request_turn(context.row.id)


async def _obey(
    context: PullContext, request: CommandRequest, command: Command, can_write: bool
) -> Message | None:
    """The answer, or None where the review that follows will show what was done."""
    if command.verb is Verb.TYPO:
        return await _answer_typo(context, request, command, can_write)
    if command.verb in (Verb.TRUST, Verb.UNTRUST):
        return await change_trust(context, request, command, can_write)
    if command.verb is Verb.DISMISS:
        return await dismiss(context, request, command) if can_write else replies.MAINTAINER_ONLY()
    if command.verb in (Verb.RETEST, Verb.FIX):
        return (
            await retest(context, request, command, can_write) if context.pull.is_open else replies.CLOSED()
        )
    if command.verb is Verb.RERUN:
        if can_write:
            await rerun(context, request, command.words[0])
        return None
    if not can_write and request.login != context.pull.user.login:
        return replies.AUTHOR_OR_MAINTAINER(command=f"{OPWARDEN} {command.verb}")
    if command.verb is Verb.HELP:
        return help_for(context)
    return await (_cancel(context, request) if command.verb is Verb.CANCEL else _review(context))


async def _answer_typo(
    context: PullContext, request: CommandRequest, command: Command, can_write: bool
) -> Message:
    """What was meant is offered only to somebody who may use it."""
    typed, *meant = command.words
    if not meant:
        return replies.NO_SUCH_COMMAND(typed=typed)
    verb, runs = meant[0].removeprefix(OPWARDEN).strip(), context.repository.config.runs
    is_author = request.login == context.pull.user.login
    starts_job = verb.startswith(RETEST) or verb == Verb.FIX
    if (starts_job or verb == Verb.TRUST) and not context.takes_runners:
        return replies.NO_RUNNERS()
    if verb == Verb.TRUST and not runs.allows_trust:
        return replies.TRUST_IS_OFF()
    if verb == RETEST and not runs.retest_command:
        return replies.NO_SUCH_COMMAND(typed=typed)
    if not can_write and verb in (Verb.DISMISS, Verb.TRUST, Verb.UNTRUST):
        return replies.WRITERS_ONLY(command=meant[0])
    if not can_write and not is_author:
        return replies.AUTHOR_OR_MAINTAINER(command=meant[0])
    if not can_write and starts_job and not context.commit.approved_by:
        return replies.NEEDS_APPROVAL(sha=short(context.commit.sha), command=meant[0])
    return replies.MISSPELT(typed=typed, meant=meant)


async def _review(context: PullContext) -> Message | None:
    if not context.pull.is_open:
        return replies.CLOSED()
    context.commit.is_asked_for = True
    await save(context.bot.database, context.commit)
    return None


async def _cancel(context: PullContext, request: CommandRequest) -> Message | None:
    # Requests are not handled in the order in which they were written.
    earlier = [job for job in context.live_jobs if not job.request or job.requested_at <= request.written_at]
    # An attempt at this request may have stopped them, and then failed.
    stopped = [
        job.ended_at for job in context.history.jobs if job.state is JobState.CANCELLED and job.ended_at
    ]
    is_done = any(moment >= request.written_at for moment in stopped)
    context.row.cancelled_at = max(request.written_at, context.row.cancelled_at or request.written_at)
    await save(context.bot.database, context.row)
    await stop(context, earlier, JobState.CANCELLED)
    return None if earlier or is_done else replies.NOTHING_TO_CANCEL()


async def _reply(context: PullContext, request: CommandRequest, text: str, can_write: bool) -> None:
    repository, number, key = context.repository, context.pull.number, markers.REPLY + request.key
    comments = await (repository.read.thread_comments if request.thread else repository.read.comments)(number)
    ours = {repository.key_of(comment) or "": comment.updated_at for comment in comments}
    hour_ago = context.bot.now() - timedelta(hours=1)
    recent = sum(other.startswith(markers.REPLY) and at > hour_ago for other, at in ours.items())
    if key in ours or (not can_write and recent >= MAX_HOURLY_REPLIES_TO_NON_WRITERS):
        return
    with suppress(Locked):
        if request.thread:
            await repository.write.reply_in_thread(number, request.thread, markers.marked(key, text))
        else:
            await repository.write.comment(number, markers.marked(key, text))
