"""Links that give an address on the built site, and not the way to a file."""

import posixpath
import re
from urllib.parse import urljoin

from mem.base.trees import Tree, is_document
from mem.dialects import tool
from mem.dialects.publication import Publication
from mem.kb.config import matcher
from mem.kb.publications import Publications
from mem.kb.store import PageStore

_ENDING = re.compile(r"(?:(?:^|/)index)?(?:\.html?|\.mdx?)?/?$")


class Routes:
    def __init__(self, tree: Tree, pages: PageStore, publications: Publications) -> None:
        self._tree = tree
        self._pages = pages
        self._publications = publications
        self._served: dict[str, dict[str, str]] = {}

    def file_at(self, publication: Publication, source: str, name: str) -> str | None:
        """The file that a browser gets by following `name` from the built page of `source`."""
        if is_document(name) and name[0] != "/":  # tools take it for the way to a file
            return None
        for address in self._readings(publication, source, name):
            page = self._by_address(publication).get(_ENDING.sub("", address, count=1))
            if page and any(_agree(address, own) for own in self._addresses(publication, page)):
                return page
            for folder in (publication.root, *publication.static):
                if folder + address in self._tree.files:
                    return folder + address
        return None

    def may_be_made(self, publication: Publication, source: str, name: str) -> bool:
        """Whether the build may supply what no file does."""
        addresses = self._readings(publication, source, name)
        as_file = posixpath.normpath(posixpath.join(posixpath.dirname(source), name))
        if as_file.startswith(publication.root):
            addresses.append(as_file.removeprefix(publication.root))
        return any(map(matcher(list(publication.made)), addresses))

    def spelling(self, source: str, typed: str, path: str) -> str | None:
        """How `source` gives the address of the file at `path`, in the style of `typed`."""
        publication = self._publications.of(source)
        if publication is None:
            return None
        folders = [f for f in (*publication.static, publication.root) if path.startswith(f)]
        if not folders:
            return None
        address = path.removeprefix(folders[0])
        if is_document(path):
            ending = _ENDING.search(typed)
            bare = _ENDING.sub("", self._addresses(publication, path)[0], count=1)
            address = (bare + (ending[0] if ending else "")).lstrip("/")
        if typed.startswith("/"):
            return (publication.base if typed.startswith(publication.base) else "/") + address
        here = posixpath.dirname(f"/{self._addresses(publication, source)[0]}")
        way = posixpath.relpath(f"/{address}", here) + ("/" if address.endswith("/") else "")
        return f"./{way}" if typed.startswith("./") and not way.startswith(".") else way

    def _readings(self, publication: Publication, source: str, name: str) -> list[str]:
        """Some tools put the base before an address from the top, and others leave that to you."""
        here = publication.base + self._addresses(publication, source)[0]
        address = urljoin(f"//site{here}", name if name[0] == "/" else f"./{name}")[len("//site") :]
        if name[0] != "/" and not f"{address}/".startswith(publication.base):
            return []
        inside = f"{address}/".removeprefix(publication.base)[:-1].lstrip("/")
        return list(dict.fromkeys([inside, address.lstrip("/")]))

    def _addresses(self, publication: Publication, path: str) -> list[str]:
        fields = self._pages.read(path).fields if path in self._tree.files else {}
        relative = path.removeprefix(publication.root)
        return tool(publication.tool).addresses(publication, relative, fields) or [relative]

    def _by_address(self, publication: Publication) -> dict[str, str]:
        if publication.root not in self._served:
            self._pages.all()  # much quicker than one at a time
            below = (path for path in self._tree.files if path.startswith(publication.root))
            self._served[publication.root] = {
                _ENDING.sub("", address, count=1): path
                for path in sorted(filter(is_document, below))
                for address in self._addresses(publication, path)
            }
        return self._served[publication.root]


def _agree(asked: str, served: str) -> bool:
    """A server supplies a missing `/` or `.html`, but does not turn one into the other."""
    endings = {re.sub(r"(?:^|/)index\.html$", "/", address)[-5:] for address in (asked, served)}
    return not (".html" in endings and any(ending.endswith("/") for ending in endings))
