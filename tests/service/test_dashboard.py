"""The dashboard, in a browser."""

import html
from dataclasses import replace

import pytest

from bot.web import dashboard
from domain.results.coverage import Coverage, MeasuredLine
from domain.results.failure import Failure
from domain.results.verdict import Reason
from handlers.runs.leases import MAX_ATTEMPTS
from rules.catalogue import all_rules
from services.database import runner_tokens
from tests.support.browser import tab
from tests.support.campaign_pulls import (
    BIG_CONFIG,
    BIG_TITLE,
    IN_RIGHT_FILE,
    IN_WRONG_FILE,
    MOVED_TO_RIGHT_FILE,
    MV_CHANGE,
    ON_GPU_ONLY,
    SNAPSHOT,
    ZERO_TITLE,
    appended,
    unrelated,
)
from tests.support.fake_github.objects import MAINTAINER
from tests.support.results import case_result, stage
from tests.support.scripted_runner import FIXED

TOKEN = "dashboard-token-of-the-tests"
SCRIPT = "import paddle\n\npaddle.mv(paddle.zeros([0, 3]), paddle.zeros([3]))\n"
KERNEL = "paddle/phi/kernels/impl/mv_kernel_impl.h"
WARNING = f"{KERNEL}:12: warning: unused variable 'rows'\n"
CRASH = case_result(
    'paddle.mv(Tensor([0, 3],"float32"), Tensor([3],"float32"), )',
    "pass",
    "crash",
    error="SIGSEGV",
    script=SCRIPT,
)
NOT_RUN = case_result(
    'paddle.mv(Tensor([0, 9],"int8"), Tensor([9],"int8"), )', None, "not-run", reason=Reason.NO_INPUT
)
HTML = "</pre></code></title>`<script>alert(1)</script><img src=x onerror=alert(2)>![](x)[a](javascript:alert(3))&lt;"


@pytest.fixture
def environment(environment, monkeypatch):
    monkeypatch.setenv("OPWARDEN_DASHBOARD_TOKEN", TOKEN)
    monkeypatch.setenv("OPWARDEN_OPEN_RUN_PAGES", "true")


@pytest.fixture
def page(service):
    with tab(base_url=service.url) as page:
        yield page


def sign_in(page, path="/", token=TOKEN):
    page.goto(path)
    page.get_by_label("Dashboard token").fill(token)
    page.get_by_role("button", name="Sign in").click()
    page.wait_for_load_state()


def follow(page, link):
    page.get_by_role("link", name=link).first.click()
    page.wait_for_load_state()


def rows(page, within="main"):
    return [" ".join(text.split()) for text in page.locator(f"{within} tbody tr").all_inner_texts()]


def campaign_pull(paddle, title=ZERO_TITLE):
    pull = paddle.open_pull(title, MV_CHANGE, by=MAINTAINER)
    pull.next_comment()
    return pull


def test_a_maintainer_signs_in_and_follows_a_pull_to_a_reproduction(page, paddle, runner):
    pull = campaign_pull(paddle)
    paddle.open_pull("Mend a typo", unrelated())
    coverage = Coverage((MeasuredLine(KERNEL, 12, False, FIXED.config),))
    on_overlay = stage(FIXED, NOT_RUN, CRASH, build="overlay", coverage=coverage)
    runner.report(runner.lease(), on_overlay, stage(failure=Failure("The build failed.", log=WARNING)))
    pull.next_inline(), pull.next_notice()

    sign_in(page, token="a guess")
    assert "not the dashboard's token" in page.get_by_role("alert").inner_text()
    sign_in(page)
    (listed,) = rows(page)
    assert listed.startswith(f"{ZERO_TITLE} failing example/Paddle#1")
    assert "run failed" in listed
    follow(page, ZERO_TITLE)
    assert "run failed" in page.inner_text("#summary h3")
    assert "<" not in page.inner_text("#summary")
    follow(page, "Run 1")
    assert [row.split()[-1] for row in rows(page, "#cases")] == ["regressed", "unknown", "fixed"]
    page.locator("#cases").get_by_text("Reproduce").click()
    assert page.inner_text("#cases pre") == SCRIPT
    assert "a build that has this pull request's change" in page.inner_text("#cases")
    assert page.inner_text(".log") == WARNING
    assert rows(page, "#uncovered") == [f"{KERNEL}:12 {FIXED.config}"]

    (cookie,) = page.context.cookies()
    assert (cookie["httpOnly"], TOKEN in cookie["value"]) == (True, False)
    page.get_by_role("button", name="Sign out").click()
    assert page.goto("/queue").status == 401


def test_every_wait_gives_its_reason(service, page, paddle, api_test, runner, clock):
    runner.ask(name="retired", device="cpu")
    clock.advance(hours=3)
    for _ in range(3):
        campaign_pull(paddle)
    paddle.open_pull(ZERO_TITLE, ON_GPU_ONLY, by=MAINTAINER).next_comment()
    api_test.open_pull(BIG_TITLE, IN_RIGHT_FILE, by=MAINTAINER).next_comment()
    sign_in(page, "/queue")
    assert all("queued no runner is online" in row for row in rows(page, "#live"))

    runner.device, runner.memory_bytes = "cpu", 4 * 2**30
    runner.run(FIXED)
    runner.lease()
    service.loop.run(runner_tokens.add(service.bot.database, "spare", clock.now()))
    page.reload()

    waits = [row.partition(" example/")[0] for row in rows(page, "#live")]
    assert waits[:3] == [
        "Run 2 running",
        "Run 3 queued it is next, as soon as a runner is free",
        "Run 4 queued it needs a GPU, and no runner that is online has one",
    ]
    assert "GiB of free memory" in waits[3]
    assert rows(page, "#ended")[0].startswith("Run 1 passed")
    follow(page, "Runners")
    assert rows(page) == [
        "retired offline cpu 80.0 GiB 3 h ago shared",
        "runner-1 busy Run 2 cpu 4.0 GiB 0 s ago shared",
        "spare never seen its own",
    ]
    page.goto("/runs/4")
    assert "it needs a GPU" in page.inner_text("main")


def test_a_runner_that_stops_dies_or_restarts_is_shown_as_it_is(page, paddle, runner, clock):
    def states():
        page.goto("/runners")
        of_runner = page.inner_text(".badge")
        page.goto("/queue")
        return of_runner, page.inner_text("#live .badge")

    pull = campaign_pull(paddle)
    sign_in(page)
    for _ in range(MAX_ATTEMPTS + 1):  # Being stopped is no failed attempt.
        lease = runner.lease()
        assert states() == ("busy", "running")
        assert runner.leave(lease) == 204
        assert states() == ("stopped", "queued")
    assert "queued, but no runner is online" in pull.comments[0].body

    runner.lease()
    clock.advance(seconds=50)
    assert states() == ("offline", "interrupted")
    assert runner.lease() is None
    assert states() == ("idle", "interrupted")
    assert "will be offered again" in page.inner_text("#live")


def test_a_findings_fate_is_its_own_and_a_refusal_by_github_shows(page, api_test, github, caplog):
    pull = api_test.open_pull(BIG_TITLE, IN_WRONG_FILE)
    found_at = pull.head
    pull.push(MOVED_TO_RIGHT_FILE)
    github.fail_once("POST", "/reviews$", 422)
    pull.push(appended(SNAPSHOT, BIG_CONFIG.replace("roll", "flip")))
    sign_in(page, "/pulls/example/PaddleAPITest/1")
    assert "GitHub refused this commit's inline comments" in page.get_by_role("note").inner_text()

    for _ in range(2):
        github.fail_once("PATCH", "/issues/comments/", 422)
    pull.comment("/opwarden dismiss config-wrong-file On purpose.")
    page.reload()

    assert "GitHub has not taken all of this review" in page.get_by_role("note").inner_text()
    dismissed, fixed = sorted(rows(page, "#findings"))
    assert fixed.startswith(f"fixed warning {SNAPSHOT}:2 ")
    assert ("Dismissed by maintainer: On purpose." in dismissed, "Dismissed" in fixed) == (True, False)
    assert page.locator(f"#findings a[href$='/blob/{found_at}/{SNAPSHOT}#L2']").count() == 1
    pull.next_comment(), pull.next_inline()
    caplog.get_records("call").clear()


def test_no_address_is_a_dead_end(page, service):
    sign_in(page, "/?turn=review")
    assert page.url.endswith("/?turn=review")
    assert "None fits these filters" in page.inner_text("main")

    for path, heading in [("/queue/", "Runs"), ("/sign-in", "Pull requests"), ("/sign-out", "Pull requests")]:
        assert (page.goto(path).status, page.inner_text("h1")) == (200, heading)
    for path in ("/setup/used", "/registered?code=1", "/no/such/page/"):
        assert page.goto(path).status == 404
        follow(page, "Go to the dashboard")
        assert page.inner_text("h1") == "Pull requests"


def test_shadow_reviews_and_the_fate_of_findings_are_read_here(page, api_test, paddle, github, monkeypatch):
    api_test.configure("shadow: true\n")
    mended = api_test.open_pull(BIG_TITLE, IN_WRONG_FILE)
    mended.push(MOVED_TO_RIGHT_FILE)
    api_test.open_pull(f"{BIG_TITLE} 修复大 Tensor", IN_WRONG_FILE, body="修复大张量问题")
    assert github.writes == []
    campaign_pull(paddle).close()

    sign_in(page)
    assert ["shadow" in row for row in rows(page)] == [True, True]
    follow(page, "修复")
    assert "what it would say" in page.inner_text("main")
    assert "1 个警告" in page.inner_text("#summary")
    page.goto("/pulls/example/paddleapitest/1")
    assert rows(page, "#findings")[0].startswith(f"fixed warning {SNAPSHOT}")

    monkeypatch.setattr(dashboard, "PULLS_A_PAGE", 1)
    page.goto("/")
    follow(page, "example/PaddleAPITest")
    follow(page, "Next")
    assert ["PaddleAPITest#2" in row for row in rows(page)] == [True]
    follow(page, "Previous")
    assert ["PaddleAPITest#1" in row for row in rows(page)] == [True]
    follow(page, "Closed")
    assert rows(page) == []
    follow(page, "All repositories")
    assert ["example/Paddle#1" in row for row in rows(page)] == [True]
    campaign_pull(paddle).close()
    page.reload()
    follow(page, "Older")
    follow(page, "Newer")
    assert ["closed example/Paddle#2" in row for row in rows(page)] == [True]
    assert [page.goto(path).status for path in ("/pulls/example/Paddle/9", "/runs/9")] == [404, 404]


def test_shadow_mode_shows_the_code_that_a_thread_would_have_had(page, paddle):
    paddle.configure("shadow: true\n")
    paddle.open_pull("[Big Tensor] mv", all_rules()["index-overflow"].bad.diff)

    sign_in(page, "/pulls/example/Paddle/1")

    assert "int64_t" in page.text_content("#summary pre")


def test_a_contributor_reads_a_public_run_in_chinese_on_a_phone(service, paddle, runner):
    campaign_pull(paddle)
    runner.run(FIXED, CRASH)
    paddle.pulls[0].next_inline(), paddle.pulls[0].next_notice()

    phone = {"locale": "zh-CN", "viewport": {"width": 390, "height": 700}, "color_scheme": "dark"}
    with tab(**phone) as page:
        assert page.goto(f"{service.url}/runs/1").status == 200
        assert "1 个失败" in page.inner_text("#report")
        assert runner.name not in page.content()
        assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_html_from_a_pull_or_a_runner_stays_text(page, paddle, api_test, runner):
    campaign_pull(paddle, f"{ZERO_TITLE} {HTML}")
    texts = dict.fromkeys(["config", "detail", "error", "expected", "observed", "script"], HTML)
    runner.name = runner.device = HTML
    compiled = {"head_build": HTML, "base_failure": Failure(HTML)}
    coverage = Coverage((MeasuredLine(HTML, 1, False, HTML),))
    on_overlay = stage(
        replace(CRASH, **texts), build="overlay", device=HTML, compiled=compiled, coverage=coverage
    )
    runner.report(runner.lease(), on_overlay, stage(failure=Failure(HTML, log=HTML)))
    faulty = api_test.open_pull(BIG_TITLE, appended(SNAPSHOT, HTML))
    faulty.comment(f"/opwarden dismiss config-malformed {html.escape(HTML)}")
    for comment in [*api_test.unread(), *paddle.unread()]:
        comment.is_read = True

    sign_in(page)
    for path in (
        "/",
        "/pulls/example/Paddle/1",
        "/pulls/example/PaddleAPITest/1",
        "/queue",
        "/runners",
        "/runs/1",
    ):
        page.goto(path)
        assert "<script>alert(1)</script>" in page.inner_text("main"), path
        assert page.locator("script, img, [onerror], [href^=javascript]").count() == 0
    assert page.inner_text(".log") == HTML


def test_a_mistake_in_the_config_is_on_the_first_page_until_it_is_mended(page, paddle, service):
    paddle.configure("shadow_mode: true\n")
    paddle.open_pull(ZERO_TITLE, MV_CHANGE)

    sign_in(page, "/")

    assert "example/Paddle until line 1" in page.text_content(".halted")
    assert "Did you mean shadow?" in page.text_content(".halted")

    paddle.configure("shadow: true\n")
    service.tick(minutes=1)
    page.reload()
    assert not page.query_selector(".halted")

    paddle.configure("shadow: ture\n")
    paddle.pulls[0].edit(body="More words.")
    page.reload()
    assert all(text in page.text_content(".halted") for text in ("earlier setting", "Write true or false"))
