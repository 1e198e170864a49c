"""An element count, a dimension or an index is kept in 32 bits, with no check against the limit.

Past 2^31 the value turns negative or small, and the kernel silently does only part of its work. In any PR, the rule
reports an element count that is newly cut to 32 bits, and a variable that used to be 64-bit.

In a Big Tensor PR, it also reports single dimensions, offsets, loop counters, an `int` that steps by a whole grid,
`std::accumulate` with an `int` as its first value, and a size that is passed to an `int` parameter in the same
file. It also lists what stays 32-bit in each edited function. Another PR gets that list as a note, if it widens a
variable.

Quiet for ranks, axes and tensors that hold shapes, and for a value that `min`, a branch or a check keeps small.
Also quiet if the function or its launch checks the limit, as is usual before a cuDNN or cuBLAS call, or if Paddle's
own ast-grep rule reports the line.
"""

from collections import defaultdict
from collections.abc import Iterator

from domain.changes.change import Change
from domain.changes.example import Example
from domain.changes.title import BIG_TENSOR
from domain.common.wording import Wording
from domain.cpp.syntax import one_line
from domain.cpp.widths import Fault, NarrowPlace
from domain.ops.narrowings import WidthEdit, width_edits
from domain.results.finding import Severity
from rules.rule import Hit, rule

MESSAGES = {
    Fault.SIZE: Wording(
        en="{value} is narrowed to {type} unchecked, so it is wrong past 2^31. Keep it as `int64_t`, or enforce "
        "the limit first.",
        zh="{value} 未经检查就被收窄为 {type}，超过 2^31 后会出错。请保持 `int64_t`，或先检查上限。",
    ),
    Fault.COUNTER: Wording(
        en="{name} is 32-bit but counts up to {value}, so it can wrap for big tensors. Declare it as `int64_t`.",
        zh="{name} 是 32 位，却要计数到 {value}，大 Tensor 下可能溢出。请将其声明为 `int64_t`。",
    ),
    Fault.LOOP_MACRO: Wording(
        en="{value} counts in 32 bits up to a 64-bit size, so it can wrap for big tensors. Use "
        "`CUDA_KERNEL_LOOP_TYPE` with `int64_t`.",
        zh="{value} 用 32 位计数，而上限是 64 位，大 Tensor 下可能溢出。"
        "请改用 `CUDA_KERNEL_LOOP_TYPE` 并指定 `int64_t`。",
    ),
    Fault.STEP: Wording(
        en="Where {name} is 32-bit, the last {value} can wrap even for a size just below 2^31, and the loop goes "
        "on with a negative index. Declare it as `int64_t`.",
        zh="{name} 为 32 位时，即使大小略低于 2^31，最后一次 {value} 也可能溢出，循环会以负下标继续执行。"
        "请将其声明为 `int64_t`。",
    ),
    Fault.FACTOR: Wording(
        en="{name} is 32-bit, and so is {value}, which can wrap for big tensors. Declare {name} as `int64_t`.",
        zh="{name} 是 32 位，因此 {value} 也按 32 位计算，大 Tensor 下可能溢出。请将 {name} 声明为 `int64_t`。",
    ),
    Fault.SEED: Wording(
        en="`std::accumulate` computes in the type of its first value, which is 32-bit here, so the product is "
        "wrong past 2^31. Start from `int64_t{{1}}`, and use `std::multiplies<int64_t>`.",
        zh="`std::accumulate` 按初始值的类型计算，此处为 32 位，乘积超过 2^31 后会出错。"
        "请以 `int64_t{{1}}` 为初始值，并使用 `std::multiplies<int64_t>`。",
    ),
    Fault.PARAMETER: Wording(
        en="{value} is passed to the 32-bit parameter {name}, so it is wrong past 2^31. Declare {name} as "
        "`int64_t`, or enforce the limit first.",
        zh="{value} 被传给 32 位参数 {name}，超过 2^31 后会出错。请将 {name} 声明为 `int64_t`，或先检查上限。",
    ),
}
SEVERAL_SIZES = Wording(
    en="{function} narrows sizes to 32 bits unchecked, in {names}, so they are wrong past 2^31. Keep them as "
    "`int64_t`, or enforce the limit first.",
    zh="{function} 中的 {names} 未经检查就被收窄为 32 位，超过 2^31 后会出错。请保持 `int64_t`，或先检查上限。",
)
STILL_NARROW = Wording(
    en="{function} still keeps {names} in 32 bits, which a big tensor can overflow. Use `int64_t` there too, or "
    "enforce the limit first.",
    zh="{function} 中的 {names} 仍是 32 位，大 Tensor 下可能溢出。请一并改为 `int64_t`，或先检查上限。",
)

_KERNEL = """
    --- paddle/phi/kernels/cpu/negate_kernel.cc
     void NegateKernel(const Context& dev_ctx, const DenseTensor& x, DenseTensor* out) {
    -  Negate(x, out);%s
    +  cblas_sscal(static_cast<int>(x.numel()), -1, out->data<float>(), 1);
     }
    """
BAD = Example(_KERNEL % "")
GOOD = Example(_KERNEL % '\n    +  PADDLE_ENFORCE_LE_INT_MAX(x.numel(), "numel");')


@rule("size-narrowed", Severity.WARNING, bad=BAD, good=GOOD)
def check(change: Change) -> Iterator[Hit]:
    for edit in width_edits(change):
        places = [p for p in edit.places if p.fault is not Fault.PRODUCT or edit.follows_another(p)]
        if change.is_in(BIG_TENSOR):
            doubtful = [place for place in places if edit.is_doubtful(place) or edit.follows_another(place)]
            sure = [place for place in places if place not in doubtful]
            yield from _hits(edit, [place for place in sure if edit.is_new(place)])
            yield from _listed(edit, [place for place in sure if not edit.is_new(place)], is_note=False)
            yield from _listed(edit, doubtful, is_note=True)
        else:
            harmful = [place for place in places if edit.is_new(place) and _is_harmful(edit, place)]
            yield from _hits(edit, harmful)
            if edit.widened:
                yield from _listed(edit, [place for place in places if place not in harmful], is_note=True)


def _is_harmful(edit: WidthEdit, place: NarrowPlace) -> bool:
    """Whether it is worth reporting outside a Big Tensor PR. Most single dimensions and offsets are small."""
    return place.fault is Fault.SIZE and (edit.was_wide(place) or edit.is_element_count(place))


def _hits(edit: WidthEdit, places: list[NarrowPlace]) -> Iterator[Hit]:
    """A function that unpacks a shape gets one comment, not one for each dimension."""
    sizes = [place.name for place in places if place.fault is Fault.SIZE]
    for place in places:
        if place.fault is Fault.SIZE and len(sizes) > 1:
            message = SEVERAL_SIZES(function=edit.edit.function.used_as, names=sizes)
        else:
            type_name = place.conversion.type if place.conversion else ""
            message = MESSAGES[place.fault](name=place.name, value=one_line(place.value), type=type_name)
        yield Hit(edit.path, edit.line(place), message)


def _listed(edit: WidthEdit, places: list[NarrowPlace], is_note: bool) -> Iterator[Hit]:
    """Those of one function share a message, so they are shown as one."""
    by_function: dict[str, list[NarrowPlace]] = defaultdict(list)
    for place in places:
        by_function[(place.callee or edit.edit.function).used_as].append(place)
    for function, listed in by_function.items():
        message = STILL_NARROW(function=function, names=list(dict.fromkeys(place.name for place in listed)))
        yield from (Hit(edit.path, edit.line(place), message, is_note=is_note) for place in listed)
