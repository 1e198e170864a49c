"""The bare repository behind a fake one. The same commits always get the same SHAs."""

import re
import subprocess
from contextlib import suppress

from domain.changes.example import Example


class Git:
    def __init__(self, path):
        self.path = path
        self.trees = {None: {}}
        path.mkdir(parents=True)
        self.run("init", "--quiet", "--bare", "--template=")

    def run(self, *arguments, stdin=b""):
        command = ["git", f"--git-dir={self.path}", *arguments]
        return subprocess.run(command, input=stdin, capture_output=True, check=True).stdout.decode().strip()

    def commit(self, ref, parent, change):
        """`change` is a diff as `Example` takes it, or the new text of each path, with None to delete it."""
        before = self.trees[parent]
        after = Example(change, given=before).trees()[1] if isinstance(change, str) else before | change
        stream = f"commit {ref}\nmark :1\ncommitter tests <> {len(self.trees)} +0000\ndata 0\n".encode()
        stream += f"from {parent}\n".encode() if parent else b""
        for path, text in after.items():
            if text is None:
                stream += f"D {path}\n".encode()
            elif text != before.get(path):
                stream += f"M 644 inline {path}\ndata {len(text.encode())}\n{text}\n".encode()
        sha = self.run("fast-import", "--quiet", "--force", stdin=stream + b"\nget-mark :1\n")
        self.trees[sha] = {path: text for path, text in after.items() if text is not None}
        return sha

    def merge_base(self, base, head):
        with suppress(subprocess.CalledProcessError):
            return self.run("merge-base", base, head)

    def shown_lines(self, base, head, path):
        """The lines of `head` that GitHub's diff shows."""
        patch = self.run("diff", "--no-color", "--unified=3", f"{base}...{head}", "--", path)
        hunks = re.findall(r"^@@ \S+ \+(\d+)(?:,(\d+))? @@", patch, re.MULTILINE)
        return {line for start, size in hunks for line in range(int(start), int(start) + int(size or 1))}
