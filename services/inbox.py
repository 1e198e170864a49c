"""Stores tasks that arrive together as one. Storing costs milliseconds, and GitHub waits for each answer."""

import asyncio
import math
import time
from collections import deque
from typing import TypedDict

from services.engine import Engine
from services.queues import Payload, Queue

BUNDLE = "bundle"
MAX_BUNDLED = 100
LULL_SECONDS = 0.2  # With no new bundle for so long, a burst is over.
LONGEST_PAUSE_SECONDS = 5


class Entry(TypedDict):
    kind: str
    payload: Payload
    lane: str
    once: str


class Inbox:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._waiting: deque[tuple[Entry, asyncio.Future[None]]] = deque()
        self._storing: asyncio.Task[None] | None = None
        self._bundled_at = -math.inf

    async def put(self, kind: str, payload: Payload, lane: str, once: str) -> None:
        """As `Engine.enqueue`, for the quick queue."""
        stored: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self._waiting.append((Entry(kind=kind, payload=payload, lane=lane, once=once), stored))
        if not self._storing or self._storing.done():
            self._storing = asyncio.create_task(self._store_all())
        await asyncio.shield(stored)

    async def unpack(self, entries: list[Entry]) -> None:
        """The rest of a burst goes first, for a while: GitHub does not repeat a delivery that it has given up."""
        deadline = time.monotonic() + LONGEST_PAUSE_SECONDS
        for entry in entries:
            while time.monotonic() < min(deadline, self._bundled_at + LULL_SECONDS):  # noqa: ASYNC110 (a time)
                await asyncio.sleep(LULL_SECONDS)
            await self._engine.enqueue(**entry, queue=Queue.QUICK)

    async def _store_all(self) -> None:
        while self._waiting:
            taken = [self._waiting.popleft() for _ in range(min(len(self._waiting), MAX_BUNDLED))]
            entries = [entry for entry, _ in taken]
            try:
                if len(entries) == 1:
                    await self._engine.enqueue(**entries[0], queue=Queue.QUICK)
                else:
                    self._bundled_at = time.monotonic()
                    await self._engine.enqueue(BUNDLE, {"tasks": entries}, BUNDLE, Queue.QUICK)
            except Exception as error:
                # Those that came meanwhile would fail in turn, after GitHub has stopped listening.
                for _, stored in (*taken, *self._waiting):
                    stored.set_exception(error)
                self._waiting.clear()
            else:
                for _, stored in taken:
                    stored.set_result(None)
