"""What a comparison says about whether a tensor is empty or null."""

from tree_sitter import Node

from domain.cpp import syntax
from domain.cpp.functions import Function
from domain.cpp.quantities import Kind, quantity_of
from domain.cpp.steps import Condition, Constant, Flag, IsEmpty, IsNull, Not, either
from domain.cpp.syntax import text

MAX_FACTORS = 8

_ZEROS = ("0", "nullptr", "NULL", "false")
_MEANS_ZERO = {("==", "0"), ("<=", "0"), ("<", "1")}
_MEANS_POSITIVE = {("!=", "0"), (">", "0"), (">=", "1")}
_MIRRORED = {"<": ">", ">": "<", "<=": ">=", ">=": "<="}


def compared_with_zero(operator: str, left: Node, right: Node) -> tuple[Node, bool] | None:
    """The value that a comparison tests, and whether "true" means that it is not zero."""
    for value, limit, sign in ((left, right, operator), (right, left, _MIRRORED.get(operator, operator))):
        literal = _literal(limit)
        if literal == "true" and sign in ("==", "!="):
            return value, sign == "=="
        comparison = (sign, "0" if literal in _ZEROS else literal)
        if comparison in _MEANS_ZERO | _MEANS_POSITIVE:
            return value, comparison in _MEANS_POSITIVE
    return None


def truth_of(function: Function, node: Node) -> Condition | None:
    """What a size, a pointer, a literal or a local variable means when it is used as a condition."""
    node = syntax.bare(node)
    if _literal(node) in (*_ZEROS, "true", "1"):
        return Constant(_literal(node) not in _ZEROS)
    if is_zero := _is_zero(function, node, MAX_FACTORS):
        return Not(is_zero)
    if tensor := pointer_to(function, node):
        return Not(IsNull(tensor))
    return Flag(text(node), node) if node.type == "identifier" else None


def pointer_to(function: Function, node: Node | None) -> str | None:
    """The single tensor that this surely is. A variable that is assigned again may be another."""
    quantity = quantity_of(function, node)
    if quantity is None or quantity.kind is not Kind.TENSOR or not quantity.is_exact:
        return None
    return None if quantity.tensor in function.lists else quantity.tensor


def _is_zero(function: Function, size: Node, factors: int) -> Condition | None:
    size = syntax.bare(size)
    if syntax.operator(size) == "*" and size.type == "binary_expression" and factors:
        left, right = (_is_zero(function, side, factors - 1) for side in syntax.operands(size))
        if left and right and left != right:
            return either(left, right)
    quantity = quantity_of(function, size)
    if quantity is None or quantity.kind not in (Kind.NUMEL, Kind.EXTENT):
        return None
    is_whole = quantity.kind is Kind.NUMEL and quantity.is_exact and quantity.tensor not in function.lists
    return IsEmpty(quantity.tensor, is_whole)


def _literal(node: Node) -> str:
    node = syntax.bare(node)
    if cast := syntax.as_cast(node):
        node = cast[1]
    if node.type == "number_literal":
        return text(node).rstrip("uUlL")
    return text(node) if node.type in ("true", "false", "null", "nullptr") else ""
