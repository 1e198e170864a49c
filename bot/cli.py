"""The `opwarden` command. Each module of `bot.commands` gives one subcommand, its function `command`."""

import atexit
import gc
import importlib
import io
import pkgutil
import sys
import traceback
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

import bot.commands
from domain.common.errors import UserError

COULD_NOT_RUN = 2
QUICK_COMMANDS = ("review", "rules")  # Importing every setting would slow these.
# Python's default of 700 has the collector go over the imported modules again and again.
ALLOCATIONS_BETWEEN_COLLECTIONS = 50_000


class _Command(TyperCommand):
    def collect_usage_pieces(self, context: Any) -> list[str]:
        """Without the hidden argument by which `--api` takes several names."""
        shown = [each for each in self.get_params(context) if not getattr(each, "hidden", False)]
        return ["[OPTIONS]", *(piece for each in shown for piece in each.get_usage_pieces(context))]


def _print_version(is_asked: bool) -> None:
    if is_asked:
        from importlib.metadata import version

        print(f"opwarden {version('opwarden')}")
        raise typer.Exit


def build_app() -> typer.Typer:
    app = typer.Typer(
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,  # Its panels show `<bool>` after a switch, as if that took a value.
        epilog="Start with `opwarden demo`, or with `opwarden doctor` and `opwarden review` in a clone of Paddle.",
    )

    @app.callback()
    def opwarden(
        context: typer.Context,
        version: Annotated[
            bool, typer.Option("--version", callback=_print_version, help="Print the version.")
        ] = False,
    ) -> None:
        """The first review round for PaddlePaddle's operator campaigns."""
        if context.invoked_subcommand not in QUICK_COMMANDS:
            from bot.unknown_settings import unknown_settings

            for warning in unknown_settings():
                print(f"opwarden: {warning}", file=sys.stderr)

    for module in pkgutil.iter_modules(bot.commands.__path__):
        command = importlib.import_module(f"bot.commands.{module.name}").command
        first_sentence = command.__doc__.partition("\n")[0].partition(". ")[0].rstrip(".")
        app.command(module.name, cls=_Command, short_help=f"{first_sentence}.")(command)
    return app


def main() -> None:
    atexit.register(gc.freeze)  # Collecting a review's syntax trees on the way out takes a tenth of its time.
    gc.set_threshold(ALLOCATIONS_BETWEEN_COLLECTIONS)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # A GBK terminal has no ⚠️.
    try:
        build_app()()
    except UserError as error:
        print(f"opwarden: {error}", file=sys.stderr)
        sys.exit(COULD_NOT_RUN)
    except Exception:
        # Python's own status, 1, would read as "the review found something".
        traceback.print_exc()
        sys.exit(COULD_NOT_RUN)
