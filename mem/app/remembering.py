"""Saving one thing, in any scope."""

import contextlib
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from mem.app.caller import Caller
from mem.app.opening import open_kb, watched
from mem.app.writing import Author, Written, write
from mem.edit.changes import Outcome, start_kb
from mem.edit.opening import open_scope
from mem.kb.knowledge_base import KnowledgeBase
from mem.work import inbox
from mem.work.memory import Memory as Memory
from mem.work.memory import checked
from mem.work.remember import Remembered, save


def remember(caller: Caller, memory: Memory, propose: bool = False) -> tuple[Written, Remembered]:
    """Whoever the caller is, the config's `memory.review` may send it to the inbox."""
    checked(memory)  # a mistake must not start a global knowledge base
    saved = Remembered("")

    def plan(by: Author) -> Outcome:
        nonlocal saved
        files = [_from_root(by, typed) for typed in memory.files]
        saved = save(by.draft, replace(memory, files=files), by.today)
        title = by.draft.kb.pages[saved.path].title
        return inbox.routed(by.draft, saved.path, caller.now, title, force=propose)

    with _destination(caller, memory.scope) as kb:
        written = write(caller, watched(caller, kb), plan, is_save=True)
    if written.action == "proposed":  # no number is given until it is accepted
        where = "" if memory.scope == "local" else f" --kb {kb.root}"
        hint = f"it waits for a person to accept it; see `mem inbox list{where}`"
        saved = saved._replace(number=None, hints=[hint])
    return written, saved


@contextlib.contextmanager
def _destination(caller: Caller, scope: str) -> Iterator[KnowledgeBase]:
    local = None if scope == "global" else open_kb(caller)
    if kb := open_scope(local, scope, create=True, dry_run=caller.dry_run):
        yield kb
        return
    # A dry run must not start the global knowledge base, so it tries the change on an empty one.
    with tempfile.TemporaryDirectory() as folder:
        yield start_kb(Path(folder) / scope)


def _from_root(by: Author, typed: str) -> str:
    """A path from the caller's folder if there is such a file, else from the repository root."""
    kb = by.draft.kb
    path = kb.path_of(typed, by.start)
    return path if path in kb.tree else kb.path_of(typed, kb.tree.root)
