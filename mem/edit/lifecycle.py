"""Closing, reopening, superseding and archiving: status, place, indexes and links together."""

from collections import Counter
from datetime import date

from mem.base.errors import MemError, Refused
from mem.edit import indexes, markup
from mem.edit.draft import Draft
from mem.edit.fields import remove_field, set_beside_status, set_field, set_status
from mem.edit.index_page import wording
from mem.edit.moving import move, stage_path
from mem.edit.text import append
from mem.kb.knowledge_base import KnowledgeBase
from mem.kb.page import Page
from mem.kb.statuses import RETIRED_STATUSES, recognise_status
from mem.kb.tasks import is_open
from mem.markdown import quoting
from mem.markdown.fields import read_fields
from mem.markdown.literal import literal
from mem.markdown.parser import parse
from mem.markdown.sections import sections

_SOLVED = ("Resolved", "Completed", "Mitigated")


def close(
    draft: Draft, page: Page, today: date, status: str = "", reason: str = "", solution: str = ""
) -> str:
    """Returns the page's path afterwards, as do the functions below."""
    _require_item(page)
    text, is_runbook = draft.text(page.path), page.kind == "troubleshooting"
    if page.status.name == "Recurring" and not status:
        if not (what := " ".join(filter(None, (solution, reason)))):
            hint = "say what helped with --reason, or close it for good with --status Resolved"
            raise Refused("no-solution", f"{page.path} is recurring, so it stays open", hint)
        line = markup.bullet(what, lead=f"{today}: ")
        draft.write(page.path, append(text, line, "Resolutions", exact=True))
        return page.path
    default = "Resolved" if is_runbook else "Completed"
    if page.status.state == "closed":
        default = page.status.text
    name, spelling = _status(draft.kb, page, status or default, "closed")
    if solution:
        text = append(text, literal(solution), "Solution")
    if is_runbook and name in _SOLVED and not sections(parse(text)).get("solution"):
        hint = "give it with --solution TEXT, or close it with another --status, such as Duplicate"
        raise Refused("no-solution", f"{page.path} has no solution", hint)
    if name != page.status.name:
        text = set_status(text, page, spelling)
    if reason:
        text = set_beside_status(text, page.path, "close_reason", quoting.printable(reason))
    if name != page.status.name or (page.stage != "done" and not page.field("closed")):
        text = set_beside_status(text, page.path, "closed", today.isoformat())
    draft.write(page.path, text)
    return settle(draft, [page.path])[0]


def reopen(draft: Draft, page: Page, status: str = "") -> str:
    _require_item(page)
    if status or not is_open(page):
        _, spelling = _status(draft.kb, page, status or "Open", "open")
        text = set_status(draft.text(page.path), page, spelling)
        for name in ("closed", "close_reason"):
            text = remove_field(text, page.path, name)
        draft.write(page.path, text)
    return settle(draft, [page.path])[0]


def settle(draft: Draft, paths: list[str]) -> list[str]:
    """Put items where their status says: in the right folder, and under the right heading."""
    kb, moves = draft.kb, {}
    for page in (kb.pages[path] for path in paths):
        area = "tasks" if page.kind == "task" else "troubleshooting"
        if page.status.state == "open":
            moves[page.path] = stage_path(kb, page, "current")
        elif page.status.state == "closed" and kb.config[f"move_completed_{area}_to_done"]:
            moves[page.path] = stage_path(kb, page, "done")
    moves = {old: new for old, new in moves.items() if old != new}
    for path in moves:
        if kb.pages[path].stage == "archive":
            indexes.unlist(draft, path)
    if moves:
        move(draft, moves)
    settled = [moves.get(path, path) for path in paths]
    indexes.file(draft, settled)
    return settled


def _require_item(page: Page) -> None:
    if not page.is_item:
        hint = "a page that no longer holds takes `mem supersede` or `mem archive`"
        raise Refused("not-an-item", f"{page.path} is not a task or a troubleshooting page", hint)


def _status(kb: KnowledgeBase, page: Page, typed: str, state: str) -> tuple[str, str]:
    """A status's name, and how to spell it here. Outside the MEM layout, as its neighbours do."""
    _, name, actual = recognise_status(typed, kb.config.statuses)
    if actual != state:
        examples = "Open or Blocked" if state == "open" else "Completed, Resolved or Won't fix"
        raise MemError("usage", f"`{typed}` is not among the {state} statuses", f"try {examples}")
    if kb.is_mem:
        return name, name
    peers = [p.status.text for p in kb.pages.all() if (p.kind, p.status.name) == (page.kind, name)]
    return name, Counter(peers or [name]).most_common(1)[0][0]


def supersede(draft: Draft, old: Page, new: Page) -> str:
    kb = draft.kb
    if old.path in (new.path, *kb.succession(new).later):
        raise Refused("cycle", f"{old.path} would supersede itself, directly or through others")
    for page in (old, new):
        _require_ordinary(page)
    old = kb.pages.as_written(old.path)
    if old.status.name != "Superseded":
        draft.write(old.path, set_status(draft.text(old.path), old, "Superseded"))
    _relate(draft, old, "superseded_by", new)
    _relate(draft, new, "supersedes", old)
    return settle(draft, [old.path])[0] if old.is_item and old.stage != "archive" else old.path


def _relate(draft: Draft, page: Page, role: str, other: Page) -> None:
    """In the frontmatter by path, or as a link where the page keeps such facts in its text."""
    kb, text = draft.kb, draft.text(page.path)
    if other.path in kb.links.related(page, role):
        return
    fields = read_fields(parse(text))
    model = fields.get(role) or fields.get("status")
    earlier = page.fields.get(role, [])
    if model and model.style != "frontmatter":
        link = markup.link(kb, page.path, other.path, wording(kb, other)[0], in_table=True)
        if "|" not in text[model.key : model.start]:
            link = link.replace(r"\|", "|", 1)
        value = f"{fields[role].text}, {link}" if role in fields else link
        draft.write(page.path, set_beside_status(text, page.path, role, value, is_markdown=True))
    else:
        name = kb.links.name_for(page.path, other.path)
        names = [*earlier, name] if earlier or "," in name else name
        draft.write(page.path, set_field(text, page.path, role, names))


def _require_ordinary(page: Page) -> None:
    if page.role != "page" or page.path.rpartition("/")[2].startswith("MEM."):
        raise Refused("core-file", f"{page.path} is an index, a template or a core file")


def archive(draft: Draft, page: Page, today: date, reason: str) -> str:
    kb = draft.kb
    _require_ordinary(page)
    if not reason.strip():
        raise MemError("usage", "the reason is empty")
    if page.stage == "archive":
        return page.path
    if page.is_item and not is_open(page) and page.status.name not in RETIRED_STATUSES:
        hint = f"`mem close {kb.relative(page.path)}` keeps it in done/, where it stays findable"
        raise Refused("finished", f"{page.path} is finished, not obsolete", hint)
    if page.is_item and is_open(page):
        draft.write(page.path, set_status(draft.text(page.path), page, "Obsolete"))
    parts = kb.relative(page.path).split("/")
    path = f"{kb.prefix}archive/" + "/".join(p for p in parts if p not in ("current", "done"))
    indexes.unlist(draft, page.path)
    move(draft, {page.path: path})
    indexes.file(draft, [path], f"archived on {today}. {reason}")
    return path
