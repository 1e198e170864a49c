"""The rules that ask for tests."""

import pytest

from domain.results.coverage import Coverage, MeasuredLine
from domain.results.fixes import OfferedTest, Trait
from domain.results.steps import CoverageResult
from rules.sample_tree import SAMPLE_TREE
from tests.support.reviewing import english, findings_of

FORWARD = """\
--- paddle/phi/kernels/impl/mv_kernel_impl.h
   dev_ctx.template Alloc<T>(out);
+  if (x.numel() == 0 || vec.numel() == 0) {
+    Full<T, Context>(dev_ctx, out->dims(), 0, out);
+    return;
+  }
"""
BACKWARD = """\
--- paddle/phi/kernels/cpu/mv_grad_kernel.cc
   if (dvec) dev_ctx.template Alloc<T>(dvec);
+  if (x.numel() == 0) {
+    if (dx) Full<T, Context>(dev_ctx, dx->dims(), 0, dx);
+    if (dvec) Full<T, Context>(dev_ctx, dvec->dims(), 0, dvec);
+    return;
+  }
"""


def added_test(source):
    return "--- test/legacy_test/test_mv_op.py\n" + "".join(f"+{line}\n" for line in source.splitlines())


def shapes(x, vec, more=""):
    body = f"    def init_shape(self):\n        self.x_shape = {x}\n        self.vec_shape = {vec}\n{more}"
    return added_test(f"class TestMvOp_ZeroSize(TestMvOp):\n{body}")


def api_test(assertion):
    return added_test(
        "class TestApi(unittest.TestCase):\n    def test(self):\n"
        "        x, vec = paddle.ones([0, 3]), paddle.ones([3])\n"
        f"        paddle.mv(x, vec).backward()\n        np.testing.assert_equal({assertion})"
    )


def found(rule, diff, given=SAMPLE_TREE, **example):
    return findings_of(rule, diff, given=given, **example)


@pytest.mark.parametrize(
    "branch",
    [
        FORWARD,
        FORWARD + BACKWARD,
        FORWARD + shapes("()", "()"),
        "--- paddle/phi/infermeta/binary.cc\n+  if (product(x.dims()) == 0) Log();\n   out->set_dtype(x.dtype());",
        "--- python/paddle/tensor/linalg.py\n+    if 0 in x.shape:\n+        log()\n     return _C_ops.mv(x, vec)",
    ],
    ids=["kernel", "two kernels", "rank 0", "infermeta", "python"],
)
def test_an_untested_branch_is_reported_once_for_its_op(branch):
    (finding,) = found("zero-size-untested", branch)
    assert "`mv`" in english(finding)
    assert "0" in finding.code


def test_a_branch_in_a_wrapper_asks_for_a_test_of_the_wrapper_and_not_of_its_op():
    linalg = "python/paddle/tensor/linalg.py"
    tree = SAMPLE_TREE | {
        linalg: SAMPLE_TREE[linalg]
        + "\n\ndef row_dot(x, y):\n    y = y.flatten()\n    return _C_ops.mv(x, y)\n",
        "python/paddle/__init__.py": "from .tensor.linalg import mv, row_dot\n__all__ = ['mv', 'row_dot']\n",
    }
    branch = f"--- {linalg}\n+    if 0 in x.shape:\n+        return x.sum(1)\n     y = y.flatten()"
    (finding,) = findings_of("zero-size-untested", branch, given=tree)
    assert "`paddle.row_dot`" in english(finding)
    assert "test_mv_op" not in english(finding)


@pytest.mark.parametrize(
    "test", [shapes("SHAPES[0]", "SHAPES[1]"), api_test("1, 1")], ids=["unresolved", "api"]
)
def test_a_branch_that_may_be_tested_is_not_reported(test):
    assert found("zero-size-untested", FORWARD + test) == []


def test_renaming_inside_an_old_guard_asks_for_nothing():
    header = "paddle/phi/kernels/impl/mv_kernel_impl.h"
    tree = SAMPLE_TREE | {
        header: SAMPLE_TREE[header].replace("  Matrix", "  if (x.numel() == 0) return;\n  Matrix")
    }
    diff = f"--- {header}\n-  if (x.numel() == 0) return;\n+  auto n = x.numel();\n+  if (n == 0) return;"
    assert found("zero-size-untested", diff, tree) == []


def test_from_source_alone_the_case_is_described_and_no_test_is_offered():
    (finding,) = found("zero-size-untested", FORWARD.replace("x.numel() == 0 || ", ""))

    assert "Add a case to `test/legacy_test/test_mv_op.py` in which `vec` is empty." in english(finding)
    assert (finding.snippet, finding.fix) == (None, None)


def test_a_test_that_is_skipped_without_cuda_covers_only_code_for_a_gpu():
    skipped = added_test(
        "@unittest.skipIf(not core.is_compiled_with_cuda() or not bf16(), 'no CUDA')\n"
        "class TestBF16(TestMvOp):\n    pass\n"
        "class TestEmpty(TestBF16):\n    def init_shape(self):\n        self.x_shape, self.vec_shape = (0, 3), (3,)"
    )
    on_gpu = BACKWARD.replace("cpu/mv_grad_kernel.cc", "gpu/mv_grad_kernel.cu")

    assert len(found("zero-size-untested", FORWARD + skipped)) == 1
    assert found("zero-size-untested", on_gpu + skipped) == []


def offering(**fields):
    test = {
        "config": "",
        "path": "test/legacy_test/test_mv_op.py",
        "code": "class TestMv_ZeroSize(unittest.TestCase):\n    pass\n",
        "fails_on_base": True,
        "reached": {"paddle/phi/kernels/impl/mv_kernel_impl.h": (9,)},
    }
    return (CoverageResult(coverage=Coverage(), offered_tests=(OfferedTest(**test | fields),)),)


@pytest.mark.parametrize("fails_on_base", [True, False])
def test_a_test_that_has_run_is_offered_as_a_patch_and_confirmed_only_if_base_fails_it(fails_on_base):
    (finding,) = found("zero-size-untested", FORWARD, results=offering(fails_on_base=fails_on_base))

    assert ("confirmed" in english(finding), finding.fix.is_confirmed) == (fails_on_base, fails_on_base)
    assert "+import unittest\n+import paddle\n" in finding.fix.patch
    assert "+class TestMv_ZeroSize(unittest.TestCase):\n" in finding.fix.patch


@pytest.mark.parametrize("fields", [{"reached": {}}, {"path": ".github/workflows/test_ci.py"}])
def test_a_test_that_misses_the_branch_or_is_no_test_is_not_offered(fields):
    (finding,) = found("zero-size-untested", FORWARD, results=offering(**fields))

    assert finding.fix is None


@pytest.mark.parametrize(("unchecked", "is_offered"), [("x", True), ("vec", False)])
def test_a_test_is_offered_for_a_fill_only_if_it_checks_that_gradient(unchecked, is_offered):
    reached = {"paddle/phi/kernels/cpu/mv_grad_kernel.cc": tuple(range(30))}
    results = offering(reached=reached, traits=(Trait.FULL_GRADIENT,), unchecked_inputs=(unchecked,))

    (finding,) = found("gradient-fill-untested", BACKWARD + shapes("(5, 0)", "(0,)"), results=results)

    assert (finding.fix is not None) == is_offered


def test_a_branch_that_is_rewritten_to_fill_needs_a_test_and_one_that_is_only_reworded_does_not():
    def untested(before, after):
        path, anchor = "paddle/phi/kernels/impl/mv_kernel_impl.h", "  dev_ctx.template Alloc<T>(out);\n"
        given = SAMPLE_TREE | {path: SAMPLE_TREE[path].replace(anchor, f"{anchor}  {before}\n")}
        return len(findings_of("zero-size-untested", f"--- {path}\n-  {before}\n+  {after}\n", given=given))

    fill = "{ Full<T, Context>(dev_ctx, out->dims(), 0, out); return; }"
    assert untested("if (out->numel() <= 0) return;", f"if (x.numel() == 0) {fill}") == 1
    assert untested(f"if (vec.numel() == 0) {fill}", f"if (x.numel() == 0) {fill}") == 0


def test_the_finding_sits_on_the_fill_that_can_matter():
    (finding,) = found("gradient-fill-untested", BACKWARD + shapes("(5, 0)", "(0,)"))
    assert "dvec->dims()" in finding.code


@pytest.mark.parametrize(
    ("test", "count"),
    [
        (shapes("(0, 9)", "(9,)", "    def test_check_grad(self):\n        pass"), 1),
        (
            shapes("(0, 9)", "(9,)", "    def test_check_grad(self):\n        self.check_grad(['X'], 'Out')"),
            1,
        ),
        (api_test("vec.grad.shape, vec.shape"), 1),
        (api_test("vec.grad.numpy(), np.zeros([3])"), 0),
        (shapes("(0, 9)", "vector_shape()"), 0),
    ],
    ids=["check turned off", "other input", "shape only", "by value", "unresolved"],
)
def test_a_fill_needs_its_gradient_checked_by_value(test, count):
    assert len(found("gradient-fill-untested", BACKWARD + test)) == count


def test_a_filled_output_needs_a_case_in_which_it_is_not_empty():
    matrices = added_test(
        "class TestEmpty(TestMvOp):\n    def setUp(self):\n        self.op_type = 'mv'\n"
        "        self.inputs = {'X': np.ones((0, 4)), 'Vec': np.ones((4,))}\n"
        "        self.outputs = {'Out': np.zeros((0,))}"
    )
    (finding,) = found("empty-case-missing", FORWARD + matrices)
    assert english(finding).endswith("Add a case with an empty input with a non-empty output.")


def test_an_op_that_needs_equal_shapes_is_not_asked_to_mix_them():
    path = "paddle/phi/infermeta/binary.cc"
    equal = SAMPLE_TREE[path].replace("x.dims()[1], vec.dims()[0]", "x.dims(), vec.dims()")
    for rule in ("empty-case-missing", "gradient-fill-untested"):
        assert found(rule, FORWARD + BACKWARD + shapes("(0,)", "(0,)"), SAMPLE_TREE | {path: equal}) == []


def all_tested(path):
    lines = tuple(MeasuredLine(f"paddle/phi/kernels/{path}", line, True) for line in range(1, 20))
    return (CoverageResult(coverage=Coverage(lines)),)


def test_a_fill_that_runs_only_for_empty_gradients_stays_untested():
    diff = BACKWARD + shapes("(5, 0)", "(0,)")
    (finding,) = found("gradient-fill-untested", diff, results=all_tested("cpu/mv_grad_kernel.cc"))
    assert finding.severity == "warning"


def test_a_withdrawn_warning_leaves_a_note_with_the_reason():
    (finding,) = found("zero-size-untested", FORWARD, results=all_tested("impl/mv_kernel_impl.h"))
    assert finding.severity == "note"
    assert english(finding) == "A run withdraws the warning here: a test does reach these lines."
