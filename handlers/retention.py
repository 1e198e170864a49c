"""Keeps the database and the mirrors from growing without end."""

import asyncio
import logging
from datetime import timedelta

from domain.common.errors import UserError
from handlers.context import Bot
from handlers.sources import in_thread
from services.database import retention
from services.mirror import Mirror

log = logging.getLogger(__name__)

FORGET_TASK = "forget"
# Longer than GitHub can deliver an event again, since a forgotten one would count as new.
TASK_HISTORY = timedelta(days=14)
TIDY_SECONDS = 6 * 3600


async def forget(bot: Bot) -> None:
    await retention.forget_runs(bot.database, bot.now() - bot.retention)
    await bot.engine.forget_tasks(ended_before=bot.now() - TASK_HISTORY)


async def keep_mirrors_tidy(bot: Bot) -> None:
    """Not a task, since each replica has mirrors of its own."""
    while True:
        for mirror in Mirror.every(bot.data_dir):
            try:
                await in_thread(mirror, mirror.tidy, bot.retention)
            except (UserError, OSError) as error:
                log.warning("Could not tidy a mirror: %s", error)
        await asyncio.sleep(TIDY_SECONDS)
