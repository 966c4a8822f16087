"""Which tool publishes each folder, and so how its pages are read."""

import os
from collections.abc import Iterable, Iterator, Mapping

from mem.base.digests import digest
from mem.base.memo import Memo
from mem.base.patterns import regex
from mem.base.trees import Tree, is_document
from mem.dialects import CONFIG_FILES, tool, tool_configured_by
from mem.dialects.generated import ANY_ADDRESS
from mem.dialects.publication import Publication, fault_in, folder_at
from mem.kb.vaults import Vaults, marked_in_git
from mem.markdown.dialect import GITHUB, Dialect

_PLAIN = "github"
_OBSIDIAN = "obsidian"
TOOLS = (_PLAIN, _OBSIDIAN, *CONFIG_FILES)
# MDX is written for some tool, even where we find no config.
_SOME_SITE = Publication("other", root="", made=ANY_ADDRESS)
_NOT_A_SITE = regex(r"(?:^|/)(?:node_modules|site-packages|\.venv)/")

_Fault = tuple[str, str]  # the folder of a config file's project, and why the file cannot be read
_Found = tuple[list[Publication], list[_Fault]]


class Publications:
    """`stated` gives folders a tool by name, whatever the config files say."""

    def __init__(self, tree: Tree, memo: Memo, prefix: str, stated: Mapping[str, str]) -> None:
        found, self._faults = _found(tree, memo)
        by_root = {publication.root: publication for publication in reversed(found)}
        vaults, likely = memo.of(_vaults, _Files(tree, with_pages=False))
        for root, name in stated.items():
            if name == _OBSIDIAN:
                vaults = [*vaults, root]
            elif name in TOOLS and (root not in by_root or by_root[root].tool != name):
                by_root[root] = Publication(name, root)
        self.all = sorted(by_root.values(), key=lambda publication: -len(publication.root))
        self.vaults = Vaults(tree, prefix, vaults, likely)
        sites = [(each.tool, each.root, dict(each.options)) for each in self.all]
        self.key = digest(repr((sites, self.vaults.possible)))
        self._dialects: dict[str, Dialect] = {}
        self._stated = tuple(root for root, name in stated.items() if name in TOOLS)

    def is_stated(self, path: str) -> bool:
        """Whether the settings name the tool of its folder."""
        return path.startswith(self._stated)

    def faults(self, pages: Iterable[str]) -> list[str]:
        """Of the config files that may be meant for any of these pages, and cannot be read."""
        judged = [path for path in pages if not self.is_stated(path)] if self._faults else []
        return [
            fault for folder, fault in self._faults if any(p.startswith(folder) for p in judged)
        ]

    def of(self, path: str) -> Publication | None:
        """The innermost that holds the file. None where GitHub's reading applies."""
        found = next((each for each in self.all if path.startswith(each.root)), None)
        if found is None:
            return _SOME_SITE if path.endswith(".mdx") else None
        if found.tool == _PLAIN:
            return None
        # Site generators pass over dot folders, where agents' instructions lie.
        return None if "/." in f"/{path.removeprefix(found.root)}" else found

    def site_of(self, publication: Publication) -> list[Publication]:
        """It, and the others of its config file that are served at or above its base."""
        others = [
            each
            for each in self.all
            if each.config == publication.config != "" and each.root != publication.root
            if publication.base.startswith(each.base)
        ]
        return [publication, *sorted(others, key=lambda each: -len(each.base))]

    def dialect_of(self, path: str) -> Dialect:
        dialect = self._dialect_on_site(path)
        if not self.vaults.may_hold(path):
            return dialect
        from mem.dialects import obsidian  # late: it needs the parser

        return obsidian.over(dialect)

    def _dialect_on_site(self, path: str) -> Dialect:
        publication = self.of(path)
        if publication is None:
            return GITHUB
        if publication.root not in self._dialects:
            self._dialects[publication.root] = tool(publication.tool).dialect(publication)
        return self._dialects[publication.root]


class _Files:
    """A tree as the input of kept work."""

    def __init__(self, tree: Tree, *, with_pages: bool) -> None:
        self.tree = tree
        self._unkeyed = () if with_pages else set(filter(is_document, tree.changed))

    @property
    def key(self) -> str | None:
        return self.tree.key_however_staged(except_content_of=self._unkeyed)


def _found(tree: Tree, memo: Memo) -> _Found:
    """Most tools read no page, so only an edit to one that was read calls for another look."""
    found, pages_read, was_edited = memo.of(_find_noting_pages, _Files(tree, with_pages=False))
    if was_edited or not tree.changed.isdisjoint(pages_read):
        found = memo.of(_find, _Files(tree, with_pages=True))
    rows, faults = found
    return [Publication(*row) for row in rows], faults


def _find_noting_pages(files: _Files) -> tuple[_Found, list[str], bool]:
    found = _find(files)
    pages_read = sorted(filter(is_document, files.tree.consulted))
    return found, pages_read, not files.tree.changed.isdisjoint(pages_read)


def _find(files: _Files) -> _Found:
    tree = files.tree
    if tree.repository:
        paths = [*tree.files, *tree.status.ignored]
    else:
        paths = [f"{e.name}/" if e.is_dir() else e.name for e in os.scandir(tree.root)]
    order = list(CONFIG_FILES)
    configs = [(order.index(name), len(p), p) for p in paths if (name := tool_configured_by(p))]
    publications, faults = list[Publication](), list[_Fault]()
    for number, _, config in sorted(configs):
        if not _NOT_A_SITE.search(config):
            publications += tool(order[number]).read(tree, config)
            faults += _faults_of(tree, order[number], config)
    return publications, faults


def _faults_of(tree: Tree, name: str, config: str) -> Iterator[_Fault]:
    """The other tools' files are only searched, and a mistake in one hides none of the rest."""
    if name in ("mkdocs", "mdbook", "jekyll") and (fault := fault_in(tree, config)):
        yield folder_at(config, "."), fault
    elif name == "hugo":
        from mem.dialects.hugo_config import is_hugos, site_of  # late, as all tools are

        if is_hugos(tree, config) and (fault := fault_in(tree, config)):
            yield site_of(config), fault


def _vaults(files: _Files) -> tuple[list[str], list[str]]:
    return marked_in_git(files.tree) if files.tree.repository else ([], [])
