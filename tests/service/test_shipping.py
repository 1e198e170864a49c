"""The action's script, run as GitHub would run it, and what the other shipped files rely on."""

import os
import re
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
import yaml

from bot.demo import mv
from domain.changes.example import commit_history
from rules.configs.sample_tree import API_TEST
from tests.support.campaign_pulls import BIG_TITLE, IN_RIGHT_FILE, IN_WRONG_FILE, SNAPSHOT

ROOT = Path(__file__).parents[2]
ACTION = yaml.safe_load((ROOT / "action.yml").read_text())


@pytest.fixture
def action(github, tmp_path):
    """Runs the step that reviews. This environment stands where the step before it installs one."""
    (tmp_path / "opwarden").mkdir()
    (tmp_path / "opwarden/environment").symlink_to(sys.prefix)
    github.tokens.add("token-of-the-job")

    def run(pull_url, **given):
        inputs = {name: spec["default"] for name, spec in ACTION["inputs"].items()}
        inputs |= {"token": "token-of-the-job"} | {
            name.replace("_", "-"): value for name, value in given.items()
        }
        context = {f"inputs.{name}": value for name, value in inputs.items()} | {
            "github.api_url": github.url,
            "github.event.pull_request.html_url": pull_url,
            "runner.temp": str(tmp_path),
        }

        def filled(text):
            return re.sub(r"\$\{\{ (\S+) \}\}", lambda match: context[match[1]], text)

        step = ACTION["runs"]["steps"][-1]
        done = subprocess.run(
            ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]],
            cwd=filled(step["working-directory"]),
            env={"PATH": os.environ["PATH"]} | {name: filled(value) for name, value in step["env"].items()},
            capture_output=True,
            text=True,
        )
        return done.returncode, done.stdout + done.stderr

    return run


def test_the_action_annotates_a_private_pull_whose_title_is_a_shell_command(action, github, tmp_path):
    repository = github.create_repository("example/PaddleAPITest", API_TEST, is_private=True)
    command = f'"; touch {tmp_path}/ran; $(touch {tmp_path}/ran)'
    pull = repository.open_pull(f"{BIG_TITLE} {command}", IN_WRONG_FILE, body=command)

    status, output = action(pull.url)
    assert status == 0
    assert f"::warning file={SNAPSHOT},line=" in output
    status, output = action(pull.url, fail_on_findings="true", language="zh")
    assert status == 1
    assert re.search("::warning .*[\u4e00-\u9fff]", output)

    assert not (tmp_path / "ran").exists()
    assert github.writes == []
    assert [step["name"] for step in ACTION["runs"]["steps"] if "${{" in step["run"]] == []


def test_the_action_fails_when_it_could_not_review(action, github):
    pull = github.create_repository("example/PaddleAPITest", API_TEST).open_pull(BIG_TITLE, IN_RIGHT_FILE)

    outcomes = [action(pull.url, token="expired"), action(""), action(pull.url, fail_on_findings="yes")]

    for (status, output), says in zip(outcomes, ["401", "no pull request", "true or false"], strict=True):
        assert (status, says in output) == (2, True)


def test_the_images_are_given_every_package_and_every_file_that_one_links_to():
    let_in = {line[1:] for line in (ROOT / ".dockerignore").read_text().splitlines() if line.startswith("!")}
    packages = [path.parent for path in ROOT.glob("*/__init__.py")]
    linked = [path.resolve() for package in packages for path in package.rglob("*") if path.is_symlink()]

    assert linked == [ROOT.resolve() / "app.yml"]
    assert {path.name for path in packages + linked} <= let_in


def test_the_wheel_has_every_file_and_works_away_from_the_checkout(tmp_path):
    build = [Path(sys.executable).with_name("uv"), "build", "--quiet", "--wheel", "--out-dir", tmp_path, ROOT]
    if subprocess.run([*build, "--offline"]).returncode:  # `make install` has usually cached the backend.
        subprocess.run(build, check=True)
    [wheel] = tmp_path.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(unpacked := tmp_path / "unpacked")

    def files(root):
        paths = (path for package in root.glob("*/__init__.py") for path in package.parent.rglob("*"))
        wanted = (path for path in paths if path.is_file() and "__pycache__" not in path.parts)
        return {path.relative_to(root): path.read_bytes() for path in wanted}

    assert files(unpacked) == files(ROOT)  # Templates, migrations, headers and the worker among them.
    (clone := tmp_path / "clone").mkdir()
    commit_history(clone, *mv.PULL_REQUEST.trees())
    done = subprocess.run(
        [
            sys.executable,
            "-c",
            "import bot.cli; print(bot.cli.__file__); bot.cli.main()",
            "review",
            "--base=HEAD~",
        ],
        cwd=clone,
        env=os.environ | {"PYTHONPATH": str(unpacked)},
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stderr) == (1, "")
    assert done.stdout.startswith(f"{unpacked}/bot/cli.py\nerror[")
