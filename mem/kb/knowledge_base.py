"""The knowledge base: its settings, its pages and the links between them."""

import os
import posixpath
import re
from collections.abc import Callable
from functools import cached_property, lru_cache, partial
from pathlib import Path
from typing import Any, TypeVar

from mem.base.cache import Cache
from mem.base.digests import digest
from mem.base.encodings import decode, detect, name_of_encoding
from mem.base.errors import MemError, Unreadable
from mem.base.memo import Memo
from mem.base.state import state_folder
from mem.base.trees import Tree, fold, is_hidden, is_markdown
from mem.kb import store
from mem.kb.config import Config, ConfigProblem, matcher
from mem.kb.discovery import discover
from mem.kb.documents import documents
from mem.kb.layout import CONFIG, INBOX, INDEX, INSTRUCTIONS, TECHNICAL_FILES, Place, locate
from mem.kb.links import Resolver, join
from mem.kb.outside import locate_outside, tells_of_the_past
from mem.kb.page import Page
from mem.kb.publications import Publications
from mem.kb.supersession import Newer, Succession, succession, supersessions
from mem.markdown.document import Link

T = TypeVar("T")


class KnowledgeBase:
    """A view of the pages as they were when it was made. Open another to see later changes.

    Every path is relative to `tree.root`, which in git is the repository's root.
    """

    scope = "kb"  # which files are its pages

    def __init__(self, home: Path, tree: Tree, cache: Cache, config: Config | None = None) -> None:
        self.home = home  # where the config lies, which may name another folder as the root
        self.tree = tree
        self.cache = cache
        self.config = config or _load_config(
            tree, _prefix(home, tree) + CONFIG, Memo(cache, "config")
        )
        self.root = _moved_root(home, tree, self.config["kb_root"])
        self.prefix = _prefix(self.root, tree)  # empty, or ending in `/`
        self.id = digest(self.prefix)[:8]  # tells a repository's knowledge bases apart
        self.memo = Memo(cache, self.id, tree)
        if tree.is_real:
            remembered = lru_cache(partial(_remembered_encoding, self.memo))
            tree.encoding_of = lambda path, data: detect(data, remembered)
        self._made: dict[Callable[..., Any], Any] = {}

    @classmethod
    def open(
        cls,
        given: str | Path | None = None,
        *,
        start: Path | None = None,
        staged: bool = False,
        use_cache: bool = True,
    ) -> "KnowledgeBase":
        root, tree = discover(given, start or Path.cwd(), staged)
        return cls(root, tree, Cache(state_folder(tree) if use_cache else None))

    def in_tree(self, tree: Tree) -> "KnowledgeBase":
        return KnowledgeBase(self.home, tree, self.cache)

    def own(self) -> "KnowledgeBase":
        """Without any files from outside its folder."""
        return self

    def owns(self, path: str) -> bool:
        return self.is_page_path(path)

    def reopened(self) -> "KnowledgeBase":
        """The same knowledge base, as it is now."""
        return self.in_tree(discover(self.home, self.home)[1])

    def over(self, tree: Tree, changed: set[str]) -> "KnowledgeBase":
        """This knowledge base in a tree that differs from its own in the `changed` files."""
        other = self.in_tree(tree)
        if other.reading_key != self.reading_key:
            changed = {*changed, *self.pages}
        paths = {path for path in changed if self.is_page_path(path)}
        gone = {path for path in paths if not tree.has_file(path)}
        other.pages = self.pages.over(tree, other.reader, gone, dict.fromkeys(paths - gone, ""))
        other.pages.find_replaced = lambda: other._newer
        return other

    def is_page_path(self, path: str) -> bool:
        """Whether a file there would be one of the pages."""
        is_inside = path.startswith(self.prefix) and not is_hidden(self.relative(path))
        return is_inside and is_markdown(path)

    @cached_property
    def reader(self) -> store.Reader:
        return store.Reader(
            self.reading_key,
            self.memo,
            self.place,
            self.statuses,
            self.publications.dialect_of,
        )

    @cached_property
    def pages(self) -> store.PageStore:
        database, name = None, f"pages-{self.id}-{self.scope}"
        if self.cache.folder:
            database = self.cache.open(name, store.SCHEMA, self.reading_key)
        pages = store.PageStore(self.tree, self.stamps(), database, self.reader)
        pages.find_replaced = lambda: self._newer
        return pages

    def stamps(self) -> dict[str, str]:
        """The files that are pages, each with a stamp that changes when it does."""
        stamps = self.tree.scan(self.prefix)
        for name in (*TECHNICAL_FILES, self.config.stated.get("mem_remote_cache_path")):
            stamps.pop(f"{self.prefix}{name}", None)
        return stamps

    @cached_property
    def statuses(self) -> dict[str, str]:
        return self.config.statuses

    @property
    def reading_key(self) -> str:
        """Everything besides its own path and bytes that decides how a page is read."""
        inputs = (
            self.root.name,
            self.is_mem,
            self.config.folders,
            self.config.statuses,
            self.publications.key,
        )
        return digest(repr(inputs))[:8]

    @property
    def key(self) -> str | None:
        """Changes with any page, setting, file or commit."""
        tree = self.tree.key(except_content_of=self.pages)
        return tree and digest(f"{tree} {self.tree.branch} {self._pages_key} {self.config.key}")

    @cached_property
    def _pages_key(self) -> str:
        return digest(" ".join([self.reading_key, *self.pages.digests.values()]))

    def once(self, make: "Callable[[KnowledgeBase], T]") -> T:
        """`make(self)`, shared by all who ask."""
        if make not in self._made:
            self._made[make] = make(self)
        made: T = self._made[make]
        return made

    @cached_property
    def links(self) -> Resolver:
        return self._resolver(self.pages)

    def _resolver(self, pages: store.PageStore) -> Resolver:
        return Resolver(self.tree, pages, self.prefix, self.publications)

    @cached_property
    def publications(self) -> Publications:
        stated = {
            join("" if folder.startswith("/") else self.prefix, folder.strip("/") or "."): name
            for folder, name in (self.config["dialects"] or {}).items()
        }
        by_root = {folder and f"{folder}/": name for folder, name in stated.items()}
        return Publications(self.tree, self.memo, self.prefix, by_root)

    @cached_property
    def is_mem(self) -> bool:
        """Whether the folder has adopted the MEM layout, and so can be held to it."""
        return any(self.tree.has_file(self.prefix + name) for name in (INSTRUCTIONS, INDEX))

    @cached_property
    def entry(self) -> str | None:
        """The page from which all others must be reachable."""
        return self.links.index_of(self.prefix.rstrip("/"))

    def place(self, path: str) -> Place:
        if not path.startswith(self.prefix):
            return locate_outside(path, {}, ())
        root_name = "" if self.is_mem and not self._is_named_for_kind else self.root.name
        relative, folders = self.relative(path), self.config.folders
        place = locate(relative, root_name, folders, self.is_mem)
        is_stated = any(relative.startswith(folder) for folder in folders)
        if not (self.is_mem or is_stated) and tells_of_the_past(relative, ()):
            return place._replace(tense="record")
        return place

    @cached_property
    def _is_named_for_kind(self) -> bool:
        """`mem init docs/adr` leaves those pages decisions."""
        return locate("page.md", self.root.name, {}).kind in ("decision", "task")

    def relative(self, path: str) -> str:
        """From the knowledge base's root."""
        return path.removeprefix(self.prefix)

    def area_index(self, page: Page) -> str | None:
        """The index of the folder that gives `page` its kind, such as `tasks/index.md`."""
        return self.links.index_of((self.prefix + page.area).rstrip("/"))

    def blank(self, path: str) -> Page:
        """What a page at `path` would be, from its place alone."""
        return Page(path, *self.place(path), title="")

    @cached_property
    def also(self) -> list[str]:
        """The files of `lint.also`: outside the knowledge base, but read by the same agents."""
        tree, patterns = self.tree, self.config.texts("lint.also")
        paths = [path for path in patterns if path not in self.pages and path in tree.files]
        if globs := [f"/{pattern}" for pattern in patterns if "*" in pattern or "?" in pattern]:
            paths += sorted(
                filter(matcher(globs), filter(is_markdown, tree.files - set(self.pages)))
            )
        if self.config["scope"] == "repo":  # so that a move mends their links too
            paths += (path for path in documents(tree) if path not in self.pages)
        site = self.publications.of(self.prefix + INDEX)
        if site and is_markdown(site.config) and site.config not in self.pages:
            paths.append(site.config)  # a book's SUMMARY.md lists the pages
        # CLAUDE.md is often a symlink to AGENTS.md.
        return sorted(
            {os.path.realpath(tree.root / path): path for path in reversed(paths)}.values()
        )

    @cached_property
    def other_pages(self) -> dict[str, Page]:
        return {page.path: page for page in map(self.pages.read, self.also) if not page.unreadable}

    @cached_property
    def _newer(self) -> Newer:
        return self.memo.of(_supersessions, self, slot=self.scope)

    def succession(self, page: Page) -> Succession:
        """The pages that replaced this one."""
        return succession(self._newer, page.path)

    def find(self, typed: str, start: Path | None = None) -> Page:
        """A page by its path, from here or the root; or by topic, id or file stem, dated or not."""
        for path in (self.path_of(typed, start), self.path_of(typed, self.root), typed):
            for spelling in filter(None, map(self.pages.spelling, (path, f"{path}.md"))):
                return self.pages[spelling]
        topics = self._stating("topic", typed) or self._stating("id", typed)
        standing = [page.path for page in topics if not page.is_retired]
        paths = standing or [page.path for page in topics] or self.links.named(typed)
        undated = re.compile(rf"(?:.*/)?\d{{4}}-\d\d-\d\d-{re.escape(fold(typed))}\.md")
        paths = paths or [path for path in self.pages if undated.fullmatch(fold(path))]
        if len(paths) == 1:
            return self.pages[paths[0]]
        if paths:
            hint = f"give its path: {', '.join(paths[:5])}"
            raise MemError("ambiguous-page", f"{typed} fits {len(paths)} pages", hint)
        raise no_such_page(typed)

    def _stating(self, name: str, value: str) -> list[Page]:
        return [
            page for page in self.pages.all() if value and fold(page.field(name)) == fold(value)
        ]

    def is_proposal(self, path: str) -> bool:
        return path.startswith(self.prefix) and self.relative(path).lower().startswith(INBOX)

    def path_of(self, typed: str | Path, start: Path | None = None) -> str:
        """A path as the user typed it, from the tree's root. It may not exist."""
        absolute = os.path.abspath(os.path.join(start or Path.cwd(), typed))
        folder, name = os.path.split(absolute)
        real = os.path.join(os.path.realpath(folder), name)
        for candidate in (real, os.path.realpath(real)):
            if Path(candidate).is_relative_to(self.tree.root):
                return _prefix(Path(candidate), self.tree).rstrip("/")
        try:
            return Path(os.path.relpath(real, self.tree.root)).as_posix()
        except ValueError:  # on Windows, no relative path leads to another drive
            return f"../{Path(real).as_posix().lstrip('/')}"

    def require_pages(self) -> None:
        if not self.pages:
            hint = "name another folder with `--kb DIR`, or start one with `mem init`"
            raise MemError("no-pages", f"found no Markdown pages in {self.root}", hint)


def no_such_page(typed: str) -> MemError:
    hint = "give a page's path, its topic, or its file name without `.md`"
    return MemError("no-such-page", f"there is no page {typed}", hint)


def _supersessions(kb: KnowledgeBase) -> Newer:
    # Pages laid over themselves are as written: reading them does not ask this question again.
    written = kb.pages.over(kb.tree, kb.reader, gone=(), changed={})
    links = kb._resolver(written)

    def resolve(source: str, link: Link) -> list[str]:
        target = links.resolve(source, link)
        return list(target.others or [target.path]) if target.exists else []

    return supersessions({page.path: page for page in written.all()}, resolve)


def _prefix(root: Path, tree: Tree) -> str:
    return "" if root == tree.root else f"{root.relative_to(tree.root).as_posix()}/"


def _moved_root(root: Path, tree: Tree, setting: str) -> Path:
    """`kb_root` counts where it leads to an index that is not here; often it just names here."""
    moved = (root / posixpath.normpath(setting)).resolve()
    leads = (moved / INDEX).is_file() and not (root / INDEX).is_file()
    return moved if leads and moved.is_relative_to(tree.root) else root


def _remembered_encoding(memo: Memo, sample: bytes) -> str | None:
    """Loading the detector would double the time of a warm search."""
    return memo.of(name_of_encoding, sample, slot=digest(sample))


def _load_config(tree: Tree, path: str, memo: Memo) -> Config:
    if not tree.has_file(path):
        return Config(path, {}, {}, [])
    try:
        return Config.load(memo.of(_read_config, path, tree.read(path), slot=path))
    except Unreadable as error:
        return Config(
            path, {}, {}, [ConfigProblem(f"cannot be read: {error.message}", 0, "", True)]
        )


def _read_config(path: str, data: bytes) -> str:
    from mem.kb.config_file import read_config  # late: it needs the parsers and jsonschema

    return read_config(path, decode(data)[0]).dump()
