"""A review for a terminal, a script or a GitHub Actions log."""

import json
import textwrap
from collections import Counter
from collections.abc import Mapping

from rich.console import Console
from rich.text import Text

from domain.common.wording import Language, Message, Wording, printable
from domain.results.campaign import Campaign
from domain.results.conclusion import Conclusion
from domain.results.finding import Severity
from domain.results.folding import FindingGroup, fold
from domain.results.gap import Gap, Scope
from domain.results.review import Review
from handlers.summary.findings import gap_message

MAX_SOURCE_CHARACTERS = 160

OP = Wording(en="op {name}: {apis}", zh="算子 {name}：{apis}")
OP_ALONE = Wording(en="op {name}", zh="算子 {name}")
CAMPAIGN = Wording(en="The title names the campaign {name}.", zh="标题对应的专项是 {name}。")
CAMPAIGN_TASKS = Wording(
    en="The title names the campaign {name}, task {tasks}.",
    zh="标题对应的专项是 {name}，任务编号为 {tasks}。",
)
NO_CAMPAIGN = Wording(en="The title names no campaign.", zh="标题中没有专项标签。")
REPLACE_WITH = Wording(en="replace the line with:", zh="建议改为：")
DELETE_LINE = Wording(en="delete the line", zh="建议删除该行")
ADD_TO = Wording(en="add to {path}:", zh="添加到 {path}：")
REPRODUCE = Wording(en="to reproduce it:", zh="复现方法：")
NOT_CHECKED = Wording(en="not checked: {gap}", zh="未检查：{gap}")
NOT_NEEDED = Wording(en="not checked, and not needed to pass: {gap}", zh="未检查（不影响结论）：{gap}")
CONCLUSIONS = {
    Conclusion.PASSED: Wording(en="Passed", zh="通过"),
    Conclusion.FAILED: Wording(en="Failed", zh="未通过"),
    Conclusion.INCOMPLETE: Wording(en="Incomplete", zh="检查不完整"),
}
TOTALS = Wording(
    en="{conclusion}. Errors: {errors}, warnings: {warnings}, notes: {notes}, not checked: {gaps}.",
    zh="{conclusion}。错误 {errors}，警告 {warnings}，提示 {notes}，未检查 {gaps}。",
)
UNRUN = Wording(en="{totals} Nothing was run.", zh="{totals}未运行任何代码。")

_COLOURS = {Severity.ERROR: "bold red", Severity.WARNING: "bold yellow", Severity.NOTE: "bold cyan"}
MORE_IN_LOG = Wording(
    en="GitHub shows only {shown} annotations of each level, and there are more. This step's log has them all.",
    zh="GitHub 每个级别只显示 {shown} 条注解，其余未显示。完整内容见本步骤的日志。",
)

SHOWN_ANNOTATIONS = 10
_ANNOTATIONS = {Severity.ERROR: "error", Severity.WARNING: "warning", Severity.NOTE: "notice"}


def print_text(review: Review, language: Language, run: str = "") -> None:
    """`run` is the text of the run behind the review, if there was one."""
    console = Console(soft_wrap=True, markup=False, emoji=False, highlight=False)
    groups = fold(review.findings)
    for group in groups:
        console.print(_diagnostic(group, language))
    for gap in sorted(review.gaps, key=lambda gap: not gap.is_blocking):
        console.print(_gap_line(gap, language), style="yellow" if gap.is_blocking else "dim")
    if run:
        console.print(f"\n{run}\n" if review.gaps else f"{run}\n")
    else:
        for op in review.ops:
            console.print((OP if op.apis else OP_ALONE)(name=op.name, apis=op.apis).render(language))
    counts = Counter(group.lead.severity for group in groups)
    totals = TOTALS(
        conclusion=CONCLUSIONS[review.conclusion](),
        errors=counts[Severity.ERROR],
        warnings=counts[Severity.WARNING],
        notes=counts[Severity.NOTE],
        gaps=len(review.gaps),
    )
    console.print((totals if run else UNRUN(totals=totals)).render(language), style="bold")


def campaign_line(campaign: Campaign | None) -> Message:
    if campaign is None:
        return NO_CAMPAIGN()
    return (CAMPAIGN_TASKS if campaign.tasks else CAMPAIGN)(name=campaign.name, tasks=campaign.tasks)


def _gap_line(gap: Gap, language: Language) -> str:
    if gap.scope is Scope.FILE:  # Its own words say it.
        return gap_message(gap).render(language)
    return (NOT_CHECKED if gap.is_blocking else NOT_NEEDED)(gap=gap_message(gap)).render(language)


def _diagnostic(group: FindingGroup, language: Language) -> Text:
    finding = group.lead
    number = str(finding.line or "")
    margin = " " * len(number)
    text = Text.assemble(
        (f"{finding.severity}[{', '.join(group.rules)}]", _COLOURS[finding.severity]),
        f": {group.message.render(language)}\n",
    )
    if finding.path:
        place = " ".join(printable(finding.path).split()) + (f":{number}" if number else "")
        text += Text.assemble((f"{margin}--> ", "blue"), f"{place}\n")
    if finding.code:
        code = printable(finding.code)
        if len(code) > MAX_SOURCE_CHARACTERS:
            code = code[:MAX_SOURCE_CHARACTERS] + "…"
        text += Text.assemble((f"{number} | ", "blue"), f"{code}\n")
    if finding.suggestion is not None:
        text.append(
            f"{margin} = {(REPLACE_WITH if finding.suggestion else DELETE_LINE)().render(language)}\n"
        )
    if (fix := group.with_code.fix) and fix.patch:
        text.append(f"{margin} = {ADD_TO(path=fix.edits[0].path).render(language)}\n")
    for addition in group.with_code.offered_code:
        text.append(
            textwrap.indent(printable(addition).rstrip(), f"{margin} + ", lambda _: True) + "\n", "green"
        )
    if group.script:
        text.append(f"{margin} = {REPRODUCE().render(language)}\n")
        text.append(textwrap.indent(printable(group.script), f"{margin}   ") + "\n", "dim")
    return text


def as_json(review: Review, language: Language) -> str:
    campaign = review.campaign
    document = {
        "conclusion": review.conclusion,
        "campaign": {"name": campaign.name, "job": campaign.job, "tasks": campaign.tasks}
        if campaign
        else None,
        "ops": [
            {
                "name": op.name,
                "apis": op.apis,
                "tests": op.tests,
                "infermeta": op.infermeta,
                "symbolic_shape": op.symbolic_shape,
                "forward": op.forward,
                "backward": op.backward,
            }
            for op in review.ops
        ],
        "findings": findings_json(review, language),
        "gaps": gaps_json(review, language),
        "skipped": [
            {"path": _skipped_path(gap), "reason": gap.cause.render(language)} for gap in review.source_gaps
        ],
    }
    return json.dumps(document, indent=2)


def findings_json(review: Review, language: Language) -> list[dict[str, object]]:
    return [
        {
            "rule": finding.rule,
            "severity": finding.severity,
            "path": finding.path,
            "line": finding.line,
            "message": finding.message.render(language),
            "suggestion": finding.suggestion,
            "snippet": finding.snippet and finding.snippet.text,
            "patch": finding.fix.patch or None if finding.fix else None,
            "is_confirmed": bool(finding.fix and finding.fix.is_confirmed),
            "is_measured": finding.is_measured,
        }
        for finding in review.findings
    ]


def gaps_json(review: Review, language: Language) -> list[dict[str, object]]:
    return [
        {
            "scope": gap.scope,
            "subject": gap.subject,
            "cause": gap.cause.render(language),
            "owner": gap.owner,
            "is_blocking": gap.is_blocking,
        }
        for gap in review.gaps
    ]


def _skipped_path(gap: Gap) -> str:
    """The key `skipped` is older than gaps, and has their scope in its `path`."""
    paths = {Scope.CHANGE: "*", Scope.OPS: "ops", Scope.RULE: f"rule:{gap.subject}"}
    return paths.get(gap.scope, gap.subject)


def as_annotations(review: Review, language: Language) -> str:
    commands = []
    for group in fold(review.findings):
        finding = group.lead
        properties = {"file": finding.path, "line": finding.line, "title": ", ".join(group.rules)}
        message = "\n\n".join([group.message.render(language), *map(printable, finding.offered_code)])
        commands.append(f"::{_ANNOTATIONS[finding.severity]} {_properties(properties)}::{_data(message)}\n")
    for gap in review.gaps:
        level = "warning" if gap.is_blocking else "notice"
        properties = {"file": gap.subject if gap.scope is Scope.FILE else "", "title": "opwarden"}
        commands.append(f"::{level} {_properties(properties)}::{_data(_gap_line(gap, language))}\n")
    levels = Counter(command.partition(" ")[0] for command in commands)
    if max(levels.values(), default=0) > SHOWN_ANNOTATIONS:
        # First, or it might be one of those that are not shown.
        commands.insert(
            0, f"::notice title=opwarden::{MORE_IN_LOG(shown=SHOWN_ANNOTATIONS).render(language)}\n"
        )
    return "".join(commands)


def _data(text: str) -> str:
    """Escaped as the runner expects, so that a PR's text cannot start a command of its own."""
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")


def _properties(values: Mapping[str, object]) -> str:
    return ",".join(f"{name}={_property(str(value))}" for name, value in values.items() if value)


def _property(text: str) -> str:
    return _data(printable(text)).replace(":", "%3A").replace(",", "%2C")
