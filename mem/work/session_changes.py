"""Starting a session, recording where it stands, and closing it."""

import secrets
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from mem.audience.view import View
from mem.base.errors import MemError, Refused
from mem.edit import creating
from mem.edit.draft import Draft, refuse_secrets
from mem.edit.fields import set_field
from mem.edit.moving import home_folder
from mem.edit.text import insertion
from mem.kb.layout import SESSIONS, stem
from mem.kb.page import Page
from mem.markdown import quoting
from mem.markdown.frontmatter import with_frontmatter
from mem.markdown.literal import Role, literal
from mem.markdown.text import spliced
from mem.work.session_page import Checkpoint, Session, checkpoints, is_session
from mem.work.sessions import active, moment_of, open_ends, shortened
from mem.work.tasks import own_name


class Started(NamedTuple):
    path: str
    left_open: list[str]  # lines, from the last relevant session
    closed: list[str]  # the sessions that were left active on an earlier day


def start(
    draft: Draft, now: datetime, goal: str, workstream: str = "", tasks: Sequence[Page] = ()
) -> Started:
    closed = _roll_over(draft, now)
    names = [stem(task.path) for task in tasks]  # a path would change when the task closes
    left_open = open_ends(draft.view, workstream, names)
    return Started(_new(draft, now, goal, workstream, names), left_open, closed)


def checkpoint(
    draft: Draft, now: datetime, stated: Checkpoint, session: str = "", or_start: bool = False
) -> str:
    """Next steps and blockers replace the earlier ones, unless None. Files accumulate."""
    _required(stated.summary, "summary")
    if or_start and not session and _own(draft.view) is None:
        session = start(draft, now, f"Work on {draft.original.tree.branch or 'the project'}").path
    path = _chosen(draft.view, session)
    _record(draft, path, "Checkpoint", now, _cleaned(stated), {})
    return path


def close(draft: Draft, now: datetime, stated: Checkpoint, session: str = "") -> str:
    path = _chosen(draft.view, session)
    _close(draft, path, now, _cleaned(stated))
    return path


def _own(kb: View) -> Session | None:
    mine = " ".join(own_name(kb).split()), kb.tree.branch
    return next((each for each in active(kb) if (each.agent, each.branch) == mine), None)


def _chosen(kb: View, typed: str) -> str:
    if not typed:
        if own := _own(kb):
            return own.path
        hint = "start one with `mem session start GOAL`, or name one from `mem session list`"
        raise Refused("no-session", f"{own_name(kb)} has no active session on this branch", hint)
    page = kb.pages.get(typed) or kb.find(typed)
    if not is_session(kb, page):
        raise MemError("no-such-page", f"there is no session {typed}", "see `mem session list`")
    if page.status.state != "open":
        raise Refused("session-closed", f"{page.path} is closed", "start another session")
    return page.path


def _new(draft: Draft, now: datetime, goal: str, workstream: str, tasks: list[str]) -> str:

    goal = _required(goal, "goal")
    name = f"{now:%Y-%m-%d-%H%M}-{creating.slug(goal[:40])}-{secrets.token_hex(4)}"
    path = f"{home_folder(draft.kb, 'log')}{SESSIONS}{name}.md"
    fields: dict[str, object] = {
        "status": "Active",
        "date": now.date().isoformat(),
        "agent": _line(own_name(draft.original)),
        "branch": draft.original.tree.branch,
        "workstream": _line(workstream),
        "related_tasks": list(dict.fromkeys(tasks)),
        "started": _stamp(now),
        "last_activity": _stamp(now),
    }
    stated = {key: value for key, value in fields.items() if value}
    creating.add_page(draft, path, with_frontmatter(stated, f"# {quoting.plain(goal)}"))
    return path


def _roll_over(draft: Draft, now: datetime) -> list[str]:
    """Nothing written here depends on `now`, so two branches that both do it still merge."""
    closed = []
    for session in active(draft.view):
        last = moment_of(session.last_activity)
        if last and last.astimezone(now.tzinfo).date() < now.date():
            _close(draft, session.path, last, Checkpoint(""), "left active on an earlier day")
            closed.append(session.path)
    return closed


def _close(draft: Draft, path: str, when: datetime, stated: Checkpoint, reason: str = "") -> None:

    told = _lines(each.summary for each in checkpoints(draft.view, draft.kb.pages[path]))
    earlier = [each.rstrip(".") for each in told[-10:-1]]
    summary = stated.summary or "; ".join([*earlier, *told[-1:]])
    fields = {"status": "Completed", "closed": when.date().isoformat(), "close_reason": reason}
    _record(draft, path, "Closed", when, stated._replace(summary=summary), fields)
    line = quoting.plain(shortened(summary, 300) or "Nothing was recorded.")
    creating.log(draft, line, when.date(), label="Session", refs=[path])


def _record(
    draft: Draft,
    path: str,
    event: str,
    when: datetime,
    stated: Checkpoint,
    fields: Mapping[str, str],
) -> None:

    text, section = draft.text(path), stated.section(f"{event} {when:%Y-%m-%d %H:%M}")
    text = spliced(text, [insertion(text, len(text), literal(section, Role.PAGE))])
    for name, value in {**fields, "last_activity": _stamp(when)}.items():
        if value:
            text = set_field(text, path, name, value)
    draft.write(path, text)


def _cleaned(stated: Checkpoint) -> Checkpoint:
    summary, next_steps, blockers, files = stated
    steps, blocks = (None if each is None else _lines(each) for each in (next_steps, blockers))
    return Checkpoint(_line(summary), steps, blocks, _lines(files))


def _line(text: str) -> str:

    # Before the text can reach a file name, or escaping can disguise a secret.
    refuse_secrets(text)
    return " ".join(quoting.printable(text).split())


def _lines(texts: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, map(_line, texts))))


def _required(text: str, name: str) -> str:
    if line := _line(text):
        return line
    raise MemError("usage", f"the {name} is empty")


def _stamp(moment: datetime) -> str:
    return (moment if moment.tzinfo else moment.astimezone()).isoformat(timespec="milliseconds")
