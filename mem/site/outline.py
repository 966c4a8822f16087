"""The pages as one tree: the project's own navigation, and the folders for what it leaves out."""

import posixpath
from collections.abc import Iterator
from dataclasses import dataclass, field

from mem.dialects.menus import MenuEntry, paths_in
from mem.kb.page import Page
from mem.site.catalog import Catalog
from mem.site.order import Order
from mem.site.titles import label


@dataclass(eq=False)
class Node:
    """A page, a section, or a section that opens with a page."""

    title: str
    address: str = ""  # empty for a bare section
    page: Page | None = None
    children: list["Node"] = field(default_factory=list)
    parent: "Node | None" = None
    position: int = 0  # among its parent's children
    listing: list[str] = field(default_factory=list)  # the addresses of the pages that list those

    @property
    def landing(self) -> str:
        """Where a link to it leads."""
        return self.address or self.children[0].landing

    def walk(self) -> Iterator["Node"]:
        yield self
        for child in self.children:
            yield from child.walk()

    def ancestors(self) -> list["Node"]:
        """From the top."""
        return [*self.parent.ancestors(), self.parent] if self.parent else []

    def settle(self) -> None:
        """Drop the sections that came to hold nothing, and tell each node its place."""
        for child in self.children:
            child.settle()
        self.children = [child for child in self.children if child.address or child.children]
        for position, child in enumerate(self.children):
            child.parent, child.position = self, position


class Outline:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog, self.order = catalog, Order(catalog)
        self._index_of = catalog.kb.links.index_of
        found = catalog.menus
        # The page that opens a menu's folder is not repeated within it.
        self._placed = {self._index_of(folder) for folder in (catalog.root, *found)}
        # A page that several menus list belongs to the nearest one above it.
        self._owners = {
            path: folder
            for folder in sorted(found, key=len)
            for path in paths_in(found[folder])
            if path.startswith(f"{folder}/")
        }
        self._hosts: dict[str, Node] = {}  # for a folder, the section that takes its other pages
        self._menus = {folder: self._menu(folder, entries) for folder, entries in found.items()}
        self._folders: dict[str, Node] = {}
        self.root = self._folder_node(catalog.root, self._contents(catalog.root))
        self.root.settle()

    def of_folder(self, folder: str) -> Node:
        """A folder that a menu has taken apart is made whole again, beside the tree."""
        if folder in self._folders:
            return self._folders[folder]
        node = self._node(folder)
        node.parent, node.children = self.root, list(map(self._node, self.order.contents(folder)))
        return node

    def _menu(self, folder: str, entries: list[MenuEntry]) -> list[Node]:
        while folder != self._catalog.root and len(entries) == 1 and not entries[0].path:
            entries = entries[0].children  # the folder stands for its only section
        top = Node("")
        self._add(entries, top, folder)
        return top.children

    def _add(self, entries: list[MenuEntry], section: Node, top: str) -> None:
        """`top` is the folder that the menu is for."""
        catalog = self._catalog
        for typed, path, children in entries:
            title = label(catalog.kb, typed)
            is_free = path not in self._placed and self._owners.get(path, top) == top
            if path in catalog.pages and is_free:
                node = self._node(path)
                node.title = title or node.title
                self._placed.add(path)
                folder = posixpath.dirname(path)
                if path != self._index_of(folder):
                    self._host(folder, section, top)
                elif section.title and not (section.address or section.children or children):
                    section.address, section.page = node.address, node.page
                    self._host(folder, section, top)
                    continue
                else:
                    self._host(folder, node, top)
            elif path in catalog.folders:
                node = section
                if title or not section.title:
                    node = Node(title or self._catalog.titles[path])
                self._host(path, node, top)
            elif title and (not path or path in catalog.pages):
                node = Node(title)
            else:  # the label of a page that is not published may tell of it
                node = section
            if node is not section:
                section.children.append(node)
            self._add(children, node, top)

    def _host(self, folder: str, section: Node, top: str) -> None:
        if section.title and folder != top and folder.startswith(top and f"{top}/"):
            self._hosts.setdefault(folder, section)

    def _contents(self, folder: str) -> list[Node]:
        nodes = list(self._menus.get(folder, ()))
        for path in self.order.contents(folder):
            if path in self._catalog.folders:
                if not self._has_namesake(path):
                    nodes += self._subfolder(path)
            elif path not in self._placed:
                nodes.append(self._node(path))
                if self._has_namesake(below := path.removesuffix(".md")):
                    nodes[-1].children = self._contents(below)
        return nodes

    def _has_namesake(self, folder: str) -> bool:
        """Whether `usage.md` opens `usage/`, which nothing else opens or orders."""
        catalog, page = self._catalog, f"{folder}.md"
        if folder not in catalog.folders or page not in catalog.pages or page in self._placed:
            return False
        is_entry_page = page == self._index_of(posixpath.dirname(page))
        is_taken = folder in self._menus or folder in self._hosts or self._index_of(folder)
        return not (is_entry_page or is_taken)

    def _subfolder(self, folder: str) -> list[Node]:
        """Its node; or none, if a menu's sections hold all of it."""
        nodes, index = self._contents(folder), self._index_of(folder)
        if folder in self._menus:
            return [self._folder_node(folder, nodes)]
        opening = [self._node(index)] if index and index not in self._placed else []
        if folder in self._hosts:
            self._hosts[folder].children += opening + nodes
        elif index and not opening:  # another folder's menu has taken it
            return [Node(self._catalog.titles[folder], children=nodes)]
        elif opening or nodes:
            return [self._folder_node(folder, nodes)]
        return []

    def _folder_node(self, folder: str, children: list[Node]) -> Node:
        node = self._folders[folder] = self._node(folder)
        node.children = children
        return node

    def _node(self, path: str) -> Node:
        pages = self._catalog.pages
        page = pages.get(path) or pages.get(self._index_of(path) or "")
        return Node(self._catalog.titles[path], self._catalog.addresses[path], page)
