"""Code that a passage is about without naming it: what holds its names, and the sets it lists.

These ties are less sure than a page's own, so only the review follows them.
"""

from collections import Counter
from collections.abc import Iterable, Iterator

from mem.drift.claims import Claim, Setting
from mem.drift.paths import Paths
from mem.drift.reading.shapes import is_distinctive
from mem.drift.symbols import WITH_BODY
from mem.drift.upkeep.passages import BlockPassage
from mem.drift.upkeep.phrases import closed_kinds, lists_in, speaks_of_dependencies
from mem.drift.upkeep.topics import FILES, Closeness, Topic
from mem.source.codebase import Codebase
from mem.source.facts import Fact, Facts, Kind, folded
from mem.source.index import Site
from mem.source.project import last_part
from mem.source.syntaxes import is_code, is_internal

_FEW = 3  # files; a name that more hold says little about any of them
_MOST_PARSED = 20  # files, for one passage


class Clues:
    """Those of one page."""

    def __init__(self, page: str, code: Codebase, paths: Paths) -> None:
        self._page, self._code, self._paths = page, code, paths

    def of(self, passage: BlockPassage, claims: list[Claim], known: list[Topic]) -> Iterator[Topic]:
        """`known` are the passage's topics that the page itself gives."""
        files = [topic.path for topic in known if not topic.site]
        # What becomes of a field shows where it is used, not where it is declared.
        defined = {each.claim for each in known if each.site and each.site.fact.kind in WITH_BODY}
        placed = {topic.claim for topic in known}
        for claim in (claim for claim in claims if claim not in defined):
            named = Topic("", claim.span, Closeness.NAMED, claim=claim)
            if claim not in placed and len(sites := self._sites(claim)) == 1:
                yield named._replace(path=sites[0].path, site=sites[0])
            holders = (path for path in self._holders(claim) if path not in files)
            yield from (named._replace(path=path) for path in holders)
            folder = self._paths.file_now(claim.name, self._page) if claim.kind == "path" else ""
            if self._paths.entries(folder):
                yield named._replace(path=folder, members=FILES)
        for path, kind, owner in dict.fromkeys(self._sets(passage, claims, files[:_MOST_PARSED])):
            yield Topic(path, passage.span, Closeness.NAMED, owner=owner, members=kind)

    def _sites(self, claim: Claim) -> list[Site]:
        """Of a flag, a target or script, or what is called by an ordinary word, in any file."""
        is_ours = not claim.owner or self._code.project.is_program(claim.owner)
        if claim.kind == "flag" and is_ours:
            sites = self._code.index.sites(claim.name, Kind.FLAG)
        elif claim.kind == "command":
            sites = self._code.index.sites(claim.name, Kind.COMMAND)
        elif claim.kind == "word":
            sites = self._code.index.sites(claim.name, Kind.TYPE, Kind.FUNCTION)
        else:
            return []
        return [site for site in sites if not is_internal(site.path)]

    def _holders(self, claim: Claim) -> list[str]:
        """The few files that have the name, or that define it, or else some that had it."""
        code, name = self._code, claim.name
        if claim.kind == "version":  # "2.1.1" alone, or "edition 2021" by its key
            paths = [site.path for site in code.project.stated(Kind.PACKAGE)[:1]]
            is_whole = claim.detail.count(".") == 2
            return [p for p in paths if is_whole or code.index.facts(p).named(name, Kind.KEY)]
        if claim.kind != "symbol" or not is_distinctive(name):
            return []
        if paths := self._offered(code.index.holders_of_exactly(name)):
            if len(paths) > _FEW:
                paths = self._offered(site.path for site in code.index.sites(name))
            return paths if len(paths) <= _FEW else []
        return self._offered(e.after.path for e in code.that_had(code.removing(name), name))[:_FEW]

    def _offered(self, paths: Iterable[str]) -> list[str]:
        code = (path for path in paths if is_code(path) and self._paths.is_source(path))
        return [path for path in dict.fromkeys(code) if not is_internal(path)]

    def _was_required(self, claim: Claim, manifest: str) -> bool:
        """Whether it names a dependency that the manifest has dropped."""
        if claim.setting != Setting.INLINE or claim.kind not in ("word", "symbol", "term", "path"):
            return False

        def required(facts: Facts) -> list[Fact]:
            dependencies = (fact for fact in facts.defined if fact.kind is Kind.DEPENDENCY)
            return [fact for fact in dependencies if f"/{fact.name}".endswith(f"/{claim.name}")]

        if required(self._code.index.facts(manifest)):
            return False
        name = last_part(claim.name)
        edits = (edit for edit in self._code.removing(name) if edit.after.path == manifest)
        return bool(self._code.ending(edits, required, name))

    def _sets(
        self, passage: BlockPassage, claims: list[Claim], files: list[str]
    ) -> Iterator[tuple[str, Kind, str]]:
        """Each by its file, and by the kind and owner of its members."""
        index = self._code.index
        for kind in closed_kinds(passage.text):
            for path in files:
                if any(fact.kind is kind for fact in index.facts(path).defined):
                    yield path, kind, ""
        is_said = speaks_of_dependencies(passage.text)
        for site in self._code.project.stated(Kind.DEPENDENCY)[:1]:
            if is_said or any(self._was_required(claim, site.path) for claim in claims):
                yield site.path, Kind.DEPENDENCY, ""
        for names in lists_in(passage.text):
            wanted = set(map(folded, names))
            for path in [p for p in index.holders(*names) if not is_internal(p)][:_FEW]:
                facts = {(f.kind, f.owner, folded(f.name)) for f in index.facts(path).defined}
                found = Counter((kind, owner) for kind, owner, name in facts if name in wanted)
                yield from ((path, *key) for key in sorted(found) if found[key] == len(wanted))
