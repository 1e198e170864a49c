"""Where tasks are stored until they run. Each queue has workers of its own, so none can starve another."""

import asyncio
import contextvars
import logging
import time
from collections import defaultdict, deque
from collections.abc import Callable, Coroutine
from dataclasses import asdict, dataclass, field, replace
from datetime import datetime, timedelta
from enum import StrEnum
from typing import Any, TypeVar
from uuid import uuid4

from dbos import DBOS, SetEnqueueOptions, SetWorkflowID, WorkflowStatus

from services.database import replicas
from services.database.connection import Database
from services.storage import StorageError

log = logging.getLogger(__name__)

MAX_STARTS = 10  # A task that this many processes have died on may be what kills them.
POLL_SECONDS = 1  # This process wakes its queues itself, so polling finds only delayed tasks and another's.
WAKES_A_SECOND = 10
STORE_SECONDS = 8  # GitHub waits 10 s for the answer to a delivery.
TASKS_AT_ONCE = 16
TASKS_OF_A_REPOSITORY_AT_ONCE = 4
FORGET_AT_ONCE = 500

Payload = dict[str, Any]
Result = TypeVar("Result")


class Queue(StrEnum):
    """Beside these, each repository has one for its PRs."""

    QUICK = "quick"  # Deliveries and ticks, which hand their work on.
    URGENT = "urgent"  # What a person has asked for, and now waits to see.
    WORK = "work"


def queue_of(repository_id: int) -> str:
    return f"repository:{repository_id}"


@dataclass(frozen=True)
class Task:
    """Stored as JSON, so a new field needs a default."""

    kind: str
    payload: Payload
    lane: str
    queue: str
    failures: int = 0
    postponements: int = 0
    is_fatal: bool = False
    since: float = field(default_factory=time.time)  # When it was first stored.


@dataclass(frozen=True)
class Backlog:
    tasks: int  # Running, queued, or put off until later.
    oldest: timedelta


class Queues:
    def __init__(self, database: Database, workflow: Callable[[Payload], Coroutine[Any, Any, None]]) -> None:
        self._database = database
        self._workflow = workflow
        # Writers that contend for SQLite's lock sleep far longer than they would queue.
        # Deliveries have a line of their own, since GitHub waits for them.
        self._quick_line, self._other_line = (
            asyncio.Semaphore(1 if database.is_sqlite else 4) for _ in range(2)
        )
        self._registered: set[str] = set()
        self._woken_at: dict[str, deque[float]] = defaultdict(lambda: deque(maxlen=WAKES_A_SECOND))
        self._due: set[str] = set()
        self.is_open = True

    async def register(self, name: str) -> None:
        if name not in self._registered:
            await DBOS.register_queue_async(
                name,
                partition_concurrency=1,
                worker_concurrency=TASKS_AT_ONCE if name in list(Queue) else TASKS_OF_A_REPOSITORY_AT_ONCE,
                polling_interval_sec=POLL_SECONDS,
            )
            self._registered.add(name)

    async def store(self, task: Task, once: str | None, delay: float = 0) -> None:
        line = self._quick_line if task.queue == Queue.QUICK else self._other_line

        async def store() -> None:
            try:
                with self._database.explaining():
                    await self.register(task.queue)
                    options = SetEnqueueOptions(queue_partition_key=task.lane, delay_seconds=delay or None)
                    with SetWorkflowID(once or str(uuid4())), options:
                        await DBOS.enqueue_workflow_async(task.queue, self._workflow, asdict(task))
            finally:
                line.release()

        try:
            async with asyncio.timeout(STORE_SECONDS):
                await line.acquire()
                # DBOS waits out an outage on a thread that cannot be stopped, so that keeps its place.
                await asyncio.shield(_apart(store()))
        except TimeoutError:
            raise StorageError(f"The database has not stored a task in {STORE_SECONDS} s.") from None
        if not delay:
            self.wake(task.queue)

    def wake(self, name: str) -> None:
        """A look at a queue costs several queries, so a busy queue's wakes are gathered into fewer."""
        if name in self._due or not self.is_open:
            return
        now, recent = time.monotonic(), self._woken_at[name]
        if len(recent) == WAKES_A_SECOND and now - recent[0] < 1:
            self._due.add(name)
            asyncio.get_running_loop().call_later(1 / WAKES_A_SECOND, self._wake_now, name)
        else:
            self._wake_now(name)

    def _wake_now(self, name: str) -> None:
        self._due.discard(name)
        self._woken_at[name].append(time.monotonic())
        if self.is_open:
            DBOS.wake_queue(name)

    async def is_lane_taken(self, task: Task) -> bool:
        """DBOS keeps a lane to one task only within a queue, and a PR has tasks in several.

        A task is marked as started before it looks, so of two that start together at least one sees the other.
        """
        started = await _listed(status="PENDING")
        return any(
            each.queue_partition_key == task.lane and each.queue_name != task.queue for each in started
        )

    async def hasten_repeats(self, task: Task) -> None:
        """Once a task has worked, others of its kind in its lane need wait no longer. Most find nothing to do."""
        ids = [
            each.workflow_id
            for each in await _listed(status="DELAYED")
            if each.queue_partition_key == task.lane
        ]
        for workflow in await _listed(workflow_ids=ids, load_input=True) if ids else ():
            if _task_of(workflow).kind == task.kind:
                await _apart(DBOS.set_workflow_delay_async(workflow.workflow_id, delay_seconds=0))

    async def backlog(self) -> Backlog:
        now = time.time()
        unfinished = await _listed(status=["PENDING", "ENQUEUED", "DELAYED"], load_input=True)
        oldest = min(
            (min(_task_of(each).since, (each.created_at or 0) / 1000) for each in unfinished), default=now
        )
        return Backlog(len(unfinished), timedelta(seconds=max(0, now - oldest)))

    async def forget(self, ended_before: datetime) -> None:
        while ended := await _listed(completed_before=ended_before.isoformat(), limit=FORGET_AT_ONCE):
            await _apart(DBOS.delete_workflows_async([each.workflow_id for each in ended]))

    async def take_over(self) -> None:
        """DBOS can recover a dead replica's tasks, but does not know which replicas are dead."""
        # In this order, since a replica joins before it takes a task.
        started = await _listed(status="PENDING", load_input=True)
        alive = await replicas.ids(self._database)
        stranded = [workflow for workflow in started if workflow.executor_id not in alive]
        for workflow in stranded:
            if (workflow.recovery_attempts or 0) >= MAX_STARTS:
                await self.store(replace(_task_of(workflow), is_fatal=True), f"fatal:{workflow.workflow_id}")
                await DBOS.cancel_workflow_async(workflow.workflow_id)
        if stranded:
            await DBOS.recover_workflows_async(list({workflow.executor_id or "" for workflow in stranded}))
            log.info("Took over %d unfinished tasks", len(stranded))


def _task_of(workflow: WorkflowStatus) -> Task:
    assert workflow.input
    return Task(**workflow.input["args"][-1])


def _apart(call: Coroutine[Any, Any, Result]) -> asyncio.Task[Result]:
    """DBOS knows a workflow by its context, and would record the call as a step that has to recur."""
    return asyncio.create_task(call, context=contextvars.Context())


async def _listed(load_input: bool = False, **filters: Any) -> list[WorkflowStatus]:
    return await _apart(DBOS.list_workflows_async(load_input=load_input, load_output=False, **filters))
