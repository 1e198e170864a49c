"""The one place that starts a process which touches a PR's code."""

import asyncio
import fcntl
import os
import shutil
import signal
import tempfile
import time
from collections.abc import AsyncIterator, Iterator, Mapping, Sequence
from contextlib import ExitStack, asynccontextmanager, contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO, Self

import psutil

from domain.results.failure import MachineError, Trouble
from runners.devices import Device
from runners.limits import require_room
from runners.sandbox import Sandbox

MAX_LINE_BYTES = 16 * 2**20
MAX_KEPT_OUTPUT_BYTES = 2**16
MAX_FIRST_OUTPUT_BYTES = 2**18
# All that a job learns of our environment: where programs and CUDA's libraries are.
PASSED_ON = ("PATH", "LD_LIBRARY_PATH")
_FIRST_TO_BE_KILLED = "1000"
_COPY_PAUSE_SECONDS, _PIPE_BYTES = 0.05, 2**20
_JOB_PREFIX, _JOB_LOCK = "opwarden-job-", "held.lock"
_UNMARKED_SECONDS = 2 * 24 * 3600  # A first-release runner locks nothing, but no job of its lasts so long.


@contextmanager
def job_folder(parent: Path | None) -> Iterator[Path]:
    """A new one with room to work in, or else `MachineError`. Those that killed processes left go first."""
    with ExitStack() as held:
        try:
            parent = parent or Path(tempfile.gettempdir())
            parent.mkdir(parents=True, exist_ok=True)
            _clear_abandoned(parent)
            require_room(parent)
            folder = Path(tempfile.mkdtemp(prefix=_JOB_PREFIX, dir=parent))
            held.callback(_remove, folder)
            # It gets its name once it is locked, or another runner could find it free.
            lock = held.enter_context((folder / "new.lock").open("w"))
            fcntl.flock(lock, fcntl.LOCK_EX)
            (folder / "new.lock").rename(folder / _JOB_LOCK)
        except OSError as error:
            cause = f"Cannot make a folder in {parent or 'TMPDIR'}: {error.strerror}."
            raise MachineError(Trouble.SYSTEM, cause) from None
        yield folder


def _clear_abandoned(parent: Path) -> None:
    """The system frees a lock when its holder dies, however it dies."""
    for folder in parent.glob(f"{_JOB_PREFIX}*"):
        with suppress(OSError):  # It is in use, or gone.
            status = folder.lstat()
            if folder.is_symlink() or status.st_uid != os.getuid():
                continue
            if (folder / _JOB_LOCK).exists():
                with (folder / _JOB_LOCK).open("r+") as lock:
                    fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                    _remove(folder)
            elif time.time() - status.st_mtime > _UNMARKED_SECONDS:
                _remove(folder)


def _remove(folder: Path) -> None:
    """A job may have taken its own rights to a folder away."""
    for parent, names, _ in os.walk(folder):
        for inner in (Path(parent, name) for name in names):
            with suppress(OSError):
                if not inner.is_symlink():
                    inner.chmod(0o700)
    # The lock goes last, so that a removal which is cut short is finished by the next.
    for inner in folder.glob("*/"):
        shutil.rmtree(inner, ignore_errors=True)
    shutil.rmtree(folder, ignore_errors=True)


@dataclass(frozen=True)
class Launcher:
    folder: Path  # The job's own. It is deleted afterwards.
    device: Device
    sandbox: Sandbox | None = None

    @property
    def gpu_index(self) -> int | None:
        """As the job's processes count. In a sandbox they find no other GPU, except on WSL2."""
        return 0 if self.sandbox and self.device.minor is not None else self.device.index

    def workspace(self, name: str) -> "Workspace":
        return Workspace(self, Path(tempfile.mkdtemp(prefix=f"{name}-", dir=self.folder)).resolve())


@dataclass(frozen=True)
class Workspace:
    """Where one side runs, or one step of a build. In a sandbox it can write only to its own home."""

    launcher: Launcher
    home: Path
    readable: tuple[Path, ...] = ()

    @property
    def log(self) -> Path:
        """Outside the home, where a process could swap it for a link to a secret."""
        return self.home.with_name(f"{self.home.name}.log")

    def reading(self, *paths: Path) -> Self:
        return replace(self, readable=(*self.readable, *paths))

    @asynccontextmanager
    async def start(
        self,
        command: Sequence[str | Path],
        environment: Mapping[str, str] | None = None,
        cwd: Path | None = None,
        is_interactive: bool = False,
        output: IO[bytes] | None = None,
    ) -> AsyncIterator[asyncio.subprocess.Process]:
        """The process and all that it started are killed on leaving, also by cancellation.

        Its output is appended to the log, or to `output`. An interactive one has pipes for standard input and output.
        """
        pipe, sandbox, cwd = asyncio.subprocess.PIPE, self.launcher.sandbox, cwd or self.home
        with self.log.open("ab") as log:
            process = await asyncio.create_subprocess_exec(
                *(sandbox.command(self.home, self.readable, cwd, self.launcher.device) if sandbox else []),
                *command,
                stdin=pipe if is_interactive else asyncio.subprocess.DEVNULL,
                stdout=pipe if is_interactive else output or log,
                stderr=output or log,
                cwd=None if sandbox else cwd,
                env={**self._environment(), **(environment or {})},
                start_new_session=True,
                limit=MAX_LINE_BYTES,
            )
        try:
            with suppress(OSError):  # It may have ended already.
                Path(f"/proc/{process.pid}/oom_score_adj").write_text(_FIRST_TO_BE_KILLED)  # noqa: ASYNC240
            yield process
        finally:
            _kill_tree(process)
            await process.wait()

    async def run(
        self,
        command: Sequence[str | Path],
        environment: Mapping[str, str] | None = None,
        cwd: Path | None = None,
    ) -> int:
        """Its output reaches the log through us, or on a full disk its last words would be lost unnoticed."""
        reading, writing = os.pipe()
        os.set_blocking(reading, False)
        with os.fdopen(reading, "rb", 0) as pipe, os.fdopen(writing, "wb") as output:
            async with self.start(command, environment, cwd, output=output) as process:
                ending, has_ended = asyncio.create_task(self.status(process)), False
                while not has_ended:
                    has_ended = bool((await asyncio.wait([ending], timeout=_COPY_PAUSE_SECONDS))[0])
                    if chunk := pipe.read(_PIPE_BYTES):
                        with self.log.open("ab") as log:
                            log.write(chunk)
                return ending.result()

    async def status(self, process: asyncio.subprocess.Process) -> int:
        """Waits for its end. A signal's number is negative."""
        status = await process.wait()
        return self.launcher.sandbox.status(status) if self.launcher.sandbox else status

    def first_output(self) -> str:
        """The start of the log, where a compiler's first error is."""
        with self.log.open("rb") as file:
            return file.read(MAX_FIRST_OUTPUT_BYTES).decode(errors="replace")

    def output(self) -> str:
        """The end of the log."""
        with self.log.open("rb") as file:
            file.seek(max(0, self.log.stat().st_size - MAX_KEPT_OUTPUT_BYTES))
            return file.read(MAX_KEPT_OUTPUT_BYTES).decode(errors="replace")

    def last_line(self) -> str:
        """Where a program that gave up says why."""
        return self.output().strip().rpartition("\n")[2][-1000:]

    def _environment(self) -> dict[str, str]:
        passed_on = {name: os.environ[name] for name in PASSED_ON if name in os.environ}
        index = self.launcher.gpu_index
        return passed_on | {
            "HOME": str(self.home),
            "TMPDIR": str(self.home),
            "LANG": "C.UTF-8",
            "CUDA_DEVICE_ORDER": "PCI_BUS_ID",  # As NVML numbers them.
            "CUDA_VISIBLE_DEVICES": "" if index is None else str(index),
        }


def _kill_tree(process: asyncio.subprocess.Process) -> None:
    """The group has the orphans, and the descendants have those that left the group."""
    descendants = []
    if process.returncode is None:
        with suppress(psutil.Error):
            descendants = psutil.Process(process.pid).children(recursive=True)
    with suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)
    for descendant in descendants:
        with suppress(psutil.Error):
            descendant.kill()


def death(status: int) -> str:
    if -status in signal.Signals.__members__.values():
        return f"killed by {signal.Signals(-status).name}"
    return f"exited with status {status}"
