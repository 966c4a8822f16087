"""How one publishing tool reads Markdown, where that differs from GitHub's way."""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from mem.base.patterns import regex
from mem.markdown import anchors
from mem.markdown.constructs import Construct
from mem.markdown.document import Document


class Dialect(NamedTuple):
    # The page's body as CommonMark, at the same length, so that every offset holds.
    mask: Callable[[str], str] = str
    # Adds to a parsed document what only the unmasked text tells: includes, ids and so on.
    annotate: Callable[[Document], None] = lambda document: None
    # For the site: what the body has beyond CommonMark. Of two that overlap, the first counts.
    constructs: Callable[[str], Iterable[Construct]] = lambda body: ()
    slug: Callable[[str], str] = anchors.slug
    repeat: str = "-"  # what stands between a repeated heading's anchor and its number
    # At the end of a heading; its first group is the id. `{#id}` is not CommonMark, but is usual.
    explicit_id: re.Pattern[str] = regex(r"\{:? ?#([\w.:-]+)(?: [^{}]{0,200})?\}$")
    are_slugs_known: bool = True  # if not, only an anchor that is like no heading is surely wrong


GITHUB = Dialect()
