"""Puts one `.cu` file through nvcc or clang. Nothing is linked, so the wheel need not match the tree."""

import asyncio
import os
import re
import shutil
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from domain.common.errors import UserError
from domain.results.cuda import CompilerError
from runners.builds.context import BuildContext
from runners.builds.cuda.toolkit import CUDA_DEFINES, NVCC_FLAGS, SOURCES, Toolkit
from runners.builds.overlay.toolchain import DEFINES, SHIMS, Toolchain, extra_headers
from runners.builds.tools import run_compiler
from runners.launcher import Workspace, death

ARCHITECTURE = "sm_80"  # The oldest for which Paddle compiles its bfloat16 code.
TREE = "tree"  # The folder of the inputs, with which the compilers' paths start.

_PRELUDE = SOURCES / "as_nvcc.h"
_OUTPUT, _ERRORS = "output", "errors"
_ERROR = re.compile(
    r"^(?:(\S+?)[:(](\d+)[\d:) ]*)?(?:fatal |catastrophic )?error(?: #[\w-]+)?: (.*)", re.MULTILINE
)
_INSTANTIATED_AT = re.compile(r"at line (\d+) of (\S+)")

Files = Mapping[str, bytes]


class CompileFailed(Exception):
    def __init__(self, log: str) -> None:
        self.log = log

    def errors(self, unit: str, changed: Collection[str]) -> list[CompilerError]:
        """The first, and those that repeat it. The others often only follow from it."""
        found = list(_ERROR.finditer(self.log))
        ends = [each.start() for each in found[1:]] + [len(self.log)]
        errors = []
        for each, end in zip(found, ends, strict=True):
            if each[3] == found[0][3]:
                callers = _INSTANTIATED_AT.findall(self.log, each.end(), end)
                places = [(each[1] or "", each[2]), *((path, line) for line, path in callers)]
                errors.append(_placed(each[3], places, unit, changed))
        return list(dict.fromkeys(errors))


def _placed(
    message: str, places: list[tuple[str, str]], unit: str, changed: Collection[str]
) -> CompilerError:
    """An error inside a template belongs to the changed line that leads there."""
    own = [(path.removeprefix(f"{TREE}/"), int(line)) for path, line in places if path.startswith(f"{TREE}/")]
    own.sort(key=lambda place: place[0] not in changed)
    path, line = own[0] if own else (unit, None)
    return CompilerError(path=path, line=line, message=message.strip())


@dataclass(frozen=True)
class CudaCompiler:
    context: BuildContext
    toolkit: Toolkit
    paddle: Path  # A wheel's package, for the headers that Paddle's build generates.
    standard: int  # Of C++.
    cores: asyncio.Semaphore = field(default_factory=lambda: asyncio.Semaphore(len(os.sched_getaffinity(0))))

    async def check(self, unit: str, files: Files) -> None:
        """With the compiler that Paddle uses. Raises `CompileFailed`."""
        flags = [*NVCC_FLAGS, f"-arch={ARCHITECTURE}", "-ptx", "-fdevice-syntax-only"]
        await self._made([str(self.toolkit.nvcc), "-x", "cu", *flags], unit, files)

    async def intermediate_code(self, unit: str, files: Files, side: str) -> Path:
        """Of the `host` or the `device`, unoptimised. Raises `CompileFailed`."""
        cuda = ["-x", "cuda", f"--cuda-{side}-only", f"--cuda-gpu-arch={ARCHITECTURE}"]
        cuda += [f"--cuda-path={self.toolkit.includes[0].parent}", "-include", f"{TREE}/{_PRELUDE.name}"]
        plain = ["-S", "-emit-llvm", "-Xclang", "-disable-llvm-passes", "-fignore-exceptions"]
        plain += ["-gline-tables-only", "-fno-discard-value-names", "-fdebug-compilation-dir=."]
        lenient = ["-Wno-c++11-narrowing", "-Wno-missing-template-arg-list-after-template-kw"]  # As nvcc is.
        with_prelude = {**files, _PRELUDE.name: _PRELUDE.read_bytes()}
        return await self._made([str(self.toolkit.clang), *cuda, *plain, *lenient], unit, with_prelude)

    @cached_property
    def _identity(self) -> list[str]:
        return [Toolchain(self.paddle).identity, self.toolkit.version]

    async def _made(self, compiler: list[str], unit: str, files: Files) -> Path:
        folders = [TREE, self.paddle / "include", SHIMS, *extra_headers(), *self.toolkit.includes]
        command = [*compiler, f"-std=c++{self.standard}", *DEFINES, *CUDA_DEFINES]
        command += (f"-I{each}" for each in folders)
        command += [f"{TREE}/{unit}", "-o", _OUTPUT]
        readable = [*Toolchain(self.paddle).readable, *self.toolkit.readable]

        async def make(workspace: Workspace) -> None:
            async with self.cores:
                _write(workspace.home / TREE, files)
                status = await run_compiler(workspace.reading(*readable), command)
            shutil.rmtree(workspace.home / TREE)
            if status:
                _keep_errors(workspace, status)

        folder = await self.context.cached([self._identity, command, dict(files)], make)
        if (folder / _ERRORS).exists():
            raise CompileFailed((folder / _ERRORS).read_text(encoding="utf-8"))
        return folder / _OUTPUT


def _write(folder: Path, files: Files) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def _keep_errors(workspace: Workspace, status: int) -> None:
    """An error on a line will recur, so it is cached. Any other may be this toolkit's."""
    log = workspace.first_output()
    first = _ERROR.search(log)
    if first is None or not first[1]:
        raise UserError(f"The CUDA compiler {death(status)}: {workspace.last_line()}")
    (workspace.home / _ERRORS).write_text(log, encoding="utf-8")
