"""`opwarden run`."""

import sys
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated, Literal

import typer

from bot.local_change import BaseOption, HeadOption, RepoOption, TitleOption, local_change
from domain.common.errors import UserError
from domain.common.wording import Language

Limit = int | None


def command(
    more_apis: Annotated[list[str] | None, typer.Argument(hidden=True)] = None,
    repo: RepoOption = None,
    base: BaseOption = None,
    head: HeadOption = None,
    title: TitleOption = "",
    api: Annotated[list[str] | None, typer.Option(metavar="NAME...", help="Run these APIs.")] = None,
    cases: Annotated[Path | None, typer.Option(metavar="FILE", help="Run these config lines.")] = None,
    python: Annotated[
        str,
        typer.Option(
            metavar="PATH", help="The interpreter with the Paddle to test.", show_default="this one"
        ),
    ] = sys.executable,
    base_python: Annotated[str | None, typer.Option(metavar="PATH", help="One to compare it with.")] = None,
    build: Annotated[
        Literal["installed", "overlay"],
        typer.Option(
            help="`installed` tests that Paddle as it is. `overlay` compiles your change onto it first."
        ),
    ] = "installed",
    suite: Annotated[
        Literal["zero-size", "big-tensor", "optest", "accuracy"] | None,
        typer.Option(
            help="By default that of the title's campaign, or big-tensor for big lines, or zero-size."
        ),
    ] = None,
    harness: Annotated[
        Literal["builtin", "paddleapitest"],
        typer.Option(help="paddleapitest compares with torch, through the checkout in --configs."),
    ] = "builtin",
    engine: Annotated[
        str | None, typer.Option(metavar="FILE", help="PaddleAPITest's, such as engineV2.py.")
    ] = None,
    configs: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="A PaddleAPITest checkout, or a folder of config lists."),
    ] = None,
    device: Annotated[str, typer.Option(metavar="NAME", help="auto, cpu or gpu:N.")] = "auto",
    max_cases: Annotated[Limit, typer.Option(min=1, metavar="N", help="The budget of cases.")] = None,
    max_seconds: Annotated[Limit, typer.Option(min=1, metavar="N", help="The budget of time.")] = None,
    case_seconds: Annotated[
        Limit, typer.Option(min=1, metavar="N", help="When one case counts as hung.")
    ] = None,
    format: Annotated[Literal["text", "json", "markdown"], typer.Option()] = "text",
    lang: Annotated[Language, typer.Option(case_sensitive=False)] = Language.EN,
) -> None:
    """Run a change's ops, some APIs or some config lines on real Paddle. Exits as `review` does."""
    from bot.local_run import campaign_suite, edits_paddle, run_and_review
    from domain.jobs.kinds import BuildProfile, Harness, Suite
    from runners.builds.build import Builds, installed
    from runners.builds.host import Host
    from runners.cases.library import Library, read_cases
    from runners.devices import choose_device
    from runners.execution import RunOptions
    from runners.planning import plan_for, plan_for_apis, suite_for, with_lines, within

    if more_apis and not api:
        raise UserError(
            f"Unexpected argument {more_apis[0]!r}. Name APIs with --api, or a file with --cases."
        )
    names = [*(api or []), *(more_apis or [])]
    profile = BuildProfile(build)
    is_overlay = profile is BuildProfile.OVERLAY
    names_change = bool(repo or base or head) or not (names or cases)
    if suite == "optest" and (cases or not names_change):
        raise UserError(
            "The optest suite runs a change's tests. Name the clone with --repo, and give no --cases."
        )
    if is_overlay and (not names_change or base_python):
        raise UserError(
            "An overlay puts both sides of a change on one Paddle. "
            "Name the clone with --repo, and leave out --base-python."
        )
    lines = read_cases(cases) if cases else []
    chosen = Suite(suite) if suite else suite_for(lines)
    options = RunOptions(
        choose_device(device), Library(configs) if configs else None, Harness(harness), engine
    )
    head_build = Host.of(python).build if is_overlay else installed(python)
    builds = Builds(head_build, installed(base_python) if base_python else None)

    with local_change(repo, base, head, title) if names_change else nullcontext() as change:
        if change:
            from handlers.reviewing import ops_of

            if not (suite or lines):
                chosen = campaign_suite(change, are_apis_named=bool(names)) or chosen
            plan = plan_for(change, ops_of(change), chosen, names)
        else:
            plan = plan_for_apis(names, chosen, options.library)
        plan = within(with_lines(plan, lines), max_cases, max_seconds, case_seconds)
        review, run = run_and_review(change, plan, builds, options, profile)
        is_uncompiled = bool(change and not (is_overlay or base_python) and edits_paddle(change))
    from bot.run_output import print_run, warn_of_installed

    print_run(review, run, format, lang)
    if is_uncompiled and any(stage.has_run for stage in run.stages):
        warn_of_installed(python, lang)
    raise typer.Exit(review.conclusion.exit_status)
