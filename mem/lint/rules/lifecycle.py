"""Is each page where its status says it should be?"""

from collections.abc import Iterator

from mem.base.wording import counted
from mem.kb.indexes import reachable
from mem.kb.page import Page
from mem.kb.statuses import RETIRED_STATUSES
from mem.lint.context import Context
from mem.lint.finding import Finding, Scope, Severity, Tidy, rule


def _at_status(page: Page, message: str, hint: str) -> Finding:
    status = page.status
    return Finding(
        message,
        hint,
        status.start,
        status.end,
        status.text,
        page.path,
        cause="status",
        fix=Tidy.MOVE,
    )


@rule("closed-in-current", Severity.ERROR)
def closed_in_current(page: Page, context: Context) -> Iterator[Finding]:
    """A closed item still sits in `current/`.

    Agents treat everything in `current/` as work to do. A runbook for a fault that keeps coming
    back stays there with the status Recurring. The `move_completed_*` settings turn this off.

    Bad: `tasks/current/login.md` with `Status: Completed`
    Good: `tasks/done/login.md`
    """
    if page.stage == "current" and page.status.state == "closed" and page.is_item:
        area = "tasks" if page.kind == "task" else "troubleshooting"
        if context.config[f"move_completed_{area}_to_done"]:
            message = f"status is {page.status.text}, but the page is in current/"
            yield _at_status(page, message, "move it to done/")


@rule("open-in-done", Severity.ERROR)
def open_in_done(page: Page, context: Context) -> Iterator[Finding]:
    """An open item sits in `done/`.

    Nobody looks for work there, so either the status or the place is wrong.

    Bad: `tasks/done/login.md` with `Status: In progress`
    Good: `Status: Completed`, or the page back in `tasks/current/`.
    """
    if page.stage == "done" and page.status.state == "open" and page.is_item:
        message = f"status is {page.status.text}, but the page is among the closed ones"
        yield _at_status(page, message, "close it, or move it back to current/")


@rule("superseded-without-successor", Severity.ERROR)
def superseded_without_successor(page: Page, context: Context) -> Iterator[Finding]:
    """A superseded page does not lead on to the page that holds now.

    The reader learns that it is wrong, but not what is right. A circle of pages that supersede
    each other leads nowhere either.

    Bad: `Status: Superseded`
    Good: `Status: Superseded by [Use webhooks](2026-05-01-use-webhooks.md)`, or `superseded_by`
    in the frontmatter.
    """
    is_superseded = page.status.name == "Superseded"
    if page.role != "page" or not (is_superseded or "superseded_by" in page.fields):
        return
    forward = [pair for pair in context.kb.links.of(page) if pair[0].role == "superseded_by"]
    if not forward and is_superseded:
        message = "the page is superseded, but does not say by what"
        yield _at_status(page, message, _likely_successor(page, context))._replace(
            cause="", fix=None
        )
    elif forward and all(target.state == "missing" for _, target in forward):
        link = forward[0][0]
        place = link.start, link.end, link.target
        message, cause = f"its successor {link.target} does not exist", f"link {link.start}"
        yield Finding(message, "link to the page that replaces it", *place, cause=cause)
    elif (circle := _circle(page, context)) and page.path == min(circle):
        link, names = forward[0][0], map(context.kb.relative, [*circle, page.path])
        message = f"these pages supersede each other in a circle: {' → '.join(names)}"
        yield Finding(message, "one of them must stand", link.start, link.end, link.target)


def _likely_successor(page: Page, context: Context) -> str:
    kb = context.kb
    for other in kb.pages.all():
        if page.path in kb.links.related(other, "supersedes"):
            return f"{kb.relative(other.path)} says that it supersedes this page; link to it"
    return "link to its successor after the status, or name it in `superseded_by`"


def _circle(page: Page, context: Context) -> list[str]:
    kb = context.kb
    chain = [page.path, *kb.successors(page)]
    return chain if kb.links.related(kb.pages[chain[-1]], "superseded_by")[:1] == chain[:1] else []


@rule("misplaced-archive", Severity.WARNING, Scope.KB)
def misplaced_archive(context: Context) -> Iterator[Finding]:
    """A finished item is in `archive/`, or an archived page is not in the archive's index.

    The archive is for knowledge that no longer holds, and `archive/index.md` says when and why.
    Finished work is still true, so it belongs in its area's `done/`.

    Bad: `archive/tasks/login.md` with `Status: Completed`
    Good: `tasks/done/login.md`
    """
    kb = context.kb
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
        if page.is_item and status.state == "closed" and status.name not in RETIRED_STATUSES:
            yield _at_status(page, f"a {status.text} item is in the archive", "move it to done/")
        elif page.path not in listed:
            unlisted.append(page.path)
    hint = "say there when and why it was archived"
    if index or len(unlisted) == 1:
        for path in unlisted:
            yield Finding(
                "missing from archive/index.md", hint, path=path, cause="unlisted", fix=Tidy.LIST
            )
    elif unlisted:
        message = f"the archive holds {counted(len(unlisted), 'page')} but has no index"
        yield Finding(message, hint.replace(" it ", " each "), path=f"{folder}index.md")
