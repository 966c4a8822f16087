"""Where `mem` keeps its own files for a work tree, such as caches: never inside it."""

import os
import sys
from collections.abc import Iterator
from pathlib import Path

from mem.base.digests import digest
from mem.base.trees import Tree


def state_folder(tree: Tree) -> Path:
    """The usual folder; where a sandbox makes that read-only, the next best."""
    return next(filter(is_writable, _choices(tree)), None) or usual_folder(tree)


def usual_folder(tree: Tree) -> Path:
    return tree.repository.git_dir / "mem" if tree.repository else _cache_folder(tree)


def is_writable(folder: Path) -> bool:
    """Makes the folder. It takes a real attempt: `os.access` does not see every sandbox."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "writable").open("ab").close()
    except OSError:
        return False
    return True


def _choices(tree: Tree) -> Iterator[Path]:
    yield usual_folder(tree)
    if tree.repository:
        yield _cache_folder(tree)
    temporary = _private_temporary_folder()
    if temporary and not temporary.is_relative_to(tree.root):
        yield temporary / digest(str(tree.root))


def _cache_folder(tree: Tree) -> Path:
    import platformdirs  # slow to import, and seldom needed in git

    return platformdirs.user_cache_path("mem", appauthor=False) / digest(str(tree.root))


def _private_temporary_folder() -> Path | None:
    import tempfile  # slow to import, and needed only in a sandbox

    if sys.platform == "win32":  # where each user has a temporary folder
        return Path(tempfile.gettempdir(), "mem")
    try:
        folder = Path(tempfile.gettempdir(), f"mem-{os.geteuid()}")
        folder.mkdir(mode=0o700, exist_ok=True)
        # Anyone can make a folder of that name first.
        return folder.resolve() if folder.lstat().st_uid == os.geteuid() else None
    except OSError:
        return None
