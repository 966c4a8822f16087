"""Does each learning have a number of its own?"""

from collections.abc import Iterator

from mem.kb.learnings import holds_learnings
from mem.kb.page import Page
from mem.lint.finding import Finding, Severity
from mem.lint.rule import rule
from mem.markdown.document import Document, Span


@rule("duplicate-learning", Severity.ERROR)
def duplicate_learning(page: Page, document: Document) -> Iterator[Finding]:
    """Two items of a `learnings-<topic>.md` page have the same number.

    A citation such as `[learnings-helm.md#3]` can then mean either. It happens when two branches
    each add an item, or when a list starts again at 1 under a new heading.

    Bad: `3. Pin the chart.` and, further down, `3. Wait for the hooks.`
    Good: the newer one renumbered, with the citations that mean it.
    """
    if not holds_learnings(page.path) or page.role != "page":
        return
    seen = set()
    for number, start, _ in document.numbered:
        if number in seen:
            message, typed = f"the number {number} is used twice", str(number)
            hint = "give the newer item a number that the page has never used"
            yield Finding(message, hint=hint, span=Span(start, start + len(typed)), subject=typed)
        seen.add(number)
