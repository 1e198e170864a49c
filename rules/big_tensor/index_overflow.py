"""An index is computed from a product of 32-bit values, with no operand widened.

The product wraps, so past 2^31 elements the kernel reads and writes the wrong places. It does not help to store the
result in a 64-bit variable, or to cast the finished product. Loop headers, increments and the `BLOCK_ID_X` macros
are checked too.

In a Big Tensor PR, the rule also checks the old lines of each edited function, and reports a plain `int i =
blockIdx.x * blockDim.x`. In other PRs, such a new index gets a note if its kernel takes a 64-bit size.

A product of ordinary `int` variables may well be small. It is an error only if a Big Tensor PR adds a cast around
it. It is a note in the rest of a Big Tensor PR, and where another PR adds such a cast.

Quiet if an operand is already 64-bit, or if Paddle's own ast-grep rule reports the line. Also quiet if the product
is kept small by a block's size, by the grid's y or z axis, or by a cap on every launch in the file.
"""

from collections import defaultdict
from collections.abc import Iterator

from domain.changes.change import Change
from domain.changes.example import Example
from domain.changes.title import BIG_TENSOR
from domain.common.wording import Message, Wording
from domain.cpp.conversions import Width, width_of
from domain.cpp.integers import Origin
from domain.cpp.syntax import one_line
from domain.cpp.widening import first_factor, wide_type, widened_line
from domain.cpp.widths import Fault, NarrowPlace
from domain.ops.narrowings import WidthEdit, width_edits
from domain.results.finding import Severity
from rules.rule import Hit, rule

WRAPS = Wording(
    en="{product} is computed in 32 bits before it becomes {type}, so it can wrap for big tensors. "
    "Cast {factor} first.",
    zh="{product} 先按 32 位相乘再转为 {type}，大 Tensor 下可能溢出。请先转换 {factor}。",
)
STAYS_NARROW = Wording(
    en="{product} is computed in 32 bits, so it can wrap for big tensors. Cast {factor} to `int64_t` first.",
    zh="{product} 按 32 位相乘，大 Tensor 下可能溢出。请先将 {factor} 转为 `int64_t`。",
)
NARROW_INDEX = Wording(
    en="{name} and {product} are 32-bit, so they can wrap for big tensors. Declare {name} as `int64_t`, and "
    "cast {factor} first.",
    zh="{name} 和 {product} 都是 32 位，大 Tensor 下可能溢出。请将 {name} 声明为 `int64_t`，并先转换 {factor}。",
)

_KERNEL = """
    --- paddle/phi/kernels/gpu/negate_kernel.cu
     __global__ void Negate(float* x, int64_t n) {
    -  int i = blockIdx.x * blockDim.x + threadIdx.x;
    +  int64_t i = %s + threadIdx.x;
       if (i < n) x[i] = -x[i];
     }
    """
BAD = Example(_KERNEL % "static_cast<int64_t>(blockIdx.x * blockDim.x)")
GOOD = Example(_KERNEL % "static_cast<int64_t>(blockIdx.x) * blockDim.x")


@rule("index-overflow", Severity.ERROR, bad=BAD, good=GOOD)
def check(change: Change) -> Iterator[Hit]:
    is_big = change.is_in(BIG_TENSOR)
    for edit in width_edits(change):
        by_line: dict[int, list[tuple[NarrowPlace, Severity]]] = defaultdict(list)
        for place in edit.places:
            if place.fault is Fault.PRODUCT and not edit.follows_another(place):
                if severity := (_in_big_tensor_work if is_big else _in_other_work)(edit, place):
                    by_line[edit.line(place)].append((place, severity))
        for line, found in by_line.items():
            # A suggestion replaces the line, so one mends all that is on it.
            mended = widened_line(change.head.lines(edit.path)[line - 1], line, [place for place, _ in found])
            for place, severity in found:
                yield Hit(edit.path, line, _message(place), mended, is_note=severity is Severity.NOTE)
                mended = None


def _in_big_tensor_work(edit: WidthEdit, place: NarrowPlace) -> Severity | None:
    if place.origin is Origin.BLOCK:
        is_certain = place.becomes_wide or place.variable is not None
    else:
        is_certain = place.origin is Origin.GRID or (_is_cast(place) and edit.is_new(place))
    return Severity.ERROR if is_certain else Severity.NOTE


def _in_other_work(edit: WidthEdit, place: NarrowPlace) -> Severity | None:
    if not edit.is_new(place):
        return Severity.NOTE if edit.widened and place.origin is Origin.GRID else None
    if place.origin is not Origin.GRID:
        return Severity.NOTE if _is_cast(place) else None
    if place.becomes_wide or edit.was_wide(place):
        return Severity.ERROR
    takes_wide_size = any(width_of(p.type) is Width.WIDE for p in edit.edit.function.parameters)
    return Severity.NOTE if takes_wide_size else None


def _is_cast(place: NarrowPlace) -> bool:
    return place.becomes_wide and place.conversion is not None and place.conversion.variable is None


def _message(place: NarrowPlace) -> Message:
    product, factor = one_line(place.value), one_line(first_factor(place))
    if place.becomes_wide:
        return WRAPS(product=product, type=wide_type(place), factor=factor)
    if place.variable:
        return NARROW_INDEX(name=place.name, product=product, factor=factor)
    return STAYS_NARROW(product=product, factor=factor)
