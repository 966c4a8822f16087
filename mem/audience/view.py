"""A knowledge base as one audience may see it.

The text is redacted before anything is derived from it. So no title, field, snippet, search index
or web page can tell what the text does not, and whoever holds a view has nothing to remember.
"""

import os
import re
from enum import IntEnum
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mem.audience.cut import Cut, Offsets
from mem.audience.redacted_tree import RedactedTree
from mem.base.digests import digest
from mem.base.git import SUBMODULE, SYMLINK, Commit
from mem.base.secrets import mask
from mem.base.trees import is_hidden
from mem.drift.claims import Claims
from mem.drift.evidence import Evidence
from mem.kb import tasks
from mem.kb.config import Config
from mem.kb.knowledge_base import KnowledgeBase
from mem.kb.layout import Place
from mem.kb.page import Page
from mem.kb.supersession import Succession
from mem.kb.visibility import Level, Visibility
from mem.lint.finding import Finding, Related
from mem.lint.report import Report, Selection
from mem.markdown.document import Heading, Span
from mem.markdown.text import WITHHELD, line_number

if TYPE_CHECKING:
    from mem.audience.chronicle import Chronicle
    from mem.drift.upkeep.checking import Unchecked


class Audience(IntEnum):
    """Each stands for the least level of the pages that it sees. Nobody sees a secret."""

    OWNER = Level.WITHHELD  # a person who asks for everything
    PUBLIC = Level.HUMAN_ONLY  # the site's readers
    AGENTS = Level.SERVED


class View(KnowledgeBase):
    def __init__(self, whole: KnowledgeBase, audience: Audience = Audience.AGENTS) -> None:
        if audience is Audience.PUBLIC:  # a site holds only the knowledge base
            whole = whole.own()
        self.audience = audience
        self._whole = whole
        self._visibility = whole.once(Visibility)
        if audience is not Audience.OWNER and (error := self._visibility.broken):
            raise error
        hidden, cuts = whole.memo.of(_survey, whole, self._visibility, audience, slot=audience.name)
        self._hidden = set(hidden)
        self._cuts = {path: [Cut(*cut) for cut in cuts[path]] for path in cuts}
        self._offsets = {path: Offsets(cuts) for path, cuts in self._cuts.items()}
        tree = RedactedTree(whole.tree, self._hides, self._cuts)
        super().__init__(whole.home, tree, whole.cache, _masked_config(whole.config, audience))
        self.is_mem, self.memo, self.reader = whole.is_mem, whole.memo, whole.reader
        self.scope, self.publications = whole.scope, whole.publications
        self.evidence = self._made[Evidence] = whole.once(Evidence)
        self.claims = self.once(Claims)
        digests = {
            path: digest(f"{whole.pages.digest(path)} {cuts}")
            for path, cuts in self._cuts.items()
            if path in whole.pages
        }
        self.pages = whole.pages.over(tree, whole.reader, self._hidden, digests)
        self.pages.find_replaced = lambda: whole.pages.replaced

    @property
    def key(self) -> str | None:
        whole = self._whole.key
        return whole and digest(f"{whole} {self._visibility.key} {self.audience}")

    def place(self, path: str) -> Place:
        return self._whole.place(path)

    def owns(self, path: str) -> bool:
        return self._whole.owns(path)

    def reopened(self) -> "View":
        return View(self._whole.reopened(), self.audience)

    def _hides(self, path: str) -> bool:
        if self.audience is Audience.OWNER:
            return False
        return path in self._hidden or self._visibility.withholds_place(path)

    @property
    def withheld(self) -> list[Page]:
        """The pages that are left out, with only their paths and why one cannot be read."""
        pages = (self._whole.pages[path] for path in self._whole.pages if path in self._hidden)
        return [self.blank(page.path)._replace(unreadable=page.unreadable) for page in pages]

    def location(self, path: str) -> Path | None:
        """Where a file that is not text lies, if neither it nor a symlink's target is hidden."""
        real = self.path_of(os.path.realpath(self.tree.root / path))
        for end in (path, real):
            if end not in self.tree.files or is_hidden(self.relative(end)):
                return None
        return self.tree.root / real

    def attachment(self, path: str) -> Path | bytes | None:
        """Such a file if it is readable, or its content if a sparse checkout leaves it out."""
        file = self.location(path)
        if file is None:
            return None
        if file.is_file():
            return file if os.access(file, os.R_OK) else None
        real, repository = self.path_of(file), self.tree.repository
        if real not in self.tree.outside:
            return None
        assert repository
        mode, blob = self.tree.tracked[real]
        # Off the disk, `location` has not followed a symlink, which may lead to something hidden.
        return None if mode in (SYMLINK, SUBMODULE) else repository.content(blob)

    def told(self, text: str, stand_in: str = "a withheld page") -> str:
        """A message that may name any page. Messages give whole paths, so those are what goes."""

        def unnamed(found: re.Match[str]) -> str:
            # `docs/notes.md` ends like a withheld `notes.md`, but is another page.
            return found[0] if found[0] in self.pages else f"{found['folder'] or ''}{stand_in}"

        for path in sorted(self._hidden, key=len, reverse=True):
            if path in text:
                text = re.sub(
                    rf"(?<![\w./-])(?P<folder>[\w./-]*/)?{re.escape(path)}", unnamed, text
                )
        return mask(text)

    # A hidden page still blocks a task, and still replaces a page. Only its name is left out.

    def succession(self, page: Page) -> Succession:
        return Succession(*map(self._unnamed, self._whole.succession(page)))

    def parents(self, task: Page) -> list[str]:
        return self._unnamed(self._whole.links.related(self._whole.pages[task.path], "parent"))

    def blockers(self, task: Page) -> list[str]:
        """A blocker that is no page is given in the task's words, if those are shown here."""
        shown = tasks.stated_blockers(self.pages[task.path]) if task.path in self.pages else []
        found = tasks.blockers(self._whole, self._whole.pages[task.path])
        return [each if each in self.pages or each in shown else WITHHELD for each in found]

    def is_ready(self, task: Page) -> bool:
        return tasks.is_ready(self._whole, self._whole.pages[task.path])

    def changed_passages(self, page: Page, since: Commit | None = None) -> "list[Unchecked]":
        """Those whose code changed after they were checked, or else after that commit.

        Only the whole text has a history. What comes back has the redacted text's words and spans.
        """
        whole = self._whole.pages.read(page.path)
        claims = self._whole.once(Claims).throughout(whole) or self._whole.once(Claims).of(whole)
        checking = self.evidence.checking(whole, self._whole.pages.text(page.path), claims)
        if checking is None:
            return []
        found = checking.changed_since(since) if since else checking.unchecked()
        offsets, text = self._offsets.get(page.path, Offsets([])), self.pages.text(page.path)
        shown = []
        for each in found:
            passage, topic = each.passage, each.topic
            is_cut = offsets.is_cut(topic.span) or offsets.is_cut_whole(passage.span)
            if not is_cut and not self._hides(topic.path):
                span = Span(*map(offsets.in_redacted, passage.span))
                passage = passage._replace(span=span, text=text[span.start : span.end])
                shown.append(each._replace(passage=passage))
        return shown

    def chronicle(self) -> "Chronicle":
        """The pages' past. Only for a knowledge base in git."""
        from mem.audience.chronicle import Chronicle  # late: it needs the parsers

        return Chronicle(self._whole, self, Level(self.audience))

    def whole_heading(self, page: Page, heading: Heading) -> Heading:
        """The same heading in the real file."""
        start = self._offsets.get(page.path, Offsets([])).in_whole(heading.start)
        headings = self._whole.pages.read(page.path).headings
        return min(headings, key=lambda each: abs(each.start - start))

    def is_served(self, path: str) -> bool:
        """Whether this audience may know of a file that is none of the pages."""
        return self._visibility.of(path) >= Level(self.audience)

    def _unnamed(self, paths: list[str]) -> list[str]:
        return [WITHHELD if path in self._hidden else path for path in paths]

    def line(self, path: str, offset: int) -> int:
        """The line of the real file on which an offset in the redacted text stands."""
        if path in self._offsets:
            offset = self._offsets[path].in_whole(offset)
        return line_number(self._whole.pages.text(path), offset)

    def lint(self, selection: Selection) -> Report:
        """Findings that tell of something hidden are only counted. Lines are the real file's."""
        from mem.lint.engine import lint  # late: loading the rules costs more than a search

        report = lint(self._whole, selection)
        shown = [self._placed(finding) for finding in report.findings if not self.tells(finding)]
        pages = report.pages - (0 if selection.paths else len(self.withheld))
        withheld = len(report.findings) - len(shown)
        return report._replace(findings=shown, pages=pages, withheld=withheld)

    def tells(self, finding: Finding) -> bool:
        """Whether the finding names or repeats something hidden."""
        if any(map(self.tells, finding.repeats)):
            return True
        if submodule := self._visibility.submodule_at(finding.path):
            return self._tells_in(*submodule, finding._replace(repeats=()))
        for path, span, _ in (Related(finding.path, finding.span), *finding.related):
            if self._hides(path):
                return True
            if path in self._offsets and self._offsets[path].is_cut(span):
                return True
        # Masking knows a secret by its shape, which it loses in an anchor.
        return any(
            span.overlaps(Span(*secret[:2]))
            for path, span, _ in finding.related
            if path in self._cuts
            for secret in self._whole.pages.read(path).secrets
        )

    def _tells_in(self, prefix: str, submodule: KnowledgeBase, finding: Finding) -> bool:
        if self.audience is Audience.OWNER:
            return False
        if submodule.once(Visibility).broken:
            return finding.rule != "bad-config"
        related = tuple(r._replace(path=r.path.removeprefix(prefix)) for r in finding.related)
        inner = finding._replace(path=finding.path.removeprefix(prefix), related=related)
        return self._hides(finding.path) or submodule.once(View).tells(inner)

    def _placed(self, finding: Finding) -> Finding:
        """With its spans in the redacted text."""
        if finding.path not in self._offsets:
            return finding
        return finding._replace(
            span=Span(*map(self._offsets[finding.path].in_redacted, finding.span)),
            repeats=tuple(map(self._placed, finding.repeats)),
        )


def unquoted(kb: KnowledgeBase, report: Report) -> Report:
    """For whoever must mend the findings: each keeps its place and rule, but no hidden words."""

    def tells(finding: Finding) -> bool:
        if kb.once(Visibility).broken:  # it is unknown what to withhold, so only that is quoted
            return finding.rule != "bad-config"
        return kb.once(View).tells(finding)

    def shown(finding: Finding) -> Finding:
        return finding.without_details() if finding.subject and tells(finding) else finding

    return report._replace(findings=list(map(shown, report.findings)))


def _survey(kb: KnowledgeBase, visibility: Visibility, audience: Audience) -> Any:
    from mem.audience.survey import survey  # late: it needs the parsers

    return survey(kb, Level(audience))


def _masked_config(config: Config, audience: Audience) -> Config:
    def masked(key: str, value: Any) -> Any:
        if isinstance(value, dict):
            return {mask(inner): masked(inner, item) for inner, item in value.items()}
        if key == "withhold" and audience is not Audience.OWNER:
            return None
        if isinstance(value, list):
            return [masked(key, item) for item in value]
        return mask(f"{key}: {value}").removeprefix(f"{key}: ") if isinstance(value, str) else value

    return Config(config.path, masked("", config.stated), config.starts, config.problems)
