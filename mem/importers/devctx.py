"""DevCtxEngine: the JSON lines of `devctx memories export`."""

from collections.abc import Iterator
from pathlib import Path

from mem.base.digests import digest
from mem.importers.reading import Row, rows
from mem.importers.records import Bad, Note, Read, Record, Skipped
from mem.importers.rows import dates, list_of, memory_page, rest, text_of, title_from
from mem.kb.scopes import SCOPES

_KINDS = {
    "decision": "decision",
    "bug": "trouble",
    "architecture": "architecture",
    "pattern": "convention",
    "insight": "learning",
    "discovery": "learning",
}
_USED = ("title", "content", "topic_key", "tags", "files", "embedding")


def read(path: Path) -> Iterator[Read]:
    has_embeddings = False
    for line in rows(path):
        if isinstance(line, Bad):
            yield line
            continue
        origin, row = line
        has_embeddings |= bool(row.get("embedding"))
        yield _memory(origin, row)
    if has_embeddings:
        yield Note("Embeddings are dropped: `mem search` builds its own index from the text.")


def _memory(origin: str, row: Row) -> Read:
    if row.get("deleted_at"):
        return Skipped(origin, "it was deleted")
    content = text_of(row.get("content"))
    if not content:
        return Bad(origin, "it has no `content`")
    scope = _scope(row)
    if scope not in SCOPES:
        return Bad(origin, f"its scope is none of {', '.join(SCOPES)}")
    title, topic = text_of(row.get("title")) or title_from(content), text_of(row.get("topic_key"))
    days = dates(row, date="created_at", updated="updated_at")
    kind = _KINDS.get(text_of(row.get("memory_type")).lower(), "note")
    path, text, own = memory_page(kind, title, content, days["date"])
    lists = {name: list_of(row.get(name)) for name in ("tags", "files")}
    fields = own | days | {"topic": topic} | lists | rest(row, _USED)
    identity = text_of(row.get("id")) or topic or digest(content)[:24]
    return Record(origin, f"devctx:{identity}", path, text, fields, scope=scope)


def _scope(row: Row) -> str:
    """A row that states none still shows it in the name of its project."""
    scope, project = text_of(row.get("scope")).lower(), text_of(row.get("project"))
    if scope == "shared" or (not scope and project == "@global"):
        return "global"
    return scope or ("group" if project.startswith("@group:") else "local")
