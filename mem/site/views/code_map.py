"""The source's folders and files, each with the pages about it."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from mem.drift.whereabouts import files_named
from mem.site.catalog import WebPage
from mem.site.text import printable
from mem.site.views.cards import Card, Cards, current_first
from mem.site.views.paging import FILTER, RowGroup, anchor, paged

FILES_A_PAGE = 1_500


class NamedFile(NamedTuple):
    path: str  # a folder's ends in `/`
    pages: list[Card]

    @property
    def anchor(self) -> str:
        return anchor(self.path)


@dataclass
class CodeFolder:
    name: str
    total: int = 0  # the files in it and below it
    files: list[NamedFile] = field(default_factory=list)
    folders: dict[str, "CodeFolder"] = field(default_factory=dict)


def code_map(cards: Cards) -> Iterator[WebPage]:
    about: dict[str, list[Card]] = defaultdict(list)
    for page in current_first(cards.pages):
        for path in files_named(cards.kb, page):
            if _is_source(cards, path):
                name = f"{path}/" if path in cards.kb.tree.folders else path
                about[printable(name)].append(cards.of(page))
    files = [NamedFile(path, about[path]) for path in sorted(about)]
    groups = [RowGroup("", files)]
    return paged("code", "Code map", groups, room=FILES_A_PAGE, script=FILTER, nested=_nested)


def _is_source(cards: Cards, path: str) -> bool:
    kb = cards.kb
    if kb.prefix:
        return not f"{path}/".startswith(kb.prefix)
    return path not in cards.catalog.folders


def _nested(files: list[NamedFile]) -> CodeFolder:
    top = CodeFolder("")
    for file in files:
        folder = top
        for name in file.path.split("/")[:-1]:
            folder = folder.folders.setdefault(name, CodeFolder(f"{name}/"))
            folder.total += 1
        folder.files.append(file)
    top.folders = {name: _joined(folder) for name, folder in top.folders.items()}
    return top


def _joined(folder: CodeFolder) -> CodeFolder:
    """A folder that holds nothing but another is one step, as in `src/main/java/`."""
    while len(folder.folders) == 1 and not folder.files:
        [inner] = folder.folders.values()
        folder = CodeFolder(folder.name + inner.name, inner.total, inner.files, inner.folders)
    folder.folders = {name: _joined(inner) for name, inner in folder.folders.items()}
    return folder
