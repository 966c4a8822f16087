"""Where the symbols that pages name are defined, and what else they have been called."""

from mem.drift.claims import Claim
from mem.drift.paths import Paths
from mem.kb.page import Page
from mem.source.codebase import Codebase
from mem.source.facts import Kind
from mem.source.index import Site

_WITH_BODY = (Kind.FUNCTION, Kind.TYPE, Kind.CONSTANT)
_NAMED = (*_WITH_BODY, Kind.MEMBER, Kind.VARIABLE, Kind.KEY)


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

    def home(self, claim: Claim, page: Page) -> Site | None:
        """The one place that defines a symbol with a body."""
        sites = [site for site in self.sites(claim.name) if site.fact.kind in _WITH_BODY]
        if len({site.path for site in sites}) > 1 or claim.detail:
            named = [claim.detail] if claim.detail else page.fields.get("files", [])
            files = {path for name in named for path in self._paths.existing(name, page.path)}
            sites = [site for site in sites if site.path in files]
        return sites[0] if len({site.path for site in sites}) == 1 else None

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
