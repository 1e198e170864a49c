"""A Big Tensor PR adds a 32-bit thread index that fits only as long as the grid is capped.

It does not wrap today if the cap holds, but the next launch of the kernel may lack one. Paddle's own Big Tensor work
widens such indices whatever the grid, and its ast-grep rule rejects one form of them.

Quiet in other PRs, and if Paddle's rule reports the line. Also quiet if the cap can be seen at every launch and
nothing else in the kernel has to be widened. The cap cannot be seen if a helper sets the grid through a pointer.
"""

from collections.abc import Iterator

from domain.changes.change import Change
from domain.changes.example import Example
from domain.changes.title import BIG_TENSOR
from domain.common.wording import Wording
from domain.cpp.syntax import one_line
from domain.cpp.widening import widened_line
from domain.cpp.widths import capped_indices
from domain.ops.lint_coverage import is_linted
from domain.ops.narrowings import width_edits
from domain.results.finding import Severity
from rules.rule import Hit, rule

RELIES = Wording(
    en="{product} is computed in 32 bits, which is safe only while every launch caps the grid. Compute and keep "
    "this index in `int64_t`.",
    zh="{product} 按 32 位相乘，只有每次启动都限制 grid 大小时才安全。请用 `int64_t` 计算并保存该下标。",
)

_KERNEL = """
    --- paddle/phi/kernels/gpu/negate_kernel.cu
     __global__ void Negate(float* x, int64_t n) {
    -  int i = blockIdx.x * blockDim.x;
    +  int64_t i = %s * blockDim.x;
       NegateFrom(x, i, n, gridDim.x);
     }
     void Launch(float* x, int64_t n) {
       int grid;
       GetNumBlocks(n, &grid);
       Negate<<<grid, 512>>>(x, n);
     }
    """
BAD = Example(_KERNEL % "blockIdx.x", title="[Big Tensor] Fix negate")
GOOD = Example(_KERNEL % "static_cast<int64_t>(blockIdx.x)", title=BAD.title)


@rule("index-relies-on-cap", Severity.WARNING, bad=BAD, good=GOOD)
def check(change: Change) -> Iterator[Hit]:
    for edit in width_edits(change) if change.is_in(BIG_TENSOR) else ():
        kernel = edit.edit.function
        is_cap_unseen = any(launch.grid_helper for launch in edit.file.launches_of(kernel))
        if not is_cap_unseen and all(map(edit.is_doubtful, edit.places)):
            continue
        reported = {place.variable for place in edit.places if place.variable}
        for place in capped_indices(edit.file, kernel):
            if (
                edit.is_new(place)
                and place.variable not in reported
                and not is_linted(change.head, edit.path, place)
            ):
                line = edit.line(place)
                mended = widened_line(change.head.lines(edit.path)[line - 1], line, [place])
                yield Hit(edit.path, line, RELIES(product=one_line(place.value)), mended)
