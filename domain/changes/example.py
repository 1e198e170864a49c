"""A small pull request written out as a diff: a rule's examples, the demo and the tests all use it."""

import os
import re
import subprocess
import tempfile
import textwrap
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from domain.changes.change import Change
from domain.changes.conventions import Conventions
from domain.changes.talk import NO_TALK, Talk
from domain.jobs.kinds import BuildProfile, Suite
from domain.results.observations import NO_OBSERVATIONS, Observations, RunResult, Stage
from domain.results.steps import StepResult
from domain.source.git_version import require_git
from domain.source.repository import Repository


@dataclass(frozen=True)
class Example:
    """Each file of `diff` starts with `--- path`; lines start with `+`, `-` or a space; `@@` parts hunks.

    A hunk replaces the first place in the `given` file that has its old lines, and is appended if it has
    none. For a file that is not given, the hunk is the whole file.
    """

    diff: str
    title: str = ""
    body: str = ""
    given: Mapping[str, str] = field(default_factory=dict)
    results: tuple[StepResult, ...] = ()  # As if a run on an overlay had given them.
    run_finds: str = ""  # The same in words, for the manual.
    talk: Talk = NO_TALK
    table_says: str = ""  # The same in words.

    @property
    def observations(self) -> Observations:
        if not self.results:
            return NO_OBSERVATIONS
        stage = Stage(build=BuildProfile.OVERLAY, results=self.results)
        return Observations((RunResult(suite=Suite.ZERO_SIZE, stages=(stage,)),))

    @property
    def shown_diff(self) -> str:
        return textwrap.dedent(self.diff).strip("\n")

    def trees(self) -> tuple[dict[str, str], dict[str, str]]:
        """The files before and after."""
        before, after = dict(self.given), dict(self.given)
        _, *parts = re.split(r"^--- (.+)\n", self.shown_diff + "\n", flags=re.MULTILINE)
        for path, hunks in zip(parts[::2], parts[1::2], strict=True):
            for hunk in re.split(r"^@@\n", hunks, flags=re.MULTILINE):
                old, new = _side(hunk, without="+"), _side(hunk, without="-")
                if path not in self.given:
                    before[path], after[path] = before.get(path, "") + old, after.get(path, "") + new
                elif old not in after[path]:
                    raise ValueError(f"{path} does not have these lines:\n{old}")
                else:
                    after[path] = after[path].replace(old, new, 1) if old else after[path] + new
        return before, after

    @contextmanager
    def change(self, conventions: Conventions | None = None) -> Iterator[Change]:
        with tempfile.TemporaryDirectory(prefix="opwarden-") as folder:
            commit_history(Path(folder), *self.trees(), is_bare=True)
            with Repository(Path(folder)) as repository:
                yield Change.between(
                    repository, "HEAD~", "HEAD", self.title, self.body, conventions, self.talk
                )


def commit_history(folder: Path, *trees: Mapping[str, str], is_bare: bool = False) -> None:
    """Make a repository with one commit for each tree, less its empty files. A bare one is quicker to make."""
    require_git()
    stream = bytearray()
    for number, tree in enumerate(trees):
        stream += f"commit refs/heads/develop\ncommitter opwarden <> {number} +0000\n".encode()
        stream += b"data 0\ndeleteall\n"
        for path, text in tree.items():
            if content := text.encode():
                stream += f"M 644 inline {path}\ndata {len(content)}\n".encode() + content + b"\n"
    environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}

    def git(*arguments: str) -> None:
        subprocess.run(["git", *arguments, "--quiet"], cwd=folder, input=stream, env=environment, check=True)

    if is_bare:
        git("init", "--initial-branch=develop", "--bare", "--template=")
        git("-c", "fastimport.unpackLimit=0", "fast-import")  # One pack, and not a file for each object.
    else:
        git("init", "--initial-branch=develop")
        git("fast-import")
        git("reset", "--hard")


def _side(hunk: str, without: str) -> str:
    return "".join(f"{line[1:]}\n" for line in hunk.split("\n")[:-1] if not line.startswith(without))
