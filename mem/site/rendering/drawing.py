"""Writes a dialect's constructs as HTML. The writer of their file writes what they hold."""

import textwrap
from collections.abc import Sequence
from html import escape
from typing import TYPE_CHECKING

from mem.base.errors import Unreadable
from mem.markdown.constructs import Construct
from mem.markdown.parser import is_wikilink, parse
from mem.site.assets import is_image
from mem.site.clean import TAG, attributes_of, harmless, place, start_tag
from mem.site.rendering.boxes import MAX_TABS, Tab, absent, admonition, tab_set
from mem.site.rendering.code import code_block, read_fence
from mem.site.rendering.formulas import formula
from mem.site.rendering.includes import NotIncluded
from mem.site.rendering.nodes import PageNode

if TYPE_CHECKING:
    from mem.site.rendering.writer import Writer

_BUILT_ELSEWHERE = "Shown only on the project’s own site:"


class Drawing:
    def __init__(self, writer: "Writer") -> None:
        self._writer = writer
        self._sheet = writer.sheet
        self._links = writer.links

    def all(self, nodes: Sequence[PageNode]) -> str:
        return "".join(map(self._run, self._runs(nodes)))

    def _runs(self, nodes: Sequence[PageNode]) -> list[list[PageNode]]:
        """Each node, with those after it that are drawn together with it."""
        runs: list[list[PageNode]] = []
        for node in nodes:
            if runs and self._continues(runs[-1], node):
                runs[-1].append(node)
            else:
                runs.append([node])
        return runs

    def _continues(self, run: list[PageNode], node: PageNode) -> bool:
        last = run[-1]
        if node.kind == "tab":
            return last.kind == "tab" and not node.value.options.get("first")
        if node.kind == "definition":
            return last.kind == "definition" or (last.name == "Paragraph" and len(run) == 1)
        if node.name == "InlineHtml" and len(run) == 1 and last.name != "Text":
            construct = self._writer.reading.at(node)
            return construct is not None and construct.kind == "attributes"
        return False

    def _run(self, run: list[PageNode]) -> str:
        writer, first, last = self._writer, run[0], run[-1]
        if first.kind == "tab":
            return self._tab_sets([self._tab(node) for node in run])
        if last.kind == "definition":
            return self._definitions(run)
        if len(run) > 1 and (listed := writer.reading.at(last)):
            return self._with_attributes(first, dict(listed.options))
        if first.kind:
            return self._block(first) + writer.margin.take(first.start, first.end)
        return writer.one(first) + writer.findings_after(first)

    def _body(self, node: PageNode) -> str:
        """With the findings in its title at the top."""
        notes = self._writer.margin.take(node.value.start, node.value.end)
        return notes + self.all(node.children)

    def _title(self, construct: Construct) -> str:
        if construct.title is None:
            return escape(construct.name.capitalize())
        return self._writer.title(construct.title)

    def _block(self, node: PageNode) -> str:
        construct: Construct = node.value
        match construct.kind:
            case "admonition":
                folded, classes = (construct.options.get(key, "") for key in ("folded", "class"))
                title = self._title(construct)
                return admonition(construct.name, title, self._body(node), folded, classes)
            case "code-group":
                return self._code_group(node)
            case "caption":
                return f'<div class="mem-caption">{self._body(node)}</div>'
            case "tabs" | "group":
                return self._body(node)
            case "include":
                return self._include(construct)
            case "tag":
                return self._writer.raw.written(construct.name, inline=False)
            case "abbreviation":
                self._sheet.abbreviations[construct.name] = (construct.title or "").strip()
                return ""
            case "math":
                return formula(construct.name, is_block=True)
            case "generated" | "badge":
                return f"<p>{self.inline(construct)}</p>\n"
            case _:
                return self.inline(construct)

    def inline(self, construct: Construct) -> str:
        match construct.kind:
            case "attributes" if "id" in construct.options:
                return place(construct.options["id"])
            case "badge":
                return f'<span class="mem-badge">{escape(construct.title or "")}</span>'
            case "generated":
                return absent(_BUILT_ELSEWHERE, construct.name)
            case "expression":
                field = construct.options.get("field", "")
                value = self._writer.document.frontmatter.data.get(field)
                if isinstance(value, str | int | float):
                    return escape(str(value))
                return f"<code>{escape(construct.name)}</code>"
            case "math":
                return formula(construct.name, is_block=False)
            case _:
                return ""

    def _with_attributes(self, node: PageNode, listed: dict[str, str]) -> str:
        if node.name in ("Link", "Image"):
            return self._writer.link(node, listed)
        html = self._writer.one(node)
        if not (tag := TAG.match(html)) or tag[1]:
            return html
        attributes = harmless(listed) | attributes_of(tag[0][len(tag[2]) + 1 : -1])
        return start_tag(tag[2], attributes) + html[tag.end() :]

    def _definitions(self, run: list[PageNode]) -> str:
        html = ""
        for node in run:
            if node.kind:
                html += f"<dd>{self._writer.item(node)}</dd>\n"
            else:
                terms = self.all(node.children).replace("\n", "</dt><dt>")
                html += f"<dt>{terms}{self._writer.findings_after(node)}</dt>\n"
        return f"<dl>{html}</dl>\n"

    def _tab(self, node: PageNode) -> Tab:
        is_selected = bool(node.value.options.get("selected"))
        return Tab(self._title(node.value), self._body(node), is_selected)

    def _tab_sets(self, tabs: list[Tab]) -> str:
        html = ""
        for first in range(0, len(tabs), MAX_TABS):
            self._sheet.tab_sets += 1
            html += tab_set(self._sheet.tab_sets, tabs[first : first + MAX_TABS])
        return html

    def _code_group(self, group: PageNode) -> str:
        """A tab for each block of code, named by its title. Anything else stands above them."""
        tabs, others = [], []
        for node in group.children:
            if node.name == "CodeBlock":
                fence = read_fence(node.fence)
                code, notes = self.code_of(node)
                body = code_block(code, fence._replace(title="")) + notes
            elif node.kind == "include" and "fence" in node.value.options:
                fence = read_fence(node.value.options["fence"])
                body = self._include(node.value)
            else:
                others.append(node)
                continue
            body += self._writer.margin.take(node.start, node.end)
            tabs.append(Tab(escape(fence.title or fence.language or "text"), body))
        return self.all(others) + self._tab_sets(tabs)

    def _include(self, construct: Construct) -> str:
        options = construct.options
        path = self._included_path(construct)
        if is_image(path) and "fence" not in options:
            return f"<p>{self._links.image('include', construct.name, False, {'alt': ''})}</p>\n"
        try:
            with self._sheet.includes.text_of(path, options) as text:
                if "fence" not in options:
                    return self._written(path, text, is_pasted="own_links" not in options)
                return code_block(text, read_fence(options["fence"])._replace(title=""))
        except NotIncluded as refusal:
            return _refused(refusal)

    def _included_path(self, construct: Construct) -> str:
        target = self._links.resolve("include", construct.name)
        return target.path if target.exists else ""

    def _written(self, path: str, text: str, is_pasted: bool, is_embedded: bool = False) -> str:
        links = self._links.in_included(path, is_pasted)
        try:
            document = parse(f"\n{text}", links.dialect)  # so that a rule is no frontmatter
        except Unreadable as error:
            raise NotIncluded(str(error)) from None
        try:
            return self._writer.included(path, document, links, is_embedded)
        except RecursionError:  # each file may nest its blocks to the parser's limit
            raise NotIncluded("its blocks nest too deeply") from None

    def code_of(self, block: PageNode) -> tuple[str, str]:
        """With its includes; and notes on those that are refused.

        The marker of such a one stays, since it may be an example of the syntax.
        """
        reading = self._writer.reading
        done, rest, notes = "", reading.code(block), list[str]()
        for construct in reading.includes_in(block):
            before, typed, rest = rest.partition(reading.typed(construct))
            margin = before.rpartition("\n")[2]
            indent = margin if margin.isspace() else ""
            path = self._included_path(construct)
            try:
                with self._sheet.includes.text_of(path, construct.options) as text:
                    if typed:
                        typed = textwrap.indent(text, indent).removeprefix(indent).rstrip("\n")
            except NotIncluded as refusal:
                notes.append(_refused(refusal))
            done += before + typed
        return done + rest, "".join(dict.fromkeys(notes))

    def embed(self, node: PageNode) -> str:
        """`![[page#heading]]` as that page's text. Empty for any other node."""
        if node.name != "Image" or node.link_type != "WikiLink":
            return ""
        typed = node.value["dest_url"].removesuffix("\\").strip()
        target = self._links.resolve("wiki", typed)
        is_page = target.state in ("found", "wrong-case") and self._links.is_published(target.path)
        if not (is_wikilink(typed) and is_page) or self._writer.raw.in_link:
            return ""
        fragment = typed.rpartition("#")[2]
        part = fragment if fragment.startswith("^") else target.anchor
        source = f"{self._links.anchor('wiki', typed, {})}{escape(node.text)}</a>"
        try:
            with self._sheet.includes.text_of(target.path, {"part": part}) as text:
                body = self._written(target.path, text, is_pasted=False, is_embedded=True)
        except NotIncluded as refusal:
            body = _refused(refusal)
        return f'<div class="mem-embed"><p class="mem-embed-source">{source}</p>{body}</div>\n'


def _refused(refusal: NotIncluded) -> str:
    return f"<p>{absent(f'Not included: {escape(str(refusal))}.')}</p>\n"
