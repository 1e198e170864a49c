"""The routes of `runners.protocol`."""

import asyncio
import logging
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from aiohttp import web
from aiohttp.typedefs import Handler
from pydantic import ValidationError

from bot.web.common import bearer_token, is_same_secret, read_body, refusal
from domain.common.wording import MAX_QUOTED_CHARACTERS
from domain.jobs.kinds import BuildProfile, Side
from domain.results.codec import read_stages
from handlers.context import Bot
from handlers.runs import leases
from runners import protocol
from services.database import runner_tokens
from services.database.tables import JobRow
from services.mirror import GitError
from services.waiting import Wait

MAX_REQUEST_BYTES = 2**20
MAX_NAME_CHARACTERS = 200
MAX_JOB_ID_DIGITS = 9
CHUNK_BYTES = 2**20

Body = TypeVar("Body")

log = logging.getLogger(__name__)


@dataclass(frozen=True, repr=False)
class RunnerApi:
    bot: Bot
    shared_token: str | None

    def routes(self) -> list[web.RouteDef]:
        return [
            web.post(protocol.LEASE_ROUTE, self._guarded(self.lease)),
            web.post(protocol.HEARTBEAT_ROUTE, self._guarded(self.heartbeat)),
            web.get(protocol.SOURCE_ROUTE, self._guarded(self.source), allow_head=False),
            web.post(protocol.RESULT_ROUTE, self._guarded(self.result)),
            web.post(protocol.DEPARTURE_ROUTE, self._guarded(self.departure)),
        ]

    async def lease(self, request: web.Request) -> web.Response:
        asked = await _parsed(request, protocol.LeaseRequest.model_validate_json, MAX_REQUEST_BYTES)
        if not protocol.FIRST_VERSION <= asked.version <= protocol.VERSION:
            raise refusal(web.HTTPConflict, f"This bot speaks the protocol up to version {protocol.VERSION}.")
        if not (_is_name(asked.name) and _is_name(asked.device)) or not 0 <= asked.memory_bytes < 2**63:
            raise refusal(web.HTTPBadRequest, "The runner's name, device or memory is not valid.")
        asked.name = await self._name_of(request, asked.name)
        asked.builds = tuple(build for build in BuildProfile if build in asked.builds)  # It is stored.
        asked.trouble = asked.trouble[:MAX_QUOTED_CHARACTERS]
        # A job leased to a runner that has hung up would wait for its lease to end.
        lease = await leases.wait_for_job(self.bot, asked, is_listening=lambda: request.transport is not None)
        if lease:
            await self._authenticate(request)  # The token may have been revoked during the wait.
        return web.json_response(text=lease.json_for(asked.version)) if lease else web.Response(status=204)

    async def heartbeat(self, request: web.Request) -> web.Response:
        await self._held_job(request)
        return web.Response(status=204)

    async def source(self, request: web.Request) -> web.StreamResponse:
        row, side = await self._held_job(request), request.match_info["side"]
        if side not in list(Side):
            raise refusal(web.HTTPNotFound, "The side is base or head.")
        with tempfile.NamedTemporaryFile(prefix="opwarden-") as archive:
            try:
                await leases.write_source(
                    self.bot, row, Side(side), Path(archive.name), is_whole="whole" in request.query
                )
            except (GitError, Wait) as error:
                log.warning("The sources of run %s cannot be served. %s", row.id, error)
                raise refusal(web.HTTPServiceUnavailable, "The bot cannot read the sources now.") from None
            response = web.StreamResponse(headers={"Content-Type": "application/x-tar"})
            await response.prepare(request)
            while chunk := await asyncio.to_thread(archive.read, CHUNK_BYTES):
                await response.write(chunk)
        return response

    async def result(self, request: web.Request) -> web.Response:
        row = await self._held_job(request)
        stages = await _parsed(request, lambda body: read_stages(body, row.job), protocol.MAX_RESULT_BYTES)
        await leases.finish(self.bot, row, request.headers[protocol.LEASE_TOKEN_HEADER], stages)
        return web.Response(status=204)

    async def departure(self, request: web.Request) -> web.Response:
        leaving = await _parsed(request, protocol.Departure.model_validate_json, MAX_REQUEST_BYTES)
        if not _is_name(leaving.name):
            raise refusal(web.HTTPBadRequest, "The runner's name is not valid.")
        name, token = (
            await self._name_of(request, leaving.name),
            request.headers.get(protocol.LEASE_TOKEN_HEADER, ""),
        )
        await leases.leave(self.bot, name, _job_number(leaving.job_id) if leaving.job_id else None, token)
        return web.Response(status=204)

    async def _name_of(self, request: web.Request, claimed: str) -> str:
        """A token says who its runner is. The shared one cannot, so it may use any name that is nobody's."""
        if name := await self._authenticate(request):
            return name
        if await runner_tokens.is_reserved(self.bot.database, claimed):
            raise refusal(web.HTTPForbidden, "That name has a token of its own. Use it, or another --name.")
        return claimed

    async def _held_job(self, request: web.Request) -> JobRow:
        id = _job_number(request.match_info["job_id"])
        return await leases.renew(self.bot, id, request.headers.get(protocol.LEASE_TOKEN_HEADER, ""))

    async def _authenticate(self, request: web.Request) -> str | None:
        """The runner's name, or None for one that has the shared token."""
        token = bearer_token(request)
        if self.shared_token and is_same_secret(token, self.shared_token):
            return None
        if token and (name := await runner_tokens.holder(self.bot.database, token)):
            return name
        raise refusal(web.HTTPUnauthorized, "The runner token is unknown or revoked.")

    def _guarded(self, handler: Handler) -> Handler:
        async def guarded(request: web.Request) -> web.StreamResponse:
            await self._authenticate(request)
            try:
                return await handler(request)
            except leases.LeaseLost:
                raise refusal(web.HTTPGone, "The job is cancelled, finished or another runner's.") from None

        return guarded


def _is_name(text: str) -> bool:
    return 0 < len(text) <= MAX_NAME_CHARACTERS and text.isprintable()


def _job_number(id: str) -> int:
    if not id.isdecimal() or len(id) > MAX_JOB_ID_DIGITS:
        raise leases.LeaseLost
    return int(id)


async def _parsed(request: web.Request, parse: Callable[[bytes], Body], max_bytes: int) -> Body:
    try:
        return await asyncio.to_thread(parse, await read_body(request, max_bytes))
    except ValidationError as error:
        first = error.errors(include_input=False)[0]
        raise refusal(
            web.HTTPBadRequest, f"{'.'.join(map(str, first['loc'])) or 'Body'}: {first['msg']}"
        ) from None
