"""What an API does differently for empty input, and which of that a change brings."""

import ast
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from domain.changes.change import Change
from domain.common.memo import memoized
from domain.python.api_paths import Exit, Fork, Reading, parameters_of, read_empty, read_ordinary, read_whole
from domain.python.api_values import ANY_ARGUMENT, UNSIZED_AXIS, Place
from domain.python.edits import ApiEdit, affected_apis
from domain.python.modules import span
from domain.python.tracing import TooLong
from domain.source.tree import Tree

MAX_READINGS = 32  # Of one API.


@dataclass(frozen=True, eq=False)
class Shortcut:
    """The paths that one empty argument takes from one `if`."""

    fork: Fork
    tensor: str
    position: int  # Of that argument, which a renaming keeps.
    empty: Reading
    ordinary: Reading  # From the other side of the fork.
    whole: Reading

    @property
    def lines(self) -> range:
        """Those that only the shortcut runs, where it has any."""
        node = self.fork.place.node
        block = (node.body if self.empty.side else node.orelse) if isinstance(node, ast.If) else []
        own = (
            block
            or [exit.place.node for exit in self._own_exits if isinstance(exit.place.node, ast.Return)][:1]
        )
        return range(own[0].lineno, span(own[-1]).stop) if own else range(node.lineno, node.lineno + 1)

    @cached_property
    def detached(self) -> Place | None:
        """The call that makes a result with no link to any argument, where the ordinary result has one."""
        usual = [exit.result for exit in self.ordinary.exits]
        if not any(result.sources and not result.is_integer for result in usual):
            return None
        unlinked = (exit.result for exit in self.empty.exits if not exit.result.sources)
        makers = {maker for result in unlinked if not result.is_integer for maker in result.makers}
        makers -= {maker for result in usual if not result.sources for maker in result.makers}
        # A tensor that the shortcut made for its result comes after any that it was made from.
        makers = makers - {maker for result in usual for maker in result.makers} or makers
        return min(makers, key=lambda maker: (maker.node.lineno, maker.node.col_offset), default=None)

    @cached_property
    def dropped_arguments(self) -> frozenset[str]:
        """Those that the ordinary result is linked to, and the shortcut's is not."""
        kept = frozenset().union(*(exit.result.sources for exit in self.empty.exits))
        if not kept or ANY_ARGUMENT in kept:
            return frozenset()
        return frozenset().union(*(exit.result.sources for exit in self.ordinary.exits)) - kept

    @cached_property
    def skipped_checks(self) -> list[Place]:
        if not self._own_exits and not self.detached:
            return []  # The `if` is there to lift a check, or it rejoins the ordinary path.
        made = set(map(condition_of, self.empty.checks))
        return [check for check in self.ordinary.checks if condition_of(check) not in made]

    @cached_property
    def _own_exits(self) -> list[Exit]:
        usual = {exit.place for exit in self.ordinary.exits}
        return [exit for exit in self.empty.exits if exit.place not in usual]


@dataclass(frozen=True, eq=False)
class ShortcutEdit:
    """A shortcut at head, beside those that base had for the same argument."""

    api: ApiEdit
    shortcut: Shortcut
    before: tuple[Shortcut, ...]
    is_new: bool

    @property
    def newly_detached(self) -> Place | None:
        return None if any(old.detached for old in self.before) else self.shortcut.detached

    @property
    def newly_dropped_arguments(self) -> frozenset[str]:
        was_faulty = any(old.detached or old.dropped_arguments for old in self.before)
        return frozenset() if was_faulty else self.shortcut.dropped_arguments

    @property
    def newly_skipped_check(self) -> Place | None:
        skipped = {condition_of(place) for old in self.before for place in old.skipped_checks}
        made = {condition_of(check) for old in self.before for check in old.whole.checks}
        for place in self.shortcut.skipped_checks:
            if condition_of(place) not in skipped and (self.is_new or condition_of(place) in made):
                return place
        return None


def added_branches(change: Change) -> Iterator[ShortcutEdit]:
    """The new shortcuts, less those that may be for static graphs and old ones of a helper that gains a caller."""
    for edit in shortcut_edits(change):
        fork = edit.shortcut.fork
        is_written = fork.place.caller is None or fork.place.node.lineno in change.added_to(fork.place.path)
        if edit.is_new and is_written and any(each.axis != UNSIZED_AXIS for each in fork.asks):
            yield edit


def condition_of(check: Place) -> str:
    assert isinstance(check.node, ast.If | ast.Assert)
    return ast.unparse(check.node.test)


def line_in(change: Change, path: str, place: Place) -> int:
    """The place's own line if the change wrote it, and otherwise that of the call which leads there."""
    while place.caller and not (place.path == path and place.node.lineno in change.added_to(path)):
        place = place.caller
    return place.node.lineno


@memoized
def shortcut_edits(change: Change) -> list[ShortcutEdit]:
    edits = [edit for api in affected_apis(change) for edit in _compared(change, api)]
    # Only its caller shows what a helper's result is for.
    called = {edit.shortcut.fork.place.node for edit in edits if edit.shortcut.fork.place.caller}
    return [
        edit
        for edit in edits
        if not edit.api.is_helper
        or edit.shortcut.fork.place.caller
        or edit.shortcut.fork.place.node not in called
    ]


def _compared(change: Change, api: ApiEdit) -> Iterator[ShortcutEdit]:
    try:
        shortcuts = shortcuts_in(change.head, api.path, api.function)
        old_path = change.files[api.path].old_path
        before = shortcuts_in(change.base, old_path, api.before) if shortcuts and api.before else []
    except (TooLong, RecursionError):
        return
    unmatched = Counter(old.position for old in before)
    added = change.added_to(api.path)
    # Those on lines that were there already are the first to be matched with base's.
    for shortcut in sorted(shortcuts, key=lambda each: line_in(change, api.path, each.fork.place) in added):
        unmatched[shortcut.position] -= 1
        alike = tuple(old for old in before if old.position == shortcut.position)
        yield ShortcutEdit(api, shortcut, alike, is_new=unmatched[shortcut.position] < 0)


def shortcuts_in(tree: Tree, path: str, function: ast.FunctionDef) -> list[Shortcut]:
    """The function's branches for empty input, except those that reject it. Raises `TooLong`."""
    whole = read_whole(tree, path, function)
    trials = [(fork, empty) for fork in whole.forks for empty in sorted(fork.asks, key=str)]
    if len(trials) > MAX_READINGS:
        raise TooLong
    names = [parameter.arg for parameter in parameters_of(function)]
    found: dict[tuple[Place, str], Shortcut] = {}
    for fork, empty in trials:
        reading = read_empty(tree, path, function, fork, empty)
        if reading.exits and (fork.place, empty.tensor) not in found:
            ordinary = read_ordinary(tree, path, function, fork, not reading.side)
            shortcut = Shortcut(fork, empty.tensor, names.index(empty.tensor), reading, ordinary, whole)
            found[fork.place, empty.tensor] = shortcut
    return list(found.values())
