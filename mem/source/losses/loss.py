"""How something was lost, and the questions that all kinds of loss share."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from mem.source.codebase import Codebase, Ending, Finder
from mem.source.facts import Fact, Facts, Kind
from mem.source.syntaxes import is_code, is_internal
from mem.source.versions import Edit

Role = Literal["definition", "parameter", "use"]


class Loss(NamedTuple):
    ending: Ending
    role: Role = "definition"  # what the source did with the name
    lingers: bool = False  # in a string or another spelling, which may be what a page means
    is_in_tests: bool = False  # or in scripts, which may have a variable of their own by that name


def offered(code: Codebase, name: str) -> Iterator[tuple[str, Facts]]:
    """The files that hold some spelling of the name, tests aside."""
    paths = (path for path in code.index.holders(name) if not is_internal(path))
    return ((path, code.index.facts(path)) for path in paths)


def is_spelt(code: Codebase, name: str) -> bool:
    """Whether the source has it in any spelling, outside comments and tests."""
    return any(facts.spells(name) for _, facts in offered(code, name))


def is_in_a_pattern(code: Codebase, name: str) -> bool:
    """`sort_?by` and `sort[-_]by` both match `sort_by`."""
    parts = name.split("_")
    pattern = re.compile(r"(?:_\?|\[[-_ ]+\]\??)".join(map(re.escape, parts)))
    holders = code.index.holders(*parts) if len(parts) > 1 else []
    return any(pattern.search(code.index.text(path)) for path in holders)


def edits_of_code(code: Codebase, name: str) -> list[Edit]:
    """As opposed to those of settings, most of which are other programs'."""
    return [edit for edit in code.removing(name) if is_code(edit.before.path)]


def quoting(text: str, kind: Kind) -> Finder:
    """Finds a string that is exactly the text, as if it were a definition."""
    return lambda facts: [Fact(kind, text, line=0)] if text in facts.literals else []
