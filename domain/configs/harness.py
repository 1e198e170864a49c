"""Branches for single APIs in the code that runs every config."""

import ast
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import Enum, auto

from domain.changes.change import Change
from domain.configs.settings import BASE_MODULE
from domain.python.modules import module_at
from domain.source.tree import Tree, Unreadable

ENGINE_MODULES = ("tester/accuracy*.py", "tester/paddle_only.py", BASE_MODULE)
TORCH_SIDE = (
    "tester/paddle_to_torch/*",
    "tester/api_config/config_analyzer.py",
    "tester/*input_generation/*",
    *ENGINE_MODULES,
)

_ARGUMENTS = re.compile(r"(?:paddle|torch)_(?:merged_)?(?:kw)?args(?:_dict|_config)?|exec_locals")
_RESULTS = re.compile(r"(paddle|torch)_(outputs?|out_grads?|grads?|results?)")
# What brings two equally right answers, such as eigenvectors of either sign, into one form.
_NORMALISES = re.compile(r"abs|sign|(arg)?sort(ed)?|norm|matmul|dot|conj|tri[ul]|gather|take\w*|contiguous")


class Effect(Enum):
    SETS_ARGUMENT = auto()
    SEEDS = auto()
    EDITS_RESULT = auto()
    RELAXES_CHECK = auto()


@dataclass(frozen=True)
class ApiBranch:
    path: str
    line: int
    apis: tuple[str, ...]
    effect: Effect


def mends_torch_side(change: Change) -> bool:
    """Whether the change alters what torch is given, and so may end a failure in torch."""
    return bool(change.files_like(*TORCH_SIDE))


def added_api_branches(change: Change) -> Iterator[ApiBranch]:
    """The harness's new branches for single APIs.

    A branch is new for an API that now has more branches of that effect than it had.
    """
    had: Counter[tuple[str, Effect]] = Counter()
    branches: list[ApiBranch] = []
    for file in change.files_like(*ENGINE_MODULES):
        with suppress(Unreadable):
            before, after = _api_branches(change.base, file.old_path), _api_branches(change.head, file.path)
            had.update((api, branch.effect) for branch in before for api in branch.apis)
            branches += after
    for branch in sorted(branches, key=lambda branch: branch.line in change.added_to(branch.path)):
        had.subtract((api, branch.effect) for api in branch.apis)
        if apis := tuple(api for api in branch.apis if had[api, branch.effect] < 0):
            yield replace(branch, apis=apis)


def _api_branches(tree: Tree, path: str) -> list[ApiBranch]:
    nodes = list(ast.walk(module_at(tree, path)))
    copies = (node for node in nodes if isinstance(node, ast.Assign) and _name(node.value) == "api_name")
    names = {"api_name", *(_name(copy.targets[0]) for copy in copies)} - {""}
    branches = []
    for node in nodes:
        if isinstance(node, ast.If):
            for side, block in ((True, node.body), (False, node.orelse)):
                apis = tuple(dict.fromkeys(_apis_leading_to(side, node.test, names)))
                if apis and (effect := _effect_of(block)):
                    branches.append(ApiBranch(path, node.lineno, apis, effect))
    return branches


def _apis_leading_to(side: bool, test: ast.expr, names: set[str]) -> Iterator[str]:
    match test:
        case ast.BoolOp(values=operands):
            for operand in operands:
                yield from _apis_leading_to(side, operand, names)
        case ast.UnaryOp(op=ast.Not(), operand=operand):
            yield from _apis_leading_to(not side, operand, names)
        case _ if any(_name(part) in names for part in ast.walk(test)):
            is_negative = isinstance(test, ast.Compare) and isinstance(test.ops[0], ast.NotEq | ast.NotIn)
            constants = (part.value for part in ast.walk(test) if isinstance(part, ast.Constant))
            if side != is_negative:
                yield from (name for name in constants if isinstance(name, str) and _is_api(name))


def _is_api(name: str) -> bool:
    """False for a prefix or suffix that matches a whole family, such as `paddle.Tensor.` or `_`."""
    return bool(name.strip("_")) and not name.endswith(".")


def _effect_of(block: list[ast.stmt]) -> Effect | None:
    """None where it only prepares input data, or tidies results that are not unique."""
    nodes = [node for statement in block for node in ast.walk(statement)]
    if any(_sets_argument(node) for node in nodes if isinstance(node, ast.stmt)):
        return Effect.SETS_ARGUMENT
    if any(isinstance(node, ast.Call) and _name(node.func) in ("seed", "manual_seed") for node in nodes):
        return Effect.SEEDS
    if _edits_result(nodes):
        return Effect.EDITS_RESULT
    return Effect.RELAXES_CHECK if any(map(_relaxes_check, nodes)) else None


def _sets_argument(statement: ast.stmt) -> bool:
    """Input data is made by a call or by arithmetic. A constant or a copy is a choice of argument."""
    match statement:
        case ast.Assign([ast.Subscript(arguments)], value):
            is_data = any(isinstance(part, ast.Call | ast.BinOp) for part in ast.walk(value))
            return not is_data and bool(_ARGUMENTS.fullmatch(_name(arguments)))
        case ast.Expr(
            ast.Call(ast.Attribute(arguments, "pop" | "update" | "setdefault" | "append" | "insert"))
        ):
            return bool(_ARGUMENTS.fullmatch(_name(arguments)))
        case ast.Delete([ast.Subscript(arguments)]):
            return bool(_ARGUMENTS.fullmatch(_name(arguments)))
    return False


def _edits_result(nodes: list[ast.AST]) -> bool:
    written = (node for node in nodes if isinstance(getattr(node, "ctx", None), ast.Store | ast.Del))
    names = (_name(node.value if isinstance(node, ast.Subscript) else node) for node in written)
    results = [found for name in names if (found := _RESULTS.fullmatch(name))]
    calls = [_name(node.func) for node in nodes if isinstance(node, ast.Call)]
    if not results or any(map(_NORMALISES.fullmatch, calls)):
        return False
    # Both sides keep the same outputs, as where indices may differ between equal values.
    is_even_cut = {found[1] for found in results} == {"paddle", "torch"} and not calls
    return not is_even_cut or any("grad" in found[2] for found in results)


def _relaxes_check(node: ast.AST) -> bool:
    match node:
        case ast.Return(value=None | ast.Constant()):
            return True
        case ast.Name(ctx=ast.Store()) | ast.Attribute(ctx=ast.Store()):
            return _name(node) in ("atol", "rtol")
    return False


def _name(node: ast.AST) -> str:
    return node.attr if isinstance(node, ast.Attribute) else node.id if isinstance(node, ast.Name) else ""
