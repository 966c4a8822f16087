"""Which pages are published, under which titles, and at which addresses."""

import posixpath
import re
from collections.abc import Sequence
from typing import NamedTuple
from urllib.parse import quote

from mem.audience.view import View
from mem.base.trees import fold
from mem.dialects.menus import MenuEntry, contents_file, lists_most, menus
from mem.kb.layout import stem
from mem.markdown.document import Heading
from mem.site.host import Host
from mem.site.titles import titles

_THEME_FILES = ("404.html", "assets/images/favicon.png")
VIEWS = "_views"  # their folder


class WebPage(NamedTuple):
    """`html` is safe to serve. `title` and the headings are plain text, yet to be escaped."""

    address: str
    title: str
    html: str
    headings: Sequence[Heading] = ()
    path: str = ""  # from the knowledge base's root; empty for a generated page
    scripts: tuple[str, ...] = ()  # their addresses
    is_view: bool = False
    in_nav: bool = True  # False for a view's further pages


class Catalog:
    """An address is a file's path from the site's root. No two differ only in letter case."""

    def __init__(self, kb: View) -> None:
        self.kb = kb
        self.host = Host(kb)
        self.pages = {page.path: page for page in kb.pages.all()}
        self.root = kb.prefix.rstrip("/")
        self.folders = {self.root}.union(*map(self._folders_above, self.pages))
        self.menus = self._read_menus()  # by the folder that each is for
        entries = [entry for menu in self.menus.values() for entry in menu]
        self.titles = titles(kb, self.pages, self.folders, entries)
        self._taken = set(_THEME_FILES)
        # Of each published page and folder. A folder shares its index page's.
        self.addresses: dict[str, str] = {}
        for folder in sorted(self.folders):
            self.addresses[folder] = self.claim(folder, "index.html")
            if index := kb.links.index_of(folder):
                self.addresses[index] = self.addresses[folder]
        for path in self.pages:
            if path not in self.addresses:
                self.addresses[path] = self.claim(posixpath.dirname(path), f"{stem(path)}.html")

    def claim(self, folder: str, name: str) -> str:
        """An address that nothing else has, as close to `name` in `folder` as can be."""
        parts = filter(None, self.kb.relative(f"{folder}/").split("/"))
        # A folder must not take the place of a file.
        folders = [re.sub(r"(?i)\.(html|xml|gz|json)$", r"_\1", _portable(part)) for part in parts]
        if folders and fold(folders[0]) == VIEWS:
            folders[0] += "_"
        base, ending = posixpath.splitext(name)
        first = "/".join([*folders, _portable(base)])
        address, number = first + ending, 1
        while fold(address) in self._taken:
            number += 1
            address = f"{first}-{number}{ending}"
        self._taken.add(fold(address))
        return address

    def _read_menus(self) -> dict[str, list[MenuEntry]]:
        kb = self.kb
        pages = {path: page.fields for path, page in self.pages.items()}
        around = kb.publications.of(f"{kb.prefix}index.md")
        found: dict[str, list[MenuEntry]] = {}
        for publication in kb.publications.all:
            if publication is around or publication.root.rstrip("/") in self.folders:
                for folder, entries in menus(kb.tree, publication, pages).items():
                    if entries:
                        within = folder if folder in self.folders else self.root
                        found.setdefault(within, []).extend(entries)
        if not found:
            # With no tool to say so, a SUMMARY.md may well be a summary.
            entries = contents_file(kb.tree, kb.prefix)
            if lists_most(entries, pages):
                found[self.root] = entries
        return found

    def _folders_above(self, path: str) -> list[str]:
        slashes = re.compile("/").finditer(path, len(self.kb.prefix))
        return [path[: slash.start()] for slash in slashes]


def url(origin: str, address: str) -> str:
    """From the page at one address to another address. Relative, so any sub-path works."""
    here, there = origin.split("/")[:-1], address.split("/")
    while here and there[1:] and here[0] == there[0]:
        del here[0], there[0]
    return "../" * len(here) + quote("/".join(there))


def _portable(name: str) -> str:
    """A name that every file system and web server takes as it is."""
    plain = re.sub(r'[\x00-\x1f\x7f\ud800-\udfff\\:*?"<>|•]', "_", name)
    return plain.encode()[:200].decode(errors="ignore")
