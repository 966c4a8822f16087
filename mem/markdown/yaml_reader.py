"""YAML read as people meant it, with positions.

PyYAML's own types would turn `no` into False, `1.10` into 1.1 and the commit `0123456` into
42798, and let a duplicate key win in silence. This reads its events instead.
"""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import yaml

from mem.base.patterns import regex
from mem.markdown.document import KeyPath

MAX_DEPTH = 40
MAX_VALUES = 20_000  # with aliases expanded


_TOO_DEEP = f"it nests deeper than the limit of {MAX_DEPTH}"
_Loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_CONSTANTS = {"true": True, "false": False, "null": None, "~": None, "": None}
_KEY = r"""["']?[\w.][\w .-]{0,60}["']?\xa0?:(?:[ \xa0]+|\r?$)"""
# An item or a key up to its value, with either kind of space: `  - title: `
_LINE_START = regex(rf"(?m)^[ \xa0]*+(?:(?:-[ \xa0]+)++(?:{_KEY})?|{_KEY})")


class Located(NamedTuple):
    """Where a value stands in the text, quotes included, and where its key starts."""

    key: int
    start: int
    end: int


class Problem(NamedTuple):
    message: str
    start: int


class Yaml(NamedTuple):
    data: Any
    places: dict[KeyPath, Located]
    problem: Problem | None = None


class _Invalid(Exception):
    def __init__(self, message: str, start: int) -> None:
        self.problem = Problem(message, start)


class _Reader:
    """Builds plain values from YAML events, within limits."""

    def __init__(self, source: str, offset: int) -> None:
        self.events: Iterator[Any] = yaml.parse(source, _Loader)
        self.offset = offset
        self.places: dict[KeyPath, Located] = {}
        self.duplicate: Problem | None = None
        self.anchors: dict[str, tuple[Any, int, int]] = {}  # the value, its size and its depth
        self.size = self.deepest = 0

    def read(self) -> Yaml:
        next(self.events)
        if isinstance(next(self.events), yaml.StreamEndEvent):
            return Yaml(None, {})
        data = self.value(next(self.events), (), self.offset)
        for event in self.events:
            if isinstance(event, yaml.DocumentStartEvent):
                raise _Invalid("it holds more than one YAML document", self.start(event))
        return Yaml(data, self.places, self.duplicate)

    def start(self, event: Any) -> int:
        return int(self.offset + event.start_mark.index)

    def end(self, event: Any) -> int:
        return int(self.offset + event.end_mark.index)

    def value(self, event: Any, path: KeyPath, key: int) -> Any:
        start, end = self.start(event), self.end(event)
        size_before, deepest_before = self.size, self.deepest
        self.size, self.deepest = self.size + 1, len(path)
        value: Any = None
        if isinstance(event, yaml.ScalarEvent):
            value = event.value if event.style else _plain_scalar(event.value)
        elif isinstance(event, yaml.AliasEvent):
            if event.anchor not in self.anchors:
                raise _Invalid("a value that starts with `*` needs quotes", start)
            value, size, depth = self.anchors[event.anchor]
            self.size, self.deepest = self.size + size, len(path) + depth
        elif len(path) <= MAX_DEPTH:
            value, end = self.collection(event, path)
        if self.deepest > MAX_DEPTH:
            raise _Invalid(_TOO_DEEP, start)
        if self.size > MAX_VALUES:
            raise _Invalid(f"it expands to more than the limit of {MAX_VALUES:,} values", start)
        if event.anchor and not isinstance(event, yaml.AliasEvent):
            self.anchors[event.anchor] = value, self.size - size_before, self.deepest - len(path)
        self.deepest = max(self.deepest, deepest_before)
        self.places[path] = Located(key, start, end)
        return value

    def collection(self, opening: Any, path: KeyPath) -> tuple[Any, int]:
        is_list = isinstance(opening, yaml.SequenceStartEvent)
        entries: dict[Any, Any] = {}
        end = self.start(opening)
        while not isinstance(event := next(self.events), yaml.CollectionEndEvent):
            start = self.start(event)
            key: str | int = len(entries)
            if not is_list:
                if not isinstance(event, yaml.ScalarEvent):
                    raise _Invalid("a key is not plain text; quote values that hold `{`", start)
                key, event = event.value, next(self.events)
                if key in entries and not self.duplicate:
                    self.duplicate = Problem(f"the key `{key}` appears twice", start)
            entries[key] = self.value(event, (*path, key), start)
            end = self.places[*path, key].end
        if opening.flow_style:
            end = self.end(event)
        return list(entries.values()) if is_list else entries, end


def _plain_scalar(text: str) -> Any:
    """A number only where printing it gives the same text back, so that nothing is lost."""
    if text.lower() in _CONSTANTS:
        return _CONSTANTS[text.lower()]
    if re.fullmatch(r"-?[1-9][0-9]{0,17}|0", text):
        return int(text)
    if re.fullmatch(r"-?[0-9]+\.[0-9]+", text) and repr(float(text)) == text:
        return float(text)
    return text


def read_yaml(source: str, offset: int = 0) -> Yaml:
    """Parse `source`, which starts at `offset` in its file. If it is invalid, `data` is None."""
    if "\xa0" in source:  # text copied from a web page has no-break spaces
        source = _LINE_START.sub(lambda start: start[0].replace("\xa0", " "), source)
    try:
        return _Reader(source, offset).read()
    except _Invalid as invalid:
        return Yaml(None, {}, invalid.problem)
    except yaml.MarkedYAMLError as error:
        return Yaml(None, {}, _explain(error, source, offset))
    except yaml.YAMLError:
        control = re.search(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ufffe\uffff]", source)
        start = offset + (control.start() if control else 0)
        return Yaml(None, {}, Problem("it holds a control character", start))


def _explain(error: yaml.MarkedYAMLError, source: str, offset: int) -> Problem:
    context, problem = error.context or "", error.problem or ""
    at = error.problem_mark.index if error.problem_mark else 0
    opened = error.context_mark.index if error.context_mark else at
    if "nesting" in problem or "depth" in problem:  # the parser reads ahead, and has its own limit
        return Problem(_TOO_DEEP, offset + at)
    if "flow" in context:
        opened = max(source.rfind(bracket, 0, opened + 1) for bracket in "[{")
        return Problem(f"this `{source[opened]}` is not closed properly", offset + opened)
    if "quoted scalar" in context and "escape" not in problem:
        return Problem("this quote is never closed", offset + opened)
    if "simple key" in context:
        return Problem("this line has no `key:`", offset + opened)
    if "mapping values" in problem:
        message = "a value that holds `: ` needs quotes"
    elif source[at : at + 1] == "\t":
        message = "YAML is indented with spaces, not tabs"
    elif "cannot start any token" in problem:
        message = f"a value that starts with {source[at : at + 1]} needs quotes"
    elif "escape" in problem:
        message = "a backslash inside double quotes starts an escape; use single quotes"
    elif "block" in context:
        message = "the indentation is off, or text follows a closing quote or bracket"
    else:
        message = problem
    return Problem(message, offset + min(at, len(source.rstrip())))
