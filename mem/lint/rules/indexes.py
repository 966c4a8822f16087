"""Can every page be found from the index, and do the indexes tell the truth?"""

from collections.abc import Container, Iterator

from mem.base.digests import digest
from mem.bookkeeping.index_lines import opening_of
from mem.bookkeeping.lags import Lag, lagging
from mem.kb.indexes import Group, Groups, needs_indexing, reachable
from mem.kb.knowledge_base import KnowledgeBase
from mem.kb.layout import INDEX
from mem.kb.listings import unlisted_pages
from mem.kb.page import Page
from mem.kb.whole_repository import WholeRepository
from mem.lint.finding import Finding, Related, Severity, Tag, Tidy, naming
from mem.lint.rule import rule

_REWORD = "read the page, and reword the line if it no longer holds"
_LAGS = {
    Lag.OUTDATED: ("this line repeats what {} used to say", "give it the page's present words"),
    Lag.RETITLED: ("this line has a title that {} no longer has", "give it the present one"),
    Lag.BARE: ("{} has gained a description that this line lacks", "add it"),
    Lag.CONTRADICTED: ("this line has words that the opening of {} has since lost", _REWORD),
    Lag.OVERTAKEN: ("the opening of {} has changed since this line was written", _REWORD),
    Lag.ASKEW: ("this line nearly repeats the opening of {}, but differs from it", _REWORD),
}


@rule("orphan-page", Severity.ERROR, Tag.REPO)
def orphan_page(kb: KnowledgeBase) -> Iterator[Finding]:
    """No chain of links leads to the page from the index.

    Agents start at `MEM.index.md` (else `index.md` or `README.md`) and will never see it. Pages
    that only link to each other are orphans too. In an index, a backticked path counts as a link;
    a link to a folder reaches that folder's own index. Logs, extensions, templates and the `MEM.*`
    files are exempt. Outside the MEM layout, a page is an orphan only if nothing links to it
    and an index, or a site's navigation, lists most of its neighbours. Outside any knowledge base,
    that is a warning.

    Bad: `docs/billing.md`, which nothing mentions.
    Good: `- [Billing](docs/billing.md): how invoices are made` in the index.
    """
    if kb.tree.lacking:
        return
    pages = [page for page in kb.pages.all() if not page.unreadable]
    if isinstance(kb, WholeRepository):
        yield from _unlisted(kb, [page for page in pages if not kb.base_of(page.path)])
    elif not kb.is_mem:
        yield from _unlisted(kb, [page for page in pages if needs_indexing(page, kb)])
    elif kb.entry and not kb.pages[kb.entry].unreadable:
        yield from _unreachable(kb, kb.entry, pages)


def _unreachable(kb: KnowledgeBase, entry: str, pages: list[Page]) -> Iterator[Finding]:
    reached = reachable(kb, entry)
    for page in pages:
        if page.path not in reached and needs_indexing(page, kb):
            area_index = kb.area_index(page) if page.stage != "archive" else None
            index = area_index if area_index and area_index in reached else entry
            yield Finding(
                f"not reachable from {entry}",
                hint=f"link it from {index}",
                path=page.path,
                related=naming(entry, index),
                cause="unlisted",
                fix=Tidy.LIST,
            )


def _unlisted(kb: KnowledgeBase, pages: list[Page]) -> Iterator[Finding]:
    for page, listing, is_sure in unlisted_pages(kb, pages):
        yield Finding(
            f"nothing links to it, and {listing} lists its neighbours",
            hint="list it there too",
            path=page.path,
            related=naming(listing),
            minor=not is_sure or page.tense == "record" or not kb.owns(page.path),
            cause="unlisted",
            fix=Tidy.LIST if kb.owns(page.path) and listing in kb.pages else None,
        )


@rule("index-mismatch", Severity.WARNING)
def index_mismatch(kb: KnowledgeBase) -> Iterator[Finding]:
    """An item is missing from its area's index, or stands there under the wrong status.

    Agents read `tasks/index.md` to learn what is open, and believe it.

    Bad: a task with `Status: Blocked`, listed under `## Completed`.
    Good: the same, under `## Blocked`.
    """
    areas: dict[str, list[Page]] = {}
    for page in kb.pages.all():
        if page.is_item and page.stage != "archive" and not page.unreadable:
            areas.setdefault(page.area, []).append(page)
    for items in areas.values():
        path = kb.area_index(items[0])
        if path and not kb.pages[path].unreadable and path != kb.prefix + INDEX:
            yield from _mismatches(kb, kb.pages[path], items)


def _mismatches(kb: KnowledgeBase, index: Page, items: list[Page]) -> Iterator[Finding]:
    groups = Groups(kb, index)
    listed: dict[str | None, list[Group | None]] = {}
    for link, target in kb.links.of(index):
        entries = listed.setdefault(kb.links.page_at(target), [])
        if link.role == "entry":
            entries.append(groups.at(link.start))
    # Outside the MEM layout, a README that lists no item is not meant as their index.
    if not kb.is_mem and not any(item.path in listed for item in items):
        return
    for item in items:
        status, under = item.status, listed.get(item.path)
        if under is None:
            yield Finding(
                f"missing from {index.path}",
                hint=f"list it there under {status.name or 'its status'}",
                path=item.path,
                related=naming(index.path),
                cause="unlisted",
                fix=Tidy.LIST,
            )
        elif under and under[0] and all(groups.misfiles(group, item) for group in under):
            heading = under[0].heading
            yield Finding(
                f"status is {status.text}, but {index.path} lists it under {heading.text}",
                hint=f"move it under {status.name}",
                span=status.span,
                subject=status.text,
                path=item.path,
                related=(Related(index.path, kb.pages.document(index.path).span_of(heading)),),
                cause="status",
                fix=Tidy.LIST,
            )


@rule("outdated-index-line", Severity.WARNING, Tag.DRIFT)
def outdated_index_line(kb: KnowledgeBase, differing: Container[str] | None) -> Iterator[Finding]:
    """An index line tells of a title or a first sentence that its page no longer has.

    Agents read the index first, and often nothing else. A line that is what mem would have written
    for an earlier version of the page follows it with `--fix`. One that a person worded is never
    changed. Once the page's opening changes, it is a warning if it has a word that the opening
    lost, and else a suspect. Outside the MEM layout, this is an info.

    Bad: `- [Shells](shells.md): There are three.`, when the page says five.
    Good: `- [Shells](shells.md): There are five.`
    """
    for index in kb.pages.all():
        only = None if differing is None or index.path in differing else differing
        for (link, line, page), lag in lagging(kb, index, only) if index.role == "index" else ():
            message, hint = _LAGS[lag]
            is_suspect = lag in (Lag.OVERTAKEN, Lag.ASKEW)
            if kb.is_mem or not is_suspect:
                yield Finding(
                    message.format(page.path),
                    hint=hint,
                    span=line.span,
                    subject=link.target,
                    path=index.path,
                    related=naming(page.path),
                    is_doubtful=lag is Lag.BARE or not kb.is_mem,
                    fix=Tidy.FOLLOW if lag.is_own else None,
                    suspicion=digest(f"{line.text} {opening_of(page)}")[:10] if is_suspect else "",
                )


@rule("oversized-index", Severity.WARNING)
def oversized_index(kb: KnowledgeBase) -> Iterator[Finding]:
    """The main index is over its token budget.

    Agents read all of it at the start of every session. The budget is `lint.index_tokens`.

    Bad: 400 decisions, one line each, in `MEM.index.md`.
    Good: one line that links to `decisions/index.md`.
    """
    entry, budget = kb.entry, kb.config["lint.index_tokens"]
    is_index = entry and (kb.is_mem or not kb.publications.of(entry))  # not a site's home page
    if entry and is_index and (tokens := kb.pages[entry].tokens) > budget:
        message = f"the index costs about {tokens:,} tokens, over the budget of {budget:,}"
        yield Finding(
            message,
            hint="give large categories an index of their own",
            path=entry,
            fix=Tidy.SHORTEN,
        )
