"""Attribute lists: `{ #id .wide width=300 }` after an element, or on a line below a block."""

import re
from collections.abc import Iterator

from mem.base.patterns import regex
from mem.dialects.masking import outside_code
from mem.markdown.constructs import Construct, Placement
from mem.markdown.document import Document

# `#id`, `.wide`, `width=300`, `title="A b"`
_ATTRIBUTE = r"""[#.][^\s{}"'.][^\s{}"']*+|[\w-]++=(?:"[^"\n]*"|'[^'\n]*'|[^\s{}"']++)"""
_SIZE = regex(r" =(?P<width>\d+%?)?x(?P<height>\d+%?)?\)")  # `![a](a.png =300x200)`
_IMAGE = regex(r"!\[[^\[\]\n]*\]\([^\s()]+\Z")


def pattern(left: str = r"\{", right: str = r"\}") -> re.Pattern[str]:
    # Once a list has begun as one, it may also have bare words: `{ .button download }`.
    return re.compile(
        rf"{left}:? *(?P<list>(?:{_ATTRIBUTE})(?: +(?:{_ATTRIBUTE}|[\w-]++))*+) *{right}"
    )


_USUAL = pattern()


def constructs(body: str, listed: re.Pattern[str] = _USUAL) -> Iterator[Construct]:
    for found in outside_code(listed, body):
        start, end = found.span()
        before = body[max(start - 500, 0) : start].rpartition("\n")[2]
        after = body[end : end + 100].partition("\n")[0].strip()
        is_heading = before.lstrip(" \t>").startswith("#")
        bounds_heading = is_heading and not (after.strip("#") and before.strip("# "))
        ends_block = before.endswith(" ") and after[:1] in ("", "|") and "#" in found[0]
        if not before.strip(" \t>") and not after:
            yield Construct("attributes", start, end, options=read(found["list"]))
        elif before.endswith((")", "]", "*", "`", ":")) or bounds_heading or ends_block:
            yield Construct("attributes", start, end, Placement.INLINE, options=read(found["list"]))


def drop_from_headings(document: Document, listed: re.Pattern[str] = _USUAL) -> None:
    """A list at a heading's end is no part of its text, nor of the page's title."""
    for place, heading in enumerate(document.headings):
        for found in listed.finditer(heading.text):
            if found.start() and found.end() == len(heading.text):
                document.headings[place] = heading._replace(
                    text=heading.text[: found.start()].strip()
                )


def read(listed: str) -> dict[str, str]:
    attributes = {"class": ""}
    for typed in re.findall(_ATTRIBUTE, listed):
        if typed[0] == ".":
            attributes["class"] += f" {typed[1:]}"
        elif typed[0] == "#":
            attributes["id"] = typed[1:]
        else:
            name, _, value = typed.partition("=")
            attributes[name.lower()] = value.strip("\"'")
    return attributes


def image_sizes(body: str) -> Iterator[Construct]:
    """The site reads these in every dialect. The `fence` is the bracket that ends the image."""
    for found in outside_code(_SIZE, body):
        size = {name: value for name, value in found.groupdict().items() if value}
        if size and _IMAGE.search(body, max(found.start() - 500, 0), found.start()):
            yield Construct("attributes", *found.span(), Placement.INLINE, options=size, fence=")")
