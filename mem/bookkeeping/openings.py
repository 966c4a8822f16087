"""What history says of the openings of pages, and of when each index line was written."""

import posixpath
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from itertools import compress, takewhile
from urllib.parse import unquote

from mem.base.digests import digest
from mem.base.errors import Unreadable
from mem.base.git import UNCOMMITTED, Commit
from mem.base.git.joins import Join
from mem.base.patterns import regex
from mem.bookkeeping.index_lines import Line, Opening, opening_of
from mem.bookkeeping.merges import Merges
from mem.drift.evidence import Evidence
from mem.kb.knowledge_base import KnowledgeBase
from mem.kb.layout import stem
from mem.kb.links import join
from mem.kb.page import Page
from mem.kb.visibility import Level, level_of
from mem.markdown.dialect import Dialect
from mem.source.versions import Edit, Version

# The digests of the wordings that an edit brought, and each new link with the one that it replaced.
_Changes = tuple[list[str], list[tuple[str, str]]]
# Up to the first blank line below those that may state a title
_TOP = regex(r"(?:.*\n){30}(?:.+\n)*+(?=\n)")


class _Blobs:
    """Some versions of one file, as the subject of work whose result is kept."""

    def __init__(self, *versions: Version) -> None:
        self.versions = versions
        self.path = " ".join([versions[-1].path, *(version.blob for version in versions)])
        self.key = ""


class _OldTexts:
    def __init__(self, kb: KnowledgeBase) -> None:
        self._kb = kb
        self.dialect = kb.reader.dialect

    @property
    def key(self) -> str | None:
        return None if self._kb.tree.gaps else self._kb.reader.key

    def text(self, version: Version) -> str:
        code = self._kb.once(Evidence).code
        return (code and code.versions.text(version)) or ""


class Openings:
    """Of the pages that one index lists."""

    def __init__(self, kb: KnowledgeBase, index: str) -> None:
        self._kb = kb
        self._index = index
        self._evidence = kb.once(Evidence)
        self._texts = _OldTexts(kb)
        self._histories: dict[str, list[Edit]] = {}
        self._changes: dict[Edit, _Changes] = {}
        self.is_mem = kb.is_mem

    @property
    def key(self) -> str | None:
        tree = self._kb.tree
        # What the source says has no part in it, and each line's key covers its own page.
        history = tree.key_however_staged(except_content_of=tree.changed)
        return history and f"{history} {self._kb.reader.key} {digest(repr(self._replays))}"

    @cached_property
    def _replays(self) -> list[Join]:
        """Those after which no commit shows a line as it was written. Oldest first."""
        joins = (meeting.join for meeting in self._kb.once(Merges).latest_first()[::-1])
        return [join for join in joins if not (join.is_merge and join.result)]

    def former(self, path: str, line: Line) -> set[Opening]:
        """In any commit, staged, or on the branch that is being merged.

        That of a withheld version is also its file's name, which is looked into if `line` has it.
        """
        tree, versions = self._kb.tree, set[Version]()
        for commit, before, after in self._history_of(path):
            versions |= {before} if commit == UNCOMMITTED else {before, after}
        versions = {version for version in versions if version.blob}
        if path in tree.status.staged and path in tree.tracked:
            versions.add(Version(path, tree.tracked[path].blob))
        if path in tree.changed:
            versions.update(self._kb.once(Merges).incoming_versions(path))
        elif len(versions) == 1:  # which is the present one
            return set()
        known = [version for version in versions if version.blob]
        named = [_Blobs(version) for version in known if line.names(_by_name(version))]
        withheld = compress(named, self._kb.memo.each(_was_withheld, named, self._texts))
        return {*self._openings(known), *(_by_name(each.versions[0]) for each in withheld)}

    def _edits_of(self, path: str) -> list[Edit]:
        history = self._evidence.history
        return list(history.edits_of(path)) if history else []

    def _history_of(self, path: str) -> list[Edit]:
        """Git misses a move if much of the page changed with it. Its line's link does not."""
        if path not in self._histories:
            edits, seen, name = [], set(), path
            while name and name not in seen:
                seen.add(name)
                own = self._edits_of(name)
                edits += own
                first, name = (own[-1].commit, own[-1].after.path) if own else (UNCOMMITTED, name)
                name = self._listed_before(first, name) or self._listed_before(UNCOMMITTED, name)
            self._histories[path] = edits
        return self._histories[path]

    def _listed_before(self, commit: Commit, path: str) -> str:
        """The path that the page's line had, if that commit changed only its link."""
        if not (edit := self._index_edits.get(commit)):
            return ""
        moves = dict(self._changes_of(edit)[1])
        name = next(filter(None, map(moves.get, self._spellings(path))), "")
        candidates = (join(posixpath.dirname(self._index), name), f"{self._kb.prefix}{name}.md")
        return next((p for p in candidates if name and self._evidence.paths.gone_exactly(p)), "")

    def _spellings(self, path: str) -> tuple[str, str]:
        relative = posixpath.relpath(f"/{path}", posixpath.dirname(f"/{self._index}"))
        return relative, self._kb.relative(path).removesuffix(".md")

    @cached_property
    def _index_edits(self) -> dict[Commit, Edit]:
        """Oldest first."""
        return {edit.commit: edit for edit in self._edits_of(self._index)[::-1] if edit.after.blob}

    def _changes_of(self, edit: Edit) -> _Changes:
        if edit not in self._changes:
            subject = _Blobs(edit.before, edit.after)
            [self._changes[edit]] = self._kb.memo.each(_changed_lines, [subject], self._texts)
        return self._changes[edit]

    def _openings(self, versions: Iterable[Version]) -> Iterator[Opening]:
        subjects = [_Blobs(version) for version in versions]
        for found in self._kb.memo.each(_openings_in, subjects, self._texts):
            yield from (Opening(*opening) for opening in found)

    def at_writing(self, line: Line, path: str) -> Opening | None:
        """The page's opening in the commit that brought the line. None if there is none."""
        commit = self._birth(line)
        return None if commit == UNCOMMITTED else self._at(commit.id, path)

    def on_its_branch(self, line: Line, path: str) -> Opening | None:
        """The page's opening as the line's author had it, if the line came from another branch."""
        merges = self._kb.once(Merges)
        for ours, theirs, *_ in self._replays:
            is_theirs = line.text in merges.text(theirs, self._index).splitlines()
            if is_theirs and line.text not in merges.text(ours, self._index).splitlines():
                return self._at(theirs, path)
        return None

    def arrived_under(self, line: Line, heading: str) -> bool:
        """Whether its page was first listed by this very line, under a heading that was there."""
        from mem.markdown.outline import LINK_PATH, outline  # late: it needs the parsers

        edit = self._index_edits.get(self._birth(line))
        if edit is None:
            return False
        before, after = (outline(self._texts.text(v), nested=False) for v in edit[1:])
        is_there = any((part.heading, part.text) == (heading, line.text) for part in after)
        link = LINK_PATH.findall(line.text)[:1]
        is_new = all(LINK_PATH.findall(part.text)[:1] != link for part in before)
        return is_there and is_new and any(part.heading == heading for part in before)

    def came_together(self, line: Line, page: Page) -> bool:
        """Whether one commit brought both the line and the page's present opening, or none has."""
        commit, repository = self._birth(line), self._kb.tree.repository
        if not (repository and repository.head):
            return True
        parent = repository.head if commit == UNCOMMITTED else f"{commit.id}^"
        return self._at(parent, page.path) != opening_of(page)

    def _at(self, revision: str, path: str) -> Opening | None:
        repository, code = self._kb.tree.repository, self._evidence.code
        assert repository and code
        for name in dict.fromkeys([path, *(edit.before.path for edit in self._history_of(path))]):
            if (data := repository.blob(revision, name)) is not None:
                return next(self._openings([code.versions.holding(name, data)]), None)
        return None

    def _birth(self, line: Line) -> Commit:
        from mem.markdown.outline import outline  # late: it needs the parsers

        first = outline(line.text, nested=False)[0]
        return self._births.get(digest(first.wording), UNCOMMITTED)

    @cached_property
    def _births(self) -> dict[str, Commit]:
        """The commit that last brought each wording. Moving a line or its page brings none."""
        edits = (edit for commit, edit in self._index_edits.items() if commit != UNCOMMITTED)
        return {wording: edit.commit for edit in edits for wording in self._changes_of(edit)[0]}


def _by_name(version: Version) -> Opening:
    return Opening(stem(version.path), "")


def _openings_in(blobs: _Blobs, texts: _OldTexts) -> list[Opening]:
    """One, or none if it cannot be read. Parsing whole pages would take ten times as long."""
    [version] = blobs.versions
    path, text, dialect = version.path, texts.text(version), texts.dialect(version.path)
    try:
        top = _TOP.match(text)
        opening, is_settled = _read_opening(top[0] if top else text, path, dialect)
        if top and not is_settled:
            opening, _ = _read_opening(text, path, dialect)
    except Unreadable:
        return []
    return [opening] if text else []


@lru_cache(maxsize=256)  # few edits reach the top of a page
def _read_opening(text: str, path: str, dialect: Dialect) -> tuple[Opening, bool]:
    """Also whether it holds whatever follows, such as the definition of a link in it."""
    from mem.kb.distill import title_and_description  # late: these need the parsers
    from mem.markdown.parser import parse

    document = parse(text, dialect)
    title, description = title_and_description(document, path)
    is_settled = bool(document.headings and description) and "[" not in title + description
    return Opening.of(title, description), is_settled


def _was_withheld(blobs: _Blobs, texts: _OldTexts) -> bool:
    from mem.kb.privacy import read_privacy  # late, as above
    from mem.markdown.parser import parse

    [version] = blobs.versions
    try:
        document = parse(texts.text(version), texts.dialect(version.path))
    except Unreadable:
        return False
    return level_of(read_privacy(document).value) < Level.SERVED


def _changed_lines(blobs: _Blobs, texts: _OldTexts) -> _Changes:
    from mem.markdown.outline import LINK_PATH, outline  # late, as above

    before, after = (
        {part.text: part for part in outline(text, nested=False)}
        for text in _without_common_ends(*map(texts.text, blobs.versions))
    )
    left, come = defaultdict[str, list[str]](list), defaultdict[str, list[str]](list)
    for links, own, other in ((left, before, after), (come, after, before)):
        for text in own.keys() - other.keys():
            link = LINK_PATH.search(text)
            links[own[text].wording].append(unquote(link[0]).lstrip("<") if link else "")
    moved = (each for each in come if len(come[each]) == len(left.get(each, ())) == 1)
    moves = sorted((posixpath.normpath(come[each][0]), left[each][0]) for each in moved)
    return sorted(map(digest, come.keys() - left.keys())), moves


def _without_common_ends(before: str, after: str) -> tuple[str, str]:
    """Most commits change a few lines of a long index. It is cut only where an item starts."""
    one, other = before.split("\n- "), after.split("\n- ")
    start = _agreeing(one, other)
    end = _agreeing(one[start:][::-1], other[start:][::-1])
    lead = "- " if start else ""
    one, other = one[start : len(one) - end], other[start : len(other) - end]
    return lead + "\n- ".join(one), lead + "\n- ".join(other)


def _agreeing(one: list[str], other: list[str]) -> int:
    """How many items at their starts are equal."""
    return sum(takewhile(bool, map(str.__eq__, one, other)))
