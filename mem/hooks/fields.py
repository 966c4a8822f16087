"""Takes values from a client's JSON, in which anything may be missing or of another type."""

import json
import os
import re
from typing import Any
from urllib.parse import unquote

from mem.base.patterns import regex

Fields = dict[str, Any]

_PATH_KEYS = ("file_path", "filePath", "notebook_path", "path")
_LIST_KEYS = ("files", "replacements")
_PATCH_KEYS = ("command", "input", "patch")
# `*** Update File: src/cart.py`. The lines of the change itself start with ` `, `+` or `-`.
_PATCHED = regex(r"(?m)^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)")


def json_object(data: bytes) -> Fields:
    try:
        value = json.loads(data)
    except (ValueError, RecursionError):
        return {}
    return value if isinstance(value, dict) else {}


def text_at(fields: object, *keys: str) -> str:
    """The first of these that has a text."""
    if not isinstance(fields, dict):
        return ""
    return next(filter(None, (_text(fields.get(key)) for key in keys)), "")


def paths_at(fields: object, key: str) -> list[str]:
    """Each item of the list is a path, or an object that has one."""
    items = fields.get(key) if isinstance(fields, dict) else None
    if not isinstance(items, list):
        return []
    paths = (_text(item) or text_at(item, *_PATH_KEYS) for item in items)
    return [local_path(path) for path in paths if path]


def named_files(tool_input: object) -> list[str]:
    """The files of an edit, in any of the ways that the clients' tools name them."""
    patch = _text(tool_input) or text_at(tool_input, *_PATCH_KEYS)
    files = [path.strip() for path in _PATCHED.findall(patch)]
    files.append(local_path(text_at(tool_input, *_PATH_KEYS)))
    for key in _LIST_KEYS:
        files += paths_at(tool_input, key)
    return [file for file in files if file]


def local_path(path: str) -> str:
    """Editors also give `file:///home/a%20b`, and on Windows `/c:/work`."""
    if path.startswith("file:///"):
        path = _text(unquote(path.removeprefix("file://")))
    if os.name == "nt" and re.match(r"/[A-Za-z]:", path):
        return path[1:]
    return path


def _text(value: object) -> str:
    """Empty unless the value is text that the system could take as a path."""
    if not isinstance(value, str) or "\0" in value:
        return ""
    return value.encode("utf-8", "replace").decode()
