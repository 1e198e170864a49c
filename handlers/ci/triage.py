"""Whose fault each failed job is. A job is excused only on evidence, and never where its errors are new."""

import asyncio
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from domain.results.ci_log import CiErrors, asks_for_approval, errors_in
from handlers.ci.results import Ci, Outcome, read_ci
from handlers.context import Bot, RepositoryContext
from services.database import standings
from services.database.tables import CiFailureRow
from services.github.models import Pull

LOG_BYTES = 4 * 2**20  # What ends a job is near the end.
MAX_LOGS_OF_A_PULL = 20
MAX_LOGS_KEPT = 500
# Of other people, since one person's PRs often share a commit or a habit.
MIN_OTHER_AUTHORS = 2

# Such a job judges the PR itself, so many PRs fail it in the same words, each by its own fault.
_JUDGES_THE_PULL = re.compile(r"style|lint|format|pre-?commit|template|codecov|\bcla\b", re.IGNORECASE)


class Blame(Enum):
    APPROVAL = auto()
    BRANCH = auto()  # It fails on the target branch too.
    MENDED = auto()  # It did, and passes there now.
    SHARED = auto()  # It fails the same way on other PRs.
    CANCELLED = auto()
    OWN = auto()


@dataclass(frozen=True)
class Failure:
    outcome: Outcome
    blame: Blame
    error: str = ""  # The first in its log.
    # The other PRs on which it fails: the same way if it is `SHARED`, else in an unknown way.
    others: int = 0
    is_compared: bool = False  # Whether its errors were compared with the target branch's.
    fails_on_branch: bool = False


@dataclass(frozen=True)
class Triage:
    bot: Bot
    repository: RepositoryContext
    pull: Pull
    pull_id: int
    names: str = ""  # From `changed_names`.

    async def of(self, ci: Ci) -> list[Failure]:
        """A failure often cancels the jobs after it, so those are named only where none is the PR's own."""
        failures = await self._failures(ci)
        if any(failure.blame is Blame.OWN for failure in failures):
            return failures
        return [*failures, *(Failure(outcome, Blame.CANCELLED) for outcome in ci.cancelled)]

    async def _failures(self, ci: Ci) -> list[Failure]:
        """It also stores them, for other PRs to compare theirs with."""
        database, failures = self.bot.database, ci.failures
        stored = {row.attempt: row for row in await standings.failures_of(database, self.pull_id)}
        if not failures and not stored:
            return []
        rows = [
            await self._row(outcome, stored.get(outcome.attempt), may_read=count < MAX_LOGS_OF_A_PULL)
            for count, outcome in enumerate(failures)
        ]
        named = await standings.failures_named(database, self.repository.row.id, [row.name for row in rows])
        others = [row for row in named if row.pull_id != self.pull_id]
        branch = await self._branch_results(ci)
        judged = [await self._judge(*each, others, *branch) for each in zip(failures, rows, strict=True)]
        await standings.replace_failures(database, self.pull_id, rows)
        await self._tell_others([row for row in rows if row.attempt not in stored], others)
        return judged

    async def _row(self, outcome: Outcome, stored: CiFailureRow | None, may_read: bool) -> CiFailureRow:
        row = stored or CiFailureRow(
            pull_id=self.pull_id,
            attempt=outcome.attempt,
            name=outcome.name,
            author=self.pull.user.login,
            error="",
            signature="",
            has_failed_on_branch=False,
            is_excused=True,
        )
        row.branch = self.pull.base.ref
        if not row.error and may_read and not outcome.is_gate:
            errors = await self._errors(outcome)
            row.error, row.signature = "".join(errors.lines[:1]), " ".join(sorted(errors.signature))
        return row

    async def _branch_results(self, ci: Ci) -> tuple[Ci, Ci]:
        """At its tip, and where it stood at the PR's last push: the tip's jobs are often still running."""
        if not ci.failing:
            return Ci(), Ci()
        base = self.pull.base
        return await read_ci(self.repository, f"heads/{base.ref}"), await read_ci(self.repository, base.sha)

    async def _judge(
        self, outcome: Outcome, row: CiFailureRow, others: Sequence[CiFailureRow], tip: Ci, base: Ci
    ) -> Failure:
        was_blamed, row.is_excused = not row.is_excused, True
        if outcome.is_gate or asks_for_approval(row.error):
            return Failure(outcome, Blame.APPROVAL, row.error)
        if _JUDGES_THE_PULL.search(row.name):
            row.is_excused = False
            return Failure(outcome, Blame.OWN, row.error)
        ours = (
            await self._errors(outcome) if row.error else self.bot.ci_errors.get(outcome.job or 0, CiErrors())
        )
        on_branch = [each for each in (*tip.failures, *base.failures) if each.name == row.name]
        theirs = [await self._errors(each) for each in on_branch] if row.error else []
        is_alike = any(_is_within(row, each.signature) for each in theirs)
        is_compared = any(each.lines for each in theirs)
        # The job's name alone excuses it only where no log has said anything, now or before.
        has_evidence = any(each.is_read for each in theirs) or (was_blamed if row.error else ours.is_read)
        if on_branch:
            row.has_failed_on_branch = is_alike or not has_evidence
        if row.has_failed_on_branch:
            blame = Blame.MENDED if row.name in tip.passing else Blame.BRANCH
            return Failure(outcome, blame, row.error, is_compared=is_alike)
        namesakes = [other for other in others if other.name == row.name]
        alike = [other for other in namesakes if _is_within(row, other.signature.split())]
        authors = {other.author for other in alike} - {row.author}
        if len(authors) >= MIN_OTHER_AUTHORS and not await self._names_the_change(outcome, row):
            return Failure(outcome, Blame.SHARED, row.error, len({other.pull_id for other in alike}))
        row.is_excused = False
        unknown = {other.pull_id for other in namesakes if not (row.signature and other.signature)}
        error = ours.first_beyond(theirs) or row.error
        return Failure(outcome, Blame.OWN, error, len(unknown), is_compared, bool(on_branch))

    async def _names_the_change(self, outcome: Outcome, row: CiFailureRow) -> bool:
        lines = (await self._errors(outcome)).lines or (row.error,)
        return not set(self.names.split()).isdisjoint(re.findall(r"\w+", " ".join(lines)))

    async def _errors(self, outcome: Outcome) -> CiErrors:
        known = self.bot.ci_errors
        if outcome.job is None or not await self.repository.has_permission("actions", "read", "write"):
            return CiErrors()
        if outcome.job in known:
            return known[outcome.job]
        if (log := await self.repository.read.end_of_log(outcome.job, LOG_BYTES)) is None:
            return CiErrors()
        known[outcome.job] = errors = await asyncio.to_thread(errors_in, log)
        if len(known) > MAX_LOGS_KEPT:
            del known[next(iter(known))]
        return errors

    async def _tell_others(self, new: Sequence[CiFailureRow], others: Sequence[CiFailureRow]) -> None:
        """A new failure may be the one that excuses an earlier PR's."""
        concerned = {
            other.pull_id
            for row in new
            for other in others
            if row.is_excused and not other.is_excused and other.name == row.name
            if _is_within(other, row.signature.split())
        }
        for pull_id in sorted(concerned):
            await self.bot.request_update(pull_id)


def _is_within(row: CiFailureRow, signature: Collection[str]) -> bool:
    return bool(row.signature) and set(row.signature.split()) <= set(signature)
