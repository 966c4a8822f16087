"""The targets that give an agent's client the MCP server, the hooks and the skills."""

import json
import re
import tomllib
from importlib.util import find_spec
from typing import Any, NamedTuple

from mem.base.encodings import newline_of
from mem.base.errors import Refused
from mem.edit.file_draft import FileDraft
from mem.setup.install import hooks, json_file
from mem.setup.install.hook_files import HOOK_FILES
from mem.setup.install.kb_choice import KbChoice
from mem.setup.install.skills import CLAUDES, SHARED, add_skills, remove_skills
from mem.setup.user_file import UserFile

Settings = dict[str, Any]


class Client(NamedTuple):
    file: str
    key: str  # under which its servers are listed
    type: str = ""  # its word for a server on standard input and output, if it wants one
    skills: tuple[str, ...] = (SHARED, CLAUDES)  # the folders that it reads them from

    def server(self, kb_options: list[str]) -> Settings:
        typed: Settings = {"type": self.type} if self.type else {}
        if self.type == "local":
            return typed | {"command": ["mem", "mcp", *kb_options]}
        return typed | {"command": "mem", "args": ["mcp", *kb_options]}


CLIENTS = {
    "claude": Client(".mcp.json", key="mcpServers", skills=(CLAUDES,)),
    "cursor": Client(".cursor/mcp.json", key="mcpServers"),
    "codex": Client(".codex/config.toml", key="mcp_servers", skills=(SHARED,)),
    "opencode": Client("opencode.json", key="mcp", type="local"),
    "vscode": Client(".vscode/mcp.json", key="servers", type="stdio"),
    "gemini": Client(".gemini/settings.json", key="mcpServers", skills=(SHARED,)),
}
# `[mcp_servers.mem]` or `[mcp_servers.mem.env]`, up to its last setting: comments after that
# introduce the next table.
_TOML_TABLE = r"""(?mx)
    (?P<gap> ^\r?\n )?
    (?P<header> ^[ \t]* \[mcp_servers\. ["']?mem["']? (?:\.[^\]\n]+)? \] .*\n? )
    (?:
        (?P<comments> (?: [ \t]* (?:\#[^\r\n]*)? \r?\n )* )
        (?P<setting> [ \t]* [^\s\[\#] .*\n? )
    )*
"""
_LISTS_OURS = r"""(?<![\w-])mem["']?\s*[:=\]]"""  # `"mem": {`, `[mcp_servers.mem]`
_RUNS_OURS = r"(?<![\w.-])mem(?:\.exe)? (?:--kb[ =].+ )?mcp\b"  # `uv run mem mcp --read-only`
_AS_WRITTEN = r"mem mcp(?: --kb (?:(?! --).)+)?"  # `mem mcp --kb my notes`, and no other option


def plan_client(draft: FileDraft, name: str, kb_options: list[str], *, remove: bool) -> str:
    """Returns the path of the file that lists the client's servers."""
    try:
        path = _configure(draft, name, kb_options, remove)
    except Refused as error:
        if error.code != "unsafe-edit":
            raise
        if remove:
            cause = error.message.replace("cannot add to", "cannot remove from", 1)
            raise Refused(error.code, cause, "take `mem` out by hand") from None
        if name not in HOOK_FILES:
            raise
        # Nothing is written, so the user needs the text of both the server and the hooks.
        client, place = CLIENTS[name], HOOK_FILES[name]
        hint = f"add this to {client.file}:\n\n{_snippet(client, client.server(kb_options))}\n\n"
        hint += f"and this to {place.path}:\n\n{hooks.snippet(place, kb_options)}"
        raise Refused(error.code, error.message, hint) from None
    if not remove and not find_spec("mcp"):
        draft.notes.append('the server needs an extra: `pip install ".[mcp]"` in a clone of mem')
    return path


def installed(draft: FileDraft) -> list[str]:
    return [name for name in CLIENTS if _is_installed(draft, name)]


def refresh_server(draft: FileDraft, name: str, kb: KbChoice) -> None:
    client, file = CLIENTS[name], _servers_file(draft, name)
    is_toml = client.file.endswith(".toml")
    try:
        data = tomllib.loads(file.text) if is_toml else json.loads(file.text)
        line = json_file.command_line(data[client.key]["mem"])
    except (ValueError, RecursionError, KeyError, TypeError):
        return  # `mem` never writes such a file, so the entry is the user's
    # A client expands variables, as in `--kb ${workspaceFolder}/MEM`.
    if re.fullmatch(_AS_WRITTEN, line) and "$" not in line:
        options = line.split(" ", 3)[2:]
        if (wanted := kb.instead_of(options)) != options:
            edit = _in_toml if is_toml else _in_json
            edit(file, client, client.server(wanted), remove=False)


def _configure(draft: FileDraft, name: str, kb_options: list[str], remove: bool) -> str:
    client = CLIENTS[name]
    file = _servers_file(draft, name)
    edit = _in_toml if client.file.endswith(".toml") else _in_json
    edit(file, client, client.server(kb_options), remove)
    place = HOOK_FILES.get(name)
    if remove:
        if place:
            hooks.remove_hooks(draft, place)
        _delete_emptied(draft)
        remove_skills(draft, client.skills, _skill_folders(draft, without=name))
        return file.path
    if place:
        hooks.add_hooks(draft, place, kb_options)
    if name == "codex" and draft.edits():
        draft.notes.append("Codex runs the hooks once you have trusted them with `/hooks`")
    add_skills(draft, client.skills)
    in_use = _skill_folders(draft)
    if name == "claude" and (SHARED, CLAUDES) in in_use:  # that client would find each twice
        remove_skills(draft, [SHARED], in_use)
    return file.path


def _delete_emptied(draft: FileDraft) -> None:
    """A symlink stays, or the file that it leads to would keep our entries."""
    for path in draft.actions():
        if draft.text(path).strip() in ("", "{}") and not (draft.tree.root / path).is_symlink():
            draft.delete(path)


def _skill_folders(draft: FileDraft, without: str = "") -> list[tuple[str, ...]]:
    """Those of each client that is installed."""
    return [CLIENTS[name].skills for name in installed(draft) if name != without]


def _servers_file(draft: FileDraft, name: str) -> UserFile:
    path = CLIENTS[name].file
    if name == "opencode" and not draft.exists(path) and draft.exists("opencode.jsonc"):
        path = "opencode.jsonc"
    return UserFile(draft, draft.tree.root, path)


def _is_installed(draft: FileDraft, name: str) -> bool:
    try:
        return bool(re.search(_LISTS_OURS, _servers_file(draft, name).text))
    except Refused:
        return False


def _changed(
    file: UserFile, data: Settings, key: str, server: Settings, remove: bool, snippet: str
) -> Settings:
    """The settings with our server, or without it."""
    servers = data.get(key, {})
    if not isinstance(servers, dict):
        raise file.refusal(f"`{key}` holds something unexpected", snippet)
    line = json_file.command_line(servers.get("mem"))
    is_ours = bool(re.search(_RUNS_OURS, line))
    if remove:
        if not is_ours:
            return data
        others = json_file.without(servers, "mem")
        return data | {key: others} if others else json_file.without(data, key)
    if "mem" in servers and not is_ours:
        raise file.refusal("`mem` is there already, and does something else", snippet)
    if is_ours and not re.fullmatch(_AS_WRITTEN, line):
        return data  # the user has reworded it
    return data | {key: servers | {"mem": servers.get("mem", {}) | server}}


def _snippet(client: Client, server: Settings) -> str:
    if not client.file.endswith(".toml"):
        return json.dumps({client.key: {"mem": server}}, indent=2)
    rows = (f"{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in server.items())
    return "\n".join([f"[{client.key}.mem]", *rows])


def _in_json(file: UserFile, client: Client, server: Settings, remove: bool) -> None:
    snippet = _snippet(client, server)
    data = json_file.settings(file, snippet)
    json_file.store(file, _changed(file, data, client.key, server, remove, snippet))


def _in_toml(file: UserFile, client: Client, server: Settings, remove: bool) -> None:
    snippet = f"{_snippet(client, server)}\n"
    try:
        data = tomllib.loads(file.text)
    except (ValueError, RecursionError):
        raise file.refusal("it is not valid TOML", snippet) from None
    wanted = _changed(file, data, client.key, server, remove, snippet)
    if wanted == data:
        return
    text = re.sub(_TOML_TABLE, "", file.text)
    if not remove:
        newline = newline_of(file.text)
        if text:
            text += newline if text.endswith("\n") else newline + newline
        text += snippet.replace("\n", newline)
    try:
        is_as_meant = {client.key: {}} | tomllib.loads(text) == {client.key: {}} | wanted
    except ValueError:
        is_as_meant = False
    if not is_as_meant:
        raise file.refusal("its layout leaves no safe place for the change", snippet)
    file.write(text)
