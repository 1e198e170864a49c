"""What opwarden reads in one repository."""

import base64
from collections.abc import AsyncIterator
from datetime import datetime
from http import HTTPStatus
from typing import Any, TypeVar
from urllib.parse import quote, urlencode

from gidgethub import BadRequest

from services.github.client import Client
from services.github.models import (
    CheckRun,
    Comment,
    Commit,
    CommitStatus,
    Head,
    Model,
    Pull,
    PullReview,
    ThreadComment,
    WorkflowRun,
)

Item = TypeVar("Item", bound=Model)


class Reader:
    def __init__(self, client: Client, repository: str) -> None:
        self.client = client
        self._root = f"/repos/{repository}"

    async def pull(self, number: int) -> Pull:
        return Pull.model_validate(await self.client.getitem(f"{self._root}/pulls/{number}"))

    async def pull_if_any(self, number: int) -> Pull | None:
        pull = await self._optional(f"/pulls/{number}")
        return Pull.model_validate(pull) if pull else None

    async def open_pulls(self) -> list[Pull]:
        return await self._all(Pull, "/pulls", state="open")

    async def pulls_closed_since(self, moment: datetime) -> list[Pull]:
        """Also those closed earlier and updated since."""
        pulls = []
        async for pull in self._each(Pull, "/pulls", state="closed", sort="updated", direction="desc"):
            if pull.updated_at < moment:
                break
            pulls.append(pull)
        return pulls

    async def comments(self, number: int) -> list[Comment]:
        return await self._all(Comment, f"/issues/{number}/comments")

    async def thread_comments(self, number: int) -> list[ThreadComment]:
        return await self._all(ThreadComment, f"/pulls/{number}/comments")

    async def reviews(self, number: int) -> list[PullReview]:
        return await self._all(PullReview, f"/pulls/{number}/reviews")

    async def issues_updated_since(self, moment: datetime) -> list[Comment]:
        return await self._all(Comment, "/issues", state="all", since=f"{moment:%Y-%m-%dT%H:%M:%SZ}")

    async def issue(self, number: int) -> Comment | None:
        issue = await self._optional(f"/issues/{number}")
        return Comment.model_validate(issue) if issue else None

    async def check_runs(self, revision: str) -> list[CheckRun]:
        """The latest of each name in each check suite."""
        return await self._all(CheckRun, f"/commits/{quote(revision)}/check-runs", "check_runs")

    async def statuses(self, revision: str) -> list[CommitStatus]:
        """The latest of each context."""
        return await self._all(CommitStatus, f"/commits/{quote(revision)}/status", "statuses")

    async def workflow_runs(self, sha: str) -> list[WorkflowRun]:
        """Needs `actions: read`."""
        return await self._all(WorkflowRun, "/actions/runs", "workflow_runs", head_sha=sha)

    async def end_of_log(self, job: int, max_bytes: int) -> str | None:
        """Of a job of GitHub Actions. Needs `actions: read`."""
        end = await self.client.end_of_file(f"{self._root}/actions/jobs/{job}/logs", max_bytes)
        return None if end is None else end.decode(errors="replace")

    async def committed_at(self, sha: str) -> datetime | None:
        commit = await self._optional(f"/git/commits/{sha}")
        return Commit.model_validate(commit).committed_at if commit else None

    async def merge_base(self, base: str, head: str) -> str:
        comparison = await self.client.getitem(f"{self._root}/compare/{quote(base)}...{head}?per_page=1")
        return Head.model_validate(comparison["merge_base_commit"]).sha

    async def can_write(self, login: str) -> bool:
        access = await self._optional(f"/collaborators/{quote(login)}/permission")
        return bool(access) and access["permission"] in ("admin", "write")

    async def text_file(self, path: str) -> str:
        """On the default branch; "" where there is none."""
        file = await self._optional(f"/contents/{path}")
        content = file.get("content", "") if isinstance(file, dict) else ""
        return base64.b64decode(content).decode("utf-8-sig", errors="replace")

    async def _optional(self, path: str) -> Any:
        try:
            return await self.client.getitem(self._root + path)
        except BadRequest as error:
            if error.status_code not in (HTTPStatus.NOT_FOUND, HTTPStatus.GONE):
                raise
            return None

    async def _all(self, model: type[Item], path: str, key: str | None = None, **query: str) -> list[Item]:
        return [item async for item in self._each(model, path, key, **query)]

    async def _each(
        self, model: type[Item], path: str, key: str | None = None, **query: str
    ) -> AsyncIterator[Item]:
        url = f"{self._root}{path}?{urlencode({**query, 'per_page': 100})}"
        async for item in self.client.getiter(url, iterable_key=key):
            yield model.model_validate(item)
