"""MkDocs, with Python-Markdown and the extensions that Material's users turn on."""

import posixpath
import re
import unicodedata
from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

from mem.base.patterns import regex
from mem.base.trees import Tree
from mem.dialects import attributes, python_markdown
from mem.dialects.masking import add_include, footnote_labels, outside_code
from mem.dialects.publication import Publication, folder_at, setting, settings_in, text_of
from mem.markdown import anchors
from mem.markdown.dialect import Dialect
from mem.markdown.document import Document

# Plugins that add no page. Any other may, and so may a hook.
_PLAIN_PLUGINS = regex(
    r"search|offline|privacy|social|optimize|typeset|meta|info|minify.*|glightbox|git-.*|redirects"
    r"|mkdocstrings|autorefs|macros|markdown-exec|include-markdown|mermaid2|awesome-.*|exclude.*"
    r"|section-index|literate-nav|markdownextradata|table-reader|open-in-new-tab|llmstxt|mike|mem"
)
_OWN_NAVIGATION = ("awesome-pages", "awesome-nav", "literate-nav", "blog", "i18n", "monorepo")
# All of a URL but its path. `urlsplit` would refuse a placeholder: `https://[name].github.io/a/`
_AROUND_PATH = regex(r"^(?:\w+:)?//[^/?#]*|[?#].*")
_THEME_FILES = ("/img/favicon.ico", "/assets/javascripts/", "/assets/stylesheets/", "/sitemap.xml")

# `::: package.module`, a template's tag, a block of snippets, code whose output is pasted in
_GENERATED = regex(r"""(?m)^[ \t]*(?::::+ ?[\w.]|\{[{%]|-+8<-+(?:\s*$| ["']http)|<!-- *md:)""")
_EXECUTED = regex(r"""(?m)^[ \t]*`{3,}+.*\bexec=""")
_ATTRIBUTE_ID = regex(r"""\{:?[^{}\n#]{0,100}?(?:(?<![^ {:])#|\bid=["']?)(?P<id>[^\s{}"']+)""")
_HEADING_ID = regex(r"""\{:?(?:[^{}#]{0,100} )? ?#([^\s{}]+)[^{}]{0,200}\}$""")
_HEADING_ATTRIBUTES = regex(r"(?<! ) +\{:? *[.\w][^{}]*\}$")
_TIGHT_HEADING = regex(r"(?m)^#{1,6}(?P<text>[^#\s!][^\n]*)")  # it needs no space after `#`
_ICON = regex(r":[a-z0-9_+-]+:")


def read(tree: Tree, config: str) -> Iterator[Publication]:
    data = settings(tree, config)
    if "site_name" not in data and "docs_dir" not in data:
        return
    root = folder_at(config, setting(data, "docs_dir", str, "docs"))
    plugins = _by_name(data.get("plugins"))
    extensions = _by_name(data.get("markdown_extensions"))
    is_plain = all(map(_PLAIN_PLUGINS.fullmatch, plugins)) and not data.get("hooks")
    redirected = setting(plugins, "redirects.redirect_maps", dict)
    snippets = setting(extensions.get("pymdownx.snippets"), "base_path", object, ".")
    bases = snippets if isinstance(snippets, list) else [snippets]
    navigation = [root + posixpath.normpath(path) for path in _listed(data.get("nav"))]
    is_written_out = all(path.endswith(".md") for path in navigation)
    if "mkdocstrings" in plugins or "autorefs" in plugins:
        extensions["autorefs"] = None
    yield Publication(
        tool="mkdocs",
        root=root,
        config=config,
        base=_AROUND_PATH.sub("", setting(data, "site_url", str)).rstrip("/") + "/",
        static=[folder_at(config, setting(data, "theme.custom_dir", str, "overrides"))],
        includes=[root, *(folder_at(config, str(base)) for base in (*bases, "."))],
        navigation=navigation,
        is_navigation_complete=bool(navigation)
        and is_written_out
        and not any(name in plugins for name in _OWN_NAVIGATION),
        unlisted=[
            line.strip()
            for key in ("not_in_nav", "exclude_docs", "draft_docs")
            for line in setting(data, key, str).splitlines()
        ],
        made=[*_THEME_FILES, *(f"/{old.removesuffix('.md')}*" for old in redirected)]
        if is_plain
        else ["*"],
        options={
            "directory_urls": data.get("use_directory_urls") not in (False, "false", "False", "no"),
            "separator": setting(extensions, "toc.separator", str, "-"),
            "slug": _slug_style(tree, config, plugins),
            "icons": "pymdownx.emoji" in extensions,
            "extensions": sorted(extensions),
            "is_built_by_mem": "mem" in plugins,
        },
    )


def settings(tree: Tree, config: str, depth: int = 0) -> dict[str, Any]:
    data = settings_in(tree, config)
    if isinstance(parent := data.get("INHERIT"), str) and depth < 5:
        return settings(tree, folder_at(config, parent).rstrip("/"), depth + 1) | data
    return data


def _by_name(listed: Any) -> dict[str, Any]:
    """Plugins and extensions come as a mapping, or as a list of names and mappings."""
    entries = listed if isinstance(listed, list) else [listed]
    return {
        str(name).removeprefix("material/").removeprefix("markdown.extensions."): options
        for entry in entries
        if entry
        for name, options in (entry if isinstance(entry, dict) else {str(entry): None}).items()
    }


def _listed(nav: Any) -> Iterator[str]:
    if isinstance(nav, dict | list):
        for child in nav.values() if isinstance(nav, dict) else nav:
            yield from _listed(child)
    elif isinstance(nav, str) and "://" not in nav and not nav.startswith("/"):
        yield nav.partition("#")[0]


def _slug_style(tree: Tree, config: str, plugins: Mapping[str, Any]) -> str:
    """The function is named by a YAML tag, which our reader leaves out."""
    named = re.search(r"(?m)^[^#\n]*\bslugify:(.*)", text_of(tree, config))
    if "mem" in plugins or (named and "pymdownx" in named[1]):
        return "github"
    if named:
        return "unicode" if "slugify_unicode" in named[1] else "unknown"
    return "ascii"


def addresses(publication: Publication, path: str, fields: Mapping[str, list[str]]) -> list[str]:
    page = re.sub(r"(?i)(?:^|(?<=/))readme$", "index", posixpath.splitext(path)[0])
    if not publication.options.get("directory_urls", True):
        return [f"{page}.html"]
    return [page.removesuffix("index") if posixpath.basename(page) == "index" else f"{page}/"]


def dialect(publication: Publication) -> Dialect:
    return Dialect(
        mask=python_markdown.mask,
        constructs=partial(python_markdown.constructs, publication.options.get("extensions", ())),
        annotate=partial(_annotate, publication.options),
        slug=partial(_slug, publication.options),
        repeat="_",
        explicit_id=_HEADING_ID,
    )


def _slug(options: Mapping[str, Any], heading: str) -> str:
    text = _HEADING_ATTRIBUTES.sub("", heading)
    text = _ICON.sub("", text) if options.get("icons") else text
    if options.get("slug") == "github":
        return anchors.slug(text.strip())
    if options.get("slug") != "unicode":
        text = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode()
    separator = options.get("separator", "-")
    words = re.sub(r"[^\w\s-]", "", text).strip().lower()
    return re.sub(rf"[{re.escape(separator)}\s]+", lambda _: separator, words)


def _annotate(options: Mapping[str, Any], document: Document) -> None:
    text = document.text
    attributes.drop_from_headings(document)
    for found in python_markdown.INCLUDE.finditer(text):
        if found["path"].endswith(".md") and not document.in_code(found.start("path")):
            add_include(document, found)
    document.ids += (found["id"] for found in outside_code(_ATTRIBUTE_ID, text))
    document.ids += (_slug(options, found["text"]) for found in outside_code(_TIGHT_HEADING, text))
    document.ids += (
        name for label in footnote_labels(text) for name in (f"fn:{label}", f"fnref:{label}")
    )
    if "autorefs" in options.get("extensions", ()):
        starts = {reference.start for reference in python_markdown.references(text)}
        document.undefined = [each for each in document.undefined if each.start not in starts]
    is_generated = any(outside_code(_GENERATED, text)) or bool(_EXECUTED.search(text))
    document.has_unknown_anchors = is_generated or options.get("slug") == "unknown"
