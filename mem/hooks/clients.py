"""What differs between the clients that call a hook: their tools, and the answers that they take.

The input says which one is calling. The command line cannot, because Cursor and VS Code also run
the hooks that were installed for Claude Code.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

from mem.hooks.fields import Fields, text_at

Answer = dict[str, Any]
Wording = Callable[[str, str], Answer]  # takes the client's name for the event, and the text


class Client(NamedTuple):
    edit_tools: tuple[str, ...]
    tell: Wording  # adds to what the agent knows
    send_back: Wording  # makes an agent that has finished go on
    runs_claudes_hooks: bool = False  # beside its own, and not always for edits alone
    names_subagents: bool = True  # an edit's event says which subagent made it


def _context(event: str, text: str) -> Answer:
    return {"hookSpecificOutput": {"hookEventName": event, "additionalContext": text}}


def _block(event: str, text: str) -> Answer:
    return {"decision": "block", "reason": text}


# VS Code's local agent reads the nested fields of these two, and its Copilot agent the others.
def _context_both_ways(event: str, text: str) -> Answer:
    return _context(event, text) | {"additionalContext": text}


def _block_both_ways(event: str, text: str) -> Answer:
    block = _block(event, text)
    return block | {"hookSpecificOutput": {"hookEventName": event, **block}}


CLAUDE = Client(
    edit_tools=("Edit", "MultiEdit", "Write", "NotebookEdit"),
    tell=_context,
    send_back=_context,  # it would show a block as an error
)
CODEX = Client(edit_tools=("apply_patch",), tell=_context, send_back=_block)
GEMINI = Client(edit_tools=("replace", "write_file"), tell=_context, send_back=_block)
CURSOR = Client(
    edit_tools=("Write", "Edit", "StrReplace", "ApplyPatch", "Delete"),
    tell=lambda event, text: {"additional_context": text},
    send_back=lambda event, text: {"followup_message": text},
    runs_claudes_hooks=True,
    names_subagents=False,
)
VSCODE = Client(
    edit_tools=(
        # Its local agent's.
        "apply_patch",
        "create_file",
        "edit_notebook_file",
        "editFiles",
        "insert_edit_into_file",
        "multi_replace_string_in_file",
        "replace_string_in_file",
        # Its Copilot agent's, which may also go by Claude Code's names.
        "create",
        "edit",
        "Edit",
        "Write",
    ),
    tell=_context_both_ways,
    send_back=_block_both_ways,
    runs_claudes_hooks=True,
    names_subagents=False,
)
# A script that names no event. Of the answers to a stop, a block is the most widely understood.
UNKNOWN = CLAUDE._replace(send_back=_block)


def sender(fields: Fields) -> Client:
    """At a session's start Codex passes for Claude Code and Gemini CLI for VS Code, harmlessly."""
    event = text_at(fields, "hook_event_name")
    if fields.keys() & {"cursor_version", "conversation_id", "workspace_roots"}:
        return CURSOR
    if event in ("AfterTool", "AfterAgent"):
        return GEMINI
    if "turn_id" in fields:
        return CODEX
    if fields.keys() & {"timestamp", "hookEventName", "sessionId"}:
        return VSCODE
    return CLAUDE if event else UNKNOWN
