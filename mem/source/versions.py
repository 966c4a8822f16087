"""Any version of any file: its text, and its facts, which are read once for each blob."""

import json
from functools import cached_property, lru_cache
from sqlite3 import Connection
from typing import NamedTuple

from mem.base.cache import Cache, storable
from mem.base.digests import digest
from mem.base.encodings import detect
from mem.base.errors import Unreadable
from mem.base.git import Commit
from mem.base.trees import Tree
from mem.source.facts import Fact, Facts, Kind
from mem.source.sieve import may_define
from mem.source.syntaxes import is_data_dump, syntax_of

_SCHEMA = "CREATE TABLE facts (blob TEXT, name TEXT, data TEXT, PRIMARY KEY (blob, name))"


class Version(NamedTuple):
    path: str
    blob: str  # git's id, or a digest for content that is not committed; empty for no file


class Edit(NamedTuple):
    """What one commit did to one file."""

    commit: Commit
    before: Version
    after: Version


class Versions:
    def __init__(self, tree: Tree, cache: Cache) -> None:
        self._tree = tree
        self._cache = cache
        self._uncommitted: dict[str, bytes] = {}
        self._current: dict[str, Version] = {}
        self._facts: dict[Version, Facts | None] = {}
        self.text = lru_cache(maxsize=4096)(self._text)

    def holding(self, path: str, data: bytes) -> Version:
        """A version with that content, whether or not git has it."""
        blob = digest(data)
        self._uncommitted[blob] = data
        return Version(path, blob)

    def at(self, commit: Commit, path: str) -> Version | None:
        """None if the commit has no such file."""
        data = self._tree.repository.blob(commit.id, path) if self._tree.repository else None
        return None if data is None else self.holding(path, data)

    def now(self, path: str) -> Version:
        if path not in self._current:
            self._current[path] = self._now(path)
        return self._current[path]

    def _now(self, path: str) -> Version:
        tree = self._tree
        if path not in tree.files:
            return Version(path, "")
        if path in tree.tracked and path not in tree.changed:
            return Version(path, tree.tracked[path].blob)
        try:
            return self.holding(path, tree.read(path))
        except Unreadable:
            return Version(path, "")

    def _text(self, version: Version) -> str | None:
        """None if git lacks it, or it is no text that a person wrote."""
        data = self._uncommitted.get(version.blob) if version.blob else b""
        if data is None and self._tree.repository:
            data = self._tree.repository.content(version.blob)
        return None if data is None else source_text(version.path, data, self._tree)

    def facts(self, version: Version) -> Facts | None:
        """None as for `text`. A file that is not there has none, which is `Facts()`."""
        if not version.blob:
            return Facts()
        if version not in self._facts:
            self._facts[version] = self._stored(version) or self._read(version)
        return self._facts[version]

    def may_define(self, version: Version, name: str, *kinds: Kind) -> bool:
        """If not, there is no need to parse it."""
        return may_define(version.path, self.text(version) or "", name, kinds)

    def named(self, version: Version, name: str, *kinds: Kind) -> list[Fact]:
        if not self.may_define(version, name, *kinds):
            return []
        return (self.facts(version) or Facts()).named(name, *kinds)

    def _stored(self, version: Version) -> Facts | None:
        query = "SELECT data FROM facts WHERE (blob, name) = (?, ?)"
        row = self._database.execute(query, _key(version)).fetchone()
        return Facts.load(json.loads(row[0])) if row else None

    def _read(self, version: Version) -> Facts | None:
        from mem.source.reading import read_facts  # late: a warm run needs no parser

        if (text := self.text(version)) is None:
            return None
        facts = read_facts(version.path, text)
        with self._database as database:
            row = *_key(version), json.dumps(facts.dump())
            database.execute("REPLACE INTO facts VALUES (?, ?, ?)", row)
        return facts

    @cached_property
    def _database(self) -> Connection:
        return self._cache.open("facts", _SCHEMA, is_shared=True)


def _key(version: Version) -> tuple[str, str]:
    """The end of a file's path decides how it is read."""
    return version.blob, storable("/".join(version.path.split("/")[-2:]))


def source_text(path: str, data: bytes, tree: Tree | None = None) -> str | None:
    if is_data_dump(path, len(data)):
        return None
    try:
        if syntax_of(path):  # chardet would take longer than indexing it
            text = data.decode(json.detect_encoding(data), errors="replace")
        else:
            text = (tree.encoding_of(path, data) if tree else detect(data)).decode(data)
    except Unreadable:
        return None
    if "\0" in text:
        return None
    # Among newlines, a lone return is part of its line, as it is to git.
    return text.replace("\r\n", "\n") if "\n" in text else text.replace("\r", "\n")
