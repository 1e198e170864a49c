"""The runner's side of `runners.protocol`."""

import asyncio
import logging
import math
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from http import HTTPStatus
from pathlib import Path
from typing import TypeVar

import aiohttp

from domain.common.errors import UserError
from domain.results.failure import MachineError, Trouble
from runners import protocol
from runners.protocol import Departure, Lease, LeaseRequest, Progress

T = TypeVar("T")

FIRST_PAUSE_SECONDS = 0.25
LONGEST_PAUSE_SECONDS = 10
LEAVING_SECONDS = 3
SOURCE_SECONDS = 300  # Of trying again. Heartbeats keep the lease meanwhile, so nothing else would end it.
_BUSY = (HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.TOO_MANY_REQUESTS)

log = logging.getLogger(__name__)


class JobGone(Exception):
    """The job was cancelled, or is now another runner's."""


class Refused(UserError):
    """The bot will not take this request, however often it is sent."""


class Unanswered(Exception):
    """The request has failed for as long as it may be tried."""


class Client:
    """Each call but a download waits out a bot that is down."""

    def __init__(self, session: aiohttp.ClientSession, server: str, token: str) -> None:
        self._session = session
        self._server = server.rstrip("/")
        self._headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}

    async def lease(self, request: LeaseRequest) -> Lease | None:
        body = await self._send(
            protocol.LEASE_ROUTE, None, request.model_dump_json(), aiohttp.ClientResponse.read
        )
        try:
            return Lease.model_validate_json(body) if body else None
        except ValueError:
            raise Refused(
                "The server's answer is not a lease. Check --server, and both ends' versions."
            ) from None

    async def heartbeat(self, lease: Lease, progress: Progress) -> None:
        await self._send(
            protocol.HEARTBEAT_ROUTE, lease, progress.model_dump_json(), aiohttp.ClientResponse.read
        )

    async def download_sources(self, lease: Lease, side: str, is_whole: bool, target: Path) -> None:
        async def save(response: aiohttp.ClientResponse) -> None:
            with target.open("wb") as file:
                async for chunk in response.content.iter_any():
                    file.write(chunk)

        route = protocol.SOURCE_ROUTE.replace("{side}", side)
        try:
            await self._send(f"{route}?whole" if is_whole else route, lease, None, save, SOURCE_SECONDS)
        except (Refused, Unanswered) as error:
            raise MachineError(Trouble.NO_SOURCES, f"The sources of {side} did not come. {error}") from None

    async def report(self, lease: Lease, report: str) -> None:
        await self._send(protocol.RESULT_ROUTE, lease, report, aiohttp.ClientResponse.read)

    async def leave(self, name: str, lease: Lease | None) -> None:
        """Only a courtesy: the lease ends anyway, and an older bot does not know the route."""
        body = Departure(name=name, job_id=lease.job_id if lease else None).model_dump_json()
        with suppress(TimeoutError, Refused, JobGone):
            async with asyncio.timeout(LEAVING_SECONDS):
                await self._send(protocol.DEPARTURE_ROUTE, lease, body, aiohttp.ClientResponse.read)

    async def _send(
        self,
        route: str,
        lease: Lease | None,
        body: str | None,
        read: Callable[[aiohttp.ClientResponse], Awaitable[T]],
        seconds: float = math.inf,
    ) -> T:
        url = self._server + route.format(job_id=lease.job_id if lease else "")
        headers = self._headers | ({protocol.LEASE_TOKEN_HEADER: lease.token} if lease else {})
        method = "POST" if body else "GET"
        pause, started = FIRST_PAUSE_SECONDS, time.monotonic()
        while True:
            try:
                async with self._session.request(method, url, data=body, headers=headers) as response:
                    if response.ok:
                        return await read(response)
                    await _raise_unless_passing(response)
                    problem = f"HTTP {response.status}"
            except (aiohttp.ClientError, TimeoutError) as error:
                problem = type(error).__name__
            if time.monotonic() - started > seconds:
                raise Unanswered(f"The bot has not served them in {seconds:g} s ({problem}). See its log.")
            if pause == FIRST_PAUSE_SECONDS:
                log.warning("The bot does not answer (%s). Trying again.", problem)
            await asyncio.sleep(pause)
            pause = min(pause * 2, LONGEST_PAUSE_SECONDS)


async def _raise_unless_passing(response: aiohttp.ClientResponse) -> None:
    if response.status == HTTPStatus.GONE:
        raise JobGone
    if response.status == HTTPStatus.UNAUTHORIZED:
        raise Refused(
            "The bot refused the runner's token: it is mistyped or revoked. Make one with `opwarden token add`."
        )
    if response.status == HTTPStatus.CONFLICT:
        raise Refused(
            f"The bot does not speak this runner's version of the protocol, {protocol.VERSION}. "
            "Install the same opwarden on both."
        )
    if response.status < HTTPStatus.INTERNAL_SERVER_ERROR and response.status not in _BUSY:
        text = (await response.text(errors="replace"))[:300]
        raise Refused(f"The bot answered {response.status} to {response.url.path}: {text}")
