"""Claims in text that nothing marks as code, known by their shape alone."""

import re
from collections.abc import Iterator

from mem.base.patterns import regex
from mem.drift.claims import Claim, Setting
from mem.drift.reading.shapes import FILE_NAME, FLAG, PERMALINK, is_distinctive
from mem.drift.reading.values import stated_default
from mem.drift.reading.versions import versions
from mem.markdown.document import Block, Document, Snippet

# `OrderBook`, `Cart.totalDue`, `MAX_AGE`, `org.shop.maxAge`
_NAME = regex(
    r"""(?<![\w./@#$<-])(?:(?P<owner>[A-Z]\w{1,80})\.|(?:[a-z]{1,30}\.){2,9})?
        (?P<name>[A-Za-z][a-z0-9]++[A-Z][A-Za-z0-9]++|[A-Za-z][A-Za-z0-9]*+(?:_[A-Za-z0-9]++)++)
        (?![\w/-]|\.\w|\*(?!\*))""",
    re.VERBOSE,
)
# With a folder and an ending: `src/cart.py`, `./bin/a.sh`. No part of an address or a pattern.
_PATH = regex(
    r"""(?<![\w./:@~$}>*+\\-])(?:\./)?
        (?P<path>(?:[\w.@+-]++/){1,30}[\w.@+-]{0,200}\.\w++)(?![/*{<$-])""",
    re.VERBOSE,
)
# `cart.py:12`, `src/cart.py#L12`
_LINE = regex(r"(?<![\w./:@\\-])(?P<path>[\w./@-]++)(?::|#L)(?P<line>\d{1,6})(?!\d|\.\d)")
_LINKED_AS_IT_WAS = regex(rf"(?:-\d+)?`?\]\({PERMALINK}")
# `https://github.com/owner/shop/blob/main/src/cart.py`, but no tag or commit, which cannot change
_ADDRESS = regex(
    r"""https://[\w.]+/[\w.-]+/(?P<repository>[\w.-]+)/(?:-/)?(?:blob|tree)/
        (?:main|master|HEAD|develop|trunk)/(?P<path>[\w./@+-]{0,300}\w)(?![\w%{<*$])""",
    re.VERBOSE,
)
# A link's target or label, a wikilink, a tag, or a heading's `{#id}`
_MARKUP = regex(r"\]\([^()\s]*|\]\[[^\[\]]*\]|\[\[[^\[\]]*\]\]|<[^<>\n]*>|\{#[\w-]*\}")
_NO_PROSE = regex(rf"\b[a-z]{{2,9}}://\S+|{_MARKUP.pattern}")
# Every claim in prose has a slash, `_`, a digit, `--` or a hump. Most paragraphs have none, and are
# spared five searches.
_CLUE = regex(r"[/_\dA-Z-](?:(?<![A-Z-])|(?<=--)|(?<=[a-z][A-Z]))")


def prose_of(document: Document) -> str:
    """The text with spaces for inline code, tags and the targets of links."""
    parts: list[str] = []
    done = 0
    for span in document.code:
        parts += document.text[done : span.start], " " * (span.end - span.start)
        done = span.end
    text = "".join(parts) + document.text[done:]
    pattern = _NO_PROSE if "://" in text else _MARKUP  # which takes a tenth of the time
    return pattern.sub(lambda found: " " * len(found[0]), text)


def in_prose(document: Document, prose: str, block: Block) -> Iterator[Claim]:
    text, (start, end) = document.text, block.span
    if block.kind != "heading" and not _CLUE.search(text, start, end):
        return iter(())
    part, found = prose[start:end], list(names(prose, start, end))
    if "/" in part:  # the text of a link is the link rules' business
        found += (c for c in places(prose, start, end) if not text.startswith("]", c.end))
    if "--" in part:
        found += (Claim("flag", flag[0], *flag.span()) for flag in FLAG.finditer(prose, start, end))
    if ":" in part or "#L" in part:
        found += (c for c in lines(prose, start, end) if not _LINKED_AS_IT_WAS.match(text, c.end))
    found += versions(text, start, end)
    if block.kind == "heading" and re.fullmatch(r"[a-z][\w-]+", block.text):  # a setting's
        at = max(text.find(block.text, start, end), start)
        found += stated_default(document, Snippet(block.text, at, at + len(block.text)), block.text)
    return (claim._replace(setting=Setting.PROSE) for claim in found)


def names(text: str, start: int, end: int) -> Iterator[Claim]:
    for found in _NAME.finditer(text, start, end):
        if is_distinctive(found["name"]):
            span, owner = found.span("name"), found["owner"] or ""
            yield Claim("name", found["name"], *span, owner=owner, setting=Setting.PROSE)


def places(text: str, start: int, end: int) -> Iterator[Claim]:
    for found in _PATH.finditer(text, start, end):
        if FILE_NAME.search(found["path"]):
            yield Claim("place", found["path"], *found.span("path"))


def lines(text: str, start: int, end: int) -> Iterator[Claim]:
    for found in _LINE.finditer(text, start, end):
        if FILE_NAME.search(found["path"]) and not _LINKED_AS_IT_WAS.match(text, found.end()):
            path = found["path"].removeprefix("./")
            yield Claim("line", path, *found.span(), detail=found["line"])


def addresses(document: Document) -> Iterator[Claim]:
    for found in _ADDRESS.finditer(document.text, document.frontmatter.end):
        if not document.in_code(found.start()):
            yield Claim("address", found["path"], *found.span("path"), owner=found["repository"])
