"""What one parse of a file yields. Positions are offsets in characters into the decoded text."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass, field
from functools import cached_property
from operator import attrgetter
from typing import TYPE_CHECKING, Any, NamedTuple

from mem.base.scanning import lowered

if TYPE_CHECKING:  # pages that come from the cache need no YAML parser
    from mem.markdown.frontmatter import Frontmatter


KeyPath = tuple[str | int, ...]  # the way to a value in YAML or JSON
_START = attrgetter("start")


class Span(NamedTuple):
    start: int
    end: int

    def overlaps(self, other: "Span") -> bool:
        return self.start < other.end and other.start < max(self.end, self.start + 1)


class Heading(NamedTuple):
    level: int
    text: str
    anchor: str
    start: int


class Link(NamedTuple):
    """A pointer to a page or file. `start` and `end` enclose the target alone."""

    # markdown, image, definition, html, wiki or embed; `code` for a backticked page path;
    # `field` for a frontmatter value that names a page; `citation` for `[learnings-a.md#3]`;
    # `include` for a file that a tool pastes into the page; `import` for an agent's `@path`.
    # `ref` for a page that a tool looks up, as in `{{< ref "a" >}}`.
    form: str
    target: str
    start: int
    end: int
    # `entry` for the first link of a list item, row or paragraph; else the relation that the
    # page states, such as `superseded_by`; else empty.
    role: str = ""
    # For a plain way up and down from its own page, the path that it spells. Most links are such.
    path: str = ""

    @property
    def span(self) -> Span:
        return Span(self.start, self.end)

    @property
    def is_by_name(self) -> bool:
        """Whether it gives a page's name, which any page may come to bear, and not a way there."""
        return self.form in ("wiki", "embed", "field", "citation")


class Block(NamedTuple):
    """A run of text with no block inside it."""

    kind: str  # paragraph, item, row, header, heading, code or html
    start: int
    end: int
    text: str  # without markup, except that inline code keeps its backticks
    quoted: bool
    language: str = ""

    @property
    def span(self) -> Span:
        return Span(self.start, self.end)


class Snippet(NamedTuple):
    text: str
    start: int
    end: int


class Numbered(NamedTuple):
    """An item of an ordered list that is inside no other block, with its number as typed."""

    number: int
    start: int
    end: int


@dataclass
class Document:
    """Everything that one parse of a file yields."""

    text: str
    frontmatter: "Frontmatter"
    blocks: list[Block] = field(default_factory=list)
    headings: list[Heading] = field(default_factory=list)
    ids: list[str] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    code: list[Snippet] = field(default_factory=list)  # inline code, without its backticks
    whole_links: list[Snippet] = field(default_factory=list)  # the target, and all of the link
    comments: list[Snippet] = field(default_factory=list)
    numbered: list[Numbered] = field(default_factory=list)
    undefined: list[Snippet] = field(default_factory=list)  # the `b` of `[a][b]`, and the whole
    # A dialect sets these.
    has_unknown_anchors: bool = False  # building the site adds some that the text does not show
    unpublished: list[Span] = field(default_factory=list)  # comments that no reader may see
    # Kept here by `mem.markdown.fields`, which is asked more than once.
    labels: list[Any] | None = None
    fields: dict[str, Any] | None = None

    @cached_property
    def lowered(self) -> str:
        return lowered(self.text)

    @property
    def body(self) -> str:
        return self.text[self.frontmatter.end :]

    def block_at(self, offset: int) -> Block | None:
        position = bisect_right(self.blocks, offset, key=_START) - 1
        inside = position >= 0 and offset < self.blocks[position].end
        return self.blocks[position] if inside else None

    def in_code(self, offset: int) -> bool:
        block = self.block_at(offset)
        position = bisect_right(self.code, offset, key=_START) - 1
        inline = position >= 0 and offset < self.code[position].end
        return inline or (block is not None and block.kind == "code")

    def in_prose(self, offset: int) -> bool:
        block = self.block_at(offset)
        return block is not None and block.kind != "html" and not self.in_code(offset)

    def span_of(self, heading: Heading) -> Span:
        block = self.block_at(heading.start)
        return block.span if block else Span(heading.start, heading.start)

    def section_end(self, heading: Heading) -> int:
        """Where the section ends, its subsections included."""
        position = bisect_right(self.headings, heading.start, key=_START)
        for index in range(position, len(self.headings)):
            if self.headings[index].level <= heading.level:
                return self.headings[index].start
        return len(self.text)

    def section_blocks(self, heading: Heading) -> list[Block]:
        first = bisect_right(self.blocks, heading.start, key=_START)
        last = bisect_left(self.blocks, self.section_end(heading), key=_START)
        return self.blocks[first:last]
