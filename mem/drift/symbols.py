"""What became of the symbols, commands and values that pages name."""

from functools import cached_property
from typing import NamedTuple

from mem.base.git import Commit
from mem.drift.claims import Claim
from mem.drift.paths import Paths
from mem.kb.knowledge_base import KnowledgeBase
from mem.kb.page import Page
from mem.source.history import History
from mem.source.index import Site, SourceIndex, is_source
from mem.source.patches import Removal
from mem.source.values import normal_value


class Lost(NamedTuple):
    commit: Commit
    path: str  # the file that defined it
    successor: str = ""  # its name now, through any number of plain renames
    moved_to: str = ""  # the file that defines it now, under the same name
    is_elsewhere: bool = False  # it has only left the file that the page gives


class NewValue(NamedTuple):
    commit: Commit  # the one that ended the page's value
    site: Site


class Symbols:
    def __init__(self, kb: KnowledgeBase, history: History | None, paths: Paths) -> None:
        self._kb = kb
        self._history = history
        self._paths = paths
        self._removals: dict[str, list[tuple[Commit, Removal]]] = {}

    @cached_property
    def index(self) -> SourceIndex:
        return SourceIndex(self._kb)

    def _past(self, name: str) -> list[tuple[Commit, Removal]]:
        """Each time that the project's source lost a definition of `name`, latest first."""
        if name not in self._removals:
            found = self._history.removals(name) if self._history else []
            self._removals[name] = [pair for pair in found if is_source(self._kb, pair[1].path)]
        return self._removals[name]

    def _endings(self, name: str) -> list[tuple[Commit, Removal]]:
        return [(c, r) for c, r in self._past(name) if r.is_gone and r.kind != "setting"]

    def _is_alive(self, name: str) -> bool:
        return bool(self.index.sites(name) if " " in name else self.index.users(name))

    def lost(self, claim: Claim, page: Page) -> Lost | None:
        """Evidence that a symbol or command was the project's own, and is not where it was."""
        name, endings = claim.name, self._endings(claim.name)
        if claim.kind in ("word", "owner"):  # an ordinary word counts as the name of a type
            endings = [pair for pair in endings if pair[1].kind == "type" and name[0].isupper()]
        if not endings:
            return None
        if claim.detail and (lost := self._lost_from_file(claim, page, endings)):
            return lost
        if self._is_alive(name):
            return None
        commit, latest = endings[0]
        removal = next((r for c, r in endings if c == commit and r.successor), latest)
        return Lost(commit, removal.path, successor=self._final_name(removal))

    def _lost_from_file(
        self, claim: Claim, page: Page, endings: list[tuple[Commit, Removal]]
    ) -> Lost | None:
        homes = self._paths.existing(claim.detail, page.path)
        if len(homes) != 1 or homes[0] in self.index.users(claim.name):
            return None
        spellings = (homes[0], *self._paths.former_names(homes[0]))
        for commit, removal in endings:
            if removal.path in spellings:
                elsewhere = {site.path for site in self.index.sites(claim.name)}
                moved_to = elsewhere.pop() if len(elsewhere) == 1 and not removal.successor else ""
                successor = self._final_name(removal)
                return Lost(commit, homes[0], successor, moved_to, is_elsewhere=True)
        return None

    def _final_name(self, removal: Removal) -> str:
        seen, name = {removal.name}, removal.successor
        while name and name not in seen and not self._is_alive(name):
            seen.add(name)
            name = next((later.successor for _, later in self._endings(name)), "")
        return "" if name in seen else name

    def aliases(self, name: str) -> list[str]:
        """The name, and every other that the same symbol has had, before or since."""
        names = [name]
        if not self._history:
            return names
        for known in names:
            later = {removal.successor for _, removal in self._endings(known) if removal.successor}
            names += sorted((later | self._history.renamed_to(known)).difference(names))
        return names

    def new_value(self, name: str, stated: list[str]) -> NewValue | None:
        """Evidence that the code gave `name` the first of these values, and now gives it none."""
        values = [normal_value(value) for value in stated]
        ended = [(c, removal) for c, removal in self._past(name) if removal.value == values[0]]
        sites = [site for site in self.index.sites(name) if site.value] if ended else []
        if not sites or any(site.value in values for site in sites):
            return None
        commit, removal = ended[0]
        same_file = [site for site in sites if site.path == removal.path]
        # A common key in a config file is another setting in the next file.
        if same_file or removal.kind in ("setting", "member"):
            sites = same_file
        return NewValue(commit, sites[0]) if len({site.value for site in sites}) == 1 else None

    def sites(self, name: str) -> list[Site]:
        """Where the name is defined. Outside git, nowhere."""
        return self.index.sites(name) if self._history else []

    def home(self, claim: Claim, page: Page) -> Site | None:
        """The one place that defines a symbol with a body."""
        sites = [s for s in self.sites(claim.name) if s.kind in ("function", "type", "constant")]
        if len({site.path for site in sites}) > 1 or claim.detail:
            named = [claim.detail] if claim.detail else page.fields.get("files", [])
            files = {path for name in named for path in self._paths.existing(name, page.path)}
            sites = [site for site in sites if site.path in files]
        return sites[0] if len({site.path for site in sites}) == 1 else None
