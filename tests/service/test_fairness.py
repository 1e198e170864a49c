"""PRs that have to wait hold up nothing else, and the operator can see them."""

from datetime import timedelta

import pytest
import requests

from services.queues import TASKS_AT_ONCE
from tests.support.campaign_pulls import BIG_TITLE, IN_RIGHT_FILE, MV_CHANGE, ZERO_TITLE, unrelated
from tests.support.fake_github import Fault
from tests.support.fake_github.objects import MAINTAINER


def health(service):
    answer = requests.get(f"{service.url}/healthz")
    return answer.status_code, answer.json()


@pytest.mark.parametrize("cause", ["the cap", "git"])
def test_commands_ticks_and_other_repositories_go_on_while_pulls_are_held(
    paddle, api_test, github, service, runner, monkeypatch, cause
):
    cancelled, closed = (paddle.open_pull(ZERO_TITLE, MV_CHANGE, by=MAINTAINER) for _ in range(2))
    summaries = [pull.next_comment() for pull in (cancelled, closed)]
    if cause == "git":
        monkeypatch.setattr("services.engine.RETRY_SECONDS", [240])
        github.weather = lambda request: Fault("", "", 500) if "/Paddle.git/" in request.path else None
    else:
        monkeypatch.setattr("services.github.pacing.SHARE_OF_ONE_REPOSITORY", 4 / 500)
    with github.withholding() as deliveries:
        held = [paddle.open_pull(BIG_TITLE, unrelated(number)) for number in range(TASKS_AT_ONCE + 1)]
    github.deliver(*deliveries)

    cancelled.comment("/opwarden cancel")
    closed.close()
    held[0].comment("/opwarden help")
    healthy = api_test.open_pull(BIG_TITLE, IN_RIGHT_FILE)
    service.tick()

    assert runner.lease() is None
    assert not any("ueued" in each.body for each in summaries)
    assert "| Command |" in held[0].next_comment().body
    assert healthy.next_comment()
    assert not any(pull.checks for pull in held)
    assert service.loop.run(service.bot.engine.backlog()).tasks >= len(held)
    assert health(service)[1]["last_tick_seconds"] == 0
    monkeypatch.setattr("bot.web.monitoring.BEHIND_AFTER", timedelta())
    assert (health(service)[0], health(service)[1]["status"]) == (200, "behind")


def test_a_service_whose_schedule_has_stopped_is_not_healthy(service, monkeypatch, clock):
    monkeypatch.setattr("services.engine.Engine.ticking_for", timedelta(hours=1))
    service.tick()
    assert health(service) == (200, {"status": "ok", "oldest_task_seconds": 0, "last_tick_seconds": 0})

    clock.advance(minutes=21)

    assert health(service) == (
        503,
        {"status": "stalled", "oldest_task_seconds": 0, "last_tick_seconds": 1260},
    )
    assert "\nopwarden_last_tick_seconds 1260" in requests.get(f"{service.url}/metrics").text
