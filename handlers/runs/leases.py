"""The bot's side of the runner protocol, without the HTTP."""

import asyncio
import hashlib
import logging
import secrets
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from pathlib import Path

from domain.common.wording import MAX_QUOTED_CHARACTERS, Language, printable
from domain.jobs.job import Job
from domain.jobs.kinds import CPU, BuildProfile, Side, StepKind
from domain.results.codec import dump_stages
from domain.results.failure import Failure, FailureKind
from domain.results.observations import RunResult, Stage
from domain.results.steps import NotDone, UnknownResult
from handlers.context import Bot
from handlers.sources import mirror_with
from handlers.sweeps import request_settling
from rules.runs.trouble_wording import AT_FAULT, CAUSES
from runners.protocol import Lease, LeaseRequest
from services.database import jobs
from services.database.tables import JobRow, RunnerRow

HEARTBEAT_SECONDS = 15
HEARTBEAT_TIME = timedelta(seconds=HEARTBEAT_SECONDS)
LEASE_TIME = timedelta(minutes=2)
MAX_ATTEMPTS = 3
MAX_TROUBLES = 3
# Before a job goes back to a runner on which it met trouble: where another could do it, and where none could.
OTHER_RUNNERS_TIME = timedelta(hours=1)
TROUBLE_PAUSE = timedelta(minutes=2)
MAX_QUEUE_HOURS = 24
MAX_WAIT_SECONDS = 50  # Under the usual timeout of a reverse proxy.
BUILD_RECHECK_TIME = timedelta(minutes=10)  # For a wheel that CI has not published yet.
RECHECK_SECONDS = 2  # For jobs that another replica queued.

log = logging.getLogger(__name__)


class LeaseLost(Exception):
    """The job is cancelled, finished or another runner's."""


async def wait_for_job(bot: Bot, request: LeaseRequest, is_listening: Callable[[], bool]) -> Lease | None:
    asked_at = bot.now()
    runner = RunnerRow(
        name=request.name,
        device=request.device,
        memory_bytes=request.memory_bytes,
        seen_at=asked_at,
        asked_at=asked_at,
        offer_json=request.model_dump_json(),
        has_stopped=False,
    )
    await jobs.note_runner(bot.database, runner)
    if request.trouble:
        await _note_trouble(bot, request.name, request.trouble)
    await expire(bot)
    token, clock = secrets.token_urlsafe(32), asyncio.get_running_loop().time
    deadline = clock() + min(request.wait_seconds, MAX_WAIT_SECONDS)
    while is_listening():
        bot.job_queued.clear()
        now = bot.now()
        if row := await jobs.lease(
            bot.database, request.name, request.can_run, _hash(token), now, now + LEASE_TIME
        ):
            if not row.evidence_json:  # Otherwise the PR already says that more is to come.
                await _tell(bot, row.pull_id)
            job = row.job.restricted_to(row.job.builds_for(request.device != CPU, request.memory_bytes))
            if BuildProfile.CUDA not in request.builds:
                job = job.restricted_to(set(job.builds) - {BuildProfile.CUDA})
            return Lease(job_id=str(row.id), token=token, heartbeat_seconds=HEARTBEAT_SECONDS, job=job)
        if not clock() < deadline:
            break
        with suppress(TimeoutError):
            await asyncio.wait_for(bot.job_queued.wait(), min(RECHECK_SECONDS, deadline - clock()))
    return None


async def renew(bot: Bot, job_id: int, token: str) -> JobRow:
    now = bot.now()
    if row := await jobs.renew(bot.database, job_id, _hash(token), now, now + LEASE_TIME):
        return row
    raise LeaseLost


async def leave(bot: Bot, name: str, job_id: int | None, token: str) -> None:
    await jobs.note_stopped(bot.database, name)
    for pull_id in await jobs.give_back(bot.database, job_id, _hash(token)) if job_id else ():
        bot.job_queued.set()
        await _tell(bot, pull_id)


async def write_source(bot: Bot, row: JobRow, side: Side, target: Path, is_whole: bool = False) -> None:
    job = row.job
    if row.pull_id is None:  # A sweep has no source.
        raise LeaseLost
    mirror = await mirror_with(bot, row.pull_id, job.commit(side))
    await asyncio.to_thread(
        mirror.archive, job.commit(side), (".",) if is_whole else job.paths_at(side), target
    )


async def finish(bot: Bot, row: JobRow, token: str, stages: Sequence[Stage]) -> None:
    """A job with steps left goes back in the queue, so that no runner is held meanwhile."""
    job, now = row.job, bot.now()
    earlier = row.result or RunResult(suite=job.plan.suite)
    asked = tuple(_completed(stage, job) for stage in stages if stage.build in job.builds)
    kept: list[Stage] = []
    if trouble := next((each for stage in asked for each in stage.failures if each.trouble), None):
        if await _is_offered_again(bot, row, token, trouble):
            return
        asked = tuple(map(_for_the_pull, asked))
        # What a CPU has found still holds where the same build then fails on a GPU's machine.
        kept = [each for each in earlier.stages if each.has_run and each.build in {s.build for s in asked}]
    stored = dump_stages(earlier.updated_with((*kept, *asked)).stages)
    later = _still_to_do(job, asked)
    if later.steps:
        has_tried = any(stage.is_deferred and stage.failures for stage in asked)
        until = now + BUILD_RECHECK_TIME if has_tried else now
        is_held = await jobs.put_off(bot.database, row.id, _hash(token), stored, later, until)
    else:
        is_held = await jobs.finish(bot.database, row.id, _hash(token), stored, now)
    if not is_held:
        raise LeaseLost
    if stored != row.evidence_json or not later.steps:
        await _tell(bot, row.pull_id)


async def _is_offered_again(bot: Bot, row: JobRow, token: str, trouble: Failure) -> bool:
    assert row.runner
    troubled, now = [*row.troubled, row.runner], bot.now()
    await _note_trouble(bot, row.runner, trouble.text, row.id)
    if len(troubled) >= MAX_TROUBLES:
        log.warning(
            "Run %s has met trouble on a runner %s times, and is not offered again.", row.id, len(troubled)
        )
        return False
    online = await jobs.runners_seen_since(bot.database, now - LEASE_TIME)
    others = (each for each in online if each.name not in troubled and not each.has_stopped)
    has_other = any(offer.can_run(row.job) for offer in offers_of(others))
    until = now + (OTHER_RUNNERS_TIME if has_other else TROUBLE_PAUSE)
    if not await jobs.offer_elsewhere(bot.database, row.id, _hash(token), troubled, until):
        raise LeaseLost
    bot.job_queued.set()
    await _tell(bot, row.pull_id)
    return True


async def _note_trouble(bot: Bot, runner: str, text: str, job_id: int | None = None) -> None:
    text = " ".join(printable(text).split())[:MAX_QUOTED_CHARACTERS]
    is_news = await jobs.note_trouble(bot.database, runner, text, bot.now())
    if job_id:
        log.warning("The runner %s gave run %s back. %s", runner, job_id, text)
    elif is_news:  # It says so with each request for work.
        log.warning("The runner %s takes no job for now. %s", runner, text)


def _for_the_pull(stage: Stage) -> Stage:
    """Without the runner's own words, which name its folders."""
    if not (trouble := next((each.trouble for each in stage.failures if each.trouble), None)):
        return stage
    failure = Failure(AT_FAULT(cause=CAUSES[trouble]()).render(Language.EN), trouble=trouble)
    return replace(stage, results=(NotDone(step=StepKind.COMPILE, failure=failure),))


def offers_of(runners: Iterable[RunnerRow]) -> list[LeaseRequest]:
    return [LeaseRequest.model_validate_json(row.offer_json) for row in runners if row.offer_json]


def _still_to_do(job: Job, stages: Sequence[Stage]) -> Job:
    """What the runner deferred, and what only another kind of machine can do."""
    answered = [stage for stage in stages if not stage.is_deferred]
    builds = {stage.build for stage in answered}
    runs = builds - {BuildProfile.CUDA}
    for_gpu: set[BuildProfile] = set()
    wants_gpu = job.plan.cuda is not None and job.plan.cuda.needs_gpu_run
    if wants_gpu and all(stage.device == CPU for stage in answered):
        # A second answer from a CPU is that of a GPU runner whose wheel has no CUDA.
        for_gpu = runs.symmetric_difference(job.done_on_cpu)
    left = {stage.build for stage in stages if stage.is_deferred}
    if for_gpu or builds == {BuildProfile.CUDA}:
        left |= for_gpu | (set(job.builds) - builds)
    return job.restricted_to(left).model_copy(update={"done_on_cpu": tuple(sorted(for_gpu))})


def _completed(stage: Stage, job: Job) -> Stage:
    """A step that a runner passes over in silence must not look like one that passed."""
    if not stage.has_run or stage.failures:
        return stage
    sent = {result.sent_as if isinstance(result, UnknownResult) else result.kind for result in stage.results}
    needed = [step for step in job.steps_on(stage.build) if step is not StepKind.COVERAGE]
    failure = Failure("The runner sent no result for this step.", FailureKind.NO_RESULT)
    missing = [NotDone(step=step, failure=failure) for step in needed if step not in sent]
    return replace(stage, results=(*stage.results, *missing[:1]))


async def expire(bot: Bot) -> None:
    if bot.engine.replica.steady_for < LEASE_TIME:
        return  # No heartbeat could arrive while the bot or its database was down.
    now = bot.now()
    for pull_id in await jobs.expire(bot.database, now, MAX_ATTEMPTS, now - timedelta(hours=MAX_QUEUE_HOURS)):
        bot.job_queued.set()
        await _tell(bot, pull_id)


async def _tell(bot: Bot, pull_id: int | None) -> None:
    """That a job has moved on. One with no PR is part of a sweep."""
    await (request_settling(bot) if pull_id is None else bot.request_review(pull_id))


def _hash(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
