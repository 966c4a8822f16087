"""Does each learning have a number of its own, and each citation the number that was meant?"""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from mem.base.wording import listed
from mem.bookkeeping.merges import Merges
from mem.kb.knowledge_base import KnowledgeBase
from mem.kb.learnings import holds_learnings
from mem.kb.page import Page
from mem.lint.finding import Finding, Severity, Tidy, naming
from mem.lint.rule import rule
from mem.markdown.document import Span

if TYPE_CHECKING:
    from mem.bookkeeping.citations import Clash


@rule("duplicate-learning", Severity.ERROR)
def duplicate_learning(page: Page, kb: KnowledgeBase) -> Iterator[Finding]:
    """Two items of a `learnings-<topic>.md` page have the same number.

    A citation such as `[learnings-helm.md#3]` can then mean either. It happens when two branches
    each add an item, or when a list starts again at 1 under a new heading. `--fix` gives the later
    item a new number if history tells which that is, and which item each citation meant.

    Bad: `3. Pin the chart.` and, further down, `3. Wait for the hooks.`
    Good: the newer one renumbered, with the citations that mean it.
    """
    if not holds_learnings(page.path) or page.role != "page" or page.has_conflict:
        return
    if len(set(page.ids)) == len(page.ids):  # every item's number is among them
        return
    from mem.bookkeeping.citations import Meanings, clashes  # late: it needs the parsers

    by_number = {clash.twins[0].number: clash for clash in clashes(kb, page.path)}
    seen = set()
    for number, start, _ in kb.pages.document(page.path).numbered:
        if number in seen:
            message, typed = f"the number {number} is used twice", str(number)
            found = Finding(message, span=Span(start, start + len(typed)), subject=typed)
            yield _advised(found, by_number.get(number), kb.once(Meanings).awaits_rebase())
        seen.add(number)


def _advised(found: Finding, clash: "Clash | None", awaits_rebase: bool) -> Finding:
    hint = "give the newer item a number that the page has never used"
    if clash is None or not clash.is_ordered:
        return found._replace(hint=f"{hint}; if they are two wordings of one item, keep one")
    if awaits_rebase:
        hint = (
            "later commits go by the old numbers, so run `mem lint --fix` when the rebase is done"
        )
        return found._replace(hint=hint, minor=True)
    if pages := list(dict.fromkeys(citation.path for citation in clash.unclear))[:5]:
        return found._replace(
            evidence=f"history does not tell which of them is meant in {listed(pages)}",
            hint=f"{hint}, and correct the citations that mean it",
            related=naming(*pages),
        )
    hint = "the later item gets a new number, and the citations that mean it follow"
    return found._replace(hint=hint, fix=Tidy.RENUMBER)


@rule("wrong-citation", Severity.ERROR)
def wrong_citation(kb: KnowledgeBase) -> Iterator[Finding]:
    """A citation was written for a learning that has another number since a merge or a rebase.

    Two branches gave one number to different items, and one was renumbered without this citation.
    The link works, and leads to somebody else's fact.

    Bad: `[learnings-helm.md#2]`, written for what is now item 3.
    Good: `[learnings-helm.md#3]`
    """
    if not any(map(holds_learnings, kb.pages)) or not kb.once(Merges).any:
        return
    from mem.bookkeeping.citations import Meanings  # late, as above

    for citation, path, number in kb.once(Meanings).misled():
        yield Finding(
            f"{citation.link.target} was written for the learning that is now number {number}",
            hint="correct the number",
            span=citation.link.span,
            subject=citation.link.target,
            path=citation.path,
            related=naming(path),
            cause=f"link {citation.link.start}",
            fix=Tidy.RECITE,
        )
