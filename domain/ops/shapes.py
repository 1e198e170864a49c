"""What an op's InferMeta says about the shapes of its tensors."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import permutations

from tree_sitter import Node

from domain.common.memo import memoized
from domain.cpp import syntax
from domain.cpp.checks import checks_in
from domain.cpp.edits import INFERMETA
from domain.cpp.functions import Function, excerpts_in
from domain.cpp.origins import parameters_behind, sources_of
from domain.cpp.quantities import Kind, quantity_of, tensor_of
from domain.ops.definitions import Op
from domain.source.corpus import Corpus
from domain.source.tree import Tree

MAX_DELEGATION_DEPTH = 3

_GIVES_SHAPE = ("set_dims", "share_dims", "share_meta")


@memoized
def infermeta_sources(tree: Tree) -> Corpus:
    return Corpus(tree, (INFERMETA,), (".cc",))


@memoized
def infermeta_function(tree: Tree, name: str) -> Function | None:
    if not name:
        return None
    corpus = infermeta_sources(tree)
    # Subfolders reuse names in namespaces of their own.
    for path in sorted(corpus.mentioning(name), key=lambda path: path.count("/")):
        if found := excerpts_in(corpus, path).named(name):
            return found[0]
    return None


def op_names_of(op: Op, part: str, function: Function) -> dict[str, str]:
    """A kernel's or InferMeta function's tensor parameters, by their names in the op's YAML."""
    inputs = zip(function.inputs, op.inputs_for(part), strict=False)
    outputs = zip(function.outputs, (slot.name for slot in op.outputs), strict=False)
    return {parameter.name: name for parameter, name in (*inputs, *outputs)}


class Shapes:
    """All names are the op's own. A gradient has the shape of what it is the gradient of."""

    def __init__(self, op: Op) -> None:
        self.op = op
        self.functions: list[tuple[Function, dict[str, str]]] = []
        if function := infermeta_function(op.tree, op.infermeta):
            self._follow(function, op_names_of(op, "infer_meta", function), MAX_DELEGATION_DEPTH)

    @property
    def is_known(self) -> bool:
        return bool(self.functions)

    @cached_property
    def broadcasts(self) -> bool:
        functions = [function for function, _ in self.functions]
        names = [name for each in functions for name in (each.name, *map(syntax.callee, each.calls))]
        is_named = any(
            re.search("broadcast|elementwise|GetOutputDims", name, re.IGNORECASE) for name in names
        )
        return (is_named or any(map(_lets_ones_stretch, functions))) and not self.contracts

    @cached_property
    def contracts(self) -> bool:
        """Whether a dimension is summed away, so that an empty input can give a full output."""
        attributes = self.op.field("args")
        return bool(re.search(r"\bkeep_?dims?\b|\btrans(pose)?_?[xy]\b", attributes))

    @property
    def has_several_inputs(self) -> bool:
        required = [slot for slot in self.op.inputs if slot.name not in self.op.names("optional")]
        return len(required) > 1 or any(slot.is_list for slot in required)

    @property
    def needs_equal_shapes(self) -> bool:
        first, *others = self.op.inputs
        if first.is_list:
            return (first.name, first.name) in self._ties
        return all(self.are_alike(first.name, other.name) for other in others)

    def are_alike(self, one: str, other: str) -> bool:
        """Whether the two always have one shape."""
        alike = {self.stands_for(one)}
        for _ in self._ties:
            alike |= {name for tie in self._ties if not alike.isdisjoint(tie) for name in tie}
        return self.stands_for(other) in alike

    def stands_for(self, name: str) -> str:
        """`x` for `x_grad`, and `out` for `out_grad` or `grad_out`."""
        own = [slot.name for slot in (*self.op.inputs, *self.op.outputs)]
        return name if name in own else re.sub(r"(_grad)+$|^(grad_)+", "", name)

    def examines(self, name: str) -> bool:
        """Whether InferMeta looks at that input's shape. If not, the kernel may demand anything of it."""
        uses = ((function, names, call) for function, names in self.functions for call in function.calls)
        shapes = (
            names.get(found.tensor)
            for function, names, call in uses
            if (found := quantity_of(function, call))
        )
        return name in shapes

    def is_index(self, name: str) -> bool:
        """Whether the input has no gradient though others do, like an index, a mask or a label."""
        backward = self.op.backward
        return backward is not None and name not in {self.stands_for(slot.name) for slot in backward.outputs}

    def is_scalar(self, output: str) -> bool:
        shapes = [code for name, code, _ in self._assigned if name == output]
        return bool(shapes) and all(re.fullmatch(r"(make_ddim)?\(?\{1?\}\)?", code) for code in shapes)

    def padded_into(self, output: str) -> set[str]:
        """The inputs to one of whose dimensions an argument is added, to make a dimension of this output."""
        found = set()
        for function, names in self.functions:
            setters = (call for call in function.calls if syntax.callee(call) == "set_dims")
            own = (
                call
                for call in setters
                if names.get(tensor_of(function, syntax.receiver(call)) or "") == output
            )
            shapes = [argument for call in own for argument in syntax.arguments(call)]
            found |= {names.get(tensor, "") for tensor in _padded(function, sources_of(function, shapes))}
        return found

    def _follow(self, function: Function, names: dict[str, str], depth: int) -> None:
        self.functions.append((function, names))
        if depth == 0:
            return
        for call in function.calls:
            passed = [tensor_of(function, argument) for argument in syntax.arguments(call)]
            if syntax.receiver(call) is None and any(output.name in passed for output in function.outputs):
                if inner := infermeta_function(self.op.tree, syntax.callee(call)):
                    pairs = zip(inner.parameters, passed, strict=False)
                    self._follow(inner, {p.name: names[n] for p, n in pairs if n and n in names}, depth - 1)

    @cached_property
    def _assigned(self) -> list[tuple[str, str, str | None]]:
        """Each shape that an output is given: its code, and the tensor whose whole shape that is."""
        found = []
        for function, names in self.functions:
            for call in function.calls:
                output = names.get(tensor_of(function, syntax.receiver(call)) or "")
                if output and syntax.callee(call) in _GIVES_SHAPE and syntax.arguments(call):
                    shape = syntax.arguments(call)[0]
                    found.append((output, syntax.squeezed(shape), names.get(_whole_shape(function, shape))))
        return found

    @cached_property
    def _ties(self) -> set[tuple[str, str]]:
        outputs = {name for name, _, _ in self._assigned}
        sources = {
            out: {source or code for name, code, source in self._assigned if name == out} for out in outputs
        }
        ties = {
            (one, other) for one in outputs for other in outputs - {one} if sources[one] == sources[other]
        }
        ties |= {(name, source) for name, _, source in self._assigned if source and len(sources[name]) == 1}
        if not self.broadcasts:
            for function, names in self.functions:
                compared = _compared_shapes(function)
                ties |= {(names.get(one, ""), names.get(other, "")) for one, other in compared}
        return {tie for tie in ties if all(tie)}


@memoized
def _shapes(tree: Tree, op: Op) -> Shapes:
    return Shapes(op)


def shapes_of(op: Op) -> Shapes:
    """The shapes of the forward op, which also decide those of its gradients."""
    return _shapes(op.tree, op.forward)


def _whole_shape(function: Function, node: Node) -> str:
    quantity = quantity_of(function, node)
    is_whole = quantity and quantity.is_exact and quantity.kind in (Kind.SHAPE, Kind.TENSOR)
    return quantity.tensor if quantity and is_whole else ""


def _compared_shapes(function: Function) -> Iterator[tuple[str, str]]:
    """Tensors that are compared as wholes, axis by axis in a loop, or by a helper that does so."""
    pairs = [check.sides for check in checks_in(function) if check.operator == "=="]
    comparisons = syntax.find(function.body, "binary_expression")
    pairs += [syntax.operands(node) for node in comparisons if syntax.operator(node) in ("==", "!=")]
    loops = syntax.find(function.body, "for_statement")
    counters = {name for loop in loops for name in syntax.identifiers(syntax.child(loop, "update"))}
    for left, right in ([quantity_of(function, side) for side in pair] for pair in pairs):
        if left and right and left.kind is right.kind:
            by_axis = left.kind is Kind.EXTENT and left.axis == right.axis and left.axis in counters
            if by_axis or left.kind in (Kind.SHAPE, Kind.NUMEL):
                yield left.tensor, right.tensor
    for call in function.calls:
        arguments = syntax.arguments(call)
        # One that is given an axis lets the shapes differ along it.
        if re.search("Check(Dims|Shape)", syntax.callee(call)) and not any(
            _is_integer(function, each) for each in arguments
        ):
            if shapes := [found for argument in arguments if (found := quantity_of(function, argument))]:
                yield shapes[0].tensor, shapes[-1].tensor


def _is_integer(function: Function, node: Node) -> bool:
    variable = function.variable(node)
    return variable is not None and not variable.is_list and bool(re.search(r"int|size_t", variable.type))


def _lets_ones_stretch(function: Function) -> bool:
    """Whether the dimensions of two tensors are compared with 1 in a loop, as broadcasting by hand does."""
    loops = syntax.find(function.body, "for_statement")
    tests = (node for loop in loops for node in syntax.find(loop, "binary_expression"))
    sides = [syntax.operands(test) for test in tests if syntax.operator(test) in ("==", "!=")]
    sizes = (quantity_of(function, size) for size, limit in sides if syntax.text(limit) == "1")
    return len({size.tensor for size in sizes if size and size.kind is Kind.EXTENT}) > 1


def _padded(function: Function, values: list[Node]) -> Iterator[str]:
    """The tensors that have an argument added to a dimension, unless a check rejects a dimension of 0."""
    arguments = {
        parameter.name for parameter in function.parameters if parameter.is_list and not parameter.is_tensor
    }
    sizes = (size for check in checks_in(function) if check.needs_elements for size in check.quantities[:1])
    rejected = {size.tensor for size in sizes if size}
    for node in (node for value in values for node in syntax.find(value, "binary_expression")):
        if syntax.operator(node) != "+":
            continue
        for one, other in permutations(syntax.operands(node)):
            tensor = _owner_of_extent(function, one)
            if tensor and tensor not in rejected and parameters_behind(function, [other]) & arguments:
                yield tensor


def _owner_of_extent(function: Function, node: Node) -> str | None:
    """The tensor whose dimension this is, even through a variable that holds a slice of its shape."""
    if size := quantity_of(function, node):
        return size.tensor if size.kind is Kind.EXTENT else None
    shape = syntax.child(node, "argument") if node.type == "subscript_expression" else None
    assignments = function.assignments.get(syntax.text(shape), [])
    sources = {quantity_of(function, syntax.child(each, "right")) for each in assignments}
    source = sources.pop() if len(sources) == 1 else None
    return source.tensor if source and source.kind is Kind.SHAPE else None
