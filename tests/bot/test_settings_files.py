"""`.env`, as operators write it."""

import os

import pytest

from bot.settings import Settings
from domain.common.errors import UserError
from runners.settings import RunnerSettings
from tests.support.command_line import opwarden


@pytest.fixture
def env_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in [name for name in os.environ if name.startswith("OPWARDEN_") or name == "GITHUB_TOKEN"]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("OPWARDEN_DATA_DIR", str(tmp_path / "data"))
    monkeypatch.setenv("SET", "/set")
    return tmp_path / ".env"


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("'cp *.whl ${SET}/'", "cp *.whl ${SET}/"),
        ("cp *.whl ${UNSET}/", "cp *.whl ${UNSET}/"),
        ('"cp *.whl ${SET}/"', "cp *.whl /set/"),
        ("cp ${EARLIER} ${UNSET:-/out}", "cp *.whl /out"),
    ],
)
def test_a_reference_is_never_blanked(env_file, typed, read):
    env_file.write_text(f"EARLIER=*.whl\nexport OPWARDEN_BUILD_COMMAND = {typed}\n")

    assert RunnerSettings.load().build_command == read


def test_a_reference_to_nothing_becomes_no_secret_and_no_folder(env_file):
    env_file.write_text("OPWARDEN_DASHBOARD_TOKEN=${A_TOKEN_THAT_IS_NOT_SET}\n")
    assert Settings.load().dashboard_token is None

    env_file.write_text("OPWARDEN_DATA_DIR=${UNSET}/data\n")
    with pytest.raises(UserError, match="OPWARDEN_DATA_DIR refers to a variable that is not set"):
        Settings.load()


def test_a_flag_wins_over_the_environment_and_that_over_the_file(env_file, monkeypatch):
    env_file.write_text("opwarden_device=a\nOPWARDEN_ENGINE=a\nOPWARDEN_PYTHON=a\nGITHUB_TOKEN=a\n")
    for name, value in [("DEVICE", ""), ("ENGINE", "b"), ("PYTHON", "b")]:
        monkeypatch.setenv(f"OPWARDEN_{name}", value)

    settings = RunnerSettings.load(python="c", engine=None)

    assert (settings.device, settings.engine, settings.python) == ("a", "b", "c")
    assert Settings.load().github_token.get_secret_value() == "a"


def test_an_unclosed_quote_is_named_without_its_secret(env_file):
    env_file.write_text('OPWARDEN_RUNNER_TOKEN="hush\n')

    with pytest.raises(
        UserError, match=r"^In .env, the line of OPWARDEN_RUNNER_TOKEN cannot be read\. [^=]*$"
    ):
        Settings.load()


def test_a_misspelt_name_gets_a_warning(env_file, monkeypatch):
    env_file.write_text("OPWARDEN_NONSENSE=1\nOPWARDEN_DEVICE=cpu\n")
    monkeypatch.setenv("OPWARDEN_SANDBOX_READBLE", "/opt")
    monkeypatch.setenv("OPWARDEN_PORT_8080_TCP", "As Kubernetes sets it.")

    assert opwarden("digest", "example/Paddle")[1].splitlines()[:-1] == [
        "opwarden: OPWARDEN_NONSENSE is not a setting, and is ignored.",
        "opwarden: OPWARDEN_SANDBOX_READBLE is not a setting, and is ignored. "
        "Did you mean OPWARDEN_SANDBOX_READABLE?",
    ]


@pytest.mark.parametrize("damage", [lambda _: b"Not a database." * 99, lambda file: file[:100] + bytes(9000)])
def test_a_damaged_database_is_named(env_file, damage):
    env_file.write_text("OPWARDEN_APP_ID=1\n")
    assert opwarden("token", "list")[0] == 0
    database = env_file.with_name("data") / "opwarden.sqlite"
    database.write_bytes(damage(database.read_bytes()))

    status, printed = opwarden("token", "list")

    assert (status, printed.endswith("Restore both from a backup.\n")) == (2, True)
