"""Is each page where its status says it should be?"""

from collections.abc import Iterator

from mem.base.wording import counted
from mem.kb.config import Config
from mem.kb.indexes import reachable
from mem.kb.knowledge_base import KnowledgeBase
from mem.kb.layout import INSTRUCTIONS
from mem.kb.page import Page
from mem.kb.statuses import RETIRED_STATUSES
from mem.lint.finding import Finding, Severity, Tidy, naming
from mem.lint.rule import rule


def _misplaced(page: Page, message: str, hint: str) -> Finding:
    found = Finding(message, hint=hint, span=page.status.span, subject=page.status.text)
    return found._replace(path=page.path, cause="status", fix=Tidy.MOVE)


@rule("closed-in-current", Severity.ERROR)
def closed_in_current(page: Page, config: Config) -> Iterator[Finding]:
    """A closed item still sits in `current/`.

    Agents treat everything in `current/` as work to do. A runbook for a fault that keeps coming
    back stays there: with the status Recurring, or with any status if the page says that it is
    recurring. The `move_completed_*` settings turn this off.

    Bad: `tasks/current/login.md` with `Status: Completed`
    Good: `tasks/done/login.md`
    """
    if (
        page.stage == "current"
        and page.status.state == "closed"
        and page.is_item
        and not page.recurs
    ):
        area = "tasks" if page.kind == "task" else "troubleshooting"
        if config[f"move_completed_{area}_to_done"]:
            message = f"status is {page.status.text}, but the page is in current/"
            yield _misplaced(page, message, "move it to done/")


@rule("open-in-done", Severity.ERROR)
def open_in_done(page: Page) -> Iterator[Finding]:
    """An open item sits in `done/`.

    Nobody looks for work there, so either the status or the place is wrong.

    Bad: `tasks/done/login.md` with `Status: In progress`
    Good: `Status: Completed`, or the page back in `tasks/current/`.
    """
    if page.stage == "done" and page.status.state == "open" and page.is_item:
        message = f"status is {page.status.text}, but the page is among the closed ones"
        yield _misplaced(page, message, "close it, or move it back to current/")


@rule("superseded-without-successor", Severity.ERROR)
def superseded_without_successor(page: Page, kb: KnowledgeBase) -> Iterator[Finding]:
    """A superseded page does not lead on to the page that holds now.

    The reader learns that it is wrong, but not what is right. A circle of pages that supersede
    each other leads nowhere either. A missing link is an error only for a decision in the MEM
    layout whose successor does not name it either. Items and archived pages need none.

    Bad: `Status: Superseded`
    Good: `Status: Superseded by [Use webhooks](2026-05-01-use-webhooks.md)`, or `superseded_by`
    in the frontmatter.
    """
    if page.role != "page" or not (page.is_superseded or "superseded_by" in page.fields):
        return
    forward = [pair for pair in kb.links.of(page) if pair[0].role == "superseded_by"]
    link = forward[0][0] if forward else None
    at_link = Finding("", span=link.span, subject=link.target) if link else Finding("")
    if circle := _circle(page, kb):
        if page.path == min(circle):
            way = " → ".join([*circle, page.path])
            message = f"these pages supersede each other in a circle: {way}"
            hint = "one of them must stand"
            yield at_link._replace(message=message, hint=hint, related=naming(*circle))
    elif link is None:
        yield from _without_link(page, kb)
    elif all(target.state == "missing" for _, target in forward):
        yield at_link._replace(
            message=f"its successor {link.target} does not exist",
            hint="link to the page that replaces it",
            cause=f"link {link.start}",
            minor=not kb.is_mem and link.form == "field",  # it may be kept somewhere else
        )


def _without_link(page: Page, kb: KnowledgeBase) -> Iterator[Finding]:
    status = kb.pages.as_written(page.path).status
    successors = kb.succession(page).direct
    if status.name != "Superseded" or page.is_item or page.stage == "archive":
        return
    hint = "link to its successor after the status, or name it in `superseded_by`"
    if successors:
        if not kb.is_mem:
            return
        hint = f"{successors[0]} says that it supersedes this page; link to it"
    yield Finding(
        "the page is superseded, but does not say by what",
        hint=hint,
        span=status.span,
        subject=status.text,
        related=naming(*successors[:1]),
        minor=bool(successors) or not kb.is_mem or page.kind != "decision",
    )


def _circle(page: Page, kb: KnowledgeBase) -> list[str]:
    """The page and its successors, if they only lead back to it."""
    later = [kb.pages[path] for path in kb.succession(page).later]
    leads_back = all(each.is_replaced for each in later) and any(
        page.path in kb.succession(each).direct for each in later
    )
    return [page.path, *(each.path for each in later)] if leads_back else []


def _archives_finished_work(kb: KnowledgeBase) -> bool:
    """Up to its version 1.0.3, the MEM specification sent it there."""
    page = kb.pages.get(kb.prefix + INSTRUCTIONS)
    if page is None or page.unreadable:
        return False
    return "auto_archive_completed_items" in kb.pages.text(page.path)


@rule("misplaced-archive", Severity.WARNING)
def misplaced_archive(kb: KnowledgeBase) -> Iterator[Finding]:
    """A finished item is in `archive/`, or an archived page is not in the archive's index.

    The archive is for knowledge that no longer holds, and `archive/index.md` says when and why.
    Finished work is still true, so it belongs in its area's `done/`.

    Bad: `archive/tasks/login.md` with `Status: Completed`
    Good: `tasks/done/login.md`
    """
    folder = f"{kb.prefix}archive/"
    index = kb.links.index_of(folder.rstrip("/"))
    listed = reachable(kb, index, within=folder) if index else set()
    # Outside the MEM layout, an archive is held to this only once its index lists something.
    if not kb.is_mem and not any(path.startswith(folder) and path != index for path in listed):
        return
    unlisted = []
    for page in kb.pages.all():
        if not page.path.startswith(folder) or page.role != "page":
            continue
        status = page.status
        is_finished = status.state == "closed" and status.name not in RETIRED_STATUSES
        if page.is_item and is_finished and not kb.once(_archives_finished_work):
            yield _misplaced(page, f"a {status.text} item is in the archive", "move it to done/")
        elif page.path not in listed:
            unlisted.append(page.path)
    hint = "say there when and why it was archived"
    if index or len(unlisted) == 1:
        for path in unlisted:
            yield Finding(
                f"missing from {folder}index.md",
                hint=hint,
                path=path,
                cause="unlisted",
                fix=Tidy.LIST,
            )
    elif unlisted:
        message = f"the archive holds {counted(len(unlisted), 'page')} but has no index"
        yield Finding(message, hint=hint.replace(" it ", " each "), path=f"{folder}index.md")
