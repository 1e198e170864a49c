"""The bot's own Markdown as HTML. It quotes PRs and runners, so only the tags that it uses itself survive."""

import re
from collections.abc import Sequence
from html import escape
from itertools import pairwise
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup

_OWN_TAG = re.compile(r"&lt;(/?(?:details|summary|sub|br|code))&gt;")


def _raw_html(renderer: Any, tokens: Sequence[Token], index: int, options: Any, env: Any) -> str:
    raw = tokens[index].content
    return "" if raw.startswith("<!--") else _OWN_TAG.sub(r"<\1>", escape(raw))


_MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"]).disable("image")
_MARKDOWN.add_render_rule("html_block", _raw_html)
_MARKDOWN.add_render_rule("html_inline", _raw_html)


def block(markdown: str) -> Markup:
    tokens = _MARKDOWN.parse(markdown)
    _label_cells(tokens)
    return Markup(_MARKDOWN.renderer.render(tokens, _MARKDOWN.options, {}))


def _label_cells(tokens: Sequence[Token]) -> None:
    """A phone shows each cell on a line of its own, after its column's heading."""
    headings: list[str] = []
    labels = iter(headings)
    for token, following in pairwise(tokens):
        if token.type == "table_open":
            headings = []
        elif token.type == "th_open":
            headings.append(following.content)
        elif token.type == "tr_open":
            labels = iter(headings)
        elif token.type == "td_open":
            token.attrSet("data-label", next(labels, ""))


def inline(markdown: str) -> Markup:
    return Markup(_MARKDOWN.renderInline(markdown))
