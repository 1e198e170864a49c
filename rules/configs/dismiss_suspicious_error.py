"""A new `paddle_error_dismiss` message looks like an overflow or a crash, not a deliberate limit.

A dismissed error is recorded as a pass. That is right where Paddle refuses a size on purpose. An illegal
allocation, a negative size or a CUDA error is the very bug that the campaign looks for.

Quiet for a message that states a limit or says that something is unsupported. It is only a note if the description
or a comment by the author links a Paddle PR, because that PR may raise the error on purpose.
"""

import re
from collections.abc import Iterator

from domain.changes.change import Change
from domain.changes.example import Example
from domain.common.wording import Wording
from domain.configs.description import links_paddle_pull
from domain.configs.settings import DISMISSED_ERRORS, settings_edit
from domain.results.finding import Severity
from rules.configs.sample_tree import API_TEST
from rules.rule import Hit, rule

LOOKS_LIKE_A_BUG = Wording(
    en="{sign} suggests an overflow or a crash in {api}, and dismissing it records that as a pass. Fix it in "
    "Paddle, or have Paddle reject the size with a clear check and dismiss that message. Link the Paddle PR, "
    "in the description or in a reply.",
    zh="{sign} 看起来是 {api} 发生了溢出或崩溃，dismiss 后会被记为通过。请在 Paddle 中修复，"
    "或让 Paddle 明确检查并拒绝该规模后再 dismiss 那条报错，并在描述或回复中附上 Paddle PR。",
)
CHECK_LINKED_PULL = Wording(
    en="{sign} suggests an overflow or a crash in {api}, and dismissing it records that as a pass. Check "
    "that the linked Paddle PR raises it on purpose.",
    zh="{sign} 看起来是 {api} 发生了溢出或崩溃，dismiss 后会被记为通过。"
    "请确认所附的 Paddle PR 是有意抛出该错误的。",
)

_CRASH = re.compile(
    r"illegal (?:memory(?: \w+)?|address|instruction)|misaligned address|segmentation fault|bad_alloc"
    r"|cuda ?error|(?:cudnn|cublas|cusolver)_status_(?:execution_failed|internal_error|alloc_failed)"
    r"|(?<![\w^)-])-\d{5,}",
    re.IGNORECASE,
)
_SUSPECT = re.compile(
    r"\((?:fatal|external|resourceexhausted)\)|overflow|out of memory|failed to launch|launch fail\w*"
    r"|negative|(?:greater|larger) than (?:or equal to )?(?:0|zero)\b|invalid configuration",
    re.IGNORECASE,
)
_LIMIT = re.compile(
    r"unimplemented|not[ _]support|unsupported|too (?:large|many)|int(?:32)?_max|2\^3[12]|214748364[78]"
    r"|exceed|limit|less than",
    re.IGNORECASE,
)

BAD = Example(
    """
    --- tester/base_config.yaml
     paddle_error_dismiss:
    +  paddle.flip: "(External) CUDA error(700)"
    """,
    given=API_TEST,
)
GOOD = Example(
    """
    --- tester/base_config.yaml
     paddle_error_dismiss:
    +  paddle.flip: "(PreconditionNotMet) flip takes at most INT_MAX rows"
    """,
    given=API_TEST,
)


@rule("dismiss-suspicious-error", Severity.WARNING, bad=BAD, good=GOOD)
def check(change: Change) -> Iterator[Hit]:
    settings = settings_edit(change)
    known = {(setting.key, message) for setting in settings.before for message in setting.values}
    for setting in settings.added(DISMISSED_ERRORS):
        for message in setting.values:
            if (setting.key, message) not in known and (sign := _sign_of_a_bug(message.text)):
                is_linked = links_paddle_pull(change)
                wording = CHECK_LINKED_PULL if is_linked else LOOKS_LIKE_A_BUG
                said = wording(sign=sign, api=setting.key.text)
                yield Hit(setting.path, message.line, said, is_note=is_linked)


def _sign_of_a_bug(message: str) -> str | None:
    match = _CRASH.search(message) or (None if _LIMIT.search(message) else _SUSPECT.search(message))
    return match[0] if match else None
