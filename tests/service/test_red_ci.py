"""What the summary says of each failed CI job."""

import pytest

from domain.results.ci_log import errors_in
from handlers.analysis.review import RERUN_WORKFLOW
from tests.support.campaign_pulls import BIG_TITLE, MV_CHANGE, unrelated
from tests.support.digests import printed

COMPILE_ERROR = "/paddle/paddle/phi/kernels/xpu/top_k_kernel.cc:40:7: error: 'k' was not declared"
RERUN = "The author can comment `/re-run all-failed`."


def failed_tests(*names):
    listed = "".join(f"\t{100 + number} - {name} (Failed)\n" for number, name in enumerate(names))
    end = "##[error]Process completed with exit code 8."
    return f"ValueError: expected by a test\nThe following tests FAILED:\n{listed}{end}"


@pytest.fixture
def repository(paddle):
    paddle.push({RERUN_WORKFLOW: "name: Re-run\n"})
    return paddle


def red_pull(repository, log, name="Linux", change=None, **options):
    pull = repository.open_pull(BIG_TITLE, change or unrelated(), **options)
    pull.summary = pull.next_comment()
    repository.report_check(pull.head, name, "failure", log=log)
    return pull


def test_a_failure_of_the_target_branch_is_excused_until_it_is_mended_there(repository):
    pull = red_pull(repository, COMPILE_ERROR)
    assert f"is probably this PR's. `{COMPILE_ERROR}`" in pull.summary.body

    repository.push(unrelated(1))
    repository.report_check(repository.tip, "Linux", "failure", log=COMPILE_ERROR.replace(":40:", ":44:"))
    assert "fails the same way on `develop`." in pull.summary.body
    assert RERUN not in pull.summary.body

    repository.push(unrelated(2))
    repository.report_check(repository.tip, "Linux", "success")
    assert "failed on `develop` too, and passes there now." in pull.summary.body
    assert RERUN in pull.summary.body

    repository.report_check(pull.head, "Linux", "success")
    assert "Failed CI" not in pull.summary.body


def test_one_more_error_than_the_target_branch_has_is_the_pulls_own(repository):
    repository.report_check(
        repository.tip, "Linux", "failure", log=failed_tests("test_conv2d_op", "test_pad_op")
    )

    fewer = red_pull(repository, failed_tests("test_pad_op"))
    more = red_pull(repository, failed_tests("test_conv2d_op", "test_conv3d_op"))

    assert "fails the same way on `develop`. `100 - test_pad_op (Failed)`" in fewer.summary.body
    assert "is probably this PR's: it fails on `develop` too, but with other errors." in more.summary.body


def test_a_failure_that_other_peoples_pulls_share_is_excused_on_the_earlier_ones_too(repository):
    log = failed_tests("test_mv_op")
    first, own_second, other = (red_pull(repository, log, by=login) for login in ("one", "one", "two"))
    assert all("probably this PR's" in pull.summary.body for pull in (first, own_second, other))

    red_pull(repository, log, by="three")
    touching = red_pull(repository, log, change=MV_CHANGE, by="four")

    assert "fails the same way on 3 other PRs." in first.summary.body
    assert RERUN in first.summary.body
    assert "probably this PR's" in touching.summary.body


def test_a_style_check_that_many_fail_is_each_ones_own(repository):
    log = "clang-format.............................Failed"

    *_, last = (red_pull(repository, log, "Codestyle-Check", by=login) for login in ("one", "two", "three"))

    assert "is probably this PR's. `clang-format" in last.summary.body


def test_with_no_right_to_read_logs_the_rest_is_done(repository, github):
    del github.permissions["actions"]
    repository.report_check(repository.tip, "Linux", "failure", log=COMPILE_ERROR)
    *_, pull = (red_pull(repository, COMPILE_ERROR, "Mac", by=login) for login in ("one", "two", "three"))

    repository.report_check(pull.head, "Linux", "failure", log=COMPILE_ERROR)
    repository.report_check(pull.head, "Check approval", "failure", log="")
    repository.report_status(pull.head, "coverage", "failure")
    repository.report_check(pull.head, "template", "failure", suite=2)
    repository.report_check(pull.head, "template", "success", suite=3)

    body = pull.summary.body
    assert "fails on `develop` too. The errors were not compared." in body
    assert "may be this PR's. It fails on 2 other PRs too, but the errors could not be compared." in body
    assert "waits for an approval." in body
    assert "- `coverage` is probably this PR's." in body
    assert ("template" in body, COMPILE_ERROR in body) == (False, False)
    assert [path for _, path in github.requests if "/actions/" in path] == []


def test_only_a_later_run_of_the_same_workflow_that_did_something_supersedes(repository):
    pull = red_pull(repository, "", "Build")

    repository.report_check(pull.head, "Build", "success", suite=2, workflow=2)
    repository.report_check(pull.head, "Build", "skipped", suite=3)
    assert "Failed CI" in pull.summary.body

    repository.report_check(pull.head, "Build", "success", suite=4)
    assert "Failed CI" not in pull.summary.body


def test_a_log_is_read_once_and_one_that_fails_to_come_is_tried_again(repository, github):
    github.fail_once("GET", "/logs$", 500)
    pull = red_pull(repository, COMPILE_ERROR)
    assert ("probably this PR's" in pull.summary.body, COMPILE_ERROR in pull.summary.body) == (True, False)

    for text in ("One", "Two"):
        pull.edit(body=text)

    assert COMPILE_ERROR in pull.summary.body
    assert sum(path.endswith("/logs") for _, path in github.requests) == 2


def test_no_rerun_is_offered_where_no_workflow_obeys_it_and_green_jobs_cost_nothing(paddle, github):
    pull = paddle.open_pull(BIG_TITLE, unrelated())
    summary = pull.next_comment()
    github.requests.clear()
    paddle.report_check(pull.head, "Mac", "success")
    assert github.requests == []

    paddle.report_check(pull.head, "Linux", "timed_out", log="")

    assert ("Failed CI" in summary.body, "/re-run" in summary.body) == (True, False)


@pytest.mark.parametrize(
    ("log", "first"),
    [
        (
            "\ufeff2025-06-04T02:00:00.1Z \x1b[1ma.cu(12): error: no x\x1b[0m\r\nmake: *** Error 1",
            "a.cu(12): error: no x",
        ),
        ("TypeError: expected\nFAIL: test_grad (test_mv_op.TestMv)\n", "FAIL: test_grad (test_mv_op.TestMv)"),
        (
            "##[error]No space left on device\n##[error]Process completed with exit code 1.",
            "No space left on device",
        ),
        ("-Werror is on\n0 errors\n##[error]Process completed with exit code 1.", None),
    ],
)
def test_the_first_error_is_of_the_surest_kind(log, first):
    assert next(iter(errors_in(log).lines), None) == first


@pytest.mark.parametrize(
    ("name", "on_branch", "own", "verdict"),
    [
        (
            "Linux",
            failed_tests("test_pad_op"),
            failed_tests("test_pad_op", "test_mv_op"),
            "with other errors. `101 - test_mv_op (Failed)`",
        ),
        (
            "Linux",
            failed_tests("test_pad_op"),
            "run.sh: line 3: 71 Segmentation fault (core dumped) python test_mv_op.py",
            "with other errors. `run.sh",
        ),
        (
            "Linux",
            failed_tests("test_pad_op"),
            "SyntaxError: invalid syntax\n" + failed_tests("test_pad_op"),
            "with other errors. `SyntaxError",
        ),
        ("Coverage", "lines: 85%", "lines: 10%", "the logs do not show that the cause is the same."),
        ("Codestyle", "clang-format......Failed", "clang-format......Failed", "is probably this PR's."),
        (
            "Static-Check",
            "",
            "0. You must have one RD (a, b) approval for API change",
            "waits for an approval.",
        ),
    ],
)
def test_a_log_that_can_be_read_decides(repository, name, on_branch, own, verdict):
    repository.report_check(repository.tip, name, "failure", log=on_branch)

    assert verdict in red_pull(repository, own, name).summary.body


def test_a_verdict_stands_when_the_logs_can_no_longer_be_read(repository, github):
    repository.report_check(repository.tip, "Linux", "failure", log=failed_tests("test_pad_op"))
    red_pull(repository, failed_tests("test_mv_op")).review("APPROVED")

    del github.permissions["actions"]

    assert "CI fails: `Linux`" in printed()


def test_a_cancelled_job_is_named_unless_a_failure_explains_it(repository):
    pull = repository.open_pull(BIG_TITLE, unrelated())
    summary = pull.next_comment()

    repository.report_check(pull.head, "Mac", "cancelled", log="")
    assert "was cancelled." in summary.body
    assert RERUN in summary.body

    repository.report_check(pull.head, "Linux", "failure", log=COMPILE_ERROR)
    assert "was cancelled." not in summary.body
