"""What a rule is made of."""

import inspect
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import wraps

from domain.changes.change import Change
from domain.changes.example import Example
from domain.common.wording import Message
from domain.jobs.kinds import StepKind
from domain.results.finding import Severity, Snippet
from domain.results.fixes import Fix, Trait
from domain.results.gap import Gap
from domain.results.observations import Observations
from domain.results.verdict import Verdict


@dataclass(frozen=True)
class Claim:
    """What a run can check of a hit: that no test reaches these lines, or that a case which does has a fault."""

    lines: range
    fault: Verdict | None = None
    is_refutable: bool = True  # False where the hit stands even if a test does reach the lines.


@dataclass(frozen=True)
class WantedTest:
    """What a test must do to answer a hit."""

    path: str = ""
    lines: range = range(0)  # It reaches one of these, if there are any.
    trait: Trait | None = None
    gradient_of: str = ""  # The input whose gradient it compares by value.


@dataclass(frozen=True)
class Hit:
    """One place where a rule fires. Each becomes a finding."""

    path: str
    line: int | None
    message: Message
    suggestion: str | None = None  # What replaces the line, where the edit is certain.
    snippet: Snippet | None = None
    fix: Fix | None = None
    wanted_test: WantedTest | None = None
    is_note: bool = False  # The source cannot prove it, so it drops to a note.
    claim: Claim | None = None
    is_measured: bool = False
    yields_to_claims: bool = False  # It is dropped where a run has confirmed another rule's hit on its line.
    yields_to: tuple[str, ...] = ()  # It is dropped where one of these rules warns of its line.
    script: str = ""
    key: str = ""  # See `Finding`, for this and `topic`.
    topic: str = ""


# A check that meets an unreadable file may let `Unreadable` rise, or yield the gap and go on.
SourceCheck = Callable[[Change], Iterable[Hit | Gap]]
Check = Callable[[Change | None, Observations], Iterable[Hit | Gap]]


@dataclass(frozen=True)
class Rule:
    id: str
    severity: Severity
    bad: Example
    good: Example
    check: Check
    needs: StepKind | None = None  # The step of a run without which it can say nothing.

    @property
    def fails_run(self) -> bool:
        """An untested line or a narrow index is a fault of the change, but its run may still pass."""
        return self.needs not in (None, StepKind.COVERAGE, StepKind.CUDA)

    @property
    def group(self) -> str:
        return self.check.__module__.split(".")[-2]

    @property
    def documentation(self) -> str:
        """The docstring of the rule's module: one line on what it finds, then why, then when it is quiet."""
        return inspect.getdoc(sys.modules[self.check.__module__]) or ""


def rule(id: str, severity: Severity, *, bad: Example, good: Example) -> Callable[[SourceCheck], Rule]:
    """Declare a module's `check` as a rule. It must fire on `bad` and stay quiet on `good`."""

    def declare(source_check: SourceCheck) -> Rule:
        @wraps(source_check)
        def check(change: Change | None, observations: Observations) -> Iterable[Hit | Gap]:
            return source_check(change) if change else ()

        return Rule(id, severity, bad, good, check)

    return declare


def run_rule(
    id: str, severity: Severity, *, bad: Example, good: Example, needs: StepKind | None
) -> Callable[[Check], Rule]:
    """Like `rule`, for a check that also reads what runs observed. A run of some APIs has no change."""
    return lambda check: Rule(id, severity, bad, good, check, needs)
