"""The description or a run says that cases fail in torch, and they are not in `torch_error_skip.txt`.

In accuracy mode torch runs first, and if it raises, Paddle is never run. Such a case fails in every later
regression run and tells nothing about Paddle. The skip list matches whole lines, letter for letter.

Quiet if the cases are on the list. If the description does not say which lines fail, the rule is quiet when the PR
changes the list, or when the list already has lines of those APIs. It is then also quiet if the PR corrects a
conversion rule, an input or an invalid config.
"""

from collections.abc import Iterator

from domain.changes.change import Change
from domain.changes.example import Example
from domain.changes.placement import TORCH_ERROR_SKIP
from domain.common.wording import Wording
from domain.configs.apis import changed_apis
from domain.configs.description import calls_configs_invalid, logged_torch_errors, torch_failure_claim
from domain.configs.edits import list_edits, moved_lines, unread_lists
from domain.configs.grammar import api_of
from domain.configs.harness import mends_torch_side
from domain.results.finding import Severity, Snippet
from domain.results.observations import Observations
from domain.results.verdict import Reason
from rules.configs.sample_tree import API_TEST
from rules.rule import Hit, run_rule

MAX_SHOWN_CONFIGS = 20

NOT_LISTED = Wording(
    en="Torch fails on configs of {apis} that are not in this list ({count} in all), so every accuracy run "
    "will fail on them before it reaches Paddle. Add them here.",
    zh="{apis} 有 {count} 条配置在 torch 侧报错，但不在此列表中，每次精度测试都会在运行 Paddle 之前失败。"
    "请将它们加入此文件。",
)
CLAIMED = Wording(
    en="The description says {claim}, but this list is unchanged. A case that torch cannot run fails every "
    "accuracy run before it reaches Paddle, so add its exact line here.",
    zh="PR 描述提到 {claim}，但此列表没有改动。torch 跑不了的配置会让每次精度测试在运行 Paddle 之前就失败，"
    "请将它们原样加入此文件。",
)

_NEW_CASE = """
    --- tester/api_config/8_big_tensor/big_tensor_1_8.txt
    +paddle.argsort(Tensor([3000000000],"float16"), )
"""
_DESCRIPTION = "Paddle now sorts this size. The case still ends in a torch error."
BAD = Example(_NEW_CASE, body=_DESCRIPTION, given=API_TEST)
GOOD = Example(
    _NEW_CASE
    + """\
    --- tester/api_config/torch_error_skip.txt
    +paddle.argsort(Tensor([3000000000],"float16"), )
    """,
    body=_DESCRIPTION,
    given=API_TEST,
)


@run_rule("torch-error-not-skipped", Severity.WARNING, bad=BAD, good=GOOD, needs=None)
def check(change: Change | None, observations: Observations) -> Iterator[Hit]:
    if change is None:
        return
    measured = [case.config for case in observations.cases if case.reason is Reason.TORCH_ERROR]
    claim = torch_failure_claim(change)
    failing = measured if mends_torch_side(change) else [*measured, *logged_torch_errors(change)]
    if not (claim or failing) or TORCH_ERROR_SKIP not in change.head:
        return
    if failing:
        yield from _unlisted(change, failing, measured)
    elif claim and _is_unanswered(change):
        yield Hit(TORCH_ERROR_SKIP, None, CLAIMED(claim=claim))


def _unlisted(change: Change, failing: list[str], measured: list[str]) -> Iterator[Hit]:
    skipped = {line.strip() for line in change.head.lines(TORCH_ERROR_SKIP)}
    removed = {
        line for edit in list_edits(change) if edit.path != TORCH_ERROR_SKIP for line in edit.removed.values()
    }
    gone = removed - moved_lines(change)
    if missing := [line for line in dict.fromkeys(failing) if line not in skipped and line not in gone]:
        message = NOT_LISTED(apis=sorted({line.partition("(")[0] for line in missing}), count=len(missing))
        snippet = Snippet("\n".join(missing[:MAX_SHOWN_CONFIGS]))
        yield Hit(TORCH_ERROR_SKIP, None, message, snippet=snippet, is_measured=missing[0] in measured)


def _is_unanswered(change: Change) -> bool:
    if change.touches(TORCH_ERROR_SKIP) or mends_torch_side(change):
        return False
    may_remove = unread_lists(change) or any(edit.removed for edit in list_edits(change))
    if may_remove and calls_configs_invalid(change):
        return False
    listed = {api_of(line) for line in change.head.lines(TORCH_ERROR_SKIP)}
    apis = changed_apis(change)
    return not listed.issuperset(apis) if apis else bool(unread_lists(change))
