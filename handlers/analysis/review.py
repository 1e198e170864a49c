"""All that a PR's review needs to know of its change."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from domain.changes.change import Change
from domain.jobs.job import Job
from domain.results.finding import Finding
from domain.results.gap import Scope
from domain.results.observations import Observations
from domain.results.review import Review, TouchedOp
from handlers.analysis.jobs import Terms, job_for, suite_for
from handlers.reviewing import review_change

MAX_CHANGED_NAMES = 200
RERUN_WORKFLOW = ".github/workflows/re-run.yml"


@dataclass(frozen=True)
class Suggestion:
    path: str
    line: int
    text: str  # That line, and what follows it.


@dataclass(frozen=True)
class Analysis:
    review: Review  # Of the change, with the results that its commit has.
    anchored: frozenset[Finding] = frozenset()  # The findings whose line is in the diff.
    suggestions: Mapping[Finding, Suggestion] = field(default_factory=dict)
    job: Job | None = None  # The suite of its campaign, or the one that its diff calls for.
    changed_names: str = ""
    can_rerun_ci: bool = False


def analyse(terms: Terms, observations: Observations, change: Change) -> Analysis:
    review = review_change(change, observations)
    anchored = frozenset(
        finding
        for finding in review.findings
        if finding.line and (file := change.files.get(finding.path)) and file.shows(finding.line)
    )
    return Analysis(
        review,
        anchored,
        {each: found for each in review.findings if (found := suggestion_for(change, each))},
        _own_job(terms, change, review),
        changed_names(change.paths, review.ops),
        RERUN_WORKFLOW in change.base,
    )


def suggestion_for(change: Change, finding: Finding) -> Suggestion | None:
    """Only for one addition, after a line that the diff shows."""
    if not (finding.fix and finding.fix.patch) or len(finding.fix.edits) != 1:
        return None
    [edit] = finding.fix.edits
    file, above = change.files.get(edit.path), edit.line - 1
    if edit.removed or not above or file is None or not file.shows(above):
        return None
    return Suggestion(edit.path, above, f"{change.head.lines(edit.path)[above - 1]}\n{edit.text}")


def changed_names(paths: Collection[str], ops: Sequence[TouchedOp]) -> str:
    """An error that has one of these words is the PR's own, whoever else has it."""
    files = [*paths, *(test for op in ops for test in op.tests)]
    names = dict.fromkeys(re.sub(r"\W", "", PurePosixPath(path).stem, flags=re.ASCII) for path in files)
    return " ".join([name for name in names if "_" in name.strip("_")][:MAX_CHANGED_NAMES])


def _own_job(terms: Terms, change: Change, review: Review) -> Job | None:
    # What crashed a rule may crash the look at the diff too.
    has_crashed = any(gap.scope in (Scope.RULE, Scope.OPS) for gap in review.gaps)
    if not terms.takes_runners or change.is_oversized or (has_crashed and not change.campaign):
        return None
    job = job_for(terms, change, review.ops, suite) if (suite := suite_for(terms, change)) else None
    return job if job and (change.campaign or not job.plan.is_empty) else None
