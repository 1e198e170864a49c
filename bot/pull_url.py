"""The change that a pull request's URL names. Nothing is written to GitHub."""

import re
import sys
from base64 import b64decode
from collections.abc import Iterator
from contextlib import contextmanager
from urllib.parse import urlsplit

from github import Auth, Github, GithubException, RateLimitExceededException, UnknownObjectException
from github.Repository import Repository as RemoteRepository

from bot.settings import Settings, reveal
from domain.changes.change import Change
from domain.common.errors import UserError
from domain.source.repository import Repository
from domain.source.tree import Tree
from handlers.config import CONFIG_PATH, conventions_in
from services.mirror import Mirror, Remote, base_revision

_PULL_PATH = re.compile(r"/([\w-]+/[\w.-]+)/pulls?/(\d+)(?:/.*)?", re.ASCII)
_ADVICE = {401: "Check GITHUB_TOKEN.", 404: "Check the URL. A private repository needs GITHUB_TOKEN."}


@contextmanager
def change_at(url: str) -> Iterator[Change]:
    settings = Settings.load()
    token = reveal(settings.github_token)
    name, number = _named_by(url, settings.github_api_url)
    with _asking(settings.github_api_url, token, f"{name}#{number}") as github:
        lazy = github.withLazy(True).get_repo(name)
        pull = lazy.get_pull(number).complete()
        target = base_revision(pull.state, pull.base.ref, pull.base.sha)
        base = lazy.compare(target, pull.head.sha, comparison_commits_per_page=1).merge_base_commit.sha
        conventions = conventions_in(_config_of(lazy))
    mirror = Mirror(settings.data_dir, pull.base.repo.full_name)
    if not mirror.path.exists():
        print(f"Fetching two commits of {name} into {mirror.path}.", file=sys.stderr)
    mirror.fetch(Remote(pull.base.repo.clone_url, token), base, pull.head.sha)
    with mirror.reading(base, pull.head.sha), Repository(mirror.path) as repository:
        trees = Tree(repository, base), Tree(repository, pull.head.sha)
        yield Change(*trees, pull.title, pull.body or "", conventions)


def _config_of(repository: RemoteRepository) -> bytes:
    """On its default branch."""
    try:
        file = repository.get_contents(CONFIG_PATH)
    except UnknownObjectException:
        return b""
    return b"" if isinstance(file, list) else b64decode(file.content or "")


def _named_by(url: str, api_url: str) -> tuple[str, int]:
    parts = urlsplit(url.strip() if "://" in url else f"https://{url.strip()}")
    if not (match := _PULL_PATH.fullmatch(parts.path)):
        raise UserError(f"{url!r} is not a pull request's URL, like https://github.com/OWNER/NAME/pull/123.")
    if urlsplit(api_url).hostname == "api.github.com" and parts.hostname not in (
        "github.com",
        "www.github.com",
    ):
        raise UserError(f"{parts.hostname} is not github.com. Set OPWARDEN_GITHUB_API_URL to its API's URL.")
    return match[1], int(match[2])


@contextmanager
def _asking(api_url: str, token: str | None, subject: str) -> Iterator[Github]:
    try:
        with Github(auth=Auth.Token(token) if token else None, base_url=api_url, retry=None) as github:
            yield github
    except RateLimitExceededException:
        raise UserError(
            "GitHub's rate limit is used up. Wait, or set GITHUB_TOKEN for a higher one."
        ) from None
    except GithubException as error:
        advice = _ADVICE.get(error.status, "Try again later.")
        raise UserError(f"GitHub answered {error.status} for {subject}. {advice}") from None
    except OSError as error:
        raise UserError(f"Cannot reach {api_url} ({type(error).__name__}).") from None
