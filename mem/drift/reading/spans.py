"""What inline code claims besides a path or a name: flags, keys, calls, types and defaults."""

from collections.abc import Iterator

from mem.base.patterns import regex
from mem.drift.claims import Claim
from mem.drift.reading import examples, inline, plain, settings, shell
from mem.drift.reading.imports import imports
from mem.drift.reading.shapes import FLAG, split_path
from mem.drift.reading.values import stated_default, values_near
from mem.markdown.document import Document, Snippet

# `max-age`, `@shop/cart-view`
_TERM = regex(r"(?:@[\w-]+/)?[a-z][a-z0-9]*(?:-[a-z0-9]+)+")
# `src/jobs/*.py`
_PATTERN = regex(r"((?:[\w.-]+/){2,})\*[\w.*/{},-]*")
# `shop serve`, `$ CI=1 shop "a b"`, but not `a = b`
_COMMAND_LINE = regex(r"""(?:\$ )?[\w./@=-]+ +[\w"'<\[./-]""")
_IMPORTING = ("from ", "import ", "use ")
_STRING_OR_PATTERN = regex(r"""(["']).*?\1|(?<!\S)\S*[/*]\S*""")


def within(document: Document, span: Snippet) -> Iterator[Claim]:
    text, start, end = span
    if text.isascii() and text.isidentifier() and not inline.is_link_text(document, span):
        yield from stated_default(document, span, text)
    elif split_path(text):
        yield from plain.lines(document.text, start, end)
    elif folder := _PATTERN.fullmatch(text):
        yield Claim("place", folder[1], start, start + folder.end(1))
    elif _TERM.fullmatch(text):
        yield Claim("term", text, start, end)
        yield from stated_default(document, span, text)
    elif text.startswith(_IMPORTING) and (imported := list(imports(text, start))):
        yield from imported
    elif text.startswith("-"):
        yield from _flags(document, span)
    else:
        yield from _code(document, span)


def _flags(document: Document, span: Snippet) -> Iterator[Claim]:
    yield from shell.options([span])
    if flag := FLAG.search(span.text):
        yield from stated_default(document, span, flag[0])
        yield from (c for c in values_near(document, span, flag[0]) if c.kind == "value")


def _code(document: Document, span: Snippet) -> Iterator[Claim]:
    marked = list(inline.in_span(document, span, following=None))
    if inline.is_link_text(document, span):
        yield from marked
    symbol = next((claim for claim in marked if claim.kind in ("symbol", "word")), None)
    if symbol:
        yield from stated_default(document, span, symbol.name)
    if _COMMAND_LINE.match(span.text):
        yield from shell.options([span])
        if "(" not in span.text:
            return
    elif entries := list(settings.entries([span])):
        yield from () if symbol else entries
        return
    code = _STRING_OR_PATTERN.sub(lambda found: " " * len(found[0]), span.text)
    known = (symbol.name, symbol.owner) if symbol else ()
    for claim in examples.in_expression(code, span.start):
        if claim.kind == "parameter" or claim.name not in known:
            yield claim
