"""A change as a list of steps, as the journal holds it, and how far the files show it has got."""

import json
import os
from base64 import b64decode, b64encode
from pathlib import Path
from typing import NamedTuple

from mem.base import files
from mem.base.digests import digest
from mem.base.errors import Unreadable
from mem.base.trees import Tree

# Git rewrites one of these for a reset, a stash, a switch, a merge or a commit.
_HEAD_FILES = ("HEAD", "ORIG_HEAD", "logs/HEAD", "reftable/tables.list")


class Move(NamedTuple):
    path: str
    new: str


class Write(NamedTuple):
    path: str
    expected: str | None  # the digest of what it replaces; None for a new file
    content: str | None  # in base64; None to delete
    modified: int | None = None  # the time of what it replaces, in ns; 0.1.0 did not record it

    @classmethod
    def of(
        cls, path: str, before: bytes | None, after: bytes | None, modified: int | None = None
    ) -> "Write":
        expected = None if before is None else digest(before)
        content = None if after is None else b64encode(after).decode()
        return cls(path, expected=expected, content=content, modified=modified)

    @property
    def data(self) -> bytes | None:
        return None if self.content is None else b64decode(self.content)


Step = Move | Write


def dump(steps: list[Step]) -> bytes:
    moves = [step for step in steps if isinstance(step, Move)]
    writes = [step for step in steps if isinstance(step, Write)]
    return json.dumps([moves, writes]).encode()


def load(journal: bytes) -> list[Step]:
    moves, writes = json.loads(journal)
    return [*(Move(*move) for move in moves), *(Write(*write) for write in writes)]


def locate(root: Path, path: str) -> Path:
    """Outside git a path may start with `..`, while `root` does not exist yet."""
    return Path(os.path.normpath(root / path))


def is_ready(root: Path, step: Step) -> bool:
    """Whether the files are as the step expects them, so that taking it loses nothing."""
    location = locate(root, step.path)
    if isinstance(step, Write):
        return _digest(location) == step.expected
    target = locate(root, step.new)
    if not os.path.lexists(location):
        return False
    # Where the file system ignores case, both spellings name the one file.
    return not os.path.lexists(target) or os.path.samestat(location.lstat(), target.lstat())


def is_taken(root: Path, step: Step, steps: list[Step]) -> bool:
    location = locate(root, step.path)
    if isinstance(step, Write):
        data = step.data
        return _digest(location) == (None if data is None else digest(data))
    if not os.path.lexists(locate(root, step.new)):
        return False
    if not os.path.lexists(location):
        return True
    if is_ready(root, step):  # only the case changes, which only a listing shows
        return locate(root, step.new).name in os.listdir(location.parent)
    return any(_fills(other, step.path) for other in steps)


def remaining(tree: Tree, steps: list[Step], saved: int) -> list[Step] | None:
    """The steps still to take, of a change whose journal was saved at the time `saved`, in ns.

    None if the tree is not in the middle of this change: git has been at work since, or the files
    show no step, or show that one was taken back.
    """
    taken = [is_taken(tree.root, step, steps) for step in steps]
    if all(taken):
        return []
    if not any(taken) or _has_head_moved(tree, since=saved):
        return None
    reached = len(taken) - taken[::-1].index(True)
    for step, was_taken in zip(steps[:reached], taken, strict=False):
        if not was_taken and (isinstance(step, Move) or is_ready(tree.root, step)):
            return None
    if any(_was_restored(tree.root, step) for step in steps[reached:]):
        return None
    return steps[reached:]


def _fills(step: Step, path: str) -> bool:
    return path == (step.new if isinstance(step, Move) else step.path)


def _has_head_moved(tree: Tree, since: int) -> bool:
    if not tree.repository:
        return False
    records = (tree.repository.git_dir / name for name in _HEAD_FILES)
    return any(record.exists() and record.stat().st_mtime_ns > since for record in records)


def _was_restored(root: Path, step: Step) -> bool:
    """Whether the file has its old content, but anew: `git restore` leaves no other trace."""
    if isinstance(step, Move) or step.modified is None or not is_ready(root, step):
        return False
    return locate(root, step.path).stat().st_mtime_ns != step.modified


def _digest(path: Path) -> str | None:
    try:
        return digest(files.read_bytes(path)) if os.path.lexists(path) else None
    except Unreadable:
        return ""
