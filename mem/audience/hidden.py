"""Which files, folders and links an audience must not know of."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from urllib.parse import unquote

from mem.audience.extents import Extents, typed_links
from mem.base.encodings import decode
from mem.base.errors import Unreadable
from mem.base.patterns import regex
from mem.base.trees import fold, is_hidden, is_markdown
from mem.drift.claims import Claims
from mem.drift.evidence import Evidence
from mem.drift.paths import Gone
from mem.drift.whereabouts import former_paths
from mem.kb.knowledge_base import KnowledgeBase
from mem.kb.layout import INDEX_NAMES, stem
from mem.kb.links import join
from mem.kb.page import Page
from mem.kb.privacy import read_privacy
from mem.kb.target import Target
from mem.kb.visibility import Level, Visibility, level_of
from mem.markdown.document import Link
from mem.markdown.parser import parse
from mem.markdown.vocabulary import words

# `https://github.com/team/shop/blob/main/MEM/a.md`, and the same on GitLab, Gitea and Bitbucket
_ON_A_HOST = regex(
    r"""(?:https?:)?//
        (?P<project> raw\.githubusercontent\.com/[^/]+/[^/]+
          | [^/]+/.+?(?=/(?:blob|tree|raw|edit|blame|commits|src)/) /\w+ )
        /(?P<rest>.+)""",
    re.VERBOSE,
)


class Hidden:
    """`least` is the level that a file needs to be seen."""

    def __init__(self, kb: KnowledgeBase, least: Level) -> None:
        self._kb = kb
        self._least = least
        self._extents: dict[str, Extents] = {}
        self._out_of_sight: dict[str, bool] = {}
        self.is_in_force = least > Level.WITHHELD
        self._visibility = kb.once(Visibility)
        self._level_of = cache(self._visibility.of)  # many links lead to each page
        # A change also mends the links in files outside, and so may show them or name them.
        known = (*kb.pages.all(), *kb.other_pages.values())
        self.pages = {page.path for page in known if self._level_of(page.path) < least}
        # A folder's name tells of its pages, unless others lie there too.
        self._folders = _folders_above(self.pages.intersection(kb.pages))
        if self._folders:
            self._folders -= _folders_above(set(kb.pages) - self.pages)
        self.attachments = {
            target.path
            for path in self.pages
            for _, target in kb.links.of(kb.pages.read(path))
            if posixpath.dirname(target.path) in self._folders
        }

    def __contains__(self, path: str) -> bool:
        if path in self._folders or path in self.attachments:
            return True
        is_folder = path in self._kb.tree.folders
        return self._level_of(f"{path}/" if is_folder else path) < self._least

    def links_in(self, page: Page) -> list[Link]:
        """Those that lead to something hidden, or did so before it was moved or ignored."""
        if not self.is_in_force:
            return []
        found = [link for link, to in self.links_of(page) if self._is_behind(page, link, to)]
        if self.pages or self._visibility.has_patterns:
            found += self._paths_named_in(page)
            found += self._unparsed_links_in(page)
        return [link for link in found if not self._may_mean_another(page, link)]

    def _may_mean_another(self, page: Page, link: Link) -> bool:
        """A backticked `README.md` tells nothing of a hidden one. In an index it is an entry."""
        if link.form != "code" or page.role == "index":
            return False
        if "/" not in link.target and stem(link.target) in INDEX_NAMES:
            return True
        paths = self._readings(page, link.target)
        return any(path in self._kb.tree.files and path not in self for path in paths)

    def _readings(self, page: Page, name: str) -> list[str]:
        return [join(base, name) for base in (posixpath.dirname(page.path), self._kb.prefix, "")]

    def extents(self, page: Page) -> Extents:
        if page.path not in self._extents:
            self._extents[page.path] = Extents(self._kb.pages.document(page.path))
        return self._extents[page.path]

    def _unparsed_links_in(self, page: Page) -> Iterator[Link]:
        """A link in a comment or in HTML leads nowhere, but whoever reads the source sees it."""
        for link, _ in typed_links(self._kb.pages.text(page.path)):
            if self._is_behind(page, link, self._kb.links.resolve(page.path, link)):
                yield link

    def links_of(self, page: Page) -> Iterator[tuple[Link, Target]]:
        """Also those within the frontmatter's prose."""
        kb = self._kb
        passing = ((link, kb.links.resolve(page.path, link)) for link in page.passing_links)
        for link, target in (*kb.links.of(page), *passing):
            # The resolver takes a backticked path that leads nowhere for mere text.
            if link.form == "code" and page.role == "index" and not target.exists:
                target = Target("missing", join(posixpath.dirname(page.path), link.target))
            yield link, target

    def _is_behind(self, page: Page, link: Link, target: Target) -> bool:
        if target.state in ("missing", "unknown"):
            return self._was_hidden(page, link, target)
        if not target.exists:
            return any(path in self for path in self._meant_elsewhere(page, link))
        if any(path in self for path in target.others or [target.path]):
            return True
        return self._kb.links.page_at(target) in self.pages

    def _meant_elsewhere(self, page: Page, link: Link) -> list[str]:
        """The files that a link to a code host, or into a submodule, may lead to."""
        address = unquote(re.split(r"[#?]", link.target)[0])
        found = _ON_A_HOST.match(address)
        if not found:
            return [
                path
                for prefix in self._visibility.submodules
                for path in self._readings(page, address)
                if path.startswith(prefix)
            ]
        kb, parts = self._kb, found["rest"].strip("/").split("/")
        # A branch's name may hold slashes.
        paths = ["/".join(parts[first:]) for first in range(1, len(parts))]
        if f"/{self._visibility.project}" in found["project"].lower():
            return [path for path in paths if path in kb.tree or path.startswith(kb.prefix)]
        # Every project has a `README.md`, but this one may also go by another name.
        return [path for path in paths if kb.prefix and path.startswith(kb.prefix)]

    @cached_property
    def _claims(self) -> Claims:
        return self._kb.once(Claims).load(self._kb.pages.all())

    def _paths_named_in(self, page: Page) -> Iterator[Link]:
        kb = self._kb
        for claim in self._claims.of(page):
            if claim.kind in ("path", "file", "argument"):
                readings = self._readings(page, claim.name)
                if any(path in kb.tree and path in self for path in readings):
                    yield Link("code", claim.name, claim.start, claim.end)

    def _was_hidden(self, page: Page, link: Link, missing: Target) -> bool:
        """A dead link may be all that is left of a page that somebody has put out of sight."""
        paths = self._meant_by(link, missing)
        if any(path in self for path in paths):
            return True
        if self._in_navigation.issuperset(paths):
            return False
        if any(path in self._ignored for path in paths):
            return True
        if fold(stem(paths[-1])) in self.file_names:
            return True
        if self.titles and words(self.extents(page).label(link)) in self.titles:
            return True
        fates = map(self._kb.once(Evidence).paths.fate, former_paths(self._kb, link, missing))
        for gone in filter(None, fates):
            if gone.path not in self._out_of_sight:
                self._out_of_sight[gone.path] = self._has_gone_out_of_sight(gone)
            if self._out_of_sight[gone.path]:
                return True
        return False

    @cached_property
    def _in_navigation(self) -> set[str]:
        """The ignored pages that a site's own menu lists: its build makes them, for all to read."""
        kb = self._kb
        configs = [each for each in kb.publications.all if each.config in kb.tree.files]
        return self._ignored.intersection(path for each in configs for path in each.navigation)

    def _meant_by(self, link: Link, missing: Target) -> list[str]:
        if not link.is_by_name:
            return [missing.path]
        paths = missing.path, join(self._kb.prefix, link.target.partition("#")[0])
        return [path if is_markdown(path) else f"{path}.md" for path in paths]

    def _has_gone_out_of_sight(self, gone: Gone) -> bool:
        if gone.successor:
            is_put_away = is_markdown(gone.path) and is_hidden(self._kb.relative(gone.successor))
            # In the scope `repo`, a dot folder such as `.github/` holds pages too.
            was_ours = self._kb.owns(gone.path)
            is_served = gone.successor in self._kb.pages and not was_ours
            return (is_put_away and not is_served) or gone.successor in self
        if not is_markdown(gone.path):
            return False
        repository = self._kb.tree.repository
        assert repository
        last = repository.blob(f"{gone.commit.id}^" if gone.commit.id else "HEAD", gone.path)
        if last is None:  # so nobody can tell what it said
            return True
        try:
            stated = read_privacy(parse(decode(last)[0])).value
        except Unreadable:
            return True
        return level_of(stated) < self._least or bool(self._ignored_among([gone.path]))

    def _ignored_among(self, paths: Iterable[str]) -> set[str]:
        """Outside a knowledge base, one that is not on disk is a page that a build makes."""
        kb = self._kb
        return kb.tree.ignored({path for path in paths if kb.owns(path) or kb.tree.has_file(path)})

    @cached_property
    def _ignored(self) -> set[str]:
        """The pages that links lead to and git ignores. One question is cheaper than many."""
        kb = self._kb
        if kb.tree.ignored([f"{kb.prefix}page.md"]):  # all of it is private, so nothing stands out
            return set()
        links = (pair for page in kb.pages.all() for pair in self.links_of(page))
        paths = (path for pair in links for path in self._meant_by(*pair))
        return self._ignored_among(filter(is_markdown, paths))

    @cached_property
    def file_names(self) -> set[str]:
        """Of the hidden pages, and of those that lie on disk but are ignored."""
        kb, paths = self._kb, list(self.pages)
        for path in kb.tree.status.ignored:
            if (
                path.startswith(kb.prefix)
                and not is_hidden(kb.relative(path))
                and path != kb.prefix
            ):
                paths += [path, *kb.tree.names_below(path)]
        return {fold(stem(path)) for path in paths if is_markdown(path)}

    @cached_property
    def titles(self) -> set[str]:
        return {words(self._kb.pages.read(path).title) for path in self.pages} - {""}


def _folders_above(paths: set[str]) -> set[str]:
    folders = set()
    for folder in {posixpath.dirname(path) for path in paths}:
        while folder:
            folders.add(folder)
            folder = posixpath.dirname(folder)
    return folders
