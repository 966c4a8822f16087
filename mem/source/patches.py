"""What a diff did to definitions: which it removed, renamed or gave another value."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from mem.base.git.diffs import Patch
from mem.source.definitions import Definition, definitions
from mem.source.syntaxes import is_data_dump, syntax_of


class Removal(NamedTuple):
    name: str
    path: str
    kind: str
    value: str  # the value that it had, if a literal
    is_gone: bool  # False if the file still defines it, with another value
    successor: str  # its new name, if the diff shows a plain rename


class _Hunk(NamedTuple):
    above: str
    removed: list[str]
    added: list[str]


def removals(patches: Iterable[Patch]) -> Iterator[Removal]:
    for path, hunks in patches:
        if syntax_of(path) and not is_data_dump(path, len(hunks)):
            yield from _in_file(path, [_hunk(text) for text in hunks.split("\n@@ ")[1:]])


def _hunk(text: str) -> _Hunk:
    header, *lines = text.replace("\r", "").split("\n")
    removed = [line[1:] for line in lines if line[:1] == "-"]
    added = [line[1:] for line in lines if line[:1] == "+"]
    return _Hunk(header.partition("@@ ")[2], removed, added)


def _in_file(path: str, hunks: list[_Hunk]) -> Iterator[Removal]:
    before = [definitions(hunk.removed, path, hunk.above) for hunk in hunks]
    if not any(before):
        return
    after = [definitions(hunk.added, path, hunk.above) for hunk in hunks]
    old_names = {definition.name for found in before for definition in found}
    kept = {(definition.name, definition.value) for found in after for definition in found}
    kept_names = {name for name, _ in kept}
    for hunk, old, new in zip(hunks, before, after, strict=True):
        arrivals = [definition for definition in new if definition.name not in old_names]
        for definition in old:
            name, kind, value, _ = definition
            if name not in kept_names and (value or kind != "setting"):
                yield Removal(name, path, kind, value, True, _renamed(definition, arrivals, hunk))
            elif value and (name, value) not in kept:
                yield Removal(name, path, kind, value, False, "")


def _renamed(old: Definition, arrivals: list[Definition], hunk: _Hunk) -> str:
    """The one new name that turns the old line, and the line after it, into the new ones."""
    before = hunk.removed[old.line : old.line + 2]
    fitting = {
        new.name
        for new in arrivals[:50]
        if new.kind == old.kind
        and _is_same(before, hunk.added[new.line : new.line + 2], old, new, len(hunk.removed))
    }
    return fitting.pop() if len(fitting) == 1 else ""


def _is_same(
    before: list[str], after: list[str], old: Definition, new: Definition, length: int
) -> bool:
    renamed, arrived = _nameless(before, old), _nameless(after, new)
    if renamed[0] != arrived[0]:
        return False
    # A line with little on it besides the name proves nothing, unless what follows agrees too.
    has_body = old.kind in ("function", "type") or old.name.startswith(("make ", "just "))
    if has_body:
        return len(before) == 1 or renamed == arrived
    return old.kind != "member" or length == 1


def _nameless(lines: list[str], definition: Definition) -> list[str]:
    """The lines without the name where it is defined."""
    first = lines[0].replace(definition.name.split()[-1], "", 1)
    return [line.strip() for line in (first, *lines[1:])]
