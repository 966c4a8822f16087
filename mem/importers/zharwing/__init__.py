"""A Zharwing Memory project folder: documents, sessions, workstreams and proposals."""

from collections.abc import Iterator
from pathlib import Path

from mem.importers.reading import markdown_files
from mem.importers.records import Bad, Note, Read, Skipped
from mem.importers.zharwing.items import Item, read_item
from mem.importers.zharwing.pages import page_of
from mem.importers.zharwing.project import SERVED, read_project
from mem.importers.zharwing.proposals import read_proposals

_FOLDERS = {"": "document", "docs": "document", "sessions": "session", "workstreams": "workstream"}
_DERIVED = ("generated", "audit", "backups")


def read(path: Path) -> Iterator[Read]:
    project = read_project(path)
    if isinstance(project, Bad):  # without the privacy policy, nothing can be imported safely
        yield project
        return
    items: list[Item] = []
    for found in markdown_files(path):
        name = found.origin if isinstance(found, Bad) else found[0]
        folder = name.partition("/")[0] if "/" in name else ""
        if folder in _DERIVED:
            continue
        if isinstance(found, Bad):
            yield found
        elif folder not in _FOLDERS:
            yield Skipped(name, "it is not a document, a session or a workstream")
        elif isinstance(item := read_item(project, _FOLDERS[folder], *found), Bad):
            yield item
        else:
            items.append(item)
    workstreams = [item for item in items if item.kind == "workstream"]
    yield from (page_of(project, item, workstreams) for item in items)
    yield from read_proposals(project, items)
    if any(item.kind == "session" and item.visibility not in SERVED for item in items):
        yield Note(
            "Sessions are withheld, since their files do not say that agents may read them. "
            "Set `visibility: ai-eligible` on those that `mem session list` should show."
        )
