"""Checks of what `review`, `run` and `fix` need on a contributor's machine. None of them uses a sandbox."""

import os
import platform
import shlex
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from bot.local_change import usual_base
from domain.common.errors import UserError
from domain.common.wording import Language, Message, Wording
from domain.source.git_version import OLDEST_GIT, installed_git, is_supported
from domain.source.repository import Repository
from domain.source.tree import MAX_FILE_BYTES, Tree
from runners.builds.cuda.toolkit import find_toolkit
from runners.builds.host import Host
from runners.builds.overlay.toolchain import extra_headers, program
from runners.readiness import CheckResult

PHI = "paddle/phi/"
NEAR_SHARE = 0.8  # A rule of thumb. Any share may do for a given kernel, so less is only a note.
MAKE_ENVIRONMENT = "python3 -m venv ~/paddle && ~/paddle/bin/pip install paddlepaddle setuptools"
_SAY_VERSION = "import paddle; print(paddle.__version__, paddle.version.commit)"

AS_IS = Wording(en="{text}", zh="{text}")
NOT_FOUND = Wording(en="Cannot find {names} on the PATH.", zh="在 PATH 中找不到 {names}。")
OTHER_SYSTEM = Wording(
    en="This is {system}. `opwarden review` works here, but compiling a change needs x86-64 Linux.",
    zh="当前系统是 {system}。`opwarden review` 可以使用，但编译改动需要 x86-64 Linux。",
)
USE_LINUX = Wording(
    en="Use such a machine or container. On Windows, use WSL.",
    zh="请改用这样的机器或容器。Windows 上可以使用 WSL。",
)
OLD_GIT = Wording(en="{version} is too old.", zh="{version} 版本过低。")
INSTALL_GIT = Wording(
    en="Install git {}.{} or later.".format(*OLDEST_GIT),
    zh="请安装 git {}.{} 或更高版本。".format(*OLDEST_GIT),
)
INSTALL_COMPILER = Wording(
    en="Install g++, which brings gcov. On Debian or Ubuntu, run `sudo apt install g++`.",
    zh="请安装 g++（附带 gcov）。在 Debian 或 Ubuntu 上执行 `sudo apt install g++`。",
)
HAS_HEADERS = Wording(en="Eigen's and MKL's are installed.", zh="已安装 Eigen 和 MKL 的头文件。")
NO_HEADERS = Wording(
    en="Kernels include Eigen's and MKL's headers, which are not installed.",
    zh="编译 kernel 需要 Eigen 和 MKL 的头文件，但尚未安装。",
)
INSTALL_HEADERS = Wording(
    en='Install its extra with `pip install ".[overlay]"` in opwarden\'s clone, or with '
    '`pip install "opwarden[overlay] @ git+URL"`.',
    zh='请在 opwarden 的仓库目录中执行 `pip install ".[overlay]"`，'
    '或执行 `pip install "opwarden[overlay] @ git+URL"`。',
)
CLONE = Wording(en="{path}. Your work is compared with {base}.", zh="{path}，你的改动将与 {base} 比较。")
NO_BASE = Wording(en="{path} has no develop or main branch.", zh="{path} 没有 develop 或 main 分支。")
NAME_BASE = Wording(
    en="Fetch Paddle's develop, or give each command the target branch with `--base`.",
    zh="请拉取 Paddle 的 develop 分支，或在每条命令中用 `--base` 指定目标分支。",
)
NO_CLONE = Wording(en="{path} is not a clone of Paddle.", zh="{path} 不是 Paddle 的仓库。")
NAME_CLONE = Wording(
    en="Run this in your clone, or name it with `--repo`. To get one, run {command}.",
    zh="请在你克隆的仓库中执行本命令，或用 `--repo` 指定。如果还没有克隆，请执行 {command}。",
)
UNREADABLE_CLONE = Wording(en="git cannot read {path}: {cause}", zh="git 无法读取 {path}：{cause}")
NO_PYTHON = Wording(en="{python} is not a working Python.", zh="{python} 不是可用的 Python 解释器。")
NO_PADDLE = Wording(en="{python} has no Paddle.", zh="{python} 中没有安装 Paddle。")
NAME_PYTHON = Wording(
    en="Name a Python that has Paddle, as in `--python ~/paddle/bin/python`. To make that one, run {command}.",
    zh="请指定装有 Paddle 的 Python，例如 `--python ~/paddle/bin/python`。创建该环境的命令是 {command}。",
)
NO_IMPORT = Wording(
    en="Paddle is installed, but does not start: {cause}", zh="Paddle 已安装，但无法导入：{cause}"
)
RUN = Wording(en="Run {command}.", zh="请执行 {command}。")
INSTALL_OPENMP = Wording(
    en="Install GNU OpenMP. On Debian or Ubuntu, run `sudo apt install libgomp1`.",
    zh="请安装 GNU OpenMP。在 Debian 或 Ubuntu 上执行 `sudo apt install libgomp1`。",
)
SEE_IMPORT = Wording(
    en="Run {command} to see the whole error. A fresh environment often mends it.",
    zh="执行 {command} 可查看完整报错。重新创建环境通常可以解决。",
)
PADDLE = Wording(en="{version} in {python}", zh="{version}，位于 {python}")
SAME_HEADERS = Wording(
    en="This Paddle has {percent}% of the clone's kernel and core headers unchanged ({same} of {total}).",
    zh="仓库中的 kernel 和核心头文件有 {percent}% 与该 Paddle 的一致（{same}/{total}）。",
)
COME_NEARER = Wording(
    en="Some changes may not compile on it. Install a nearer one, such as a nightly wheel for today's develop "
    "(docs/first-fix.md), or start your branch from its commit, {commit}.",
    zh="部分改动可能无法在其上编译。请安装更接近的版本（最新的 develop 对应 nightly 包，见 docs/first-fix.zh-CN.md），"
    "或从它的提交 {commit} 创建分支。",
)
NO_NVCC = Wording(
    en="There is no complete CUDA toolkit. You need one only to compile `.cu` files.",
    zh="没有完整的 CUDA 工具链。只有编译 `.cu` 文件时才需要它。",
)
INSTALL_NVCC = Wording(
    en="If you edit one, see docs/cuda.md. That needs no GPU.",
    zh="如需修改这类文件，请参阅 docs/cuda.md，无需 GPU。",
)
NO_APP = Wording(
    en="No GitHub App is set up here, and a contributor needs none.",
    zh="此处没有配置 GitHub App，贡献者也不需要它。",
)
SET_UP_APP = Wording(
    en="To host the bot, see docs/installing.md. To check one, run this beside its `.env`.",
    zh="如需部署机器人，请参阅 docs/installing.md。如需检查已部署的机器人，请在其 `.env` 所在目录执行本命令。",
)


@dataclass(frozen=True)
class _Check:
    name: str
    is_ok: bool
    detail: Message
    remedy: Message | None = None


def check_contributor(repo: Path, python: str, language: Language) -> Iterator[CheckResult]:
    for check in _checks(repo.absolute(), python):
        remedy = check.remedy.render(language) if check.remedy else ""
        yield CheckResult(check.name, check.is_ok, check.detail.render(language), remedy)


def no_app(language: Language) -> CheckResult:
    """Or an operator in the wrong folder would take a contributor's checks for the bot's."""
    return CheckResult("app", True, NO_APP().render(language), SET_UP_APP().render(language))


def _checks(repo: Path, python: str) -> Iterator[_Check]:
    yield (git := _git())
    yield from _toolchain()
    with ExitStack() as resources:
        tree = None
        if git.is_ok:
            clone, tree = _clone(repo, resources)
            yield clone
        paddle, package, commit = _paddle(python)
        yield paddle
        if tree and package:
            yield _nearness(tree, package, commit)
    try:
        yield _Check("nvcc", True, AS_IS(text=find_toolkit(package).version))
    except UserError:
        yield _Check("nvcc", True, NO_NVCC(), INSTALL_NVCC())


def _git() -> _Check:
    if (version := installed_git()) is None:
        return _Check("git", False, NOT_FOUND(names="git"), INSTALL_GIT())
    if not is_supported(version):
        return _Check("git", False, OLD_GIT(version=version), INSTALL_GIT())
    return _Check("git", True, AS_IS(text=version))


def _toolchain() -> Iterator[_Check]:
    if (system := f"{platform.system()} {platform.machine()}") != "Linux x86_64":
        yield _Check("system", False, OTHER_SYSTEM(system=system), USE_LINUX())
        return
    if missing := [name for name in ("g++", "gcov") if not shutil.which(name)]:
        yield _Check("compiler", False, NOT_FOUND(names=missing), INSTALL_COMPILER())
    else:
        yield _Check("compiler", True, AS_IS(text=str(program("g++"))))
    try:
        extra_headers()
        yield _Check("headers", True, HAS_HEADERS())
    except UserError:
        yield _Check("headers", False, NO_HEADERS(), INSTALL_HEADERS())


def _clone(repo: Path, resources: ExitStack) -> tuple[_Check, Tree | None]:
    remedy = NAME_CLONE(command="git clone https://github.com/PaddlePaddle/Paddle")
    try:
        repository = resources.enter_context(Repository(repo))
        tree = Tree(repository, repository.commit("HEAD"))
    except UserError as error:
        detail = UNREADABLE_CLONE(path=str(repo), cause=str(error))
        return _Check(
            "clone", False, detail if (repo / ".git").exists() else NO_CLONE(path=str(repo)), remedy
        ), None
    path = str(repository.path.resolve())
    if not tree.paths(PHI):
        return _Check("clone", False, NO_CLONE(path=path), remedy), None
    if base := usual_base(repository):
        return _Check("clone", True, CLONE(path=path, base=base)), tree
    return _Check("clone", True, NO_BASE(path=path), NAME_BASE()), tree


def _paddle(python: str) -> tuple[_Check, Path | None, str]:
    """With its package and its commit, if it works."""
    make_one = NAME_PYTHON(command=MAKE_ENVIRONMENT)
    try:
        host = Host.of(python)
    except UserError:
        return _Check("paddle", False, NO_PYTHON(python=python), make_one), None, ""
    if host.paddle is None:
        return _Check("paddle", False, NO_PADDLE(python=str(host.python)), make_one), None, ""
    # A run gives it no more of the environment than this.
    environment = {name: os.environ[name] for name in ("PATH", "LD_LIBRARY_PATH") if name in os.environ}
    done = subprocess.run(
        [host.python, "-c", _SAY_VERSION],
        env=environment | dict(host.build.environment),
        cwd="/",
        capture_output=True,
        text=True,
        errors="replace",
    )
    if done.returncode:
        cause = done.stderr.strip().rpartition("\n")[2] or f"exit status {done.returncode}"
        return _Check("paddle", False, NO_IMPORT(cause=cause), _import_remedy(host.python, cause)), None, ""
    version, commit = done.stdout.split()[-2:]
    return _Check("paddle", True, PADDLE(version=version, python=str(host.python))), host.paddle, commit


def _import_remedy(python: Path, cause: str) -> Message:
    if "No module named 'setuptools'" in cause:  # Paddle imports it without declaring it.
        return RUN(command=shlex.join([str(python), "-m", "pip", "install", "setuptools"]))
    if "libgomp" in cause:
        return INSTALL_OPENMP()
    return SEE_IMPORT(command=shlex.join([str(python), "-c", "import paddle"]))


def _nearness(tree: Tree, package: Path, commit: str) -> _Check:
    """By content, since a release is built on a branch that few clones have."""
    headers = [path for path in tree.paths(PHI) if path.endswith(".h")]
    shipped = [path for path in headers if (package / "include" / path).is_file()]
    contents = tree.contents(shipped, MAX_FILE_BYTES)
    same = sum((package / "include" / path).read_bytes() == content for path, content in contents.items())
    share = same / (len(headers) or 1)
    detail = SAME_HEADERS(percent=int(100 * share), same=same, total=len(headers))
    return _Check("match", True, detail, None if share >= NEAR_SHARE else COME_NEARER(commit=commit[:10]))
