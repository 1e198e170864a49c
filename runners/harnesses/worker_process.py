"""Our end of a worker: one side's Paddle, which answers requests and outlives its own crashes."""

import asyncio
import signal
from contextlib import AsyncExitStack
from dataclasses import asdict
from functools import cache
from pathlib import Path
from typing import Any, Self, TypeVar, get_args

from pydantic import TypeAdapter

from domain.results import failure
from runners.builds.build import Build
from runners.builds.tools import KILLED
from runners.harnesses.job_files import read_text
from runners.harnesses.outcome import PlacedCrash
from runners.harnesses.worker import protocol
from runners.harnesses.worker.protocol import Envelope, Failure, Greeting, Phase, Reply, Request
from runners.launcher import Launcher, death
from runners.limits import require_room

R = TypeVar("R")

IMPORT_SECONDS = 300
GRACE_SECONDS = 10
CALLED_ABSENT_FUNCTION = 97  # An overlay's exit status.
WORKER = Path(__file__).with_name("worker")

# Standard output is set aside before Paddle can print to it. Collecting garbage only slows the import.
_BOOT = """
import gc, os, sys
gc.disable()
replies = os.fdopen(os.dup(1), "w")
os.dup2(2, 1)
sys.path[:] = [sys.argv.pop(), *filter(None, sys.path)]
import worker
del sys.path[0]
from worker.overlay import install
install()
from worker.main import main
main(replies)
"""
_ENVIRONMENT = {
    "FLAGS_use_system_allocator": "1",  # A block from a pool has not been through malloc, so has no poison.
    # Nor has one from glibc's own cache. Huge pages make forks and big tensors cheaper.
    "GLIBC_TUNABLES": "glibc.malloc.tcache_count=0:glibc.malloc.hugetlb=1",
    "FLAGS_check_cuda_error": "1",
    "NVIDIA_TF32_OVERRIDE": "0",
    # Threads make sums vary from run to run, and do not survive a fork.
    "OMP_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
}

_NOTICES: dict[bytes, Phase] = {
    f"{protocol.FORWARD_NOTICE}\n".encode(): "forward",
    f"{protocol.BACKWARD_NOTICE}\n".encode(): "backward",
}
_CALLS = (protocol.ObserveRequest, protocol.BigCheckRequest)
_FREQUENT = (protocol.ObserveRequest, protocol.TrialsRequest, protocol.TwinRequest)

Lines = dict[str, set[int]]  # Of an overlay, by path.


class Worker:
    def __init__(self, side: str, build: Build, launcher: Launcher, sources: Path) -> None:
        self.side = side
        self.build = build
        self.workspace = launcher.workspace(side).reading(*build.readable, WORKER, sources)
        self.counted: Lines = {}  # Those that could have run.
        self._ran: Lines | None = None
        self._phase: Phase = "forward"
        self._running = AsyncExitStack()
        self._process: asyncio.subprocess.Process | None = None
        self._greeting: Greeting | None = None
        self._is_fresh = True
        self._reports_read = 0  # Characters.
        self._crashes: set[tuple[object, ...]] = set()

    async def __aenter__(self) -> Self:
        await self._start()
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self._stop()

    async def greeting(self) -> Greeting:
        """Waits for Paddle's import."""
        if self._greeting is None:
            for request_type in _FREQUENT:  # There is nothing else to do meanwhile.
                _reply_reader(request_type)
            try:
                self._greeting = _reader(Greeting).validate_json(await self._first_line())
            except (ValueError, TimeoutError):
                await self._stop()
                require_room(self.workspace.home)
                cause = self.workspace.last_line() or "it ended or hung without a word"
                where = self.build.origin or self.build.python
                text = f"Paddle in {where} could not be imported: {cause}"
                if cause.endswith("No module named 'paddle'"):
                    text += ". Install paddlepaddle there, or name another interpreter with --python."
                raise failure.StepError(
                    failure.Failure(text, failure.FailureKind.IMPORT_FAILED, cause)
                ) from None
        return self._greeting

    async def _first_line(self) -> bytes:
        line = await self._read(IMPORT_SECONDS)
        if not line and (status := await self._status()) in KILLED:
            cause = f"The import of the {self.side} Paddle did not finish ({death(status)})."
            raise failure.MachineError(failure.Trouble.KILLED, cause)
        return line

    def take_lines_run(self) -> Lines | None:
        """What ran since this was last asked. None where nothing was counted, as after a crash."""
        ran, self._ran = self._ran, None
        return ran

    async def attempt(self, request: Request[R], seconds: int) -> R | Failure:
        """Like `ask`, but an API's first crash must recur in a process that no other case can have damaged."""
        was_fresh = self._is_fresh
        response = await self.ask(request, seconds)
        if not _is_crash(response):
            return response
        subject = (
            (request.program.api, request.frozen) if isinstance(request, protocol.ObserveRequest) else None
        )
        if not was_fresh and (subject, response) not in self._crashes:
            response = await self.ask(request, seconds)
        if subject and _is_crash(response):
            self._crashes.add((subject, response))
        return response

    async def renew(self) -> None:
        if not self._is_fresh:
            await self.ask(protocol.RetireRequest(), GRACE_SECONDS)

    async def ask(self, request: Request[R], seconds: int) -> R | Failure:
        if self._process is None:
            await self._start()
        on_gpu = (await self.greeting()).on_gpu
        reply, is_usable = await self._exchange(request, seconds)
        self._is_fresh = not is_usable or reply.is_retired or reply.exit_status is not None
        if not is_usable or (on_gpu and self._is_fresh):
            await self._stop()
        if reply.lines:
            self._count(reply.lines)
        if reply.exit_status is not None:
            phase = self._phase if isinstance(request, _CALLS) else None
            return await self._placed(after_death(reply.exit_status, seconds, phase))
        if reply.response is not None:
            return reply.response
        return reply.failure or Failure("harness", note="the worker's reply could not be read")

    async def _exchange(self, request: Request[R], seconds: int) -> tuple[Reply[R], bool]:
        """The reply, and whether the worker can be asked again."""
        assert self._process
        assert self._process.stdin
        counts_lines = request.counts_lines and self.build.is_overlay and self.side == "head"
        self._phase = "forward"
        self._process.stdin.write(protocol.encode(Envelope(request, seconds, counts_lines)).encode() + b"\n")
        request_type: type = type(request)
        try:
            line = await self._read(seconds + GRACE_SECONDS)
            if not line:
                return Reply(exit_status=await self._status()), False
            return _reply_reader(request_type).validate_json(line), True
        except TimeoutError:
            return Reply(exit_status=-signal.SIGALRM), False
        except ValueError:
            return Reply(), False

    async def _placed(self, ending: Failure) -> Failure:
        if self.build.source_map is None or self.side != "head":
            return ending
        reports = read_text(self.workspace.home / protocol.CRASH_REPORTS)
        latest, self._reports_read = reports[self._reports_read :], len(reports)
        place = await self.build.source_map.place_of_crash(latest, self.workspace.launcher)
        if place is None or not _is_crash(ending):
            return ending
        return PlacedCrash(**asdict(ending), path=place[0], line=place[1])

    def _count(self, lines: protocol.LineCounts) -> None:
        self.counted |= {path: set(numbers) for path, numbers in lines.counted.items()}
        self._ran = self._ran or {}
        for path, numbers in lines.ran.items():
            self._ran.setdefault(path, set()).update(numbers)

    async def _start(self) -> None:
        command = [str(self.build.python), "-c", _BOOT, str(WORKER.parent)]
        environment = {**_ENVIRONMENT, **self.build.environment}
        starting = self.workspace.start(command, environment, is_interactive=True)
        self._process, self._greeting = await self._running.enter_async_context(starting), None

    async def _stop(self) -> None:
        self._process = None
        await self._running.aclose()

    async def _read(self, seconds: float) -> bytes:
        assert self._process
        assert self._process.stdout
        async with asyncio.timeout(seconds):
            while (line := await self._process.stdout.readline()) in _NOTICES:
                self._phase = _NOTICES[line]
            return line

    async def _status(self) -> int:
        assert self._process
        return await asyncio.wait_for(self.workspace.status(self._process), GRACE_SECONDS)


def after_death(status: int, seconds: int, phase: Phase | None = None) -> Failure:
    if status == -signal.SIGALRM:
        return Failure("timeout", phase=phase, note=f"no result within {seconds} s")
    if status == CALLED_ABSENT_FUNCTION:
        return Failure("not-overlaid", note="it calls a function that the wheel lacks")
    if status == -signal.SIGKILL:
        return Failure("memory", note="killed by the system, as happens when memory runs out")
    if -status in signal.Signals.__members__.values():
        return Failure("crash", signal.Signals(-status).name, phase)
    return Failure("crash", phase=phase, note=death(status))


def _is_crash(response: object) -> bool:
    return isinstance(response, Failure) and response.kind == "crash"


@cache
def _reply_reader(request_type: Any) -> TypeAdapter[Any]:
    (response_type,) = get_args(request_type.__orig_bases__[0])
    return _reader(Reply[response_type])  # type: ignore[valid-type]


@cache
def _reader(message_type: Any) -> TypeAdapter[Any]:
    """A PR's code can write what the worker sends."""
    return TypeAdapter(message_type)
