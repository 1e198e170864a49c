"""Keeps each finding's fate across pushes: open, fixed, dismissed or withdrawn."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from domain.common.wording import Language, printable
from domain.results.finding import Finding, Severity
from domain.results.folding import FindingGroup, fold
from domain.results.gap import Scope
from domain.results.review import Review
from handlers.summary.findings import statement
from services.database.pulls import History
from services.database.tables import CommitRow, DismissalRow, FindingRow, FindingState


@dataclass(frozen=True)
class Ledger:
    """A review's findings, matched with the rows that earlier reviews left."""

    review: Review
    history: History

    @cached_property
    def ids(self) -> dict[Finding, str]:
        """A finding keeps the id of its row. Of two new ones on equal lines, only the first gets the plain id."""
        stored = {row.fingerprint for row in self.history.findings}
        ids: dict[Finding, str] = {}
        owners: dict[str, str] = {}
        for finding in self.review.findings:
            plain, exact = finding.fingerprint, finding.exact_fingerprint
            is_first = exact not in stored and owners.setdefault(plain, exact) == exact
            ids[finding] = plain if is_first else exact
        return ids

    @cached_property
    def _dismissals(self) -> dict[Finding, DismissalRow]:
        """Dismissing a thread dismisses all that it shows."""
        by_subject = {row.subject: row for row in self.history.dismissals}
        found = {each: by_subject[each.rule] for each in self.review.findings if each.rule in by_subject}
        for group in fold(self.review.findings):
            dismissed = [self.ids[each] for each in group.members if self.ids[each] in by_subject]
            if dismissed:
                found |= dict.fromkeys(group.members, by_subject[dismissed[0]])
        return found

    @property
    def undismissed(self) -> tuple[Finding, ...]:
        return tuple(finding for finding in self.review.findings if finding not in self._dismissals)

    @cached_property
    def _dismissals_by_subject(self) -> dict[str, DismissalRow]:
        of_findings = {self.ids[finding]: row for finding, row in self._dismissals.items()}
        return of_findings | {row.subject: row for row in self.history.dismissals}

    def dismissal_of(self, row: FindingRow) -> DismissalRow | None:
        return self._dismissals_by_subject.get(row.fingerprint) or self._dismissals_by_subject.get(row.rule)

    def update(
        self, commit: CommitRow, muted_rules: Collection[str], language: Language, now: datetime
    ) -> None:
        rows = self.history.findings
        present = {id: each for each, id in reversed(self.ids.items()) if each.severity is not Severity.NOTE}
        was_open = {row.fingerprint for row in rows if row.state is not FindingState.FIXED}
        arrivals = [finding for id, finding in present.items() if id not in was_open]
        known = {row.fingerprint for row in rows}
        rows += [
            FindingRow(pull_id=commit.pull_id, fingerprint=id, rule=each.rule, path=printable(each.path))
            for id, each in reversed(present.items())
            if id not in known
        ]
        for row in rows:
            if finding := present.get(row.fingerprint):
                row.statement = statement(FindingGroup((finding,)), language)
                row.severity, row.line, row.found_at_sha = finding.severity, finding.line, commit.sha
                row.path = printable(finding.path)
            if (finding or row.state is FindingState.OPEN) and self.dismissal_of(row):
                state = FindingState.DISMISSED
            elif finding:
                row.state, row.sha, row.settled_at = FindingState.OPEN, commit.sha, None
                continue
            elif row.state is not FindingState.OPEN or self._could_not_tell(row, commit):
                continue
            elif row.sha == commit.sha or row.rule in muted_rules or self._lives_on(row, arrivals, language):
                state = FindingState.WITHDRAWN
            elif row.rule in self.review.of_runs and any(gap.is_blocking for gap in self.review.gaps):
                state = FindingState.WITHDRAWN  # It may have gone only because its case did not run.
            else:
                state = FindingState.FIXED
            if row.state is not state:
                row.state, row.sha, row.settled_at = state, commit.sha, now
                row.is_disputed = False

    def _could_not_tell(self, row: FindingRow, commit: CommitRow) -> bool:
        """A rule that crashed, or could not read the file or a test, or still lacks its run, has not seen a fix."""
        if row.rule in self.review.unmeasured:
            return True
        if row.rule in self.review.of_runs and not self._has_repeated_runs(row.sha, commit.sha):
            return True
        for gap in self.review.source_gaps:
            if gap.scope in (Scope.CHANGE, Scope.OPS) or gap.subject in (row.rule, row.path):
                return True
            if gap.scope is Scope.FILE and gap.subject.startswith("test/"):
                return True
        return False

    def _has_repeated_runs(self, earlier: str, later: str) -> bool:
        """A run of one API says nothing of what a run of them all had found."""
        done = [(job.sha, job.job.plan.suite, job.names) for job in self.history.jobs if job.evidence_json]
        return all(
            (later, suite, names) in done or (later, suite, "") in done
            for sha, suite, names in done
            if sha == earlier
        )

    def _lives_on(self, row: FindingRow, arrivals: Sequence[Finding], language: Language) -> bool:
        """The line was edited or the file renamed and the rule still objects, or it is only a note now."""
        if row.fingerprint in self.ids.values():
            return True
        return any(
            each.rule == row.rule
            and (each.path == row.path or statement(FindingGroup((each,)), language) == row.statement)
            for each in arrivals
        )
