"""beads: the JSON lines of `bd export`."""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path

from mem.edit import markup
from mem.edit.creating import slug
from mem.importers.reading import Row, day_of, rows
from mem.importers.records import Bad, Note, Read, Record, Skipped
from mem.importers.rows import (
    dates,
    list_of,
    listed,
    memory_page,
    page_text,
    rest,
    text_of,
    title_from,
)
from mem.kb.tasks import parse_priority
from mem.markdown import quoting
from mem.work.memory import PREFIXES

Graph = dict[str, list[str]]

_STATUSES = {
    "open": "Open",
    "in_progress": "In progress",
    "hooked": "In progress",
    "blocked": "Blocked",
    "deferred": "Deferred",
    "closed": "Completed",
}
_NOT_OFFERED = "Proposed"  # open, yet never ready, and no obstacle to its children
_INTERNAL_TYPES = ("merge-request", "gate", "molecule", "message", "agent", "role", "rig")
# An open decision is one that stands, or a question for a person. Tasks may wait for it.
_NOT_WORK = (*_INTERNAL_TYPES, "decision")
_SECTIONS = {
    "description": "Goal",
    "design": "Design",
    "acceptance_criteria": "Acceptance criteria",
    "notes": "Notes",
    "close_reason": "Outcome",
}
_USED = ("_type", "id", "title", "assignee", "labels", "comments", *_SECTIONS)


def read(path: Path) -> Iterator[Read]:
    issues: list[tuple[str, Row]] = []
    has_memories = False
    for line in rows(path / "issues.jsonl" if path.is_dir() else path):
        if isinstance(line, Bad):
            yield line
            continue
        origin, row = line
        if _keyword(row, "_type") == "memory":
            has_memories = True
            yield _memory(origin, row)
        elif (_keyword(row, "_type") or "issue") != "issue":
            yield Bad(origin, "its `_type` is neither issue nor memory")
        elif _status(row) == "tombstone":
            yield Skipped(origin, "it was deleted")
        elif missing := [name for name in ("id", "title") if not text_of(row.get(name))]:
            yield Bad(origin, f"it has no `{missing[0]}`")
        else:
            issues.append(line)
    yield from _tasks(issues)
    if not has_memories:
        yield Note("This export has no memories; `bd export --include-memories` adds them.")


def _memory(origin: str, row: Row) -> Read:
    key, value = text_of(row.get("key")), text_of(row.get("value"))
    if not (key and value):
        return Bad(origin, "a memory needs a `key` and a `value`")
    kind, named = "note", dict[str, object](topic=key)
    match key.split("/", 2):
        case [_, prefix, topic] if topic and prefix in PREFIXES:
            kind, named = PREFIXES[prefix], {"topic": topic, "tags": [prefix]}
    path, text, own = memory_page(kind, title_from(value), value, day="")
    fields = own | named | rest(row, ("_type", "value"))
    return Record(origin, f"beads:memory:{key}", path, text, fields)


def _tasks(issues: list[tuple[str, Row]]) -> Iterator[Record]:
    by_id = {text_of(row["id"]): row for _, row in reversed(issues)}
    parents = _acyclic({name: _targets(row, "parent-child") for name, row in by_id.items()})
    children: Graph = defaultdict(list)
    for name, above in parents.items():
        for parent in above:
            children[parent].append(name)
    states = {name: _status(row) for name, row in by_id.items()}
    wanted = {name: _waits(row, children, states) for name, row in by_id.items()}
    waits = _acyclic(wanted)
    templates = _with_parts([name for name, row in by_id.items() if _is_template(row)], children)
    for origin, row in issues:
        name = text_of(row["id"])
        # A link that closed a circle is gone, so the status has to say that the task waits.
        is_stuck = any(states[other] != "closed" for other in {*wanted[name]} - {*waits[name]})
        relations = {"depends_on": waits[name], "parent": parents[name]}
        yield _task(origin, row, _our_status(row, is_stuck, name in templates), relations)


def _task(origin: str, row: Row, status: str, relations: Graph) -> Record:
    name, title = text_of(row["id"]), text_of(row["title"])
    days = dates(row, date="created_at", updated="updated_at", closed="closed_at")
    priority = parse_priority(text_of(row.get("priority", 0)))  # beads leaves a zero out
    fields = {
        "id": name,
        "status": status,
        "priority": priority,
        "assignee": text_of(row.get("assignee")),
        "tags": list_of(row.get("labels")),
    }
    used = _USED if priority is None else (*_USED, "priority")
    sections = {heading: text_of(row.get(key)) for key, heading in _SECTIONS.items()}
    sections["Comments"] = "\n".join(map(_comment, listed(row.get("comments"))))
    stage = "done" if status == "Completed" else "current"
    file_name = "-".join(filter(None, (days["date"], slug(title), slug(name))))
    return Record(
        origin=origin,
        source=f"beads:{name}",
        path=f"tasks/{stage}/{file_name}.md",
        text=page_text(title, sections),
        fields=fields | days | rest(row, used),
        relations={role: [f"beads:{id}" for id in ids] for role, ids in relations.items()},
    )


def _keyword(row: Row, key: str) -> str:
    return text_of(row.get(key)).lower()


def _is_set(row: Row, flag: str) -> bool:
    """An export that has been through a spreadsheet has `FALSE` as text."""
    return _keyword(row, flag) not in ("", "false", "no", "0")


def _status(row: Row) -> str:
    return _keyword(row, "status") or "open"


def _our_status(row: Row, is_stuck: bool, is_template: bool) -> str:
    status = _STATUSES.get(_status(row), _NOT_OFFERED)
    is_aside = is_template or any(_is_set(row, flag) for flag in ("pinned", "ephemeral", "wisp"))
    if status == "Open" and (is_aside or _keyword(row, "issue_type") in _NOT_WORK):
        return _NOT_OFFERED
    return "Blocked" if status == "Open" and is_stuck else status


def _is_template(row: Row) -> bool:
    """Older versions of beads mark one only by a label on its epic."""
    is_labelled = _keyword(row, "issue_type") == "epic" and "template" in list_of(row.get("labels"))
    return _is_set(row, "is_template") or is_labelled


def _with_parts(names: list[str], children: Graph) -> set[str]:
    found, queue = set(names), list(names)
    for name in queue:
        parts = [part for part in children.get(name, ()) if part not in found]
        found.update(parts)
        queue += parts
    return found


def _comment(comment: object) -> str:
    if not isinstance(comment, dict):
        return markup.bullet(text_of(comment))
    author = quoting.plain(text_of(comment.get("author")))
    lead = ", ".join(filter(None, (day_of(comment.get("created_at")), author)))
    return markup.bullet(text_of(comment.get("text", comment)), lead and f"{lead}: ")


def _dependencies(row: Row, *types: str) -> Iterator[tuple[str, Row]]:
    for each in listed(row.get("dependencies")):
        is_wanted = isinstance(each, dict) and (_keyword(each, "type") or "blocks") in types
        if is_wanted and (name := text_of(each.get("depends_on_id"))):
            yield name, each


def _targets(row: Row, *types: str) -> list[str]:
    return list(dict.fromkeys(name for name, _ in _dependencies(row, *types)))


def _waits(row: Row, children: Graph, states: Mapping[str, str]) -> list[str]:
    """What must be closed first. `waits-for` means the children of its target."""
    if _status(row) == "pinned":
        return []
    names = _targets(row, "blocks", "conditional-blocks")
    for target, dependency in _dependencies(row, "waits-for"):
        awaited = children.get(target, [])
        if _needs_only_one(dependency):
            awaited = [name for name in awaited if states[name] == "closed"] or awaited
        names += awaited
    return [name for name in dict.fromkeys(names) if states.get(name) != "pinned"]


def _needs_only_one(dependency: Row) -> bool:
    try:
        metadata = json.loads(text_of(dependency.get("metadata")))
    except (ValueError, RecursionError):
        return False
    return isinstance(metadata, dict) and metadata.get("gate") == "any-children"


def _acyclic(graph: Graph) -> Graph:
    """Without each edge that closes a circle. Depth first, with no recursion: chains get long."""
    kept: Graph = {}
    for start in sorted(graph):
        if start in kept:
            continue
        kept[start] = []
        trail = {start: iter(graph[start])}
        while trail:
            name = next(reversed(trail))
            following = next(trail[name], None)
            if following is None:
                trail.popitem()
            elif following not in trail:
                kept[name].append(following)
                if following not in kept:
                    kept[following] = []
                    trail[following] = iter(graph.get(following, ()))
    return kept
