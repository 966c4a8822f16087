"""Applies a change to several files as one.

The whole change is first saved to a journal. If it fails or is told to stop, its steps are taken
back. If this process dies, the next one finishes the change, provided that the tree is still in
the middle of it. Each step checks what it replaces at the last moment, so no edit is overwritten.
"""

import contextlib
import os
import signal
import threading
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from mem.base.errors import MemError, Refused
from mem.base.state import state_folder
from mem.base.trees import Tree
from mem.edit import journals, replacing
from mem.edit.file_draft import Edit, FileDraft
from mem.edit.locking import write_lock
from mem.edit.steps import Move, Step, Write, dump, is_ready, load, locate, remaining

_STOPPING = ("SIGINT", "SIGTERM", "SIGHUP")
_DROPPED = (
    "dropped an interrupted change, as the work tree is no longer in the middle of it; "
    "`git status` shows whether anything is left"
)


class _Reversible(NamedTuple):
    step: Step
    inverse: Step
    status: os.stat_result | None  # of the file that the step replaces or deletes


@contextlib.contextmanager
def locked(tree: Tree, *, dry_run: bool = False) -> Iterator[list[str]]:
    """Hold the work tree's write lock. Yields notes on an interrupted change, now settled."""
    with write_lock(tree):
        notes = []
        if not dry_run:
            for journal in journals.find(tree, state_folder(tree)):
                notes += _settle(tree, journal)
        yield notes


def apply(draft: FileDraft, tree: Tree) -> None:
    """Call this while `tree` is `locked`."""
    pending = [*_moves(draft, tree.root), *_writes(draft, tree.root)]
    if not pending:
        return
    with _deferred_signals() as received:
        journal = journals.prepare(tree)
        taken: list[_Reversible] = []
        try:
            replacing.replace(journal, dump([each.step for each in pending]))
            for each in pending:
                taken.append(each)  # first, since an error may strike half-way through it
                if not _take(tree.root, each.step, like=each.status):
                    raise _changed(taken.pop().inverse.path)
                if received:
                    raise Refused("interrupted", "mem was told to stop; nothing was changed")
        except BaseException:
            # Should this fail too, the journal stays and the next command completes the change.
            for each in reversed(taken):
                _take_back(tree.root, each)
            journals.remove(journal)
            raise
        replacing.patiently(lambda: journals.remove(journal))


def _moves(draft: FileDraft, root: Path) -> Iterator[_Reversible]:
    for new, old in draft.moves.items():
        old, new = _from(root, draft, old), _from(root, draft, new)
        yield _Reversible(Move(old, new), inverse=Move(new, old), status=None)


def _writes(draft: FileDraft, root: Path) -> Iterator[_Reversible]:
    # New files come first, so that `git clean` leaves a gap in the steps that `remaining` sees.
    for edit in sorted(_distinct_edits(draft), key=lambda edit: edit.before is not None):
        origin = _from(root, draft, draft.moves.get(edit.path, edit.path))
        if not is_ready(root, Write.of(origin, edit.before, None)):
            raise _changed(origin)
        status = None if edit.before is None else locate(root, origin).stat()
        path = _from(root, draft, edit.path)
        yield _Reversible(
            Write.of(path, edit.before, edit.after, status.st_mtime_ns if status else None),
            inverse=Write.of(path, edit.after, edit.before),
            status=status,
        )


def _distinct_edits(draft: FileDraft) -> list[Edit]:
    """Of the names that symlinks give one file, its own is written, or else the first."""
    edits: dict[str, Edit] = {}
    for edit in draft.edits():
        location = str(draft.tree.root / edit.path)
        file = location if edit.after is None else os.path.realpath(location)
        if file == location or file not in edits:
            edits[file] = edit
    return list(edits.values())


def _from(root: Path, draft: FileDraft, path: str) -> str:
    """One of the draft's paths, from the root of the tree that holds the journal."""
    return Path(os.path.relpath(draft.tree.root / path, root)).as_posix()


def _changed(path: str) -> Refused:
    return Refused("changed", f"{path} changed while mem was working", "run it again")


def _take(root: Path, step: Step, like: os.stat_result | None) -> bool:
    """False, with nothing changed, if the files are not as the step expects them."""
    location, is_as_expected = locate(root, step.path), partial(is_ready, root, step)
    if isinstance(step, Move):
        target = locate(root, step.new)
        target.parent.mkdir(parents=True, exist_ok=True)
        is_done = replacing.patiently(lambda: os.rename(location, target), only_if=is_as_expected)
        _prune(target.parent, root)
    elif (data := step.data) is None:
        is_done = replacing.patiently(location.unlink, only_if=is_as_expected)
    else:
        is_done = replacing.replace(location, data, like=like, only_if=is_as_expected)
    _prune(location.parent, root)
    return is_done


def _take_back(root: Path, taken: _Reversible) -> None:
    inverse, status = taken.inverse, taken.status
    if is_ready(root, inverse) and _take(root, inverse, like=status) and status:
        # With a new time, the next command would take this for the work of `git restore`.
        with contextlib.suppress(PermissionError):
            os.utime(locate(root, inverse.path), ns=(status.st_atime_ns, status.st_mtime_ns))
    _prune(locate(root, inverse.path).parent, root)


def _settle(tree: Tree, journal: Path) -> list[str]:
    """Complete an interrupted change, or drop it. Returns what to tell the user."""
    try:
        steps = load(journal.read_bytes())
        rest = remaining(tree, steps, saved=journal.stat().st_mtime_ns)
    except (ValueError, TypeError):
        message = f"{journal} is damaged, so an interrupted change cannot be completed"
        raise MemError("journal", message, "delete it, and check `git status`") from None
    for folder in {Path(os.path.realpath(locate(tree.root, step.path))).parent for step in steps}:
        for leftover in folder.glob(replacing.TEMPORARY):
            leftover.unlink()
    notes = [_DROPPED] if rest is None else _complete(tree.root, rest)
    # A sandbox may not let it go. Settling it again then changes nothing.
    with contextlib.suppress(OSError):
        journals.remove(journal)
    return notes


def _complete(root: Path, rest: list[Step]) -> list[str]:
    notes = ["completed a change that had been interrupted"] if rest else []
    for step in rest:
        location = locate(root, step.path)
        if not _take(root, step, like=location.stat() if location.exists() else None):
            hint = "run `mem lint --fix`"
            notes.append(f"{step.path} was edited meanwhile and is left as it is; {hint}")
    return notes


def _prune(folder: Path, root: Path) -> None:
    """Git keeps no empty folder, so neither does a move, unless the user stands in it."""
    with contextlib.suppress(OSError):
        while root in folder.parents and folder != Path.cwd():
            folder.rmdir()
            folder = folder.parent


@contextlib.contextmanager
def _deferred_signals() -> Iterator[list[int]]:
    """Collect requests to stop, and pass them on afterwards. Not even a second one cuts in."""
    received: list[int] = []
    handlers = {}
    if threading.current_thread() is threading.main_thread():  # no other may set a handler
        for each in signal.Signals:
            if each.name in _STOPPING and signal.getsignal(each) != signal.SIG_IGN:
                handlers[each] = signal.signal(each, lambda number, _: received.append(number))
    try:
        yield received
    finally:
        for each, handler in handlers.items():
            signal.signal(each, handler)
        if received:
            signal.raise_signal(received[0])
