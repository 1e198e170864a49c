"""A new InferMeta function is in a file that does not fit its number of tensor inputs.

Paddle files them by that number, as `nullary`, `unary`, `binary`, `ternary` and `multiary`, and keeps those of
gradients in `backward.cc`.

Quiet in `fusion.cc` and for list inputs. Alphabetical order is not checked.
"""

from collections.abc import Iterator

from domain.changes.change import Change
from domain.changes.example import Example
from domain.common.wording import Wording
from domain.cpp.edits import INFERMETA, infermeta_edits
from domain.cpp.infermeta import FILES_BY_INPUT_COUNT, GRADIENT_FILE, expected_file
from domain.results.finding import Severity
from rules.rule import Hit, rule

BY_COUNT = Wording(
    en="{function} belongs in {file}, because its number of tensor inputs is {count}.",
    zh="{function} 有 {count} 个 Tensor 输入，应放在 {file} 中。",
)
AS_GRADIENT = Wording(
    en="{function} is for a gradient, so it belongs in {file}.", zh="{function} 属于反向，应放在 {file} 中。"
)

_FUNCTION = """
    --- paddle/phi/infermeta/%s
    +void HypotInferMeta(const MetaTensor& x, const MetaTensor& y, MetaTensor* out) {
    +  out->share_meta(x);
    +}
    """
BAD = Example(_FUNCTION % "multiary.cc")
GOOD = Example(_FUNCTION % "binary.cc")


@rule("infermeta-wrong-file", Severity.NOTE, bad=BAD, good=GOOD)
def check(change: Change) -> Iterator[Hit]:
    for edit in infermeta_edits(change):
        function, actual = edit.function, edit.file.path.removeprefix(INFERMETA)
        expected = expected_file(function)
        if edit.is_new and function.name.endswith("Meta") and actual in FILES_BY_INPUT_COUNT:
            if expected == GRADIENT_FILE:
                yield Hit(function.path, function.line, AS_GRADIENT(function=function.name, file=expected))
            elif expected and expected != actual:
                message = BY_COUNT(function=function.name, count=len(function.inputs), file=expected)
                yield Hit(function.path, function.line, message)
