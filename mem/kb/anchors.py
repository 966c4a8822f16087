"""Which anchor of a page a link's fragment means."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from urllib.parse import unquote

from mem.base.patterns import regex
from mem.base.trees import fold, is_document
from mem.kb.page import Page
from mem.kb.publications import Publications
from mem.kb.store import PageStore
from mem.kb.target import Target
from mem.markdown.anchors import slug
from mem.markdown.document import Link
from mem.markdown.vocabulary import words

# Browsers and hosts give these a meaning on any page: `top`, `L12-L20`, `:~:text=word`.
_ALWAYS_THERE = regex(r"(?i)top|readme|L\d+(?:C\d+)?(?:-L?\d+(?:C\d+)?)?|:~:.*|[!/].*")
_MOST_INCLUDES = 200


class AnchorFinder:
    def __init__(
        self, pages: PageStore, publications: Publications, resolve: Callable[[str, Link], Target]
    ) -> None:
        self._pages = pages
        self._publications = publications
        self._resolve = resolve
        self._headings: dict[str, set[str]] = {}
        self._spellings: dict[str, tuple[dict[str, str], bool]] = {}

    def is_heading(self, path: str, fragment: str) -> bool:
        """Whether it is a heading's anchor, letter for letter, as most are."""
        if path not in self._headings:
            self._headings[path] = {heading.anchor for heading in self._pages.read(path).headings}
        return fragment in self._headings[path]

    def find(self, source: str, target: Target, fragment: str, by_text: bool) -> Target:
        page = self._pages.read(target.path)
        if page.unreadable or self.is_heading(target.path, fragment):
            return target._replace(anchor=fragment)
        spellings, are_complete = self._anchors_of(page)
        # Browsers decode the fragment, and GitHub also tries it in lower case.
        wanted = fold(unquote(fragment)).partition("?")[0].removeprefix("user-content-")
        anchor = spellings.get(fragment, spellings.get(wanted))
        if anchor is None and (by_text or self._publications.vaults.of(source) is not None):
            fragment = unquote(fragment)
            same_words = (h.anchor for h in page.headings if words(h.text) == words(fragment))
            anchor = spellings.get(slug(fragment.strip())) or next(same_words, None)
        if anchor is None and self._publications.of(source) != self._publications.of(page.path):
            # From outside its site, a link leads to the page as GitHub shows it.
            anchor = next((h.anchor for h in page.headings if slug(h.text) == wanted), None)
        if anchor is not None:  # a block's id is no anchor on a site
            return target._replace(anchor="" if anchor.startswith("^") else anchor)
        if _ALWAYS_THERE.fullmatch(unquote(fragment)):
            return target
        if not self._publications.dialect_of(page.path).are_slugs_known:
            are_complete = are_complete and not _may_be_slug(wanted, page, spellings)
        state = "no-anchor" if are_complete else "unknown-anchor"
        return target._replace(state=state, anchor=unquote(fragment))

    def _anchors_of(self, page: Page) -> tuple[dict[str, str], bool]:
        """Each anchor as it is and in lower case, and whether those are all that the page has."""
        if page.path not in self._spellings:
            own_slug = self._publications.dialect_of(page.path).slug
            anchors, are_complete = [], True
            for part in self._with_included(page):
                are_complete = are_complete and part is not None and not part.has_unknown_anchors
                if part is not None:
                    anchors += [*part.ids, *(heading.anchor for heading in reversed(part.headings))]
                if part is not None and part is not page:
                    anchors += [own_slug(heading.text) for heading in part.headings]
            spellings = {fold(anchor): anchor for anchor in anchors}
            self._spellings[page.path] = spellings | {a: a for a in anchors}, are_complete
        return self._spellings[page.path]

    def _with_included(self, page: Page) -> Iterator[Page | None]:
        """The page and all that is pasted into it. None stands for what cannot be found."""
        queue = [page.path]
        for path in queue:
            part = self._pages.read(path)
            yield part
            for link in (link for link in part.links if link.form == "include"):
                included = self._resolve(path, link)
                if not included.exists or len(queue) > _MOST_INCLUDES:
                    yield None
                elif is_document(included.path) and included.path not in queue:
                    queue.append(included.path)


def _may_be_slug(fragment: str, page: Page, anchors: Iterable[str]) -> bool:
    """By rules that we do not know. They keep a heading's Latin letters, and may respell others."""
    stated = set(map(fold, page.ids))
    slugged = {_letters(anchor) for anchor in anchors if fold(anchor) not in stated}
    slugged |= {_letters(h.text) for h in page.headings if fold(h.anchor) not in stated}
    if _letters(fragment) in slugged:
        return True
    has_other_id = any(_letters(heading.text) == _letters(fragment) for heading in page.headings)
    return not has_other_id and not all(map(str.isascii, slugged))


def _letters(text: str) -> str:
    """Without what tools add or drop: `and` for `&`, an emoji's name, `id-` before a digit."""
    plain = re.sub(r"^id-(?=\d)|\band\b|:\w+:", "", unicodedata.normalize("NFKD", text).lower())
    return "".join(filter(str.isalpha, plain))
