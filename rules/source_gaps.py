"""The changed files that cannot be read. They are found here, whether or not a rule would have asked for them."""

import ast
import re
import warnings
from collections.abc import Iterable, Iterator

import yaml

from domain.changes.change import Change
from domain.changes.placement import FULL_SET, is_config_list
from domain.common.wording import Wording
from domain.configs.edits import MAX_CHANGED_LINES, has_too_many_lines, unread_lists
from domain.cpp.brackets import unpaired_line
from domain.cpp.functions import CPP_SUFFIXES
from domain.ops.definitions import is_op_file
from domain.python.modules import NOT_PYTHON, module_at, span
from domain.results.gap import Gap, Owner, Scope
from domain.source.corpus import MAX_SOURCE_BYTES
from domain.source.diff import FileChange
from domain.source.tree import NOT_IN_CLONE, NOT_TEXT, Tree, Unreadable
from domain.source.yaml_text import yaml_text

TOO_MANY_LINES = Wording(
    en="more than {limit} config lines changed, so none was checked. If that comes from a bad merge, rebase "
    "on the target branch; otherwise split the change",
    zh="改动的配置超过 {limit} 行，因此均未检查。若是合并出错所致，请 rebase 到目标分支；否则请拆分改动",
)
UNPAIRED = Wording(
    en="its brackets or comments do not pair up (line {line})",
    zh="括号或注释不配对（第 {line} 行）",
)
NOT_YAML = Wording(en="it does not parse as YAML (line {line})", zh="无法按 YAML 解析（第 {line} 行）")
CONFLICT = Wording(
    en="it has a merge conflict's markers (line {line})", zh="存在未解决的合并冲突标记（第 {line} 行）"
)
NOT_OPS = Wording(en="it is not a list of ops", zh="其内容不是算子列表")
BEFORE = Wording(en="before the change, {reason}", zh="修改前的版本：{reason}")

_PYTHON_SUFFIXES = (".py", ".pyi")
_YAML_SUFFIXES = (".yaml", ".yml")
_CPP_SUFFIXES = (*CPP_SUFFIXES, ".c", ".cpp", ".hpp", ".xpu")
_CONFLICT = re.compile(r"^<{7} ", re.MULTILINE)
_FOLDERS_OF_OP_YAML = ("paddle/", "tester/")  # Other YAML may be a template.


def file_gap(error: Unreadable) -> Gap:
    owner = Owner.OPWARDEN if error.reason.wording is NOT_IN_CLONE else Owner.PULL
    return Gap(Scope.FILE, error.reason, owner, error.path, is_blocking=_is_for_rules(error.path))


def unread_files(change: Change) -> Iterator[Gap]:
    for path, reason in change.unread.items():
        yield file_gap(Unreadable(path, reason))
    if has_too_many_lines(change):
        yield Gap(Scope.FILE, TOO_MANY_LINES(limit=MAX_CHANGED_LINES), Owner.PULL, FULL_SET)
    for path in unread_lists(change):
        if path not in change.unread:
            yield file_gap(Unreadable(path, NOT_TEXT()))
    for file in change.files.values():
        if _is_for_rules(file.path) and not file.is_deleted:
            try:
                _check_file(change, file)
            except Unreadable as error:
                yield file_gap(error)


def _is_for_rules(path: str) -> bool:
    """Whether some rule would read the file. None reads a picture or a manual, for example."""
    is_list = path.startswith("test/white_list/") or is_config_list(path)
    return is_list or path.endswith((*_PYTHON_SUFFIXES, *_YAML_SUFFIXES, *_CPP_SUFFIXES))


def _check_file(change: Change, file: FileChange) -> None:
    """Raises `Unreadable`."""
    path = file.path
    if is_config_list(path):  # It may be huge, and the diff has all that is read of it.
        _check_encoding(change.head, path, file.added.values())
        return
    text = _read(change.head, path)
    if marker := _CONFLICT.search(text):
        raise Unreadable(path, CONFLICT(line=text.count("\n", 0, marker.start()) + 1))
    if path.endswith(_CPP_SUFFIXES):  # A compiler takes comments in any encoding.
        _check_brackets(change, file)
    else:
        _check_encoding(change.head, path, [text])
    if path.endswith(_PYTHON_SUFFIXES):
        _check_statements(change.head, file)
    try:
        _read(change.base, file.old_path)
    except Unreadable as error:
        raise Unreadable(path, BEFORE(reason=error.reason)) from error


def _read(tree: Tree, path: str) -> str:
    text = tree.read(path, MAX_SOURCE_BYTES)
    if path.endswith(_PYTHON_SUFFIXES):
        module_at(tree, path)
    elif path.endswith(_YAML_SUFFIXES) and path.startswith(_FOLDERS_OF_OP_YAML):
        _check_yaml(path, yaml_text(tree, path))
    return text


def _check_encoding(tree: Tree, path: str, texts: Iterable[str]) -> None:
    """Raises `Unreadable` for another encoding, such as GBK.

    U+FFFD alone is no proof, since a UTF-8 file may hold that character.
    """
    if any("\ufffd" in text for text in texts) and not tree.is_utf8(path):
        raise Unreadable(path, NOT_TEXT())


def _check_brackets(change: Change, file: FileChange) -> None:
    """A file may never have paired up, where a macro opens what it closes."""
    line = unpaired_line(change.head.read(file.path))
    if line and not unpaired_line(change.base.read(file.old_path)):
        raise Unreadable(file.path, UNPAIRED(line=line))


def _check_statements(tree: Tree, file: FileChange) -> None:
    """Some mistakes get past the parser, such as `return` outside a function."""
    edited = [each for each in module_at(tree, file.path).body if file.edits_within(span(each))]
    try:
        with warnings.catch_warnings(action="ignore"):
            compile(ast.Module(edited, []), file.path, "exec", dont_inherit=True)  # It is never run.
    except (SyntaxError, RecursionError) as error:
        raise Unreadable(file.path, NOT_PYTHON(line=getattr(error, "lineno", None) or 1)) from error


def _check_yaml(path: str, text: str) -> None:
    try:
        events = list(yaml.parse(text, yaml.CSafeLoader))
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        raise Unreadable(path, NOT_YAML(line=mark.line + 1 if mark else 1)) from error
    top = events[2:3]  # After the starts of the stream and the document.
    if is_op_file(path) and top and not isinstance(top[0], yaml.SequenceStartEvent):
        raise Unreadable(path, NOT_OPS())
