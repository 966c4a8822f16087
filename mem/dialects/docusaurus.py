"""Docusaurus. One site has several publications: docs in each version, a blog, pages, locales."""

import posixpath
import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from mem.base.patterns import regex
from mem.base.trees import Tree, is_document
from mem.dialects import components, mdx
from mem.dialects.generated import ANY_ADDRESS, ignored_addresses, literal
from mem.dialects.javascript import COMPUTED, SPREAD, exported, is_plain, within
from mem.dialects.publication import Publication, folder_at, setting, text_of
from mem.markdown.dialect import Dialect

# For each content plugin, its folder and its address unless the config says otherwise.
_DEFAULTS = {"docs": ("docs", "docs"), "blog": ("blog", "blog"), "pages": ("src/pages", "")}
_CONTENT_PLUGIN = regex(r"(?:@docusaurus/plugin-)?content-(docs|blog|pages)")
_CLASSIC = regex(r"(?:@docusaurus/preset-)?classic")
# Plugins and themes that add no page. Any other may.
_PLAIN_PLUGIN = regex(
    r"search|lunr|mermaid|sass|less|tailwind|image|zoom|google|gtag|analytics|plausible|posthog"
    r"|matomo|umami|sitemap|pwa|codeblock|svgr|llms|rsdoctor|theme-classic|client-redirects"
)
_SLUG_PLUGIN = regex(r"(?i)slug|heading|anchor")
_LISTINGS = {
    "docs": ("category", "tags"),
    "blog": ("tags", "page", "archive", "authors", "rss.xml", "atom.xml", "feed.json"),
    "pages": (),
}
_NUMBER_PREFIX = regex(r"^(?!\d+[-_.]\d)\d+\s*[-_.]+\s*(?=[^-_.\s])")  # `01-`, but no `1.2-`
_DATED = regex(r"(?P<folder>.*)(?P<date>\d{4}[-/]\d\d?[-/]\d\d?)[-/]?(?P<text>.*)")
_HEADING_ID = regex(r"\{#([^{}]+)\}$")


class _Content(NamedTuple):
    """A folder that a content plugin publishes."""

    kind: str
    root: str
    route: str  # empty, or ending in `/`
    translated: str  # its folder within a locale's
    sidebars: Any
    options: dict[str, Any]


def read(tree: Tree, config: str) -> Iterator[Publication]:
    data = exported(tree, config)
    if not isinstance(data, dict):
        data = {SPREAD: COMPUTED}
    site = folder_at(config, ".")
    contents = [each for plugin in _plugins(data) for each in _contents(tree, config, *plugin)]
    locales = sorted({f.split("/")[-1] for f in tree.folders if _parent(f) == f"{site}i18n"})
    made = [f"/{literal(locale)}" for locale in locales] + _made(tree, data, contents)
    static = setting(data, "staticDirectories", list, ["static"])
    base = setting(data, "baseUrl", str, "/").rstrip("/") + "/"
    has_own_slugs = bool(_SLUG_PLUGIN.search(" ".join(_imports(tree, config))))
    for content in contents:
        listed = _listed(tree, content)
        publication = Publication(
            tool="docusaurus",
            root=content.root,
            config=config,
            base=base,
            static=[folder_at(config, folder) for folder in static if isinstance(folder, str)],
            aliases=[("@site/", site), *_file_bases(content.root, site)],
            navigation=listed or [],
            is_navigation_complete=bool(listed),
            unlisted=["_*"],
            made=made,
            options={
                "kind": content.kind,
                "route": content.route,
                "slash": setting(data, "trailingSlash", bool, ""),
                "numbers": content.options.get("numberPrefixParser") is not False,
                "own_slugs": has_own_slugs,
            },
        )
        if not content.root or content.root.rstrip("/") in tree.folders:
            yield publication
        for locale in locales:
            root = f"{site}i18n/{locale}/{content.translated}/"
            if root.rstrip("/") in tree.folders:
                yield publication._replace(
                    root=root,
                    base=f"{base}{locale}/",
                    aliases=[("@site/", site), *_file_bases(root, content.root, site)],
                    is_navigation_complete=False,
                    are_files_addresses=True,  # a page that is not translated is served too
                )


def _parent(path: str) -> str:
    return path.rpartition("/")[0]


def _imports(tree: Tree, config: str) -> list[str]:
    return re.findall(r"""(?:from|require\(|import\()\s*['"]([^'"]+)""", text_of(tree, config))


def _file_bases(*folders: str) -> list[tuple[str, str]]:
    """A link to a Markdown file may start at any of these, with a slash or without."""
    return [(start, folder) for start in ("/", "") for folder in folders]


def _named(data: dict[str, Any], *keys: str) -> Iterator[tuple[str, Any]]:
    """Presets, plugins and themes, with their options. One that is computed has no name."""
    for key in keys:
        entries = data.get(key, [])
        for entry in entries if isinstance(entries, list) else [entries]:
            pair: list[Any] = [*entry, {}, {}] if isinstance(entry, list) else [entry, {}]
            name, options = pair[:2]
            if name not in (None, False):
                yield name if isinstance(name, str) else "", options


def _plugins(data: dict[str, Any]) -> Iterator[tuple[str, dict[str, Any]]]:
    """The content plugins. A preset that we do not know is taken to have the classic one's."""
    found = [
        (content[1], options)
        for name, options in _named(data, "plugins")
        if (content := _CONTENT_PLUGIN.fullmatch(name))
    ]
    presets = [options for _, options in _named(data, "presets")]
    for preset in presets or ([] if found else [{}]):
        for kind in _DEFAULTS:
            found.append((kind, preset.get(kind, {}) if isinstance(preset, dict) else COMPUTED))
    for kind, options in found:
        if options is not False:
            yield kind, options if isinstance(options, dict) else {SPREAD: COMPUTED}


def _contents(tree: Tree, config: str, kind: str, options: dict[str, Any]) -> Iterator[_Content]:
    folder, address = _DEFAULTS[kind]
    root = folder_at(config, setting(options, "path", str, folder))
    route = _route(setting(options, "routeBasePath", str, address))
    name = setting(options, "id", str, "default")
    translated = f"docusaurus-plugin-content-{kind}" + f"-{name}".removesuffix("-default")
    if kind != "docs":
        yield _Content(kind, root, route, translated, None, options)
        return
    prefix = folder_at(config, ".") + f"{name}_".removeprefix("default_")
    released = exported(tree, f"{prefix}versions.json")
    if not isinstance(released, list) or options.get("disableVersioning") is True:
        released = []
    versions = [*(version for version in released if isinstance(version, str)), "current"]
    last = setting(options, "lastVersion", str, versions[0])
    for version in versions:
        step, place = version, f"version-{version}"
        folder = f"{prefix}versioned_docs/{place}/"
        sidebars = f"{prefix}versioned_sidebars/{place}-sidebars.json"
        if version == "current":
            step, place, folder = "next", "current", root
            sidebars = folder_at(config, setting(options, "sidebarPath", str)).rstrip("/")
        own = setting(options, "versions", dict).get(version)
        step = setting(own, "path", str, "" if version == last else step)
        yield _Content(
            kind=kind,
            root=folder,
            route=_route(route + step.strip("/")),
            translated=f"{translated}/{place}",
            sidebars=exported(tree, sidebars) if sidebars in tree.files else None,
            options=options,
        )


def _route(typed: str) -> str:
    return f"{typed.strip('/')}/".lstrip("/")


def _is_placed(options: dict[str, Any]) -> bool:
    """Whether a plugin's options tell where its pages are served."""
    keys = (SPREAD, "path", "routeBasePath", "lastVersion", "numberPrefixParser")
    versions = options.get("versions", {})
    if not isinstance(versions, dict) or not is_plain([options.get(key) for key in keys]):
        return False
    return all(isinstance(own, dict) and is_plain(own.get("path")) for own in versions.values())


def _made(tree: Tree, data: dict[str, Any], contents: list[_Content]) -> list[str]:
    plugins = list(_named(data, "plugins", "themes"))
    redirects = [options for name, options in plugins if "client-redirects" in name]
    is_known = (
        is_plain([data.get(SPREAD), data.get("staticDirectories"), redirects])
        and all(_CLASSIC.fullmatch(name) for name, _ in _named(data, "presets"))
        and all(_CONTENT_PLUGIN.fullmatch(n) or _PLAIN_PLUGIN.search(n) for n, _ in plugins)
        and all(_is_placed(content.options) for content in contents)
        and not any(setting(options, "createRedirects", object, "") for options in redirects)
        and "parseFrontMatter" not in setting(data, "markdown", dict)
    )
    if not is_known:
        return list(ANY_ADDRESS)
    exact = [value for value in within(redirects) if isinstance(value, str)]
    made = ["/search", "/sitemap.xml", "/llms*.txt", "/404.html"]
    for content in contents:
        exact += _without_a_document(tree, content)
        for listing in _LISTINGS[content.kind]:
            made += (f"/{literal(content.route)}{listing}{below}" for below in ("", "/**"))
        made += ignored_addresses(tree, content.root, literal(content.route))
        if data.get("baseUrl") is COMPUTED:  # a link may start with it
            below = (path for path in tree.folders if f"{_parent(path)}/" == content.root)
            tops = [content.route] if content.route else map(posixpath.basename, sorted(below))
            made += (f"/*/{literal(top)}" for top in tops)
    # A pattern also matches all that is below it, unless another takes that back.
    patterns = sorted({f"/{literal(address.strip('/'))}" for address in exact} - {"/"})
    return [each for pattern in patterns for each in (pattern, f"!{pattern}/?*")] + made


def _without_a_document(tree: Tree, content: _Content) -> Iterator[str]:
    """The addresses of a blog's front, of pages that are scripts, and of generated indexes."""
    if content.kind == "blog":
        yield content.route
    slugs = [setting(item, "slug", str) for item in within(content.sidebars)]
    for path in (path for path in tree.files if path.startswith(content.root)):
        if content.kind == "pages" and re.search(r"\.[jt]sx?$", path):
            yield content.route + re.sub(r"(?:(?:^|/)index)?\.\w+$", "", path[len(content.root) :])
        elif posixpath.basename(path).startswith("_category_."):
            slugs += re.findall(r"""\bslug["']?\s*:\s*["']?([^\s"',]+)""", text_of(tree, path))
    yield from (content.route + slug.lstrip("/") for slug in slugs if slug)


def _listed(tree: Tree, content: _Content) -> list[str] | None:
    """The pages in the sidebars, and those that say they are not. None unless all are named."""
    values = list(within(content.sidebars))
    if not content.sidebars or COMPUTED in values or "autogenerated" in values:
        return None
    names = {value for value in values if isinstance(value, str)}
    paths = sorted(p for p in tree.files if p.startswith(content.root) and is_document(p))
    texts = {path: text_of(tree, path) for path in paths}
    # A page that another links to by its whole URL can be reached as well.
    by_url = re.compile(rf"https://[\w.-]+/(?:[\w-]+/)??{re.escape(content.route)}([\w/-]*\w)")
    names.update(name for text in texts.values() for name in by_url.findall(text))
    listed = []
    for path, text in texts.items():
        fields = text.partition("\n---")[0] if text.startswith("---") else ""
        page = posixpath.splitext(path.removeprefix(content.root))[0]
        if own := re.search(r"""(?m)^id: *["']?([^"'\r\n]*[^"'\s])""", fields):
            page = posixpath.join(_parent(page), own[1])
        is_apart = re.search(r"(?m)^(?:(?:unlisted|draft): *true|slug: *\W?/\W*$)", fields)
        if is_apart or names & {page, _unnumbered(page)}:
            listed.append(path)
    return listed


def sidebars(tree: Tree, publication: Publication) -> Any:
    data = exported(tree, publication.config)
    plugins = _plugins(data) if isinstance(data, dict) else ()
    contents = (each for plugin in plugins for each in _contents(tree, publication.config, *plugin))
    return next((each.sidebars for each in contents if each.root == publication.root), None)


def ids(path: str, fields: Mapping[str, list[str]]) -> list[str]:
    """What a sidebar may call the page at `path`, from the publication's root."""
    folder, name = posixpath.split(posixpath.splitext(path)[0])
    page = posixpath.join(folder, next(iter(fields.get("id", ())), name))
    return [page, _unnumbered(page)]


def _unnumbered(path: str) -> str:
    return "/".join(_NUMBER_PREFIX.sub("", part) for part in path.split("/"))


def addresses(publication: Publication, path: str, fields: Mapping[str, list[str]]) -> list[str]:
    options = publication.options
    page = posixpath.splitext(path)[0]
    slug = next(iter(fields.get("slug", ())), "")
    if options.get("kind", "docs") == "docs":
        slug = _doc_slug(page, slug, fields, options.get("numbers", True))
    elif not slug:
        slug = re.sub(r"(?:^|(?<=/))index$", "", page)
        if options["kind"] == "blog":
            slug = _post_slug(slug.rstrip("/"))
    address = options.get("route", "docs/") + slug.lstrip("/")
    if options.get("slash") is True:
        return [_route(address)]
    return [address.rstrip("/") if options.get("slash") is False else address]


def _doc_slug(page: str, slug: str, fields: Mapping[str, list[str]], drops_numbers: bool) -> str:
    is_index = posixpath.basename(page).lower() in (
        "index",
        "readme",
        posixpath.basename(_parent(page)).lower(),
    )
    if drops_numbers and fields.get("parse_number_prefixes") not in (["false"], ["False"]):
        page = _unnumbered(page)
    folder, _, name = page.rpartition("/")
    if is_index and not slug:
        return f"{folder}/"
    slug = slug or next(iter(fields.get("id", ())), name)
    address = posixpath.normpath(posixpath.join("/", folder, slug))
    return _route(address) if slug.endswith("/") else address


def _post_slug(page: str) -> str:
    """`2024-05-01-hello` is served at `2024/05/01/hello`."""
    if dated := _DATED.fullmatch(page):
        return f"{dated['date'].replace('-', '/')}/{dated['folder']}{dated['text']}"
    return page


def dialect(publication: Publication) -> Dialect:
    return Dialect(
        mask=mdx.mask,
        annotate=mdx.annotate,
        constructs=components.in_mdx,
        explicit_id=_HEADING_ID,
        are_slugs_known=not publication.options.get("own_slugs"),
    )
