"""What a page says about who may see it, however badly it says it."""

import difflib
import re
from typing import NamedTuple

from mem.markdown.document import Document
from mem.markdown.vocabulary import field_name

FOR_AGENTS = ("", "ai-eligible", "ai-pinned")
HUMAN_ONLY = "human-only"
_PRIVATE = ("private", "never-send", "review-required")
_UNCLEAR = "unclear"

_HEAD_LINES = 30  # further down, a labelled line is about the page's subject
_STATEMENT = re.compile(
    r"""(?:^[^\w\r\n]{0,12}|[{,]\ ?["']?)      # `**`, `- `, `<!-- `, or the start of a JSON member
        (?:
            (?P<flag>private|confidential|secret|sensitive|withh[eo]ld)    # private: true
            [*_"'\ ]{0,4} [:=|]{1,2} [*_"'\ ]{0,6} (?:true|yes|on|1)
          | (?:public|visible)                                             # public = false
            [*_"'\ ]{0,4} [:=|]{1,2} [*_"'\ ]{0,6} (?:false|no)
          | (?P<key>[a-z]{6,14})                                           # **Visiblity:** private
            [*_"'\ \t]{0,20} [:：=|\r\n] [\W_]{0,20}
            (?:private|confidential|secret|restricted|internal|hidden|human[-_\ ]only
              |never[-_\ ]send|review[-_\ ]required)
        )(?![^\W_]|\ [a-z]+\ [a-z]+\ [a-z])    # and not the start of a sentence""",
    re.IGNORECASE | re.MULTILINE | re.VERBOSE,
)
_KEYS = ("visibility", "visible", "access", "privacy", "classification", "sensitivity")


class Privacy(NamedTuple):
    value: str = ""  # of `visibility`. All but `FOR_AGENTS` and `HUMAN_ONLY` withhold the page
    doubt: str = ""  # why it is withheld without a clear word for that
    start: int = 0


def read_privacy(document: Document) -> Privacy:
    frontmatter = document.frontmatter
    keys = [key for key in frontmatter.data if field_name(key) == "visibility"]
    values = {str(frontmatter.data[key]).strip().lower() for key in keys} - {"none", ""}
    start = frontmatter.places[keys[0],].start if keys else 0
    if len(values) > 1 or not values <= {*FOR_AGENTS, HUMAN_ONLY, *_PRIVATE}:
        return Privacy(_UNCLEAR, "its `visibility` is not a value that mem knows", start)
    value = next(iter(values), "")
    if value in _PRIVATE:
        return Privacy(value)
    for key in frontmatter.data.keys() - keys:
        if _is_key(key, _KEYS[:1]) and frontmatter.data[key] not in (None, "public", *FOR_AGENTS):
            doubt = "a key looks like a misspelt `visibility`"
            return Privacy(_UNCLEAR, doubt, frontmatter.places[key,].key)
    # A clear answer in the frontmatter outranks what the body seems to say.
    end = frontmatter.end if value else _head_end(document)
    for found in _STATEMENT.finditer(document.text, 0, end):
        is_the_answer = value == HUMAN_ONLY and found.start() <= start < found.end()
        if is_the_answer or _is_example(document, found.end() - 1):
            continue
        if not found["key"] or _is_key(found["key"], _KEYS):
            return Privacy(_UNCLEAR, "this line seems to say that it is private", found.start())
    return Privacy(value)


def _is_key(typed: str, keys: tuple[str, ...]) -> bool:
    return len(typed) > 5 and bool(difflib.get_close_matches(typed.lower(), keys, 1, cutoff=0.8))


def _head_end(document: Document) -> int:
    """Far enough for frontmatter that a licence, a title or a merge conflict has pushed down."""
    text = document.text
    title = re.compile(r"(?<![^\r\n])# ").search(text, document.frontmatter.end)
    if not title or "<<<<<<<" in text:
        return len(text)
    lines = re.compile(rf"(?:[^\r\n]*(?:\r\n?|\n|\Z)){{{_HEAD_LINES}}}").match(text, title.start())
    return lines.end() if lines else len(text)


def _is_example(document: Document, offset: int) -> bool:
    """Code that was marked as such. Indented frontmatter is code only by accident."""
    block = document.block_at(offset)
    if block and block.kind == "code":
        return document.text.startswith(("```", "~~~"), block.start)
    # In "Visibility: `private`" only the value is code.
    return any(code.start <= offset < code.end and " " in code.text for code in document.code)
