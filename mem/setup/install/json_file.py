"""Changes a JSON file so that every value that stays is spelled and indented as it was."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from mem.base.encodings import newline_of
from mem.base.patterns import regex
from mem.setup.user_file import UserFile

_SPACE = regex(r"\s*")
_KEY = regex(r'("(?:[^"\\]|\\.)*")\s*:\s*')  # `"hooks" : `


class _Member(NamedTuple):
    lead: str  # the white space before it
    key: str | None
    label: str  # the key as typed, with its colon
    text: str


def settings(file: UserFile, snippet: str) -> dict[str, Any]:
    def unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(dict(pairs)) < len(pairs):
            raise file.refusal("it has the same key twice", snippet)
        return dict(pairs)

    try:
        data = json.loads(file.text if file.text.strip() else "{}", object_pairs_hook=unique)
    except (ValueError, RecursionError) as error:
        where = f"line {error.lineno}" if isinstance(error, json.JSONDecodeError) else "it"
        raise file.refusal(f"{where} has a comment, or is not valid JSON", snippet) from None
    if not isinstance(data, dict):
        raise file.refusal("it does not hold a JSON object", snippet)
    return data


def store(file: UserFile, data: dict[str, Any]) -> None:
    """Make the file hold `data`."""
    old = file.text.strip()
    if json.loads(old or "{}") == data:
        return
    indented = re.search(r"(?m)^[ \t]+(?=\S)", old)
    newline = newline_of(file.text)
    new = _respelled(old or "{}", data, margin=newline, step=indented[0] if indented else "  ")
    file.write(file.text.replace(old, new, 1) if old else new + newline)


def without(data: dict[str, Any], key: str) -> dict[str, Any]:
    return {name: value for name, value in data.items() if name != key}


def command_line(entry: object) -> str:
    """Of a server or a hook, which may give its arguments apart."""
    if not isinstance(entry, dict):
        return ""
    words: list[object] = []
    for part in (entry.get("command"), entry.get("args", [])):
        words += part if isinstance(part, list) else [part]
    return " ".join(map(str, words))


def _respelled(text: str, value: Any, margin: str, step: str) -> str:
    """`margin` is what starts the line on which `text` stands: a line end and an indent."""
    old = json.loads(text)
    if old == value:
        return text
    if not (old and value and type(old) is type(value) and isinstance(old, dict | list)):
        return _spelled(value, margin, step)
    members = list(_members(text))
    lead, parts = members[-1].lead, []
    if isinstance(value, dict):
        by_key = {member.key: member for member in members}
        for key, item in value.items():
            kept = by_key.get(key) or _Member(lead, key, label=f"{json.dumps(key)}: ", text="null")
            parts.append(kept.lead + kept.label + _respelled(kept.text, item, kept.lead, step))
    else:
        for item in value:
            same = (m.lead + m.text for m in members if json.loads(m.text) == item)
            parts.append(next(same, lead + _spelled(item, lead, step)))
    closing = text[len(text[:-1].rstrip()) :]  # the bracket, with the white space before it
    return text[0] + ",".join(parts) + closing


def _spelled(value: Any, margin: str, step: str) -> str:
    if "\n" not in margin:
        return json.dumps(value)
    line_start = margin[len(margin.rstrip(" \t").removesuffix("\n").removesuffix("\r")) :]
    return json.dumps(value, indent=step).replace("\n", line_start)


def _members(text: str) -> Iterator[_Member]:
    """Of an object or array that is valid and not empty."""
    position = 0
    while position < len(text) - 1:
        lead = _space(text, position + 1)
        position += 1 + len(lead)
        key = _KEY.match(text, position) if text[0] == "{" else None
        start = key.end() if key else position
        end = json.JSONDecoder().raw_decode(text, start)[1]
        name = json.loads(key[1]) if key else None
        yield _Member(lead, key=name, label=text[position:start], text=text[start:end])
        position = end + len(_space(text, end))


def _space(text: str, position: int) -> str:
    found = _SPACE.match(text, position)
    return found[0] if found else ""
