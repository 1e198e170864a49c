"""The tasks that follow from a delivery."""

import asyncio
from typing import Any

from handlers import installations
from handlers.commands import COMMANDS_TASK
from handlers.commands.parsing import Command, Verb, added_commands
from handlers.commands.request import CommandRequest
from handlers.context import Bot, load_repository
from handlers.events import CiNews, CommandComment, Delivery, InstallationNews
from services import telemetry
from services.database import pulls, standings

DELIVERY_TASK = "delivery"


async def store(bot: Bot, delivery: Delivery | InstallationNews) -> None:
    if isinstance(delivery, InstallationNews):
        await installations.request_listing(bot, delivery)
        return
    lane = f"{delivery.repository_id}:{delivery.number}"
    payload = delivery.model_dump(mode="json")
    await bot.inbox.put(DELIVERY_TASK, payload, lane, once=f"delivery:{delivery.id}")


async def handle(bot: Bot, **payload: Any) -> None:
    delivery = Delivery.model_validate(payload)
    telemetry.note(delivery.repository, delivery.number, delivery.id)
    repository = await pulls.note_repository(
        bot.database,
        delivery.repository_id,
        delivery.repository,
        delivery.installation_id,
        bot.now(),
        delivery.is_private,
    )
    if not repository.is_installed and repository.id not in await installations.note_installed(bot):
        return
    if delivery.has_new_visibility:
        await installations.request_listing(bot, InstallationNews(id=delivery.id))
    if delivery.ci:
        await _pass_on_ci(bot, delivery.repository_id, delivery.ci)
    if delivery.rerun_sha:
        await _pass_on_rerun(bot, delivery, delivery.rerun_sha)
    if delivery.number is None:
        return
    if delivery.remark or delivery.talk:
        await _pass_on_talk(bot, delivery, delivery.number)
        return
    row = await pulls.note_pull(bot.database, delivery.repository_id, delivery.number)
    if delivery.push:
        await pulls.note_head(bot.database, row.id, delivery.push.sha, delivery.push.at, delivery.sender)
    await bot.request_review(row.id, is_urgent=delivery.is_closing)


async def _pass_on_ci(bot: Bot, repository_id: int, news: CiNews) -> None:
    """Most jobs pass, and change nothing. The event lists no PR where the commit is a fork's."""
    failing = await standings.failures_named(bot.database, repository_id, [news.name])
    on_commit = {row.id for row in await pulls.followed_pulls(bot.database, repository_id, head_sha=news.sha)}
    if on_commit:
        concerned = on_commit if news.is_failure else on_commit & {row.pull_id for row in failing}
    else:
        concerned = {row.pull_id for row in failing if row.branch in news.branches}
    for pull_id in sorted(concerned):
        await bot.request_update(pull_id)


async def _pass_on_talk(bot: Bot, delivery: Delivery, number: int) -> None:
    remark = delivery.remark
    if remark and (commands := await asyncio.to_thread(added_commands, remark.body, remark.previous_body)):
        await _pass_on_commands(bot, delivery, remark, number, commands)
        if delivery.talk != "link" and "\n" not in remark.body.strip():
            return
    for row in await pulls.followed_pulls(bot.database, delivery.repository_id, number=number):
        await (bot.request_update if delivery.talk == "link" else bot.request_turn)(row.id)


async def _pass_on_rerun(bot: Bot, delivery: Delivery, sha: str) -> None:
    commands = [Command(verb=Verb.RERUN, words=(sha,))]
    request = CommandRequest(key=delivery.id, login=delivery.sender, written_at=bot.now(), commands=commands)
    # The event lists no PR where the commit is a fork's.
    for row in await pulls.open_pulls(bot.database, delivery.repository_id):
        if row.head_sha == sha:
            await _pass_on(bot, delivery, row.id, request)


async def _pass_on_commands(
    bot: Bot, delivery: Delivery, remark: CommandComment, number: int, commands: list[Command]
) -> None:
    request = CommandRequest(
        key=f"{remark.comment}-{remark.at.timestamp():.0f}",
        login=delivery.sender,
        written_at=remark.at,
        comment=remark.comment,
        thread=remark.thread,
        commands=commands,
    )
    await _pass_on(
        bot, delivery, (await pulls.note_pull(bot.database, delivery.repository_id, number)).id, request
    )
    repository = await load_repository(bot, delivery.repository_id, number)
    if request.heeded(repository.config):
        await repository.write.acknowledge(remark.comment, is_in_thread=remark.thread is not None)


async def _pass_on(bot: Bot, delivery: Delivery, pull_id: int, request: CommandRequest) -> None:
    once = f"commands:{delivery.id}:{pull_id}"
    await bot.enqueue_for_pull(
        COMMANDS_TASK, pull_id, once, is_urgent=True, order=request.model_dump(mode="json")
    )
