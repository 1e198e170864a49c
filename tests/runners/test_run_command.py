"""`opwarden run` on a clone: the OpTest suite, cases taken from tests, and mistakes in the command."""

import venv

import pytest

from domain.changes.example import Example, commit_history
from rules.sample_tree import SAMPLE_TREE
from tests.support import paddle_releases

LISTED, UNLISTED = "test/legacy_test/test_listed.py", "test/legacy_test/test_unlisted.py"

# Like Paddle's own, it runs a program under PIR only where both flags are set.
OP_TEST = """
import os, unittest, numpy as np, paddle

class OpTest(unittest.TestCase):
    def check(self, op, expected):
        if os.getenv("FLAGS_PIR_OPTEST") and os.getenv("FLAGS_PIR_OPTEST_WHITE_LIST"):
            assert not paddle.in_dynamic_mode()
            with paddle.static.program_guard(paddle.static.Program()):
                (out,) = paddle.static.Executor().run(fetch_list=[op(paddle.full([2], -3.0))])
            np.testing.assert_allclose(out, expected)
"""
TESTS = """
import ctypes, unittest, paddle
from op_test import OpTest

class TestCrash(OpTest):
    def test(self): ctypes.string_at(0)

class TestRight(OpTest):
    def test(self): self.check(paddle.abs, 3)

class TestWrong(OpTest):
    def test(self): self.check(paddle.abs, 4)

class TestRaising(OpTest):
    def test(self): self.check(paddle.linalg.det, 0)

class TestStatic(OpTest):
    def test(self):
        with paddle.pir_utils.OldIrGuard(), paddle.static.program_guard(paddle.static.Program()):
            out = paddle.gather(paddle.zeros([2]), paddle.full([1], 5, "int64"))
            paddle.static.Executor().run(fetch_list=[out])

class TestOrdinary(unittest.TestCase):
    def test(self): pass

@unittest.skip("needs CUDA")
class TestSkipped(TestRight): pass
"""


def test_the_optest_suite_sets_the_flags_from_the_white_list(opwarden_run, tmp_path):
    before = {"test/legacy_test/op_test.py": OP_TEST, LISTED: TESTS}
    before["tools/static_mode_white_list.py"] = "STATIC_MODE_TESTING_LIST = ['test_listed']"
    after = before | {"test/white_list/pir_op_test_white_list": "test_listed\r\n", UNLISTED: TESTS}
    commit_history(tmp_path, before, after)
    run = opwarden_run("--repo", tmp_path, "--base", "HEAD~", "--suite", "optest")

    outcomes = {case["config"]: case.get("reason", case["head"]) for case in run.json["cases"]}
    assert outcomes == {
        **{f"{path}::TestCrash": "crash" for path in (LISTED, UNLISTED)},
        **{f"{path}::TestSkipped": "skipped" for path in (LISTED, UNLISTED)},
        **{f"{UNLISTED}::Test{name}": "no-pir-check" for name in ("Right", "Wrong", "Raising")},
        **{f"{path}::TestStatic": "rejected" for path in (LISTED, UNLISTED)},
        **{f"{path}::TestOrdinary": "pass" for path in (LISTED, UNLISTED)},
        f"{LISTED}::TestRight": "pass",
        f"{LISTED}::TestWrong": "mismatch",
        f"{LISTED}::TestRaising": "rejected",
    }
    messages = [each["message"] for each in run.json["findings"] if "TestStatic" in each["message"]]
    assert "The element of Index" in messages[0].partition("fails: ")[2][:100], (
        "The cause is not hidden behind a stack."
    )
    assert "FLAGS_PIR_OPTEST_WHITE_LIST=True" in run.case(f"{LISTED}::TestWrong")["script"]
    assert run.status == 1


def test_a_run_that_never_reaches_the_changed_kernel_is_no_evidence(opwarden_run, tmp_path):
    """Only the GPU kernel changed. The test cannot be imported, so the case comes from the API's example."""
    diff = "--- paddle/phi/kernels/gpu/mv_grad_kernel.cu\n   if (dx) dev_ctx.template Alloc<T>(dx);\n+  Check(dx);"
    commit_history(tmp_path, *Example(diff, given=SAMPLE_TREE).trees())
    python = paddle_releases.python("3.3.1")
    run = opwarden_run("--repo", tmp_path, "--base", "HEAD~", "--python", python, "--max-cases", "1")
    (case,) = run.cases("paddle.mv")
    assert (case["head"], case["misses_change"]) == ("pass", True)
    assert "Unless you built that from this change, add `--build overlay`" in run.stderr
    assert run.status == 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--cases", "missing.txt"], "missing.txt cannot be read"),
        (["--cases", "x.txt", "--suite", "optest", "--repo", "."], "give no --cases"),
        (["--api", "take", "--python", "/no/python"], "/no/python is not a program"),
        (["--api", "take", "--python", "false"], "could not be imported"),
        (["--api", "take", "--configs", "missing"], "missing is not a folder"),
        (["--api", "take", "--suite", "optest"], "Name the clone with --repo"),
        (["--api", "take", "--harness", "paddleapitest"], "needs --configs to be a PaddleAPITest checkout"),
    ],
)
def test_a_mistake_is_named(opwarden_run, arguments, message):
    run = opwarden_run(*arguments)
    assert message in run.stderr
    assert (run.status, run.stdout) == (2, "")


def test_an_interpreter_without_paddle_is_told_what_to_do(opwarden_run, tmp_path):
    venv.create(tmp_path)
    run = opwarden_run("--api", "take", "--python", tmp_path / "bin/python")
    assert "Install paddlepaddle there, or name another interpreter with --python." in run.stderr
