"""`opwarden run --build overlay` on CUDA files, with real nvcc and clang and no GPU."""

import re
from pathlib import Path

import pytest

from domain.changes.example import commit_history
from tests.support import paddle_releases
from tests.support.cuda_op import GUARDED, HEADER, KERNEL, TREE, WIDE_INDEX, edited, line_of

pytestmark = pytest.mark.usefixtures("toolkit")


@pytest.fixture
def run(opwarden_run, tmp_path):
    def run(base, head, *arguments, **options):
        commit_history(tmp_path, base, head)
        flags = ["--repo", tmp_path, "--base", "HEAD~", "--python", paddle_releases.python("3.0.0")]
        return opwarden_run("--build", "overlay", *flags, *arguments, **options)

    return run


def findings(run, rule):
    return [each for each in run.json["findings"] if each["rule"] == rule]


def gaps(run):
    return " ".join(each["cause"] for each in run.json["gaps"])


def test_a_right_change_is_compiled_and_never_passes_without_a_gpu(run):
    """Its head is the base of later tests, which then find that compiled."""
    done = run(edited(KERNEL, "int64_t n", "const int64_t n"), TREE, "--title", "[Big Tensor] negate")

    assert (done.json["findings"], done.json["conclusion"], done.status) == ([], "incomplete", 2)
    assert f"`{KERNEL}`: compiled, not run on a GPU" in gaps(done)


def test_a_new_error_in_a_header_stands_on_its_line_in_the_compilers_words(run):
    head = edited(HEADER, "int64_t i =", "int64 i =")
    done = run(TREE, head)

    [finding] = findings(done, "compile-error")
    assert (finding["path"], finding["line"]) == (HEADER, line_of(head, HEADER, "int64 i"))
    assert 'identifier "int64" is undefined' in finding["message"]
    assert ("compiled, not run" in gaps(done), done.status) == (False, 1)


def test_an_error_that_base_has_too_is_a_gap(run):
    broken = edited(HEADER, "#include <cstdint>", "#error It needs NCCL")
    done = run(broken, edited(KERNEL, "int64_t n", "const int64_t n", broken))

    assert (done.json["findings"], done.status) == ([], 2)
    assert "It needs NCCL" in gaps(done)


def test_a_library_that_only_paddles_build_has_is_no_error_of_the_change(run):
    done = run(TREE, edited(HEADER, "#include <cstdint>", '#include "cutlass/cutlass.h"'))

    assert (done.json["findings"], done.status) == ([], 2)
    assert "cutlass/cutlass.h" in gaps(done)


NARROW = edited(HEADER, "namespace phi {\n", "namespace phi {\nusing Index = uint32_t;\n")
NARROW = edited(HEADER, WIDE_INDEX, WIDE_INDEX.replace("int64_t i", "Index i"), NARROW)
NARROW_AND_GUARDED = NARROW | {KERNEL: GUARDED[KERNEL]}


@pytest.mark.parametrize(
    ("base", "title", "words"),
    [
        (TREE, "[0-size Tensor No.1] negate", "With this change `Negate` indexes in 32 bits"),
        (NARROW, "[Big Tensor] negate", "This op still indexes in 32 bits"),
        (NARROW, "[0-size Tensor No.1] negate", None),
    ],
)
def test_an_old_narrow_index_is_named_only_in_big_tensor_work(run, base, title, words):
    done = run(base, NARROW_AND_GUARDED, "--title", title)

    found = [
        (each["path"], each["line"], words in each["message"]) for each in findings(done, "narrow-index")
    ]
    assert found == ([(HEADER, line_of(NARROW, HEADER, "Index i"), True)] if words else [])
    assert done.json["cuda"]["units"][0]["narrow"]


def test_the_width_check_names_the_marked_lines_and_no_others(run):
    source = Path(__file__).with_name("widths.cu").read_text()
    done = run(TREE, TREE | {"paddle/phi/kernels/gpu/widths.cu": source})

    marks = (re.search(r"  // (cut|product|counter)$", line) for line in source.split("\n"))
    marked = {number: mark[1] for number, mark in enumerate(marks, 1) if mark}
    [unit] = done.json["cuda"]["units"]
    assert {each["line"]: each["how"] for each in unit["narrow"]} == marked
    assert "Scatter" in {each["function"] for each in unit["narrow"]}


def test_without_a_toolkit_the_run_says_how_to_get_one(run, monkeypatch, tmp_path):
    monkeypatch.setenv("OPWARDEN_CUDA_HOME", str(tmp_path))
    done = run(TREE, GUARDED)

    assert ("make cuda" in gaps(done), "compiled, not run" in gaps(done)) == (True, False)
    cause = done.json["gaps"][0]
    assert ("OPWARDEN_CUDA_HOME" in cause["cause"], cause["is_blocking"]) == (True, True)
    assert done.json["conclusion"] != "passed"
