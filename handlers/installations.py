"""Which repositories have the App. GitHub's own list decides, since deliveries come in any order."""

from handlers.context import Bot
from handlers.events import InstallationNews
from services.database import pulls
from services.queues import Queue

INSTALLATIONS_TASK = "installations"


async def request_listing(bot: Bot, news: InstallationNews) -> None:
    payload, once = news.model_dump(exclude={"id"}), f"{INSTALLATIONS_TASK}:{news.id}"
    await bot.engine.enqueue(INSTALLATIONS_TASK, payload, INSTALLATIONS_TASK, Queue.QUICK, once)


async def handle(bot: Bot, removed_installation: int | None, removed: list[int]) -> None:
    """What an event says was removed is closed first, in case GitHub cannot be asked now."""
    gone = [
        row.id
        for row in await pulls.installed_repositories(bot.database)
        if row.id in removed or row.installation_id == removed_installation
    ]
    await pulls.note_removed(bot.database, gone, bot.now())
    await note_installed(bot)


async def note_installed(bot: Bot) -> list[int]:
    before = await pulls.installed_repositories(bot.database)
    ids = []
    async for installation_id, repository in bot.github.repositories():
        if bot.serves(repository.full_name):
            await pulls.note_repository(
                bot.database,
                repository.id,
                repository.full_name,
                installation_id,
                bot.now(),
                repository.private,
                is_listed=True,
            )
            ids.append(repository.id)
    await pulls.note_removed(bot.database, {row.id for row in before} - set(ids), bot.now())
    return ids
