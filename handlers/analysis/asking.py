"""Opens a change in a mirror."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from domain.changes.change import Change
from domain.changes.conventions import Conventions
from domain.changes.talk import Talk
from domain.source.repository import Repository
from domain.source.tree import Tree

Answer = TypeVar("Answer")


@dataclass(frozen=True)
class StoredChange:
    mirror: Path
    merge_base: str
    head: str
    title: str
    body: str
    conventions: Conventions
    talk: Talk


def ask(stored: StoredChange, question: Callable[[Change], Answer]) -> tuple[Answer, bool]:
    """The answer, and whether the mirror may be damaged."""
    with Repository(stored.mirror) as repository:
        base, head = Tree(repository, stored.merge_base), Tree(repository, stored.head)
        answer = question(Change(base, head, stored.title, stored.body, stored.conventions, stored.talk))
        return answer, repository.may_be_damaged
