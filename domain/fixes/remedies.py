"""Which edits are worth trying for a case that fails at a site, the likeliest first."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from domain.cpp.edits import INFERMETA
from domain.cpp.functions import Function
from domain.fixes.guards import Guard, Trigger, kernel_run, op_of
from domain.fixes.lifting import Refusal, refusal_at
from domain.jobs.edit import Edit
from domain.ops.shapes import Shapes, shapes_of
from domain.results.sites import KernelCall, Site
from domain.source.tree import Tree

MAX_SUSPECTS = 3


@dataclass(frozen=True)
class Symptom:
    api: str
    site: Site
    has_empty_outputs: bool  # By the witnesses.
    fill: str  # What they expect in the first output that has elements.


@dataclass(frozen=True)
class Remedy:
    """All the edits of one attempt. A kernel has at most one guard."""

    lifted: tuple[Refusal, ...] = ()
    guards: tuple[Guard, ...] = ()

    def edits(self, tree: Tree, with_siblings: bool) -> list[Edit]:
        guarding = (guard.edits(tree) if with_siblings else guard.edits(tree, ()) for guard in self.guards)
        lifting = (edit for refusal in self.lifted for edit in refusal.edits)
        return [*(edit for edits in guarding for edit in edits), *lifting]

    def extended(self, tree: Tree, symptom: Symptom) -> Iterator["Remedy"]:
        """With one more edit, or with one guard widened."""
        site, refusal = symptom.site, _refusal(tree, symptom.site)
        lifting = []
        if refusal and (refusal.path, refusal.line) not in [(each.path, each.line) for each in self.lifted]:
            ways = (replace(refusal, edits=edits) for edits in (refusal.edits, refusal.for_batches) if edits)
            lifting = [replace(self, lifted=(*self.lifted, way)) for way in ways]
        if (
            site.is_in_python
            or site.path.startswith(INFERMETA)
            or (refusal and _is_of_shapes(tree, site, refusal))
        ):
            yield from lifting
            return
        is_in_kernel = refusal is not None and refusal.function in [
            each.used_as for each in _functions(tree, site)
        ]
        yield from lifting if is_in_kernel else ()
        for call in _suspects(tree, symptom):
            old = next((guard for guard in self.guards if guard.call == call), None)
            others = tuple(guard for guard in self.guards if guard is not old)
            above = (refusal.path, refusal.line) if refusal and is_in_kernel else old.above if old else None
            for guard in (replace(each, above=above) for each in _guards(tree, call, symptom, old)):
                if guard.edits(tree, ()) not in ([], old and old.edits(tree, ())):
                    yield replace(self, guards=(*others, guard))
        # A shared helper's check protects other kernels too. A guard may skip the validation in the op's own.
        yield from lifting if refusal and "/funcs/" not in refusal.path else ()


def place_of_fault(tree: Tree, symptom: Symptom) -> tuple[str, int | None, str]:
    """Its file, line and function, as far as they are known."""
    if refusal := _refusal(tree, symptom.site):
        return refusal.path, refusal.line, refusal.function
    kernels = filter(None, (kernel_run(tree, call) for call in _suspects(tree, symptom)))
    entry = next((kernel.entry for kernel in kernels), None)
    if entry and not symptom.site.path.startswith(INFERMETA):
        return entry.path, entry.macro_line or entry.line, entry.name
    return symptom.site.path, None, symptom.site.function


def _refusal(tree: Tree, site: Site) -> Refusal | None:
    return refusal_at(tree, site, _functions(tree, site)) if site.path else None


def _functions(tree: Tree, site: Site) -> list[Function]:
    """The kernel that raised, and its InferMeta."""
    kernels = filter(None, (kernel_run(tree, call) for call in site.kernels[:1]))
    return [*(kernel.entry for kernel in kernels if kernel.entry), *_infermeta(tree, site)]


def _infermeta(tree: Tree, site: Site) -> list[Function]:
    ops = filter(None, (op_of(tree, call) for call in site.kernels[:1]))
    return [function for op in ops for function, _ in Shapes(op).functions]


def _is_of_shapes(tree: Tree, site: Site, refusal: Refusal) -> bool:
    is_called = any(refusal.function in function.words for function in _infermeta(tree, site))
    return refusal.path.startswith(INFERMETA) or is_called


def _suspects(tree: Tree, symptom: Symptom) -> Sequence[KernelCall]:
    """The kernels that may have given the wrong result, the likeliest first.

    That is the API's own op, and then one that can make a non-empty output from empty input.
    """
    name = symptom.api.rpartition(".")[2].strip("_")

    def innocence(call: KernelCall) -> tuple[bool, bool, bool]:
        op = op_of(tree, call)
        assert op
        return op.forward.name != name, not shapes_of(op).contracts, len(op.forward.inputs) < 2

    calls = [call for call in symptom.site.kernels if (op := op_of(tree, call)) and op.forward.inputs]
    return sorted(calls, key=innocence)[:MAX_SUSPECTS]


def _guards(tree: Tree, call: KernelCall, symptom: Symptom, old: Guard | None) -> Iterator[Guard]:
    op = op_of(tree, call)
    assert op
    by_input = [Trigger.ANY_INPUT, Trigger.FIRST_INPUT]
    has_one_gradient = op.is_backward and len(op.forward.inputs) == len(op.outputs) == 1
    is_result_first = symptom.has_empty_outputs and not has_one_gradient
    by_result = (
        [Trigger.RESULT, Trigger.EVERY_RESULT]
        if len(op.outputs) > 1 and not op.is_backward
        else [Trigger.RESULT]
    )
    for trigger in [*by_result, *by_input] if is_result_first else [*by_input, *by_result]:
        guard = replace(old, triggers=old.triggers | {trigger}) if old else Guard(call, frozenset({trigger}))
        if op.is_backward or symptom.has_empty_outputs or trigger in by_result:
            yield guard
            continue
        yield replace(guard, fill=symptom.fill)
        if symptom.fill in ("nan", "inf", "-inf"):
            yield replace(guard, fill=symptom.fill, spares_integers=True)
        if op.name != symptom.api.rpartition(".")[2]:  # The API may go on, as by dividing a sum.
            yield replace(guard, fill="0")
