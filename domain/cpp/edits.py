"""The C++ functions that a change adds or edits."""

from contextlib import suppress
from dataclasses import dataclass

from tree_sitter import Node

from domain.changes.change import Change
from domain.common.memo import memoized
from domain.cpp import syntax
from domain.cpp.functions import CPP_SUFFIXES, Function
from domain.cpp.macros import expanded_functions_in
from domain.source.diff import FileChange
from domain.source.tree import Tree, Unreadable

KERNELS = "paddle/phi/kernels/"
INFERMETA = "paddle/phi/infermeta/"
SYMBOLIC_SHAPE = "paddle/fluid/pir/dialect/operator/interface/infer_symbolic_shape/"

Overloads = dict[str, list[Function]]


@dataclass(frozen=True, eq=False)
class FunctionEdit:
    change: Change
    file: FileChange
    function: Function
    before: tuple[Function, ...]  # Its overloads at base, in whichever changed file they were.
    overloads: tuple[Function, ...]  # At head, itself among them.

    @property
    def is_new(self) -> bool:
        return not self.before

    def adds(self, node: Node) -> bool:
        """Whether a line of the node is added, and the function did not have the same code before."""
        if not any(line in self.file.added for line in syntax.line_span(node)):
            return False
        code = syntax.squeezed(node)
        return sum(old.code.count(code) for old in self.before) < sum(
            overload.code.count(code) for overload in self.overloads
        )

    def introduces(self, node: Node) -> bool:
        """Like `adds`, but not for code that came from another function or file."""
        return self.adds(node) and syntax.squeezed(node) not in removed_code(self.change)

    def line_near(self, old_line: int) -> int:
        """The start of the function's hunk that lies nearest to where some old code was."""
        lines = self.function.lines
        near = lines.start + old_line - self.before[0].line
        starts = (hunk.start for hunk in self.file.hunks if hunk.start in lines)
        return min(starts, key=lambda start: abs(start - near), default=lines.start)


def edited_functions(change: Change, *folders: str) -> list[FunctionEdit]:
    """The edited functions in these folders, except those that a macro writes."""
    return [e for e in _edits(change) if e.file.path.startswith(folders) and not e.function.macro_line]


def edited_kernels(change: Change) -> list[FunctionEdit]:
    """Kernels and their helpers, also those that a macro writes."""
    return [edit for edit in _edits(change) if edit.file.path.startswith(KERNELS)]


def infermeta_edits(change: Change) -> list[FunctionEdit]:
    """The edits of InferMeta functions, without their helpers and the SPMD rules beside them."""
    edits = edited_functions(change, INFERMETA)
    return [edit for edit in edits if any("MetaTensor" in output.type for output in edit.function.outputs)]


@memoized
def removed_code(change: Change) -> str:
    """All that the change takes out of C++ files, squeezed, to tell moved code from new."""
    files = change.files_like(*(f"*{suffix}" for suffix in CPP_SUFFIXES))
    return "".join(syntax.squeeze(line) for file in files for line in file.removed.values())


@memoized
def _edits(change: Change) -> list[FunctionEdit]:
    versions: list[tuple[FileChange, Overloads, Overloads]] = []
    for file in change.files_like(f"{KERNELS}*", f"{INFERMETA}*", f"{SYMBOLIC_SHAPE}*"):
        if file.path.endswith(CPP_SUFFIXES):
            with suppress(Unreadable):
                versions.append((file, _by_key(change.base, file.old_path), _by_key(change.head, file.path)))
    moved: Overloads = {}
    for _, old, new in versions:
        for key in old.keys() - new.keys():
            moved.setdefault(key, []).extend(old[key])
    edits = []
    for file, old, new in versions:
        for function in expanded_functions_in(change.head, file.path):
            before = old.get(function.key) or moved.get(function.key, [])
            is_touched = file.edits_within(function.lines) or function.macro_line in file.added
            if is_touched and all(function.code != twin.code for twin in before):
                edits.append(FunctionEdit(change, file, function, tuple(before), tuple(new[function.key])))
    return edits


def _by_key(tree: Tree, path: str) -> Overloads:
    found: Overloads = {}
    for function in expanded_functions_in(tree, path):
        found.setdefault(function.key, []).append(function)
    return found
