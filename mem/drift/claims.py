"""What each page claims about the code."""

from collections.abc import Iterable
from enum import StrEnum, auto
from typing import Any, NamedTuple

from mem.kb.knowledge_base import KnowledgeBase
from mem.kb.page import Page
from mem.kb.store import PageFile
from mem.markdown.document import Span


class Setting(StrEnum):
    """Where on its page a claim stands."""

    INLINE = auto()  # in backticks, or in the frontmatter
    FENCE = auto()
    PROSE = auto()  # with nothing to mark it as code


class Voice(StrEnum):
    """What the words around a claim say of it."""

    PLAIN = auto()
    HEDGED = auto()  # they speak of another time, but perhaps about something else
    DISOWNED = auto()  # they say that it is past, planned or not to be used


class Claim(NamedTuple):
    """Code that the page names. `start` and `end` enclose it as typed; for a value, the value.

    | Kind | `name` | `owner` | `detail` |
    |---|---|---|---|
    | path; file, if in `files:`; argument, if in a command | the path | | |
    | symbol; word, if it may be an ordinary one; owner, for the `Cart` of `Cart.total` | the name | what stands before it | the file that it is said to be in |
    | command | `make test` | | |
    | value; hint, if it only stands near the name | the setting | its function or parent key | the value |

    Only `Claims.throughout` also gives these:

    | Kind | `name` | `owner` | `detail` |
    |---|---|---|---|
    | place, for a path in an example or in prose | the path | | |
    | branch, of a tree diagram | the path from the diagram's root | | which diagram |
    | address, of a file on a code host | the path | the repository's name | |
    | line | the path | | the number |
    | name, in an example or in prose; declared, if the example defines it | the name | as for a symbol | |
    | term | words with hyphens | | |
    | module; import | the module; a name from it | the module | |
    | parameter | the name | the function, after its own owner and a dot | `positional`, `typed` or empty |
    | program | as it is run | | |
    | flag, subcommand | as typed | the program | |
    | key | the key | its parent key | `quoted`, if in code and not in a settings file |
    | version | the word before it | the word before that | the number |
    """  # noqa: E501

    kind: str
    name: str
    start: int
    end: int
    detail: str = ""
    unit: str = ""  # of a value; for a version, `minimum` or `exact` if the text says so
    owner: str = ""
    setting: Setting = Setting.INLINE
    voice: Voice = Voice.PLAIN
    typed: str = ""
    is_settled: bool = False  # it is only context: the change under review cannot have affected it

    @property
    def span(self) -> Span:
        return Span(self.start, self.end)

    @property
    def is_current(self) -> bool:
        return self.voice == Voice.PLAIN


class Claims:
    def __init__(self, kb: KnowledgeBase) -> None:
        self._kb = kb
        self._known: dict[str, list[Claim]] = {}
        self._throughout: dict[str, list[Claim]] = {}

    def of(self, page: Page) -> list[Claim]:
        """The paths, symbols, commands and values that the page marks as such."""
        if page.path not in self._known:
            self.load([page])
        return self._known[page.path]

    def load(self, pages: Iterable[Page]) -> "Claims":
        """Much quicker than asking for many pages in turn."""
        files = [PageFile(self._kb.pages, page) for page in pages if page.path not in self._known]
        found = self._kb.memo.each(_read, files, restore=_restored)
        self._known.update(zip((file.path for file in files), found, strict=True))
        return self

    def throughout(self, page: Page) -> list[Claim]:
        """All that the page says of today's code, also in its examples and its prose."""
        if page.path not in self._throughout:
            self.load_throughout([page])
        return self._throughout[page.path]

    def load_throughout(self, pages: Iterable[Page]) -> None:
        files = [PageFile(self._kb.pages, p) for p in pages if p.path not in self._throughout]
        found = self._kb.memo.each(_read_throughout, files, restore=_restored)
        self._throughout.update(zip((file.path for file in files), found, strict=True))


def _read(file: PageFile) -> list[Claim]:
    from mem.drift.reading import read_claims  # late: its patterns are slow to compile

    return [] if file.page.unreadable else read_claims(file.document, file.page)


def _read_throughout(file: PageFile) -> list[Claim]:
    from mem.drift.reading.throughout import read_throughout  # late, as above

    is_about_today = file.page.speaks_of_today or file.page.is_binding
    if file.page.unreadable or not is_about_today:
        return []
    return read_throughout(file.document, file.page)


def _restored(rows: list[Any]) -> list[Claim]:
    return list(map(Claim._make, rows))
