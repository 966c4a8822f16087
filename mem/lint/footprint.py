"""Which claims a change can have made untrue. Its two ends tell that, with no history between."""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from mem.base.errors import MemError
from mem.base.trees import is_document
from mem.dialects import tool_configured_by
from mem.drift.claims import Claim
from mem.drift.evidence import Evidence
from mem.drift.upkeep.bodies import Bodies
from mem.kb.distill import distill
from mem.kb.layout import CONFIG, INDEX, INSTRUCTIONS
from mem.kb.page import Page
from mem.lint.origin import Origin
from mem.markdown.parser import parse
from mem.source.facts import STATED, Facts, Kind, folded
from mem.source.formats import is_manifest
from mem.source.syntaxes import is_code, is_internal, syntax_of
from mem.source.versions import Version
from mem.source.words import searchable

_MOST_FILES = 200  # to compare more takes as long as to check every claim
_COMMON = 20  # a word that more files hold is not gone because one use, or one test, is
_SETTINGS = (CONFIG, ".gitignore", ".gitmodules")


class Footprint(NamedTuple):
    """Its words are folded."""

    files: frozenset[str]  # that differ
    citation: re.Pattern[str]  # a page that has one is checked in full
    lost: frozenset[str]  # the words of all that went, or has another value
    rewritten: frozenset[str]  # the names of definitions with another body
    has_manifests: bool

    def covers(self, page: Page, text: str) -> bool:
        """Whether any claim of the page may fare otherwise than before."""
        has_successor = any(link.role == "superseded_by" for link in page.links)
        return page.path in self.files or has_successor or bool(self.citation.search(text))

    def touches(self, text: str) -> bool:
        """Whether `may_break` or `may_outdate` can hold for a claim in it."""
        words = self.lost | self.rewritten
        return self.has_manifests or bool(words and words & _all_words(text))

    def may_break(self, claim: Claim) -> bool:
        if claim.kind == "version":
            return self.has_manifests
        owner = "" if claim.kind in ("flag", "subcommand") else claim.owner  # there, the program
        home = claim.detail if claim.kind == "symbol" else ""
        return not self.lost.isdisjoint(_words(f"{claim.name} {owner} {home}"))

    def may_outdate(self, claim: Claim) -> bool:
        return folded(claim.name) in self.rewritten or self.may_break(claim)


def footprint_of(origin: Origin) -> Footprint | None:
    """None if it may reach any claim, as a change to the settings does."""
    if not origin.commit:
        return None
    try:
        files = origin.tree.repository.differing
        if len(files) > _MOST_FILES or any(_changes_reading(origin, path) for path in files):
            return None
        return _compared(origin, files)
    except (MemError, OSError):  # the base cannot be read, which the comparison will report
        return None


def _compared(origin: Origin, files: set[str]) -> Footprint | None:
    evidence = origin.present.once(Evidence)
    code = evidence.code
    assert code
    bodies = Bodies(code, evidence.paths)
    lost, unused, rewritten = set(_of_departed(origin, files)), set[str](), set[str]()
    for path in filter(syntax_of, files):
        entry = origin.tree.tracked.get(path)
        sides = Version(path, entry.blob if entry else ""), code.versions.now(path)
        before, after = map(code.versions.facts, sides)
        if before is None or after is None:
            unused |= _lost_unparsed(origin, path)
        elif _own_names(before) != _own_names(after):
            return None
        else:
            altered = _words(" ".join(_altered(before, after)))
            unused |= altered | _words(" ".join(_unused(before, after)))
            if not is_internal(path):
                lost |= altered
            differing = bodies.all_in(sides[0]) ^ bodies.all_in(sides[1])
            rewritten |= {folded(name).rstrip("?!") for name, *_ in differing}
    lost |= {word for word in unused - lost if len(code.index.holders(word)) <= _COMMON}
    return Footprint(
        files=frozenset(files),
        citation=re.compile("|".join(_citations(origin, files)) or "(?!)"),
        lost=frozenset(lost | {f"no{word}" for word in lost}),  # `--no-color` goes with `--color`
        rewritten=frozenset(rewritten),
        has_manifests=any(map(is_manifest, files)),
    )


def _changes_reading(origin: Origin, path: str) -> bool:
    """Whether the file has a say in how other pages are read or graded."""
    kb, name, was_there = origin.present, posixpath.basename(path), path in origin.tree.tracked
    if name in _SETTINGS or tool_configured_by(path):
        return True
    if name in (INDEX, INSTRUCTIONS) and was_there != (path in kb.tree.files):
        return True
    if not (was_there and is_document(path)):
        return False
    page = distill(parse(origin.tree.text(path)), path, kb.place(path), kb.reader.statuses)
    return any(link.role == "supersedes" for link in page.links)


def _of_departed(origin: Origin, files: set[str]) -> Iterator[str]:
    """The words in the names of the files and folders that are gone, without endings."""
    for path in files:
        while path and path not in origin.present.tree:
            path, _, name = path.rpartition("/")
            yield from _words(posixpath.splitext(name)[0])


def _citations(origin: Origin, files: set[str]) -> Iterator[str]:
    """Patterns for a line of a file that changed; and for new code, which may show that a page is
    for contributors."""
    for path in files:
        parts = path.split("/")
        if path in origin.tree.tracked:
            yield rf"{re.escape(parts[-1])}(?::|#L)\d"
        elif is_code(path):
            yield re.escape("/".join(parts[-2:]))


def _own_names(facts: Facts) -> set[str]:
    """They decide which imports and commands are the project's own."""
    return {fact.name for fact in facts.defined if fact.kind in (Kind.PACKAGE, Kind.PROGRAM)}


def _unused(before: Facts, after: Facts) -> Iterator[str]:
    yield from before.identifiers - after.identifiers
    yield from before.literals - after.literals
    yield from before.quoted - after.quoted


def _altered(before: Facts, after: Facts) -> Iterator[str]:
    """The names that a file no longer defines as it did, or that it has newly deprecated."""
    old, new = set(_statements(before)), set(_statements(after))
    yield from (name for name, *_ in old - new)
    yield from (name for name, kind, *_ in new - old if kind is Kind.DEPRECATION or kind in STATED)


def _statements(facts: Facts) -> Iterator[tuple[str, Kind, str, object]]:
    """Each with the name that a page would give for it. A new parameter makes none untrue."""
    for fact in facts.defined:
        yield fact.name, fact.kind, fact.owner, fact.value
        for parameter in fact.parameters:
            yield parameter.name, fact.kind, f"{fact.owner}.{fact.name}", parameter.default
        yield from ((fact.name, fact.kind, fact.owner, base) for base in fact.bases)
        if fact.takes_any:
            yield fact.name, fact.kind, fact.owner, True


def _lost_unparsed(origin: Origin, path: str) -> set[str]:
    """Of a file that is too large to parse, only the words count."""
    sides = (
        tree.read(path) if path in tree.files else b""
        for tree in (origin.tree, origin.present.tree)
    )
    before, after = (_all_words(data.decode(errors="replace")) for data in sides)
    return before - after


def _all_words(text: str) -> set[str]:
    """Those with hyphens both whole and in parts."""
    return set(searchable(text).split())


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", folded(text)))
