"""Pending proposals. Zharwing's patch is free text, so accepting one files it as a page."""

from collections.abc import Iterator
from typing import Any

from mem.base.digests import digest
from mem.importers.reading import day_of
from mem.importers.records import Bad, Read, Record, Skipped
from mem.importers.zharwing.items import Item
from mem.importers.zharwing.project import SERVED, UNREVIEWED, Project, read_object
from mem.kb.layout import INBOX, INDEX
from mem.markdown.fields import as_texts
from mem.markdown.frontmatter import with_frontmatter
from mem.markdown.quoting import code_block, fenced, plain, printable
from mem.work.patches import fingerprint, make_patch

_SETTLED = ("accepted", "rejected", "deferred", "edited")


def read_proposals(project: Project, items: list[Item]) -> Iterator[Read]:
    withheld = {
        name for item in items if item.visibility not in SERVED for name in (item.id, item.name)
    }
    for file in sorted(project.folder.glob("inbox/proposed-updates/**/*.json")):
        name = file.relative_to(project.folder).as_posix()
        data = read_object(project.folder, name)
        if isinstance(data, Bad):
            yield data
        elif data.get("status") in _SETTLED:
            yield Skipped(name, f"the proposal is {data['status']}, not pending")
        elif data.get("status") != "pending":
            yield Bad(name, "`status` is not that of a proposal")
        elif not (isinstance(patch := data.get("proposedPatch"), str) and patch.strip()):
            yield Bad(name, "`proposedPatch` is missing, or is not text")
        else:
            yield _proposal(project, name, data, withheld)


def _proposal(project: Project, name: str, data: dict[str, Any], withheld: set[str]) -> Record:
    source = f"zharwing:{project.id}/{data.get('id') or name}"
    key, day = digest(source)[:8], day_of(data.get("created"))
    title = printable(" ".join(as_texts(data.get("reason")))) or "An imported update"
    target = f"drafts/update-{key}.md"
    about = as_texts(data.get("targetDocument"))
    stated = UNREVIEWED if withheld.intersection(about) else data.get("visibility")
    visibility = project.visibility(stated, [*about, *as_texts(data.get("affectedFiles"))])
    kept = {field: value for field, value in data.items() if field != "proposedPatch"}
    # With the same `source`, the accepted page keeps a later import from proposing it again.
    page = with_frontmatter(
        {"visibility": visibility, "source": source, "zharwing": kept},
        f"# {plain(title)}\n\n{code_block(data['proposedPatch'])}",
    )
    # The index's text is unknown here. Its base fits no text, so accepting derives the entry.
    changes = [
        {"action": "created", "path": target, "base": fingerprint("")},
        {"action": "revised", "path": INDEX, "base": "unknown"},
    ]
    parts = (
        f"# Proposal: {plain(title)}",
        f"## Created: {plain(target)}",
        _diff(page),
        f"## Revised: {INDEX}",
        _diff(f"- {target}"),
    )
    path = f"{INBOX}{day or 'undated'}-imported-{key}.md"
    fields = {"date": day, "target": target, "changes": changes}
    return Record(name, source, path, "\n\n".join(parts) + "\n", fields)


def _diff(added: str) -> str:
    return fenced(make_patch("", added).strip(), "diff")
