"""TOML with positions. `tomllib` gives the values; a second pass finds where each stands."""

import re
import tomllib
from collections import Counter
from typing import Any

from mem.base.patterns import regex
from mem.markdown.document import KeyPath
from mem.markdown.yaml_reader import MAX_DEPTH, Located, Problem, Yaml

_STRING = r"""  "(?:[^"\\\n]|\\.)*"  |  '[^'\n]*'  """
_NAME = rf"(?: [\w-]+ | {_STRING} )"
_KEY = rf"(?P<key> {_NAME} (?: [ \t]*\.[ \t]* {_NAME} )* )"  # `menu."main bar".weight`
_ASSIGNMENT = regex(rf"{_KEY} [ \t]*=[ \t]*", re.VERBOSE)
_TABLE = regex(rf"\[ (?P<is_list>\[)? [ \t]* {_KEY} [ \t]* \]\]?", re.VERBOSE)
_SCALAR = regex(
    rf"""  "{{3}} (?:[^\\]|\\.)*? "{{3,5}}  |  '{{3}} .*? '{{3,5}}  |  {_STRING}
        |  [^\s,\]}}\#]+ (?:[ ]\d\d:[^\s,\]}}\#]+)?    # a number, or a date and its time""",
    re.VERBOSE | re.DOTALL,
)
_GAP = regex(r"(?:[\s,]+|#[^\n]*)*")
_TOO_DEEP = f"it nests deeper than the limit of {MAX_DEPTH}"


def read_toml(source: str, offset: int = 0) -> Yaml:
    """Parse `source`, which starts at `offset` in its file. If it is invalid, `data` is None."""
    try:
        data = _plain(tomllib.loads(source), depth=0)
    except RecursionError:
        return Yaml(None, {}, Problem(_TOO_DEEP, offset))
    except ValueError as error:
        message, _, place = str(error).partition(" (at ")
        line = re.match(r"line (\d+)", place)
        above = source.split("\n")[: int(line[1]) - 1] if line else []
        start = offset + sum(len(text) + 1 for text in above)
        return Yaml(None, {}, Problem(f"it is not TOML: {message[:1].lower()}{message[1:]}", start))
    return Yaml(data, _Places(source, offset).read())


def top_level_end(source: str) -> int:
    """In valid TOML, the start of the first line after the keys that belong to no table."""
    places = _Places(source, 0)
    places.read()
    if not places.top_level_end:
        return 0
    return source.index("\n", places.top_level_end) + 1


def _plain(value: Any, depth: int) -> Any:
    """Dates are text, as they are in our YAML."""
    if depth > MAX_DEPTH:
        raise RecursionError
    if isinstance(value, dict):
        return {key: _plain(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list):
        return [_plain(item, depth + 1) for item in value]
    return value if isinstance(value, str | int) else str(value)


class _Places:
    """Walks through TOML that is known to be valid."""

    def __init__(self, source: str, offset: int) -> None:
        self.source = source
        self.offset = offset
        self.at = self.top_level_end = 0
        self.places: dict[KeyPath, Located] = {}

    def read(self) -> dict[KeyPath, Located]:
        table: KeyPath = ()
        repeats = Counter[KeyPath]()
        while self.next_character():
            start = self.at
            if header := self.take(_TABLE):
                table = _names(header["key"])
                if header["is_list"]:
                    repeats[table] += 1
                    table = (*table, repeats[table] - 1)
                self.note(table, key=start, start=self.at)
            else:
                self.assignment(table)
            if not table:
                self.top_level_end = self.at
        return self.places

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        found = pattern.match(self.source, self.at)
        if found:
            self.at = found.end()
        return found

    def next_character(self) -> str:
        self.take(_GAP)
        return self.source[self.at : self.at + 1]

    def assignment(self, table: KeyPath) -> None:
        found = self.take(_ASSIGNMENT)
        assert found
        self.value((*table, *_names(found["key"])), key=found.start())

    def value(self, path: KeyPath, key: int) -> None:
        start, opening = self.at, self.source[self.at]
        if opening in "[{":
            self.at, count = self.at + 1, 0
            while self.next_character() not in "]}":
                if opening == "[":
                    self.value((*path, count), key=self.at)
                else:
                    self.assignment(path)
                count += 1
            self.at += 1
        else:
            self.take(_SCALAR)
        self.note(path, key, start)

    def note(self, path: KeyPath, key: int, start: int) -> None:
        """A table that a dotted key implies stands there too, with no text of its own."""
        key, start = self.offset + key, self.offset + start
        self.places[path] = Located(key, start, self.offset + self.at)
        self.places.setdefault(path[:1], Located(key, start, start))


def _names(key: str) -> KeyPath:
    names, nested = [], tomllib.loads(f"{key} = 0")
    while nested:
        [(name, nested)] = nested.items()
        names.append(name)
    return tuple(names)
