"""A file compiles without the change, and not with it.

The finding stands on the line of the first error, with the compiler's words. CUDA files are compiled by nvcc, with
or without a GPU.

Quiet where base does not compile either, and where a full build of the change has run since.
"""

import re
from collections.abc import Iterator
from dataclasses import replace

from domain.changes.change import Change
from domain.changes.example import Example
from domain.common.wording import Wording
from domain.jobs.kinds import CPU, BuildProfile, StepKind
from domain.jobs.obstacle import Obstacle, ObstacleKind
from domain.results.cuda import CompilerError
from domain.results.failure import Failure, FailureKind
from domain.results.finding import Severity
from domain.results.observations import Observations
from domain.results.steps import NotDone
from rules.rule import Hit, run_rule
from rules.sample_tree import SAMPLE_TREE

BROKEN = Wording(
    en="This does not compile: {error}. Mend it, unless it uses something newer than the wheel.",
    zh="此处无法编译：{error}。除非用到了比 wheel 更新的接口，否则请修复。",
)
UNDECLARED = Wording(
    en="This does not compile: {error}. That name is declared in {header}, so check that it is included.",
    zh="此处无法编译：{error}。该名称在 {header} 中声明，请检查是否已 include。",
)
BROKEN_FOR_GPU = Wording(en="nvcc cannot compile this: {error}.", zh="nvcc 无法编译此处：{error}。")

_CHANGE = """
    --- paddle/phi/kernels/impl/mv_kernel_impl.h
       dev_ctx.template Alloc<T>(out);
    +  int64 rows = x.dims()[0];
    """
_ERROR = Obstacle(
    path="paddle/phi/kernels/cpu/mv_kernel.cc",
    why=ObstacleKind.OWN_ERROR,
    detail="mv_kernel_impl.h:8: error: 'int64' was not declared in this scope",
    error_path="paddle/phi/kernels/impl/mv_kernel_impl.h",
    error_line=8,
)


def _example(obstacle: Obstacle, run_finds: str) -> Example:
    failure = Failure("It does not compile.", FailureKind.NO_OVERLAY, obstacles=(obstacle,))
    results = (NotDone(step=StepKind.COMPILE, failure=failure),)
    return Example(_CHANGE, given=SAMPLE_TREE, results=results, run_finds=run_finds)


BAD = _example(_ERROR, "that only base compiles")
GOOD = _example(replace(_ERROR, why=ObstacleKind.WHEEL_MISMATCH), "that base does not compile either")


@run_rule("compile-error", Severity.ERROR, bad=BAD, good=GOOD, needs=StepKind.COMPILE)
def check(change: Change | None, observations: Observations) -> Iterator[Hit]:
    errors = (each for stage in observations.stages for each in stage.obstacles if each.is_compile_error)
    places = {(each.error_path, each.error_line): each.detail for each in errors}
    for (path, line), detail in places.items():
        header = _declaring_header(change, detail) if change else None
        yield Hit(path, line, UNDECLARED(error=detail, header=header) if header else BROKEN(error=detail))
    for error in _cuda_errors(observations):
        if (error.path, error.line) not in places:
            yield Hit(error.path, error.line, BROKEN_FOR_GPU(error=error.message))


def _declaring_header(change: Change, error: str) -> str | None:
    """Only where one kernel header declares the missing function."""
    if not (
        missing := re.search(
            r"\W(\w+)\W (?:was not declared in this scope|is not a member of \Wphi\W)", error, re.ASCII
        )
    ):
        return None
    headers = change.head.files_matching(rf"^\w+ {missing[1]}\(", ":(glob)paddle/phi/kernels/*.h")
    return headers[0] if len(headers) == 1 else None


def _cuda_errors(observations: Observations) -> Iterator[CompilerError]:
    for run in observations.runs:
        stages = (stage for stage in run.deciding if stage.has_run and stage.device != CPU)
        if run.cuda and not any(stage.build is BuildProfile.FULL for stage in stages):
            yield from (error for unit in run.cuda.units for error in unit.errors)
