"""What one page says about replacing others, or being replaced. See also `supersession.py`."""

import re
from collections.abc import Iterator

from mem.base.patterns import regex
from mem.kb.relations import Mention
from mem.kb.statuses import IN_PART, Status
from mem.markdown.document import Document, Span
from mem.markdown.fields import read_fields
from mem.markdown.vocabulary import field_name

_HEAD_LINES = 30
_LONGEST = 2000  # characters of a statement that are read
_SECTIONS = regex(
    r"status|links|more_information|references|see_also|relat(?:ed|ions).*|supersession"
)
_THIS = r"""this\ (?:adr|decision(?:\ record)?|record|page|doc(?:ument)?|guide|note|design|spec|rfc|
    proposal|plan|runbook|task|convention|one)\b"""
_DATE = r"\d{4}-\d\d(?:-\d\d)?"
# adr-tools spelled it with a c for years.
_VERB = rf"""[*_]*(?:(?:now|fully|entirely|hereby)\s+)?[*_]*
    (?: (?P<supersedes>super[sc]edes|replaces|obsoletes)\b
      | (?:(?:is|was|has\s+been)\s+)?(?:(?:now|since|later|fully|entirely)\s+)?[*_]*
        (?:(?:deprecated|obsolete)\s+and\s+)?
        (?P<word>super[sc]eded|replaced|obsoleted)
        (?:\W{{1,4}}(?:on|in|as\ of)\b)?(?:\W{{1,4}}{_DATE})?\W{{1,6}}(?:by|with|see)(?![^\W_]) )"""
# `> **Update (2026-03-01):** Superseded by`, `Accepted, superseded by`, `- Supersedes`
_OPENING = regex(
    rf"""(?: [^\w\[]|_|\[!\w+\]|{_DATE}|note|warning|caution|important|update|status|accepted|
            approved|deprecated|obsolete|on\b ){{0,60}}?{_VERB}""",
    re.IGNORECASE | re.VERBOSE,
)
# `This decision has been superseded by`, `This ADR supersedes`
_SENTENCE = regex(
    rf"(?:^|[.!:>]\s)[\s*_>-]{{0,9}}{_THIS}\s+{_VERB}", re.IGNORECASE | re.VERBOSE | re.MULTILINE
)
_ANY_PASSIVE = regex(r"(?i)\b(?:super[sc]eded|replaced)\b[^.\n]{0,40}?\b(?:by|with)\b")
_ANOTHER_CLAIM = regex(r"(?i)\b(?:super[sc]ede[sd]|replace[sd]|amend|clarif)")
_REFERENCE = regex(
    r"""\[\[[^\[\]\n]+\]\]                                     # [[0002-push]]
      | \[[^\[\]]+\](?:\([^()\n]+\)|\[[^\[\]]*\])              # [Push](0002-push.md)
      | \[(?=ADR)(?P<bracketed>ADR[- ]?\d+)\]                  # [ADR-2]
      | (?<![\w./-])`?(?P<file>[\w./-]+\.md)\b`?               # 0002-push.md
      | (?<![\w./-])(?P<stem>\d{4,8}(?:-\w+)*-[a-z]\w*)        # 0002-push
      | \b(?P<id>ADR[- ]?\d+|(?-i:[A-Z]{2,9})-\d+(?:\.\d+)*)\b # ADR-2, BACK-7
      | (?<![\w.\#-])(?P<number>0\d+\b(?!-)|\d{1,4}(?=[\s"']*\Z))""",
    re.IGNORECASE | re.VERBOSE,
)
# All that may stand between the verb and the page that it speaks of.
_FILLER = regex(
    r"""(?i)(?:[\W_]|(?:the|our|both|earlier|older|old|previous|prior|original|newer|new|later|
    decisions?|records?|adrs?|pages?|in|of|from)\b)*""",
    re.VERBOSE,
)
# All that may stand between two of them: perhaps a title, then a comma or `and`.
_JOINER = regex(r"(?i)[\s*_]*(?:\([^()]*\)|:[^,;.\n]*)?(?:[\s*_>,&+]|and\b|by\b)*")
_SENTENCE_END = regex(r"[.;!][*_]*(?:\s|\Z)|\n\s*(?:[-*|>]\s*)?\**\w[\w ]*\**:|\Z")
_PART_OF_IT = regex(r"(?i)[*_]*['’]s\b|[\s*_,(]*(?:§|(?:for|with|regarding|where|as\s+regards)\b)")


class Replacements:
    """`mentions` name the other pages. `banner` is the page's own word for being replaced."""

    def __init__(self, document: Document, status: Status) -> None:
        self._document = document
        self.mentions: list[Mention] = []
        self.banner = Status()
        has_verb = any(stem in document.lowered for stem in ("super", "replace", "obsolete"))
        if not has_verb and status.name != "Superseded":
            return
        for span, is_about_page in self._passages():
            self._read(span, is_about_page)
        self.mentions += self._listed()
        has_successor = any(mention.role == "superseded_by" for mention in self.mentions)
        if status.name == "Superseded" and not has_successor:
            self.mentions += self._any_successor()

    def _passages(self) -> Iterator[tuple[Span, bool]]:
        """Each stretch of prose, and whether a statement without a subject is about the page."""
        document = self._document
        if status := read_fields(document).get("status"):
            yield Span(status.start, status.end), True
        starts = (heading.start for heading in document.headings if heading.level > 1)
        head = document.text[document.frontmatter.end : next(starts, None)]
        head_length = sum(map(len, head.splitlines(keepends=True)[:_HEAD_LINES]))
        own = [Span(0, document.frontmatter.end + head_length)]
        for heading in document.headings:
            if _SECTIONS.fullmatch(field_name(heading.text)):
                own.append(Span(heading.start, document.section_end(heading)))
        for block in document.blocks:
            if block.kind in ("paragraph", "item", "row"):
                yield block.span, any(map(block.span.overlaps, own))

    def _read(self, span: Span, is_about_page: bool) -> None:
        text = self._document.text[span.start : span.end][:_LONGEST]
        claims = list(_SENTENCE.finditer(text))
        if is_about_page:
            # A line that carries on a sentence starts in lower case.
            lines = re.finditer(r"\A|(?<=[\r\n])(?![\s>*_]*[a-z])|(?<=\. )", text)
            opening = (_OPENING.match(text, line.start()) for line in lines)
            claims += (c for c in opening if c and (c.start() == 0 or _is_apart(text, c.start())))
        for claim in claims:
            role = "supersedes" if claim["supersedes"] else "superseded_by"
            named = _named(text, claim.end())
            if _is_partial(text, claim.end(), named):
                continue
            self.mentions += (_mention(role, found, span.start) for found in named)
            is_banner = claim["word"] and (named or claim["word"].lower().startswith("super"))
            if is_banner and not self.banner.text:
                start, end = (span.start + offset for offset in claim.span("word"))
                self.banner = Status(claim["word"], "Superseded", "closed", start, end)

    def _listed(self) -> Iterator[Mention]:
        """The entries under a heading such as `## Superseded by`."""
        document = self._document
        for heading in document.headings:
            if (role := field_name(heading.text)) in ("supersedes", "superseded_by"):
                for block in document.section_blocks(heading):
                    text = document.text[block.start : block.end][:_LONGEST]
                    named = _named(text, 0)
                    if block.kind != "code" and not _is_partial(text, 0, named):
                        yield from (_mention(role, found, block.start) for found in named)

    def _any_successor(self) -> list[Mention]:
        """Once the status says Superseded, looser words will do for what took its place."""
        document, status = self._document, read_fields(self._document)["status"]
        spans = [Span(status.start, status.end)]
        for heading in document.headings:
            if heading.start == status.key:
                blocks = document.section_blocks(heading)
                spans += (b.span for b in blocks if not _ANOTHER_CLAIM.search(b.text[:12]))
        for phrase in _ANY_PASSIVE.finditer(document.text):
            if (around := document.block_at(phrase.start())) and around.kind != "code":
                spans.append(Span(phrase.end(), around.end))
        for start, end in spans:
            found = _REFERENCE.finditer(document.text, start, min(end, start + _LONGEST))
            if named := [each for each in found if not each["number"]]:
                return [_mention("superseded_by", each, 0) for each in named]
        return []


def _is_apart(text: str, start: int) -> bool:
    """Whether what stands before is a field or a status, which cannot be the subject."""
    before = text[:start].rstrip().splitlines()[-1:]
    return not before or bool(re.match(r"\W*\w[\w ]*\W*:|\W*\w+\W*$|.*[)\]]$", before[0]))


def _named(text: str, start: int) -> list[re.Match[str]]:
    """The pages that are named straight after a verb."""
    named: list[re.Match[str]] = []
    for found in _REFERENCE.finditer(text, start):
        gap = _JOINER if named else _FILLER
        if not gap.fullmatch(text, start, found.start()):
            break
        named.append(found)
        start = found.end()
    return named


def _is_partial(text: str, start: int, named: list[re.Match[str]]) -> bool:
    if named:
        start = named[-1].end()
    end = _SENTENCE_END.search(text, start)
    rest = _REFERENCE.sub("", text[start : end.start() if end else None])
    return bool(IN_PART.search(rest) or (named and _PART_OF_IT.match(rest)))


def _mention(role: str, found: re.Match[str], offset: int) -> Mention:
    start, end = found.span(found.lastgroup if found.lastgroup in ("file", "stem", "id") else 0)
    name = found[found.lastgroup].removesuffix(".md") if found.lastgroup else ""
    if found["number"]:
        name = f"ADR-{name}"
    return Mention(role, Span(offset + start, offset + end), name)
