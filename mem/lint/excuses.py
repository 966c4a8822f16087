"""Signs that a dead link, outside any knowledge base, is no slip that its author would mend."""

import posixpath
import re
from collections import Counter, defaultdict

from mem.base.patterns import regex
from mem.dialects.publication import text_of
from mem.drift.evidence import Evidence
from mem.kb.knowledge_base import KnowledgeBase
from mem.kb.page import Page
from mem.kb.similarity import share_found_in
from mem.markdown.document import Document, Link
from mem.markdown.text import line_bounds

# Its pages are copied somewhere else before anybody reads them.
_SCAFFOLD = regex(r"(?i)(?:^|/)(?:[\w.-]*templates?|skeletons?|scaffolds?|[^/]*\{\{[^/]*)/")
_STILL_TO_COME = regex(
    r"""\b(?: coming\ soon | not\ yet\ (?:exist|written|created|available) | not\ exist\ yet
            | (?:to|will)\ be\ (?:added|written|created) | (?:are|is\ a)\ placeholders?
            | (?:if|when|once)\ (?:it\ )?(?:exists|present|available|created) )\b
      | \((?:planned|todo|tbd|wip|future)\)""",
    re.IGNORECASE | re.VERBOSE,
)
_CLOSING_FENCE = regex(r"`{3,}[ \t\r]*(?:\n[ \t\r]*\n|\n?\Z)")  # no language, and then a gap
_LICENCE = regex(r"(?:^|/)(?:LICEN[CS]E|COPYING)(?:\.txt|\.md)?$")
_MOST_ORIGINALS, _MOST_HEADINGS = 5, 300
_COPIED = 0.6  # of a page's text, for it to be a copy or an excerpt
_MANY, _NEARLY_ALL = 4, 0.8


class Excuses:
    def __init__(self, kb: KnowledgeBase) -> None:
        self._kb = kb
        self._working: dict[str, list[str]] = defaultdict(list)
        self._shares: dict[tuple[str, str], float] = {}
        self._foreign: dict[str, bool] = {}
        for page in kb.pages.all():
            for link, target in kb.links.of(page):
                if target.state == "found" and link.form != "code":
                    self._working[link.target].append(page.path)

    def cover(self, page: Page, link: Link) -> bool:
        document = self._kb.pages.document(page.path)
        return (
            bool(_SCAFFOLD.search(page.path))
            or _is_unused(document, link)
            or _is_announced(document, link)
            or _is_spilt_from_example(document, link)
            or page.path.startswith(self._kb.once(_borrowed_folders))
            or self._works_in_original(page, link)
            or (not link.target.startswith("#") and self._is_foreign(page))
        )

    def _works_in_original(self, page: Page, link: Link) -> bool:
        others = [path for path in self._working.get(link.target, ()) if path != page.path]
        for other in list(dict.fromkeys(others))[:_MOST_ORIGINALS]:
            if (page.path, other) not in self._shares:
                copy, original = map(self._kb.pages.text, (page.path, other))
                self._shares[page.path, other] = share_found_in(copy, original)
            if self._shares[page.path, other] >= _COPIED:
                return True
        return False

    def _is_foreign(self, page: Page) -> bool:
        """Nearly all that it links to was never here, as in a saved copy of another's manual."""
        if page.path not in self._foreign:
            kb = self._kb
            linked = {
                target.path
                for link, target in kb.links.of(page)
                if target.state != "external" and target.path != page.path and link.form != "code"
            }
            names = kb.once(_file_names)
            strangers = [
                path
                for path in linked
                if path not in kb.tree
                and not kb.once(Evidence).paths.fate(path)
                and path.rpartition("/")[2] not in names
            ]
            self._foreign[page.path] = len(strangers) >= max(_MANY, _NEARLY_ALL * len(linked))
        return self._foreign[page.path]


def pages_published_elsewhere(kb: KnowledgeBase) -> set[str]:
    """Links to them have `#a-b` for `A_B` or `a.b`: a site with its own anchors shows them."""
    pages = set()
    for page in kb.pages.all():
        for _, target in kb.links.faults(page):
            if target.state == "no-anchor" and not kb.publications.of(target.path):
                headings = kb.pages.read(target.path).headings[:_MOST_HEADINGS]
                if any(_is_another_slug(target.anchor, heading.text) for heading in headings):
                    pages.add(target.path)
    # One such page may be a slip. Several show how their folder is read.
    folders = Counter(map(posixpath.dirname, pages))
    return pages | {path for path in kb.pages if folders[posixpath.dirname(path)] > 1}


def _is_another_slug(anchor: str, heading: str) -> bool:
    has_joined_words = re.search(r"[^\W_][_./][^\W_]", heading)
    return bool(has_joined_words) and anchor == "-".join(re.findall(r"[^\W_]+", heading.lower()))


def _borrowed_folders(kb: KnowledgeBase) -> tuple[str, ...]:
    """Those that were copied in: their licence is not the repository's."""
    # A site's page may have that name, and only quote the licence.
    paths = [p for p in kb.tree.files if _LICENCE.search(p) and not kb.publications.of(p)]
    licences = {path: text_of(kb.tree, path).split() for path in paths}
    own = [words for path, words in licences.items() if "/" not in path]
    borrowed = (path for path, words in licences.items() if own and words not in own)
    return tuple(f"{posixpath.dirname(path)}/" for path in borrowed)


def _file_names(kb: KnowledgeBase) -> set[str]:
    return {path.rpartition("/")[2] for path in kb.tree.files}


def _is_unused(document: Document, link: Link) -> bool:
    """No reader sees a definition that no link uses."""
    uses = sum(whole.text == link.target for whole in document.whole_links)
    definitions = sum(o.form == "definition" and o.target == link.target for o in document.links)
    return link.form == "definition" and uses <= definitions


def _is_spilt_from_example(document: Document, link: Link) -> bool:
    """The next fence was meant to close a block, which a fence within it has closed too early."""
    code = (b for b in document.blocks if b.kind == "code" and b.start > link.start)
    following = next(code, None)
    return following is not None and bool(_CLOSING_FENCE.match(document.text, following.start))


def _is_announced(document: Document, link: Link) -> bool:
    """Its line, or the opening of a section that holds it, says that the target may be missing."""
    texts = [document.text[slice(*line_bounds(document.text, link.start, link.end))]]
    for heading in document.headings:
        if heading.level > 1 and heading.start <= link.start < document.section_end(heading):
            opening = document.section_blocks(heading)[:1]
            texts += [heading.text, *(block.text for block in opening if block.kind == "paragraph")]
    return any(map(_STILL_TO_COME.search, texts))
