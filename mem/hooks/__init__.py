"""`mem hook`: answers the events of an agent's client."""

from mem import app
from mem.app.caller import Caller
from mem.base.errors import MemError
from mem.hooks import transcript
from mem.hooks.event import Answer, Event, context

_NO_KB = ("no-kb", "several-kbs", "no-pages")


def answer(name: str, event: Event, given_kb: str | None) -> Answer | None:
    """What to tell the client, if anything."""
    caller = Caller(given_kb, folder=event.cwd, is_agent=True)
    try:
        text = caller.answer(lambda: _text(name, event, caller))
    except MemError as error:
        if error.code in _NO_KB:
            return None
        raise
    if not text:
        return None
    if name == "stop":
        # Of a stop hook's answers, only the reason for a block is sure to reach the agent.
        return {"decision": "block", "reason": text}
    return context("SessionStart" if name == "session-start" else "PostToolUse", text)


def _text(name: str, event: Event, caller: Caller) -> str:
    if name == "session-start":
        return app.reading.at_start(caller, event.session)
    if name == "post-edit":
        return app.editing.after_edit(caller, event.session, event.file)
    if name == "pre-compact":
        app.sessions.before_compaction(caller, event.session)
        return ""
    return app.stopping.reminder(
        caller, event.session, event.transcript, transcript.read, event.subagent, event.was_blocked
    )
