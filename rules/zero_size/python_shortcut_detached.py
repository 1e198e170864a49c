"""A Python API answers empty input with a freshly made tensor, which cuts the autograd graph.

`paddle.empty` and `paddle.zeros` know nothing of the input, so `backward()` leaves its `grad` as None, or
raises. Handle the case in the kernel, or compute the result from the input.

The rule follows the API as it runs in eager mode, through its nested functions and helpers. Quiet if the API
returns the input or something computed from it, or if the result is an integer or a boolean. Also quiet if its ops
have no gradient, or if base had the same fault. It is only a note if the result is still linked to some of the
inputs.
"""

import ast
from collections.abc import Iterator

from domain.changes.change import Change
from domain.changes.example import Example
from domain.common.wording import Wording
from domain.ops.reach import ops_of_api
from domain.python.api_values import Place
from domain.python.edits import ApiEdit
from domain.python.modules import dotted
from domain.python.shortcuts import line_in, shortcut_edits
from domain.results.finding import Severity
from rules.rule import Hit, rule
from rules.sample_tree import SAMPLE_TREE

DETACHED = Wording(
    en="{call} makes a tensor with no link to {input}, so backward gives it no gradient. Handle the empty case "
    "in the kernel, or compute the result from the input.",
    zh="{call} 新建的 Tensor 与 {input} 不在同一计算图中，反向得不到梯度。"
    "请在 kernel 中处理 0-size，或由输入计算出结果。",
)
PARTLY_DETACHED = Wording(
    en="For empty input the result is not computed from {input}, so backward gives it no gradient, where the "
    "op would give zeros. Handle the empty case in the kernel, or compute the result from every input.",
    zh="输入为 0-size 时，结果不是由 {input} 计算得到的，反向得不到它的梯度，而算子本应给出全 0 梯度。"
    "请在 kernel 中处理 0-size，或让每个输入都参与计算。",
)

_SHORTCUT = """
    --- python/paddle/tensor/linalg.py
    +    if vec.size == 0:
    +        return %s
         return _C_ops.mv(x, vec)
    """
BAD = Example(_SHORTCUT % "paddle.zeros([x.shape[0]], x.dtype)", given=SAMPLE_TREE)
GOOD = Example(_SHORTCUT % "(x * vec).sum(axis=1)", given=SAMPLE_TREE)


@rule("python-shortcut-detached", Severity.WARNING, bad=BAD, good=GOOD)
def check(change: Change) -> Iterator[Hit]:
    by_maker: dict[tuple[ApiEdit, Place], set[str]] = {}
    for edit in shortcut_edits(change):
        if maker := edit.newly_detached:
            by_maker.setdefault((edit.api, maker), set()).add(edit.shortcut.tensor)
        elif dropped := sorted(edit.newly_dropped_arguments & _with_gradient(change, edit.api)):
            line = line_in(change, edit.api.path, edit.shortcut.fork.place)
            yield Hit(edit.api.path, line, PARTLY_DETACHED(input=dropped), is_note=True)
    for (api, maker), tensors in by_maker.items():
        ops = ops_of_api(change, api)
        if not ops or any(op.backward for op in ops):
            assert isinstance(maker.node, ast.Call)
            message = DETACHED(call=dotted(maker.node.func).lstrip("."), input=sorted(tensors))
            yield Hit(api.path, line_in(change, api.path, maker), message)


def _with_gradient(change: Change, api: ApiEdit) -> set[str]:
    """The inputs that the API's own op has a gradient for."""
    backwards = (op.backward for op in ops_of_api(change, api) if op.name == api.function.name)
    return {
        slot.name.removesuffix("_grad") for backward in backwards if backward for slot in backward.outputs
    }
