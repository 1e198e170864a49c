"""`opwarden fix`."""

import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from bot.local_change import BaseOption, RepoOption, TitleOption, local_change
from domain.common.errors import UserError
from domain.common.wording import Language


def command(
    more_apis: Annotated[list[str] | None, typer.Argument(hidden=True)] = None,
    repo: RepoOption = None,
    base: BaseOption = None,
    title: TitleOption = "",
    api: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME...", help="Mend these APIs.", show_default="the change's"),
    ] = None,
    python: Annotated[
        str,
        typer.Option(
            metavar="PATH", help="The interpreter with the Paddle to build on.", show_default="this one"
        ),
    ] = sys.executable,
    configs: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="A PaddleAPITest checkout, or a folder of config lists."),
    ] = None,
    write: Annotated[bool, typer.Option("--write", help="Apply the patch to the working tree.")] = False,
    format: Annotated[Literal["text", "json"], typer.Option()] = "text",
    lang: Annotated[Language, typer.Option(case_sensitive=False)] = Language.EN,
) -> None:
    """Search for a patch that mends an API's empty cases or a change's findings, and prove it by running it.

    Exits 0 if nothing is left failing, 1 if something is, and 2 if it could not tell.
    """
    from bot.fix_output import exit_status, print_fix, print_new_files, print_what_remains
    from handlers.fix_planning import fix_without_run, plan_fix
    from handlers.reviewing import review_change
    from runners.builds.host import Host
    from runners.cases.library import Library
    from runners.local import fix_here

    if more_apis and not api:
        raise UserError(f"Unexpected argument {more_apis[0]!r}. Name APIs with --api.")
    library = Library(configs) if configs else None
    with local_change(repo, base, None, title) as change:
        plan = plan_fix(change, [*(api or []), *(more_apis or [])])
        if not plan.apis and not plan.edits:
            raise UserError(
                "This change reaches no API, and has no finding with an edit. Name an API with --api."
            )
        if plan.apis and not (plan.overlay and change.head.paths("paddle/phi/")):
            raise UserError(
                "This is not a clone of Paddle, so its kernels cannot be edited. Name one with --repo."
            )
        if plan.overlay:
            result = fix_here(change, plan, Host.of(python).build, library)
        else:
            result = fix_without_run(change, plan)
        if write and result.patch:
            change.head.repository.git("apply", stdin=result.patch.encode())
        paths_before = set(change.head.paths(""))
    print_fix(result, format, lang, is_written=write)
    if format == "text" and (write or not result.patch):
        with local_change(repo, base, None, title) as patched:
            print_new_files(sorted(set(patched.head.paths("")) - paths_before), lang)
            print_what_remains(review_change(patched), lang)
    raise typer.Exit(exit_status(result))
