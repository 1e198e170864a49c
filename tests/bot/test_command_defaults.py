"""What the commands say of themselves, and choose when they are not told."""

import pkgutil

import pytest

import bot.commands
from domain.changes.example import commit_history
from handlers.config import CONFIG_PATH
from tests.support.command_line import opwarden

COMMANDS = [module.name for module in pkgutil.iter_modules(bot.commands.__path__)]


def test_help_shows_no_value_for_a_switch_no_hidden_argument_and_no_cut_sentence():
    pages = {name: opwarden(name, "--help")[1] for name in COMMANDS}

    assert [name for name, page in pages.items() if "<bool>" in page] == []
    assert pages["fix"].startswith("Usage: opwarden fix [OPTIONS]\n")
    assert "..." not in opwarden("--help")[1].partition("Commands:")[2]


@pytest.mark.parametrize(
    ("arguments", "run"),
    [
        (["--title", "Fix mv"], "0-size run"),
        (["--title", "[Big Tensor] Fix mv"], "Big-tensor run"),
        (["--title", "[PIR OpTest Fix No.1] Fix mv"], "OpTest run"),
        (["--title", "[Digits] Fix mv"], "Accuracy run"),
        (["--title", "[Big Tensor] Fix mv", "--suite", "zero-size"], "0-size run"),
    ],
)
def test_the_title_chooses_the_suite_as_it_does_for_the_bot(tmp_path, arguments, run):
    tree = {CONFIG_PATH: "campaigns:\n  digits:\n    title: Digits\n    suite: accuracy\n"}
    commit_history(tmp_path, tree, tree | {"notes.txt": "New\n"})

    _, output = opwarden("run", "--repo", str(tmp_path), "--base", "HEAD~", "--device", "cpu", *arguments)

    assert f"\n{run} was not done" in output
