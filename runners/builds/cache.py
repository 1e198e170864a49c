"""Folders that were costly to make, kept under a disk limit. Several runners may share them.

No job's process ever writes here: the runner moves a finished folder in, and jobs see it read-only.
A crash, a full disk or a cleaner can still damage one, so each has a list of its files' checksums.
"""

import fcntl
import logging
import os
import shutil
import zlib
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Self
from uuid import uuid4

from pydantic import Field, PositiveFloat, TypeAdapter

from domain.common.environment import EnvironmentSettings
from domain.common.errors import UserError
from domain.results.failure import MachineError, Trouble
from runners.limits import disk_bytes, require_room

_ENTRIES = "entry-*"  # Nothing else is ever deleted, whatever folder the operator names.
_LISTING = ".checksums.json"
_CHUNK_BYTES = 2**20

Listing = dict[str, tuple[int, int]]  # By path, a file's size and checksum.
_LISTINGS = TypeAdapter(Listing)

log = logging.getLogger(__name__)


class CacheSettings(EnvironmentSettings):
    cache_dir: Path = Field(
        default_factory=lambda: Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache", "opwarden")
    )
    cache_gigabytes: PositiveFloat = 30


class Cache:
    """What it has handed out stays until it is closed."""

    def __init__(self, settings: CacheSettings) -> None:
        self._folder = settings.cache_dir.expanduser().absolute()
        self._max_bytes = settings.cache_gigabytes * 2**30
        self._locks = ExitStack()
        self._handed_out: dict[Path, Listing] = {}

    def __enter__(self) -> Self:
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            cause = f"Cannot make OPWARDEN_CACHE_DIR, {self._folder}: {error.strerror}."
            raise MachineError(Trouble.CACHE, cause) from None
        require_room(self._folder)
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        """Raises `MachineError` if an entry was damaged while in use, since what came of it means nothing."""
        with self._locks:
            if error is None or isinstance(error, UserError | OSError):
                for entry, listing in self._handed_out.items():
                    if not _has_sizes(entry, listing):
                        raise MachineError(Trouble.CACHE, f"{entry} was damaged or deleted during the job.")

    def has(self, key: str) -> bool:
        """It may yet prove to be damaged."""
        return self._entry(key).exists()

    def find(self, key: str) -> Path | None:
        """Blocks. A damaged entry is dropped."""
        entry = self._entry(key)
        if entry in self._handed_out:
            return entry
        with ExitStack() as held:
            try:
                _lock(entry, fcntl.LOCK_SH, held)
                os.utime(entry)
            except FileNotFoundError:
                return None
            if (listing := _checked_listing(entry)) is None:
                log.info("%s is damaged, and will be made again.", entry)
                self._drop(entry)
                return None
            self._locks.enter_context(held.pop_all())
        self._handed_out[entry] = listing
        return entry

    def store(self, key: str, made: Path) -> Path:
        """Blocks."""
        (made / _LISTING).unlink(missing_ok=True)
        (made / _LISTING).write_bytes(_LISTINGS.dump_json(listing := _listing_of(made)))
        arriving, entry = self._entry(uuid4()), self._entry(key)
        try:
            shutil.move(made, arriving)
        except OSError as error:
            self._require_room_without(arriving)
            cause = f"Cannot write to OPWARDEN_CACHE_DIR, {self._folder}: {error.strerror or error!s:.300}."
            raise MachineError(Trouble.CACHE, cause) from None
        _lock(arriving, fcntl.LOCK_SH, self._locks)
        try:
            arriving.rename(entry)
            os.utime(entry)
            self._handed_out[entry] = listing
        except OSError:  # Another runner was quicker.
            shutil.rmtree(arriving)
        if not self.find(key):
            raise MachineError(Trouble.CACHE, f"{entry} was damaged or deleted as soon as it was made.")
        self._trim()
        return entry

    def _entry(self, key: object) -> Path:
        return self._folder / f"entry-{key}"

    def _require_room_without(self, half_copied: Path) -> None:
        """The room is measured first, since that copy may be what took the last of it."""
        try:
            require_room(self._folder)
        finally:
            shutil.rmtree(half_copied, ignore_errors=True)

    def _drop(self, entry: Path) -> None:
        """It first loses its name, so that nobody finds half of it."""
        with suppress(FileNotFoundError):  # Another runner has dropped it.
            dropped = entry.rename(self._entry(uuid4()))
            if dropped.is_dir():
                shutil.rmtree(dropped)
            else:
                dropped.unlink()

    def _trim(self) -> None:
        """The least recently used go first."""
        total = 0
        with suppress(FileNotFoundError):  # Another runner is trimming.
            for entry in sorted(self._folder.glob(_ENTRIES), key=os.path.getmtime, reverse=True):
                total += disk_bytes(entry)
                if total > self._max_bytes:
                    with suppress(BlockingIOError), ExitStack() as held:
                        _lock(entry, fcntl.LOCK_EX | fcntl.LOCK_NB, held)
                        self._drop(entry)


def checksum(path: Path) -> int:
    """It guards against accidents only, so the quickest will do. Of a link, it covers the target's name."""
    if path.is_symlink():
        return zlib.crc32(bytes(path.readlink()))
    value = 0
    with path.open("rb") as file:
        while chunk := file.read(_CHUNK_BYTES):
            value = zlib.crc32(chunk, value)
    return value


def _listing_of(folder: Path) -> Listing:
    files = (path for path in folder.rglob("*") if path.is_symlink() or path.is_file())
    return {str(path.relative_to(folder)): (path.lstat().st_size, checksum(path)) for path in files}


def _checked_listing(entry: Path) -> Listing | None:
    """None unless every file is as it was stored."""
    try:
        listing = _LISTINGS.validate_json((entry / _LISTING).read_bytes())
        is_whole = all(checksum(entry / name) == value for name, (_, value) in listing.items())
    except (OSError, ValueError):
        return None
    return listing if is_whole and _has_sizes(entry, listing) else None


def _has_sizes(entry: Path, listing: Listing) -> bool:
    try:
        return all((entry / name).lstat().st_size == size for name, (size, _) in listing.items())
    except OSError:
        return False


def _lock(entry: Path, kind: int, until: ExitStack) -> None:
    descriptor = os.open(entry, os.O_RDONLY)
    until.callback(os.close, descriptor)
    fcntl.flock(descriptor, kind)
