"""How a run is worded, with no change at hand."""

import re
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from domain.common.wording import Language
from domain.results.failure import Failure, FailureKind
from domain.results.steps import TestsResult
from domain.results.unit_tests import Blame, FailingTest
from domain.results.verdict import Reason
from handlers.evidence import run_section
from handlers.markdown import paragraphs, size
from handlers.reviewing import review_run
from handlers.summary import review_markdown
from tests.support.results import case_result, run_of, stage


def case(base, head, api="take", size=0, **more):
    return case_result(f'paddle.{api}(Tensor([{size}],"float32"), )', base, head, **more)


def shown(run, language=Language.EN):
    return paragraphs(review_markdown(review_run(run), language, run), run_section(run, language, 60_000))


@pytest.mark.parametrize(
    ("base", "head", "is_valid", "change", "is_failing"),
    [
        ("rejected", "pass", None, "fixed", False),
        ("crash", "rejected", None, "fixed", False),
        ("crash", "rejected", True, "still-failing", True),
        ("pass", "rejected", None, "regressed", True),
        ("rejected", "unwritten-output", None, "regressed", True),
        ("rejected", "rejected", None, "unchanged", False),
        ("crash", "timeout", None, "still-failing", True),
        ("pass", "not-run", None, "unknown", False),
        (None, "crash", None, "unknown", True),
    ],
)
def test_how_two_verdicts_compare(base, head, is_valid, change, is_failing):
    result = case(base, head, is_valid=is_valid)
    assert (result.change, result.is_failing) == (change, is_failing)


MIXED = (
    case("unwritten-output", "pass"),
    *(case("pass", "crash", size=size, error="SIGFPE", script="import paddle") for size in (1, 22)),
    *(case("rejected", "rejected", "gather", size, error=f"axis {size} is out of range") for size in (1, 2)),
    case(None, "not-run", "gather", reason=Reason.MEMORY, detail="needs 40.0 GiB"),
)


def test_an_apis_row_tells_a_rejection_of_valid_input_from_a_right_one():
    cases = [case("rejected", "rejected", size=size, is_valid=size == 1) for size in (1, 2)]
    assert "| 1 rejected, 1 wrongly rejected | 1 rejected, 1 wrongly rejected |" in shown(
        run_of(stage(*cases))
    )


def test_a_run_groups_by_cause_and_names_what_it_lacks():
    text = shown(run_of(stage(*MIXED, left_out=7)))
    assert text.startswith("### opwarden: 1 error · run failed")
    assert "#### 0-size run on `cpu`: 2 failing (2 new), 1 passing (1 fixed), 2 rejected, 1 not run." in text
    assert "| `paddle.take` | 2 pass, 1 unwritten-output | 1 pass, 2 crash |" in text
    assert text.count("SIGFPE") == text.count("import paddle") == text.count("out of range") == 1
    assert "too little memory (it needs `40.0 GiB`)" in text
    assert "Cases beyond the budget: 7" in text
    assert text.endswith("Head: `head wheel`. Base: `base wheel`.")


def test_a_cpu_and_a_gpu_are_given_apart():
    text = shown(run_of(stage(case("crash", "pass")), stage(case("crash", "crash"), device="NVIDIA H100")))
    assert re.findall("^#### (.*)", text, re.MULTILINE) == [
        "0-size run on `cpu`: 1 passing (1 fixed).",
        "0-size run on `NVIDIA H100`: 1 failing.",
    ]
    assert "❌ On `NVIDIA H100`: With" in text


@pytest.mark.parametrize("kind", FailureKind)
def test_a_chinese_comment_holds_no_english_sentence_of_ours(kind):
    failure = Failure("An English sentence.", kind, "paddle.whl")
    stages = stage(*MIXED, compiled={"base_failure": failure}), stage(failure=failure, device="H100")
    text = shown(run_of(*stages), Language.ZH)
    assert "2 个失败（2 个为新增）" in text
    assert not re.search("English|needs", text)


@pytest.mark.parametrize("language", Language)
@pytest.mark.parametrize("budget", [1500, 8000])
def test_a_section_keeps_to_its_budget_and_says_what_it_cut(budget, language):
    failing = (case("pass", "crash", f"op{number}") for number in range(400))
    section = run_section(run_of(stage(*failing, *MIXED)), language, budget)
    assert size(section) <= budget
    assert re.search("left out|未列出", section)
    assert section.count("<details>") == section.count("</details>")


HOSTILE = st.lists(
    st.sampled_from(
        ["`", "```", "|", "\\", "\n", "\r", "\n\n", "</details>", "<img src=x>", "@team", "[a](b)", "(", " "]
    ),
    max_size=8,
).map("".join)


@settings(max_examples=100)
@given(HOSTILE)
def test_a_runners_text_stays_text(text):
    names = ["config", "detail", "error", "expected", "observed", "script", "crash_path"]
    texts = dict.fromkeys(names, text) | {"kernels": (text,), "input_names": (text,), "gradient_of": 0}
    cases = tuple(replace(case("rejected", head), **texts) for head in ("crash", "rejected", "not-run"))
    failures = tuple(
        FailingTest(path=text, class_name=text, message=text, script=text, blame=b) for b in Blame
    )
    compiled = {"base_build": text, "head_build": text, "base_failure": Failure(text, detail=text)}
    whole = stage(
        *cases, existing_faults=cases, device=text, compiled=compiled, tests=TestsResult(failures=failures)
    )
    html = MarkdownIt().enable("table").render(shown(run_of(whole)))
    outside_code = re.sub(r"<code.*?</code>", "", html, flags=re.DOTALL)
    assert not re.search(r"<img|<a |@team|`", outside_code)
    assert outside_code.count("<details>") == outside_code.count("</details>")
    assert outside_code.count("<td>") == 3
