"""A `brain/` folder of the Knowledge Evolution Protocol."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from mem.base.patterns import regex
from mem.importers.reading import MarkdownFile, markdown_documents
from mem.importers.records import Bad, Read, Record
from mem.kb.layout import stem
from mem.kb.statuses import recognise_status
from mem.markdown.document import Document
from mem.markdown.fields import as_texts, read_fields
from mem.markdown.sections import sections

_FOLDERS = {
    "concepts": "architecture",
    "patterns": "conventions",
    "references": "references",
    "toolbox": "references",
}
_DAY = regex(r"\d{4}-\d\d-\d\d[-_. ]")


def read(path: Path) -> Iterator[Read]:
    brain = path / "brain" if (path / "brain").is_dir() else path
    for file in markdown_documents(brain):
        yield file if isinstance(file, Bad) else _record(file)


def _record(file: MarkdownFile) -> Record:
    namespace, _, below = file.name.partition("/")
    own = file.document.frontmatter.data
    topic = next(iter(as_texts(own.get("topic"))), "")
    fields: dict[str, Any] = {"title": topic}
    # A domain joins the name: as a folder, `logs` or `archive` would change what the page is.
    name = below.replace("/", "-")
    if namespace == "issues":
        title = topic or stem(file.name)
        stage, added = _issue(file.document, title)
        path, fields = f"troubleshooting/{stage}/{name}", {"title": title, **added}
    elif namespace == "memory" and _DAY.match(file.path.name):
        path = f"logs/{file.path.name}"
    elif namespace in _FOLDERS:
        path = f"{_FOLDERS[namespace]}/{name}"
    else:
        path = f"docs/{file.name.replace('/', '-')}"
    fields = {key: value for key, value in fields.items() if not own.get(key)}
    return Record(file.name, f"kep:{file.name}", path, file.document.text, fields, file=file.path)


def _issue(document: Document, title: str) -> tuple[str, dict[str, str]]:
    """An issue's stage, and the fields that a troubleshooting page needs and it lacks."""
    present, stated = sections(document), read_fields(document).get("status")
    added = {}
    if not stated:  # the protocol records an issue once it is fixed, and has no status
        added["status"] = "Resolved" if present.get("solution") else "Open"
    status = stated.text if stated else added["status"]
    if "symptom" not in present:
        added["symptom"] = next(iter(as_texts(document.frontmatter.data.get("queries"))), title)
    is_closed = recognise_status(status, {})[2] == "closed"
    return ("done" if is_closed else "current"), added
