"""Notices to the author, replies to findings, and how what people say passes the turn."""

import pytest

from rules.catalogue import all_rules
from services.database import standings
from tests.support.campaign_pulls import BIG_TITLE, IN_WRONG_FILE, MV_CHANGE, ZERO_TITLE, unrelated
from tests.support.fake_github.objects import AUTHOR, MAINTAINER
from tests.support.results import case_result
from tests.support.scripted_runner import CONFIG, FIXED, REGRESSED


@pytest.fixture
def turn(service):
    """Of the first PR."""
    return lambda: service.loop.run(standings.of_pull(service.bot.database, 1)).turn


def test_the_author_is_told_once_of_each_cause_of_a_failed_run(paddle, runner, github):
    paddle.configure(f"runs: {{trusted: [{AUTHOR}]}}")
    pull = paddle.open_pull(ZERO_TITLE, MV_CHANGE)
    summary = pull.next_comment()
    github.fail_once("POST", "/issues/1/comments$", 502, after_write=True)
    runner.run(REGRESSED)
    notice = pull.next_notice()
    assert f"\n@{AUTHOR} The run of `{pull.head[:7]}` failed." in notice.body
    assert summary.json()["html_url"] in notice.body
    pull.delete_comment(notice)

    for number, cases in enumerate([[REGRESSED], [FIXED], [REGRESSED]]):
        pull.push(unrelated(number))
        runner.run(*cases)
    assert pull.comments == [summary]

    pull.push(unrelated(9))
    runner.run(REGRESSED, case_result(CONFIG.replace("3", "4"), "pass", "unwritten-output"))
    assert pull.head[:7] in pull.next_notice().body
    pull.next_inline()


def test_a_conflict_is_told_within_the_hour_and_again_only_after_it_was_resolved(paddle, service):
    pull = paddle.open_pull(ZERO_TITLE, MV_CHANGE)
    pull.next_comment()
    service.tick()

    for _ in range(2):
        pull.mergeable = False
        service.tick(hours=1)
        assert f"@{AUTHOR} This branch now conflicts with `develop`" in pull.next_notice().body
        pull.push(unrelated(len(pull.commits)))
        service.tick(hours=1)
        pull.mergeable = True
        pull.push(unrelated(len(pull.commits)))


def test_an_authors_reply_asks_for_a_decision_and_a_maintainers_hands_the_turn_back(api_test, turn):
    pull = api_test.open_pull(BIG_TITLE, IN_WRONG_FILE)
    _, [thread] = pull.next_comment(), pull.next_inline()
    assert turn() == "author"

    pull.reply(thread, "This list is the right one.", by=AUTHOR)
    pull.push(unrelated())
    assert turn() == "decision"
    pull.reply(thread, "It is a record of one day. Move the line.")
    assert turn() == "author"
    pull.reply(thread, "/opwarden dismiss The other list is frozen.", by=AUTHOR)
    assert (turn(), len(pull.next_inline())) == ("decision", 1)
    pull.reply(thread, "/opwarden dismiss")
    assert turn() == "run-approval"


def test_a_paddle_pull_that_the_author_links_in_a_reply_settles_the_finding(api_test):
    pull = api_test.open_pull("Dismiss an error", all_rules()["dismiss-suspicious-error"].bad.diff)
    summary, [thread] = pull.next_comment(), pull.next_inline()
    link = "见 https://github.example/PaddlePaddle/Paddle/pull/73400"

    pull.reply(thread, link, by="stranger")
    assert "1 warning" in summary.body

    pull.reply(thread, link, by=AUTHOR)
    assert "nothing to fix" in summary.body
    assert "now only a note" in thread.body


SAID_BY_A_MAINTAINER = {
    "Please add a test for XPU.": "author",
    f"@{AUTHOR} merge develop, the CI is broken": "author",
    "请补充反向的单测": "author",
    "辛苦解决一下冲突": "author",
    "这里为什么不用 Full？": "author",
    "LGTM, thanks!": "review",
    "CI 失败与本 PR 无关，不需要处理": "review",
    "我看一下": "review",
    "@other-maintainer 麻烦 review 一下": "review",
    "> Could you look?\n\nDone.": "review",
    "/re-run all-failed": "review",
}


def test_only_a_maintainers_request_passes_the_turn_and_only_words_or_a_push_answer_it(paddle, turn):
    pull = paddle.open_pull("[Big Tensor] Part 1", unrelated())
    pull.next_comment()
    turns = {}
    for text in SAID_BY_A_MAINTAINER:
        pull.comment(text)
        turns[text] = turn()
        pull.comment("Done.", by=AUTHOR)
    assert turns == SAID_BY_A_MAINTAINER

    pull.comment("Please merge this soon!", by="stranger")
    pull.review("APPROVED", by="stranger")
    pull.review("COMMENTED", body="LGTM")
    assert turn() == "review"
    pull.review("APPROVED")
    assert turn() == "merge"
    pull.comment("Please correct the title first.")
    pull.comment("/re-run all-failed", by=AUTHOR)
    assert turn() == "author"
    pull.push(unrelated(1))
    assert turn() == "review"


def test_a_pull_from_before_the_app_has_its_place_with_no_word_from_the_bot(paddle, github, service, turn):
    with github.withholding():
        pull = paddle.open_pull(BIG_TITLE, unrelated())
        pull.comment("Please rebase.", by=MAINTAINER)

    service.tick(minutes=5)
    assert (turn(), github.writes) == ("author", [])

    with github.withholding():
        pull.merge()
    service.tick(days=1)
    assert turn() == "merged"


@pytest.mark.parametrize(
    ("title", "body", "is_chinese"),
    [
        ("[Big Tensor] 修复 roll", "", True),
        ("[Big Tensor] 修复 roll", "### PR Category\nOperator Mechanism\n### PR Types\nBug fixes\n", True),
        (
            "[Big Tensor] 修复 roll",
            "The index wraps at two billion elements, so this widens it in both kernels.",
            False,
        ),
        ("【开源任务】[Big Tensor] Fix roll", "", False),
    ],
)
def test_the_title_chooses_the_language_where_the_description_says_nothing(paddle, title, body, is_chinese):
    assert ("未运行" in paddle.open_pull(title, unrelated(), body).next_comment().body) is is_chinese
