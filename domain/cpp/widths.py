"""The places in a function where a big tensor's sizes and indices pass through 32 bits."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto

from tree_sitter import Node

from domain.cpp import syntax
from domain.cpp.comparisons import orderings
from domain.cpp.constants import template_parameters
from domain.cpp.conversions import Conversion, Width, conversions_in, loop_macros, plain_type, width_of
from domain.cpp.functions import Function, Variable
from domain.cpp.int_limit import limit_checks
from domain.cpp.integers import INT_MAX, MAX_SHORT_GRID, Integers, Origin
from domain.cpp.launches import SourceFile, axes_read
from domain.cpp.syntax import child, parts, text

_ARITHMETIC = ("+", "-", "*", "/", "%", "<<", ">>")
_POSITIONS = (Origin.BLOCK, Origin.GRID)
_SIGNED = {"int", "int32_t"}


class Fault(Enum):
    PRODUCT = auto()  # A product is computed in 32 bits.
    SIZE = auto()  # A size is cut to 32 bits.
    COUNTER = auto()  # A loop's 32-bit counter cannot reach its end.
    LOOP_MACRO = auto()  # The same, for `CUDA_KERNEL_LOOP`.
    STEP = auto()  # A counter's last step passes the limit.
    FACTOR = auto()  # A position on the grid fits in 32 bits only until it is multiplied.
    SEED = auto()  # `std::accumulate` starts from a 32-bit value, and so computes in 32 bits.
    PARAMETER = auto()  # A size is passed to a 32-bit parameter.


@dataclass(frozen=True, eq=False)
class NarrowPlace:
    fault: Fault
    value: Node  # What does not fit.
    origin: Origin
    statement: Node  # If this is new, so is the fault.
    variable: Variable | None = None  # The one that is too narrow, if any.
    conversion: Conversion | None = None  # What receives the value.
    callee: Function | None = None  # Whose parameter the variable is.

    @property
    def becomes_wide(self) -> bool:
        return self.conversion is not None and self.conversion.width is Width.WIDE

    @property
    def name(self) -> str:
        if self.fault is Fault.SEED:
            return "std::accumulate"
        return self.variable.name if self.variable else syntax.one_line(self.value)


def narrow_places(
    file: SourceFile, function: Function, sizes: frozenset[str] = frozenset()
) -> list[NarrowPlace]:
    """Where the function can overflow 32 bits, with no check against the limit. `sizes` is as for `Integers`."""
    integers = Integers(function, file.constants(function), file.longest_grid(function), sizes)
    places = [
        *_products(function, integers),
        *_sizes(function, integers),
        *_counters(file, function, integers),
        *_loop_macros(function, integers),
        *_seeds(function, integers),
        *_parameters(file, function, integers),
    ]
    checked = _checked_origin(file, function, integers)
    return [
        place
        for place in places
        if checked is None or place.origin > checked or place.becomes_wide or place.fault is Fault.STEP
    ]


def capped_indices(file: SourceFile, kernel: Function) -> Iterator[NarrowPlace]:
    """Thread indices that are computed in 32 bits, and fit only because the grid is capped."""
    longest = file.longest_grid(kernel)
    if longest == INT_MAX:
        return
    capped = Integers(kernel, file.constants(kernel), longest)
    for place in _products(kernel, Integers(kernel, file.constants(kernel))):
        if place.fault is Fault.PRODUCT and "x" in axes_read(place.value, "blockIdx"):
            if not capped.of(place.value).is_large:
                yield place


def factors(product: Node) -> Iterator[Node]:
    """The operands of some arithmetic, through its brackets."""
    pending = [product]
    while pending:
        node = syntax.bare(pending.pop())
        if node.type == "binary_expression" and syntax.operator(node) in _ARITHMETIC:
            pending += reversed(syntax.operands(node))
        else:
            yield node


def _checked_origin(file: SourceFile, function: Function, integers: Integers) -> Origin | None:
    """A check of one dimension says nothing of the element count. Any other check is trusted for all."""
    launches = file.launches_of(function)
    if launches and all(limit_checks(launch.host) for launch in launches):
        return max(Origin)
    origins = {integers.of(check.size).origin if check.size else None for check in limit_checks(function)}
    if not origins:
        return None
    return Origin.DIMENSION if origins == {Origin.DIMENSION} else max(Origin)


def _products(function: Function, integers: Integers) -> Iterator[NarrowPlace]:
    for product, whole, conversion in _narrow_products(function, integers):
        value = integers.of(product)
        statement = conversion.statement if conversion else whole
        width = conversion.width if conversion else Width.UNKNOWN
        variable = conversion.variable if conversion and width is Width.NARROW else None
        free_factors = [factor for factor in factors(product) if not integers.of(factor).is_bounded]
        if width is Width.WIDE:
            if value.is_large or len(free_factors) > 1:
                yield NarrowPlace(Fault.PRODUCT, product, value.origin, statement, None, conversion)
        elif value.origin not in _POSITIONS:
            continue
        elif position := _position_variable(function, integers, product):
            # A block's number times a constant is far less often large than times a row's length.
            origin = value.origin if len(free_factors) > 1 else Origin.BLOCK
            yield NarrowPlace(Fault.FACTOR, product, origin, statement, position)
        else:
            yield NarrowPlace(Fault.PRODUCT, product, value.origin, statement, variable, conversion)


def _narrow_products(
    function: Function, integers: Integers
) -> Iterator[tuple[Node, Node, Conversion | None]]:
    """Each outermost product that can pass 32 bits, with the arithmetic around it and what receives that."""
    receivers = {conversion.value: conversion for conversion in conversions_in(function)}
    pending = [(function.body, function.body)] if function.body else []
    while pending:
        node, whole = pending.pop()
        operator = syntax.operator(node) if node.type == "binary_expression" else ""
        if operator in ("*", "<<") and (value := integers.of(node)).width is Width.NARROW:
            if value.most > INT_MAX and not value.is_constant:
                yield node, whole, receivers.get(whole)
                continue
        passes_on = operator in _ARITHMETIC or node.type in (
            "parenthesized_expression",
            "conditional_expression",
        )
        pending += [(part, whole if passes_on else part) for part in reversed(parts(node))]


def _position_variable(function: Function, integers: Integers, product: Node) -> Variable | None:
    """The variable through which a product has its position on the grid, unless it reads one directly."""
    positions = [factor for factor in factors(product) if integers.of(factor).origin in _POSITIONS]
    variables = [function.variable(position) for position in positions]
    return variables[0] if variables and all(variables) else None


def _sizes(function: Function, integers: Integers) -> Iterator[NarrowPlace]:
    receivers = {conversion.value: conversion for conversion in conversions_in(function)}
    for conversion in conversions_in(function):
        if conversion.width is not Width.NARROW or syntax.operator(conversion.node) not in (
            "",
            "=",
            "+=",
            "*=",
        ):
            continue
        value = integers.here(conversion.value)
        # With a factor of unknown width, a block's offset either wraps or is cut.
        is_cut = value.width is Width.WIDE or (
            value.width is Width.UNKNOWN and _scales_block_index(conversion.value)
        )
        if value.is_large and is_cut:
            # In `int n = static_cast<int>(size)`, both the cast and the variable have to change.
            outer = receivers.get(conversion.node, conversion)
            variable = outer.variable if outer.width is not Width.WIDE else None
            origin = Origin.ELEMENTS if syntax.operator(conversion.node) == "*=" else value.origin
            yield NarrowPlace(Fault.SIZE, conversion.value, origin, outer.statement, variable, conversion)


def _scales_block_index(value: Node) -> bool:
    products = (node for node in syntax.find(value, "binary_expression") if syntax.operator(node) == "*")
    return any("x" in axes_read(product, "blockIdx") for product in products)


def _counters(file: SourceFile, function: Function, integers: Integers) -> Iterator[NarrowPlace]:
    for loop in syntax.find(function.body, "for_statement", "while_statement"):
        condition = child(loop, "condition")
        for counter, end in orderings(condition) if condition else ():
            variable = function.variable(counter)
            step = _step(function, loop, variable) if variable else None
            if variable is None or step is None:
                continue
            limit = integers.of(end)
            statement = child(loop, "initializer") or condition or loop
            if integers.of(counter).width is Width.NARROW and limit.is_large and limit.width is Width.WIDE:
                yield NarrowPlace(Fault.COUNTER, end, limit.origin, statement, variable)
            elif not limit.is_bounded and _is_grid_stride(function, integers, step):
                if _can_be_int(file, function, variable):
                    yield NarrowPlace(Fault.STEP, step, Origin.GRID, statement, variable)


def _step(function: Function, loop: Node, counter: Variable) -> Node | None:
    """`i += step` or `++i`."""
    where = child(loop, "update") or child(loop, "body")
    for update in syntax.find(where, "assignment_expression", "update_expression"):
        if syntax.operator(update) in ("+=", "++") and function.variable(parts(update)[0]) == counter:
            return update
    return None


def _is_grid_stride(function: Function, integers: Integers, step: Node) -> bool:
    """A step over all the threads of a grid, as opposed to its blocks or one block's threads."""
    stride = syntax.bare(parts(step)[-1])
    variable = function.variable(stride)
    formula = variable.value if variable and variable.value else stride
    is_product = len(list(factors(formula))) > 1
    return is_product and bool(axes_read(formula, "gridDim")) and integers.of(stride).most > MAX_SHORT_GRID


def _can_be_int(file: SourceFile, function: Function, counter: Variable) -> bool:
    """Whether it is signed and 32-bit, as written or in a launch, with no room left for a step."""
    launches = file.launches_of(function)
    if any(check.has_margin for launch in launches for check in limit_checks(launch.host)):
        return False
    type_name = plain_type(counter.type)
    for position, parameter in enumerate(template_parameters(function)):
        if "type_parameter" in parameter.type and type_name in map(text, parts(parameter)[:1]):
            given = (launch.template_arguments[position : position + 1] for launch in launches)
            return any(text(argument) in _SIGNED for arguments in given for argument in arguments)
    return type_name in _SIGNED


def _loop_macros(function: Function, integers: Integers) -> Iterator[NarrowPlace]:
    for loop in loop_macros(function.body):
        end = integers.of(loop.end)
        if width_of(loop.type) is Width.NARROW and end.is_large and end.width is Width.WIDE:
            yield NarrowPlace(Fault.LOOP_MACRO, loop.node, Origin.ELEMENTS, loop.node)


def _seeds(function: Function, integers: Integers) -> Iterator[NarrowPlace]:
    for call in function.calls:
        arguments = syntax.arguments(call)
        if syntax.callee(call) == "accumulate" and len(arguments) == 4:
            if _multiplies(arguments[3]) and integers.of(arguments[2]).width is Width.NARROW:
                yield NarrowPlace(Fault.SEED, arguments[2], Origin.ELEMENTS, call)


def _multiplies(operation: Node) -> bool:
    is_product = any(syntax.operator(node) == "*" for node in syntax.find(operation, "binary_expression"))
    return is_product or syntax.squeezed(operation).startswith("multiplies")


def _parameters(file: SourceFile, function: Function, integers: Integers) -> Iterator[NarrowPlace]:
    """Those of the functions in this file that this one calls or launches."""
    for call in function.calls:
        callee = file.function_called(call)
        for parameter, argument in zip(
            callee.parameters if callee else (), syntax.arguments(call), strict=False
        ):
            if width_of(parameter.type) is Width.NARROW:
                value = integers.here(argument)
                if value.is_large and value.width is Width.WIDE:
                    yield NarrowPlace(Fault.PARAMETER, argument, value.origin, call, parameter, callee=callee)
