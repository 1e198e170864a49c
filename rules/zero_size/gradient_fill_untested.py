"""A gradient kernel fills a gradient for empty input, and no test checks the values that it writes.

The fill matters only when the gradient itself is not empty, that is, when one input is empty and another is
not. A test whose inputs are all empty passes just as well without the fill.

Quiet if a test, or a `check_grad` that it inherits, has a non-empty input beside an empty one. Also quiet if the
branch only allocates, if the gradient is always empty there, or if the tests' shapes cannot be worked out. A run
never withdraws this warning, because the line of the fill also runs when the gradient is empty.
"""

from collections.abc import Iterator
from functools import partial

from domain.changes.change import Change
from domain.changes.example import Example
from domain.common.wording import Wording
from domain.cpp.syntax import first_line, line_span
from domain.ops.empty_tests import OpTests, op_tests
from domain.ops.kernel_guards import Size, gains_support, kernel_shortcuts
from domain.python.cases import Case, Input
from domain.results.finding import Severity
from domain.results.fixes import Trait
from rules.rule import Claim, Hit, WantedTest, rule
from rules.sample_tree import SAMPLE_TREE

UNTESTED = Wording(
    en="No test checks this fill. That takes an empty input beside a non-empty {input} whose gradient is "
    "compared by value. {advice}",
    zh="单测覆盖不到此处的梯度填充：需要某个输入为 0-size 而 {input} 非空，并校验其梯度的数值。{advice}",
)
ADD_TO = Wording(en="Add such a case to {path}.", zh="请在 {path} 中补充这样的用例。")
ADD_ANY = Wording(en="Add such a case.", zh="请补充这样的用例。")

_FILL = """
    --- paddle/phi/kernels/cpu/mv_grad_kernel.cc
       if (dvec) dev_ctx.template Alloc<T>(dvec);
    +  if (x.numel() == 0) {
    +    if (dvec) Full<T, Context>(dev_ctx, dvec->dims(), 0, dvec);
    +    return;
    +  }
    --- test/legacy_test/test_mv_op.py
    +class TestMvOp_ZeroSize(TestMvOp):
    +    def init_shape(self):
    +        self.x_shape = %s
    +        self.vec_shape = %s
    """
BAD = Example(_FILL % ("(5, 0)", "(0,)"), given=SAMPLE_TREE)
GOOD = Example(_FILL % ("(0, 100)", "(100,)"), given=SAMPLE_TREE)


@rule("gradient-fill-untested", Severity.WARNING, bad=BAD, good=GOOD)
def check(change: Change) -> Iterator[Hit]:
    reported: set[str] = set()
    for kernel in kernel_shortcuts(change):
        if not kernel.op.is_backward or not gains_support(change, kernel.change.edit):
            continue
        for gradient, fill in kernel.change.new_fills.items():
            if kernel.size_of(gradient) is not Size.MAY_BE_FULL or not kernel.change.edit.adds(fill):
                continue
            tests = op_tests(change, kernel.op)
            input = kernel.shapes.stands_for(kernel.use.names[gradient])
            checks_fill = partial(_checks, tests, kernel.tested_inputs, input)
            if tests.name in reported or tests.is_in_doubt or any(map(checks_fill, tests.empty_cases)):
                continue
            reported.add(tests.name)
            advice = ADD_TO(path=tests.paths[0]) if tests.paths else ADD_ANY()
            message = UNTESTED(input=kernel.shown(input), advice=advice)
            # Where a test reaches the fill and only fails to check it, coverage has nothing to add.
            is_reached = any(_reaches(tests, kernel.tested_inputs, input, case) for case in tests.empty_cases)
            claim = None if is_reached else Claim(line_span(fill), is_refutable=False)
            yield Hit(
                kernel.path,
                first_line(fill),
                message,
                wanted_test=WantedTest(kernel.path, line_span(fill), Trait.FULL_GRADIENT, input),
                claim=claim,
                topic=tests.mixed_case_topic,
            )


def _reaches(tests: OpTests, tested: set[str], input: str, case: Case) -> list[Input]:
    """The case's inputs whose gradient is filled."""
    full = [each for each in tests.inputs_named(case, input) if not each.array.is_empty]
    return full if tests.empties_one_of(tested, case) else []


def _checks(tests: OpTests, tested: set[str], input: str, case: Case) -> bool:
    return any(each.has_gradient_checked for each in _reaches(tests, tested, input, case))
