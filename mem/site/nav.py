"""Where each page stands: its sidebar, its breadcrumbs and its neighbours.

Every page carries these, so any that grew with the pages would cost their square.
"""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from mem.site.catalog import Catalog, WebPage
from mem.site.listings import ROWS_A_PAGE, listing_pages
from mem.site.outline import Node, Outline

MAX_IN_FOLDER = 40
MAX_ENTRIES = 150
NEAREST = 7  # on each side, in a folder that is too large to show


class NavItem(NamedTuple):
    title: str
    address: str  # empty for a bare section
    children: tuple["NavItem", ...] = ()
    is_section: bool = False
    is_active: bool = False  # it is the page, or holds it

    @property
    def landing(self) -> str:
        return self.address or self.children[0].landing


class Whereabouts(NamedTuple):
    sidebar: list[NavItem]
    trail: list[NavItem]  # from the home page to the page itself
    place: NavItem | None  # as in `12 of 300`, with the listing that shows it
    previous: NavItem | None
    next: NavItem | None


class Navigation:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        outline = Outline(catalog)
        self._root, self._views = outline.root, Node("Views")
        self._listed = self._place_listings(outline)
        self._nodes = {node.address: node for node in self._root.walk() if node.address}
        self._before: dict[Node, NavItem] = {}
        self._after: dict[Node, NavItem] = {}
        self._chain(list(self._nodes.values()))
        for node in self._listed:
            self._nodes |= dict.fromkeys(node.listing, node)
        self._unfolded = self._fit()
        self._sections = {
            node: [child.position for child in node.children if child.children]
            for node in self._root.walk()
            if len(node.children) > MAX_IN_FOLDER
        }
        self._items: dict[Node, NavItem] = {}

    def listings(self) -> list[WebPage]:
        return [page for node in self._listed for page in listing_pages(self._catalog, node)]

    def add_views(self, views: Sequence[WebPage]) -> None:
        self._views.children = [Node(view.title, view.address) for view in views if view.in_nav]
        self._views.settle()
        self._views.parent = self._root
        self._unfolded.add(self._views)
        self._chain(self._views.children)
        self._nodes |= {v.address: Node(v.title, v.address, parent=self._views) for v in views}
        self._nodes |= {node.address: node for node in self._views.children}

    def views(self) -> list[NavItem]:
        return list(map(self._link, self._views.children))

    def sidebar(self, line: Sequence[Node] = (), address: str = "") -> list[NavItem]:
        """`line` leads from the top to the node of the page at `address`."""
        home = NavItem("Home", self._root.address, is_active=address == self._root.address)
        views = [self._item(self._views, line, address)] if self._views.children else []
        return [home, *views, *self._children(self._root, line, address)]

    def of(self, page: WebPage) -> Whereabouts:
        node = self._nodes[page.address]
        line = [*node.ancestors(), node]
        trail = list(map(self._link, line))
        previous, following = self._before.get(node), self._after.get(node)
        if page.address != node.address:
            trail.append(NavItem("All pages", page.address))
            previous = self._link(node)
        if page.address in node.listing:
            number = node.listing.index(page.address)
            if number > 0:
                previous = NavItem(f"Part {number}", node.listing[number - 1])
            if number + 1 < len(node.listing):
                following = NavItem(f"Part {number + 2}", node.listing[number + 1])
        sidebar = self.sidebar(line, page.address)
        return Whereabouts(sidebar, trail, _place(node), previous, following)

    def _place_listings(self, outline: Outline) -> list[Node]:
        """One for each folder with no index page, and for whatever the sidebar cannot hold."""
        catalog = self._catalog
        homes = {outline.of_folder(folder): folder for folder in sorted(catalog.folders)}
        for node, folder in homes.items():
            if not node.page:
                node.listing = [node.address]
            elif len(node.children) > MAX_IN_FOLDER:
                node.listing = [catalog.claim(folder, "all-pages.html")]
        for node in self._root.walk():
            if len(node.children) > MAX_IN_FOLDER and not node.listing:  # a menu's section
                node.listing = [catalog.claim(catalog.root, "all-pages.html")]
                homes[node] = catalog.root
        for node, folder in homes.items():
            for number in range(2, math.ceil(len(node.children) / ROWS_A_PAGE) + 1):
                node.listing.append(catalog.claim(folder, f"all-pages-{number}.html"))
        return [node for node in homes if node.listing]

    def _chain(self, nodes: list[Node]) -> None:
        for first, second in pairwise(nodes):
            self._after[first], self._before[second] = self._link(second), self._link(first)

    def _fit(self) -> set[Node]:
        """The sections that show their entries on every page, for as long as there is room."""
        unfolded, room, queue = set(), MAX_ENTRIES, [self._root]
        for node in queue:
            if len(node.children) <= min(room, MAX_IN_FOLDER):
                unfolded.add(node)
                room -= len(node.children)
                queue += node.children
        return unfolded

    def _link(self, node: Node) -> NavItem:
        return NavItem("Home" if node is self._root else node.title, node.landing)

    def _item(self, node: Node, line: Sequence[Node], address: str) -> NavItem:
        is_section = bool(node.children)
        if node in line:
            children = tuple(self._children(node, line, address))
            return NavItem(node.title, node.address, children, is_section, is_active=True)
        if node not in self._items:
            if node in self._unfolded:
                children = tuple(self._children(node, (), ""))
                self._items[node] = NavItem(node.title, node.address, children, is_section)
            else:
                self._items[node] = NavItem(node.title, node.landing, (), is_section)
        return self._items[node]

    def _children(self, node: Node, line: Sequence[Node], address: str) -> list[NavItem]:
        shown = node.children
        if len(shown) > MAX_IN_FOLDER:
            here = next((each.position for each in line if each.parent is node), 0)
            first = max(0, min(here - NEAREST, len(shown) - 2 * NEAREST - 1))
            positions = {*range(first, first + 2 * NEAREST + 1)}
            if len(self._sections[node]) <= MAX_IN_FOLDER:
                positions.update(self._sections[node])
            shown = [node.children[position] for position in sorted(positions)]
        items = [self._item(child, line, address) for child in shown]
        if node.listing and (node.listing[0] != node.address or shown is not node.children):
            title = f"All pages ({len(node.children):,})"
            is_active = address in node.listing and address != node.address
            items.append(NavItem(title, node.listing[0], is_active=is_active))
        return items


def _place(node: Node) -> NavItem | None:
    parent = node.parent
    if not parent or len(parent.children) <= MAX_IN_FOLDER:
        return None
    if parent.children[node.position] is not node:  # it stands beside the tree
        return None
    title = f"{node.position + 1:,} of {len(parent.children):,}"
    return NavItem(title, parent.listing[node.position // ROWS_A_PAGE])
