"""What the site calls itself, each page and each folder. All of it is plain text."""

import posixpath
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from mem.audience.view import View
from mem.base.patterns import regex
from mem.dialects.menus import MenuEntry
from mem.dialects.publication import setting, settings_in
from mem.kb.layout import stem
from mem.kb.page import Page
from mem.markdown.fields import read_fields
from mem.site.rendering.emoji import with_emoji_only
from mem.site.text import printable

_CATEGORY_FILES = ("_category_.json", "_category_.yml", "_category_.yaml")  # Docusaurus's
# Between the words of `release-notes`, but not within `2026-03-02`
_GAP = regex(r"(?<!\d)[-_]+|[-_]+(?!\d)")
_INITIALS = regex(r"(?i)\b(?:adr|api|ci|cli|faq|rfc|sdk|ui)(?=s?\b)")


def site_name(kb: View) -> str:
    name = kb.config["site.name"] or kb.config.stated.get("project_id") or kb.tree.root.name
    return printable(str(name))


def titles(
    kb: View, pages: Mapping[str, Page], folders: Iterable[str], menu: list[MenuEntry]
) -> dict[str, str]:
    """By path. A page that states no title takes its label in `menu`, or else its name."""
    stated = {path: page.title for path, page in pages.items() if _states_title(kb, page)}
    found = {}
    for folder in folders:
        found[folder] = (
            label(kb, setting(category(kb, folder), "label", str))
            or stated.get(f"{folder}/_index.md")  # Hugo's
            or _from_name(posixpath.basename(folder))
        )
    found[kb.prefix.rstrip("/")] = site_name(kb)
    labels = dict(reversed(list(_labels(menu))))
    for path in pages:
        folder = posixpath.dirname(path)
        if title := stated.get(path) or label(kb, labels.get(path, "")):
            found[path] = title
        elif path == kb.links.index_of(folder):
            found[path] = found[folder]
        else:
            name = setting(kb.pages.document(path).frontmatter.data, "name", str)
            found[path] = _from_name(" ".join(name.split()) or stem(path))
    return {path: as_title(title) for path, title in found.items()}


def as_title(text: str) -> str:
    return with_emoji_only(printable(text)).strip() or printable(text)


def label(kb: View, text: str) -> str:
    """A title from a tool's config, which nothing has masked as it has the pages."""
    return text and as_title(kb.told(text))


def category(kb: View, folder: str) -> dict[str, Any]:
    """The settings that a folder has in a file of its own."""
    for name in _CATEGORY_FILES:
        if f"{folder}/{name}" in kb.tree.files:
            return settings_in(kb.tree, f"{folder}/{name}")
    return {}


def _states_title(kb: View, page: Page) -> bool:
    if page.title != " ".join(stem(page.path).split()):
        return True
    has_heading = any(first.level == 1 and first.text for first in page.headings[:1])
    field = read_fields(kb.pages.document(page.path)).get("title")
    return has_heading or bool(field and field.text)


def _labels(entries: list[MenuEntry]) -> Iterator[tuple[str, str]]:
    for title, path, children in entries:
        if title and path:
            yield path, title
        yield from _labels(children)


def _from_name(name: str) -> str:
    """`release-notes` is `Release notes`. A name with spaces was written to be read."""
    words = name if " " in name else _GAP.sub(" ", name).strip() or name
    if not words.islower():
        return words
    return _INITIALS.sub(lambda initials: initials[0].upper(), words.capitalize())
