"""Finds the check that refused an empty tensor, and writes the edit that lets one through."""

import ast
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from tree_sitter import Node

from domain.cpp import syntax
from domain.cpp.checks import Check, checks_in
from domain.cpp.functions import CPP_SUFFIXES, Function
from domain.cpp.macros import expanded_functions_in
from domain.cpp.quantities import Kind, quantity_of
from domain.fixes.deleting import without_lines
from domain.jobs.edit import Edit
from domain.python.modules import definitions_in, span
from domain.results.sites import Site
from domain.source.tree import Tree

MIN_MESSAGE_LETTERS = 12

_PLACEHOLDER = re.compile(r"%[-\d.]*[lhz]*[a-z]|\{[^}]*\}")
_HINT = re.compile(r"\[Hint: Expected (.*?), but received", re.DOTALL)
_ABOVE_ZERO = re.compile(r"\b((?:greater|larger|bigger|more) than) (0|zero)\b")
_EMPTINESS = re.compile(r"0 in .+|.+ == 0|not .+\.size")


@dataclass(frozen=True)
class Refusal:
    path: str
    line: int
    function: str
    edits: tuple[Edit, ...]  # Empty where the check is about something else than a size of 0.
    for_batches: tuple[Edit, ...] = ()  # Where it tests each axis, these let only the first be empty.


def refusal_at(tree: Tree, site: Site, likely: Sequence[Function]) -> Refusal | None:
    """The wheel's lines are not the tree's, so a check is known by its message. `likely` has the op's functions."""
    if site.path not in tree:
        return None
    if site.is_in_python:
        return _in_python(tree, site)
    functions = expanded_functions_in(tree, site.path) if site.path.endswith(CPP_SUFFIXES) else []
    checks = [check for function in functions for check in checks_in(function)]
    raising = [check for check in checks if _says(_literals(check), site.message)]
    near = {word for function in likely for word in (function.name, *function.words)}
    hint = syntax.squeeze("".join(_HINT.findall(site.message)[:1]))

    def fitness(check: Check) -> tuple[bool, bool, bool]:
        is_own = any(check.function.name == function.name for function in likely)
        return hint.startswith(syntax.squeezed(check.sides[0])), is_own, check.function.used_as in near

    if not raising:
        return None
    check = max(raising, key=fitness)
    edits = list(_lifted(tree, check))
    edits += _checks_of_known_sizes(tree, check) if edits and check.function.is_infermeta else ()
    return Refusal(
        site.path,
        check.line,
        check.function.used_as,
        tuple(edits),
        tuple(_from_second_axis(tree, check)) if edits else (),
    )


def _says(literals: Iterable[str], message: str) -> bool:
    """Whether the message has the pieces of the check's text, in order. Values may stand between them."""
    pieces = [_letters(piece) for piece in _PLACEHOLDER.split("".join(literals))]
    said, position = _letters(message), 0
    for piece in pieces:
        if (position := said.find(piece, position)) < 0:
            return False
        position += len(piece)
    return sum(map(len, pieces)) >= MIN_MESSAGE_LETTERS


def _letters(text: str) -> str:
    return "".join(re.findall(r"[a-z\d]", text.replace("\\n", "").lower()))


def _literals(check: Check) -> list[str]:
    """The strings of the check's format, without those among its arguments."""
    first = next(syntax.find(check.node, "concatenated_string", "string_literal"), None)
    return [syntax.text(each).strip('"') for each in syntax.find(first, "string_literal")]


def _lifted(tree: Tree, check: Check) -> Iterator[Edit]:
    """A size cannot be negative, so its check goes. Another number may be, so its check only lets 0 pass."""
    first, last = (syntax.text(side).rstrip("uUlL") for side in (check.sides[0], check.sides[-1]))
    is_reversed = (first, check.operator) == ("0", "<")
    forbids_zero = is_reversed or (check.operator, last) in ((">", "0"), ("!=", "0"), (">=", "1"))
    size = check.quantities[-1 if is_reversed else 0]
    if not check.operator:
        yield from _relaxed_inside(tree, check)
    if not forbids_zero or (size and size.kind is Kind.RANK) or check.node.parent is None:
        return
    if size is None and check.operator == ">" and syntax.callee(check.node) == "PADDLE_ENFORCE_GT":
        yield _reworded(tree, check, "PADDLE_ENFORCE_GT", "PADDLE_ENFORCE_GE")
    elif check.function.macro_line is None and (whole := _with_what_only_serves(check.node.parent)):
        yield from _deleting(tree, check.function, whole)


def _from_second_axis(tree: Tree, check: Check) -> Iterator[Edit]:
    loop = next((node for node in syntax.ancestors(check.node) if node.type == "for_statement"), None)
    start = next(syntax.find(loop and syntax.child(loop, "initializer"), "number_literal"), None)
    if loop is None or start is None or syntax.text(start) != "0":
        return
    if len(syntax.statements(syntax.child(loop, "body"))) == 1:
        line = syntax.line_with(tree.lines(check.function.path), start, "1")
        yield Edit(check.function.path, syntax.first_line(start), 1, f"{line}\n")


def _relaxed_inside(tree: Tree, check: Check) -> Iterator[Edit]:
    """Turns `> 0` into `>= 0` inside a longer condition, such as `dims[i] == -1 || dims[i] > 0`."""
    for comparison in syntax.find(check.sides[0], "binary_expression"):
        left, right = syntax.operands(comparison)
        size = quantity_of(check.function, left)
        if (
            (syntax.operator(comparison), syntax.text(right)) == (">", "0")
            and size
            and size.kind is not Kind.RANK
        ):
            yield _reworded(tree, check, syntax.text(comparison), f"{syntax.text(left)} >= 0")
            return


def _checks_of_known_sizes(tree: Tree, lifted: Check) -> Iterator[Edit]:
    """`if (dims[i] > 0)` around a check means that the size is known. Once 0 gets that far, it is known too."""
    function, lines = lifted.function, tree.lines(lifted.function.path)
    others = (check for check in checks_in(function) if check is not lifted and not check.needs_elements)
    relaxed: dict[int, str] = {}
    for condition in {
        each for check in others for each, holds in syntax.branches_around(check.node) if holds
    }:
        for comparison in syntax.find(condition, "binary_expression"):
            left, right = syntax.operands(comparison)
            size, line = quantity_of(function, left), syntax.first_line(comparison)
            is_of_size = size is not None and size.kind in (Kind.EXTENT, Kind.NUMEL)
            if is_of_size and (syntax.operator(comparison), syntax.text(right)) == (">", "0"):
                old = relaxed.get(line, lines[line - 1])
                relaxed[line] = old.replace(syntax.text(comparison), f"{syntax.text(left)} >= 0")
    yield from (Edit(function.path, line, 1, f"{text}\n") for line, text in sorted(relaxed.items()))


def _reworded(tree: Tree, check: Check, strict: str, relaxed: str) -> Edit:
    path, lines = check.function.path, syntax.line_span(check.node)
    old = "".join(f"{line}\n" for line in tree.lines(path)[lines.start - 1 : lines.stop - 1])
    new = _ABOVE_ZERO.sub("at least 0", old.replace(strict, relaxed, 1)).replace("positive", "non-negative")
    return Edit(path, lines.start, len(lines), new)


def _with_what_only_serves(statement: Node) -> Node | None:
    """The statement, or the loop or branch that would be left empty without it."""
    block = statement.parent
    if block is None or block.type != "compound_statement":
        return None if block is None or syntax.child(block, "alternative") else _with_what_only_serves(block)
    outer = block.parent
    if len(syntax.parts(block)) > 1 or outer is None or outer.type == "function_definition":
        return statement
    has_else = outer.type == "else_clause" or syntax.child(outer, "alternative")
    return statement if has_else else _with_what_only_serves(outer)


def _deleting(tree: Tree, function: Function, statement: Node) -> Iterator[Edit]:
    """With the variables that nothing else uses, since Paddle builds with `-Werror`."""
    going = [statement]
    for node in going:
        for variable in filter(None, map(function.variable, syntax.find(node, "identifier"))):
            declaration = variable.declarator.parent if variable.declarator else None
            if declaration is None or declaration.type != "declaration" or declaration in going:
                continue
            uses = (
                each
                for each in syntax.find(function.body, "identifier")
                if function.variable(each) is variable
            )
            is_alone = len(declaration.children_by_field_name("declarator")) == 1
            is_inside = any(syntax.contains(each, declaration) for each in going)
            if (
                is_alone
                and not is_inside
                and all(any(syntax.contains(g, use) for g in going) for use in uses)
            ):
                going.append(declaration)
    for node in going:
        yield without_lines(tree, function.path, syntax.line_span(node), "//")


def _in_python(tree: Tree, site: Site) -> Refusal | None:
    function = definitions_in(tree, site.path).get(site.function)
    if function is None:
        return None
    for outer in ast.walk(function):
        for block in (getattr(outer, "body", None), getattr(outer, "orelse", None)):
            for statement in block if isinstance(block, list) else ():
                if _raises(statement, site.message):
                    edits = _python_edits(
                        tree, site.path, statement if len(block or ()) > 1 else outer, statement
                    )
                    return Refusal(site.path, statement.lineno, site.function, edits)
    return Refusal(site.path, function.lineno, site.function, ())


def _raises(statement: ast.stmt, message: str) -> bool:
    raising = statement.body[-1] if isinstance(statement, ast.If) else statement
    if not isinstance(raising, ast.Raise if isinstance(statement, ast.If) else ast.Assert):
        return False
    texts = (node for node in ast.walk(raising) if isinstance(node, ast.JoinedStr | ast.Constant))
    return any(_says(_python_literals(node), message) for node in texts)


def _python_literals(node: ast.JoinedStr | ast.Constant) -> list[str]:
    parts = node.values if isinstance(node, ast.JoinedStr) else [node]
    return [str(part.value) if isinstance(part, ast.Constant) else "{}" for part in parts]


def _python_edits(tree: Tree, path: str, whole: ast.AST, check: ast.stmt) -> tuple[Edit, ...]:
    """`whole` is the check, or the loop that has nothing else."""
    if not isinstance(check, ast.If | ast.Assert) or getattr(check, "orelse", None):
        return ()
    test, is_assertion = check.test, isinstance(check, ast.Assert)
    parts = test.values if isinstance(test, ast.BoolOp) and isinstance(test.op, ast.And) else [test]
    if is_assertion:
        is_only_emptiness = bool(re.fullmatch(r"0 not in .+|[^ ]+ != 0", ast.unparse(test)))
    else:
        is_only_emptiness = any(_EMPTINESS.fullmatch(ast.unparse(part)) for part in parts)
    if is_only_emptiness and (whole is check or isinstance(whole, ast.For)):
        assert isinstance(whole, ast.stmt)
        return (without_lines(tree, path, span(whole), "#"),)
    strict, relaxed = (" > 0", " >= 0") if is_assertion else (" <= 0", " < 0")
    line = tree.lines(path)[test.lineno - 1]
    return (Edit(path, test.lineno, 1, f"{line.replace(strict, relaxed)}\n"),) if strict in line else ()
