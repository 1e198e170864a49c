"""Whether the bot can do its work. No check writes to GitHub or to the database."""

from collections.abc import Iterator

from bot.doctor.github_app import check_github
from bot.doctor.machine import check_data_folder, check_database, check_git
from bot.settings import Settings
from domain.common.errors import UserError
from runners.readiness import CheckResult


def hosts_bot() -> bool:
    """Whether anything is set that only the service reads. Wrong settings are for `check_bot` to name."""
    try:
        settings = Settings.load()
    except UserError:
        return True
    of_service = (settings.public_url, settings.database_url, settings.dashboard_token, settings.accounts)
    return not settings.needs_set_up or any(of_service)


def check_bot() -> Iterator[CheckResult]:
    yield check_git()
    try:
        settings = Settings.load()
    except UserError as error:
        yield CheckResult(
            "settings", False, str(error), "Mend it in the environment or in .env, and check again."
        )
        return
    yield check_data_folder(settings)
    yield check_database(settings)
    yield from check_github(settings)
