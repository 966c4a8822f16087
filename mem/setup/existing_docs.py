"""The documents that a repository has already, for the first pages to link to."""

import posixpath
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from mem.base.cache import Cache
from mem.base.patterns import regex
from mem.base.trees import Tree
from mem.edit import markup
from mem.edit.outlines import CODING_STYLE, SYSTEM_OVERVIEW
from mem.kb.documents import is_ours
from mem.kb.kinds import KINDS
from mem.kb.outside import is_version
from mem.kb.visibility import Level, Visibility
from mem.kb.whole_repository import WholeRepository
from mem.markdown import quoting
from mem.markdown.vocabulary import words

MAX_LINKS = 12  # `mem prime` gives the project's page 1,500 characters
_MAX_OF_A_SORT = 2
_MAX_DEPTH = 2  # folders between the top of a manual and a page about the whole project
_MAX_TRIED = 30  # files that are read, to learn whether a folder holds any that may be named

# `README`, `guide.rst`, but not `changelog.sh` or `README.zh-CN.md`
_DOCUMENT = regex(
    r"(?i:[^.]+\.(?:md|mdx|markdown|rst|adoc|asciidoc|org|txt))"
    r"|README|CONTRIBUTING|HACKING|CHANGELOG|ChangeLog|CHANGES|NEWS"
)
_DOCS_FOLDERS = (
    *("docs", "doc", "documentation", "wiki", "manual", "handbook"),
    *("site/content", "site/docs", "website/content", "website/docs"),
)
# Below these, a document is about something else than the project as it is.
_ELSEWHERE = regex(
    r"""archived? | old | legacy | drafts? | examples? | samples? | templates? | blog | plans?
      | i18n | locales? | translations? | (?:zh|ja|ko|ru|es|fr|de|pt|it|fa)(?:[-_]\w+)?""",
    re.IGNORECASE | re.VERBOSE,
)


class _Sort(NamedTuple):
    label: str
    names: str  # a pattern for the words of a file's or folder's name
    page: str = ""  # the outline that links it too
    is_only_at_top: bool = False  # in a manual, the same word names one of the product's features


_DECISIONS = _Sort(
    "decision records",
    "|".join(map(words, (KINDS["decision"].folder, *KINDS["decision"].other_folders.split()))),
    SYSTEM_OVERVIEW,
)
_MANUAL = _Sort("the documentation", "")
_README = _Sort("the introduction", "readme", is_only_at_top=True)
# In the order in which they are listed.
_SORTS = (
    _README,
    _Sort("how to contribute", "contribut(?:ing|e|ion guide(?:line)?s?)", CODING_STYLE),
    _Sort(
        "notes for developers",
        "develop(?:ment|ing|ers?)(?: guide)?|hacking|testing",
        is_only_at_top=True,
    ),
    _Sort(
        "architecture notes",
        "(?:system |software )?architecture(?: overview)?|(?:system )?design|internals",
        SYSTEM_OVERVIEW,
    ),
    _DECISIONS,
    _Sort(
        "a style guide",
        "(?:code|coding) (?:style|standards|conventions|guidelines)|style ?guide|conventions",
        CODING_STYLE,
    ),
    _MANUAL,
    _Sort(
        "what changed in each release",
        "change ?log|changes|history|news|release notes",
        is_only_at_top=True,
    ),
    _Sort("how to release", "releas(?:ing|e|e process)", is_only_at_top=True),
    _Sort("known problems", "troubleshooting|known issues"),
    _Sort("the security policy", "security", is_only_at_top=True),
)


class Doc(NamedTuple):
    name: str  # its path from the repository's root; a folder's ends in `/`
    target: str  # the file or folder to link
    label: str
    page: str

    def line(self, page: str) -> str:
        """For a list on the page at that path. It says nothing that the document could outdate."""
        url = markup.url(markup.relative(self.target, posixpath.dirname(page)))
        return f"- [{quoting.plain(self.name)}]({url}): {self.label}."


def existing_docs(tree: Tree, root: Path) -> list[Doc]:
    """Those outside the knowledge base at `root` that git knows and that anybody may read."""
    if not tree.repository:
        return []
    kb = WholeRepository(tree, Cache(None), root)
    if kb.once(Visibility).broken:
        return []
    search = _Search(kb)
    found = [search.best(sort) for sort in _SORTS]
    # Every sort has its first link before any has its second.
    ranked = [docs[rank] for rank in range(_MAX_OF_A_SORT) for docs in found if rank < len(docs)]
    return [doc for docs in found for doc in docs if doc in ranked[:MAX_LINKS]]


class _Search:
    def __init__(self, kb: WholeRepository) -> None:
        self._kb = kb
        files = (path for path in kb.tree.files if not path.startswith(kb.prefix))
        documents = (path for path in files if _DOCUMENT.fullmatch(posixpath.basename(path)))
        self._files = sorted(filter(_is_about_the_project, documents), key=_nearest_first)
        above = {folder for path in self._files for folder in _folders_above(path)}
        self._folders = sorted(above, key=_nearest_first)
        sites = (site.root for site in kb.publications.all if site.root in above)
        usual = (folder for folder in self._folders if folder[:-1].lower() in _DOCS_FOLDERS)
        self._manuals = sorted({*sites, *usual}, key=_nearest_first)

    def best(self, sort: _Sort) -> list[Doc]:
        """The nearest to the root. What lies in a folder that is listed needs no line."""
        docs: list[Doc] = []
        for name in self._manuals if sort is _MANUAL else self._named(sort):
            is_covered = any(name.startswith(doc.name) or _is_twin(name, doc.name) for doc in docs)
            if not is_covered and (target := self._target(name)):
                docs.append(Doc(name, target, sort.label, sort.page))
            if len(docs) == (1 if sort is _MANUAL else _MAX_OF_A_SORT):
                break
        return docs

    def _named(self, sort: _Sort) -> list[str]:
        pattern, names = re.compile(sort.names), []
        for path in (*self._files, *self._folders):
            folder, name = posixpath.split(path.rstrip("/"))
            if pattern.fullmatch(words(name.partition(".")[0])) and self._fits(sort, path, folder):
                names.append(path)
        return sorted(names, key=_nearest_first)

    def _fits(self, sort: _Sort, path: str, folder: str) -> bool:
        """Whether that place is one for a document about the whole project."""
        if sort.is_only_at_top:
            is_beside_manual = sort is not _README and folder.lower() in _DOCS_FOLDERS
            is_shouted = posixpath.basename(path).partition(".")[0].isupper()
            is_at_top = folder in ("", ".github") or (is_beside_manual and is_shouted)
            return is_at_top and not path.endswith("/")
        tops = ["", *self._manuals] if sort is _DECISIONS else self._manuals
        below = (path.removeprefix(top).rstrip("/") for top in tops if path.startswith(top))
        return folder in ("", ".github") or any(rest.count("/") <= _MAX_DEPTH for rest in below)

    def _target(self, name: str) -> str:
        """Empty if it may not be named. A folder's link leads to its index, if it has one."""
        if not name.endswith("/"):
            return name if self._is_open(name) else ""
        inside = [path for path in self._files if path.startswith(name)][:_MAX_TRIED]
        for path in inside:
            if words(path.removeprefix(name).partition(".")[0]) in (
                "index",
                "readme",
            ) and self._is_open(path):
                return path
        prose = (path for path in inside if not path.endswith(".txt"))
        return name.rstrip("/") if any(map(self._is_open, prose)) else ""

    def _is_open(self, path: str) -> bool:
        """A symlink is as open as the file that it leads to."""
        return self._kb.tree.has_file(path) and self._kb.once(Visibility).of(path) == Level.SERVED


def _is_about_the_project(path: str) -> bool:
    folders = path.split("/")[:-1]
    is_hidden = any(folder.startswith(".") and folder != ".github" for folder in folders)
    is_aside = any(_ELSEWHERE.fullmatch(folder) or is_version(folder) for folder in folders)
    return path.isprintable() and is_ours(path) and not is_hidden and not is_aside


def _folders_above(path: str) -> Iterator[str]:
    return (path[: slash.end()] for slash in re.finditer("/", path))


def _nearest_first(path: str) -> tuple[int, bool, str]:
    return path.rstrip("/").count("/"), not path.lower().endswith(".md"), path


def _is_twin(one: str, other: str) -> bool:
    """A manual often repeats or includes a file of the root, under the same name."""
    names = (posixpath.basename(path).partition(".")[0].lower() for path in (one, other))
    return not one.endswith("/") and len(set(names)) == 1
