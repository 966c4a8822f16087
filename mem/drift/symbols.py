"""Where the symbols that pages name are defined, and what else they have been called."""

import posixpath
from collections.abc import Collection

from mem.drift.claims import Claim
from mem.drift.paths import Paths
from mem.kb.page import Page
from mem.source.codebase import Codebase
from mem.source.facts import Kind, folded
from mem.source.index import Site
from mem.source.syntaxes import is_internal

WITH_BODY = (Kind.FUNCTION, Kind.TYPE, Kind.CONSTANT)
_NAMED = (*WITH_BODY, Kind.MEMBER, Kind.VARIABLE, Kind.KEY)
_KINDS_OF_CLAIMS = {
    "owner": (Kind.TYPE,),
    "flag": (Kind.FLAG,),
    "subcommand": (Kind.SUBCOMMAND,),
    "key": (Kind.KEY, Kind.MEMBER),
}


class Symbols:
    """Outside git there are none."""

    def __init__(self, code: Codebase | None, paths: Paths) -> None:
        self._code = code
        self._paths = paths

    def sites(self, name: str) -> list[Site]:
        return self._code.index.sites(name, *_NAMED) if self._code else []

    def defined_in(self, path: str) -> set[str]:
        defined = self._code.index.facts(path).defined if self._code else ()
        return {fact.name for fact in defined if fact.kind in _NAMED}

    def may_have_body(self, claim: Claim) -> bool:
        """Quicker than `meant`, as few files can define a name so, and many as a key."""
        return bool(self._code and (claim.detail or self._code.index.sites(claim.name, *WITH_BODY)))

    def home(self, claim: Claim, page: Page) -> Site | None:
        """The one place that defines a symbol with a body."""
        listed = page.fields.get("files", [])
        files = {path for name in listed for path in self._paths.existing(name, page.path)}
        sites = [site for site in self.meant(claim, page, files) if site.fact.kind in WITH_BODY]
        return sites[0] if len({site.path for site in sites}) == 1 else None

    def meant(
        self, claim: Claim, page: Page, files: Collection[str], only_there: bool = False
    ) -> list[Site]:
        """The definitions that a name may mean, on a page that is about those files."""
        if self._code is None:
            return []
        kinds = _KINDS_OF_CLAIMS.get(claim.kind, _NAMED)
        if claim.kind == "symbol" and claim.detail:
            files, only_there = self._paths.existing(claim.detail, page.path), True
        if only_there:
            index = self._code.index
            holders = (path for path in sorted(files) if claim.name in index.text(path))
            sites = [Site(p, f) for p in holders for f in index.named(p, claim.name, *kinds)]
        else:
            sites = self._code.index.sites(claim.name, *kinds)
        if claim.kind in ("symbol", "name") and claim.owner:
            sites = self._owned_by(claim.owner, sites)
        sites = [site for site in sites if site.fact.kind in WITH_BODY] or sites
        sites = [site for site in sites if site.path in files] or sites
        return [site for site in sites if not is_internal(site.path)] or sites

    def _owned_by(self, owner: str, sites: list[Site]) -> list[Site]:
        """`owner` is a type or one of its heirs, a module, or a variable whose type is unknown."""
        assert self._code
        # A variable is mostly called after its type: `order_book` is an `OrderBook`.
        name = owner if owner[0].isupper() else owner.title().replace("_", "")
        types = self._code.index.sites(name, Kind.TYPE)
        bases = {base for site in types for base in site.fact.bases}
        own = (
            [site for site in sites if folded(site.fact.owner) == folded(owner)]
            or [site for site in sites if site.fact.owner in bases]
            or [site for site in sites if not site.fact.owner and owner in _modules(site.path)]
        )
        if own or not (types or name == owner):
            return own or sites
        # Without a parser, nothing has an owner.
        return [site for site in sites if not self._code.index.facts(site.path).is_parsed]

    def aliases(self, name: str) -> list[str]:
        """The name, and every other that the same symbol has had, before or since."""
        code, names = self._code, [name]
        if code is None:
            return names
        if ending := code.end_of(name, *_NAMED):
            names += code.later_names(ending)
        for path in sorted({site.path for site in self.sites(names[-1])})[:5]:
            names += code.earlier_names(names[-1], path)
        return list(dict.fromkeys(names))


def _modules(path: str) -> list[str]:
    """What code may call the file: by its own name, or by its folder's."""
    return posixpath.splitext(path)[0].split("/")[-2:]
