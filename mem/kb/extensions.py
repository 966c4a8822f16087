"""Extensions: folders of extra instructions for agents, registered in `extensions/EXT.md`."""

import posixpath
import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from mem.base.patterns import regex
from mem.kb.knowledge_base import KnowledgeBase
from mem.markdown.document import Document
from mem.markdown.vocabulary import by_word

STATUSES = ("active", "disabled", "declined")
_STATUS_NAMES = by_word(
    {"active": "enabled, installed, on", "disabled": "inactive, off, paused", "declined": ""}
)
_NOT_ACTIVE = regex(r"(?i)\b(?:disabled|inactive|paused|declined)\b")
# `- **Status:** active`, `Path: [deploy](deploy/index.md)`
_FIELD = regex(r"(?im)^\W*(path|status|version)\W*:[*_\s`]*(?:\[.*\]\()?([^\s`*)]*)")


class Extension(NamedTuple):
    name: str
    status: str
    version: str
    index_page: str  # empty when its files are missing
    start: int | None  # of its entry in the registry; None when it is not registered


def registry_path(kb: KnowledgeBase) -> str:
    return f"{kb.prefix}extensions/EXT.md"


def extensions(kb: KnowledgeBase) -> list[Extension]:
    folder = f"{kb.prefix}extensions/"
    registry = kb.pages.get(registry_path(kb))
    document = kb.pages.document(registry.path) if registry and not registry.unreadable else None
    found = list(_under_headings(kb, document, folder)) if document else []
    for path in kb.pages:
        if path.startswith(folder):
            name, _, rest = path.removeprefix(folder).partition("/")
            if rest == "index.md" and not any(path == known.index_page for known in found):
                status, start = _mentioned(document, name) if document else ("unregistered", None)
                found.append(Extension(name, status, "", path, start))
    return found


def _under_headings(kb: KnowledgeBase, registry: Document, folder: str) -> Iterator[Extension]:
    """The entries that have a heading each, with fields below it."""
    for heading, following in pairwise([*registry.headings, None]):
        if heading is None or heading.level == 1:
            continue
        end = following.start if following else len(registry.text)
        found = _FIELD.finditer(registry.text, heading.start, end)
        fields = {each[1].lower(): each[2] for each in found if registry.in_prose(each.start(1))}
        name = heading.text.strip("`")
        if not fields or (heading.level != 3 and " " in name):
            continue
        stated = fields.get("path") or name
        stated = stated if stated.endswith(".md") else f"{stated}/index.md"
        places = [posixpath.normpath(base + stated) for base in (folder, kb.prefix, "")]
        linked = kb.links.of(kb.pages[registry_path(kb)])
        places += (target.path for link, target in linked if heading.start <= link.start < end)
        own = (path for path in places if path.endswith(("/index.md", stated)))
        index = next((path for path in own if path in kb.pages), "")
        status = fields.get("status", "active").lower().rstrip(".,;")
        status = _STATUS_NAMES.get(status, status)
        yield Extension(name, status, fields.get("version", ""), index, heading.start)


def _mentioned(registry: Document, name: str) -> tuple[str, int | None]:
    """The status and start of an entry in any other form: a bullet, a row or a sentence."""
    name, heading = re.escape(name), ""
    entry = re.compile(rf"(?<![\w-]){name}/|[`\[]{name}[`\]]|^[\W_]*{name}(?![\w-])")
    for block in registry.blocks:
        if block.kind == "heading":
            heading = block.text
        if block.kind not in ("code", "html") and entry.search(registry.text[slice(*block.span)]):
            said = _NOT_ACTIVE.search(block.text) or _NOT_ACTIVE.search(heading)
            return _STATUS_NAMES[said[0].lower()] if said else "active", block.start
    return "unregistered", None
