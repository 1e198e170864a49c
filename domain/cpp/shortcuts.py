"""The ways in which a function treats empty tensors apart, and how a change alters them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

from tree_sitter import Node

from domain.cpp import syntax
from domain.cpp.checks import Check
from domain.cpp.edits import FunctionEdit, removed_code
from domain.cpp.functions import Function
from domain.cpp.paths import Exit, Helpers, Walk, walk
from domain.cpp.states import Guard, Names, Stage, Turn


@dataclass(frozen=True, eq=False)
class Shortcut:
    """One way into a guard's branch, and where it leads."""

    turn: Turn
    walk: Walk

    @property
    def guard(self) -> Guard:
        return self.turn.guard

    @property
    def empty(self) -> Names:
        return self.turn.cause.empty

    @property
    def fills(self) -> Mapping[str, Node]:
        """The call that fills each output with a constant."""
        return self.walk.turns[self.turn]

    @cached_property
    def exits(self) -> list[Exit]:
        """Where the shortcut returns. The list is empty if it rejoins the ordinary work."""
        return (
            [end for end in self.walk.exits if end.path.turn == self.turn] if self.guard.avoids_work else []
        )

    def stage_of(self, output: str) -> Stage:
        """How far the output has got, on the exit that does least to it."""
        needing = (end.path for end in self.exits if output not in end.path.null)
        return min((path.content(output).stage for path in needing), default=Stage.WRITTEN)

    def constants_in(self, output: str) -> set[str]:
        return constants_in(self.exits, output)

    @cached_property
    def skipped_checks(self) -> list[Check]:
        """The checks that every ordinary call passes, and that the early return skips."""
        ordinary = [end.path.checks for end in self.walk.exits if end.path.turn is None]
        early = [end.path.checks for end in self.exits if end.node]
        if not ordinary or not early:
            return []
        return sorted(
            frozenset.intersection(*ordinary) - frozenset.union(*early), key=lambda check: check.line
        )


def constants_in(exits: Iterable[Exit], output: str) -> set[str]:
    """What it is filled with wherever it may have elements. Nothing, if that is unknown on any exit."""
    paths = (end.path for end in exits if output not in end.path.null | end.path.empty)
    constants = {path.content(output).fill or "" for path in paths}
    return set() if "" in constants else constants


def shortcuts_in(function: Function, helpers: Helpers) -> list[Shortcut]:
    found = walk(function, helpers)
    own = (turn for turn in found.turns if turn.guard.function is function)
    return [Shortcut(turn, found) for turn in sorted(own, key=lambda turn: turn.guard.node.start_byte)]


@dataclass(frozen=True, eq=False)
class ShortcutEdit:
    """A shortcut at head, beside the one at base that is taken for the same tensors."""

    edit: FunctionEdit
    new: Shortcut
    old: Shortcut | None
    is_extra: bool  # The function has more shortcuts than it had. Otherwise a new one is a rewrite.
    is_first: bool  # The function had no early exit for empty tensors.
    filled_before: Names  # The outputs that any of its shortcuts filled at base.

    def alters(self, output: str) -> bool:
        return self.old is None or not _treat_alike(self.new, self.old, output)

    @property
    def new_fills(self) -> dict[str, Node]:
        had = _names_at_head(self.old.fills, self.old, self.new) if self.old else frozenset()
        return {output: call for output, call in self.new.fills.items() if output not in had}

    @property
    def is_added(self) -> bool:
        return self.old is None and self.is_extra

    @property
    def adds_handling(self) -> bool:
        if self.old is None:
            return self.is_extra or not self.new.fills.keys() <= self.filled_before
        return bool(self.new_fills)


def compare_shortcuts(edit: FunctionEdit, at_base: Helpers, at_head: Helpers) -> list[ShortcutEdit]:
    shortcuts = shortcuts_in(edit.function, at_head)
    if not shortcuts:
        return []
    old = [each for function in edit.before for each in shortcuts_in(function, at_base)]
    kept = [each for function in edit.overloads for each in shortcuts_in(function, at_head)]
    twins = _paired(edit, kept, old)
    is_first = not any(each.exits for each in old)
    filled = frozenset(name for each in old for name in _names_at_head(each.fills, each, shortcuts[0]))
    return [
        ShortcutEdit(
            edit, each, twins.get(each.turn), len(kept) > len(old), is_first and bool(each.exits), filled
        )
        for each in shortcuts
        if not (edit.is_new and _was_moved(edit, each.guard))
    ]


def lifts_rejection(edit: FunctionEdit, at_base: Helpers, at_head: Helpers) -> list[Node]:
    """What raised at base for an empty tensor that head rejects in fewer places."""
    old, new = edit.before[0], edit.function
    before, now = walk(old, at_base).rejections, walk(new, at_head).rejections
    names = _renaming(old, new)
    lifted = Counter(names.get(name) for tensors in before.values() for name in tensors)
    lifted -= Counter(name for tensors in now.values() for name in tensors)
    return [node for node, tensors in before.items() if any(names.get(name) in lifted for name in tensors)]


def _paired(edit: FunctionEdit, new: list[Shortcut], old: list[Shortcut]) -> dict[Turn, Shortcut]:
    """Where several test the same tensors, those that do the same are paired first, and edited ones last."""
    unpaired = defaultdict(list)
    for each in old:
        unpaired[_names_at_head(each.empty, each, new[0])].append(each)
    pairs: dict[Turn, Shortcut] = {}
    ordered = sorted(new, key=lambda each: edit.file.edits_within(syntax.line_span(each.guard.node)))
    for must_match in (True, False):
        for each in (each for each in ordered if each.turn not in pairs):
            candidates = unpaired[each.empty]
            if twin := next(
                (other for other in candidates if not must_match or _are_alike(each, other)), None
            ):
                candidates.remove(twin)
                pairs[each.turn] = twin
    return pairs


def _are_alike(new: Shortcut, old: Shortcut) -> bool:
    outputs = (output.name for output in new.guard.function.outputs)
    return bool(new.exits) == bool(old.exits) and all(_treat_alike(new, old, output) for output in outputs)


def _treat_alike(new: Shortcut, old: Shortcut, output: str) -> bool:
    was = _renaming(new.guard.function, old.guard.function).get(output, "")
    return (new.stage_of(output), new.constants_in(output)) == (old.stage_of(was), old.constants_in(was))


def _names_at_head(names: Iterable[str], old: Shortcut, new: Shortcut) -> Names:
    renaming = _renaming(old.guard.function, new.guard.function)
    return frozenset(renaming.get(name, name) for name in names)


def _renaming(one: Function, other: Function) -> dict[str, str]:
    """Tensors are matched by position, or by name where some have come or gone."""
    ours, theirs = ([tensor.name for tensor in (*each.inputs, *each.outputs)] for each in (one, other))
    if len(ours) == len(theirs) and set(ours) != set(theirs):
        return dict(zip(ours, theirs, strict=True))
    return {name: name for name in ours}


def _was_moved(edit: FunctionEdit, guard: Guard) -> bool:
    return syntax.squeezed(guard.condition) in removed_code(edit.change)
