"""What one job may use of the machine. A runner has one job at a time, so all its children are that job's."""

import asyncio
import errno
import os
import time
from collections.abc import Callable, Coroutine
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import psutil

from domain.results.failure import Failure, FailureKind, MachineError, StepError, Trouble

T = TypeVar("T")

MAX_PROCESSES = 512  # Threads count too.
MAX_OUTPUT_BYTES = 256 * 2**20
LEAST_PAUSE_SECONDS = 0.2
# With less, a disk counts as full. A tool that runs out of room deletes what it had written, and so frees a little.
LEAST_FREE_BYTES = 32 * 2**20
LEAST_FREE_FILES = 100

_TROUBLES = {
    **dict.fromkeys([errno.ENOSPC, errno.EDQUOT], Trouble.DISK_FULL),
    **dict.fromkeys(
        [errno.EIO, errno.EROFS, errno.ENOMEM, errno.EMFILE, errno.ENFILE, errno.EAGAIN], Trouble.SYSTEM
    ),
}


@dataclass(frozen=True)
class Limits:
    seconds: float
    memory_bytes: int
    disk_bytes: int

    async def around(self, work: Coroutine[Any, Any, T], folder: Path) -> T:
        """Cancels the work and raises `UserError` once the job that lives in `folder` passes a limit."""
        started = time.monotonic()
        measures = [
            (f"{self.seconds:g} s", self.seconds, lambda: time.monotonic() - started),
            (f"{MAX_PROCESSES} processes and threads", MAX_PROCESSES, lambda: _of_children(_threads)),
            (
                f"{self.memory_bytes / 2**30:.3g} GiB of memory",
                self.memory_bytes,
                lambda: _of_children(_memory),
            ),
            (f"{self.disk_bytes / 2**30:.3g} GiB of disk", self.disk_bytes, lambda: disk_bytes(folder)),
            (f"{MAX_OUTPUT_BYTES // 2**20} MiB of output", MAX_OUTPUT_BYTES, lambda: _output_bytes(folder)),
        ]
        working = asyncio.create_task(work)
        watches = {
            asyncio.create_task(_until_over(limit, measure)): name for name, limit, measure in measures
        }
        try:
            done, _ = await asyncio.wait([working, *watches], return_when=asyncio.FIRST_COMPLETED)
        finally:
            for task in (working, *watches):
                task.cancel()
            await asyncio.wait([working])
        if working in done:
            return working.result()
        name = next(name for watch, name in watches.items() if watch in done)
        raise StepError(
            Failure(f"The job passed this runner's limit of {name}, and was stopped.", FailureKind.OVER_LIMIT)
        )


def require_room(folder: Path) -> None:
    """Raises `MachineError`."""
    disk = os.statvfs(folder)
    free_bytes = disk.f_bavail * disk.f_frsize
    # Some file systems count neither, and give a total of 0.
    if disk.f_blocks and free_bytes < LEAST_FREE_BYTES:
        left = f"{free_bytes // 2**20} MiB"
    elif disk.f_files and disk.f_favail < LEAST_FREE_FILES:
        left = f"room for {disk.f_favail} files"
    else:
        return
    raise MachineError(Trouble.DISK_FULL, f"The disk of {folder} is full: it has {left} left.")


async def while_machine_is_well(work: Coroutine[Any, Any, T], folder: Path) -> T:
    """Raises `MachineError` if the disk fills, since any test or tool may then have failed for that alone."""

    async def watch() -> None:
        while True:
            require_room(folder)
            await asyncio.sleep(LEAST_PAUSE_SECONDS)

    watching, working = asyncio.create_task(watch()), asyncio.create_task(work)
    try:
        await asyncio.wait([watching, working], return_when=asyncio.FIRST_COMPLETED)
        has_filled = watching.done()
    finally:
        watching.cancel()
        working.cancel()
        await asyncio.gather(watching, working, return_exceptions=True)
    if has_filled:
        watching.result()
    require_room(folder)
    try:
        return working.result()
    except OSError as error:
        if error.errno not in _TROUBLES:
            raise
        raise MachineError(
            _TROUBLES[error.errno], f"{error.strerror}: {error.filename or folder}."
        ) from error


def disk_bytes(folder: Path) -> int:
    total = 0
    for parent, _, names in os.walk(folder):
        for name in names:
            with suppress(OSError):
                total += os.lstat(f"{parent}/{name}").st_blocks * 512
    return total


async def _until_over(limit: float, measure: Callable[[], float]) -> None:
    """Measuring takes at most a tenth of a core."""
    while True:
        started = time.monotonic()
        if await asyncio.to_thread(measure) > limit:
            return
        await asyncio.sleep(max(LEAST_PAUSE_SECONDS, 10 * (time.monotonic() - started)))


def _of_children(measure: Callable[[psutil.Process], int]) -> int:
    total = 0
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            total += measure(process)
    return total


def _threads(process: psutil.Process) -> int:
    return process.num_threads()


def _memory(process: psutil.Process) -> int:
    """Without mapped libraries, which the system can drop."""
    memory = process.memory_info()
    return int(memory.rss - memory.shared)


def _output_bytes(folder: Path) -> int:
    return sum(log.stat().st_size for log in folder.glob("*.log"))
