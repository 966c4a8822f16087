"""Our hooks in Claude Code's settings."""

import json
import re
import shlex
from pathlib import Path
from typing import Any

from mem.agents.install import json_file
from mem.agents.install.yaml_file import refusal
from mem.workflow.plan import TextFile, Write

FILE = ".claude/settings.json"
# For each of the client's events, ours and the tools that it is limited to.
_EVENTS = {
    "SessionStart": ("session-start", ""),
    "PostToolUse": ("post-edit", "Edit|MultiEdit|Write|NotebookEdit"),
    "PreCompact": ("pre-compact", ""),
    "Stop": ("stop", ""),
    "SubagentStop": ("stop", ""),
}
_TIMEOUT = 60  # seconds; the first run in a large repository reads its history
_OURS = r"(?<![\w.-])mem[\"']? (?:--kb[ =]\S+ )?hook (?:session-start|post-edit|pre-compact|stop)\b"
_AS_WRITTEN = r"mem hook [\w-]+(?: --kb (?:[^\s;&|]+|'[^']*'))?"

Group = dict[str, Any]


def snippet(kb_options: list[str]) -> str:
    return json.dumps(
        {"hooks": {event: [_group(event, kb_options)] for event in _EVENTS}}, indent=2
    )


def add_hooks(root: Path, kb_options: list[str]) -> list[Write]:
    file, data = _read(root, kb_options)
    hooks = _refreshed(data.get("hooks", {}), kb_options)
    for event in _EVENTS:
        groups = hooks.get(event, [])
        if not any(_is_ours(hook) for group in groups for hook in group.get("hooks", [])):
            hooks[event] = [*groups, _group(event, kb_options)]
    return json_file.holding(file, data | {"hooks": hooks})


def refresh_hooks(root: Path, kb_option: str | None) -> list[Write]:
    """Bring the hooks that are installed up to date. None is added."""
    kb_options = ["--kb", kb_option] if kb_option else []
    if not re.search(_OURS, TextFile.read(root, FILE).text):
        return []
    file, data = _read(root, kb_options)
    hooks = _refreshed(data.get("hooks", {}), kb_options)
    return json_file.holding(file, data | {"hooks": hooks}) if hooks else []


def remove_hooks(root: Path) -> list[Write]:
    file, data = _read(root, [])
    before, hooks = data.get("hooks", {}), {}
    for event, groups in before.items():
        kept = [rest for rest in map(_without_ours, groups) if rest is not None]
        if kept or not groups:
            hooks[event] = kept
    if hooks == before:
        return []
    others = {key: value for key, value in data.items() if key != "hooks"}
    return json_file.holding(file, data | {"hooks": hooks} if hooks else others)


def _read(root: Path, kb_options: list[str]) -> tuple[TextFile, dict[str, Any]]:
    def holds_objects(value: object) -> bool:
        return isinstance(value, list) and all(isinstance(item, dict) for item in value)

    file = TextFile.read(root, FILE)
    data = json_file.settings(file, snippet(kb_options))
    hooks = data.get("hooks", {})
    if not isinstance(hooks, dict) or not all(
        holds_objects(groups) and all(holds_objects(group.get("hooks", [])) for group in groups)
        for groups in hooks.values()
    ):
        raise refusal(file, "`hooks` holds something unexpected", snippet(kb_options))
    return file, data


def _group(event: str, kb_options: list[str]) -> Group:
    name, tools = _EVENTS[event]
    command = shlex.join(["mem", "hook", name, *kb_options])
    hook = {"type": "command", "command": command, "timeout": _TIMEOUT}
    return {"matcher": tools, "hooks": [hook]} if tools else {"hooks": [hook]}


def _refreshed(hooks: dict[str, list[Group]], kb_options: list[str]) -> dict[str, list[Group]]:
    """A command that the user has reworded, to run through `uv` for one, stays theirs."""

    def current(event: str, group: Group) -> Group:
        if event not in _EVENTS or not any(map(_is_ours, group.get("hooks", []))):
            return group
        command = {"command": _group(event, kb_options)["hooks"][0]["command"]}
        entries = [
            hook | command if re.fullmatch(_AS_WRITTEN, str(hook.get("command"))) else hook
            for hook in group["hooks"]
        ]
        return group | {"hooks": entries}

    return {event: [current(event, group) for group in groups] for event, groups in hooks.items()}


def _without_ours(group: Group) -> Group | None:
    entries = group.get("hooks", [])
    kept = [hook for hook in entries if not _is_ours(hook)]
    if kept == entries:
        return group
    return group | {"hooks": kept} if kept else None


def _is_ours(hook: dict[str, Any]) -> bool:
    return bool(re.search(_OURS, str(hook.get("command"))))
