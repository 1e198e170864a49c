"""The functions that a C++ or CUDA file defines, with their parameters and local variables."""

import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from tree_sitter import Node

from domain.common.memo import Memoizing, memoized
from domain.cpp import syntax
from domain.cpp.comments import without_comments
from domain.cpp.syntax import child, parts, text
from domain.source.corpus import MAX_SOURCE_BYTES, Corpus
from domain.source.tree import Tree

CPP_SUFFIXES = (".h", ".cc", ".cu", ".cuh", ".kps")

_TENSOR = re.compile(r"\b(?:Dense|Meta|Sparse\w+)?Tensor\b|\bSelectedRows\b")
_SCOPES = ("compound_statement", "for_statement", "for_range_loop")
_TOP_LEVEL_FUNCTION = re.compile(r"^\w[\w:<>*& ]*(?: |\n *)(\w+)\([^;{]*\{", re.MULTILINE)
_CLASSES = ("struct_specifier", "class_specifier")


@dataclass(frozen=True)
class Variable:
    name: str
    type: str  # With any `*` or `&`.
    position: int
    value: Node | None = None
    is_element_of_value: bool = False  # The variable of a range-based `for`.
    declarator: Node | None = None
    scope_end: int = sys.maxsize

    @property
    def is_tensor(self) -> bool:
        return bool(_TENSOR.search(self.type))

    @property
    def is_list(self) -> bool:
        return "vector" in self.type

    @property
    def is_output(self) -> bool:
        return self.is_tensor and "*" in self.type and not re.search(r"\bconst [\w:]+ ?\*", self.type)


class Function(Memoizing):
    def __init__(self, path: str, name: str, owner: str, node: Node) -> None:
        super().__init__()
        self.path = path
        self.name = name
        self.owner = owner  # The class or functor that it belongs to, if any.
        self.node = node
        self.macro_line: int | None = None  # For one that a macro writes, where the macro is used.

    @property
    def key(self) -> str:
        return f"{self.owner}::{self.name}"

    @property
    def used_as(self) -> str:
        """The word by which other code reaches it."""
        return self.owner or self.name

    @property
    def line(self) -> int:
        return syntax.first_line(self.node)

    @property
    def lines(self) -> range:
        return syntax.line_span(self.node)

    @property
    def body(self) -> Node | None:
        return child(self.node, "body")

    @property
    def is_on_device(self) -> bool:
        return bool(re.search(r"__(global|device)__", text(self.node).partition("(")[0]))

    @cached_property
    def words(self) -> frozenset[str]:
        names = syntax.find(
            self.body, "identifier", "type_identifier", "namespace_identifier", "field_identifier"
        )
        return frozenset(map(text, names))

    @cached_property
    def code(self) -> str:
        return syntax.squeezed(self.node)

    @cached_property
    def calls(self) -> list[Node]:
        return list(syntax.calls(self.body))

    @cached_property
    def parameters(self) -> list[Variable]:
        signature = next(syntax.find(child(self.node, "declarator"), "parameter_list"), None)
        return [_variable(part, child(part, "declarator")) for part in parts(signature)]

    @cached_property
    def locals(self) -> list[Variable]:
        return list(_locals(self.body))

    @property
    def inputs(self) -> list[Variable]:
        return [parameter for parameter in self.parameters if parameter.is_tensor and not parameter.is_output]

    @property
    def outputs(self) -> list[Variable]:
        return [parameter for parameter in self.parameters if parameter.is_output]

    @cached_property
    def lists(self) -> frozenset[str]:
        return frozenset(parameter.name for parameter in self.parameters if parameter.is_list)

    @cached_property
    def is_infermeta(self) -> bool:
        return any("MetaTensor" in parameter.type for parameter in self.parameters)

    @property
    def returns_bool(self) -> bool:
        return text(child(self.node, "type")) == "bool"

    def accepts(self, count: int) -> bool:
        """Whether it can be called with this many arguments."""
        defaults = syntax.find(child(self.node, "declarator"), "optional_parameter_declaration")
        return len(self.parameters) - len(list(defaults)) <= count <= len(self.parameters)

    def name_called(self, call: Node) -> str:
        """A function's name, or the class of a functor, whatever its object is called."""
        target = child(call, "function")
        functor = self.variable(target) if target else None
        if functor and functor.value and functor.value.type == "call_expression":
            return syntax.callee(functor.value)
        if functor:
            return functor.type.partition("<")[0].rpartition("::")[2].removeprefix("const ").strip()
        return syntax.callee(target if target and target.type == "call_expression" else call)

    def variable(self, use: Node) -> Variable | None:
        """The declaration that an identifier refers to: the nearest one above it that is still in scope."""
        declared = self._variables.get(text(use), [])
        return next((v for v in reversed(declared) if v.position <= use.start_byte < v.scope_end), None)

    @cached_property
    def assignments(self) -> dict[str, list[Node]]:
        """By the variable that is assigned, whole or in part."""
        found = defaultdict(list)
        for assignment in syntax.find(self.body, "assignment_expression"):
            found[text(next(syntax.find(assignment, "identifier"), None))].append(assignment)
        return dict(found)

    @cached_property
    def _variables(self) -> dict[str, list[Variable]]:
        found = defaultdict(list)
        for variable in (*self.parameters, *self.locals):
            found[variable.name].append(variable)
        return dict(found)


@memoized
def functions_in(tree: Tree, path: str) -> list[Function]:
    """Macros leave errors in a fifth of Paddle's kernel files; the functions around them still parse."""
    return functions_of(path, tree.read(path, MAX_SOURCE_BYTES))


class Excerpts:
    """The top-level functions of a file that holds hundreds, each parsed only when it is asked for."""

    def __init__(self, path: str, source: str) -> None:
        self._path = path
        self._source = source = without_comments(source)
        self._starts: dict[str, tuple[int, int]] = {}
        row, position = 0, 0
        for start in _TOP_LEVEL_FUNCTION.finditer(source):
            row, position = row + source.count("\n", position, start.start()), start.start()
            self._starts.setdefault(start[1], (position, row))

    def named(self, name: str) -> list[Function]:
        if name not in self._starts:
            return []
        start, row = self._starts[name]
        end = self._source.find("\n}", start)
        return functions_of(self._path, self._source[start : end + 2 if end > 0 else None], row)


@memoized
def excerpts_in(corpus: Corpus, path: str) -> Excerpts:
    return Excerpts(path, corpus.text(path))


def functions_of(path: str, source: str, first_row: int = 0) -> list[Function]:
    found = []
    pending = [(syntax.parse(source, first_row), "")]
    while pending:
        node, owner = pending.pop()
        if node.type == "function_definition" and (function := _function(path, node, owner)):
            found.append(function)
        else:
            owner = syntax.plain_name(child(node, "name")) if node.type in _CLASSES else owner
            pending += [(part, owner) for part in reversed(node.named_children) if part.child_count]
    return found


def _function(path: str, node: Node, owner: str) -> Function | None:
    signature = next(syntax.find(child(node, "declarator"), "function_declarator"), None)
    name = child(signature, "declarator") if signature else None
    if name is None or child(node, "body") is None:
        return None
    if name.type == "qualified_identifier":
        owner = syntax.plain_name(child(name, "scope"))
    return Function(path, syntax.plain_name(name), owner, node)


def _locals(body: Node | None) -> Iterator[Variable]:
    for node in syntax.find(body, "declaration", "for_range_loop"):
        for declarator in node.children_by_field_name("declarator"):
            yield _variable(node, declarator)


def _variable(declaration: Node, declarator: Node | None) -> Variable:
    is_loop = declaration.type == "for_range_loop"
    value = None
    if is_loop:
        value = child(declaration, "right")
    elif declarator:
        value = child(declarator, "value")
    name = next(syntax.find(declarator, "identifier"), None)
    is_const = any(text(part) == "const" for part in declaration.children)
    marks = "".join(re.findall(r"[*&]", text(declarator).partition(text(name) or "=")[0]))
    type_name = " ".join(text(child(declaration, "type")).split())
    if is_const:
        type_name = f"const {type_name}"
    # A name is in scope only after its initialiser, which may use an outer one of the same spelling.
    position = (value or declarator or declaration).end_byte
    return Variable(
        text(name), type_name + marks, position, value, is_loop, declarator, _scope_end(declaration)
    )


def _scope_end(declaration: Node) -> int:
    scopes = (node for node in (declaration, *syntax.ancestors(declaration)) if node.type in _SCOPES)
    return next((scope.end_byte for scope in scopes), sys.maxsize)
