"""What each folder holds, and in which order."""

import math
import posixpath
import re
import unicodedata
from collections import defaultdict
from contextlib import suppress
from typing import Any

from mem.base.patterns import regex
from mem.dialects.publication import setting
from mem.kb.instructions import is_instructions
from mem.kb.page import Page
from mem.site.catalog import Catalog
from mem.site.titles import category

_POSITION_KEYS = ("sidebar_position", "nav_order", "weight", "sidebar.order", "order", "position")
# `02-setup.md`, `0007-use-rows.md`; but no day (`2026-03-02-a.md`) and no version (`1.2.md`)
_NUMBERED = regex(r"(?P<number>\d{1,5})[-_. ]+[^\W\d]")
# A line of an index that lists a page, where a sentence only mentions one.
_LISTS = regex(r"[\s>]*(?:[-*+|\[#]|\d+[.)]|<(?:li|td|a)\b)")
_KNOWLEDGE, _DRAFTS, _DONE, _ARCHIVE, _SETUP = range(5)


class Order:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog, self._kb = catalog, catalog.kb
        self._contents: dict[str, list[str]] = defaultdict(list)
        self._tiers: dict[str, int] = {}
        self._listed: dict[str, int] = {}
        # Inner folders first: their own index has the first word, and their tier is needed above.
        folders = sorted(catalog.folders, key=len, reverse=True)
        for path, page in catalog.pages.items():
            self._tiers[path] = _tier(page)
            if path != self._kb.links.index_of(folder := posixpath.dirname(path)):
                self._contents[folder].append(path)
        for folder in folders:
            index = self._kb.links.index_of(folder)
            held = self._contents[folder] or [index or ""]
            self._tiers[folder] = min(self._tiers.get(path, _KNOWLEDGE) for path in held)
            if folder != catalog.root:
                self._contents[posixpath.dirname(folder)].append(folder)
            if index:
                self._read_index(folder, catalog.pages[index])
        for paths in self._contents.values():
            paths.sort(key=self._rank)

    def contents(self, folder: str) -> list[str]:
        """Its pages and folders, without its index page."""
        return self._contents[folder]

    def _rank(self, path: str) -> tuple[Any, ...]:
        numbered = _NUMBERED.match(posixpath.basename(path))
        return (
            self._tiers[path],
            self._position(path),
            self._listed.get(path, math.inf),
            int(numbered["number"]) if numbered else math.inf,
            path not in self._catalog.pages,
            _as_counted(self._catalog.titles[path]),
            _as_counted(path),
        )

    def _read_index(self, folder: str, index: Page) -> None:
        """A folder below stands where the first of its pages does."""
        links, text = self._kb.links, self._kb.pages.text(index.path)
        inside = folder and f"{folder}/"
        for link, target in links.of(index):
            line = text.rfind("\n", 0, link.start) + 1
            if link.role == "entry" and target.exists and _LISTS.match(text, line):
                path = target.path
                while path != folder and path.startswith(inside):
                    self._listed.setdefault(path, len(self._listed))
                    path = posixpath.dirname(path)

    def _position(self, path: str) -> float:
        stated = [category(self._kb, path)]
        if page := path if path in self._catalog.pages else self._kb.links.index_of(path):
            stated.append(self._kb.pages.document(page).frontmatter.data)
        for value in (setting(data, key, object, "") for data in stated for key in _POSITION_KEYS):
            with suppress(ValueError):
                if math.isfinite(number := float(str(value))):
                    return number
        return math.inf


def _tier(page: Page) -> int:
    is_setup = page.role in ("core", "template") or page.kind == "extension"
    if is_setup or is_instructions(page.path):
        return _SETUP
    if page.stage == "archive":
        return _ARCHIVE
    if page.stage == "done":
        return _DONE
    return _DRAFTS if page.kind == "draft" else _KNOWLEDGE


def _as_counted(title: str) -> str:
    """`Step 2` comes before `step 10`, and `Éclair` before `Flan`."""
    letters = re.sub(r"^\W+|[\u0300-\u036f]", "", unicodedata.normalize("NFKD", title))
    return re.sub(r"\d+", lambda number: number[0].zfill(20), letters.casefold())
