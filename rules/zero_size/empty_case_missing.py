"""An op with several tensor inputs has 0-size tests, but not for the cases in which its new branch matters.

A test in which every tensor is empty misses two kinds of bug. One shows only if some inputs are empty and others
are not. The other shows only if an input is empty and the output is not, so that the kernel has to fill it.

Quiet if the op needs equal shapes, if nothing shows that one input can be empty without the others, or if the
tests' shapes cannot be worked out. If there is no 0-size test at all, `zero-size-untested` reports that instead.
"""

from collections.abc import Iterator

from domain.changes.change import Change
from domain.changes.example import Example
from domain.common.wording import Wording
from domain.ops.empty_tests import OpTests, op_tests
from domain.ops.kernel_guards import KernelShortcut, Size, added_handling
from domain.python.cases import Case
from domain.results.finding import Severity
from domain.results.fixes import Trait
from rules.rule import Hit, WantedTest, rule
from rules.sample_tree import SAMPLE_TREE

MISSING = Wording(
    en="The 0-size tests of {name} leave part of the new branch unchecked. Add a case with {case}.",
    zh="{name} 的 0-size 单测未完整覆盖新增分支，请补充以下情形：{case}。",
)
MIXED = Wording(en="some inputs empty and others not", zh="部分输入为 0-size、其余输入非空")
FULL_OUTPUT = Wording(en="an empty input with a non-empty output", zh="输入为 0-size、输出非空")

_CHANGE = """
    --- paddle/phi/kernels/impl/mv_kernel_impl.h
       dev_ctx.template Alloc<T>(out);
    +  if (x.numel() == 0 || vec.numel() == 0) {
    +    Full<T, Context>(dev_ctx, out->dims(), 0, out);
    +    return;
    +  }
    --- test/legacy_test/test_mv_op.py
    +class TestMvOp_ZeroSize(TestMvOp):
    +    def init_shape(self):
    +        self.x_shape = (5, 0)
    +        self.vec_shape = (0,)
    """
BAD = Example(_CHANGE, given=SAMPLE_TREE)
GOOD = Example(
    _CHANGE
    + """+class TestMvOp_ZeroRows(TestMvOp):
    +    def init_shape(self):
    +        self.x_shape = (0, 100)
    +        self.vec_shape = (100,)
    """,
    given=SAMPLE_TREE,
)


@rule("empty-case-missing", Severity.WARNING, bad=BAD, good=GOOD)
def check(change: Change) -> Iterator[Hit]:
    by_op: dict[OpTests, list[KernelShortcut]] = {}
    for kernel in added_handling(change):
        by_op.setdefault(op_tests(change, kernel.op), []).append(kernel)
    for tests, kernels in by_op.items():
        added = next((test for test in tests.edited if test.has_empty_array), None)
        if added is None or tests.is_in_doubt or not tests.empty_cases:
            continue
        line = min(added.lines & change.files[added.path].added.keys())
        if any(map(_allows_mixing, kernels)) and not any(map(_may_be_mixed, tests.empty_cases)):
            message, wanted = MISSING(name=tests.name, case=MIXED()), WantedTest(trait=Trait.MIXED)
            yield Hit(added.path, line, message, wanted_test=wanted, topic=tests.mixed_case_topic)
        forward = [kernel for kernel in kernels if not kernel.op.is_backward]
        if any(map(_fills_output, forward)) and not any(map(_may_have_full_output, tests.empty_cases)):
            message = MISSING(name=tests.name, case=FULL_OUTPUT())
            yield Hit(added.path, line, message, wanted_test=WantedTest(trait=Trait.FULL_OUTPUT))


def _allows_mixing(kernel: KernelShortcut) -> bool:
    shapes = kernel.shapes
    if not shapes.is_known or not shapes.has_several_inputs or shapes.needs_equal_shapes:
        return False
    return shapes.broadcasts or kernel.tests_either_input or (kernel.op.is_backward and _fills_output(kernel))


def _fills_output(kernel: KernelShortcut) -> bool:
    return any(kernel.size_of(output) is Size.MAY_BE_FULL for output in kernel.shortcut.fills)


def _may_be_mixed(case: Case) -> bool:
    return not all(input.array.is_empty for input in case.inputs)


def _may_have_full_output(case: Case) -> bool:
    return not case.outputs or not all(output.is_empty for output in case.outputs)
