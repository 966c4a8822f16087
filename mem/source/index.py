"""What the source says now: which files use a name, and which define it.

It is built on first need and refreshed a file at a time.
"""

import re
import string
from collections.abc import Iterator
from typing import NamedTuple

from mem.base.cache import storable
from mem.base.digests import digest
from mem.base.encodings import decode
from mem.base.errors import Unreadable
from mem.base.git import SUBMODULE
from mem.kb.knowledge_base import KnowledgeBase
from mem.source.definitions import body_end, definitions
from mem.source.lexing import STRING_INDENT, canonical, without_comments
from mem.source.syntaxes import DATA, is_data_dump, syntax_of

_SCHEMA = """
    CREATE TABLE state (key TEXT);
    CREATE TABLE files (id INTEGER PRIMARY KEY, path TEXT UNIQUE, version TEXT);
    CREATE TABLE definitions (name TEXT, file INT, kind TEXT, value TEXT, line INT);
    CREATE INDEX by_name ON definitions (name);
    CREATE INDEX by_file ON definitions (file);
    CREATE VIRTUAL TABLE words USING fts5(
        text, detail = none, columnsize = 0, tokenize = "ascii tokenchars '_$^'"
    )
"""
# The tokenizer folds case, and names must not.
_KEEP_CASE = str.maketrans({letter: f"^{letter}" for letter in string.ascii_uppercase})


class Site(NamedTuple):
    """Where a name is defined."""

    path: str
    kind: str
    value: str
    line: int


class Code(NamedTuple):
    """One version of a source file."""

    path: str
    text: str  # without comments

    @classmethod
    def of(cls, path: str, data: bytes | None) -> "Code":
        try:
            text = decode(data)[0] if data and not is_data_dump(path, len(data)) else ""
        except Unreadable:
            text = ""
        return cls(path, without_comments(text, syntax_of(path) or DATA))

    def spans(self) -> Iterator[tuple[str, int, int]]:
        """Each definition's name, first line and end line, from 0."""
        lines = self.text.split("\n")
        for name, kind, _, line in definitions(lines, self.path):
            if kind in ("function", "type", "constant"):
                yield name, line, body_end(lines, line)

    def lines_of(self, name: str) -> list[str]:
        lines = self.text.replace(STRING_INDENT, "").split("\n")
        spans = (lines[first:end] for defined, first, end in self.spans() if defined == name)
        return [line.rstrip() for span in spans for line in span if line.strip()]

    def bodies(self) -> dict[str, str]:
        """For each name, a digest of its definitions that comments and layout do not affect."""
        lines, bodies = self.text.split("\n"), dict[str, str]()
        for name, first, end in self.spans():
            bodies[name] = digest(bodies.get(name, "") + canonical("\n".join(lines[first:end])))
        return bodies


def is_source(kb: KnowledgeBase, path: str) -> bool:
    """Scripts and data that lie among the pages are not the project's source."""
    return bool(syntax_of(path)) and not (kb.prefix and path.startswith(kb.prefix))


class SourceIndex:
    def __init__(self, kb: KnowledgeBase) -> None:
        self._kb = kb
        self._database = kb.cache.open(f"source-{kb.id}", _SCHEMA)
        self._sites: dict[str, list[Site]] = {}
        tree = kb.tree
        edited = {
            path: digest(self.read(path) or b"") if path in tree.files else ""
            for path in sorted(tree.changed)
            if is_source(kb, path)
        }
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
        for file, path, version in database.execute("SELECT * FROM files").fetchall():
            if wanted.get(path) == version:
                del wanted[path]
            else:
                database.execute("DELETE FROM files WHERE id = ?", [file])
                database.execute("DELETE FROM definitions WHERE file = ?", [file])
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
            self._add(Code.of(path, data), version)
        return is_whole

    def _add(self, code: Code, version: str) -> None:
        database = self._database
        file = database.execute(
            "INSERT INTO files VALUES (NULL, ?, ?)", [code.path, version]
        ).lastrowid
        found = definitions(code.text.split("\n"), code.path)
        rows = ((name, file, kind, value, line + 1) for name, kind, value, line in found)
        database.executemany("INSERT INTO definitions VALUES (?, ?, ?, ?, ?)", rows)
        words = " ".join(set(re.findall(r"\w{2,100}", code.text))).translate(_KEEP_CASE)
        database.execute("INSERT INTO words (rowid, text) VALUES (?, ?)", [file, words])

    def users(self, name: str) -> list[str]:
        """The files that hold `name` as a word, outside comments."""
        query = "SELECT path FROM words JOIN files ON id = words.rowid WHERE words MATCH ?"
        word = "".join(re.findall(r"\w+", name)).translate(_KEEP_CASE)
        return sorted(path for (path,) in self._database.execute(query, [f'"{word}"']))

    def sites(self, name: str) -> list[Site]:
        if name not in self._sites:
            query = "SELECT path, kind, value, line FROM definitions JOIN files ON id = file"
            rows = self._database.execute(f"{query} WHERE name = ?", [name])
            self._sites[name] = sorted(map(Site._make, rows))
        return self._sites[name]

    def defined_in(self, path: str) -> set[str]:
        query = "SELECT name FROM definitions JOIN files ON id = file WHERE path = ?"
        return {name for (name,) in self._database.execute(query, [storable(path)])}
