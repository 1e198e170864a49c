"""The same kernel on other backends, called with the empty tensors for which this one takes a shortcut."""

from dataclasses import dataclass
from functools import cached_property

from domain.cpp.paths import Walk
from domain.cpp.shortcuts import constants_in
from domain.cpp.states import Stage
from domain.ops.kernel_guards import KernelShortcut, Size
from domain.ops.kernels import Kernel, kernels_named, kernels_of

MINOR_BACKENDS = {"onednn", "sparse", "selected_rows", "stride", "custom"}


@dataclass(frozen=True)
class Sibling:
    """Outputs go by the names that the edited function gives them."""

    of: KernelShortcut
    kernel: Kernel
    path: str

    @cached_property
    def _walk(self) -> Walk:
        ours, names = self.of, self.of.use.names
        full = [names[output] for output in ours.shortcut.fills if ours.size_of(output) is Size.MAY_BE_FULL]
        return self.kernel.called_with(ours.op, [names.get(name, "") for name in ours.shortcut.empty], full)

    @property
    def is_guarded(self) -> bool:
        return self._walk.is_guarded

    def leaves_unwritten(self, output: str) -> bool:
        """Whether it takes a shortcut however it is called, and never writes the output."""
        own = self._own_name(output)
        paths = [end.path for end in self._walk.exits if own not in end.path.null | end.path.empty]
        is_omitted = (path.turn and path.content(own).stage < Stage.WRITTEN for path in paths)
        return bool(own and paths) and all(is_omitted)

    def constants_in(self, output: str) -> set[str]:
        return constants_in(self._walk.exits, self._own_name(output))

    def _own_name(self, output: str) -> str:
        return self.kernel.own_names(self.of.op).get(self.of.use.names.get(output, ""), "")


def siblings_of(ours: KernelShortcut) -> list[Sibling]:
    """The same kernel on the backends that do not share its code."""
    other_layouts = [kernel for kernel in kernels_of(ours.op) if kernel.backend in MINOR_BACKENDS]
    kernels = dict.fromkeys(
        [*kernels_named(ours.op.tree, ours.use.route.registration.kernel), *other_layouts]
    )
    sharing = ours.registrations
    return [Sibling(ours, k, k.entry.path) for k in kernels if k.entry and k.registration not in sharing]
