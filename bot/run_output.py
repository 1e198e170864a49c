"""What `opwarden run` prints: the review of a change, with the run behind it."""

import json
import sys
import textwrap
from collections.abc import Sequence

from pydantic import TypeAdapter

from bot import review_output
from domain.common.wording import Language, Message, Wording, printable
from domain.jobs.kinds import BuildProfile, Suite
from domain.jobs.obstacle import Obstacle
from domain.results.cases import CaseResult
from domain.results.coverage import Coverage
from domain.results.observations import RunResult, Stage
from domain.results.review import Review
from domain.results.steps import CasesResult, CompileResult, CudaResult
from domain.results.unit_tests import FailingTest
from handlers.evidence import RUNS_BYTES, catalogue, report, run_section
from handlers.markdown import paragraphs
from handlers.summary import review_markdown

MAX_LOG_LINES = 40

RAN_INSTALLED = Wording(
    en="This ran the Paddle that {python} has installed. "
    "Unless you built that from this change, add `--build overlay`, which compiles the change onto it.",
    zh="本次运行的是 {python} 中已安装的 Paddle。"
    "如果它不是用本次改动编译的，请加上 `--build overlay`，把改动编译进去再运行。",
)

_CASE = TypeAdapter(CaseResult)
_CASES = TypeAdapter(CasesResult)
_COVERAGE = TypeAdapter(Coverage)
_CUDA = TypeAdapter(CudaResult)
_FAILURES = TypeAdapter(list[FailingTest])
_OBSTACLES = TypeAdapter(list[Obstacle])


def print_run(review: Review, run: RunResult, format: str, language: Language) -> None:
    if format == "json":
        print(json.dumps(_as_json(review, run, language), indent=2))
    elif format == "markdown":
        print(paragraphs(review_markdown(review, language, run), run_section(run, language, RUNS_BYTES)))
    else:
        stages = [_as_text(run.suite, stage, language) for stage in report.shown_stages(run)]
        review_output.print_text(review, language, paragraphs(*stages))


def warn_of_installed(python: str, language: Language) -> None:
    """Without it, a newcomer takes the wheel's old faults for those of the fix."""
    print(RAN_INSTALLED(python=python).render(language), file=sys.stderr)


def _as_json(review: Review, run: RunResult, language: Language) -> dict[str, object]:
    """Beyond the fixed keys, only what has a value."""
    stages = report.shown_stages(run)
    cases = [
        _case_row(case) | ({"device": stage.device} if len(stages) > 1 else {})
        for stage in stages
        for case in stage.cases_of(run.suite)
    ]
    coverage = run.coverage or Coverage()
    return {
        "conclusion": review.conclusion,
        "findings": review_output.findings_json(review, language),
        "gaps": review_output.gaps_json(review, language),
        "cases": cases,
        "uncovered": [
            {"path": each.path, "line": each.line, "reached_by": each.reached_by}
            for each in coverage.uncovered
        ],
        **{key: value for key, value in _details(run, stages[0]).items() if value},
    }


def _details(run: RunResult, stage: Stage) -> dict[str, object]:
    if stage.build is BuildProfile.CUDA and run.deciding:  # It says why nothing ran.
        stage = run.deciding[0]
    compiled = stage.first(CompileResult) or CompileResult(head_build="")
    failure = next(iter(stage.failures), None)
    return {
        "suite": run.suite,
        **_CASES.dump_python(stage.cases, mode="json", exclude_defaults=True, exclude={"cases"}),
        "left_out": stage.tests.left_out if run.suite is Suite.OPTEST else stage.cases.left_out,
        "failing_tests": _FAILURES.dump_python(
            list(stage.tests.failures), mode="json", exclude_defaults=True
        ),
        "device": stage.device,
        "base_build": compiled.base_build,
        "head_build": compiled.head_build,
        "is_overlay": stage.build is BuildProfile.OVERLAY and bool(compiled.head_build),
        "base_failure": compiled.base_failure and compiled.base_failure.text,
        "failure": failure and failure.text,
        "log": failure and failure.log,
        "obstacles": _OBSTACLES.dump_python(stage.obstacles, mode="json", exclude_defaults=True),
        "cuda": run.cuda and _CUDA.dump_python(run.cuda, mode="json", exclude_defaults=True),
        "coverage": run.coverage and _COVERAGE.dump_python(run.coverage, mode="json", exclude_defaults=True),
    }


def _case_row(case: CaseResult) -> dict[str, object]:
    fields: dict[str, object] = _CASE.dump_python(case, mode="json", exclude_defaults=True)
    return fields | {"detail": case.detail or case.reason or ""}


def _as_text(suite: Suite, stage: Stage, language: Language) -> str:
    def part(title: Wording, messages: Sequence[Message]) -> str:
        body = textwrap.indent("\n".join(message.render(language) for message in messages), "  ")
        return f"{title().render(language)}\n{body}" if body else ""

    sides = catalogue.BEFORE_AND_AFTER.zh if language is Language.ZH else catalogue.BEFORE_AND_AFTER.en
    tallies = [
        f"  {printable(subject)}  {sides.format(base=base, head=head) if report.has_base(stage) else head}"
        for subject, base, head in report.tallies(suite, stage)
    ]
    remarks = [*report.unaltered_faults(stage), *report.provenance(stage)]
    log = [line for failure in stage.failures for line in printable(failure.log).strip().splitlines()]
    return paragraphs(
        "\n".join(log[-MAX_LOG_LINES:]),
        "\n".join([report.stage_verdict(suite, stage).render(language), *tallies]),
        part(report.existing_title(stage), report.existing_faults(stage)),
        part(catalogue.REJECTIONS, report.rejections(stage)),
        "\n".join(remark.render(language) for remark in remarks),
    )
