"""Compiles a change's `.cu` files on any machine, and keeps what the change is to blame for."""

import asyncio
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from domain.common.errors import UserError
from domain.cpp.edits import KERNELS
from domain.jobs.cuda import CudaCheck
from domain.jobs.kinds import BuildProfile, Side, StepKind
from domain.jobs.plan import Plan
from domain.results.cuda import CompilerError, CudaUnit, NarrowIndex
from domain.results.failure import failure_of
from domain.results.observations import Stage
from domain.results.steps import CudaResult, NotDone, StepResult
from runners.builds.context import BuildContext, all_of
from runners.builds.cuda.compiling import TREE, CompileFailed, CudaCompiler, Files
from runners.builds.cuda.planning import included_by
from runners.builds.cuda.toolkit import find_toolkit
from runners.builds.cuda.widths.ir import Function
from runners.builds.cuda.widths.narrow import narrow_indices
from runners.builds.cuda.widths.program import Program
from runners.builds.overlay.toolchain import extra_headers

MAX_CODE_MEGABYTES = 500  # Of clang's output for one file.

_GRID_HELPERS = "/paddle/phi/backends/gpu/"
# A library that Paddle's build downloads, or a header that it generates.
_ABSENT_HEADER = re.compile(r"^(?!paddle/)\S+: No such file|\.pb\.h: No such file")


def can_check_cuda(paddle: Path | None) -> bool:
    try:
        find_toolkit(paddle)
        extra_headers()
    except UserError:
        return False
    return paddle is not None


async def cuda_stage(plan: Plan, paddle: Path | None, context: BuildContext) -> Stage:
    assert plan.cuda
    result: StepResult
    try:
        result = await check_cuda(plan.cuda, paddle, context)
    except UserError as error:
        result = NotDone(step=StepKind.CUDA, failure=failure_of(error))
    return Stage(build=BuildProfile.CUDA, results=(result,))


async def check_cuda(plan: CudaCheck, paddle: Path | None, context: BuildContext) -> CudaResult:
    """Raises `UserError` where this machine lacks what it takes."""
    if paddle is None:
        raise UserError("Compiling CUDA files needs an installed Paddle, for its generated headers.")
    toolkit = find_toolkit(paddle)
    base, head = [await context.sources.of(side) for side in (Side.BASE, Side.HEAD)]
    checker = _Checker(plan, CudaCompiler(context, toolkit, paddle, plan.standard), base, head)
    units = await all_of(map(checker.check, plan.units))
    return CudaResult(compiler=f"nvcc {toolkit.version}", changed=plan.changed, units=tuple(units))


@dataclass(frozen=True)
class _Checker:
    plan: CudaCheck
    compiler: CudaCompiler
    base: Path
    head: Path

    async def check(self, path: str) -> CudaUnit:
        """Base is compiled only where head has something to compare."""
        files = _with_headers(self.head, path)
        unit = CudaUnit(path=path, changed=tuple(each for each in self.plan.changed if each in files))
        try:
            await self.compiler.check(path, files)
        except CompileFailed as failure:
            errors = failure.errors(path, self.plan.changed)
            if _ABSENT_HEADER.search(errors[0].message) or not await self._base_compiles(path):
                return replace(unit, why_not_compiled=_summary(errors[0]))
            return replace(unit, errors=tuple(errors))
        if self.compiler.toolkit.clang is None:
            return replace(unit, why_no_widths="clang++-19: not found")
        try:
            narrow = await self._narrow(path, files, Side.HEAD)
            return replace(unit, narrow=await self._compared(path, narrow, files) if narrow else ())
        except CompileFailed as failure:
            return replace(unit, why_no_widths=_summary(failure.errors(path, ())[0]))
        except UserError as error:
            return replace(unit, why_no_widths=str(error))

    def _at_base(self, path: str) -> tuple[str, Files]:
        """A new file has none."""
        old_path = self.plan.old_paths.get(path, path)
        return old_path, _with_headers(self.base, old_path)

    async def _base_compiles(self, path: str) -> bool:
        old_path, files = self._at_base(path)
        try:
            if files:
                await self.compiler.check(old_path, files)
        except CompileFailed:
            return False
        return True

    async def _narrow(self, path: str, files: Files, side: Side) -> list[NarrowIndex]:
        compiling = (self.compiler.intermediate_code(path, files, part) for part in ("host", "device"))
        outputs = await all_of(compiling)
        return await asyncio.to_thread(_read_widths, outputs, self.plan.edited if side is Side.HEAD else ())

    async def _compared(self, path: str, narrow: list[NarrowIndex], files: Files) -> tuple[NarrowIndex, ...]:
        """A line is new if it reads differently, and its function has more such lines than it had."""
        old_path, old_files = self._at_base(path)
        old = await self._narrow(old_path, old_files, Side.BASE) if old_files else []
        growth = Counter(each.function for each in narrow) - Counter(each.function for each in old)
        old_code = {_code(each, old_files) for each in old}
        return tuple(
            replace(each, is_new=each.function in growth and _code(each, files) not in old_code)
            for each in narrow
        )


def _with_headers(folder: Path, unit: str) -> Files:
    """No more than it includes, so that another file's change does not compile it again."""
    files: dict[str, bytes] = {}
    waiting = [unit]
    while waiting:
        name = waiting.pop()
        is_inside = not name.startswith("/") and ".." not in name.split("/")
        if name not in files and is_inside and (folder / name).is_file():
            files[name] = (folder / name).read_bytes()
            waiting += included_by(name, files[name])
    return files


def _read_widths(outputs: Sequence[Path], edited: Sequence[tuple[str, int, int]]) -> list[NarrowIndex]:
    if any(each.stat().st_size > MAX_CODE_MEGABYTES * 2**20 for each in outputs):
        raise UserError(f"Its code is larger than {MAX_CODE_MEGABYTES} MB.")

    def is_edited(function: Function) -> bool:
        return any(function.path == f"{TREE}/{path}" and a <= function.line <= b for path, a, b in edited)

    host, device = (each.read_text(encoding="utf-8", errors="replace") for each in outputs)
    program = Program(
        host, device, lambda path: path.startswith(f"{TREE}/{KERNELS}") or _GRID_HELPERS in path
    )
    found = [
        replace(each, path=each.path.removeprefix(f"{TREE}/")) for each in narrow_indices(program, is_edited)
    ]
    return [each for each in found if each.path.startswith(KERNELS)]


def _code(index: NarrowIndex, files: Files) -> bytes:
    lines = files.get(index.path, b"").split(b"\n")
    return b"".join(b"".join(lines[index.line - 1 : index.line]).split())


def _summary(error: CompilerError) -> str:
    name = error.path.rpartition("/")[2]
    return f"{name}:{error.line}: {error.message}" if error.line else error.message
