"""What the bot remembers, beyond what it can read back from GitHub. A change here needs a migration."""

from datetime import UTC, datetime
from enum import StrEnum
from typing import Any, ClassVar

from sqlalchemy import (
    BigInteger,
    DateTime,
    Dialect,
    Enum,
    ForeignKey,
    MetaData,
    Text,
    TypeDecorator,
    UniqueConstraint,
)
from sqlalchemy.orm import DeclarativeBase, Mapped, mapped_column

from domain.jobs.first_release import read_job
from domain.jobs.job import Job
from domain.results.codec import SWEEP_RESULT, read_stages
from domain.results.conclusion import Conclusion
from domain.results.finding import Severity
from domain.results.observations import RunResult
from domain.results.steps import SweepResult


class Moment(TypeDecorator[datetime]):
    """An aware time, stored as UTC, since SQLite keeps no zone."""

    impl = DateTime
    cache_ok = True

    def process_bind_param(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value.astimezone(UTC).replace(tzinfo=None) if value else None

    def process_result_value(self, value: datetime | None, dialect: Dialect) -> datetime | None:
        return value.replace(tzinfo=UTC) if value else None


class Row(DeclarativeBase):
    metadata = MetaData(
        naming_convention={
            "pk": "pk_%(table_name)s",
            "fk": "fk_%(table_name)s_%(column_0_name)s",
            "uq": "uq_%(table_name)s_%(column_0_name)s",
            "ix": "ix_%(table_name)s_%(column_0_name)s",
        }
    )
    type_annotation_map: ClassVar[dict[Any, Any]] = {
        str: Text,
        datetime: Moment,
        StrEnum: Enum(
            StrEnum, native_enum=False, length=20, values_callable=lambda kind: list(map(str, kind))
        ),
    }


class RepositoryRow(Row):
    __tablename__ = "repositories"

    id: Mapped[int] = mapped_column(BigInteger, primary_key=True, autoincrement=False)  # GitHub's.
    name: Mapped[str]
    installation_id: Mapped[int] = mapped_column(BigInteger)
    is_installed: Mapped[bool] = mapped_column(default=True)
    is_private: Mapped[bool] = mapped_column(default=True)  # Until GitHub's API has said otherwise.
    first_seen_at: Mapped[datetime]
    config_text: Mapped[str] = mapped_column(default="")
    sound_config_text: Mapped[str] = mapped_column(default="")  # The last one without a mistake.


class PullRow(Row):
    __tablename__ = "pulls"
    __table_args__ = (UniqueConstraint("repository_id", "number"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    repository_id: Mapped[int] = mapped_column(BigInteger, ForeignKey("repositories.id"))
    number: Mapped[int]
    title: Mapped[str] = mapped_column(default="")
    is_open: Mapped[bool] = mapped_column(default=True)
    is_draft: Mapped[bool] = mapped_column(default=False)
    head_sha: Mapped[str] = mapped_column(default="", index=True)
    # One review answers every request made before it began.
    reviews_requested: Mapped[int] = mapped_column(default=0)
    reviews_answered: Mapped[int] = mapped_column(default=0)
    summary: Mapped[str] = mapped_column(default="")  # Also in shadow mode. "" while the bot stays out.
    shows_live_run: Mapped[bool] = mapped_column(default=False)
    awaits_run_approval: Mapped[bool] = mapped_column(default=False)
    changes_symbolic_shape: Mapped[bool] = mapped_column(default=False)
    unknown_merge_states: Mapped[int] = mapped_column(default=0)  # In a row.
    cancelled_at: Mapped[datetime | None]  # When the last cancel command was written.
    is_summary_posted: Mapped[bool] = mapped_column(
        default=True
    )  # False until GitHub has taken this version.
    is_conflict_told: Mapped[bool] = mapped_column(default=False)  # Until the PR can be merged again.
    trusted_by: Mapped[str | None]
    trust_changed_at: Mapped[datetime | None]  # When that command was written.


class Turn(StrEnum):
    """Whom a PR waits for. Those that wait for a maintainer come first."""

    DECISION = "decision"
    REVIEW = "review"
    MERGE = "merge"
    RUN_APPROVAL = "run-approval"
    AUTHOR = "author"
    UPDATE = "update"
    DRAFT = "draft"
    MERGED = "merged"
    CLOSED = "closed"


class StandingRow(Row):
    """A PR's place in the maintainers' queue. One that was open before the App came has it too."""

    __tablename__ = "standings"

    pull_id: Mapped[int] = mapped_column(ForeignKey("pulls.id"), primary_key=True)
    title: Mapped[str]
    author: Mapped[str]
    campaign: Mapped[str]  # "" for none.
    turn: Mapped[Turn]
    since: Mapped[datetime]
    reasons_json: Mapped[str]  # Lines of Markdown, by language.
    is_failing: Mapped[bool]
    has_conflict: Mapped[bool]


class CiFailureRow(Row):
    """A job that fails on an open PR's head."""

    __tablename__ = "ci_failures"

    pull_id: Mapped[int] = mapped_column(ForeignKey("pulls.id"), primary_key=True)
    attempt: Mapped[str] = mapped_column(primary_key=True)  # Another for each run of the job.
    name: Mapped[str]
    branch: Mapped[str]  # The PR's target.
    author: Mapped[str]
    error: Mapped[str] = mapped_column(default="")
    signature: Mapped[str] = mapped_column(default="")  # A word for each error. "" where none is known.
    has_failed_on_branch: Mapped[bool] = mapped_column(default=False)
    is_excused: Mapped[bool] = mapped_column(default=False)


class CommitRow(Row):
    """A commit that has been a PR's head."""

    __tablename__ = "commits"

    pull_id: Mapped[int] = mapped_column(ForeignKey("pulls.id"), primary_key=True)
    sha: Mapped[str] = mapped_column(primary_key=True)
    seen_at: Mapped[datetime]  # When the bot last learnt that it had become the head.
    pusher: Mapped[str | None]
    approved_by: Mapped[str | None]
    is_asked_for: Mapped[bool] = mapped_column(
        default=False
    )  # By a command, so it is reviewed as a draft too.
    has_conflict: Mapped[bool] = mapped_column(default=False)
    refuses_inline: Mapped[bool] = mapped_column(default=False)
    needs_new_check: Mapped[bool] = mapped_column(default=False)
    is_reminded: Mapped[bool] = mapped_column(default=False)
    conclusion: Mapped[Conclusion | None]  # Of its last review, less what was dismissed.
    is_failure_told: Mapped[bool] = mapped_column(default=False)
    changed_names: Mapped[str] = mapped_column(default="")  # Of files and ops, to be sought in CI's errors.


class FindingState(StrEnum):
    OPEN = "open"
    FIXED = "fixed"  # A push made it go.
    DISMISSED = "dismissed"
    WITHDRAWN = "withdrawn"  # It went for another reason, such as a new title.


class FindingRow(Row):
    """An error or a warning."""

    __tablename__ = "findings"

    pull_id: Mapped[int] = mapped_column(ForeignKey("pulls.id"), primary_key=True)
    fingerprint: Mapped[str] = mapped_column(primary_key=True)
    rule: Mapped[str]
    path: Mapped[str]
    statement: Mapped[str]  # Markdown.
    state: Mapped[FindingState]
    sha: Mapped[str]  # The last commit that had it while it is open, then the one at which it was settled.
    settled_at: Mapped[datetime | None]
    has_had_thread: Mapped[bool] = mapped_column(default=False)
    line: Mapped[int | None]  # At the last commit that had it.
    found_at_sha: Mapped[str | None]  # That commit.
    severity: Mapped[Severity | None]
    is_told: Mapped[bool] = mapped_column(default=False)  # Of a run's failure: its author has had a notice.
    is_disputed: Mapped[bool] = mapped_column(default=False)


class DismissalRow(Row):
    __tablename__ = "dismissals"

    pull_id: Mapped[int] = mapped_column(ForeignKey("pulls.id"), primary_key=True)
    subject: Mapped[str] = mapped_column(primary_key=True)  # A rule's id, or one finding's fingerprint.
    login: Mapped[str]
    reason: Mapped[str]


class JobState(StrEnum):
    WAITING = "waiting"  # For a build that is not published yet.
    QUEUED = "queued"
    RUNNING = "running"
    DONE = "done"
    CANCELLED = "cancelled"  # By a command.
    SUPERSEDED = "superseded"  # By a push, or because the PR was closed or left its campaign.
    LOST = "lost"  # Runner after runner went silent.
    UNCLAIMED = "unclaimed"  # No runner took it.


LIVE = (JobState.WAITING, JobState.QUEUED, JobState.RUNNING)


class SweepRow(Row):
    """One run of all the APIs of a build. Its counts are 0 until it has ended."""

    __tablename__ = "sweeps"
    __table_args__ = ({"sqlite_autoincrement": True},)

    id: Mapped[int] = mapped_column(primary_key=True)
    repository_id: Mapped[int] = mapped_column(BigInteger, ForeignKey("repositories.id"))
    suite: Mapped[str]
    created_at: Mapped[datetime]
    ended_at: Mapped[datetime | None]
    apis: Mapped[int] = mapped_column(default=0)
    failing_apis: Mapped[int] = mapped_column(default=0)
    causes: Mapped[int] = mapped_column(default=0)
    new_causes: Mapped[int] = mapped_column(default=0)
    missing_parts: Mapped[int] = mapped_column(default=0)
    failure: Mapped[str] = mapped_column(default="")  # Why the first of those gave no result, if it said.
    build: Mapped[str] = mapped_column(default="")
    result_json: Mapped[str | None]

    @property
    def result(self) -> SweepResult | None:
        return SWEEP_RESULT.validate_json(self.result_json) if self.result_json else None


class JobRow(Row):
    __tablename__ = "jobs"
    __table_args__ = ({"sqlite_autoincrement": True},)  # A link to a deleted run must not lead to another.

    id: Mapped[int] = mapped_column(primary_key=True)
    pull_id: Mapped[int | None] = mapped_column(ForeignKey("pulls.id"), index=True)
    sweep_id: Mapped[int | None] = mapped_column(ForeignKey("sweeps.id"))  # It has this or a PR.
    sha: Mapped[str]
    job_json: Mapped[str]
    names: Mapped[str] = mapped_column(default="")  # The APIs or tests that a command named.
    login: Mapped[str]  # Whose daily limit it counts against.
    request: Mapped[str | None]  # The comment or click that asked for it. None for an automatic run.
    needs_reply: Mapped[bool] = mapped_column(default=False)
    state: Mapped[JobState] = mapped_column(default=JobState.QUEUED, index=True)
    # When a waiting job is offered again, or a queued one to the runners that had trouble with it.
    not_before: Mapped[datetime | None]
    troubled_runners: Mapped[str | None]  # A runner's name on a line, for each time that its machine failed.
    attempts: Mapped[int] = mapped_column(default=0)
    runner: Mapped[str | None]
    lease_hash: Mapped[str | None]
    lease_ends_at: Mapped[datetime | None]
    requested_at: Mapped[datetime]  # When the command was written, by GitHub's clock.
    created_at: Mapped[datetime]
    started_at: Mapped[datetime | None]  # Of the first attempt.
    ended_at: Mapped[datetime | None]
    evidence_json: Mapped[str | None]

    @property
    def troubled(self) -> list[str]:
        return (self.troubled_runners or "").splitlines()

    def shuns(self, runner: str, now: datetime) -> bool:
        """For a while, a job is kept for runners on which it has met no trouble."""
        return runner in self.troubled and self.not_before is not None and now < self.not_before

    @property
    def job(self) -> Job:
        return read_job(self.job_json)

    @property
    def result(self) -> RunResult | None:
        if not self.evidence_json:
            return None
        job = self.job
        return RunResult(suite=job.plan.suite, stages=read_stages(self.evidence_json, job))


class RunnerRow(Row):
    __tablename__ = "runners"

    name: Mapped[str] = mapped_column(primary_key=True)
    device: Mapped[str]
    memory_bytes: Mapped[int] = mapped_column(BigInteger)
    seen_at: Mapped[datetime]
    offer_json: Mapped[str | None]  # Its last request for a job.
    asked_at: Mapped[datetime | None]
    has_stopped: Mapped[bool] = mapped_column(default=False)
    trouble: Mapped[str | None]  # The last that its machine had, in its own words.
    troubled_at: Mapped[datetime | None]


class EndedSessionRow(Row):
    """A dashboard session that was signed out of, for as long as its cookie would still be valid."""

    __tablename__ = "ended_sessions"

    id: Mapped[str] = mapped_column(primary_key=True)
    expires_at: Mapped[datetime]


class RunnerTokenRow(Row):
    __tablename__ = "runner_tokens"

    name: Mapped[str] = mapped_column(primary_key=True)
    token_hash: Mapped[str] = mapped_column(unique=True)
    created_at: Mapped[datetime]
    revoked_at: Mapped[datetime | None]


class ReplicaRow(Row):
    """A process that serves, or did until a moment ago."""

    __tablename__ = "replicas"

    id: Mapped[str] = mapped_column(primary_key=True)
    beats: Mapped[int] = mapped_column(BigInteger, default=0)


class BookmarkRow(Row):
    """How far one of GitHub's lists has been read."""

    __tablename__ = "bookmarks"

    name: Mapped[str] = mapped_column(primary_key=True)
    at: Mapped[datetime]
