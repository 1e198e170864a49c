"""Where each of a PR's runs stands, in one line."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from domain.common.wording import Language, Message, Wording, code_span
from domain.jobs.kinds import CPU, Suite
from domain.results.gap import Gap, Owner, Scope
from domain.results.observations import Observations, RunResult
from handlers.context import PullContext
from handlers.evidence import verdict_line
from handlers.evidence.catalogue import SUITES
from handlers.fix_report import fix_outcome
from handlers.runs.leases import MAX_ATTEMPTS, MAX_QUEUE_HOURS
from handlers.runs.waiting import NONE_ONLINE, read_fleet
from services.database.tables import LIVE, JobRow, JobState

RUN = Wording(en="{suite} of {sha}: ", zh="{suite}（{sha}）：")
FIX = Wording(en="Fix", zh="自动修复")
RUN_OF_NAMES = Wording(en="{suite} of {sha} for {names}: ", zh="{suite}（{sha}，{names}）：")
QUEUED = Wording(en="queued, position {position}.", zh="排队中，第 {position} 位。")
NO_RUNNER = Wording(
    en="queued, but {why}. It waits up to {hours} hours.",
    zh="已排队，但{why}，最多等待 {hours} 小时。",
)
FULL_BUILD_TO_COME = Wording(en="A run on the full build follows.", zh="完整构建就绪后将再运行一次。")
RUN_TO_COME = Wording(en="The run itself is queued.", zh="运行任务已在排队。")
GPU_TO_COME = Wording(
    en="A run on a GPU is queued, and waits up to {hours} hours for a runner.",
    zh="GPU 上的运行已在排队，最多等待 {hours} 小时。",
)
DETAILS = Wording(en="All cases", zh="全部用例")
NO_RESULT_YET = Wording(en="{suite} has no result for this commit.", zh="{suite}尚无当前提交的结果。")
STATES = {
    JobState.RUNNING: Wording(en="running.", zh="运行中。")(),
    JobState.CANCELLED: Wording(en="cancelled.", zh="已取消。")(),
    JobState.SUPERSEDED: Wording(
        en="stopped, as the PR changed or closed.", zh="PR 已更新或关闭，运行已停止。"
    )(),
    JobState.LOST: Wording(
        en="no result, as its runner went silent {count} times.", zh="runner 连续 {count} 次失联，没有结果。"
    )(count=MAX_ATTEMPTS),
    JobState.UNCLAIMED: Wording(
        en="not run, as no runner took it in {hours} hours.", zh="{hours} 小时内没有 runner 接手，未运行。"
    )(hours=MAX_QUEUE_HOURS),
}


@dataclass(frozen=True)
class Run:
    sha: str
    suite: Suite
    names: str
    state: JobState
    result: RunResult | None = None
    position: int | None = None  # In the queue, where a runner that could do it is online.
    request: str | None = None
    needs_reply: bool = False
    url: str | None = None  # Of its page on the dashboard.
    awaits_gpu: bool = False
    wait: Message | None = None  # Why it is still queued.
    is_fix: bool = False

    def footnote(self, language: Language) -> str:
        """What goes after its result."""
        to_come = self._to_come().render(language) if self.state in LIVE else ""
        link = f"[{DETAILS().render(language)}]({self.url})" if self.url else ""
        return f"{to_come} {link}".strip()

    def _to_come(self) -> Message:
        stages = self.result.deciding if self.result else []
        if self.awaits_gpu and all(stage.device == CPU for stage in stages):
            return GPU_TO_COME(hours=MAX_QUEUE_HOURS)
        return FULL_BUILD_TO_COME() if stages else RUN_TO_COME()

    def line(self, language: Language) -> str:
        suite, sha, names = SUITES[self.suite](), short(self.sha), self.names.split()
        if self.is_fix:
            suite = FIX()
            if self.result:
                return RUN(suite=suite, sha=sha).render(language) + fix_outcome(self.result, language)
        if self.result:  # Its line names the suite.
            scope = " ".join(map(code_span, [sha, *names]))
            return (
                f"{verdict_line(self.result, language)} <sub>{scope}</sub> {self.footnote(language)}".strip()
            )
        subject = RUN_OF_NAMES(suite=suite, sha=sha, names=names) if names else RUN(suite=suite, sha=sha)
        waiting = (
            QUEUED(position=self.position)
            if self.position
            else NO_RUNNER(why=self.wait or NONE_ONLINE(), hours=MAX_QUEUE_HOURS)
        )
        return subject.render(language) + STATES.get(self.state, waiting).render(language)


def short(sha: str) -> str:
    return sha[:7]


def current_runs(runs: Sequence[Run], sha: str) -> list[Run]:
    """Of each run of this commit, the last result, and a later attempt that has none."""
    latest: dict[tuple[str, str, bool], Run] = {}
    for run in runs:
        if run.sha == sha and run.state is not JobState.SUPERSEDED:
            latest.pop((run.suite, run.names, False), None)
            latest[run.suite, run.names, run.result is not None] = run
    return list(latest.values())


def observations_of(runs: Sequence[Run], sha: str) -> Observations:
    return Observations(tuple(run.result for run in current_runs(runs, sha) if run.result))


def missing_runs(runs: Sequence[Run], sha: str, not_run: Message | None) -> list[Gap]:
    """`not_run` says why the campaign's own suite was not queued."""
    current = current_runs(runs, sha)
    answered = {(run.suite, run.names) for run in current if run.result}
    waiting = [run for run in current if not run.result]
    unanswered = [run for run in waiting if run.state in LIVE or (run.suite, run.names) not in answered]
    if runs and not current:  # An earlier commit was worth a run, and so is this one.
        unanswered = [runs[-1]]
    causes = [NO_RESULT_YET(suite=SUITES[run.suite]()) for run in unanswered]
    if not_run:
        causes.append(not_run)
    return [Gap(Scope.MISSING_RUN, cause, Owner.RUNNER) for cause in causes]


def latest_of_each(rows: Iterable[JobRow]) -> list[JobRow]:
    """A run of one API does not replace a run of them all."""
    return list({(row.job.plan.suite, row.names): row for row in rows if not row.job.is_fix}.values())


async def runs_of(context: PullContext) -> list[Run]:
    """Oldest first. A search for a fix says nothing of the commit itself, and is left out."""
    return [run for run in await jobs_of(context) if not run.is_fix]


async def jobs_of(context: PullContext) -> list[Run]:
    positions, obstacles = {}, {}
    if queued := [row for row in context.live_jobs if row.state is JobState.QUEUED]:
        fleet = await read_fleet(context.bot)
        positions = {row.id: fleet.position(row) for row in queued}
        obstacles = {row.id: fleet.wait_of(row) for row in queued}
    dashboard = context.bot.public_url
    return [
        Run(
            row.sha,
            row.job.plan.suite,
            row.names,
            row.state,
            row.result,
            positions.get(row.id),
            row.request,
            row.needs_reply,
            dashboard and f"{dashboard.rstrip('/')}/runs/{row.id}",
            row.job.awaits_gpu,
            obstacles.get(row.id),
            row.job.is_fix,
        )
        for row in context.history.jobs
    ]
