"""What `opwarden doctor` tells someone who has no App. The walk-through's test has the sound machine."""

import os
import shutil
import sys
import venv
from pathlib import Path

import pytest

from domain.changes.example import commit_history
from tests.support import paddle_releases
from tests.support.command_line import opwarden

HEADER = "paddle/phi/kernels/impl/mv_kernel_impl.h"
NEWER = {HEADER: paddle_releases.source("3.0.0", HEADER), "paddle/phi/kernels/new_kernel.h": "// New\n"}


@pytest.fixture(autouse=True)
def no_settings(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in [name for name in os.environ if name.startswith("OPWARDEN_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("OPWARDEN_DATA_DIR", str(tmp_path / "data"))


@pytest.fixture
def bare_python(tmp_path):
    venv.create(tmp_path / "bare")
    return str(tmp_path / "bare/bin/python")


def doctor(*arguments):
    """Its exit status, and each check by its name, on one line with its remedy."""
    status, report = opwarden("doctor", *arguments)
    rows = [line.split() for line in report.replace("\n" + " " * 20, " ").splitlines()]
    assert all("->" in row for row in rows if row[0] != "ok")
    return status, {name: " ".join([mark, *rest]) for mark, name, *rest in rows}


def test_no_app_no_nvcc_and_a_distant_paddle_fail_nothing(tmp_path, monkeypatch):
    commit_history(tmp_path, NEWER)
    monkeypatch.setenv("OPWARDEN_CUDA_HOME", str(tmp_path))

    status, checks = doctor()

    assert status == 0
    assert [name for name, line in checks.items() if line.startswith("note")] == ["match", "nvcc", "app"]
    assert "50% of the clone's kernel and core headers unchanged (1 of 2)" in checks["match"]
    assert "start your branch from its commit, `6ed5dd3833`" in checks["match"]
    assert checks["paddle"] == f"ok `3.0.0` in `{sys.executable}`"


@pytest.mark.parametrize("files", [None, {"README.md": "Not Paddle\n"}])
def test_a_wrong_folder_and_a_python_without_paddle_are_named(tmp_path, bare_python, files):
    if files:
        commit_history(tmp_path, files)

    status, checks = doctor("--python", bare_python)

    assert status == 1
    assert checks["clone"].startswith(
        f"FAIL `{tmp_path}` is not a clone of Paddle. -> Run this in your clone"
    )
    assert checks["paddle"].startswith(f"FAIL `{bare_python}` has no Paddle.")
    assert "python3 -m venv ~/paddle" in checks["paddle"]
    assert "is not a working Python" in doctor("--python", "false")[1]["paddle"]


def test_a_paddle_that_does_not_start_gets_the_command_that_mends_it(tmp_path, bare_python):
    [packages] = (tmp_path / "bare/lib").glob("*/site-packages")
    [real] = (paddle_releases.FOLDER / "3.0.0/lib").glob("*/site-packages")
    for package in real.iterdir():
        if not any(name in package.name for name in ("setuptools", "distutils")):
            (packages / package.name).symlink_to(package)

    _, checks = doctor("--python", bare_python)

    assert checks["paddle"].startswith("FAIL Paddle is installed, but does not start")
    assert checks["paddle"].endswith(f"Run `{bare_python} -m pip install setuptools`.")


def test_missing_programs_are_named_in_chinese_too(tmp_path, bare_python, monkeypatch):
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/gcov").symlink_to(shutil.which("gcov"))
    monkeypatch.setenv("PATH", str(tmp_path / "bin"))

    status, checks = doctor("--python", bare_python, "--lang", "zh")

    assert status == 1
    assert checks["git"] == "FAIL 在 PATH 中找不到 `git`。 -> 请安装 git 2.31 或更高版本。"
    assert checks["compiler"].startswith("FAIL 在 PATH 中找不到 `g++`。 -> 请安装 g++")


@pytest.mark.parametrize(
    "setting", ["OPWARDEN_APP_ID=7", "OPWARDEN_WEBHOOK_SECRET=s", "OPWARDEN_PUBLIC_URL=https://bot.example"]
)
def test_a_part_of_the_bots_settings_brings_the_bots_checks_unless_a_python_is_named(setting, bare_python):
    Path(".env").write_text(setting)

    status, checks = doctor()

    assert (status, "clone" in checks) == (1, False)
    assert checks["credentials"].startswith("FAIL Set OPWARDEN_")
    assert "credentials" not in doctor("--python", bare_python)[1]
