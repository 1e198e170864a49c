"""Runs the toolchain's commands through the cache, one on each core, and reads their errors."""

import asyncio
import os
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from runners.builds.cache import checksum
from runners.builds.context import BuildContext
from runners.builds.overlay.toolchain import CRASH_REPORT, LIBRARY, OWN, SHIMS, Toolchain, stem_of
from runners.builds.tools import run_compiler
from runners.launcher import Workspace

_ERROR = re.compile(r"^(?:\S*/([^/\s:(]+)[:(](\d+))?.*?\b((?:error: |undefined reference ).*)", re.MULTILINE)
_OWN_ERROR = re.compile(
    rf"^{OWN}/([^\s:(]+)[:(](\d+)[\d:) ]*(?:(?:fatal )?error:|required from here)", re.MULTILINE
)
_ERROR_LINE = re.compile(rf"\b{OWN}/([^\s:(]+)[:(](\d+)[\d:) ]*(?:error:|undefined reference)")
_UNDEFINED = re.compile(r"undefined reference to [`'](\w+)'")
_HUGE_PAGES = {"GLIBC_TUNABLES": "glibc.malloc.hugetlb=1"}  # They save the compiler a sixth of its time.


class BuildError(Exception):
    def __init__(self, path: str, log: str, is_that_units: bool = True) -> None:
        self.path = path
        self.log = log
        self.is_that_units = is_that_units  # A linker need not say whose fault it is.

    @property
    def first_error(self) -> str:
        if found := _ERROR.search(self.log):
            return f"{found[1]}:{found[2]}: {found[3]}" if found[1] else found[3]
        return self.log.strip().rpartition("\n")[2]

    @property
    def place(self) -> tuple[str, int | None]:
        """The first error that lies in the tree's files. A linker's has none."""
        found = _OWN_ERROR.search(self.log)
        return (found[1], int(found[2])) if found else ("", None)

    @property
    def lacks_only_functions(self) -> bool:
        """As opposed to variables, for which nothing can stand in."""
        names = re.findall(r"undefined reference to [`'](.*)'", self.log)
        return bool(names) and all("(" in name for name in names)

    @property
    def lines(self) -> list[tuple[str, int]]:
        """Where the errors themselves are, and not what led to them."""
        return [(path, int(line)) for path, line in _ERROR_LINE.findall(self.log)]


class Commands:
    def __init__(self, context: BuildContext, toolchain: Toolchain) -> None:
        self.toolchain = toolchain
        self._context = context
        self._cores = asyncio.Semaphore(len(os.sched_getaffinity(0)))
        self._failures: dict[str, BuildError] = {}  # The cache keeps none.
        self._absent: list[str] = []

    def has_made(self, command: list[str], inputs: Mapping[str, str]) -> bool:
        return self._context.has_cached([self.toolchain.identity, command, inputs])

    async def made(
        self, unit: str, command: list[str], inputs: Mapping[str, str], readable: Sequence[Path] = ()
    ) -> Path:
        """The command sees nothing of the PR but `inputs`, so those decide what it makes. Raises `BuildError`."""
        recipe = [self.toolchain.identity, command, inputs]

        async def make(workspace: Workspace) -> None:
            if failure := self._failures.get(str(recipe)):
                raise failure
            for name, text in inputs.items():
                (workspace.home / name).parent.mkdir(parents=True, exist_ok=True)
                (workspace.home / name).write_text(text, encoding="utf-8")
            async with self._cores:
                if await run_compiler(
                    workspace.reading(*self.toolchain.readable, *readable), command, _HUGE_PAGES
                ):
                    raise self._failures.setdefault(str(recipe), BuildError(unit, workspace.output()))

        return await self._context.cached(recipe, make)

    async def stand_in_for_absent(self, objects: Sequence[Path], replaces_infermeta: bool) -> None:
        """From now on, a call of any function that these objects cannot find ends the process."""
        try:
            await self._link(objects, replaces_infermeta, "-Wl,--no-demangle")
        except BuildError as error:
            self._absent = sorted(set(_UNDEFINED.findall(error.log)))

    async def _link(self, objects: Sequence[Path], replaces_infermeta: bool, *flags: str) -> Path:
        objects = [*objects, await self._crash_report()]
        stand_ins = [f"-Wl,--defsym,{symbol}=absent_from_wheel" for symbol in self._absent]
        command = [*self.toolchain.link(objects, replaces_infermeta), *stand_ins, *flags]
        # An object that was made again has the old path, but its notes no longer match the old library's counters.
        inputs = {"objects.txt": str(list(map(checksum, objects)))}
        return await self.made(LIBRARY, command, inputs, [each.parent for each in objects]) / LIBRARY

    async def linked(self, objects: Sequence[Path], replaces_infermeta: bool) -> Path:
        if self.toolchain.has_gold:
            with suppress(BuildError):  # Its messages do not say which object is at fault.
                return await self._link(objects, replaces_infermeta, "-fuse-ld=gold")
        return await self._link(objects, replaces_infermeta)

    async def _crash_report(self) -> Path:
        inputs = {CRASH_REPORT: (SHIMS / CRASH_REPORT).read_text()}
        folder = await self.made(CRASH_REPORT, self.toolchain.compile_crash_report(), inputs)
        return folder / f"{stem_of(CRASH_REPORT)}.o"
