"""Lets one `mem` at a time write to a work tree."""

import contextlib
import os
import sys
import time
from collections.abc import Iterator
from pathlib import Path

import filelock

from mem.base.errors import MemError
from mem.base.state import is_writable, state_folder
from mem.base.trees import Tree

_PATIENCE = 600  # seconds


@contextlib.contextmanager
def write_lock(tree: Tree) -> Iterator[None]:
    """Locks the work tree's folder itself, which is all that a sandbox shares with the outside.

    A lock file serves where a folder cannot be locked: on Windows, across the hosts of a network
    share, before the folder exists, and against `mem` 0.1.0.
    """
    with contextlib.ExitStack() as held:
        with contextlib.suppress(OSError):
            _lock_folder(tree.root, held)
        lock = state_folder(tree) / "write.lock"
        if is_writable(lock.parent):
            try:
                held.enter_context(filelock.FileLock(lock, timeout=_PATIENCE))
            except filelock.Timeout:
                raise _held_too_long(lock) from None
        yield


def _lock_folder(folder: Path, held: contextlib.ExitStack) -> None:
    if sys.platform == "win32":
        return
    import fcntl  # not on Windows

    descriptor = os.open(folder, os.O_RDONLY)
    held.callback(os.close, descriptor)
    deadline = time.monotonic() + _PATIENCE
    while time.monotonic() < deadline:
        with contextlib.suppress(BlockingIOError):
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            return
        time.sleep(0.05)
    raise _held_too_long(folder)


def _held_too_long(lock: Path) -> MemError:
    return MemError("locked", f"another mem has held {lock} too long")
