"""The table of a campaign's tracking issue: a task a row, with a status badge for each claimant."""

import re
import unicodedata
from dataclasses import dataclass
from enum import IntEnum
from urllib.parse import unquote

from domain.changes.title import task_numbers

MAX_CLAIM_CHARACTERS = 500

# A task's number, then more cells.
_ROW = re.compile(r"^[ \t]*\|?[ \t*~]*(\d{1,9})[ \t*~]*\|(.*)", re.MULTILINE)
_BADGE = re.compile(r"状态-([^-]+)-")
_MENTION = re.compile(r"(?<![\w/])@([A-Za-z\d][\w-]{0,38})", re.ASCII)
_PULL_LINK = re.compile(r"/([\w.-]{1,100}/[\w.-]{1,100})/pull/(\d{1,9})", re.ASCII)
_SUBJECT = re.compile(r"(?<![\w/.])(?:paddle(?:\.\w+)+|test_\w+)", re.ASCII)
_LINK_TARGET = re.compile(r"https?://[^\s)\"'<>|]+")
_CLAIM = re.compile(r"^[ \t]*[\[【]?报名[]】]?[ :]*([\d \t、,;~–—-]+)", re.MULTILINE)
_STRUCK_OUT = re.compile(r"~~.*?~~")


class Status(IntEnum):
    """A task's stages, in the order in which it passes them."""

    UNCLAIMED = 0
    CLAIMED = 1
    SUBMITTED = 2
    PARTLY_DONE = 3
    DONE = 4


_STATUSES = {"提交PR": Status.SUBMITTED, "部分完成": Status.PARTLY_DONE, "完成任务": Status.DONE}


@dataclass(frozen=True)
class Task:
    number: int
    subjects: tuple[str, ...] = ()  # APIs, or tests.
    claimants: tuple[str, ...] = ()
    status: Status = Status.UNCLAIMED  # Of the claimant who is furthest.
    links: tuple[tuple[str, int], ...] = ()  # Each PR's repository and number.

    def is_claimed_by(self, login: str) -> bool:
        return login.lower() in map(str.lower, self.claimants)

    def pulls_in(self, repository: str) -> list[int]:
        return [number for name, number in self.links if name.lower() == repository.lower()]


def tasks_in(issue_body: str) -> list[Task]:
    """Sub-tables may each number from 1, so a number can have several rows."""
    return [_task(int(number), unquote(cells)) for number, cells in _ROW.findall(issue_body)]


def claimed_in(comment: str) -> tuple[int, ...]:
    """A claim reads `【报名】：1、3、12-14`."""
    return task_numbers(
        " ".join(_CLAIM.findall(unicodedata.normalize("NFKC", comment)))[:MAX_CLAIM_CHARACTERS]
    )


def _task(number: int, cells: str) -> Task:
    cells = _STRUCK_OUT.sub("", cells)
    # A remark may mention somebody too.
    claims = " ".join(cell for cell in cells.split("|") if _BADGE.search(cell))
    statuses = [_STATUSES.get(badge, Status.CLAIMED) for badge in _BADGE.findall(claims)]
    return Task(
        number,
        tuple(dict.fromkeys(_SUBJECT.findall(_LINK_TARGET.sub("", cells.replace("\\_", "_"))))),
        tuple(dict.fromkeys(_MENTION.findall(claims))),
        max(statuses, default=Status.UNCLAIMED),
        tuple(dict.fromkeys((name, int(pull)) for name, pull in _PULL_LINK.findall(claims))),
    )
