"""The block of fields that opens a page, read and written by a python-frontmatter handler."""

import json
import re
from collections.abc import Callable
from typing import Any, NamedTuple

import frontmatter
import yaml
from frontmatter.default_handlers import BaseHandler

from mem.base.patterns import regex
from mem.markdown.document import KeyPath, Span
from mem.markdown.toml_reader import read_toml
from mem.markdown.yaml_reader import Located, Problem
from mem.markdown.yaml_reader import Yaml as Yaml
from mem.markdown.yaml_reader import read_yaml as read_yaml

_BLANK_LINE = regex(r"\n\s*\n")
_MAX_SALVAGED_KEYS = 200


class Frontmatter(NamedTuple):
    data: dict[str, Any]
    places: dict[KeyPath, Located]
    problem: Problem | None = None
    closing: int = 0  # where the first block's closing line starts; 0 when there is none
    end: int = 0  # where the body starts
    toml: Span | None = None  # what stands between the two `+++`


class Metadata(dict[str, Any]):
    """What a handler loads: the fields, with where each stands and what is wrong with them."""

    def __init__(self, read: Yaml) -> None:
        super().__init__(read.data or {})
        self.places, self.problem = read.places, read.problem


class Handler(BaseHandler):
    """A syntax of frontmatter. It states its two boundaries, and loads a block as `Metadata`."""

    FM_BOUNDARY: re.Pattern[str]  # from the start of the page to the end of the opening line
    CLOSING: re.Pattern[str]
    KEY_LINE: re.Pattern[str]
    read: Callable[[str, int], Yaml]

    def start(self, text: str) -> int:
        opening = self.FM_BOUNDARY.search(text)
        return opening.end() if opening else 0

    def split(self, text: str) -> tuple[str, str]:
        """The block keeps its opening line, so that a position in it is one in the page."""
        closing = self.CLOSING.search(text, self.start(text))
        if not closing:
            raise ValueError("the block is not closed")
        return text[: closing.start()], text[closing.end() :]

    def load(self, fm: str) -> dict[str, Any]:
        """A plain, empty dict for prose or a list between two rules."""
        start = self.start(fm)
        read = self.read(fm[start:], start)
        if read.data is None and read.problem:
            salvaged = self.salvage(fm, start, len(fm), read.problem)
            return Metadata(salvaged) if salvaged.data else {}
        return Metadata(read) if isinstance(read.data, dict | None) else {}

    def salvage(self, text: str, start: int, end: int, problem: Problem) -> Yaml:
        """Read broken frontmatter a key at a time, so that one bad line hides no other field."""
        data: dict[str, Any] = {}
        places: dict[KeyPath, Located] = {}
        lines = list(self.KEY_LINE.finditer(text, start, end))[:_MAX_SALVAGED_KEYS]
        stops = [*(line.start() for line in lines[1:]), end]
        for line, stop in zip(lines, stops, strict=False):
            entry = self.read(text[line.start() : stop], line.start())
            if isinstance(entry.data, dict):
                data |= entry.data
                places |= entry.places
            else:
                value, at = line["value"].strip(), line.start("value")
                data[line["key"]] = value
                places[line["key"],] = Located(key=line.start(), start=at, end=at + len(value))
        return Yaml(data, places, problem)


class YamlHandler(Handler):
    """Loses nothing on the way in, and reads naturally on the way out."""

    START_DELIMITER = END_DELIMITER = "---"
    FM_BOUNDARY = regex(r"\A(?:[ \t]*\r?\n)*---[ \t]*\r?\n")
    CLOSING = regex(r"^(?:---|\.\.\.)[ \t]*(?:\r?\n|\Z)", re.MULTILINE)
    # `status: open`, `"due date":`
    KEY_LINE = regex(
        r"""^["']?(?P<key>[^\W\d][\w .-]{0,60}?)["']?[ \t]*:(?:[ \t\xa0]+|$|(?=\r))(?P<value>.*)""",
        re.MULTILINE,
    )
    read = staticmethod(read_yaml)

    def export(self, metadata: dict[str, object], **kwargs: object) -> str:
        return "\n".join(f"{to_yaml(key)}: {to_yaml(value)}" for key, value in metadata.items())


class TomlHandler(Handler):
    """Hugo's and Zola's. New pages never get it."""

    START_DELIMITER = END_DELIMITER = "+++"
    FM_BOUNDARY = regex(r"\A(?:[ \t]*\r?\n)*\+\+\+[ \t]*\r?\n")
    CLOSING = regex(r"^\+\+\+[ \t]*(?:\r?\n|\Z)", re.MULTILINE)
    KEY_LINE = regex(r"^(?P<key>[\w-]{1,60})[ \t]*=[ \t]*(?P<value>.*)", re.MULTILINE)
    read = staticmethod(read_toml)


_YAML, _TOML = YamlHandler(), TomlHandler()


def read_frontmatter(text: str) -> Frontmatter:
    first = _read_block(text)
    if first.toml or not first.end or not _TOML.detect(text[first.end :]):
        return first
    # Release 0.1.0 wrote its fields in a YAML block above a TOML one.
    second = _read_block("\n" * first.end + text[first.end :])
    if not second.end:
        return first
    places = {path: at for path, at in second.places.items() if path[0] not in first.data}
    return first._replace(
        data=second.data | first.data,
        places=places | first.places,
        problem=first.problem or second.problem,
        end=second.end,
        toml=second.toml,
    )


def _read_block(text: str) -> Frontmatter:
    # `frontmatter.parse` takes the same steps, but strips the text, which moves every position.
    handler = frontmatter.detect_format(text, (_YAML, _TOML))
    if not isinstance(handler, Handler):
        return Frontmatter({}, {})
    try:
        block, body = handler.split(text)
    except ValueError:
        return _unclosed(text, handler)
    loaded = handler.load(block)
    if not isinstance(loaded, Metadata):
        return Frontmatter({}, {})
    return Frontmatter(
        data=dict(loaded),
        places=loaded.places,
        problem=loaded.problem,
        closing=len(block),
        end=len(text) - len(body),
        toml=Span(handler.start(text), len(block)) if handler is _TOML else None,
    )


def _unclosed(text: str, handler: Handler) -> Frontmatter:
    """The fields up to the first blank line, unless this is prose below a rule."""
    start, delimiter = handler.start(text), str(handler.END_DELIMITER)
    if not handler.KEY_LINE.match(text, start):
        return Frontmatter({}, {})
    blank = _BLANK_LINE.search(text, start)
    problem = Problem(f"the closing `{delimiter}` is missing", text.index(delimiter))
    end = blank.start() if blank else len(text)
    return Frontmatter(*handler.salvage(text, start, end, problem))


class _Dumper(yaml.SafeDumper):
    """Writes dates bare, and everything on one line."""

    def represent_str(self, data: str) -> yaml.ScalarNode:
        if re.fullmatch(r"\d{4}-\d\d-\d\d", data):
            return self.represent_scalar("tag:yaml.org,2002:timestamp", data)
        style = '"' if re.search("[\n\x85\u2028\u2029]", data) else None
        return self.represent_scalar("tag:yaml.org,2002:str", data, style)

    def ignore_aliases(self, data: Any) -> bool:
        return True


_Dumper.add_representer(str, _Dumper.represent_str)


def to_yaml(value: object) -> str:
    """A value as one line of YAML, quoted only where it must be."""
    # As a list's one item, since a bare scalar would be followed by `...`.
    flow = isinstance(value, list | dict)
    options: dict[str, Any] = {"allow_unicode": True, "sort_keys": False, "width": 2**30}
    text: str = yaml.dump([value], Dumper=_Dumper, default_flow_style=flow, **options)
    return text[1:-2] if flow else text[2:-1]


def to_toml(value: object) -> str:
    """A value as one line of TOML, which spells text, numbers and lists as JSON does."""
    if isinstance(value, str) and re.fullmatch(r"\d{4}-\d\d-\d\d", value):
        return value
    return json.dumps(value, ensure_ascii=False)


def with_frontmatter(fields: dict[str, object], body: str) -> str:
    """The text of a new page."""
    if not fields:
        return body
    post = frontmatter.Post(body, handler=_YAML)
    post.metadata = fields  # as keyword arguments, `content` or `handler` would collide
    return frontmatter.dumps(post) + "\n"
