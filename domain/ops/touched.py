"""The ops that a change touches, with their APIs and tests, and what it did to each of their parts."""

import re
from collections import defaultdict
from dataclasses import dataclass, field

from domain.changes.change import Change
from domain.common.memo import memoized
from domain.configs.apis import changed_apis
from domain.cpp.edits import INFERMETA, SYMBOLIC_SHAPE, edited_functions, edited_kernels
from domain.cpp.shortcuts import shortcuts_in
from domain.ops import symbolic
from domain.ops.apis import api_function, functions_reaching
from domain.ops.call_graph import helpers_of
from domain.ops.definitions import Op, edited_ops
from domain.ops.kernels import kernels_of
from domain.ops.public_names import public_names
from domain.ops.reach import KernelUse, kernel_uses, ops_of_api, ops_of_infermeta
from domain.ops.shapes import infermeta_function
from domain.ops.unit_tests import tests_of
from domain.python.edits import ApiEdit, edited_apis
from domain.results.review import PartState, TouchedOp

# A change to more ops than this is a sweep, and the rest are only named.
MAX_DETAILED_OPS = 40
ANY_BACKEND = "any"


@dataclass
class OpEdits:
    kernels: list[KernelUse] = field(default_factory=list)
    apis: list[ApiEdit] = field(default_factory=list)
    has_infermeta: bool = False
    has_symbolic_shape: bool = False


@memoized
def touched_ops(change: Change) -> tuple[TouchedOp, ...]:
    edits = edits_by_op(change)
    ops = [_described(change, op, edits[op]) for op in list(edits)[:MAX_DETAILED_OPS]]
    ops += [TouchedOp(op.name) for op in list(edits)[MAX_DETAILED_OPS:]]
    covered = {edit for op_edits in edits.values() for edit in op_edits.apis}
    ops += [
        op for edit in edited_apis(change) if edit not in covered and (op := api_alone(change, edit)).apis
    ]
    ops += [TouchedOp(api.rpartition(".")[2], (api,), (api,)) for api in changed_apis(change)]
    return tuple(ops)


def has_untraced_code(change: Change) -> bool:
    """Whether a changed file of the library leads to no op or API, so that it may serve any."""
    traced = {use.function.path for edits in edits_by_op(change).values() for use in edits.kernels}
    traced |= {edit.file.path for edit in edited_functions(change, INFERMETA, SYMBOLIC_SHAPE)}
    traced |= {edit.path for edit in edited_apis(change)}
    return any(path.startswith(("paddle/", "python/")) and path not in traced for path in change.paths)


def api_alone(change: Change, edit: ApiEdit) -> TouchedOp:
    """An edited Python function, apart from any op behind it."""
    function = api_function(change.head, edit.path, edit.function.name)
    apis = public_names(change.head, None, [function] if function else [])
    return TouchedOp(edit.function.name, apis, apis, tests=tests_of(change, None, apis))


@memoized
def apis_of(change: Change, op: Op) -> tuple[str, ...]:
    """The op's public APIs, with the edited ones first."""
    edits = edits_by_op(change).get(op, OpEdits()).apis
    edited = [found for edit in edits if (found := api_function(change.head, edit.path, edit.function.name))]
    named = set(re.findall(r"\w+", change.title))
    return public_names(change.head, op, [*edited, *functions_reaching(change.head, op, named)])


def ops_with_api(change: Change, api: str) -> list[Op]:
    """The touched ops that this API calls."""
    return [op for op in list(edits_by_op(change))[:MAX_DETAILED_OPS] if api in apis_of(change, op)]


@memoized
def edits_by_op(change: Change) -> dict[Op, OpEdits]:
    edits: dict[Op, OpEdits] = defaultdict(OpEdits)
    for edit in edited_kernels(change):
        for use in kernel_uses(change.head, edit.function):
            edits[use.op.forward].kernels.append(use)
    for edit in edited_functions(change, INFERMETA):
        for op in ops_of_infermeta(change, edit):
            edits[op.forward].has_infermeta = True
    for edit in edited_functions(change, SYMBOLIC_SHAPE):
        for op in symbolic.ops_of(change.head, edit.function):
            edits[op.forward].has_symbolic_shape = True
    for api_edit in edited_apis(change):
        for op in ops_of_api(change, api_edit):
            edits[op.forward].apis.append(api_edit)
    return {op.forward: OpEdits() for op in edited_ops(change)} | edits


def _described(change: Change, op: Op, edits: OpEdits) -> TouchedOp:
    apis = apis_of(change, op)
    infermeta = infermeta_function(change.head, op.infermeta)
    has_guard = bool(infermeta and shortcuts_in(infermeta, helpers_of(change.head, infermeta)))
    symbolic_function = symbolic.symbolic_function(op)
    return TouchedOp(
        op.name.removesuffix("_"),
        apis,
        _targets(change, op, edits, apis),
        tuple(dict.fromkeys(use.route.registration.kernel for use in edits.kernels)),
        tests_of(change, op, apis),
        infermeta=_state(edits.has_infermeta, has_guard, bool(op.infermeta)),
        symbolic_shape=_state(
            edits.has_symbolic_shape, False, bool(symbolic_function) or symbolic.has_symbolic_shape(op)
        ),
        forward=_backends(change, op, edits.kernels),
        backward=_backends(change, op.backward, edits.kernels),
    )


def _targets(change: Change, op: Op, edits: OpEdits, apis: tuple[str, ...]) -> tuple[str, ...]:
    """The APIs that the change is about.

    An edit to `inner` is not about `matmul`, and one to `matmul`'s kernel is not about `inner`.
    """
    names = {edit.function.name for edit in edits.apis} | set(re.findall(r"\w+", change.title))
    if edits.kernels or edits.has_infermeta or not edits.apis:
        names.add(op.name.removesuffix("_"))
        names.update(api.rpartition(".")[2] for api in apis[:1])
    names |= {f"{name}_" for name in names}
    return tuple(api for api in apis if api.rpartition(".")[2] in names)


def _backends(change: Change, op: Op | None, uses: list[KernelUse]) -> dict[str, PartState]:
    kernels = op and (kernels_of(op) or kernels_of(op.invoked))
    if not kernels:
        return {ANY_BACKEND: PartState.ELSEWHERE} if op else {}
    if op and op.invoked:
        uses = edits_by_op(change).get(op.invoked.forward, OpEdits()).kernels
    states: dict[str, list[PartState]] = defaultdict(list)
    for kernel in kernels:
        functions = {use.function for use in uses if use.route.registration == kernel.registration}
        sharing = {use.route.registration.backend for use in uses if use.function in functions}
        is_guarded = op is not None and not functions and kernel.called_with(op).is_guarded
        state = _state(bool(functions), is_guarded, exists=True)
        states[kernel.backend].append(PartState.SHARED if len(sharing) > 1 else state)
    return {backend: min(found, key=list(PartState).index) for backend, found in sorted(states.items())}


def _state(is_changed: bool, has_guard: bool, exists: bool) -> PartState:
    if is_changed:
        return PartState.CHANGED
    if has_guard:
        return PartState.GUARDED
    return PartState.UNCHANGED if exists else PartState.ABSENT
