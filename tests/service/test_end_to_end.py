"""`opwarden serve` and `opwarden runner` as processes, on real Paddle wheels."""

import re

import pytest
import requests
from aiohttp import web

from bot.demo.multi_dot import HEADER, TEST, TITLE
from bot.service import listening
from tests.support import cuda_op, multi_dot_pull, paddle_releases
from tests.support.background import wait_for
from tests.support.documents import assert_published
from tests.support.fake_github.objects import MAINTAINER
from tests.support.served import OPWARDEN, Served, real_runner


@pytest.fixture
def github(live_github):
    return live_github


@pytest.fixture
def service(github, environment):
    with Served(github, "bot", command=[OPWARDEN]) as service:
        github.webhook_url = service.wait_until_ready().webhook_url
        yield service
        service.process.terminate()
        assert service.process.wait(30) == 0
    assert not [token for token in github.tokens if token in service.log]
    assert "Traceback" not in service.log


def has_table(pull):
    """The compile step reports first, with none."""
    return "| Base | Head |" in pull.check.output["summary"]


def wheel_server(versions):
    """Serves each commit's wheel, as Paddle's CI does."""

    async def wheel(request):
        return web.FileResponse(paddle_releases.wheel(versions[request.match_info["sha"]]))

    app = web.Application()
    app.router.add_get("/{sha}/{name}", wheel)
    return listening(app, "127.0.0.1", 0)


def row_of(summary, api):
    return next((line for line in summary.body.split("\n") if line.startswith(f"| `{api}`")), None)


@pytest.mark.timeout(600)
def test_a_campaign_pull_is_reviewed_and_run_on_real_paddle(github, service, loop, tmp_path):
    repository = github.create_repository("example/Paddle", multi_dot_pull.base_tree(), is_private=True)
    assert requests.get(f"{service.url}/healthz", timeout=10).json()["status"] == "ok"

    pull = repository.open_pull(TITLE, multi_dot_pull.first_push())
    wait_for(lambda: pull.checks)
    summary = pull.next_comment()
    [on_fill] = [c for c in pull.next_inline() if "gradient-fill-untested" in c.body]
    lines = repository.git.trees[pull.head][on_fill.path].split("\n")
    assert on_fill.path == HEADER
    assert re.search(r"Full<T, Context>\(.*dx\[i\]", "".join(lines[on_fill.line - 1 : on_fill.line + 1]))
    assert "```" not in on_fill.body, "Nothing has run, so no test is offered."
    assert "A maintainer can run this commit with `/retest-0size`" in summary.body

    (configs := tmp_path / "configs").mkdir()
    (configs / "linalg.txt").write_text(
        'paddle.linalg.multi_dot(list[Tensor([2, 8],"float64"),Tensor([8, 4],"float64"),], )\n'
    )
    with loop.entered(wheel_server({repository.tip: "3.0.0", pull.head: "3.1.0"})) as port:
        wheels = f"http://127.0.0.1:{port}/{{sha}}/paddlepaddle-0.0.0-{{python_tag}}-{{python_tag}}-linux_x86_64.whl"
        flags = {
            "--server": service.url,
            "--python": paddle_releases.python("3.0.0"),
            "--base-wheel-url": wheels,
            "--head-wheel-url": wheels,
            "--configs": configs,
            "--device": "cpu",
            "--work-dir": tmp_path / "runner",
        }
        with real_runner(
            tmp_path / "runner.log",
            "--no-overlay",
            *(f"{name}={value}" for name, value in flags.items()),
        ) as agent:
            github.clock.advance(minutes=10)
            command = pull.comment("/retest-0size")
            wait_for(lambda: agent.poll() is not None or has_table(pull), seconds=500)

    assert command.reactions == {"eyes"}
    assert "0-size run" in pull.next_comment().body
    _, _, base, head, *_ = (row_of(summary, "paddle.linalg.multi_dot") or summary.body).split("|")
    assert "unwritten" in base, summary.body
    assert "pass" in head
    assert "unwritten" not in head

    writes = len(github.writes)
    github.deliver(*github.deliveries)
    # A later PR's review shows that the service has got past the repeats.
    later = repository.open_pull("[Big Tensor] Another change", {"README.md": "Text\n"})
    wait_for(lambda: later.checks)
    later.next_comment()
    assert [path.rpartition("/")[2] for _, path in github.writes[writes:]] == ["comments", "check-runs"]


@pytest.mark.usefixtures("toolkit")
def test_a_cpu_runner_compiles_a_cuda_change_and_leaves_its_run_to_a_gpu(github, service, tmp_path):
    repository = github.create_repository("example/Paddle", cuda_op.TREE | cuda_op.API)
    head = cuda_op.edited(cuda_op.KERNEL, "int64_t n", "int64 n")

    with real_runner(tmp_path / "runner.log", f"--server={service.url}", "--device=cpu") as agent:
        pull = repository.open_pull("[0-size Tensor No.1] negate", head, by=MAINTAINER)
        wait_for(lambda: pull.checks)
        wait_for(lambda: "run failed" in pull.check.output["title"] or agent.poll() is not None, seconds=200)

    [error] = pull.next_inline()
    assert (error.path, error.line) == (cuda_op.KERNEL, cuda_op.line_of(head, cuda_op.KERNEL, "int64 n"))
    assert 'identifier "int64" is undefined' in error.body
    assert "A run on a GPU is queued" in pull.next_comment().body
    pull.next_notice()


def finding_and_offer(pull):
    inline = pull.next_inline()
    [finding] = [comment for comment in inline if comment.path == HEADER]
    [offer] = [comment for comment in inline if "```suggestion" in comment.body]
    return finding, offer


def suggested(offer):
    return re.search(r"```suggestion\n(.*?)\n```", offer.body, re.DOTALL)[1]


def assert_pictured(name, comment, tree):
    """The README shows this comment, under the lines that it stands on. `make pictures` draws it from that file."""
    lines = tree[comment.path].split("\n")[comment.line - 3 : comment.line]
    shown = "".join(f"+{line}\n" for line in lines)
    body = re.sub(r"<!--.*-->\n", "", comment.body)
    assert_published(f"pictures/{name}.md", f"`{comment.path}`\n\n```diff\n{shown}```\n\n{body}\n")


def without_gradient_fill(header):
    return re.sub(r"  if \(has_empty\) \{.*?return;\n  \}\n", "", header, flags=re.DOTALL)


@pytest.mark.timeout(600)
def test_a_line_that_no_test_reaches_gets_a_comment_until_the_offered_test_is_added(
    github, service, tmp_path
):
    base, head = multi_dot_pull.demo().trees()
    repository = github.create_repository("example/Paddle", base)

    def wait_for_run(pull, passed="run passed"):
        wait_for(lambda: pull.checks)
        wait_for(lambda: passed in pull.check.output["title"] or agent.poll() is not None, seconds=200)

    with real_runner(tmp_path / "runner.log", f"--server={service.url}", "--device=cpu") as agent:
        pull = repository.open_pull(TITLE, head, by=MAINTAINER)
        wait_for_run(pull)
        summary = pull.next_comment()
        on_fill, offer = finding_and_offer(pull)
        assert "0, dx[i]);" in head[HEADER].split("\n")[on_fill.line - 1]
        assert "A run confirms that no test reaches it, and that `paddle.linalg.multi_dot(" in on_fill.body
        assert "3 fixed" in summary.body
        assert "is confirmed: it fails without this change" in on_fill.body
        assert_pictured("comment.en", on_fill, head)

        lines = head[TEST].split("\n")
        lines[offer.line - 1] = suggested(offer)
        pull.push({offer.path: "\n".join(lines)}, by=MAINTAINER)
        wait_for_run(pull)

        in_chinese = repository.open_pull(TITLE, head, body="支持 0-size Tensor。", by=MAINTAINER)
        wait_for_run(in_chinese, "运行通过")
        in_chinese.next_comment()
        assert_pictured("comment.zh", finding_and_offer(in_chinese)[0], head)

        unfilled = repository.open_pull(TITLE, {HEADER: without_gradient_fill(head[HEADER])})
        wait_for(lambda: unfilled.checks)
        unfilled.next_comment(), unfilled.next_inline()
        github.clock.advance(minutes=10)
        unfilled.comment("/opwarden fix")
        wait_for(
            lambda: any("patch" in each.body for each in unfilled.comments[1:]) or agent.poll() is not None,
            seconds=300,
        )
        answer = unfilled.next_comment().body
        assert "This patch is confirmed by a run." in answer
        assert "+        Full<T, Context>(ctx, common::vectorize(grad->dims()), 0, grad);" in answer

    assert pull.check.conclusion == "success"
    assert f"Fixed in `{pull.head[:7]}`" in on_fill.body
    assert "no longer needed" in offer.body
    assert "untested" not in summary.body
