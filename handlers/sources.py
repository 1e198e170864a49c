"""Brings a PR's commits into this replica's mirror, and has another process read the change."""

import asyncio
from collections.abc import Callable
from functools import partial
from typing import ParamSpec, TypeVar

from domain.changes.change import Change
from domain.changes.talk import NO_TALK, Talk
from handlers.analysis.asking import StoredChange, ask
from handlers.context import Bot, PullContext
from services import waiting
from services.database import pulls
from services.github.reading import Reader
from services.mirror import Mirror, Remote, base_revision

Arguments = ParamSpec("Arguments")
Answer = TypeVar("Answer")


async def with_change(
    context: PullContext, question: Callable[[Change], Answer], talk: Talk = NO_TALK
) -> Answer:
    """`question` is pickled, so it is a function of `handlers.analysis` and not a closure."""
    pull, repository = context.pull, context.repository
    base = await repository.read.merge_base(
        base_revision(pull.state, pull.base.ref, pull.base.sha), pull.head.sha
    )
    mirror = Mirror(context.bot.data_dir, repository.row.name, waiting.SHORT_WAIT_SECONDS)
    if not await in_thread(mirror, mirror.has, base, pull.head.sha):
        remote = Remote(pull.base.repo.clone_url, (await repository.installation.access()).token)
        await in_thread(mirror, mirror.fetch, remote, base, pull.head.sha)
    change = StoredChange(
        mirror.path, base, pull.head.sha, pull.title, pull.body, repository.config.conventions, talk
    )
    with mirror.reading(base, pull.head.sha):
        try:
            answer, may_be_damaged = await context.bot.processes.run(partial(ask, change, question))
        except Exception:
            await in_thread(mirror, mirror.discard_if_corrupt)
            raise
        if may_be_damaged:
            await in_thread(mirror, mirror.discard_if_corrupt)
        return answer


async def mirror_with(bot: Bot, pull_id: int, commit: str) -> Mirror:
    """For a commit that another replica may have been the one to fetch."""
    row = await pulls.pull(bot.database, pull_id)
    repository = await pulls.repository(bot.database, row.repository_id)
    mirror = Mirror(bot.data_dir, repository.name, waiting.SHORT_WAIT_SECONDS)
    if not await in_thread(mirror, mirror.has, commit):
        pull = await Reader(bot.github.client(repository.installation_id), repository.name).pull(row.number)
        access = await bot.github.installation(repository.installation_id).access()
        await in_thread(mirror, mirror.fetch, Remote(pull.base.repo.clone_url, access.token), commit)
    return mirror


async def in_thread(
    mirror: Mirror, work: Callable[Arguments, Answer], *args: Arguments.args, **kwargs: Arguments.kwargs
) -> Answer:
    """A fetch can take minutes, and must not outlast the process's wish to stop."""
    try:
        return await asyncio.to_thread(work, *args, **kwargs)
    except asyncio.CancelledError:
        mirror.is_abandoned = True
        raise
