"""Hands a finished `Website` to MkDocs, which adds Material's frame and writes the files.

MkDocs never sees a page's Markdown or frontmatter. Its templates escape nothing, so we do.
"""

import posixpath
from collections.abc import Iterator
from html import escape
from pathlib import Path
from typing import Any, cast

from jinja2 import Environment
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.plugins import BasePlugin, get_plugin_logger
from mkdocs.structure.files import File, Files, InclusionLevel
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page
from mkdocs.structure.toc import TableOfContents
from mkdocs.theme import Theme
from mkdocs.utils.templates import TemplateContext

from mem.audience.view import Audience, View
from mem.base.cache import despite_damage
from mem.base.errors import MemError
from mem.base.patterns import regex
from mem.edit.opening import open_settled
from mem.kb.links import is_url
from mem.site import theming
from mem.site.catalog import VIEWS, WebPage, url
from mem.site.clean import start_tag
from mem.site.content import Progress, Website, assemble, silently
from mem.site.mould import Moulds
from mem.site.nav import NavItem
from mem.site.settings import MERMAID, MERMAID_HASH, Settings
from mem.site.text import DIAGRAM
from mem.site.theming import Sidebar, ThemeLink, theme_link

_STATIC = Path(__file__).with_name("static")
_TEMPLATES = Path(__file__).with_name("templates")
_STYLE = "assets/stylesheets/mem.css"
_SEARCH = "assets/javascripts/search.js"
_DIAGRAMS = "assets/javascripts/diagrams.js"
_VIEW_STYLE = f"{VIEWS}/views.css"
# The theme's source maps, and the parts of its own search.
_UNUSED = regex(r"assets/(?:.*\.map|javascripts/(?:lunr|workers)/.*)")
# The theme's sidebar gives a `nav` a state that only a control may have.
_EXPANDED = regex(r'(<nav class="md-nav" [^<>]*) aria-expanded="\w+"')
_FEATURES = ["content.code.copy", "navigation.indexes", "navigation.prune"]
_ALWAYS = ["navigation.path", "navigation.footer"]  # breadcrumbs and neighbours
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


class _ReadyPage(Page):
    def render(self, config: MkDocsConfig, files: Files) -> None:
        """MkDocs would set up a Markdown parser for each page, to read no text."""
        self.content = ""


class MemPlugin(BasePlugin):  # type: ignore[type-arg, no-untyped-call]
    """Publishes `site`; by default, the knowledge base in `docs_dir`."""

    def __init__(self, site: Website | None = None, progress: Progress = silently) -> None:
        self._given = site
        self._progress = progress

    def on_config(self, config: MkDocsConfig) -> MkDocsConfig:
        try:
            self._site = self._given or _read(config.docs_dir)
            _set_theme(config, self._site.settings)
        except MemError as error:
            if self._given:
                raise  # `mem` has its own way to report it
            raise PluginError(f"{error.message}; {error.hint}".removesuffix("; ")) from None
        if self._given:
            config.theme.dirs.insert(0, str(_TEMPLATES / "mould"))
        site = self._site
        self._pages = {_mkdocs_name(page.address): page for page in site.pages}
        self._written = self._progress(site.pages, "Writing pages")
        config.use_directory_urls = False
        self._has_own_nav = bool(config.nav)
        # Without one, each page gets a sidebar of its own, and MkDocs need only know the home page.
        config.nav = _own_nav(site, config.nav) if config.nav else ["index.md"]
        config.extra_css.insert(0, _STYLE)
        config.extra_javascript.insert(0, _SEARCH)
        config.update({key: text for key, text in site.settings.mkdocs.items() if not config[key]})
        if not config.site_url:
            config.theme.static_templates.discard("404.html")  # it cannot do with relative links
        if stock_search := config.plugins.get("material/search"):
            stock_search.config.enabled = False
        return config

    def on_env(self, env: Environment, /, *, config: MkDocsConfig, files: Files) -> Environment:
        # The theme's indentation would be half of every page.
        env.trim_blocks = env.lstrip_blocks = True
        if self._given:
            self._moulds = Moulds(env.get_template("mould.html"))
        return env

    def on_files(self, files: Files, /, *, config: MkDocsConfig) -> Files:
        """Of what MkDocs found in `docs_dir`, only what `mkdocs.yml` names is kept."""
        named = {*config.extra_css, *map(str, config.extra_javascript)}
        named |= {config.theme.get("logo"), config.theme.get("favicon")}
        named -= {asset.address for asset in self._site.assets}
        kept = [f for f in files if f.src_dir != config.docs_dir or f.src_uri in named]
        kept = [file for file in kept if not _UNUSED.fullmatch(file.src_uri)]
        kept.append(_file(config, _STYLE, _STYLE, _stylesheet()))
        for address in (_SEARCH, _DIAGRAMS):
            kept.append(_file(config, address, address, _STATIC / posixpath.basename(address)))
        kept += (_file(config, a.address, a.address, a.content) for a in self._site.assets)
        pages = [_file(config, name, page.address, b"") for name, page in self._pages.items()]
        if self._given:
            for file in pages:
                file.page = _ReadyPage(None, file, config)
        return Files([*kept, *pages])

    def on_page_content(
        self, html: str, /, *, page: Page, config: MkDocsConfig, files: Files
    ) -> str:
        ours = self._pages.get(page.file.src_uri)
        if ours is None:
            return html
        # Without `meta`, the theme would undo the escapes for the window's title.
        page.meta = {"title": escape(ours.title), "hide": ["toc"] if ours.is_view else []}
        page.toc = cast(TableOfContents, theming.sections(ours.headings))
        if self._given:
            page.meta["template"] = "cast.html"
        return ours.html

    def on_page_context(
        self, context: TemplateContext, /, *, page: Page, config: MkDocsConfig, nav: Navigation
    ) -> TemplateContext:
        ours = self._pages.get(page.file.src_uri)
        if ours is None:
            return context
        where = self._site.navigation.of(ours)
        previous, following = (item and theme_link(item) for item in (where.previous, where.next))
        page.previous_page, page.next_page = cast(Page, previous), cast(Page, following)
        sections = cast(list[theming.Section], page.toc)
        shown = sections[0].children if sections and sections[0].level == 1 else sections
        parts = self._sidebar(context, where.sidebar, has_contents=bool(shown))
        parts["trail"] = theming.trail(where.trail, where.place, context["base_url"])
        if not self._given:
            return cast(TemplateContext, {**context, **parts})
        parts |= {
            "title": page.meta["title"],
            "content": ours.html,
            "contents": theming.contents(shown),
            "first_anchor": sections[0].url.removeprefix("#") if sections else "",
            "canonical_url": page.canonical_url or "",
        }
        for side, link in (("previous", previous), ("next", following)):
            parts[f"{side}_title"], parts[f"{side}_url"] = link[:2] if link else ("", "")
        tabs = _tabs(config, where.sidebar)
        html = self._moulds.cast(context, parts, tabs, page.meta["hide"])
        return cast(TemplateContext, {"cast": html})

    def on_template_context(
        self, context: TemplateContext, /, *, template_name: str, config: MkDocsConfig
    ) -> TemplateContext:
        parts = self._sidebar(context, self._site.navigation.sidebar(), has_contents=False)
        return cast(TemplateContext, {**context, **parts})

    def _sidebar(
        self, context: TemplateContext, items: list[NavItem], has_contents: bool
    ) -> dict[str, str]:
        """It also puts the tabs in `context`."""
        if self._has_own_nav:
            return {}
        config = context["config"]
        if tabs := _tabs(config, items):
            context["nav"].items = tabs
        return Sidebar(context["base_url"], config.theme["features"], has_contents).parts(items)

    def on_post_page(self, output: str, /, *, page: Page, config: MkDocsConfig) -> str:
        ours = self._pages.get(page.file.src_uri)
        if ours is None:
            return output
        next(self._written, None)
        head = "".join(_head(ours, self._site.settings.mermaid))
        if self._has_own_nav:
            output = _EXPANDED.sub(r"\1", output)
        return output.replace("</head>", f"{head}</head>", 1)

    def on_post_build(self, *, config: MkDocsConfig) -> None:
        next(self._written, None)  # ends the bar


def _tabs(config: MkDocsConfig, sidebar: list[NavItem]) -> list[ThemeLink]:
    return list(map(theme_link, sidebar)) if "navigation.tabs" in config.theme["features"] else []


def _stylesheet() -> bytes:
    """`mem.css` comes first, so that each part's own file can overrule it."""
    files = sorted(_STATIC.glob("*.css"), key=lambda file: (file.name != "mem.css", file.name))
    return b"\n".join(file.read_bytes() for file in files)


def _head(page: WebPage, mermaid: str) -> Iterator[str]:
    """The styles and scripts that only some pages need."""

    def script(address: str, data: dict[str, str]) -> str:
        attributes = {"defer": "", "src": url(page.address, address)} | data
        return f"{start_tag('script', attributes)}</script>"

    if page.is_view:
        yield start_tag("link", {"rel": "stylesheet", "href": url(page.address, _VIEW_STYLE)})
    yield from (script(address, {}) for address in page.scripts)
    if mermaid == MERMAID and DIAGRAM in page.html:
        yield script(_DIAGRAMS, {"data-source": MERMAID, "data-hash": MERMAID_HASH})
    elif mermaid and DIAGRAM in page.html:
        yield script(_DIAGRAMS, {"data-source": url(page.address, mermaid)})


def published(folder: str | Path) -> View:
    return View(open_settled(folder), Audience.PUBLIC)


def _read(folder: str) -> Website:
    site = despite_damage(lambda: assemble(published(folder)))
    for page in site.left_out:
        if page.unreadable:
            get_plugin_logger("mem").warning("%s is left out: %s", page.path, page.unreadable)
    return site


def _set_theme(config: MkDocsConfig, settings: Settings) -> None:
    if config.theme.name != "material":
        config.theme = Theme("material")
    theme = config.theme
    theme.update(settings.theme)
    theme.dirs.insert(1 if theme.custom_dir else 0, str(_TEMPLATES))
    if theme["font"] == Theme("material")["font"]:
        theme["font"] = False  # nobody asked for them, and they would come from Google
    features = [*(theme.get("features") or _FEATURES), *settings.features, *_ALWAYS]
    # A page's own scripts expect to run once, when it loads.
    theme["features"] = [name for name in features if not name.startswith("navigation.instant")]
    theme["palette"] = theme.get("palette") or [mode | settings.colours for mode in _PALETTE]
    language = f"partials/languages/{theme['language']}.html"
    if not any(Path(folder, language).is_file() for folder in theme.dirs):
        message = f"the site's theme has no language `{theme['language']}`"
        raise MemError("bad-config", message, "set `site.mkdocs.theme.language` to one like `de`")


def _mkdocs_name(address: str) -> str:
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


def _own_nav(site: Website, own: Any) -> list[Any]:
    names = {page.path: _mkdocs_name(page.address) for page in site.pages if page.path}
    views = [{escape(view.title): _mkdocs_name(view.address)} for view in site.navigation.views()]
    return [*(_pruned(own, names) or ()), *([{"Views": views}] if views else [])]


def _pruned(item: Any, names: dict[str, str]) -> Any:
    """A project's own `nav`, less the entries and sections that lead to no published page."""
    if isinstance(item, dict):
        return {title: to for title, child in item.items() if (to := _pruned(child, names))}
    if isinstance(item, list):
        return [kept for child in item if (kept := _pruned(child, names))]
    return item if is_url(item) or item.startswith("/") else names.get(posixpath.normpath(item))
