"""The PR's files that a job needs, on disk."""

import asyncio
import os
import shutil
import stat
import tarfile
from collections.abc import Awaitable, Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

from domain.changes.change import Change
from domain.common.errors import UserError
from domain.jobs.job import Job
from domain.jobs.kinds import Side
from domain.results.failure import MachineError, Trouble

MAX_SOURCE_GIGABYTES = 2


@dataclass(frozen=True)
class Sources:
    folder: Path  # The job's.
    # Writes a tar archive of `head` or `base`: the plan's paths, or the whole tree.
    fetch: Callable[[str, bool, Path], Awaitable[None]]

    async def of(self, side: str) -> Path:
        """Jobs see this folder read-only."""
        folder = self.folder / f"sources-{side}"
        if not folder.exists():
            await self.copy(side, folder, is_whole=False)
        return folder

    async def copy(self, side: str, target: Path, is_whole: bool) -> None:
        archive = self.folder / f"{side}.tar"
        await self.fetch(side, is_whole, archive)
        target.mkdir()  # noqa: ASYNC240
        await asyncio.to_thread(unpack, archive, target)
        archive.unlink()


async def archive(job: Job, change: Change | None, side: str, is_whole: bool, target: Path) -> None:
    """A `fetch` for a change in a local repository."""
    assert change
    tree = change.head if side == Side.HEAD else change.base
    if paths := [path for path in job.paths_at(Side(side)) if path in tree or tree.paths(f"{path}/")]:
        tree.repository.git("--literal-pathspecs", "archive", f"--output={target}", tree.id, "--", *paths)
    else:
        tarfile.open(target, "w").close()


def unpack(archive: Path, folder: Path) -> None:
    """Only plain files, and only inside `folder`: a PR chooses their names, and where its links point."""
    try:
        with tarfile.open(archive) as tar:
            # Not `extractall`: its `filter` came in Python 3.11.4, and Debian 12 has 3.11.2.
            for member in _plain_files(tar):
                _extract(tar, member, folder.resolve())
    except tarfile.ReadError as error:  # git wrote it, so no PR can have spoilt it.
        raise MachineError(Trouble.NO_SOURCES, f"The archive of the sources is damaged: {error}") from error
    except tarfile.TarError as error:
        raise UserError(f"The PR's sources could not be unpacked: {error}") from error


def _extract(tar: tarfile.TarFile, member: tarfile.TarInfo, folder: Path) -> None:
    """The file takes no owner from the archive, and of its mode only whether it is executable."""
    target = (folder / member.name).resolve()
    if folder not in target.parents:
        raise tarfile.ExtractError(f"{member.name!r} lies outside the folder.")
    content = tar.extractfile(member)
    assert content
    target.parent.mkdir(parents=True, exist_ok=True)
    with target.open("wb") as file:
        shutil.copyfileobj(content, file)
    target.chmod(0o755 if member.mode & stat.S_IXUSR else 0o644)
    os.utime(target, (member.mtime, member.mtime))  # A build compares these.


def _plain_files(tar: tarfile.TarFile) -> Iterator[tarfile.TarInfo]:
    size = 0
    for member in filter(tarfile.TarInfo.isfile, tar):
        size += member.size
        if size > MAX_SOURCE_GIGABYTES * 2**30:
            raise UserError(f"The PR's sources are larger than {MAX_SOURCE_GIGABYTES} GB.")
        yield member
