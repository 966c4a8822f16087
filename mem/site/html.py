"""A page as HTML, from the same parser, anchors and link resolver that lint uses."""

import re
from collections.abc import Iterator, Sequence
from html import escape, unescape
from typing import Any, NamedTuple

import pyromark

from mem.kb.learnings import holds_learnings
from mem.kb.page import Page
from mem.lint.finding import Finding
from mem.markdown.anchors import slug
from mem.markdown.dialect import GITHUB
from mem.markdown.document import Document, Heading
from mem.markdown.parser import (
    HTML_COMMENT,
    OPTIONS,
    cited,
    is_wikilink,
    masked,
    offsets,
)
from mem.markdown.vocabulary import HTML_ELEMENTS
from mem.site.catalog import Catalog, printable
from mem.site.clean import TAG, attributes_of, clean, harmless, start_tag
from mem.site.links import PageLinks
from mem.site.margin import Margin
from mem.site.text import code_block

_PLAIN = {"Emphasis": "em", "Strong": "strong", "Strikethrough": "del"}
_BREAKS = {"SoftBreak": "\n", "HardBreak": "<br>\n", "Rule": "<hr>\n"}
# GitHub's alerts, each with the theme's style of the same colour.
_ALERTS = {
    "Note": "note",
    "Tip": "success",
    "Important": "example",
    "Warning": "warning",
    "Caution": "danger",
}
# `<a href="x">`, `</a>`, or a `<` that starts no tag
_RAW_TAG = re.compile(
    r"""<(?P<closes>/?) (?P<name>[a-zA-Z][a-zA-Z0-9-]*)
        (?P<attributes>[\s/](?:[^<>"']|"[^"]*"|'[^']*')*)? > | <""",
    re.VERBOSE,
)
_BLOCKS = frozenset({"Paragraph", "Heading", "CodeBlock", "HtmlBlock", "Table"})
_VOID = ("br", "hr", "img", "wbr")


class Node(NamedTuple):
    """One of the parser's events, with those up to its end."""

    name: str
    value: Any
    start: int
    end: int
    children: list["Node"]

    @property
    def text(self) -> str:
        if self.name in ("Text", "Code", "Html", "InlineMath"):
            return str(self.value)
        return " " if self.name in _BREAKS else "".join(child.text for child in self.children)


def render(
    catalog: Catalog, page: Page, links: PageLinks, findings: Sequence[Finding]
) -> tuple[str, list[Heading], list[Finding]]:
    """The page's body, the headings as they stand in it, and the findings with no place there."""
    document, margin = catalog.kb.pages.document(page.path), Margin(findings, page.markers)
    writer = _Writer(page, document, links, margin)
    body = writer.all(_parse(writer.markdown, document.frontmatter.end)) + writer.footnotes()
    html = clean(printable(body))
    return html, list(_outline(html)), margin.unplaced


def _parse(markdown: str, base: int) -> list[Node]:
    body = markdown[base:]
    at = offsets(body, base)
    levels: list[list[Node]] = [[]]
    events: Iterator[tuple[Any, Any]] = pyromark.events_with_range(
        body, options=OPTIONS, merge_text=True, broken_link_callback=cited
    )
    for event, span in events:
        kind, value = _split(event)
        if kind == "End":
            levels.pop()
            continue
        name, value = _split(value) if kind == "Start" else (kind, value)
        node = Node(name, value, at(span["start"]), at(span["end"]), [])
        levels[-1].append(node)
        if kind == "Start":
            levels.append(node.children)
    return levels[0]


def _split(event: Any) -> tuple[str, Any]:
    return (event, None) if isinstance(event, str) else next(iter(event.items()))


def _outline(html: str) -> Iterator[Heading]:
    for found in re.finditer(r'<h([1-6]) id="([\w.:-]+)">(.*?)</h\1>', html, re.DOTALL):
        level, anchor, content = found.groups()
        text = unescape(TAG.sub("", content)).removesuffix("¶")
        yield Heading(int(level), " ".join(text.split()), anchor, found.start())


class _Writer:
    def __init__(self, page: Page, document: Document, links: PageLinks, margin: Margin) -> None:
        self.markdown = masked(document.text, document.frontmatter.end, links.dialect)
        self.headings = {heading.start: heading for heading in page.headings}
        learnings = document.numbered if holds_learnings(page.path) else []
        self.learnings = {item.start: item.number for item in learnings}
        self.links = links
        self.margin = margin
        self.closed = {name.lower() for name in re.findall(r"</(\w+)", self.markdown)}
        self.in_link = False
        self.notes: dict[str, str] = {}
        self.cited: list[str] = []

    def all(self, nodes: list[Node]) -> str:
        return "".join([self.one(node) + self.findings_after(node) for node in nodes])

    def findings_after(self, node: Node) -> str:
        return self.margin.take(node.start, node.end) if node.name in _BLOCKS else ""

    def item(self, node: Node) -> str:
        return self.all(node.children) + self.margin.take(node.start, node.end)

    def one(self, node: Node) -> str:
        match node.name:
            case "Text" if self.in_link:
                return escape(node.value)
            case "Text":
                return self.margin.prose(node.value, node.start, node.end)
            case "InlineMath" | "DisplayMath":
                return escape(self.markdown[node.start : node.end])
            case "Code":
                return self.code(node)
            case "Paragraph":
                if explicit := GITHUB.explicit_id.fullmatch(
                    self.markdown[node.start : node.end].strip()
                ):
                    return f'<span id="{explicit[1]}"></span>'
                return f"<p>{self.all(node.children)}</p>\n"
            case "Heading":
                return self.heading(node)
            case "Link" | "Image":
                return self.link(node)
            case "CodeBlock":
                return code_block(node.text, _split(node.value)[1] or "")
            case "HtmlBlock":
                return self.raw(node.text, inline=False)
            case "InlineHtml":
                return self.raw(node.value, inline=True)
            case "BlockQuote" if node.value:
                title = f'<p class="admonition-title">{node.value}</p>'
                body = self.all(node.children)
                return f'<div class="admonition {_ALERTS[node.value]}">{title}{body}</div>\n'
            case "BlockQuote":
                return f"<blockquote>{self.all(node.children)}</blockquote>\n"
            case "List" if node.value is None:
                return f"<ul>\n{self.all(node.children)}</ul>\n"
            case "List" if self.number(node.children[0]) is not None:
                return "".join(map(self.learning, node.children))
            case "List":
                return f'<ol start="{node.value}">\n{self.all(node.children)}</ol>\n'
            case "Item":
                body = self.item(node)
                is_task = body.startswith(("<input", "<p><input"))
                return ('<li class="mem-task">' if is_task else "<li>") + f"{body}</li>\n"
            case "TaskListMarker":
                return f"<input disabled{' checked' if node.value else ''}> "
            case "Table":
                return self.table(node)
            case "FootnoteReference":
                return self.citation(node.value.casefold())
            case "FootnoteDefinition":
                self.notes.setdefault(node.value.casefold(), self.all(node.children))
                return ""
            case name if name in _BREAKS:
                return _BREAKS[name]
            case name:
                return f"<{_PLAIN[name]}>{self.all(node.children)}</{_PLAIN[name]}>"

    def number(self, item: Node) -> int | None:
        typed = self.markdown[item.start : item.end]
        return self.learnings.get(item.end - len(typed.lstrip()))

    def learning(self, item: Node) -> str:
        """A list of its own, so that it shows the number it is cited by, even after a gap."""
        number = self.number(item)
        return f'<ol start="{number}"><li id="{number}">{self.item(item)}</li></ol>\n'

    def code(self, node: Node) -> str:
        code = f"<code>{escape(node.value)}</code>"
        if self.in_link:
            return code
        if self.links.names_page(node.value):
            return f"{self.links.anchor('code', node.value)}{code}</a>"
        href = self.links.source_url(node.value, node.start, node.end)
        return f'<a href="{escape(href)}">{code}</a>' if href else code

    def heading(self, node: Node) -> str:
        tag, children, alias = node.value["level"].lower(), node.children, ""
        heading = self.headings.get(node.start)
        last = children[-1] if children else node
        if last.name == "Text" and (explicit := self.links.dialect.explicit_id.search(last.value)):
            without_id = last._replace(value=last.value[: explicit.start()].rstrip())
            children = [*children[:-1], without_id]
            if heading:  # GitHub shows the braces, and slugs them
                alias = f'<span id="{slug(node.text)}"></span>'
        body = self.all(children)
        if not heading or not heading.anchor:
            return f"<{tag}>{body}</{tag}>\n"
        permalink = f'<a class="headerlink" href="#{heading.anchor}" title="Permanent link">¶</a>'
        return f'{alias}<{tag} id="{heading.anchor}">{body}{permalink}</{tag}>\n'

    def link(self, node: Node) -> str:
        style, typed = _split(node.value["link_type"])[0], node.value["dest_url"]
        attributes = {"title": node.value["title"]} if node.value["title"] else {}
        form, is_image = "markdown", node.name == "Image"
        if style == "WikiLink":
            if not is_wikilink(typed):
                return escape(self.markdown[node.start : node.end])
            # In a table the alias follows `\|`, and the parser leaves the backslash in.
            form, typed = "wiki", typed.removesuffix("\\").strip()
        elif style == "ShortcutUnknown":
            form = "citation"
        elif style == "Email":
            typed = f"mailto:{typed}"
        if is_image:
            size = re.fullmatch(r"(\d+)(?:x\d+)?", node.text) if form == "wiki" else None
            attributes |= {"width": size[1], "alt": typed} if size else {"alt": node.text}
            return self.links.image(form, typed, self.in_link, attributes)
        outer, self.in_link = self.in_link, True
        label = self.all(node.children)
        self.in_link = outer
        return f"{self.links.anchor(form, typed, **attributes)}{label}</a>"

    def table(self, node: Node) -> str:
        sides = ["" if side == "None" else f' align="{side.lower()}"' for side in node.value]

        def row(cells: list[Node], tag: str) -> str:
            pairs = zip(cells, sides, strict=False)
            written = (f"<{tag}{side}>{self.all(cell.children)}</{tag}>" for cell, side in pairs)
            return f"<tr>{' '.join(written)}</tr>\n"

        head, *rows = node.children
        header, body = row(head.children, "th"), "".join(row(r.children, "td") for r in rows)
        return f"<table><thead>{header}</thead><tbody>{body}</tbody></table>\n"

    def citation(self, label: str) -> str:
        if first := label not in self.cited:
            self.cited.append(label)
        number = self.cited.index(label) + 1
        place = f' id="fnref:{number}"' if first else ""
        return f'<sup{place}><a class="footnote-ref" href="#fn:{number}">{number}</a></sup>'

    def footnotes(self) -> str:
        notes = "".join(
            f'<li id="fn:{number}">{self.notes.get(label, "")}'
            f'<a class="footnote-backref" href="#fnref:{number}" title="Back">↩</a></li>'
            for number, label in enumerate(self.cited, 1)
        )
        return f'<div class="footnote"><hr><ol>{notes}</ol></div>' if notes else ""

    def raw(self, html: str, inline: bool) -> str:
        """An author's HTML. Every tag is written anew, or else shown as the text that it is."""
        return _RAW_TAG.sub(lambda tag: self.tag(tag, inline), HTML_COMMENT.sub("", html))

    def tag(self, found: re.Match[str], inline: bool) -> str:
        name, given = (found["name"] or "").lower(), attributes_of(found["attributes"] or "")
        if name == "source" and "picture" in self.closed:
            return ""  # the picture's `img` stands in
        # In `Map<S, B>` and `--from <table>`, a tag's name is there by chance.
        by_chance = inline and not given and name not in self.closed and name not in _VOID
        if name not in HTML_ELEMENTS or by_chance:
            return escape(found[0])
        if name == "a":
            self.in_link = not found["closes"] and "href" in given
        if found["closes"]:
            return f"</{name}>"
        attributes = harmless(given)
        if name == "img":
            return self.links.image("html", given.get("src", ""), self.in_link, attributes)
        if name != "a":
            return start_tag(name, attributes)
        place = start_tag("span", {"id": given["name"]}) + "</span>" if "name" in given else ""
        if self.in_link:
            return place + self.links.anchor("html", given["href"], **attributes)
        return place + start_tag("a", attributes) + "</a>"
