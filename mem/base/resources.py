"""The data that ships with `mem`."""

import os
import zlib
from functools import cache
from pathlib import Path

_PACKAGE = Path(__file__).parent.parent
# A wheel carries the data inside the package; a checkout keeps it beside the package.
_DATA = _PACKAGE / "_data" if (_PACKAGE / "_data").is_dir() else _PACKAGE.parent

SCHEMAS = _DATA / "schemas"
KB_TEMPLATE = _DATA / "kb_template"


def version() -> str:
    from importlib.metadata import version

    return version("mem-kb")


@cache
def build_id() -> str:
    """Changes whenever this installation does, so that no cache outlives the code that wrote it.

    The version number is not enough: installs from git share one across many commits.
    """
    stamps = []
    folders = [str(_PACKAGE), str(SCHEMAS)]
    for folder in folders:
        for entry in os.scandir(folder):
            if entry.name.endswith((".py", ".json")):
                status = entry.stat()
                stamps.append(f"{entry.name} {status.st_size} {status.st_mtime_ns}")
            elif not entry.name.startswith("_") and entry.is_dir():
                folders.append(entry.path)
    return f"{zlib.crc32(' '.join(sorted(stamps)).encode()):08x}"
