"""The HTML that a page may hold: about what GitHub allows."""

from html import escape, unescape

import nh3

from mem.base.patterns import regex
from mem.markdown.vocabulary import HTML_ELEMENTS

# fmt: off
_ATTRIBUTES = {
    "align", "alt", "colspan", "dir", "height", "id", "lang", "open", "rowspan", "start", "title",
    "width",
}
# Only we write these: an author's own tags are limited to `HTML_ELEMENTS`.
_MATH_ELEMENTS = {
    "math", "menclose", "mfrac", "mi", "mmultiscripts", "mn", "mo", "mover", "mpadded", "mphantom",
    "mprescripts", "mroot", "mrow", "mspace", "msqrt", "mstyle", "msub", "msubsup", "msup",
    "mtable", "mtd", "mtext", "mtr", "munder", "munderover",
}
MATH_ATTRIBUTES = {
    "accent", "accentunder", "columnalign", "depth", "display", "displaystyle", "fence", "form",
    "height", "largeop", "linethickness", "lspace", "mathcolor", "mathsize", "mathvariant",
    "maxsize", "minsize", "movablelimits", "notation", "rspace", "scriptlevel", "stretchy",
    "voffset", "width",
}
# Those of the theme's classes that are meant for authors.
_CLASSES = {
    "card", "cards", "dark-only", "grid", "lg", "light-only", "md-button",
    "md-button--primary", "middle",
}
# fmt: on
# `alt="a b"`, `alt='a b'`, `width=80` or `open`
_ATTRIBUTE = regex(r"""([^\s/="']+)(?:\s*=\s*(?:"([^"]*)"|'([^']*)'|(\S+)))?""")
# The theme finds its settings and switches by these ids; a page must not stand in for them.
_THEME_ID = regex(r"__(?:config|consent|drawer|search|toc|nav_[\d_]+|palette_\d+)")


def attributes_of(source: str) -> dict[str, str]:
    pairs = reversed(_ATTRIBUTE.findall(source))  # of two with one name, the first counts
    return {name.lower(): unescape("".join(value)) for name, *value in pairs}


def harmless(attributes: dict[str, str]) -> dict[str, str]:
    """Those that an author may set as they are."""
    kept = {name: value for name, value in attributes.items() if name in _ATTRIBUTES}
    if classes := [name for name in attributes.get("class", "").split() if name in _CLASSES]:
        kept["class"] = " ".join(classes)
    return kept


def start_tag(name: str, attributes: dict[str, str]) -> str:
    pairs = "".join(f' {key}="{escape(value)}"' for key, value in attributes.items())
    return f"<{name}{pairs}>"


def place(anchor: str) -> str:
    """Nothing but a place to link to."""
    return start_tag("span", {"id": anchor}) + "</span>"


def _vet(tag: str, attribute: str, value: str) -> str | None:
    reserved = attribute == "id" and _THEME_ID.fullmatch(value)
    document = attribute == "href" and value.lstrip().lower().startswith("data:")
    return None if reserved or document else value


# Balances the tags, and has the last word on what they may carry.
clean = nh3.Cleaner(
    tags={*HTML_ELEMENTS, *_MATH_ELEMENTS, "aside", "input", "label", "path", "svg"},
    attributes={
        "*": _ATTRIBUTES | {"class"},
        "a": {"href"},
        "div": {"data-tabs"},
        "img": {"src"},
        "input": {"aria-label", "checked", "disabled", "name", "type"},
        "label": {"for"},
        "path": {"d", "fill-rule"},
        "span": {"data-linenos", "tabindex"},
        "table": {"tabindex"},
        "svg": {"viewBox"},
        **dict.fromkeys(_MATH_ELEMENTS, MATH_ATTRIBUTES),
    },
    attribute_filter=_vet,
    url_schemes={"http", "https", "ftp", "mailto", "tel", "data"},
    link_rel=None,
).clean


# Cleaned HTML is balanced, and quotes every attribute.
TAG = regex(r'<(/?)(\w+)(?: [^\s=]+="[^"]*")*>')
