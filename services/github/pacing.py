"""Keeps the requests made under one set of credentials within GitHub's rate limits, and shares them fairly."""

import asyncio
import logging
import math
import time
from collections import deque
from collections.abc import Callable, Mapping
from http import HTTPStatus
from itertools import count

from services import waiting
from services.waiting import Wait

log = logging.getLogger(__name__)

WRITE_GAP_SECONDS = 1.0
MAX_CREATIONS_AN_HOUR = 500
# Of those. The rest are kept for answers to commands, and for the other repositories.
SHARE_OF_UNASKED, SHARE_OF_ONE_REPOSITORY = 0.9, 0.8
HOUR = 3600
FIRST_BACKOFF_SECONDS = 60.0
LONGEST_BACKOFF_SECONDS = 960.0
_MOMENT = 0.001


class Pacer:
    """The limits are the App's, so each of the `replicas` takes its share. A long wait raises `Wait`."""

    def __init__(self, replicas: Callable[[], int]) -> None:
        self._replicas = replicas
        self._limited_until = self._written_at = -math.inf
        self._created: deque[tuple[float, str]] = deque(maxlen=MAX_CREATIONS_AN_HOUR)
        self._writers: set[tuple[bool, int, int]] = set()
        self._arrivals = count()
        self._backoff = FIRST_BACKOFF_SECONDS

    async def before_read(self) -> None:
        while (seconds := self._limited_until - time.time()) > 0:  # A refusal may put it off again.
            if seconds > waiting.SHORT_WAIT_SECONDS:
                raise Wait("GitHub's rate limit is used up.", seconds)
            await asyncio.sleep(seconds)

    async def before_write(self, repository: str, is_creation: bool = False) -> None:
        """Urgent writes go first, then those of the repository that has created least."""
        place = (not waiting.is_urgent.get(), len(self._creations(repository)), next(self._arrivals))
        self._writers.add(place)
        try:
            while True:
                await self.before_read()
                if is_creation:  # Edits go on while creations wait for the hour to pass.
                    self._require_room(repository)
                seconds = self._written_at + WRITE_GAP_SECONDS * self._replicas() - time.time()
                if seconds <= 0 and place == min(self._writers):
                    break
                await asyncio.sleep(max(seconds, _MOMENT))
        finally:
            self._writers.remove(place)
        self._written_at = time.time()
        if is_creation:
            self._created.append((self._written_at, repository))

    def note(self, status: int, headers: Mapping[str, str], body: bytes) -> bool:
        """Whether the answer is a refusal over a limit. Every request then waits, not only this one."""
        now, is_spent = time.time(), headers.get("x-ratelimit-remaining") == "0"
        is_refusal = (
            status == HTTPStatus.TOO_MANY_REQUESTS
            or (
                status == HTTPStatus.FORBIDDEN
                and (is_spent or "retry-after" in headers or b"rate limit" in body)
            )
            or (status == HTTPStatus.UNPROCESSABLE_ENTITY and b"submitted too quickly" in body)
        )
        if is_refusal and "retry-after" in headers:
            until = now + float(headers["retry-after"])
        elif is_spent:
            until = max(now, float(headers["x-ratelimit-reset"])) + 1
        elif is_refusal:
            if now < self._limited_until:  # It was on its way when another was refused.
                return True
            is_repeat = now < self._limited_until + max(self._backoff, FIRST_BACKOFF_SECONDS)
            self._backoff = (
                min(self._backoff * 2, LONGEST_BACKOFF_SECONDS) if is_repeat else FIRST_BACKOFF_SECONDS
            )
            until = now + self._backoff
        else:
            return False
        log.warning("GitHub's rate limit holds requests back for %.0f s", until - now)
        self._limited_until = max(self._limited_until, until)
        return is_refusal

    def _creations(self, repository: str | None = None) -> list[float]:
        """The times of those in the last hour, oldest first."""
        hour_ago = time.time() - HOUR
        return [at for at, name in self._created if at > hour_ago and repository in (None, name)]

    def _require_room(self, repository: str) -> None:
        shares: list[tuple[str | None, float]] = [(None, 1)]
        if not waiting.is_urgent.get():
            shares = [(None, SHARE_OF_UNASKED), (repository, SHARE_OF_ONE_REPOSITORY)]
        for name, share in shares:
            allowed = max(1, int(MAX_CREATIONS_AN_HOUR * share) // self._replicas())
            if len(times := self._creations(name)) >= allowed:
                raise Wait("This hour's new comments are used up.", times[-allowed] + HOUR - time.time())
