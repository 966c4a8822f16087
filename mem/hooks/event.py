"""One form for the events of every client."""

import json
import os
from pathlib import Path
from typing import IO, NamedTuple

from mem.hooks.clients import Client, sender
from mem.hooks.fields import Fields, json_object, local_path, named_files, paths_at, text_at

MAX_INPUT = 8 * 1024 * 1024  # an edit's event holds the file's text, before and after
# What tells one event of a session from the next of its kind.
_OCCASION_KEYS = ("tool_use_id", "source", "trigger", "agent_id")


class Event(NamedTuple):
    client: Client
    name: str  # the client's
    cwd: Path
    session: str
    subagent: str  # empty for the main agent
    files: list[str]  # those of a tool's call, or all that a subagent has edited
    only_read: bool  # the tool is none that edits
    transcript: str
    may_go_on: bool  # an agent that has stopped could act on a reminder
    occasion: str  # the same for each hook that is called for this event


def read_event(stream: IO[bytes]) -> Event | None:
    """None for anything but a JSON object of sensible size, sent from a folder that exists."""
    data = stream.read(MAX_INPUT + 1)
    fields = json_object(data) if len(data) <= MAX_INPUT else {}
    files = named_files(fields.get("tool_input")) + paths_at(fields, "modified_files")
    cwd = _folder(fields, files)
    if not fields or not os.path.isdir(cwd):
        return None
    client, name = sender(fields), text_at(fields, "hook_event_name", "hookEventName")
    subagent, transcript = text_at(fields, "agent_id"), text_at(fields, "transcript_path")
    if name.lower() == "subagentstop":
        transcript = text_at(fields, "agent_transcript_path")
        subagent = subagent or transcript or text_at(fields, "task") or "?"
    return Event(
        client=client,
        name=name,
        cwd=Path(cwd).resolve(),
        session=text_at(fields, "conversation_id", "session_id", "sessionId"),
        subagent=subagent,
        files=files,
        only_read=_only_read(client, fields),
        transcript=transcript,
        may_go_on=_may_go_on(fields),
        occasion=_occasion(fields, [os.path.join(cwd, file) for file in files]),
    )


def _folder(fields: Fields, files: list[str]) -> str:
    """Cursor often gives only the folders of its window, and runs a hook in the hook's own."""
    roots = paths_at(fields, "workspace_roots")
    if not roots:
        return local_path(text_at(fields, "cwd")) if fields.get("cwd") else "."
    for place in (*files, os.getcwd()):
        for root in roots:
            if Path(place).is_relative_to(root):
                return root
    return roots[0]


def _only_read(client: Client, fields: Fields) -> bool:
    tool = text_at(fields, "tool_name")
    # One of Copilot's edit tools also shows files.
    is_view = text_at(fields.get("tool_input"), "command") == "view"
    return is_view or (bool(tool) and tool not in client.edit_tools)


def _may_go_on(fields: Fields) -> bool:
    was_sent_back = fields.get("stop_hook_active") or fields.get("loop_count")
    is_planning = fields.get("permission_mode") == "plan"
    was_cut_short = fields.get("status") in ("aborted", "error")
    return not (was_sent_back or is_planning or was_cut_short)


def _occasion(fields: Fields, files: list[str]) -> str:
    """Not every client numbers its calls, but each edit leaves a file newer."""
    marks = [text_at(fields, key) for key in _OCCASION_KEYS]
    for file in files:
        try:
            marks.append(f"{file} {os.stat(file).st_mtime_ns}")
        except OSError:
            marks.append(file)
    return json.dumps(marks)
