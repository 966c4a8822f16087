"""Work sessions: one page each, so that parallel agents never share a file."""

import secrets
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import datetime
from typing import TYPE_CHECKING, NamedTuple

from mem.audience.view import View
from mem.base.errors import MemError, Refused
from mem.kb.layout import SESSIONS, stem
from mem.kb.page import Page
from mem.work.session_page import Entry, Session, entries, is_session, read

if TYPE_CHECKING:
    from mem.edit.draft import Draft

MAX_CHECKPOINT = 1500  # characters
_RECENT = 30  # closed sessions that may still matter; reading all would slow every start


class Started(NamedTuple):
    path: str
    left_open: list[str]  # lines, from the last relevant session
    closed: list[str]  # the sessions that were left active on an earlier day


def sessions(kb: View) -> list[Session]:
    """The most recently active first."""
    return _newest_first(kb, _pages(kb))


def open_ends(
    kb: View,
    workstream: str = "",
    tasks: Sequence[str] = (),
    shown: Callable[[str], str] = str,
) -> list[str]:
    """What the last relevant session left to do."""
    last = _relevant(kb, workstream, tasks)
    if last is None or not (last.next_steps or last.blockers or last.status == "active"):
        return []
    return _standing(last._replace(path=shown(last.path)))


def latest_checkpoint(kb: View) -> str:
    """Where the session that is active on this branch stands."""
    branch = kb.tree.branch
    found = next((s for s in _active(kb) if s.branch == branch and s.summary), None)
    if found is None:
        return ""
    files = [f"- Touched: {', '.join(found.touched_files)}"] if found.touched_files else []
    text = "\n".join(_shortened(line, 400) for line in [*_standing(found), *files])
    return _shortened(text, MAX_CHECKPOINT)


def start(
    draft: "Draft",
    now: datetime,
    goal: str,
    *,
    agent: str,
    workstream: str = "",
    tasks: Sequence[Page] = (),
) -> Started:
    closed = _roll_over(draft, now)
    names = [stem(task.path) for task in tasks]  # a path would change when the task closes
    left_open = open_ends(draft.view, workstream, names)
    return Started(_new(draft, now, goal, agent, workstream, names), left_open, closed)


def checkpoint(
    draft: "Draft",
    now: datetime,
    summary: str,
    *,
    agent: str,
    session: str = "",
    next_steps: Sequence[str] | None = None,
    blockers: Sequence[str] | None = None,
    files: Sequence[str] = (),
    or_start: bool = False,
) -> str:
    """Next steps and blockers replace the earlier ones, unless None. Files accumulate."""
    summary = _required(summary, "summary")
    if or_start and not session and _own(draft.view, agent) is None:
        branch = draft.original.tree.branch
        session = start(draft, now, f"Work on {branch or 'the project'}", agent=agent).path
    found = _chosen(draft.view, agent, session)
    entry = _entry(summary, next_steps, blockers, files)
    _record(draft, found.path, "Checkpoint", now, entry, {})
    return found.path


def close(
    draft: "Draft",
    now: datetime,
    summary: str = "",
    *,
    agent: str,
    session: str = "",
    next_steps: Sequence[str] | None = None,
    blockers: Sequence[str] | None = None,
) -> str:
    found = _chosen(draft.view, agent, session)
    _close(draft, found.path, now, _entry(summary, next_steps, blockers))
    return found.path


def _pages(kb: View) -> list[Page]:
    pages = (kb.pages[path] for path in kb.pages if SESSIONS in path)
    return [page for page in pages if is_session(kb, page)]


def _newest_first(kb: View, pages: Iterable[Page]) -> list[Session]:
    def order(session: Session) -> tuple[float, str]:
        moment = _moment(session.last_activity)
        return moment.timestamp() if moment else 0, session.path

    return sorted((read(kb, page) for page in pages), key=order, reverse=True)


def _active(kb: View) -> list[Session]:
    return _newest_first(kb, (page for page in _pages(kb) if page.status.state == "open"))


def _own(kb: View, agent: str) -> Session | None:
    mine = " ".join(agent.split()), kb.tree.branch
    return next((each for each in _active(kb) if (each.agent, each.branch) == mine), None)


def _chosen(kb: View, agent: str, typed: str) -> Session:
    if not typed:
        if own := _own(kb, agent):
            return own
        hint = "start one with `mem session start GOAL`, or name one from `mem session list`"
        raise Refused("no-session", f"{agent} has no active session on this branch", hint)
    page = kb.pages.get(typed) or kb.find(typed)
    if not is_session(kb, page):
        raise MemError("no-such-page", f"there is no session {typed}", "see `mem session list`")
    if page.status.state != "open":
        raise Refused("session-closed", f"{page.path} is closed", "start another session")
    return read(kb, page)


def _relevant(kb: View, workstream: str, tasks: Sequence[str]) -> Session | None:
    """The last that says anything: on one of the tasks, else in the workstream, else the branch."""
    pages = sorted(_pages(kb), key=lambda page: page.path, reverse=True)
    wanted = [
        page
        for number, page in enumerate(pages)
        if number < _RECENT
        or page.status.state == "open"
        or (workstream and page.field("workstream") == workstream)
        or set(tasks).intersection(page.fields.get("related_tasks", ()))
    ]
    branch = kb.tree.branch if wanted else ""

    def closeness(session: Session) -> tuple[bool, ...]:
        return (
            not set(tasks).isdisjoint(session.related_tasks),
            bool(workstream) and session.workstream == workstream,
            session.branch == branch,
        )

    told = (s for s in _newest_first(kb, wanted) if s.summary or s.next_steps or s.blockers)
    return max(told, key=closeness, default=None)


def _standing(session: Session) -> list[str]:
    return [
        f"From {session.path} ({session.status}): {session.goal}",
        *([f"- So far: {session.summary}"] if session.summary else []),
        *(f"- Blocked: {blocker}" for blocker in session.blockers),
        *(f"- Next: {step}" for step in session.next_steps),
    ]


def _new(
    draft: "Draft", now: datetime, goal: str, agent: str, workstream: str, tasks: list[str]
) -> str:
    from mem.edit import creating, markup
    from mem.edit.moving import home_folder
    from mem.markdown.frontmatter import with_frontmatter

    goal = _required(goal, "goal")
    name = f"{now:%Y-%m-%d-%H%M}-{creating.slug(goal[:40])}-{secrets.token_hex(4)}"
    path = f"{home_folder(draft.kb, 'log')}{SESSIONS}{name}.md"
    fields: dict[str, object] = {
        "status": "Active",
        "date": now.date().isoformat(),
        "agent": _line(agent),
        "branch": draft.original.tree.branch,
        "workstream": _line(workstream),
        "related_tasks": list(dict.fromkeys(tasks)),
        "started": _stamp(now),
        "last_activity": _stamp(now),
    }
    stated = {key: value for key, value in fields.items() if value}
    creating.add_page(draft, path, with_frontmatter(stated, f"# {markup.plain(goal)}"))
    return path


def _roll_over(draft: "Draft", now: datetime) -> list[str]:
    """Nothing written here depends on `now`, so two branches that both do it still merge."""
    closed = []
    for session in _active(draft.view):
        last = _moment(session.last_activity)
        if last and last.astimezone(now.tzinfo).date() < now.date():
            _close(draft, session.path, last, Entry(""), "left active on an earlier day")
            closed.append(session.path)
    return closed


def _close(draft: "Draft", path: str, when: datetime, entry: Entry, reason: str = "") -> None:
    from mem.edit import creating, markup

    told = _lines(each.summary for each in entries(draft.view, draft.kb.pages[path]))
    summary = entry.summary or "; ".join([*(each.rstrip(".") for each in told[-10:-1]), *told[-1:]])
    fields = {"status": "Completed", "closed": when.date().isoformat(), "close_reason": reason}
    _record(draft, path, "Closed", when, entry._replace(summary=summary), fields)
    line = markup.plain(_shortened(summary, 300) or "Nothing was recorded.")
    creating.log(draft, line, when.date(), label="Session", refs=[path])


def _record(
    draft: "Draft", path: str, event: str, when: datetime, entry: Entry, fields: Mapping[str, str]
) -> None:
    from mem.edit.fields import set_field
    from mem.edit.text import insertion
    from mem.markdown.text import spliced

    text, section = draft.text(path), entry.section(f"{event} {when:%Y-%m-%d %H:%M}")
    text = spliced(text, [insertion(text, len(text), section)])
    for name, value in {**fields, "last_activity": _stamp(when)}.items():
        if value:
            text = set_field(text, path, name, value)
    draft.write(path, text)


def _entry(
    summary: str,
    next_steps: Sequence[str] | None,
    blockers: Sequence[str] | None,
    files: Sequence[str] = (),
) -> Entry:
    steps, blocks = (None if each is None else _lines(each) for each in (next_steps, blockers))
    return Entry(_line(summary), steps, blocks, _lines(files))


def _line(text: str) -> str:
    from mem.edit.draft import refuse_secrets
    from mem.edit.markup import printable

    # Before the text can reach a file name, or escaping can disguise a secret.
    refuse_secrets(text)
    return " ".join(printable(text).split())


def _lines(texts: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, map(_line, texts))))


def _required(text: str, name: str) -> str:
    if line := _line(text):
        return line
    raise MemError("usage", f"the {name} is empty")


def _shortened(text: str, size: int) -> str:
    return text if len(text) <= size else f"{text[: size - 1]}…"


def _stamp(moment: datetime) -> str:
    return (moment if moment.tzinfo else moment.astimezone()).isoformat(timespec="milliseconds")


def _moment(stamp: str) -> datetime | None:
    try:
        moment = datetime.fromisoformat(stamp)
        local = moment.astimezone()
    except (ValueError, OverflowError, OSError):
        return None
    return moment if moment.tzinfo else local
