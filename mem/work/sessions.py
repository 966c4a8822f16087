"""Work sessions: one page each, so that parallel agents never share a file."""

from collections.abc import Callable, Iterable, Sequence
from datetime import datetime

from mem.audience.view import View
from mem.kb.layout import SESSIONS
from mem.kb.page import Page
from mem.work.session_page import Session, is_session, read

MAX_CHECKPOINT = 1500  # characters
_RECENT = 30  # closed sessions that may still matter; reading all would slow every start


def session_list(kb: View) -> list[Session]:
    """The most recently active first."""
    return _newest_first(kb, _pages(kb))


def open_ends(
    kb: View,
    workstream: str = "",
    tasks: Sequence[str] = (),
    shown: Callable[[str], str] = str,
    unless: str = "",
) -> list[str]:
    """What the last relevant session left to do, unless it is the one at that path."""
    last = _relevant(kb, workstream, tasks)
    if last is None or last.path == unless:
        return []
    if not (last.next_steps or last.blockers or last.status == "active"):
        return []
    return _standing(last._replace(path=shown(last.path)))


def checkpointed(kb: View) -> Session | None:
    """The session that is active on this branch, if it says where it stands."""
    branch = kb.tree.branch
    return next((s for s in active(kb) if s.branch == branch and s.summary), None)


def latest_checkpoint(found: Session) -> str:
    files = [f"- Touched: {', '.join(found.touched_files)}"] if found.touched_files else []
    text = "\n".join(shortened(line, 400) for line in [*_standing(found), *files])
    return shortened(text, MAX_CHECKPOINT)


def _pages(kb: View) -> list[Page]:
    pages = (kb.pages[path] for path in kb.pages if SESSIONS in path)
    return [page for page in pages if is_session(kb, page)]


def _newest_first(kb: View, pages: Iterable[Page]) -> list[Session]:
    def order(session: Session) -> tuple[float, str]:
        moment = moment_of(session.last_activity)
        return moment.timestamp() if moment else 0, session.path

    return sorted((read(kb, page) for page in pages), key=order, reverse=True)


def active(kb: View) -> list[Session]:
    return _newest_first(kb, (page for page in _pages(kb) if page.status.state == "open"))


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


def shortened(text: str, size: int) -> str:
    return text if len(text) <= size else f"{text[: size - 1]}…"


def moment_of(stamp: str) -> datetime | None:
    try:
        moment = datetime.fromisoformat(stamp)
        local = moment.astimezone()
    except (ValueError, OverflowError, OSError):
        return None
    return moment if moment.tzinfo else local
