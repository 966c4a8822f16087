"""Writing pages and tasks, and changing where they stand."""

import contextlib
from collections.abc import Sequence

from mem.app.writing import Author, writes
from mem.base.errors import MemError
from mem.edit import creating, indexes, lifecycle, tasks
from mem.kb.kinds import KIND_WORDS
from mem.work import moves
from mem.work.tasks import own_name
from mem.work.verify import mark_verified, part_called


@writes(proposal="new {title}")
def new(
    by: Author,
    /,
    kind: str,
    title: str,
    body: str = "",
    sections: Sequence[tuple[str, str]] = (),
    parent: str | None = None,
    depends_on: Sequence[str] = (),
    **fields: object,
) -> str:
    named = [("parent", parent), *(("depends_on", name) for name in depends_on)]
    others = [(role, by.find(name)) for role, name in named if name]
    draft, stated = by.draft, dict(sorted(fields.items()))
    path = creating.new_page(draft, KIND_WORDS[kind], title, by.today, stated, body, sections)
    for role, other in others:
        tasks.relate(draft, draft.kb.pages[path], role, other)
    return path


@writes(proposal="{text}")
def log(by: Author, text: str, section: str, label: str = "", refs: Sequence[str] = ()) -> str:
    if by.caller.is_agent:  # a link to a withheld page would bring its path back
        refs = [ref for ref in refs if not _is_withheld(by, ref)]
    return creating.log(by.draft, text, by.today, section, label, refs)


def _is_withheld(by: Author, typed: str) -> bool:
    try:
        return by.draft.kb.find(typed).path not in by.draft.view.pages
    except MemError:
        return False


@writes(proposal="close {page}")
def close(by: Author, page: str, status: str, reason: str, solution: str) -> str:
    return lifecycle.close(by.draft, by.find(page), by.today, status, reason, solution)


@writes(proposal="reopen {page}")
def reopen(by: Author, page: str, status: str) -> str:
    return lifecycle.reopen(by.draft, by.find(page), status)


@writes(proposal="supersede {old}")
def supersede(by: Author, old: str, new: str) -> str:
    return lifecycle.supersede(by.draft, by.find(old), by.find(new))


@writes(proposal="archive {page}")
def archive(by: Author, page: str, reason: str) -> str:
    return lifecycle.archive(by.draft, by.find(page), by.today, reason)


@writes(proposal="move {old}")
def move(by: Author, old: str, new: str) -> str:
    if by.caller.is_agent:  # only a page, since a folder may hold withheld ones
        old = by.find(old).path
    return moves.move_as_typed(by.draft, old, new, by.start)


@writes(proposal="verify {pages[0]}", in_full=True)
def verify(by: Author, pages: Sequence[str]) -> str:
    known = by.draft.view if by.caller.is_agent else by.draft.kb
    parts = [part_called(known, by.draft.view, typed, by.start) for typed in pages]
    return mark_verified(by.draft, parts, by.today)


@writes(proposal="index")
def index(by: Author) -> str:
    by.draft.kb.require_pages()
    indexes.refresh(by.draft)
    return by.draft.kb.entry or ""


@writes()  # a claim that waited for review would keep nobody else from the task
def claim(by: Author, page: str | None, assignee: str | None = None) -> str:
    return tasks.claim(by.draft, by.find(page) if page else None, assignee or own_name(by.draft.kb))


@writes(proposal="comment {page}")
def comment(by: Author, page: str, text: str, author: str | None = None) -> str:
    return tasks.comment(by.draft, by.find(page), text, author or own_name(by.draft.kb), by.today)


@writes(proposal="depend {page}")
def depend(by: Author, page: str, other: str, parent: bool = False, remove: bool = False) -> str:
    task, role = by.find(page), "parent" if parent else "depends_on"
    if remove:
        with contextlib.suppress(MemError):  # a dependency that is gone can be removed too
            other = by.find(other).path
        tasks.unrelate(by.draft, task, role, other)
    else:
        tasks.relate(by.draft, task, role, by.find(other))
    return task.path
