"""`opwarden review`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from bot.local_change import BaseOption, HeadOption, RepoOption, TitleOption, local_change
from domain.changes.title import language_of_pull
from domain.common.errors import UserError
from domain.common.wording import Language


class Format(StrEnum):
    TEXT = "text"
    JSON = "json"
    MARKDOWN = "markdown"
    GITHUB = "github"


def command(
    pr_url: Annotated[str | None, typer.Argument(help="A pull request, in place of a local clone.")] = None,
    repo: RepoOption = None,
    base: BaseOption = None,
    head: HeadOption = None,
    title: TitleOption = "",
    body_file: Annotated[Path | None, typer.Option(metavar="FILE", help="The PR's description.")] = None,
    format: Annotated[
        Format, typer.Option(case_sensitive=False, help="`github` gives workflow annotations.")
    ] = Format.TEXT,
    lang: Annotated[
        Language | None,
        typer.Option(case_sensitive=False, help="The findings' language.", show_default="the description's"),
    ] = None,
) -> None:
    """Review a change. Exits 0 when it passed, 1 on an error or a warning, 2 when a part was not checked."""
    from bot import review_output
    from handlers.reviewing import review_change
    from handlers.summary import review_markdown

    if pr_url and any([repo, base, head, title, body_file]):
        raise UserError("A PR's URL already says what to review. Give it or --repo, --base, ..., not both.")
    if pr_url:
        from bot.pull_url import change_at

        opened = change_at(pr_url)
    else:
        opened = local_change(repo, base, head, title, _read(body_file) if body_file else "")
    with opened as change:
        review = review_change(change)
    language = lang or language_of_pull(change.title, change.body)
    match format:
        case Format.TEXT:
            if change.title:
                print(review_output.campaign_line(review.campaign).render(language))
            review_output.print_text(review, language)
        case Format.JSON:
            print(review_output.as_json(review, language))
        case Format.MARKDOWN:
            print(review_markdown(review, language))
        case Format.GITHUB:
            print(review_output.as_annotations(review, language), end="")
    raise typer.Exit(review.conclusion.exit_status)


def _read(body_file: Path) -> str:
    try:
        return body_file.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise UserError(f"Cannot read {body_file}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise UserError(f"{body_file} is not UTF-8. Save it as UTF-8 and try again.") from error
