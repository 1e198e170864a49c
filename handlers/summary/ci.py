"""The part of a PR's summary that says whose fault each failed CI job is."""

from collections.abc import Sequence
from urllib.parse import quote

from domain.common.wording import Language, Message, Wording, code_span
from handlers.ci.triage import MIN_OTHER_AUTHORS, Blame, Failure
from handlers.markdown import bullets, paragraphs

CI_BYTES = 5_000
MAX_URL_CHARACTERS = 300
# Paddle's workflow for `/re-run`, which obeys only the PR's author.

HEADING = Wording(en="**Failed CI**", zh="**失败的 CI**")
WAITS = Wording(en="waits for an approval.", zh="在等待 approval。")
ON_BRANCH = Wording(en="fails the same way on {branch}.", zh="在 {branch} 上以同样的错误失败。")
ON_BRANCH_SOMEHOW = Wording(
    en="fails on {branch} too. The errors were not compared.", zh="在 {branch} 上也失败，未对比两者的错误。"
)
MENDED = Wording(
    en="failed on {branch} too, and passes there now.", zh="此前在 {branch} 上也失败，现已恢复。"
)
SHARED = Wording(
    en="fails the same way on {count} other PRs.", zh="在另外 {count} 个 PR 上以同样的错误失败。"
)
OWN = Wording(en="is probably this PR's.", zh="很可能由本 PR 引起。")
OWN_BESIDE_BRANCH = Wording(
    en="is probably this PR's: it fails on {branch} too, but with other errors.",
    zh="很可能由本 PR 引起：在 {branch} 上虽也失败，但错误不同。",
)
OWN_OR_BRANCH = Wording(
    en="may be this PR's. It fails on {branch} too, but the logs do not show that the cause is the same.",
    zh="可能由本 PR 引起。它在 {branch} 上也失败，但日志无法表明原因相同。",
)
CANCELLED = Wording(en="was cancelled.", zh="已被取消。")
OWN_OR_SHARED = Wording(
    en="may be this PR's. It fails on {count} other PRs too, but the errors could not be compared.",
    zh="可能由本 PR 引起。它在另外 {count} 个 PR 上也失败，但无法对比错误。",
)
SAME_ERROR = Wording(en="The error is as above.", zh="错误同上。")
RERUN = Wording(
    en="Running {jobs} again may help. The author can comment `/re-run all-failed`.",
    zh="重新运行 {jobs} 可能会通过，作者可评论 `/re-run all-failed`。",
)


def ci_section(failures: Sequence[Failure], branch: str, can_rerun: bool, language: Language) -> str:
    if not failures:
        return ""
    lines, last_error = [], ""
    for failure in sorted(failures, key=lambda each: (each.blame is not Blame.OWN, each.error)):
        error = SAME_ERROR().render(language) if failure.error == last_error else code_span(failure.error)
        verdict = _verdict(failure, branch).render(language)
        lines.append(" ".join([_job(failure), verdict, *([error] if failure.error else [])]))
        last_error = failure.error
    jobs = list(dict.fromkeys(failure.outcome.name for failure in failures if _may_pass_again(failure)))
    return paragraphs(
        HEADING().render(language),
        bullets(lines, CI_BYTES, language),
        RERUN(jobs=jobs).render(language) if jobs and can_rerun else "",
    )


def _job(failure: Failure) -> str:
    name, url = code_span(failure.outcome.name), failure.outcome.url
    is_linkable = url.startswith("https://") and len(url) <= MAX_URL_CHARACTERS
    return f"[{name}]({quote(url, safe=':/?=&#%')})" if is_linkable else name


def _verdict(failure: Failure, branch: str) -> Message:
    if failure.blame is Blame.OWN:
        if failure.is_compared:
            return OWN_BESIDE_BRANCH(branch=branch)
        if failure.fails_on_branch:
            return OWN_OR_BRANCH(branch=branch)
        return OWN_OR_SHARED(count=failure.others) if failure.others >= MIN_OTHER_AUTHORS else OWN()
    wordings = {
        Blame.APPROVAL: WAITS,
        Blame.BRANCH: ON_BRANCH if failure.is_compared else ON_BRANCH_SOMEHOW,
        Blame.MENDED: MENDED,
        Blame.SHARED: SHARED,
        Blame.CANCELLED: CANCELLED,
    }
    return wordings[failure.blame](branch=branch, count=failure.others)


def _may_pass_again(failure: Failure) -> bool:
    has_timed_out = failure.outcome.result == "timed_out" and failure.blame is Blame.OWN
    # The workflow can start only jobs of GitHub Actions.
    return failure.outcome.job is not None and (
        failure.blame in (Blame.MENDED, Blame.SHARED, Blame.CANCELLED) or has_timed_out
    )
