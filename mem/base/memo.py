"""Keeps results between runs, under a key that is derived from all that the work was handed.

The work is a plain function, so it can know only its arguments. Each of those is plain data, which
is its own key, or has a `key` that changes whenever anything that it can tell does. A key of None
says that nothing vouches for the input, and then no result is kept.
"""

import json
import sqlite3
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from datetime import date
from functools import cached_property
from types import FunctionType
from typing import Any, Protocol, TypeVar

from mem.base.cache import Cache, storable
from mem.base.digests import digest

_SCHEMA = "CREATE TABLE results (shelf, slot, key, data, PRIMARY KEY (shelf, slot)) WITHOUT ROWID"
_WHOLE_SHELF = 50  # from this many subjects on, one query for all is the quicker


class Subject(Protocol):
    """One of many things that the same work is done for. Each has one slot, which is its `path`."""

    path: str
    key: str


T = TypeVar("T")
S = TypeVar("S", bound=Subject)


class _Alone:
    def __init__(self, slot: str) -> None:
        self.path, self.key = slot, ""


def _unchanged(data: Any) -> Any:
    return data


class Memo:
    """Results are stored as JSON, and `restore` gives them their types back."""

    def __init__(self, cache: Cache, name: str) -> None:
        self._cache = cache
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
        """`work(*inputs)`. A slot keeps only its latest result."""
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
            return [compute(subject) for subject in subjects]
        shelf = digest(f"{work.__module__}.{work.__name__} {shelf}")[:8]
        stored = self._stored(shelf, subjects)
        results, fresh = [], []
        with self.batch():
            for subject in subjects:
                slot, key = storable(subject.path), common + subject.key
                stored_key, data = stored.get(slot, ("", ""))
                if stored_key == key:
                    results.append(restore([] if data == "[]" else json.loads(data)))
                else:
                    results.append(compute(subject))
                    fresh.append((shelf, slot, key, json.dumps(results[-1])))
            # The work itself may have shown that an input is incomplete, as partial history is.
            if fresh and _key(inputs) == common:
                self._unsaved += fresh
        return results

    @contextmanager
    def batch(self) -> Iterator[None]:
        """The results of all work within are saved in one transaction."""
        self._depth += 1
        try:
            yield
        finally:
            self._depth -= 1
        if self._unsaved and not self._depth:
            with self._database as database:
                database.executemany("REPLACE INTO results VALUES (?, ?, ?, ?)", self._unsaved)
            self._unsaved.clear()

    def _stored(self, shelf: str, subjects: Sequence[Subject]) -> dict[str, tuple[str, str]]:
        query, slots = "SELECT slot, key, data FROM results WHERE shelf = ?", []
        if len(subjects) < _WHOLE_SHELF:
            slots = [storable(subject.path) for subject in subjects]
            query += f" AND slot IN ({', '.join('?' * len(slots))})"
        rows = self._database.execute(query, [shelf, *slots])
        return {slot: (key, data) for slot, key, data in rows}

    @cached_property
    def _database(self) -> sqlite3.Connection:
        return self._cache.open(f"results-{self._name}", _SCHEMA)


def _key(inputs: Sequence[object]) -> str | None:
    keys: list[str | None] = []

    def key_of(value: Any) -> str | None:
        if isinstance(value, date):
            return value.isoformat()
        keys.append(digest(value) if isinstance(value, bytes) else value.key)
        return keys[-1]

    text = json.dumps(inputs, default=key_of)
    return None if None in keys else digest(text)
