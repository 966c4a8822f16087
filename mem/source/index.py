"""What the source says now: which files use a name, and which define it.

The index holds only words, and is refreshed a file at a time. A file is parsed when it holds a
word that is asked about.
"""

import re
from collections.abc import Iterator
from functools import cache, cached_property
from typing import NamedTuple

from mem.base.cache import storable
from mem.base.digests import digest
from mem.base.errors import Unreadable
from mem.base.git import SUBMODULE
from mem.kb.knowledge_base import KnowledgeBase
from mem.source import words
from mem.source.deprecations import may_deprecate
from mem.source.facts import STATED, Fact, Facts, Kind
from mem.source.formats import is_manifest
from mem.source.languages import language_of
from mem.source.syntaxes import is_code, is_internal, syntax_of
from mem.source.versions import Versions, source_text

_SCHEMA = f"""
    CREATE TABLE state (key TEXT);
    CREATE TABLE files (id INTEGER PRIMARY KEY, path TEXT UNIQUE, version TEXT, size INT);
    CREATE VIRTUAL TABLE words USING fts5(text, {words.TABLE_OPTIONS})
"""
_COMMON = 50  # files that hold a word


class Site(NamedTuple):
    """Where a name is defined."""

    path: str
    fact: Fact

    def __str__(self) -> str:
        return f"{self.path}:{self.fact.line}"


def is_source(kb: KnowledgeBase, path: str) -> bool:
    """Scripts and data that lie among the pages are not the project's source."""
    return bool(syntax_of(path)) and not (kb.prefix and path.startswith(kb.prefix))


def _searched_text(path: str, data: bytes) -> str:
    """Code that is too large to parse may still hold a name. Only its words are wanted."""
    text = source_text(path, data)
    return data.decode(errors="replace") if text is None and is_code(path) else text or ""


class SourceIndex:
    def __init__(self, kb: KnowledgeBase, versions: Versions) -> None:
        self._kb = kb
        self._versions = versions
        self._database = kb.cache.open(f"source-{kb.id}", _SCHEMA)
        self.holders = cache(self._holders)
        self.starts_a_word = cache(self._starts_a_word)
        self.sites = cache(self._sites)
        self._values: dict[str, list[Site]] = {}
        self.deprecations = cache(self._deprecations)
        tree = kb.tree
        edited = {p: versions.now(p).blob for p in sorted(tree.changed) if is_source(kb, p)}
        key = digest(f"{tree.repository.head if tree.repository else ''}{edited}")
        if not self._database.execute("SELECT 1 FROM state WHERE key = ?", [key]).fetchone():
            with self._database:
                self._database.execute("DELETE FROM state")
                if self._refresh(edited):
                    self._database.execute("INSERT INTO state VALUES (?)", [key])

    def read(self, path: str) -> bytes | None:
        try:
            return self._kb.tree.read(path)
        except Unreadable:
            return None

    def _refresh(self, edited: dict[str, str]) -> bool:
        """Whether the index is now whole. A file that git lacks stays out, to be tried again."""
        database, tree = self._database, self._kb.tree
        wanted = {
            path: entry.blob
            for path, entry in tree.tracked.items()
            if entry.mode != SUBMODULE and is_source(self._kb, path)
        }
        wanted = {p: v for p, v in (wanted | edited).items() if v and storable(p) == p}
        for file, path, version, _ in database.execute("SELECT * FROM files").fetchall():
            if wanted.get(path) == version:
                del wanted[path]
            else:
                database.execute("DELETE FROM files WHERE id = ?", [file])
                database.execute("DELETE FROM words WHERE rowid = ?", [file])
        is_whole = True
        for path, version in wanted.items():
            data = self.read(path)
            if data is None and path not in edited and tree.repository:
                if path not in tree.outside:  # unreadable on disk, but git has the same
                    data = tree.repository.blob("", path)
                if data is None:
                    is_whole = False
                    continue
            self._add(path, version, _searched_text(path, data or b""))
        return is_whole

    def _add(self, path: str, version: str, text: str) -> None:
        row = path, version, text.count("\n")
        file = self._database.execute("INSERT INTO files VALUES (NULL, ?, ?, ?)", row).lastrowid
        insert = "INSERT INTO words (rowid, text) VALUES (?, ?)"
        self._database.execute(insert, [file, words.searchable(text)])

    def _holders(self, *names: str) -> list[str]:
        """The files that may hold all the names, in any spelling or place. Short ones first."""
        query = "SELECT path FROM words JOIN files ON id = words.rowid WHERE words MATCH ?"
        rows = self._database.execute(f"{query} ORDER BY size, path", [words.query(*names)])
        return [path for (path,) in rows]

    def _starts_a_word(self, name: str) -> bool:
        query = "SELECT 1 FROM words WHERE words MATCH ? LIMIT 1"
        return bool(self._database.execute(query, [f"{words.query(name)}*"]).fetchone())

    def text(self, path: str) -> str:
        return self._versions.text(self._versions.now(path)) or ""

    def is_unread(self, path: str) -> bool:
        """Nothing is known of it but its words."""
        return self._versions.text(self._versions.now(path)) is None

    def facts(self, path: str) -> Facts:
        return self._versions.facts(self._versions.now(path)) or Facts()

    def may_define(self, path: str, name: str, *kinds: Kind) -> bool:
        return self._versions.may_define(self._versions.now(path), name, *kinds)

    def named(self, path: str, name: str, *kinds: Kind) -> list[Fact]:
        return self._versions.named(self._versions.now(path), name, *kinds)

    def holders_of_exactly(self, name: str, *others: str) -> Iterator[str]:
        """Looking costs a twentieth of parsing."""
        return (path for path in self.holders(name, *others) if name in self.text(path))

    def uses(self, path: str, name: str) -> bool:
        """Whether the file has the name in its code, as opposed to its comments and strings."""
        facts = self.facts(path)
        if name in facts.identifiers:
            return True
        if facts.is_parsed or not is_code(path):
            return False
        # Without a parser, a `/*` in a regular expression may have hidden it.
        word = re.compile(rf"""(?<![\w"'`]){re.escape(name)}(?![\w"'`])""")
        lines = (line for line in self.text(path).split("\n") if name in line)
        return any(word.search(re.split(r"//|#|--|^\s*/?\*", line)[0]) for line in lines)

    def values(self, name: str) -> list[Site]:
        """Each literal that the source gives the name, tests aside. None for a common word."""
        if name not in self._values:
            paths = sorted(path for path in self.holders(name) if not is_internal(path))
            found = (Site(p, fact) for p in paths for fact in self.facts(p).values_of(name))
            self._values[name] = list(found) if len(paths) <= _COMMON else []
        return self._values[name]

    @cached_property
    def _deprecating(self) -> set[str]:
        """The files that may mark something as deprecated, tests aside."""
        paths = (*self.holders("deprecated"), *self.holders("obsolete"))
        return {path for path in paths if language_of(path) and not is_internal(path)}

    def _deprecations(self, name: str) -> list[Site]:
        holders = self._deprecating.intersection(self.holders(name)) if self._deprecating else ()
        paths = (path for path in sorted(holders) if may_deprecate(path, self.text(path), name))
        return [Site(p, f) for p in paths for f in self.facts(p).named(name, Kind.DEPRECATION)]

    def _sites(self, name: str, *kinds: Kind) -> list[Site]:
        """Where the name is defined; with `kinds`, as one of those."""
        paths = self.holders(name.rpartition(" ")[2])  # a command comes with its runner
        if kinds and set(kinds) <= STATED:
            paths = list(filter(is_manifest, paths))
        elif name.isidentifier() and not name.islower():  # so no library derived it
            paths = list(self.holders_of_exactly(name))
        return [Site(path, f) for path in sorted(paths) for f in self.named(path, name, *kinds)]
