"""A folder of `learnings-<topic>.md` pages, with their `index.md` and `log.md`."""

import posixpath
from collections.abc import Iterator
from pathlib import Path

from mem.base.patterns import regex
from mem.importers.reading import MarkdownFile, markdown_documents
from mem.importers.records import Bad, Read, Record, Skipped
from mem.kb.learnings import holds_learnings
from mem.markdown.dates import iso_date
from mem.markdown.document import Document
from mem.markdown.fields import as_texts

_ENTRY = regex(r"\[?(\d{4}-\d\d-\d\d)")
_PAGE_NAME = regex(r"learnings-[^\s/`\])]+\.md")


def read(path: Path) -> Iterator[Read]:
    found = list(markdown_documents(path))
    yield from (each for each in found if isinstance(each, Bad))
    files = [each for each in found if not isinstance(each, Bad)]
    indexes = [file for file in files if posixpath.basename(file.name) == "index.md"]
    rows = {name: row for index in indexes for name, row in _rows(index.document)}
    for file in files:
        name = posixpath.basename(file.name)
        if holds_learnings(name):
            yield _page(file, rows.get(name, {}))
        elif name == "log.md":
            yield from _days(file)
        elif name == "index.md":
            yield Skipped(file.name, "an index; what it says of the learnings is on their pages")
        else:
            yield Skipped(file.name, "neither a learnings-*.md page nor log.md")


def _rows(index: Document) -> Iterator[tuple[str, dict[str, str]]]:
    """Each page that the index's tables list, with its cells by column."""
    columns: list[str] = []
    for block in index.blocks:
        cells = [cell.strip() for cell in block.text.split(" | ")]
        if block.kind == "header":
            columns = [cell.lower() for cell in cells]
        elif block.kind == "row" and "keywords" in columns:
            row = {c: cell for c, cell in zip(columns, cells, strict=False) if cell.strip("—–- ")}
            first_cell = index.text[block.start : block.end].lstrip("| ").partition("|")[0]
            if name := _PAGE_NAME.search(first_cell):
                yield name[0], row


def _page(file: MarkdownFile, row: dict[str, str]) -> Record:
    own = file.document.frontmatter.data
    keywords = [word.strip("` ") for word in row.get("keywords", "").split(",")]
    fields = {
        "description": own.get("description") or row.get("domain"),
        "tags": list(dict.fromkeys(filter(None, [*as_texts(own.get("tags")), *keywords]))),
        "cross_refs": _PAGE_NAME.findall(row.get("cross-refs", "")),
    }
    folder = "archive/references" if "_archive" in file.name.split("/") else "references"
    path = f"{folder}/{file.path.name}"
    source = f"learnings:{path.replace('references/', '', 1)}"
    return Record(file.name, source, path, file.document.text, fields, file=file.path)


def _days(log: MarkdownFile) -> Iterator[Read]:
    """One record a day. An entry runs from its dated heading to the next one."""
    text = log.document.text
    entries = [(h.start, m[1]) for h in log.document.headings if (m := _ENTRY.match(h.text))]
    if not entries:
        yield Skipped(log.name, "it has no dated entry")
    stops = [*(start for start, _ in entries[1:]), len(text)]
    days: dict[str, list[tuple[str, str]]] = {}
    for (start, day), stop in zip(entries, stops, strict=False):
        line = text.count("\n", 0, start) + 1
        origin = f"{log.name}:{line}"
        if iso_date(day):
            days.setdefault(day, []).append((origin, text[start:stop].rstrip()))
        else:
            yield Bad(origin, f"{day} is not a date")
    fields = log.document.frontmatter.data  # such as its visibility, which holds for every day
    for day, parts in days.items():
        page = "\n\n".join([f"# {day}", *(entry for _, entry in parts)]) + "\n"
        origin, source = parts[0][0], f"learnings:log/{day}"
        yield Record(origin, source, f"logs/{day}.md", page, fields, file=log.path)
