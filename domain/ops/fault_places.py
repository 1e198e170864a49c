"""Where in the source to look, when a case of an API fails."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from domain.changes.change import Change
from domain.cpp.edits import INFERMETA, edited_functions
from domain.cpp.functions import Function
from domain.jobs.kinds import CPU, GPU
from domain.ops.definitions import Op
from domain.ops.kernels import kernels_of
from domain.ops.reach import KernelUse, ops_of_infermeta
from domain.ops.shapes import op_names_of
from domain.ops.touched import edits_by_op, ops_with_api
from domain.python.edits import edited_apis
from domain.python.modules import span


@dataclass(frozen=True)
class Place:
    path: str
    line: int
    function: str
    # For a kernel, its parameters by their names in the op's YAML: `vec_grad` may be `dvec`.
    parameters: Mapping[str, str] = field(default_factory=dict)
    outputs: tuple[str, ...] = ()


def place_of(change: Change, api: str, is_backward: bool, is_of_shapes: bool, on_gpu: bool) -> Place | None:
    """Where to report a fault of this API. Edited code is preferred, since a comment can go only there."""
    name = api.rpartition(".")[2].rstrip("_")
    for edit in edited_apis(change):
        if edit.function.name.rstrip("_") == name:
            return Place(edit.path, _first_added(change, edit.path, span(edit.function)), edit.function.name)
    ops = sorted(ops_with_api(change, api), key=lambda op: op.name.removesuffix("_") != name)
    if not ops:
        return None
    op = ops[0].backward if is_backward and ops[0].backward else ops[0]
    backend = GPU if on_gpu else CPU
    infermeta = _edited_infermeta(change, op)
    uses = [
        use for use in edits_by_op(change)[ops[0]].kernels if _is_on(use.route.registration.backend, backend)
    ]
    edited = _edited_kernel(change, (use for use in uses if use.op.is_backward == op.is_backward))
    if is_of_shapes and infermeta:
        return infermeta
    return edited or _kernel(op, backend) or infermeta


def _is_on(registered: str, backend: str) -> bool:
    return registered == "all" or registered.startswith(backend)


def _edited_infermeta(change: Change, op: Op) -> Place | None:
    for edit in edited_functions(change, INFERMETA):
        if op in ops_of_infermeta(change, edit):
            return Place(
                edit.file.path, _first_added(change, edit.file.path, edit.function.lines), edit.function.name
            )
    return None


def _edited_kernel(change: Change, uses: Iterable[KernelUse]) -> Place | None:
    for use in uses:
        line = _first_added(change, use.function.path, use.function.lines)
        return _in_kernel(use.op, use.function, line, use.names)
    return None


def _kernel(op: Op, backend: str) -> Place | None:
    for kernel in kernels_of(op):
        if kernel.entry and _is_on(kernel.backend, backend):
            return _in_kernel(op, kernel.entry, kernel.entry.line, op_names_of(op, "kernel", kernel.entry))
    return None


def _in_kernel(op: Op, function: Function, line: int, names: Mapping[str, str]) -> Place:
    parameters = {in_yaml: own for own, in_yaml in names.items()}
    return Place(function.path, line, function.used_as, parameters, tuple(slot.name for slot in op.outputs))


def _first_added(change: Change, path: str, lines: range) -> int:
    added = change.added_to(path)
    return next((line for line in lines if added.get(line, "").strip()), lines.start)
