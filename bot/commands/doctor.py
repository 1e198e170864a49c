"""`opwarden doctor`"""

import sys
from collections.abc import Iterable
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bot.local_change import RepoOption
from domain.common.errors import UserError
from domain.common.wording import Language, printable

if TYPE_CHECKING:
    from runners.readiness import CheckResult


def command(
    repo: RepoOption = None,
    python: Annotated[
        str | None,
        typer.Option(metavar="PATH", help="The interpreter that has Paddle.", show_default="this one"),
    ] = None,
    lang: Annotated[
        Language, typer.Option(case_sensitive=False, help="The language of a contributor's checks.")
    ] = Language.EN,
    runner: Annotated[
        bool, typer.Option("--runner", help="Check this machine as a runner: its sandbox, compiler and GPU.")
    ] = False,
) -> None:
    """Check the installation, and say how to mend what is wrong. Exits 1 if anything is.

    It checks the GitHub App where one is set up. Otherwise, or with --repo or --python, it checks what a
    contributor needs to review, run and fix a change.
    """
    is_sound = True
    for check in _runner_checks(repo, python) if runner else _checks(repo, python, lang):
        is_sound &= check.is_ok
        mark = typer.style("ok  ", fg="green") if check.is_ok else typer.style("FAIL", fg="red", bold=True)
        if check.is_ok and check.remedy:
            mark = typer.style("note", fg="yellow")
        typer.echo(f"{mark}  {check.name:<14}{printable(check.detail)}")
        if check.remedy:
            typer.echo(f"{'':<20}-> {printable(check.remedy)}")
    raise typer.Exit(0 if is_sound else 1)


def _runner_checks(repo: Path | None, python: str | None) -> Iterable["CheckResult"]:
    from runners.readiness import check_cuda, check_folders, check_runner
    from runners.settings import RunnerSettings

    if repo:
        raise UserError("A runner has no clone of its own. Give --runner or --repo, not both.")
    settings = RunnerSettings.load(python=python)
    return [*check_runner(settings), check_folders(settings), *check_cuda(settings)]


def _checks(repo: Path | None, python: str | None, language: Language) -> Iterable["CheckResult"]:
    from bot.doctor import check_bot, hosts_bot
    from bot.doctor.contributor import check_contributor, no_app

    checks = check_contributor(repo or Path(), python or sys.executable, language)
    if repo or python:
        return checks
    return check_bot() if hosts_bot() else chain(checks, [no_app(language)])
