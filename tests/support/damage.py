"""What a power cut, a killed git, a careless backup or a bad disk does to a mirror."""

import os
import shutil


def _files(mirror, pattern):
    found = [path for path in mirror.glob(pattern) if path.is_file()]
    for path in found:
        path.chmod(0o644)
    return found


def _empty(pattern):
    def empty(mirror):
        for path in _files(mirror, pattern):
            path.write_bytes(b"")

    return empty


def lose_empty_folders(mirror):
    for path in sorted(mirror.rglob("*"), reverse=True):
        if path.is_dir() and not any(path.iterdir()):
            path.rmdir()


def lose_oldest_pack(mirror):
    for path in sorted(_files(mirror, "objects/pack/*.pack"), key=os.path.getmtime)[:1]:
        path.unlink()


def rot_unseen(mirror):
    for path in _files(mirror, "objects/pack/*.pack"):
        content = path.read_bytes()
        third = len(content) // 3
        path.write_bytes(content[:third] + bytes(third) + content[2 * third :])


MIRROR_DAMAGE = [
    *map(_empty, ["objects/**/*", "refs/**/*", "HEAD", "shallow", "seal.json"]),
    lose_empty_folders,
    lose_oldest_pack,
    rot_unseen,
    lambda mirror: (mirror / "shallow.lock").touch(),
    lambda mirror: shutil.rmtree(mirror / "refs", ignore_errors=True),
]
