"""Tools for a dialect's `mask` and `annotate`. Nothing here changes a text's length.

A dialect's patterns run over whole pages, so none may scan a stretch twice: a repeat is possessive
where what follows could match the same text, and an unclosed mark ends at the next one of its kind.
"""

import re
from collections.abc import Callable, Iterator

from mem.base.patterns import regex
from mem.markdown.document import Document, Link

# A fenced block at any depth, or inline code.
_CODE = regex(
    r"""^[ \t>]*(?:[-*+][ ]+|\d+\.[ ]+)?(?P<fence>`{3,}(?=[^`\n]*$)|~{3,}) .*?
            (?:^[ \t>]*(?P=fence)[`~]*[ \t\r]*$|\Z)
      | (?<![`\\])(?P<ticks>`{1,3})(?!`) [^\n]{1,1000}? (?<!`)(?P=ticks)(?!`)""",
    re.MULTILINE | re.DOTALL | re.VERBOSE,
)


def blank(text: str) -> str:
    return re.sub(r"[^\r\n]", " ", text)


def outside_code(
    pattern: re.Pattern[str], text: str, may_open_code: bool = False
) -> Iterator[re.Match[str]]:
    """The matches that do not start in code."""
    if not pattern.search(text):
        return
    code = _CODE.finditer(text)
    span = next(code, None)
    for found in pattern.finditer(text):
        while span and span.end() <= found.start():
            span = next(code, None)
        if not span or found.start() < span.start() + may_open_code:
            yield found


def replaced(pattern: re.Pattern[str], text: str, new: Callable[[re.Match[str]], str]) -> str:
    """Each match outside code gives way to new text, which is padded with spaces to its length."""
    pieces, position = [], 0
    for found in outside_code(pattern, text):
        length = len(found[0])
        pieces.append(text[position : found.start()] + new(found).ljust(length)[:length])
        position = found.end()
    return "".join(pieces) + text[position:]


def add_dashless_anchors(document: Document, slug: Callable[[str], str]) -> None:
    """Smart punctuation makes a dash of `--`, and an anchor leaves a dash out."""
    texts = (heading.text for heading in document.headings if "--" in heading.text)
    document.ids += (slug(re.sub("---?", "\N{EN DASH}", text)) for text in texts)


def footnote_labels(text: str) -> list[str]:
    """The `a` of each `[^a]: Text`."""
    return re.findall(r"\[\^([^\[\]\s]+)\]:", text)


def add_include(document: Document, found: re.Match[str]) -> None:
    """The match's group `path` names the file."""
    document.links.append(Link("include", found["path"], *found.span("path")))
