"""Methods of test classes that nothing ever calls."""

import ast
import difflib
import re
import unittest
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from domain.changes.change import Change
from domain.common.memo import memoized
from domain.python.assertions import own_assertions
from domain.python.classes import ClassAt, Lineage, lineage_of, methods_of
from domain.python.modules import module_at
from domain.source.corpus import MAX_SOURCE_BYTES
from domain.source.tree import Tree, Unreadable

_FRAMEWORK = ("op_test.py", "eager_op_test.py", "op_test_xpu.py", "prim_op_test.py")
_FRAMEWORK_FOLDERS = ("test/legacy_test/", "test/xpu/")
_RUN_BY_UNITTEST = {*dir(unittest.TestCase), "runTest", "setup_method", "teardown_method", "setup_class"}


@dataclass(frozen=True)
class UncalledMethod:
    owner: ast.ClassDef
    method: ast.FunctionDef
    is_test: bool  # It asserts something. Otherwise it sets data that the tests read.
    likely_name: str | None  # The hook that it was probably meant to override.


@dataclass(frozen=True)
class _Uses:
    """The attribute names in a class."""

    read: frozenset[str]
    has_computed_name: bool  # It calls `getattr(self, name)`, which may be anything.


def uncalled_methods(change: Change, path: str) -> Iterator[UncalledMethod]:
    """The methods that the change adds to this file, and that nothing calls."""
    tree, old = change.head, _methods_at_base(change)
    for owner in _classes(tree, path):
        added = [m for m in methods_of(owner) if (owner.name, m.name) not in old and _needs_a_caller(m)]
        if not added:
            continue
        lineage = lineage_of(tree, path, owner)
        if not lineage.is_complete or not lineage.is_test_case:
            continue
        relatives = {*lineage.classes, *_heirs_and_their_bases(change).get(owner, ())}
        uses = [_uses_in(tree, relative.node) for relative in relatives]
        if any(each.has_computed_name for each in uses):
            continue
        read = _read_from_outside(tree, path).union(*(each.read for each in uses))
        if lineage.is_op_test:
            read |= _framework_words(tree)
        for method in added:
            if method.name not in read:
                yield from _if_it_matters(owner, method, lineage, read)


@memoized
def _methods_at_base(change: Change) -> set[tuple[str, str]]:
    """The methods that any changed test file had, since a class that moves is not new code."""
    found = set()
    for file in change.files_like("test/*.py"):
        with suppress(Unreadable):
            owners = _classes(change.base, file.old_path)
            found |= {(owner.name, method.name) for owner in owners for method in methods_of(owner)}
    return found


def _needs_a_caller(method: ast.FunctionDef) -> bool:
    """One with a leading underscore is switched off on purpose, and one with arguments is a spare helper."""
    is_found = method.name.startswith(("test", "_")) or method.name in _RUN_BY_UNITTEST
    return not is_found and len(method.args.args) == 1


def _if_it_matters(
    owner: ast.ClassDef, method: ast.FunctionDef, lineage: Lineage, read: frozenset[str]
) -> Iterator[UncalledMethod]:
    inherited = {each.name: each for base in reversed(lineage.classes[1:]) for each in methods_of(base.node)}
    if method.name in inherited:
        return  # It follows its base, whose own method is just as idle.
    if own_assertions(method):
        yield UncalledMethod(owner, method, is_test=True, likely_name=None)
    elif data := _attributes_set(method) & read:
        overridden = {each.name for each in methods_of(owner)}
        hooks = [name for name in inherited if name in read and name not in overridden]
        alike = [name for name in hooks if not data.isdisjoint(_attributes_set(inherited[name]))]
        spelt_alike = difflib.get_close_matches(method.name, [*hooks, "setUp"], n=1, cutoff=0.8)
        yield UncalledMethod(owner, method, is_test=False, likely_name=next(iter(spelt_alike + alike), None))


def _attributes_set(method: ast.FunctionDef) -> set[str]:
    attributes = (node for node in ast.walk(method) if isinstance(node, ast.Attribute))
    return {node.attr for node in attributes if isinstance(node.ctx, ast.Store) and _is_self(node.value)}


def _is_self(node: ast.expr) -> bool:
    return isinstance(node, ast.Name) and node.id in ("self", "cls")


@memoized
def _classes(tree: Tree, path: str) -> list[ast.ClassDef]:
    return [node for node in ast.walk(module_at(tree, path)) if isinstance(node, ast.ClassDef)]


@memoized
def _heirs_and_their_bases(change: Change) -> dict[ast.ClassDef, set[ClassAt]]:
    """A subclass may call the method too. One that calls a new method must be in a changed file."""
    found: dict[ast.ClassDef, set[ClassAt]] = {}
    for file in change.files_like("test/*.py"):
        with suppress(Unreadable):
            for node in _classes(change.head, file.path):
                classes = lineage_of(change.head, file.path, node).classes
                for ancestor in classes[1:]:
                    found.setdefault(ancestor.node, set()).update(classes)
    return found


@memoized
def _uses_in(tree: Tree, owner: ast.ClassDef) -> _Uses:
    read, has_computed_name = set(), False
    for node in ast.walk(owner):
        match node:
            case ast.Attribute(attr=name, ctx=ast.Load()) | ast.Name(id=name) | ast.Constant(value=str(name)):
                read.add(name)
            case ast.Call(func=ast.Name(id="getattr"), args=[subject, wanted, *_]) if _is_self(subject):
                has_computed_name |= not isinstance(wanted, ast.Constant)
    return _Uses(frozenset(read), has_computed_name)


@memoized
def _read_from_outside(tree: Tree, path: str) -> frozenset[str]:
    """The attributes that may be read from outside their class.

    They are read on another object than `self`, in a function, or in a class with no base.
    """
    read = set()
    for statement in module_at(tree, path).body:
        is_class = isinstance(statement, ast.ClassDef)
        is_mixin = isinstance(statement, ast.ClassDef) and not statement.bases
        for node in ast.walk(statement):
            if isinstance(node, ast.Attribute) and (not is_class or is_mixin or not _is_self(node.value)):
                read.add(node.attr)
    return frozenset(read)


@memoized
def _framework_words(tree: Tree) -> frozenset[str]:
    """What OpTest itself may call or read."""
    texts = (
        tree.read(folder + name, MAX_SOURCE_BYTES) for folder in _FRAMEWORK_FOLDERS for name in _FRAMEWORK
    )
    return frozenset(word for text in texts for word in re.findall(r"\w+", text))
