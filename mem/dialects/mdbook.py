"""mdBook."""

import posixpath
import re
from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any
from urllib.parse import unquote

from mem.base.patterns import regex
from mem.base.trees import Tree
from mem.dialects.masking import add_dashless_anchors, add_include, footnote_labels
from mem.dialects.publication import Publication, folder_at, setting, settings_in, text_of
from mem.markdown.constructs import Construct
from mem.markdown.dialect import Dialect
from mem.markdown.document import Document

# Preprocessors that add no page, and no anchor that we do not know of. Any other may.
_PLAIN_PREPROCESSORS = regex(
    r"links|index|admonish|alerts|callouts|mermaid|katex|toc|svgbob|plantuml|graphviz|d2|tabs"
    r"|emojicodes|open-on-gh|last-changed|linkcheck2?|pagetoc|gettext|embedify|yml-header"
)
_ALWAYS_BUILT = ("/index.html", "/print.html", "/toc.html", "/404.html", "/favicon.*")
_CHAPTER = regex(r"\]\(<?(?P<path>[^()<>#\n]+)")
# `{{#include ../a.rs:2:10}}`. It works in code too, unless a backslash stands before it.
_INCLUDE = regex(
    r"(?<!\\)\{\{\s*#(?:include|rustdoc_include|playground|playpen)\s+(?P<path>[^\s:{}]++)"
    r"(?::(?P<lines>\d*:\d*+|\d++)|:(?P<part>[\w-]++))?[^{}]*\}\}"
)
_HEADING_ATTRIBUTES = regex(r"\{[^{}]*\}$")
_HEADING_ID = regex(r"\{(?:[^{}#]{0,100} )?#([^\s{}]+)[^{}]{0,200}\}$")  # `{.wide #id}`


def read(tree: Tree, config: str) -> Iterator[Publication]:
    data = settings_in(tree, config)
    root = folder_at(config, setting(data, "book.src", str, "src"))
    summary = text_of(tree, f"{root}SUMMARY.md")
    if not summary:
        return
    chapters = [
        posixpath.normpath(unquote(found["path"].strip())) for found in _CHAPTER.finditer(summary)
    ]
    is_plain = all(map(_PLAIN_PREPROCESSORS.fullmatch, setting(data, "preprocessor", dict)))
    redirects = [old.partition("#") for old in setting(data, "output.html.redirect", dict)]
    made = [
        *_ALWAYS_BUILT,
        *(f"/{page.lstrip('/')}" for page, _, _ in redirects),
        *(f"/{page.lstrip('/').removesuffix('.html')}.md" for page, _, _ in redirects),
        # A link to `index.md` becomes one to `index.html`, which a README supplies.
        *(f"/{_as_index(path)}.md" for path in chapters if f"{_as_index(path)}.md" != path),
    ]
    yield Publication(
        tool="mdbook",
        root=root,
        config=f"{root}SUMMARY.md",
        base=f"/{setting(data, 'output.html.site-url', str).strip('/')}/".replace("//", "/"),
        navigation=[root + path for path in chapters],
        is_navigation_complete=is_plain,
        made=made if is_plain else ["*"],
        options={
            "is_plain": is_plain,
            "redirected": [name for _, _, name in redirects if name],
            "is_base_unknown": True,  # books often lie beside an API's reference
        },
    )


def _as_index(path: str) -> str:
    return re.sub(r"(?i)(?:^|(?<=/))readme$", "index", posixpath.splitext(path)[0])


def addresses(publication: Publication, path: str, fields: Mapping[str, list[str]]) -> list[str]:
    return [f"{_as_index(path)}.html"]


def dialect(publication: Publication) -> Dialect:
    annotate = partial(_annotate, publication.options)
    return Dialect(annotate=annotate, constructs=_constructs, slug=_slug, explicit_id=_HEADING_ID)


def _constructs(body: str) -> Iterator[Construct]:
    for found in _INCLUDE.finditer(body):
        lines = found["lines"] or ""
        if lines.isdigit():  # that line alone
            lines = f"{lines}:{lines}"
        options = {"part": found["part"] or "", "lines": lines, "in_code": "yes"}
        yield Construct("include", *found.span(), name=found["path"], options=options)


def _slug(heading: str) -> str:
    text = _HEADING_ATTRIBUTES.sub("", heading).strip().lower()
    return re.sub(r"\s", "-", re.sub(r"[^\w\s-]", "", text))


def _annotate(options: Mapping[str, Any], document: Document) -> None:
    text = document.text
    for found in _INCLUDE.finditer(text):
        add_include(document, found)
    add_dashless_anchors(document, _slug)
    document.ids += options.get("redirected", ())
    document.ids += (f"footnote-{label}" for label in footnote_labels(text))
    # Which marks are letters to mdBook differs by script, and Python cannot tell.
    has_marks = any(re.search("[\u0900-\u0eff]", heading.text) for heading in document.headings)
    is_plain = options.get("is_plain", True) and "```admonish" not in text
    document.has_unknown_anchors = has_marks or not is_plain
