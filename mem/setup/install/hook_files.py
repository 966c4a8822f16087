"""Where each client keeps its hooks, and how it wants one written."""

import shlex
from typing import Any, NamedTuple

_SECONDS = 60  # the first run in a large repository reads its history


class HookFile(NamedTuple):
    path: str
    events: dict[str, str]  # for each of the client's, ours
    edit_tools: str = ""  # the matcher of the post-edit hook
    is_flat: bool = False  # the file has a version, and lists hooks without groups
    timeout: int = _SECONDS
    ending: str = ""  # of each command

    def command(self, event: str, kb_options: list[str]) -> str:
        return shlex.join(["mem", "hook", self.events[event], *kb_options]) + self.ending

    def entry(self, event: str, kb_options: list[str]) -> dict[str, Any]:
        command = self.command(event, kb_options)
        entry: dict[str, Any] = {"type": "command", "command": command, "timeout": self.timeout}
        if not self.is_flat:
            entry = {"hooks": [entry]}
        if self.edit_tools and self.events[event] == "post-edit":
            return {"matcher": self.edit_tools} | entry
        return entry


_EVENTS = {
    "SessionStart": "session-start",
    "PostToolUse": "post-edit",
    "PreCompact": "pre-compact",
    "Stop": "stop",
    "SubagentStop": "stop",
}
HOOK_FILES = {
    "claude": HookFile(
        ".claude/settings.json", _EVENTS, edit_tools="Edit|MultiEdit|Write|NotebookEdit"
    ),
    "codex": HookFile(".codex/hooks.json", _EVENTS, edit_tools="apply_patch"),
    "cursor": HookFile(
        ".cursor/hooks.json",
        {
            "sessionStart": "session-start",
            "postToolUse": "post-edit",  # `afterFileEdit` cannot answer
            "preCompact": "pre-compact",
            "stop": "stop",
            "subagentStop": "stop",
        },
        edit_tools="Write|Delete",
        is_flat=True,
    ),
    # No matcher: VS Code's local agent would ignore it, and its Copilot agent has other tools.
    "vscode": HookFile(".github/hooks/mem.json", _EVENTS, is_flat=True),
    "gemini": HookFile(
        ".gemini/settings.json",
        # No `PreCompress`: it comes before every turn, whether or not anything is compressed.
        {"SessionStart": "session-start", "AfterTool": "post-edit", "AfterAgent": "stop"},
        edit_tools="^(replace|write_file)$",
        timeout=_SECONDS * 1000,
        # It blocks on any exit code above 1, such as the shell's 127 where `mem` is not installed.
        ending="; exit 0",
    ),
}
