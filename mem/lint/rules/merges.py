"""Did a merge leave the bookkeeping as both sides meant it?"""

from collections.abc import Iterator

from mem.bookkeeping.lags import doubles
from mem.bookkeeping.merges import Merges
from mem.bookkeeping.strays import doubled_headings, doubled_items, listed_elsewhere, strays
from mem.kb.knowledge_base import KnowledgeBase
from mem.kb.learnings import holds_learnings
from mem.kb.page import Page
from mem.lint.finding import Finding, Severity, Tidy, naming
from mem.lint.rule import rule
from mem.markdown.document import Span

# For each `Fault`: what is wrong, and the next step.
_WORDING = {
    "stray": ("this belongs under another heading, and a merge can leave it here", "move it back"),
    "replaced": ("a merge kept this beside the version that replaced it", "delete it"),
    "torn": ("a merge gave the ending of this item to the next one", "restore it"),
    "twice": ("this heading stands twice, as a merge can leave it", "join the two sections"),
    "deleted": (
        "a merge brought this back, though one side had deleted it",
        "delete it, or reword it",
    ),
    "rival": ("both sides of a merge reworded this, and git kept both", "keep the true version"),
}


@rule("merge-leftover", Severity.WARNING)
def merge_leftover(kb: KnowledgeBase) -> Iterator[Finding]:
    """A merge, a rebase or a squash left a line or a page where neither side had put it.

    Git joins indexes, logs and learnings by keeping the lines of both sides. A line can then stand
    under a heading that the other side added, stand twice, or come back after it was changed. Git
    may also move a new task to `done/` along with its only neighbour. Only the MEM layout is
    checked.

    Bad: a new decision's line under `## Docs`, which the other branch added.
    Good: the same line under `## Decisions`, where it was written.
    """
    if not kb.is_mem:
        return
    merges = kb.once(Merges)
    if merges.unmerged or (merges.any and (listed_elsewhere(kb) or doubled_items(kb))):
        yield from _pages_astray(kb)
    if merges.any or strays(kb) or any(doubled_headings(kb)):
        yield from _lines_left(kb)
    for page in kb.pages.all():
        if page.role == "index":
            yield from _listed_twice(kb, page)
        if page.role == "index" or page.kind == "log" or holds_learnings(page.path):
            yield from _started_twice(kb, page)


def _listed_twice(kb: KnowledgeBase, index: Page) -> Iterator[Finding]:
    for link, line, page in doubles(kb, index):
        yield Finding(
            f"{page.path} is listed twice",
            hint="delete this line",
            span=line.span,
            subject=link.target,
            path=index.path,
            related=naming(page.path),
            cause=f"line {line.start}",
            fix=Tidy.DROP_DOUBLES,
        )


def _started_twice(kb: KnowledgeBase, page: Page) -> Iterator[Finding]:
    titles = [heading for heading in page.headings if heading.level == 1]
    if again := next((each for each in titles[1:] if each.text == titles[0].text), None):
        from mem.bookkeeping.settling import as_one  # late: it needs the parsers

        if as_one(kb, page.path):
            message, span = "the page starts a second time here", Span(again.start, again.start)
            yield Finding(message, "join the two", span=span, path=page.path, fix=Tidy.SETTLE)


def _pages_astray(kb: KnowledgeBase) -> Iterator[Finding]:
    from mem.bookkeeping.settling import astray  # late, as above

    for path, home, text in astray(kb):
        message, hint = (
            f"git moved this page here from {home}, after its neighbours",
            "move it back",
        )
        if text is not None:
            message, hint = (
                f"one side edited this page, which the other moved to {home}",
                "join them",
            )
        yield Finding(message, hint=hint, path=path, related=naming(home), fix=Tidy.REUNITE)


def _lines_left(kb: KnowledgeBase) -> Iterator[Finding]:
    from mem.bookkeeping.leftovers import leftovers  # late, as above

    for path, found in leftovers(kb).items():
        for leftover, part in found:
            message, hint = _WORDING[leftover.fault]
            yield Finding(
                message,
                hint=hint,
                span=Span(part.start, part.start + len(part.text.partition("\n")[0])),
                path=path,
                cause=f"line {part.start}",
                fix=Tidy.UNTANGLE if leftover.fault.is_fixable else None,
            )
