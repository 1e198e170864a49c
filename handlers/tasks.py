"""Every kind of task. Unfinished ones are stored, so a kind and its payload must keep their meaning."""

from collections.abc import Awaitable, Callable

from handlers import (
    catch_up,
    commands,
    deliveries,
    digest,
    installations,
    retention,
    review,
    schedule,
    stale,
    sweeps,
)
from handlers.context import REVIEW_TASK, TURN_TASK, Bot
from handlers.turns import storing
from services import telemetry
from services.engine import TICK
from services.inbox import BUNDLE
from services.queues import Payload

HANDLERS: dict[str, Callable[..., Awaitable[None]]] = {
    deliveries.DELIVERY_TASK: deliveries.handle,
    BUNDLE: lambda bot, tasks: bot.inbox.unpack(tasks),
    REVIEW_TASK: review.handle,
    TURN_TASK: storing.handle,
    installations.INSTALLATIONS_TASK: installations.handle,
    commands.COMMANDS_TASK: commands.handle,
    TICK: schedule.tick,
    schedule.CONFIG_TASK: schedule.read_config,
    schedule.DISCOVER_TASK: schedule.discover,
    stale.SWEEP_TASK: stale.sweep,
    stale.REMIND_TASK: stale.remind,
    digest.DIGEST_TASK: digest.post,
    catch_up.FIND_MISSED_TASK: catch_up.find_missed,
    catch_up.RECOVER_TASK: catch_up.recover,
    catch_up.COMPARE_TASK: catch_up.compare,
    sweeps.SETTLE_TASK: sweeps.settle,
    retention.FORGET_TASK: retention.forget,
}


async def handle(bot: Bot, kind: str, payload: Payload) -> None:
    arguments = dict(payload)
    with telemetry.task(kind, arguments.pop("origin", {})):
        await HANDLERS[kind](bot, **arguments)
