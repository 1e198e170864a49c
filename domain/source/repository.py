"""A local git repository, read without a checkout and never written to."""

import os
import shlex
import shutil
import subprocess
import tempfile
from collections.abc import Mapping
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path
from typing import Self

from domain.common.errors import UserError
from domain.source.git_version import require_git

BULK_BUFFER_BYTES = 2**16
# These guard a user's own index, and would refuse a snapshot.
_OVERRIDES = ("-c", "core.safecrlf=false", "-c", "core.sparseCheckout=false")


class Repository:
    def __init__(self, path: Path) -> None:
        require_git()
        self.path = path
        self._environment = {**os.environ, "LC_ALL": "C", "GIT_OPTIONAL_LOCKS": "0"}
        self._resources = ExitStack()
        self.may_be_damaged = False  # Git has failed, or lacked a blob. A caller may have carried on.
        self._bulk_blobs: dict[str, bytes] = {}  # Base and head share nearly all.
        found = self._run("rev-parse", "--git-dir")
        if b"safe.directory" in found.stderr:
            raise UserError(
                f"{path} belongs to another user, so git will not read it. If you trust it, run "
                f"`git config --global --add safe.directory {shlex.quote(str(path.resolve()))}`."
            )
        if found.returncode:
            raise UserError(f"{path} is not a git repository. Give the folder of a clone with --repo.")
        # From a subfolder, git would read every path as relative to it.
        self.path = path / self.git("rev-parse", "--show-cdup").decode().strip()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._resources.close()

    def git(self, *arguments: str, stdin: bytes = b"", accept: tuple[int, ...] = (0,)) -> bytes:
        done = self._run(*arguments, stdin=stdin)
        if done.returncode not in accept:
            self.may_be_damaged = True
            reason = done.stderr.decode(errors="replace").strip()
            raise UserError(f"git {arguments[0]} failed in {self.path}: {reason}")
        return done.stdout

    def find_commit(self, revision: str) -> str | None:
        done = self._run("rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}")
        return done.stdout.decode().strip() or None

    def commit(self, revision: str) -> str:
        if sha := self.find_commit(revision):
            return sha
        raise UserError(f"{self.path} has no commit named {revision!r}. Fetch it first, or check the name.")

    def merge_base(self, base: str, head: str) -> str:
        if sha := self.git("merge-base", base, head, accept=(0, 1)).decode().strip():
            return sha
        raise UserError(
            f"{base[:10]} and {head[:10]} share no history. In a shallow clone, fetch more of it."
        )

    def snapshot_working_tree(self) -> str:
        """The id of a tree that holds the files on disk. It lives in a scratch folder, until closing."""
        if self.git("rev-parse", "--is-inside-work-tree").strip() != b"true":
            raise UserError(f"{self.path} has no working tree. Name the commit to review with --head.")
        index = self._git_path("index")
        if (own_index := self._scratch / "index") != index and index.exists():
            shutil.copy2(index, own_index)
        untracked = os.fsdecode(self.git("ls-files", "--others", "--exclude-standard", "-z")).split("\0")
        inner_clones = [path for path in untracked if path.endswith("/")]
        self.git("add", "--all", "--", ".", *(f":(exclude,literal){path}" for path in inner_clones))
        return self.git("write-tree").decode().strip()

    def tree_with(self, tree: str, files: Mapping[str, bytes]) -> str:
        """The id of that tree with these files put in. It too lives in the scratch folder."""
        (self._scratch / "index").unlink(missing_ok=True)
        self.git("read-tree", tree)
        for path, content in files.items():
            blob = self.git("hash-object", "-w", "--no-filters", "--stdin", stdin=content).decode().strip()
            mode = self.git("--literal-pathspecs", "ls-tree", tree, "--", path)[:6].decode() or "100644"
            self.git("update-index", "--add", "--cacheinfo", mode, blob, path)
        return self.git("write-tree").decode().strip()

    @cached_property
    def _scratch(self) -> Path:
        """From its first use on, git keeps its index and new objects here."""
        objects = self._git_path("objects")
        scratch = Path(self._resources.enter_context(tempfile.TemporaryDirectory(prefix="opwarden-")))
        (scratch / "info").mkdir()
        # The variable for this is a list, and would split a path at a colon.
        (scratch / "info/alternates").write_bytes(os.fsencode(objects))
        self._environment |= {
            "GIT_INDEX_FILE": str(scratch / "index"),
            "GIT_OBJECT_DIRECTORY": str(scratch),
        }
        for reader in ("_size_reader", "_content_reader"):  # Those that have started would not look here.
            vars(self).pop(reader, None)
        return scratch

    def blob_sizes(self, ids: list[str]) -> dict[str, int]:
        """Sizes in bytes. A blob that this clone lacks is left out."""
        listing = self.git("cat-file", "--batch-check", stdin="".join(f"{id}\n" for id in ids).encode())
        rows = (row.split() for row in listing.decode().splitlines())
        sizes = {row[0]: int(row[2]) for row in rows if row[1] == "blob"}
        self.may_be_damaged |= len(sizes) < len(set(ids))
        return sizes

    def blob(self, id: str, max_bytes: int) -> bytes | int | None:
        """A blob's content; only its size where that is over the limit; None where this clone lacks it."""
        size = _ask_for_blob(self._size_reader, id)
        if size is None or size > max_bytes:
            self.may_be_damaged |= size is None
            return size
        assert self._content_reader.stdout
        has_answered = _ask_for_blob(self._content_reader, id) is not None
        if not has_answered or len(content := self._content_reader.stdout.read(size + 1)) <= size:
            raise self._unreadable()
        return content[:-1]

    def blobs(self, ids: list[str]) -> dict[str, bytes]:
        """Many blobs at once, less those that this clone lacks."""
        unread = [id for id in ids if id not in self._bulk_blobs]
        command = ["git", "-C", str(self.path), "cat-file", "--batch", "--buffer"]
        # With the request in a file, the answer is read as it comes, and never copied whole.
        with tempfile.TemporaryFile() as request:
            request.write("".join(f"{id}\n" for id in unread).encode())
            request.seek(0)
            with subprocess.Popen(
                command, BULK_BUFFER_BYTES, stdin=request, stdout=subprocess.PIPE, env=self._environment
            ) as git:
                assert git.stdout
                for row in map(bytes.split, git.stdout):
                    if row[1] == b"blob":
                        self._bulk_blobs[row[0].decode()] = git.stdout.read(int(row[2]))
                        git.stdout.read(1)
        if git.returncode:
            raise self._unreadable()
        self.may_be_damaged |= any(id not in self._bulk_blobs for id in ids)
        return {id: self._bulk_blobs[id] for id in ids if id in self._bulk_blobs}

    def _unreadable(self) -> UserError:
        self.may_be_damaged = True
        return UserError(f"git cat-file failed in {self.path}. The clone may be damaged.")

    # Two processes, since `--batch-command`, which answers both questions, came only in git 2.36.
    @cached_property
    def _size_reader(self) -> subprocess.Popen[bytes]:
        return self._start_cat_file("--batch-check")

    @cached_property
    def _content_reader(self) -> subprocess.Popen[bytes]:
        return self._start_cat_file("--batch")

    def _start_cat_file(self, mode: str) -> subprocess.Popen[bytes]:
        pipe = subprocess.PIPE
        command = ["git", "-C", str(self.path), "cat-file", mode]
        reader = subprocess.Popen(command, stdin=pipe, stdout=pipe, env=self._environment)
        return self._resources.enter_context(reader)

    def _git_path(self, name: str) -> Path:
        return Path(os.fsdecode(self.git("rev-parse", "--path-format=absolute", "--git-path", name).strip()))

    def _run(self, *arguments: str, stdin: bytes = b"") -> subprocess.CompletedProcess[bytes]:
        command = ["git", "-C", str(self.path), *_OVERRIDES, *arguments]
        return subprocess.run(command, input=stdin, capture_output=True, env=self._environment, check=False)


def _ask_for_blob(reader: subprocess.Popen[bytes], id: str) -> int | None:
    """The size in the header of its answer, or None where it has no such blob."""
    assert reader.stdin
    assert reader.stdout
    reader.stdin.write(f"{id}\n".encode())
    reader.stdin.flush()
    header = reader.stdout.readline().split()
    return int(header[2]) if header[1:2] == [b"blob"] else None
