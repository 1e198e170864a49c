"""An emptiness branch returns while an output or a gradient that may be non-empty holds no values.

`Alloc` does not clear the memory that it returns. When one input is empty, the output or another input's gradient
often is not. It then holds garbage that differs from run to run. Zero is not always the right fill: an empty
product is 1, and an empty mean is NaN. When every output is empty, every gradient is all zeros.

An output that is empty must still be allocated, or reading it raises an exception.

Quiet if the branch tests that the output itself is empty, or if InferMeta gives it the shape of the empty tensor.
Also quiet if anything before the return, or a caller after it, may write the output. If its size comes from
broadcasting or a formula, the finding is only a note, and a run confirms or withdraws it.
"""

from collections import defaultdict
from collections.abc import Iterator
from enum import IntEnum

from domain.changes.change import Change
from domain.changes.example import Example
from domain.common.wording import Message, Wording
from domain.ops.kernel_guards import KernelShortcut, Omission, Size, kernel_shortcuts
from domain.results.finding import Severity
from domain.results.verdict import Verdict
from rules.rule import Claim, Hit, rule
from rules.sample_tree import SAMPLE_TREE

UNWRITTEN = Wording(
    en="This returns without writing {outputs}, which can be non-empty when {empty} is empty, and then holds "
    "garbage. {advice}",
    zh="此处直接返回而未写入 {outputs}：{empty} 为 0-size 时它仍可能非空，内容是未初始化的内存。{advice}",
)
FILL_GRADIENT = Wording(en="Fill it with zeros before returning.", zh="请在返回前填充 0。")
FILL_OUTPUT = Wording(
    en="Fill it with the op's result for empty input before returning.",
    zh="请在返回前填入该算子对 0-size 输入应有的结果。",
)
LIKEWISE = Wording(en="{advice} Do the same for {outputs}.", zh="{advice}{outputs} 也需要同样处理。")
UNALLOCATED = Wording(
    en="This returns before {outputs} is allocated, so reading it raises, even where it is empty. Call {call} first.",
    zh="此处在分配 {outputs} 之前返回：即使它是 0-size，读取时也会报错。请先调用 {call}。",
)
UNPROVEN = Wording(
    en="This returns without writing {outputs}. If that can be non-empty when {empty} is empty, fill it.",
    zh="此处直接返回而未写入 {outputs}。若 {empty} 为 0-size 时它可能非空，请填充。",
)

BAD = Example(
    """
    --- paddle/phi/kernels/impl/mv_kernel_impl.h
       dev_ctx.template Alloc<T>(out);
    +  if (x.numel() == 0 || vec.numel() == 0) return;
    """,
    given=SAMPLE_TREE,
)
GOOD = Example(
    """
    --- paddle/phi/kernels/impl/mv_kernel_impl.h
       dev_ctx.template Alloc<T>(out);
    +  if (x.numel() == 0 || vec.numel() == 0) {
    +    Full<T, Context>(dev_ctx, out->dims(), 0, out);
    +    return;
    +  }
    """,
    given=SAMPLE_TREE,
)


class Gravity(IntEnum):
    NONE = 0
    UNPROVEN = 1
    UNALLOCATED = 2
    GARBAGE = 3


@rule("output-unwritten", Severity.ERROR, bad=BAD, good=GOOD)
def check(change: Change) -> Iterator[Hit]:
    by_place: dict[tuple[str, int], list[tuple[KernelShortcut, Omission]]] = defaultdict(list)
    for kernel in kernel_shortcuts(change):
        by_place[kernel.path, kernel.guard.line] += [(kernel, o) for o in kernel.omissions() if _gravity(o)]
    for (path, line), found in by_place.items():
        if not found:
            continue
        gravity = max(_gravity(omission) for _, omission in found)
        worst = [(kernel, omission) for kernel, omission in found if _gravity(omission) is gravity]
        kernel = worst[0][0]
        fault = Verdict.UNWRITTEN_GRADIENT if kernel.op.is_backward else Verdict.UNWRITTEN_OUTPUT
        claim = Claim(kernel.guard.branch_lines, fault)
        yield Hit(path, line, _message(worst, gravity), is_note=gravity is Gravity.UNPROVEN, claim=claim)


def _gravity(omission: Omission) -> Gravity:
    if omission.is_certain and omission.size is Size.MAY_BE_FULL:
        return Gravity.GARBAGE
    if omission.is_certain and not omission.is_allocated:
        return Gravity.UNALLOCATED
    return Gravity.NONE if omission.size is Size.EMPTY else Gravity.UNPROVEN


def _message(worst: list[tuple[KernelShortcut, Omission]], gravity: Gravity) -> Message:
    kernel, first = worst[0]
    output = kernel.shown(first.output)
    if gravity is Gravity.GARBAGE:
        advice = FILL_GRADIENT() if kernel.op.is_backward else FILL_OUTPUT()
        others = dict.fromkeys(each.shown(o.output) for each, o in worst if o.output != first.output)
        advice = LIKEWISE(advice=advice, outputs=list(others)) if others else advice
        return UNWRITTEN(outputs=output, empty=kernel.shown_empty, advice=advice)
    if gravity is Gravity.UNALLOCATED:
        return UNALLOCATED(outputs=output, call=f"dev_ctx.template Alloc<T>({output})")
    return UNPROVEN(outputs=output, empty=kernel.shown_empty)
