"""One of Zharwing's Markdown files, read as Zharwing reads it."""

from pathlib import Path
from typing import Any, NamedTuple

from mem.base.patterns import regex
from mem.importers.records import Bad
from mem.importers.zharwing.project import UNREVIEWED, Project
from mem.markdown.fields import as_texts
from mem.markdown.frontmatter import read_frontmatter, read_yaml
from mem.markdown.parser import parse

_LIST = regex(r"(?m)^([\w-]+):[ \t]*\n((?:  - .*\n)+)(?! )")
_VISIBILITY = regex(r"(?mi)^visibility[ \t]*:(.*)")
_TEXT_KEYS = ("id", "title", "task_title", "name", "slug", "type", "status")


class Item(NamedTuple):
    kind: str  # document, session or workstream
    name: str  # from the project's folder
    file: Path
    data: dict[str, Any]
    body: str
    visibility: str

    def texts(self, *keys: str) -> list[str]:
        return as_texts([self.data.get(key) for key in keys])

    def text(self, *keys: str) -> str:
        """The first of these that is stated."""
        return next(iter(self.texts(*keys)), "")

    @property
    def id(self) -> str:
        return self.text("id") or self.name

    @property
    def title(self) -> str:
        return self.text("title", "task_title", "name") or self.heading or self.file.stem

    @property
    def heading(self) -> str:
        return next((each.text for each in parse(self.body).headings if each.level == 1), "")


def read_item(project: Project, kind: str, name: str, file: Path, text: str) -> Item | Bad:
    head = read_frontmatter(text)
    if head.problem and not head.closing:
        return Bad(name, f"its frontmatter cannot be read: {head.problem.message}")
    block = text[: head.closing]
    # Zharwing leaves colons unquoted, and YAML would take `- Fix: login` for a mapping.
    data = head.data | {
        key: [_unquoted(line[4:]) for line in lines.split("\n")[:-1]]
        for key, lines in _LIST.findall(block)
    }
    for key in _TEXT_KEYS:
        if data.get(key) and isinstance(data[key], list | dict):
            return Bad(name, f"`{key}` is not text")
    labels = {_unquoted(label) for label in _VISIBILITY.findall(block)}
    stated = project.default
    if len(labels) == 1:
        [stated] = labels
    # Whether agents may read a session is recorded in a signed ledger, outside the project.
    elif labels or "visibility" in data or kind == "session":
        stated = UNREVIEWED
    named = ("import_source_path", "related_files", "touched_files")
    paths = [name, *as_texts([data.get(key) for key in named])]
    return Item(kind, name, file, data, text[head.end :], project.visibility(stated, paths))


def _unquoted(value: str) -> str:
    value = value.strip()
    quoted = read_yaml(value).data if value.startswith(("'", '"')) else None
    return quoted if isinstance(quoted, str) else value
