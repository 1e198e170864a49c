"""A per-API tolerance is far above those already in the file.

A tolerance applies to every config of the API, whatever its dtype and size. A very large one passes wrong
results too, so first find out which framework is wrong.

Quiet if the value is at most 5, or at most five times the largest `atol` or `rtol` that the file had.
"""

from collections.abc import Iterator
from contextlib import suppress

from domain.changes.change import Change
from domain.changes.example import Example
from domain.common.wording import Wording
from domain.configs.settings import TOLERANCES, Setting, settings_edit
from domain.results.finding import Severity
from rules.configs.sample_tree import API_TEST
from rules.rule import Hit, rule

FAR_ABOVE = 5

EXCESSIVE = Wording(
    en="An {name} of {value:g} would pass wrong results for every config of {api}; none here was above "
    "{usual:g}. Find out whether Paddle or torch is wrong, then use the smallest tolerance that passes.",
    zh="{name} 设为 {value:g} 会让 {api} 所有配置的错误结果也通过；此处原有的值都不超过 {usual:g}。"
    "请先确认是 Paddle 还是 torch 有误，再取能通过的最小容差。",
)

_SECTION = "--- tester/base_config.yaml\n special_accuracy_atol_rtol:\n"
BAD = Example(_SECTION + "+  paddle.dot: [200, 0.01]", given=API_TEST)
GOOD = Example(_SECTION + "+  paddle.dot: [1, 0.01]", given=API_TEST)


@rule("tolerance-excessive", Severity.WARNING, bad=BAD, good=GOOD)
def check(change: Change) -> Iterator[Hit]:
    settings = settings_edit(change)
    old = [_tolerances(setting) for setting in settings.before if setting.section == TOLERANCES]
    usual = {name: max([1, *(values.get(name, 0) for values in old)]) for name in ("atol", "rtol")}
    for setting in settings.added(TOLERANCES):
        for name, value in _tolerances(setting).items():
            if value > FAR_ABOVE * usual[name]:
                message = EXCESSIVE(name=name, value=value, api=setting.key.text, usual=usual[name])
                yield Hit(setting.path, setting.key.line, message)


def _tolerances(setting: Setting) -> dict[str, float]:
    values = {}
    for name, scalar in zip(("atol", "rtol"), setting.values, strict=False):
        with suppress(ValueError):
            values[name] = float(scalar.text.lower().replace(".inf", "inf"))
    return values
