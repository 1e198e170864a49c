"""What opwarden writes in one repository. GitHub has no idempotency key: look before you create."""

import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from http import HTTPStatus
from typing import Any

from gidgethub import BadRequest

from services.github.client import Client

THREADS = """
query($owner: String!, $name: String!, $number: Int!, $after: String) {
  repository(owner: $owner, name: $name) {
    pullRequest(number: $number) {
      reviewThreads(first: 100, after: $after) {
        pageInfo { hasNextPage endCursor }
        nodes { id isResolved comments(first: 1) { nodes { fullDatabaseId } } }
      }
    }
  }
}"""
RESOLVE = "mutation($id: ID!) { resolveReviewThread(input: {threadId: $id}) { thread { id } } }"
UNRESOLVE = "mutation($id: ID!) { unresolveReviewThread(input: {threadId: $id}) { thread { id } } }"
_LOCKED = re.compile(r"is locked|lock prevents", re.IGNORECASE)


class ReviewRefused(Exception):
    """GitHub took none of a review's comments, and does not say which one it minds."""


class Locked(Exception):
    """The conversation is locked. A check run can still be written."""


@dataclass(frozen=True)
class InlineComment:
    path: str
    line: int
    body: str
    side: str = "RIGHT"


@dataclass(frozen=True)
class Check:
    conclusion: str
    title: str
    summary: str


class Writer:
    def __init__(self, client: Client, repository: str, is_muted: bool) -> None:
        """A muted writer sends nothing."""
        self._client = client
        self._repository = repository
        self.is_muted = is_muted

    async def comment(self, number: int, body: str) -> None:
        await self._send("post", f"/issues/{number}/comments", body=body)

    async def edit_comment(self, id: int, body: str) -> None:
        await self._send("patch", f"/issues/comments/{id}", body=body)

    async def delete_comment(self, id: int) -> None:
        await self._send("delete", f"/issues/comments/{id}")

    async def open_issue(self, title: str, body: str) -> None:
        await self._send("post", "/issues", title=title, body=body)

    async def acknowledge(self, comment: int, is_in_thread: bool) -> None:
        kind = "pulls" if is_in_thread else "issues"
        with suppress(BadRequest, Locked):  # The comment is deleted, or the conversation is locked.
            await self._send("post", f"/{kind}/comments/{comment}/reactions", content="eyes")

    async def review(self, number: int, commit: str, body: str, comments: Sequence[InlineComment]) -> None:
        inline = [asdict(comment) for comment in comments]
        try:
            await self._send(
                "post",
                f"/pulls/{number}/reviews",
                commit_id=commit,
                event="COMMENT",
                body=body,
                comments=inline,
            )
        except BadRequest as error:
            if error.status_code != HTTPStatus.UNPROCESSABLE_ENTITY:
                raise
            raise ReviewRefused(str(error)) from error

    async def reply_in_thread(self, number: int, first_comment: int, body: str) -> None:
        await self._send("post", f"/pulls/{number}/comments/{first_comment}/replies", body=body)

    async def edit_thread_comment(self, id: int, body: str) -> None:
        await self._send("patch", f"/pulls/comments/{id}", body=body)

    async def delete_thread_comment(self, id: int) -> None:
        await self._send("delete", f"/pulls/comments/{id}")

    async def set_resolved(self, number: int, first_comments: Collection[int], is_resolved: bool) -> None:
        """Needs `contents: write`."""
        owner, name = self._repository.split("/")
        after, has_more = None, bool(first_comments) and not self.is_muted
        while has_more:
            reply = await self._client.query(THREADS, owner=owner, name=name, number=number, after=after)
            page = reply["repository"]["pullRequest"]["reviewThreads"]
            for thread in page["nodes"]:
                is_named = any(
                    int(c["fullDatabaseId"]) in first_comments for c in thread["comments"]["nodes"]
                )
                if is_named and thread["isResolved"] != is_resolved:
                    await self._client.query(RESOLVE if is_resolved else UNRESOLVE, id=thread["id"])
            after, has_more = page["pageInfo"]["endCursor"], page["pageInfo"]["hasNextPage"]

    async def set_check(self, name: str, commit: str, id: int | None, check: Check) -> None:
        """Update the check run `id`, or create one."""
        output = {"title": check.title, "summary": check.summary}
        result = {"status": "completed", "conclusion": check.conclusion, "output": output}
        if id is None:
            await self._send("post", "/check-runs", name=name, head_sha=commit, **result)
        else:
            await self._send("patch", f"/check-runs/{id}", **result)

    async def _send(self, method: str, path: str, /, **data: Any) -> None:
        if self.is_muted:
            return
        try:
            await getattr(self._client, method)(f"/repos/{self._repository}{path}", data=data or b"")
        except BadRequest as error:
            if _LOCKED.search(f"{error} {getattr(error, 'errors', '')}"):
                raise Locked(str(error)) from error
            raise
