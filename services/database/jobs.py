"""The queue of runs, and the leases under which runners hold them.

Every change of state is one conditional UPDATE, so that of two racing requests only one wins.
"""

from collections.abc import Callable, Collection, Sequence
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, and_, func, or_, select, update
from sqlalchemy.orm import Session

from domain.jobs.job import Job
from services.database.connection import transaction
from services.database.tables import LIVE, JobRow, JobState, PullRow, RunnerRow


@transaction
def live(session: Session) -> list[JobRow]:
    return list(session.scalars(select(JobRow).where(JobRow.state.in_(LIVE)).order_by(JobRow.id)))


@transaction
def of_pull(session: Session, pull_id: int) -> list[JobRow]:
    return list(session.scalars(select(JobRow).filter_by(pull_id=pull_id).order_by(JobRow.id)))


@transaction
def stop(session: Session, ids: Collection[int], state: JobState, now: datetime) -> None:
    _change(session, JobRow.id.in_(ids), JobRow.state.in_(LIVE), state=state, ended_at=now)


@transaction
def counted_since(session: Session, repository_id: int, moment: datetime) -> list[tuple[int, str]]:
    """The PR and login of each job that counts against a limit: it is live, or a runner has worked on it."""
    jobs = select(JobRow.pull_id, JobRow.login).join(PullRow).where(PullRow.repository_id == repository_id)
    counted = jobs.where(
        JobRow.created_at > moment, or_(JobRow.state.in_(LIVE), JobRow.started_at.is_not(None))
    )
    return [(pull_id, login) for pull_id, login in session.execute(counted) if pull_id]


@transaction
def ended_since(session: Session, repository_id: int, moment: datetime) -> list[JobRow]:
    jobs = select(JobRow).join(PullRow).where(PullRow.repository_id == repository_id)
    return list(session.scalars(jobs.where(JobRow.ended_at >= moment).order_by(JobRow.id)))


@transaction
def note_runner(session: Session, runner: RunnerRow) -> None:
    session.merge(runner)


@transaction
def note_stopped(session: Session, name: str) -> None:
    session.execute(update(RunnerRow).filter_by(name=name).values(has_stopped=True))


@transaction
def note_trouble(session: Session, name: str, trouble: str, now: datetime) -> bool:
    """Whether that is news."""
    row = session.get_one(RunnerRow, name)
    is_news = row.trouble != trouble
    row.trouble, row.troubled_at = trouble, now
    return is_news


@transaction
def runners_seen_since(session: Session, moment: datetime) -> list[RunnerRow]:
    return list(session.scalars(select(RunnerRow).where(RunnerRow.seen_at >= moment)))


@transaction
def lease(
    session: Session,
    runner: str,
    can_run: Callable[[Job], bool],
    lease_hash: str,
    now: datetime,
    until: datetime,
) -> JobRow | None:
    """The oldest job that the runner can do. A PR's goes before any of a sweep."""
    is_due = or_(
        JobRow.state == JobState.QUEUED, and_(JobRow.state == JobState.WAITING, JobRow.not_before <= now)
    )
    for row in session.scalars(
        select(JobRow).where(is_due).order_by(JobRow.pull_id.is_(None), JobRow.id)
    ).all():
        if row.shuns(runner, now) or not can_run(row.job):
            continue
        if _change(
            session,
            JobRow.id == row.id,
            is_due,
            state=JobState.RUNNING,
            attempts=JobRow.attempts + 1,
            runner=runner,
            lease_hash=lease_hash,
            lease_ends_at=until,
            started_at=row.started_at or now,
        ):
            return row
    return None


@transaction
def renew(session: Session, id: int, lease_hash: str, now: datetime, until: datetime) -> JobRow | None:
    """The job, if this lease still holds it."""
    if not _change(session, *_held(id, lease_hash), lease_ends_at=until):
        return None
    row = session.get_one(JobRow, id)
    session.execute(update(RunnerRow).filter_by(name=row.runner).values(seen_at=now, has_stopped=False))
    return row


@transaction
def finish(session: Session, id: int, lease_hash: str, evidence_json: str, now: datetime) -> list[int | None]:
    """The job's PR, if this lease still held it."""
    return _change(
        session, *_held(id, lease_hash), state=JobState.DONE, evidence_json=evidence_json, ended_at=now
    )


@transaction
def give_back(session: Session, id: int, lease_hash: str) -> list[int | None]:
    """A runner that was told to stop has not failed, so its attempt does not count."""
    return _change(session, *_held(id, lease_hash), state=JobState.QUEUED, attempts=JobRow.attempts - 1)


@transaction
def offer_elsewhere(
    session: Session, id: int, lease_hash: str, troubled: Sequence[str], until: datetime
) -> list[int | None]:
    """`attempts` counts only the runners that went silent."""
    values = {"troubled_runners": "\n".join(troubled), "not_before": until, "attempts": JobRow.attempts - 1}
    return _change(session, *_held(id, lease_hash), state=JobState.QUEUED, **values)


@transaction
def put_off(
    session: Session, id: int, lease_hash: str, evidence_json: str, job: Job, until: datetime
) -> list[int | None]:
    """Like `finish`, but the job is offered again."""
    values = {"evidence_json": evidence_json, "job_json": job.model_dump_json(), "not_before": until}
    return _change(session, *_held(id, lease_hash), state=JobState.WAITING, attempts=0, **values)


@transaction
def expire(session: Session, now: datetime, max_attempts: int, queued_before: datetime) -> set[int | None]:
    """Offer again what a silent runner held, give up on the hopeless, and return the PRs concerned."""
    silent = (JobRow.state == JobState.RUNNING, JobRow.lease_ends_at < now)
    waiting_since = func.coalesce(JobRow.lease_ends_at, JobRow.created_at)
    unclaimed = (JobRow.state == JobState.QUEUED, waiting_since < queued_before)
    never_built = (JobRow.state == JobState.WAITING, JobRow.created_at < queued_before)
    return {
        *_change(session, *never_built, state=JobState.DONE, ended_at=now),
        *_change(session, *silent, JobRow.attempts >= max_attempts, state=JobState.LOST, ended_at=now),
        *_change(session, *silent, state=JobState.QUEUED),
        *_change(session, *unclaimed, state=JobState.UNCLAIMED, ended_at=now),
    }


def _held(id: int, lease_hash: str) -> tuple[ColumnElement[bool], ...]:
    return JobRow.id == id, JobRow.state == JobState.RUNNING, JobRow.lease_hash == lease_hash


def _change(session: Session, *conditions: ColumnElement[bool], **values: Any) -> list[int | None]:
    """The PR of each job that was changed, or None for a part of a sweep."""
    statement = update(JobRow).where(*conditions).values(**values).returning(JobRow.pull_id)
    return list(session.scalars(statement, execution_options={"synchronize_session": False}))
