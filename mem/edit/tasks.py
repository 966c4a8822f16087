"""Claiming tasks, commenting on them, and their dependencies."""

from datetime import date

from mem.base.errors import MemError, Refused
from mem.base.wording import listed
from mem.edit import markup
from mem.edit.draft import Draft
from mem.edit.fields import remove_field, set_field, set_status
from mem.edit.lifecycle import settle
from mem.edit.text import append
from mem.kb import tasks
from mem.kb.page import Page
from mem.markdown import quoting
from mem.markdown.document import Link
from mem.markdown.text import WITHHELD


def claim(draft: Draft, task: Page | None, assignee: str) -> str:
    """Take a task, or the first that is ready. The write lock lets only one claim succeed."""
    kb = draft.kb
    if task is None:
        served = draft.view.pages
        ready = (t for t in tasks.tasks(kb) if tasks.is_ready(kb, t) and t.path in served)
        task = next((t for t in ready if _is_free_for(t, assignee)), None)
        if task is None:
            hint = "`mem task list` shows what blocks each"
            raise Refused("none-ready", "no task is ready", hint)
    _require_task(task)
    if not tasks.is_open(task):
        raise Refused("closed", f"{task.path} is closed", "`mem close --reopen` opens it again")
    if tasks.is_claimed(task) or not _is_free_for(task, assignee):
        holder = (
            draft.view.pages.get(task.path, kb.blank(task.path)).field("assignee") or "somebody"
        )
        hint = "take another; `mem task ready` lists them"
        raise Refused("claimed", f"{task.path} is already claimed by {holder}", hint)
    if blocking := draft.view.blockers(task):
        names = listed("a withheld page" if each == WITHHELD else each for each in blocking)
        raise Refused("blocked", f"{task.path} waits for {names}", "finish that first")
    text = set_status(draft.text(task.path), task, "In progress")
    draft.write(task.path, set_field(text, task.path, "assignee", quoting.printable(assignee)))
    return settle(draft, [task.path])[0]


def _is_free_for(task: Page, assignee: str) -> bool:
    return task.fields.get("assignee", []) in ([], [assignee])


def _require_task(page: Page) -> None:
    if not (page.is_item and page.kind == "task"):
        raise Refused("not-a-task", f"{page.path} is not a task", "`mem new task TITLE` makes one")


def comment(draft: Draft, task: Page, text: str, author: str, today: date) -> str:
    _require_task(task)
    if not text.strip():
        raise MemError("usage", "the text is empty")
    line = markup.bullet(text, lead=f"{today}, {quoting.plain(author)}: ")
    draft.write(task.path, append(draft.text(task.path), line, "Comments", exact=True))
    return task.path


def relate(draft: Draft, task: Page, role: str, other: Page) -> None:
    """Make `other` one of the task's dependencies, or its parent."""
    _require_task(task)
    kb = draft.kb
    if other.path in kb.links.related(task, role):
        return
    name = other.field("id")  # a tracker knows its tasks by that
    if not name or kb.links.resolve(task.path, Link("field", name, 0, 0))[:2] != (
        "found",
        other.path,
    ):
        name = kb.links.name_for(task.path, other.path)
    value = [name] if "," in name else name  # a bare comma would be read as two names
    if role == "depends_on":
        value = [*_typed(draft, task, role), name]
    draft.write(task.path, set_field(draft.text(task.path), task.path, role, value))
    if circle := tasks.cycle(draft.kb, draft.kb.pages[task.path], role):
        names = draft.view.told(" → ".join([*circle, task.path]))
        raise Refused("cycle", f"that would make a cycle: {names}")


def unrelate(draft: Draft, task: Page, role: str, other: str) -> None:
    """`other` is a page's path, or a name as the task gives it, which need not exist."""
    _require_task(task)
    names = _typed(draft, task, role)
    targets = (draft.kb.links.resolve(task.path, Link("field", n.strip("[]"), 0, 0)) for n in names)
    kept = [name for name, t in zip(names, targets, strict=True) if other not in (name, t.path)]
    if kept == names:
        if other in draft.kb.links.related(task, role):
            message = f"{task.path} names that blocker in its text"
            raise Refused("blocked", message, "remove it there, or strike it out")
        return
    if kept:
        draft.write(task.path, set_field(draft.text(task.path), task.path, role, kept))
    else:
        draft.write(task.path, remove_field(draft.text(task.path), task.path, role))


def _typed(draft: Draft, task: Page, role: str) -> list[str]:
    return draft.kb.pages[task.path].fields.get(role, [])
