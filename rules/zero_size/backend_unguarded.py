"""One backend's kernel comes to handle an empty tensor, and the same kernel on another backend does not.

The op then behaves differently on each device. XPU is forgotten most often, because few authors can run it. A
branch in the other backend does not count if the same empty tensor never leads into it, or if it returns without
writing an output that the changed kernel fills.

Quiet if the backends share an `impl/` header or one registration, or if the other kernel calls a function that has
the branch. It is only a note if just oneDNN, sparse, selected-rows, stride or custom-device kernels lack the
branch. Outside the 0-size campaign, the same goes for the CPU kernel if the new branch fills nothing, because such
a branch usually only avoids an empty GPU launch.
"""

from collections.abc import Iterator

from domain.changes.change import Change
from domain.changes.example import Example
from domain.changes.title import ZERO_SIZE
from domain.common.wording import Wording
from domain.ops.kernel_guards import KernelShortcut, Size, added_handling
from domain.ops.siblings import MINOR_BACKENDS, Sibling, siblings_of
from domain.results.finding import Severity
from rules.rule import Hit, rule
from rules.sample_tree import SAMPLE_TREE

UNGUARDED = Wording(
    en="{kernel} now handles empty tensors here, but not on {backends}. Add the same branch in {paths}.",
    zh="{kernel} 在此处理了 0-size，但 {backends} 上没有。请在 {paths} 中补上同样的分支。",
)
UNFILLED = Wording(
    en="{kernel} now fills {output} here when {empty} is empty, but on {backends} it returns without writing it. "
    "Add the same fill in {paths}.",
    zh="{empty} 为 0-size 时，{kernel} 在此处填充了 {output}，但 {backends} 上直接返回而未写入。"
    "请在 {paths} 中补上同样的填充。",
)

_GUARD = """
    --- paddle/phi/kernels/%s
       if (dvec) dev_ctx.template Alloc<T>(dvec);
    +  if (vec.numel() == 0) return;"""
BAD = Example(_GUARD % "cpu/mv_grad_kernel.cc", given=SAMPLE_TREE)
GOOD = Example(_GUARD % "gpu/mv_grad_kernel.cu" + _GUARD % "cpu/mv_grad_kernel.cc", given=SAMPLE_TREE)


@rule("backend-unguarded", Severity.WARNING, bad=BAD, good=GOOD)
def check(change: Change) -> Iterator[Hit]:
    reported: set[tuple[str, Wording]] = set()
    for ours in added_handling(change):
        if ours.op.order > 1 or not ours.shortcut.exits:
            continue
        for hit in _hits(change, ours):
            if (subject := (ours.use.route.registration.kernel, hit.message.wording)) not in reported:
                reported.add(subject)
                yield hit


def _hits(change: Change, ours: KernelShortcut) -> Iterator[Hit]:
    siblings = siblings_of(ours)
    only_avoids_a_launch = not change.is_in(ZERO_SIZE) and not ours.shortcut.fills
    minor = MINOR_BACKENDS | ({"cpu"} if only_avoids_a_launch else set())
    if unguarded := [sibling for sibling in siblings if not sibling.is_guarded]:
        yield _hit(ours, UNGUARDED, unguarded, minor)
    for output in ours.change.new_fills:
        unfilled = [sibling for sibling in siblings if sibling.leaves_unwritten(output)]
        if unfilled and ours.size_of(output) is not Size.EMPTY:
            yield _hit(ours, UNFILLED, unfilled, minor, output=ours.shown(output), empty=ours.shown_empty)


def _hit(
    ours: KernelShortcut, wording: Wording, lacking: list[Sibling], minor: set[str], **values: str | list[str]
) -> Hit:
    major = [sibling for sibling in lacking if sibling.kernel.backend not in minor]
    message = wording(
        kernel=ours.use.route.registration.kernel,
        backends=list(dict.fromkeys(sibling.kernel.backend for sibling in major or lacking)),
        paths=list(dict.fromkeys(sibling.path for sibling in major or lacking)),
        **values,
    )
    return Hit(ours.path, ours.guard.line, message, is_note=not major)
