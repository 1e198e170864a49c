"""The change that `--repo`, `--base` and `--head` name."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from domain.changes.change import Change
from domain.common.errors import UserError
from domain.source.repository import Repository

USUAL_BASES = [
    f"{remote}{branch}" for remote in ("upstream/", "origin/", "") for branch in ("develop", "main", "master")
]

RepoOption = Annotated[Path | None, typer.Option(metavar="DIR", help="A local clone.", show_default=".")]
BaseOption = Annotated[
    str | None,
    typer.Option(metavar="REV", help="The target branch.", show_default="develop or main, upstream's first"),
]
HeadOption = Annotated[
    str | None, typer.Option(metavar="REV", help="The commit to look at.", show_default="the working tree")
]
TitleOption = Annotated[str, typer.Option(metavar="TEXT", help="The PR's title, which names its campaign.")]


def usual_base(repository: Repository) -> str | None:
    return next(filter(repository.find_commit, USUAL_BASES), None)


@contextmanager
def local_change(
    repo: Path | None, base: str | None, head: str | None, title: str = "", body: str = ""
) -> Iterator[Change]:
    from handlers.config import conventions_at

    with Repository(repo or Path()) as repository:
        base = base or usual_base(repository)
        if base is None:
            raise UserError("This clone has no develop or main branch. Name the target branch with --base.")
        yield Change.between(repository, base, head, title, body, conventions_at(repository, base))
