"""The walk-through's own commands, read from its page, on Paddle 3.0.0 and a small tree of its headers."""

import os
import re
import subprocess
import sys
import tomllib

from domain.changes.example import commit_history
from tests.support import paddle_releases
from tests.support.documents import DOCS

RELEASE = "3.0.0"
ENGLISH, CHINESE = ((DOCS / name).read_text() for name in ("first-fix.md", "first-fix.zh-CN.md"))
KERNELS = "paddle/phi/kernels"
TEST = "test/legacy_test/test_matrix_power_op.py"

_REGISTRATION = """\
#include "paddle/phi/backends/cpu/cpu_context.h"
#include "paddle/phi/core/kernel_registry.h"
#include "{header}"

PD_REGISTER_KERNEL({name}, CPU, ALL_LAYOUT, phi::{function}, float, double) {{}}
"""
_AROUND_THE_KERNELS = {
    "paddle/phi/ops/yaml/ops.yaml": """\
- op : matrix_power
  args : (Tensor x, int n)
  output : Tensor
  kernel : {func : matrix_power}
  backward : matrix_power_grad
""",
    "paddle/phi/ops/yaml/backward.yaml": """\
- backward_op : matrix_power_grad
  forward : matrix_power (Tensor x, int n) -> Tensor(out)
  args : (Tensor x, Tensor out, Tensor out_grad, int n)
  output : Tensor(x_grad)
  kernel : {func : matrix_power_grad}
""",
    "python/paddle/__init__.py": "from . import linalg\n",
    "python/paddle/linalg.py": "from .tensor.linalg import matrix_power\n\n__all__ = ['matrix_power']\n",
    "python/paddle/tensor/linalg.py": "def matrix_power(x, n):\n    return _C_ops.matrix_power(x, n)\n",
    TEST: """\
import unittest

import numpy as np
import paddle


class TestMatrixPower(unittest.TestCase):
    def test_square(self):
        a = np.random.random((3, 3))
        np.testing.assert_allclose(paddle.linalg.matrix_power(paddle.to_tensor(a), 2).numpy(), a @ a)
""",
}


def small_paddle():
    tree = dict(_AROUND_THE_KERNELS)
    for name in ("matrix_power", "matrix_power_grad"):
        header, function = f"{KERNELS}/impl/{name}_kernel_impl.h", f"{name.title().replace('_', '')}Kernel"
        tree[header] = paddle_releases.source(RELEASE, header)
        tree[f"{KERNELS}/cpu/{name}_kernel.cc"] = _REGISTRATION.format(
            header=header, name=name, function=function
        )
    return tree


def lines_of(page, syntax):
    blocks = re.findall(rf"^```{syntax}\n(.*?)^```", page, re.DOTALL | re.MULTILINE)
    return "".join(blocks).splitlines()


def without_counts(text):
    """A tally leaves out a count of 0, so it may also lack that of wrong rejections on base."""
    return re.sub(r"\b\d+\b", "N", text).replace(", N wrongly rejected;", ";")


def test_the_chinese_page_has_the_same_commands_and_asks_for_chinese():
    wanted = [
        f"{line} --lang zh" if line.startswith("opwarden ") else line for line in lines_of(ENGLISH, "sh")
    ]

    assert lines_of(CHINESE, "sh") == wanted


def test_it_installs_what_the_other_test_puts_in_place():
    own, paddle = (line for line in lines_of(ENGLISH, "sh") if "pip install" in line)
    extras = tomllib.loads((DOCS.parent / "pyproject.toml").read_text())["project"]["optional-dependencies"]

    assert (
        re.fullmatch(r'python3 -m venv ~/opwarden && ~/opwarden/bin/pip install "\.\[(\w+)\]"', own)[1]
        in extras
    )
    assert paddle.endswith(f"~/paddle/bin/pip install paddlepaddle=={RELEASE} setuptools")


def test_the_commands_take_an_api_from_a_crash_to_a_tested_commit(tmp_path):
    commands = [line for line in lines_of(ENGLISH, "sh") if "pip install" not in line]
    (tmp_path / "opwarden").symlink_to(sys.prefix)
    (tmp_path / "paddle").symlink_to(paddle_releases.FOLDER / RELEASE)
    # The page's address and commit lead to the small tree.
    (upstream := tmp_path / "upstream").mkdir()
    commit_history(upstream, small_paddle())
    subprocess.run(
        ["git", "tag", re.search(r"git switch -c \S+ (\w+)", ENGLISH)[1]], cwd=upstream, check=True
    )
    address = re.search(r"git clone (\S+)", ENGLISH)[1]
    (tmp_path / ".gitconfig").write_text(
        f'[user]\nname = newcomer\nemail = newcomer@example.org\n[url "{upstream}"]\ninsteadOf = {address}\n'
    )
    script = "".join(f'{line} || echo "exit $? from {line.split()[1]}"\n' for line in commands)
    environment = os.environ | {"HOME": str(tmp_path), "GIT_ALLOW_PROTOCOL": "file"}

    done = subprocess.run(
        ["bash", "-c", f"{script}git show --name-only --format=%s"],
        cwd=tmp_path,
        env=environment,
        capture_output=True,
        text=True,
    )

    report = done.stdout + done.stderr
    assert re.findall("^exit .*", done.stdout, re.MULTILINE) == ["exit 1 from sweep"], report
    *_, title, _, header, test = done.stdout.splitlines()
    assert f'title="{title}"' in commands
    assert (header, test) == (f"{KERNELS}/impl/matrix_power_grad_kernel_impl.h", TEST)
    # The page quotes a run on all of Paddle, which draws other cases. Each line must come, in its order.
    printed = iter(without_counts(done.stdout).splitlines())
    for line in lines_of(ENGLISH, "text"):
        assert line == "..." or without_counts(line) in printed, f"{line}\nis not in:\n{report}"
