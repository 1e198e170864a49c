"""The edit that makes a line's products 64-bit, laid out as Paddle's clang-format would."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from tree_sitter import Node

from domain.cpp import syntax
from domain.cpp.conversions import as_integer_cast
from domain.cpp.syntax import child, text
from domain.cpp.widths import NarrowPlace, factors

COLUMN_LIMIT = 80
CONTINUATION = " " * 4

_ASSIGNMENT = re.compile(r"(\s*)([\w: ]+ \+?=) ([^,]*;)")
_FOR_HEADER = re.compile(r"(\s*for \()([^;]*;) ([^;]*;)(?: ([^;]*\)(?: \{)?))?")


@dataclass(frozen=True, order=True)
class _Edit:
    start: tuple[int, int]  # Row and column, as the parser counts them.
    end: tuple[int, int]
    replacement: str


def wide_type(place: NarrowPlace) -> str:
    return place.conversion.type if place.conversion and place.becomes_wide else "int64_t"


def first_factor(place: NarrowPlace) -> Node:
    """Widening it widens the whole product, unless a sum in brackets starts with another term."""
    node = place.value
    while node.type == "binary_expression" and syntax.operator(node) in ("*", "<<", "+", "-"):
        left, right = map(syntax.bare, syntax.operands(node))
        is_later = syntax.operator(node) != "<<" and _has_product(right) and not _has_product(left)
        node = right if is_later else left
    return next(factors(node))


def widened_line(line: str, number: int, places: list[NarrowPlace]) -> str | None:
    """None where the edit would reach another line, or its layout is not certain."""
    edits = {edit for place in places if _is_mendable(place) for edit in _edits(place)}
    if {point[0] + 1 for edit in edits for point in (edit.start, edit.end)} != {number}:
        return None
    code = line.encode()
    for edit in sorted(edits, reverse=True):
        code = code[: edit.start[1]] + edit.replacement.encode() + code[edit.end[1] :]
    return _wrapped(code.decode())


def _has_product(node: Node) -> bool:
    return any(syntax.operator(part) == "*" for part in syntax.find(node, "binary_expression"))


def _is_mendable(place: NarrowPlace) -> bool:
    """Whether the value can safely be widened.

    It cannot as an argument, whose new type could pick another overload, or under a cast to 32 bits.
    """
    return place.conversion is not None and (place.becomes_wide or place.conversion.variable is not None)


def _edits(place: NarrowPlace) -> Iterator[_Edit]:
    factor, type_name = first_factor(place), wide_type(place)
    old_cast = as_integer_cast(factor)
    operand = syntax.bare(old_cast[1]) if old_cast else factor
    yield _Edit(factor.start_point, factor.end_point, f"static_cast<{type_name}>({text(operand)})")
    if place.conversion and place.conversion.variable is None:
        yield from _without_cast(place.conversion.node, syntax.bare(place.conversion.value))
    declaration = place.variable.declarator.parent if place.variable and place.variable.declarator else None
    if declaration and (old_type := child(declaration, "type")):
        yield _Edit(old_type.start_point, old_type.end_point, type_name)


def _without_cast(cast: Node, value: Node) -> Iterator[_Edit]:
    """A cast around the product has nothing left to do."""
    opening, closing = ("(", ")") if _needs_brackets(cast, value) else ("", "")
    yield _Edit(cast.start_point, value.start_point, opening)
    yield _Edit(value.end_point, cast.end_point, closing)


def _needs_brackets(cast: Node, value: Node) -> bool:
    outer = cast.parent
    if outer is None or outer.type not in ("binary_expression", "unary_expression", "cast_expression"):
        return False
    is_first = syntax.operands(outer)[0] == cast
    operators = syntax.operator(value), syntax.operator(outer)
    return operators not in (("*", "+"), ("+", "+")) and not (is_first and operators == ("*", "*"))


def _wrapped(line: str) -> str | None:
    if len(line) <= COLUMN_LIMIT:
        return line
    for layout in _layouts(line):
        if all(len(row) <= COLUMN_LIMIT for row in layout):
            return "\n".join(layout)
    return None


def _layouts(line: str) -> Iterator[list[str]]:
    """The ways to break a long line, in the order that Paddle's formatter prefers."""
    if header := _FOR_HEADER.fullmatch(line):
        opening, start, *rest = (part for part in header.groups() if part)
        margin = " " * len(opening)
        rest = [margin + clause for clause in rest]
        if len(rest) == 2:
            yield [f"{opening}{start} {header[3]}", rest[1]]
        yield [opening + start, *rest]
        name, _, value = start.partition(" = ")
        yield [f"{opening}{name} =", margin + CONTINUATION + value, *rest]
    elif assignment := _ASSIGNMENT.fullmatch(line):
        margin, target, value = assignment.groups()
        yield [margin + target, margin + CONTINUATION + value]
