"""The task engine alone."""

import asyncio
from collections import Counter
from datetime import UTC, datetime, timedelta

import pytest

from services.database.connection import Database
from services.engine import TICK, Engine
from services.inbox import BUNDLE, Inbox
from services.queues import TASKS_AT_ONCE, TASKS_OF_A_REPOSITORY_AT_ONCE, Queue, queue_of
from services.storage import StorageError
from services.waiting import Wait
from tests.support.background import wait_for


@pytest.fixture
def database(tmp_path, monkeypatch):
    monkeypatch.setattr("services.engine.RETRY_SECONDS", [0])
    database = Database(f"sqlite:///{tmp_path / 'db'}")
    database.migrate()
    return database


async def never(*failure):
    raise AssertionError(failure)


async def call(function):
    function()


def test_lanes_repeats_retries_and_ticks(loop, database, monkeypatch):
    monkeypatch.setattr("services.engine.TICK_SCHEDULE", "* * * * * *")
    engine, seen, release = Engine(database), [], asyncio.Event()

    async def handler(kind, payload):
        seen.append(kind)
        if kind == "slow":
            await release.wait()
        if kind == "flaky" and seen.count(kind) == 1:
            raise OSError

    with loop.entered(engine.running(handler, never)):
        loop.run(engine.start_ticking())
        loop.run(engine.enqueue("slow", {}, lane="a"))
        wait_for(lambda: "slow" in seen)
        for kind, lane in [("behind", "a"), ("flaky", "b"), ("flaky", "b")]:
            loop.run(engine.enqueue(kind, {}, lane, once=kind))
        wait_for(lambda: seen.count("flaky") == 2 and seen.count(TICK) > 1)
        assert "behind" not in seen

        loop.run(call(release.set))
        wait_for(lambda: "behind" in seen)

    assert [kind for kind in seen if kind != TICK] == ["slow", "flaky", "flaky", "behind"]


def test_a_task_that_waits_holds_no_worker_and_no_lane_and_loses_no_attempt(loop, database):
    engine, seen = Engine(database), []

    async def handler(kind, payload):
        seen.append(kind)
        if kind == "held":
            raise Wait("No quota.", 3600)
        if seen.count(kind) < 4:
            raise Wait("Busy.", 0)

    with loop.entered(engine.running(handler, never)):
        for number in range(2 * TASKS_AT_ONCE):
            loop.run(engine.enqueue("held", {}, lane=str(number)))
        wait_for(lambda: len(seen) == 2 * TASKS_AT_ONCE)
        loop.run(engine.enqueue("patient", {}, lane="0"))

        wait_for(lambda: seen.count("patient") == 4)
        wait_for(lambda: loop.run(engine.backlog()).tasks == 2 * TASKS_AT_ONCE)


def test_a_busy_repository_holds_up_only_itself_and_a_lane_spans_queues(loop, database):
    engine, seen, release = Engine(database), [], asyncio.Event()

    async def handler(kind, payload):
        seen.append(payload.get("lane", kind))
        if kind == "slow":
            await release.wait()

    with loop.entered(engine.running(handler, never)):
        for lane in map(str, range(20)):
            loop.run(engine.enqueue("slow", {"lane": lane}, lane, queue_of(1)))
        wait_for(lambda: len(seen) == TASKS_OF_A_REPOSITORY_AT_ONCE)
        taken, free = seen[0], next(lane for lane in map(str, range(20)) if lane not in seen)
        loop.run(engine.enqueue("command on a taken lane", {}, taken, Queue.URGENT))
        loop.run(engine.enqueue("command", {}, free, Queue.URGENT))
        loop.run(engine.enqueue("elsewhere", {}, "other", queue_of(2)))
        wait_for(lambda: {"command", "elsewhere"} <= set(seen))
        assert len(seen) == TASKS_OF_A_REPOSITORY_AT_ONCE + 2

        loop.run(call(release.set))
        wait_for(lambda: "command on a taken lane" in seen and len(seen) == 23)


def test_tasks_that_arrive_together_are_stored_together_and_each_runs_once(loop, database):
    engine, seen = Engine(database), []
    inbox = Inbox(engine)

    async def handler(kind, payload):
        await inbox.unpack(payload["tasks"]) if kind == BUNDLE else None
        seen.append(payload.get("number", kind))

    async def burst():
        await asyncio.gather(*(inbox.put("task", {"number": n % 10}, str(n), f"{n % 10}") for n in range(20)))

    with loop.entered(engine.running(handler, never)):
        loop.run(burst())
        wait_for(lambda: not loop.run(engine.backlog()).tasks)

    assert Counter(seen) == dict.fromkeys([BUNDLE, *range(10)], 1)


def test_forgetting_spares_recent_and_unfinished_tasks(loop, database):
    engine, seen, release = Engine(database), [], asyncio.Event()

    async def handler(kind, payload):
        seen.append(kind)
        if kind == "slow":
            await release.wait()

    def enqueue_both_after_forgetting(days):
        loop.run(engine.forget_tasks(datetime.now(UTC) + timedelta(days=days)))
        for kind in ("quick", "slow"):
            loop.run(engine.enqueue(kind, {}, lane=kind, once=kind))
        wait_for(lambda: "slow" in seen and loop.run(engine.backlog()).tasks == 1)
        return sorted(seen)

    with loop.entered(engine.running(handler, never)):
        assert enqueue_both_after_forgetting(-1) == enqueue_both_after_forgetting(-1) == ["quick", "slow"]
        assert enqueue_both_after_forgetting(1) == ["quick", "quick", "slow"]
        loop.run(call(release.set))


def test_storage_trouble_costs_no_attempt_and_an_unreported_failure_is_put_off(loop, database, monkeypatch):
    monkeypatch.setattr("services.engine.POSTPONE_SECONDS", [0.1])
    engine, errors, reported = Engine(database), [*[StorageError()] * 5, *map(OSError, "abc")], []

    async def handler(kind, payload):
        raise errors.pop(0)

    async def give_up(kind, payload, error):
        reported.append(str(error))
        raise error

    with loop.entered(engine.running(handler, give_up)):
        loop.run(engine.enqueue("doomed", {}, lane="a"))
        wait_for(lambda: len(reported) == 2)

    assert reported == ["b", "c"]


def test_a_task_that_no_process_outlives_is_given_up(loop, database, monkeypatch):
    for name, value in [
        ("queues.MAX_STARTS", 2),
        ("engine.DRAIN_SECONDS", 0),
        ("replica.SILENCE_SECONDS", 0.2),
    ]:
        monkeypatch.setattr(f"services.{name}", value)
    monkeypatch.setattr("services.replica.BEAT_SECONDS", 0.05)
    seen = []

    async def handler(kind, payload):
        seen.append("started")
        await asyncio.Event().wait()

    async def give_up(kind, payload, error):
        seen.append((kind, payload))

    for start in range(3):
        with loop.entered((engine := Engine(database)).running(handler, give_up)):
            loop.run(engine.enqueue("deadly", {"a": 1}, lane="a", once="deadly"))
            wait_for(lambda start=start: len(seen) > start)

    assert seen == ["started", "started", ("deadly", {"a": 1})]
