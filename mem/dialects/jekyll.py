"""Jekyll with kramdown, also as GitHub Pages runs it."""

import posixpath
import re
from collections.abc import Iterator, Mapping
from fnmatch import fnmatchcase
from functools import partial
from typing import Any

from mem.base.patterns import regex
from mem.base.trees import Tree
from mem.dialects import attributes, other
from mem.dialects.masking import (
    add_dashless_anchors,
    add_include,
    blank,
    footnote_labels,
    outside_code,
    replaced,
)
from mem.dialects.publication import Publication, folder_at, setting, settings_in, text_of
from mem.dialects.templating import add_references, as_target, with_whole_definitions
from mem.markdown import anchors
from mem.markdown.dialect import Dialect
from mem.markdown.document import Document

# Hexo and Jupyter Book have a `_config.yml` too.
_OTHER_TOOLS_KEYS = ("source_dir", "public_dir", "new_post_name", "execute", "sphinx", "parse")
_SITE_KEYS = ("source", "permalink", "collections")
_SITE_FOLDERS = ("_layouts", "_posts", "_pages", "_data")
# Plugins that add no page but those in `_ALWAYS_BUILT`. Any other may.
_PLAIN_PLUGINS = regex(
    r"jemoji|github-pages|jekyll-(?:feed|sitemap|seo-tag|redirect-from|relative-links|remote-theme"
    r"|github-metadata|include-cache|optional-front-matter|readme-index|default-layout|gist|avatar"
    r"|titles-from-headings|mentions|paginate|toc|last-modified-at|coffeescript|commonmark.*)"
)
_MAKES_PAGES = regex(r"\b(?:Generator|Hooks|Converter|require)\b")  # unlike a filter or a tag
_ALWAYS_BUILT = ("*.xml", "*.css", "/robots.txt", "/assets/js/", "**/page[0-9]*", "**/page/[0-9]*")
_STYLES = {
    "date": "/:categories/:year/:month/:day/:title:output_ext",
    "pretty": "/:categories/:year/:month/:day/:title/",
    "none": "/:categories/:title:output_ext",
}
_POST = regex(
    r"(?:(?P<above>.*)/)?_posts/(?:.*/)?(?P<year>\d{4})-(?P<month>\d\d?)-(?P<day>\d\d?)-(?P<title>.*)"
)

# `{% link docs/a.md %}`, `{{ site.baseurl }}{% post_url 2020-01-31-hello %}#end`
_REFERENCE = regex(
    r"""(?:\{\{\s*site\.(?:baseurl|url)\s*\}\}/?){0,2}
        \{%-?\s* (?:link|post_url) \s++ (?P<path>[^{}%\n]*[^{}%\s]) \s*-?%\}
        (?P<fragment>\#[^\s)"'>]+)?""",
    re.VERBOSE,
)
# As a link's whole target: `{{ site.baseurl }}/a/`, `{{ "/a/" | relative_url }}`
_ADDRESS = regex(
    r"""(?:(?<=\]\()|(?<=\]:[ ]))
        (?: (?:\{\{\s*site\.(?:baseurl|url)\s*\}\})+ (?=/[^\s{]*(?:[)\s]|\Z))
          | (?P<opening>\{\{\s*["']) (?P<path>/[^\s"']*) ["']\s*\|\s*
            (?:relative_url|absolute_url|prepend:\s*site\.baseurl) \s*\}\} (?=[)\s]) )""",
    re.VERBOSE,
)
_INCLUDE = regex(r"\{%-?\s*include(?:_relative|_cached)?\s+(?P<path>[\w./-]+\.\w+)\s")
_NOT_RUN = regex(r"(?s)\{%-?\s*(?P<tag>raw|comment)\s*-?%\}.*?(?:\{%-?\s*end(?P=tag)\s*-?%\}|\Z)")
_HIGHLIGHT = regex(r"(?m)^(?P<indent>[ \t]*)\{%-?\s*(?:end)?highlight\b[^{}]*\}[ \t\r]*$")
_HTML_BLOCK = regex(r"(?m)^[ \t]*<\w+ (?=[^<>\n]*\bmarkdown=)[^<>\n]*>[ \t\r]*$")
# A tag that may write anchors, or a value that stands for a whole block.
_GENERATED = regex(
    r"""^[ \t]*\{\{(?!\s*site\.(?:base)?url)
      | \{%-?\s*(?!(?:end\w+|link|post_url|highlight|assign|if|unless|else|elsif)\b
                  |include(?:_relative)?\s+\S+\.md\s)\w""",
    re.MULTILINE | re.VERBOSE,
)
_ATTRIBUTE_ID = regex(r"""\{:[^{}\n#]{0,100}?(?:#|\bid=["']?)(?P<id>[^\s{}"']+)""")


def read(tree: Tree, config: str) -> Iterator[Publication]:
    data = settings_in(tree, config)
    if any(key in data for key in _OTHER_TOOLS_KEYS) or "_toc.yml" in _beside(tree, config):
        yield from other.read(tree, config)
        return
    # At the top, a file that only picks a theme leaves the repository a place to read on GitHub.
    is_site = any(key in data for key in _SITE_KEYS) or _beside(tree, config) & {*_SITE_FOLDERS}
    if "/" not in config and not is_site:
        return
    root = folder_at(config, setting(data, "source", str, "."))
    files = [path.removeprefix(root) for path in sorted(tree.files) if path.startswith(root)]
    plugins = [*setting(data, "plugins", list), *setting(data, "gems", list)]
    is_plain = all(_PLAIN_PLUGINS.fullmatch(str(name)) for name in plugins)
    own_plugins = (text_of(tree, root + path) for path in files if path.startswith("_plugins/"))
    is_plain = is_plain and not any(map(_MAKES_PAGES.search, own_plugins))
    base = setting(data, "baseurl", str).strip("/")
    collections_folder = folder_at(root, setting(data, "collections_dir", str, "."))
    publication = Publication(
        tool="jekyll",
        root=root,
        config=config,
        base=f"/{base}/" if base else "/",
        includes=[folder_at(root, setting(data, "includes_dir", str, "_includes"))],
        options={
            "permalink": setting(data, "permalink", str, "date"),
            "collections_folder": collections_folder.removeprefix(root),
            "collections": {
                name: setting(stated, "permalink", str)
                for name, stated in setting(data, "collections", dict).items()
            },
            "defaults": [
                [setting(each, "scope.path", str), setting(each, "scope.type", str), permalink]
                for each in setting(data, "defaults", list)
                if (permalink := setting(each, "values.permalink", str))
            ],
            "is_kramdown": setting(data, "kramdown.input", str).lower() == "kramdown",
            "reference_folders": [collections_folder, f"{collections_folder}_posts/"],
            # GitHub Pages serves a project below its name, unless it has a domain.
            "is_base_unknown": not base and "CNAME" not in files,
        },
    )
    made = [*_ALWAYS_BUILT, *_html_pages(tree, publication, files)] if is_plain else ["*"]
    yield publication._replace(made=made)


def _beside(tree: Tree, config: str) -> set[str]:
    names = ("_toc.yml", *_SITE_FOLDERS)
    paths = {name: folder_at(config, name).rstrip("/") for name in names}
    return {name for name, path in paths.items() if path in tree or tree.has_file(path)}


def _html_pages(tree: Tree, publication: Publication, files: list[str]) -> Iterator[str]:
    """Patterns for the addresses of pages that are not Markdown, and for nothing below them."""
    pages = []
    for path in files:
        if path.endswith(".html") and not re.match(r"_(?:layouts|includes|site)/", path):
            head = text_of(tree, publication.root + path)[:2000]
            stated = re.findall(r"""(?m)^permalink:[ \t]*["']?([^\s"']+)""", head)
            if head.startswith("---"):
                pages += addresses(publication, path, {"permalink": stated})
    for page in sorted({re.sub(r"(?:\.html|/)$", "", page) for page in pages} - {""}):
        literal = re.sub(r"[\\*?\[]", "?", page)
        yield from (f"/{literal}", f"/{literal}.html", f"!/{literal}/?*")


def addresses(publication: Publication, path: str, fields: Mapping[str, list[str]]) -> list[str]:
    options = publication.options
    page = posixpath.splitext(path)[0]
    kind, template, values = _placed(options, page, fields)
    for folder, scope, permalink in options.get("defaults", ()):
        if scope in ("", kind) and fnmatchcase(path, f"{folder.removeprefix('.')}*"):
            template = permalink
    template = next(iter(fields.get("permalink", ())), template)
    filled = re.sub(r":([a-z_]+)", lambda token: values.get(token[1], token[0]), template)
    own = re.sub(r"(?:^|(?<=/))index(?:\.html|/)?$", "", re.sub("/+", "/", filled).lstrip("/"))
    others = [address.lstrip("/") for address in fields.get("redirect_from", ())]
    if posixpath.basename(page).lower() == "readme":  # GitHub Pages makes it the index
        return [page[: -len("readme")], own, *others]
    return [own, *others]


def _placed(
    options: Mapping[str, Any], page: str, fields: Mapping[str, list[str]]
) -> tuple[str, str, dict[str, str]]:
    """The page's collection, the template of its address, and the values for that."""
    style = options.get("permalink", "date")
    style = _STYLES.get(style, style)
    ending = "/" if style.endswith("/") else ":output_ext"
    inside = page.removeprefix(options.get("collections_folder", ""))
    top, _, rest = inside.partition("/")
    folder, name = posixpath.split(page)
    post = _POST.fullmatch(inside)
    title = next(iter(fields.get("slug", ())), post["title"] if post else name)
    values = {
        "output_ext": ".html",
        "basename": name,
        "name": _slugified(name).lower(),
        "title": _slugified(title, keeping=r"._~!$&'()+,;=@"),
        "slug": _slugified(title).lower(),
    }
    if post:
        stated = [*fields.get("categories", ()), *fields.get("category", ())]
        categories = f"{post['above'] or ''}/{'/'.join(' '.join(stated).split())}".lower()
        date = next(iter(fields.get("date", ())), "").split("-")
        year, month, day = date if len(date) == 3 else post.group("year", "month", "day")
        values |= {"year": year, "month": month.zfill(2), "day": day.zfill(2)}
        values |= {"short_year": year[2:], "i_month": month.lstrip("0"), "i_day": day.lstrip("0")}
        template = options.get("collections", {}).get("posts") or style
        return "posts", template, values | {"categories": categories, "collection": "posts"}
    if top.startswith("_") and rest:
        template = options.get("collections", {}).get(top[1:]) or f"/:collection/:path{ending}"
        return top[1:], template, values | {"collection": top[1:], "path": rest, "categories": ""}
    return "pages", f"/:path/:basename{ending}", values | {"path": folder}


def _slugified(text: str, keeping: str = "") -> str:
    return "-".join(re.findall(rf"(?:[^\W_]|[{keeping}\0])+", text))


def dialect(publication: Publication) -> Dialect:
    return Dialect(
        mask=_mask,
        annotate=partial(_annotate, publication.options),
        constructs=attributes.constructs,
    )


def _as_run(text: str) -> str:
    """Without the stretches in which Liquid runs no tag."""
    return _NOT_RUN.sub(lambda found: blank(found[0]), text)


def _mask(body: str) -> str:
    run = _as_run(body)
    body = replaced(
        _NOT_RUN, body, lambda found: found[0] if found["tag"] == "raw" else blank(found[0])
    )
    body = replaced(_HIGHLIGHT, body, lambda found: f"{found['indent']}~~~~")
    body = replaced(_HTML_BLOCK, body, lambda found: "")
    body = replaced(
        _REFERENCE, body, lambda tag: as_target(tag) if run[tag.start()] == "{" else tag[0]
    )
    body = replaced(
        _ADDRESS, body, lambda found: blank(found["opening"] or "") + (found["path"] or "")
    )
    return with_whole_definitions(body)


def _annotate(options: Mapping[str, Any], document: Document) -> None:
    text = _as_run(document.text)
    add_references(document, outside_code(_REFERENCE, text))
    for found in outside_code(_INCLUDE, text):
        if found["path"].endswith(".md"):  # a theme may supply the others
            add_include(document, found)
    add_dashless_anchors(document, anchors.slug)
    if options.get("is_kramdown"):
        document.ids += (_kramdown_slug(heading.text) for heading in document.headings)
    document.ids += (found["id"] for found in outside_code(_ATTRIBUTE_ID, text))
    document.ids += (
        name for label in footnote_labels(text) for name in (f"fn:{label}", f"fnref:{label}")
    )
    if "{:toc}" in text:
        document.ids.append("markdown-toc")
    is_templated = any("{{" in heading.text for heading in document.headings)
    document.has_unknown_anchors = is_templated or any(outside_code(_GENERATED, text))


def _kramdown_slug(heading: str) -> str:
    """By default Jekyll has kramdown make GitHub's anchors. These are its own."""
    return re.sub(r"^[^a-zA-Z]+|[^a-zA-Z0-9 -]", "", heading).replace(" ", "-").lower() or "section"
