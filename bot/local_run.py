"""A run on this machine and its review, for `opwarden run` and the demo."""

import importlib
from concurrent.futures import ThreadPoolExecutor

from domain.changes.change import Change
from domain.common.errors import UserError
from domain.jobs.kinds import BuildProfile, Suite
from domain.jobs.plan import Plan
from domain.results.observations import Observations, RunResult
from domain.results.review import Review
from handlers.config import CONFIG_PATH
from runners.builds.build import Builds
from runners.execution import RunOptions
from runners.local import run_here


def campaign_suite(change: Change, are_apis_named: bool) -> Suite | None:
    """The one that the bot runs for this title."""
    if change.campaign is None:
        return None
    from handlers.config.parsing import parse

    config, _ = parse(change.base.read(CONFIG_PATH))
    suite = config.suite_of(change.campaign.name)
    # That suite would take the names for those of tests.
    return None if suite is Suite.OPTEST and are_apis_named else suite


def edits_paddle(change: Change) -> bool:
    return bool(change.files_like("paddle/*", "python/paddle/*"))


def run_and_review(
    change: Change | None, plan: Plan, builds: Builds, options: RunOptions, build: BuildProfile
) -> tuple[Review, RunResult]:
    """Raises `UserError` where there is no result at all."""
    with ThreadPoolExecutor() as meanwhile:
        meanwhile.submit(_import_what_reviews)
        run = run_here(plan, builds, options, change, build)
    if change is None and not any(stage.has_run for stage in run.stages):
        raise UserError(run.stages[0].failures[0].text)
    from handlers.reviewing import review_change

    return review_change(change, Observations((run,))), run


def _import_what_reviews() -> None:
    """It is needed only after the run, and we are idle while the worker imports Paddle."""
    from rules.catalogue import all_rules

    all_rules()
    for module in ("handlers.reviewing", "bot.run_output"):
        importlib.import_module(module)
