"""The list of OpTests that CI also runs under PIR."""

import re

from domain.ops.unit_tests import tests_by_name
from domain.source.tree import Tree

WHITE_LISTS = ("test/white_list/pir_op_test_white_list", "test/white_list/new_ir_op_test_white_list")


def white_list_path(tree: Tree) -> str | None:
    return next((path for path in WHITE_LISTS if path in tree), None)


def tests_named_in(tree: Tree, title: str) -> list[str]:
    """The tests that the title names, even with spaces, as in "fix test match matrix tensor op"."""
    known = tests_by_name(tree)
    title = title.lower()
    words = re.findall(r"(?<![a-z0-9_])test_[a-z0-9_]+", title)
    spaced = ["_".join(phrase.split()) for phrase in re.findall(r"(?<![a-z0-9_])test [a-z0-9_ ]+", title)]
    return [name for name in dict.fromkeys(words + spaced) if name in known]


def is_generated_name(tree: Tree, name: str) -> bool:
    """Whether CMake registers a test of this name that has no file of its own."""
    return name.endswith("_static_build") or bool(
        tree.files_matching(rf"\b{re.escape(name)}\b", "test/*CMakeLists.txt")
    )
