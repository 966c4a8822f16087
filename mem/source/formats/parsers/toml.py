"""TOML. tomllib tells no positions, so a scan of the text finds each key's line."""

import re
import tomllib
from typing import Any

from mem.base.patterns import regex
from mem.source.formats.tree import MAX_DEPTH, Node, line_finder

_Path = tuple[str | int, ...]
_TOKEN = regex(
    r"""(?P<comment>\#[^\n]*)
      | (?P<word>
            "{3}(?:[^"\\]++|\\.|"{1,2}(?!"))*+"{0,5} | '{3}(?:[^']++|'{1,2}(?!'))*+'{0,5}
          | "(?:[^"\\\n]++|\\.)*+"? | '[^'\n]*+'? | [\w-]+ )
      | [\[\]{}=,\n]""",
    re.VERBOSE | re.DOTALL,
)


def parse(text: str) -> Node:
    # The scan comes first: it refuses keys of thousands of parts, over which tomllib takes minutes.
    scan = _Scan(text)
    older = _TOKEN.sub(lambda token: " " if token.start() in scan.newer else token[0], text)
    return _node(tomllib.loads(older, parse_float=str), (), scan.lines, line=1)


def _node(data: Any, path: _Path, lines: dict[_Path, int], line: int) -> Node:
    node = Node(line=lines.get(path, line))
    if path and isinstance(path[-1], str):
        node.key = path[-1]
    if isinstance(data, dict | list):
        parts = data.items() if isinstance(data, dict) else enumerate(data)
        node.children = [_node(value, (*path, key), lines, node.line) for key, value in parts]
    else:
        node.text = str(data).lower() if isinstance(data, bool) else str(data)
    return node


class _Scan:
    """Finds the line on which each key and each item of an array first stands."""

    def __init__(self, text: str) -> None:
        self.lines: dict[_Path, int] = {}
        self.table: _Path = ()  # that of the last header
        self.last_items: dict[_Path, int] = {}  # of each array
        self.open: list[tuple[_Path, str]] = []  # arrays and inline tables, with their brackets
        self.value: _Path | None = None  # the path of the value being read; None while in a key
        self.words: list[str] = []  # of the key being read
        # Comments and line ends inside brackets, and a table's last comma: in an inline table
        # TOML 1.1 allows them, and tomllib does not.
        self.newer: set[int] = set()
        comma = None  # where the token before stands, if it is one
        line_at = line_finder(text)
        for token in _TOKEN.finditer(text):
            self.line = line_at(token.start())
            is_layout = token["comment"] or token[0] == "\n"
            if is_layout and self.open:
                self.newer.add(token.start())
            if token["comment"] or token.start() in self.newer:
                continue
            if token[0] == "}" and comma:
                self.newer.add(comma)
            comma = token.start() if token[0] == "," else None
            if self.value is None:
                self._in_key(token)
            else:
                self._in_value(token[0], self.value)

    def _in_key(self, token: re.Match[str]) -> None:
        if token["word"]:
            word = token["word"]
            self.words.append(word[1:-1] if word[0] in "\"'" else word)
        elif token[0] == "=":
            self.value = self._key_below(self.open[-1][0] if self.open else self.table)
        elif token[0] == "]" and self.words:
            self.table = self._key_below((), adds_item=token.string.startswith("]]", token.start()))
        elif token[0] == "}" and self.open:
            self.value, _ = self.open.pop()

    def _in_value(self, token: str, path: _Path) -> None:
        if token == "\n":
            self.value = None
        elif token in ("]", "}") and self.open:
            self.value, _ = self.open.pop()
        elif token == "," and self.open:
            around, bracket = self.open[-1]
            self.value = self._new_item(around) if bracket == "[" else None
        else:
            self._note(path)
            if token in ("[", "{"):
                self.open.append((path, token))
                self.value = self._new_item(path) if token == "[" else None

    def _key_below(self, path: _Path, adds_item: bool = False) -> _Path:
        for count, word in enumerate(self.words, start=1):
            path = (*path, word)
            self._note(path)
            if adds_item and count == len(self.words):
                path = self._new_item(path)
                self._note(path)
            elif path in self.last_items:
                path = (*path, self.last_items[path])
        self.words = []
        return path

    def _new_item(self, array: _Path) -> _Path:
        self.last_items[array] = self.last_items.get(array, -1) + 1
        return (*array, self.last_items[array])

    def _note(self, path: _Path) -> None:
        if len(path) > MAX_DEPTH:
            raise ValueError("nested too deep")
        self.lines.setdefault(path, self.line)
