"""How much of a page's text tells of what a link leads to."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator

from mem.base.patterns import regex
from mem.markdown.document import Document, Link, Span

# Each group is named for the link's form, and holds its target.
_TYPED_LINK = regex(
    r"""!?\[\[ (?P<wiki>[^\[\]|\n]+) [^\[\]\n]* \]\]                      # [[page|text]]
      | !?\[ (?:[^\[\]]|\[[^\[\]]{0,99}\]){0,500} \]                      # [text](page.md "title")
        \( <? (?P<markdown>[^()<>"\n]{1,300}?) >? (?:\ \\?["'][^()\n]{0,300})? \)
      | ^[ \t>]* \[[^\[\]\n]+\]: [ \t]* <? (?P<definition>[^\s<>]+) .*    # [text]: page.md
      | <\w+ [^<>]{0,500}? \s(?:href|src)=["'\\]* (?P<html>[^\s"'<>\\]+)  # <a href="page.md">
      | (?P<url>https?://[^\s<>"'`()\[\]]*[\w/])                          # https://host/page.md
    """,
    re.IGNORECASE | re.MULTILINE | re.VERBOSE,
)
_HTML_ENTRY = regex(r"(?is)<(li|tr)\b(?:(?!href|<\1\b).)*\Z")  # open, and with no link yet
_NEAR = 2000  # characters; an element that is left open ends here at the latest


def typed_links(text: str) -> Iterator[tuple[Link, Span]]:
    """All that is written like a link, also in comments, code, HTML and frontmatter."""
    for found in _TYPED_LINK.finditer(text):
        form = str(found.lastgroup)
        yield Link(form, found[form], *found.span(form)), Span(*found.span())


class Extents:
    def __init__(self, document: Document) -> None:
        self._text = document.text
        self._parsed = sorted(Span(whole.start, whole.end) for whole in document.whole_links)
        self._typed = [span for _, span in typed_links(document.text)]
        self._by_target = defaultdict(list)
        for whole in document.whole_links:
            self._by_target[whole.text].append(Span(whole.start, whole.end))

    def whole(self, link: Link) -> Span:
        """The link with its text."""
        if link.form == "html":
            return _element(self._text, link)
        return _around(self._parsed, link) or _around(self._typed, link) or link.span

    def uses(self, target: str) -> list[Span]:
        """Each `[text][name]` whose definition gives this target, and that definition."""
        return self._by_target[target]

    def label(self, link: Link) -> str:
        """What a reader sees of the link, with any markup."""
        span = self.whole(link)
        if link.form == "definition":
            span = next(iter(self.uses(link.target)), span)
        typed = self._text[span.start : span.end]
        if link.form in ("wiki", "embed"):
            return typed.rpartition("|")[2]
        if link.form == "html":
            return re.sub(r"<[^<>]*>", "", typed)
        return re.sub(r"(?s)\][(\[][^\]]*[)\]]\Z", "", typed)


def _around(spans: list[Span], link: Link) -> Span | None:
    """The innermost of the sorted spans that holds the link. Only a few images can lie between."""
    position = bisect_right(spans, link.start, key=lambda span: span.start)
    nearest = reversed(spans[max(position - 10, 0) : position])
    return next((span for span in nearest if link.end <= span.end), None)


def _element(text: str, link: Link) -> Span:
    """The tag and what it encloses; or the list item or table row that it opens."""
    start = text.rfind("<", 0, link.start)
    closings = [r">"]
    if not text[start : start + 4].lower().startswith("<img"):
        closings.insert(0, r"</(?:a|iframe|video|audio)\s*>|\n\s*\n|\Z")
    if entry := _HTML_ENTRY.search(text, max(start - _NEAR, 0), start):
        start = entry.start()
        closings.insert(0, rf"</{entry[1]}>")
    ends = (re.compile(f"(?i){end}").search(text, link.end, link.end + _NEAR) for end in closings)
    return Span(start, next((end.end() for end in ends if end), link.end))
