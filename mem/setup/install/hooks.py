"""Our hooks among the others in a client's settings."""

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
from mem.setup.install.hook_files import HookFile
from mem.setup.user_file import UserFile

# `uv run mem --kb docs hook stop`
_OURS = re.compile(
    r"(?<![\w.-])mem(?:\.exe)?[\"']? (?:--kb[ =]\S+ )?"
    r"hook (?:session-start|post-edit|pre-compact|stop)\b"
)
# `mem hook stop --kb 'my notes'`, and nothing else
_AS_WRITTEN = re.compile(r"mem hook [\w-]+(?: --kb (?:[^\s;&|]+|'[^']*'))?")

Entry = dict[str, Any]  # a hook, or a group that has some under `hooks`


def snippet(place: HookFile, kb_options: list[str]) -> str:
    hooks = {event: [place.entry(event, kb_options)] for event in place.events}
    return json.dumps(_with_hooks(place, {}, hooks), indent=2)


def add_hooks(draft: FileDraft, place: HookFile, kb_options: list[str]) -> None:
    file = UserFile(draft, draft.tree.root, place.path)
    data = _settings(file, place, kb_options)
    hooks = _refreshed(place, data.get("hooks", {}), lambda installed: kb_options)
    for event in place.events:
        entries = hooks.get(event, [])
        if not any(_is_ours(hook) for entry in entries for hook in entry.get("hooks", [entry])):
            hooks[event] = [*entries, place.entry(event, kb_options)]
    json_file.store(file, _with_hooks(place, data, hooks))


def refresh(draft: FileDraft, place: HookFile, root: Path, kb_options: list[str]) -> None:
    """Renew installed hooks. Only one that finds no knowledge base gets `kb_options`."""

    def working(installed: str) -> list[str]:
        try:
            options = shlex.split(installed)[3:]
            discover(options[-1] if options else None, root)
        except (MemError, ValueError):  # ValueError: a quote that is never closed
            return kb_options
        return options

    if not (root / place.path).is_file():
        return
    file = UserFile(draft, root, place.path)
    if not _OURS.search(file.text):
        return
    data = _settings(file, place, kb_options)
    if hooks := _refreshed(place, data.get("hooks", {}), working):
        json_file.store(file, data | {"hooks": hooks})


def remove_hooks(draft: FileDraft, place: HookFile) -> None:
    file = UserFile(draft, draft.tree.root, place.path)
    if "mem" not in file.text:
        return
    data = _settings(file, place, [])
    before, hooks = data.get("hooks", {}), {}
    for event, entries in before.items():
        if not entries or not _holds_entries(entries):
            hooks[event] = entries
        elif kept := [rest for rest in map(_without_ours, entries) if rest is not None]:
            hooks[event] = kept
    if hooks == before:
        return
    if place.is_ours_alone and not hooks:
        draft.delete(file.path)
    elif hooks or place.is_flat:
        json_file.store(file, data | {"hooks": hooks})
    else:
        json_file.store(file, json_file.without(data, "hooks"))


def _with_hooks(place: HookFile, data: dict[str, Any], hooks: dict[str, Any]) -> dict[str, Any]:
    if place.is_flat and "version" not in data:
        data = data | {"version": 1}
    return data | {"hooks": hooks}


def _settings(file: UserFile, place: HookFile, kb_options: list[str]) -> dict[str, Any]:
    """Only our events are checked: Gemini CLI has kept plain settings beside them."""
    data = json_file.settings(file, snippet(place, kb_options))
    hooks = data.get("hooks", {})
    if isinstance(hooks, dict) and all(_holds_entries(hooks.get(key, [])) for key in place.events):
        return data
    raise file.refusal("`hooks` holds something unexpected", snippet(place, kb_options))


def _holds_entries(value: object) -> bool:
    return isinstance(value, list) and all(
        isinstance(entry, dict) and _holds_entries(entry.get("hooks", [])) for entry in value
    )


def _refreshed(
    place: HookFile, hooks: dict[str, Any], options_for: Callable[[str], list[str]]
) -> dict[str, Any]:
    """A command that the user has reworded, to run through `uv` for one, stays theirs."""

    def renewed(event: str, entry: Entry) -> Entry:
        if "hooks" in entry:
            return entry | {"hooks": [renewed(event, hook) for hook in entry["hooks"]]}
        installed = str(entry.get("command")).removesuffix(place.ending)
        if not (_is_ours(entry) and _AS_WRITTEN.fullmatch(installed)):
            return entry
        return entry | {"command": place.command(event, options_for(installed))}

    ours = (event for event in hooks if event in place.events)
    return hooks | {event: [renewed(event, entry) for entry in hooks[event]] for event in ours}


def _without_ours(entry: Entry) -> Entry | None:
    if not entry.get("hooks"):
        return None if _is_ours(entry) else entry
    kept = [hook for hook in entry["hooks"] if not _is_ours(hook)]
    return entry | {"hooks": kept} if kept else None


def _is_ours(hook: Entry) -> bool:
    return bool(_OURS.search(json_file.command_line(hook)))
