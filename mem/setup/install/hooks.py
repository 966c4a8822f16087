"""Our hooks among the others in a client's settings."""

import json
import shlex
from collections.abc import Callable
from typing import Any

from mem.base.patterns import regex
from mem.edit.file_draft import FileDraft
from mem.setup.install import json_file
from mem.setup.install.hook_files import HookFile
from mem.setup.install.kb_choice import KbChoice
from mem.setup.user_file import UserFile

# `uv run mem --kb docs hook stop`
_OURS = regex(
    r"(?<![\w.-])mem(?:\.exe)?[\"']? (?:--kb[ =]\S+ )?"
    r"hook (?:session-start|post-edit|pre-compact|stop)\b"
)
_KB = r"""(?: --kb (?:[\w@%+=:,./-]+|'[^']*'(?:"'"'[^']*')*))?"""  # as `shlex` quotes it
# `mem hook stop --kb 'my notes'`, and nothing else
_AS_WRITTEN = regex(rf"mem hook [\w-]+{_KB}")
# `uv run mem hook stop`, `"$DIR"/bin/mem hook stop`: reworded, but it runs nothing of the user's
_ONLY_OURS = regex(
    r"(?:\w+ run |uvx |python3? -m )?"
    rf"""(?:[^\s;&|<>`(]*[/\\])?mem(?:\.exe)?["']?{_KB} hook [\w-]+{_KB}"""
)

HookEntry = dict[str, Any]  # a hook, or a group that has some under `hooks`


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


def are_installed(draft: FileDraft, place: HookFile) -> bool:
    root = draft.tree.root
    return (root / place.path).is_file() and bool(
        _OURS.search(UserFile(draft, root, place.path).text)
    )


def refresh(draft: FileDraft, place: HookFile, kb: KbChoice) -> None:
    """Renew installed hooks. None is added."""
    if not are_installed(draft, place):
        return
    file = UserFile(draft, draft.tree.root, place.path)
    data = _settings(file, place, kb.options)
    if hooks := _refreshed(place, data.get("hooks", {}), kb.instead_of):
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
        elif kept := [
            rest for entry in entries if (rest := _without_ours(place, entry)) is not None
        ]:
            hooks[event] = kept
    if _OURS.search(json.dumps(hooks)):
        draft.notes.append(
            f"{place.path} has a command that does more than run `mem hook`, so it is kept: "
            "take that part out by hand"
        )
    if hooks == before:
        return
    if not hooks and data.keys() <= {"hooks", "version"}:
        json_file.store(file, {})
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
    place: HookFile, hooks: dict[str, Any], options_for: Callable[[list[str]], list[str]]
) -> dict[str, Any]:
    """A command that the user has reworded, to run through `uv` for one, stays theirs."""

    def renewed(event: str, entry: HookEntry) -> HookEntry:
        if "hooks" in entry:
            return entry | {"hooks": [renewed(event, hook) for hook in entry["hooks"]]}
        installed = str(entry.get("command")).removesuffix(place.ending)
        if not (_is_ours(entry) and _AS_WRITTEN.fullmatch(installed)):
            return entry
        return entry | {"command": place.command(event, options_for(shlex.split(installed)[3:]))}

    ours = (event for event in hooks if event in place.events)
    return hooks | {event: [renewed(event, entry) for entry in hooks[event]] for event in ours}


def _without_ours(place: HookFile, entry: HookEntry) -> HookEntry | None:
    def is_only_ours(hook: HookEntry) -> bool:
        command = json_file.command_line(hook).removesuffix(place.ending)
        return _is_ours(hook) and bool(_ONLY_OURS.fullmatch(command))

    if not entry.get("hooks"):
        return None if is_only_ours(entry) else entry
    kept = [hook for hook in entry["hooks"] if not is_only_ours(hook)]
    return entry | {"hooks": kept} if kept else None


def _is_ours(hook: HookEntry) -> bool:
    return bool(_OURS.search(json_file.command_line(hook)))
