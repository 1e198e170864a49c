"""Which words pass the turn, and what a failed run leaves behind. `test_week.py` has the usual cases."""

import pytest

from services.database.tables import StandingRow, Turn
from tests.support.campaign_pulls import MV_CHANGE, ZERO_TITLE, unrelated
from tests.support.campaign_week import UNTESTED_GUARD
from tests.support.digests import printed, sections
from tests.support.fake_github.objects import AUTHOR, MAINTAINER
from tests.support.scripted_runner import REGRESSED

DECISION, AUTHORS = "Needs your decision", "Waiting on the author"


def row_of(pull):
    """Its group's heading, and the group."""
    for comment in pull.repository.unread():
        comment.is_read = True
    return next((name, text) for name, text in sections(printed()).items() if f"#{pull.number}" in text)


@pytest.mark.parametrize(
    ("replies", "group"),
    [
        ([("好的，我马上改", AUTHOR)], AUTHORS),
        ([("Done", AUTHOR)], AUTHORS),
        ([("Not needed", AUTHOR), ("+1 same here", "passerby")], DECISION),
        ([("Not needed", AUTHOR), ("@colleague what do you think?", MAINTAINER)], DECISION),
        ([("Not needed", AUTHOR), ("It is.", MAINTAINER)], AUTHORS),
    ],
)
def test_only_an_objection_that_no_maintainer_has_answered_needs_a_decision(paddle, replies, group):
    pull = paddle.open_pull(ZERO_TITLE, UNTESTED_GUARD)
    thread = pull.inline[0]

    for text, login in replies:
        pull.reply(thread, text, by=login)

    assert row_of(pull)[0].startswith(group)


def test_a_finding_with_no_thread_is_disputed_by_its_rules_name(paddle):
    pull = paddle.open_pull("[0-size Tensor] logs", "--- nohup.out\n+Ran 12 tests\n")

    pull.comment("stray-file 是误报，这个文件是需要的", by=AUTHOR)

    assert row_of(pull)[0].startswith(DECISION)


def test_a_promise_does_not_answer_a_request(paddle):
    pull = paddle.open_pull("[0-size Tensor] docs", unrelated())
    pull.comment("请补充单测")

    pull.comment("好的，明天改", by=AUTHOR)

    assert row_of(pull)[0].startswith(AUTHORS)


@pytest.fixture
def crashed(paddle, runner):
    pull = paddle.open_pull(ZERO_TITLE, MV_CHANGE)
    pull.summary = pull.next_comment()
    pull.comment("/retest")
    runner.run(REGRESSED)
    return pull


def test_a_waived_crash_is_never_called_a_pass(crashed):
    crashed.comment("/opwarden dismiss case-failing")

    assert "run failed, and a maintainer waived that" in crashed.check.output["title"]
    assert "a failed run was waived" in row_of(crashed)[1]


def test_a_push_and_an_approval_do_not_hide_a_crash(crashed):
    crashed.push(unrelated(9))
    crashed.review("APPROVED")

    group, text = row_of(crashed)
    assert "the last run failed, and was not repeated" in crashed.summary.body.splitlines()[1]
    assert "the last run failed, and was not repeated" in text
    assert not group.startswith("Approved")


def test_a_stored_approval_stops_counting_when_its_account_is_named_as_a_machine(paddle, service):
    def turn():
        with service.bot.database.sessions() as session:
            return session.query(StandingRow).one().turn

    paddle.rights["ai-reviewer"] = "write"
    pull = paddle.open_pull(ZERO_TITLE, MV_CHANGE)
    pull.next_comment()
    service.tick()
    pull.review("APPROVED", by="ai-reviewer")
    assert turn() is Turn.MERGE

    paddle.configure("machine_accounts: [ai-reviewer]")
    service.tick(hours=1)

    assert turn() is not Turn.MERGE
