"""An op's symbolic-shape function, which repeats InferMeta for the compiler."""

from domain.common.memo import memoized
from domain.cpp.edits import SYMBOLIC_SHAPE
from domain.cpp.functions import Function, excerpts_in
from domain.ops.definitions import Op, all_ops
from domain.source.corpus import Corpus
from domain.source.tree import Tree

SUFFIX = "InferSymbolicShape"


def class_name(op_name: str) -> str:
    """The C++ class that PIR generates: `CAllreduceSum_Op` for `c_allreduce_sum_`."""
    words = "".join(word.capitalize() for word in op_name.split("_"))
    return f"{words}_Op" if op_name.endswith("_") else f"{words}Op"


@memoized
def _sources(tree: Tree) -> Corpus:
    return Corpus(tree, (SYMBOLIC_SHAPE,), (".cc",))


def symbolic_function(op: Op) -> Function | None:
    corpus, name = _sources(op.tree), class_name(op.key) + SUFFIX
    found = (excerpts_in(corpus, path).named(name) for path in corpus.mentioning(name))
    return next((functions[0] for functions in found if functions), None)


def ops_of(tree: Tree, function: Function) -> list[Op]:
    return [op for op in all_ops(tree) if not op.prefix and class_name(op.key) + SUFFIX == function.name][:1]


def has_symbolic_shape(op: Op) -> bool:
    """Whether a function defines it, or a macro does, as for ops whose result has the operand's shape."""
    stem = class_name(op.key).removesuffix("Op")
    corpus = _sources(op.tree)
    by_macro = any(f"({stem})" in corpus.text(path) for path in corpus.mentioning(stem))
    return by_macro or symbolic_function(op) is not None
