"""A forward kernel gains a branch for empty tensors, and the op's gradient kernel has none.

Once forward accepts an empty tensor, training reaches the gradient kernel with it. Paddle needed a string of
follow-up PRs for this.

Quiet if the gradient kernel has such a branch on any backend, or calls a kernel or helper that has one. Also quiet
if a test checks the gradient of an empty input, and some dimension in that test is not 0. If the new branch is in a
helper that several ops share, only the ops that the PR names or tests are reported. A run withdraws the warning if
backward works on the empty cases.
"""

import re
from collections.abc import Iterator

from domain.changes.change import Change
from domain.changes.example import Example
from domain.common.wording import Wording
from domain.configs.grammar import try_parse
from domain.ops.definitions import Op
from domain.ops.empty_tests import op_tests
from domain.ops.kernel_guards import KernelShortcut, added_handling
from domain.ops.kernels import kernels_of
from domain.ops.reach import kernel_uses
from domain.python.cases import Case
from domain.results.finding import Severity
from domain.results.observations import Observations
from rules.measuring import withdrawn
from rules.rule import Hit, run_rule
from rules.sample_tree import SAMPLE_TREE

UNGUARDED = Wording(
    en="Forward now handles empty tensors, but {function} has no such branch, and backward will reach it. "
    "Guard it in {paths}, and fill non-empty gradients with zeros.",
    zh="前向已处理 0-size，但 {function} 没有对应分支，反向时会带着 0-size 进入。"
    "请在 {paths} 中补上，并把非空的梯度填 0。",
)
BACKWARD_WORKS = Wording(
    en="forward and backward of {name} passed on every empty case that ran, such as {case}",
    zh="{name} 的前向与反向在已运行的全部 0-size 用例上均通过，例如 {case}",
)

_FORWARD = """
    --- paddle/phi/kernels/impl/mv_kernel_impl.h
       dev_ctx.template Alloc<T>(out);
    +  if (out->numel() == 0) return;
    """
BAD = Example(_FORWARD, given=SAMPLE_TREE)
GOOD = Example(
    _FORWARD
    + """--- paddle/phi/kernels/cpu/mv_grad_kernel.cc
       if (dvec) dev_ctx.template Alloc<T>(dvec);
    +  if (out_grad.numel() == 0) {
    +    if (dvec) Full<T, Context>(dev_ctx, dvec->dims(), 0, dvec);
    +    return;
    +  }
    """,
    given=SAMPLE_TREE,
)


@run_rule("backward-unguarded", Severity.WARNING, bad=BAD, good=GOOD, needs=None)
def check(change: Change | None, observations: Observations) -> Iterator[Hit]:
    if change is None:
        return
    first_guards: dict[Op, KernelShortcut] = {}
    for forward in added_handling(change):
        backward = None if forward.op.is_backward else forward.op.backward
        if backward and forward.change.is_first and _is_meant(change, forward):
            first_guards.setdefault(backward, forward)
    for backward, forward in first_guards.items():
        kernels, tests = kernels_of(backward), op_tests(change, forward.op)
        entries = [kernel.entry for kernel in kernels if kernel.entry]
        if not kernels or len(entries) < len(kernels) or any(map(_checks_gradient, tests.empty_cases)):
            continue
        if any(kernel.called_with(backward).is_guarded for kernel in kernels):
            continue
        paths = list(dict.fromkeys(entry.path for entry in entries))
        hit = Hit(forward.path, forward.guard.line, UNGUARDED(function=entries[0].name, paths=paths))
        case = _proof_of_backward(observations, tests.apis)
        yield withdrawn(hit, BACKWARD_WORKS(name=tests.name, case=case)) if case else hit


def _is_meant(change: Change, forward: KernelShortcut) -> bool:
    """Whether the PR is about this op, and not just about a helper that the op calls."""
    if len({use.op.forward for use in kernel_uses(change.head, forward.guard.function)}) == 1:
        return True
    tests = op_tests(change, forward.op)
    names = {tests.name, *(api.rpartition(".")[2] for api in tests.apis[:1])}
    return not names.isdisjoint(re.findall(r"\w+", change.title)) or any(
        t.has_empty_array for t in tests.edited
    )


def _checks_gradient(case: Case) -> bool:
    """With nothing but zeros in its shapes, a case misses the usual one: an empty batch of ordinary items."""
    has_other_extents = any(any(input.array.known_extents) for input in case.inputs)
    return has_other_extents and any(input.has_gradient_checked for input in case.inputs)


def _proof_of_backward(observations: Observations, apis: tuple[str, ...]) -> str | None:
    """A passing empty case that has gradients, provided that none of these APIs' cases fails."""
    cases = [case for case in observations.cases if case.subject in apis and not case.is_control]
    if any(case.is_failing for case in cases):
        return None
    for case in cases:
        call = try_parse(case.config) if case.is_passing else None
        if call and any(tensor.numel == 0 and "float" in tensor.dtype for tensor in call.tensors):
            return case.config
    return None
