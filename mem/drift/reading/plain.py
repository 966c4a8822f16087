"""Claims in text that nothing marks as code, known by their shape alone."""

import re
from collections.abc import Iterator
from string import ascii_lowercase

from mem.base.patterns import regex
from mem.base.scanning import words_holding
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
# A URL from its colon on. To look for its first letter takes five times as long.
_AFTER_SCHEME = "|".join(rf"(?<=\b[a-z]{{{length}}}:)" for length in range(2, 10))
_NO_PROSE = regex(rf":(?=//)(?:{_AFTER_SCHEME})//\S+|{_MARKUP.pattern}")
# Few words can be a name, a path, a flag or a line: those with `/`, `_`, `--`, a hump, `#L` or `:1`
_CLUE = regex(r"[/_:A-Z-](?:(?<=[/_])|(?<=--)|(?<=[a-z0-9#][A-Z])|(?<=:)(?=\d))\S*")
_SETTING = regex(r"[a-z][\w-]+")


def prose_of(document: Document) -> str:
    """The text with spaces for inline code, tags and the targets of links."""
    parts: list[str] = []
    done = 0
    for span in document.code:
        parts += document.text[done : span.start], " " * (span.end - span.start)
        done = span.end
    text = "".join(parts) + document.text[done:]
    parts, done = [], 0
    for found in _NO_PROSE.finditer(text):
        before = text[done : found.start()]
        parts.append(before.rstrip(ascii_lowercase) if found[0][0] == ":" else before)
        parts.append(" " * (found.end() - done - len(parts[-1])))
        done = found.end()
    return "".join(parts) + text[done:]


def in_prose(document: Document, prose: str, block: Block) -> list[Claim]:
    text, start, end = document.text, block.start, block.end
    found: list[Claim] = []
    if words := words_holding(prose, _CLUE, start, end):
        found += (claim for word in words for claim in names(prose, *word))
        # The text of a link is the link rules' business.
        paths = (claim for word in words for claim in places(prose, *word))
        found += (claim for claim in paths if not text.startswith("]", claim.end))
        flags = (flag for word in words for flag in FLAG.finditer(prose, *word))
        found += (Claim("flag", flag[0], *flag.span()) for flag in flags)
        cited = (claim for word in words for claim in lines(prose, *word))
        found += (claim for claim in cited if not _LINKED_AS_IT_WAS.match(text, claim.end))
    found += versions(text, start, end)
    if block.kind == "heading" and _SETTING.fullmatch(block.text):
        at = max(text.find(block.text, start, end), start)
        found += stated_default(document, Snippet(block.text, at, at + len(block.text)), block.text)
    return [c if c.kind == "name" else c._replace(setting=Setting.PROSE) for c in found]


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
