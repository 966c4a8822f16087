"""Bringing in notes from another system."""

from pathlib import Path

from mem.app.caller import Caller
from mem.app.opening import Rooted, open_kb
from mem.importers.formats import Imported, run_import


def import_notes(caller: Caller, name: str, path: Path) -> Rooted[Imported]:
    kb = open_kb(caller)
    done = run_import(kb, name, path, caller.dry_run)
    for note in done.notes:
        caller.note(note)
    return Rooted(kb.tree.root, done)
