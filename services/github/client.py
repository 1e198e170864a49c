"""Authentication, and the only two cases in which a request is sent again: GitHub says it did nothing."""

import asyncio
import re
import time
from collections.abc import AsyncIterator, Callable, Mapping
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from http import HTTPStatus
from typing import Any

import aiohttp
from gidgethub.aiohttp import GitHubAPI
from gidgethub.apps import get_jwt

from services import telemetry
from services.fence import fence
from services.github import pacing
from services.github.models import AccessToken, App, DeliveryAttempt, KeptDelivery, RepositoryInfo
from services.github.pacing import Pacer
from services.waiting import Wait

REQUESTER = "opwarden"
API_VERSION = "2022-11-28"
REQUEST_TIMEOUT = aiohttp.ClientTimeout(total=60)
MAX_SHORT_WAITS = 3
TOKEN_MARGIN = timedelta(minutes=10)  # A git fetch keeps the token that it started with.
# It outlasts GitHub's own 10 s limit, so by then a write of unknown outcome has landed or failed.
SETTLE_SECONDS = 15.0

_REPOSITORY = re.compile(r"(?<=/repos/)[^/]+/[^/]+")


class Client(GitHubAPI):
    """Acts as an installation or, given `app_token`, as the App itself."""

    def __init__(
        self,
        session: aiohttp.ClientSession,
        api_url: str,
        pacer: Pacer,
        installation: "Installation | None",
        app_token: Callable[[], str] = str,
    ) -> None:
        super().__init__(session, REQUESTER, base_url=api_url)
        self._app_token = app_token
        self._pacer = pacer
        self._installation = installation
        # gidgethub would send GraphQL to github.com. Enterprise Server has it at /api/graphql.
        self._graphql_url = api_url.removesuffix("/v3") + "/graphql"

    async def query(self, query: str, **variables: Any) -> Any:
        return await self.graphql(query, endpoint=self._graphql_url, **variables)

    async def end_of_file(self, path: str, max_bytes: int) -> bytes | None:
        """None where it cannot be had now. gidgethub would hold all of it, and a log may have hundreds of MB."""
        assert self._installation
        await self._pacer.before_read()
        token = (await self._installation.access()).token
        headers = {"x-github-api-version": API_VERSION, "authorization": f"token {token}"}
        end = bytearray()
        try:
            # aiohttp drops the token when GitHub sends it on to the storage's host.
            async with self._session.get(self.base_url + path, headers=headers) as response:
                telemetry.GITHUB_REQUESTS.labels("GET", response.status).inc()
                if not response.ok:
                    return None
                async for chunk in response.content.iter_any():
                    end += chunk
                    del end[:-max_bytes]
        except (aiohttp.ClientError, TimeoutError):
            return None
        return bytes(end)

    # The hooks that gidgethub offers for this do not see GraphQL.
    async def _request(
        self, method: str, url: str, headers: Mapping[str, str], body: bytes = b""
    ) -> tuple[int, Mapping[str, str], bytes]:
        refused, refusals = None, 0
        is_creation = method == "POST" and url != self._graphql_url and self._installation is not None
        while True:
            await self._wait_for_turn(method, url, body, is_creation)
            # After the wait, which can outlast a token.
            token = (await self._installation.access(refused)).token if self._installation else None
            credentials = f"token {token}" if token else f"bearer {self._app_token()}"
            ours = {"x-github-api-version": API_VERSION, "authorization": credentials}
            await fence()
            # Until a creation has settled, the task keeps its lane. The next one would not see it, and repeat it.
            try:
                status, reply_headers, reply = await super()._request(method, url, {**headers, **ours}, body)
            except (aiohttp.ClientError, TimeoutError):
                await asyncio.sleep(SETTLE_SECONDS if is_creation else 0)
                raise
            telemetry.GITHUB_REQUESTS.labels(method, status).inc()
            if is_creation and status >= HTTPStatus.INTERNAL_SERVER_ERROR:
                await asyncio.sleep(SETTLE_SECONDS)
            is_limited = self._pacer.note(status, reply_headers, reply)
            if status == HTTPStatus.UNAUTHORIZED and token and not refused:
                refused = token
            elif not is_limited:
                return status, reply_headers, reply
            elif (refusals := refusals + 1) > MAX_SHORT_WAITS:
                raise Wait("GitHub keeps refusing requests over a rate limit.", pacing.FIRST_BACKOFF_SECONDS)

    async def _wait_for_turn(self, method: str, url: str, body: bytes, is_creation: bool) -> None:
        is_graphql = url == self._graphql_url
        if method == "GET" or not self._installation or (is_graphql and b'"query": "mutation' not in body):
            await self._pacer.before_read()
        else:
            repository = _REPOSITORY.search(url)
            await self._pacer.before_write(repository[0] if repository else "", is_creation)


class Installation:
    """The credentials of one installation, which has rate limits of its own."""

    def __init__(self, app_client: Client, id: int, pacer: Pacer) -> None:
        self.pacer = pacer
        self._app_client = app_client
        self._id = id
        self._access: AccessToken | None = None
        self._renewing = asyncio.Lock()

    async def access(self, refused: str | None = None) -> AccessToken:
        """A token that should work. `refused` is one that GitHub has just turned down."""
        async with self._renewing:
            access = self._access
            if not access or access.token == refused or access.expires_at - datetime.now(UTC) < TOKEN_MARGIN:
                reply = await self._app_client.post(f"/app/installations/{self._id}/access_tokens", data=b"")
                access = self._access = AccessToken.model_validate(reply)
            return access


class GitHubApp:
    def __init__(
        self,
        session: aiohttp.ClientSession,
        api_url: str,
        id: int,
        private_key: str,
        replicas: Callable[[], int] = lambda: 1,
    ) -> None:
        self._session = session
        self._replicas = replicas
        # Signing checks the key afresh, which holds up the event loop. A token lasts several minutes.
        token_of = lru_cache(1)(lambda minute: get_jwt(app_id=str(id), private_key=private_key))
        self._client = Client(session, api_url, Pacer(replicas), None, lambda: token_of(time.time() // 60))
        self._installations: dict[int, Installation] = {}
        self._identity: App | None = None

    async def identity(self) -> App:
        self._identity = self._identity or App.model_validate(await self._client.getitem("/app"))
        return self._identity

    def installation(self, id: int) -> Installation:
        return self._installations.setdefault(id, Installation(self._client, id, Pacer(self._replicas)))

    def client(self, installation_id: int) -> Client:
        installation = self.installation(installation_id)
        return Client(self._session, self._client.base_url, installation.pacer, installation)

    async def deliveries_since(self, moment: datetime) -> AsyncIterator[DeliveryAttempt]:
        """Newest first. GitHub's filter for failures goes by status code, which a timeout lacks."""
        async for item in self._client.getiter("/app/hook/deliveries?per_page=100"):
            if (attempt := DeliveryAttempt.model_validate(item)).delivered_at < moment:
                return
            yield attempt

    async def delivery(self, attempt_id: int) -> KeptDelivery:
        return KeptDelivery.model_validate(await self._client.getitem(f"/app/hook/deliveries/{attempt_id}"))

    async def repositories(self) -> AsyncIterator[tuple[int, RepositoryInfo]]:
        """Each repository that the App can work in, after its installation's id."""
        async for installation in self._client.getiter("/app/installations?per_page=100"):
            if not installation.get("suspended_at"):
                listing = self.client(installation["id"]).getiter(
                    "/installation/repositories?per_page=100", iterable_key="repositories"
                )
                async for repository in listing:
                    if not repository.get("archived"):
                        yield installation["id"], RepositoryInfo.model_validate(repository)
