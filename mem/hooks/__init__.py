"""`mem hook`: answers the events of an agent's client."""

from mem import app
from mem.app.caller import Caller
from mem.base.errors import MemError
from mem.base.time_limits import OutOfTime, Seconds, time_limit
from mem.hooks import transcript
from mem.hooks.clients import Answer
from mem.hooks.event import Event

MAX_CONTEXT = 10_000  # Claude Code counts UTF-16 units
PATIENCE = Seconds(processor=20, clock=45)  # clients are told to wait for 60
_NOT_READY = "[mem] The project's memory has yet to be read. Run `mem prime` before you work."
_NO_KB = ("no-kb", "several-kbs", "no-pages")
# For an input that does not name its event.
_USUAL_NAMES = {"session-start": "SessionStart", "post-edit": "PostToolUse", "stop": "Stop"}


def answer(name: str, event: Event, given_kb: str | None) -> Answer | None:
    """What to tell the client, if anything."""
    if name == "post-edit" and not _is_about_files(event):
        return None
    caller = Caller(given_kb, folder=event.cwd, is_agent=True)
    try:
        with time_limit(PATIENCE):
            text = caller.answer(lambda: _text(name, event, caller))
    except OutOfTime:
        text = _NOT_READY if name == "session-start" else ""
    except MemError as error:
        if error.code in _NO_KB:
            return None
        raise
    if not text:
        return None
    units = text.encode("utf-16-le", "replace")[: 2 * MAX_CONTEXT]
    wording = event.client.send_back if name == "stop" else event.client.tell
    return wording(event.name or _USUAL_NAMES[name], units.decode("utf-16-le", "ignore"))


def _is_about_files(event: Event) -> bool:
    """Other clients send a file that was only read if the user has asked for that in a matcher."""
    return bool(event.files) and not (event.only_read and event.client.runs_claudes_hooks)


def _text(name: str, event: Event, caller: Caller) -> str:
    # An agent is sent back only once, however many hooks are called.
    may_repeat = event.client.runs_claudes_hooks and name != "stop"
    occasion = f"{name} {event.occasion}" if may_repeat else ""
    with app.visits.opened(caller, event.session, event.subagent, occasion) as visit:
        if visit is None:
            return ""
        if name == "session-start":
            return app.reading.at_start(visit)
        if name == "post-edit":
            return app.editing.after_edit(visit, event.files, only_read=event.only_read)
        if name == "pre-compact":
            app.sessions.before_compaction(visit)
            return ""
        if event.subagent and not event.client.names_subagents:
            visit.forget_what_was_told()
        return app.stopping.reminder(
            visit, event.transcript, transcript.read, event.files, may_go_on=event.may_go_on
        )
