"""Reads what an agent has done from its client's transcript."""

from __future__ import annotations

import os
from collections.abc import Iterator
from typing import Any

from mem import app
from mem.hooks.event import edited_file, json_object, text_at

MAX_READ = 32 * 1024 * 1024  # in one run; of more, the end is read
_EDIT_TOOLS = ("Edit", "MultiEdit", "Write", "NotebookEdit")


def read(path: str, offset: int) -> app.stopping.Activity | None:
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
    edited = edited_file(given) if tool in _EDIT_TOOLS else ""
    return app.stopping.Call(tool, text_at(given, "action"), text_at(given, "command"), edited)


def _assistant_blocks(lines: list[bytes]) -> Iterator[dict[str, Any]]:
    """A record holds `role` and `content` itself, or in its `message`."""
    for record in (json_object(line) for line in lines if b'"assistant"' in line):
        message = record["message"] if isinstance(record.get("message"), dict) else record
        if "assistant" in (record.get("type"), message.get("role")):
            content = message.get("content")
            blocks = content if isinstance(content, list) else [{"text": content}]
            yield from (block for block in blocks if isinstance(block, dict))
