"""The one Markdown parser: a page's text becomes blocks, headings and links, with positions."""

import html
import re
from bisect import bisect_right
from collections.abc import Callable, Iterator
from itertools import accumulate
from typing import Any

import pyromark

from mem.base.errors import Unreadable
from mem.base.patterns import regex
from mem.markdown.anchors import Anchors, slug
from mem.markdown.dialect import GITHUB, Dialect
from mem.markdown.document import Block, Document, Heading, Link, Numbered, Snippet
from mem.markdown.frontmatter import read_frontmatter
from mem.markdown.text import spaced_headings, unix_returns

MAX_NESTING = 100
MAX_CODE_SPANS = 20_000
MAX_HEADINGS = 20_000
MAX_LINKS = 25_000
LEAD = "\n.\n\n"  # parsed before part of a page, it keeps a `---` there from being frontmatter

OPTIONS = (
    pyromark.Options.ENABLE_TABLES
    | pyromark.Options.ENABLE_FOOTNOTES
    | pyromark.Options.ENABLE_STRIKETHROUGH
    | pyromark.Options.ENABLE_TASKLISTS
    | pyromark.Options.ENABLE_GFM
    | pyromark.Options.ENABLE_WIKILINKS
    | pyromark.Options.ENABLE_MATH
)
HTML_COMMENT = regex(r"<!--.*?(?:-->|\Z)", re.DOTALL)
HTML_TAG = regex(r"<(/?)([a-zA-Z][a-zA-Z0-9-]*)((?:[\s/][^<>]*)?)>")
HTML_ATTRIBUTE = regex(r"""\s(href|src|id|name)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))""", re.I)
# `<h1 align="center"><code>Shop</code></h1>`. One that is never closed ends at the next.
_HTML_HEADING = regex(
    r"(?i)<(?P<name>h[1-6])(?:\s[^<>]*)?>(?P<text>(?:[^<]|<(?!/?h\d)){0,1000}+)</(?P=name)\s*>"
)
# `<a href="#ideas-kim" title="Ideas">🤔</a>` is there for its title, as in tables of contributors.
_TOOLTIP = regex(r"""<a href="#[^"<>]*" title="[^"<>]+">[^\w<>]{1,12}</a>""")
# `[[ -f x ]]` is shell, `[[1, 2]]` a matrix, `[[:alpha:]]` a pattern, `[[toc]]` a macro.
_NOT_WIKILINK = regex(
    r"""^\s.*\s$|^[\d\s.-]*,[\d\s,.-]*$|^["':$]|[\[\]\n]|^(?i:_?toc_?)$""", re.DOTALL
)
_LABEL_TAIL = regex(r"\]\]\([^\s()./#]*[./#][^\s()]*[ )]")
_CITATION = regex(r"(?:[^\s#:]*/)?learnings-[^\s#/:]+\.md#[0-9]+")
_ITEM_NUMBER = regex(r"[ \t]*([0-9]+)[.)]")
# `](a.md)`, `](<a b.md> "Title")`
_LINK_TAIL = regex(
    r"""\]\( \s*+ (?: <(?P<bracketed>[^<>\n]*)> | (?P<bare>\S*?) )
        (?: \s+ (?: "(?:[^"\\]|\\.)*" | '(?:[^'\\]|\\.)*' | \((?:[^()\\]|\\.)*\) ) )? \s* \)$""",
    re.DOTALL | re.VERBOSE,
)
_DEFINITION_TAIL = regex(r"\]:[\s>]*(?:<(?P<bracketed>[^<>\n]*)>|(?P<bare>\S+))")
_TYPE = regex(r"[\w<>\[\]|]+[;,]?")  # in the signature `[key: string]: unknown;`
_IMAGE = "\0"  # within a heading, stands on both sides of an image's text
_LEAVES = {"Paragraph": "paragraph", "Item": "item", "TableRow": "row", "TableHead": "header"}
_INLINE = frozenset({"Emphasis", "Strong", "Strikethrough", "TableCell"})
# With a line end for each byte that carries on a character, `splitlines` finds those quickly.
_CONTINUATIONS_AS_LINE_ENDS = b"." * 0x80 + b"\n" * 0x40 + b"." * 0x40


def is_wikilink(target: str) -> bool:
    return bool(target.strip()) and not _NOT_WIKILINK.search(target)


def is_label(text: str, end: int) -> bool:
    """Whether the wikilink that ends there is only a link's text, as in `[[1]](a.md)`."""
    return bool(_LABEL_TAIL.match(text, end - 2))


def cited(link: Any) -> tuple[str, str] | None:
    """For the parser: `[learnings-helm.md#3]` is a link, though nothing defines it."""
    is_citation = link["link_type"] == "Shortcut" and _CITATION.fullmatch(link["reference"])
    return (link["reference"], "") if is_citation else None


def html_heading_anchors(text: str, start: int) -> list[str]:
    """GitHub gives the `<h2>` that starts there an anchor too, with any spaces around its words."""
    found = _HTML_HEADING.match(text, start)
    shown = html.unescape(HTML_TAG.sub("", found["text"])) if found else ""
    return list(filter(None, dict.fromkeys((slug(shown), slug(shown.strip())))))


def offsets(body: str, base: int) -> Callable[[int], int]:
    """Turns the parser's offsets, which count bytes of `body`, into offsets in the whole text."""
    if body.isascii():
        return base.__add__
    stretches = f"{body}.".encode().translate(_CONTINUATIONS_AS_LINE_ENDS).splitlines(keepends=True)
    ends = list(accumulate(map(len, stretches)))
    return lambda offset: base + offset - bisect_right(ends, offset)


def masked(text: str, body_start: int, dialect: Dialect) -> str:
    """What the parser is shown of a page."""
    source = unix_returns(text)
    return source[:body_start] + dialect.mask(spaced_headings(source[body_start:]))


def parse(text: str, dialect: Dialect = GITHUB) -> Document:
    document = Document(text, read_frontmatter(unix_returns(text)))
    _Parser(document, masked(text, document.frontmatter.end, dialect), dialect).run()
    dialect.annotate(document)
    document.links.sort(key=lambda link: link.start)
    return document


class _Parser:
    def __init__(self, document: Document, source: str, dialect: Dialect) -> None:
        self.dialect = dialect
        self.document = document
        self.source = source
        self.body = source[document.frontmatter.end :]
        self.at = offsets(self.body, document.frontmatter.end)
        self.anchors = Anchors(dialect.slug, dialect.repeat)
        self.used_labels: set[str] = set()
        self.depth = self.quote_depth = self.link_end = 0
        # The block being read.
        self.parts: list[str] = []
        self.kind = "paragraph"
        self.start = 0
        self.detail = ""  # a heading's level, a code block's language
        self.has_link = False

    def run(self) -> None:
        parts = self.parts
        events: Iterator[tuple[Any, Any]] = pyromark.events_with_range(
            self.body, options=OPTIONS, merge_text=True, broken_link_callback=self.undefined
        )
        for event, span in events:
            if isinstance(event, str):
                if event != "Rule" or parts:  # in a tight list, a rule is all that parts two lines
                    parts.append("\n")
            elif "Text" in event:
                parts.append(event["Text"])
            elif "Start" in event:
                self.open(event["Start"], span)
            elif "End" in event:
                self.close(event["End"], span)
            elif "Html" in event:
                parts.append(event["Html"])
            elif "Code" in event:
                self.inline_code(event["Code"], self.at(span["start"]), self.at(span["end"]))
            elif "InlineHtml" in event:
                self.html(self.at(span["start"]), self.at(span["end"]))
            elif "InlineMath" in event or "DisplayMath" in event:
                parts.append(self.source[self.at(span["start"]) : self.at(span["end"])])
        if "]:" in self.body:
            self.definitions()

    def open(self, tag: Any, span: Any) -> None:
        self.depth += 1
        if tag == "Paragraph" and self.depth == 1:  # by far the most common
            self.kind, self.start, self.has_link = "paragraph", self.at(span["start"]), False
            return
        if self.depth > MAX_NESTING:
            raise Unreadable(f"it nests deeper than the limit of {MAX_NESTING}")
        [name] = [tag] if isinstance(tag, str) else tag
        if name in _INLINE:
            return
        start = self.at(span["start"])
        if name in ("Link", "Image"):
            self.link(tag[name], name == "Image", start, self.at(span["end"]))
            self.mark_image(name)
            return
        if name == "Item" and self.depth == 2 and (typed := _ITEM_NUMBER.match(self.source, start)):
            end = start + len(self.source[start : self.at(span["end"])].rstrip())
            self.document.numbered.append(Numbered(int(typed[1]), typed.start(1), end))
        # The first paragraph of a loose list's item is that item.
        if name == "Paragraph" and self.kind == "item" and not self.parts:
            return
        self.flush(start)
        self.kind, self.start = _LEAVES.get(name, "paragraph"), start
        if name == "Item" and self.source[start] != self.document.text[start]:
            self.kind = "paragraph"  # a dialect has masked one of its containers as a list item
        if name == "Heading":
            self.kind, self.detail = "heading", tag[name]["level"][1]
        elif name == "CodeBlock":
            self.kind = "code"
            self.detail = "" if tag[name] == "Indented" else tag[name]["Fenced"]
        elif name == "HtmlBlock":
            self.kind = "html"
            self.html(start, self.at(span["end"]))
        elif name == "BlockQuote":
            self.quote_depth += 1

    def close(self, tag: Any, span: Any) -> None:
        self.depth -= 1
        [name] = [tag] if isinstance(tag, str) else tag
        if name == "TableCell":
            self.parts.append(" | ")
        elif name in ("Link", "Image"):
            self.mark_image(name)
        elif name not in _INLINE:
            end = self.at(span["end"])
            self.flush(end)
            self.kind, self.start = "paragraph", end
            if name == "BlockQuote":
                self.quote_depth -= 1

    def flush(self, end: int) -> None:
        self.has_link = False
        if not self.parts and self.kind != "heading":
            return
        text = "".join(self.parts).removesuffix(" | ")
        self.parts.clear()
        explicit = self.dialect.explicit_id.search(text[-300:]) if "}" in text[-2:] else None
        language = ""
        if self.kind == "heading":
            self.heading(text, explicit)
            text = text.replace(_IMAGE, "")
        elif explicit and explicit[0] == text:
            self.document.ids.append(explicit[1])
        if self.kind == "code":
            language = "".join(self.detail.split()[:1]).lower()
        quoted = self.quote_depth > 0
        self.document.blocks.append(Block(self.kind, self.start, end, text, quoted, language))

    def mark_image(self, tag: str) -> None:
        if tag == "Image" and self.kind == "heading":
            self.parts.append(_IMAGE)

    def heading(self, text: str, explicit: re.Match[str] | None) -> None:
        _check_count(self.document.headings, MAX_HEADINGS, "headings")
        # An anchor leaves an image out, but keeps the space beside it.
        plain = "".join(text.replace("`", "").split(_IMAGE)[::2])
        if plain != plain.strip(" "):
            self.document.ids += self.dialect.slug(plain), self.dialect.slug(plain.strip(" "))
        anchor = self.anchors.take(plain if _IMAGE in text else plain.strip(" "))
        if explicit:
            if self.dialect is GITHUB:  # it shows the braces, and slugs them
                self.document.ids.append(anchor)
            self.document.ids.append(explicit[1])
            plain, anchor = plain.removesuffix(explicit[0]), explicit[1]
        title = " ".join(plain.split()) or text.replace(_IMAGE, "").strip()
        self.document.headings.append(Heading(int(self.detail), title, anchor, self.start))

    def inline_code(self, value: str, start: int, end: int) -> None:
        _check_count(self.document.code, MAX_CODE_SPANS, "pieces of inline code")
        self.parts.append(f"`{value}`")
        found = self.source.find(value, start + 1, end)
        if found >= 0:
            start, end = found, found + len(value)
        self.document.code.append(Snippet(value, start, end))
        if start >= self.link_end and value.lower().endswith((".md", ".markdown")):
            self.add("code", value, start, end)

    def add(self, form: str, target: str, start: int, end: int) -> None:
        _check_count(self.document.links, MAX_LINKS, "links")
        role = "" if self.has_link else "entry"
        self.document.links.append(Link(form, target, start, end, role))
        self.has_link = True

    def link(self, link: Any, image: bool, start: int, end: int) -> None:
        style, target = link["link_type"], link["dest_url"]
        self.link_end = max(self.link_end, end)
        self.document.whole_links.append(Snippet(target, start, end))
        if style == "Inline":
            form = "image" if image else "markdown"
            self.add(form, target, *self.destination(target, start, end))
        elif style == "ShortcutUnknown":
            self.add("citation", target, *self.span_of(target, start, end))
        elif isinstance(style, dict):  # a wikilink
            if is_wikilink(target) and not is_label(self.source, end):
                # In a table the alias follows `\|`, and the parser leaves the backslash in.
                target = target.removesuffix("\\").strip()
                self.add("embed" if image else "wiki", target, *self.span_of(target, start, end))
        elif link["id"]:
            self.used_labels.add(_label(link["id"]))

    def span_of(self, target: str, start: int, end: int) -> tuple[int, int]:
        first = max(self.source.find(target, start, end), start)
        return first, first + len(target)

    def destination(self, target: str, start: int, end: int) -> tuple[int, int]:
        """Where the target of an inline link stands. The parser only gives the whole link."""
        if self.source.endswith(f"]({target})", start, end):
            return end - 1 - len(target), end - 1
        # The text may hold an image and the title anything, so `](` can occur more than once.
        openings = list(re.compile(r"\]\(").finditer(self.source, start, end))
        tails = (_LINK_TAIL.match(self.source, at.start(), end) for at in reversed(openings[-19:]))
        spans = [_matched_span(tail) for tail in tails if tail] or [(start, start)]
        return next((span for span in spans if self.source[slice(*span)] == target), spans[0])

    def definitions(self) -> None:
        for label, definition in pyromark.reference_definitions(self.body, options=OPTIONS).items():
            target, span = definition["dest"], definition["span"]
            # An unused `[Note]: careful` is prose that happens to parse as a definition.
            is_link = _label(label) in self.used_labels or re.search(r"/|\.\w+(#|$)", target)
            if ":" in label and _TYPE.fullmatch(target):
                continue
            if is_link and (tail := _DEFINITION_TAIL.search(self.source, self.at(span["start"]))):
                _check_count(self.document.links, MAX_LINKS, "links")
                self.document.links.append(Link("definition", target, *_matched_span(tail)))
                whole = Snippet(target, self.at(span["start"]), self.at(span["end"]))
                self.document.whole_links.append(whole)

    def undefined(self, link: Any) -> tuple[str, str] | None:
        if link["link_type"] != "Shortcut":
            start, end = self.at(link["span"]["start"]), self.at(link["span"]["end"])
            self.document.undefined.append(Snippet(link["reference"], start, end))
        return cited(link)

    def html(self, start: int, end: int) -> None:
        visible = start
        for comment in HTML_COMMENT.finditer(self.source, start, end):
            self.tags(visible, comment.start())
            self.document.comments.append(Snippet(comment[0], *comment.span()))
            visible = comment.end()
        self.tags(visible, end)

    def tags(self, start: int, end: int) -> None:
        for tag in HTML_TAG.finditer(self.source, start, end):
            if self.dialect is GITHUB:
                self.document.ids += html_heading_anchors(self.source, tag.start())
            is_tooltip = _TOOLTIP.match(self.source, tag.start())
            for attribute in HTML_ATTRIBUTE.finditer(self.source, *tag.span(3)):
                element, name = tag[2].lower(), attribute[1].lower()
                first, last = _matched_span(attribute)
                value = html.unescape(self.source[first:last])
                if name == "id" or (element, name) == ("a", "name"):
                    self.document.ids.append(value)
                elif (element, name) in (("a", "href"), ("img", "src")) and not is_tooltip:
                    self.add("html", value, first, last)


def _matched_span(found: re.Match[str]) -> tuple[int, int]:
    """Of the group that matched, where a value has several spellings."""
    return found.span(found.lastindex or 0)


def _check_count(found: list[Any], limit: int, what: str) -> None:
    if len(found) >= limit:
        raise Unreadable(f"it has more than the limit of {limit:,} {what}")


def _label(text: str) -> str:
    return " ".join(text.casefold().split())
