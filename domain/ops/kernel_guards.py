"""What a change does to the shortcuts that kernels take for empty tensors, in the words of their ops."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

from domain.changes.change import Change
from domain.changes.title import ZERO_SIZE
from domain.common.memo import memoized
from domain.cpp import syntax
from domain.cpp.edits import FunctionEdit, edited_kernels, infermeta_edits
from domain.cpp.paths import Exit, Scenario, walk
from domain.cpp.shortcuts import Shortcut, ShortcutEdit, compare_shortcuts, lifts_rejection, shortcuts_in
from domain.cpp.states import Guard, Names, PathState, Stage
from domain.ops.call_graph import helpers_of
from domain.ops.definitions import Op
from domain.ops.reach import KernelUse, kernel_uses
from domain.ops.registrations import Registration
from domain.ops.shapes import Shapes, shapes_of


class Size(IntEnum):
    """Whether an output is empty when a shortcut is taken."""

    EMPTY = 0
    UNDECIDED = 1  # It follows from a formula or from broadcasting, so only a run can tell.
    MAY_BE_FULL = 2


@dataclass(frozen=True)
class Omission:
    """An output that a shortcut returns without."""

    output: str
    size: Size
    is_allocated: bool
    is_certain: bool  # The exit can be reached, and nothing after it sees to the output.


@dataclass(frozen=True, eq=False)
class KernelShortcut:
    """Its methods take and give the names of the guarded function's own parameters."""

    change: ShortcutEdit
    use: KernelUse

    @property
    def shortcut(self) -> Shortcut:
        return self.change.new

    @property
    def guard(self) -> Guard:
        return self.shortcut.guard

    @property
    def op(self) -> Op:
        return self.use.op

    @property
    def path(self) -> str:
        return self.change.edit.file.path

    @cached_property
    def shapes(self) -> Shapes:
        return shapes_of(self.op)

    @property
    def registrations(self) -> set[Registration]:
        """The registrations of all kernels that share this code."""
        return {use.route.registration for use in kernel_uses(self.op.tree, self.guard.function)}

    @cached_property
    def tested(self) -> set[str]:
        """All that the guard tests, by the forward op's names."""
        function = self.guard.function
        ways = (
            each
            for each in shortcuts_in(function, helpers_of(self.op.tree, function))
            if each.guard == self.guard
        )
        return {self.shapes.stands_for(self.use.names.get(name, "")) for way in ways for name in way.empty}

    @property
    def tests_either_input(self) -> bool:
        """Whether it tests two required inputs apart, or any one of a list: so they can differ."""
        forward = self.shapes.op
        required = (slot for slot in forward.inputs if slot.name not in forward.names("optional"))
        return sum(1 + slot.is_list for slot in required if slot.name in self.tested) > 1

    @property
    def tested_inputs(self) -> set[str]:
        """The op's inputs that lead into the branch. None where an output does, which any input may empty."""
        return self.tested if self.tested <= {slot.name for slot in self.shapes.op.inputs} else set()

    def shown(self, tensor: str, index: str = "i") -> str:
        """For a message: `x[i]` where the tensor is one of a list."""
        lists = self.guard.function.lists | {slot.name for slot in self.shapes.op.inputs if slot.is_list}
        return f"{tensor}[{index}]" if tensor in lists else tensor

    @property
    def shown_empty(self) -> list[str]:
        return [self.shown(name, "j") for name in sorted(self.shortcut.empty)]

    def omissions(self) -> list[Omission]:
        """The outputs that the shortcut leaves unwritten because of this change."""
        op, names = self.op, self.use.names
        # Nobody reads an intermediate, and the others already hold an input's values.
        exempt = [*op.names("intermediate"), *op.names("view"), *op.names("inplace") * op.key.endswith("_")]
        owed = {slot.name for slot in op.outputs} - set(exempt)  # A helper may take an input by pointer.
        outputs = [output.name for output in self.guard.function.outputs if names.get(output.name) in owed]
        altered = filter(self.change.alters, outputs)
        return [
            found
            for output in altered
            for end in self.shortcut.exits
            if (found := self._omission(output, end))
        ]

    def _omission(self, output: str, end: Exit) -> Omission | None:
        path, content = end.path, end.path.content(output)
        if output in path.null or content.stage is Stage.WRITTEN:
            return None
        stage = content.stage if self.use.is_entry else self._stage_on_leaving_kernel(output)
        # A helper that does not allocate an output adds to what its caller has prepared.
        if stage is Stage.WRITTEN or (stage is None and content.stage is Stage.UNTOUCHED):
            return None
        # A kernel with a switch may leave some outputs alone on its ordinary path too.
        if stage is Stage.UNTOUCHED and path.unread and len(self.guard.function.outputs) > 1:
            return None
        is_conditional = any(node.start_byte > self.guard.condition.end_byte for node in path.unread)
        if is_conditional and end.node is None:  # It has only come to the end past other branches.
            return None
        is_certain = stage is not None and self.shortcut.turn.cause.is_sufficient and not is_conditional
        return Omission(output, self._size_on(path, output), stage is not Stage.UNTOUCHED, is_certain)

    def _stage_on_leaving_kernel(self, output: str) -> Stage | None:
        """For a helper's output, once its callers have had their turn. None where that cannot be followed."""
        entry, outer = self.use.route.entry, self.use.route.names
        if not outer.keys() >= self.shortcut.empty:
            return None
        scenario = Scenario(frozenset(outer[name] for name in self.shortcut.empty), follows_outputs=True)
        exits = walk(entry, helpers_of(self.op.tree, entry, self.use.route.registration), scenario).exits
        paths = [end.path for end in exits if end.path.turn and end.path.turn.guard == self.guard]
        needing = (path for path in paths if outer[output] not in path.null)
        return min((path.content(outer[output]).stage for path in needing), default=None)

    def _size_on(self, path: PathState, output: str) -> Size:
        like, names = path.content(output).shaped_like, self.use.names
        if like is not None and not self.shapes.are_alike(names[output], names.get(like, "")):
            return Size.EMPTY  # The kernel has chosen another shape than InferMeta's, as for an empty result.
        return self.size_of(output, path.empty)

    def size_of(self, output: str, also_empty: Names = frozenset()) -> Size:
        shapes, names = self.shapes, self.use.names
        tensors = self.shortcut.empty | also_empty
        is_list = output in self.guard.function.lists
        if output in tensors and not is_list:
            return Size.EMPTY
        if not shapes.is_known or not names.keys() >= tensors | {output}:
            return Size.UNDECIDED
        name, empty = names[output], {shapes.stands_for(names[tensor]) for tensor in tensors}
        is_any_element = is_list and shapes.stands_for(name) in empty and not shapes.needs_equal_shapes
        if not is_any_element and any(shapes.are_alike(name, tensor) for tensor in empty):
            return Size.EMPTY
        if self.op.is_backward:
            is_provable = is_any_element or self._gradient_may_be_full(shapes.stands_for(name), empty)
        else:
            is_provable = self._output_may_be_full(name, empty)
        return Size.MAY_BE_FULL if is_provable and self.shortcut.turn.cause.is_sufficient else Size.UNDECIDED

    def _gradient_may_be_full(self, input: str, empty: set[str]) -> bool:
        """Its input is not among what is empty, and something shows that the inputs' sizes may differ."""
        shapes = self.shapes
        slots = {slot.name: slot for slot in shapes.op.inputs}
        if input not in slots or not shapes.has_several_inputs or shapes.needs_equal_shapes:
            return False
        if slots[input].is_list:
            return shapes.broadcasts or self.tests_either_input
        indices = set(filter(shapes.is_index, slots))
        if not empty.isdisjoint(indices):
            return True
        # With indices into empty data, a call is only valid if all else is empty too.
        if indices and any(shapes.are_alike(data, name) for data in slots for name in empty):
            return False
        required = slots.keys() - shapes.op.names("optional")
        return self.tests_either_input or all(map(shapes.examines, required))

    def _output_may_be_full(self, output: str, empty: set[str]) -> bool:
        shapes = self.shapes
        inputs = {slot.name for slot in shapes.op.inputs}
        if not empty <= inputs or shapes.broadcasts:
            return False
        if shapes.contracts or shapes.is_scalar(output) or empty <= shapes.padded_into(output):
            return True
        # With indices into empty data, a call is only valid if they are empty too.
        data = {name for name in inputs if not shapes.is_index(name)}
        if any(shapes.are_alike(output, other) for other in data - empty):
            return all(shapes.is_index(name) or shapes.examines(name) for name in empty)
        is_of_equal_list = any(slot.is_list for slot in shapes.op.inputs) and shapes.needs_equal_shapes
        return self.tests_either_input and self.tested <= data and not is_of_equal_list


@memoized
def shortcut_edits(change: Change, edit: FunctionEdit) -> list[ShortcutEdit]:
    function = edit.function
    return compare_shortcuts(edit, helpers_of(change.base, function), helpers_of(change.head, function))


def gains_support(change: Change, edit: FunctionEdit) -> bool:
    """Whether a guard in this function is 0-size work. In a new kernel it is just part of the kernel."""
    return not edit.is_new or change.is_in(ZERO_SIZE)


@memoized
def kernel_shortcuts(change: Change) -> list[KernelShortcut]:
    """The shortcuts of the edited kernels and helpers, once for each kernel that reaches them."""
    return [
        KernelShortcut(each, use)
        for edit in edited_kernels(change)
        for each in shortcut_edits(change, edit)
        for use in kernel_uses(change.head, edit.function)
    ]


def added_handling(change: Change) -> list[KernelShortcut]:
    """The added shortcuts, and the old ones that gain a fill."""
    found = (each for each in kernel_shortcuts(change) if each.change.adds_handling)
    return [each for each in found if gains_support(change, each.change.edit)]


@memoized
def lifted_rejections(change: Change) -> list[tuple[FunctionEdit, int]]:
    """The functions that no longer raise for an empty tensor, each with the line where it did."""
    found = []
    added = "".join(
        syntax.squeeze("\n".join(file.added.values())) for file in change.files_like("paddle/phi/*")
    )
    for edit in (*infermeta_edits(change), *edited_kernels(change)):
        if edit.is_new or not edit.file.removed:
            continue
        helpers = (helpers_of(tree, edit.function) for tree in (change.base, change.head))
        nodes = (node for node in lifts_rejection(edit, *helpers) if syntax.squeezed(node) not in added)
        if node := next(nodes, None):
            found.append((edit, edit.line_near(syntax.first_line(node))))
    return found
