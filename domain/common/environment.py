"""How the bot and the runner read their settings: arguments first, then the environment, then `.env`."""

import io
import os
import re
from pathlib import Path
from typing import Any, Self

from dotenv.parser import parse_stream
from pydantic import ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from domain.common.errors import UserError

PREFIX = "OPWARDEN_"
ENV_FILE = Path(".env")
# The parser would drop such a line, or keep the quotes as part of a secret.
_MISTYPED = re.compile(
    rf"^[ \t]*(?:export )?({PREFIX}\w+)[ \t]*([＝：:]|=[ \t]*[“”‘’])", re.IGNORECASE | re.MULTILINE
)
_REFERENCE = re.compile(r"\$\{(?P<name>[^}:]*)(?::-(?P<default>[^}]*))?\}")


class EnvironmentSettings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix=PREFIX, env_ignore_empty=True, extra="ignore", str_strip_whitespace=True
    )

    @classmethod
    def variables(cls) -> dict[str, str]:
        """Each variable, with the keyword that sets its field."""
        aliases = {name: field.validation_alias for name, field in cls.model_fields.items()}
        return {str(alias or PREFIX + name.upper()): str(alias or name) for name, alias in aliases.items()}

    @classmethod
    def load(cls, *earlier_files: Path, **flags: Any) -> Self:
        """`.env` overrides the `earlier_files`."""
        written = {
            name: value for file in (*earlier_files, ENV_FILE) for name, value in read_env(file).items()
        }
        unset = written.keys() - {name.upper() for name, value in os.environ.items() if value}
        values: dict[str, Any] = {
            key: written[name] for name, key in cls.variables().items() if name in unset
        }
        try:
            return cls(**values | {name: value for name, value in flags.items() if value is not None})
        except ValidationError as error:
            # Pydantic's own text quotes the input, and with it the secrets.
            problems = [
                f"{PREFIX}{str(each['loc'][0]).upper()} "
                + ("is not set." if each["type"] == "missing" else f"is wrong: {each['msg']}.")
                for each in error.errors()
            ]
            raise UserError(" ".join(problems).replace("Value error, ", "")) from None

    def require(self, *names: str) -> None:
        if missing := [PREFIX + name.upper() for name in names if getattr(self, name) is None]:
            raise UserError(
                f"Set {', '.join(missing)} in the environment or in .env. See docs/installing.md."
            )


def read_env(file: Path) -> dict[str, str]:
    """The variables that have a value, named in upper case.

    python-dotenv's own expansion ignores single quotes, and blanks a name that is meant for a build's shell.
    """
    try:
        text = file.read_text(encoding="utf-8-sig") if file.is_file() else ""
    except UnicodeDecodeError:
        raise UserError(f"{file} is not UTF-8 text. Save it as UTF-8.") from None
    except OSError as error:
        raise UserError(f"Cannot read {file}: {error.strerror}.") from None
    if typo := _MISTYPED.search(text):
        raise UserError(f"In {file}, {typo[1]} is followed by {typo[2]}. Use a plain = and plain quotes.")
    values: dict[str, str] = {}

    def expanded(reference: re.Match[str]) -> str:
        default = reference[0] if reference["default"] is None else reference["default"]
        return values.get(reference["name"], os.environ.get(reference["name"], default))

    for line in parse_stream(io.StringIO(text)):
        if line.error and (name := re.search(rf"{PREFIX}\w+", line.original.string, re.IGNORECASE)):
            raise UserError(f"In {file}, the line of {name[0]} cannot be read. Check its quotes.")
        if line.key and line.value is not None:
            is_literal = line.original.string.partition("=")[2].lstrip().startswith("'")
            values[line.key] = line.value if is_literal else _REFERENCE.sub(expanded, line.value)
            unset = (each for each in _REFERENCE.finditer(line.value) if expanded(each) == each[0])
            is_ours = line.key.upper().startswith(PREFIX) and not line.key.upper().endswith("_COMMAND")
            # Left as typed, it would be a secret that anybody can guess, or a folder with that name.
            if is_ours and not is_literal and (reference := next(unset, None)):
                if reference[0] != line.value:
                    raise UserError(
                        f"In {file}, {line.key} refers to a variable that is not set. Set it, or put the value in "
                        "single quotes to use it as it is."
                    )
                del values[line.key]
    return {name.upper(): value for name, value in values.items() if value}
