"""Keeps results between runs, under a key that is derived from all that the work was handed.

The work is a plain function, so it can know only its arguments. Each of those is plain data, which
is its own key, or has a `key` that changes whenever anything that it can tell does. A key of None
says that nothing vouches for the input, and then no result is kept.

No key covers the files that git ignores, which may be countless. So a result also records the state
of those that the run had consulted, and holds only while they are unchanged.

A slot has room for two results, so that work on uncommitted edits does not displace what is known
of the commit. A check of a change compares the two.
"""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import date
from functools import cached_property
from types import FunctionType
from typing import Any, Protocol, TypeVar

from mem.base.cache import Cache, storable
from mem.base.digests import digest
from mem.base.time_limits import check_time
from mem.base.trees import Tree

_SCHEMA = """
    CREATE TABLE results (
        shelf, slot, key, data, unkeyed, is_edited, PRIMARY KEY (shelf, slot, is_edited)
    ) WITHOUT ROWID;
    CREATE TABLE unkeyed (id PRIMARY KEY, states)
"""
_WHOLE_SHELF = 50  # from this many subjects on, one query for all is the quicker


class Subject(Protocol):
    """One of many things that the same work is done for. Each has one slot, which is its `path`."""

    path: str
    key: str


T = TypeVar("T")
S = TypeVar("S", bound=Subject)
_Stored = tuple[str, str]  # a result as JSON, and the id of the unkeyed states that it rests on


class _Alone:
    def __init__(self, slot: str) -> None:
        self.path, self.key = slot, ""


def _unchanged(data: Any) -> Any:
    return data


class Memo:
    """Results are stored as JSON, and `restore` gives them their types back."""

    def __init__(self, cache: Cache, name: str, tree: Tree | None = None) -> None:
        """`tree` is needed for work whose inputs give it access to the files."""
        self._cache = cache
        self._tree = tree
        self._confirmed = {"": True}  # by the id of a set of unkeyed states
        self._name = name
        self._unsaved: list[tuple[str, str, str, str]] = []
        self._depth = 0

    def of(
        self,
        work: Callable[..., T],
        *inputs: object,
        slot: str = "",
        restore: Callable[[Any], T] = _unchanged,
    ) -> T:
        """`work(*inputs)`. Slots keep uses of one work apart."""
        [result] = self._results(work, "", [_Alone(slot)], inputs, restore, lambda _: work(*inputs))
        return result

    def each(
        self,
        work: Callable[..., T],
        subjects: Sequence[S],
        *inputs: object,
        shelf: str = "",
        restore: Callable[[Any], T] = _unchanged,
    ) -> list[T]:
        """`work(subject, *inputs)` for each subject. Shelves keep uses of one work apart."""
        return self._results(work, shelf, subjects, inputs, restore, lambda s: work(s, *inputs))

    def _results(
        self,
        work: Callable[..., T],
        shelf: str,
        subjects: Sequence[S],
        inputs: Sequence[object],
        restore: Callable[[Any], T],
        compute: Callable[[S], T],
    ) -> list[T]:
        if not isinstance(work, FunctionType) or work.__closure__:
            raise TypeError(f"{work} could read more than its arguments")
        common = _key(inputs) if self._cache.folder else None
        if common is None:
            return [_in_time(compute, subject) for subject in subjects]
        shelf = digest(f"{work.__module__}.{work.__name__} {shelf}")[:8]
        stored = self._stored(shelf, subjects)
        results, fresh = [], []
        with self.batch():
            try:
                for subject in subjects:
                    slot, key = storable(subject.path), common + subject.key
                    if not (data := self._valid(stored.get((slot, key), ()))):
                        data = json.dumps(_in_time(compute, subject))
                        fresh.append((shelf, slot, key, data))
                    # Also a fresh one: a key made of it must not tell a tuple from a list.
                    results.append(restore([] if data == "[]" else json.loads(data)))
            finally:
                # The work itself may have shown that an input is incomplete, as partial history is.
                if fresh and _key(inputs) == common:
                    self._unsaved += fresh
        return results

    @contextmanager
    def batch(self) -> Iterator[None]:
        """The results of all work within are saved in one transaction, also if time runs out."""
        self._depth += 1
        try:
            yield
        finally:
            self._depth -= 1
            if self._unsaved and not self._depth:
                self._save()

    def _save(self) -> None:
        states = self._tree.unkeyed() if self._tree else {}
        unkeyed = digest(json.dumps(states)) if states else ""
        is_edited = bool(self._tree and self._tree.changed)
        rows = [(*result, unkeyed, is_edited) for result in self._unsaved]
        with self._database as database:
            database.execute("REPLACE INTO unkeyed VALUES (?, ?)", [unkeyed, json.dumps(states)])
            database.executemany("REPLACE INTO results VALUES (?, ?, ?, ?, ?, ?)", rows)
        self._unsaved.clear()

    def _valid(self, stored: Sequence[_Stored]) -> str:
        """Empty if none of them holds."""
        for data, unkeyed in stored:
            if self._still_holds(unkeyed):
                return data
        return ""

    def _still_holds(self, unkeyed: str) -> bool:
        if unkeyed not in self._confirmed:
            assert self._tree
            query = "SELECT states FROM unkeyed WHERE id = ?"
            [states] = self._database.execute(query, [unkeyed]).fetchone()
            self._confirmed[unkeyed] = self._tree.is_as_before(json.loads(states))
        return self._confirmed[unkeyed]

    def _stored(
        self, shelf: str, subjects: Sequence[Subject]
    ) -> dict[tuple[str, str], list[_Stored]]:
        """By slot and key."""
        query, slots = "SELECT slot, key, data, unkeyed FROM results WHERE shelf = ?", []
        if len(subjects) < _WHOLE_SHELF:
            slots = [storable(subject.path) for subject in subjects]
            query += f" AND slot IN ({', '.join('?' * len(slots))})"
        stored = defaultdict(list)
        for slot, key, data, unkeyed in self._database.execute(query, [shelf, *slots]):
            stored[slot, key].append((data, unkeyed))
        return stored

    @cached_property
    def _database(self) -> sqlite3.Connection:
        return self._cache.open(f"results-{self._name}", _SCHEMA)


def _in_time(compute: Callable[[S], T], subject: S) -> T:
    check_time()
    return compute(subject)


def _key(inputs: Sequence[object]) -> str | None:
    keys: list[str | None] = []

    def key_of(value: Any) -> str | None:
        if isinstance(value, date):
            return value.isoformat()
        keys.append(digest(value) if isinstance(value, bytes) else value.key)
        return keys[-1]

    text = json.dumps(inputs, default=key_of)
    return None if None in keys else digest(text)
