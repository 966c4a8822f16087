"""Ways to a page from what the reader has in hand: an error, a word or a tag."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple
from urllib.parse import quote

from mem.base.trees import fold
from mem.kb.glossary import Term, terms
from mem.kb.layout import stem
from mem.kb.page import Page
from mem.kb.tasks import is_open
from mem.markdown.fields import as_texts
from mem.site.catalog import VIEWS, WebPage
from mem.site.views.cards import Card, Cards, current_first, shorten
from mem.site.views.paging import RowGroup, anchor, paged, summarised


class Problem(NamedTuple):
    card: Card
    symptom: str
    solution: str


class Definition(NamedTuple):
    name: str
    meaning: str
    href: str


def symptoms(cards: Cards) -> Iterator[WebPage]:
    groups: dict[str, list[Problem]] = {"Still happens": [], "Closed": [], "No status": []}
    for page in cards.of_kind("troubleshooting"):
        solution = cards.opening(page, "solution")
        said = shorten(solution.text, 160) if solution and solution.kind != "code" else ""
        groups[_state(page)].append(Problem(cards.of(page), _symptom(cards, page), solution=said))
    for problems in groups.values():
        problems.sort(key=lambda problem: fold(problem.symptom or problem.card.title).lstrip("`"))
    return paged("symptoms", "Symptoms", [RowGroup(*group) for group in groups.items()])


def _state(page: Page) -> str:
    if not is_open(page):
        return "Closed"
    return "Still happens" if page.status.state == "open" or page.stage else "No status"


def _symptom(cards: Cards, page: Page) -> str:
    data = cards.kb.pages.document(page.path).frontmatter.data
    stated = as_texts(data.get("symptoms") or data.get("symptom"))
    block = cards.opening(page, "symptom")
    if block and block.kind != "code":
        return shorten(block.text)
    if block and not stated:  # else the code is more often the faulty source than an error
        return shorten(block.text) if "`" in block.text else f"`{shorten(block.text)}`"
    others = stated or page.fields.get("queries")
    return shorten(others[0] if others else page.description)


def glossary(cards: Cards) -> Iterator[WebPage]:
    pages = [page for page in cards.pages if _is_glossary(page) and not page.is_retired]
    found = (_definition(cards.of(page), term) for page in pages for term in terms(cards.kb, page))
    entries = sorted((e for e in found if e.name), key=lambda e: (_letter(e), fold(e.name)))
    letters = [RowGroup(letter, list(rows)) for letter, rows in groupby(entries, _letter)]
    return paged("glossary", "Glossary", letters)


def _is_glossary(page: Page) -> bool:
    return page.kind == "glossary" or fold(stem(page.path)) == "glossary"


def _definition(card: Card, term: Term) -> Definition:
    href = f"{card.href}#{quote(term.anchor)}" if term.anchor else card.href
    return Definition(shorten(term.name, 100), shorten(term.meaning, 400), href)


def _letter(entry: Definition) -> str:
    first = entry.name[0].upper()
    return first if first.isupper() else "#"


def tag_name(tag: str) -> str:
    return shorten(tag, 80).lower()


def tag_url(tag: str) -> str:
    """From the site's root."""
    return f"{VIEWS}/tags.html#{anchor(tag_name(tag))}"


def tags(cards: Cards) -> Iterator[WebPage]:
    tagged: dict[str, list[Card]] = defaultdict(list)
    for page in current_first(list(cards.catalog.pages.values())):
        for name in {tag_name(tag) for tag in page.fields.get("tags", ())}:
            tagged[name].append(cards.of(page))
    return summarised("tags", "Tags", [RowGroup(name, tagged[name]) for name in sorted(tagged)])
