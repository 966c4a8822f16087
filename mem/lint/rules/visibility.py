"""Is each page withheld, or not, as its writer meant?"""

from collections.abc import Iterator

from mem.base.trees import is_document
from mem.drift.evidence import Evidence
from mem.kb.indexes import telling_entries
from mem.kb.knowledge_base import KnowledgeBase
from mem.kb.visibility import Level, Visibility
from mem.lint.finding import Finding, Severity, Tidy, naming
from mem.lint.rule import rule
from mem.markdown.document import Span


@rule("unclear-visibility", Severity.WARNING)
def unclear_visibility(kb: KnowledgeBase) -> Iterator[Finding]:
    """It is unclear whether a page was meant to be private.

    In doubt a page is neither served to agents nor published, which may not be what you want.

    A page that was moved by hand out of a `memory.withhold` pattern is served, and is reported
    until it states its `visibility`. That is an error under `--staged` or `--since` if the move
    is part of the change, and only an info once the move is older.

    Bad: `private: true`, `visiblity: private`, or a comment above the frontmatter.
    Good: `visibility: private`, or `visibility: public`, in frontmatter on the first line.
    """
    visibility = kb.once(Visibility)
    for page in kb.pages.all():
        if page.privacy.doubt:
            yield Finding(
                f"the page is withheld: {page.privacy.doubt}",
                hint="open it with frontmatter that has `visibility: private` or `public`",
                span=Span(page.privacy.start, page.privacy.start),
                path=page.path,
            )
        elif not page.unreadable and (doubt := visibility.doubt_about_place(page.path)):
            yield Finding(f"the page is withheld: {doubt}", path=page.path)
    if visibility.has_patterns:
        yield from _moved_into_sight(kb, visibility)


def _moved_into_sight(kb: KnowledgeBase, visibility: Visibility) -> Iterator[Finding]:
    evidence = kb.once(Evidence)
    history = evidence.history
    if history is None:
        return
    for old in filter(is_document, history.departed()):
        if kb.is_proposal(old) or not visibility.withholds_place(old):
            continue
        departure, gone = history.departure(old), evidence.paths.fate(old)
        # Of several moves, the one that counts is the one that left the patterns.
        if not (departure and gone) or visibility.withholds_place(departure[1]):
            continue
        path = gone.successor
        is_read = path in kb.pages or path in kb.also or (kb.scope == "repo" and is_document(path))
        if is_read and visibility.of(path) == Level.SERVED and not _states_visibility(kb, path):
            yield Finding(
                "the page is now served: it was moved out of a `memory.withhold` pattern",
                hint="give it `visibility: private`, or `visibility: public` if that is meant",
                path=path,
                related=naming(old),
                commit=gone.commit,
                is_doubtful=bool(gone.commit.id),  # it is committed, so was probably meant
            )


def _states_visibility(kb: KnowledgeBase, path: str) -> bool:
    return bool(kb.pages.read(path).privacy.value)


@rule("withheld-in-index", Severity.WARNING)
def withheld_in_index(kb: KnowledgeBase) -> Iterator[Finding]:
    """An index line repeats the title or the description of a withheld page.

    `mem` leaves the line out of all that it serves, but agents also read the index as a file.

    Bad: `- [Merger with Acme](docs/plan.md): the price is agreed.`
    Good: `- [plan](docs/plan.md)`
    """
    for index in kb.pages.all():
        for link, page in telling_entries(kb, index):
            yield Finding(
                "this line repeats the words of a withheld page",
                hint="give only its file name",
                span=link.span,
                path=index.path,
                related=naming(page.path),
                fix=Tidy.REWORD,
            )
