"""Reads a file within a limit of size."""

import os
import stat
from pathlib import Path

from mem.base.errors import Unreadable

MAX_BYTES = 4 * 1024 * 1024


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
