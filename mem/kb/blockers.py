"""What a task's text says that it waits for: a `Blocked by` line, or such a section."""

import re
from collections.abc import Iterator

from mem.base.patterns import regex
from mem.kb.relations import Mention
from mem.markdown.document import Document, Span
from mem.markdown.vocabulary import says_nothing, words

_BLOCKED = ("blocked by", "blocked on", "blockers", "blocker", "waiting for", "waiting on")
# These may list libraries or files too, so only the pages that they name count.
_DEPENDS = ("depends on", "dependencies")
# `**Blocked by:** legal`, `- Depends on [Keys](keys.md)`, `Status: Blocked by TASK-2`
_LINE = regex(
    rf"""(?:^|(?<=\r))[ \t>|*_+-]{{0,20}}(?:status[\W_]{{1,6}})?
         (?P<label>{"|".join((*_BLOCKED, *_DEPENDS)).replace(" ", "[ _-]")})
         (?P<colon>[*_ ]{{0,3}}[:|]|(?<=\ by|\ on)\b)(?:[*_]{{1,2}}(?=\s))?[ \t]*
         (?P<value>[^\r\n]*)""",
    re.IGNORECASE | re.MULTILINE | re.VERBOSE,
)
_STRUCK_OUT = regex(r"~~.*?~~|<(del|s)>.*?</\1>")
_TICKED = regex(r"(?i)\[x\](?!\()|[✅✔☑✓]|.*\((?:done|resolved|cleared|unblocked)\b[^()]*\)\W*$")
_MARKER = regex(r"[\s>]*(?:(?:[-*+]|\d+[.)])\s+)?(?:\[ \]\s*)?")
_ID = regex(r"(?:^|,\s*|\band\s+)(?P<id>[A-Za-z]{1,12}-\d+(?:\.\d+)*)(?![\w-])")


def written_blockers(document: Document) -> tuple[list[Mention], list[str]]:
    """The pages that it names, and the blockers that are only words."""
    mentions: list[Mention] = []
    texts = []
    linked = [Span(*whole[1:]) for whole in document.whole_links]
    linked += (link.span for link in document.links if link.form == "code")
    for span, words_count in _entries(document):
        typed = document.text[span.start : span.end][:1000]
        if _TICKED.match(typed):
            continue
        left = _STRUCK_OUT.sub(lambda struck: " " * len(struck[0]), typed)
        # What follows a struck-out blocker says why it is gone, unless it carries on a list.
        is_struck_out = typed.startswith("~~") and not re.search(r"~~\s*(?:,|and)", typed)
        if is_struck_out or says_nothing(left):
            continue
        within = (link for link in linked if span.start <= link.start < span.start + len(left))
        named = [Mention("depends_on", at) for at in within if left[at.start - span.start] != " "]
        for found in _ID.finditer(left) if not named else ():
            start, end = (span.start + offset for offset in found.span("id"))
            named.append(Mention("depends_on", Span(start, end), found["id"]))
        mentions += named
        if words_count and not named:
            texts.append(" ".join(left.split()).strip(" ,.|*`")[:200])
    return mentions, texts


def _entries(document: Document) -> Iterator[tuple[Span, bool]]:
    """Each statement of a blocker, and whether it counts without naming a page."""
    yield from _in_sections(document)
    yield from _in_lines(document)


def _in_sections(document: Document) -> Iterator[tuple[Span, bool]]:
    text = document.text
    for heading in document.headings:
        label = words(heading.text)
        if label in _BLOCKED or label in _DEPENDS:
            for block in document.section_blocks(heading):
                # A sentence under Dependencies may as well be about what depends on this task.
                if block.kind == "item" or (block.kind == "paragraph" and label != "dependencies"):
                    yield _without_marker(text, block.span), label in _BLOCKED


def _in_lines(document: Document) -> Iterator[tuple[Span, bool]]:
    text = document.text
    for line in _LINE.finditer(text, document.frontmatter.end):
        block = document.block_at(line.start("label"))
        if block is None or block.kind == "header" or not document.in_prose(line.start("label")):
            continue
        if not line["colon"] and line["label"].islower() and ":" not in line[0]:
            continue  # a sentence that was wrapped there
        words_count = words(line["label"]) in _BLOCKED
        if line["value"].strip():
            yield Span(*line.span("value")), words_count
            continue
        indent = _indent(text, block.start) if block.kind == "item" else -1
        for below in (each for each in document.blocks if each.start > block.start):
            if below.kind != "item" or _indent(text, below.start) <= indent:
                break
            yield _without_marker(text, below.span), words_count


def _without_marker(text: str, span: Span) -> Span:
    marker = _MARKER.match(text, span.start, span.end)
    return Span(marker.end() if marker else span.start, span.end)


def _indent(text: str, offset: int) -> int:
    return offset - text.rfind("\n", 0, offset) - 1
