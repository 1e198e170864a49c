"""GitHub's rate limits, on a clock that only waiting moves."""

import asyncio
from types import SimpleNamespace

import pytest

from services.github.pacing import HOUR, Pacer
from services.waiting import SHORT_WAIT_SECONDS, Wait, is_urgent

LIMITED = b'{"message": "You have exceeded a secondary rate limit"}'


@pytest.fixture
def time(monkeypatch):
    time = SimpleNamespace(now=0)

    async def sleep(seconds):
        time.now += seconds

    monkeypatch.setattr("services.github.pacing.time", SimpleNamespace(time=lambda: time.now))
    monkeypatch.setattr("services.github.pacing.asyncio", SimpleNamespace(sleep=sleep))
    return time


async def wait_out(pacer, time):
    began = time.now
    try:
        await pacer.before_read()
        assert time.now - began <= SHORT_WAIT_SECONDS, "A long wait is for the queue."
    except Wait as wait:
        time.now += wait.seconds


@pytest.mark.parametrize(
    ("status", "headers", "body", "is_refusal", "seconds"),
    [
        (403, {"retry-after": "42"}, b"", True, 42),
        (429, {}, b"", True, 60),
        (403, {"x-ratelimit-remaining": "12"}, LIMITED, True, 60),
        (403, {"x-ratelimit-remaining": "0", "x-ratelimit-reset": "900"}, b"", True, 901),
        (200, {"x-ratelimit-remaining": "0", "x-ratelimit-reset": "900"}, b"", False, 901),
        (403, {}, b'{"message": "Resource not accessible by integration"}', False, 0),
        (422, {}, b'{"errors": ["was submitted too quickly"]}', True, 60),
        (422, {}, b'{"errors": ["Line could not be resolved"]}', False, 0),
        (403, {"retry-after": "2"}, b"", True, 2),
        (200, {}, LIMITED, False, 0),
    ],
)
async def test_a_limit_holds_every_request_back(time, status, headers, body, is_refusal, seconds):
    pacer = Pacer(lambda: 1)

    assert pacer.note(status, headers, body) == is_refusal
    await wait_out(pacer, time)

    assert time.now == seconds


async def test_refusals_in_a_row_double_the_wait_and_those_at_once_do_not(time):
    pacer, waits = Pacer(lambda: 1), []
    for pause in (0, 0, 0, HOUR):
        time.now = began = time.now + pause
        for _ in range(5):
            assert pacer.note(429, {}, b"")
        await wait_out(pacer, time)
        waits.append(time.now - began)

    assert waits == [60, 120, 240, 60]


async def creations_until_held(pacer, repository):
    number = 0
    try:
        while True:
            await pacer.before_write(repository, is_creation=True)
            number += 1
    except Wait as wait:
        return number, wait.seconds


@pytest.mark.parametrize("replicas", [1, 2])
async def test_the_hours_creations_are_shared_and_some_are_kept_for_commands(time, replicas):
    pacer = Pacer(lambda: replicas)

    first, seconds = await creations_until_held(pacer, "a/busy")
    assert (time.now, time.now + seconds) == (400 - replicas, HOUR)
    second, _ = await creations_until_held(pacer, "a/quiet")
    is_urgent.set(True)
    urgent, _ = await creations_until_held(pacer, "a/busy")

    assert [each * replicas for each in (first, second, urgent)] == [400, 50, 50]
    await pacer.before_write("a/busy")  # An edit.
    time.now = HOUR
    await pacer.before_write("a/busy", is_creation=True)


async def test_a_command_and_a_quiet_repository_write_before_a_busy_one(monkeypatch):
    monkeypatch.setattr("services.github.pacing.WRITE_GAP_SECONDS", 0.05)
    pacer, order = Pacer(lambda: 1), []

    async def write(repository, urgently=False):
        is_urgent.set(urgently)
        await pacer.before_write(repository, is_creation=True)
        order.append("command" if urgently else repository)

    await asyncio.gather(*(write("busy") for _ in range(3)), write("quiet"), write("busy", urgently=True))

    assert order == ["busy", "command", "quiet", "busy", "busy"]
