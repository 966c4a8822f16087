"""The code that each passage is about. Having words in common with it is never enough."""

from collections.abc import Callable, Iterator
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

from mem.drift.claims import Claim, Setting
from mem.drift.paths import Paths
from mem.drift.symbols import WITH_BODY, Symbols
from mem.drift.upkeep.passages import BlockPassage
from mem.drift.upkeep.revisions import Revisions
from mem.kb.links import join
from mem.kb.page import Page
from mem.markdown.document import Span
from mem.source.index import Site

FILES = "file"  # the members of a folder
_MOST_SUBJECTS = 12  # symbols; a page that names more is about none in particular
_NAMING = ("symbol", "word", "owner", "name", "flag", "subcommand", "key")


class Closeness(IntEnum):
    LISTED = 0  # in the page's `files:`, or named elsewhere in the page
    INTRODUCED = 1  # by the passage's heading, or by the line that leads into it
    NAMED = 2


class Topic(NamedTuple):
    """A definition, a whole file or a set of names, and where the page speaks of it."""

    path: str
    span: Span
    closeness: Closeness
    site: Site | None = None  # None for a whole file
    owner: str = ""  # the type that the page means; empty for any
    claim: Claim | None = None
    members: str = ""  # for a set: FILES, or the kind of fact

    @property
    def name(self) -> str:
        return self.site.fact.name if self.site else ""

    @property
    def label(self) -> str:
        if self.members:
            return f"the {self.members} list of {self.owner or self.path}"
        return ".".join(filter(None, (self.owner, self.name))) or self.path

    @property
    def is_clue(self) -> bool:
        """Whether it is a set, or a file that only holds the claim's name. See `Clues`."""
        return bool(self.members or (self.claim and not self.site))

    @property
    def is_anothers(self) -> bool:
        """Whether it is a symbol that only another passage names."""
        return bool(self.site) and self.closeness is Closeness.LISTED

    @property
    def is_marked(self) -> bool:
        """Whether it is a symbol in backticks that has a body. Lint tells only of those."""
        is_symbol = self.claim is not None and self.claim.kind == "symbol"
        has_body = self.site and self.site.fact.kind in WITH_BODY
        return bool(is_symbol and has_body and self.closeness is Closeness.NAMED)


class Topics:
    """Those of one page."""

    def __init__(
        self,
        page: Page,
        revisions: Revisions,
        claims: list[Claim],
        paths: Paths,
        symbols: Symbols,
        clues: Callable[[BlockPassage, list[Claim], list[Topic]], Iterator[Topic]],
    ) -> None:
        self._page = page
        self._revisions = revisions
        self._claims = [claim for claim in claims if claim.is_current]
        self._paths = paths
        self._symbols = symbols
        self._clues = clues

    @cached_property
    def marked(self) -> list[tuple[BlockPassage, Topic]]:
        """Much cheaper than `given`."""
        # Finding the passages takes a parse, and most pages name no symbol of this project.
        symbols = (c for c in self._claims if c.kind == "symbol" and not c.is_settled)
        claims = set(filter(self._symbols.may_have_body, symbols))
        return list(self._marked(claims)) if claims else []

    @cached_property
    def given(self) -> list[tuple[BlockPassage, Topic]]:
        """Those that the page itself names, lists or links to."""
        return list(self._given()) if self._claims or self._files else []

    @cached_property
    def all(self) -> list[tuple[BlockPassage, Topic]]:
        known: dict[BlockPassage, list[Topic]] = {passage: [] for passage in self._passages}
        for passage, topic in self.given:
            known[passage].append(topic)
        return [
            (passage, topic)
            for passage, topics in known.items()
            for topic in (
                *topics,
                *self._clues(passage, self._by_passage[passage], topics),
                *self._named_elsewhere(topics),
            )
        ]

    def _named_elsewhere(self, known: list[Topic]) -> list[Topic]:
        """A page often names a function once, and then tells what it does."""
        own = {topic.label for topic in known}
        return [topic for topic in self._subjects if topic.label not in own]

    @cached_property
    def _subjects(self) -> list[Topic]:
        symbols = {t.label: t._replace(closeness=Closeness.LISTED) for _, t in self.marked}
        return list(symbols.values()) if len(symbols) <= _MOST_SUBJECTS else []

    @property
    def _passages(self) -> list[BlockPassage]:
        return self._revisions.present.all

    def _marked(self, among: set[Claim]) -> Iterator[tuple[BlockPassage, Topic]]:
        for passage, claims in self._by_passage.items():
            for claim in filter(among.__contains__, claims):
                topic = self._definition(claim, passage)
                if topic and topic.is_marked:
                    yield passage, topic

    def _given(self) -> Iterator[tuple[BlockPassage, Topic]]:
        named = {passage: list(self._named_in(passage)) for passage in self._passages}
        everywhere = [topic for topics in named.values() for topic in topics]
        listed = [topic._replace(closeness=Closeness.LISTED) for topic in self._files]
        by_start = {passage.span.start: topics for passage, topics in named.items()}
        in_headings = {
            span: [topic for topic in everywhere if topic.span.overlaps(span)]
            for span in {lead for passage in self._passages for lead in passage.lead}
        }
        for passage, own in named.items():
            leads = (by_start.get(span.start) or in_headings[span] for span in passage.lead)
            introduced = [
                topic._replace(closeness=Closeness.INTRODUCED) for lead in leads for topic in lead
            ]
            closest = {(topic.path, topic.label): topic for topic in [*listed, *introduced, *own]}
            yield from ((passage, topic) for topic in closest.values())

    @cached_property
    def _by_passage(self) -> dict[BlockPassage, list[Claim]]:
        """A name in the frontmatter or in a heading goes with the passage that follows it."""
        found: dict[BlockPassage, list[Claim]] = {passage: [] for passage in self._passages}
        passages = iter(self._passages)
        passage = next(passages, None)
        for claim in sorted(self._claims, key=lambda claim: claim.start):
            while passage and passage.span.end <= claim.start:
                passage = next(passages, None)
            if passage and claim.kind != "file":
                found[passage].append(claim)
        return found

    def _named_in(self, passage: BlockPassage) -> Iterator[Topic]:
        for claim in self._by_passage[passage]:
            if claim.kind in _NAMING and (topic := self._definition(claim, passage)):
                yield topic
        yield from (topic for topic in self._files if topic.span.overlaps(passage.span))

    def _definition(self, claim: Claim, passage: BlockPassage) -> Topic | None:
        files = {topic.path for topic in self._files}
        is_plain = claim.kind != "symbol" or claim.setting == Setting.PROSE
        sites = self._symbols.meant(claim, self._page, files, only_there=is_plain)
        owners = {site.fact.owner for site in sites}
        if len(owners) > 1:  # the type that the passage speaks of, or else the page
            near = {each.name for each in self._by_passage[passage]}
            owners = owners & near or owners & {each.name for each in self._claims} or owners
            sites = [site for site in sites if site.fact.owner in owners]
        # Several subcommands may each have a flag of that name.
        if len({site.path for site in sites}) != 1 or (claim.kind == "flag" and len(sites) > 1):
            return None
        owner = sites[0].fact.owner if len(owners) == 1 else ""
        return Topic(sites[0].path, claim.span, Closeness.NAMED, sites[0], owner, claim)

    @cached_property
    def _files(self) -> list[Topic]:
        """Those that the page lists, names or links to. Only `files:` can give a whole folder."""
        page, found = self._page, []
        for claim in self._claims:
            if claim.kind == "file":
                found += [(path, claim.span) for path in self._paths.listed(claim.name, page.path)]
            elif claim.kind in ("path", "argument"):
                found.append((self._paths.file_now(claim.name, page.path), claim.span))
        if page.is_binding and not page.speaks_of_today:  # its claims leave out its `files:`
            listed = (self._paths.listed(name, page.path) for name in page.fields.get("files", []))
            found += [(path, Span(0, 0)) for paths in listed for path in paths]
        for link in page.links:
            if link.form == "markdown" and ":" not in link.target:
                path = join(page.path.rpartition("/")[0], link.target.partition("#")[0])
                found.append((path, link.span))
        return [
            Topic(path, span, Closeness.NAMED)
            for path, span in found
            if self._paths.is_source(path)
        ]
