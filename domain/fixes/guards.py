"""Writes a kernel's branch for empty tensors: below its checks, with every result allocated or filled."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

from tree_sitter import Node

from domain.cpp import syntax
from domain.cpp.checks import checks_in
from domain.cpp.functions import Function, Variable
from domain.fixes import idiom
from domain.jobs.edit import Edit
from domain.ops.call_graph import helpers_of
from domain.ops.definitions import Op, ops_with_kernel
from domain.ops.kernels import Kernel, kernels_named
from domain.ops.registrations import Registration
from domain.ops.shapes import op_names_of, shapes_of
from domain.results.sites import KernelCall
from domain.source.tree import Tree

_HAS_EMPTY = "has_empty_input"
_SIBLINGS = ("cpu", "all", "gpu", "gpudnn", "kps", "xpu")
_TYPES = {"BOOL": "bool", "INT32": "int", "INT64": "int64_t", "FLOAT32": "float"}
_CONSTANTS = {"nan": "NAN", "inf": "INFINITY", "-inf": "-INFINITY"}
# What may go wrong, or cost something, for an empty tensor.
_WORK = re.compile(
    r"[^/*][/%][^/*]|\bdata\b|Eigen|\bdev_ctx\b(?!\.template Alloc|\.Alloc)|\bctx\b(?!\.template Alloc)"
)


class Trigger(Enum):
    """What is empty when the branch is taken."""

    RESULT = auto()  # The op's first output. For a gradient kernel, the gradient that comes in.
    EVERY_RESULT = auto()
    FIRST_INPUT = auto()
    ANY_INPUT = auto()


@dataclass(frozen=True)
class Guard:
    call: KernelCall
    triggers: frozenset[Trigger]
    fill: str = "0"  # Of the first output, as Python prints it. Any other result gets 0.
    spares_integers: bool = False  # They cannot hold NaN or an infinity, and go on as before.
    above: tuple[str, int] | None = None  # The file and line of a check that refuses the empty tensor.

    def edits(self, tree: Tree, backends: Sequence[str] = _SIBLINGS) -> list[Edit]:
        """Empty where it cannot be written for the kernel that ran. A sibling that has a guard keeps its own."""
        op, own = op_of(tree, self.call), kernel_run(tree, self.call)
        if op is None or own is None or not (edits := self._in(op, own)):
            return []
        for kernel in kernels_named(tree, self.call.name):
            is_sibling = kernel.backend in backends and not self.call.is_strided and kernel is not own
            if is_sibling and not _has_own_guard(op, kernel):
                edits += self._in(op, kernel)
        return list(dict.fromkeys(edits))

    def _in(self, op: Op, kernel: Kernel) -> list[Edit]:
        return _Writer(self, op, kernel.entry, kernel.registration).edits() if kernel.entry else []


def _has_own_guard(op: Op, kernel: Kernel) -> bool:
    """Whether the kernel's own function returns early on `numel()`.

    A guard in a helper may skip only part of the work, and a second guard does no harm.
    """
    guards = (turn.guard for turn in kernel.called_with(op).turns if turn.guard.function is kernel.entry)
    return any(guard.avoids_work and "numel()" in syntax.text(guard.condition) for guard in guards)


def op_of(tree: Tree, call: KernelCall) -> Op | None:
    ops = ops_with_kernel(tree, call.name)
    return min(ops, key=lambda op: op.name != call.name, default=None)


def kernel_run(tree: Tree, call: KernelCall) -> Kernel | None:
    """The CPU kernel that served this call."""
    backends = ("stride",) if call.is_strided else ("cpu", "all")
    return next((k for k in kernels_named(tree, call.name) if k.backend in backends and k.entry), None)


@dataclass(frozen=True)
class _Writer:
    guard: Guard
    op: Op
    function: Function
    registration: Registration

    def edits(self) -> list[Edit]:
        function, tree = self.function, self.op.tree
        if function.body is None or not self._results or not (conditions := self._conditions()):
            return []
        lines = tree.lines(function.path)
        after = self._last_line_above()
        is_macro = function.macro_line is not None
        # Another file's macro is all on one line here. A body on one line has no place either.
        if after >= function.lines[-1] or (is_macro and not lines[after - 1].endswith("\\")):
            return []
        first = lines[syntax.first_line(syntax.statements(function.body)[0]) - 1]
        indent = len(first) - len(first.lstrip())
        width = len(lines[after - 1]) - 2 if is_macro else idiom.WIDTH
        code = [
            *(f"{' ' * indent}{line}" for line in self._scan_of_a_list()),
            *idiom.if_lines(conditions, indent, width),
            *(line for result in self._results for line in self._writing(result, indent + 2, width)),
            f"{' ' * indent}  return;",
            f"{' ' * indent}}}",
        ]
        text = "".join(f"{line:<{width}} \\\n" if is_macro else f"{line}\n" for line in code)
        headers = {"Full<": idiom.FULL_HEADER, "set_constant(": idiom.SET_CONSTANT_HEADER}
        needed = [header for word, header in headers.items() if word in text]
        includes = [edit for header in needed for edit in idiom.including(tree, function.path, header)]
        return [*includes, Edit(function.path, after + 1, text=text)]

    def _last_line_above(self) -> int:
        """The line after which the guard goes.

        That is below the checks that precede any work, and below a shape that the kernel sets itself.
        """
        assert self.function.body
        line = syntax.first_line(self.function.body)
        strict = [check.node for check in checks_in(self.function) if check.needs_elements]
        for statement in syntax.statements(self.function.body):
            refuses = any(
                (self.function.path, each) == self.guard.above for each in syntax.line_span(statement)
            )
            if refuses or any(syntax.contains(statement, node) for node in strict):
                break
            if _only_checks(statement) or self._resizes_a_result(statement):
                line = syntax.line_span(statement)[-1]
            elif not _is_harmless(statement):
                break
        return line

    def _resizes_a_result(self, statement: Node) -> bool:
        return any(syntax.text(statement).startswith(f"{each.name}->Resize(") for each in self._results)

    @cached_property
    def _names(self) -> dict[str, str]:
        return op_names_of(self.op, "kernel", self.function)

    @cached_property
    def _results(self) -> list[Variable]:
        """The outputs, except `xshape`, which only carries a shape to the gradient."""
        return [each for each in self.function.outputs if self._names.get(each.name) != "xshape"]

    def _conditions(self) -> list[str]:
        triggers, inputs = self.guard.triggers, self._forward_inputs()
        if Trigger.ANY_INPUT in triggers:
            conditions = [_HAS_EMPTY if each is self._scanned else _is_empty(each) for each in inputs]
        else:
            conditions = [_is_empty(each) for each in inputs[:1] if Trigger.FIRST_INPUT in triggers]
        if self.guard.spares_integers:
            conditions = [f"{each} && !std::is_integral<T>::value" for each in conditions]
        if Trigger.EVERY_RESULT in triggers and not self.op.is_backward:
            required = (each for each in self._results if not self._may_be_null(each))
            conditions.append(" && ".join(_is_empty(each, may_be_null=False) for each in required))
        return [*conditions, *(self._result_is_empty() if Trigger.RESULT in triggers else [])]

    @cached_property
    def _scanned(self) -> Variable | None:
        """The list input that the guard must search, since any of its tensors may be the empty one."""
        lists = (each for each in self._forward_inputs() if each.is_list)
        return next(lists, None) if Trigger.ANY_INPUT in self.guard.triggers else None

    def _scan_of_a_list(self) -> Iterator[str]:
        if self._scanned:
            yield f"bool {_HAS_EMPTY} = false;"
            yield f"for (const auto* tensor : {self._scanned.name}) {{"
            yield f"  {_HAS_EMPTY} |= tensor && tensor->numel() == 0;"
            yield "}"

    def _result_is_empty(self) -> list[str]:
        if not self.op.is_backward:
            return [_is_empty(self._results[0], may_be_null=False)]
        forward_inputs = {slot.name for slot in self.op.forward.inputs}
        incoming = (each for each in self._required if self._names.get(each.name, "").endswith("_grad"))
        return [_is_empty(each) for each in incoming if self._names[each.name] not in forward_inputs][:1]

    def _forward_inputs(self) -> list[Variable]:
        """A gradient stands for its input, where the kernel does not get that."""
        if not self.op.is_backward:
            return self._required
        if len(self._results) == 1 and not self._results[0].is_list:
            return self._results
        given = {self._names.get(each.name): each for each in self._required}
        optional = self.op.forward.names("optional")
        of_inputs = {re.sub("_grad$", "", self._names.get(each.name, "")): each for each in self._results}
        return [given.get(name, each) for name, each in of_inputs.items() if name not in optional]

    @property
    def _required(self) -> list[Variable]:
        return [each for each in self.function.inputs if "optional" not in each.type]

    @property
    def _only_allocates(self) -> bool:
        """Whether the one result is surely empty."""
        if len(self._results) > 1 or self._results[0].is_list:
            return False
        if self.op.is_backward:
            return Trigger.RESULT not in self.guard.triggers
        return self.guard.triggers == {Trigger.RESULT}

    def _writing(self, result: Variable, indent: int, width: int) -> Iterator[str]:
        margin = " " * indent
        if result.is_list:
            each = "grad" if self.op.is_backward else "item"
            yield f"{margin}for (auto* {each} : {result.name}) {{"
            yield from self._null_safe(result, each, indent + 2, width)
            yield f"{margin}}}"
        elif self._may_be_null(result):
            yield from self._null_safe(result, result.name, indent, width)
        else:
            yield from self._statements(result, result.name, indent, width)

    def _may_be_null(self, result: Variable) -> bool:
        if self.op.is_backward:
            return not self._only_allocates
        return self._names.get(result.name) in (*self.op.names("optional"), *self.op.names("intermediate"))

    def _null_safe(self, result: Variable, name: str, indent: int, width: int) -> Iterator[str]:
        yield f"{' ' * indent}if ({name}) {{"
        yield from self._statements(result, name, indent + 2, width)
        yield f"{' ' * indent}}}"

    def _statements(self, result: Variable, name: str, indent: int, width: int) -> Iterator[str]:
        context, element = self.function.parameters[0], self._element_type(result)
        is_first = result is self._results[0] and not self.op.is_backward
        is_empty = self._only_allocates or self._is_surely_empty(result)
        value = _CONSTANTS.get(self.guard.fill, self.guard.fill) if is_first else "0"
        if element and is_empty:
            yield from idiom.call_lines(f"{context.name}.template Alloc<{element}>", [name], indent, width)
        elif element:
            namespace, shape = idiom.full_idiom(self.op.tree)
            head = f"{namespace}Full<{element}, {context.type.removeprefix('const ').rstrip('& ')}>"
            yield from idiom.call_lines(head, [context.name, shape.format(name), value, name], indent, width)
        else:
            yield from idiom.call_lines(f"{context.name}.Alloc", [name, f"{name}->dtype()"], indent, width)
            if not is_empty:
                yield from idiom.call_lines("funcs::set_constant", [context.name, name, value], indent, width)

    def _is_surely_empty(self, result: Variable) -> bool:
        if self.op.is_backward or result.is_list:
            return False
        if self.guard.triggers == {Trigger.EVERY_RESULT}:
            return not self._may_be_null(result)
        return self.guard.triggers <= {Trigger.RESULT, Trigger.EVERY_RESULT} and result is self._results[0]

    def _element_type(self, result: Variable) -> str:
        """As the kernel allocates it, or as InferMeta types it. Empty where only the tensor itself knows."""
        template = self.function.node.parent
        has_t = template is not None and "T" in re.findall(
            r"\w+", syntax.text(syntax.child(template, "parameters"))
        )
        inferred = {"T"} if self.op.is_backward else set(self._inferred_types(result))
        written = set(re.findall(rf"Alloc<([^()]+)>\({result.name}\)", syntax.text(self.function.body)))
        if not written or (inferred == {"T"} and written <= set(_TYPES.values())):
            written = inferred if inferred == {"T"} else set(self._types_in_helpers(result)) or inferred
        known = {*_TYPES.values(), *(["T"] if has_t else [])}
        return written.pop() if len(written) == 1 and written <= known else ""

    def _types_in_helpers(self, result: Variable) -> Iterator[str]:
        """The fixed types with which helpers allocate the result. A helper's `T` may not be the kernel's."""
        helpers = helpers_of(self.op.tree, self.function, self.registration)
        for call in self.function.calls:
            passed = list(map(syntax.text, syntax.arguments(call)))
            for helper in helpers(self.function, syntax.callee(call)) if result.name in passed else ():
                for parameter in helper.parameters[passed.index(result.name) :][:1]:
                    found = re.findall(rf"Alloc<(\w+)>\({parameter.name}\)", syntax.text(helper.body))
                    yield from (each for each in found if each in _TYPES.values())

    def _inferred_types(self, result: Variable) -> Iterator[str]:
        for function, names in shapes_of(self.op).functions:
            for call in function.calls:
                is_of_result = names.get(syntax.text(syntax.receiver(call))) == self._names.get(result.name)
                if is_of_result and syntax.callee(call) in ("set_dtype", "share_meta"):
                    given = syntax.squeezed(syntax.arguments(call)[0])
                    is_first_inputs = given.removesuffix(".dtype()") in [
                        each.name for each in function.inputs[:1]
                    ]
                    yield "T" if is_first_inputs else _TYPES.get(given, given)


def _is_empty(tensor: Variable, may_be_null: bool = True) -> str:
    if tensor.is_list:
        first = f"{tensor.name}[0]"
        return (
            f"{first} && {first}->numel() == 0"
            if may_be_null and tensor.is_output
            else f"{first}->numel() == 0"
        )
    if "*" not in tensor.type:
        return f"{tensor.name}.numel() == 0"
    return f"{tensor.name} && {tensor.name}->numel() == 0" if may_be_null else f"{tensor.name}->numel() == 0"


def _only_checks(statement: Node) -> bool:
    if statement.type == "expression_statement":
        return syntax.text(statement).startswith(("PADDLE_ENFORCE", "PADDLE_THROW"))
    if statement.type not in ("if_statement", "for_statement", "for_range_loop"):
        return False
    branches = (syntax.child(statement, part) for part in ("consequence", "alternative", "body"))
    inner = [each for branch in branches if branch for each in syntax.statements(branch)]
    return any(map(_only_checks, inner)) and all(_only_checks(each) or _is_harmless(each) for each in inner)


def _is_harmless(statement: Node) -> bool:
    """It sets or resizes a local variable, logs or allocates."""
    code = syntax.text(statement)
    if _WORK.search(code) or re.search(r"\breturn\b", code):
        return False
    if statement.type == "expression_statement":
        is_assignment = any(part.type == "assignment_expression" for part in syntax.parts(statement))
        return is_assignment or "Alloc" in code or ".Resize(" in code or code.startswith("VLOG")
    if statement.type == "if_statement":
        branches = (syntax.child(statement, part) for part in ("consequence", "alternative"))
        return all(_is_harmless(each) for branch in branches if branch for each in syntax.statements(branch))
    return statement.type in ("declaration", "alias_declaration", "type_definition", "using_declaration")
