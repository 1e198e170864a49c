"""What is due by the clock. The engine ticks every few minutes, and drops a task that it has already had."""

from handlers import catch_up, digest, retention, stale, sweeps
from handlers.context import Bot, effective_config, load_repository
from handlers.installations import note_installed
from handlers.runs import leases
from services.database import bookmarks, pulls
from services.database.sweeps import unfinished as unfinished_sweeps
from services.engine import TICK

CONFIG_TASK = "config"
DISCOVER_TASK = "discover"
MAX_MERGE_STATE_CHECKS = 3


async def tick(bot: Bot) -> None:
    now = bot.now()
    await leases.expire(bot)
    if await unfinished_sweeps(bot.database):  # Its last job may have been cancelled.
        await sweeps.request_settling(bot)
    for pull_id in await pulls.pulls_to_revisit(bot.database, MAX_MERGE_STATE_CHECKS):
        await bot.request_review(pull_id)
    await bot.engine.enqueue(catch_up.FIND_MISSED_TASK, {}, lane=catch_up.FIND_MISSED_TASK)
    for daily in (DISCOVER_TASK, retention.FORGET_TASK):
        await bot.engine.enqueue(daily, {}, lane=daily, once=f"{daily}:{now.date()}")
    for row in await pulls.installed_repositories(bot.database):
        await _enqueue_once(bot, catch_up.COMPARE_TASK, row.id, f"{now:%Y-%m-%dT%H}")
        config, problems = effective_config(row.config_text, row.sound_config_text)
        if problems:  # No delivery tells of the commit that mends it.
            await _enqueue_once(bot, CONFIG_TASK, row.id, now.isoformat())
        await sweeps.start_if_due(bot, row, config)
        if due := digest.due_at(config.digest, now):
            await _enqueue_once(bot, digest.DIGEST_TASK, row.id, due.isoformat())
    await bookmarks.move(bot.database, TICK, now)


async def read_config(bot: Bot, repository_id: int) -> None:
    await load_repository(bot, repository_id)


async def discover(bot: Bot) -> None:
    """Once a day, list the App's repositories and sweep each."""
    for id in await note_installed(bot):
        await _enqueue_once(bot, stale.SWEEP_TASK, id, str(bot.now().date()))


async def _enqueue_once(bot: Bot, kind: str, repository_id: int, occasion: str) -> None:
    lane = f"{kind}:{repository_id}"
    await bot.engine.enqueue(kind, {"repository_id": repository_id}, lane, once=f"{lane}:{occasion}")
