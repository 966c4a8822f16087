"""What the hooks keep between the events of one client session. Losing it only repeats a hint."""

import json
import time
from typing import Any

from mem.base.digests import digest
from mem.kb.knowledge_base import KnowledgeBase

MAX_SESSIONS = 50
MAX_FACTS = 20_000
_SCHEMA = "CREATE TABLE facts (session TEXT, key TEXT, value TEXT, UNIQUE (session, key))"
_PRUNE = f"""
    DELETE FROM facts
    WHERE rowid <= (SELECT max(rowid) FROM facts) - {MAX_FACTS} OR session NOT IN
        (SELECT session FROM facts GROUP BY session ORDER BY max(rowid) DESC LIMIT {MAX_SESSIONS})
"""


class State:
    """In a database, because the hooks of parallel edits and subagents run at the same time."""

    def __init__(self, kb: KnowledgeBase, session: str) -> None:
        self._database = kb.cache.open(f"hooks-{kb.id}", _SCHEMA, any_build=True)
        self._session = digest(session)

    def get(self, key: str) -> Any:
        query = "SELECT value FROM facts WHERE session = ? AND key = ?"
        row = self._database.execute(query, (self._session, digest(key))).fetchone()
        return json.loads(row[0]) if row else None

    def put(self, key: str, value: object) -> None:
        self._insert("REPLACE", key, value)

    def is_first(self, key: str) -> bool:
        """True once a session for each key."""
        return self._insert("IGNORE", key, True)

    def hold(self, key: str, seconds: float) -> bool:
        """Hold `key` for that long from now, and say whether it was free."""
        with self._database:
            self._database.execute("BEGIN IMMEDIATE")
            now = time.time()
            was_free = (self.get(key) or 0) < now
            self.put(key, now + seconds)
        return was_free

    def _insert(self, on_conflict: str, key: str, value: object) -> bool:
        row = self._session, digest(key), json.dumps(value)
        with self._database:
            query = f"INSERT OR {on_conflict} INTO facts VALUES (?, ?, ?)"
            is_new = self._database.execute(query, row).rowcount > 0
            self._database.execute(_PRUNE)
        return is_new
