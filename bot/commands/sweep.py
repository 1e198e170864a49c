"""`opwarden sweep`."""

import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from domain.common.errors import UserError
from domain.common.wording import Language


def command(
    more_apis: Annotated[list[str] | None, typer.Argument(hidden=True)] = None,
    python: Annotated[
        str,
        typer.Option(
            metavar="PATH", help="The interpreter with the Paddle to test.", show_default="this one"
        ),
    ] = sys.executable,
    base_python: Annotated[
        str | None, typer.Option(metavar="PATH", help="An earlier one, to list what was broken and mended.")
    ] = None,
    suite: Annotated[Literal["zero-size", "accuracy"], typer.Option()] = "zero-size",
    configs: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="A PaddleAPITest checkout, or a folder of config lists."),
    ] = None,
    api: Annotated[list[str] | None, typer.Option(metavar="NAME...", help="Sweep only these APIs.")] = None,
    case_seconds: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="When one case counts as hung.")
    ] = None,
    format: Annotated[Literal["text", "json", "markdown"], typer.Option()] = "text",
    lang: Annotated[Language, typer.Option(case_sensitive=False)] = Language.EN,
) -> None:
    """Run every public API of a Paddle build, and group what fails by its cause.

    If it is stopped, the same command goes on from there. Exits 0 if nothing fails, 1 if something does, and 2 if
    nothing could be run, or a named API could not.
    """
    from bot.sweep_output import exit_status, print_sweep, warn_of_unchecked
    from domain.jobs.kinds import Suite
    from runners.builds.build import Builds, installed
    from runners.cases.library import Library
    from runners.local import sweep_here
    from runners.planning import plan_for_sweep, within

    if more_apis and not api:
        raise UserError(f"Unexpected argument {more_apis[0]!r}. Name APIs with --api.")
    library = Library(configs) if configs else None
    plan = plan_for_sweep(Suite(suite), names=[*(api or []), *(more_apis or [])])
    plan = within(plan, None, case_seconds=case_seconds)
    result = sweep_here(
        plan, Builds(installed(python), installed(base_python) if base_python else None), library
    )
    print_sweep(result, format, lang)
    if api:
        warn_of_unchecked(result, lang)
    raise typer.Exit(exit_status(result, are_apis_named=bool(api)))
