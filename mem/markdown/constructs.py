"""What a dialect has beyond CommonMark, as plain data from which the site draws it."""

from collections.abc import Mapping
from enum import Enum, auto
from typing import NamedTuple


class Placement(Enum):
    """Where a construct stands, and what it holds."""

    LINE = auto()  # between blocks; it holds nothing
    INDENTED = auto()  # the blocks that are indented below it
    FENCED = auto()  # the blocks up to the `end` that has its `fence`
    QUOTED = auto()  # the rest of its block quote
    NEXT = auto()  # the block that follows
    INLINE = auto()  # within text; it holds nothing
    AROUND = auto()  # the text between its marks


class Construct(NamedTuple):
    """`kind` is one of these, with what its `name` and `options` say:

    - admonition: its type; `folded` is `open` or `closed`, and `class` has further classes
    - tab: `selected`; `first` if it starts a set of its own
    - tabs, code-group, caption, group, definition, end, hidden
    - include: the file's path; `part`, `lines` such as `3:8`, the marks `after` and `before`,
      `fence` with the info string if it is shown as code, `in_code` if it also works there, and
      `own_links` if its links start from its own folder
    - generated: what only the project's own build can draw
    - expression: what only that build can compute; `field` if it is the frontmatter's
    - reference: a link that only that build can follow; its `fence` is the label at its end
    - tag: an HTML tag that the mask has taken away
    - attributes: those of the element before it, as `options`
    - abbreviation: the short form, with the long one as `title`
    - badge: its type
    - math: its TeX
    - span: the HTML element, or `keys`; its `fence` is the mark on either side
    """

    kind: str
    start: int
    end: int
    placement: Placement = Placement.LINE
    name: str = ""
    title: str | None = None  # Markdown; None leaves it to the name
    options: Mapping[str, str] = {}
    fence: str = ""
    is_tag: bool = False  # it may share its line, and its indentation means nothing
