"""Who may see each file, from its place, the settings around it and its own words."""

import os
import posixpath
import re
from collections.abc import Callable, Iterator
from enum import IntEnum
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from mem.base.digests import digest
from mem.base.errors import MemError
from mem.base.secrets import find_secrets
from mem.base.trees import Tree, fold, is_hidden, is_markdown
from mem.kb.config import matcher
from mem.kb.discovery import roots_in_submodules
from mem.kb.documents import is_instructions_or_document
from mem.kb.knowledge_base import KnowledgeBase
from mem.kb.layout import CONFIG, INBOX
from mem.kb.links import join
from mem.kb.privacy import FOR_AGENTS, HUMAN_ONLY


class Level(IntEnum):
    """Each includes the readers of those before it."""

    WITHHELD = 0
    HUMAN_ONLY = 1  # on the site, but not for agents
    SERVED = 2


class _Patterns(NamedTuple):
    root: str  # where they start: an absolute path that ends in `/`
    matches: Callable[[str], bool]


class Visibility:
    def __init__(self, kb: KnowledgeBase) -> None:
        self._kb = kb
        self._top = _as_prefix(kb.tree.root)
        bases = [kb, *_neighbours(kb)]
        self.configs = [base.config for base in bases]
        self._patterns = [patterns for base in bases for patterns in _patterns_of(base)]
        self._settings = [(base.root, base.config.key, _outside_patterns(base)) for base in bases]
        self.has_patterns = bool(self._patterns)
        self._doubts: dict[str, str] = {}

    @cached_property
    def key(self) -> str:
        inner = [
            (base.once(Visibility).key, list(base.pages.digests.values()))
            for base in self.submodules.values()
        ]
        return digest(repr((self._settings, self.project, inner)))

    @cached_property
    def submodules(self) -> dict[str, KnowledgeBase]:
        """The knowledge bases that are repositories of their own, by their prefixes."""
        kb = self._kb
        is_nested = any(path.endswith("/") for path in kb.tree.status.untracked)
        if not (is_nested or kb.tree.has_file(".gitmodules")):  # spares listing every file's mode
            return {}
        use_cache = kb.cache.folder is not None
        return {
            f"{kb.path_of(root)}/": KnowledgeBase.open(root, use_cache=use_cache)
            for root in roots_in_submodules(kb.tree)
        }

    def submodule_at(self, path: str) -> tuple[str, KnowledgeBase] | None:
        """The prefix and the knowledge base that decide about a path in another repository."""
        return next((pair for pair in self.submodules.items() if path.startswith(pair[0])), None)

    @cached_property
    def project(self) -> str:
        """The repository's name on its host, in lower case. Empty if that is unknown."""
        repository = self._kb.tree.repository
        remote = repository.setting("remote.origin.url") if repository else ""
        return posixpath.basename(remote.rstrip("/")).removesuffix(".git").lower()

    @property
    def broken(self) -> MemError | None:
        """Set if a setting that may name pages to withhold could not be read."""
        for config in self.configs:
            for problem in config.problems:
                if problem.may_withhold:
                    hint = (
                        "it may name pages to withhold, so mend it first; `mem lint` shows the line"
                    )
                    return MemError("bad-config", f"{config.path}: {problem.message}", hint)
        return None

    def of(self, path: str) -> Level:
        """For any path, of a page or not, and whether or not anything is there."""
        if self.withholds_place(path) or self.doubt_about_place(path):
            return Level.WITHHELD
        if (real := self._followed(path)) != path:
            return self.of(real)
        if submodule := self.submodule_at(path):
            prefix, base = submodule
            inner = base.once(Visibility)
            return Level.WITHHELD if inner.broken else inner.of(path.removeprefix(prefix))
        kb = self._kb
        if not is_instructions_or_document(path) or not (path in kb.pages or path in kb.tree.files):
            return Level.SERVED
        page = kb.pages.read(path)
        return Level.WITHHELD if page.unreadable else level_of(page.privacy.value)

    def withholds_place(self, path: str) -> bool:
        """A proposal's place alone decides, so that nothing it says can get it past review."""
        whole = posixpath.normpath(self._top + path) if path.startswith("../") else self._top + path
        if f"/{INBOX}" in whole.lower():
            return True
        return any(
            whole.startswith(root) and matches(whole.removeprefix(root))
            for root, matches in self._patterns
        )

    def doubt_about_place(self, path: str) -> str:
        """Why the path withholds its file though nobody asked for that; else empty."""
        if path not in self._doubts:  # each page is asked about three times in a lint
            self._doubts[path] = self._doubt_about_place(path)
        return self._doubts[path]

    def _doubt_about_place(self, path: str) -> str:
        if find_secrets(path):
            return "its name holds a possible secret"
        real = self._followed(path)
        if real != path and (
            real not in self._kb.tree
            or is_hidden(self._kb.relative(real))
            or is_markdown(real) != is_markdown(path)
        ):
            return "it is a symlink to a file that is hidden, ignored or no page"
        return ""

    def _followed(self, path: str) -> str:
        if not self._kb.tree.is_symlink(path):
            return path
        return self._kb.path_of(os.path.realpath(self._top + path))


def level_of(stated: str) -> Level:
    if stated in FOR_AGENTS:
        return Level.SERVED
    return Level.HUMAN_ONLY if stated == HUMAN_ONLY else Level.WITHHELD


def pattern_matcher(patterns: list[str], prefix: str) -> Callable[[str], bool]:
    """Each pattern also counts as it may have been meant, and in any letter case."""
    readings = []
    for typed in patterns:
        sign, pattern = ("!", typed[1:]) if typed.startswith("!") else ("", typed)
        meant = pattern.replace("\\", "/").removeprefix("./").removeprefix("/").removeprefix(prefix)
        readings.append(typed)
        if meant != pattern and not sign:
            readings.append(f"/{meant.strip('/') or '*'}")
    exact, folded = matcher(readings), matcher([fold(reading) for reading in readings])
    return lambda path: exact(path) or folded(fold(path))


def from_repository_root(pattern: str, prefix: str) -> str:
    """`/notes/hr.md` for `../notes/hr.md`. Empty for a pattern that does not begin with `../`."""
    pattern = pattern.replace("\\", "/").removeprefix("./")
    if not f"{pattern}/".startswith("../"):
        return ""
    return f"/{join(prefix, pattern) or '*'}"


def _patterns_of(kb: KnowledgeBase) -> Iterator[_Patterns]:
    if patterns := kb.config.texts("memory.withhold"):
        yield _Patterns(_as_prefix(kb.root), pattern_matcher(patterns, kb.prefix))
    if outside := _outside_patterns(kb):
        yield _Patterns(_as_prefix(kb.tree.root), pattern_matcher(outside, ""))


def _outside_patterns(kb: KnowledgeBase) -> list[str]:
    """Those that lead out of the folder, or can only have been meant to, from the tree's root."""
    outside = []
    for typed in kb.config.texts("memory.withhold"):
        sign, pattern = ("!", typed[1:]) if typed.startswith("!") else ("", typed)
        if rooted := from_repository_root(pattern, kb.prefix):
            outside.append(sign + rooted)
        elif _names_only_outside(kb, pattern):
            outside.append(f"{sign}/{join('', pattern.lstrip('/'))}")
    return outside


def _names_only_outside(kb: KnowledgeBase, pattern: str) -> bool:
    """`notes/` or `notes/*.md`, where the repository has a `notes` and the knowledge base none."""
    if "repo" not in (kb.scope, kb.config["scope"]):
        return False
    plain = re.sub(r"[^/]*[*?\[].*", "", pattern).strip("/")
    return os.path.lexists(kb.tree.root / plain) and not os.path.lexists(kb.root / plain)


def _as_prefix(folder: Path) -> str:
    return f"{folder.as_posix().rstrip('/')}/"


def _neighbours(kb: KnowledgeBase) -> Iterator[KnowledgeBase]:
    """Those around and inside this one: `--kb` on another folder must not lift their settings."""
    tree = kb.tree
    inside = [(tree.root / path).parent for path in kb.pages if path.endswith(f"/{CONFIG}")]
    for folder in (*kb.root.parents, *inside):
        if folder != kb.home and os.path.isfile(folder / CONFIG):
            is_in_tree = folder.is_relative_to(tree.root)
            yield KnowledgeBase(folder, tree if is_in_tree else Tree(folder, None), kb.cache)
