"""Makes trees of plain folders, for a runner, which gets files and no clone."""

import os
import subprocess
from pathlib import Path

from domain.source.git_version import require_git
from domain.source.repository import Repository
from domain.source.tree import Tree


def empty_repository(folder: Path) -> Repository:
    require_git()
    subprocess.run(["git", "init", "--quiet", "--bare", "--template=", folder], check=True)
    return Repository(folder)


def tree_of_folder(repository: Repository, folder: Path) -> Tree:
    """Store the folder as a git tree, byte for byte. A `.gitattributes` among its files is ignored."""
    files = [path for path in folder.rglob("*") if path.is_file() and "\n" not in str(path)]
    listing = b"".join(os.fsencode(path) + b"\n" for path in files)
    blobs = repository.git("hash-object", "-w", "--no-filters", "--stdin-paths", stdin=listing).split()
    entries = (
        b"%s %s\t%s\0"
        % (b"100755" if os.access(path, os.X_OK) else b"100644", blob, os.fsencode(path.relative_to(folder)))
        for path, blob in zip(files, blobs, strict=True)
    )
    repository.git("read-tree", "--empty")
    repository.git("update-index", "-z", "--index-info", stdin=b"".join(entries))
    return Tree(repository, repository.git("write-tree").decode().strip())
