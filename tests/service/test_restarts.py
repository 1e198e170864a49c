"""What survives a stop, a kill, a freeze, an outage of the database and a full disk. The processes are real."""

import json
import random
import signal
import time
from contextlib import suppress
from pathlib import Path

import psutil
import pytest
import requests

from rules.sample_tree import SAMPLE_TREE
from tests.support.background import wait_for
from tests.support.campaign_pulls import BIG_TITLE, MV_CHANGE, ZERO_TITLE, unrelated
from tests.support.fake_github import Fault
from tests.support.fake_github.objects import MAINTAINER
from tests.support.hurried import LEASE_SECONDS, SLOW_WRITE_SECONDS
from tests.support.programs import required
from tests.support.scripted_runner import FIXED, ScriptedRunner
from tests.support.served import HURRIED, Served


@pytest.fixture
def github(live_github):
    return live_github


@pytest.fixture
def paddle(github):
    return github.create_repository("example/Paddle", SAMPLE_TREE, is_private=True)


def serving(github, served):
    github.webhook_url = served.wait_until_ready().webhook_url
    return ScriptedRunner(served.url, settle=lambda: None)


def interrupt(github, method, path, act, seconds=SLOW_WRITE_SECONDS):
    """Calls `act` with the next such request, which then takes a while, and succeeds."""
    met = []

    def weather(request):
        if not met and request.method == method and request.path.endswith(path):
            act(request)
            met.append(request)
            return Fault(method, path, 0, seconds=seconds)
        return None

    github.weather = weather
    return met


def assert_reviewed_once(pull):
    wait_for(lambda: pull.checks)
    assert pull.comments == [pull.next_comment()]
    assert len(pull.checks) == 1
    assert "DELETE" not in dict(pull.github.writes)


def refused_pull(github, paddle):
    """Opens PRs until the bot refuses one's delivery. That one is last."""
    for number in range(200):
        with github.withholding() as deliveries:
            paddle.open_pull(BIG_TITLE, unrelated(number))
        [delivery] = deliveries
        answer = github.post_webhook(json.dumps(delivery.payload).encode(), delivery.event, delivery.id)
        github.log_attempt(delivery, answer.status_code)
        if answer.status_code != 202:
            return answer
    raise AssertionError("The bot took every delivery.")


def test_a_review_and_a_lease_outlive_a_kill_and_a_long_absence(github, paddle):
    with Served(github, "a") as served:
        runner = serving(github, served)
        running = paddle.open_pull(ZERO_TITLE, MV_CHANGE, by=MAINTAINER)
        abandoned = paddle.open_pull(ZERO_TITLE, MV_CHANGE, by=MAINTAINER)
        wait_for(lambda: running.checks and abandoned.checks)
        leases = {lease.job.subject.pull: lease for lease in (runner.lease(), runner.lease())}
        killed = interrupt(github, "POST", "/issues/3/comments", lambda request: served.kill())
        reviewed = paddle.open_pull(BIG_TITLE, unrelated())
        while not killed:
            assert all(
                suppressing_outage(runner.heartbeat, lease) in (204, None) for lease in leases.values()
            )
        time.sleep(LEASE_SECONDS)

        served.start().wait_until_ready()

        assert runner.lease() is None, "Neither runner has had a chance to be heard."
        assert runner.finish(leases[running.number], FIXED) == 204
        assert wait_for(runner.lease).job_id == leases[abandoned.number].job_id
        assert_reviewed_once(reviewed)
        summary = running.next_comment()
        wait_for(lambda: "1 fixed" in summary.body)
        assert abandoned.next_comment()


def suppressing_outage(call, *arguments):
    with suppress(requests.RequestException):
        return call(*arguments)


def test_sigterm_finishes_the_review_in_hand_and_sqlite_takes_one_process(github, paddle):
    with Served(github, "a") as served:
        serving(github, served)
        with Served(github, "b", f"sqlite:///{served.folder}/data/opwarden.sqlite") as second:
            assert second.process.wait(60) == 2
            assert "Another opwarden serves from" in second.log
        interrupt(github, "GET", "/pulls/1", lambda request: served.process.terminate(), seconds=2)

        pull = paddle.open_pull(BIG_TITLE, unrelated())

        assert served.process.wait(60) == 0
    assert_reviewed_once(pull)
    assert {json.loads(line)["level"] for line in served.log.splitlines()} == {"info"}


def test_sigterm_cuts_a_long_fetch_short_and_the_next_start_resumes(github, paddle):
    with Served(github, "a") as served:
        serving(github, served)
        interrupt(github, "GET", "/info/refs", lambda request: served.process.terminate(), seconds=3600)

        pull = paddle.open_pull(BIG_TITLE, unrelated())

        assert served.process.wait(60) == 0
        assert not pull.comments
        served.start()
        assert_reviewed_once(pull)


def test_a_frozen_replica_is_replaced_and_writes_nothing_when_it_thaws(github, paddle, postgres):
    url = postgres.new_database()
    with Served(github, "a", url) as first:
        serving(github, first)
        # It has looked for its summary, will find none, and is about to post one.
        frozen = interrupt(
            github, "GET", "/pulls/1/comments", lambda _: first.process.send_signal(signal.SIGSTOP)
        )
        pull = paddle.open_pull(BIG_TITLE, unrelated())
        wait_for(lambda: frozen)

        with Served(github, "b", url):
            assert_reviewed_once(pull)

            thawed = []
            github.weather = lambda request: thawed.append(request.path) if first.sent(request) else None
            first.process.send_signal(signal.SIGCONT)

            assert first.process.wait(60) == 2
    assert "another took over its tasks" in first.log
    assert thawed == []
    assert len(pull.comments) == 1


def test_an_outage_of_the_database_loses_nothing(github, paddle, postgres):
    with Served(github, "a", postgres.new_database()) as served:
        serving(github, served)
        crashed = interrupt(github, "GET", "/pulls/1", lambda request: postgres.crash())
        paddle.open_pull(BIG_TITLE, unrelated())
        wait_for(lambda: crashed and "Work waits" in served.log)
        try:
            assert refused_pull(github, paddle).status_code == 503
            assert requests.get(f"{served.url}/healthz", timeout=10).status_code == 503
        finally:
            postgres.start()

        for pull in paddle.pulls:
            assert_reviewed_once(pull)
    assert f"Cannot use the database postgresql+psycopg://bot:***@127.0.0.1:{postgres.port}/" in served.log
    assert postgres.password not in served.log


def on_small_disk(folder, size):
    return (
        required("bubblewrap", "bwrap"),
        "--dev-bind",
        "/",
        "/",
        "--size",
        str(size),
        "--tmpfs",
        folder,
        *HURRIED,
    )


def seen_by(served, path):
    [inside] = psutil.Process(served.process.pid).children()
    return Path(f"/proc/{inside.pid}/root{path}")


def test_a_mirror_that_does_not_fit_is_fetched_once_and_the_check_says_so(github, paddle):
    mirrors, fetches = github.folder / "a/data/mirrors", []
    paddle.push({"docs/noise.txt": random.Random(1).randbytes(2**21).hex()})
    github.weather = lambda request: fetches.append(request) if "/info/refs" in request.path else None
    with Served(github, "a", command=on_small_disk(mirrors, 2**23)) as served:
        serving(github, served)
        (filler := seen_by(served, mirrors / "filler")).write_bytes(bytes(7 * 2**20))
        pulls = [paddle.open_pull(BIG_TITLE, unrelated(number)) for number in range(2)]

        wait_for(lambda: all(pull.checks for pull in pulls))
        assert all("the bot's disk is full" in pull.check.output["summary"] for pull in pulls)
        assert len(fetches) == 1

        filler.unlink()
        wait_for(lambda: not any("Not reviewed" in pull.check.output["title"] for pull in pulls))
        assert all(pull.next_comment() for pull in pulls)


def test_a_full_disk_loses_nothing(github, paddle):
    data = github.folder / "a/data"
    with Served(github, "a", command=on_small_disk(data, 2**25)) as served:
        serving(github, served)
        filler = seen_by(served, data / "filler")

        def fill(request):
            with suppress(OSError):
                filler.write_bytes(bytes(2**25))

        filled = interrupt(github, "GET", "/info/refs", fill)
        paddle.open_pull(BIG_TITLE, unrelated())
        wait_for(lambda: filled and "is full" in served.log)
        assert refused_pull(github, paddle).status_code == 503
        assert not paddle.pulls[0].checks

        filler.unlink()

        for pull in paddle.pulls:
            assert_reviewed_once(pull)
            assert "Not reviewed" not in pull.check.output["title"]
