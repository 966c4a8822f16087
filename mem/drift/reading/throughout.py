"""Claims from everywhere in a page: inline code, examples, diagrams, tables and prose."""

import re
from collections.abc import Iterable, Iterator

from mem.drift.claims import Claim, Setting
from mem.drift.reading import (
    as_typed,
    diagrams,
    examples,
    inline,
    lines_of,
    marked,
    settings,
    shell,
    voiced,
)
from mem.drift.reading.shapes import FILE_NAME, FLAG, PATH_IN_TEXT, is_distinctive, split_path
from mem.drift.reading.values import stated_default, values_near
from mem.drift.reading.versions import versions
from mem.kb.page import Page
from mem.markdown.document import Block, Document, Snippet, Span
from mem.markdown.sections import headings_for

_LONGEST_BLOCK = 20_000
_NOT_CLAIMS = frozenset({"diff", "patch", "markdown", "md", "mdx", "log", "output", "csv", "math"})
# `OrderBook`, `orderBook`, `MAX_AGE`, `max_age`
_NAME_IN_PROSE = re.compile(
    r"""(?<![\w./@#$<-])(?:(?P<owner>[A-Z]\w+)\.|(?:[a-z]+\.){2,})?
        (?P<name>[A-Za-z][a-z0-9]+(?:[A-Z][A-Za-z0-9]+)+|[A-Za-z][A-Za-z0-9]*(?:_[A-Za-z0-9]+)+)
        (?![\w/-]|\.\w|\*(?!\*))""",
    re.VERBOSE,
)
# A line that assigns what a call gives, or is a call.
_LOOKS_LIKE_CODE = re.compile(
    r"(?m)(?:= ?(?:new |await )?[\w.:]+|^\s*[\w$]+(?:\.|::|->)[\w.]+)\(.*[);{,]\s*$"
)
_TERM = re.compile(r"(?:@[\w-]+/)?[a-z][a-z0-9]*(?:-[a-z0-9]+)+")
_LINE = re.compile(r"(?<![\w./:-])(?P<path>[\w./@-]+\.\w+)(?::|#L)(?P<line>\d{1,6})(?![\d.])")
_ADDRESS = re.compile(
    r"https://[\w.]+/[\w.-]+/(?P<repository>[\w.-]+)/(?:-/)?(?:blob|tree)/"
    r"(?:main|master|HEAD|develop|trunk)/(?P<path>[\w./@+-]*\w)(?![\w%{<*$])"
)
_LINK_TARGET = re.compile(
    r"\w+://\S+|\]\([^()\s]*|\]\[[^\[\]]*\]|\[\[[^\[\]]*\]\]|<[^<>\n]*>|\{#[^}]*\}"
)


def read_throughout(document: Document, page: Page) -> list[Claim]:
    found = marked(document)
    for span in document.code:
        if len(span.text) <= inline.LONGEST_SPAN:
            found += ((claim, Span(span.start, span.end)) for claim in _in_span(document, span))
    prose, entries = _prose(document), _entries(document, page)
    for block in document.blocks:
        if block.end - block.start > _LONGEST_BLOCK or block.kind == "html":
            continue
        if block.kind == "code":
            within = _set(Setting.FENCE, _in_fence(document, block))
        elif block.start in entries:
            continue
        else:
            within = _set(Setting.PROSE, _in_prose(document, prose, block))
        found += ((claim, claim.span) for claim in within)
    found += ((claim, claim.span) for claim in _addresses(document))
    claims = [*_in_frontmatter(document), *voiced(document, page, found)]
    if page.is_binding and not page.speaks_of_today:
        decided = [
            Span(h.start, document.section_end(h)) for h in headings_for(document, "Decision")
        ]
        claims = [claim for claim in claims if any(map(claim.span.overlaps, decided))]
    distinct = {(claim.kind, claim.name, claim.start): claim for claim in reversed(claims)}
    return as_typed(document, sorted(distinct.values(), key=lambda claim: claim.start))


def _entries(document: Document, page: Page) -> set[int]:
    """Where the lines of an index start. They only repeat what their pages say."""
    links = (link for link in page.links if link.role == "entry" and page.role == "index")
    blocks = (document.block_at(link.start) for link in links if link.form != "code")
    return {block.start for block in blocks if block and block.kind == "item"}


def _set(setting: Setting, claims: Iterable[Claim]) -> Iterator[Claim]:
    return (c._replace(setting=setting) if c.setting == Setting.INLINE else c for c in claims)


def _in_frontmatter(document: Document) -> Iterator[Claim]:
    listed = list(inline.listed_files(document))
    yield from listed
    for claim in _places(document.text, 0, document.frontmatter.end):
        if not any(claim.span.overlaps(each.span) for each in listed):
            yield claim


def _in_span(document: Document, span: Snippet) -> Iterator[Claim]:
    """What `inline.in_spans` leaves out."""
    text, start, end = span
    known = list(inline.in_span(document, span, None))
    if split_path(text):
        yield from _lines(document.text, start, end)
        return
    if inline.is_link_text(document, span):
        yield from known
    if named := [claim for claim in known if claim.kind in ("symbol", "word")]:
        yield from stated_default(document, span, named[0].name)
    if flag := FLAG.search(text, 0, 60) if text.startswith("-") else None:
        yield from stated_default(document, span, flag[0])
        yield from (
            claim for claim in values_near(document, span, flag[0]) if claim.kind == "value"
        )
    if _TERM.fullmatch(text):
        yield Claim("term", text, start, end)
        yield from stated_default(document, span, text)
    elif text.startswith("-") or re.match(r"(?:\$ )?[\w./@=-]+ +[\w\"'<\[./-]", text):
        yield from shell.options([span])
        if not text.startswith("-") and "(" in text:
            yield from _in_expression(span, named)
    elif entries := list(settings.entries([span])):
        yield from (claim for claim in entries if not named)
    else:
        yield from _in_expression(span, named)


def _in_expression(span: Snippet, named: list[Claim]) -> Iterator[Claim]:
    code = re.sub(r"""(["']).*?\1|\S*[/*]\S*""", lambda found: " " * len(found[0]), span.text)
    names = {name for claim in named for name in (claim.name, claim.owner)}
    for claim in examples.in_expression(code, span.start):
        if claim.kind == "parameter" or claim.name not in names:
            yield claim


def _in_fence(document: Document, block: Block) -> Iterator[Claim]:
    lines, text = lines_of(document, block), document.text
    language = re.split(r"[,{:]", block.language)[0]
    if not lines or language in _NOT_CLAIMS:
        return
    start, end = lines[0].start, lines[-1].end
    ending = examples.ending_of(language)
    if (not ending or language in shell.SHELLS) and diagrams.is_diagram(lines):
        yield from diagrams.branches(lines)
        return
    yield from shell.in_help(lines)
    if language in shell.SHELLS:
        yield from shell.options(list(shell.command_lines(lines)))
    elif ending:
        yield from examples.in_example(text[start:end], start, ending)
    elif language in settings.FORMATS:
        yield from settings.entries(lines)
    else:  # a command, its help, a diagram, or code in an unnamed language
        commands = list(shell.command_lines(lines))
        yield from (claim for claim in shell.targets_and_paths(commands) if claim.kind == "command")
        yield from shell.options(commands)
        if _LOOKS_LIKE_CODE.search(text, start, end):
            yield from examples.in_example(text[start:end], start, "dart")
        else:
            yield from _set(Setting.PROSE, _names(text, start, end))
    if language not in shell.SHELLS:
        places = _places(text, start, end)
        yield from (
            each for each in places if not text.endswith("](", 0, each.start)
        )  # a sample link
    yield from versions(text, start, end)
    yield from _lines(text, start, end)


def _prose(document: Document) -> str:
    """The text with spaces for inline code, tags and the targets of links."""
    parts: list[str] = []
    done = 0
    for span in document.code:
        parts += document.text[done : span.start], " " * (span.end - span.start)
        done = span.end
    text = "".join(parts) + document.text[done:]
    return _LINK_TARGET.sub(lambda found: " " * len(found[0]), text)


def _in_prose(document: Document, prose: str, block: Block) -> Iterator[Claim]:
    text = document.text
    yield from _names(prose, block.start, block.end)
    for claim in _places(prose, block.start, block.end):
        if text[claim.end : claim.end + 1] != "]":  # the text of a link
            yield claim
    yield from _lines(prose, block.start, block.end)
    yield from versions(text, block.start, block.end)
    for flag in FLAG.finditer(prose, block.start, block.end):
        yield Claim("flag", flag[0], *flag.span())
    if block.kind == "heading" and re.fullmatch(r"[a-z][\w-]+", block.text):  # a setting's
        start = text.index(block.text[0], block.start)
        yield from stated_default(
            document, Snippet(block.text, start, start + len(block.text)), block.text
        )


def _addresses(document: Document) -> Iterator[Claim]:
    for found in _ADDRESS.finditer(document.text, document.frontmatter.end):
        if not document.in_code(found.start()):
            yield Claim("address", found["path"], *found.span("path"), owner=found["repository"])


def _names(text: str, start: int, end: int) -> Iterator[Claim]:
    for found in _NAME_IN_PROSE.finditer(text, start, end):
        if is_distinctive(found["name"]):
            yield Claim("name", found["name"], *found.span("name"), owner=found["owner"] or "")


def _places(text: str, start: int, end: int) -> Iterator[Claim]:
    for found in PATH_IN_TEXT.finditer(text, start, end):
        if FILE_NAME.search(found["path"]):
            yield Claim("place", found["path"], *found.span("path"))


def _lines(text: str, start: int, end: int) -> Iterator[Claim]:
    for found in _LINE.finditer(text, start, end):
        if FILE_NAME.search(found["path"]):
            path = found["path"].removeprefix("./")
            yield Claim("line", path, *found.span(), detail=found["line"])
