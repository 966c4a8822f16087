"""Is each page withheld, or not, as its writer meant?"""

from collections.abc import Iterator

from mem.kb.indexes import telling_entries
from mem.kb.knowledge_base import KnowledgeBase
from mem.kb.visibility import Visibility
from mem.lint.finding import Finding, Severity, Tidy, naming
from mem.lint.rule import rule
from mem.markdown.document import Span


@rule("unclear-visibility", Severity.WARNING)
def unclear_visibility(kb: KnowledgeBase) -> Iterator[Finding]:
    """A page is withheld because it may have been meant as private.

    In doubt a page is neither served to agents nor published, which may not be what you want.

    Bad: `private: true`, `visiblity: private`, or a comment above the frontmatter.
    Good: `visibility: private`, or `visibility: ai-eligible`, in frontmatter on the first line.
    """
    visibility = kb.once(Visibility)
    for page in kb.pages.all():
        if page.privacy.doubt:
            yield Finding(
                f"the page is withheld: {page.privacy.doubt}",
                hint="open it with frontmatter that has `visibility: private` or `ai-eligible`",
                span=Span(page.privacy.start, page.privacy.start),
                path=page.path,
            )
        elif not page.unreadable and (doubt := visibility.doubt_about_place(page.path)):
            yield Finding(f"the page is withheld: {doubt}", path=page.path)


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
