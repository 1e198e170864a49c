"""Renaming, commenting, reformatting, and flipping a condition with its branches change no finding."""

import ast
import random
import re
from collections import Counter
from dataclasses import dataclass, replace
from fnmatch import fnmatch
from functools import cache

import pytest

from domain.changes.change import Change
from domain.changes.example import Example, commit_history
from domain.cpp.edits import KERNELS
from domain.cpp.functions import CPP_SUFFIXES, functions_of
from domain.source.repository import Repository
from rules.catalogue import all_rules
from rules.engine import review
from tests.support import paddle_releases
from tests.support.rewrites import cpp, lists, python
from tests.support.rewrites.choices import Choices

SEEDS = (0, 1)

CPP = [f"*{suffix}" for suffix in CPP_SUFFIXES]
# In the order in which they are applied, each with the files that it is for.
REWRITES = {
    "rename": [(CPP, cpp.rename), (["*.py"], python.rename)],
    "flip": [(CPP, cpp.flip), (["*.py"], python.flip)],
    "reformat": [
        (CPP, cpp.reformat),
        (["*.py"], python.reformat),
        (["*.yaml"], lists.reformat_yaml),
        (["*.txt"], lists.reformat_configs),
        (["*_list"], lists.space_out),
    ],
    "comment": [(CPP, cpp.comment), (["*.py"], python.comment), (["*.yaml"], lists.comment_yaml)],
}


@dataclass(frozen=True)
class Pull:
    before: dict[str, str]
    after: dict[str, str]
    about: Example  # For its title, description and results.

    def rewritten(self, kinds, seed):
        before, after = (rewritten(tree, kinds, seed) for tree in (self.before, self.after))
        return replace(self, before=before, after=after)


def rewritten(tree, kinds, seed):
    return {path: rewritten_file(path, source, kinds, seed) for path, source in tree.items()}


@cache
def rewritten_file(path, source, kinds, seed):
    for kind in kinds:
        for patterns, rewrite in REWRITES[kind]:
            if source and any(fnmatch(path, pattern) for pattern in patterns):
                source = rewrite(source, Choices(seed))
    return source


def function_at(path, source, line):
    """A place that survives the rewrites, as a line's number does not."""
    if path.endswith(CPP_SUFFIXES):
        return next((function.key for function in functions_of(path, source) if line in function.lines), "")
    scopes = ast.walk(ast.parse(source)) if path.endswith(".py") and line else ()
    named = (node for node in scopes if isinstance(node, ast.FunctionDef | ast.ClassDef))
    return ".".join(node.name for node in named if node.lineno <= line <= node.end_lineno)


@pytest.fixture
def outcome(tmp_path_factory):
    def of(pull):
        folder = tmp_path_factory.mktemp("pull")
        commit_history(folder, pull.before, pull.after, is_bare=True)
        with Repository(folder) as repository:
            change = Change.between(repository, "HEAD~", "HEAD", pull.about.title, pull.about.body)
            result = review(change, pull.about.observations)
        found = Counter(
            (f.rule, str(f.severity), f.path, function_at(f.path, pull.after.get(f.path, ""), f.line))
            for f in result.findings
        )
        return found + Counter(("gap", str(gap.scope), gap.subject) for gap in result.source_gaps)

    return of


def assert_unmoved(outcome, expected, variant, kinds=tuple(REWRITES)):
    """All the rewrites are tried at once, and one by one only to explain a failure."""
    for seed in SEEDS:
        if outcome(variant(kinds, seed)) != expected:
            for some in (*((kind,) for kind in kinds), kinds):
                found = outcome(variant(some, seed))
                lost, gained = list(expected - found), list(found - expected)
                assert found == expected, f"{' and '.join(some)}, seed {seed}: {lost=} {gained=}"


EXAMPLES = {
    f"{rule.id}-{name}": example
    for rule in all_rules().values()
    for name, example in (("bad", rule.bad), ("good", rule.good))
}


@pytest.mark.parametrize("example", EXAMPLES.values(), ids=EXAMPLES)
def test_on_every_rules_examples(outcome, example):
    pull = Pull(*example.trees(), example)
    # A run's results name lines, and only renaming leaves C++ lines where they are.
    kinds = ("rename",) if example.results else tuple(REWRITES)
    assert_unmoved(outcome, outcome(pull), pull.rewritten, kinds)


@cache
def kernel_headers(version):
    return {path: text for path, text in paddle_releases.headers(version).items() if path.startswith(KERNELS)}


def headers(version, paths):
    """With a registration and an op for each kernel, since a wheel ships neither."""
    tree = {path: kernel_headers(version)[path] for path in paths}
    ops = ""
    for path in paths:
        for kernel in functions_of(path, tree[path]):
            if kernel.name.endswith("Kernel") and kernel.outputs:
                op = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", kernel.name.removesuffix("Kernel")).lower()
                registration = f"PD_REGISTER_KERNEL({op}, CPU, ALL_LAYOUT, phi::{kernel.name}, float) {{}}"
                tree[f"paddle/phi/kernels/cpu/{op}_kernel.cc"] = f'#include "{path}"\n{registration}\n'
                inputs = ", ".join(f"Tensor {tensor.name}" for tensor in kernel.inputs)
                outputs = ", ".join(f"Tensor({tensor.name})" for tensor in kernel.outputs)
                ops += (
                    f"- op : {op}\n  args : ({inputs})\n  output : {outputs}\n  kernel :\n    func : {op}\n"
                )
    return tree | {"paddle/phi/ops/yaml/ops.yaml": ops}


def some_headers(count, gaining):
    """Short ones of 3.1.0 that have more of this code than they had in 3.0.0."""
    old, new = (kernel_headers(version) for version in ("3.0.0", "3.1.0"))
    paths = [p for p in sorted(old.keys() & new.keys()) if new[p].count(gaining) > old[p].count(gaining)]
    return random.Random(0).sample([path for path in paths if new[path].count("\n") < 300], count)


def zero_size_fixes():
    paths = some_headers(16, "numel() == 0")
    return Pull(headers("3.0.0", paths), headers("3.1.0", paths), Example("", "[0-size Tensor] Fix"))


def big_tensor_fixes():
    paths = some_headers(10, "int64_t")
    return Pull(headers("3.0.0", paths), headers("3.1.0", paths), Example("", "[Big Tensor] Fix"))


def new_kernels():
    return Pull({}, headers("3.0.0", some_headers(10, "int64_t")), Example("", "[Big Tensor] Add"))


def python_fixes():
    path = "python/paddle/tensor/stat.py"
    before, after = ({path: paddle_releases.source(version, path)} for version in ("3.0.0", "3.1.0"))
    return Pull(before, after, Example("", "[0-size Tensor] Fix"))


@pytest.mark.parametrize("real", [zero_size_fixes, big_tensor_fixes, new_kernels, python_fixes])
def test_on_real_changes(outcome, real):
    pull = real()
    expected = outcome(pull)
    assert any(found[0] != "gap" for found in expected)
    assert_unmoved(outcome, expected, pull.rewritten)


@pytest.mark.parametrize("real", [zero_size_fixes, big_tensor_fixes, python_fixes])
def test_a_pr_that_only_rewrites_gets_no_finding(outcome, real):
    tree = real().after

    def only_rewriting(kinds, seed):
        return Pull(tree, rewritten(tree, kinds, seed), Example("", "Tidy up"))

    assert_unmoved(outcome, Counter(), only_rewriting)
