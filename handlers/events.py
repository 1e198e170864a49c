"""Which webhooks matter, and the little that is stored of each."""

from datetime import datetime
from typing import Any, Literal

from pydantic import AwareDatetime, BaseModel

from domain.configs.description import has_link_to_paddle_pull
from handlers import markers
from handlers.ci.results import FAILED, job_name
from handlers.commands.parsing import may_hold_command
from services.github.models import User

PUSHES = ("opened", "synchronize")
PULL_ACTIONS = (*PUSHES, "reopened", "edited", "ready_for_review", "converted_to_draft", "closed", "unlocked")
CHECK_EVENTS = ("check_run", "check_suite")
COMMENT_EVENTS = ("issue_comment", "pull_request_review_comment")
INSTALLATION_EVENTS = ("installation", "installation_repositories")


class Push(BaseModel):
    sha: str
    at: AwareDatetime


class CommandComment(BaseModel):
    comment: int
    thread: int | None  # The first comment of its review thread.
    body: str
    previous_body: str
    at: AwareDatetime


class CiNews(BaseModel):
    sha: str
    name: str
    is_failure: bool
    branches: list[str]  # Those that the commit is on, here or in a fork.


class InstallationNews(BaseModel):
    """The App was added to or removed from some repositories."""

    id: str
    removed_installation: int | None = None
    removed: list[int] = []


class Delivery(BaseModel):
    """With a PR and no push, remark or talk, it asks only for a review."""

    id: str
    installation_id: int
    repository_id: int
    repository: str
    sender: str
    number: int | None = None
    push: Push | None = None
    is_closing: bool = False  # Its runs should stop at once.
    remark: CommandComment | None = None  # Unfinished tasks store it under this name.
    rerun_sha: str | None = None
    is_private: Literal[True] | None = None  # Deliveries come out of order, so none makes it public.
    has_new_visibility: bool = False
    ci: CiNews | None = None
    # Somebody has spoken, which may pass the turn. A link by the author may also settle a finding.
    talk: Literal["words", "link"] | None = None


def may_matter(event: str, action: str | None) -> bool:
    if event == "pull_request":
        return action in PULL_ACTIONS
    if event in CHECK_EVENTS:
        return action == "rerequested" or (event, action) == ("check_run", "completed")
    return event in (*COMMENT_EVENTS, *INSTALLATION_EVENTS, "pull_request_review", "status", "repository")


def read_delivery(id: str, event: str, payload: Any, now: datetime) -> Delivery | InstallationNews | None:
    """None for an event that calls for nothing. Raises LookupError, TypeError or ValueError on a bad one."""
    if event in INSTALLATION_EVENTS:
        return InstallationNews(
            id=id,
            removed_installation=payload["installation"]["id"]
            if payload["action"] in ("deleted", "suspend")
            else None,
            removed=[repository["id"] for repository in payload.get("repositories_removed", [])],
        )
    if (details := _details(event, payload, now)) is None:
        return None
    return Delivery(
        id=id,
        installation_id=payload["installation"]["id"],
        repository_id=payload["repository"]["id"],
        repository=payload["repository"]["full_name"],
        sender=payload["sender"]["login"],
        **details,
    )


def _details(event: str, payload: dict[str, Any], now: datetime) -> dict[str, Any] | None:
    action = payload.get("action")
    if not may_matter(event, action):
        return None
    if event == "pull_request":
        pull = payload["pull_request"]
        push = Push(sha=pull["head"]["sha"], at=pull["updated_at"])
        push.at = max(push.at, now)
        return {
            "number": pull["number"],
            "push": push if action in PUSHES else None,
            "is_closing": action == "closed",
        }
    if event in CHECK_EVENTS and action == "rerequested":
        return {"rerun_sha": payload[event]["head_sha"]}
    if event in ("check_run", "status"):
        return _ci_details(event, payload)
    if event == "pull_request_review" and not User.model_validate(payload["sender"]).is_bot:
        return {"number": payload["pull_request"]["number"], "talk": "words"}
    if event == "repository" and (payload["repository"]["private"] or action == "publicized"):
        is_new = action in ("privatized", "publicized")
        return {"is_private": payload["repository"]["private"] or None, "has_new_visibility": is_new}
    if event in COMMENT_EVENTS and ("pull_request" in payload or "pull_request" in payload["issue"]):
        return _comment_details(payload, is_in_thread=event != "issue_comment")
    return None


def _ci_details(event: str, payload: dict[str, Any]) -> dict[str, Any] | None:
    if event == "status":
        sha, name, result = payload["sha"], payload["context"], payload["state"]
        branches = [branch["name"] for branch in payload.get("branches", [])]
    else:
        run = payload["check_run"]
        sha, name, result = run["head_sha"], run["name"], run["conclusion"]
        branches = [run.get("check_suite", {}).get("head_branch") or ""]
    if name == markers.CHECK_NAME or result == "pending":
        return None
    return {
        "ci": CiNews(
            sha=sha, name=job_name(name), is_failure=result in (*FAILED, "cancelled"), branches=branches
        )
    }


def _comment_details(payload: dict[str, Any], is_in_thread: bool) -> dict[str, Any] | None:
    comment, action = payload["comment"], payload["action"]
    pull = payload["pull_request" if is_in_thread else "issue"]
    number, body = pull["number"], comment["body"] or ""
    if User.model_validate(payload["sender"]).is_bot:
        return None
    if action == "deleted":
        return {"number": number} if markers.key_of(body) == markers.SUMMARY else None
    is_by_author = (pull.get("user") or {}).get("login") == payload["sender"]["login"]
    talk = "link" if is_by_author and has_link_to_paddle_pull(body) else "words"
    if not may_hold_command(body):
        return {"number": number, "talk": talk}
    previous = payload.get("changes", {}).get("body", {}).get("from", body) if action == "edited" else ""
    thread = (comment.get("in_reply_to_id") or comment["id"]) if is_in_thread else None
    at = comment["updated_at" if action == "edited" else "created_at"]
    remark = CommandComment(comment=comment["id"], thread=thread, body=body, previous_body=previous, at=at)
    return {"number": number, "remark": remark, "talk": talk}
