"""Hands a finished `Site` to MkDocs, which adds Material's frame and search and writes the files.

MkDocs never sees a page's Markdown or frontmatter. Its templates escape nothing, so we do.
"""

from html import escape
from pathlib import Path
from typing import Any

from material.plugins.search.plugin import SearchPlugin  # type: ignore[import-untyped]
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.plugins import BasePlugin, get_plugin_logger
from mkdocs.structure.files import File, Files, InclusionLevel
from mkdocs.structure.pages import Page
from mkdocs.structure.toc import AnchorLink, TableOfContents
from mkdocs.theme import Theme

from mem.errors import MemError
from mem.kb.base import KnowledgeBase
from mem.kb.cache import despite_damage
from mem.kb.page import Heading
from mem.site.content import Site, assemble
from mem.site.nav import Entry

_STYLE = "assets/stylesheets/mem.css"
_SEARCH = "material/search"
# Words within paths and identifiers are words too.
_SEPARATOR = r"""[\s\-,:;!=\[\]()"'`/_.]+|&[lg]t;"""
_FEATURES = ["content.code.copy", "navigation.indexes", "navigation.prune"]
_PALETTE = [
    {
        "media": f"(prefers-color-scheme: {mode})",
        "scheme": scheme,
        "toggle": {"icon": f"material/{icon}", "name": f"Switch to {other} mode"},
    }
    for mode, scheme, icon, other in (
        ("light", "default", "brightness-7", "dark"),
        ("dark", "slate", "brightness-4", "light"),
    )
]


class MemPlugin(BasePlugin):  # type: ignore[type-arg, no-untyped-call]
    """Publishes `site`; by default, the knowledge base in `docs_dir`."""

    def __init__(self, site: Site | None = None) -> None:
        self._given = site

    def on_config(self, config: MkDocsConfig) -> MkDocsConfig:
        self._site = self._given or _read(config.docs_dir)
        self._pages = {_source(page.address): page for page in self._site.pages}
        config.use_directory_urls = False
        config.nav = [_nav_item(entry) for entry in self._site.navigation]
        config.extra_css.insert(0, _STYLE)
        _set_theme(config)
        if _SEARCH not in config.plugins:
            search = SearchPlugin()
            search.load_config({"separator": _SEPARATOR})
            config.plugins[_SEARCH] = search
            search.on_config(config)
        return config

    def on_files(self, files: Files, /, *, config: MkDocsConfig) -> Files:
        """Of what MkDocs found in `docs_dir`, only what `mkdocs.yml` names is kept."""
        named = {*config.extra_css, *map(str, config.extra_javascript)}
        named |= {config.theme.get("logo"), config.theme.get("favicon")}
        kept = [f for f in files if f.src_dir != config.docs_dir or f.src_uri in named]
        kept.append(_file(config, _STYLE, _STYLE, Path(__file__).with_name("mem.css")))
        kept += (_file(config, a.address, a.address, a.content) for a in self._site.assets)
        kept += (_file(config, name, page.address, b"") for name, page in self._pages.items())
        return Files(kept)

    def on_page_content(
        self, html: str, /, *, page: Page, config: MkDocsConfig, files: Files
    ) -> str:
        ours = self._pages.get(page.file.src_uri)
        if ours is None:
            return html
        # Without `meta`, the theme would undo the escapes for the window's title.
        page.meta = {"title": escape(ours.title), "search": {"exclude": not ours.source}}
        page.toc = _table_of_contents(ours.headings)
        return ours.html


def _read(folder: str) -> Site:
    try:
        site = despite_damage(lambda: assemble(KnowledgeBase.open(folder)))
    except MemError as error:
        raise PluginError(f"{error.message}; {error.hint}".removesuffix("; ")) from None
    for page in site.left_out:
        if page.unreadable:
            get_plugin_logger("mem").warning("%s is left out: %s", page.path, page.unreadable)
    return site


def _set_theme(config: MkDocsConfig) -> None:
    if config.theme.name != "material":
        config.theme = Theme("material")
    theme = config.theme
    theme["font"] = False  # they would come from Google
    theme["features"] = theme.get("features") or _FEATURES
    theme["palette"] = theme.get("palette") or _PALETTE
    if not config.site_url:
        theme.static_templates.discard("404.html")  # it cannot do with relative links


def _source(address: str) -> str:
    """The name by which MkDocs knows a page. The theme opens a section with its `index.md`."""
    is_index = f"/{address}".endswith("/index.html")
    return f"{address.removesuffix('.html') if is_index else address}.md"


def _file(config: MkDocsConfig, name: str, address: str, content: Path | bytes) -> File:
    inclusion = InclusionLevel.NOT_IN_NAV  # which `nav` overrules; nothing is excluded by name
    if isinstance(content, Path):
        file = File.generated(config, name, abs_src_path=str(content), inclusion=inclusion)
    else:
        file = File.generated(config, name, content=content, inclusion=inclusion)
    file.dest_uri = address
    return file


def _nav_item(entry: Entry) -> dict[str, Any]:
    title, source = escape(entry.title), _source(entry.address)
    # Bare, a folder's `index.md` would be taken for that of the section around it.
    if entry.children or source.endswith("/index.md"):
        return {title: [{title: source}, *map(_nav_item, entry.children)]}
    return {title: source}


def _table_of_contents(headings: list[Heading]) -> TableOfContents:
    # The theme shows only what lies below a leading `h1`, so later ones must count as sections.
    root = AnchorLink("", "", 0)
    path = [root]
    for heading in headings:
        level = max(heading.level, 2) if root.children else heading.level
        while path[-1].level >= level:
            path.pop()
        link = AnchorLink(escape(heading.text), heading.anchor, level)
        path[-1].children.append(link)
        path.append(link)
    return TableOfContents(root.children)
