"""Compiles each side's C++ into a library, with as many of the units as suit the wheel."""

import asyncio
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path, PurePosixPath

from domain.cpp.edits import INFERMETA, KERNELS
from domain.jobs.overlay import Overlay
from runners.builds.context import BuildContext, all_of
from runners.builds.overlay.commands import BuildError, Commands
from runners.builds.overlay.excerpt import excerpt
from runners.builds.overlay.headers import Files, Headers, UnitSources
from runners.builds.overlay.instances import Instances
from runners.builds.overlay.prelude import Prelude, can_start_with_prelude, prelude_for
from runners.builds.overlay.toolchain import BACKPORTED, OWN, Toolchain, stem_of

_EXTERNS = "instances-in-the-wheel"  # What the compiler calls those lines.
_MAX_ROUNDS = 4

Object = Path | BuildError


@dataclass(frozen=True)
class Library:
    path: Path
    notes: tuple[Path, ...]  # gcov's, one file for each unit.


@dataclass(frozen=True)
class Libraries:
    """A side that has none of the units has no library."""

    base: Library | BuildError | None
    head: Library | BuildError | None
    unsuited: tuple[BuildError, ...]  # Base's errors in the untouched units that both sides go without.


class Compiler:
    def __init__(
        self, context: BuildContext, toolchain: Toolchain, overlay: Overlay, base: Files, head: Files
    ) -> None:
        self._commands = Commands(context, toolchain)
        self._overlay = overlay
        self._base, self._head = base, head
        self._headers = Headers(toolchain.paddle / "include", overlay, has_cuda=toolchain.gpu is not None)
        self._instances = Instances(toolchain, self._headers, (base, head))
        self._prelude: Prelude | None = None

    async def libraries(self, units: Sequence[str]) -> Libraries:
        suiting = (
            u for u in units if u in self._head and self._suits_prelude(u, self._sources(u, self._head))
        )
        if count := len(list(islice(suiting, 2))):
            self._prelude = await prelude_for(self._commands, self._headers, is_worth_making=count > 1)
        for _ in range(_MAX_ROUNDS):
            built = await self._libraries(units)
            news = [self._headers.note_failure(*line) for line in self._lines_that_failed_anyway(built)]
            if not any(news):
                break
        if any(isinstance(e, BuildError) and e.lacks_only_functions for e in (built.base, *built.unsuited)):
            return await self._without_absent_functions(units)
        return built

    async def _without_absent_functions(self, units: Sequence[str]) -> Libraries:
        """A function that was renamed since may lie on a path that no case takes."""
        objects = await all_of(self._object(unit, self._base) for unit in units)
        paths = [each for each in objects if isinstance(each, Path)]
        await self._commands.stand_in_for_absent(self._with_prelude(paths), _replaces_infermeta(units))
        return await self._libraries(units)

    def _with_prelude(self, objects: Sequence[Path]) -> Sequence[Path]:
        return [*objects, self._prelude.bodies] if self._prelude else objects

    def _lines_that_failed_anyway(self, built: Libraries) -> Iterator[tuple[str, int]]:
        """Those of base's errors, and of head's in a header that base does not include."""
        for error in (built.base, *built.unsuited):
            yield from error.lines if isinstance(error, BuildError) else []
        if isinstance(built.head, BuildError):
            on_base = self._headers.included(self._base.get(built.head.path, ""), self._base.get)
            yield from ((path, line) for path, line in built.head.lines if path not in on_base)

    async def _libraries(self, units: Sequence[str]) -> Libraries:
        compiled = await all_of(map(self._on_both_sides, units))
        base = {unit: each for unit, (each, _) in zip(units, compiled, strict=True) if each}
        head = {unit: each for unit, (_, each) in zip(units, compiled, strict=True) if each}
        unsuited = [each for each in base.values() if isinstance(each, BuildError) and self._may_go(each)]
        while True:
            for error in unsuited:
                base.pop(error.path, None)
                head.pop(error.path, None)
            on_base, on_head = await all_of(map(self._library, (base, head)))
            if not (isinstance(on_base, BuildError) and self._may_go(on_base)):
                return Libraries(on_base, on_head, tuple(unsuited))
            unsuited.append(on_base)

    def _may_go(self, error: BuildError) -> bool:
        return error.is_that_units and error.path not in self._overlay.changed

    async def _on_both_sides(self, unit: str) -> tuple[Object | None, Object | None]:
        """Where base fails, head's result is of no use."""
        head = asyncio.create_task(self._object(unit, self._head))
        try:
            base = await self._object(unit, self._base)
            return base, None if isinstance(base, BuildError) else await head
        finally:
            head.cancel()
            await asyncio.gather(head, return_exceptions=True)

    async def _library(self, objects: Mapping[str, Object]) -> Library | BuildError | None:
        if errors := [each for each in objects.values() if isinstance(each, BuildError)]:
            return errors[0]
        if not (paths := [each for each in objects.values() if isinstance(each, Path)]):
            return None
        try:
            library = await self._commands.linked(self._with_prelude(paths), _replaces_infermeta(objects))
        except BuildError as error:
            return _in_first_unit(error.log, objects)
        return Library(library, tuple(each.with_suffix(".gcno") for each in paths))

    async def _object(self, unit: str, files: Files) -> Object | None:
        if unit not in files:
            return None
        sources = self._sources(unit, files)
        # A launch in the wheel's code would leave its error in the wheel's CUDA runtime.
        if not unit.endswith(".cu") and (instances := self._instances.for_unit(sources)):
            externs = "".join(f"extern template {each};\n" for each in instances)
            built = await self._compiled(unit, sources, f'\n\n#line 1 "{_EXTERNS}"\n{externs}')
            if not (isinstance(built, BuildError) and _EXTERNS in built.log):
                return built
        return await self._compiled(unit, sources, "")

    async def _compiled(self, unit: str, sources: UnitSources, appendix: str) -> Object:
        own = {**sources.unseen, **sources.own, unit: sources.own[unit] + appendix}
        inputs = {f"{OWN}/{path}": text for path, text in own.items()}
        inputs |= {f"{BACKPORTED}/{path}": text for path, text in sources.backported.items()}
        counted = [path for path in self._overlay.changed if path in own]
        header = self._prelude.header if self._prelude and self._suits_prelude(unit, sources) else None
        command = self._commands.toolchain.compile(unit, counted, header)
        try:
            folder = await self._commands.made(unit, command, inputs, [header.parent] if header else [])
        except BuildError as error:
            return error
        return folder / f"{stem_of(unit)}.o"

    def _sources(self, unit: str, files: Files) -> UnitSources:
        source = self._excerpt(unit, files) if unit.startswith(INFERMETA) else files[unit]
        return self._headers.for_unit(unit, source, files)

    def _suits_prelude(self, unit: str, sources: UnitSources) -> bool:
        sides = self._base, self._head
        return unit.startswith(KERNELS) and can_start_with_prelude(self._headers, unit, sources, sides)

    def _excerpt(self, unit: str, files: Files) -> str:
        def exists(header: str) -> bool:
            is_own = header in files and header in self._overlay.units[unit]
            return is_own or self._headers.of_wheel(header) is not None

        declared = self._headers.of_wheel(str(PurePosixPath(unit).with_suffix(".h"))) or ""
        return excerpt(files[unit], self._overlay.functions, declared, exists)


def _replaces_infermeta(units: Collection[str]) -> bool:
    return any(unit.startswith(INFERMETA) for unit in units)


def _in_first_unit(log: str, units: Collection[str]) -> BuildError:
    """A linker's errors, from the first that it lays to one of the units."""
    places = {unit: at for unit in units if (at := log.find(f"/{stem_of(unit)}.o")) >= 0}
    if not places:
        return BuildError(next(iter(units)), log, is_that_units=False)
    unit = min(places, key=places.__getitem__)
    return BuildError(unit, log[places[unit] :])
