"""The title's task is not in the tracking table, is another API's or another person's, or has another PR.

Paddle's own bot updates the table by the number alone. A wrong number takes somebody else's row, and two people may
then fix the same API. This rule needs GitHub, so `opwarden review` does not check it. If the config has no
`tracking` issue, the rule only looks for another PR with the same task.

Quiet if the table cannot be read, and on the earlier of two open PRs. If one of the title's tasks fits the change,
the others need not, because one kernel often serves several APIs. Another PR for the task gives only a note if it
has the same author, or if either title says `-part`.
"""

from collections.abc import Iterator

from domain.changes.change import Change
from domain.changes.example import Example
from domain.changes.talk import Talk
from domain.changes.title import is_partial
from domain.changes.tracking import Task
from domain.common.wording import Message, Wording
from domain.ops.named import concerns, names_in_title, short_name, title_words
from domain.ops.touched import touched_ops
from domain.results.finding import Severity
from rules.rule import Hit, rule
from rules.sample_tree import SAMPLE_TREE

NO_SUCH_TASK = Wording(en="{issue} has no task {tasks}. {advice}", zh="{issue} 中没有任务 {tasks}。{advice}")
ANOTHER_API = Wording(
    en="Task {tasks} in {issue} is {subjects}, which this PR is not about. {advice}",
    zh="{issue} 中的任务 {tasks} 是 {subjects}，与本 PR 不符。{advice}",
)
CHECK_NUMBER = Wording(en="Correct the number in the title.", zh="请更正标题中的编号。")
TRY_NUMBER = Wording(
    en="{subject} is task {task}: correct the title.", zh="{subject} 是任务 {task}，请更正标题。"
)
CLAIMED = Wording(
    en="Task {tasks} in {issue} is claimed by {logins}. Agree with them there, or take another.",
    zh="{issue} 中的任务 {tasks} 已由 {logins} 认领。请在该 issue 中与对方协商，或认领其他任务。",
)
HAS_OPEN_PULL = Wording(
    en="Task {tasks} already has an open PR, #{number} by {login}. Check that the two do not overlap.",
    zh="任务 {tasks} 已有未关闭的 PR #{number}（{login}），请确认两者没有重复。",
)
HAS_MERGED_PULL = Wording(
    en="Task {tasks} already has a merged PR, #{number} by {login}. Check that this one is still needed.",
    zh="任务 {tasks} 已有合入的 PR #{number}（{login}），请确认本 PR 是否仍然需要。",
)

_GUARD = """
    --- paddle/phi/kernels/impl/mv_kernel_impl.h
       dev_ctx.template Alloc<T>(out);
    +  if (out->numel() == 0) return;
    """
_TITLE = "[0-size Tensor No.{}] Add 0-size Tensor support for mv"
_TALK = Talk(tracking_issue="example/Paddle#1", table=(Task(1, ("paddle.kron",)), Task(2, ("paddle.mv",))))
_SAYS = "that task 1 is `paddle.kron` and task 2 is `paddle.mv`"
BAD = Example(_GUARD, _TITLE.format(1), given=SAMPLE_TREE, talk=_TALK, table_says=_SAYS)
GOOD = Example(_GUARD, _TITLE.format(2), given=SAMPLE_TREE, talk=_TALK, table_says=_SAYS)


@rule("task-mismatch", Severity.WARNING, bad=BAD, good=GOOD)
def check(change: Change) -> Iterator[Hit]:
    if not change.campaign:
        return
    talk, numbers = change.talk, change.campaign.tasks
    rows = [task for task in talk.table if task.number in numbers]
    issue = Wording(talk.tracking_issue, talk.tracking_issue)()  # Outside a code span, GitHub links it.
    if talk.table and (missing := sorted(set(numbers) - {task.number for task in rows})):
        yield Hit("", None, NO_SUCH_TASK(issue=issue, tasks=missing, advice=_advice(change)), key="missing")
    if rows and _is_about_something(change) and not any(_may_fit(change, task) for task in rows):
        subjects = [subject for task in rows for subject in task.subjects]
        said = ANOTHER_API(issue=issue, tasks=_numbers(rows), subjects=subjects, advice=_advice(change))
        yield Hit("", None, said, key="subject")
        return  # Whose the task is does not matter then.
    for rival in talk.rivals:
        wording = HAS_MERGED_PULL if rival.is_merged else HAS_OPEN_PULL
        may_be_meant = rival.author == talk.author or rival.is_partial or is_partial(change.title)
        said = wording(tasks=rival.tasks, number=rival.number, login=rival.author)
        yield Hit("", None, said, is_note=may_be_meant, key=f"pull {rival.number}")
    told = {number for rival in talk.rivals for number in rival.tasks}
    free = {task.number for task in rows if not task.claimants or task.is_claimed_by(talk.author)}
    if taken := [task for task in rows if task.number not in told | free]:
        logins = list(dict.fromkeys(login for task in taken for login in task.claimants))
        yield Hit("", None, CLAIMED(issue=issue, tasks=_numbers(taken), logins=logins), key="claim")


def _numbers(rows: list[Task]) -> list[int]:
    return list(dict.fromkeys(task.number for task in rows))


def _is_about_something(change: Change) -> bool:
    return bool(names_in_title(change) or touched_ops(change))


def _may_fit(change: Change, task: Task) -> bool:
    return not task.subjects or any(
        short_name(subject) in title_words(change) or concerns(change, subject) for subject in task.subjects
    )


def _advice(change: Change) -> Message:
    named = {short_name(name) for name in names_in_title(change)}
    for task in change.talk.table:
        for subject in task.subjects:
            if short_name(subject) in named:
                return TRY_NUMBER(subject=subject, task=task.number)
    return CHECK_NUMBER()
