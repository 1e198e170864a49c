"""Missed deliveries, final failures, and old data."""

import logging

import pytest

from services.database import jobs, standings
from services.github.pacing import Pacer
from tests.support.background import wait_for
from tests.support.campaign_pulls import (
    BIG_TITLE,
    IN_RIGHT_FILE,
    IN_WRONG_FILE,
    MV_CHANGE,
    ZERO_TITLE,
    unrelated,
)
from tests.support.fake_github import FakeGitHub, Fault
from tests.support.fake_github.objects import MAINTAINER
from tests.support.scripted_runner import FIXED


def read_error(caplog):
    """The `service` fixture fails a test that leaves one in the log."""
    [error] = [record for record in caplog.records if record.levelno >= logging.ERROR]
    caplog.clear()
    return error


def test_failed_deliveries_are_read_from_githubs_log_once(api_test, github, service):
    pull = api_test.open_pull(BIG_TITLE, IN_RIGHT_FILE)
    pull.next_comment()
    with github.withholding() as deliveries:
        pull.comment("/opwarden help")
        pull.comment("/opwarden cancel")
        pull.announce("labeled", MAINTAINER)
    lost, redelivered, irrelevant = deliveries
    for delivery, status in [(lost, 0), (lost, 503), (redelivered, 502), *[(irrelevant, 0)] * 150]:
        github.log_attempt(delivery, status)
    github.deliver(redelivered)
    assert "No run" in pull.next_comment().body

    service.tick()
    service.tick(minutes=5)

    assert "| Command |" in pull.next_comment().body
    assert sum(path.startswith("/app/hook/deliveries/") for _, path in github.requests) == 1


def test_the_log_of_deliveries_is_read_only_back_to_the_last_look(api_test, github, service, clock):
    api_test.open_pull("Not a campaign", unrelated())
    for _ in range(300):
        github.log_attempt(github.deliveries[0], 202)
        clock.advance(minutes=1)

    def pages_read():
        github.requests.clear()
        service.tick()
        return github.requests.count(("GET", "/app/hook/deliveries"))

    assert (pages_read(), pages_read()) == (4, 1)


def test_what_github_never_told_of_is_found_within_the_hour(paddle, github, service, runner):
    with github.withholding():
        backlog = paddle.open_pull(BIG_TITLE, unrelated())
    pushed, retitled, untouched = (
        paddle.open_pull(title, unrelated()) for title in (BIG_TITLE, "Fix", "Fix")
    )
    draft = paddle.open_pull(BIG_TITLE, unrelated(), draft=True)
    closed = paddle.open_pull(ZERO_TITLE, MV_CHANGE, by=MAINTAINER)
    service.tick()
    with github.withholding():
        opened = paddle.open_pull(BIG_TITLE, unrelated())
        pushed.push(unrelated(1))
        retitled.edit(title=BIG_TITLE)
        draft.mark_ready()
        closed.close()
    github.requests.clear()

    service.tick(hours=1)

    assert all(pull.head[:7] in pull.next_comment().body for pull in (opened, pushed, retitled, draft))
    assert closed.next_comment().body.split("\n")[1].endswith("not run")
    assert runner.lease() is None
    assert not [p for _, p in github.requests if p.endswith((f"/{backlog.number}", f"/{untouched.number}"))]


@pytest.mark.parametrize(
    ("body", "config", "conclusion", "says"),
    [("", "", "neutral", "an error of its own"), ("中文描述", "fail_check_on: error", "failure", "内部错误")],
)
def test_a_final_failure_shows_on_the_check(
    api_test, analysis_here, monkeypatch, caplog, body, config, conclusion, says
):
    def crash(*arguments, **options):
        raise RuntimeError("hunter2 in /etc/opwarden")

    api_test.configure(config)
    with monkeypatch.context() as broken:
        broken.setattr("handlers.analysis.review.review_change", crash)
        unrelated_pull = api_test.open_pull("Not a campaign", unrelated())
        read_error(caplog)
        pull = api_test.open_pull(BIG_TITLE, IN_WRONG_FILE, body=body)

    assert "hunter2" in str(read_error(caplog).exc_info[1])
    assert pull.check.conclusion == conclusion
    assert all(text in pull.check.output["summary"] for text in (says, pull.head[:7], "/opwarden review"))
    assert not any(text in str(pull.check.output) for text in ("hunter2", "Traceback", "RuntimeError"))
    assert unrelated_pull.checks == []

    pull.comment("/opwarden review")
    assert pull.next_comment()
    assert pull.next_inline()
    assert [says in check.output["summary"] for check in pull.checks] == [False]


@pytest.mark.parametrize(
    ("path", "shown"),
    [("/info/refs$", "git could not fetch"), ("/comments$", "answering 502"), ("/pulls/1$", None)],
)
def test_a_review_outlasts_an_outage_of_github(api_test, github, monkeypatch, caplog, path, shown):
    monkeypatch.setattr("services.engine.POSTPONE_SECONDS", [0.1])
    outputs = set()
    github.weather = lambda request: outputs.update(check.output["summary"] for check in api_test.checks)
    for _ in range(2 if shown else 3):
        github.fail_once("GET", path, 502)

    pull = api_test.open_pull(BIG_TITLE, IN_RIGHT_FILE)
    wait_for(lambda: pull.checks and pull.head[:7] in pull.check.output["summary"] and pull.comments)
    github.settle()

    assert read_error(caplog)
    outputs.discard(pull.check.output["summary"])
    assert [shown in text and "try again later" in text for text in outputs] == ([True] if shown else [])
    assert pull.check.output["summary"] in pull.next_comment().body


def test_a_failed_review_is_listed_and_once_it_has_worked_nothing_is_left_waiting(
    api_test, github, service, caplog
):
    for _ in range(2):
        github.fail_once("GET", "/info/refs$", 500)
    pull = api_test.open_pull(BIG_TITLE, IN_RIGHT_FILE)
    assert read_error(caplog)
    assert service.loop.run(standings.of_pull(service.bot.database, 1))
    assert service.loop.run(service.bot.engine.backlog()).tasks == 1

    pull.comment("/opwarden review")

    assert pull.next_comment()
    assert service.loop.run(service.bot.engine.backlog()).tasks == 0


def test_a_command_written_in_an_outage_gets_its_reaction_and_its_answer(
    api_test, github, monkeypatch, caplog
):
    monkeypatch.setattr("services.engine.POSTPONE_SECONDS", [0.1] * 10)
    pull = api_test.open_pull(BIG_TITLE, IN_RIGHT_FILE)
    pull.next_comment()

    def outage(request):
        return Fault("", "", 502) if caplog.text.count("task is postponed") < 2 else None

    github.weather = outage
    command = pull.comment("/opwarden help")

    assert command.reactions == {"eyes"}
    assert "| Command |" in pull.next_comment().body
    caplog.clear()


def test_a_command_outlasts_scattered_failures_of_github(api_test, github, caplog, monkeypatch):
    monkeypatch.setattr("services.engine.POSTPONE_SECONDS", [0])
    pull = api_test.open_pull(BIG_TITLE, IN_RIGHT_FILE)
    pull.next_comment()
    review = dict(pull.check.output)
    for _ in range(2):
        github.fail_once("GET", "/permission$", 500)

    pull.comment("/opwarden help")

    assert read_error(caplog)
    assert "| Command |" in pull.next_comment().body
    assert pull.check.output == review


def test_a_command_that_goes_on_failing_says_so_on_the_check(api_test, github, caplog, monkeypatch):
    monkeypatch.setattr("services.engine.POSTPONE_SECONDS", [0] * 10)
    pull = api_test.open_pull(BIG_TITLE, IN_RIGHT_FILE)

    def one_route_is_down(request):
        if request.path.endswith("/permission"):
            github.clock.advance(minutes=10)
            return Fault("", "", 500)
        return None

    github.weather = one_route_is_down
    command = pull.comment("/opwarden help")

    assert read_error(caplog)
    assert "A command of `maintainer` did not finish" in pull.check.output["summary"]
    assert pull.comments == [pull.next_comment(), command]


def test_a_pull_that_github_deleted_is_given_up_once(api_test, service, caplog):
    pull = api_test.open_pull("Spam", unrelated())
    del api_test.issues[pull.number]

    service.tick(hours=1)
    service.tick(hours=1)

    assert read_error(caplog)


def test_writes_wait_their_turn_and_a_refused_one_is_sent_again(api_test, github, monkeypatch):
    turns = []

    async def note(pacer, repository, is_creation):
        turns.append((repository, is_creation))

    monkeypatch.setattr(Pacer, "before_write", note)
    github.fail_once("POST", "/comments$", 403, headers={"Retry-After": "0"})

    pull = api_test.open_pull(BIG_TITLE, IN_RIGHT_FILE)
    pull.push(unrelated())

    assert pull.comments == [pull.next_comment()]
    assert turns == [(api_test.name, is_creation) for is_creation in (True, True, True, False, True)]


def test_old_results_go_unless_an_open_pull_still_shows_them(paddle, service, runner):
    paddle.configure("digest: {enabled: false}")
    pulls = [paddle.open_pull(ZERO_TITLE, MV_CHANGE, by=MAINTAINER) for _ in range(3)]
    for pull in pulls:
        runner.run(FIXED)
        pull.next_comment()
    _, pushed, closed = pulls
    pushed.push(unrelated(), by="stranger")
    closed.close()

    def kept_after(days):
        service.tick(days=days)
        return [len(service.loop.run(jobs.of_pull(service.bot.database, id))) for id in (1, 2, 3)]

    assert kept_after(89) == [1, 1, 1]
    assert kept_after(2) == [1, 0, 0]
    assert runner.lease() is None


class TestOnEnterpriseServer:
    @pytest.fixture
    def github(self, loop, clock, tmp_path):
        with FakeGitHub(tmp_path, clock, is_enterprise=True).serving(loop) as github:
            yield github

    def test_rest_graphql_paging_and_git_go_to_its_host(self, api_test, github, service):
        assert github.url.endswith("/api/v3")
        github.permissions["contents"], api_test.is_private = "write", True
        pull = api_test.open_pull(BIG_TITLE, IN_WRONG_FILE)
        summary, [thread] = pull.next_comment(), pull.next_inline()
        for _ in range(100):
            pull.comments.insert(0, pull.add_comment(MAINTAINER, "A remark"))
            pull.comments.pop()
        with github.withholding() as missed:
            pull.reply(thread, "/opwarden dismiss")
        github.log_attempt(missed[0], 0)

        service.tick()

        assert thread.is_resolved
        assert "1 dismissed" in summary.body
