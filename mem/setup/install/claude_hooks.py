"""Our hooks in Claude Code's settings."""

import json
import re
import shlex
from collections.abc import Callable
from pathlib import Path
from typing import Any

from mem.base.errors import MemError
from mem.edit.file_draft import FileDraft
from mem.kb.discovery import discover
from mem.setup.install import json_file
from mem.setup.user_file import UserFile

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
# `uv run mem --kb docs hook stop`
_OURS = r"(?<![\w.-])mem[\"']? (?:--kb[ =]\S+ )?hook (?:session-start|post-edit|pre-compact|stop)\b"
# `mem hook stop --kb 'my notes'`, and nothing else
_AS_WRITTEN = r"mem hook [\w-]+(?: --kb (?:[^\s;&|]+|'[^']*'))?"

Group = dict[str, Any]


def snippet(kb_options: list[str]) -> str:
    hooks = {event: [_group(event, kb_options)] for event in _EVENTS}
    return json.dumps({"hooks": hooks}, indent=2)


def add_hooks(draft: FileDraft, kb_options: list[str]) -> None:
    file = UserFile(draft, draft.tree.root, FILE)
    data = _settings(file, kb_options)
    hooks = _refreshed(data.get("hooks", {}), lambda installed: kb_options)
    for event in _EVENTS:
        groups = hooks.get(event, [])
        if not any(_is_ours(hook) for group in groups for hook in group.get("hooks", [])):
            hooks[event] = [*groups, _group(event, kb_options)]
    json_file.store(file, data | {"hooks": hooks})


def refresh(draft: FileDraft, root: Path, kb_options: list[str]) -> None:
    """Renew installed hooks. Only one that finds no knowledge base gets `kb_options`."""

    def working(installed: str) -> list[str]:
        try:
            options = shlex.split(installed)[3:]
            discover(options[-1] if options else None, root)
        except (MemError, ValueError):  # ValueError: a quote that is never closed
            return kb_options
        return options

    file = UserFile(draft, root, FILE)
    if not re.search(_OURS, file.text):
        return
    data = _settings(file, kb_options)
    hooks = _refreshed(data.get("hooks", {}), working)
    if hooks:
        json_file.store(file, data | {"hooks": hooks})


def remove_hooks(draft: FileDraft) -> None:
    file = UserFile(draft, draft.tree.root, FILE)
    data = _settings(file, [])
    before, hooks = data.get("hooks", {}), {}
    for event, groups in before.items():
        kept = [rest for rest in map(_without_ours, groups) if rest is not None]
        if kept or not groups:
            hooks[event] = kept
    if hooks == before:
        return
    json_file.store(file, data | {"hooks": hooks} if hooks else json_file.without(data, "hooks"))


def _settings(file: UserFile, kb_options: list[str]) -> dict[str, Any]:
    def holds_objects(value: object) -> bool:
        return isinstance(value, list) and all(isinstance(item, dict) for item in value)

    data = json_file.settings(file, snippet(kb_options))
    hooks = data.get("hooks", {})
    if not isinstance(hooks, dict) or not all(
        holds_objects(groups) and all(holds_objects(group.get("hooks", [])) for group in groups)
        for groups in hooks.values()
    ):
        raise file.refusal("`hooks` holds something unexpected", snippet(kb_options))
    return data


def _command(event: str, kb_options: list[str]) -> str:
    ours, _ = _EVENTS[event]
    return shlex.join(["mem", "hook", ours, *kb_options])


def _group(event: str, kb_options: list[str]) -> Group:
    _, tools = _EVENTS[event]
    hook = {"type": "command", "command": _command(event, kb_options), "timeout": _TIMEOUT}
    return {"matcher": tools, "hooks": [hook]} if tools else {"hooks": [hook]}


def _refreshed(
    hooks: dict[str, list[Group]], options_for: Callable[[str], list[str]]
) -> dict[str, list[Group]]:
    """A command that the user has reworded, to run through `uv` for one, stays theirs."""

    def renewed(event: str, hook: dict[str, Any]) -> dict[str, Any]:
        installed = str(hook.get("command"))
        if not re.fullmatch(_AS_WRITTEN, installed):
            return hook
        return hook | {"command": _command(event, options_for(installed))}

    def current(event: str, group: Group) -> Group:
        if event not in _EVENTS or not any(map(_is_ours, group.get("hooks", []))):
            return group
        return group | {"hooks": [renewed(event, hook) for hook in group["hooks"]]}

    return {event: [current(event, group) for group in groups] for event, groups in hooks.items()}


def _without_ours(group: Group) -> Group | None:
    hooks = group.get("hooks", [])
    kept = [hook for hook in hooks if not _is_ours(hook)]
    if kept == hooks:
        return group
    return group | {"hooks": kept} if kept else None


def _is_ours(hook: dict[str, Any]) -> bool:
    return bool(re.search(_OURS, str(hook.get("command"))))
