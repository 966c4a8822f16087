"""Which pages are published, under which titles, and at which addresses."""

import os
import posixpath
import re
from pathlib import Path
from urllib.parse import quote

from mem.base.secrets import mask
from mem.base.trees import fold, is_hidden
from mem.kb.knowledge_base import KnowledgeBase
from mem.kb.layout import stem
from mem.kb.links import Target
from mem.kb.page import Page
from mem.markdown.document import Heading

_THEME_FILES = ("404.html", "assets/images/favicon.png")
_VIEWS = "_views"


class Catalog:
    """An address is a file's path from the site's root. No two differ only in letter case."""

    def __init__(self, kb: KnowledgeBase) -> None:
        self.kb = kb
        self.pages = {page.path: page for page in kb.pages.all() if self._is_public(page)}
        self.root = kb.prefix.rstrip("/")
        self.folders = {self.root}.union(*map(self._folders_above, self.pages))
        self._hidden = {path for path in kb.pages if path not in self.pages}
        self._hidden |= set().union(*map(self._folders_above, self._hidden)) - self.folders
        self._taken = set(_THEME_FILES)
        self._headings: dict[str, dict[str, Heading]] = {}
        # Of each published page and folder. A folder shares its index page's.
        self.addresses: dict[str, str] = {}
        for folder in sorted(self.folders):
            self.addresses[folder] = self.claim(folder, "index.html")
            if index := self.index_of(folder):
                self.addresses[index] = self.addresses[folder]
        for path in self.pages:
            if path not in self.addresses:
                self.addresses[path] = self.claim(posixpath.dirname(path), f"{stem(path)}.html")

    def claim(self, folder: str, name: str) -> str:
        """An address that nothing else has, as close to `name` in `folder` as can be."""
        parts = filter(None, self.kb.relative(f"{folder}/").split("/"))
        # A folder must not take the place of a file.
        folders = [re.sub(r"(?i)\.(html|xml|gz|json)$", r"_\1", _portable(part)) for part in parts]
        if folders and fold(folders[0]) == _VIEWS:
            folders[0] += "_"
        base, ending = posixpath.splitext(name)
        first = "/".join([*folders, _portable(base)])
        address, number = first + ending, 1
        while fold(address) in self._taken:
            number += 1
            address = f"{first}-{number}{ending}"
        self._taken.add(fold(address))
        return address

    def index_of(self, folder: str) -> str | None:
        index = self.kb.links.index_of(folder)
        return index if index in self.pages else None

    def withholds(self, target: Target) -> bool:
        """Whether a link's own words may give away a page that is not published."""
        return target.exists and not self._hidden.isdisjoint(
            (target.path, self.kb.links.page_at(target))
        )

    def real_path(self, path: str) -> str | None:
        """Where `path` leads past any symlink, unless either end is private or outside."""
        root = self.kb.tree.root
        real = Path(os.path.realpath(root / path))
        if not real.is_relative_to(root):
            return None
        destination = real.relative_to(root).as_posix()
        for end in {path, destination}:
            relative = self.kb.relative(end)
            if is_hidden(relative) or end not in self.kb.tree.files:
                return None
            if end.startswith(self.kb.prefix) and self.kb.config.withholds(relative):
                return None
        return destination

    def title(self, page: Page) -> str:
        shown = self.headings(page)
        unfit = any(h.text == page.title and shown[h.anchor] != h for h in page.headings[:1])
        return printable(mask(stem(page.path) if unfit else page.title))

    def headings(self, page: Page) -> dict[str, Heading]:
        """By the anchor that links use. One that spells out what is hidden gets a neutral one."""
        if page.path not in self._headings:
            links = [link for link, target in self.kb.links.of(page) if self.withholds(target)]
            by_label = any(link.form == "definition" for link in links)
            document = self.kb.pages.document(page.path)
            shown = self._headings[page.path] = {}
            for number, heading in enumerate(page.headings, 1):
                block = document.block_at(heading.start)
                start, end = heading.start, block.end if block else heading.start
                source = document.text[start:end]
                telling = (
                    any(start <= link.start < end for link in links)
                    or (by_label and "[" in source)
                    or mask(source) != source
                )
                neutral = heading._replace(anchor=f"section.{number}", text="")
                shown[heading.anchor] = neutral if telling else heading
        return self._headings[page.path]

    def _is_public(self, page: Page) -> bool:
        return self.kb.visibility(page) != "withheld" and self.real_path(page.path) is not None

    def _folders_above(self, path: str) -> list[str]:
        slashes = re.compile("/").finditer(path, len(self.kb.prefix))
        return [path[: slash.start()] for slash in slashes]


def url(source: str, address: str) -> str:
    """From the page at one address to another address. Relative, so any sub-path works."""
    return quote(posixpath.relpath(f"/{address}", posixpath.dirname(f"/{source}")))


def printable(text: str) -> str:
    """File names need not be valid UTF-8, but a page must."""
    return re.sub(r"[\ud800-\udfff]", "\ufffd", text)


def _portable(name: str) -> str:
    """A name that every file system and web server takes as it is."""
    plain = re.sub(r'[\x00-\x1f\x7f\ud800-\udfff\\:*?"<>|•]', "_", mask(name))
    return plain.encode()[:200].decode(errors="ignore")
