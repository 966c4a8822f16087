"""What the client sends to a hook, and the answers that it understands."""

import json
import os
from pathlib import Path
from typing import IO, Any, NamedTuple

MAX_INPUT = 8 * 1024 * 1024  # an edit's event holds the file's text, before and after
MAX_CONTEXT = 10_000  # the client counts UTF-16 units

Answer = dict[str, Any]


class Event(NamedTuple):
    cwd: Path
    session: str
    file: str  # the one that was edited
    transcript: str
    subagent: str  # empty for the main agent
    was_blocked: bool  # the agent is still working only because a stop hook said so


def read_event(stream: IO[bytes]) -> Event | None:
    """None for anything but a JSON object of sensible size, sent from a folder that exists."""
    data = stream.read(MAX_INPUT + 1)
    fields = json_object(data) if len(data) <= MAX_INPUT else {}
    cwd = fields.get("cwd", ".")
    if not fields or not isinstance(cwd, str) or not os.path.isdir(cwd):
        return None
    own_transcript = text_at(fields, "agent_transcript_path")
    is_subagent = fields.get("hook_event_name") == "SubagentStop"
    return Event(
        cwd=Path(cwd).resolve(),
        session=text_at(fields, "session_id"),
        file=edited_file(fields.get("tool_input")),
        transcript=own_transcript or text_at(fields, "transcript_path"),
        subagent=(text_at(fields, "agent_id") or own_transcript or "?") if is_subagent else "",
        was_blocked=bool(fields.get("stop_hook_active")),
    )


def json_object(data: bytes) -> dict[str, Any]:
    try:
        value = json.loads(data)
    except (ValueError, RecursionError):
        return {}
    return value if isinstance(value, dict) else {}


def text_at(fields: object, key: str) -> str:
    """Empty unless the value is text that the system could take as a path."""
    value = fields.get(key) if isinstance(fields, dict) else None
    if not isinstance(value, str) or "\0" in value:
        return ""
    return value.encode("utf-8", "replace").decode()


def edited_file(tool_input: object) -> str:
    return text_at(tool_input, "file_path") or text_at(tool_input, "notebook_path")


def context(client_event: str, text: str) -> Answer:
    """Adds `text` to what the agent knows."""
    units = text.encode("utf-16-le", "replace")[: 2 * MAX_CONTEXT]
    output = {
        "hookEventName": client_event,
        "additionalContext": units.decode("utf-16-le", "ignore"),
    }
    return {"hookSpecificOutput": output}
