"""/healthz and /metrics. Without the dashboard's token, the metrics name no repository and no runner."""

import asyncio
import logging
import time
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from aiohttp import web
from aiohttp.typedefs import Handler
from prometheus_client import (
    CONTENT_TYPE_LATEST,
    REGISTRY,
    CollectorRegistry,
    Gauge,
    Histogram,
    generate_latest,
)

from bot.web.access import Access
from bot.web.common import refusal
from handlers.context import Bot
from handlers.runs.leases import LEASE_TIME
from handlers.runs.waiting import read_fleet
from services.database import bookmarks, overview
from services.database.tables import FindingState, JobState
from services.engine import TICK
from services.storage import StorageError

log = logging.getLogger(__name__)

DATABASE_SECONDS = 3
STALLED_AFTER = timedelta(minutes=20)  # Four ticks.
BEHIND_AFTER = timedelta(minutes=15)
HTTP_SECONDS = Histogram(
    "opwarden_http_seconds",
    "Answers to HTTP requests, and how long they took.",
    ["route", "status"],
    buckets=(0.01, 0.1, 1, 10),  # GitHub gives a delivery up at 10 s.
)


@web.middleware
async def measured(request: web.Request, handler: Handler) -> web.StreamResponse:
    started, status = time.monotonic(), 500
    # The route's pattern, since a path can hold a repository's name.
    route = resource.canonical if (resource := request.match_info.route.resource) else "unknown"
    try:
        response = await handler(request)
        status = response.status
        return response
    except web.HTTPException as refused:
        status = refused.status
        if resource:
            log.warning("Refused: %s", refused.text, extra=_about(request, route))
        raise
    except StorageError as error:
        status = web.HTTPServiceUnavailable.status_code
        log.warning("%s", error, extra=_about(request, route))  # Only here, since it names hosts and paths.
        raise refusal(
            web.HTTPServiceUnavailable, "The bot cannot use its database or disk now. Try again."
        ) from None
    finally:
        HTTP_SECONDS.labels(route, status).observe(time.monotonic() - started)


def _about(request: web.Request, route: str) -> dict[str, str]:
    delivery = request.headers.get("X-GitHub-Delivery", "")[:100]
    return {"route": route} | ({"delivery": delivery} if delivery else {})


@dataclass(frozen=True)
class Monitoring:
    bot: Bot
    access: Access

    def routes(self) -> list[web.RouteDef]:
        return [web.get("/healthz", self.health), web.get("/metrics", self.metrics)]

    async def health(self, request: web.Request) -> web.Response:
        if not await self._reaches_database():
            return web.json_response({"status": "database-unreachable"}, status=503)
        oldest, tick = (await self.bot.engine.backlog()).oldest, await self._since_last_tick()
        is_stalled = self.bot.engine.ticking_for > STALLED_AFTER and (tick is None or tick > STALLED_AFTER)
        # A replica that is only behind still takes deliveries, and a restart would not help it.
        status = "stalled" if is_stalled else "behind" if oldest > BEHIND_AFTER else "ok"
        ages = {
            "oldest_task_seconds": round(oldest.total_seconds()),
            "last_tick_seconds": None if tick is None else round(tick.total_seconds()),
        }
        return web.json_response({"status": status, **ages}, status=503 if is_stalled else 200)

    async def _since_last_tick(self) -> timedelta | None:
        at = await bookmarks.read(self.bot.database, TICK)
        return self.bot.now() - at if at else None

    async def metrics(self, request: web.Request) -> web.Response:
        # What all replicas share is read for each request. What this process has counted is in REGISTRY.
        shared = CollectorRegistry()
        is_up = await self._reaches_database()
        _gauge(shared, "database_up", "Whether the database answers.", [], {(): is_up})
        if is_up:
            await self._read_gauges(shared, with_names=await self.access.admits(request))
        body = generate_latest(REGISTRY) + generate_latest(shared)
        return web.Response(
            body=body, headers={"Content-Type": CONTENT_TYPE_LATEST, "Cache-Control": "no-store"}
        )

    async def _read_gauges(self, registry: CollectorRegistry, with_names: bool) -> None:
        now, counts = self.bot.now(), await overview.counts(self.bot.database)
        runners = await overview.runners(self.bot.database)
        online = {(row.name,): row.seen_at >= now - LEASE_TIME and not row.has_stopped for row in runners}

        def named(
            name: str, help: str, label: str, values: Mapping[Any, int], states: Iterable[str] = ()
        ) -> None:
            rest: list[tuple[str, ...]] = [(state,) for state in states] or [()]
            labels = ["state"] if rest[0] else []
            if with_names:
                _gauge(registry, name, help, [label, *labels], values)
            else:
                totals = {key: sum(n for whole, n in values.items() if whole[1:] == key) for key in rest}
                _gauge(registry, name, help, labels, totals)

        named("open_pulls", "Open PRs that have a summary.", "repository", counts.open_pulls)
        named("findings", "Errors and warnings on record.", "repository", counts.findings, FindingState)
        named("runs", "Runs on record.", "repository", counts.jobs, JobState)
        named("runners_online", "Runners heard from lately.", "runner", online)
        fleet = await read_fleet(self.bot)
        unfit = {(row.name,): online[row.name,] and fleet.is_unfit(row) for row in runners}
        named("runners_unfit", "Of those, runners that take no job until they are mended.", "runner", unfit)
        waited = (now - (counts.oldest_queued_at or now)).total_seconds()
        _gauge(registry, "oldest_queued_run_seconds", "The age of the oldest queued run.", [], {(): waited})
        backlog = await self.bot.engine.backlog()
        _gauge(
            registry,
            "unfinished_tasks",
            "Deliveries, reviews and other tasks not yet done.",
            [],
            {(): backlog.tasks},
        )
        _gauge(
            registry,
            "oldest_task_seconds",
            "The age of the oldest of those.",
            [],
            {(): backlog.oldest.total_seconds()},
        )
        if (tick := await self._since_last_tick()) is not None:
            _gauge(
                registry, "last_tick_seconds", "Since the schedule last ran.", [], {(): tick.total_seconds()}
            )

    async def _reaches_database(self) -> bool:
        if self.bot.engine.trouble:  # Known already, and asking would only hold a thread.
            return False
        try:
            await asyncio.wait_for(overview.ping(self.bot.database), DATABASE_SECONDS)
        except (StorageError, TimeoutError) as error:
            log.warning("The database does not answer (%r)", error)
            return False
        return True


def _gauge(
    registry: CollectorRegistry, name: str, help: str, labels: Sequence[str], values: Mapping[Any, float]
) -> None:
    gauge = Gauge(f"opwarden_{name}", help, labels, registry=registry)
    for key, value in values.items():
        (gauge.labels(*key) if key else gauge).set(value)
