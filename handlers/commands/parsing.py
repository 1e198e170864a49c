"""Finds commands in a comment. A command starts a line of plain text: not a quote, a list or code."""

import re
import unicodedata
from collections.abc import Iterator
from difflib import get_close_matches
from enum import StrEnum

from markdown_it import MarkdownIt
from markdown_it.token import Token
from pydantic import BaseModel, ConfigDict

from domain.jobs.kinds import Suite

MAX_COMMANDS = 5


class Verb(StrEnum):
    RETEST = "retest"
    FIX = "fix"
    REVIEW = "review"
    CANCEL = "cancel"
    HELP = "help"
    DISMISS = "dismiss"
    TRUST = "trust"
    UNTRUST = "untrust"
    RERUN = "rerun"  # The check run's button.
    TYPO = "typo"


class Command(BaseModel):
    model_config = ConfigDict(frozen=True)

    verb: Verb
    suite: Suite | None = None  # A bare `/retest` has none.
    words: tuple[str, ...] = ()  # For a typo: what was typed, then what may have been meant.
    text: str = ""  # The words as they were written.

    @property
    def is_bare_retest(self) -> bool:
        return self.verb is Verb.RETEST and self.suite is None


RETESTS = {
    Suite.ZERO_SIZE: "/retest-0size",
    Suite.BIG_TENSOR: "/retest-bigtensor",
    Suite.OPTEST: "/retest-pir",
    Suite.ACCURACY: "/retest-accuracy",
}
OPWARDEN = "/opwarden"
RETEST = "/retest"
_SUITES = {name: suite for suite, name in RETESTS.items()}
_VERBS = [
    verb.value
    for verb in (Verb.REVIEW, Verb.FIX, Verb.CANCEL, Verb.HELP, Verb.DISMISS, Verb.TRUST, Verb.UNTRUST)
]

_MARKDOWN = MarkdownIt("commonmark").enable("table")
_MAYBE = re.compile(
    r"(?<![^\r\n])(?:[^\S\r\n]|[\ufeff\u200b])*(?:[/／、][a-zａ-ｚ]|[@＠][\w-]{0,30}opwarden)", re.IGNORECASE
)
# Other bots are addressed this way. An App's name is often ours with something added.
_MENTION = re.compile(r"(@[\w-]{0,30}opwarden[a-z0-9_-]*(?:\[bot])?)[\s,:]*/?([a-z0-9-]*)(.?)", re.IGNORECASE)
# With a Chinese input method, the slash key types 、.
_COMMAND = re.compile(r"[/、]([a-z][a-z0-9_-]*+)(?![/.][a-z0-9])(.*)", re.IGNORECASE)
_SEPARATORS = re.compile(r"[\s,;:、。!]+")
_HTML_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_QUOTING_TAG = re.compile(
    r"<(/?)(?:blockquote|pre|code|q|script|style|textarea|del|s)(?=[\s>])", re.IGNORECASE
)
_NOT_TEXT = "\ufffc"


def may_hold_command(body: str) -> bool:
    """Cheap enough to ask before a delivery is acknowledged."""
    return bool(_MAYBE.search(body))


def added_commands(body: str, previous_body: str = "") -> list[Command]:
    """The commands that `body` has and the comment did not have before."""
    before = {_identity(command) for command in _commands(previous_body)}
    added = {_identity(command): command for command in _commands(body)}
    return [command for identity, command in added.items() if identity not in before][:MAX_COMMANDS]


def _identity(command: Command) -> tuple[object, ...]:
    return command.verb, command.suite, command.words


def _commands(body: str) -> Iterator[Command]:
    for line in _plain_lines(body):
        text = unicodedata.normalize("NFKC", line).strip().lstrip("\ufeff\u200b")
        match = _COMMAND.match(text)
        command = _command(f"/{match[1].lower()}", match[2].replace(_NOT_TEXT, " ")) if match else _hint(text)
        if command:
            yield command


def _hint(line: str) -> Command | None:
    """Only where a command was meant: somebody may be talking about the bot."""
    if not (match := _MENTION.match(line)):
        return None
    mention, word = match[1], match[2].lower()
    if word in _VERBS or not (word or match[3]):
        return Command(verb=Verb.TYPO, words=(f"{mention} {word}".strip(), f"{OPWARDEN} {word or Verb.HELP}"))
    is_retest = f"/{word}" in (RETEST, *_SUITES)
    return Command(verb=Verb.TYPO, words=(f"{mention} {word}", f"/{word}")) if is_retest else None


def _command(name: str, rest: str) -> Command | None:
    words = tuple(filter(None, (word.rstrip(".") for word in _SEPARATORS.split(rest))))
    first = words[0].lower() if words else ""
    if name in _SUITES:
        return Command(verb=Verb.RETEST, suite=_SUITES[name], words=words)
    if name == OPWARDEN and first in ("", *_VERBS):
        return Command(verb=Verb(first or Verb.HELP), words=words[1:], text=text_after(rest, first))
    if name == OPWARDEN:
        similar = (verb for verb in _VERBS if first != f"un{verb}")  # That would be its opposite.
        meant = [f"{OPWARDEN} {verb}" for verb in get_close_matches(first, similar, 1)]
        meant = meant or get_close_matches(f"/{first}", _SUITES, 1, 0.8)
        return Command(verb=Verb.TYPO, words=(f"{name} {first}", *meant))
    typed = f"{name} {first}" if name == RETEST and first else name
    meant = [
        ours for ours in _SUITES if len(typed) > len("/retest-") and ours.startswith(typed.replace(" ", "-"))
    ]
    # A short word after it is more likely an API than the start of a suite's name.
    if (
        name == RETEST
        and not (len(first) > 2 and meant)
        and not get_close_matches(f"{name}-{first}", _SUITES, 1, 0.9)
    ):
        return Command(verb=Verb.RETEST, words=words)
    meant = meant or get_close_matches(typed, [*_SUITES, OPWARDEN], 1, 0.8)
    return Command(verb=Verb.TYPO, words=(typed, meant[0])) if meant else None


def text_after(text: str, word: str) -> str:
    """What follows the first `word`, whatever its letter case."""
    return re.split(re.escape(word), text, maxsplit=1, flags=re.IGNORECASE)[-1].lstrip(" \t,;:、").strip()


def _plain_lines(body: str) -> Iterator[str]:
    open_tags = 0
    in_paragraph = False
    for block in _MARKDOWN.parse(body):
        in_paragraph = (block.type == "paragraph_open" and block.level == 0) or (
            in_paragraph and block.type == "inline"
        )
        text = ""
        tokens = [block] if block.children is None else block.children  # Only inline blocks have children.
        for token in tokens:
            was_open = open_tags
            if token.type in ("html_inline", "html_block"):
                for closing in _QUOTING_TAG.findall(_HTML_COMMENT.sub("", token.content)):
                    open_tags = max(0, open_tags + (-1 if closing else 1))
            text += _NOT_TEXT if was_open or open_tags else _text_of(token)
        if in_paragraph or (block.type == "html_block" and block.level == 0):
            yield from text.split("\n")


def _text_of(token: Token) -> str:
    if token.type in ("softbreak", "hardbreak"):
        return "\n"
    if token.type == "text":
        return token.content
    if token.type == "html_block":  # Such as a pasted screenshot, with a command on the next line.
        return "" if _QUOTING_TAG.search(token.content) else _HTML_COMMENT.sub("", token.content)
    if token.type == "code_inline":  # An argument may be in backticks; the command may not.
        return _NOT_TEXT + token.content
    # Markdown takes the underscores of `Tensor.__add__` for emphasis.
    return token.markup if token.type.startswith(("strong", "em_")) else _NOT_TEXT
