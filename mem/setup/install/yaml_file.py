"""Adds to a YAML file by inserting lines, so that comments, order and anchors all survive."""

import json
import re
import textwrap
from typing import Any

import yaml

from mem.base.encodings import newline_of
from mem.setup.user_file import UserFile

# `pip install git+https://example.com/mem@v1`: a colon only in an address
_BARE = r"[a-zA-Z][\w ./@+>=-]*(?::/[\w./@+-]+)?(?<! )"


def scalar(value: str) -> str:
    """`value` as YAML text: bare where that reads back as the same string, else quoted."""
    if re.fullmatch(_BARE, value) and yaml.safe_load(value) == value:
        return value
    return json.dumps(value, ensure_ascii=not value.isprintable())


def settings(file: UserFile, snippet: str) -> dict[str, Any]:
    """The file's last document (GitLab allows a header before it), with every value as text."""
    try:
        data = _documents(file.text)[-1]
    except (yaml.YAMLError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        where = f"line {mark.line + 1}" if mark else "it"
        raise file.refusal(f"{where} is not valid YAML", snippet) from None
    if not isinstance(data, dict):
        raise file.refusal("it does not hold `key: value` lines", snippet)
    return data


def append(file: UserFile, key: str, snippet: str) -> None:
    """Add the snippet's entries to the top-level `key`, or with no key to the top level itself."""
    before = settings(file, snippet)
    added = _documents(snippet)[-1]
    held = before.get(key) if key else before
    held = held or type(added)()
    if type(held) is not type(added):
        raise file.refusal(f"`{key}` holds something unexpected", snippet)
    if isinstance(added, dict) and (taken := added.keys() & held.keys()):
        raise file.refusal(f"`{min(taken)}` is there already, and does something else", snippet)
    merged = held | added if isinstance(added, dict) else held + added
    last = before | {key: merged} if key else merged

    text = _inserted(file.text, key, snippet)
    try:
        is_as_meant = _documents(text) == [*_documents(file.text)[:-1], last]
    except yaml.YAMLError:
        is_as_meant = False
    if not is_as_meant:
        raise file.refusal("its layout leaves no safe place to add lines", snippet)
    file.write(text)


def _documents(text: str) -> list[Any]:
    # The base loader accepts any tag, such as GitLab's `!reference`, and leaves `on` a word.
    return [document or {} for document in yaml.load_all(text, yaml.BaseLoader)] or [{}]


def _inserted(text: str, key: str, snippet: str) -> str:
    newline = newline_of(text)
    top = [None, *yaml.compose_all(text, yaml.BaseLoader)][-1]
    pairs = top.value if isinstance(top, yaml.MappingNode) else []
    names = [name.value for name, _ in pairs]
    head, tail, indent = text, "", 0
    if key in names:
        position = names.index(key)
        value = pairs[position][1]
        if position + 1 < len(pairs):
            end = _before_comments(text, pairs[position + 1][0].start_mark.index)
            head, tail = text[:end], text[end:]
        indent = value.start_mark.column if value.value else 2
        if not value.value:  # nothing, or `[]`
            head = head[: value.start_mark.index].rstrip(" ") + head[value.end_mark.index :]
    elif key:
        snippet = f"{key}:\n{textwrap.indent(snippet, '  ')}"
    elif text.strip():
        snippet = f"\n{snippet}"
    if head and not head.endswith(("\n", "\r")):
        head += newline
    return head + textwrap.indent(snippet, " " * indent).replace("\n", newline) + tail


def _before_comments(text: str, position: int) -> int:
    """Step back over the blank lines and comments that introduce the key at `position`."""
    for line in reversed(text[:position].splitlines(keepends=True)):
        if line.strip() and not line.startswith("#"):
            break
        position -= len(line)
    return position
