"""Do the pages agree with each other?"""

import re
from collections import defaultdict
from collections.abc import Iterator

from mem.base.patterns import regex
from mem.base.trees import fold
from mem.base.wording import listed
from mem.drift.claims import Claim, Voice
from mem.drift.evidence import Evidence
from mem.kb.copies import alike_pages
from mem.kb.glossary import repeated_terms
from mem.kb.knowledge_base import KnowledgeBase
from mem.kb.page import Page
from mem.kb.similarity import SKETCH_SIZE
from mem.kb.store import PageFile
from mem.lint.finding import Finding, Related, Severity, Tag, naming
from mem.lint.rule import rule
from mem.markdown.document import Span
from mem.markdown.fields import read_fields
from mem.source.values import normal_value

NEAR_COPY = 0.75
_NUMBER = regex(r"[\d.,_-]+")


@rule("conflicting-value", Severity.WARNING)
def conflicting_value(kb: KnowledgeBase) -> Iterator[Finding]:
    """Two present-tense pages give one setting different numbers.

    An agent believes whichever it reads first. If the code settles it, the page that disagrees
    with the code is the one reported.

    Bad: `MAX_RETRIES` is 3 on one page, and 5 on another.
    Good: one page states it, and the other links there.
    """
    pages = [page for page in kb.pages.all() if page.speaks_of_today]
    numbers = kb.memo.each(_numbers, [PageFile(kb.pages, page) for page in pages])
    by_name: dict[tuple[str, str], list[tuple[Page, Claim]]] = defaultdict(list)
    for page, rows in zip(pages, numbers, strict=True):
        for claim in map(Claim._make, rows):
            by_name[claim.owner, claim.name].append((page, claim))
    for (_, name), stated in by_name.items():
        if len({claim.detail for _, claim in stated}) > 1:
            yield from _conflicts(name, stated, kb.once(Evidence))


def _numbers(file: PageFile) -> list[Claim]:
    """Read apart, as they are few among a page's claims."""
    from mem.drift.reading import read_values  # late: its patterns are slow to compile

    values = [] if file.page.unreadable else read_values(file.document, file.page)
    return [claim for claim in values if claim.is_current and _NUMBER.fullmatch(claim.detail)]


def _conflicts(
    name: str, stated: list[tuple[Page, Claim]], evidence: Evidence
) -> Iterator[Finding]:

    values: dict[str, set[str]] = defaultdict(set)
    for page, claim in stated:
        values[page.path].add(normal_value(claim.detail))
    # A page that gives several values is describing cases.
    stated = [(page, claim) for page, claim in stated if len(values[page.path]) == 1]
    sites = evidence.symbols.sites(name)
    in_code = {site.fact.value for site in sites}
    if not stated or len(in_code - {""}) > 1 or (len(sites) > 1 and not name.isupper()):
        return
    trusted, right = next((pair for pair in stated if values[pair[0].path] & in_code), stated[0])
    for page, claim in stated:
        same_unit = claim.unit == right.unit or "" in (claim.unit, right.unit)
        if values[page.path] != values[trusted.path] and same_unit:
            agrees = values[trusted.path] & in_code
            yield Finding(
                f"{name} is {claim.detail} here, but {right.detail} in {trusted.path}",
                hint=f"the code says {right.detail}" if agrees else "state it once, and link there",
                span=claim.span,
                subject=name,
                path=page.path,
                related=(Related(trusted.path, right.span),),
                cause=f"value {name}",
            )


@rule("duplicate-page", Severity.WARNING)
def duplicate_page(kb: KnowledgeBase) -> Iterator[Finding]:
    """Two present-tense pages, or two glossary entries, are near copies.

    One will be corrected and the other will not. Pages count as copies when they share three
    quarters of their runs of three words; glossary entries also when they define the same term.

    Bad: `docs/setup.md` and `docs/install.md`, alike but for a line.
    Good: one page, and links to it.
    """
    copies = set()
    for first, second, share in alike_pages(kb, SKETCH_SIZE // 3):
        is_link = (kb.tree.root / first.path).resolve() == (kb.tree.root / second.path).resolve()
        if share >= NEAR_COPY and second.path not in copies and not is_link:
            copies.add(second.path)
            yield Finding(
                f"{share:.0%} of this page is also in {first.path}",
                hint="keep one, and link to it",
                subject=kb.relative(first.path),
                path=second.path,
                related=naming(first.path),
            )
    glossaries = [p for p in kb.pages.all() if p.kind == "glossary" and p.role == "page"]
    glossaries = [p for p in glossaries if p.speaks_of_today and p.path not in copies]
    for earlier, term in repeated_terms(kb, glossaries, NEAR_COPY):
        yield Finding(
            f"{term.name} repeats the entry {earlier.name} in {earlier.path}",
            hint="keep one entry",
            span=term.span,
            subject=term.name,
            path=term.path,
            related=(Related(earlier.path, earlier.span),),
        )


@rule("duplicate-topic", Severity.ERROR)
def duplicate_topic(kb: KnowledgeBase) -> Iterator[Finding]:
    """Two pages have the same `topic`.

    A topic names the one page to read and to revise. A superseded or archived page gives its
    topic up.

    Bad: `topic: token-ttl` on two pages.
    Good: the two merged, or each with its own topic.
    """
    holders: dict[str, str] = {}
    for page in kb.pages.all():
        if "topic" not in page.fields or page.is_retired or page.role == "template":
            continue
        topic = page.field("topic")
        if topic and (first := holders.setdefault(fold(topic), page.path)) != page.path:
            field = read_fields(kb.pages.document(page.path))["topic"]
            yield Finding(
                f"the topic {topic} is also that of {first}",
                hint="merge the pages, or change one topic",
                span=Span(field.start, field.end),
                subject=topic,
                path=page.path,
                related=naming(first),
            )


@rule("cites-superseded", Severity.WARNING, Tag.ALSO)
def cites_superseded(page: Page, kb: KnowledgeBase) -> Iterator[Finding]:
    """A present-tense page relies on a superseded decision or an archived page.

    The reader follows the link to something that no longer holds. Indexes may list such pages, and
    a sentence may cite one as history or beside its successor.

    Bad: We poll every minute, as `[ADR-3](0003-polling.md)` decided.
    Good: a link to the decision that replaced it.
    """
    retired = kb.once(_retired)
    if not retired or page.role != "page" or not page.speaks_of_today:
        return
    for link, target in kb.links.of(page):
        cited = retired.get(target.path)
        if cited is None or link.role == "supersedes" or link.form == "field":
            continue
        successors = kb.succession(cited).final
        if _relies_on(page, link.start, link.end, successors, kb):
            state = "superseded" if cited.is_superseded else "archived"
            yield Finding(
                f"{cited.path} is {state}",
                hint=f"see {listed(successors)}" if successors else "say so, or drop the link",
                span=link.span,
                subject=link.target,
                related=naming(cited.path, *successors),
            )


def _retired(kb: KnowledgeBase) -> dict[str, Page]:
    pages = (page for page in kb.pages.all() if page.role == "page")
    return {p.path: p for p in pages if p.stage == "archive" or p.is_superseded}


def _relies_on(page: Page, start: int, end: int, successors: list[str], kb: KnowledgeBase) -> bool:
    from mem.drift.reading.narration import Narration  # late: its patterns are slow to compile

    document = kb.pages.document(page.path)
    block = document.block_at(start)
    if block is None:  # a reference definition
        return True
    beside = [t.path for link, t in kb.links.of(page) if block.start <= link.start < block.end]
    says_so = re.search(r"(?i)supersed|archived|obsolete|historic", block.text)
    is_alone = set(successors).isdisjoint(beside)
    return is_alone and not says_so and Narration(document).voice(start, end) == Voice.PLAIN
