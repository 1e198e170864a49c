"""An added big-tensor config has no tensor of 2^31 elements.

Below that size every index fits in 32 bits, so the config passes whether or not the kernel overflows. This
often happens when a shape is shrunk to fit in memory.

Quiet if the output may be that large. That can happen by broadcasting or joining, through a size among the
arguments, or in an API such as `matmul` or `tile`. Also quiet in lists of invalid configs.
"""

from collections.abc import Iterator

from domain.changes.change import Change
from domain.changes.example import Example
from domain.changes.placement import Kind
from domain.common.wording import Wording
from domain.configs.edits import list_edits, written_calls
from domain.configs.sizes import stays_small
from domain.results.finding import Severity
from rules.configs.sample_tree import API_TEST
from rules.rule import Hit, rule

TOO_SMALL = Wording(
    en="The largest tensor here has {count:,} elements, fewer than 2^31, so this config cannot show a 32-bit "
    "overflow. Enlarge a dimension, or say what else it is meant to test.",
    zh="该配置中最大的 Tensor 只有 {count:,} 个元素，不足 2^31，测不出 32 位溢出。"
    "请增大某个维度，或说明它要验证的其他问题。",
)

_LIST = "--- tester/api_config/8_big_tensor/big_tensor_1_8.txt\n"
BAD = Example(_LIST + '+paddle.triu(Tensor([40000, 40000],"float16"), )', given=API_TEST)
GOOD = Example(_LIST + '+paddle.triu(Tensor([47000, 47000],"float16"), )', given=API_TEST)


@rule("big-tensor-too-small", Severity.NOTE, bad=BAD, good=GOOD)
def check(change: Change) -> Iterator[Hit]:
    placement = change.conventions.placement
    noted: set[str] = set()  # The same line is often added to several lists.
    for edit in list_edits(change):
        kind = placement.kind_of_list(edit.path) or placement.kind_of_report(edit.path)
        if kind is not Kind.BIG_TENSOR or edit.is_record_of_a_run or "_invalid" in edit.path:
            continue
        for number, call in written_calls(change, edit):
            if stays_small(call) and edit.added[number] not in noted:
                noted.add(edit.added[number])
                yield Hit(edit.path, number, TOO_SMALL(count=max(tensor.numel for tensor in call.tensors)))
