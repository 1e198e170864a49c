"""What becomes of a task that has failed every attempt. On a PR, the failure is final only once it is shown."""

import logging
from datetime import timedelta
from http import HTTPStatus

import aiohttp
from gidgethub import BadRequest, GitHubBroken, HTTPException

from domain.common.wording import Message, Wording
from handlers.catch_up import RECOVER_TASK
from handlers.ci.results import read_ci
from handlers.commands import COMMANDS_TASK
from handlers.commands.request import CommandRequest
from handlers.context import REVIEW_TASK, Bot, PullContext, load_pull
from handlers.deliveries import DELIVERY_TASK
from handlers.digest import DIGEST_TASK
from handlers.installations import INSTALLATIONS_TASK
from handlers.markdown import paragraphs
from handlers.review.edits import CHECK, Shown, Wanted, plan_edits
from handlers.review.publishing import apply, shown_check
from handlers.runs.status import short
from handlers.turns.facts import PullFacts
from handlers.turns.storing import store_standing
from services.database import pulls, standings
from services.database.connection import save
from services.github.writing import Check
from services.mirror import GitError, NoRoom
from services.queues import Payload

log = logging.getLogger(__name__)

COMMAND_PATIENCE = timedelta(minutes=30)  # While GitHub fails now and then. After that, its writer is told.

NOT_REVIEWED = Wording(en="Not reviewed: opwarden failed", zh="未完成检查：opwarden 出错")
REVIEW_FAILED = Wording(
    en="The review of {sha} did not finish, as {cause}. This says nothing about the change.",
    zh="{sha} 的检查未能完成：{cause}。这与改动是否正确无关。",
)
RETRIES_ITSELF = Wording(
    en="opwarden will try again later. `/opwarden review` tries at once.",
    zh="opwarden 稍后会自动重试，也可评论 `/opwarden review` 立即重试。",
)
ASK_AGAIN = Wording(en="To try again, comment `/opwarden review`.", zh="可评论 `/opwarden review` 重试。")
NOT_OBEYED = Wording(en="A command was not carried out", zh="命令未能执行")
COMMAND_FAILED = Wording(
    en="A command of {login} did not finish, as {cause}. To try again, write it in a new comment. "
    "`/opwarden review` brings the review back to this check.",
    zh="{login} 的命令未能执行完：{cause}。如需重试，请在新评论中再写一次；"
    "评论 `/opwarden review` 可恢复此处的检查结果。",
)
OPERATOR = Wording(
    en="If it goes on, tell whoever runs this bot: its log has the details.",
    zh="如持续出现，请联系本机器人的运维者，详情见其日志。",
)
# An error's own text can hold a path, an address or a secret, so none of it is shown.
GIT_FAILED = Wording(en="git could not fetch the commits", zh="git 无法拉取提交")
DISK_FULL = Wording(en="the bot's disk is full", zh="机器人所在机器的磁盘已满")
GITHUB_ANSWERED = Wording(en="GitHub kept answering {status}", zh="GitHub 持续返回 {status}")
GITHUB_SILENT = Wording(en="GitHub did not answer", zh="GitHub 没有响应")
OWN_ERROR = Wording(en="opwarden met an error of its own", zh="opwarden 内部错误")

_GONE = (HTTPStatus.NOT_FOUND, HTTPStatus.GONE)
_SILENCE = (aiohttp.ClientError, TimeoutError)
_OUTAGES = (GitError, GitHubBroken, *_SILENCE)


async def give_up(bot: Bot, kind: str, payload: Payload, error: Exception) -> None:
    """Raises to have the task postponed. What is due by the clock comes again anyway."""
    if kind in (DELIVERY_TASK, RECOVER_TASK, DIGEST_TASK, INSTALLATIONS_TASK) and isinstance(error, _OUTAGES):
        raise error
    if kind not in (REVIEW_TASK, COMMANDS_TASK):
        return
    row = await pulls.pull(bot.database, payload["pull_id"])
    try:
        context = await load_pull(bot, row)
    except BadRequest as refusal:
        if refusal.status_code not in _GONE:
            raise
        log.warning("The PR is gone from GitHub")
        await pulls.note_gone(bot.database, row.id)
        return
    if kind == COMMANDS_TASK:
        await _give_up_command(context, CommandRequest.model_validate(payload["order"]), error)
    else:
        await _give_up_review(context, error)


async def _give_up_command(context: PullContext, request: CommandRequest, error: Exception) -> None:
    is_recent = context.bot.now() - request.written_at < COMMAND_PATIENCE
    if is_recent and isinstance(error, (GitHubBroken, *_SILENCE)):
        raise error
    await _show(context, NOT_OBEYED, COMMAND_FAILED(login=request.login, cause=_cause(error)))


async def _give_up_review(context: PullContext, error: Exception) -> None:
    row, may_pass = context.row, isinstance(error, _OUTAGES)
    row.unknown_merge_states, row.shows_live_run = 0, False  # Or every tick would ask for it again.
    await save(context.bot.database, row)
    if not context.is_waiting and (
        row.summary or context.commit.is_asked_for or context.repository.campaign_of(context.pull)
    ):
        what = REVIEW_FAILED(sha=short(context.commit.sha), cause=_cause(error))
        await _show(context, NOT_REVIEWED, what, RETRIES_ITSELF() if may_pass else ASK_AGAIN())
        if not await standings.of_pull(context.bot.database, row.id):  # Or the dashboard would not list it.
            await store_standing(
                PullFacts(context.bot, context.repository, context.pull, row, context.history)
            )
    if may_pass:
        raise error


async def _show(context: PullContext, title: Wording, *messages: Message) -> None:
    check = Check(
        # Where the check gates merging, a failure must not open the gate.
        "neutral" if context.repository.config.fail_check_on == "never" else "failure",
        title().render(context.language),
        paragraphs(*(message.render(context.language) for message in (*messages, OPERATOR()))),
    )
    shown = Shown(check=shown_check(context, await read_ci(context.repository, context.commit.sha)))
    await apply(context, plan_edits(Wanted(check=check, may_create=[CHECK]), shown))


def _cause(error: Exception) -> Message:
    if isinstance(error, GitError):
        return DISK_FULL() if isinstance(error, NoRoom) else GIT_FAILED()
    if isinstance(error, HTTPException):
        return GITHUB_ANSWERED(status=int(error.status_code))
    return GITHUB_SILENT() if isinstance(error, _SILENCE) else OWN_ERROR()
