"""Tests and assertions that a change takes away. What else it adds makes up for none of them."""

import ast
from collections import ChainMap, Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from enum import Enum, auto

from domain.changes.change import Change
from domain.common.memo import memoized
from domain.python.assertions import Assertion, Subject, assertions_reached, own_assertions, subject_of
from domain.python.classes import ClassAt, lineage_of, methods_of
from domain.python.modules import Definition, definitions_in, dotted, last_name, module_at, span
from domain.python.successors import Piece, carries_on
from domain.source.diff import FileChange
from domain.source.tree import Tree, Unreadable

MAX_ARRIVALS = 2000  # A change that writes more is a rework, in which no removal can be followed.


class Loss(Enum):
    REMOVED = auto()
    SKIPPED = auto()
    FEWER_ASSERTIONS = auto()


@dataclass(frozen=True)
class Weakening:
    path: str
    line: int  # At head.
    test: str
    loss: Loss
    is_of_rejection: bool = False  # What is lost expected an exception.
    is_deleted: bool = False  # As opposed to commented out or skipped.


def weakenings(change: Change) -> Iterator[Weakening]:
    for file in _test_files(change):
        if file.is_deleted:
            continue
        found: dict[object, Weakening] = {}  # A helper's loss is met from each test that calls it.
        for name, old in definitions_in(change.base, file.old_path).items():
            if isinstance(old, ast.ClassDef) and name.startswith("Test") and not _is_skipped(old):
                with suppress(Unreadable):  # An ancestor's file.
                    for lost in _in_class(change, file, old):
                        key = (lost.line, lost.loss) if lost.loss is Loss.FEWER_ASSERTIONS else lost
                        found.setdefault(key, lost)
        yield from found.values()


@memoized
def _test_files(change: Change) -> list[FileChange]:
    files = []
    for file in change.files_like("test/*test_*.py"):
        with suppress(Unreadable):  # The review names it.
            module_at(change.base, file.old_path)
            module_at(change.head, file.path)
            files.append(file)
    return files


def _in_class(change: Change, file: FileChange, old: ast.ClassDef) -> Iterator[Weakening]:
    new = definitions_in(change.head, file.path).get(old.name)
    if not isinstance(new, ast.ClassDef):
        if not _has_successor(change, Piece(file.path, old), None):
            yield _weakening(file, old.name, Loss.REMOVED, own_assertions(old), old.lineno)
    elif _is_skipped(new):
        yield Weakening(file.path, span(new).start, old.name, Loss.SKIPPED)
    elif file.removed or _text(change.base, file.old_path, old) != _text(change.head, file.path, new):
        yield from _in_methods(change, file, old, new)


def _text(tree: Tree, path: str, node: Definition) -> list[str]:
    return tree.lines(path)[span(node).start - 1 : span(node).stop - 1]


def _in_methods(
    change: Change, file: FileChange, old: ast.ClassDef, new: ast.ClassDef
) -> Iterator[Weakening]:
    before = _callables(change.base, ClassAt(file.old_path, old))
    after = _callables(change.head, ClassAt(file.path, new))
    for name in dict.fromkeys(method.name for owner in (old, new) for method in methods_of(owner)):
        test, kept = before.get(f"self.{name}"), after.get(f"self.{name}")
        if test is None or not name.startswith("test") or _is_skipped(test) or _does_nothing(test):
            continue
        piece = Piece(file.path, test, old)
        if kept is None:
            if not _has_successor(change, piece, new):
                yield _weakening(file, piece.name, Loss.REMOVED, own_assertions(test), test.lineno)
        elif kept not in new.body:
            continue  # The inherited one runs in its place.
        elif _is_skipped(kept) or _does_nothing(kept):
            yield Weakening(file.path, span(kept).start, piece.name, Loss.SKIPPED)
        elif test in old.body:
            lost = _lost(assertions_reached(test, before), assertions_reached(kept, after))
            removed = [each for each in lost if each.lineno in file.removed]
            if lost and not _moved_to_new_test(change, piece, new, lost):
                line = removed[0].lineno if removed else test.lineno
                yield _weakening(file, piece.name, Loss.FEWER_ASSERTIONS, lost, line)


def _callables(tree: Tree, owner: ClassAt) -> Mapping[str, ast.FunctionDef]:
    """The functions of the file and the methods of the class, inherited ones included, by how each is called."""
    ancestors = reversed(lineage_of(tree, owner.path, owner.node).classes)
    methods = {f"self.{method.name}": method for each in ancestors for method in methods_of(each.node)}
    return ChainMap(methods, _functions(tree, owner.path))


@memoized
def _functions(tree: Tree, path: str) -> dict[str, ast.FunctionDef]:
    return {
        name: node for name, node in definitions_in(tree, path).items() if isinstance(node, ast.FunctionDef)
    }


def _lost(before: list[Assertion], after: list[Assertion]) -> list[Assertion]:
    """Those that are gone, on a subject that now has fewer. An edited one leaves the count as it was."""
    fewer = Counter(map(subject_of, before)) - Counter(map(subject_of, after))
    if len(after) >= len(before):
        fewer.pop(Subject.RESULT, None)  # A comparison by hand may have become a `check_grad`.
    if not fewer:
        return []
    unmatched = Counter(map(ast.dump, before)) - Counter(map(ast.dump, after))
    return [each for each in before if subject_of(each) in fewer and ast.dump(each) in unmatched]


def _has_successor(change: Change, old: Piece, class_at_head: ast.ClassDef | None) -> bool:
    arrivals = _arrivals(change)
    if len(arrivals) > MAX_ARRIVALS:
        return True
    return any(_may_stand_in(new, old, class_at_head) and carries_on(new, old) for new in arrivals)


def _may_stand_in(new: Piece, old: Piece, class_at_head: ast.ClassDef | None) -> bool:
    if class_at_head is None:
        return True
    is_run = new.node.name.startswith("test") and not _is_skipped(new.node)
    return is_run and (new.owner is class_at_head or new.path != old.path or not old.needs_its_class)


def _moved_to_new_test(
    change: Change, old: Piece, class_at_head: ast.ClassDef, lost: list[Assertion]
) -> bool:
    """Whether new tests have all the lost assertions, as when a test is split in two."""
    others = (new for new in _arrivals(change)[:MAX_ARRIVALS] if new.name != old.name or new.path != old.path)
    wanted = set(map(ast.dump, lost))
    for new in others:
        if _may_stand_in(new, old, class_at_head) and old.is_of_empty_input >= new.is_of_empty_input:
            wanted -= new.assertions
    return not wanted


@memoized
def _arrivals(change: Change) -> list[Piece]:
    """The new classes, and the methods and functions that are new or have grown."""
    found = []
    for file in _test_files(change):
        old = {piece.name: piece for piece in _pieces(change.base, file.old_path)}
        for piece in _pieces(change.head, file.path):
            is_edited = isinstance(piece.node, ast.FunctionDef) and file.edits_within(span(piece.node))
            if piece.name not in old or (is_edited and piece.words - old[piece.name].words):
                found.append(piece)
    return found


def _pieces(tree: Tree, path: str) -> Iterator[Piece]:
    for node in definitions_in(tree, path).values():
        yield Piece(path, node)
        if isinstance(node, ast.ClassDef):
            yield from (Piece(path, method, node) for method in methods_of(node))


def _weakening(file: FileChange, name: str, loss: Loss, lost: list[Assertion], line: int) -> Weakening:
    hunk = next((hunk for hunk in file.hunks if hunk.removed and max(hunk.removed) >= line), file.hunks[-1])
    is_of_rejection = any(subject_of(each) is Subject.REJECTION for each in lost)
    return Weakening(file.path, hunk.start, name, loss, is_of_rejection, not _is_commented_out(file, line))


def _is_commented_out(file: FileChange, line: int) -> bool:
    comments = (text.strip() for text in file.added.values() if text.lstrip().startswith("#"))
    return any(comment.lstrip("# ") == file.removed.get(line, "?").strip() for comment in comments)


def _does_nothing(test: ast.FunctionDef) -> bool:
    """It is only `pass`, or starts with a `return` or a skip."""
    statements = (node for node in test.body if not isinstance(node, ast.Pass) and not _is_docstring(node))
    match next(statements, None):
        case None | ast.Return(value=None):
            return True
        case ast.Expr(value=ast.Call(func=function)) | ast.Raise(exc=ast.Call(func=function)):
            return dotted(function) in ("self.skipTest", "pytest.skip", "unittest.SkipTest")
    return False


def _is_docstring(node: ast.stmt) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def _is_skipped(test: Definition) -> bool:
    """Whether it is always skipped. A skip that depends on the build or the device does not count."""
    for decorator in test.decorator_list:
        call = decorator if isinstance(decorator, ast.Call) else None
        name = last_name(call.func if call else decorator)
        condition = call.args[0] if call and call.args else None
        constant = condition.value if isinstance(condition, ast.Constant) else None
        if name in ("skip", "expectedFailure") or (name, constant) in (
            ("skipIf", True),
            ("skipUnless", False),
        ):
            return True
    return False
