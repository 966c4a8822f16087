"""Which dead links, outside any knowledge base, are surely faults.

A repository's Markdown also holds prompts, samples, copies and the sources of sites that are built
elsewhere. Their links look dead, and are not. No list of such cases is ever whole, so an error
needs a reason: the target was once here, or we know how the page is read.
"""

import posixpath
import re
from collections import defaultdict

from mem.base.patterns import regex
from mem.drift.evidence import Evidence
from mem.kb.instructions import is_instructions
from mem.kb.knowledge_base import KnowledgeBase
from mem.kb.page import Page
from mem.kb.target import Target
from mem.markdown.document import Link

# An agent is handed these while it works on some other project, whose files they may name.
_PROMPT = regex(
    r"""(?:^|/)(?: skills/[^/]+/ | SKILL\.md$
                 | \.[\w-]+/(?:[^/]+/)*(?:skills?|commands?|agents?|prompts?|workflows)/ )""",
    re.VERBOSE,
)
# `README.fr.md`, `CONTRIBUTING.md`: GitHub shows them wherever they lie.
_FRONT_PAGE = regex(
    r"(?i)(?:^|/)(?:readme|contributing|security|support|code_of_conduct)(?:[._-][\w-]{2,7})?\.\w+$"
)
_DOCS_FOLDER = regex(
    r"(?i)(?:^|/)(?:(?:[\w-]+[_-])?docs?|documentation|guides?|manual|handbook)/|^\.github/"
)
# Only a site's generator has a use for these.
_SITE_KEYS = frozenset(
    {"layout", "permalink", "slug", "weight", "menu", "nav_order", "linkTitle", "redirect_from"}
    | {"sidebar", "sidebar_label", "sidebar_position", "sidebarTitle", "navigation", "uid"}
)
# `a.md`, `./a`, `src/`, `LICENSE-MIT`, `Makefile`. Unlike `unknown` or `wiki/runbook`.
_NAMES_A_FILE = regex(r"\.\w+$|^\.\.?/|/$|(?:^|/)(?:[A-Z][A-Z_-]{3,}|[A-Z][a-z]+file)$")
_BUILT_PAGE = regex(r"\.html?$")


class Certainty:
    def __init__(self, kb: KnowledgeBase) -> None:
        self._kb = kb
        self._by_folder: dict[str, list[str]] = defaultdict(list)
        self._site_folders: dict[str, bool] = {}
        for path in kb.pages:
            self._by_folder[posixpath.dirname(path)].append(path)

    def of_link(self, page: Page, link: Link, missing: Target) -> bool:
        if self._was_here(page, link, missing):
            return True
        if not self._is_reading_known(page.path):
            return False
        if self._kb.publications.of(page.path):
            return True
        return self._is_path_here(link, missing) and not self._is_address(page, link, missing)

    def of_anchor(self, page: Page, link: Link, target: Target) -> bool:
        """No site shows a prompt, and its headings are the same wherever it is used."""
        if self._is_for_unknown_site(target.path):
            return False
        if not self._kb.publications.of(page.path) and self._is_address(page, link, target):
            return False
        return bool(_PROMPT.search(page.path)) or self._is_reading_known(page.path)

    def _was_here(self, page: Page, link: Link, missing: Target) -> bool:
        """The target went away, or the page was moved away from it."""
        paths = self._kb.once(Evidence).paths
        if paths.fate(missing.path) or missing.path in self._kb.tree.status.untracked:
            return True
        if self._is_for_unknown_site(page.path):  # it may have been moved into one
            return False
        former = paths.former_names(page.path)[:1]
        return any(self._kb.links.resolve(path, link).exists for path in former)

    def _is_reading_known(self, path: str) -> bool:
        if _PROMPT.search(path) or self._is_for_unknown_site(path):
            return False
        publications = self._kb.publications
        if publications.of(path) or publications.vaults.of(path) is not None:
            return True
        is_on_github = "/" not in path or _FRONT_PAGE.search(path) or _DOCS_FOLDER.search(path)
        return bool(is_on_github) or is_instructions(path) or publications.is_stated(path)

    def _is_for_unknown_site(self, path: str) -> bool:
        """It is written for a generator, but the repository does not say for which."""
        publications = self._kb.publications
        if publications.is_stated(path) or is_instructions(path):
            return False
        if publication := publications.of(path):
            return not publication.config
        if self._needs_generator(path):
            return True
        folder = posixpath.dirname(path)
        if not folder or _FRONT_PAGE.search(path):
            return False
        if folder not in self._site_folders:
            pages = self._by_folder[folder]
            self._site_folders[folder] = sum(map(self._needs_generator, pages)) * 2 > len(pages)
        return self._site_folders[folder]

    def _needs_generator(self, path: str) -> bool:
        if self._kb.pages.read(path).unreadable:
            return False
        document = self._kb.pages.document(path)
        keys = document.frontmatter.data
        has_own_title = any(heading.level == 1 for heading in document.headings)
        return not _SITE_KEYS.isdisjoint(keys) or ("title" in keys and not has_own_title)

    def _is_address(self, page: Page, link: Link, target: Target) -> bool:
        """It would work on a site that is made of the page's folder, or of one above it."""
        files, name = self._kb.tree.files, re.split("[#?]", link.target)[0]
        if not name.startswith("/"):
            return not target.exists and f"{target.path}.mdx" in files
        folders = page.path.split("/")[:-1]
        tops = ("/".join(folders[: depth + 1]) for depth in range(len(folders)))
        return any(f"{top}{name}".rstrip("/") in self._kb.tree for top in tops)

    def _is_path_here(self, link: Link, missing: Target) -> bool:
        """It can only mean a file of this repository: no word, built page or neighbour's file."""
        if link.form not in ("markdown", "image", "definition", "html"):
            return True
        if missing.path.startswith("../"):  # unless it merely has too many `../`
            return re.sub(r"^(?:\.\./)+", "", missing.path) in self._kb.tree
        name = re.split("[#?]", link.target)[0]
        return bool(_NAMES_A_FILE.search(name)) and not _BUILT_PAGE.search(name)
