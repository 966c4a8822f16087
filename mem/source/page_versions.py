"""What a page said of itself at an earlier commit, and what an edit did to its words."""

import re
from collections import Counter, defaultdict
from contextlib import suppress
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from mem.base.digests import digest
from mem.base.errors import Unreadable
from mem.base.patterns import regex
from mem.base.secrets import mask
from mem.kb.distill import title_and_description
from mem.kb.knowledge_base import KnowledgeBase
from mem.kb.privacy import read_privacy
from mem.kb.replacements import Replacements
from mem.kb.statuses import read_status
from mem.markdown.document import Block, Document
from mem.markdown.fields import read_fields
from mem.markdown.parser import parse
from mem.markdown.text import line_bounds, spliced
from mem.source.versions import Edit, Version, Versions

# Lines that tools keep up, or that are reported as a change of status.
_BOOKKEEPING = ("status", "date", "updated", "verified", "closed")
# A link, a comment or a template's tag. Any of them may hold words that no reader was shown.
_MARKUP = regex(r"[\[<{]|%%|://")
_TAG = regex(r"(?s)<!--.*?-->|<[^<>]*>")


class Statement(NamedTuple):
    """What one version of a page says of itself."""

    title: str
    has_plain_title: bool  # with no link, comment or secret in it
    privacy: str
    status: str  # its name; empty if unknown
    state: str


class Rewording(NamedTuple):
    """Layout, link targets, comments and the frontmatter's fields are not among a page's words."""

    added: int = 0
    removed: int = 0
    headings: tuple[str, ...] = ()  # of the sections that gained or lost words
    key: str = ""  # the same for edits that exchange the same words


class PageVersions:
    def __init__(self, kb: KnowledgeBase, versions: Versions) -> None:
        self._kb = kb
        self._versions = versions
        self._statements: dict[Version, Statement | None] = {}
        self._file = lru_cache(maxsize=512)(self._read)

    def statement(self, version: Version) -> Statement | None:
        """None if it cannot be read, or may have been a symlink."""
        if version not in self._statements:
            self._statements[version] = self._statement(version)
        return self._statements[version]

    def _statement(self, version: Version) -> Statement | None:
        kb, path = self._kb, version.path
        if not version.blob:
            return Statement(title="", has_plain_title=True, privacy="", status="", state="")
        if path in kb.pages and version == self._versions.now(path):  # spares reading it again
            page = kb.pages.as_written(path)
            return Statement(
                page.title, False, page.privacy.value, page.status.name, page.status.state
            )
        if file := self._file(version):
            with suppress(Unreadable):
                return Statement(*kb.memo.each(_statement, [file])[0])
        return None

    def rewording(self, edit: Edit) -> Rewording:
        if edit.before.blob == edit.after.blob:
            return Rewording()
        before, after = self._file(edit.before), self._file(edit.after)
        if before and after:
            with suppress(Unreadable):
                return self._kb.memo.each(_rewording, [_Pair(before, after)], restore=_restored)[0]
        return Rewording()

    def _read(self, version: Version) -> "_OldFile | None":
        text = self._versions.text(version)
        if text is None or re.fullmatch(r"\S+", text):
            return None
        return _OldFile(self._kb, version, text)


class _OldFile:
    """The subject of work whose result is kept."""

    def __init__(self, kb: KnowledgeBase, version: Version, text: str) -> None:
        self.path = f"{version.blob} {version.path}"
        self.key = kb.reader.key
        self.name, self.text, self.reader = version.path, text, kb.reader

    @cached_property
    def document(self) -> Document:
        return parse(self.text, self.reader.dialect(self.name))

    @cached_property
    def sections(self) -> dict[str, Counter[str]]:
        """The words under each heading."""
        document = self.document
        fields = (read_fields(document).get(name) for name in _BOOKKEEPING)
        stated = [field for field in fields if field and field.style != "frontmatter"]
        if stated:
            lines = ((*line_bounds(self.text, field.start, field.end), "") for field in stated)
            document = parse(spliced(self.text, lines), self.reader.dialect(self.name))
        is_index = self.reader.place(self.name).role == "index"
        linking = {document.block_at(link.start) for link in document.links} if is_index else ()
        sections: dict[str, Counter[str]] = defaultdict(Counter)
        heading = ""
        for block in document.blocks:
            if block.kind == "heading":
                heading = block.text
            if not (is_index and (block in linking or block.kind in ("heading", "header"))):
                sections[heading].update(_words(block))
        sections[""].update(str(document.frontmatter.data.get("title", "")).split())
        return sections


class _Pair:
    def __init__(self, before: _OldFile, after: _OldFile) -> None:
        self.before, self.after = before, after
        self.path, self.key = f"{before.path} {after.path}", after.key


def _words(block: Block) -> list[str]:
    if block.kind == "code":
        return block.text.split()
    return re.findall(r"\w+", _TAG.sub(" ", block.text) if block.kind == "html" else block.text)


def _statement(file: _OldFile) -> Statement:
    document = file.document
    status = read_status(read_fields(document).get("status"), file.text, file.reader.statuses)
    if not status.text:
        status = Replacements(document, status).banner
    title, _ = title_and_description(document, file.name)
    heading = "".join(file.text[slice(*document.span_of(h))] for h in document.headings[:1])
    # Masking knows a secret by its shape, which it may lose as the title is parsed.
    head = file.text[: document.frontmatter.end] + heading
    is_plain = not _MARKUP.search(title + heading) and mask(head) == head
    return Statement(title, is_plain, read_privacy(document).value, status.name, status.state)


def _rewording(pair: _Pair) -> Rewording:
    old, new = pair.before.sections, pair.after.sections
    was, now = (sum(sections.values(), Counter[str]()) for sections in (old, new))
    added, removed = now - was, was - now
    if not (added or removed):
        return Rewording()
    headings = tuple(heading for heading in new if new[heading] != old.get(heading))
    key = digest(repr((sorted(added), sorted(removed))))
    return Rewording(added.total(), removed.total(), headings, key)


def _restored(values: list[Any]) -> Rewording:
    added, removed, headings, key = values
    return Rewording(added, removed, tuple(headings), key)
