"""The APIs that a title or a task names, and whether a change has anything to do with them."""

import re

from domain.changes.change import Change
from domain.changes.title import without_tags
from domain.common.memo import memoized
from domain.ops.apis import names_under
from domain.ops.definitions import op_named
from domain.ops.touched import touched_ops
from domain.source.tree import Tree

MAX_NAMES = 30

# In a title these are English, unless they follow `paddle.`.
_PLAIN_WORD = re.compile(
    r"add|all|any|assign|cast|check|data|empty|equal|fill|flatten|full|gradient|index|input|is|mean|mode|numel"
    r"|print|range|rank|scale|set|shape|size|stack|sum|to|where|while|zeros",
    re.IGNORECASE,
)
_DOTTED = re.compile(r"(?<![\w.])(?:paddle|Tensor|F)(?:\.\w+)*\.(\w+)", re.ASCII)
_WORD = re.compile(r"[A-Za-z_]\w*", re.ASCII)


def is_paddle(tree: Tree) -> bool:
    return bool(tree.paths("paddle/phi/"))


def short_name(name: str) -> str:
    """The name that an API shares with its method, its in-place form and its test."""
    last = name.rpartition(".")[2].lower().strip("_")
    return re.sub(r"^test_|_op$|_grad$", "", last)


@memoized
def names_in_title(change: Change) -> list[str]:
    """Dotted APIs, and the words that are an op or a test of the tree."""
    title = without_tags(change.title)
    words = [word for word in _WORD.findall(title) if not _PLAIN_WORD.fullmatch(word)]
    dotted = [name for name in _DOTTED.findall(title) if name[0].islower() or name.startswith("__")]
    named = [
        word for word in dict.fromkeys(words) if op_named(change.head, word) or _is_test(change.head, word)
    ]
    return list(dict.fromkeys([*dotted, *named]))[:MAX_NAMES]


def _is_test(tree: Tree, word: str) -> bool:
    return word.startswith("test_") and any(path.endswith(f"/{word}.py") for path in tree.paths("test/"))


def title_words(change: Change) -> set[str]:
    return {short_name(word) for word in _WORD.findall(without_tags(change.title))}


def concerns(change: Change, name: str) -> bool:
    """Whether the change may be about this API.

    It is enough that the changed text has its name, or that the change touches something that it calls.
    """
    name = short_name(name)
    under = {short_name(each) for each in names_under(change.head, name)}
    return _squashed(name) in _changed_text(change) or not under.isdisjoint(_touched_names(change))


@memoized
def _touched_names(change: Change) -> set[str]:
    ops = touched_ops(change)
    return {short_name(name) for op in ops for name in (op.name, *op.apis, *op.kernels)}


@memoized
def _changed_text(change: Change) -> str:
    lines = (
        line for file in change.files.values() for line in (*file.added.values(), *file.removed.values())
    )
    return _squashed("\n".join([*change.paths, *_touched_names(change), *lines]))


def _squashed(text: str) -> str:
    """`multi_dot` is `MultiDot` in C++."""
    return text.lower().replace("_", "")
