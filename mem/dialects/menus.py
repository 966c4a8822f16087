"""A project's own navigation, with its sections and labels. Only the site asks for it."""

import posixpath
import re
from collections.abc import Callable, Collection, Iterator, Mapping
from typing import Any, NamedTuple
from urllib.parse import unquote

from mem.base.patterns import regex
from mem.base.trees import Tree
from mem.dialects import docusaurus, jekyll, mkdocs, vitepress
from mem.dialects.javascript import exported, is_within_limit
from mem.dialects.publication import Publication, setting, text_of
from mem.markdown.parser import HTML_COMMENT
from mem.markdown.yaml_reader import read_yaml

Fields = Mapping[str, list[str]]

MAX_MENU_DEPTH = 20  # of a contents file; a deeper entry stands beside its parent
_CONTENTS_FILES = ("SUMMARY.md", "_sidebar.md")
# Jekyll leaves menus to its themes, which agree on little more than these names.
_JEKYLL_MENU = regex(r"_data/(?:[\w-]*[_-])?(?:nav|navigation|menu|sidebar|toc|docs)\.ya?ml")
_LABEL_KEYS = ("title", "name", "text", "label", "page")
_LINK_KEYS = ("url", "href", "link", "path")
_NOWHERE = "?"  # the path of a link that leads to no published page
_PART = regex(r"#+[ \t\xa0]++(?P<title>.*[^#\s])")
# `  - [Set up](guide/setup.md)`, `[Preface](<a b.md>)`, `* Guide`
_CHAPTER = regex(
    r"""(?P<indent>\ *) (?P<bullet>(?:[-*+]|\d+[.)])\ +)?
        (?: [*_]* \[(?P<title>.*?)\] \( (?:<(?P<spaced>[^<>]*)>|(?P<path>[^()\s]*))
          | (?P<words>\S.*) )""",
    re.VERBOSE,
)


class MenuEntry(NamedTuple):
    title: str  # empty if the page's own is meant
    path: str  # of a page, or of a folder that stands for its pages; empty for a bare section
    children: list["MenuEntry"]


def menus(
    tree: Tree, publication: Publication, pages: Mapping[str, Fields]
) -> dict[str, list[MenuEntry]]:
    """By the folder that each is for. Their entries may name pages that do not exist."""
    if publication.tool == "vitepress":
        return _vitepress(tree, publication, pages)
    entries = []
    if publication.tool == "mkdocs":
        nav = mkdocs.settings(tree, publication.config).get("nav")
        entries = list(_mkdocs(nav, publication.root))
    elif publication.tool == "docusaurus":
        entries = _docusaurus(tree, publication, pages)
    elif publication.tool == "jekyll":
        entries = _jekyll(tree, publication, pages)
    elif publication.config.endswith("docfx.json"):
        entries = _docfx(tree, f"{publication.root}toc.yml", set())
    return {publication.root.rstrip("/"): entries or contents_file(tree, publication.root)}


def contents_file(tree: Tree, root: str) -> list[MenuEntry]:
    """The nested list of mdBook, GitBook or Docsify. A heading after the title opens a part."""
    text = next(filter(None, (text_of(tree, root + name) for name in _CONTENTS_FILES)), "")
    top: list[MenuEntry] = []
    open_lists = [(-1, top)]  # each with the indentation of the item that holds it
    lines = HTML_COMMENT.sub("", text).strip().expandtabs(4).splitlines()
    for number, line in enumerate(lines):
        if number and (part := _PART.match(line)):
            top.append(MenuEntry(_unmarked(part["title"]), "", []))
            open_lists = [(-1, top[-1].children)]
        elif line.startswith("---"):
            open_lists = [(-1, top)]
        elif (found := _CHAPTER.match(line)) and (found["bullet"] or found["title"]):
            target = unquote(found["spaced"] or found["path"] or "")
            title = _unmarked(found["title"] or found["words"] or "")
            entry = MenuEntry(title, target and _at(root, target), [])
            while open_lists[-1][0] >= len(found["indent"]):
                open_lists.pop()
            open_lists[-1][1].append(entry)
            if len(open_lists) < MAX_MENU_DEPTH:
                open_lists.append((len(found["indent"]), entry.children))
    return top


def paths_in(entries: list[MenuEntry]) -> Iterator[str]:
    for entry in entries:
        yield entry.path
        yield from paths_in(entry.children)


def lists_most(entries: list[MenuEntry], pages: Collection[str]) -> bool:
    return 2 * len(set(pages).intersection(paths_in(entries))) >= len(pages)


def _unmarked(label: str) -> str:
    return re.sub(r"\\(?=\W|_)|`|\*\*", "", label).strip()


def _at(root: str, target: str) -> str:
    return posixpath.normpath(root + target.partition("#")[0].lstrip("/"))


def _mkdocs(nav: Any, root: str) -> Iterator[MenuEntry]:
    if isinstance(nav, str):
        yield MenuEntry("", _at(root, nav), [])
    elif isinstance(nav, list):
        for item in nav:
            yield from _mkdocs(item, root)
    elif isinstance(nav, dict):
        for title, value in nav.items():
            if isinstance(value, str):
                yield MenuEntry(str(title), _at(root, value), [])
            else:
                yield MenuEntry(str(title), "", list(_mkdocs(value, root)))


def _docusaurus(
    tree: Tree, publication: Publication, pages: Mapping[str, Fields]
) -> list[MenuEntry]:
    root = publication.root
    by_id = {
        name: path
        for path, fields in pages.items()
        if path.startswith(root)
        for name in docusaurus.ids(path.removeprefix(root), fields)
    }

    def entries(item: Any) -> Iterator[MenuEntry]:
        kind, label = setting(item, "type", str), setting(item, "label", str)
        if isinstance(item, str):
            yield MenuEntry("", by_id.get(item, ""), [])
        elif isinstance(item, list):
            for each in item:
                yield from entries(each)
        elif kind == "doc":
            yield MenuEntry(label, by_id.get(setting(item, "id", str), _NOWHERE), [])
        elif kind == "autogenerated":
            yield MenuEntry("", _at(root, setting(item, "dirName", str)), [])
        elif kind == "category":
            name = setting(item, "link.id", str)
            page = name and by_id.get(name, _NOWHERE)
            yield MenuEntry(label, page, list(entries(item.get("items"))))
        elif isinstance(item, dict) and not kind:  # the short form: `{Guide: [...]}`
            for title, items in item.items():
                yield MenuEntry(str(title), "", list(entries(items)))

    # The sidebars' own names, such as `tutorialSidebar`, are not for readers.
    sidebars = docusaurus.sidebars(tree, publication)
    if not isinstance(sidebars, dict) or not is_within_limit(sidebars):
        return []
    return list(entries(list(sidebars.values())))


def _vitepress(
    tree: Tree, publication: Publication, pages: Mapping[str, Fields]
) -> dict[str, list[MenuEntry]]:
    root = publication.root
    by_address = {
        vitepress.addresses(publication, path.removeprefix(root), fields)[0].strip("/"): path
        for path, fields in pages.items()
        if path.startswith(root)
    }

    def entries(items: Any, base: str) -> Iterator[MenuEntry]:
        for item in items if isinstance(items, list) else [items]:
            if not isinstance(item, dict):
                continue
            own_base, link = setting(item, "base", str, base), setting(item, "link", str)
            address = re.sub(r"(?:/index)?(?:\.md|\.html)?(?:#.*)?$", "", f"/{own_base}{link}")
            page = link and by_address.get(posixpath.normpath(address).strip("/"), _NOWHERE)
            children = list(entries(item.get("items"), own_base))
            yield MenuEntry(setting(item, "text", str), page, children)

    def folder_of(route: str) -> str:
        """A rewrite may serve `en/guide` at `/guide/`."""
        start = f"{route.strip('/')}/"
        served = [path for address, path in by_address.items() if f"{address}/".startswith(start)]
        folders = list(map(posixpath.dirname, served))
        return posixpath.commonpath(folders) if folders else root.rstrip("/")

    config = exported(tree, publication.config)
    # Since version 2, any folder may have a config of its own.
    own = re.compile(rf"{re.escape(root)}(?:[^.][^/]*/)*config\.m?[jt]s")
    further = [exported(tree, path) for path in sorted(filter(own.fullmatch, tree.files))]
    found: dict[str, list[MenuEntry]] = {}
    themes = config, *setting(config, "locales", dict).values(), *further
    sidebars = [setting(theme, "themeConfig.sidebar", object, []) for theme in themes]
    if not is_within_limit(sidebars):
        return found
    for sidebar in sidebars:
        for route, items in sidebar.items() if isinstance(sidebar, dict) else [("/", sidebar)]:
            found.setdefault(folder_of(str(route)), []).extend(entries(items, ""))
    return found


def _jekyll(tree: Tree, publication: Publication, pages: Mapping[str, Fields]) -> list[MenuEntry]:
    """The first data file that lists most pages. Others are for the header or the footer."""
    root = publication.root
    own = [path for path in pages if path.startswith(root)]
    by_address = {
        _bare(jekyll.addresses(publication, path.removeprefix(root), pages[path])[0]): path
        for path in own
    }
    for path in sorted(tree.files):
        if path.startswith(root) and _JEKYLL_MENU.fullmatch(path, len(root)):
            data = read_yaml(text_of(tree, path)).data
            # The names of its lists, such as `main`, are not for readers.
            lists = list(data.values()) if isinstance(data, dict) else data
            entries = list(_nested(lists, lambda link: by_address.get(_bare(link), _NOWHERE)))
            if lists_most(entries, own):
                return entries
    return []


def _bare(address: str) -> str:
    return re.sub(r"(?:\.html|\.md)?(?:#.*)?$", "", address).strip("/")


def _docfx(tree: Tree, toc: str, opened: set[str]) -> list[MenuEntry]:
    """An entry that names a folder, or another `toc.yml`, stands for that one's entries."""

    def whole(entry: MenuEntry) -> MenuEntry:
        path = entry.path.removesuffix("/toc.yml")
        children = list(map(whole, entry.children))
        if path in tree.folders and f"{path}/toc.yml" not in opened:
            children += _docfx(tree, f"{path}/toc.yml", opened)
        return MenuEntry(entry.title, path, children)

    opened.add(toc)
    data = read_yaml(text_of(tree, toc)).data
    folder = toc.removesuffix("toc.yml")
    entries = _nested(setting(data, "items", list) or data, lambda link: _at(folder, link))
    return list(map(whole, entries))


def _nested(item: Any, find: Callable[[str], str]) -> Iterator[MenuEntry]:
    """`{title: A, url: /a/, children: [...]}` under any such keys, or `{A: /a/}`."""
    if isinstance(item, str):
        yield MenuEntry("", find(item), [])
    elif isinstance(item, list):
        for each in item:
            yield from _nested(each, find)
    elif isinstance(item, dict):
        label, link = (
            next(filter(None, (setting(item, key, str) for key in keys)), "")
            for keys in (_LABEL_KEYS, _LINK_KEYS)
        )
        if label or link:
            below = [value for value in item.values() if isinstance(value, list)]
            yield MenuEntry(label, link and find(link), list(_nested(below, find)))
            return
        for title, value in item.items():
            if isinstance(value, str):
                yield MenuEntry(str(title), find(value), [])
            else:
                yield MenuEntry(str(title), "", list(_nested(value, find)))
