"""The rule reference, written from what each rule's file says of itself."""

import inspect
import sys

from domain.changes.example import Example
from domain.common.wording import Language, code_block, code_span
from rules.catalogue import all_rules
from rules.engine import review
from rules.rule import Rule

_FIRST_GROUPS = [
    "zero_size",
    "big_tensor",
    "pir",
    "configs",
    "general",
    "runs",
]  # Other folders follow, by name.

_INTRODUCTION = """\
# Rules

<!-- Generated from the files under rules/ by `make docs`. -->

An **error** will crash or give a wrong result. A **warning** is something that a maintainer would ask for.
A **note** is worth a look, or cannot be proved from the source; it appears only in the summary.

Rules judge what a PR changes, and leave old code alone unless their entry says otherwise. Most depend only on the
diff, so they also run on a PR with no campaign title. When a rule cannot be sure, it stays quiet or gives only a note.
`opwarden rules ID` shows one entry of this page, and [the glossary](glossary.md) explains its words."""


def listing() -> str:
    lines = []
    for heading, rules in _grouped():
        lines += [heading, *(f"  {rule.id:<28}{rule.severity:<9}{_summary(rule)}" for rule in rules), ""]
    return "\n".join([*lines, "`opwarden rules ID` explains one."])


def reference() -> str:
    index = ["| Rule | Severity | Fires when |", "|---|---|---|"]
    sections = []
    for heading, rules in _grouped():
        index += [f"| [`{rule.id}`](#{rule.id}) | {rule.severity} | {_summary(rule)} |" for rule in rules]
        sections += [f"## {heading}", *map(page, rules)]
    return "\n\n".join([_INTRODUCTION, "\n".join(index), *sections])


def page(rule: Rule) -> str:
    with rule.bad.change() as change:
        findings = review(change, rule.bad.observations, [rule]).findings
    said = [f"> {finding.message.render(Language.EN)}" for finding in findings[:1]]
    parts = [f"### {rule.id}", f"**{rule.severity.capitalize()}.** {rule.documentation}"]
    return "\n\n".join([*parts, *_shown("Fires on", rule.bad), *said, *_shown("Quiet on", rule.good)])


def _shown(verdict: str, example: Example) -> list[str]:
    title = f", titled {code_span(example.title)}" if example.title else ""
    body = f", described as {code_span(example.body)}" if example.body else ""
    run = f", where a run finds {example.run_finds}" if example.run_finds else ""
    table = f", where the tracking table says {example.table_says}" if example.table_says else ""
    return [f"{verdict} this change{title}{body}{run}{table}:", code_block(example.shown_diff, "diff")]


def _summary(rule: Rule) -> str:
    return " ".join(rule.documentation.partition("\n\n")[0].split())


def _grouped() -> list[tuple[str, list[Rule]]]:
    groups: dict[str, list[Rule]] = {group: [] for group in _FIRST_GROUPS}
    for rule in sorted(all_rules().values(), key=lambda rule: (rule.group, rule.id)):
        groups.setdefault(rule.group, []).append(rule)
    return [(_heading(rules[0]), rules) for rules in groups.values()]


def _heading(rule: Rule) -> str:
    """The first line of the docstring in its folder's `__init__.py`, or else the folder's name."""
    folder = sys.modules[rule.check.__module__.rpartition(".")[0]]
    docstring = inspect.getdoc(folder) or rule.group
    return docstring.splitlines()[0].removesuffix(".")
