"""Where the journal of a change lies while the change is under way.

That is `mem`'s usual folder. A sandbox may make it read-only; the journal then lies in the work
tree, in a folder that hides itself from git, where a `mem` outside the sandbox finds it too.
"""

import contextlib
import os
from pathlib import Path

from mem.base.state import is_writable, state_folder, usual_folder
from mem.base.trees import Tree

_NAME = "journal.json"
_IN_TREE = ".mem-journal"


def find(tree: Tree, state: Path | None) -> list[Path]:
    """Those of changes that are running or were interrupted. `state` is this run's folder."""
    usual = usual_folder(tree)
    places = {usual / _NAME, (state or usual) / _NAME, _in_tree(tree.root / _IN_TREE)}
    return sorted(place for place in places if place and os.path.exists(place))


def prepare(tree: Tree) -> Path:
    """The place for a new journal."""
    if is_writable(usual_folder(tree)):
        return usual_folder(tree) / _NAME
    folder = tree.root / _IN_TREE
    _clear(folder)
    try:
        folder.mkdir(parents=True)
        (folder / ".gitignore").write_bytes(b"*\n")
    except OSError:  # the sandbox holds only a part of the work tree
        return state_folder(tree) / _NAME
    return _in_tree(folder) or state_folder(tree) / _NAME


def remove(journal: Path) -> None:
    journal.unlink(missing_ok=True)
    if journal.parent.name == _IN_TREE:
        _clear(journal.parent)


def _clear(folder: Path) -> None:
    if folder.is_symlink():
        return
    with contextlib.suppress(OSError):
        for file in sorted(folder.iterdir(), key=lambda file: file.name == ".gitignore"):
            file.unlink()
        folder.rmdir()


def _in_tree(folder: Path) -> Path | None:
    """The name is one that no clone or archive can know, so neither can bring a journal along."""
    try:
        status = (folder / ".gitignore").lstat()
    except OSError:
        return None
    return folder / f"{status.st_ino}-{status.st_ctime_ns}.json"
