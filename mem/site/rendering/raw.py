"""An author's HTML. Every tag is written anew, or else shown as the text that it is."""

import re
from collections import Counter
from collections.abc import Iterable
from html import escape

from mem.base.patterns import regex
from mem.markdown.parser import HTML_COMMENT, html_heading_anchors
from mem.markdown.vocabulary import HTML_ELEMENTS
from mem.site.clean import attributes_of, harmless, place, start_tag
from mem.site.links import PageLinks

# `<a href="x">`, `</a>`, or a `<` that starts no tag
_RAW_TAG = regex(
    r"""<(?P<closes>/?) (?P<name>[a-zA-Z][a-zA-Z0-9-]*)
        (?P<attributes>[\s/](?:[^<>"']|"[^"]*"|'[^']*')*)? > | <""",
    re.VERBOSE,
)
_VOID = ("br", "hr", "img", "wbr")
_ENDED_BY_THE_NEXT = ("p", "li", "dt", "dd", "tr", "td", "th")
MAX_OPEN_TAGS = 500  # of one name; the cleaner looks through all that are open at each further tag


class RawHtml:
    def __init__(self, links: PageLinks, markdown: str, anchors: Iterable[str]) -> None:
        """`anchors` are those of the page's Markdown headings."""
        self._links = links
        self._anchors = set(anchors)
        self._closed = {name.lower() for name in re.findall(r"</(\w+)", markdown)}
        self._dark_source = ""  # of the `picture` that is open
        self._open: Counter[str] = Counter()
        self.in_link = False

    def written(self, html: str, inline: bool) -> str:
        return _RAW_TAG.sub(lambda tag: self._tag(tag, inline), HTML_COMMENT.sub("", html))

    def _tag(self, found: re.Match[str], inline: bool) -> str:
        name, given = (found["name"] or "").lower(), attributes_of(found["attributes"] or "")
        if name == "source" and "picture" in self._closed:
            if "dark" in given.get("media", ""):
                self._dark_source = "".join(given.get("srcset", "").replace(",", " ").split()[:1])
            return ""  # the picture's `img` stands in
        # In `Map<S, B>` and `--from <table>`, a tag's name is there by chance.
        by_chance = inline and not given and name not in self._closed and name not in _VOID
        if name not in HTML_ELEMENTS or by_chance:
            return escape(found[0])
        if name == "a":
            self.in_link = not found["closes"] and "href" in given
        if found["closes"]:
            self._open[name] = max(self._open[name] - 1, 0)
            return f"</{name}>"
        if name not in ("a", *_VOID, *_ENDED_BY_THE_NEXT):
            if self._open[name] == MAX_OPEN_TAGS:
                return ""
            self._open[name] += 1
        attributes = harmless(given)
        if name == "img":
            return self._image(given.get("src", ""), attributes)
        if name != "a":
            return self._places(found, given.get("id", "")) + start_tag(name, attributes)
        named = place(given["name"]) if "name" in given else ""
        if self.in_link:
            return named + self._links.anchor("html", given["href"], attributes)
        return named + start_tag("a", attributes) + "</a>"

    def _places(self, tag: re.Match[str], own_id: str) -> str:
        """For a heading, so that a link which works on GitHub works here."""
        anchors = set(html_heading_anchors(tag.string, tag.start())) - self._anchors - {own_id}
        self._anchors |= anchors
        return "".join(map(place, sorted(anchors)))

    def _image(self, source: str, attributes: dict[str, str]) -> str:
        sources = [source]
        if self._dark_source:  # the site's own switch decides, and not the system's setting
            sources = [f"{source}#only-light", f"{self._dark_source}#only-dark"]
            self._dark_source = ""
        return "".join(self._links.image("html", one, self.in_link, attributes) for one in sources)
