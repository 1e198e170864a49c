"""A repository's `.github/opwarden.yml`. This module loads pydantic only where there is such a file."""

import logging

from domain.changes.conventions import Conventions
from domain.common.wording import Language
from domain.source.repository import Repository

log = logging.getLogger(__name__)

CONFIG_PATH = ".github/opwarden.yml"
MAX_REPORTED_PROBLEMS = 5


def conventions_at(repository: Repository, revision: str) -> Conventions:
    return conventions_in(repository.git("cat-file", "blob", f"{revision}:{CONFIG_PATH}", accept=(0, 128)))


def conventions_in(content: bytes) -> Conventions:
    """What is wrong in the file is logged, and left at the default."""
    if not content:
        return Conventions()
    from handlers.config.parsing import parse

    config, problems = parse(content.decode("utf-8-sig", errors="replace"))
    for problem in problems[:MAX_REPORTED_PROBLEMS]:
        log.warning("%s:%d: %s", CONFIG_PATH, problem.line, problem.message.render(Language.EN))
    return config.conventions
