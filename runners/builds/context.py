"""What a job's builds are made with."""

import asyncio
import hashlib
import json
from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from domain.results.failure import MachineError
from runners.builds.cache import Cache
from runners.launcher import Launcher, Workspace
from runners.sources import Sources

T = TypeVar("T")


@dataclass(frozen=True)
class BuildContext:
    launcher: Launcher
    cache: Cache
    sources: Sources
    _making: dict[str, asyncio.Lock] = field(default_factory=lambda: defaultdict(asyncio.Lock))

    def has_cached(self, recipe: object) -> bool:
        return self.cache.has(_key(recipe))

    async def cached(self, recipe: object, make: Callable[[Workspace], Awaitable[None]]) -> Path:
        """The home of a workspace in which `make` has run, now or for an earlier job with the same recipe."""
        key = _key(recipe)
        async with self._making[key]:  # Both sides often want the same thing at once.
            if found := await asyncio.to_thread(self.cache.find, key):
                return found
            workspace = self.launcher.workspace("build")
            await make(workspace)
            return await asyncio.to_thread(self.cache.store, key, workspace.home)


async def all_of(builds: Iterable[Awaitable[T]]) -> list[T]:
    """Each runs to its end, so that none is left running. The machine's error is raised before any other."""
    tasks = list(map(asyncio.ensure_future, builds))
    await asyncio.gather(*tasks, return_exceptions=True)
    if errors := [error for task in tasks if (error := task.exception())]:
        raise min(errors, key=lambda error: not isinstance(error, MachineError))
    return [task.result() for task in tasks]


def _key(recipe: object) -> str:
    return hashlib.sha256(json.dumps(recipe, default=str).encode()).hexdigest()
