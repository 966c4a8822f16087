"""Applies a change to several files as one.

The whole change is first saved to a journal outside the work tree. From then on it is certain to
happen: if this process dies, the next one finishes it. Each step checks what it is about to
replace, so it can run twice, and it never overwrites an edit made in between.
"""

import contextlib
import json
import os
from base64 import b64decode, b64encode
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from mem.base import files
from mem.base.digests import digest
from mem.base.errors import MemError, Refused, Unreadable
from mem.base.state import state_folder
from mem.base.trees import Tree
from mem.edit import replacing
from mem.edit.file_draft import FileDraft

JOURNAL = "journal.json"
_PATIENCE = 600  # seconds


class _Move(NamedTuple):
    old: str
    new: str


class _Write(NamedTuple):
    path: str
    expected: str | None  # the digest of what it replaces; None for a new file
    content: str | None  # in base64; None to delete


@contextlib.contextmanager
def locked(tree: Tree, *, dry_run: bool = False) -> Iterator[list[str]]:
    """Hold the work tree's write lock. Yields notes on an interrupted change, now completed."""
    import filelock

    folder = state_folder(tree)
    folder.mkdir(parents=True, exist_ok=True)
    try:
        with filelock.FileLock(folder / "write.lock", timeout=_PATIENCE):
            yield [] if dry_run else _recover(tree.root, folder / JOURNAL)
    except filelock.Timeout:
        raise MemError("locked", f"another mem has held {folder / 'write.lock'} too long") from None


def apply(draft: FileDraft, tree: Tree) -> None:
    """Call this while `tree` is `locked`."""
    root, edits = draft.tree.root, draft.edits()
    moves = [_Move(old, new) for new, old in draft.moves.items()]
    writes = [_write(path, before, after) for path, before, after in edits]
    if not moves and not writes:
        return
    for path, expected, _ in writes:
        if _digest(root / draft.moves.get(path, path)) != expected:
            raise Refused("changed", f"{path} changed while mem was working", "run it again")
    journal = state_folder(draft.tree) / JOURNAL
    replacing.write_atomically(journal, json.dumps([moves, writes]).encode())
    try:
        draft.notes += _run(root, moves, writes)
    except OSError:
        # Should undoing fail too, the journal stays and the next command completes the change.
        _run(root, [], [_write(path, after, before) for path, before, after in edits])
        _run(root, [_Move(new, old) for old, new in moves], [])
        journal.unlink()
        raise
    journal.unlink()


def _write(path: str, before: bytes | None, after: bytes | None) -> _Write:
    content = None if after is None else b64encode(after).decode()
    return _Write(path, None if before is None else digest(before), content)


def _recover(root: Path, journal: Path) -> list[str]:
    if not journal.exists():
        return []
    try:
        moves, writes = json.loads(journal.read_bytes())
        steps = [_Move(*move) for move in moves], [_Write(*write) for write in writes]
    except (ValueError, TypeError):
        message = f"{journal} is damaged, so an interrupted change cannot be completed"
        raise MemError("journal", message, "delete it, and check `git status`") from None
    for folder in {(root / write.path).parent for write in steps[1]}:
        for leftover in folder.glob(replacing.TEMPORARY):
            leftover.unlink()
    notes = _run(root, *steps)
    journal.unlink()
    return ["completed a change that had been interrupted", *notes]


def _run(root: Path, moves: list[_Move], writes: list[_Write]) -> list[str]:
    """Take each step that has not been taken. Returns a note for each that had to be left."""
    left = []
    for old, new in moves:
        source, target = root / old, root / new
        if os.path.lexists(source):
            # Where the file system ignores case, both spellings name the one file.
            if os.path.lexists(target) and not (target.exists() and source.samefile(target)):
                left.append(old)
                continue
            target.parent.mkdir(parents=True, exist_ok=True)
            os.rename(source, target)
        _prune(source.parent, root)
    for path, expected, content in writes:
        data = None if content is None else b64decode(content)
        current = _digest(root / path)
        if current == (None if data is None else digest(data)):
            continue
        if current != expected:
            left.append(path)
        elif data is None:
            (root / path).unlink()
            _prune((root / path).parent, root)
        else:
            replacing.write_atomically(root / path, data)
    return [
        f"{path} was edited meanwhile and is left as it is; run `mem lint --fix`" for path in left
    ]


def _digest(path: Path) -> str | None:
    try:
        return digest(files.read_bytes(path)) if os.path.lexists(path) else None
    except Unreadable:
        return ""


def _prune(folder: Path, root: Path) -> None:
    """Git keeps no empty folder, so neither does a move, unless the user stands in it."""
    with contextlib.suppress(OSError):
        while folder not in (root, Path.cwd()):
            folder.rmdir()
            folder = folder.parent
