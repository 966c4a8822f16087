"""Links that a site's tool looks up among its pages: Hugo's `ref`, and Jekyll's `link`."""

import posixpath
from collections import defaultdict

from mem.base.patterns import regex
from mem.base.trees import Tree, fold
from mem.dialects.publication import Publication
from mem.kb.publications import Publications
from mem.kb.routes import is_made
from mem.kb.target import Target

_ENDING = regex(r"\.(?:md|markdown|html?|adoc|org|rst)$")
_INDEX = regex(r"(?:^|/)_?index$")


class References:
    def __init__(self, tree: Tree, publications: Publications) -> None:
        self._tree = tree
        self._publications = publications
        self._pages: dict[str, dict[str, list[str]]] = {}

    def find(self, source: str, name: str) -> Target:
        """From the page, then from the top of its site; a bare name anywhere in it."""
        publication = self._publications.of(source)
        if publication is None:
            return Target("external")
        here = posixpath.dirname(_place(publication, source))
        more = publication.options.get("reference_folders", ())
        bases = [here, "", *(folder.removeprefix(publication.root) for folder in more)]
        places = [posixpath.normpath(posixpath.join("/", base, name)).lstrip("/") for base in bases]
        paths = [publication.root + place.removeprefix(_mount(publication)) for place in places]
        pages = self._pages_of(publication)
        for place, path in zip(places, paths, strict=True):
            if path in self._tree.files:
                return Target("found", path)
            if found := pages.get(f"/{_key(publication, place)}"):
                return Target("found", _nearest(source, found))
        if "/" not in name.strip("/") and (found := pages.get(_key(publication, name.strip("/")))):
            return Target("found", _nearest(source, found))
        is_from_page = name.startswith(".") or "/" not in name
        state = "unknown" if is_made(publication, places) else "missing"
        return Target(state, paths[0 if is_from_page else 1])

    def spelling(self, source: str, typed: str, path: str) -> str:
        """How `source` refers to the file at `path`, in the style of `typed`."""
        publication = self._publications.of(source)
        if publication is None:
            return typed
        place = _place(self._publications.of(path) or publication, path)
        if not _ENDING.search(typed):
            place = _INDEX.sub("", _ENDING.sub("", place)) + ("/" if typed.endswith("/") else "")
        from_page = posixpath.relpath(
            f"/{place}", posixpath.dirname(f"/{_place(publication, source)}")
        )
        if typed.startswith("."):
            names = [from_page if from_page.startswith(".") else f"./{from_page}"]
        elif typed.startswith("/"):
            names = []
        elif "/" in typed or (publication.tool == "jekyll" and _ENDING.search(typed)):
            names = [place]
        elif (
            len(self._pages_of(publication).get(_key(publication, posixpath.basename(place)), ()))
            == 1
        ):
            names = [posixpath.basename(place)]
        else:
            names = [place]
        return next((name for name in names if self.find(source, name).path == path), f"/{place}")

    def _pages_of(self, publication: Publication) -> dict[str, list[str]]:
        """The site's pages by `/their/key`, and by its last part."""
        if publication.config not in self._pages:
            pages = self._pages[publication.config] = defaultdict(list)
            for part in self._publications.site_of(publication):
                for path in sorted(p for p in self._tree.files if p.startswith(part.root)):
                    if _ENDING.search(path) and self._publications.of(path) is part:
                        key = _key(part, _place(part, path))
                        pages[f"/{key}"].append(path)
                        pages[posixpath.basename(key)].append(path)
        return self._pages[publication.config]


def _mount(publication: Publication) -> str:
    return str(publication.options.get("mount", ""))


def _place(publication: Publication, path: str) -> str:
    return _mount(publication) + path.removeprefix(publication.root)


def _key(publication: Publication, place: str) -> str:
    """`Guide/My page/index.fr.md` and `guide/my-page` are one page."""
    key = _ENDING.sub("", fold(place)).replace(" ", "-")
    if key.rpartition(".")[2] in publication.options.get("languages", ()):
        key = key.rpartition(".")[0]
    return _INDEX.sub("", key)


def _nearest(source: str, paths: list[str]) -> str:
    """Of a page's translations, the one in the language of `source`."""

    def likeness(path: str) -> tuple[bool, int]:
        has_same_suffix = path.split(".")[1:] == source.split(".")[1:]
        return has_same_suffix, len(posixpath.commonpath([source, path]))

    return max(paths, key=likeness)
