"""A job whose runner has trouble of its own is tried again, and the operator is told."""

from dataclasses import replace

import pytest
import requests

from domain.results.failure import Failure, Trouble
from domain.results.observations import Stage
from domain.results.steps import Deferred
from handlers.runs.leases import MAX_TROUBLES
from runners.protocol import Lease
from tests.service import test_cuda_jobs as cuda_jobs
from tests.service.test_dashboard import TOKEN, sign_in
from tests.support.browser import tab
from tests.support.campaign_pulls import MV_CHANGE, ZERO_TITLE
from tests.support.fake_github.objects import MAINTAINER
from tests.support.results import stage
from tests.support.scripted_runner import FIXED

FULL_DISK = Failure("The disk of /srv/private is full.", trouble=Trouble.DISK_FULL)


@pytest.fixture
def environment(environment, monkeypatch):
    monkeypatch.setenv("OPWARDEN_DASHBOARD_TOKEN", TOKEN)


@pytest.fixture
def trusted(paddle):
    pull = paddle.open_pull(ZERO_TITLE, MV_CHANGE, by=MAINTAINER)
    return pull, pull.next_comment()


def test_another_runner_gets_the_job_and_the_pull_hears_nothing_of_it(trusted, runner, clock, caplog):
    pull, summary = trusted
    lease, other = runner.lease(), replace(runner, name="runner-2")
    assert other.lease() is None

    assert runner.finish(lease, failure=FULL_DISK) == 204
    assert "The runner runner-1 gave run 1 back. The disk of /srv/private is full." in caplog.text
    assert "queued, position 1" in summary.body
    assert runner.heartbeat(lease) == 410
    clock.advance(minutes=30)
    assert runner.lease() is None

    other.run(FIXED)
    assert pull.check.conclusion == "success"
    assert "disk" not in summary.body


def test_after_a_few_tries_the_pull_is_told_that_the_runner_is_at_fault(trusted, runner, clock):
    pull, summary = trusted
    for _ in range(MAX_TROUBLES - 1):
        runner.run(failure=FULL_DISK)
        assert "a runner had trouble of its own" in summary.body
        assert runner.lease() is None
        clock.advance(minutes=3)

    runner.run(failure=FULL_DISK)

    assert "The runner is at fault, and not this change: its disk is full" in summary.body
    assert "/srv/private" not in summary.body
    assert pull.check.conclusion == "neutral"
    clock.advance(hours=2)
    assert runner.lease() is None


def test_trouble_with_the_full_build_keeps_the_overlays_result_and_is_no_pass(trusted, runner, clock):
    pull, summary = trusted

    def with_wheels():
        clock.advance(minutes=3)
        return Lease.model_validate_json(runner.ask(builds=["overlay", "full"]).text)

    later = Stage(build="full", results=(Deferred(),))
    runner.report(with_wheels(), stage(build="overlay", failure=FULL_DISK), later)
    lease = with_wheels()
    assert lease.job.builds == ["overlay", "full"]
    runner.finish(lease, FIXED, then=["full"])
    for _ in range(MAX_TROUBLES - 1):
        runner.finish(with_wheels(), failure=FULL_DISK)

    assert "unwritten-output" in summary.body
    assert "No full build was run. The runner is at fault" in summary.body
    assert pull.check.conclusion == "neutral"


def test_what_a_cpu_has_found_outlasts_trouble_on_the_gpus_machine(github, runner, clock):
    repository = github.create_repository("example/Paddle", cuda_jobs.BASE)
    pull = repository.open_pull("[0-size Tensor No.1] negate", cuda_jobs.ON_BOTH, by=MAINTAINER)
    summary, on_cpu = pull.next_comment(), replace(runner, name="cpu", device="cpu")
    on_cpu.run(cuda_jobs.FIXED)
    for _ in range(MAX_TROUBLES):
        runner.run(failure=FULL_DISK)
        clock.advance(minutes=3)

    assert "1 fixed" in summary.body
    assert "On `NVIDIA H100`: The runner is at fault" in summary.body
    assert (pull.check.conclusion, runner.lease()) == ("neutral", None)


def test_a_runner_that_knows_of_its_trouble_gets_no_job_until_that_has_passed(paddle, runner, caplog):
    runner.ask(trouble=FULL_DISK.text)
    summary = paddle.open_pull(ZERO_TITLE, MV_CHANGE, by=MAINTAINER).next_comment()

    assert runner.ask(trouble=FULL_DISK.text).status_code == 204
    assert "trouble of its own, which the operator must mend" in summary.body
    assert caplog.text.count("The runner runner-1 takes no job for now.") == 1
    assert runner.lease()


def test_the_dashboard_shows_each_runners_trouble(trusted, runner, service):
    runner.run(failure=replace(FULL_DISK, text="<b>No room</b>"))
    replace(runner, name="runner-2").ask(trouble=FULL_DISK.text)

    with tab(base_url=service.url) as page:
        sign_in(page, "/runners")
        listed = " ".join(page.inner_text("table").split())

    assert "runner-1 Last trouble (0 s ago): <b>No room</b> idle" in listed
    assert f"runner-2 Last trouble (0 s ago): {FULL_DISK.text} unfit" in listed
    assert "\nopwarden_runners_unfit 1" in requests.get(f"{service.url}/metrics").text
