"""Takes out an assertion that an empty tensor is refused, once a patch accepts it."""

import ast
import re
from collections.abc import Iterator

from domain.fixes.deleting import without_lines
from domain.jobs.edit import Edit
from domain.python.modules import calls_in, last_name, module_at, span
from domain.results.unit_tests import FailingTest
from domain.source.tree import Tree

_SHOWS_EMPTINESS = re.compile(r"[\[(](?:\d+, )*0(?:,|[\])])|\[\]|(?:0|zero)_?size|size_?0", re.IGNORECASE)


def retiring(tree: Tree, failure: FailingTest) -> list[Edit]:
    """The edits that remove an assertion that empty input raises. There are none for any other failure."""
    if "not raised" not in failure.message or failure.line is None:
        return []
    around = list(_around(module_at(tree, failure.path), failure.line))
    method = next((node for node in around if isinstance(node, ast.FunctionDef)), None)
    assertion = next((node for node in reversed(around) if _is_assertion(node)), None)
    if method is None or assertion is None or not isinstance(around[0], ast.ClassDef):
        return []
    used = [node.id for node in ast.walk(assertion) if isinstance(node, ast.Name)]
    elsewhere = [node.id for node in ast.walk(method) if isinstance(node, ast.Name)]
    helpers = [
        node
        for node in ast.walk(method)
        if isinstance(node, ast.FunctionDef) and node.name in used and elsewhere.count(node.name) == 1
    ]
    going: list[ast.stmt] = [*helpers, assertion]
    if sum(last_name(call.func).startswith("assert") for call in calls_in(method)) == 1:
        has_other_tests = any(_is_test(each) and each is not method for each in around[0].body)
        going = [method if has_other_tests or _has_subclass(tree, failure.path, around[0]) else around[0]]
    parent = around[around.index(going[-1]) - 1] if going[-1] is not around[0] else None
    would_be_empty = parent is not None and all(each in going for each in getattr(parent, "body", ()))
    if would_be_empty or not any(_SHOWS_EMPTINESS.search(ast.unparse(node)) for node in going):
        return []
    return [without_lines(tree, failure.path, span(node), "#") for node in going]


def _around(outer: ast.AST, line: int) -> Iterator[ast.stmt]:
    """The statements that hold a line, the outermost first."""
    for node in ast.iter_child_nodes(outer):
        if isinstance(node, ast.stmt) and line in span(node):
            yield node
            yield from _around(node, line)


def _is_assertion(statement: ast.stmt) -> bool:
    if isinstance(statement, ast.With):
        values = [item.context_expr for item in statement.items]
    else:
        values = [statement.value] if isinstance(statement, ast.Expr) else []
    return any(
        isinstance(each, ast.Call) and last_name(each.func).startswith("assertRaises") for each in values
    )


def _is_test(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.FunctionDef) and statement.name.startswith("test")


def _has_subclass(tree: Tree, path: str, test: ast.ClassDef) -> bool:
    return any(
        isinstance(node, ast.Name) and node.id == test.name for node in ast.walk(module_at(tree, path))
    )
