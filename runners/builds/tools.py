"""Runs a build's tools, and tells a failure of the machine from one of the code.

A PR can make a compiler print anything, but cannot keep it from also naming the line that is to blame.
So a tool's word of trouble is believed only where nothing is laid to the code.
"""

import re
import shutil
import signal
from collections.abc import Mapping, Sequence
from pathlib import Path

from domain.results.failure import MachineError, Trouble
from runners.launcher import Workspace, death
from runners.limits import require_room

# A shell, and nvcc, pass on the death of a child as a status above 128.
KILLED = (-signal.SIGKILL, -signal.SIGTERM, 128 + signal.SIGKILL, 128 + signal.SIGTERM)
# A tool that runs out of room deletes its output. With more than this free, it did not run out.
LARGEST_OUTPUT_BYTES = 4 * 2**30

_MAX_LINE_CHARACTERS = 1000
_NO_ROOM = "No space left on device"
_NOTICES = [
    (Trouble.DISK_FULL, rf"(?:{_NO_ROOM}|Disk quota exceeded)'?$"),
    (Trouble.KILLED, r"^\S+: (?:fatal|internal compiler) error: [\w ]+ signal terminated program \S+$"),
    (Trouble.KILLED, r"^collect2: fatal error: \S+ terminated with signal"),
    (Trouble.KILLED, r"^nvcc error +: '\S+' died due to signal|^\S+: error: .* command failed due to signal"),
    (Trouble.KILLED, r"^\S+: internal compiler error: (?:Segmentation fault|Bus error|Illegal instruction)$"),
    (Trouble.KILLED, r"^(?:\S+: \*\*\* \[.*\] )?Killed$"),  # From a shell, or from make.
    (Trouble.KILLED, r"^(?:\S+|LLVM ERROR): out of memory|memory exhausted$|: Cannot allocate memory$"),
    (Trouble.KILLED, r"[Cc]atastrophic error: out of memory$"),  # From nvcc's front end.
    (Trouble.SYSTEM, r"^(?:bwrap|prlimit): |^\S+: fatal error: cannot execute |: Input/output error$"),
]
# A compiler that cannot read, write or allocate says so at the line that it has reached.
_FAILED_IO = rf"(?!#error).*: (?:{_NO_ROOM}|Disk quota exceeded|Broken pipe|Input/output error)$"
_LAID_TO_CODE = re.compile(
    rf"[:(]\d+\)?: (?:error\b|(?:fatal|catastrophic) error: (?!{_FAILED_IO}|out of memory$))"
    r"|undefined reference to|multiple definition of|^CMake Error at"
)


async def run_tool(
    workspace: Workspace,
    command: Sequence[str | Path],
    environment: Mapping[str, str] | None = None,
    cwd: Path | None = None,
) -> int:
    """Its exit status. Raises `MachineError`, so that nothing is concluded or cached."""
    status = await workspace.run(command, environment, cwd)
    require_room(workspace.home)  # Even after a success, as not every tool checks its writes.
    name = Path(command[0]).name
    if status in KILLED:
        raise MachineError(Trouble.KILLED, f"{name} did not finish ({death(status)}).")
    if status and (found := _trouble_told(workspace)):
        raise MachineError(found[0], f"{name} failed in {workspace.launcher.folder.parent} ({found[1]}).")
    return status


async def run_compiler(
    workspace: Workspace, command: Sequence[str | Path], environment: Mapping[str, str] | None = None
) -> int:
    """Whatever the code is like, a sound compiler or linker ends of its own accord and says why."""
    status = await run_tool(workspace, command, environment)
    if status < 0 or (status and not workspace.last_line()):
        trouble = Trouble.KILLED if status < 0 else Trouble.SYSTEM
        raise MachineError(trouble, f"{Path(command[0]).name} gave no reason for its end ({death(status)}).")
    return status


def _trouble_told(workspace: Workspace) -> tuple[Trouble, str] | None:
    """With the line that tells of it."""
    log = f"{workspace.first_output()}\n{workspace.output()}"
    lines = [line[:_MAX_LINE_CHARACTERS] for line in log.split("\n")]
    if any(map(_LAID_TO_CODE.search, lines)):
        return None
    if shutil.disk_usage(workspace.home).free > LARGEST_OUTPUT_BYTES:
        lines = [line for line in lines if _NO_ROOM not in line]
    told = ((trouble, line) for trouble, notice in _NOTICES for line in lines if re.search(notice, line))
    return next(told, None)
