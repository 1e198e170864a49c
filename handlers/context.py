"""What a handler works with: the bot, one repository, and one pull request as it is now."""

import asyncio
import logging
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from pathlib import Path

from domain.changes.title import campaign_of, is_on_hold
from domain.common.wording import Language
from domain.jobs.job import Subject
from domain.results.campaign import Campaign
from domain.results.ci_log import CiErrors
from handlers.analysis.jobs import Terms
from handlers.config import CONFIG_PATH
from handlers.config.parsing import Problem, parse
from handlers.config.schema import Config
from handlers.markers import key_of
from services import telemetry
from services.database import pulls, runner_tokens, standings
from services.database.connection import Database, save
from services.database.pulls import History
from services.database.tables import LIVE, CommitRow, JobRow, PullRow, RepositoryRow
from services.engine import Engine
from services.github.client import GitHubApp, Installation
from services.github.models import App, Comment, Pull, User
from services.github.reading import Reader
from services.github.writing import Writer
from services.inbox import Inbox
from services.processes import Processes
from services.queues import Payload, Queue, queue_of

log = logging.getLogger(__name__)

REVIEW_TASK = "review"
TURN_TASK = "turn"


@dataclass(frozen=True)
class Bot:
    database: Database
    engine: Engine
    github: GitHubApp
    processes: Processes
    inbox: Inbox
    data_dir: Path
    takes_runners: bool  # Whether the settings hold a token that all runners share.
    retention: timedelta  # Of results, and of what the mirrors no longer need.
    public_url: str | None = None  # Where people reach the dashboard.
    accounts: frozenset[str] = frozenset()  # Whose repositories it serves, in lower case. Empty for all.
    now: Callable[[], datetime] = lambda: datetime.now(UTC)
    job_queued: asyncio.Event = field(default_factory=asyncio.Event)
    ci_errors: dict[int, CiErrors] = field(default_factory=dict)  # By job, so that a log is read once.

    def serves(self, repository: str) -> bool:
        return not self.accounts or repository.partition("/")[0].lower() in self.accounts

    async def enqueue_for_pull(
        self, kind: str, pull_id: int, once: str | None = None, is_urgent: bool = False, **more: object
    ) -> None:
        """All that writes to one PR shares a lane, so that two tasks never post the same thing."""
        payload: Payload = {"pull_id": pull_id, "origin": telemetry.origin(), **more}
        queue = (
            Queue.URGENT if is_urgent else queue_of((await pulls.pull(self.database, pull_id)).repository_id)
        )
        await self.engine.enqueue(kind, payload, f"pull:{pull_id}", queue, once)

    async def request_review(self, pull_id: int, is_urgent: bool = False) -> None:
        await pulls.count_review_request(self.database, pull_id)
        await self.enqueue_for_pull(REVIEW_TASK, pull_id, is_urgent=is_urgent)

    async def request_update(self, pull_id: int) -> None:
        """For news of CI. A PR with no summary is not reviewed for that."""
        has_summary = (await pulls.pull(self.database, pull_id)).summary
        await (self.request_review if has_summary else self.request_turn)(pull_id)

    async def request_turn(self, pull_id: int) -> None:
        """Where only whose turn it is may have changed."""
        await self.enqueue_for_pull(TURN_TASK, pull_id)


@dataclass(frozen=True)
class RepositoryContext:
    """A repository, under its present config."""

    row: RepositoryRow
    config: Config
    config_problems: list[Problem]
    app: App
    installation: Installation
    read: Reader
    write: Writer

    def key_of(self, comment: Comment) -> str | None:
        """The marker of a comment of the bot's own. Anybody else may copy a marker."""
        return key_of(comment.body) if comment.user.login == self.app.login else None

    def campaign_of(self, pull: Pull) -> Campaign | None:
        return campaign_of(pull.title, self.config.conventions.campaigns)

    def is_person(self, user: User) -> bool:
        return not user.is_bot and not self.config.is_machine(user.login)

    async def has_permission(self, name: str, *levels: str) -> bool:
        """An installation keeps its old permissions until its owner accepts the new."""
        return (await self.installation.access()).permissions.get(name) in levels


@dataclass(frozen=True)
class PullContext:
    bot: Bot
    repository: RepositoryContext
    pull: Pull
    row: PullRow
    commit: CommitRow  # The head.
    history: History
    takes_runners: bool  # Without a runner token, no run is offered or queued.

    @property
    def language(self) -> Language:
        return self.repository.config.language_for(self.pull.title, self.pull.body)

    @property
    def terms(self) -> Terms:
        subject = Subject(repository=self.repository.row.name, pull=self.pull.number)
        return Terms(self.repository.config, subject, self.takes_runners)

    @property
    def is_waiting(self) -> bool:
        """Whether the PR is to be left alone for now."""
        return not self.pull.is_open or (is_paused(self.pull) and not self.commit.is_asked_for)

    @property
    def trusted_by(self) -> str | None:
        return self.row.trusted_by if self.repository.config.runs.allows_trust else None

    @property
    def live_jobs(self) -> list[JobRow]:
        return [job for job in self.history.jobs if job.state in LIVE]

    @property
    def head_jobs(self) -> list[JobRow]:
        return [job for job in self.history.jobs if job.sha == self.commit.sha]


def is_paused(pull: Pull) -> bool:
    return pull.draft or is_on_hold(pull.title)


@lru_cache(maxsize=64)
def effective_config(text: str, last_sound_text: str) -> tuple[Config, list[Problem]]:
    config, problems = parse(text, fallback=parse(last_sound_text)[0])
    if problems and not last_sound_text.strip():  # What cannot be read may be what says to keep quiet.
        return Config(shadow=True), problems
    return config, problems


def config_problems(row: RepositoryRow) -> list[Problem]:
    """In the file as the bot last read it."""
    return effective_config(row.config_text, row.sound_config_text)[1]


def halting_problem(row: RepositoryRow) -> Problem | None:
    """The first mistake of a config that has never been sound. Nothing is then written or run."""
    problems = config_problems(row)
    return problems[0] if problems and not row.sound_config_text.strip() else None


async def load_repository(bot: Bot, repository_id: int, number: int | None = None) -> RepositoryContext:
    """`number` is the PR that the log should name."""
    row = await pulls.repository(bot.database, repository_id)
    telemetry.note(row.name, number)
    client = bot.github.client(row.installation_id)
    read = Reader(client, row.name)
    text = await read.text_file(CONFIG_PATH)
    config, problems = effective_config(text, row.sound_config_text)
    if text != row.config_text:
        await _note_config(bot, row, text)
    write = Writer(client, row.name, is_muted=config.shadow)
    installation = bot.github.installation(row.installation_id)
    return RepositoryContext(row, config, problems, await bot.github.identity(), installation, read, write)


async def _note_config(bot: Bot, row: RepositoryRow, text: str) -> None:
    before, _ = effective_config(row.config_text, row.sound_config_text)
    config, problems = effective_config(text, row.sound_config_text)
    row.config_text, row.sound_config_text = text, row.sound_config_text if problems else text
    await save(bot.database, row)
    if problem := halting_problem(row):
        reason = problem.message.render(Language.EN)
        log.warning("Nothing is written or run until %s:%d is mended. %s", CONFIG_PATH, problem.line, reason)
    # An approval may no longer count. `opwarden digest` runs no tasks, and leaves that to the daily sweep.
    if config.machine_accounts != before.machine_accounts and not bot.engine.trouble:
        for pull in await standings.open_in(bot.database, row.id):
            await bot.request_turn(pull.id)


async def load_pull(bot: Bot, row: PullRow) -> PullContext:
    repository = await load_repository(bot, row.repository_id, row.number)
    pull = await repository.read.pull(row.number)
    row.title, row.is_open, row.head_sha = pull.title.replace("\0", ""), pull.is_open, pull.head.sha
    row.is_draft, repository.row.is_private = pull.draft, pull.base.repo.private
    await save(bot.database, row, repository.row)
    # By the later of two clocks, so that a slow one cannot date a push before an approval.
    commit = await pulls.note_head(bot.database, row.id, pull.head.sha, max(bot.now(), pull.updated_at))
    takes_runners = bot.takes_runners or await runner_tokens.has_any(bot.database)
    takes_runners = takes_runners and not halting_problem(repository.row)
    history = await pulls.history(bot.database, row.id)
    history.commits[:] = [commit if each.sha == commit.sha else each for each in history.commits]
    return PullContext(bot, repository, pull, row, commit, history, takes_runners)
