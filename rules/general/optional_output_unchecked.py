"""New code dereferences an optional output or a gradient on a path where it can be null.

Paddle passes a null pointer for an output that the op's YAML calls `optional`, and for the gradient of an input
with `stop_gradient` set. The op then crashes, but only for the users who set that. Passing the pointer to a helper
is reported too, if that helper always dereferences it.

Quiet in a kernel with only one gradient, because Paddle never calls it without that gradient. Also quiet under a
test of an optional input or of a switch, which may imply that the pointer is set, and if the function already
crashed on a null pointer before the change.
"""

from collections.abc import Iterator

from domain.changes.change import Change
from domain.changes.example import Example
from domain.common.wording import Wording
from domain.cpp.edits import edited_kernels, infermeta_edits
from domain.fixes.null_checks import edits_testing
from domain.ops.nullable import new_null_uses
from domain.results.finding import Severity
from domain.results.fixes import Fix
from rules.rule import Hit, rule
from rules.sample_tree import SAMPLE_TREE

OPTIONAL = Wording(
    en="{name} is `optional` in the op's YAML, so it can be null, and this line then crashes. Check for null first.",
    zh="{name} 在算子 YAML 中声明为 `optional`，可能是空指针，此处会崩溃。请先判空。",
)
FROZEN = Wording(
    en="{name} is null when its input has `stop_gradient` set, and this line then crashes. Check for null first.",
    zh="对应输入设置 `stop_gradient` 时 {name} 是空指针，此处会崩溃。请先判空。",
)

_GUARD = """
    --- paddle/phi/kernels/cpu/mv_grad_kernel.cc
       if (dvec) dev_ctx.template Alloc<T>(dvec);
    +  if (%sdvec->numel() == 0) return;
    """
BAD = Example(_GUARD % "", given=SAMPLE_TREE)
GOOD = Example(_GUARD % "dvec && ", given=SAMPLE_TREE)


@rule("optional-output-unchecked", Severity.ERROR, bad=BAD, good=GOOD)
def check(change: Change) -> Iterator[Hit]:
    for edit in (*edited_kernels(change), *infermeta_edits(change)):
        for use in new_null_uses(change, edit):
            message = (FROZEN if use.is_gradient else OPTIONAL)(name=use.output)
            edits = edits_testing(change.head, edit.function, use.output, change.added_to(edit.file.path))
            yield Hit(edit.file.path, use.line, message, fix=Fix(edits) if edits else None)
