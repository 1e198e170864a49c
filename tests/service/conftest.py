"""The whole service in this process: its own database and GitHub for each test, and one real task engine."""

import asyncio
import logging
import os
import time
from contextlib import closing
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta

import pytest
from dbos import DBOS

from bot.service import listening, open_bot
from bot.settings import Settings
from bot.web.app import create_app
from bot.web.webhooks import WEBHOOK_ROUTE
from handlers import failures, tasks
from handlers.context import Bot
from rules.configs.sample_tree import API_TEST
from rules.sample_tree import SAMPLE_TREE
from services.database.connection import Database
from services.engine import TICK, Engine
from services.inbox import Inbox
from services.processes import Processes
from tests.support.background import BackgroundLoop, wait_for
from tests.support.fake_github import Clock, FakeGitHub
from tests.support.postgres import Postgres
from tests.support.scripted_runner import RUNNER_TOKEN, ScriptedRunner

WEDNESDAY = datetime(2025, 6, 4, 2, 0, tzinfo=UTC)


def unfinished_tasks():
    return DBOS.list_workflows_async(
        status=["PENDING", "ENQUEUED", "DELAYED"], load_input=False, load_output=False
    )


@dataclass
class Service:
    bot: Bot
    url: str
    loop: BackgroundLoop
    clock: Clock
    busy: int = 0

    def settle(self):
        """Until all that is left has been put off for a good while."""

        def is_due(task):
            return (task.delay_until_epoch_ms or 0) / 1000 < time.time() + 10

        wait_for(lambda: not self.busy and not any(map(is_due, self.loop.run(unfinished_tasks()))))

    async def handle(self, kind, payload):
        self.busy += 1  # Spares `settle` most of its queries.
        try:
            await tasks.handle(self.bot, kind, payload)
        finally:
            self.busy -= 1

    def tick(self, **later):
        """Let time pass, then have the schedule fire."""
        self.clock.advance(**later)
        self.loop.run(self.bot.engine.enqueue(TICK, {}, lane=TICK))
        self.settle()


@pytest.fixture(scope="module")
def loop():
    with BackgroundLoop() as loop:
        yield loop


@pytest.fixture(scope="module")
def serving():
    """Holds the service of the present test, to which the shared engine gives its tasks."""
    return []


@pytest.fixture(scope="module")
def engine(loop, serving, tmp_path_factory):
    database = Database(f"sqlite:///{tmp_path_factory.mktemp('engine') / 'db'}")
    database.migrate()
    engine = Engine(database)
    running = engine.running(
        lambda *task: serving[0].handle(*task), lambda *failure: failures.give_up(serving[0].bot, *failure)
    )
    with loop.entered(running):
        yield engine


@pytest.fixture(scope="session")
def processes():
    with closing(Processes()) as processes:
        yield processes


@pytest.fixture
def analysis_here(monkeypatch):
    """For a test that plants a bug in the analysis, which another process would not have."""
    monkeypatch.setattr(Processes, "run", lambda self, work: asyncio.to_thread(work))


@pytest.fixture
def clock():
    return Clock(WEDNESDAY)


@pytest.fixture
def github(loop, clock, tmp_path):
    with FakeGitHub(tmp_path, clock).serving(loop) as github:
        yield github


@pytest.fixture
def live_github(loop, tmp_path):
    """For a service in a process of its own, which has the real time."""
    with FakeGitHub(tmp_path).serving(loop) as github:
        yield github


@pytest.fixture(scope="session")
def postgres():
    with Postgres() as server:
        yield server


@pytest.fixture
def environment(github, tmp_path, monkeypatch):
    """The settings of a bot that knows only the fake GitHub."""
    monkeypatch.chdir(tmp_path)
    for name in [name for name in os.environ if name.startswith("OPWARDEN_") or name == "GITHUB_TOKEN"]:
        monkeypatch.delenv(name)
    for name, value in {**github.settings(tmp_path / "data"), "OPWARDEN_RUNNER_TOKEN": RUNNER_TOKEN}.items():
        monkeypatch.setenv(name, value)


@pytest.fixture
def service(loop, engine, processes, serving, github, clock, environment, caplog, monkeypatch):
    monkeypatch.setattr("services.engine.RETRY_SECONDS", [0])
    monkeypatch.setattr("services.github.client.SETTLE_SECONDS", 0)
    monkeypatch.setattr("services.github.pacing.WRITE_GAP_SECONDS", 0)
    monkeypatch.setattr("services.replica.Replica.steady_for", timedelta(days=1))
    settings = Settings.load()
    with loop.entered(open_bot(settings)) as bot:
        bot = replace(bot, engine=engine, inbox=Inbox(engine), processes=processes, now=clock.now)
        with loop.entered(listening(create_app(bot, settings), "127.0.0.1", 0)) as port:
            serving[:] = [service := Service(bot, f"http://127.0.0.1:{port}", loop, clock)]
            github.webhook_url, github.settle = service.url + WEBHOOK_ROUTE, service.settle
            yield service
            service.settle()
    history = DBOS.list_workflows()
    DBOS.delete_workflows([workflow.workflow_id for workflow in history])
    assert not [workflow.error for workflow in history if workflow.status not in ("SUCCESS", "DELAYED")]
    assert not [token for token in github.tokens if token in repr([w.input for w in history]) + caplog.text]
    assert not [record for record in caplog.get_records("call") if record.levelno >= logging.ERROR]
    assert not github.faults, "A fault was never met."


@pytest.fixture
def runner(service):
    return ScriptedRunner(service.url, service.settle)


@pytest.fixture
def paddle(github, service):
    return github.create_repository("example/Paddle", SAMPLE_TREE)


@pytest.fixture
def api_test(github, service):
    return github.create_repository("example/PaddleAPITest", API_TEST)
