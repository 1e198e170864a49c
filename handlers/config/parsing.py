"""Reads the config file as far as it is sound, and names the key and line of each mistake."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import cache
from typing import Any

import yaml
from pydantic import ValidationError
from pydantic_core import ErrorDetails

from domain.changes.title import CAMPAIGN_PATTERNS
from domain.common.wording import Message, Wording
from handlers.config.schema import Config
from rules.catalogue import all_rules

MAX_CHARACTERS = 100_000
MAX_VALUES = 10_000  # Aliases can make a short file enormous.

_PASTED_SPACES = str.maketrans("\xa0\u3000", "  ", "\ufeff")

NOT_YAML = Wording(en="This is not valid YAML: {reason}.", zh="不是合法的 YAML：{reason}。")
NOT_A_MAPPING = Wording(en="The file must hold `key: value` lines.", zh="文件内容应为 `key: value` 形式。")
WIDE_COLON = Wording(
    en="This line has a full-width `：`. YAML needs `:` and a space.",
    zh="此行使用了全角 `：`，YAML 需要半角 `:` 加空格。",
)
NOT_UTF8 = Wording(
    en="The file is not UTF-8 text. Save it as UTF-8.", zh="文件不是 UTF-8 编码，请另存为 UTF-8。"
)
TOO_LARGE = Wording(en="The file is too large to be a config.", zh="文件过大，不是有效的配置。")
REPEATED = Wording(en="{key} is given twice.", zh="{key} 重复出现。")
UNKNOWN = Wording(en="{key} is unknown.", zh="无法识别 {key}。")
MISSPELT = Wording(en="{key} is unknown. Did you mean {guess}?", zh="无法识别 {key}，是否应为 {guess}？")
INVALID = Wording(en="{key} is not valid: {reason}.", zh="{key} 的值无效：{reason}。")
INVALID_VALUE = Wording(en="{key} cannot be {value}: {reason}.", zh="{key} 不能是 {value}：{reason}。")
NOT_A_SWITCH = Wording(
    en="{key} cannot be {value}. Write `true` or `false`.",
    zh="{key} 不能是 {value}，应为 `true` 或 `false`。",
)
NEEDS_TITLE = Wording(
    en="{key} is a new campaign, so it needs a `title`.", zh="{key} 是新的专项，需要填写 `title`。"
)

Path = tuple[str | int, ...]


@dataclass(frozen=True)
class Problem:
    line: int
    message: Message


class _TooLarge(Exception):
    pass


def parse(text: str, fallback: Config | None = None) -> tuple[Config, list[Problem]]:
    """A top-level key with a mistake under it takes its value from `fallback`."""
    config, problems = _parse(text, fallback or Config())
    # YAML counts a few more characters as line ends than git does, and can blame the end of the file.
    last_line = text.rstrip().count("\n") + 1
    return config, [replace(problem, line=min(problem.line, last_line)) for problem in problems]


def _parse(text: str, fallback: Config) -> tuple[Config, list[Problem]]:
    if "\0" in text:
        return fallback, [Problem(1, NOT_UTF8())]
    document = _Document()
    try:
        data = document.read(text.translate(_PASTED_SPACES))
    except (_TooLarge, RecursionError):
        return fallback, [Problem(1, TOO_LARGE())]
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        reason = NOT_YAML(reason=getattr(error, "problem", None) or str(error))
        return fallback, [_wide_colon(text) or Problem(mark.line + 1 if mark else 1, reason)]
    if not isinstance(data, dict):
        return fallback, [_wide_colon(text) or Problem(1, NOT_A_MAPPING())]
    mistakes = [*document.repeated, *_mistakes(data)]
    broken = {str(path[0]) for path, _ in mistakes}
    config = Config.model_validate({key: value for key, value in data.items() if key not in broken})
    # A misspelt `shadow` must not make the bot speak, so nothing resets while a key is unknown.
    lost = broken if broken <= set(Config.model_fields) else set(Config.model_fields) - (set(data) - broken)
    problems = [Problem(document.line_of(path), message) for path, message in mistakes]
    kept = config.model_copy(update={key: getattr(fallback, key) for key in lost})
    return kept, sorted(problems, key=lambda problem: problem.line)


class _Document:
    """YAML with every scalar left as text, so that `off` and `10:00` mean what they say."""

    def __init__(self) -> None:
        self.repeated: list[tuple[Path, Message]] = []
        self._lines: dict[Path, int] = {(): 1}
        self._values = 0

    def read(self, text: str) -> Any:
        if len(text) > MAX_CHARACTERS:
            raise _TooLarge
        root = yaml.compose(text, yaml.BaseLoader)
        return {} if root is None or _is_empty(root) else self._value(root, ())

    def line_of(self, path: Path) -> int:
        return self._lines.get(path) or self.line_of(path[:-1])

    def _value(self, node: yaml.Node, path: Path) -> Any:
        self._values += 1
        if self._values > MAX_VALUES:
            raise _TooLarge
        if isinstance(node, yaml.ScalarNode):
            return node.value
        if isinstance(node, yaml.SequenceNode):
            self._lines |= {(*path, index): item.start_mark.line + 1 for index, item in enumerate(node.value)}
            return [self._value(item, (*path, index)) for index, item in enumerate(node.value)]
        mapping = {}
        for key, value in node.value:
            name = key.value if isinstance(key, yaml.ScalarNode) else "?"
            inner = (*path, name)
            if inner in self._lines:
                self.repeated.append((inner, REPEATED(key=_dotted(inner))))
            self._lines[inner] = key.start_mark.line + 1
            if not _is_empty(value):
                mapping[name] = self._value(value, inner)
        return mapping


def _is_empty(node: yaml.Node) -> bool:
    return isinstance(node, yaml.ScalarNode) and node.value.lower() in ("", "~", "null")


def _mistakes(data: dict[str, Any]) -> Iterator[tuple[Path, Message]]:
    try:
        Config.model_validate(data)
    except ValidationError as invalid:
        yield from ((error["loc"], _explained(error)) for error in invalid.errors())
    for rule in _section(data, "rules"):
        if rule not in all_rules():
            yield ("rules", rule), _unknown(("rules", rule), all_rules())
    for name, campaign in _section(data, "campaigns").items():
        if name not in CAMPAIGN_PATTERNS and isinstance(campaign, dict) and "title" not in campaign:
            yield ("campaigns", name), NEEDS_TITLE(key=_dotted(("campaigns", name)))


def _explained(error: ErrorDetails) -> Message:
    path = tuple(part for part in error["loc"] if part != "[key]")
    kind, value = error["type"], error["input"]
    if kind in ("extra_forbidden", "unexpected_keyword_argument"):
        return _unknown(path, _all_keys())
    is_section = kind in ("model_type", "dataclass_type", "dict_type")
    reason = "Input should be key: value lines" if is_section else error["msg"].replace("tuple", "list")
    reason = reason.removeprefix("Value error, ")
    if kind == "bool_parsing":
        return NOT_A_SWITCH(key=_dotted(path), value=str(value))
    if "[key]" in error["loc"]:
        return INVALID(key=_dotted(path), reason=reason)
    if isinstance(value, str):
        return INVALID_VALUE(key=_dotted(path), value=value, reason=reason)
    return INVALID(key=_dotted(path), reason=reason)


def _section(data: dict[str, Any], key: str) -> dict[str, Any]:
    return section if isinstance(section := data.get(key), dict) else {}


@cache
def _all_keys() -> set[str]:
    schema = Config.model_json_schema()
    return {key for section in (schema, *schema["$defs"].values()) for key in section.get("properties", ())}


def _unknown(path: Path, known: Iterable[str]) -> Message:
    guesses = get_close_matches(str(path[-1]).lower(), set(known) - {path[-1]}, n=1, cutoff=0.7)
    return MISSPELT(key=_dotted(path), guess=guesses[0]) if guesses else UNKNOWN(key=_dotted(path))


def _wide_colon(text: str) -> Problem | None:
    for number, line in enumerate(text.split("\n"), 1):
        if "：" in line.partition("#")[0].partition(":")[0]:
            return Problem(number, WIDE_COLON())
    return None


def _dotted(path: Path) -> str:
    return ".".join(map(str, path))
