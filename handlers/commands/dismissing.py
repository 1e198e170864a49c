"""`/opwarden dismiss`: one rule on this PR, or in a thread, that thread's finding."""

from difflib import get_close_matches

from domain.common.wording import Message, printable
from handlers import markers
from handlers.commands import replies
from handlers.commands.parsing import Command, text_after
from handlers.commands.request import CommandRequest
from handlers.config.rule import CONFIG_RULE
from handlers.context import PullContext
from rules.catalogue import all_rules
from services.database import pulls
from services.database.tables import DismissalRow, FindingRow, FindingState


async def dismiss(context: PullContext, request: CommandRequest, command: Command) -> Message | None:
    rules = [*all_rules(), CONFIG_RULE.id]
    first = command.words[0].lower() if command.words else ""
    rule = first if first in rules else None
    finding = await _finding_of_thread(context, request.thread) if request.thread else None
    subject = finding.fingerprint if finding and rule in (None, finding.rule) else rule
    if subject is None:
        if meant := get_close_matches(first, rules, 1, 0.8):
            return replies.NO_SUCH_RULE(typed=first, meant=meant[0])
        open_rules = (row.rule for row in context.history.findings if row.state is FindingState.OPEN)
        example = next(open_rules, None)
        return (
            replies.WHICH_RULE(example=f"/opwarden dismiss {example}")
            if example
            else replies.NOTHING_TO_DISMISS()
        )
    reason = printable(text_after(command.text, rule) if rule else command.text)
    dismissal = DismissalRow(pull_id=context.row.id, subject=subject, login=request.login, reason=reason)
    await pulls.dismiss(context.bot.database, dismissal)
    has_finding = finding or any(row.rule == rule for row in context.history.findings)
    # It may be the wrong rule, and then nothing on the PR would show that.
    return None if has_finding else replies.DISMISSED_IN_ADVANCE(rule=subject)


async def _finding_of_thread(context: PullContext, first_comment: int) -> FindingRow | None:
    comments = await context.repository.read.thread_comments(context.pull.number)
    key = next(
        (context.repository.key_of(comment) for comment in comments if comment.id == first_comment), None
    )
    return next((row for row in context.history.findings if markers.FINDING + row.fingerprint == key), None)
