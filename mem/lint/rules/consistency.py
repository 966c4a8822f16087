"""Do the pages agree with each other?"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import chain, combinations

from mem.base.trees import fold
from mem.kb.knowledge_base import KnowledgeBase
from mem.kb.page import Page, Reference
from mem.kb.similarity import SKETCH_SIZE, likeness
from mem.lint.context import Context
from mem.lint.finding import Finding, Scope, Severity, rule
from mem.lint.rules.drift import speaks_of_today

NEAR_COPY = 0.75


@rule("conflicting-value", Severity.WARNING, Scope.KB)
def conflicting_value(context: Context) -> Iterator[Finding]:
    """Two present-tense pages give one setting different numbers.

    An agent believes whichever it reads first. If the code settles it, the page that disagrees
    with the code is the one reported.

    Bad: `MAX_RETRIES` is 3 on one page, and 5 on another.
    Good: one page states it, and the other links there.
    """
    claims: dict[str, list[tuple[Page, Reference]]] = defaultdict(list)
    for page in filter(speaks_of_today, context.kb.pages.all()):
        for claim in page.references:
            if (
                claim.kind == "value"
                and claim.is_current
                and re.fullmatch(r"[\d.,_-]+", claim.detail)
            ):
                claims[claim.name].append((page, claim))
    for name, stated in claims.items():
        if len({claim.detail for _, claim in stated}) > 1:
            yield from _conflicts(name, stated, context)


def _conflicts(
    name: str, stated: list[tuple[Page, Reference]], context: Context
) -> Iterator[Finding]:
    from mem.source.definitions import normal_value

    values: dict[str, set[str]] = defaultdict(set)
    for page, claim in stated:
        values[page.path].add(normal_value(claim.detail))
    # A page that gives several values is describing cases.
    stated = [(page, claim) for page, claim in stated if len(values[page.path]) == 1]
    sites = context.source.symbols.index.sites(name) if context.kb.tree.repository else []
    in_code = {site.value for site in sites}
    if not stated or len(in_code - {""}) > 1 or (len(sites) > 1 and not name.isupper()):
        return
    trusted, right = next((pair for pair in stated if values[pair[0].path] & in_code), stated[0])
    for page, claim in stated:
        same_unit = claim.unit == right.unit or "" in (claim.unit, right.unit)
        if values[page.path] != values[trusted.path] and same_unit:
            other = context.kb.relative(trusted.path)
            message = f"{name} is {claim.detail} here, but {right.detail} in {other}"
            agrees = values[trusted.path] & in_code
            hint = f"the code says {right.detail}" if agrees else "state it once, and link there"
            place = claim.start, claim.end, name, page.path
            yield Finding(message, hint, *place, cause=f"value {name}")


def alike_pages(kb: KnowledgeBase, shared_hashes: int) -> Iterator[tuple[Page, Page, float]]:
    """Pairs of present-tense pages whose sketches overlap that much, with their true likeness."""
    pages = [page for page in kb.pages.all() if page.sketch]
    counts = Counter(chain.from_iterable(page.sketch for page in pages))
    repeated = {value for value, count in counts.items() if count > 1}
    holders: dict[int, list[str]] = defaultdict(list)
    for page in pages:
        for value in repeated.intersection(page.sketch):
            holders[value].append(page.path)
    # Beyond this many pages, a shared run is boilerplate; comparing with the first few is enough.
    shared = Counter(
        pair
        for paths in holders.values()
        for pair in (
            combinations(paths, 2) if len(paths) < 30 else ((paths[0], p) for p in paths[1:])
        )
    )
    for (first, second), count in sorted(shared.items()):
        if count >= shared_hashes:
            texts = (kb.pages.document(path).body for path in (first, second))
            yield kb.pages[first], kb.pages[second], likeness(*texts)


@rule("duplicate-page", Severity.WARNING, Scope.KB)
def duplicate_page(context: Context) -> Iterator[Finding]:
    """Two present-tense pages, or two glossary entries, are near copies.

    One will be corrected and the other will not. Pages count as copies when they share three
    quarters of their runs of three words; glossary entries also when they define the same term.

    Bad: `docs/setup.md` and `docs/install.md`, alike but for a line.
    Good: one page, and links to it.
    """
    kb, copies = context.kb, set()
    for first, second, share in alike_pages(kb, SKETCH_SIZE // 3):
        is_link = (kb.tree.root / first.path).resolve() == (kb.tree.root / second.path).resolve()
        if share >= NEAR_COPY and second.path not in copies and not is_link:
            copies.add(second.path)
            other = kb.relative(first.path)
            message = f"{share:.0%} of this page is also in {other}"
            yield Finding(message, "keep one, and link to it", subject=other, path=second.path)
    glossaries = [
        page for page in kb.pages.all() if page.kind == "glossary" and page.role == "page"
    ]
    if glossaries := [p for p in glossaries if speaks_of_today(p) and p.path not in copies]:
        from mem.kb.glossary import repeated_terms

        for earlier, term in repeated_terms(kb, glossaries, NEAR_COPY):
            message = f"{term.name} repeats the entry {earlier.name} in {kb.relative(earlier.path)}"
            yield Finding(message, "keep one entry", term.start, term.start, term.name, term.path)


@rule("duplicate-topic", Severity.ERROR, Scope.KB)
def duplicate_topic(context: Context) -> Iterator[Finding]:
    """Two pages have the same `topic`.

    A topic names the one page to read and to revise. A superseded or archived page gives its
    topic up.

    Bad: `topic: token-ttl` on two pages.
    Good: the two merged, or each with its own topic.
    """
    kb, holders = context.kb, dict[str, str]()
    for page in kb.pages.all():
        if "topic" in page.fields and not page.is_retired and page.role != "template":
            topic = page.field("topic")
            if topic and (first := holders.setdefault(fold(topic), page.path)) != page.path:
                from mem.markdown.fields import read_fields

                field = read_fields(context.document(page))["topic"]
                message = f"the topic {topic} is also that of {kb.relative(first)}"
                hint = "merge the pages, or change one topic"
                yield Finding(message, hint, field.start, field.end, topic, page.path)


@rule("cites-superseded", Severity.WARNING, also=True)
def cites_superseded(page: Page, context: Context) -> Iterator[Finding]:
    """A present-tense page relies on a superseded decision or an archived page.

    The reader follows the link to something that no longer holds. Indexes may list such pages, and
    a sentence may cite one as history or beside its successor.

    Bad: We poll every minute, as `[ADR-3](0003-polling.md)` decided.
    Good: a link to the decision that replaced it.
    """
    if not page.links or page.role != "page" or not speaks_of_today(page):
        return
    kb = context.kb
    retired = context.once(_retired)
    for link, target in kb.links.of(page) if retired else ():
        cited = retired.get(target.path)
        if cited is None or link.role == "supersedes" or link.form == "field":
            continue
        successor = kb.successor(cited)
        if _relies_on(page, link.start, link.end, successor, context):
            state = "superseded" if cited.status.name == "Superseded" else "archived"
            hint = f"see {kb.relative(successor)}" if successor else "say so, or drop the link"
            message = f"{kb.relative(cited.path)} is {state}"
            yield Finding(message, hint, link.start, link.end, link.target)


def _retired(context: Context) -> dict[str, Page]:
    pages = (page for page in context.kb.pages.all() if page.role == "page")
    return {p.path: p for p in pages if p.stage == "archive" or p.status.name == "Superseded"}


def _relies_on(page: Page, start: int, end: int, successor: str | None, context: Context) -> bool:
    from mem.drift.narration import Narration

    document = context.document(page)
    block = document.block_at(start)
    if block is None:  # a reference definition
        return True
    beside = [
        t.path for link, t in context.kb.links.of(page) if block.start <= link.start < block.end
    ]
    says_so = re.search(r"(?i)supersed|archived|obsolete|historic", block.text)
    return successor not in beside and not says_so and Narration(document).is_current(start, end)
