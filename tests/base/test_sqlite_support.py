"""An SQLite that cannot do the work is named, with what to do about it."""

import sqlite3


def test_too_old(folder, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 26, 0))
    monkeypatch.setattr(sqlite3, "sqlite_version", "3.26.0")
    result = folder.write({"MEM.index.md": "# Cents"}).mem("search", "cents", "--json")
    assert (result.code, result.json["error"]["code"]) == (2, "sqlite")
    assert result.json["error"]["message"] == (
        "this Python has SQLite 3.26.0, and `mem` needs 3.27 or later"
    )


def test_without_fts5(folder, monkeypatch):
    class WithoutFts5(sqlite3.Connection):
        def execute(self, statement, *values):
            return super().execute(statement.replace("USING fts5", "USING absent"), *values)

    connect = sqlite3.connect
    monkeypatch.setattr(sqlite3, "connect", lambda *a, **k: connect(*a, **k, factory=WithoutFts5))
    result = folder.write({"MEM.index.md": "# Cents"}).mem("search", "cents", "--json")
    assert (result.code, result.json["error"]["code"]) == (2, "sqlite")
    assert result.json["error"]["message"] == (
        "this Python's SQLite was built without FTS5, its full-text search"
    )
