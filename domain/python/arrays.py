"""The values that reading a test keeps track of, and the shapes that NumPy's and Paddle's calls give them."""

import re
from dataclasses import dataclass

MAX_RANK = 16


Shape = tuple[int, ...]


@dataclass(frozen=True, eq=False)
class Array:
    shape: Shape | None  # None where it cannot be resolved.
    is_integer: bool = False

    @property
    def known_extents(self) -> Shape:
        return () if self.shape is None else self.shape

    @property
    def is_empty(self) -> bool:
        return self.shape is not None and 0 in self.shape


@dataclass(frozen=True)
class Gradient:
    of: Array | None  # None for one of several, as `paddle.grad` returns them.


class Unknown:
    """Anything that is not tracked."""


UNKNOWN = Unknown()

# Where each constructor takes its shape, when that is not given by keyword.
_SHAPE_POSITION = {
    **dict.fromkeys(
        ["random", "random_sample", "ranf", "zeros", "ones", "empty", "full", "standard_normal"], 0
    ),
    **dict.fromkeys(["rand", "randn"], 0),
    **dict.fromkeys(["uniform", "normal", "randint"], 2),
    **dict.fromkeys(["data", "choice"], 1),
}
_CONVERSIONS = {
    *("to_tensor", "to_variable", "array", "asarray", "astype", "cast", "copy", "clone", "detach", "numpy"),
    *(
        "assign",
        "convert_float_to_uint16",
        "cuda",
        "cpu",
        "zeros_like",
        "ones_like",
        "full_like",
        "empty_like",
    ),
}
# Tests bring random inputs into an op's domain with these. What an op does to a shape is never assumed.
_NUMPY_ELEMENTWISE = re.compile(
    r"(np|numpy)\.(f?abs|absolute|exp|log|log1p|sqrt|square|sign|negative|sin|cos|tanh|floor|ceil|a?round|clip)"
)


def call_result(name: str, receiver: object, args: list[object], kwargs: dict[str, object]) -> object:
    """The value of a call by its dotted name."""
    function = name.rpartition(".")[2]
    subject = (
        receiver if isinstance(receiver, Array | Gradient) else next(iter([*args, *kwargs.values()]), UNKNOWN)
    )
    keeps_shape = function in _CONVERSIONS or _NUMPY_ELEMENTWISE.fullmatch(name)
    if keeps_shape and isinstance(subject, Array | Gradient):
        return subject
    if function in ("to_tensor", "array", "asarray"):
        return Array(_literal_shape(subject))
    if function in _SHAPE_POSITION and "." in name and name not in ("random.random", "random.randint"):
        return _constructed(name, function, args, kwargs)
    if function == "reshape":
        shape = args if isinstance(receiver, Array) else args[1:]
        return Array(as_shape(shape[0] if len(shape) == 1 else shape))
    if function in ("grad", "gradients"):
        return Gradient(None)
    return UNKNOWN


def as_shape(value: object) -> Shape | None:
    extents = value if isinstance(value, list) else [value]
    shape = tuple(extent for extent in extents if isinstance(extent, int))
    return shape if len(shape) == len(extents) <= MAX_RANK else None


def product(factors: list[object]) -> Array:
    """The array that `@` makes of these matrices."""
    shapes = [
        factor.shape for factor in factors if isinstance(factor, Array) and len(factor.known_extents) == 2
    ]
    if len(shapes) == len(factors) > 1 and shapes[0] and shapes[-1]:
        return Array((shapes[0][0], shapes[-1][1]))
    return Array(None)


def arrays_in(value: object, depth: int = 3) -> list[Array]:
    if isinstance(value, list | dict) and depth:
        items = value.values() if isinstance(value, dict) else value
        return [array for item in items for array in arrays_in(item, depth - 1)]
    return [value] if isinstance(value, Array) else []


def _constructed(name: str, function: str, args: list[object], kwargs: dict[str, object]) -> object:
    position = 0 if name == "paddle.uniform" else _SHAPE_POSITION[function]
    given = [kwargs[key] for key in ("size", "shape") if key in kwargs] or args[position : position + 1]
    if function in ("rand", "randn") and not name.startswith("paddle."):
        given = [args]
    return Array(as_shape(given[0]), is_integer=function in ("randint", "choice")) if given else UNKNOWN


def _literal_shape(value: object) -> Shape | None:
    shape: list[int] = []
    while isinstance(value, list) and len(shape) < MAX_RANK:
        shape.append(len(value))
        value = value[0] if value else 0
    if isinstance(value, Array):
        return None if value.shape is None else (*shape, *value.shape)
    return tuple(shape) if isinstance(value, int | float) else None
