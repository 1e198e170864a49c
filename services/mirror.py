"""A bare repository that holds the commits which reviews read, each without its history.

It is only a cache, and a cheap one. So it is never repaired: it is thrown away, and fetched again.
"""

import base64
import errno
import json
import logging
import math
import os
import shutil
import subprocess
import tarfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import timedelta
from pathlib import Path
from typing import ClassVar, Self

import filelock

from domain.common.errors import UserError
from domain.source.git_version import require_git
from services.waiting import Wait

log = logging.getLogger(__name__)

GIT_TIMEOUT_SECONDS = 3600
MAX_FETCHES = 200  # Each leaves a pack, and many packs make git slow.
RECENT_COMMITS = 10  # GitHub is told of these, and leaves out the files that they have.
NO_ROOM_SECONDS = 3600
CHECK_SECONDS = 60  # Between two checks of every object. Most fetches that fail are no fault of the mirror.
_ENVIRONMENT = {
    "LC_ALL": "C",
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_LITERAL_PATHSPECS": "1",
    # A connection that has stalled would hold the mirror's lock for the whole timeout.
    "GIT_HTTP_LOW_SPEED_LIMIT": "1000",
    "GIT_HTTP_LOW_SPEED_TIME": "300",
}
_FETCH = ("fetch", "--quiet", "--depth=1", "--keep", "--no-tags", "--no-write-fetch-head", "--no-auto-gc")
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT)
_REFS = "refs/commits/"
_SEAL = "seal.json"  # The mirror's contents after its last fetch. Git alone overlooks much damage.

Contents = dict[str, list[int]]  # Each file's size and time of change. A folder has neither.


class GitError(UserError):
    pass


class NoRoom(GitError):
    pass


@dataclass(frozen=True)
class Remote:
    url: str
    token: str | None = field(repr=False)


def base_revision(state: str, branch: str, sha: str) -> str:
    """What a PR is compared with. Once it is merged, its target branch holds it, and may be deleted."""
    return branch if state == "open" else sha


class Mirror:
    """Its methods block, until they end or another thread sets `is_abandoned`."""

    # When a fetch last ran out of room, and how many bytes were not enough. A full disk can keep no note.
    _shortages: ClassVar[dict[Path, tuple[float, int]]] = {}
    _checked_at: ClassVar[dict[Path, float]] = {}

    def __init__(self, data_dir: Path, repository: str, patience: float = -1) -> None:
        """`patience` is how long to wait for another fetch, before `Wait` is raised."""
        self.path = data_dir / "mirrors" / f"{repository.lower()}.git"
        self.is_abandoned = False
        self._patience = patience

    @classmethod
    def every(cls, data_dir: Path) -> list[Self]:
        return [cls(data_dir, f"{path.parent.name}/{path.stem}") for path in data_dir.glob("mirrors/*/*.git")]

    def has(self, *commits: str) -> bool:
        sealed = self._sealed()
        return all(_REFS + commit in sealed for commit in commits) and self._still_holds(sealed)

    def fetch(self, remote: Remote, *commits: str) -> None:
        with self._changing():
            if self.has(*commits):
                return
            if self.path.exists() and self._contents() != self._sealed():
                self._discard("It is not as its last fetch left it.")
            self._require_room()
            if not self.path.exists():
                self._create()
            sealed = self._sealed()
            held = sorted(
                (name for name in sealed if name.startswith(_REFS)), key=lambda name: sealed[name][1]
            )
            try:
                self._git(
                    *_FETCH,
                    *(f"--negotiation-tip={ref}" for ref in held[-RECENT_COMMITS:]),
                    *("--", remote.url),
                    *(f"{commit}:{_REFS}{commit}" for commit in set(commits) if _REFS + commit not in sealed),
                    token=remote.token,
                )
                self._seal()
            except (GitError, OSError) as error:
                for name, stamp in self._contents().items():
                    if stamp and name not in sealed:  # Locks, and half a pack.
                        (self.path / name).unlink(missing_ok=True)
                if isinstance(error, NoRoom):
                    self._shortages[self.path] = time.monotonic(), shutil.disk_usage(self.path).free
                elif time.monotonic() > self._checked_at.get(self.path, -math.inf) + CHECK_SECONDS:
                    self._check()
                raise

    @contextmanager
    def reading(self, *commits: str) -> Iterator[None]:
        """What was read while the mirror was damaged or discarded may lack files, so the work starts again."""
        sealed = self._sealed()
        try:
            yield
        finally:
            if not (all(_REFS + commit in sealed for commit in commits) and self._still_holds(sealed)):
                raise Wait("The mirror changed while it was being read.", 1)

    def discard_if_corrupt(self) -> None:
        """For damage inside a file that kept its size. It reads every object."""
        with self._changing():
            self._check()

    def archive(self, commit: str, paths: tuple[str, ...], target: Path) -> None:
        """Write a tar file of those of the paths that the commit has."""
        wanted = [path.rstrip("/") for path in paths]
        try:
            listing = self._git("ls-tree", "-z", "--name-only", commit, "--", *wanted) if wanted else ""
            if present := listing.split("\0")[:-1]:
                self._git("archive", f"--output={target}", commit, "--", *present)
            else:
                tarfile.open(target, "w").close()
        except GitError:
            self.discard_if_corrupt()
            raise

    def tidy(self, keep: timedelta) -> None:
        with self._changing():
            sealed = self._sealed()
            created_at = sealed["HEAD"][1] / 1e9 if "HEAD" in sealed else -math.inf
            is_old = time.time() - created_at > keep.total_seconds()
            if self.path.exists() and (
                is_old or sum(name.endswith(".pack") for name in sealed) > MAX_FETCHES
            ):
                self._discard()

    def _check(self) -> None:
        self._checked_at[self.path] = time.monotonic()
        try:
            self._git("fsck", "--no-dangling", "--no-progress")
        except GitError as error:
            if self.path.exists() and not self.is_abandoned:
                self._discard(str(error))

    def _create(self) -> None:
        self._git("init", "--quiet", "--bare", "--template=")
        (self.path / _REFS).mkdir()
        (self.path / "info").mkdir(exist_ok=True)
        # Or a PR's .gitattributes could hide files from an archive.
        (self.path / "info/attributes").write_text("* -export-ignore -export-subst\n")
        self._seal()

    def _discard(self, damage: str = "") -> None:
        if damage:
            log.warning("The mirror %s will be fetched afresh. %s", self.path, damage)
        # First, so that half a mirror cannot pass for a whole one.
        (self.path / _SEAL).unlink(missing_ok=True)
        shutil.rmtree(self.path)
        self._checked_at.pop(self.path, None)

    def _contents(self) -> Contents:
        names = (str(path.relative_to(self.path)) for path in self.path.rglob("*"))
        return {name: self._stamp(name) for name in names if name != _SEAL}

    def _stamp(self, name: str) -> list[int]:
        status = (path := self.path / name).stat()
        if path.is_dir():
            return []
        # Git touches a pack when it meets one of its objects again.
        return [status.st_size, 0 if name.startswith("objects/") else status.st_mtime_ns]

    def _seal(self) -> None:
        """Only what a fetch adds is taken in. Damage done meanwhile would otherwise pass for normal, for good."""
        contents = {name: stamp for name, stamp in self._contents().items() if not name.endswith(".lock")}
        contents |= {name: stamp for name, stamp in self._sealed().items() if name != "shallow"}
        (draft := self.path / f"{_SEAL}.new").write_text(json.dumps(contents))
        draft.replace(self.path / _SEAL)

    def _sealed(self) -> Contents:
        try:
            sealed: Contents = json.loads((self.path / _SEAL).read_bytes())
        except (FileNotFoundError, ValueError):
            return {}
        return sealed

    def _still_holds(self, sealed: Contents) -> bool:
        """A fetch may be under way. It rewrites the list of shallow commits, and otherwise only adds."""
        try:
            return all(self._stamp(name) == stamp for name, stamp in sealed.items() if name != "shallow")
        except FileNotFoundError:
            return False

    @contextmanager
    def _changing(self) -> Iterator[None]:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            with filelock.FileLock(self.path.with_suffix(".lock"), timeout=self._patience):
                yield
        except filelock.Timeout:
            raise Wait("Another fetch is using the mirror.", self._patience) from None
        except OSError as error:
            if error.errno in _NO_ROOM:
                raise self._full_disk() from None
            raise

    def _require_room(self) -> None:
        """A fetch that did not fit is tried again once there is more room. A quota does not show, hence the hour."""
        failed_at, too_little = self._shortages.get(self.path, (-math.inf, 0))
        free = shutil.disk_usage(self.path.parent).free
        if time.monotonic() < failed_at + NO_ROOM_SECONDS and free < too_little * 1.1 + 2**20:
            raise self._full_disk()

    def _full_disk(self) -> NoRoom:
        return NoRoom(f"The disk that holds {self.path} is full. Make room on it.")

    def _git(self, *arguments: str, token: str | None = None) -> str:
        require_git()
        environment = os.environ | _ENVIRONMENT
        if token:
            # In the environment, the token shows in no process list, error message or file.
            credentials = base64.b64encode(f"x-access-token:{token}".encode()).decode()
            environment |= {
                "GIT_CONFIG_COUNT": "1",
                "GIT_CONFIG_KEY_0": "http.extraHeader",
                "GIT_CONFIG_VALUE_0": f"Authorization: Basic {credentials}",
            }
        command, pipe = ["git", f"--git-dir={self.path}", *arguments], subprocess.PIPE
        with subprocess.Popen(
            command, stdin=subprocess.DEVNULL, stdout=pipe, stderr=pipe, env=environment
        ) as git:
            output, errors = self._outcome(git)
        if git.returncode:
            reason = errors.decode(errors="replace").strip()
            if any(os.strerror(number) in reason for number in _NO_ROOM):
                raise self._full_disk()
            raise GitError(f"git {arguments[0]} failed in {self.path}: {reason}")
        return os.fsdecode(output)

    def _outcome(self, git: subprocess.Popen[bytes]) -> tuple[bytes, bytes]:
        deadline = time.monotonic() + GIT_TIMEOUT_SECONDS
        while not self.is_abandoned and time.monotonic() < deadline:
            with suppress(subprocess.TimeoutExpired):
                return git.communicate(timeout=0.2)
        git.terminate()
        return b"", b"It was stopped before it had finished."
