"""Writes one file's tree as HTML: the page itself, or text that it includes."""

from collections.abc import Sequence
from html import escape

from mem.base.patterns import regex
from mem.kb.learnings import holds_learnings
from mem.markdown.anchors import slug
from mem.markdown.dialect import GITHUB
from mem.markdown.document import Document
from mem.markdown.parser import is_wikilink
from mem.site.clean import harmless, place, start_tag
from mem.site.links import PageLinks, unlinked
from mem.site.margin import Margin
from mem.site.rendering.boxes import ALERTS, admonition, keys
from mem.site.rendering.code import code_block, inline_code, read_fence
from mem.site.rendering.drawing import Drawing
from mem.site.rendering.emoji import with_emoji
from mem.site.rendering.formulas import formula
from mem.site.rendering.nodes import BREAKS, PageNode, parsed
from mem.site.rendering.raw import RawHtml
from mem.site.rendering.reading import STAND_IN, Reading
from mem.site.rendering.sheet import Sheet
from mem.site.text import WITHHELD_HTML

_PLAIN = {"Emphasis": "em", "Strong": "strong", "Strikethrough": "del"}
_FOLLOWED_BY_FINDINGS = frozenset({"Paragraph", "Heading", "CodeBlock", "HtmlBlock", "Table"})
_SIZED = regex(r"(?:(?P<alt>.*)\|)? *(?P<width>\d+)(?:x(?P<height>\d+))?")  # `Logo|300x200`
_TASK = '<label class="task-list-control">'


class Writer:
    def __init__(
        self, sheet: Sheet, path: str, document: Document, links: PageLinks, margin: Margin
    ) -> None:
        self.sheet = sheet
        self.path = path
        self.document = document
        self.links = links
        self.margin = margin
        self.reading = Reading(document, links.dialect)
        self.markdown = self.reading.markdown
        self.raw = RawHtml(links, self.markdown, (each.anchor for each in document.headings))
        self.drawing = Drawing(self)
        self.anchors = {heading.start: heading.anchor for heading in document.headings}
        self.is_embedded = False  # its headings are another page's, and so have no anchors here
        learnings = document.numbered if holds_learnings(path) else []
        self.learnings = {item.start: item.number for item in learnings}

    def included(self, path: str, document: Document, links: PageLinks, is_embedded: bool) -> str:
        writer = Writer(self.sheet, path, document, links, Margin((), ()))
        writer.is_embedded = is_embedded or self.is_embedded
        writer.anchors = {at: self.sheet.unused(name) for at, name in writer.anchors.items()}
        writer.learnings = {}
        return writer.all(writer.reading.nodes)

    def all(self, nodes: Sequence[PageNode]) -> str:
        if not self.reading.has_constructs:
            return "".join([self.one(node) + self.findings_after(node) for node in nodes])
        return self.drawing.all(nodes)

    def findings_after(self, node: PageNode) -> str:
        return self.margin.take(node.start, node.end) if node.name in _FOLLOWED_BY_FINDINGS else ""

    def item(self, node: PageNode) -> str:
        return self.all(node.children) + self.margin.take(node.start, node.end)

    def title(self, markdown: str) -> str:
        """A construct's title, which may have emphasis, code and links."""
        # Its offsets lie before the text, so that nothing there is taken for its own.
        typed = f"# {markdown}"
        nodes = parsed(typed, -len(typed) - 1)[0].children
        return self.all(nodes)

    def one(self, node: PageNode) -> str:
        match node.name:
            case "Text" if self.raw.in_link:
                return with_emoji(escape(node.value))
            case "Text":
                return self.margin.prose(node.value, node.start, node.end)
            case "InlineMath" | "DisplayMath":
                return formula(node.value.strip("`"), is_block=node.name == "DisplayMath")
            case "Code":
                return self.code(node)
            case "Paragraph":
                return self.paragraph(node)
            case "Heading":
                return self.heading(node)
            case "Link" | "Image":
                return self.drawing.embed(node) or self.link(node, {})
            case "CodeBlock":
                return self.code_block(node)
            case "HtmlBlock":
                return self.html_block(node)
            case "InlineHtml" if construct := self.reading.at(node):
                return self.drawing.inline(construct)
            case "InlineHtml":
                return self.raw.written(node.value, inline=True)
            case "BlockQuote" if node.value:
                return admonition(ALERTS[node.value], node.value, self.all(node.children))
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
                is_task = body.startswith((_TASK, f"<p>{_TASK}"))
                return ('<li class="task-list-item">' if is_task else "<li>") + f"{body}</li>\n"
            case "TaskListMarker":
                state = 'aria-label="Done" checked' if node.value else 'aria-label="To do"'
                box = f'<input type="checkbox" disabled {state}>'
                return f'{_TASK}{box}<span class="task-list-indicator"></span></label> '
            case "Table":
                return self.table(node)
            case "FootnoteReference":
                return self.sheet.citation((self.path, node.value.casefold()))
            case "FootnoteDefinition":
                note = self.all(node.children)
                self.sheet.notes.setdefault((self.path, node.value.casefold()), note)
                return ""
            case name if name in BREAKS:
                return BREAKS[name]
            case _:
                return self.span(node)

    def paragraph(self, node: PageNode) -> str:
        typed = self.markdown[node.start : node.end].strip()
        if explicit := GITHUB.explicit_id.fullmatch(typed):
            return place(explicit[1])
        if len(node.children) == 1 and (embedded := self.drawing.embed(node.children[0])):
            return embedded
        return f"<p>{self.all(node.children)}</p>\n"

    def code_block(self, node: PageNode) -> str:
        code, notes = self.drawing.code_of(node)
        fence = read_fence(node.fence)
        if fence.language == "math":
            return formula(code, is_block=True) + notes
        return code_block(code, fence) + notes

    def span(self, node: PageNode) -> str:
        construct = self.reading.at(node)
        tag = construct.name if construct and construct.kind == "span" else _PLAIN[node.name]
        return keys(node.text) if tag == "keys" else f"<{tag}>{self.all(node.children)}</{tag}>"

    def html_block(self, node: PageNode) -> str:
        constructs = self.reading.inline_in(node)
        first, *others = STAND_IN.split(node.text, len(constructs)) if constructs else [node.text]
        html = self.raw.written(first, inline=False)
        for construct, piece in zip(constructs, others, strict=False):
            html += self.drawing.inline(construct) + self.raw.written(piece, inline=False)
        return html

    def number(self, item: PageNode) -> int | None:
        typed = self.markdown[item.start : item.end]
        return self.learnings.get(item.end - len(typed.lstrip()))

    def learning(self, item: PageNode) -> str:
        """A list of its own, so that it shows the number it is cited by, even after a gap."""
        number = self.number(item)
        return f'<ol start="{number}"><li id="{number}">{self.item(item)}</li></ol>\n'

    def code(self, node: PageNode) -> str:
        code = inline_code(node.value)
        if self.raw.in_link:
            return code
        if self.links.names_page(node.value):
            return f"{self.links.anchor('code', node.value, {})}{code}</a>"
        href = self.links.source_url(node.value, node.start, node.end)
        return f'<a href="{escape(href)}">{code}</a>' if href else code

    def heading(self, node: PageNode) -> str:
        tag, children, alias = node.value["level"].lower(), node.children, ""
        last = children[-1] if children else node
        if last.name == "Text" and (explicit := self.links.dialect.explicit_id.search(last.value)):
            without_id = last._replace(value=last.value[: explicit.start()].rstrip())
            children = [*children[:-1], without_id]
            # GitHub shows the braces, and slugs them.
            alias = place(slug(node.text))
        # Lint has no anchor for a heading of which its dialect's slug keeps nothing.
        anchor = self.anchors.get(node.start) or self.sheet.unused(slug(node.text) or "section")
        body = self.all(children).replace(place(anchor), "").rstrip()
        if self.is_embedded or not body:
            return f"<{tag}>{body}</{tag}>\n"
        link = {"class": "headerlink", "href": f"#{anchor}", "title": "Permanent link"}
        return f"{alias}{start_tag(tag, {'id': anchor})}{body}{start_tag('a', link)}¶</a></{tag}>\n"

    def link(self, node: PageNode, listed: dict[str, str]) -> str:
        """`listed` is what an attribute list after it says."""
        style, typed = node.link_type, node.value["dest_url"]
        attributes = {"title": node.value["title"]} if node.value["title"] else {}
        form = "markdown"
        if style == "WikiLink":
            if not is_wikilink(typed):
                return escape(self.markdown[node.start : node.end] if node.start >= 0 else typed)
            # In a table the alias follows `\|`, and the parser leaves the backslash in.
            form, typed = "wiki", typed.removesuffix("\\").strip()
        elif style == "ShortcutUnknown":
            form = "citation"
        elif style == "Email":
            typed = f"mailto:{typed}"
        if self.links.may_be_withheld(form, typed):
            return WITHHELD_HTML
        if node.name == "Image":
            attributes |= _described(node.text, typed if form == "wiki" else "")
            return self.links.image(form, typed, self.raw.in_link, attributes | harmless(listed))
        if not typed and not node.children:  # `[](){#id}` is only a place to link to
            return start_tag("span", harmless(listed)) + "</span>"
        outer, self.raw.in_link = self.raw.in_link, True
        label = self.all(node.children)
        self.raw.in_link = outer
        if self.reading.at(node):  # a reference to a page that only the project's own build makes
            return f"{unlinked('unpublished', {})}{label}</a>"
        return f"{self.links.anchor(form, typed, attributes | harmless(listed))}{label}</a>"

    def table(self, node: PageNode) -> str:
        sides = ["" if side == "None" else f' align="{side.lower()}"' for side in node.value]

        def row(cells: list[PageNode], tag: str) -> str:
            pairs = zip(cells, sides, strict=False)
            written = (f"<{tag}{side}>{self.all(cell.children)}</{tag}>" for cell, side in pairs)
            return f"<tr>{' '.join(written)}</tr>\n"

        head, *rows = node.children
        header, body = row(head.children, "th"), "".join(row(r.children, "td") for r in rows)
        # With the focus on it, the keyboard can scroll a wide one.
        return f'<table tabindex="0"><thead>{header}</thead><tbody>{body}</tbody></table>\n'


def _described(text: str, name: str) -> dict[str, str]:
    """An image's text may end in its size. That of an embed, which has a `name`, may be no more."""
    sized = _SIZED.fullmatch(text)
    if not sized or (sized["alt"] is None and not name):
        return {"alt": text}
    size = {side: sized[side] for side in ("width", "height") if sized[side]}
    return size | {"alt": sized["alt"] or name}
