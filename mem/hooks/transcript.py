"""Reads what an agent has done from Claude Code's transcript. In other formats it finds nothing."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from typing import Any

from mem import app
from mem.base.patterns import regex
from mem.hooks.clients import CLAUDE
from mem.hooks.fields import json_object, named_files, text_at

MAX_READ = 32 * 1024 * 1024  # in one run; of more, the end is read
_DELEGATING_TOOLS = ("Agent", "Task")
_READING_AGENTS = ("Explore", "Plan")
# `git log -5`, `sed -n 1,9p a.py`
_READING_COMMAND = regex(
    r"""\s* (?: cat | cd | diff | echo | grep | head | jq | ls | nl | pwd | rg | sort | stat | tail
              | tree | uniq | wc | which
              | sed\ -n | find (?!.*\ -(?:delete|exec))
              | git\ (?:blame|diff|grep|log|ls-files|rev-parse|show|status)
              | mem\ (?:context|prime|search|show|status)
            ) (?:\ [^>`(]*)?""",
    re.VERBOSE,
)
# A quoted word that runs nothing, `2>&1` or `2>/dev/null`
_INERT = regex(r"""'[^']*'|"(?:[^"`$\\]|\\.)*"|\d?>(?:&\d|\s*/dev/null)""")


def read(path: str, offset: int) -> app.stopping.Activity | None:
    path = os.path.expanduser(path)
    if not os.path.isfile(path):
        return None
    try:
        with open(path, "rb") as file:
            size = os.fstat(file.fileno()).st_size
            is_replaced = offset > size
            file.seek(max(0 if is_replaced else offset, size - MAX_READ))
            *lines, last = file.read(MAX_READ).split(b"\n")
            # The client may be half way through the last line.
            offset = file.tell() - (0 if json_object(last) else len(last))
    except OSError:
        return None
    blocks = list(_assistant_blocks([*lines, last]))
    calls = [_call(block) for block in blocks if block.get("type") == "tool_use"]
    said = [text_at(block, "text") for block in blocks]
    return app.stopping.Activity(offset, is_replaced, calls, said)


def _call(block: dict[str, Any]) -> app.stopping.Call:
    tool, given = text_at(block, "name"), block.get("input")
    return app.stopping.Call(
        tool=tool,
        action=text_at(given, "action"),
        command=text_at(given, "command"),
        edited=named_files(given) if tool in CLAUDE.edit_tools else [],
        may_write=_may_write(tool, given),
    )


def _may_write(tool: str, given: object) -> bool:
    if tool in _DELEGATING_TOOLS:
        return text_at(given, "subagent_type") not in _READING_AGENTS
    if tool.startswith("mcp__"):
        return "__mem_" not in tool
    commands = re.split(r"[;&|\n]+", _INERT.sub("", text_at(given, "command")))
    return not all(_READING_COMMAND.fullmatch(each) for each in commands if each.strip())


def _assistant_blocks(lines: list[bytes]) -> Iterator[dict[str, Any]]:
    """A record holds `role` and `content` itself, or in its `message`."""
    for record in (json_object(line) for line in lines if b'"assistant"' in line):
        message = record["message"] if isinstance(record.get("message"), dict) else record
        if "assistant" in (record.get("type"), message.get("role")):
            content = message.get("content")
            blocks = content if isinstance(content, list) else [{"text": content}]
            yield from (block for block in blocks if isinstance(block, dict))
