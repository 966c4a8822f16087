"""SQLite files that only ever save time. Any of them may be deleted, damaged or unwritable."""

import contextlib
import os
import sqlite3
from collections.abc import Callable
from contextvars import ContextVar
from pathlib import Path
from typing import TypeVar

from mem.base.build import build_id
from mem.base.digests import digest
from mem.base.sqlite_support import check_sqlite

T = TypeVar("T")

_opened: set[Path] = set()
_in_memory = ContextVar("in_memory", default=False)


def storable(text: str) -> str:
    """File names need not be valid UTF-8, but SQLite's text must."""
    return text if text.isascii() else text.encode("utf-8", "backslashreplace").decode()


class Cache:
    """Opens databases in one folder, or in memory when there is none."""

    def __init__(self, folder: Path | None) -> None:
        self.folder = folder

    def open(
        self,
        name: str,
        schema: str,
        inputs: str = "",
        any_build: bool = False,
        is_shared: bool = False,
    ) -> sqlite3.Connection:
        """A database, emptied if `inputs` changed or, unless `any_build`, `mem` itself did.

        It `is_shared` if no row depends on what is checked out, so that a scratch needs no copy.
        """
        check_sqlite(schema)
        if self.folder and not _in_memory.get():
            path = self.folder / f"{name}.sqlite"
            _opened.add(path)
            with contextlib.suppress(OSError, sqlite3.OperationalError):
                self.folder.mkdir(parents=True, exist_ok=True)
                if not path.exists() or os.access(path, os.W_OK):
                    version = digest(f"{schema if any_build else build_id(self.folder)} {inputs}")
                    return _prepared(self._connect(path, is_shared), schema, version)
        return _prepared(_connected(":memory:"), schema, version="none")

    def _connect(self, path: Path, is_shared: bool) -> sqlite3.Connection:
        return _connected(path)

    def scratch(self) -> "Cache":
        """One that starts with all that this one holds, and keeps nothing that is added."""
        return _Scratch(self.folder)


class _Scratch(Cache):
    def _connect(self, path: Path, is_shared: bool) -> sqlite3.Connection:
        if is_shared:
            return _connected(path)
        copy = _connected(":memory:")
        if path.exists():
            with contextlib.closing(_connected(path)) as original:
                original.backup(copy)
        return copy


def _connected(location: Path | str) -> sqlite3.Connection:
    return sqlite3.connect(location, timeout=60, isolation_level="IMMEDIATE")


def _prepared(database: sqlite3.Connection, schema: str, version: str) -> sqlite3.Connection:
    database.execute("PRAGMA synchronous = OFF")

    def outdated() -> bool:
        query = "SELECT 1 FROM sqlite_master WHERE name = ?"
        return not database.execute(query, [f"version_{version}"]).fetchone()

    if outdated():
        with database:
            database.execute("BEGIN IMMEDIATE")
            if outdated():  # another process may have been first
                # Virtual tables go first, and take their own helper tables with them.
                tables = "SELECT name FROM sqlite_master WHERE type = 'table' ORDER BY rootpage"
                for (table,) in database.execute(tables).fetchall():
                    database.execute(f'DROP TABLE IF EXISTS "{table}"')
                for statement in (*schema.split(";"), f"CREATE TABLE version_{version} (unused)"):
                    database.execute(statement)
    return database


def despite_damage(work: Callable[[], T]) -> T:
    """Run `work`; if a cache is damaged or the disk full, delete the caches and do without."""
    try:
        return work()
    except sqlite3.DatabaseError:
        for path in _opened:
            for file in (path, path.with_name(f"{path.name}-journal")):
                with contextlib.suppress(OSError):
                    file.unlink()
    token = _in_memory.set(True)
    try:
        return work()
    finally:
        _in_memory.reset(token)
