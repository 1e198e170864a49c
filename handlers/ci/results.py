"""What a commit's own CI says: its check runs and statuses, less opwarden's and those that were superseded."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime

from gidgethub import BadRequest

from domain.common.wording import printable
from handlers.context import RepositoryContext
from handlers.markers import CHECK_NAME
from services.github.models import CheckRun, CommitStatus

FAILED = ("failure", "error", "timed_out", "action_required")
_HARMLESS = ("success", "neutral", "skipped")
# Such a job fails until the right people have approved, which the author cannot mend.
_APPROVAL_GATE = re.compile("approv", re.IGNORECASE)
_ACTIONS_JOB = re.compile(r"/actions/runs/\d+/job/(\d+)")


@dataclass(frozen=True)
class Outcome:
    name: str
    result: str | None  # None while it runs.
    at: datetime | None
    attempt: str
    url: str = ""
    job: int | None = None  # Of GitHub Actions, which has its log.

    @property
    def is_gate(self) -> bool:
        return self.result == "action_required" or bool(_APPROVAL_GATE.search(self.name))


@dataclass(frozen=True)
class Ci:
    outcomes: tuple[Outcome, ...] = ()
    own_checks: tuple[CheckRun, ...] = ()  # The bot's, which GitHub lists with the others.

    @property
    def passed_at(self) -> datetime | None:
        """When the last job ended, if all have and none went wrong."""
        results = {outcome.result for outcome in self.outcomes}
        if "success" not in results or not results.issubset(_HARMLESS):
            return None
        return max(filter(None, (outcome.at for outcome in self.outcomes)), default=None)

    @property
    def failures(self) -> list[Outcome]:
        return [outcome for outcome in self.outcomes if outcome.result in FAILED]

    @property
    def cancelled(self) -> list[Outcome]:
        return [outcome for outcome in self.outcomes if outcome.result == "cancelled"]

    @property
    def failing(self) -> list[str]:
        return sorted({outcome.name for outcome in self.failures if not outcome.is_gate})

    @property
    def passing(self) -> list[str]:
        return sorted({each.name for each in self.outcomes if each.result == "success"} - set(self.failing))


async def read_ci(repository: RepositoryContext, revision: str) -> Ci:
    listed = await repository.read.check_runs(revision)
    runs = [run for run in listed if run.name != CHECK_NAME]
    own = tuple(
        run for run in listed if run.name == CHECK_NAME and run.app and run.app.id == repository.app.id
    )
    checks = map(_of_check_run, await _latest(repository, runs))
    statuses = map(_of_status, await repository.read.statuses(revision))
    return Ci(tuple(sorted([*checks, *statuses], key=lambda outcome: outcome.name)), own)


def job_name(name: str) -> str:
    """As it is stored."""
    return printable(name)[:200]


def _of_check_run(run: CheckRun) -> Outcome:
    job = _ACTIONS_JOB.search(run.html_url)
    attempt = f"check {run.id}"
    return Outcome(
        job_name(run.name),
        run.conclusion,
        run.completed_at,
        attempt,
        run.html_url,
        int(job[1]) if job else None,
    )


def _of_status(status: CommitStatus) -> Outcome:
    name = job_name(status.context)
    attempt = f"{name} {status.updated_at.timestamp():.0f}"
    return Outcome(name, status.state, status.updated_at, attempt, status.target_url)


async def _latest(repository: RepositoryContext, runs: Sequence[CheckRun]) -> list[CheckRun]:
    """A workflow that starts anew on a commit has a new check suite, and GitHub goes on listing the old."""
    has_repeats = len({run.name for run in runs}) < len(runs)
    workflows = await _workflows(repository, runs[0].head_sha) if has_repeats else {}
    latest: dict[object, CheckRun] = {}
    # A job that was skipped has shown nothing, so it replaces no other.
    for run in sorted(runs, key=lambda run: (run.conclusion != "skipped", run.id)):
        latest[run.app and run.app.id, workflows.get(run.suite_id), run.name] = run
    return list(latest.values())


async def _workflows(repository: RepositoryContext, sha: str) -> dict[int | None, int]:
    """By check suite. Without them, equally named jobs of two workflows count as one."""
    if await repository.has_permission("actions", "read", "write"):
        with suppress(BadRequest):
            return {run.check_suite_id: run.workflow_id for run in await repository.read.workflow_runs(sha)}
    return {}
