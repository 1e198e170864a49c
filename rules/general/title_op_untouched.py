"""A campaign PR touches nothing of any op or API that its title names.

It was pushed from the wrong branch, or its title was copied from another PR. The task would be recorded as done.

Quiet if one of the names is in a changed path or line, or if the API is built on an op that the change touches.
Also quiet if the change edits C++ or library code that leads to no op, because any op may use such code.
"""

from collections.abc import Iterator

from domain.changes.change import Change
from domain.changes.example import Example
from domain.common.wording import Wording
from domain.ops.named import concerns, is_paddle, names_in_title
from domain.ops.touched import has_untraced_code, touched_ops
from domain.results.finding import Severity
from rules.rule import Hit, rule
from rules.sample_tree import SAMPLE_TREE

UNTOUCHED = Wording(
    en="The title names {names}, and the change touches nothing of that. Check the title, and the branch "
    "that was pushed.",
    zh="标题中是 {names}，但改动与之无关。请检查标题以及推送的分支是否正确。",
)
TOUCHES_OTHERS = Wording(
    en="The title names {names}, but the change touches {others}. Check the title, and the branch that was "
    "pushed.",
    zh="标题中是 {names}，但改动涉及的是 {others}。请检查标题以及推送的分支是否正确。",
)

_GUARD = """
    --- paddle/phi/kernels/impl/mv_kernel_impl.h
       dev_ctx.template Alloc<T>(out);
    +  if (out->numel() == 0) return;
    """
BAD = Example(_GUARD, "[0-size Tensor No.1] Add 0-size Tensor support for paddle.kron", given=SAMPLE_TREE)
GOOD = Example(_GUARD, "[0-size Tensor No.1] Add 0-size Tensor support for paddle.mv", given=SAMPLE_TREE)


@rule("title-op-untouched", Severity.WARNING, bad=BAD, good=GOOD)
def check(change: Change) -> Iterator[Hit]:
    # PaddleAPITest's harness names an API far from the lines that handle it.
    if not (change.campaign and change.files and is_paddle(change.head)) or change.unread:
        return
    names = names_in_title(change)
    if names and not any(concerns(change, name) for name in names) and not has_untraced_code(change):
        others = [op.name for op in touched_ops(change)]
        yield Hit(
            "", None, (TOUCHES_OTHERS if others else UNTOUCHED)(names=names, others=others), key="title"
        )
