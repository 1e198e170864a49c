"""What a PR shows from one push to the next."""

import random

from tests.support.campaign_pulls import (
    BIG_CONFIG,
    BIG_LIST,
    BIG_TITLE,
    IN_RIGHT_FILE,
    IN_WRONG_FILE,
    MOVED_TO_RIGHT_FILE,
    SNAPSHOT,
    appended,
    removed,
    unrelated,
)


def opened_with_finding(repository, title=BIG_TITLE, **options):
    pull = repository.open_pull(title, IN_WRONG_FILE, **options)
    [thread] = pull.next_inline()
    return pull, pull.next_comment(), thread


def test_a_finding_shows_in_the_summary_on_its_line_and_in_the_check(api_test, github):
    pull, summary, thread = opened_with_finding(api_test)

    assert summary.body.split("\n")[1] == "### opwarden: 1 warning · not run"
    assert f"/blob/{pull.head}/{SNAPSHOT}#L2" in summary.body
    assert (thread.path, thread.line) == (SNAPSHOT, 2)
    assert BIG_LIST in thread.body
    assert "Ops touched" not in summary.body
    assert pull.check.conclusion == "neutral"
    assert pull.check.output["summary"] in summary.body
    assert len([path for _, path in github.requests if path.startswith("/repos/")]) <= 12


def test_a_pull_with_no_campaign_and_no_finding_gets_nothing(api_test, github):
    api_test.open_pull("Tidy the README", unrelated())

    assert github.writes == []


def test_an_untagged_pull_is_told_of_a_finding_and_of_its_fix(api_test):
    pull, summary, _ = opened_with_finding(api_test, "Add a config for roll")
    pull.push(MOVED_TO_RIGHT_FILE)

    assert summary in pull.comments
    assert "nothing to fix" in summary.body
    assert pull.check.conclusion == "success"


def test_the_language_follows_the_description(api_test):
    pull, summary, thread = opened_with_finding(api_test)
    pull.edit(body="新增 roll 的大 Tensor 配置")

    assert "1 个警告" in summary.body
    assert "配置" in thread.body


def test_a_review_that_changes_nothing_writes_nothing(api_test, github):
    pull, _, _ = opened_with_finding(api_test)
    writes = list(github.writes)

    github.deliver(*github.deliveries)
    pull.edit(body="A longer description.")
    pull.close()
    pull.reopen()

    assert github.writes == writes


def test_a_rebase_that_moves_the_line_repeats_nothing_even_after_a_reply(api_test):
    pull, summary, thread = opened_with_finding(api_test)
    pull.reply(thread, "Will do.", by=pull.login)
    api_test.push(appended(SNAPSHOT, 'paddle.abs(Tensor([3000000000],"float16"), )'))

    pull.rebase(IN_WRONG_FILE)

    assert pull.next_inline() == []
    assert f"{pull.head}/{SNAPSHOT}#L3" in summary.body
    assert "Fixed" not in thread.body


def test_a_fixed_finding_is_marked_and_comes_back_in_the_same_thread(api_test, github):
    pull, summary, thread = opened_with_finding(api_test)
    original, first_commit = thread.body, pull.head

    pull.push(MOVED_TO_RIGHT_FILE)
    fixed = thread.body
    assert f"Fixed in `{pull.head[:7]}`" in fixed
    assert "1 fixed" in summary.body
    assert ("POST", "/graphql") not in github.requests
    pull.push(unrelated())
    assert thread.body == fixed

    pull.reset(first_commit)
    assert thread.body == original
    assert pull.next_inline() == []


def test_a_thread_is_resolved_where_the_app_may_and_a_person_has_the_last_word(api_test, github):
    github.permissions["contents"] = "write"
    pull, _, thread = opened_with_finding(api_test)
    first_commit = pull.head

    pull.push(MOVED_TO_RIGHT_FILE)
    assert thread.is_resolved
    pull.reset(first_commit)
    assert not thread.is_resolved

    thread.is_resolved = True
    pull.push(unrelated())
    assert thread.is_resolved


def test_an_edited_line_that_is_still_wrong_is_not_called_fixed(api_test):
    pull, summary, thread = opened_with_finding(api_test)

    pull.push(removed(SNAPSHOT, BIG_CONFIG) + appended(SNAPSHOT, BIG_CONFIG.replace("16", "32")))

    assert "no longer applies" in thread.body
    assert "fixed" not in summary.body
    assert len(pull.next_inline()) == 1


def test_a_rule_that_crashes_has_not_seen_a_fix(api_test, analysis_here, monkeypatch, caplog):
    pull, summary, thread = opened_with_finding(api_test)
    monkeypatch.setattr("domain.changes.placement.Placement.is_snapshot", lambda *_: 1 / 0)

    pull.push(unrelated())

    assert "Fixed" not in thread.body
    assert "reviewed only in part" in summary.body
    caplog.clear()


def test_a_deleted_summary_comes_back_and_a_deleted_thread_does_not(api_test):
    pull, summary, thread = opened_with_finding(api_test)

    pull.delete_comment(thread)
    pull.delete_comment(summary)

    assert "1 warning" in pull.next_comment().body
    assert pull.inline == []


def test_a_title_edit_brings_a_pull_in_and_takes_it_out(api_test):
    pull = api_test.open_pull("Add a config", IN_RIGHT_FILE)

    pull.edit(title=BIG_TITLE)
    assert "nothing to fix" in pull.next_comment().body

    pull.edit(title="Add a config")
    assert pull.comments == []
    assert pull.check.conclusion == "skipped"


def test_drafts_and_do_not_review_titles_wait(api_test, github):
    draft = api_test.open_pull(BIG_TITLE, IN_RIGHT_FILE, draft=True)
    held = api_test.open_pull("CI测试不review [Big Tensor] roll", IN_RIGHT_FILE)
    assert github.writes == []

    draft.mark_ready()
    held.edit(title=BIG_TITLE)
    assert draft.next_comment()
    assert held.next_comment()

    writes = list(github.writes)
    draft.convert_to_draft()
    draft.push(IN_WRONG_FILE)
    assert github.writes == writes


def test_fifty_pushes_in_a_burst_leave_one_summary_one_thread_and_one_job(api_test, github, runner):
    with github.withholding() as deliveries:
        pull = api_test.open_pull(BIG_TITLE, IN_WRONG_FILE, by="maintainer")
    github.deliver(*deliveries)
    settle, github.settle = github.settle, lambda: None
    for number in range(25):  # These arrive while reviews run.
        pull.push(unrelated(number))
    with github.withholding() as deliveries:  # These arrive late, shuffled and twice.
        for number in range(25, 50):
            pull.push(unrelated(number))
    github.deliver(*random.Random(0).sample(deliveries * 2, 50))
    settle()

    assert f"Commit `{pull.head[:7]}`" in pull.next_comment().body
    assert len(pull.next_inline()) == 1
    assert runner.lease().job.commit("head") == pull.head
    assert runner.lease() is None


def test_a_conflict_is_noted_and_not_computed_yet_is_unknown(api_test, github, service):
    with github.withholding() as deliveries:
        pull = api_test.open_pull(BIG_TITLE, IN_RIGHT_FILE)
    pull.mergeable = None
    github.deliver(*deliveries)
    summary = pull.next_comment()
    assert "conflict" not in summary.body

    service.tick(minutes=5)
    pull.mergeable = False
    service.tick(minutes=5)
    assert "conflicts with `develop`" in summary.body
    pull.next_notice()

    pull.edit(mergeable=None)
    assert "conflicts with `develop`" in summary.body
    pull.push(unrelated())
    assert "conflict" not in summary.body


def test_a_rule_that_is_lowered_to_a_note_is_not_called_fixed(api_test):
    pull, summary, thread = opened_with_finding(api_test)
    api_test.configure("rules: {config-wrong-file: note}")

    pull.push(unrelated())

    assert "now only a note" in thread.body
    assert "fixed" not in summary.body


def test_dismissing_a_rule_that_has_found_nothing_says_so_and_no_opposite_is_suggested(api_test):
    pull, _, _ = opened_with_finding(api_test)

    pull.comment("/opwarden dismiss index-overflow\n/opwarden undismiss config-wrong-file")

    answer = pull.next_comment().body
    assert "it has had no error or warning here" in answer
    assert "Did you mean" not in answer
