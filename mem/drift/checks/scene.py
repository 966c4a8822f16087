"""One page, with all that a check may ask about it."""

import re
from bisect import bisect_left
from functools import cached_property

from mem.base.patterns import regex
from mem.drift.claims import Claim
from mem.drift.paths import Paths
from mem.drift.writing import Writing
from mem.kb.page import Page
from mem.source.codebase import Codebase
from mem.source.facts import folded
from mem.source.losses import Losses
from mem.source.project import last_part

_LINK = regex(r"`?\]\((https://(?:github|gitlab)\.com/[^\s()]+)")


class Scene:
    def __init__(
        self, page: Page, claims: list[Claim], writing: Writing, paths: Paths, losses: Losses
    ) -> None:
        self.page = page
        self.claims = claims
        self.writing = writing
        self.paths = paths
        self.losses = losses
        self.code: Codebase = losses.code
        self.diagram_roots: dict[str, str | None] = {}
        self.heeds_loose_ties = True  # if not, a check may give up on a drift that would have one

    @cached_property
    def _imports(self) -> dict[str, bool]:
        """Each name that the page's examples import, and whether it comes from this project."""
        found: dict[str, bool] = {}
        for claim in self.claims:
            if claim.kind == "import":
                name, module = claim.name, claim.owner
            elif claim.kind == "module" and claim.owner:
                name, module = claim.owner, claim.name
            else:
                continue
            found[name] = found.get(name, False) or self.code.project.is_module(module)
        return found

    def is_imported(self, claim: Claim) -> bool:
        """From this project: the name itself, or its owner."""
        return self._imports.get(claim.name, False) or self._imports.get(claim.owner, False)

    def is_foreign(self, claim: Claim) -> bool:
        """The page imports it from another project, or links it to one."""
        if link := _LINK.match(self.writing.text, claim.end):
            return not any(name in folded(link[1]) for name in self.code.project.names)
        return False in (self._imports.get(claim.name), self._imports.get(claim.owner))

    @cached_property
    def is_about_a_sibling(self) -> bool:
        """It installs or imports `shop-extras`, to which some of `shop` may have moved."""
        project = self.code.project
        modules = {claim.name for claim in self.claims if claim.kind == "module"}
        stems = {
            re.split(r"[-_]", last_part(name))[0] for name in modules if not project.is_module(name)
        }
        return not project.names.isdisjoint(stems)

    def is_called(self, claim: Claim) -> bool:
        """`total()`, or Kotlin's `total { … }`."""
        return "(" in claim.typed or self.writing.text.startswith(("(", " {"), claim.end)

    def around(self, claim: Claim, reach: int) -> list[Claim]:
        """The claims that start within that many characters of this one."""
        bounds = claim.start - reach, claim.start + reach
        first, last = (bisect_left(self.claims, at, key=lambda each: each.start) for at in bounds)
        return self.claims[first:last]

    @cached_property
    def placeholders(self) -> set[str]:
        """The names that the page also writes as `<name>`."""
        return set(re.findall(r"<([^<>\n]+)>", self.writing.text))

    @cached_property
    def declared(self) -> set[str]:
        """The names that the page's own examples define."""
        return {claim.name for claim in self.claims if claim.kind == "declared"}
