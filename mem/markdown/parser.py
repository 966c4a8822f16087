"""The one Markdown parser: a page's text becomes blocks, headings and links, with positions."""

import html
import re
from bisect import bisect_left
from collections.abc import Callable, Iterator
from typing import Any

import pyromark

from mem.base.errors import Unreadable
from mem.markdown.anchors import Anchors
from mem.markdown.document import Block, Document, Heading, Link, Numbered, Snippet
from mem.markdown.frontmatter import read_frontmatter

MAX_NESTING = 100
MAX_CODE_SPANS = 20_000
MAX_HEADINGS = 20_000
LEAD = "\n.\n\n"  # parsed before part of a page, it keeps a `---` there from being frontmatter

OPTIONS = (
    pyromark.Options.ENABLE_TABLES
    | pyromark.Options.ENABLE_FOOTNOTES
    | pyromark.Options.ENABLE_STRIKETHROUGH
    | pyromark.Options.ENABLE_TASKLISTS
    | pyromark.Options.ENABLE_GFM
    | pyromark.Options.ENABLE_WIKILINKS
)
# Not CommonMark, but MkDocs, Pandoc and MyST all name a heading this way.
EXPLICIT_ID = re.compile(r"\{:? ?#([\w.:-]+)(?: [^{}]{0,200})?\}$")
HTML_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
HTML_TAG = re.compile(r"<(/?)([a-zA-Z][a-zA-Z0-9-]*)((?:[\s/][^<>]*)?)>")
HTML_ATTRIBUTE = re.compile(
    r"""\s(href|src|id|name)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))""", re.I
)
# `[[ -f x ]]` is shell, `[[1, 2]]` a matrix, `[[:alpha:]]` a pattern.
_NOT_WIKILINK = re.compile(r"""^\s.*\s$|^[\d\s,.-]*,[\d\s,.-]*$|^["':$]|[\[\]\n]""", re.DOTALL)
_CITATION = re.compile(r"(?:[^\s#:]*/)?learnings-[^\s#/:]+\.md#[0-9]+")
_ITEM_NUMBER = re.compile(r"[ \t]*([0-9]+)[.)]")
_LEAVES = {"Paragraph": "paragraph", "Item": "item", "TableRow": "row", "TableHead": "header"}
_INLINE = frozenset({"Emphasis", "Strong", "Strikethrough", "TableCell"})


def is_wikilink(target: str) -> bool:
    return bool(target.strip()) and not _NOT_WIKILINK.search(target)


def cited(link: Any) -> tuple[str, str] | None:
    """For the parser: `[learnings-helm.md#3]` is a link, though nothing defines it."""
    is_citation = link["link_type"] == "Shortcut" and _CITATION.fullmatch(link["reference"])
    return (link["reference"], "") if is_citation else None


def unix_returns(text: str) -> str:
    """Lone carriage returns as newlines. No offset moves."""
    return re.sub(r"\r(?!\n)", "\n", text) if "\r" in text else text


def offsets(body: str, base: int) -> Callable[[int], int]:
    """Turns the parser's offsets, which count bytes of `body`, into offsets in the whole text."""
    if body.isascii():
        return base.__add__
    continuations = [found.start() for found in re.finditer(rb"[\x80-\xbf]", body.encode())]
    return lambda offset: base + offset - bisect_left(continuations, offset)


def parse(text: str) -> Document:
    source = unix_returns(text)
    document = Document(text, read_frontmatter(source))
    _Parser(document, source).run()
    return document


class _Parser:
    def __init__(self, document: Document, source: str) -> None:
        self.document = document
        self.source = source
        self.body = source[document.frontmatter.end :]
        self.at = offsets(self.body, document.frontmatter.end)
        self.anchors = Anchors()
        self.used_labels: set[str] = set()
        self.depth = self.quotes = self.link_end = 0
        # The block being read.
        self.parts: list[str] = []
        self.kind = "paragraph"
        self.start = 0
        self.detail = ""  # a heading's level, a code block's language
        self.linked = False

    def run(self) -> None:
        parts = self.parts
        events: Iterator[tuple[Any, Any]] = pyromark.events_with_range(
            self.body, options=OPTIONS, merge_text=True, broken_link_callback=self.undefined
        )
        for event, span in events:
            if event.__class__ is str:
                if event != "Rule":
                    parts.append("\n")
                continue
            if "Text" in event:
                parts.append(event["Text"])
                continue
            [(name, value)] = event.items()
            if name == "Start":
                self.open(value, span)
            elif name == "End":
                self.close(value, span)
            elif name == "Html":
                parts.append(value)
            elif name == "Code":
                self.inline_code(value, self.at(span["start"]), self.at(span["end"]))
            elif name == "InlineHtml":
                self.html(self.at(span["start"]), self.at(span["end"]))
        if "]:" in self.body:
            self.definitions()
        self.document.links.sort(key=lambda link: link.start)

    def open(self, tag: Any, span: Any) -> None:
        self.depth += 1
        if tag == "Paragraph" and self.depth == 1:  # by far the most common
            self.kind, self.start, self.linked = "paragraph", self.at(span["start"]), False
            return
        if self.depth > MAX_NESTING:
            raise Unreadable(f"it nests deeper than the limit of {MAX_NESTING}")
        [(name, value)] = tag.items() if tag.__class__ is dict else [(tag, tag)]
        if name in _INLINE:
            return
        start = self.at(span["start"])
        if name in ("Link", "Image"):
            self.link(value, name == "Image", start, self.at(span["end"]))
            return
        if name == "Item" and self.depth == 2 and (typed := _ITEM_NUMBER.match(self.source, start)):
            end = start + len(self.source[start : self.at(span["end"])].rstrip())
            self.document.numbered.append(Numbered(int(typed[1]), typed.start(1), end))
        # The first paragraph of a loose list's item is that item.
        if name == "Paragraph" and self.kind == "item" and not self.parts:
            return
        self.flush(start)
        self.kind, self.start = _LEAVES.get(name, "paragraph"), start
        if name == "Heading":
            self.kind, self.detail = "heading", value["level"][1]
        elif name == "CodeBlock":
            self.kind, self.detail = "code", "" if value == "Indented" else value["Fenced"]
        elif name == "HtmlBlock":
            self.kind = "html"
            self.html(start, self.at(span["end"]))
        elif name == "BlockQuote":
            self.quotes += 1

    def close(self, tag: Any, span: Any) -> None:
        self.depth -= 1
        name = tag if tag.__class__ is str else next(iter(tag))
        if name == "TableCell":
            self.parts.append(" | ")
        elif name not in _INLINE and name not in ("Link", "Image"):
            end = self.at(span["end"])
            self.flush(end)
            self.kind, self.start = "paragraph", end
            self.quotes -= name == "BlockQuote"

    def flush(self, end: int) -> None:
        self.linked = False
        if not self.parts and self.kind != "heading":
            return
        text = "".join(self.parts).removesuffix(" | ")
        self.parts.clear()
        if self.kind == "paragraph" and text[-1:] != "}":
            self.document.blocks.append(Block("paragraph", self.start, end, text, self.quotes > 0))
            return
        language = "".join(self.detail.split()[:1]).lower() if self.kind == "code" else ""
        explicit = EXPLICIT_ID.search(text[-300:]) if text.endswith("}") else None
        if explicit and (self.kind == "heading" or explicit[0] == text):
            self.document.ids.append(explicit[1])
        if self.kind == "heading":
            if len(self.document.headings) >= MAX_HEADINGS:
                raise Unreadable(f"it has more than the limit of {MAX_HEADINGS:,} headings")
            plain = text.replace("`", "")
            anchor = self.anchors.take(plain.strip(" "))
            if explicit:
                self.document.ids.append(anchor)  # GitHub shows the braces, and slugs them
                plain, anchor = plain.removesuffix(explicit[0]), explicit[1]
            title = " ".join(plain.split())
            self.document.headings.append(Heading(int(self.detail), title, anchor, self.start))
        self.document.blocks.append(
            Block(self.kind, self.start, end, text, self.quotes > 0, language)
        )

    def inline_code(self, value: str, start: int, end: int) -> None:
        if len(self.document.code) >= MAX_CODE_SPANS:
            raise Unreadable(
                f"it has more than the limit of {MAX_CODE_SPANS:,} pieces of inline code"
            )
        self.parts.append(f"`{value}`")
        found = self.source.find(value, start + 1, end)
        if found >= 0:
            start, end = found, found + len(value)
        self.document.code.append(Snippet(value, start, end))
        if start >= self.link_end and value.lower().endswith((".md", ".markdown")):
            self.add("code", value, start, end)

    def add(self, form: str, target: str, start: int, end: int) -> None:
        self.document.links.append(Link(form, target, start, end, "" if self.linked else "entry"))
        self.linked = True

    def link(self, link: Any, image: bool, start: int, end: int) -> None:
        style, target = link["link_type"], link["dest_url"]
        self.link_end = max(self.link_end, end)
        if style == "Inline":
            self.add(
                "image" if image else "markdown", target, *self.destination(target, start, end)
            )
        elif style == "ShortcutUnknown":
            first = max(self.source.find(target, start, end), start)
            self.add("citation", target, first, first + len(target))
        elif style.__class__ is dict:
            if is_wikilink(target):
                # In a table the alias follows `\|`, and the parser leaves the backslash in.
                target = target.removesuffix("\\").strip()
                first = max(self.source.find(target, start, end), start)
                self.add("embed" if image else "wiki", target, first, first + len(target))
        elif link["id"]:
            self.used_labels.add(_label(link["id"]))

    def destination(self, target: str, start: int, end: int) -> tuple[int, int]:
        """Where the target of an inline link stands. The parser only gives the whole link."""
        if self.source.endswith(f"]({target})", start, end):
            return end - 1 - len(target), end - 1
        title = r"""(?:\s+(?:"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|\((?:[^()\\]|\\.)*\)))?"""
        tail = re.compile(rf"\]\(\s*(?:<([^<>\n]*)>|(\S*?)){title}\s*\)$", re.DOTALL)
        # The text may hold an image and the title anything, so `](` can occur more than once.
        openings = [
            found.start() for found in re.compile(r"\]\(").finditer(self.source, start, end)
        ]
        tails = filter(None, (tail.match(self.source, at, end) for at in openings[:-20:-1]))
        spans = [found.span(found.lastindex or 0) for found in tails] or [(start, start)]
        return next((span for span in spans if self.source[slice(*span)] == target), spans[0])

    def definitions(self) -> None:
        for label, definition in pyromark.reference_definitions(self.body, options=OPTIONS).items():
            target, span = definition["dest"], definition["span"]
            # An unused `[Note]: careful` is prose that happens to parse as a definition.
            if _label(label) in self.used_labels or re.search(r"/|\.\w+(#|$)", target):
                pattern = re.compile(r"\]:[\s>]*(?:<([^<>\n]*)>|(\S+))")
                if found := pattern.search(self.source, self.at(span["start"])):
                    start, end = found.span(found.lastindex or 0)
                    self.document.links.append(Link("definition", target, start, end))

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
            for attribute in HTML_ATTRIBUTE.finditer(self.source, *tag.span(3)):
                name, group = attribute[1].lower(), attribute.lastindex or 0
                value, element = html.unescape(attribute[group]), tag[2].lower()
                if name == "id" or (element, name) == ("a", "name"):
                    self.document.ids.append(value)
                elif (element, name) in (("a", "href"), ("img", "src")):
                    self.add("html", value, *attribute.span(group))


def _label(text: str) -> str:
    return " ".join(text.casefold().split())
