"""Reads within a limit, and writes that cannot be seen half done."""

import os
import stat
from pathlib import Path

from mem.base.errors import Unreadable

MAX_BYTES = 4 * 1024 * 1024
TEMPORARY = ".mem-*.tmp"


def read_bytes(path: str | Path, limit: int = MAX_BYTES) -> bytes:
    try:
        # Without O_NONBLOCK, opening a FIFO waits for a writer.
        flags = os.O_RDONLY | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0)
        with open(os.open(path, flags), "rb", buffering=0) as file:
            status = os.fstat(file.fileno())
            if not stat.S_ISREG(status.st_mode):
                raise Unreadable("it is not a regular file")
            check_size(status.st_size, limit)
            return file.readall()
    except OSError as error:
        raise Unreadable(str(error.strerror).lower()) from None


def check_size(size: int, limit: int = MAX_BYTES) -> None:
    if size > limit:
        raise Unreadable(f"its {size / 2**20:.1f} MB are over the limit of {limit // 2**20} MB")


def write_atomically(path: Path, data: bytes) -> None:
    """Replace a file in one step, keeping its permissions. A symlink stays; its target changes."""
    path = Path(os.path.realpath(path))
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(TEMPORARY.replace("*", os.urandom(6).hex()))
    try:
        with open(temporary, "xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if path.exists():
            temporary.chmod(stat.S_IMODE(path.stat().st_mode))
        os.replace(temporary, path)
    finally:
        temporary.unlink(missing_ok=True)
