"""Code gains a branch for empty tensors, and no added or changed test has a 0 in a shape.

Without such a test nothing runs the branch, and the next refactoring can drop it unnoticed. The branch may be in a
kernel, an InferMeta function or a Python API. A test is also asked for when a fill is added to an old branch, or
when a check that rejected empty tensors is removed.

Quiet if a changed test's shapes cannot be worked out. A `ZeroDim` test does not count, because a 0-d tensor has one
element. A test that is skipped without CUDA counts only for code that runs only on a GPU.
"""

from collections.abc import Iterator

from domain.changes.change import Change
from domain.changes.example import Example
from domain.common.wording import Wording
from domain.cpp.edits import KERNELS, infermeta_edits
from domain.ops.empty_tests import OpTests, op_tests
from domain.ops.kernel_guards import added_handling, gains_support, lifted_rejections, shortcut_edits
from domain.ops.reach import kernel_uses, ops_of_api, ops_of_infermeta
from domain.ops.registrations import backend_of
from domain.ops.touched import api_alone
from domain.python.shortcuts import added_branches, line_in
from domain.results.finding import Severity
from rules.rule import Claim, Hit, WantedTest, rule
from rules.sample_tree import SAMPLE_TREE

UNTESTED = Wording(
    en="No added or changed test of {name} runs this branch with a 0 in a shape. {advice}",
    zh="{name} 新增或修改的单测中，没有 shape 含 0 且能执行到此分支的用例。{advice}",
)
NOW_ACCEPTED = Wording(
    en="This now accepts an empty tensor, but no added or changed test of {name} has a 0 in a shape. {advice}",
    zh="此处不再拒绝 0-size，但 {name} 新增或修改的单测中没有 shape 含 0 的用例。{advice}",
)
ADD_TO = Wording(
    en="Add a case to {path} in which {input} is empty.", zh="请在 {path} 中补充 {input} 为 0-size 的用例。"
)
ADD_ANY = Wording(en="Add a case in which {input} is empty.", zh="请补充 {input} 为 0-size 的用例。")
AN_INPUT = Wording(en="an input", zh="某个输入")

_GUARD = """
    --- paddle/phi/kernels/impl/mv_kernel_impl.h
       dev_ctx.template Alloc<T>(out);
    +  if (out->numel() == 0) return;
    """
BAD = Example(_GUARD, given=SAMPLE_TREE)
GOOD = Example(
    _GUARD
    + """--- test/legacy_test/test_mv_op.py
    +class TestMvOp_ZeroSize(TestMvOp):
    +    def init_shape(self):
    +        self.x_shape = (0, 100)
    +        self.vec_shape = (100,)
    """,
    given=SAMPLE_TREE,
)


@rule("zero-size-untested", Severity.WARNING, bad=BAD, good=GOOD)
def check(change: Change) -> Iterator[Hit]:
    reported: set[str] = set()
    tested = {(kernel.path, kernel.guard.line): kernel.tested_inputs for kernel in added_handling(change)}
    lifted = {(edit.file.path, line) for edit, line in lifted_rejections(change)}
    for (path, line, branch), suites in _branches(change).items():
        # One test is enough for a helper that several ops share.
        edited = (
            test for tests in suites for test in tests.edited if _is_for_gpu(path) or not test.needs_gpu
        )
        if any(test.has_empty_array or not test.is_resolved for test in edited):
            continue
        tests = suites[0]
        if tests.name in reported:
            continue
        reported.update(other.name for other in suites)
        inputs = sorted(tested.get((path, line), ()))
        input = inputs[0] if inputs else AN_INPUT()
        advice = ADD_TO(path=tests.paths[0], input=input) if tests.paths else ADD_ANY(input=input)
        yield Hit(
            path,
            line,
            (NOW_ACCEPTED if (path, line) in lifted else UNTESTED)(name=tests.name, advice=advice),
            wanted_test=WantedTest(path, branch),
            claim=Claim(branch),
        )


def _is_for_gpu(path: str) -> bool:
    return path.endswith((".cu", ".cuh", ".cu.h")) or backend_of(path) in ("gpu", "gpudnn", "kps")


def _branches(change: Change) -> dict[tuple[str, int, range], list[OpTests]]:
    """Each new branch's file, condition line and own lines, and the tests of the ops that it serves."""
    found: dict[tuple[str, int, range], list[OpTests]] = {}
    for kernel in sorted(added_handling(change), key=lambda kernel: kernel.op.is_backward):
        place = kernel.path, kernel.guard.line, kernel.guard.branch_lines
        found.setdefault(place, []).append(op_tests(change, kernel.op))
    for edit in infermeta_edits(change):
        if not gains_support(change, edit):
            continue
        for guard in (each.new.guard for each in shortcut_edits(change, edit) if each.is_added):
            found[edit.file.path, guard.line, guard.branch_lines] = [
                op_tests(change, op) for op in ops_of_infermeta(change, edit)
            ]
    for edit, line in lifted_rejections(change):
        ops = (
            [use.op for use in kernel_uses(change.head, edit.function)]
            if edit.file.path.startswith(KERNELS)
            else ops_of_infermeta(change, edit)
        )
        found.setdefault((edit.file.path, line, range(0)), []).extend(op_tests(change, op) for op in ops)
    for new in added_branches(change):
        api, fork = new.api, new.shortcut.fork.place
        if api.before:
            alone = OpTests(change, None, api_alone(change, api).apis)
            suites = [op_tests(change, op) for op in ops_of_api(change, api)]
            if alone.apis:
                suites.append(alone)
            # A test of `matmul` never enters `outer`, so only the API's own tests can be the model.
            suites.sort(key=lambda tests: tests.op is not None and tests.name != api.function.name)
            line = line_in(change, api.path, fork)
            branch = new.shortcut.lines if fork.path == api.path else range(line, line + 1)
            found.setdefault((api.path, line, branch), []).extend(suites)
    return {place: suites for place, suites in found.items() if suites}
