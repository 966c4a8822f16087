"""What inline code and `files:` claim."""

import re
from collections.abc import Iterator
from itertools import pairwise

from mem.base.patterns import regex
from mem.drift.claims import Claim
from mem.drift.reading import shell
from mem.drift.reading.shapes import NAME, PERMALINK, is_distinctive, split_path
from mem.drift.reading.values import is_given_a_value, values_near
from mem.markdown.document import Document, Snippet
from mem.markdown.vocabulary import field_name

# `total`, `class Cart`, `Cart.total(items)`, `Vec<Item>`, `${CART_TTL}`
_SYMBOL = regex(
    rf"""(?:(?:class|def|fn|func|function|struct|enum|trait|interface|type|new|await)\ )?[@&*]?
         (?:(?P<owner>{NAME})(?:\(\))?(?:::|\.|\#|->))*(?P<name>{NAME})
         [!?]?(?:<.*>)?(?P<call>\(.*\).{{0,40}})?
       | \$\{{?(?P<variable>[A-Z][A-Z0-9_]+)\}}?""",
    re.VERBOSE,
)
# `export TTL=900`, `settings.level = "debug"`, `max_age: 5`
_ASSIGNMENT = regex(
    rf"(?:export |const )?(?:{NAME}\.)*(?P<name>{NAME})(?P<sign> ?= ?|: )"
    r"""["']?(?P<value>[^\s"']*)["']?;?"""
)
# What stands between the two in "`total` is defined in `cart.py`" or "`total` (`cart.py`)".
_IN_FILE = regex(r"`[*_]*\s+(?:\w+\s+)?(?:(?:is |are )?(?:defined |lives )?in|from)\s+`|`\s*\(`")
_LINKS_ON = regex(rf"`\]\((?:(?!\w+://)|{PERMALINK})")
LONGEST_SPAN = 300


def is_link_text(document: Document, span: Snippet) -> bool:
    """Of a link within the repository, or to a file as it was at some commit or tag."""
    return bool(_LINKS_ON.match(document.text, span.end))


def in_spans(document: Document) -> Iterator[tuple[Claim, Snippet]]:
    """Each claim with its span. The text of a link is the link rules' business."""
    for span, following in pairwise([*document.code, None]):
        if span and _is_read(document, span):
            for claim in in_span(document, span, following):
                yield claim, span


def stated_values(document: Document) -> Iterator[tuple[Claim, Snippet]]:
    """Those of `in_spans` that are values."""
    for span in document.code:
        if (" = " in span.text or is_given_a_value(document, span)) and _is_read(document, span):
            claims = in_span(document, span, following=None)
            yield from ((claim, span) for claim in claims if claim.kind == "value")


def _is_read(document: Document, span: Snippet) -> bool:
    return len(span.text) <= LONGEST_SPAN and not is_link_text(document, span)


def listed_files(document: Document) -> Iterator[Claim]:
    for keys, (_, start, end) in document.frontmatter.places.items():
        if not keys or field_name(str(keys[0])) != "files":
            continue
        value = document.frontmatter.data[str(keys[0])]
        if len(keys) == 2 and isinstance(value, list):
            value = value[int(keys[1])]
        if isinstance(value, str):
            for entry in re.finditer(r"[^,\s](?:[^,\n]*[^,\s])?", value):
                at = max(document.text.find(entry[0], start, end), start)
                path, symbol = split_path(entry[0]) or (entry[0].removeprefix("./"), "")
                yield Claim("file", path, at, at + len(entry[0]))
                if symbol:
                    yield Claim("symbol", symbol, at, at + len(entry[0]), detail=path)


def in_span(document: Document, span: Snippet, following: Snippet | None) -> Iterator[Claim]:
    text, start, end = span
    if split := split_path(text):
        yield Claim("path", split[0], start, end)
        if split[1]:
            yield Claim("symbol", split[1], start, end, detail=split[0])
    elif symbol := _SYMBOL.fullmatch(text):
        name, home = symbol["name"] or symbol["variable"], ""
        if following and _IN_FILE.fullmatch(document.text, span.end, following.start):
            home = (split_path(following.text) or ("",))[0]
        is_plain = not (symbol["call"] or symbol["owner"] or home or is_distinctive(name))
        owner = symbol["owner"] or ""
        yield Claim("word" if is_plain else "symbol", name, start, end, detail=home, owner=owner)
        if owner[:1].isupper():
            yield Claim("owner", owner, start, end)
        if not symbol["call"] and is_distinctive(name):
            yield from values_near(document, span, name)
        elif not symbol["call"] and owner[:1].isupper():  # its type makes a plain word a name
            stated = (each for each in values_near(document, span, name) if each.kind == "value")
            yield from (each._replace(owner=owner) for each in stated)
    elif (pair := _ASSIGNMENT.fullmatch(text)) and is_distinctive(pair["name"]):
        yield Claim("symbol", pair["name"], start, end)
        if pair["value"]:
            # `LEVEL=debug` is how to set it; `LEVEL = debug` is what it is.
            kind = "value" if pair["sign"] == " = " else "hint"
            first, last = pair.span("value")
            yield Claim(kind, pair["name"], start + first, start + last, detail=pair["value"])
    elif " " in text:
        yield from shell.targets_and_paths([span])
