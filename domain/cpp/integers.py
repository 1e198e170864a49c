"""What the source tells of an integer expression: its width, where its value comes from, and how large it can be."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from enum import IntEnum

from tree_sitter import Node

from domain.cpp import syntax
from domain.cpp.checks import checks_in
from domain.cpp.comparisons import is_clamp, minimum_of, ordered, orderings_at
from domain.cpp.conversions import (
    Conversion,
    Width,
    as_integer_cast,
    conversions_in,
    loop_macros,
    plain_type,
    width_of,
)
from domain.cpp.functions import Function, Variable
from domain.cpp.syntax import child, parts, squeezed, text

INT_MAX = 2**31 - 1
MAX_ELEMENTS = 2**36  # More than a device's memory holds.
MAX_BLOCK_SIZE = 1024
MAX_SHORT_GRID = 65535  # The y and z axes of a grid.
# Stands for a constant whose value is out of sight. They are vector widths, warp sizes and the like.
TYPICAL_CONSTANT = 32
MAX_NESTING = 60

_LAUNCH_MACROS = {
    "THREAD_ID": "threadIdx",
    "BLOCK_NUM": "blockDim",
    "BLOCK_ID": "blockIdx",
    "GRID_NUM": "gridDim",
}
_LAUNCH_INDEX = re.compile(
    rf"({'|'.join(_LAUNCH_MACROS.values())})\.([xyz])|({'|'.join(_LAUNCH_MACROS)})_([XYZ])"
)
_CONSTANT_NAME = re.compile(r"k[A-Z]\w*|[A-Z][A-Z\d_]{2,}|warpSize")
_LITERAL = re.compile(r"(0x[\da-f]{1,16}|\d{1,19})(u?(l*)u?)")
_SHAPE_HELPERS = ("vectorize", "slice_ddim", "flatten_to_2d", "stride", "stride_numel")


class Origin(IntEnum):
    """Where an integer comes from. An expression that mixes several origins has the highest of them."""

    OTHER = 0
    COORDINATE = 1  # An index taken apart by division.
    BLOCK = 2  # A position on a grid's axis that is short, or capped.
    DIMENSION = 3
    ELEMENTS = 4  # A count of elements, or an offset among them.
    GRID = 5  # A position on a grid that is as long as the tensor needs.


@dataclass(frozen=True)
class Integer:
    width: Width = Width.UNKNOWN
    most: int = MAX_ELEMENTS
    origin: Origin = Origin.OTHER
    is_constant: bool = False

    @property
    def is_bounded(self) -> bool:
        return self.most < INT_MAX

    @property
    def is_large(self) -> bool:
        """Whether a big tensor takes it past 32 bits."""
        return self.origin is not Origin.OTHER and self.most > INT_MAX

    def stored_as(self, width: Width) -> "Integer":
        """A size stays a size, as it will once its variable is mended. An index is reported where it is cut."""
        if width is not Width.NARROW or self.origin in (Origin.DIMENSION, Origin.ELEMENTS):
            return replace(self, width=width)
        origin = Origin.OTHER if self.is_large else self.origin
        return replace(self, width=width, most=min(self.most, INT_MAX), origin=origin)


UNKNOWN = Integer()


def launch_index(node: Node) -> tuple[str, str] | None:
    """`("blockIdx", "x")` for `blockIdx.x` or `BLOCK_ID_X`."""
    is_name = node.type in ("identifier", "field_expression") and node.descendant_count < 8
    match = _LAUNCH_INDEX.fullmatch(squeezed(node)) if is_name else None
    if match is None:
        return None
    return (match[1], match[2]) if match[1] else (_LAUNCH_MACROS[match[3]], match[4].lower())


def literal(code: str) -> Integer | None:
    match = _LITERAL.fullmatch(code.lower().replace("'", ""))
    if match is None:
        return None
    value = int(match[1], 16 if "x" in match[1] else 10)
    return Integer(Width.WIDE if match[3] or value >= 2**32 else Width.NARROW, value, is_constant=True)


class Integers:
    """The integers of one function. A variable stands for all that is ever assigned to it."""

    def __init__(
        self,
        function: Function,
        constants: Mapping[str, Integer],
        longest_grid: int = INT_MAX,
        sizes: Iterable[str] = (),
    ) -> None:
        """`sizes` names the variables that are known from elsewhere to hold sizes."""
        self._function = function
        self._constants = constants
        self._longest_grid = longest_grid
        self._sizes = set(sizes)
        self._variables: dict[Variable, Integer] = {}
        self._shapes: set[Variable] = set()
        self._answers: dict[Node, Integer] = {}
        self._enforced: dict[str, int] = {}
        self._counters = {
            loop.counter: Integer(origin=Origin.GRID).stored_as(width_of(loop.type))
            for loop in loop_macros(function.body)
        }
        self._read_checks()
        # Device code pays for 64 bits only where it needs them. A `uint64_t` holds a seed or a hash.
        for parameter in function.parameters if function.is_on_device else ():
            if width_of(parameter.type) is Width.WIDE and "uint64_t" not in parameter.type:
                self._variables[parameter] = Integer(Width.WIDE, origin=Origin.DIMENSION)
        for conversion in conversions_in(function):
            self._assign(conversion)
        self._answers.clear()

    def of(self, node: Node, depth: int = 0) -> Integer:
        node = syntax.bare(node)
        if depth > MAX_NESTING:
            return UNKNOWN
        if node not in self._answers:
            value = self._evaluate(node, depth + 1)
            if self._enforced and not value.is_bounded and node.type != "binary_expression":
                value = replace(value, most=min(value.most, self._enforced.get(squeezed(node), value.most)))
            self._answers[node] = value
        return self._answers[node]

    def here(self, node: Node, depth: int = 0) -> Integer:
        """Like `of`, but bounded by the conditions of the branches around the node."""
        value = self.of(node, depth)
        if value.is_bounded:
            return value
        code = squeezed(syntax.bare(node))
        limits = (
            self.of(larger, depth).most for smaller, larger in orderings_at(node) if squeezed(smaller) == code
        )
        return replace(value, most=min((value.most, *limits)))

    def _read_checks(self) -> None:
        for check in checks_in(self._function):
            for smaller, larger in ordered(check.operator, check.sides):
                if (limit := self.of(larger)).is_bounded:
                    self._enforced[squeezed(smaller)] = limit.most
        self._answers.clear()

    def _assign(self, conversion: Conversion) -> None:
        variable = conversion.variable
        if variable is None:
            return
        if self._is_shape(conversion.value):
            self._shapes.add(variable)
            return
        value = self.here(conversion.value)
        if conversion.is_declaration:
            width = value.width if conversion.type == "auto" else conversion.width
        else:
            old = self._of_variable(variable)
            width, value = old.width, self._reassigned(conversion, old, value)
        self._variables[variable] = value.stored_as(width)

    def _reassigned(self, conversion: Conversion, old: Integer, value: Integer) -> Integer:
        operator = syntax.operator(conversion.node)
        if operator != "=":
            return replace(_combined(operator[:-1], old, value), is_constant=False)
        is_own_minimum = text(syntax.operands(conversion.node)[0]) in map(text, minimum_of(conversion.value))
        if is_own_minimum or is_clamp(conversion.node):
            return _least([old, value])
        variable = conversion.variable
        is_first = variable not in self._variables and variable not in self._function.parameters
        return value if is_first else _either([old, value])

    def _evaluate(self, node: Node, depth: int) -> Integer:
        if index := launch_index(node):
            return self._of_launch_index(*index)
        if cast := as_integer_cast(node):
            width = width_of(cast[0])
            return UNKNOWN if width is Width.UNKNOWN else self.of(cast[1], depth).stored_as(width)
        if operands := minimum_of(node):
            return _least([self.of(operand, depth) for operand in operands])
        match node.type:
            case "number_literal":
                return literal(text(node)) or UNKNOWN
            case "sizeof_expression":
                return Integer(Width.WIDE, 8, is_constant=True)
            case "identifier" | "parameter_declaration" | "qualified_identifier":
                return self._of_name(node)
            case "binary_expression":
                left, right = (self.of(side, depth) for side in syntax.operands(node))
                return self._of_operation(node, left, right)
            case "conditional_expression":
                return _either([self.here(arm, depth) for arm in parts(node)[1:]] or [UNKNOWN])
        return self._of_query(node, depth)

    def _of_operation(self, node: Node, left: Integer, right: Integer) -> Integer:
        value = _combined(syntax.operator(node), left, right)
        if _divides_rounding_up(node) and not right.is_constant:  # A count of blocks or tiles.
            return replace(value, origin=Origin.OTHER)
        return value

    def _of_query(self, node: Node, depth: int) -> Integer:
        if node.type == "subscript_expression" and self._is_shape(child(node, "argument")):
            return Integer(Width.WIDE, origin=Origin.DIMENSION)
        if node.type == "subscript_expression" and self._is_read_from_the_end(node):
            return Integer(Width.WIDE, origin=Origin.DIMENSION)
        if node.type != "call_expression":
            return UNKNOWN
        name, receiver, arguments = syntax.callee(node), syntax.receiver(node), syntax.arguments(node)
        if name in ("at", "back", "front") and self._is_shape(receiver):
            return Integer(Width.WIDE, origin=Origin.DIMENSION)
        if (name == "numel" and receiver) or (name == "product" and not receiver):
            return Integer(Width.WIDE, origin=Origin.ELEMENTS)
        if name == "size" and self._is_shape(receiver):
            return Integer(Width.NARROW, 9)
        if name == "max" and arguments:
            return _either([self.of(argument, depth) for argument in arguments])
        return UNKNOWN

    def _of_launch_index(self, name: str, axis: str) -> Integer:
        if name in ("threadIdx", "blockDim"):
            return Integer(Width.NARROW, MAX_BLOCK_SIZE)
        most = self._longest_grid if axis == "x" else MAX_SHORT_GRID
        return Integer(Width.NARROW, most, Origin.GRID if most == INT_MAX else Origin.BLOCK)

    def _of_name(self, node: Node) -> Integer:
        if variable := self._function.variable(node):
            return self._of_variable(variable)
        name = syntax.plain_name(node)
        if known := self._counters.get(name) or self._constants.get(name):
            return known
        if _CONSTANT_NAME.fullmatch(name) and not name.endswith("_MAX"):
            return Integer(Width.NARROW, TYPICAL_CONSTANT, is_constant=True)
        return UNKNOWN

    def _of_variable(self, variable: Variable) -> Integer:
        value = self._variables.get(variable) or UNKNOWN.stored_as(width_of(variable.type))
        if variable.name in self._sizes and value.width is Width.WIDE and value.origin is Origin.OTHER:
            return value if value.is_bounded else replace(value, origin=Origin.DIMENSION)
        return value

    def _is_read_from_the_end(self, element: Node) -> bool:
        """`v[rank - 1]` shows that a list of 64-bit values is a shape, and not axes or paddings."""
        variable, index = self._function.variable(parts(element)[0]), parts(parts(element)[-1])
        is_list = variable is not None and "vector<int64_t>" in syntax.squeeze(variable.type)
        return is_list and len(index) == 1 and syntax.operator(index[0]) == "-"

    def _is_shape(self, node: Node | None) -> bool:
        """Whether it is a tensor's dims or strides, held in 64 bits."""
        while node and (node := syntax.bare(node)).type == "call_expression":
            name = syntax.callee(node)
            if syntax.receiver(node):
                return name in ("dims", "strides")
            if name not in _SHAPE_HELPERS or "<int>" in squeezed(child(node, "function")):
                return False
            node = next(iter(syntax.arguments(node)), None)
        variable = self._function.variable(node) if node else None
        return variable is not None and (
            variable in self._shapes or plain_type(variable.type).endswith("DDim")
        )


def _divides_rounding_up(node: Node) -> bool:
    """`(n + size - 1) / size`."""
    if syntax.operator(node) != "/":
        return False
    dividend, divisor = map(syntax.bare, syntax.operands(node))
    return f"+{squeezed(divisor)}-1" in squeezed(dividend).replace("(", "").replace(")", "")


def _common_width(values: list[Integer]) -> Width:
    widths = {value.width for value in values}
    return next(width for width in (Width.WIDE, Width.UNKNOWN, Width.NARROW) if width in widths)


def _either(values: list[Integer]) -> Integer:
    # An unknown value says nothing of how large a size beside it can be.
    known = [value for value in values if value.origin] or values
    origin = max(value.origin for value in known)
    return Integer(_common_width(values), max(value.most for value in known), origin)


def _least(values: list[Integer]) -> Integer:
    origin = min(value.origin for value in values)
    return Integer(_common_width(values), min(value.most for value in values), origin)


def _combined(operator: str, left: Integer, right: Integer) -> Integer:
    width, origin = _common_width([left, right]), max(left.origin, right.origin)
    is_constant = left.is_constant and right.is_constant
    match operator:
        case "+" if is_constant:
            return Integer(width, left.most + right.most, origin, is_constant)
        case "+" | "|" | "^":
            return _either([left, right])
        case "-":
            most = abs(left.most - right.most) if is_constant else left.most
            # What is left of one size after another may well be small.
            return Integer(width, most, Origin.OTHER if right.origin else left.origin, is_constant)
        case "*":
            if origin is Origin.DIMENSION and not left.is_bounded and not right.is_bounded:
                origin = Origin.ELEMENTS
            return Integer(width, min(left.most * right.most, MAX_ELEMENTS), origin, is_constant)
        case "<<":
            most = min(left.most << min(right.most, 36), MAX_ELEMENTS)
            return Integer(left.width, most, left.origin, is_constant)
        case "/" | ">>":
            return _divided(operator, left, right)
        case "%" | "&":
            rest = _least([left, right])
            return replace(rest, origin=min(rest.origin, Origin.COORDINATE))
    return Integer(Width.NARROW, 1)  # A comparison.


def _divided(operator: str, left: Integer, right: Integer) -> Integer:
    width = _common_width([left, right]) if operator == "/" else left.width
    if right.is_constant:
        divisor = max(right.most, 1) if operator == "/" else 2 ** min(right.most, 64)
        return Integer(width, left.most // divisor, left.origin, left.is_constant)
    # The element count over some dimensions gives the others. Any other quotient is a position or a share.
    is_dimension = left.origin is Origin.ELEMENTS and operator == "/"
    return Integer(
        width, left.most, Origin.DIMENSION if is_dimension else min(left.origin, Origin.COORDINATE)
    )
