"""Where a C++ function gives a value an integer type: declarations, assignments, casts and loop macros."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto

from tree_sitter import Node

from domain.common.memo import memoized
from domain.cpp import syntax
from domain.cpp.functions import Function, Variable
from domain.cpp.syntax import child, parts, text

_NARROW = re.compile(r"(un)?signed( int)?|u?int(32_t)?")
_WIDE = re.compile(r"u?int64_t|s?size_t|(unsigned )?long( long)?( int)?|ptrdiff_t|(Eigen::)?(Dense)?Index")
# A template's index type is also instantiated with 64 bits, and only its widest instantiation matters.
_INDEX_TYPE = re.compile(r"(Index(ing)?|Idx|Offset|Size)(T|Type)|index_t")
_LOOP_MACRO = re.compile(r"\w+_KERNEL_LOOP(_TYPE)?")


class Width(Enum):
    NARROW = auto()
    WIDE = auto()
    UNKNOWN = auto()


def plain_type(type_name: str) -> str:
    return " ".join(re.sub(r"\b(const|constexpr|std\s*::)|&", " ", type_name).split())


def width_of(type_name: str) -> Width:
    name = plain_type(type_name)
    if _NARROW.fullmatch(name):
        return Width.NARROW
    return Width.WIDE if _WIDE.fullmatch(name) or _INDEX_TYPE.fullmatch(name) else Width.UNKNOWN


@dataclass(frozen=True)
class Conversion:
    node: Node
    type: str
    value: Node
    variable: Variable | None = None  # None for a cast.

    @property
    def width(self) -> Width:
        return width_of(self.type)

    @property
    def is_declaration(self) -> bool:
        return self.variable is not None and self.node == self.variable.declarator

    @property
    def statement(self) -> Node:
        """With the type, for a declaration, so that changing only the type changes it."""
        return self.node.parent if self.is_declaration and self.node.parent else self.node


@dataclass(frozen=True)
class LoopMacro:
    """`CUDA_KERNEL_LOOP(i, n)` and its kin, which declare `i` and stride over the grid."""

    node: Node
    counter: str
    end: Node
    type: str


@memoized
def conversions_in(function: Function) -> list[Conversion]:
    """Every initialisation, assignment and integer cast, in the order in which they are evaluated."""
    found = [
        Conversion(variable.declarator, plain_type(variable.type), values[0], variable)
        for variable in function.locals
        if variable.declarator and len(values := initializers(variable)) == 1
    ]
    for node in syntax.find(function.body, "assignment_expression", "call_expression", "cast_expression"):
        if cast := as_integer_cast(node):
            found.append(Conversion(node, plain_type(cast[0]), cast[1]))
        elif node.type == "assignment_expression":
            target, value = syntax.operands(node)
            if variable := function.variable(target):
                found.append(Conversion(node, plain_type(variable.type), value, variable))
    return sorted(found, key=lambda conversion: (conversion.node.end_byte, -conversion.node.start_byte))


def initializers(variable: Variable) -> list[Node]:
    """One for `int n = a`, and as many as there are in `dim3 grid(a, b)` or `dim3 grid{a, b}`."""
    if variable.is_element_of_value or variable.declarator is None:
        return []
    if variable.declarator.type == "function_declarator":  # As the grammar reads `dim3 grid(a, b)`.
        return parts(child(variable.declarator, "parameters"))
    if variable.value and variable.value.type in ("argument_list", "initializer_list"):
        return parts(variable.value)
    return [variable.value] if variable.value else []


def as_integer_cast(node: Node) -> tuple[str, Node] | None:
    """Like `syntax.as_cast`, and also `IndexT(a)` and `(IndexT)(a)`, which the grammar takes for calls."""
    if cast := syntax.as_cast(node):
        return cast
    function = child(node, "function") if node.type == "call_expression" else None
    if function and len(syntax.arguments(node)) == 1:
        type_name = text(syntax.bare(function))
        if width_of(type_name) is not Width.UNKNOWN:
            return type_name, syntax.arguments(node)[0]
    return None


def loop_macros(code: Node | None) -> Iterator[LoopMacro]:
    """The grammar reads one as a call, or as the head of a nested function."""
    for node in syntax.find(code, "call_expression", "function_declarator"):
        name = child(node, "function") or child(node, "declarator")
        arguments = parts(child(node, "arguments") or child(node, "parameters"))
        if len(arguments) >= 2 and name and not name.child_count and _LOOP_MACRO.fullmatch(text(name)):
            type_name = text(arguments[2]) if len(arguments) > 2 else "int"
            yield LoopMacro(node, text(arguments[0]), arguments[1], type_name)
