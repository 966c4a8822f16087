"""The navigation, and the listings that take over where it stops.

Every page carries the navigation, so one that grew with the pages would cost their square.
"""

import posixpath
from collections import defaultdict
from html import escape
from typing import NamedTuple

from mem.site.catalog import Catalog, WebPage, printable, url

MAX_IN_FOLDER = 40
MAX_ENTRIES = 150


class NavItem(NamedTuple):
    """A page, or a section that opens with one."""

    title: str
    address: str
    children: tuple["NavItem", ...] = ()


class Navigation:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._folders: dict[str, list[str]] = defaultdict(list)
        self._pages: dict[str, list[str]] = defaultdict(list)
        for folder in sorted(catalog.folders - {catalog.root}):
            self._folders[posixpath.dirname(folder)].append(folder)
        for path in catalog.pages:
            if path != catalog.kb.links.index_of(folder := posixpath.dirname(path)):
                self._pages[folder].append(path)
        self._shown = self._fit()
        self._listed = self._place_listings()

    def items(self) -> list[NavItem]:
        home = self._section(self._catalog.root)
        return [NavItem("Home", home.address), *home.children]

    def listings(self) -> list[WebPage]:
        return [self._listing(folder, address) for folder, address in self._listed.items()]

    def _contents(self, folder: str) -> list[str]:
        return self._pages[folder] + self._folders[folder]

    def _fit(self) -> dict[str, list[str]]:
        """What each folder shows: all it holds, else its folders, else nothing. Top first."""
        shown: dict[str, list[str]] = {}
        room, queue = MAX_ENTRIES, [self._catalog.root]
        for folder in queue:
            choices: list[list[str]] = [self._contents(folder), self._folders[folder], []]
            shown[folder] = next(c for c in choices if len(c) <= min(room, MAX_IN_FOLDER))
            room -= len(shown[folder])
            if shown[folder]:
                queue += self._folders[folder]
        return shown

    def _place_listings(self) -> dict[str, str]:
        """One for each folder that has no index page, or that holds more than it shows."""
        catalog, listed = self._catalog, {}
        for folder in sorted(catalog.folders):
            if not catalog.kb.links.index_of(folder):
                listed[folder] = catalog.addresses[folder]
            elif self._shown.get(folder, []) != self._contents(folder):
                listed[folder] = catalog.claim(folder, "all-pages.html")
        return listed

    def _title(self, path: str) -> str:
        if path in self._catalog.pages:
            return printable(self._catalog.pages[path].title)
        name = printable(posixpath.basename(path) or self._catalog.kb.root.name)
        return name.replace("-", " ").replace("_", " ").capitalize() if name.islower() else name

    def _section(self, path: str) -> NavItem:
        address = self._catalog.addresses[path]
        children = [self._section(child) for child in self._shown.get(path, ())]
        if self._listed.get(path, address) != address:
            children.append(NavItem("All pages", self._listed[path]))
        return NavItem(self._title(path), address, tuple(children))

    def _listing(self, folder: str, address: str) -> WebPage:
        addresses, index = self._catalog.addresses, self._catalog.kb.links.index_of(folder)
        below = self._folders[folder]
        links = [(f"{self._title(f)}/", self._listed.get(f, addresses[f])) for f in below]
        pages = [index, *self._pages[folder]] if index else self._pages[folder]
        links += [(self._title(path), addresses[path]) for path in pages]
        items = (f'<li><a href="{url(address, to)}">{escape(text)}</a></li>' for text, to in links)
        title = "All pages" if index else self._title(folder)
        return WebPage(address, title, "<ul>\n{}\n</ul>".format("\n".join(items)))
