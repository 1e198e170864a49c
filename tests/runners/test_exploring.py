"""Finding cases from an API's name alone."""

from dataclasses import replace

import pytest

from domain.configs.grammar import parse
from domain.results.cases import CaseResult
from domain.results.verdict import Difference, Verdict
from runners.cases.variations import Parameter, variations
from runners.execution import HELPED_CASES
from runners.harnesses.gathering import Gathered
from runners.harnesses.old_faults import old_faults
from tests.support import paddle_releases

FUNCTIONAL = "paddle.nn.functional."


def test_the_channels_move_with_the_layout():
    call = parse('paddle.pool(Tensor([2, 3, 6, 8],"float32"), "NCHW", )')
    signature = {"x": Parameter(), "data_format": Parameter("NCHW", ["NCHW", "NHWC", "NLC"])}
    layouts = [str(each.call) for each in variations(call, signature) if "data_format" in each.trait]
    assert layouts == ['paddle.pool(Tensor([2, 6, 8, 3],"float32"), "NHWC", )']


def test_each_of_two_unlike_operands_gets_a_batch_that_the_other_lacks():
    call = parse('paddle.f(Tensor([3, 4],"float32"), Tensor([4],"float32"), Tensor([3],"int64"), )')
    batched = [each.call for each in variations(call, {}) if "batch" in each.trait]
    assert [[tensor.shape for tensor in each.tensors] for each in batched] == [
        [(2, 3, 4), (4,), (3,)],
        [(3, 4), (2, 1, 4), (3,)],
    ]


def test_a_full_operand_is_broadcast_against_an_empty_batch(opwarden_run):
    """A guard that looks only at the first operand passes every other case."""
    api = "paddle.linalg.cholesky_solve"
    ran = opwarden_run("--python", paddle_releases.python("3.0.0"), "--api", api)
    case = ran.case(f'{api}(Tensor([3, 1],"float64"), Tensor([0, 3, 3],"float64"), upper=True, )')
    assert (case["fault"], case["is_valid"]) == ("backward-raises", True)


def test_only_an_examples_old_fault_excuses_every_empty_case():
    lines = {
        name: f'paddle.f(Tensor({shape},"float32"), mode="{mode}", )'
        for name, shape, mode in [
            ("scalar", [], "a"),
            ("varied", [2], "b"),
            ("its_empty", [0], "b"),
            ("other_empty", [0], "a"),
            ("example", [2], "a"),
        ]
    }
    crash = CaseResult(config="", base=Verdict.CRASH, head=Verdict.CRASH, change=Difference.STILL_FAILING)
    results = [replace(crash, config=line) for line in lines.values()]
    cases = {line: parse(line) for line in lines.values()}
    gathered = Gathered(scalar={lines["scalar"]}, varied={lines["varied"]})
    controls = gathered.controls(cases, "zero-size")
    assert set(old_faults(results, cases, controls, gathered)) == set(cases)
    assert set(old_faults(results[:-1], cases, controls, gathered)) == set(list(cases)[:3])


@pytest.fixture(scope="module")
def named(opwarden_run):
    apis = [
        f"{FUNCTIONAL}conv2d",
        f"{FUNCTIONAL}interpolate",
        "Tensor.tanh_",
        "Tensor.__lt__",
        "flip",
        "tile",
    ]
    apis += ["kthvalue", "nanmedian", f"{FUNCTIONAL}unfold"]
    return opwarden_run("--python", paddle_releases.python("3.3.1"), "--max-cases=900", "--api", *apis)


def test_the_budget_is_spent_and_variations_do_not_count_as_left_out(named):
    assert len(named.json["cases"]) == 900
    assert not named.json.get("left_out")


def test_an_empty_output_in_another_layout_is_an_edge_case(named):
    image, kernel = 'Tensor([2, 2, 8, 3],"float32")', 'Tensor([6, 3, 3, 3],"float32")'
    case = named.case(f'{FUNCTIONAL}conv2d({image}, {kernel}, data_format="NHWC", )')
    assert (case["head"], case["error"]) == ("crash", "SIGFPE")
    assert not case.get("is_control")


@pytest.mark.parametrize(
    ("api", "part"),
    [
        (f"{FUNCTIONAL}interpolate", 'mode="bicubic"'),
        (f"{FUNCTIONAL}interpolate", 'mode="trilinear"'),  # It needs another rank.
        (f"{FUNCTIONAL}interpolate", "align_corners=True"),  # It needs another mode.
        (f"{FUNCTIONAL}conv2d", 'padding="SAME"'),
        ("paddle.tile", '"float32"'),  # Its examples have integers.
        ("paddle.kthvalue", "Tensor([0,"),  # Its example has a directive that doctest refuses.
        ("paddle.nanmedian", "Tensor([0,"),  # Its examples call the method.
        (f"{FUNCTIONAL}unfold", "Tensor([0, 3, 8, 8],"),  # Its example is too large.
        ("paddle.Tensor.tanh_", "Tensor([],"),
        ("paddle.Tensor.__lt__", "Tensor([0, 3],"),
    ],
)
def test_what_the_signature_and_the_docs_offer_is_tried(named, api, part):
    assert any(part in case["config"] for case in named.cases(api))


def test_a_variation_that_paddle_refuses_is_not_reported(named):
    assert {case["head"] for case in named.json["cases"] if case.get("is_control")} == {"pass"}


def test_a_long_run_with_a_second_process_for_trials_judges_as_a_short_one_does(opwarden_run):
    lines = [
        f'paddle.{api}(Tensor([{rows}, 0],"float32"), axis={axis}, )'
        for api in ("prod", "logsumexp", "var", "cumsum")
        for axis in (0, 1)
        for rows in range(1, 1 + HELPED_CASES // 8)
    ]
    python = paddle_releases.python("3.0.0")
    long, short = (opwarden_run("--python", python, lines=each).json["cases"] for each in (lines, lines[::9]))

    assert len(long) == HELPED_CASES
    assert long[::9] == short
    assert {case.get("witness") for case in short} >= {"small-sizes"}
