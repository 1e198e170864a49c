"""Which job a change calls for."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from domain.changes.change import Change
from domain.changes.placement import FULL_SET
from domain.common.errors import UserError
from domain.common.wording import Message, Wording
from domain.jobs.job import Job, Subject
from domain.jobs.kinds import BuildProfile, Side, Suite
from domain.ops.suggested_suite import suggested_suite
from domain.results.observations import Stage
from domain.results.review import TouchedOp
from domain.source.tree import Unreadable
from handlers.config.schema import Config
from handlers.fix_planning import fix_without_run, plan_fix
from handlers.reviewing import ops_of
from runners.planning import plan_for

UNKNOWN_NAMES = Wording(
    en="Nothing was run: found no API or test named {names}. {hint}",
    zh="未运行：找不到名为 {names} 的 API 或单测。{hint}",
)
THESE_ARE_TOUCHED = Wording(en="This PR touches {names}.", zh="本 PR 涉及 {names}。")
NAME_ONE = Wording(en="Name one, as in {example}.", zh="请指定名称，例如 {example}。")
NOTHING_TO_RUN = Wording(
    en="Found nothing to run in this change. {hint}", zh="未能从改动中确定要运行的内容。{hint}"
)
NOTHING_TO_FIX = Wording(
    en="Found nothing to fix: this change has no API to try on empty tensors, and no finding with a mechanical edit.",
    zh="没有可自动修复的内容：本次改动没有可用 0-size 输入测试的 API，也没有可机械修改的意见。",
)
_EXAMPLES = {Suite.OPTEST: "test_add_op"}


@dataclass(frozen=True)
class Terms:
    """What a job depends on, beside the change."""

    config: Config
    subject: Subject
    takes_runners: bool


def suite_for(terms: Terms, change: Change) -> Suite | None:
    """The campaign's, or where the title names none, the one that the diff calls for."""
    if change.campaign:
        return terms.config.suite_of(change.campaign.name)
    try:
        suite = None if change.is_oversized else suggested_suite(change)
    except Unreadable:
        return None
    return suite if suite and terms.config.may_offer(suite) else None


def job_for(
    terms: Terms, change: Change, ops: Sequence[TouchedOp], suite: Suite, names: Sequence[str] = ()
) -> Job:
    plan = plan_for(change, ops, suite, names)
    chosen = terms.config.runs.model_dump(include={"cases", "seconds"}, exclude_none=True)
    plan = plan.model_copy(update={"budget": plan.budget.model_copy(update=chosen)})
    return Job.for_runners(terms.subject, plan, _commits(change))


def _fix_job_for(terms: Terms, change: Change, names: Sequence[str]) -> Job:
    return Job.of_fix(terms.subject, plan_fix(change, names), _commits(change))


def _commits(change: Change) -> dict[Side, str]:
    return {Side.BASE: change.base.id, Side.HEAD: change.head.id}


def job_or_refusal(
    terms: Terms, change: Change, suite: Suite, names: Sequence[str], is_fix: bool, command: str
) -> tuple[Job, Stage | None] | Message:
    """With the job's result, where it needs no runner."""
    ops = ops_of(change)
    hint = NAME_ONE(example=f"{command} {_EXAMPLES.get(suite, 'paddle.add')}")
    if unknown := [name for name in names if not _is_known(change, ops, suite, name)]:
        usual = plan_for(change, ops, suite)
        touched = usual.tests if suite is Suite.OPTEST else usual.apis
        return UNKNOWN_NAMES(names=unknown, hint=THESE_ARE_TOUCHED(names=touched) if touched else hint)
    if not is_fix:
        job = job_for(terms, change, ops, suite, names)
        return NOTHING_TO_RUN(hint=hint) if job.plan.is_empty else (job, None)
    job = _fix_job_for(terms, change, names)
    if not (job.plan.edits or (job.plan.apis and job.plan.overlay)):
        return NOTHING_TO_FIX()
    if job.plan.overlay:
        return job, None
    return job, Stage(build=BuildProfile.OVERLAY, results=(fix_without_run(change, job.plan),))


def _is_known(change: Change, ops: Sequence[TouchedOp], suite: Suite, name: str) -> bool:
    try:
        plan = plan_for(change, ops, suite, [name])
    except UserError:
        return False
    if suite is Suite.OPTEST or set(plan.apis) <= {api for op in ops for api in op.apis}:
        return True
    # Paddle defines it or exports it by name, or a config list calls it.
    last = re.escape(name.rpartition(".")[2])
    return bool(
        change.head.files_matching(rf"(?:def|class) {last}\b|['\"]{last}['\"]", "python/paddle")
        or change.head.files_matching(rf"^paddle[\w.]*\.{last}\(", FULL_SET)
    )
