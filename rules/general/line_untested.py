"""The PR's own tests, run on its own code, never reach a statement that it adds.

Codecov gives a percentage, and only after a full build. This rule names the line, and a case that does reach it. It
needs a run on an overlay, so `opwarden review` alone never reports it.

Quiet if a test stopped early, unless that test fails on base too. Also quiet if another rule has reported the line,
and in code for a device that the run did not have. It is only a note if none of opwarden's own cases reaches the
line either.
"""

from collections.abc import Iterator
from itertools import groupby

from domain.changes.change import Change
from domain.changes.example import Example
from domain.common.wording import Wording
from domain.jobs.kinds import StepKind
from domain.results.coverage import Coverage, MeasuredLine
from domain.results.finding import Severity
from domain.results.observations import Observations
from domain.results.steps import CoverageResult
from rules.rule import Hit, WantedTest, run_rule
from rules.sample_tree import SAMPLE_TREE

REACHABLE = Wording(
    en="No test in {tests} reaches this line. {case} does, so add a test like it.",
    zh="{tests} 中没有单测执行到此行。{case} 可以执行到，请补充类似的用例。",
)
UNREACHED = Wording(
    en="No test in {tests} reaches this line, and no generated case does. Add a test, or remove the line if it "
    "can never run.",
    zh="{tests} 中没有单测执行到此行，自动生成的用例也未执行到。请补充单测；若为无用代码，请删除。",
)

_CHANGE = """
    --- paddle/phi/kernels/impl/mv_kernel_impl.h
       dev_ctx.template Alloc<T>(out);
    +  if (out->numel() == 0) {
    +    return;
    +  }
    """
_CASE = 'paddle.mv(Tensor([0, 4],"float64"), Tensor([4],"float64"), )'


def _measured(is_tested: bool) -> tuple[CoverageResult]:
    line = MeasuredLine("paddle/phi/kernels/impl/mv_kernel_impl.h", 9, is_tested, _CASE)
    return (CoverageResult(coverage=Coverage((line,), ("test/legacy_test/test_mv_op.py",))),)


BAD = Example(
    _CHANGE, given=SAMPLE_TREE, results=_measured(False), run_finds="that no test reaches `return;`"
)
GOOD = Example(_CHANGE, given=SAMPLE_TREE, results=_measured(True), run_finds="that a test reaches `return;`")


@run_rule("line-untested", Severity.WARNING, bad=BAD, good=GOOD, needs=StepKind.COVERAGE)
def check(change: Change | None, observations: Observations) -> Iterator[Hit]:
    coverage = observations.coverage
    if change is None or coverage is None:
        return
    tests = [path.rpartition("/")[2] for path in coverage.tests]
    # A runner names the lines, so only those that the change really adds are believed.
    lines = [each for each in coverage.lines if each.line in change.added_to(each.path)]
    for (path, is_tested, case), adjacent in groupby(
        lines, lambda it: (it.path, it.is_tested, it.reached_by)
    ):
        if is_tested is False:
            message = REACHABLE(tests=tests, case=case) if case else UNREACHED(tests=tests)
            line = next(adjacent).line
            wanted = WantedTest(path, range(line, line + 1))
            yield Hit(path, line, message, wanted_test=wanted, is_note=not case, yields_to_claims=True)
