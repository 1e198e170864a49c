"""A launch's grid gains a cap, and the kernel has no grid-stride loop.

The cap stops the launch error, but each thread still handles one element, so everything beyond the capped grid
is silently left out.

Quiet if the kernel, or something that it calls, uses a loop macro or the grid's size on that axis. Also quiet if
the host repeats the launch, if a check rejects a larger size, or if the kernel's definition cannot be found. A cap
at the device's own limit is reported only on y and z, where that limit is 65,535. On x it is 2^31 blocks, which no
tensor fills.
"""

from collections.abc import Iterator

from tree_sitter import Node

from domain.changes.change import Change
from domain.changes.example import Example
from domain.common.wording import Wording
from domain.cpp.edits import KERNELS, edited_functions
from domain.cpp.functions import Function
from domain.cpp.integers import INT_MAX
from domain.cpp.launches import Launch, axes_read, launches_in, source_file
from domain.cpp.syntax import callee, first_line
from domain.ops.call_graph import definitions
from domain.results.finding import Severity
from rules.rule import Hit, rule

DROPS = Wording(
    en="The grid is capped here, but {kernel} has no grid-stride loop, so elements beyond the cap are skipped. "
    "Loop in the kernel, for example with `CUDA_KERNEL_LOOP_TYPE`.",
    zh="此处限制了 grid 大小，但 {kernel} 没有 grid-stride 循环，超出的元素会被漏掉。"
    "请在 kernel 中循环，例如使用 `CUDA_KERNEL_LOOP_TYPE`。",
)

_LAUNCH = """
    --- paddle/phi/kernels/gpu/negate_kernel.cu
     __global__ void Negate(float* x, int64_t n) {%s
     }
     void Launch(float* x, int64_t n, int64_t max_grid) {
    -  int64_t grid = (n + 511) / 512;
    +  int64_t grid = std::min((n + 511) / 512, max_grid);
       Negate<<<grid, 512>>>(x, n);
     }
    """
BAD = Example(_LAUNCH % "\n       if (ThreadIndex() < n) x[ThreadIndex()] *= -1;")
GOOD = Example(_LAUNCH % "\n       CUDA_KERNEL_LOOP_TYPE(i, n, int64_t) { x[i] *= -1; }")


@rule("grid-capped-without-loop", Severity.ERROR, bad=BAD, good=GOOD)
def check(change: Change) -> Iterator[Hit]:
    for edit in edited_functions(change, KERNELS):
        for launch in launches_in(edit.function):
            caps = [] if launch.is_repeated else source_file(change.head, edit.file.path).caps(launch)
            for cap in caps:
                if cap.blocks < INT_MAX and not cap.is_enforced and edit.introduces(cap.node):
                    code = _device_code(change, launch)
                    if code and not any(cap.axis in axes_read(part.body, "gridDim") for part in code):
                        yield Hit(edit.file.path, first_line(cap.node), DROPS(kernel=launch.kernel))


def _device_code(change: Change, launch: Launch) -> list[Function]:
    """The kernel, and the functions that it calls."""
    kernels = _called(change, launch.host, launch.call)
    return kernels + [
        helper for kernel in kernels for call in kernel.calls for helper in _called(change, kernel, call)
    ]


def _called(change: Change, caller: Function, call: Node) -> list[Function]:
    if beside := source_file(change.head, caller.path).function_called(call):
        return [beside]
    return definitions(change.head, callee(call), caller.path, "gpu") if callee(call).isidentifier() else []
