"""The HTML that a page may hold: about what GitHub allows."""

import re
from html import escape, unescape

import nh3

from mem.markdown.vocabulary import HTML_ELEMENTS

# fmt: off
_ATTRIBUTES = {
    "align", "alt", "colspan", "dir", "height", "id", "lang", "open", "rowspan", "start", "title",
    "width",
}
# fmt: on
_BOX = {"checked", "disabled"}
# `alt="a b"`, `alt='a b'`, `width=80` or `open`
_ATTRIBUTE = re.compile(r"""([^\s/="']+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S+)))?""")
# The theme finds its settings and switches by these ids; a page must not stand in for them.
_THEME_ID = re.compile(r"__(?:config|consent|drawer|search|toc|nav_[\d_]+|palette_\d+)")


def attributes_of(source: str) -> dict[str, str]:
    pairs = reversed(_ATTRIBUTE.findall(source))  # of two with one name, the first counts
    return {name.lower(): unescape("".join(value)) for name, *value in pairs}


def harmless(attributes: dict[str, str]) -> dict[str, str]:
    """Those that an author may set as they are."""
    return {name: value for name, value in attributes.items() if name in _ATTRIBUTES}


def start_tag(name: str, attributes: dict[str, str]) -> str:
    pairs = "".join(f' {key}="{escape(value)}"' for key, value in attributes.items())
    return f"<{name}{pairs}>"


def _vet(tag: str, attribute: str, value: str) -> str | None:
    reserved = attribute == "id" and _THEME_ID.fullmatch(value)
    document = attribute == "href" and value.lstrip().lower().startswith("data:")
    return None if reserved or document else value


# Balances the tags, and has the last word on what they may carry.
clean = nh3.Cleaner(
    tags={*HTML_ELEMENTS, "aside", "input"},
    attributes={"*": _ATTRIBUTES | {"class"}, "a": {"href"}, "img": {"src"}, "input": _BOX},
    set_tag_attribute_values={"input": {"type": "checkbox"}},
    attribute_filter=_vet,
    url_schemes={"http", "https", "ftp", "mailto", "tel", "data"},
    link_rel=None,
).clean


# Cleaned HTML is balanced, and quotes every attribute.
TAG = re.compile(r'<(/?)(\w+)(?: [^\s=]+="[^"]*")*>')
