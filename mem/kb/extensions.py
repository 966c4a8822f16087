"""Extensions: folders of extra instructions for agents, registered in `extensions/EXT.md`."""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from mem.kb.knowledge_base import KnowledgeBase
from mem.markdown.sections import section_text

STATUSES = ("active", "disabled", "declined")


class Extension(NamedTuple):
    name: str
    status: str
    version: str
    index_page: str  # empty when its files are missing
    start: int | None  # of its heading in the registry; None when it is not registered


def registry_path(kb: KnowledgeBase) -> str:
    return f"{kb.prefix}extensions/EXT.md"


def extensions(kb: KnowledgeBase) -> list[Extension]:
    folder = f"{kb.prefix}extensions/"
    found = list(_registered(kb, folder))
    for path in kb.pages:
        if path.startswith(folder):
            name, _, rest = path.removeprefix(folder).partition("/")
            if rest == "index.md" and not any(path == known.index_page for known in found):
                found.append(Extension(name, "unregistered", "", path, None))
    return found


def _registered(kb: KnowledgeBase, folder: str) -> Iterator[Extension]:
    registry = kb.pages.get(registry_path(kb))
    if registry is None or registry.unreadable:
        return
    document = kb.pages.document(registry.path)
    for heading in document.headings:
        section = section_text(document, heading)
        pattern = r"(?im)^\s*[-*+]\s+\W*(path|status|version)\W*:[*_\s`]*(?:\[.*\]\()?([^\s`*)]*)"
        bullets = {key.lower(): value for key, value in re.findall(pattern, section)}
        if heading.level != 3 or not bullets:
            continue
        stated = bullets.get("path") or heading.text
        stated = stated if stated.endswith(".md") else f"{stated}/index.md"
        places = (posixpath.normpath(base + stated) for base in (folder, kb.prefix, ""))
        index = next((path for path in places if path in kb.pages), "")
        status = bullets.get("status", "").lower().rstrip(".,;")
        yield Extension(heading.text, status, bullets.get("version", ""), index, heading.start)
