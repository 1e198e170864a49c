"""The daily look at open PRs, for what no webhook tells of: CI that passed long ago, and the tracking table."""

import re
from contextlib import suppress
from datetime import timedelta

from domain.common.wording import Wording
from handlers import markers
from handlers.ci.results import read_ci
from handlers.context import Bot, RepositoryContext, is_paused, load_pull, load_repository
from handlers.runs.status import short
from services.database import pulls, standings
from services.database.connection import save
from services.github.models import Comment, Pull
from services.github.writing import Locked

SWEEP_TASK = "sweep"
REMIND_TASK = "remind"
MAX_REMINDERS_PER_SWEEP = 10

REMINDER = Wording(
    en="CI passed on {sha} more than {days} days ago, and {branch} may have moved on. To run it again, "
    "merge {branch} into this branch, or push an empty commit.",
    zh="{sha} 的 CI 通过已超过 {days} 天，{branch} 可能已有变化。"
    "请合入最新的 {branch} 或推送一个空提交，以重新运行 CI。",
)
_REMINDER_OF_OTHERS = re.compile(r"(?:more than|over) \d+ days|超过\s*\d+\s*天", re.IGNORECASE)


async def sweep(bot: Bot, repository_id: int) -> None:
    repository = await load_repository(bot, repository_id)
    followed = {row.number: row for row in await standings.open_in(bot.database, repository_id)}
    reminders = 0
    for pull in await repository.read.open_pulls():
        campaign = repository.campaign_of(pull)
        if not (followed.pop(pull.number, None) or campaign):
            continue
        row = await pulls.note_pull(bot.database, repository_id, pull.number)
        await bot.request_update(row.id)
        if not campaign or is_paused(pull):
            continue
        if reminders < MAX_REMINDERS_PER_SWEEP and await _needs_reminder(bot, repository, pull, row.id):
            reminders += 1
            await bot.enqueue_for_pull(REMIND_TASK, row.id)
    for closed in followed.values():
        await bot.request_turn(closed.id)


async def remind(bot: Bot, pull_id: int) -> None:
    context = await load_pull(bot, await pulls.pull(bot.database, pull_id))
    repository, pull = context.repository, context.pull
    if not pull.is_open or is_paused(pull) or not await _needs_reminder(bot, repository, pull, pull_id):
        return
    text = REMINDER(sha=short(pull.head.sha), days=repository.config.stale.days, branch=pull.base.ref)
    with suppress(Locked):
        await repository.write.comment(
            pull.number, markers.marked(markers.STALE + pull.head.sha, text.render(context.language))
        )
    context.commit.is_reminded = True
    await save(bot.database, context.commit)


async def _needs_reminder(bot: Bot, repository: RepositoryContext, pull: Pull, pull_id: int) -> bool:
    sha = pull.head.sha
    if not repository.config.stale.enabled or await pulls.is_reminded(bot.database, pull_id, sha):
        return False
    passed_at = (await read_ci(repository, sha)).passed_at
    # What was stale before the App was installed is a backlog: the digest lists it, and nobody is told.
    if (
        not passed_at
        or not repository.row.first_seen_at
        < passed_at + timedelta(days=repository.config.stale.days)
        < bot.now()
    ):
        return False
    # An empty commit would not help, and GitHub runs no CI on a conflict.
    if (await repository.read.pull(pull.number)).mergeable is False:
        return False
    return not any(
        _says_so(repository, comment, sha) for comment in await repository.read.comments(pull.number)
    )


def _says_so(repository: RepositoryContext, comment: Comment, sha: str) -> bool:
    if comment.user.login == repository.app.login:
        return repository.key_of(comment) == markers.STALE + sha
    return short(sha) in comment.body and bool(_REMINDER_OF_OTHERS.search(comment.body))
