"""Names the code that is running, so that no cache outlives the code that wrote it.

The version number is not enough, since installs from git share one across many commits. File times
are too much, since each install has its own.
"""

import contextlib
import os
import re
import sys
from functools import cache
from pathlib import Path

from mem.base.digests import digest
from mem.base.resources import PACKAGE, SCHEMAS


@cache
def build_id(folder: Path) -> str:
    """The same for each install of the same code, with the same Python and libraries.

    Working that out takes 50 ms, so `folder` keeps the answer while no file is touched.
    """
    note = folder / "build"
    with contextlib.suppress(OSError, ValueError):
        stamp, noted = note.read_text("ascii").split()
        if stamp == _stamp() and len(noted) == len(stamp):  # not half written
            return noted
    with contextlib.suppress(OSError):
        note.write_text(f"{_stamp()} {_identity()}", "ascii")
    return _identity()


@cache
def _identity() -> str:
    contents = sorted((file.name, digest(Path(file).read_bytes())) for file in _own_files())
    return digest(repr((sys.version_info[:3], contents, _libraries())))


@cache
def _stamp() -> str:
    statuses = (file.stat() for file in _own_files())
    times = [(each.st_size, each.st_mtime_ns, each.st_ctime_ns) for each in statuses]
    return digest(repr((sys.version, PACKAGE, times, _installed())))


def _own_files() -> list[os.DirEntry[str]]:
    files, folders = [], [str(PACKAGE), str(SCHEMAS)]
    for folder in folders:
        for entry in os.scandir(folder):
            if entry.name.endswith((".py", ".json")):
                files.append(entry)
            elif not entry.name.startswith("_") and entry.is_dir():
                folders.append(entry.path)
    return files


def _installed() -> list[str]:
    """Each package's record, such as `click-8.4.0.dist-info`."""
    folders = (path for path in sys.path if os.path.isdir(path) and os.access(path, os.R_OK))
    return [name for folder in folders for name in os.listdir(folder) if name.endswith("-info")]


def _libraries() -> list[str]:
    """Only those that `mem` asks for: its environment may be a project's too."""
    from importlib.metadata import distributions  # late: it takes most of the 50 ms

    required = (line for own in distributions(name="mem-kb") for line in own.requires or ())
    names = {re.split(r"[^\w.-]", line)[0] for line in required if "extra ==" not in line}
    return sorted(f"{name} {each.version}" for name in names for each in distributions(name=name))
