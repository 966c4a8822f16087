"""The parser's events as a tree."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import pyromark

from mem.markdown.parser import OPTIONS, cited, is_label, offsets

BREAKS = {"SoftBreak": "\n", "HardBreak": "<br>\n", "Rule": "<hr>\n"}
# For each mark that the parser can misread, rare punctuation that it is shown instead.
_DISGUISES = str.maketrans("$[]", "\u2e3f\u2e26\u2e27")
_MARKS = {disguise: mark for mark, disguise in _DISGUISES.items()}
_MOST_PARSES = 12


class PageNode(NamedTuple):
    """One of the parser's events, with those up to its end; or a `Construct` with what it holds."""

    name: str
    value: Any
    start: int
    end: int
    children: list["PageNode"]

    @property
    def text(self) -> str:
        if self.name in ("Text", "Code", "Html", "InlineMath"):
            return str(self.value)
        return " " if self.name in BREAKS else "".join(child.text for child in self.children)

    @property
    def kind(self) -> str:
        """That of its construct, if it is one."""
        return str(self.value.kind) if self.name == "Construct" else ""

    @property
    def fence(self) -> str:
        """What follows a code block's opening marks."""
        return str(_named(self.value)[1] or "")

    @property
    def link_type(self) -> str:
        """Of a link or an image, in the parser's word: `Inline`, `WikiLink`, `Email`."""
        return _named(self.value["link_type"])[0]


def parsed(body: str, base: int) -> list[PageNode]:
    """Parsed again while a price is taken for math, or the text of a link for a wikilink."""
    shown = body
    for _ in range(_MOST_PARSES):
        nodes, doubtful = _tree(shown, base, is_disguised=shown is not body)
        misread = [at - base for node in doubtful for at in _misread(node, body, base)]
        if not misread:
            break
        letters = list(shown)
        for at in misread:
            letters[at] = letters[at].translate(_DISGUISES)
        shown = "".join(letters)
    return nodes


def _tree(body: str, base: int, is_disguised: bool) -> tuple[list[PageNode], list[PageNode]]:
    """The top level; and all math and links, at any level."""
    at = offsets(body, base)
    levels: list[list[PageNode]] = [[]]
    doubtful = []
    events: Iterator[tuple[Any, Any]] = pyromark.events_with_range(
        body, options=OPTIONS, merge_text=True, broken_link_callback=cited
    )
    for event, span in events:
        if "End" in event:
            levels.pop()
            continue
        kind, value = _named(event)
        name, value = _named(value) if kind == "Start" else (kind, value)
        if is_disguised:
            value = _undisguised(value)
        node = PageNode(name, value, at(span["start"]), at(span["end"]), [])
        levels[-1].append(node)
        if kind == "Start":
            levels.append(node.children)
        if name in ("InlineMath", "Link"):
            doubtful.append(node)
    return levels[0], doubtful


def _undisguised(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _undisguised(item) for key, item in value.items()}
    return value.translate(_MARKS) if isinstance(value, str) else value


def _misread(node: PageNode, body: str, base: int) -> list[int]:
    """Where the marks stand that are only text."""
    start, end = node.start - base, node.end - base
    if node.name == "InlineMath":
        after = body[end : end + 1]
        if _is_formula(node.value, body[max(start - 1, 0) : start], after):
            return []
        return [node.start, node.end - 1] if after.isdigit() else [node.start]
    if node.link_type == "WikiLink" and is_label(body, end):
        return [node.start + 1, node.end - 2]  # `[[1]](https://example.com)`
    return []


def _is_formula(tex: str, before: str, after: str) -> bool:
    """Not so the `$5-$` of `$5-$10`, nor the `$HOME/$` of `$HOME/$USER`."""
    if re.match(r"[A-Za-z0-9]", before) or after.isdigit():
        return False
    if "`" in tex:  # GitHub's $`x`$, or else the closing mark stands in code
        return tex[0] == tex[-1] == "`"
    return not re.match(r"[A-Za-z_{(]", after) or len(tex) == 1 or "\\" in tex


def _named(event: Any) -> tuple[str, Any]:
    return (event, None) if isinstance(event, str) else next(iter(event.items()))
