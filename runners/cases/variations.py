"""Calls that differ from an ordinary one in one respect: a layout, a mode, a flag, an axis, a dtype or a shape.

They are guesses. Only those that Paddle accepts are of use.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count
from typing import NamedTuple

from domain.configs.call import Call, List, Tensor, Tuple, Value
from runners.cases.shapes import Shape, reshaped

MAX_RANK = 5
OTHER_DTYPES = ("float64", "int64", "complex64")

AXIS = re.compile(r"axis|dim")
_LAYOUT = re.compile(r"N(?:C[DHWL]+|[DHWL]+C)")
# Their values say nothing of what is computed.
_IGNORED = ("name", "device", "place", "out", "pin_memory", "blocking", "seed", "rng_name")


@dataclass(frozen=True)
class Parameter:
    default: Value = None
    choices: Sequence[Value] = ()


Signature = Mapping[str, Parameter]  # In order.


class Variation(NamedTuple):
    trait: str  # What is new in it, such as `mode='area'`.
    call: Call


def arguments(call: Call, signature: Signature) -> dict[str, Value]:
    return dict([*zip(signature, call.args, strict=False), *call.kwargs])


def with_argument(call: Call, signature: Signature, name: str, value: Value) -> Call:
    positional = list(signature)[: len(call.args)]
    if name in positional:
        position = positional.index(name)
        return replace(call, args=(*call.args[:position], value, *call.args[position + 1 :]))
    return replace(call, kwargs=tuple((dict(call.kwargs) | {name: value}).items()))


def with_seen_choices(signature: Signature, calls: Iterable[Call]) -> Signature:
    """A mode that one example or test uses is worth trying in the others."""
    widened = dict(signature)
    for call in calls:
        for name, value in arguments(call, signature).items():
            parameter = widened.get(name, Parameter())
            if isinstance(value, bool | str) and value not in parameter.choices:
                widened[name] = replace(parameter, choices=[*parameter.choices, value])
    return widened


def variations(call: Call, signature: Signature) -> Iterator[Variation]:
    yield from _as_floats(call)
    yield from _of_options(call, signature)
    yield from _of_ranks(call)
    yield from _of_broadcasts(call)
    yield from _of_dtypes(call)
    yield from _of_lone_batches(call)  # Last, since most ops refuse them and probes are limited.


def with_dtype(call: Call, dtype: str, positions: Iterable[int]) -> Call:
    chosen, counter = set(positions), count()

    def cast(value: Value) -> Value:
        return replace(value, dtype=dtype) if isinstance(value, Tensor) and next(counter) in chosen else value

    return call.map_values(cast)


def floats_of(call: Call) -> list[int]:
    return [position for position, tensor in enumerate(call.tensors) if "float" in tensor.dtype]


def _as_floats(call: Call) -> Iterator[Variation]:
    """So that backward runs. Some of the integers may be indices, which must stay as they are."""
    integers = [position for position, tensor in enumerate(call.tensors) if "int" in tensor.dtype]
    if not integers or floats_of(call):
        return
    all_but_one = [[each for each in integers if each != index] for index in integers[1:4]]
    for positions in [integers, integers[:1], *all_but_one]:
        yield Variation("float32", with_dtype(call, "float32", positions))


def _of_dtypes(call: Call) -> Iterator[Variation]:
    if floats := floats_of(call):
        for dtype in OTHER_DTYPES:
            yield Variation(dtype, with_dtype(call, dtype, floats))


def _of_options(call: Call, signature: Signature) -> Iterator[Variation]:
    given = arguments(call, signature)
    for name, parameter in signature.items():
        current = given.get(name, parameter.default)
        if name in _IGNORED or isinstance(current, Tensor):
            continue
        for value in _values(name, parameter, current, call):
            if value != current and _suits_rank(call, value):
                varied = with_argument(_laid_out(call, current, value), signature, name, value)
                yield Variation(f"{name}={value!r}", varied)


def _values(name: str, parameter: Parameter, current: Value, call: Call) -> list[Value]:
    if AXIS.fullmatch(name):
        axes: list[Value] = [0, 1, -1] if call.tensors else []
        return [List((axis,)) for axis in axes] if isinstance(current, List | Tuple) else axes
    if type(parameter.default) is int and parameter.default in (0, 1):  # A padding, a stride or an offset.
        return [*parameter.choices, parameter.default + 1]
    return list(parameter.choices)


def _suits_rank(call: Call, value: Value) -> bool:
    """A layout has a letter for each axis."""
    if not isinstance(value, str) or not _LAYOUT.fullmatch(value) or not call.tensors:
        return True
    return len(value) == len(call.tensors[0].shape)


def _laid_out(call: Call, old: Value, new: Value) -> Call:
    """Where a layout moves the channels, the first tensor's move too, with those of its shape."""
    if not isinstance(new, str) or not _LAYOUT.fullmatch(new) or not call.tensors:
        return call
    shape = call.tensors[0].shape
    was_last = isinstance(old, str) and old.endswith("C")
    if was_last == new.endswith("C"):
        return call
    moved = (shape[0], shape[-1], *shape[1:-1]) if was_last else (shape[0], *shape[2:], shape[1])
    return reshaped(call, lambda _, other: moved if other == shape else other)


def _of_broadcasts(call: Call) -> Iterator[Variation]:
    """Each of two like operands is then stretched along the other's axes."""
    if len(call.tensors) < 2 or call.tensors[0].shape != call.tensors[1].shape:
        return
    if 0 < (rank := len(call.tensors[0].shape)) < MAX_RANK:
        column = (2, *[1] * rank)
        yield Variation("broadcast", _with_shape(call, 0, column))


def _of_lone_batches(call: Call) -> Iterator[Variation]:
    """Unlike operands may still share batch axes. With one's batch empty, the other's gradient is not."""
    operands = {position: call.tensors[position].shape for position in floats_of(call)[:2]}
    if len(set(operands.values())) < 2 or (rank := max(map(len, operands.values()))) >= MAX_RANK:
        return
    for position, shape in operands.items():
        batched = (2, *[1] * (rank - len(shape)), *shape)
        yield Variation(f"batch of input {position}", _with_shape(call, position, batched))


def _with_shape(call: Call, position: int, shape: Shape) -> Call:
    return reshaped(call, lambda other, old: shape if other == position else old)


def _of_ranks(call: Call) -> Iterator[Variation]:
    rank = max((len(tensor.shape) for tensor in call.tensors), default=0)
    if 0 < rank < MAX_RANK:
        batched = reshaped(call, lambda _, shape: (2, *shape) if len(shape) == rank else shape)
        yield Variation(f"rank {rank + 1}", batched)
    if rank > 1:
        unbatched = reshaped(call, lambda _, shape: shape[1:] if len(shape) == rank else shape)
        yield Variation(f"rank {rank - 1}", unbatched)
    for other in (rank - 1, rank + 1):
        if min(rank, other) >= 3 and other <= MAX_RANK:
            yield Variation(f"rank {other}", _with_image_rank(call, rank, other))


def _with_image_rank(call: Call, rank: int, other: int) -> Call:
    """An image has a batch, channels and some more axes, for each of which a list may have an item."""

    def fit(value: Value) -> Value:
        if isinstance(value, List | Tuple) and len(value.items) == rank - 2:
            return type(value)((*value.items, value.items[-1])[: other - 2])
        return value

    call = reshaped(call, lambda _, shape: (*shape, shape[-1])[:other] if len(shape) == rank else shape)
    kwargs = tuple((name, fit(value)) for name, value in call.kwargs)
    return replace(call, args=tuple(map(fit, call.args)), kwargs=kwargs)
