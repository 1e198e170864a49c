"""CUDA launches, and caps on their grids."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from tree_sitter import Node

from domain.common.memo import Memoizing, memoized
from domain.cpp import syntax
from domain.cpp.checks import checks_in
from domain.cpp.comparisons import is_clamp, minimum_of, ordered
from domain.cpp.constants import constants_in, file_constants
from domain.cpp.conversions import as_integer_cast, initializers, loop_macros
from domain.cpp.functions import Function, Variable, functions_in
from domain.cpp.integers import INT_MAX, MAX_SHORT_GRID, Integer, Integers, launch_index
from domain.cpp.syntax import child, parts, squeezed, text
from domain.source.tree import Tree

AXES = "xyz"

_DEVICE_LIMIT = re.compile(r"MaxGridDimSize\(|\.maxGridSize|U?INT(32)?_MAX|numeric_limits")
_DEVICE_CAP = "LimitGridDim"
_LOOPS = ("for_statement", "while_statement", "do_statement")


@dataclass(frozen=True)
class Launch:
    host: Function
    call: Node
    grid: Node

    @property
    def kernel(self) -> str:
        return syntax.callee(self.call)

    @property
    def template_arguments(self) -> list[Node]:
        return parts(next(syntax.find(child(self.call, "function"), "template_argument_list"), None))

    @cached_property
    def grid_helper(self) -> str | None:
        """The function that sets the grid through a pointer, as `GetNumBlocks(n, &grid)` does."""
        return next((name for name in map(syntax.callee, self.calls_on_grid) if name != _DEVICE_CAP), None)

    @property
    def calls_on_grid(self) -> list[Node]:
        calls = _calls_by_address(self.host).get(f"&{text(self.grid)}", [])
        return [call for call in calls if call.end_byte < self.call.start_byte]

    @property
    def is_repeated(self) -> bool:
        return any(outer.type in _LOOPS for outer in syntax.ancestors(self.call))


@dataclass(frozen=True)
class Cap:
    node: Node  # In the function that launches.
    axis: str
    blocks: int  # The most that it lets through. `INT_MAX` is the device's own limit on x.
    is_enforced: bool  # A check rejects what would exceed it.


class SourceFile(Memoizing):
    """What the functions of one file tell of each other."""

    def __init__(self, functions: list[Function]) -> None:
        super().__init__()
        self._functions = functions

    def launches_of(self, kernel: Function) -> list[Launch]:
        return self._launches.get(kernel.name, [])

    def function_called(self, call: Node) -> Function | None:
        """Where the file defines just one that the call can mean."""
        found = [] if syntax.receiver(call) else self._by_name.get(syntax.callee(call), [])
        if len(found) == 1 and not found[0].owner and len(found[0].parameters) == len(syntax.arguments(call)):
            return found[0]
        return None

    def constants(self, function: Function) -> Mapping[str, Integer]:
        return constants_in(function, self._constants)

    def longest_grid(self, kernel: Function) -> int:
        """The most blocks on x that a launch in this file gives the kernel.

        A helper that sizes a grid is assumed to cap it.
        """
        lengths = (
            min((cap.blocks for cap in self.caps(launch) if cap.axis == "x"), default=INT_MAX)
            if launch.grid_helper is None
            else MAX_SHORT_GRID
            for launch in self.launches_of(kernel)
        )
        return max(lengths, default=INT_MAX)

    @memoized
    def caps(self, launch: Launch) -> list[Cap]:
        uses = (use for argument in syntax.arguments(launch.call) for use in _uses(argument))
        passed = set(filter(None, map(launch.host.variable, uses)))
        caps = []
        for axis, extent in _extents(launch.host, launch.grid):
            for node in _definitions(launch.host, extent):
                if blocks := self._limit(launch.host, node, passed) or self._limit_in_helper(node):
                    blocks = blocks if axis == "x" else min(blocks, MAX_SHORT_GRID)
                    caps.append(Cap(node, axis, blocks, _is_enforced(launch.host, node)))
        return caps + list(_device_caps(launch))

    def _limit(self, host: Function, node: Node, passed: set[Variable]) -> int | None:
        """What a minimum or a clamp holds the grid to."""
        candidates = [syntax.operands(node)[1]] if node.type == "assignment_expression" else minimum_of(node)
        if known := [blocks for operand in candidates if (blocks := self._known_limit(host, operand))]:
            return min(known)
        # What does not follow the work's size is a limit too, such as the blocks that fill the device.
        is_limited = not all(self._follows_work(host, operand, passed) for operand in candidates)
        return MAX_SHORT_GRID if is_limited else None

    def _known_limit(self, host: Function, operand: Node) -> int | None:
        value = self._integers(host).of(operand)
        if value.is_constant:
            return min(value.most, INT_MAX)
        sources = [operand, *(variable.value for variable in _variables_behind(host, operand))]
        return INT_MAX if any(_DEVICE_LIMIT.search(squeezed(source)) for source in sources) else None

    def _follows_work(self, host: Function, operand: Node, passed: set[Variable]) -> bool:
        integers = self._integers(host)
        shared = _variables_behind(host, operand) & passed
        is_passed = any(
            not (variable.value and integers.of(variable.value).is_bounded) for variable in shared
        )
        return is_passed or bool(integers.of(operand).origin)

    def _limit_in_helper(self, call: Node) -> int | None:
        """As in `NumBlocks(n)`, which returns a minimum."""
        helper = self.function_called(call) if call.type == "call_expression" else None
        returns = list(syntax.find(helper.body, "return_statement")) if helper else []
        if helper is None or len(returns) != 1 or not parts(returns[0]):
            return None
        nodes = _definitions(helper, parts(returns[0])[0])
        return min(
            filter(None, (self._limit(helper, node, set(helper.parameters)) for node in nodes)), default=None
        )

    @memoized
    def _integers(self, function: Function) -> Integers:
        return Integers(function, self.constants(function))

    @cached_property
    def _constants(self) -> dict[str, Integer]:
        return file_constants(self._functions[0]) if self._functions else {}

    @cached_property
    def _by_name(self) -> dict[str, list[Function]]:
        found = defaultdict(list)
        for function in self._functions:
            found[function.name].append(function)
        return dict(found)

    @cached_property
    def _launches(self) -> dict[str, list[Launch]]:
        found = defaultdict(list)
        for function in self._functions:
            for launch in launches_in(function):
                found[launch.kernel].append(launch)
        return dict(found)


@memoized
def source_file(tree: Tree, path: str) -> SourceFile:
    return SourceFile(functions_in(tree, path))


def launches_in(function: Function) -> Iterator[Launch]:
    if "<<<" not in text(function.body):
        return
    for call in function.calls:
        configuration = next((part for part in call.children if part.type == "kernel_call_syntax"), None)
        if parts(configuration):
            yield Launch(function, call, parts(configuration)[0])


def axes_read(code: Node | None, index: str) -> set[str]:
    """The axes of `blockIdx` or `gridDim` that device code reads. A loop macro reads both on x."""
    indices = map(launch_index, syntax.find(code, "identifier", "field_expression"))
    axes = {found[1] for found in indices if found and found[0] == index}
    return axes | {"x"} if any(loop_macros(code)) else axes


def _uses(node: Node) -> Iterator[Node]:
    return syntax.find(node, "identifier", "type_identifier")


def _variables_behind(function: Function, node: Node) -> set[Variable]:
    """Those that the expression is computed from, however indirectly, less the device's context."""
    found: set[Variable] = set()
    pending = [node]
    while pending:
        for variable in filter(None, map(function.variable, _uses(pending.pop()))):
            if variable not in found and "Context" not in variable.type:
                found.add(variable)
                pending += initializers(variable)
    return found


def _assignments(function: Function, variable: Variable, use: Node) -> Iterator[Node]:
    for assignment in function.assignments.get(variable.name, []):
        if variable.position <= assignment.start_byte and assignment.end_byte <= use.start_byte:
            yield assignment


def _extents(function: Function, grid: Node) -> Iterator[tuple[str, Node]]:
    """What each axis of a grid is set to. A grid that is a plain number is its own x."""
    variable = function.variable(grid)
    values = initializers(variable) if variable else [grid]
    if len(values) == 1 and values[0].type == "call_expression" and syntax.callee(values[0]) == "dim3":
        values = syntax.arguments(values[0])
    elif variable is None or "dim3" not in variable.type:
        yield "x", grid
        return
    yield from zip(AXES, values, strict=False)
    for assignment in _assignments(function, variable, grid) if variable else ():
        target, value = syntax.operands(assignment)
        if target.type == "field_expression":
            yield syntax.plain_name(target), assignment if is_clamp(assignment) else value
        elif value.type == "call_expression" and syntax.callee(value) == "dim3":
            yield from zip(AXES, syntax.arguments(value), strict=False)


def _definitions(function: Function, extent: Node) -> Iterator[Node]:
    """The expressions and clamps whose value the extent takes over unchanged. What it divides by is not one."""
    pending, seen = [extent], set()
    while pending:
        node = syntax.bare(pending.pop())
        if cast := as_integer_cast(node):
            pending.append(cast[1])
        elif variable := function.variable(node):
            if variable not in seen:
                seen.add(variable)
                pending += initializers(variable)
                for assignment in _assignments(function, variable, extent):
                    pending.append(assignment if is_clamp(assignment) else syntax.operands(assignment)[1])
        elif node.type == "call_expression" and syntax.callee(node) == "max":
            pending += syntax.arguments(node)
        else:
            yield node


def _device_caps(launch: Launch) -> Iterator[Cap]:
    """`LimitGridDim(ctx, &grid)` holds each axis to what the device allows."""
    for call in launch.calls_on_grid:
        for axis, extent in _extents(launch.host, launch.grid):
            if syntax.callee(call) == _DEVICE_CAP and extent.type != "number_literal":
                blocks = INT_MAX if axis == "x" else MAX_SHORT_GRID
                yield Cap(call, axis, blocks, _is_enforced(launch.host, extent))


def _is_enforced(function: Function, size: Node) -> bool:
    return not _variables_behind(function, size).isdisjoint(_limited_variables(function))


@memoized
def _limited_variables(function: Function) -> set[Variable]:
    """Those that a check holds below something."""
    checks = (check for check in checks_in(function) if check.operator != "==")
    limited = [smaller for check in checks for smaller, _ in ordered(check.operator, check.sides)]
    for call in function.calls:
        if syntax.callee(call).startswith("PADDLE_ENFORCE_LE_"):
            limited += syntax.arguments(call)[:1]
    return {variable for side in limited for use in _uses(side) if (variable := function.variable(use))}


@memoized
def _calls_by_address(function: Function) -> dict[str, list[Node]]:
    found = defaultdict(list)
    for call in function.calls:
        for argument in syntax.arguments(call):
            if argument.type == "pointer_expression":
                found[squeezed(argument)].append(call)
    return dict(found)
