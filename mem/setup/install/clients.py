"""The targets that give an agent's client the MCP server, and Claude Code its hooks too."""

import json
import re
import tomllib
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

from mem.base.encodings import newline_of
from mem.base.errors import Refused
from mem.setup.install import claude_hooks, json_file
from mem.setup.install.yaml_file import refusal
from mem.setup.plan import Plan, TextFile, Write

Entry = dict[str, Any]


class Client(NamedTuple):
    file: str
    key: str  # under which its servers are listed
    type: str = ""  # its word for a server on standard input and output, if it wants one

    def entry(self, kb_options: list[str]) -> Entry:
        typed: Entry = {"type": self.type} if self.type else {}
        if self.type == "local":
            return typed | {"command": ["mem", "mcp", *kb_options]}
        return typed | {"command": "mem", "args": ["mcp", *kb_options]}


CLIENTS = {
    "claude": Client(".mcp.json", "mcpServers"),
    "cursor": Client(".cursor/mcp.json", "mcpServers"),
    "codex": Client(".codex/config.toml", "mcp_servers"),
    "opencode": Client("opencode.json", "mcp", "local"),
    "vscode": Client(".vscode/mcp.json", "servers", "stdio"),
    "gemini": Client(".gemini/settings.json", "mcpServers"),
}
# Up to its last setting: comments after that introduce the next table.
_TOML_TABLE = (
    r"""(?m)(?:^\r?\n)?^[ \t]*\[mcp_servers\.["']?mem["']?(?:\.[^\]\n]+)?\].*\n?"""
    r"(?:(?:[ \t]*(?:#[^\r\n]*)?\r?\n)*[ \t]*[^\s\[#].*\n?)*"
)


def plan_client(name: str, root: Path, kb_options: list[str], remove: bool) -> Plan:
    try:
        plan = _plan(name, root, kb_options, remove)
    except Refused as error:
        if error.code != "unsafe-edit":
            raise
        if remove:
            cause = error.message.replace("cannot add to", "cannot remove from", 1)
            raise Refused(error.code, cause, "take `mem` out by hand") from None
        if name != "claude":
            raise
        # Neither of its two files is written, so the user needs the text for both.
        client = CLIENTS[name]
        server = _json_snippet(client, client.entry(kb_options))
        hooks = claude_hooks.snippet(kb_options)
        hint = (
            f"add this to {client.file}:\n\n{server}\n\nand this to {claude_hooks.FILE}:\n\n{hooks}"
        )
        raise Refused(error.code, error.message, hint) from None
    if not remove and not find_spec("mcp"):
        plan.notes.append('the server needs the `mcp` extra: `pip install "mem-kb[mcp]"`')
    return plan


def _plan(name: str, root: Path, kb_options: list[str], remove: bool) -> Plan:
    client = CLIENTS[name]
    file = TextFile.read(root, client.file)
    if name == "opencode" and not file.path.exists() and (root / "opencode.jsonc").exists():
        file = TextFile.read(root, "opencode.jsonc")
    edit = _in_toml if file.path.suffix == ".toml" else _in_json
    hooks: list[Write] = []
    if name == "claude":
        hooks = (
            claude_hooks.remove_hooks(root) if remove else claude_hooks.add_hooks(root, kb_options)
        )
    return Plan(root, file.path, edit(file, client, client.entry(kb_options), remove) + hooks, [])


def _changed(
    file: TextFile, data: Entry, key: str, entry: Entry, remove: bool, snippet: str
) -> Entry:
    """The settings with our server, or without it."""
    servers = data.get(key, {})
    if not isinstance(servers, dict):
        raise refusal(file, f"`{key}` holds something unexpected", snippet)
    line = _command_line(servers.get("mem"))
    is_ours = bool(re.search(r"(?<![\w.-])mem(?:\.exe)? (?:--kb[ =].+ )?mcp\b", line))
    if remove:
        if not is_ours:
            return data
        others = {name: server for name, server in servers.items() if name != "mem"}
        return data | {key: others} if others else {k: v for k, v in data.items() if k != key}
    if "mem" in servers and not is_ours:
        raise refusal(file, "`mem` is there already, and does something else", snippet)
    if is_ours and not re.fullmatch(r"mem mcp(?: --kb (?:(?! --).)+)?", line):
        return data  # the user has reworded it, say with `--read-only`
    return data | {key: servers | {"mem": servers.get("mem", {}) | entry}}


def _command_line(server: object) -> str:
    parts = (server.get("command"), server.get("args", [])) if isinstance(server, dict) else ()
    return " ".join(str(w) for part in parts for w in (part if isinstance(part, list) else [part]))


def _json_snippet(client: Client, entry: Entry) -> str:
    return json.dumps({client.key: {"mem": entry}}, indent=2)


def _in_json(file: TextFile, client: Client, entry: Entry, remove: bool) -> list[Write]:
    snippet = _json_snippet(client, entry)
    data = json_file.settings(file, snippet)
    return json_file.holding(file, _changed(file, data, client.key, entry, remove, snippet))


def _in_toml(file: TextFile, client: Client, entry: Entry, remove: bool) -> list[Write]:
    rows = (f"{key} = {json.dumps(value, ensure_ascii=False)}\n" for key, value in entry.items())
    snippet, newline = f"[{client.key}.mem]\n{''.join(rows)}", newline_of(file.text)
    try:
        data = tomllib.loads(file.text)
    except (ValueError, RecursionError):
        raise refusal(file, "it is not valid TOML", snippet) from None
    wanted = _changed(file, data, client.key, entry, remove, snippet)
    if wanted == data:
        return []
    text = re.sub(_TOML_TABLE, "", file.text)
    if not remove:
        gap = newline * (1 if text.endswith("\n") else 2) if text else ""
        text += gap + snippet.replace("\n", newline)
    try:
        if {client.key: {}} | tomllib.loads(text) == {client.key: {}} | wanted:
            return [file.holding(text)]
    except ValueError:
        pass
    raise refusal(file, "its layout leaves no safe place for the change", snippet)
