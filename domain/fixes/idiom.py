"""C++ as the tree at hand writes it: its way to call `Full`, its includes, and its formatter's layout."""

import re
from collections import Counter
from collections.abc import Sequence

from domain.common.memo import memoized
from domain.cpp.edits import KERNELS
from domain.jobs.edit import Edit
from domain.ops.registrations import kernel_sources
from domain.source.tree import Tree

WIDTH = 80
FULL_HEADER = f"{KERNELS}full_kernel.h"
SET_CONSTANT_HEADER = f"{KERNELS}funcs/math_function.h"

_FULL_CALL = re.compile(r"\b(phi::)?Full<[^<>]+>\(\s*\w+,\s*((?:[\w:]+\()*)\w+->dims\(\)(\)*),")
_INCLUDE = re.compile(r'#include ([<"])([^>"]+)')


@memoized
def full_idiom(tree: Tree) -> tuple[str, str]:
    """The namespace before `Full`, and a template for its shape, as most of the tree's kernels have them."""
    corpus = kernel_sources(tree)
    calls = Counter(
        call for path in corpus.mentioning("Full") for call in _FULL_CALL.findall(corpus.text(path))
    )
    if calls:
        namespace, opening, closing = calls.most_common(1)[0][0]
        return namespace, f"{opening}{{}}->dims(){closing}"
    has_old_ddim = "paddle/phi/core/ddim.h" in tree and "paddle/common/ddim.h" not in tree
    return "", f"{'phi' if has_old_ddim else 'common'}::vectorize({{}}->dims())"


def including(tree: Tree, path: str, header: str) -> list[Edit]:
    """The edit that adds an include, in order among the unconditional ones.

    The first include may be the file's own header.
    """
    includes, depth, start = [], 0, 0
    for number, line in enumerate(tree.lines(path), 1):
        depth += line.startswith("#if") - line.startswith("#endif")
        if line.startswith("namespace"):
            start = number
            break
        if match := _INCLUDE.match(line):
            includes.append((depth, number, match[2]))
    shallowest = min((each[0] for each in includes), default=0)
    plain = [(number, name) for depth, number, name in includes if depth == shallowest]
    if any(name == header for _, name in plain):
        return []
    text = f'#include "{header}"\n'
    if not plain:
        return [Edit(path, start or 1, text=f"{text}\n")]
    ours = [each for each in plain if each[1].startswith("paddle/")] or plain
    block = _longest_block(ours)
    if len(plain) == 1 and path.endswith((".cc", ".cu")):
        return [Edit(path, block[0][0] + 1, text=f"\n{text}")]
    following = next((number for number, name in block if name > header), block[-1][0] + 1)
    return [Edit(path, following, text=text)]


def _longest_block(includes: Sequence[tuple[int, str]]) -> list[tuple[int, str]]:
    blocks: list[list[tuple[int, str]]] = []
    for number, name in includes:
        if not blocks or blocks[-1][-1][0] != number - 1:
            blocks.append([])
        blocks[-1].append((number, name))
    return max(reversed(blocks), key=len)


def call_lines(head: str, arguments: Sequence[str], indent: int, width: int = WIDTH) -> list[str]:
    """A call as a statement."""
    margin, joined = " " * indent, ", ".join(arguments)
    for lines in ([f"{margin}{head}({joined});"], [f"{margin}{head}(", f"{margin}    {joined});"]):
        if max(map(len, lines)) <= width:
            return lines
    opening = f"{margin}{head}("
    aligned = opening + f",\n{' ' * len(opening)}".join(arguments) + ");"
    if max(map(len, aligned.split("\n"))) <= width:
        return aligned.split("\n")
    return [opening, *(f"{margin}    " + f",\n{margin}    ".join(arguments) + ");").split("\n")]


def if_lines(alternatives: Sequence[str], indent: int, width: int = WIDTH) -> list[str]:
    """The opening of a branch that is taken if any of these holds."""
    if len(alternatives) > 1:
        alternatives = [f"({each})" if "&&" in each else each for each in alternatives]
    pieces = [*(f"{each} ||" for each in alternatives[:-1]), f"{alternatives[-1]}) {{"]
    lines = [f"{' ' * indent}if ({pieces[0]}"]
    for piece in pieces[1:]:
        if len(f"{lines[-1]} {piece}") <= width:
            lines[-1] += f" {piece}"
        else:
            lines.append(f"{' ' * (indent + 4)}{piece}")
    return lines
