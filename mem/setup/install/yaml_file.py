"""Changes a YAML file by whole lines, so that comments, order and anchors all survive."""

import json
import re
import textwrap
from typing import Any, NamedTuple

import yaml

from mem.base.encodings import newline_of
from mem.base.errors import Refused
from mem.markdown.text import splice
from mem.setup.user_file import UserFile

# `pip install git+https://example.com/mem@v1`: a colon only in an address
_BARE = r"[a-zA-Z][\w ./@+>=-]*(?::/[\w./@+-]+)?(?<! )"


class YamlEntry(NamedTuple):
    """A key with its value, and the whole lines that they stand on."""

    parent: str  # the top-level key that holds it; empty if it stands at the top
    name: str
    value: Any
    text: str
    start: int
    indent: int

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    def is_same_as(self, snippet: str) -> bool:
        """Values and comments count. Quotes, indentation and line ends do not."""
        has_same_values = _documents(snippet)[-1] == {self.name: self.value}
        return has_same_values and _comments(self.text) == _comments(snippet)


class Item(NamedTuple):
    """An item of a top-level list, and the whole lines that it stands on."""

    parent: str
    value: Any
    text: str
    start: int

    def is_same_as(self, snippet: str) -> bool:
        return _documents(snippet)[-1] == [self.value] and not _comments(self.text)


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
        raise file.refusal(_fault(error), snippet) from None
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

    _write_if_it_means(file, _inserted(file.text, key, snippet), last, snippet)


def entry(file: UserFile, parent: str, name: str) -> YamlEntry | None:
    try:
        data = _documents(file.text)[-1]
    except (yaml.YAMLError, RecursionError) as error:
        raise Refused("unsafe-edit", f"cannot read {file.name}: {_fault(error)}") from None
    node = _top_node(file.text)
    for wanted in filter(None, (parent, name)):
        if not isinstance(node, yaml.MappingNode) or wanted not in data:
            return None
        key, node = [pair for pair in node.value if pair[0].value == wanted][-1]
        data = data[wanted]
    indent = key.start_mark.column
    # A value reaches to the next key, over the comments that introduce that one.
    end = _before_comments(file.text, node.end_mark.index, indent)
    start = key.start_mark.index - indent
    return YamlEntry(parent, name, data, text=file.text[start:end], start=start, indent=indent)


def replace(file: UserFile, old: YamlEntry, snippet: str) -> None:
    """Put the snippet, which has the same key, in the entry's place."""
    before, new = settings(file, snippet), _documents(snippet)[-1]
    last = before | ({old.parent: before[old.parent] | new} if old.parent else new)
    text = splice(file.text, old.start, old.end, textwrap.indent(snippet, " " * old.indent))
    _write_if_it_means(file, text, last, snippet)


def items(file: UserFile, parent: str) -> list[Item]:
    held = entry(file, "", parent)
    if held is None or not isinstance(held.value, list):
        return []
    nodes = [value for key, value in _top_node(file.text).value if key.value == parent][-1].value
    found = []
    for node, value in zip(nodes, held.value, strict=True):
        start = node.start_mark.index - node.start_mark.column
        # An item reaches to the next one's dash, over the comments that introduce that one.
        end = _before_comments(file.text, node.end_mark.index, node.start_mark.column)
        found.append(Item(parent, value, text=file.text[start:end], start=start))
    return found


def replace_item(file: UserFile, old: Item, snippet: str) -> None:
    before, (new,) = settings(file, snippet), _documents(snippet)[-1]
    values = [new if value == old.value else value for value in before[old.parent]]
    indented = textwrap.indent(snippet, " " * (len(old.text) - len(old.text.lstrip(" "))))
    text = splice(file.text, old.start, old.start + len(old.text), indented)
    _write_if_it_means(file, text, before | {old.parent: values}, snippet)


def _write_if_it_means(file: UserFile, text: str, last: dict[str, Any], snippet: str) -> None:
    """`last` is what the last document must hold; those before it stay."""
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


def _top_node(text: str) -> Any:
    return [None, *yaml.compose_all(text, yaml.BaseLoader)][-1]


def _comments(text: str) -> list[str]:
    return [comment.strip() for comment in re.findall(r"(?<!\S)#(.*)", text)]


def _fault(error: Exception) -> str:
    mark = getattr(error, "problem_mark", None)
    return f"line {mark.line + 1} is not valid YAML" if mark else "it is not valid YAML"


def _inserted(text: str, key: str, snippet: str) -> str:
    newline = newline_of(text)
    top = _top_node(text)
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


def _before_comments(text: str, position: int, indent: int = 0) -> int:
    """Step back over the blank lines and comments that introduce the key at `position`."""
    for line in reversed(text[:position].splitlines(keepends=True)):
        if line.strip() and not line[: indent + 1].lstrip().startswith("#"):
            break
        position -= len(line)
    return position
