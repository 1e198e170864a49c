"""What is 32-bit in the functions that a change edits, and whether the change put it there."""

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property

from tree_sitter import Node

from domain.changes.change import Change
from domain.common.memo import Memoizing, memoized
from domain.cpp import syntax
from domain.cpp.conversions import Width, plain_type, width_of
from domain.cpp.edits import KERNELS, FunctionEdit, edited_functions, removed_code
from domain.cpp.functions import Function
from domain.cpp.integers import Origin
from domain.cpp.launches import SourceFile, axes_read, source_file
from domain.cpp.quantities import Kind, quantity_of
from domain.cpp.widths import Fault, NarrowPlace, capped_indices, narrow_places
from domain.ops.lint_coverage import is_linted

# Much of this work carries no campaign tag: "Fix int32 index overflow in pooling GPU kernels".
_NARROWS_NUMEL = re.compile(r"int(?!64)(\w{1,40}=|>\()[\w.>-]{1,40}numel\(")
_CASTS = re.compile(r"static_cast<\w+>|[()]")
# Ops name such an input by what it holds, and it has one element for each axis or sequence.
_HOLDS_METADATA = re.compile(
    r"(^|_)(axis|axes|shape|dims?|sizes?|lod|seq_?lens?|offsets?|num|counts?|seed|scales?|pad(ding)?s?|perm)"
    r"(_tensor|_t)?$"
)


class WidthEdit(Memoizing):
    def __init__(self, edit: FunctionEdit) -> None:
        super().__init__()
        self.edit = edit
        self.path = edit.file.path

    @cached_property
    def widened(self) -> frozenset[str]:
        """The variables that the edit makes 64-bit."""
        return (
            frozenset(self._names_before(Width.NARROW) & _names(self.edit.function, Width.WIDE))
            - self._wide_before
        )

    @cached_property
    def places(self) -> list[NarrowPlace]:
        """One for each narrow variable, a new one if there is any. Less what Paddle's own checks report."""
        tree = self.edit.change.head
        distinct: dict[object, NarrowPlace] = {}
        for place in sorted(self._found, key=self._precedence):
            distinct.setdefault(_subject(place), place)
        kept = (place for place in distinct.values() if not is_linted(tree, self.path, place))
        return sorted((place for place in kept if not self._is_metadata(place)), key=self.line)

    @property
    def file(self) -> SourceFile:
        return source_file(self.edit.change.head, self.path)

    @memoized
    def is_new(self, place: NarrowPlace) -> bool:
        """Whether the change brings this fault in.

        Moved code does not, and nor does a cast that only spells out what the compiler already did.
        """
        if place.fault is Fault.SIZE and self._moves_in_an_old_operator:
            return False
        gained = self._gained_kinds if place in self._found else self._gained_capped_kinds
        return (
            self._introduces(place.statement)
            and _kind(place) in gained
            and not _marks(place) & self._marks_before
        )

    def was_wide(self, place: NarrowPlace) -> bool:
        return place.variable is not None and place.variable.name in self._wide_before

    def is_element_count(self, place: NarrowPlace) -> bool:
        """`x.numel()` or a product of dimensions, as opposed to an offset or a quotient."""
        value = syntax.bare(place.value)
        size = quantity_of(self.edit.function, value)
        is_product = size is not None and syntax.operator(value) == "*"
        is_count = syntax.callee(value) == "numel" or (size is not None and size.kind is Kind.NUMEL)
        return (is_product or is_count) and place.origin is Origin.ELEMENTS

    def is_doubtful(self, place: NarrowPlace) -> bool:
        """Whether it overflows only for an unusual shape, or in only one instantiation of a template."""
        if place.fault is Fault.STEP:
            return place.variable is not None and width_of(place.variable.type) is not Width.NARROW
        if place.fault is Fault.PARAMETER or (
            place.fault is Fault.COUNTER and not self.edit.function.is_on_device
        ):
            return place.origin < Origin.ELEMENTS and not syntax.identifiers(place.value) & self.widened
        if place.origin is Origin.BLOCK and not place.becomes_wide:
            return _is_secondary(place)
        return place.origin is Origin.COORDINATE or _is_picked_by_layout(place.value)

    def follows_another(self, place: NarrowPlace) -> bool:
        """A kernel's strides and offsets are mended with its index, so they need no comment of their own."""
        return _is_secondary(place) and place != self._first_index

    @cached_property
    def _first_index(self) -> NarrowPlace | None:
        indices = [p for p in self.places if p.origin in (Origin.BLOCK, Origin.GRID) and not p.becomes_wide]
        return min(indices, key=_is_secondary, default=None)

    def line(self, place: NarrowPlace) -> int:
        """Where the narrow variable is declared, unless the change only gives it a new value."""
        declarator = place.variable.declarator if place.variable else None
        if declarator is None:
            return syntax.first_line(place.value)
        is_edited = self.edit.file.edits_within(
            place.callee.lines if place.callee else syntax.line_span(declarator)
        )
        return syntax.first_line(declarator if is_edited or not self.is_new(place) else place.value)

    @memoized
    def _introduces(self, statement: Node) -> bool:
        return self.edit.introduces(statement)

    def _precedence(self, place: NarrowPlace) -> tuple[bool, bool, int, int]:
        return not self.is_new(place), _is_secondary(place), place.fault.value, -place.origin

    def _is_metadata(self, place: NarrowPlace) -> bool:
        size = quantity_of(self.edit.function, place.value)
        return size is not None and names_metadata(size.tensor)

    def _names_before(self, width: Width) -> set[str]:
        return {name for function in self.edit.before for name in _names(function, width)}

    @cached_property
    def _wide_before(self) -> set[str]:
        return self._names_before(Width.WIDE) | {
            variable.name
            for function in self.edit.before
            for variable in function.locals
            if plain_type(variable.type) == "auto" and quantity_of(function, variable.value)
        }

    @cached_property
    def _moves_in_an_old_operator(self) -> bool:
        return self.edit.is_new and bool(_NARROWS_NUMEL.search(removed_code(self.edit.change)))

    @cached_property
    def _found(self) -> dict[NarrowPlace, None]:
        return dict.fromkeys(narrow_places(self.file, self.edit.function, self.widened))

    @cached_property
    def _found_before(self) -> list[list[NarrowPlace]]:
        """The narrow places at base, in a list for each overload."""
        base = self.edit.change.base
        return [
            list(dict.fromkeys(narrow_places(source_file(base, old.path), old))) for old in self.edit.before
        ]

    @cached_property
    def _gained_kinds(self) -> Counter[Hashable]:
        return self._gained(self._found, self._found_before)

    @cached_property
    def _gained_capped_kinds(self) -> Counter[Hashable]:
        base = self.edit.change.base
        before = [capped_indices(source_file(base, old.path), old) for old in self.edit.before]
        return self._gained(capped_indices(self.file, self.edit.function), before)

    def _gained(
        self, now: Iterable[NarrowPlace], before: Sequence[Iterable[NarrowPlace]]
    ) -> Counter[Hashable]:
        """How many more faults of each kind there are than at base.

        Counting keeps a renamed variable from looking like a new fault.
        """
        gained = Counter(map(_kind, now))
        for old, places in zip(self.edit.before, before, strict=True):
            if _parameter_types(old) == _parameter_types(self.edit.function) or len(self.edit.before) == 1:
                gained -= Counter(map(_kind, places))
        return gained

    @cached_property
    def _marks_before(self) -> set[Hashable]:
        return {mark for places in self._found_before for place in places for mark in _marks(place)}


def names_metadata(tensor: str) -> bool:
    return bool(_HOLDS_METADATA.search(tensor))


@memoized
def width_edits(change: Change) -> list[WidthEdit]:
    return [WidthEdit(edit) for edit in edited_functions(change, KERNELS)]


def _is_picked_by_layout(value: Node) -> bool:
    """`is_nchw ? dims[1] : dims[3]` is an image's side or its channels, which alone are seldom large."""
    value = syntax.bare(value)
    arms = [syntax.squeezed(syntax.bare(arm)) for arm in syntax.parts(value)[1:]]
    return value.type == "conditional_expression" and all(re.search(r"\[\d\]$", arm) for arm in arms)


def _subject(place: NarrowPlace) -> object:
    """What one finding is about. The casts of one statement are mended together."""
    if place.variable is None and place.fault is Fault.SIZE:
        outer = syntax.ancestors(place.value)
        return next((node for node in outer if node.type.endswith(("declaration", "statement"))), place.value)
    return place.variable or place.value


def _is_secondary(place: NarrowPlace) -> bool:
    if place.fault is Fault.FACTOR:
        position = place.variable.value if place.variable else None
        return not axes_read(position, "threadIdx")
    return place.fault is Fault.PRODUCT and not place.becomes_wide and not axes_read(place.value, "blockIdx")


def _names(function: Function, width: Width) -> set[str]:
    variables = (*function.parameters, *function.locals)
    return {variable.name for variable in variables if width_of(variable.type) is width}


def _parameter_types(function: Function) -> list[str]:
    return [parameter.type for parameter in function.parameters]


def _kind(place: NarrowPlace) -> Hashable:
    return place.fault, place.origin, place.becomes_wide


def _marks(place: NarrowPlace) -> set[Hashable]:
    """What a place is known by from one commit to the next: its value, or its variable."""
    value = _CASTS.sub("", syntax.squeezed(place.value))
    return {(_kind(place), mark) for mark in (value, place.name)}
