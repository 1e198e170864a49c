"""A config is rewritten to another dtype.

That makes a failure go away without explaining it, and the old dtype is no longer tested. A float16 mismatch
calls for a fix, a tolerance or, if torch is at fault, the skip list.

Quiet if the old configs move to another list, or if as many configs as before have the old dtypes. Also quiet if
the new dtype is narrower and the description blames memory. A change between a float and another kind of dtype is
accepted if the description calls the configs invalid.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from domain.changes.change import Change
from domain.changes.example import Example
from domain.common.wording import Wording
from domain.configs.call import Call
from domain.configs.description import calls_configs_invalid, mentions_out_of_memory
from domain.configs.edits import ListEdit, list_edits, moved_lines, written_calls
from domain.configs.grammar import api_of, try_parse
from domain.results.finding import Severity
from rules.configs.sample_tree import API_TEST
from rules.rule import Hit, rule

MAX_CANDIDATES = 20  # For the dtypes that a line had before.

CHANGED = Wording(
    en="Configs of {api} go from {old} to {new}, so the old dtype is no longer tested. If it failed, fix "
    "Paddle, set a tolerance in `base_config.yaml` or, where torch is at fault, use `torch_error_skip.txt`.",
    zh="{api} 的配置从 {old} 改成了 {new}，原 dtype 将不再被测试。如果原配置不通过，请修复 Paddle、"
    "在 `base_config.yaml` 中设置容差，或在问题出在 torch 时加入 `torch_error_skip.txt`。",
)

_OLD = """
    --- tester/api_config/8_big_tensor/big_tensor_1_8.txt
    -paddle.flip(Tensor([600000000, 6],"float16"), 0, )
"""
BAD = Example(_OLD + '    +paddle.flip(Tensor([400000000, 6],"float32"), 0, )', given=API_TEST)
GOOD = Example(_OLD + '    +paddle.flip(Tensor([400000000, 6],"float16"), 0, )', given=API_TEST)


@rule("config-dtype-changed", Severity.NOTE, bad=BAD, good=GOOD)
def check(change: Change) -> Iterator[Hit]:
    noted: set[str] = set()  # The same edit is often made in several lists.
    for edit in list_edits(change):
        if edit.is_record_of_a_run:
            continue
        for number, api, old, new in _changed_dtypes(change, edit, edit.rewritten_apis - noted):
            if api not in noted and not _has_good_reason(change, old, new):
                noted.add(api)
                yield Hit(edit.path, number, CHANGED(api=api, old=old, new=new))


def _changed_dtypes(change: Change, edit: ListEdit, apis: set[str]) -> Iterator[tuple[int, str, str, str]]:
    """Lines are not paired, since shapes and arguments often change along with the dtype."""
    if not apis:
        return
    moved = moved_lines(change)
    removed = (
        try_parse(line) for line in edit.removed.values() if api_of(line) in apis and line not in moved
    )
    before = Counter(_signature(call) for call in removed if call)
    written = [(number, _signature(call)) for number, call in written_calls(change, edit)]
    after = Counter(signature for _, signature in written)
    lost: dict[tuple[str, int], list[tuple[str, ...]]] = defaultdict(list)
    for (api, dtypes), _ in (before - after).most_common():
        lost[api, len(dtypes)].append(dtypes)
    gained = after - before
    for number, (api, dtypes) in written:
        if gained.pop((api, dtypes), 0) and (candidates := lost[api, len(dtypes)][:MAX_CANDIDATES]):
            nearest = min((_differences(old, dtypes) for old in candidates), key=len)
            yield from ((number, api, old, new) for old, new in nearest)


def _signature(call: Call) -> tuple[str, tuple[str, ...]]:
    return call.api, tuple(tensor.dtype for tensor in call.tensors)


def _differences(before: tuple[str, ...], after: tuple[str, ...]) -> list[tuple[str, str]]:
    return [(old, new) for old, new in zip(before, after, strict=True) if old != new]


def _has_good_reason(change: Change, old: str, new: str) -> bool:
    if ("float" in old) != ("float" in new):
        return calls_configs_invalid(change)
    return _bits(new) < _bits(old) and mentions_out_of_memory(change)


def _bits(dtype: str) -> int:
    digits = re.search(r"\d{1,3}", dtype)
    return int(digits[0]) if digits else 8
