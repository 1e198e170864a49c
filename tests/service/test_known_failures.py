"""Ways in which review bots have failed on GitHub. Those about commands and runs are with their kind."""

from contextlib import nullcontext

import pytest

from handlers.review.wanted import MAX_THREADS_PER_COMMIT
from tests.support.campaign_pulls import (
    BIG_CONFIG,
    BIG_TITLE,
    IN_RIGHT_FILE,
    IN_WRONG_FILE,
    appended,
    unrelated,
)
from tests.support.fake_github import TOO_QUICKLY
from tests.support.fake_github.objects import BOT

FOLDER = "tester/api_config/8_big_tensor"
MALFORMED = 'paddle.roll(Tensor([3000000000],"float16"'


def test_a_finding_outside_the_diff_goes_to_the_summary_and_the_rest_inline(api_test, service):
    config = "stale:\n  days: soon\n" + "# A comment.\n" * 10
    api_test.configure("stale:\n  days: 7\n")
    service.tick()
    api_test.configure(config)

    pull = api_test.open_pull(BIG_TITLE, IN_WRONG_FILE + appended(".github/opwarden.yml", "language: en"))

    assert "`opwarden.yml:2`" in pull.next_comment().body
    assert ["config-wrong-file" in thread.body for thread in pull.next_inline()] == [True]


def test_a_review_that_github_refuses_is_not_tried_again(api_test, github):
    github.fail_once("POST", "/reviews$", 422)

    pull = api_test.open_pull(BIG_TITLE, IN_WRONG_FILE)
    pull.edit(body="More words.")

    assert "config-wrong-file" in pull.next_comment().body
    assert pull.inline == []
    assert pull.check.output["title"].startswith("1 warning")


def test_a_review_submitted_too_quickly_is_sent_again(api_test, github, monkeypatch):
    monkeypatch.setattr("services.github.pacing.FIRST_BACKOFF_SECONDS", 0)
    github.fail_once("POST", "/reviews$", 422, body=TOO_QUICKLY)

    pull = api_test.open_pull(BIG_TITLE, IN_WRONG_FILE)

    assert pull.next_comment()
    assert len(pull.next_inline()) == 1


@pytest.mark.parametrize("has_summary", [False, True])
def test_a_locked_conversation_gets_its_findings_in_the_check_until_it_is_unlocked(
    api_test, github, has_summary
):
    with nullcontext() if has_summary else github.withholding():
        pull = api_test.open_pull(BIG_TITLE, unrelated())
    pull.lock()

    pull.push(IN_WRONG_FILE)
    pull.comment("/opwarden help")

    assert pull.check.output["title"].startswith("1 warning")
    assert "config-wrong-file" in pull.check.output["summary"]
    assert (sum(comment.login == BOT for comment in pull.comments), pull.inline) == (has_summary, [])

    pull.lock(False)
    assert "config-wrong-file" in pull.next_comment().body
    assert len(pull.next_inline()) == len(pull.checks) == 1


def test_a_diff_beyond_githubs_api_is_read_whole(api_test):
    files = {f"docs/page_{number}.md": "Text\n" * 70 for number in range(301)}
    lines = [BIG_CONFIG.replace("1, )", f"{number}, )") for number in range(6735)]

    pull = api_test.open_pull(BIG_TITLE, files | {f"{FOLDER}/more.txt": "\n".join([*lines, MALFORMED])})

    assert "1 error" in pull.next_comment().body
    assert [thread.line for thread in pull.next_inline() if "config-malformed" in thread.body] == [6736]


def test_many_findings_make_one_capped_review_and_a_summary_that_says_what_was_cut(api_test, github):
    files = {f"{FOLDER}/{'很长' * 30}_{number}.txt": MALFORMED for number in range(200)}

    pull = api_test.open_pull(BIG_TITLE, files, body="中文描述")
    pull.edit(body="中文描述，稍作修改")

    summary = pull.next_comment().body
    shown = summary.count("config-malformed")
    assert "200 个错误" in summary
    assert f"另有 {200 - shown} 项未列出" in summary
    assert len(pull.next_inline()) == MAX_THREADS_PER_COMMIT
    assert len(pull.reviews) == 1


@pytest.mark.parametrize("path", ["/comments$", "/reviews$", "/check-runs$"])
def test_a_write_that_landed_but_answered_502_is_not_repeated(api_test, github, path):
    github.fail_once("POST", path, 502, after_write=True)

    pull = api_test.open_pull(BIG_TITLE, IN_WRONG_FILE)

    assert pull.comments == [pull.next_comment()]
    assert len(pull.next_inline()) == 1
    assert len(pull.checks) == 1


def test_second_copies_from_late_writes_are_removed_unless_somebody_replied(api_test):
    pull = api_test.open_pull(BIG_TITLE, IN_WRONG_FILE)
    summary, [thread] = pull.next_comment(), pull.next_inline()
    pull.add_comment(BOT, summary.body)
    for _ in range(2):
        copy = pull.add_comment(BOT, thread.body, path=thread.path, line=thread.line, commit=thread.commit)
    reply = pull.reply(copy, "Why?")

    pull.push(unrelated())

    assert pull.comments == [summary]
    assert pull.inline == [thread, *pull.next_inline(), reply] == [thread, copy, reply]


def test_a_token_is_reused_and_renewed_when_it_is_refused(api_test, github, caplog):
    api_test.is_private = True
    pull = api_test.open_pull(BIG_TITLE, IN_RIGHT_FILE)
    pull.push(unrelated(1))
    assert len(github.tokens) == 1

    github.tokens.clear()
    pull.push(unrelated(2))

    assert pull.head[:7] in pull.next_comment().body
    assert "failed" not in caplog.text


def test_a_lost_delivery_is_made_good_by_the_daily_sweep(api_test, github, service):
    pull = api_test.open_pull(BIG_TITLE, IN_RIGHT_FILE)
    with github.withholding():
        pull.push(unrelated())

    service.tick(days=1)

    assert pull.head[:7] in pull.next_comment().body
    assert pull.checks


def test_a_file_with_a_chinese_name_is_reviewed(api_test):
    pull = api_test.open_pull(BIG_TITLE, {f"{FOLDER}/测试.txt": MALFORMED})

    assert "%E6%B5%8B%E8%AF%95.txt#L1" in pull.next_comment().body
    assert [thread.path for thread in pull.next_inline()] == [f"{FOLDER}/测试.txt"]


def test_a_bad_rebase_gets_one_notice_and_no_run(api_test, github, runner):
    with github.withholding() as deliveries:
        pull = api_test.open_pull(BIG_TITLE, IN_WRONG_FILE, by="maintainer")
    pull.commits *= 101
    github.deliver(*deliveries)

    summary = pull.next_comment()
    assert "not reviewed" in summary.body
    assert "over 100 commits" in summary.body
    assert pull.inline == []
    assert runner.lease() is None

    pull.comment("/opwarden review")
    assert "1 warning" in summary.body
    assert len(pull.next_inline()) == 1


def test_the_summary_is_found_by_author_and_marker_on_any_page(api_test, github):
    with github.withholding() as deliveries:
        pull = api_test.open_pull(BIG_TITLE, IN_RIGHT_FILE)
        forged = pull.comment("<!-- opwarden:summary -->\nLooks like the bot's.", by="stranger")
        for number in range(120):
            pull.comment(f"Remark {number}")
    github.deliver(deliveries[0])
    summary = pull.next_comment()
    pull.comment("/opwarden help")
    help_reply = pull.next_comment()
    before = forged.body, help_reply.body

    pull.push(unrelated())

    assert pull.head[:7] in summary.body
    assert (forged.body, help_reply.body) == before
