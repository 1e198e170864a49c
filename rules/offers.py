"""Gives a finding that asks for a test one that a run has tried. From the source alone none is offered."""

import re
from dataclasses import replace

from domain.changes.change import Change
from domain.common.wording import Wording
from domain.fixes.new_tests import edits_adding
from domain.results.finding import Snippet
from domain.results.fixes import Fix, OfferedTest
from domain.results.observations import Observations
from domain.source.patching import patch_between, patched
from domain.source.tree import Unreadable
from rules.measuring import WITH
from rules.rule import Hit, WantedTest

CONFIRMED = Wording(
    en="The offered test {name} is confirmed: it fails without this change, passes with it, and reaches "
    "the new code.",
    zh="所附单测 {name} 已实测确认：改动前失败，改动后通过，且执行到新增代码。",
)
PASSES_ON_BOTH = Wording(
    en="The offered test {name} passes and reaches the new code, but it passes without this change too.",
    zh="所附单测 {name} 可以通过，且执行到新增代码，但在改动前也能通过。",
)


class Offers:
    """Each test is shown once, so that taking every offer adds no class twice."""

    def __init__(self, change: Change | None, observations: Observations) -> None:
        self._change = change
        self._tests = observations.offered_tests
        self._shown: list[OfferedTest] = []

    def added_to(self, hit: Hit) -> Hit:
        wanted, change = hit.wanted_test, self._change
        fitting = [test for test in self._tests if wanted and _fits(test, wanted)]
        if not fitting or change is None:
            return hit
        test = max(fitting, key=lambda test: (test.fails_on_base, test in self._shown))
        name = test.code.partition("(")[0].removeprefix("class ")
        proof = (CONFIRMED if test.fails_on_base else PASSES_ON_BOTH)(name=name)
        message = WITH(message=hit.message, measured=proof)
        if test in self._shown:
            return replace(hit, message=message)
        try:
            edits = edits_adding(change.head, test.path, [test.code], change.added_to(test.path))
        except (SyntaxError, Unreadable):
            return hit
        self._shown.append(test)
        fix = Fix(tuple(edits), patch_between(change.head, patched(change.head, edits)), test.fails_on_base)
        return replace(hit, message=message, snippet=Snippet(test.code, "python"), fix=fix)


def _fits(test: OfferedTest, wanted: WantedTest) -> bool:
    """A runner names the file, and only a test may be offered."""
    reaches = any(line in wanted.lines for line in test.reached.get(wanted.path, ()))
    is_test_file = re.fullmatch(r"test/(?:\w+/)*test_\w+\.py", test.path, re.ASCII) is not None
    checks = wanted.trait in (None, *test.traits) and wanted.gradient_of not in test.unchecked_inputs
    return is_test_file and (reaches or not wanted.lines) and checks
