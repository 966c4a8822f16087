"""What `mem` needs of the SQLite that comes with Python."""

import sqlite3
from contextlib import closing

from mem.base.errors import MemError

_MINIMUM = (3, 27)  # for the tokenizer's `remove_diacritics 2`; row values came in 3.15
_HINT = "install `mem` with another Python, such as one from python.org or `uv python install`"


def check_sqlite(schema: str) -> None:
    """FTS5 is asked for only if `schema` uses it, so that other commands work without."""
    if sqlite3.sqlite_version_info < _MINIMUM:
        message = f"this Python has SQLite {sqlite3.sqlite_version}, and `mem` needs 3.27 or later"
        raise MemError("sqlite", message, _HINT)
    if "USING fts5" in schema:
        with closing(sqlite3.connect(":memory:")) as database:
            try:
                database.execute("CREATE VIRTUAL TABLE probe USING fts5(text)")
            except sqlite3.DatabaseError:
                message = "this Python's SQLite was built without FTS5, its full-text search"
                raise MemError("sqlite", message, _HINT) from None
