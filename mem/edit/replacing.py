"""Replaces a file so that it cannot be seen half written. Only the transaction may."""

import os
import stat
from pathlib import Path

TEMPORARY = ".mem-*.tmp"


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
