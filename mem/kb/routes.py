"""Links that give an address on the built site, and not the way to a file."""

import posixpath
import re
from collections.abc import Callable, Sequence
from functools import cache
from urllib.parse import urljoin

from mem.base.patterns import regex
from mem.base.trees import Tree, is_document
from mem.dialects import tool
from mem.dialects.publication import Publication
from mem.kb.config import matcher
from mem.kb.layout import stem
from mem.kb.publications import Publications
from mem.kb.store import PageStore

_ENDING = regex(r"(?:(?:^|/)index)?(?:\.html?|\.mdx?)?/?$")


class Routes:
    def __init__(self, tree: Tree, pages: PageStore, publications: Publications) -> None:
        self._tree = tree
        self._pages = pages
        self._publications = publications
        self._served: dict[str, dict[str, list[str]]] = {}
        self._known_addresses: dict[tuple[str, str], list[str]] = {}

    def file_at(self, publication: Publication, source: str, name: str) -> str | None:
        """The file that a browser gets by following `name` from the built page of `source`."""
        if path := next(filter(self._tree.files.__contains__, aliased(publication, name)), None):
            return path
        if is_document(name) and name[0] != "/" and not publication.are_files_addresses:
            return None  # the tool takes it for the way to a file
        for address in self._readings(publication, source, name):
            for part in self._publications.site_of(publication):
                served = self._by_address(part).get(_ENDING.sub("", address, count=1), ())
                pages = [
                    p for p in served if any(_agree(address, a) for a in self._addresses(part, p))
                ]
                if pages:  # of several editions that share an address, the source's own
                    return max(pages, key=lambda page: len(posixpath.commonpath([page, source])))
            for folder in (publication.root, *publication.static):
                if folder + address in self._tree.files:
                    return folder + address
        return None

    def may_be_made(self, publication: Publication, source: str, name: str) -> bool:
        """Whether the build may supply what no file does. Every site has a home page."""
        if self._may_lie_beside(publication, source, name):
            return True
        addresses = self._readings(publication, source, name)
        as_file = posixpath.normpath(posixpath.join(posixpath.dirname(source), name))
        if as_file.startswith(publication.root):
            addresses.append(as_file.removeprefix(publication.root))
        return "" in addresses or is_made(publication, addresses)

    def _may_lie_beside(self, publication: Publication, source: str, name: str) -> bool:
        """Where the config does not give the site's base, a link may start with it, or leave it."""
        if not publication.options.get("is_base_unknown") or is_document(name):
            return False
        if not name.startswith("/"):
            here = posixpath.dirname(self._addresses(publication, source)[0])
            return name.endswith(".html") and posixpath.normpath(f"./{here}/{name}")[:3] == "../"
        top, slash, _ = name[1:].partition("/")
        is_ours = any(f + top in self._tree for f in (publication.root, *publication.static))
        served = (a for p in self._publications.site_of(publication) for a in self._by_address(p))
        is_served = any(f"{address}/".startswith(f"{top}/") for address in served)
        return bool(slash) and not is_ours and not is_served

    def spelling(self, source: str, typed: str, path: str) -> str | None:
        """How `source` gives the address of the file at `path`, in the style of `typed`."""
        publication = self._publications.of(source)
        if publication is None:
            return None
        if by_alias := self._by_alias(publication, typed, path):
            return by_alias
        home = self._publications.of(path)
        if home is None or home not in self._publications.site_of(publication):
            home = publication
        folders = [f for f in (*publication.static, home.root) if path.startswith(f)]
        if not folders:
            return None
        address = path.removeprefix(folders[0])
        if is_document(path):
            address = _ended_like(typed, self._addresses(home, path)[0], path)
        if typed.startswith("/"):
            return (publication.base if typed.startswith(publication.base) else "/") + address
        here = posixpath.dirname(f"/{self._addresses(publication, source)[0]}")
        way = posixpath.relpath(f"/{address}", here) + ("/" if address.endswith("/") else "")
        return f"./{way}" if typed.startswith("./") and not way.startswith(".") else way

    def _by_alias(self, publication: Publication, typed: str, path: str) -> str | None:
        for start, folder in _aliases_for(publication, typed):
            top, slash, _ = typed.removeprefix(start).partition("/")
            is_meant = len(start) > 1 or not slash or folder + top in self._tree.folders
            if is_meant and path.startswith(folder):
                return start + path.removeprefix(folder)
        return None

    def _readings(self, publication: Publication, source: str, name: str) -> list[str]:
        """Some tools put the base before an address from the top, and others leave that to you."""
        here = publication.base + self._addresses(publication, source)[0]
        address = urljoin(f"//site{here}", name if name[0] == "/" else f"./{name}")[len("//site") :]
        if name[0] != "/" and not f"{address}/".startswith(publication.base):
            return []
        inside = f"{address}/".removeprefix(publication.base)[:-1].lstrip("/")
        return list(dict.fromkeys([inside, address.lstrip("/")]))

    def _addresses(self, publication: Publication, path: str) -> list[str]:
        key = publication.root, path
        if key not in self._known_addresses:
            self._known_addresses[key] = self._addresses_by_tool(publication, path)
        return self._known_addresses[key]

    def _addresses_by_tool(self, publication: Publication, path: str) -> list[str]:
        fields = {}
        if path in self._tree.files:
            page = self._pages.read(path)
            fields = page.fields | {"title": [page.title], "date": [page.date]}
        relative = path.removeprefix(publication.root)
        return tool(publication.tool).addresses(publication, relative, fields) or [relative]

    def _by_address(self, publication: Publication) -> dict[str, list[str]]:
        if publication.root not in self._served:
            self._pages.all()  # much quicker than one at a time
            below = (path for path in self._tree.files if path.startswith(publication.root))
            served = self._served[publication.root] = {}
            for path in sorted(filter(is_document, below), reverse=True):
                for address in self._addresses(publication, path):
                    served.setdefault(_ENDING.sub("", address, count=1), []).append(path)
        return self._served[publication.root]


def is_made(publication: Publication, addresses: list[str]) -> bool:
    """Whether the build may supply one of them."""
    patterns = tuple(publication.made)
    if patterns == ("*",):  # as for most sites with plugins, and loading the matcher takes 14 ms
        return any(addresses)
    return any(map(_matcher_of(patterns), addresses))


@cache
def _matcher_of(patterns: tuple[str, ...]) -> Callable[[str], bool]:
    return matcher(list(patterns))


def aliased(publication: Publication, name: str) -> list[str]:
    """The paths that a name such as `@site/a.md` may mean."""
    ways = _aliases_for(publication, name)
    return [posixpath.normpath(folder + name.removeprefix(start)) for start, folder in ways]


def _aliases_for(publication: Publication, name: str) -> list[Sequence[str]]:
    is_file = is_document(name) and not name.startswith(".")
    fitting = (alias for alias in publication.aliases if name.startswith(alias[0]))
    return [alias for alias in fitting if is_file or alias[0] not in ("", "/")]


def _ended_like(typed: str, address: str, path: str) -> str:
    """A page's address with the ending of `typed`, as far as that still leads to the page."""
    found = _ENDING.search(typed)
    ending = found[0] if found else ""
    extension = ending.strip("/").removeprefix("index")
    if address and not address.endswith("/"):
        ending = extension
    elif stem(path) == "index" and "index" not in ending:
        ending = f"/index{extension}" if extension else "/"
    return (_ENDING.sub("", address, count=1) + ending).lstrip("/")


def _agree(asked: str, served: str) -> bool:
    """A server supplies a missing `/` or `.html`, but does not turn one into the other."""
    endings = {re.sub(r"(?:^|/)index\.html$", "/", address)[-5:] for address in (asked, served)}
    return not (".html" in endings and any(ending.endswith("/") for ending in endings))
