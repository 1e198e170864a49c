"""`opwarden fix`, on Paddle 3.0.0."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from bot.demo.multi_dot import API, HEADER, TEST
from domain.changes.example import commit_history
from rules.configs.sample_tree import API_TEST
from tests.support import multi_dot_pull, paddle_releases
from tests.support.campaign_pulls import BIG_CONFIG, BIG_LIST, SNAPSHOT

BASE, HEAD = multi_dot_pull.demo().trees()
INFERMETA = "paddle/phi/infermeta/multiary.cc"


def run_fix(folder, base, head, *arguments):
    commit_history(folder, base, head)
    flags = ["--repo", folder, "--base", "HEAD~", "--python", paddle_releases.python("3.0.0")]
    command = [Path(sys.executable).with_name("opwarden"), "fix", *flags, *arguments]
    done = subprocess.run(command, capture_output=True, text=True)
    assert "Traceback" not in done.stderr, done.stderr
    return done


@pytest.fixture
def fix(tmp_path):
    def run(base, head, *arguments):
        done = run_fix(tmp_path, base, head, "--format", "json", *arguments)
        return done.returncode, json.loads(done.stdout) if done.stdout else done.stderr

    return run


def changed_files(folder):
    return subprocess.check_output(["git", "diff", "--name-only"], cwd=folder, text=True).split()


def test_a_fix_is_written_with_its_test(fix, tmp_path):
    """The walk-through's test goes on to run and review such a fix."""
    status, answer = fix(BASE, BASE, "--api", API, "--write")

    [api] = answer["apis"]
    assert (status, api["name"], api["left"], api["why"]) == (0, API, 0, "")
    assert api["fixed"] > 0
    assert answer["files"] == {HEADER: "run"}
    assert changed_files(tmp_path) == [HEADER, TEST]


def test_a_file_that_the_patch_creates_is_named_so_that_it_gets_committed(tmp_path):
    untested = {path: text for path, text in BASE.items() if path != TEST}

    printed = run_fix(tmp_path, untested, untested, "--api", API, "--write").stdout

    assert "It creates `test/legacy_test/test_multi_dot_zero_size.py`. Remember to `git add`" in printed


def test_with_no_patch_it_still_says_what_the_review_asks_for(tmp_path):
    printed = run_fix(tmp_path, BASE, HEAD | {TEST: BASE[TEST]}).stdout

    assert printed.startswith("Found nothing to mend.")
    assert "`opwarden review` still asks for this:\n  warning[" in printed


def test_a_patch_that_breaks_a_test_is_not_offered(fix, tmp_path):
    needs_the_bug = """
    def test_source(self):
        a, b = paddle.ones([9, 0]), paddle.ones([0, 9])
        paddle.full([9, 9], 7.0)
        self.assertTrue(paddle.linalg.multi_dot([a, b]).numpy().any())
"""
    tree = BASE | {TEST: BASE[TEST] + needs_the_bug}

    status, answer = fix(tree, tree, "--api", API, "--write")

    assert (status, answer["patch"], changed_files(tmp_path)) == (1, "", [])
    assert f"at `{HEADER}:" in answer["apis"][0]["why"]
    assert "TestMultiDot.test_source" in answer["apis"][0]["why"]


def test_an_api_that_cannot_be_run_is_no_pass(fix):
    status, answer = fix(BASE, BASE, "--api", "paddle.no_such_api")

    assert status == 2
    assert "No empty case could be run" in answer["apis"][0]["why"]


def test_with_no_api_and_no_finding_it_asks_for_one(fix):
    assert fix(BASE, BASE) == (
        2,
        "opwarden: This change reaches no API, and has no finding with an edit. Name an API with --api.\n",
    )


def test_a_config_line_is_moved_to_its_list_only_with_write(fix, tmp_path):
    status, answer = fix(API_TEST, API_TEST | {SNAPSHOT: f"{API_TEST[SNAPSHOT]}{BIG_CONFIG}\n"})

    assert (status, answer["rules"], changed_files(tmp_path)) == (0, ["config-wrong-file"], [])
    subprocess.run(["git", "apply"], input=answer["patch"], text=True, cwd=tmp_path, check=True)
    assert (tmp_path / SNAPSHOT).read_text() == API_TEST[SNAPSHOT]
    assert (tmp_path / BIG_LIST).read_text().endswith(f"{BIG_CONFIG}\n")


def test_a_cast_in_a_cuda_file_is_not_said_to_have_run(fix):
    path = "paddle/phi/kernels/gpu/negate_kernel.cu"
    kernel = (
        "__global__ void Negate(float* x, int64_t n) {\n  %s + threadIdx.x;\n  if (i < n) x[i] = -x[i];\n}\n"
    )
    base, head = ({path: kernel % f"{type} i = blockIdx.x * blockDim.x"} for type in ("int", "int64_t"))

    status, answer = fix(base, head, "--title", "[Big Tensor] negate")

    assert (status, answer["rules"], answer["files"]) == (0, ["index-overflow"], {path: "neither"})
    assert "+  int64_t i = static_cast<int64_t>(blockIdx.x) * blockDim.x" in answer["patch"]
