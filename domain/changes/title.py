"""Campaign titles, as people really type them."""

import re
import unicodedata
from collections.abc import Mapping

from domain.common.wording import Language, language_of, without_template
from domain.results.campaign import Campaign

ZERO_SIZE = "zero-size"
BIG_TENSOR = "big-tensor"
PIR_OPTEST = "pir-optest"
ACCURACY_DIFF = "accuracy-diff"
API_COMPATIBILITY = "api-compatibility"

# Of an integer, and not of a stack, a buffer or a float.
_INTEGER = (
    r"(?<![a-z])(?:u?int(?:32|eger)?(?:_t)?|index(?:ing|type)?|indices|idx|offset|numel|32[- ]?bit)(?![a-z])"
)
_OVERFLOW = r"(?:(?<!stack )(?<!buffer )(?<!buffer-)overflow|溢出)"
_INDEX_OVERFLOW = rf"(?:{_INTEGER}|索引|下标|整[型数]).{{0,30}}{_OVERFLOW}|{_OVERFLOW}.{{0,30}}{_INTEGER}"
_TORCH = r"(?:py)?torch"
_PRECISION = r"(?:(?<!mixed[- ])precision|accuracy|bitwise)"
_PRECISION_ALIGNMENT = (
    rf"[\[【]\s*paa\s*[]】]|precision[-_ ](?:depth[-_ ])?align|精度(?:深度)?对齐|对齐.{{0,20}}精度"
    rf"|^(?=.*align)(?=.*{_PRECISION})(?=.*{_TORCH})"
)

# Searched in the title after NFKC normalisation, ignoring case.
CAMPAIGN_PATTERNS: Mapping[str, str] = {
    ZERO_SIZE: r"(?<![a-z\d.])(?:0|zero)[-_ ]?sized?(?![a-z])|(?<![非为])空\s?(?:tensor|张量)",
    BIG_TENSOR: r"(?<![a-z])(?:big|large)[-_ ]?tens?ors?|大\s?(?:tensor|张量)|" + _INDEX_OVERFLOW,
    PIR_OPTEST: r"pir[-_ ]?op[-_ ]?test[-_ ]?fix",
    ACCURACY_DIFF: r"(?:^|[\[【]|fix)\s*accuracy[-_ ]?diff|" + _PRECISION_ALIGNMENT,
    API_COMPATIBILITY: r"[\[【]\s*api[-_ ]?(?:compatib|兼容)",
}
MAX_TASK_RANGE = 400
_MOST_WORDS_OF_A_TEMPLATE = 10

_ON_HOLD = re.compile(
    r"(?:不|勿|别|无需|不用|不要|不需要)\s*(?:review|合入|合并)|(?:do\s*not|don'?t)[-_ ]*(?:review|merge)"
    r"|^\W*(?:wip|dnm|draft)\s*[]】):]|^wip\b|[\[【]\s*(?:wip|dnm)\s*[]】]",
    re.IGNORECASE,
)
# Such a PR repeats the title of the one that did the task.
_FOLLOW_UP = re.compile(r"^\W*(?:revert|reapply|cherry[-_ ]?pick|cp)(?![a-z])", re.IGNORECASE)
_TAG = re.compile(r"[\[【]([^][【】]*)[]】]")
_JOB = re.compile(r"job\s*(\d+)|(re-?test)", re.IGNORECASE)
_TASKS = re.compile(r"(?<![a-z])no\s*[.。:]?\s*(\d[\d\s、,;/&+~–—-]*)", re.IGNORECASE)
_TASK_RANGE = re.compile(r"(\d{1,5})(?:\s*[-~–—]\s*(\d{1,5}))?")


def campaign_of(title: str, patterns: Mapping[str, str] = CAMPAIGN_PATTERNS) -> Campaign | None:
    """The campaign that the title names first, in a tag if any tag names one."""
    title = unicodedata.normalize("NFKC", title)
    mentions = [
        (match.start(), match.end(), name)
        for name, pattern in patterns.items()
        if (match := re.search(pattern, title, re.IGNORECASE))
    ]
    if not mentions:
        return None
    tags = list(_TAG.finditer(title))
    _, end, name = min(mentions, key=lambda mention: (not _tag_around(tags, mention[1]), mention))
    # A number outside the campaign's own tag belongs to another event, such as a hackathon.
    tag = _tag_around(tags, end)
    tasks = () if _FOLLOW_UP.search(title) else task_numbers(" ".join(_TASKS.findall(tag)))
    return Campaign(name, _job(tag), tasks)


def is_on_hold(title: str) -> bool:
    """Whether the author asks for no review yet."""
    return bool(_ON_HOLD.search(unicodedata.normalize("NFKC", title)))


def without_tags(title: str) -> str:
    return _TAG.sub(" ", unicodedata.normalize("NFKC", title))


def is_partial(title: str) -> bool:
    """Whether the PR says that it does only a part of its tasks."""
    return bool(re.search(r"(?<![a-z])part(?![a-z])", title, re.IGNORECASE))


def language_of_pull(title: str, description: str) -> Language:
    """The title decides where the description has no more than a template's answers."""
    if len(re.findall(r"[A-Za-z]+", without_template(description))) > _MOST_WORDS_OF_A_TEMPLATE:
        return language_of(description)
    return language_of(f"{without_tags(title).lstrip('#')}\n{description}")


def _tag_around(tags: list[re.Match[str]], position: int) -> str:
    return next((tag[1] for tag in tags if tag.start() < position <= tag.end()), "")


def _job(tag: str) -> str | None:
    match = _JOB.search(tag)
    if not match:
        return None
    return f"Job{match[1]}" if match[1] else "Retest"


def task_numbers(text: str) -> tuple[int, ...]:
    """The numbers in a list such as `1、3、12-14`."""
    tasks: list[int] = []
    for first, last in _TASK_RANGE.findall(text):
        span = range(int(first), int(last or first) + 1)
        tasks += span if 0 < len(span) <= MAX_TASK_RANGE else [int(first)]
    return tuple(dict.fromkeys(tasks))
