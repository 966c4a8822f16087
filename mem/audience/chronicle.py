"""What an audience may know of the pages' past.

Of a page that it sees today, it learns days, known statuses and which of today's sections changed,
but no old words. Those come only as the title of a removed page and as a former path, and each is
left out if it may tell of anything that is hidden or once was. A commit's message is never told:
nobody wrote it for this audience.
"""

import posixpath
import re
from collections.abc import Callable, Iterator
from functools import cache, cached_property
from itertools import groupby
from typing import NamedTuple

from mem.audience.hidden import Hidden
from mem.base.git import UNCOMMITTED, Commit
from mem.base.trees import fold, is_hidden
from mem.drift.evidence import Evidence
from mem.kb.config_file import read_config
from mem.kb.knowledge_base import KnowledgeBase
from mem.kb.layout import CONFIG, stem
from mem.kb.page import Page
from mem.kb.visibility import Level, Visibility, level_of, pattern_matcher
from mem.markdown.document import Heading
from mem.markdown.vocabulary import words
from mem.source.page_lives import Life, lives
from mem.source.page_versions import PageVersions, Rewording
from mem.source.versions import Edit, Version

MOST_EDITS = 1_000  # the day on which they are reached is the last


class PageState(NamedTuple):
    """Where a version of a page stood, in mem's own words."""

    status: str
    state: str
    stage: str


class Step(NamedTuple):
    """What one commit did to one page."""

    commit: Commit
    path: str  # where the page is now, or was last
    before: PageState | None  # None if it was not there for this audience
    after: PageState | None
    title: str = ""  # only of a removed page
    moved_from: str = ""
    rewording: Rewording = Rewording()  # without its headings
    headings: tuple[Heading, ...] = ()  # of today's page


class Recent(NamedTuple):
    steps: list[Step]  # latest first
    withheld: int = 0  # the steps that this audience may not see
    has_older: bool = False


class _OldPatterns(NamedTuple):
    """What an earlier config withheld."""

    folder: str
    matches: Callable[[str], bool] | None  # None if nobody can tell
    until: int  # the generation of the commit that changed it


class Chronicle:
    """Only for a knowledge base in git. `shown` is what the audience sees of `whole`."""

    def __init__(self, whole: KnowledgeBase, shown: KnowledgeBase, least: Level) -> None:
        code, repository = whole.once(Evidence).code, whole.tree.repository
        assert code
        assert repository
        self._whole, self._shown, self._least = whole, shown, least
        self._code = code
        self._hidden = Hidden(whole, least)
        self._versions = PageVersions(whole, code.versions)
        self._everything = lives(code.history, whole.prefix)
        self._lives = [life for life in self._everything if any(map(whole.owns, life.paths))]
        self._by_path = {life.path: life for life in self._lives}
        self._is_hidden_place = cache(self._is_hidden_place_now)
        # To git, the first commits of a shallow clone add every file.
        self._boundary = repository.shallow_boundary().split()

    def steps_of(self, page: Page) -> Iterator[Step]:
        """Latest first, back to where the page appeared to this audience. They tell no words."""
        life = self._by_path.get(page.path) or Life(page.path)
        edits = [edit for edit in life.edits if edit.after.blob]
        now = self._code.versions.now(page.path)
        if page.path in self._whole.tree.changed:
            edits.append(Edit(UNCOMMITTED, life.last if edits else Version(page.path, ""), now))
        for edit in reversed(edits):
            before, after = self._states(edit)
            if after is None or edit.commit.id in self._boundary:
                return
            yield Step(edit.commit, page.path, before, after)

    def recent(self) -> Recent:
        pairs = [(edit, life) for life in self._lives for edit in life.edits]
        pairs = [pair for pair in pairs if pair[0].commit.id not in self._boundary]
        pairs.sort(key=lambda pair: (pair[0].commit.day, pair[0].commit.generation), reverse=True)
        latest = _latest(pairs)
        with self._whole.memo.batch():
            withheld = {edit for edit, life in latest if self._is_withheld(edit, life)}
            found = (self._step(edit, life) for edit, life in latest if edit not in withheld)
            steps = list(filter(None, found))
            telling = self._telling(latest)
        shown = [
            step._replace(moved_from="") if _holds(step.moved_from, telling) else step
            for step in steps
            if not _holds(step.title, telling)
        ]
        return Recent(shown, len(withheld) + len(steps) - len(shown), len(latest) < len(pairs))

    def _is_withheld(self, edit: Edit, life: Life) -> bool:
        if life.path not in self._shown.pages:
            return life in self._out_of_sight
        return self._was_hidden(edit.after if edit.after.blob else edit.before, edit.commit)

    def _step(self, edit: Edit, life: Life) -> Step | None:
        """None if there is nothing to tell: a removed page has only its removal."""
        before, after = self._states(edit)
        if life.path not in self._shown.pages:
            within = [each for each in life.edits if self._whole.owns(each.before.path)]
            has_left = [edit] == within[-1:] and not after
            return self._removal(edit, before) if before and has_left else None
        if after is None:
            return None
        if before is None:
            return Step(edit.commit, life.path, None, after)
        rewording = self._versions.rewording(edit)
        today = self._shown.pages[life.path].headings
        return Step(
            commit=edit.commit,
            path=life.path,
            before=before,
            after=after,
            moved_from=edit.before.path if edit.before.path != edit.after.path else "",
            rewording=rewording._replace(headings=()),
            headings=tuple(heading for heading in today if heading.text in rewording.headings),
        )

    def _removal(self, edit: Edit, before: PageState) -> Step:
        path, statement = edit.before.path, self._versions.statement(edit.before)
        assert statement
        title = statement.title if statement.has_plain_title else stem(path)
        return Step(edit.commit, path, before, None, title=title)

    def _states(self, edit: Edit) -> Iterator[PageState | None]:
        for version in (edit.before, edit.after):
            if version.blob and self._was_shown(version, edit.commit):
                statement = self._versions.statement(version)
                assert statement
                stage = self._whole.place(version.path).stage
                yield PageState(statement.status, statement.state, stage)
            else:
                yield None

    def _was_shown(self, version: Version, commit: Commit) -> bool:
        return self._whole.owns(version.path) and not self._was_hidden(version, commit)

    def _was_hidden(self, version: Version, commit: Commit) -> bool:
        rules = (rule for rule in self._rules if commit.generation <= rule.until)
        if self._is_hidden_place(version.path) or any(_covers(r, version.path) for r in rules):
            return True
        return self._says_it_is_private(version)

    def _says_it_is_private(self, version: Version) -> bool:
        """Or may do so."""
        statement = self._versions.statement(version)
        return statement is None or level_of(statement.privacy) < self._least

    def _is_hidden_place_now(self, path: str) -> bool:
        is_put_away = is_hidden(self._whole.relative(path)) or path in self._ignored
        return is_put_away or path in self._hidden

    @cached_property
    def _ignored(self) -> set[str]:
        """Of the paths that pages have left. A personal exclude shows only as a file on disk."""
        tree = self._whole.tree
        left = {path for life in self._lives for path in life.paths} - tree.files
        return tree.ignored(left) | {path for path in left if (tree.root / path).is_file()}

    @cached_property
    def _out_of_sight(self) -> set[Life]:
        """The pages that are withheld today, and those that may have been when they went."""
        absent = (life for life in self._lives if life.path not in self._shown.pages)
        return {life for life in absent if not self._went_openly(life)}

    def _went_openly(self, life: Life) -> bool:
        # Which config held when is unclear where branches meet, so here every one counts.
        rules = [rule for rule in self._rules if rule.matches]
        for path in life.paths:
            if self._is_hidden_place(path) or any(_covers(rule, path) for rule in rules):
                return False
        return not self._was_hidden(life.last, life.edits[-1].commit)

    @cached_property
    def _rules(self) -> list[_OldPatterns]:
        configs = [life for life in self._everything if posixpath.basename(life.path) == CONFIG]
        ended = [(edit.before, edit.commit) for life in configs for edit in life.edits]
        changed = self._whole.tree.changed
        ended += [(life.last, UNCOMMITTED) for life in configs if life.path in changed]
        return [self._rule(version, until) for version, until in ended]

    def _rule(self, version: Version, until: Commit) -> _OldPatterns:
        folder, text = re.sub(r"[^/]*$", "", version.path), self._code.versions.text(version)
        if text is None:
            return _OldPatterns(folder, None, until.generation)
        config = read_config(version.path, text)
        if any(problem.may_withhold for problem in config.problems):
            return _OldPatterns(folder, None, until.generation)
        patterns = config.texts("memory.withhold")
        return _OldPatterns(folder, pattern_matcher(patterns, folder), until.generation)

    def _telling(self, latest: list[tuple[Edit, Life]]) -> set[str]:
        """The names of all that is hidden or was, and each word that only those names have."""
        whole, configs = self._whole, self._whole.once(Visibility).configs
        names = {*self._hidden.titles, *self._hidden.file_names}
        names.update(pattern for config in configs for pattern in config.texts("memory.withhold"))
        versions = {life.last for life in self._out_of_sight}
        for edit, _ in latest:
            versions.update(self._hidden_sides(edit))
        for version in versions:
            statement = self._versions.statement(version)
            names.update([stem(version.path), statement.title if statement else ""])
        folders = {whole.relative(version.path).rpartition("/")[0] for version in versions}
        said = (f"{page.path} {page.title} {page.description}" for page in self._shown.pages.all())
        rare = set(_plain(" ".join(names | folders)).split()) - set(_plain(" ".join(said)).split())
        return {*filter(None, map(_plain, names)), *(word for word in rare if len(word) > 2)}

    def _hidden_sides(self, edit: Edit) -> list[Version]:
        return [side for side in (edit.before, edit.after) if self._was_hidden(side, edit.commit)]


def _latest(pairs: list[tuple[Edit, Life]]) -> list[tuple[Edit, Life]]:
    """Whole days."""
    kept: list[tuple[Edit, Life]] = []
    for _, of_day in groupby(pairs, lambda pair: pair[0].commit.day):
        if len(kept) >= MOST_EDITS:
            break
        kept.extend(of_day)
    return kept


def _covers(rule: _OldPatterns, path: str) -> bool:
    """`kb_root` may have put the pages in any folder below the config's."""
    if not path.startswith(rule.folder):
        return False
    parts = path.removeprefix(rule.folder).split("/")
    tails = ("/".join(parts[first:]) for first in range(len(parts)))
    return rule.matches is None or any(map(rule.matches, tails))


def _plain(text: str) -> str:
    return words(fold(text))


def _holds(text: str, names: set[str]) -> bool:
    plain = _plain(text)
    return any(name in plain for name in names)
