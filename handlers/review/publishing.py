"""Picks out what the bot has on a PR, and applies planned edits."""

from collections import defaultdict
from collections.abc import Iterable

from handlers.ci.results import Ci
from handlers.context import PullContext
from handlers.markers import CHECK_NAME
from handlers.review import edits
from handlers.review.threads import REVIEW_BODY
from handlers.turns.remarks import Conversation
from services.github.models import CheckRun, Comment, ThreadComment


def shown_on(context: PullContext, conversation: Conversation, ci: Ci) -> edits.Shown:
    repository = context.repository
    comments: dict[str, list[Comment]] = defaultdict(list)
    for comment in conversation.comments:
        if key := repository.key_of(comment):
            comments[key].append(comment)
    threads: dict[str, ThreadComment] = {}
    surplus = []
    inline = conversation.thread_comments
    answered = {comment.in_reply_to_id for comment in inline}
    for first in inline:
        if first.in_reply_to_id is None and (key := repository.key_of(first)):
            if threads.setdefault(key, first) is not first and first.id not in answered:
                surplus.append(first)
    return edits.Shown(dict(comments), threads, shown_check(context, ci), surplus)


def shown_check(context: PullContext, ci: Ci) -> CheckRun | None:
    if context.commit.needs_new_check:  # After a click on re-run, GitHub waits for a new check run.
        return None
    return max(ci.own_checks, key=lambda run: run.id, default=None)


async def apply(context: PullContext, planned: Iterable[edits.Edit]) -> None:
    write, number, sha = context.repository.write, context.pull.number, context.commit.sha
    for edit in planned:
        match edit:
            case edits.PostComment(body):
                await write.comment(number, body)
            case edits.EditComment(id, body):
                await write.edit_comment(id, body)
            case edits.DeleteComment(id):
                await write.delete_comment(id)
            case edits.PostReview(comments):
                await write.review(number, sha, REVIEW_BODY().render(context.language), comments)
            case edits.SetResolved(first_comments, is_resolved) if await _may_resolve(context):
                await write.set_resolved(number, first_comments, is_resolved)
            case edits.EditThread(id, body):
                await write.edit_thread_comment(id, body)
            case edits.DeleteThread(id):
                await write.delete_thread_comment(id)
            case edits.SetCheck(id, check):
                await write.set_check(CHECK_NAME, sha, id, check)


async def _may_resolve(context: PullContext) -> bool:
    return await context.repository.has_permission("contents", "write")
