"""The wheel's headers that every kernel includes, compiled once for each wheel. They are half of a small unit's time.

Their parsing is kept in a precompiled header. That would still leave each unit to instantiate and generate all
that their inline functions use, so those lose their bodies, which go into an object file of their own.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from runners.builds.context import all_of
from runners.builds.overlay.commands import BuildError, Commands
from runners.builds.overlay.declarations import Declaration, Kind, edited
from runners.builds.overlay.directives import preprocessed
from runners.builds.overlay.headers import Files, Headers, UnitSources
from runners.builds.overlay.toolchain import BACKPORTED, stem_of

_REGISTRY = "paddle/phi/core/kernel_registry.h"
_HEADER, _BODIES = f"{BACKPORTED}/prelude.h", "prelude.cc"
_SOURCE = f'#include "{_REGISTRY}"\n'

_SHORT_BODY_CHARACTERS = 80  # One of those costs nothing.
_NEEDS_ITS_BODY = re.compile(
    r"\b(?:template|constexpr|consteval|auto|static|friend|virtual|override|final)\b|(?i:always_?inline|force_?inline)"
    r"|\)[^(]*(?<!:):(?!:)|::\s*(?:~?\w+|operator.*)\s*\("  # Initialisers, and a method outside its class.
)


@dataclass(frozen=True)
class Prelude:
    header: Path  # Beside it are the precompiled one, and the wheel's headers without bodies.
    bodies: Path  # The object file.


async def prelude_for(commands: Commands, headers: Headers, is_worth_making: bool) -> Prelude | None:
    """It takes as long to make as it saves four compiles. One that does not build is done without."""
    toolchain = commands.toolchain
    if toolchain.is_optimised or toolchain.gpu:  # The first needs the bodies, and nvcc reads no such header.
        return None
    compile_bodies = toolchain.compile_inline_functions(_BODIES), {_BODIES: _SOURCE}
    if not (is_worth_making or commands.has_made(*compile_bodies)):
        return None
    stripped = {f"{BACKPORTED}/{path}": text for path, text in _without_bodies(headers).items()}
    precompile = toolchain.precompile(_HEADER), stripped | {_HEADER: _SOURCE}
    try:
        header, bodies = await all_of(commands.made(_HEADER, *each) for each in (precompile, compile_bodies))
        prelude = Prelude(header / _HEADER, bodies / f"{stem_of(_BODIES)}.o")
        # The wheel must have all that they call.
        await commands.linked([prelude.bodies], replaces_infermeta=False)
    except BuildError:
        return None
    return prelude


def _without_bodies(headers: Headers) -> dict[str, str]:
    def stripped(text: str) -> str:
        functions = _inline_functions(headers.declared_in(text))
        return edited(text, [(each.body, each.end, ";") for each in functions if each.body])

    return {path: stripped(text) for path, text in headers.included(_SOURCE, headers.of_wheel).items()}


def can_start_with_prelude(headers: Headers, unit: str, sources: UnitSources, sides: Sequence[Files]) -> bool:
    """Not if to include it early could hide a fault, such as a missing `#include` in a header that comes before."""
    openings = {_opening(side[unit]) for side in sides if unit in side}
    if len(openings) > 1 or not (opening := openings.pop()):
        return False
    earlier = headers.included(opening, sources.own.get)
    in_prelude = headers.included(_SOURCE, headers.of_wheel)
    is_unchanged = earlier.keys().isdisjoint(headers.overlay.changed)
    return is_unchanged and in_prelude.keys().isdisjoint([*sources.own, *sources.backported])


def _opening(source: str) -> str:
    """Its lines down to the one that includes the registry, provided that they do nothing but include."""
    lines = []
    for line in filter(None, map(str.strip, preprocessed(source, False).uncommented.split("\n"))):
        if not line.startswith("#include"):
            break
        lines.append(line)
        if line == _SOURCE.strip():
            return "\n".join(lines)
    return ""


def _inline_functions(declared: Iterable[Declaration]) -> Iterator[Declaration]:
    for each in declared:
        if each.body is None or "" in each.scope or each.head.startswith("template"):
            continue
        if each.kind is Kind.CLASS:
            yield from _inline_functions(each.members)
        elif each.kind is Kind.FUNCTION and each.end - each.body > _SHORT_BODY_CHARACTERS:
            is_inline = bool(each.access) or "inline" in each.head.split()
            is_balanced = each.file.branch_at(each.body) == each.file.branch_at(each.end - 1)
            if (
                is_inline
                and is_balanced
                and not _NEEDS_ITS_BODY.search(each.file.code[each.start : each.body])
            ):
                yield each
