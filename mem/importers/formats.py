"""Runs an import, from a format's name to the tally."""

import importlib
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from mem.base.errors import MemError
from mem.edit.changes import change
from mem.edit.draft import Draft
from mem.edit.opening import open_scope
from mem.importers.pipeline import Tally, plan
from mem.importers.records import Bad, Note, Read, Record, Skipped
from mem.kb.knowledge_base import KnowledgeBase

Reader = Callable[[Path], Iterator[Read]]


class Imported(NamedTuple):
    path: str  # the project's knowledge base
    changed: list[str]  # in that one
    records: int
    tally: Tally
    skipped: list[Skipped]
    notes: list[str]

    @property
    def counts(self) -> dict[str, int]:
        lists = vars(self.tally) | {"skipped": self.skipped}
        return {name: len(found) for name, found in lists.items()}

    def as_json(self) -> dict[str, object]:
        action = next((name for name in ("created", "revised") if self.counts[name]), "unchanged")
        return {
            "path": self.path,
            "action": action,
            "changed": self.changed,
            "counts": {"records": self.records, **self.counts},
            "kept": self.tally.kept,
            "failed": [vars(bad) for bad in self.tally.failed],
            "skipped": [vars(each) for each in self.skipped],
            "notes": self.notes,
        }


def run_import(kb: KnowledgeBase, name: str, path: Path, dry_run: bool) -> Imported:
    """`name` is a module of this package, with a function `read`."""
    if not path.exists():
        raise MemError("no-such-path", f"{path} does not exist")
    if path.resolve() == kb.root:
        raise MemError("usage", f"{path} is the knowledge base itself, and needs no import")
    reader: Reader = importlib.import_module(f"mem.importers.{name}").read
    read = list(reader(path))
    notes = [each.text for each in read if isinstance(each, Note)]
    if len(read) == len(notes):
        raise MemError("no-records", f"found no {name} records in {path}", " ".join(notes))
    total = Tally(failed=[each for each in read if isinstance(each, Bad)])
    records = [each for each in read if isinstance(each, Record)]
    changed: list[str] = []
    for scope in sorted({record.scope for record in records}, key=lambda scope: scope != "local"):
        own = [record for record in records if record.scope == scope]
        try:
            target = open_scope(kb, scope, create=True, dry_run=dry_run)
        except MemError as error:
            total.failed += [Bad(record.origin, f"{error.message}; {error.hint}") for record in own]
            continue
        if target is None:  # a dry run does not start the global knowledge base
            total.created += [record.path for record in own]
            continue
        planner = partial(_plan, own, path if path.is_dir() else path.parent, total)
        draft = change(
            target, planner, dry_run=dry_run, confirm=lambda _: True, is_import=True
        ).draft
        notes += draft.notes
        if target.root == kb.root:
            changed += draft.actions()
    return Imported(
        path=kb.prefix.rstrip("/") or ".",
        changed=sorted(changed),
        records=sum(not isinstance(each, Note) for each in read),
        tally=total,
        skipped=[each for each in read if isinstance(each, Skipped)],
        notes=notes,
    )


def _plan(records: list[Record], root: Path, total: Tally, draft: Draft) -> str:
    for name, paths in vars(plan(draft, records, root)).items():
        getattr(total, name).extend(paths)
    return draft.kb.prefix.rstrip("/") or "."
