"""A campaign PR has an empty diff, or changes only comments and blank lines.

Its fix was probably never committed, or was lost in a merge. No other rule would object, so it would look ready.

Quiet outside the campaigns, if the title says that the PR is about comments or documents, and if a file that is
neither C++ nor Python changes. A docstring counts as code, because it is the API's manual. PaddleAPITest may have
PRs with only comments, because that is how a task that cannot be reproduced is closed there.
"""

import ast
import re
from collections.abc import Iterator

from domain.changes.change import Change
from domain.changes.example import Example
from domain.common.wording import Wording
from domain.cpp.comments import without_comments
from domain.cpp.functions import CPP_SUFFIXES
from domain.ops.named import is_paddle
from domain.python.modules import parse
from domain.results.finding import Severity
from domain.source.diff import FileChange
from rules.rule import Hit, rule
from rules.sample_tree import SAMPLE_TREE

EMPTY = Wording(
    en="This change is empty. Check that the fix is committed and pushed.",
    zh="本次改动为空，请确认修复已提交并推送。",
)
ONLY_COMMENTS = Wording(
    en="Only comments and blank lines change. Check that the fix is committed and pushed.",
    zh="本次改动只涉及注释和空行，请确认修复已提交并推送。",
)

_ABOUT_WORDS = re.compile(r"comment|typo|\bdoc|format|style|注释|文档|拼写|格式", re.IGNORECASE)

_TITLE = "[0-size Tensor No.1] Add 0-size Tensor support for mv"
_EDIT = """
    --- paddle/phi/kernels/impl/mv_kernel_impl.h
       dev_ctx.template Alloc<T>(out);
    +  {}
    """
BAD = Example(_EDIT.format("// if (out->numel() == 0) return;"), _TITLE, given=SAMPLE_TREE)
GOOD = Example(_EDIT.format("if (out->numel() == 0) return;"), _TITLE, given=SAMPLE_TREE)


@rule("nothing-changed", Severity.WARNING, bad=BAD, good=GOOD)
def check(change: Change) -> Iterator[Hit]:
    if not change.campaign or change.unread or _ABOUT_WORDS.search(change.title):
        return
    if change.base.is_same_as(change.head):
        yield Hit("", None, EMPTY(), key="change")
    elif (
        is_paddle(change.head)
        and change.files
        and all(_keeps_its_code(change, file) for file in change.files.values())
    ):
        yield Hit("", None, ONLY_COMMENTS(), key="change")


def _keeps_its_code(change: Change, file: FileChange) -> bool:
    is_cpp = file.path.endswith(CPP_SUFFIXES)
    if file.is_new or file.is_deleted or file.path != file.old_path or not file.hunks:
        return False
    if not (is_cpp or file.path.endswith(".py")):
        return False
    before, after = change.base.read(file.path), change.head.read(file.path)
    if is_cpp:
        return without_comments(before).split() == without_comments(after).split()
    lines = [line.strip() for line in (*file.added.values(), *file.removed.values())]
    if any(lines) and not any("#" in line for line in lines):
        return False  # Spares most changes the parsing.
    try:
        return ast.dump(parse(before)) == ast.dump(parse(after))
    except SyntaxError:
        return False
