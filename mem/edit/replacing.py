"""Replaces a file so that it cannot be seen half written. Only the transaction may."""

import os
import stat
import time
from collections.abc import Callable
from pathlib import Path

TEMPORARY = ".mem-*.tmp"
_PAUSES = (0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1.0)  # seconds


def patiently(change: Callable[[], object], *, only_if: Callable[[], bool] = lambda: True) -> bool:
    """Windows refuses to replace, move or delete a file that a scanner or an editor has open.

    `only_if` is asked before each try, as that program may be saving. Its answer is returned.
    """
    pauses = list(_PAUSES)
    while only_if():
        try:
            change()
            return True
        except PermissionError:
            if not pauses:
                raise
            time.sleep(pauses.pop(0))
    return False


def replace(
    path: Path,
    data: bytes,
    *,
    like: os.stat_result | None = None,
    only_if: Callable[[], bool] = lambda: True,
) -> bool:
    """Give a file `data`, and the owner, group and mode of `like`. A symlink's target changes.

    `only_if` is asked after the slow part, the flush, and its answer is returned.
    """
    path = Path(os.path.realpath(path))
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(TEMPORARY.replace("*", os.urandom(6).hex()))
    try:
        with open(temporary, "xb") as file:
            is_alike = like is None or _make_alike(temporary, like)
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if is_alike or not path.exists():
            return patiently(lambda: os.replace(temporary, path), only_if=only_if)
        temporary.unlink()  # it has shown that there is room, and now makes it
        return patiently(lambda: _overwrite(path, data), only_if=only_if)
    finally:
        temporary.unlink(missing_ok=True)


def _make_alike(path: Path, like: os.stat_result) -> bool:
    """False if this user may not give a file that owner or group."""
    own = path.stat()
    try:
        if (own.st_uid, own.st_gid) != (like.st_uid, like.st_gid):
            os.chown(path, like.st_uid, like.st_gid)
    except OSError:
        return False
    finally:
        path.chmod(stat.S_IMODE(like.st_mode))
    return True


def _overwrite(path: Path, data: bytes) -> None:
    """In place: the only way for one user to change another's file and leave it theirs."""
    with open(path, "r+b") as file:
        file.write(data)
        file.truncate()
        os.fsync(file.fileno())
