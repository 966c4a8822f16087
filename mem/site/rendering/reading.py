"""A page as a tree, in which a dialect's constructs stand beside the parser's own elements.

The parser is shown what lint shows it, with a CommonMark stand-in of the same length laid over each
construct. So the parser says where a construct lies in the tree, and every offset holds.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator

from mem.base.patterns import regex
from mem.dialects import attributes, callouts
from mem.markdown.constructs import Construct, Placement
from mem.markdown.dialect import Dialect
from mem.markdown.document import Document
from mem.markdown.parser import masked
from mem.markdown.text import unix_returns
from mem.site.rendering.nodes import PageNode, parsed

STAND_IN = regex(r"<x +>")  # for a construct within text
_BLOCKS = frozenset(
    "Paragraph Heading CodeBlock HtmlBlock Table List BlockQuote Rule FootnoteDefinition".split()  # noqa: SIM905
)
_MOST_LEVELS = 20  # a container that lies deeper holds nothing, and its blocks follow it
_MARGIN = regex(r"[ \t>]*(?:(?:[-*+]|\d+[.)]) [ >]*)?")  # may stand before a block
_HOLDERS = ("List", "Item", "BlockQuote", "FootnoteDefinition")


class Reading:
    """`markdown` is what the parser was shown."""

    def __init__(self, document: Document, dialect: Dialect) -> None:
        self._document = document
        self._typed = unix_returns(document.text)
        self._base = document.frontmatter.end
        self._masked = masked(document.text, self._base, dialect)
        self.nodes: list[PageNode] = []
        found = self._found(dialect)
        self._read(found, swallowed={})
        # Only the parser can tell that an HTML block has run on over a stand-in.
        if self._constructs and (swallowed := dict(self._swallowed(self.nodes))):
            self._read(found, swallowed)
        self.has_constructs = bool(self._constructs)
        if self.has_constructs:
            self.nodes = self._nested(self._lifted(self.nodes), depth=0)[0]

    def at(self, node: PageNode) -> Construct | None:
        """The construct for which an inline node stands."""
        return self._by_start.get(node.start)

    def inline_in(self, node: PageNode) -> list[Construct]:
        return [
            each for each in _within(self._constructs, node) if each.placement is Placement.INLINE
        ]

    def includes_in(self, code: PageNode) -> list[Construct]:
        return _within(self._in_code, code)

    def code(self, block: PageNode) -> str:
        """Less the indentation that a mask has moved to the ends of its lines."""
        span = slice(block.start, block.end)
        if self.markdown[span] == self._typed[span]:
            return block.text
        return "\n".join(line.rstrip(" ") for line in block.text.split("\n"))

    def typed(self, construct: Construct) -> str:
        return self._typed[construct.start : construct.end]

    def _found(self, dialect: Dialect) -> list[Construct]:
        body, base = self._typed[self._base :], self._base
        everywhere = [*callouts.constructs(body), *attributes.image_sizes(body)]
        # What the dialect's mask has blanked is a comment.
        shown = [
            each for each in everywhere if self._masked[base + each.start : base + each.end].strip()
        ]
        found = sorted([*dialect.constructs(body), *shown], key=lambda each: each.start)
        return [each._replace(start=base + each.start, end=base + each.end) for each in found]

    def _read(self, found: list[Construct], swallowed: dict[int, str]) -> None:
        """`swallowed` names the block in which a construct's stand-in was lost, by its start."""
        self._constructs: list[Construct] = []
        self._in_code: list[Construct] = []
        self._by_start: dict[int, Construct] = {}
        pieces, position = list[str](), 0
        for construct in found:
            start, end = construct.start, construct.end
            if start < position or self._is_commented_out(start):
                continue
            if swallowed.get(start) == "CodeBlock" or self._is_in_code(construct):
                stand_in = self.typed(construct)  # the mask cannot tell indented code
                if "in_code" in construct.options:
                    self._in_code.append(construct)
            elif stand_in := self._stand_in(construct, is_in_html=start in swallowed):
                self._constructs.append(construct)
            else:
                continue
            pieces += self._masked[position:start], stand_in
            position = end
        self.markdown = "".join(pieces) + self._masked[position:]
        self.nodes = parsed(self.markdown[self._base :], self._base)

    def _swallowed(self, nodes: list[PageNode]) -> Iterator[tuple[int, str]]:
        for node in nodes:
            if node.name in _HOLDERS:
                yield from self._swallowed(node.children)
            elif node.name in ("HtmlBlock", "CodeBlock"):
                for construct in _within(self._constructs, node):
                    is_lost = (
                        construct.placement is not Placement.INLINE or node.name == "CodeBlock"
                    )
                    if is_lost and not construct.is_tag:
                        yield construct.start, node.name

    def _is_in_code(self, construct: Construct) -> bool:
        """The mask moves a tag's indentation up, and so onto the end of a fence above it."""
        block = self._document.block_at(construct.start)
        if construct.is_tag and block and not self._masked[construct.start : block.end].strip():
            return False
        return self._document.in_code(construct.start)

    def _is_commented_out(self, offset: int) -> bool:
        comments = self._document.comments
        before = bisect_left(comments, offset, key=lambda comment: comment.start)
        return before > 0 and offset < comments[before - 1].end

    def _stand_in(self, construct: Construct, is_in_html: bool) -> str:
        """Empty if it can have none."""
        start, length, fence = construct.start, construct.end - construct.start, construct.fence
        if is_in_html and construct.placement in (Placement.AROUND, Placement.QUOTED):
            return ""
        if construct.placement is Placement.AROUND:
            self._by_start[start] = construct
            opened = self.typed(construct)[: -len(fence)]
            if construct.kind == "reference":
                return opened + "(".ljust(len(fence) - 1) + ")"
            mark = "~~" if len(fence) == 2 else "*"
            return mark + opened[len(fence) :] + mark
        opening, closing = self._marks(construct, is_in_html)
        if len(opening + closing) > length:
            return ""
        self._by_start[start + len(opening) - len(opening.lstrip(")\n"))] = construct
        return opening.ljust(length - len(closing)) + closing

    def _marks(self, construct: Construct, is_in_html: bool) -> tuple[str, str]:
        """Its stand-in's two ends. A heading is one line long, and ends the block above it."""
        if construct.placement is Placement.INLINE:
            return f"{construct.fence}<x ", ">"
        if construct.is_tag:
            return "\n\n#", "\n"
        before = self._typed[max(construct.start - 200, 0) : construct.start].rpartition("\n")[2]
        after = self._typed[construct.end : construct.end + 80].partition("\n")[0]
        # An HTML block ends only at an empty line.
        lead = "\n" if is_in_html else ""
        if not _MARGIN.fullmatch(before):
            lead += "\n"
        if construct.kind == "definition":
            return f"{lead}+", ""
        if construct.placement is Placement.INDENTED:
            return f"{lead}+   #", ""
        if not after.strip():
            return f"{lead}#", ""
        return f"{lead}#", "\n> " if construct.placement is Placement.QUOTED else "\n"

    def _lifted(self, nodes: list[PageNode]) -> list[PageNode]:
        """With each stand-in between blocks as its construct."""
        lifted: list[PageNode] = []
        for node in nodes:
            if node.name == "Heading" and (construct := self.at(node)):
                node = PageNode("Construct", construct, construct.start, construct.end, [])
            elif node.name in _HOLDERS:
                node = node._replace(children=self._lifted(node.children))
            if node.name == "List":
                lifted += self._split(node)
            elif node.name == "BlockQuote" and _opens_with(node, Placement.QUOTED):
                marker, *body = node.children
                lifted.append(marker._replace(end=node.end, children=body))
            else:
                lifted.append(node)
        return lifted

    def _split(self, listed: PageNode) -> Iterator[PageNode]:
        """Those of a list's items that stand for containers leave it."""
        items: list[PageNode] = []
        for item in listed.children:
            bullet = re.compile(r"\s*").match(self.markdown, item.start)
            construct = self._by_start.get(bullet.end()) if bullet else None
            if construct is None or construct.placement is not Placement.INDENTED:
                items.append(item)
                continue
            if items:
                yield listed._replace(children=items)
                items = []
            body = item.children if construct.kind == "definition" else item.children[1:]
            yield PageNode("Construct", construct, item.start, item.end, _in_paragraphs(body))
        if items:
            yield listed._replace(children=items)

    def _nested(self, nodes: list[PageNode], depth: int) -> tuple[list[PageNode], list[Construct]]:
        """With the blocks between two markers inside the first; and the ends that end nothing here.

        Those are for the level above: a formatter indents a `:::` into the list before it.
        """
        top: list[PageNode] = []
        opened: list[PageNode] = []
        strays = []
        for node in nodes:
            ends = [node.value] if node.kind == "end" else []
            if node.children and (node.name in _HOLDERS or node.kind):
                children, ends = self._nested(node.children, depth + len(opened) + 1)
                node = node._replace(children=children)
            if node.kind != "end":
                (opened[-1].children if opened else top).append(node)
            if opened and opened[-1].value.placement is Placement.NEXT:
                opened.pop()
            holds = node.kind and node.value.placement in (Placement.FENCED, Placement.NEXT)
            if holds and depth + len(opened) < _MOST_LEVELS:
                opened.append(node)
            for end in ends:
                ended = _ended_by(end, opened)
                if ended is None:
                    strays.append(end)
                else:
                    del opened[ended:]
        return top, strays


def _ended_by(end: Construct, opened: list[PageNode]) -> int | None:
    """The innermost with the same fence; else one with more or fewer of the same marks."""
    fences = [node.value.fence for node in opened]
    same = [level for level, fence in enumerate(fences) if fence == end.fence]
    alike = [level for level, fence in enumerate(fences) if set(fence) == set(end.fence)]
    return max(same or alike, default=None)


def _opens_with(node: PageNode, placement: Placement) -> bool:
    return (
        bool(node.children and node.children[0].kind)
        and node.children[0].value.placement is placement
    )


def _in_paragraphs(nodes: list[PageNode]) -> list[PageNode]:
    """In a tight list, the parser puts no paragraph around an item's text."""
    blocks: list[PageNode] = []
    run: list[PageNode] = []
    for node in (*nodes, None):
        if node and node.name not in _BLOCKS and not node.kind:
            run.append(node)
            continue
        if run:
            blocks.append(PageNode("Paragraph", None, run[0].start, run[-1].end, run))
            run = []
        if node:
            blocks.append(node)
    return blocks


def _within(constructs: list[Construct], node: PageNode) -> list[Construct]:
    first = bisect_left(constructs, node.start, key=lambda each: each.start)
    return constructs[first : bisect_right(constructs, node.end - 1, key=lambda each: each.start)]
