"""Whether a file may define a name, going by the lines that hold it.

Most files that hold a word only use it, or speak of it, and to look at those lines takes a
hundredth of the time of a parse. A wrong yes only costs that parse. There must be no wrong no, so
the tests of each language put every fact that they find through this sieve.
"""

import re
from collections.abc import Collection, Iterator
from functools import lru_cache
from typing import NamedTuple

from mem.base.patterns import regex
from mem.source.facts import Kind, folded
from mem.source.formats import is_manifest
from mem.source.languages import language_of

_DECLARED = frozenset({Kind.TYPE, Kind.FUNCTION, Kind.CONSTANT, Kind.MEMBER})
# These may be part of a string, or a library may derive them from a name in another spelling.
_INPUTS = frozenset({Kind.FLAG, Kind.SUBCOMMAND, Kind.VARIABLE, Kind.KEY})
_REACH = 200  # characters of its line, to each side of a name

# These are matched against the line before the name. What looks like a comment may be a line of a
# string, with code after `{` or `$`. In PHP, `@method` and `@property` define a member.
_HASH_COMMENT = regex(r"\s*#(?!.*[{$])")
_SLASH_COMMENT = regex(r"\s*(?://|/\*|\* +\S)(?!.*(?:\$|\*/|method\b|property))")
_IMPORT = regex(r"\s*(?:import|from \S+ import)\b[^;]*$")
_IN_EXPRESSION = regex(r"(?:[/.]|(?:[(=]|\breturn\b|\bnew\b|\bawait\b) ?&?(?:\w+::)*)$")
# But `fun Cart.total`, `def self.total`, `this.total` and `...total` may define it,
_DEFINER = regex(
    r"""\b(?:def|fun|va[lr]|namespace|module(?=\ )|self|this|exports|typedef|enum)\b
      | (?:\.\.\.|\*/|\bconst\ \()\ ?$
      | \bI[A-Z]\w*(?:<[^<>]*>)?\.$  # C#'s `void ICart.Total()`
    """,
    re.VERBOSE,
)
# and so does Go's `sync.Mutex`, where it stands for a whole field.
_EMBEDDING = regex(r"(?:^|\{)\s*\*?\w+\.$")


class _Place(NamedTuple):
    """The line to each side of a name."""

    before: str
    after: str


def may_define(path: str, text: str, name: str, kinds: Collection[Kind]) -> bool:
    """As one of those kinds. With none, a mere use in the code counts too."""
    language = language_of(path)
    if not language or is_manifest(path) or not any(map(str.isalpha, name)):
        return True
    wanted = set(kinds or Kind)
    if not name.isupper():
        wanted.discard(Kind.VARIABLE)
    places = _places(language, text, name.rstrip("?!="))  # as Ruby's may end
    if wanted <= _DECLARED:
        return not all(map(_is_use, places))
    if any(places):
        return True
    if wanted.isdisjoint(_INPUTS):
        return False
    # `--no-color` may come with `--color`, and `sync` from `class SyncCommand`.
    words = {folded(name), folded(name.removeprefix("--no-")), f"{folded(name)}command"}
    return any(any(_places(language, _folded(text), word)) for word in words)


_folded = lru_cache(maxsize=256)(folded)


def _places(language: str, text: str, word: str) -> Iterator[_Place]:
    """Where it is a whole word, on a line that is no comment."""
    comment = _HASH_COMMENT if language in ("python", "ruby", "shell") else _SLASH_COMMENT
    start = text.find(word)
    while start >= 0 and word:
        end = start + len(word)
        if not (text[start - 1 : start].isalnum() or text[end : end + 1].isalnum()):
            before = text[max(start - _REACH, 0) : start].rpartition("\n")[2]
            if len(before) == _REACH or not comment.match(before):
                yield _Place(before, text[end : end + _REACH].partition("\n")[0])
        start = text.find(word, end)


def _is_use(place: _Place) -> bool:
    before, after = place
    if before.endswith("_") or after.startswith("_") or _IMPORT.match(before):
        return True
    is_in_string = len(before) < _REACH and before.replace("'\"'", "").count('"') % 2
    if is_in_string:  # which defines only all of itself
        return not (before.endswith('"') and after.startswith('"'))
    if not _IN_EXPRESSION.search(before[-40:]) or _DEFINER.search(before):
        return False
    is_assigned = re.match(r"\s*=(?!=)", after)
    is_embedded = _EMBEDDING.search(before) and after[:1] in " \t[;}/"
    return not (is_assigned or is_embedded)
