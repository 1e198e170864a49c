"""`opwarden review`, `rules` and `demo`, as a user runs them."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from domain.changes.example import Example, commit_history
from rules.catalogue import all_rules

BAD = all_rules()["gradient-fill-untested"].bad
LAST_COMMIT = ["--base", "HEAD~", "--head", "HEAD"]


def opwarden(*arguments, cwd=None):
    command = [Path(sys.executable).with_name("opwarden"), *map(str, arguments)]
    return subprocess.run(command, cwd=cwd, capture_output=True, text=True, check=False)


@pytest.fixture
def clone(tmp_path):
    commit_history(tmp_path, *BAD.trees())
    return tmp_path


def test_json_is_all_that_standard_output_holds(clone):
    title = "[0-size Tensor Job2 No.3-4] mv"
    done = opwarden("review", "--repo", clone, *LAST_COMMIT, "--title", title, "--format", "json")
    review = json.loads(done.stdout)
    assert (done.returncode, done.stderr) == (1, "")
    assert review["campaign"] == {"name": "zero-size", "job": "Job2", "tasks": [3, 4]}
    assert [(op["name"], op["apis"]) for op in review["ops"]] == [("mv", ["paddle.mv"])]
    assert {"rule": "gradient-fill-untested", "severity": "warning", "line": 12}.items() <= next(
        finding for finding in review["findings"] if finding["rule"] == "gradient-fill-untested"
    ).items()
    assert review["skipped"] == []


def test_with_no_options_it_reviews_the_working_tree_like_a_compiler(tmp_path):
    before, after = BAD.trees()
    commit_history(tmp_path, before)
    assert opwarden("review", cwd=tmp_path).returncode == 0
    for path, text in after.items():
        (tmp_path / path).write_bytes(text.replace("\n", "\r\n").encode("utf-8-sig"))
    done = opwarden("review", cwd=tmp_path)
    assert done.returncode == 1
    assert "warning[gradient-fill-untested, empty-case-missing]: " in done.stdout
    assert "--> paddle/phi/kernels/cpu/mv_grad_kernel.cc:12\n12 |     if (dvec) Full<" in done.stdout


@pytest.mark.parametrize(
    ("title", "said"),
    [("【0-size Tensor No.2】修复 mv", "the campaign `zero-size`, task 2."), ("Fix mv", "no campaign.")],
)
def test_it_says_what_it_makes_of_a_title(clone, title, said):
    done = opwarden("review", *LAST_COMMIT, "--title", title, "--lang", "en", cwd=clone)
    assert done.stdout.startswith(f"The title names {said}\n")


def test_it_tells_its_version():
    assert re.fullmatch(r"opwarden \d+\.\d+\.\d+\n", opwarden("--version").stdout)


def test_markdown_follows_the_descriptions_language_unless_told(clone):
    (clone / "body.md").write_bytes("修改反向\r\n".encode("utf-8-sig"))
    options = ["review", *LAST_COMMIT, "--body-file", "body.md", "--format", "Markdown"]
    assert "单测覆盖不到此处" in opwarden(*options, cwd=clone).stdout
    assert "No test checks this fill" in opwarden(*options, "--lang", "en", cwd=clone).stdout


def test_annotations_take_one_line_each_whatever_the_path_holds(tmp_path):
    diff = all_rules()["index-overflow"].bad.shown_diff.replace("negate_kernel", "a,b::c%")
    commit_history(tmp_path, *Example(diff).trees())
    (line,) = opwarden("review", *LAST_COMMIT, "--format", "github", cwd=tmp_path).stdout.splitlines()
    assert line.startswith(
        "::error file=paddle/phi/kernels/gpu/a%2Cb%3A%3Ac%25.cu,line=2,title=index-overflow::`"
    )


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--repo", "missing"], "not a git repository"),
        (["--base", "nowhere"], "no commit named 'nowhere'"),
        (["--body-file", "missing.md"], "Cannot read missing.md"),
        (["--body-file", "gbk.md"], "not UTF-8"),
        (["http://127.0.0.1:9/a/b/pull/1", "--base", "x"], "not both"),
    ],
)
def test_a_mistake_names_its_cause_and_exits_2(clone, options, cause):
    (clone / "gbk.md").write_bytes("修改反向".encode("gbk"))
    done = opwarden("review", *options, cwd=clone)
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr
    assert "Traceback" not in done.stderr


def test_rules_lists_explains_and_corrects():
    listing = opwarden("rules").stdout
    assert all(id in listing for id in all_rules())
    assert "Quiet on this change" in opwarden("rules", "Output-Unwritten").stdout
    assert "Did you mean output-unwritten?" in opwarden("rules", "output-unwriten").stderr


def test_the_demo_compiles_runs_and_reviews_a_pull():
    done = opwarden("demo")
    assert done.returncode == 0
    assert re.search(r"base: `gradient of input \d: .*\n  head: `\[0, 0", done.stdout)
    assert re.search(
        r"warning\[gradient-fill-untested, empty-case-missing\].*A run confirms that no test reaches it",
        done.stdout,
    )
    assert re.search(r"The offered test `(\w+)` is confirmed.*\+ class \1\(", done.stdout, re.DOTALL)
    assert all(int(ran) <= int(total) for ran, total in re.findall(r"Ran (\d+) of (\d+)", done.stderr))
    assert re.search(r"This patch is confirmed by a run.\n.*mended: [1-9]\d*, still failing: 0", done.stdout)


def test_without_a_compiler_the_demo_reviews_and_says_what_it_lacks(tmp_path, monkeypatch):
    (tmp_path / "git").symlink_to(shutil.which("git"))
    monkeypatch.setenv("PATH", str(tmp_path))
    done = opwarden("demo")
    assert done.returncode == 0
    assert "error[output-unwritten]" in done.stdout
    assert "With g++ and Paddle 3.0.0" in done.stdout
