"""What is said of a compiler's error."""

from dataclasses import replace

import pytest

from rules.runs.compile_error import BAD
from tests.support.reviewing import english, findings_of

HEADER = "paddle/phi/kernels/ones_kernel.h"


@pytest.mark.parametrize(("name", "is_named"), [("Ones", True), ("Twos", False)])
def test_a_function_that_lacks_its_include_gets_its_header(name, is_named):
    [result] = BAD.results
    [obstacle] = result.failure.obstacles
    obstacle = replace(obstacle, detail=f"mv_kernel_impl.h:8: error: '{name}' was not declared in this scope")
    results = (replace(result, failure=replace(result.failure, obstacles=(obstacle,))),)
    given = BAD.given | {HEADER: "template <typename T>\nvoid Ones(DenseTensor* out);\n"}

    [finding] = findings_of("compile-error", BAD.diff, given=given, results=results)

    assert (HEADER in english(finding)) == is_named
