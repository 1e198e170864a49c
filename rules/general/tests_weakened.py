"""An existing test or assertion is removed, commented out or skipped.

If a fix breaks an old test, the test has usually found a fault in the fix. Adding another test, such as a 0-size
one, does not replace it.

Quiet if the test was moved, renamed or split, if an inherited test runs in its place, or if its assertions moved
into a helper. Also quiet if a whole file is deleted, or if a skip depends on the build or the device.

It is only a note if the lost test expected an exception, which the change may have removed on purpose. Outside the
campaigns a deleted test is a note too, because tests are often deleted with their features.
"""

from collections.abc import Iterator

from domain.changes.change import Change
from domain.changes.example import Example
from domain.common.wording import Wording
from domain.python.weakening import Loss, weakenings
from domain.results.finding import Severity
from rules.rule import Hit, rule
from rules.sample_tree import SAMPLE_TREE

WEAKENED = Wording(
    en="{loss}, so what it checked is now unchecked. Restore it, or say in the description why it no longer applies.",
    zh="{loss}，原有的校验随之丢失。请恢复，或在描述中说明它为何不再适用。",
)
REMOVED = Wording(en="{test} is removed or commented out", zh="{test} 被删除或注释掉")
SKIPPED = Wording(en="{test} is now skipped", zh="{test} 被跳过")
FEWER_ASSERTIONS = Wording(en="{test} loses an assertion", zh="{test} 少了断言")

_LOSSES = {Loss.REMOVED: REMOVED, Loss.SKIPPED: SKIPPED, Loss.FEWER_ASSERTIONS: FEWER_ASSERTIONS}

_TITLE = "[0-size Tensor No.1] Add 0-size Tensor support for mv"
BAD = Example(
    """
    --- test/legacy_test/test_mv_op.py
    -    def test_check_grad(self):
    -        self.check_grad(["X", "Vec"], "Out")
    +    # def test_check_grad(self):
    +    #     self.check_grad(["X", "Vec"], "Out")
    """,
    _TITLE,
    given=SAMPLE_TREE,
)
GOOD = Example(
    """
    --- test/legacy_test/test_mv_op.py
    -    def test_check_grad(self):
    +    def test_both_gradients(self):
    """,
    _TITLE,
    given=SAMPLE_TREE,
)


@rule("test-weakened", Severity.WARNING, bad=BAD, good=GOOD)
def check(change: Change) -> Iterator[Hit]:
    for lost in weakenings(change):
        may_be_intended = lost.is_of_rejection or (lost.is_deleted and change.campaign is None)
        yield Hit(
            lost.path, lost.line, WEAKENED(loss=_LOSSES[lost.loss](test=lost.test)), is_note=may_be_intended
        )
