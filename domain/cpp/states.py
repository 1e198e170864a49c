"""What is known on one path through a function. What it does not record is unknown."""

from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from enum import IntEnum
from functools import reduce

from tree_sitter import Node

from domain.cpp import syntax
from domain.cpp.checks import Check
from domain.cpp.functions import Function

# No more paths than this are kept apart, so the cost of a walk follows the length of the code.
MAX_PATHS = 32

Names = frozenset[str]


class Stage(IntEnum):
    UNTOUCHED = 0
    ALLOCATED = 1
    WRITTEN = 2  # Or it may be.


@dataclass(frozen=True)
class Content:
    """What is known of an output at one point of a path."""

    stage: Stage = Stage.UNTOUCHED
    fill: str | None = None  # The constant that it holds, or "" for one that cannot be read.
    shaped_like: str | None = None  # Once resized, the tensor whose shape it has, or "" for another shape.

    def joined(self, other: "Content") -> "Content":
        """In doubt an output counts as written, and its value and shape as unknown."""
        if self == other:
            return self
        fills = {each.fill for each in (self, other) if each.stage is Stage.WRITTEN}
        shape = self.shaped_like if self.shaped_like == other.shaped_like else ""
        return Content(max(self.stage, other.stage), fills.pop() if len(fills) == 1 else None, shape)


@dataclass(frozen=True)
class Cause:
    """Why a condition came out as it did."""

    empty: Names = frozenset()  # These tensors are empty; for a list, one of its elements.
    is_sufficient: bool = True  # False where it also took something that cannot be read.

    def __or__(self, other: "Cause") -> "Cause":
        return Cause(self.empty | other.empty, self.is_sufficient and other.is_sufficient)


@dataclass(frozen=True)
class Guard:
    """An `if` that treats empty tensors apart."""

    function: Function
    node: Node
    branch: Node | None  # What runs for empty tensors. None where work is only left out for them.
    avoids_work: bool  # As opposed to doing something more, and going on.

    @property
    def condition(self) -> Node:
        return syntax.child(self.node, "condition") or self.node

    @property
    def line(self) -> int:
        return syntax.first_line(self.node)

    @property
    def branch_lines(self) -> range:
        return syntax.line_span(self.branch) if self.branch else range(0)


@dataclass(frozen=True)
class Turn:
    """One way into a guard's branch."""

    guard: Guard
    cause: Cause


@dataclass(frozen=True)
class PathState:
    empty: Names = frozenset()
    full: Names = frozenset()  # Not empty.
    null: Names = frozenset()
    present: Names = frozenset()  # Not null.
    unread: frozenset[Node] = frozenset()  # The conditions that it depends on, and that could not be read.
    flags: Mapping[str, tuple[bool, Cause]] = field(default_factory=dict)
    contents: Mapping[str, Content] = field(default_factory=dict)
    checks: frozenset[Check] = frozenset()  # Those that it has passed.
    turn: Turn | None = None  # Set from a guard until the path rejoins the ordinary work.
    is_in_branch: bool = False  # Still in code that only the turn leads to.

    def content(self, output: str) -> Content:
        return self.contents.get(output, Content())

    def with_content(self, output: str, content: Content) -> "PathState":
        return replace(self, contents={**self.contents, output: content})

    def joined(self, other: "PathState") -> "PathState":
        """What holds on both."""
        is_same_turn = (self.turn, self.is_in_branch) == (other.turn, other.is_in_branch)
        return PathState(
            self.empty & other.empty,
            self.full & other.full,
            self.null & other.null,
            self.present & other.present,
            self.unread & other.unread,
            {name: value for name, value in self.flags.items() if other.flags.get(name) == value},
            {name: self._joined_content(other, name) for name in {*self.contents, *other.contents}},
            self.checks if self.checks is other.checks else self.checks & other.checks,
            self.turn if is_same_turn else None,
            self.is_in_branch and is_same_turn,
        )

    def _joined_content(self, other: "PathState", output: str) -> Content:
        """A null output has no content to lose."""
        if (output in self.null) != (output in other.null):
            return (other if output in self.null else self).content(output)
        return self.content(output).joined(other.content(output))


def merged(paths: list[PathState]) -> list[PathState]:
    """Joins the paths that need not be told apart, and more of them where there are too many."""
    if len(paths) < 2:
        return paths
    paths = _joined_by(_distinction, paths)
    if len(paths) > MAX_PATHS:
        paths = _joined_by(lambda path: (path.turn, path.is_in_branch), paths)
    return paths if len(paths) <= MAX_PATHS else [reduce(PathState.joined, paths)]


def _distinction(path: PathState) -> Hashable:
    caused_flags = frozenset(flag for flag in path.flags.items() if flag[1][1].empty)
    return caused_flags, path.turn and (path.turn, path.is_in_branch, path.empty, path.null)


def _joined_by(key: Callable[[PathState], Hashable], paths: Iterable[PathState]) -> list[PathState]:
    groups: dict[Hashable, list[PathState]] = {}
    for path in paths:
        groups.setdefault(key(path), []).append(path)
    return [reduce(PathState.joined, group) for group in groups.values()]
