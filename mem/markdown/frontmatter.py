"""The block of fields that opens a page, read and written by a python-frontmatter handler."""

import re
from typing import Any, NamedTuple

import frontmatter
import yaml
from frontmatter.default_handlers import BaseHandler

from mem.markdown.document import KeyPath
from mem.markdown.yaml_reader import Located, Problem
from mem.markdown.yaml_reader import Yaml as Yaml
from mem.markdown.yaml_reader import read_yaml as read_yaml

# `status: open`, `"due date":`
_KEY_LINE = re.compile(
    r"""^["']?(?P<key>[^\W\d][\w .-]{0,60}?)["']?[ \t]*:(?:[ \t]+|$|(?=\r))(?P<value>.*)""", re.M
)
_BLANK_LINE = re.compile(r"\n\s*\n")
_MAX_SALVAGED_KEYS = 200


class Frontmatter(NamedTuple):
    data: dict[str, Any]
    places: dict[KeyPath, Located]
    problem: Problem | None = None
    closing: int = 0  # where the closing `---` starts; 0 when there is no block
    end: int = 0  # where the body starts


class Metadata(dict[str, Any]):
    """What a handler loads: the fields, with where each stands and what is wrong with them."""

    def __init__(self, read: Yaml) -> None:
        super().__init__(read.data or {})
        self.places, self.problem = read.places, read.problem


class Handler(BaseHandler):
    """A syntax of frontmatter. It states its two boundaries, and loads a block as `Metadata`."""

    FM_BOUNDARY: re.Pattern[str]  # from the start of the page to the end of the opening line
    CLOSING: re.Pattern[str]

    def start(self, text: str) -> int:
        opening = self.FM_BOUNDARY.match(text)
        return opening.end() if opening else 0

    def split(self, text: str) -> tuple[str, str]:
        """The block keeps its opening line, so that a position in it is one in the page."""
        closing = self.CLOSING.search(text, self.start(text))
        if not closing:
            raise ValueError("the block is not closed")
        return text[: closing.start()], text[closing.end() :]


class YamlHandler(Handler):
    """Loses nothing on the way in, and reads naturally on the way out."""

    START_DELIMITER = END_DELIMITER = "---"
    FM_BOUNDARY = re.compile(r"(?:[ \t]*\r?\n)*---[ \t]*\r?\n")
    CLOSING = re.compile(r"^(?:---|\.\.\.)[ \t]*(?:\r?\n|\Z)", re.MULTILINE)

    def load(self, fm: str) -> dict[str, Any]:
        """A plain, empty dict for prose or a list between two rules."""
        start = self.start(fm)
        read = read_yaml(fm[start:], start)
        if read.data is None and read.problem:
            salvaged = _salvage(fm, start, len(fm), read.problem)
            return Metadata(salvaged) if salvaged.data else {}
        return Metadata(read) if isinstance(read.data, dict | None) else {}

    def export(self, metadata: dict[str, object], **kwargs: object) -> str:
        return "\n".join(f"{to_yaml(key)}: {to_yaml(value)}" for key, value in metadata.items())


_HANDLERS = (YamlHandler(),)  # new pages get the first


def read_frontmatter(text: str) -> Frontmatter:
    # `frontmatter.parse` takes the same steps, but strips the text, which moves every position.
    handler = frontmatter.detect_format(text, _HANDLERS)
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
        dict(loaded), loaded.places, loaded.problem, closing=len(block), end=len(text) - len(body)
    )


def _unclosed(text: str, handler: Handler) -> Frontmatter:
    """The fields up to the first blank line, unless this is prose below a rule."""
    start, delimiter = handler.start(text), str(handler.END_DELIMITER)
    if not _KEY_LINE.match(text, start):
        return Frontmatter({}, {})
    blank = _BLANK_LINE.search(text, start)
    problem = Problem(f"the closing `{delimiter}` is missing", text.index(delimiter))
    return Frontmatter(*_salvage(text, start, blank.start() if blank else len(text), problem))


def _salvage(text: str, start: int, end: int, problem: Problem) -> Yaml:
    """Read broken frontmatter a key at a time, so that one bad line hides no other field."""
    data: dict[str, Any] = {}
    places: dict[KeyPath, Located] = {}
    lines = list(_KEY_LINE.finditer(text, start, end))[:_MAX_SALVAGED_KEYS]
    stops = [*(line.start() for line in lines[1:]), end]
    for line, stop in zip(lines, stops, strict=False):
        entry = read_yaml(text[line.start() : stop], line.start())
        if isinstance(entry.data, dict):
            data |= entry.data
            places |= entry.places
        else:
            value, at = line["value"].strip(), line.start("value")
            data[line["key"]] = value
            places[line["key"],] = Located(key=line.start(), start=at, end=at + len(value))
    return Yaml(data, places, problem)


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


def with_frontmatter(fields: dict[str, object], body: str) -> str:
    """The text of a new page."""
    if not fields:
        return body
    post = frontmatter.Post(body, handler=_HANDLERS[0])
    post.metadata = fields  # as keyword arguments, `content` or `handler` would collide
    return frontmatter.dumps(post) + "\n"
