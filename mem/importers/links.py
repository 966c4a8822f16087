"""Makes an imported page's links lead where they led."""

import os
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import product
from pathlib import Path
from urllib.parse import unquote

from mem.base.digests import digest
from mem.base.errors import MemError, Unreadable
from mem.base.files import read_bytes
from mem.edit.draft import Draft
from mem.edit.relinking import respell
from mem.importers.records import Record
from mem.kb.knowledge_base import KnowledgeBase
from mem.kb.links import is_url
from mem.kb.target import Target
from mem.markdown.document import Link
from mem.markdown.frontmatter import read_frontmatter
from mem.markdown.text import Splice, spliced

_IMAGES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".svg", ".pdf")


def carry_links(
    draft: Draft,
    records: list[Record],
    by_file: Mapping[Path, str],
    paths: Mapping[str, str],
    root: Path,
) -> None:
    """A link follows its page. One whose target stays behind becomes text."""
    places = _Places(draft, by_file, root)
    wanted = {
        record.source: [
            (link, places.of(record, link)) for link in draft.kb.pages[paths[record.source]].links
        ]
        for record in records
    }
    places.copy_images()
    kb, edits = draft.kb, {}
    for record in records:
        path = paths[record.source]
        text = kb.pages.text(path)
        splices: list[Splice] = []
        for link, place in wanted[record.source]:
            splices += _carried(kb, path, text, record, link, place)
        edits[path] = spliced(text, splices)
    for path, text in edits.items():
        draft.write(path, text)


class _Places:
    """Where the things that the input linked to are in the knowledge base's tree."""

    def __init__(self, draft: Draft, by_file: Mapping[Path, str], root: Path) -> None:
        self._draft, self._kb, self._root = draft, draft.kb, Path(os.path.realpath(root))
        self._pages = {Path(os.path.abspath(file)): path for file, path in by_file.items()}
        self._by_name = {file.stem.lower(): path for file, path in reversed(self._pages.items())}
        self._images: dict[str, bytes] = {}

    def of(self, record: Record, link: Link) -> str | None:
        """A path; empty if what it led to stays behind; None if it led nowhere."""
        name = unquote(re.split(r"[#?]", link.target)[0]).replace("\0", "")
        if not name or is_url(link.target) or (link.form == "field" and not record.file):
            return None
        name = name.lstrip("/")
        if record.file is None:  # text in a database, where paths start at the repository's root
            return name if name in self._kb.tree else ""
        spellings = product((record.file.parent, self._root), (name, f"{name}.md"))
        files = [Path(os.path.abspath(start / each)) for start, each in spellings]
        for file in files:
            if file in self._pages:
                return self._pages[file]
        if link.form in ("wiki", "embed", "citation") and Path(name).stem.lower() in self._by_name:
            return self._by_name[Path(name).stem.lower()]
        found = next(filter(os.path.exists, files), None)
        if found is None or link.form in ("code", "field"):
            return None
        path = self._kb.path_of(found)
        return path if path in self._kb.tree else self._image(found)

    def _image(self, file: Path) -> str:
        is_inside = Path(os.path.realpath(file)).is_relative_to(self._root)
        data = b""
        if is_inside and file.suffix.lower() in _IMAGES:
            with suppress(Unreadable):
                data = read_bytes(file)
        if not data:
            return ""
        name = re.sub(r"[^A-Za-z0-9.]+", "-", file.name)
        path = f"{self._kb.prefix}assets/{digest(data)[:8]}-{name}"
        self._images[path] = data
        return path

    def copy_images(self) -> None:
        for path, data in self._images.items():
            if not self._draft.exists(path):
                self._draft.add_file(path, data)


def _carried(
    kb: KnowledgeBase, path: str, text: str, record: Record, link: Link, place: str | None
) -> Iterator[Splice]:
    now = kb.links.resolve(path, link)
    if place and (now.path != place or now.state in ("loose", "ambiguous", "wrong-case")):
        try:
            yield link.start, link.end, respell(kb, text, link, path, Target("found", place))
        except MemError:
            yield from _as_text(text, link)
    elif record.file:
        if place == "":  # even if a file here has the same name: it is not the one that was meant
            yield from _as_text(text, link)
    elif now.state == "no-anchor" or (place == "" and now.state in ("missing", "wrong-case")):
        yield from _as_text(text, link)


def _as_text(text: str, link: Link) -> Iterator[Splice]:
    """One backslash, so that every word of it stays."""
    # These read as text already, and a backslash would break YAML.
    if link.form in ("code", "field") or link.start < read_frontmatter(text).end:
        return
    mark = {"markdown": "](", "image": "](", "definition": "]:", "html": "<"}.get(link.form, "[")
    at = text.rfind(mark, max(link.start - 500, 0), link.start)
    if at >= 0:
        at += len(mark) - 1
        yield at, at, "\\"
