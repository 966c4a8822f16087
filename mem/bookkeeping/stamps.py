"""Merges frontmatter a key at a time, and knows how two values of `mem`'s own keys combine."""

import re
from collections.abc import Callable, Mapping
from datetime import datetime
from typing import Any, NamedTuple

from mem.base.patterns import regex
from mem.kb.statuses import recognise_status
from mem.markdown.dates import iso_date
from mem.markdown.fields import as_texts
from mem.markdown.frontmatter import read_frontmatter, to_toml, to_yaml
from mem.markdown.text import unix_lines
from mem.markdown.vocabulary import field_name

# An entry goes on until the next line that is neither indented nor an item of its list.
_ENTRY = regex(r".*\n(?:(?:[ \t]|-\s|\]).*\n|\n)*")


class Stated(NamedTuple):
    """One key with its value, or a comment."""

    key: str  # as typed; a comment's whole text
    value: Any
    text: str


class Head(NamedTuple):
    """A page's frontmatter, and the rest. All has Unix line ends."""

    opening: str
    entries: list[Stated]
    closing: str
    body: str

    @classmethod
    def of(cls, text: str) -> "Head":
        text = unix_lines(text)
        frontmatter = read_frontmatter(text)
        if not frontmatter.end:
            return cls("", [], "", text)
        start = text.index("\n", len(text) - len(text.lstrip())) + 1
        opening, closing = text[:start], text[frontmatter.closing : frontmatter.end]
        entries = []
        for typed in _ENTRY.findall(text, start, frontmatter.closing):
            alone = read_frontmatter(opening + typed + opening.lstrip())
            is_one = len(alone.data) == 1 and not alone.problem
            key, value = next(iter(alone.data.items())) if is_one else (typed, None)
            entries.append(Stated(key, value, typed))
        return cls(opening, entries, closing, text[frontmatter.end :])

    @property
    def text(self) -> str:
        """Without the body."""
        typed = "".join(entry.text for entry in self.entries)
        return self.opening + typed + self.closing if typed else ""

    def stating(self, key: str, value: Any) -> Stated:
        if self.opening.lstrip().startswith("+"):
            return Stated(key, value, f"{key} = {to_toml(value)}\n")
        return Stated(key, value, f"{key}: {to_yaml(value)}\n")


def _day(stated: Stated) -> str | None:
    return iso_date(" ".join(as_texts(stated.value))) or None


def _moment(stated: Stated) -> float | None:
    try:
        return datetime.fromisoformat(str(stated.value)).timestamp()
    except (ValueError, OverflowError, OSError):
        return None


def _number(stated: Stated) -> int | None:
    return int(stated.value) if re.fullmatch(r"[0-9]{1,8}", str(stated.value)) else None


# Of two values, the greater stands.
_MEASURES: dict[str, Callable[[Stated], Any]] = {
    "verified": _day,
    "updated": _day,
    "closed": _day,
    "last_activity": _moment,
    "last_learning": _number,
}
_SETS = ("remembered", "tags", "files", "queries", "depends_on")
_STAMP = "verified_code"


def _combined(head: Head, base: Stated | None, ours: Stated, theirs: Stated) -> Stated | None:
    """None unless the key is one of mem's own, and holds what mem writes there."""
    name = field_name(ours.key)
    if any(re.search(r"\s#", each.text) for each in (ours, theirs)):  # a comment is people's words
        return None
    if measure := _MEASURES.get(name):
        is_measured = measure(ours) is not None and measure(theirs) is not None
        return max(ours, theirs, key=measure) if is_measured else None
    if name == _STAMP and isinstance(ours.value, str) and isinstance(theirs.value, str):
        one, other = ours.value.split(), theirs.value.split()
        words = [*min(one[:1], other[:1]), *sorted({*one[1:], *other[1:]})]
        return head.stating(ours.key, " ".join(words))
    if name in _SETS and _is_plain_list(ours) and _is_plain_list(theirs):
        one, other = as_texts(ours.value), as_texts(theirs.value)
        dropped = set(as_texts(base and base.value)) - (set(one) & set(other))
        return head.stating(ours.key, [v for v in dict.fromkeys(one + other) if v not in dropped])
    return None


def _is_plain_list(stated: Stated) -> bool:
    is_list = isinstance(stated.value, list)
    return is_list and len(as_texts(stated.value)) == len(stated.value)


def _closed_one(ours: Stated, theirs: Stated, statuses: Mapping[str, str]) -> Stated | None:
    """A task that one side claimed and the other closed is closed, as if in that order."""
    for claimed, closed in ((ours, theirs), (theirs, ours)):
        is_claimed = recognise_status(str(claimed.value), statuses)[1] == "In progress"
        if is_claimed and recognise_status(str(closed.value), statuses)[2] == "closed":
            return closed
    return None


def merged(base: Head | None, ours: Head, theirs: Head, statuses: Mapping[str, str]) -> str | None:
    """The frontmatter of both. None if they differ in what is not mem's to decide."""
    if ours.text == theirs.text:
        return ours.text
    old, one, other = ({e.key: e for e in head.entries} for head in (base or ours, ours, theirs))
    if (len(one), len(other)) != (len(ours.entries), len(theirs.entries)):
        return None
    if ours.opening and theirs.opening and ours.opening != theirs.opening:
        return None
    head, entries = ours if ours.opening else theirs, []
    for key in one | other:
        mine, yours, name = one.get(key), other.get(key), field_name(key)
        if mine == yours or (base and yours == old.get(key)):
            entry = mine
        elif base and mine == old.get(key):
            entry = yours
        else:
            if not (mine and yours):
                entry = (mine or yours) if name in (*_MEASURES, *_SETS, _STAMP) else None
            elif mine.value == yours.value and not re.search(r"\s#", yours.text):
                entry = mine
            elif name == "status":
                entry = _closed_one(mine, yours, statuses)
            else:
                entry = _combined(head, old.get(key) if base else None, mine, yours)
            if entry is None:
                return None
        entries += [entry] if entry else []
    return head._replace(entries=entries).text


def with_each_key_once(text: str) -> str | None:
    """The page, where keeping both sides' lines has repeated only keys of mem's own."""
    head, entries = Head.of(text), dict[str, Stated]()
    for entry in head.entries:
        earlier = entries.get(entry.key)
        if earlier and entry.value is not None:
            if (combined := _combined(head, None, earlier, entry)) is None:
                return None
            entries[entry.key] = combined
        else:
            entries[f"{entry.key} {len(entries)}" if earlier else entry.key] = entry
    whole = head._replace(entries=list(entries.values())).text
    is_mended = len(entries) < len(head.entries) and not read_frontmatter(whole).problem
    return whole + head.body if is_mended else None
