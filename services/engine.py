"""Runs durable tasks, on DBOS. Only this module and `queues` know that.

A task is a workflow with no steps, which never changes: an unfinished task then resumes in any later
version. In return a task may run more than once, so it reads the present state before it acts.
Payloads are stored as plain JSON, so they hold no secret.
"""

import asyncio
import logging
import random
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, suppress
from dataclasses import asdict, replace
from datetime import datetime, timedelta
from functools import partial
from typing import Any
from uuid import NAMESPACE_OID, uuid5

from dbos import DBOS, DBOSPortableJSONSerializer

from services import fence, replica, waiting
from services.database.connection import Database
from services.queues import Backlog, Payload, Queue, Queues, Task
from services.storage import StorageError
from services.waiting import Wait

log = logging.getLogger(__name__)

# By default DBOS derives this from the code, and strands the work of every other version.
APPLICATION_VERSION = "1"
RETRY_SECONDS: tuple[float, ...] = (15, 60, 240)
# After those, one attempt at a time. More often, 200 failing PRs would use up GitHub's hourly requests.
POSTPONE_SECONDS: tuple[float, ...] = (900, 1800, *[3600] * 70)
SPREAD = 0.25  # Tasks that wait for the same thing wake over this share of their wait, and not all at once.
LANE_POLL_SECONDS = 0.05
DRAIN_SECONDS = 20
TICK = "tick"
TICK_SCHEDULE = "*/5 * * * *"

Handler = Callable[[str, Payload], Awaitable[None]]
# Told of a task's last error. If it raises in turn, the task is postponed.
GiveUp = Callable[[str, Payload, Exception], Awaitable[None]]
Later = tuple[Task, float]  # What to run again, and in how many seconds.


class Engine:
    """One to a process. Tasks that share a lane run one at a time, in no fixed order.

    A task that has to wait ends, and is stored again with a delay. It then holds neither a worker nor its lane.
    """

    current: "Engine"

    def __init__(self, database: Database) -> None:
        self._database = database
        self._queues = Queues(database, _workflow)
        self.replica = replica.Replica(database)
        self._stopping = asyncio.Event()
        self._chores: list[asyncio.Task[None]] = []
        self._running: set[asyncio.Task[Any]] = set()
        self._unrecorded: set[str] = set()
        self._was_cut_short = False
        self._ticks_since: float | None = None

    @property
    def trouble(self) -> str | None:
        return self.replica.trouble

    @property
    def ticking_for(self) -> timedelta:
        """For how long ticks have been due without a break, as far as this process knows."""
        if self._ticks_since is None:
            return timedelta()
        return min(self.replica.steady_for, timedelta(seconds=time.monotonic() - self._ticks_since))

    @asynccontextmanager
    async def running(self, handler: Handler, give_up: GiveUp) -> AsyncIterator[None]:
        self._handler, self._give_up = handler, give_up
        Engine.current = self
        with self._database.serving():
            DBOS(
                config={
                    "name": "opwarden",
                    "system_database_url": self._database.task_engine_url,
                    "application_version": APPLICATION_VERSION,
                    "executor_id": self.replica.id,
                    "serializer": DBOSPortableJSONSerializer(),
                    "sys_db_idle_transaction_timeout_sec": 0,  # The URL sets it.
                    "enable_otlp": False,
                    "log_level": "WARNING",
                }
            )
            try:
                await self._start()
                yield
            finally:
                await self._stop()

    async def start_ticking(self) -> None:
        """Have the handler given a `TICK` task now, and then on a schedule. Missed ticks are not made up."""
        tick = Task(TICK, {}, lane=TICK, queue=Queue.QUICK.value)
        await DBOS.apply_schedules_async(
            [
                {
                    "schedule_name": TICK,
                    "workflow_fn": _scheduled_workflow,
                    "schedule": TICK_SCHEDULE,
                    "context": {name: value for name, value in asdict(tick).items() if name != "since"},
                    "queue_name": tick.queue,
                    "queue_partition_key": tick.lane,
                }
            ]
        )
        self._ticks_since = time.monotonic()
        with suppress(StorageError):  # The heartbeat reports it.
            await self._store(tick, once=None)

    async def enqueue(
        self, kind: str, payload: Payload, lane: str, queue: str = Queue.WORK, once: str | None = None
    ) -> None:
        """The task is stored when this returns. A second task with the same `once` is dropped."""
        await self._store(Task(kind, payload, lane, str(queue)), once)

    async def backlog(self) -> Backlog:
        return await self._queues.backlog()

    async def forget_tasks(self, ended_before: datetime) -> None:
        """Their `once` can then be used again."""
        await self._queues.forget(ended_before)

    async def _start(self) -> None:
        await self.replica.join()
        self._chores.append(asyncio.create_task(self.replica.keep_beating()))
        DBOS.launch()
        for queue in Queue:
            await self._queues.register(queue.value)
        self._chores.append(asyncio.create_task(self._keep_lanes_free()))

    async def _stop(self) -> None:
        """Takes no more tasks, and gives those in hand time to end."""
        self._stopping.set()
        self._queues.is_open = False
        destroy = partial(DBOS.destroy, workflow_completion_timeout_sec=2 * DRAIN_SECONDS)
        destroyed = asyncio.get_running_loop().run_in_executor(None, destroy)
        with suppress(TimeoutError):
            async with asyncio.timeout(0 if self.trouble else DRAIN_SECONDS):
                while self._running:
                    await asyncio.wait(self._running)
        is_clean = not (self._running or self._was_cut_short or self.trouble)
        for unfinished in (*self._chores, *self._running):
            unfinished.cancel()
        await destroyed
        asyncio.get_running_loop().set_default_executor(ThreadPoolExecutor())  # DBOS took it, and shut it.
        # Otherwise it goes silent, and its tasks wait as after a crash: a write may still be on its way.
        if is_clean:
            with suppress(StorageError):
                await self.replica.leave()

    async def _store(self, task: Task, once: str | None, delay: float = 0) -> None:
        if self.trouble:
            raise StorageError(self.trouble)
        await self._queues.store(task, once, delay)

    async def _keep_lanes_free(self) -> None:
        while not self._stopping.is_set():
            try:
                await self.replica.wait_until_trusted()
                await self._queues.take_over()
                if unrecorded := list(self._unrecorded):
                    await DBOS.cancel_workflows_async(unrecorded)
                    self._unrecorded.difference_update(unrecorded)
            except Exception as error:
                log.warning("Could not look for stranded tasks: %s", error)
            await asyncio.sleep(replica.BEAT_SECONDS)

    async def run(self, id: str, task: Task) -> None:
        if self._stopping.is_set():
            raise asyncio.CancelledError
        running = asyncio.current_task()
        assert running
        self._running.add(running)
        running.add_done_callback(partial(self._note_end, id, task.queue))
        fence.permit.set(self.replica.wait_until_trusted)
        waiting.is_urgent.set(task.queue in (Queue.QUICK, Queue.URGENT))
        while True:
            try:
                if later := await self._attempt(task):
                    await self._store(later[0], str(uuid5(NAMESPACE_OID, id)), later[1])
                return
            except StorageError as error:  # With no database, there is no queue to wait in.
                log.warning("%s The task runs again in %s s.", error, RETRY_SECONDS[0])
                await self._rest(RETRY_SECONDS[0])

    def _note_end(self, id: str, queue: str, ended: asyncio.Task[Any]) -> None:
        """The lane is free only once DBOS has stored the outcome, which on a full disk it tries just once."""
        self._running.discard(ended)
        if ended.cancelled():
            self._was_cut_short = True
        elif ended.exception():
            self._unrecorded.add(id)
        self._queues.wake(queue)

    async def _attempt(self, task: Task) -> Later | None:
        try:
            await self._enter_lane(task)
            if task.is_fatal:
                return await self._fail(task, RuntimeError("The process died on it again and again."))
            try:
                await self._handler(task.kind, task.payload)
            except (Wait, StorageError):
                raise
            except Exception as error:
                return await self._fail(task, error)
            if task.queue != Queue.QUICK:
                await self._queues.hasten_repeats(task)
        except Wait as wait:
            seconds = wait.seconds * random.uniform(1, 1 + SPREAD)
            log.info("A %s task waits for %.0f s. %s", task.kind, seconds, wait.reason)
            return task, seconds
        return None

    async def _enter_lane(self, task: Task) -> None:
        """Of two tasks that wait for each other, the one that is not urgent gives way."""
        patience = waiting.SHORT_WAIT_SECONDS * (1 if task.queue == Queue.URGENT else 0.2)
        deadline = time.monotonic() + patience
        while task.queue != Queue.QUICK and await self._queues.is_lane_taken(task):
            if time.monotonic() > deadline:
                raise Wait("Another task is at work on the same PR.", 1)
            await asyncio.sleep(LANE_POLL_SECONDS)

    async def _fail(self, task: Task, error: Exception) -> Later | None:
        if task.failures < len(RETRY_SECONDS) and not task.is_fatal:
            seconds = RETRY_SECONDS[task.failures]
            log.warning("A %s task failed, and runs again in %s s", task.kind, seconds, exc_info=error)
            return replace(task, failures=task.failures + 1), seconds
        log.log(
            logging.WARNING if task.postponements else logging.ERROR,
            "A %s task has failed",
            task.kind,
            exc_info=error,
        )
        try:
            await self._give_up(task.kind, task.payload, error)
        except (Wait, StorageError):
            raise
        except Exception as reason:
            if task.postponements < len(POSTPONE_SECONDS):
                seconds = POSTPONE_SECONDS[task.postponements]
                log.warning("The %s task is postponed for %s s: %r", task.kind, seconds, reason)
                return replace(task, postponements=task.postponements + 1), seconds
        return None

    async def _rest(self, seconds: float) -> None:
        """A task that only waits does not hold up a stop."""
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._stopping.wait()
            raise asyncio.CancelledError


@DBOS.workflow(name="task")
async def _workflow(task: Payload) -> None:
    assert DBOS.workflow_id
    await Engine.current.run(DBOS.workflow_id, Task(**task))


@DBOS.workflow(name="scheduled-task")
async def _scheduled_workflow(due_at: datetime, task: Payload) -> None:
    assert DBOS.workflow_id
    await Engine.current.run(DBOS.workflow_id, Task(**task))
