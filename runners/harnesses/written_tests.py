"""Writes a case that has passed as a unit test that stands alone, with the results that it must give."""

import keyword
import math
import re
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from domain.configs.call import Call
from domain.results.fixes import Trait
from runners.cases.inputs import Recipe
from runners.harnesses.programs import CONSTANT_UPSTREAM, argument_sources, is_in_place, tensor_arguments
from runners.harnesses.worker.protocol import Observation, Result

WIDTH = 80  # Paddle's.
INDENT = " " * 12

_TAKEN = {"self", "np", "paddle", "unittest", "out", "outs", "grads"}
_DIRTY_BLOCKS = 32  # The allocator hands a single freed block out again only nine times in ten.
_DIRTYING = "# Freed at once, so that unwritten memory does not pass for zeros."


@dataclass(frozen=True)
class TestCase:
    __test__ = False  # Or pytest would collect it.

    call: Call
    recipes: Sequence[Recipe]
    input_names: Sequence[str]
    seen: Observation  # On head, where the witnesses agreed with it.
    dirties_memory: bool

    @property
    def traits(self) -> tuple[Trait, ...]:
        has = {
            Trait.MIXED: any(0 not in recipe.shape for recipe in self.recipes),
            Trait.FULL_OUTPUT: any(_constant(each) for each in self.seen.outputs),
            Trait.FULL_GRADIENT: bool(self._checked),
        }
        return tuple(trait for trait in Trait if has[trait])

    @property
    def checked_inputs(self) -> set[str]:
        """The parameters for which it compares a gradient's values."""
        return {name for index, name in enumerate(self._parameters) if index in self._checked}

    @property
    def unchecked_inputs(self) -> tuple[str, ...]:
        return tuple(sorted(set(self._parameters) - self.checked_inputs))

    def as_class(self, name: str) -> str:
        body = textwrap.indent("\n".join([*self._inputs(), *self._forward(), *self._backward()]), INDENT)
        return (
            f"class {name}(unittest.TestCase):\n"
            "    def test_zero_size(self):\n"
            f"        with paddle.base.dygraph.guard():\n{body}\n"
        )

    @property
    def _parameters(self) -> list[str]:
        return [name.partition("[")[0] for name in self.input_names]

    @property
    def _checked(self) -> set[int]:
        return {index for index, each in self._gradients.items() if _constant(each, CONSTANT_UPSTREAM)}

    @property
    def _names(self) -> list[str]:
        names = [re.sub(r"\W", "", name) for name in self.input_names]
        are_fit = all(name.isidentifier() and not keyword.iskeyword(name) for name in names)
        if are_fit and len(set(names) - _TAKEN) == len(self.recipes):
            return names
        return [f"x{index}" for index in range(len(self.recipes))]

    @property
    def _gradients(self) -> dict[int, Result]:
        """Autograd refuses to change a leaf in place."""
        found = {} if is_in_place(self.call) else self.seen.gradients
        return {index: each for index, each in sorted(found.items()) if each.is_allocated}

    def _inputs(self) -> Iterator[str]:
        for index, (name, recipe) in enumerate(zip(self._names, self.recipes, strict=True)):
            yield _call(f"{name} = paddle.to_tensor", tensor_arguments(recipe))
            if index in self._gradients:
                yield f"{name}.stop_gradient = False"

    def _forward(self) -> Iterator[str]:
        outputs = dict(zip(self._output_names, self.seen.outputs, strict=True))
        yield from self._dirtying(self.seen.outputs)
        yield _call(f"{'out' if len(outputs) == 1 else 'outs'} = {self.call.api}", self._arguments)
        for name, result in outputs.items():
            yield from _assertions(name, result, 1) if result.is_allocated else ()

    def _backward(self) -> Iterator[str]:
        outputs = zip(self._output_names, self.seen.outputs, strict=True)
        attached = [name for name, result in outputs if result.is_attached]
        if not attached or not self._gradients:
            return
        trained = [self._names[index] for index in self._gradients]
        yield from self._dirtying(list(self._gradients.values()))
        yield _call("grads = paddle.grad", [f"[{', '.join(attached)}]", f"[{', '.join(trained)}]"])
        for position, result in enumerate(self._gradients.values()):
            yield from _assertions(f"grads[{position}]", result, CONSTANT_UPSTREAM)

    @property
    def _arguments(self) -> list[str]:
        return argument_sources(self.call, iter(self._names))

    @property
    def _output_names(self) -> list[str]:
        count = len(self.seen.outputs)
        return ["out"] if count == 1 else [f"outs[{index}]" for index in range(count)]

    def _dirtying(self, results: Sequence[Result]) -> Iterator[str]:
        if full := [each for each in results if self.dirties_memory and _constant(each) == "0"]:
            yield _DIRTYING
            for each in full:
                yield f"[paddle.full({each.shape}, 7, {each.dtype!r}) for _ in range({_DIRTY_BLOCKS})]"


def _assertions(name: str, result: Result, scale: float) -> Iterator[str]:
    yield _call("self.assertEqual", [f"list({name}.shape)", str(result.shape)])
    if constant := _constant(result, scale):
        yield _call("np.testing.assert_allclose", [f"{name}.numpy()", constant])


def _constant(result: Result, scale: float = 1) -> str:
    """As Python, where every element has one value that no device would round otherwise."""
    picks = {str(pick / scale) for pick in result.values.picks} if result.values else set()
    if len(picks) != 1 or result.dtype == "bfloat16":  # NumPy gets only its bits.
        return ""
    value = float(picks.pop())
    if not math.isfinite(value):
        return str(value).replace("nan", "np.nan").replace("inf", "np.inf")
    is_exact = value.is_integer() and (value == 0 or "complex" not in result.dtype)
    return str(int(value)) if is_exact else ""


def _call(head: str, arguments: Sequence[str]) -> str:
    """Wrapped as Paddle's formatter wraps it."""
    room, joined = WIDTH - len(INDENT), ", ".join(arguments)
    if len(f"{head}({joined})") <= room:
        return f"{head}({joined})"
    if len(f"    {joined}") <= room:
        return f"{head}(\n    {joined}\n)"
    return "".join([f"{head}(\n", *(f"    {argument},\n" for argument in arguments), ")"])
