"""Puts the service together from its settings."""

import asyncio
import logging
import signal
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, closing, contextmanager
from datetime import timedelta
from functools import partial

import aiohttp
from aiohttp import web
from cryptography.hazmat.primitives.asymmetric.rsa import RSAPrivateKey
from cryptography.hazmat.primitives.serialization import load_pem_private_key

from bot.settings import Settings
from bot.web.app import create_app
from domain.common.errors import UserError
from domain.source.git_version import require_git
from handlers import failures, retention, tasks
from handlers.context import Bot
from services.database.connection import Database
from services.engine import Engine
from services.github.client import REQUEST_TIMEOUT, GitHubApp
from services.inbox import Inbox
from services.processes import Processes

log = logging.getLogger(__name__)

SHUTDOWN_SECONDS = 1  # Enough for a delivery. A runner's long poll is cut, and it dials again.
LAST_SECONDS = 20


@contextmanager
def open_database(settings: Settings) -> Iterator[Database]:
    """Up to date. A command may use it beside a running service."""
    try:
        settings.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise UserError(f"Cannot make OPWARDEN_DATA_DIR, {settings.data_dir}: {error.strerror}.") from None
    database = Database(settings.database)
    try:
        database.migrate()
        yield database
    finally:
        database.engine.dispose()


@asynccontextmanager
async def open_bot(settings: Settings) -> AsyncIterator[Bot]:
    """The bot, with its engine not yet running."""
    settings.require("app_id", "private_key_path")
    assert settings.app_id is not None
    pem = private_key(settings)
    with open_database(settings) as database, closing(Processes()) as processes:
        async with aiohttp.ClientSession(timeout=REQUEST_TIMEOUT, trust_env=True) as session:
            engine = Engine(database)
            yield Bot(
                database,
                engine,
                GitHubApp(
                    session, settings.github_api_url, settings.app_id, pem, lambda: engine.replica.count
                ),
                processes,
                Inbox(engine),
                settings.data_dir,
                takes_runners=settings.runner_token is not None,
                public_url=settings.public_url,
                accounts=settings.accounts,
                retention=timedelta(days=settings.retention_days),
            )


@asynccontextmanager
async def listening(app: web.Application, host: str, port: int) -> AsyncIterator[int]:
    """Gives the port, which the system chooses if `port` is 0."""
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=SHUTDOWN_SECONDS)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, host, port).start()
        except OSError as error:
            raise UserError(f"Cannot listen on {host}:{port}: {error.strerror}.") from None
        yield runner.addresses[0][1]
    finally:
        await runner.cleanup()


async def serve(settings: Settings, host: str, port: int) -> None:
    """Until SIGINT or SIGTERM. Then it takes no more requests, and finishes the tasks in hand."""
    settings.require("app_id", "private_key_path", "webhook_secret")
    require_git()
    stopping = asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, stopping.set)
    async with (
        open_bot(settings) as bot,
        bot.engine.running(partial(tasks.handle, bot), partial(failures.give_up, bot)),
        listening(create_app(bot, settings), host, port) as bound_port,
    ):
        log.info("Listening on http://%s:%d", host, bound_port)
        await bot.engine.start_ticking()
        tidying = asyncio.create_task(retention.keep_mirrors_tidy(bot))
        reasons = [asyncio.create_task(event.wait()) for event in (stopping, bot.engine.replica.replaced)]
        await asyncio.wait(reasons, return_when=asyncio.FIRST_COMPLETED)
        log.info("Stopping")
        tidying.cancel()
        if bot.engine.trouble:
            signal.alarm(LAST_SECONDS)  # A thread that waits for the database would keep the process alive.
    if bot.engine.replica.replaced.is_set():
        raise UserError(
            "This replica stood still for so long that another took over its tasks. Start it again."
        )


def private_key(settings: Settings) -> str:
    path = settings.private_key_path
    assert path
    try:
        pem = path.read_text(encoding="utf-8-sig")
        if isinstance(load_pem_private_key(pem.encode(), password=None), RSAPrivateKey):
            return pem
    except OSError as error:
        raise UserError(f"Cannot read OPWARDEN_PRIVATE_KEY_PATH, {path}: {error.strerror}.") from None
    except (ValueError, TypeError):
        pass
    raise UserError(f"{path} is not an App's private key. Download the .pem file from the App's settings.")
