"""What a page says about who may see it, however badly it says it."""

import difflib
import re
from bisect import bisect_right
from collections.abc import Iterator
from typing import NamedTuple

from mem.base.patterns import regex
from mem.base.scanning import lines_holding
from mem.markdown.document import Document
from mem.markdown.fields import as_texts
from mem.markdown.text import unix_returns
from mem.markdown.vocabulary import field_name

FOR_AGENTS = ("", "public", "ai-eligible", "ai-pinned")
HUMAN_ONLY = "human-only"
_PRIVATE = ("private", "never-send", "review-required")
_UNCLEAR = "unclear"

_FLAGS = re.IGNORECASE | re.MULTILINE | re.VERBOSE
_CLOSED = r"""(?:private|confidential|secret|restricted|internal|hidden|team[-\ ]only
    |human[-_\ ]only|never[-_\ ]send|review[-_\ ]required)(?![^\W_])"""
_VALUE_ENDS = r"(?=[^\w\r\n]{0,9}(?:[\r\n,}\#(]|\Z))"
_SWITCH = rf"""(?:
    (?:is[-_]?)?(?:private?|confidential|secret|sensitive|withh[eo]ld)    # private: true
    [*_"'\ ]{{0,4}} [:=]{{1,2}} [*_"'\ ]{{0,6}} (?:true|yes|on|1)
  | (?:public|visible) [*_"'\ ]{{0,4}} [:=]{{1,2}} [*_"'\ ]{{0,6}} (?:false|no)    # public = false
  | (?:visible|access|audience|privacy|classification|sensitivity)        # access: internal
    [*_"'\ ]{{0,4}} [:=]{{1,2}} [*_"'\ ]{{0,6}} {_CLOSED}
){_VALUE_ENDS}"""
# The next two take 4 ms to compile, which a page from the cache need not pay.
# In frontmatter, or what was meant to be: `visibility:team`, `visibility = "x"`, `"private": true`.
_FIELD = rf"""(?:(?<![^\r\n])[^\w\r\n]{{0,12}}|[{{,]\ ?["']?)
        (?: {_SWITCH}
          | (?P<key>[a-z]{{6,14}}) [*_"'\ \t]{{0,20}}
            (?: [:：=] [^\w\r\n]{{0,20}} (?P<value>\w[\w-]*)
              | [^\w\r\n]{{1,3}} {_CLOSED} {_VALUE_ENDS} ) )"""
# In the body: `Private: yes`, `**Visibility:** private`, `| Visibility | private |`.
_LABEL = rf"""(?<![^\r\n])[^\w\r\n"{{]{{0,12}} {_SWITCH}
      | (?: (?P<bold>\*\*|__|<b>|<strong>) | (?<![^\r\n])[^\w\r\n{{]{{0,12}} )
        (?P<key>[a-z]{{6,14}}) (?:</\w+>|[*_\ \t]){{0,20}} [:：=|] (?:</\w+>|[^\w\r\n]|_){{0,20}}
        (?(bold) {_CLOSED}
          | (?!hidden) {_CLOSED} (?!\ [a-z]+\ [a-z]+) )    # neither CSS nor a sentence"""
_FENCE = regex(r"(?m)^[ \t]*(?:---|\+\+\+)\s*$|\A\{[^}]*\}")
_ONLY_CLOSED = regex(rf"\W*{_CLOSED}\W*", _FLAGS)
_PRIVATE_TAG = regex(r"(?i)(?:^|,)\s*#?(?:private|confidential)\s*(?:,|$)")


class Privacy(NamedTuple):
    value: str = ""  # of `visibility`. All but `FOR_AGENTS` and `HUMAN_ONLY` withhold the page
    doubt: str = ""  # why it is withheld without a clear word for that
    start: int = 0


def read_privacy(document: Document) -> Privacy:
    data, places = document.frontmatter[:2]
    keys = [key for key in data if field_name(key) == "visibility" and data[key] is not None]
    values = {str(data[key]).strip().lower() for key in keys} - {""}
    if len(values) > 1 or not values <= {*FOR_AGENTS, HUMAN_ONLY, *_PRIVATE}:
        doubt = "its `visibility` is not a value that mem knows"
        return Privacy(_UNCLEAR, doubt, places[keys[0],].start)
    value = next(iter(values), "")
    if value in _PRIVATE:
        return Privacy(value)
    for key in data:
        if key not in keys and _is_key(key) and data[key] not in (None, *FOR_AGENTS):
            return Privacy(_UNCLEAR, "a key looks like a misspelt `visibility`", places[key,].key)
    statements = list(_fields(document, value))
    if not value:  # a clear answer in the frontmatter outranks what the body seems to say
        statements += [
            *_habits(document),
            *_labels(document),
            *_sections(document),
            *_columns(document),
        ]
    if statements:
        return Privacy(_UNCLEAR, "this line seems to say that it is private", statements[0])
    return Privacy(value)


def _is_key(typed: str) -> bool:
    """`visiblity` and `visability` are; `viability` is not."""
    if not 7 < len(typed) < 15 or "v" not in typed.lower():  # spares nearly every comparison
        return False
    return difflib.SequenceMatcher(None, typed.lower(), "visibility").ratio() > 0.86


def _fields(document: Document, stated: str) -> Iterator[int]:
    for found in re.compile(_FIELD, _FLAGS).finditer(document.text, 0, _fields_end(document)):
        is_open = (found["value"] or "?").lower() in (stated, "null", *FOR_AGENTS)
        is_closed = not found["key"] or (_is_key(found["key"]) and not is_open)
        if is_closed and not _is_example(document, found.end() - 1):
            yield found.start()


def _habits(document: Document) -> Iterator[int]:
    """How note-taking tools keep a page at home: `publish: false`, or the tag `private`."""
    data, places = document.frontmatter[:2]
    for key, value in data.items():
        is_unpublished = key.lower() == "publish" and str(value).lower() in ("false", "no")
        is_tagged = key.lower() == "tags" and any(map(_PRIVATE_TAG.search, as_texts(value)))
        if is_unpublished or is_tagged:
            yield places[key,].key


def _fields_end(document: Document) -> int:
    """Frontmatter that a comment or a merge conflict has pushed down still precedes the title."""
    if document.frontmatter.end:
        return document.frontmatter.end
    title = re.search(r"(?<![^\r\n])#+ ", document.text)
    if title:
        return title.start()
    return max((found.end() for found in _FENCE.finditer(document.text, 0, 2000)), default=0)


def _is_example(document: Document, offset: int) -> bool:
    """Code that was marked as such. Indented frontmatter is code only by accident."""
    block = document.block_at(offset)
    if block and block.kind == "code":
        return document.text.startswith(("```", "~~~"), block.start)
    return document.in_code(offset)


def _label_matches(text: str, start: int) -> Iterator[re.Match[str]]:
    """A label opens its line or is bold. To try it everywhere takes fifty times as long."""
    label = re.compile(_LABEL, _FLAGS)
    for first, last in lines_holding(text, ":：=|", start):
        line = text[first:last]
        if "**" in line or "__" in line or "<" in line or label.match(text, first, last):
            yield from label.finditer(text, first, last)


def _labels(document: Document) -> Iterator[int]:
    headings = document.headings
    for found in _label_matches(unix_returns(document.text), document.frontmatter.end):
        if found["key"] and not _is_key(found["key"]):
            continue
        # In "Visibility: `private`" only the value is code.
        at = found.start("key") if found["key"] else found.end() - 1
        if document.in_code(at) or re.match(r"#+ ", found[0]):
            continue
        position = bisect_right(headings, at, key=lambda heading: heading.start)
        section = headings[position - 1] if position > 1 else None
        # Within a section, a switch is some tool's setting; under `charge()`, all is about that.
        if not section or (found["key"] and "()" not in section.text):
            yield found.start()


def _sections(document: Document) -> Iterator[int]:
    """`## Visibility`, and below it the one word."""
    for heading in document.headings:
        if _is_key(heading.text):
            opening = document.section_blocks(heading)[:1]
            if any(_ONLY_CLOSED.fullmatch(block.text) for block in opening):
                yield heading.start


def _columns(document: Document) -> Iterator[int]:
    """A table of one row, straight under the title, describes the page."""
    blocks = document.blocks[1:4]
    kinds = [block.kind for block in blocks]
    if kinds[:2] == ["header", "row"] and kinds[2:] != ["row"]:
        cells = zip(blocks[0].text.split(" | "), blocks[1].text.split(" | "), strict=False)
        if any(_is_key(key) and _ONLY_CLOSED.fullmatch(cell) for key, cell in cells):
            yield blocks[1].start
