"""Why a run that has not ended is not being worked on, and what each runner is doing."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from domain.common.wording import Message, Wording
from domain.jobs.kinds import CPU, BuildProfile
from handlers.context import Bot
from handlers.runs.leases import HEARTBEAT_TIME, LEASE_TIME, offers_of
from runners.protocol import VERSION, LeaseRequest
from services.database import jobs
from services.database.tables import JobRow, JobState, RunnerRow

MISSED_HEARTBEATS = 3

NONE_ONLINE = Wording(en="no runner is online", zh="当前没有 runner 在线")
NEEDS_GPU = Wording(
    en="it needs a GPU, and no runner that is online has one", zh="需要 GPU，而在线的 runner 都没有 GPU"
)
NEEDS_MEMORY = Wording(
    en="it needs {count} GiB of free memory, which no suitable runner has",
    zh="需要 {count} GiB 空闲内存，没有合适的 runner 满足",
)
NEEDS_BUILD = Wording(
    en="no suitable runner that is online can make its build ({builds})",
    zh="在线的 runner 中没有能完成所需构建（{builds}）的",
)
NEEDS_NEWER = Wording(en="the runners that are online are too old for it", zh="在线的 runner 版本过旧")
ALL_UNFIT = Wording(
    en="each runner that could do it has trouble of its own, which the operator must mend",
    zh="能运行它的 runner 均有故障，需要管理员处理",
)
TROUBLED = Wording(
    en="a runner had trouble of its own with it, so it will be tried again",
    zh="runner 自身出现故障，稍后将重试",
)
BEHIND = Wording(en="it is number {position} in the queue", zh="排在第 {position} 位")
NEXT = Wording(en="it is next, as soon as a runner is free", zh="排在下一位，runner 空闲后即开始")
NOT_PUBLISHED = Wording(en="it waits for CI to publish the full build", zh="正在等待 CI 发布完整构建")
SILENT = Wording(
    en="its runner has stopped reporting on it, so it will be offered again",
    zh="runner 已不再汇报进度，任务将重新排队",
)


@dataclass(frozen=True)
class Fleet:
    """The runners that are online, and the runs that have not ended, oldest first."""

    runners: Sequence[RunnerRow]
    live: Sequence[JobRow]
    now: datetime

    def job_of(self, runner: RunnerRow) -> JobRow | None:
        return next((row for row in self.live if row.runner == runner.name and self.is_worked_on(row)), None)

    def is_unfit(self, runner: RunnerRow) -> bool:
        return any(offer.trouble for offer in self._offers if offer.name == runner.name)

    def has_gone_silent(self, runner: RunnerRow) -> bool:
        """In the middle of a job, which it would report on every few seconds."""
        holds_one = any(row.runner == runner.name and row.state is JobState.RUNNING for row in self.live)
        return holds_one and self.now - runner.seen_at > MISSED_HEARTBEATS * HEARTBEAT_TIME

    def is_worked_on(self, row: JobRow) -> bool:
        """A runner that asks for a job has none in hand."""
        if row.state is not JobState.RUNNING or not row.lease_ends_at:
            return False
        heard_at = row.lease_ends_at - LEASE_TIME
        asked = (runner.asked_at for runner in self.runners if runner.name == row.runner and runner.asked_at)
        return self.now - heard_at <= MISSED_HEARTBEATS * HEARTBEAT_TIME and all(
            at <= heard_at for at in asked
        )

    def position(self, row: JobRow) -> int | None:
        """Its best place in the queue of a runner that could do it."""
        queued = (other for other in self.live if other.state is JobState.QUEUED)
        ahead = [
            each.job for each in queued if (each.pull_id is None, each.id) < (row.pull_id is None, row.id)
        ]
        able = (
            offer for offer in self._offers if offer.can_run(row.job) and not row.shuns(offer.name, self.now)
        )
        return min((1 + sum(map(offer.can_run, ahead)) for offer in able), default=None)

    def wait_of(self, row: JobRow) -> Message | None:
        if row.state is JobState.RUNNING:
            return None if self.is_worked_on(row) else SILENT()
        if row.state is JobState.WAITING and row.not_before and row.not_before > self.now:
            return NOT_PUBLISHED()
        if row.state not in (JobState.QUEUED, JobState.WAITING):
            return None
        if position := self.position(row):
            return BEHIND(position=position) if position > 1 else NEXT()
        return self._why_none_can(row)

    def _why_none_can(self, row: JobRow) -> Message:
        job, offers = row.job, self._offers
        if not offers:
            return NONE_ONLINE()
        if any(offer.can_run(job) for offer in offers):
            return TROUBLED()
        if any(offer.model_copy(update={"trouble": ""}).can_run(job) for offer in offers):
            return ALL_UNFIT()
        if not (offers := [offer for offer in offers if offer.device != CPU or not job.awaits_gpu]):
            return NEEDS_GPU()
        if not (offers := [offer for offer in offers if offer.memory_bytes >= job.plan.memory_bytes]):
            return NEEDS_MEMORY(count=math.ceil(job.plan.memory_bytes / 2**30))
        if any(offer.model_copy(update={"version": VERSION}).can_run(job) for offer in offers):
            return NEEDS_NEWER()
        return NEEDS_BUILD(builds=[build.value for build in job.builds if build is not BuildProfile.CUDA])

    @property
    def _offers(self) -> list[LeaseRequest]:
        return offers_of(self.runners)


async def read_fleet(bot: Bot) -> Fleet:
    now = bot.now()
    runners = await jobs.runners_seen_since(bot.database, now - LEASE_TIME)
    return Fleet([row for row in runners if not row.has_stopped], await jobs.live(bot.database), now)
