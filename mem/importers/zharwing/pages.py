"""The page that a document, a session or a workstream becomes."""

import re
from typing import Any

from mem.base.digests import digest
from mem.edit.creating import slug
from mem.importers.reading import day_of
from mem.importers.records import Record
from mem.importers.zharwing.items import Item
from mem.importers.zharwing.project import SERVED, Project
from mem.kb.layout import SESSIONS, locate
from mem.markdown.parser import parse
from mem.markdown.quoting import plain
from mem.markdown.sections import sections
from mem.work.session_page import Checkpoint

_TYPES = {
    "architecture": "architecture architecture-note diagram",
    "decisions": "decision-record architecture-decision-record decisions",
    "troubleshooting/current": "gotcha gotchas",
    "references": "commands command-note external-reference references",
    "glossary": "glossary",
    "conventions": "privacy",
    "plans": "plan plans tasks",
    "research": "research investigation investigations",
    "meetings": "meeting-note",
    "drafts": "scratch-note",
}
_FOLDERS = {name: folder for folder, names in _TYPES.items() for name in names.split()}
_REQUIRED = {
    "decisions": ("context", "decision", "consequences"),
    "troubleshooting/current": ("symptom", "context", "cause", "related files"),
}
_LIVE = ("", "draft", "active", "accepted")
_STATUSES = {"stale": "Outdated", "paused": "On hold"}


def page_of(project: Project, item: Item, workstreams: list[Item]) -> Record:
    day = day_of(item.text("started", "created", "updated"))
    origin = item.text("import_source_path") or item.name
    # Rules start at the folder that Zharwing imported from, and the path it keeps is absolute.
    below_import = re.sub(r"^\w+/imported/[^/]+/", "", item.name)
    tails = [below_import, origin, item.name.removeprefix("docs/")]
    tags = [*item.texts("topics", "tags"), *(tag for path in tails for tag in project.tags(path))]
    status = item.text("status")
    joined = [_handle(each) for each in workstreams if _is_member(item, each)]
    fields: dict[str, Any] = {
        "title": item.title,
        "status": _STATUSES.get(status, status.capitalize()),
        "date": day,
        "updated": day_of(item.text("updated")),
        "visibility": item.visibility,
        "tags": list(dict.fromkeys(tags)),
        "files": item.texts("related_files"),
        "workstream": joined[0] if len(joined) == 1 else joined,
    }
    body = item.body if item.heading else f"# {plain(item.title)}\n\n{item.body}"
    if item.kind == "session":
        path = "-".join(filter(None, (day, _handle(item), digest(item.id)[:8])))
        path = f"logs/{SESSIONS}{path}.md"
        fields |= _session_fields(item)
        body = f"{body.rstrip()}\n\n{_last_state(item).section('State when imported')}\n"
    else:
        path = _path(item)
        if path.startswith("troubleshooting/"):
            fields["status"] = "Open"
        if item.kind == "workstream":  # an edit of these fields never reached the body
            told = [text for text in item.texts("goal", "summary") if text not in body]
            body = "\n\n".join([body.rstrip(), *map(plain, told)]) + "\n"
    fields["zharwing"] = {
        key: value
        for key, value in item.data.items()
        if value not in (None, "", [], fields.get(key))
    }
    return Record(item.name, f"zharwing:{project.id}/{item.id}", path, body, fields, file=item.file)


def _handle(item: Item) -> str:
    """A name for other pages to use. A withheld page's would give its title away."""
    if item.visibility not in SERVED:
        return item.kind if item.kind == "session" else f"{item.kind}-{digest(item.id)[:8]}"
    if item.kind == "session":
        return slug(item.title[:40])
    return slug(item.text("slug") or item.file.stem)


def _path(item: Item) -> str:
    category = item.name.removeprefix("docs/").split("/")[0].removesuffix(".md")
    folder = _FOLDERS.get(item.text("type") or category, "docs")
    if item.kind == "workstream":
        folder = "plans/workstreams"
    elif folder in _REQUIRED:
        present = sections(parse(item.body))
        is_live = folder == "decisions" or item.text("status") in _LIVE
        if not (is_live and all(map(present.get, _REQUIRED[folder]))):
            folder = "docs"
    name = _handle(item)
    # `readme` would become its folder's index, and a dated decision needs three more sections.
    is_special = locate(f"{folder}/{name}.md", "", {}).role != "page"
    if is_special or (folder == "decisions" and name[0].isdigit()):
        name = f"imported-{name}-page"
    return f"{folder}/{name}.md"


def _is_member(item: Item, workstream: Item) -> bool:
    if item.kind == "workstream":
        return item.name == workstream.name
    names = {workstream.id, workstream.text("slug") or workstream.file.stem}
    if names & set(item.texts("workstream_ids")) or item.id in workstream.texts("pinned_doc_ids"):
        return True
    terms = {*names, *workstream.texts("name", "topics", "related_tasks")}
    told = item.texts("title", "task_title", "goal", "summary", "topics", "related_tasks")
    # Whole words: Zharwing's substrings put every "build" in the workstream "ui".
    pattern = rf"(?i)(?<!\w)(?:{'|'.join(map(re.escape, sorted(terms)))})(?!\w)"
    return bool(re.search(pattern, "\n".join([*told, item.body])))


def _session_fields(item: Item) -> dict[str, str]:
    return {
        "status": "Active" if item.text("status") == "active" else "Closed",
        "agent": item.text("agent", "client"),
        "branch": item.text("branch"),
        "started": item.text("started"),
        "last_activity": item.text("updated", "started"),
        "closed": day_of(item.text("closed")),
        "close_reason": item.text("closed_reason"),
    }


def _last_state(item: Item) -> Checkpoint:
    """Zharwing's frontmatter holds what its checkpoints add up to."""
    return Checkpoint(
        item.text("summary", "goal") or item.title,
        item.texts("next_steps"),
        item.texts("blockers"),
        item.texts("touched_files"),
    )
