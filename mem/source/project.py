"""What a repository's manifests call its packages and programs, and what they ask for."""

import re
from collections import defaultdict
from functools import cache, cached_property

from mem.base.patterns import regex
from mem.base.trees import Tree
from mem.source import formats
from mem.source.facts import STATED, Kind, folded
from mem.source.index import Site, SourceIndex
from mem.source.syntaxes import is_code, is_internal, is_ours

_MOST_MANIFESTS = 500  # the nearest to the root
# `cli/commands/info.py`, `commands/venv/__init__.py`
_COMMAND_MODULE = regex(r"(?:^|/)commands/(?P<name>[\w-]+)(?:/__init__|/index)?\.(?:py|[jt]s)$")
_OWN_PREFIXES = (".", "@/", "~/", "crate", "super")


def last_part(name: str) -> str:
    """`cart` for `@shop/cart`, `org.shop:cart` and `example.org/shop/cart/v2`."""
    return re.split(r"[/:]", re.sub(r"/v\d+$", "", name))[-1]


def module_parts(module: str) -> list[str]:
    separator = "/" if "/" in module else r"::|[.\\]"
    return [part for part in re.split(separator, module) if part.strip(".")]


class Project:
    def __init__(self, tree: Tree, index: SourceIndex) -> None:
        self._tree = tree
        self._index = index
        self.stated = cache(self._of_kind)
        self.stated_like = cache(self._like)
        self.is_program = cache(self._is_program)

    @cached_property
    def _stated(self) -> list[Site]:
        paths = (p for p in self._tree.files if formats.is_manifest(p))
        own = [path for path in paths if is_ours(path) and not is_internal(path)]
        own.sort(key=lambda path: (path.count("/"), path))
        facts = ((path, self._index.facts(path)) for path in own[:_MOST_MANIFESTS])
        return [
            Site(p, fact) for p, each in facts for fact in each.defined if fact.kind != Kind.KEY
        ]

    def _of_kind(self, kind: Kind) -> list[Site]:
        """The root's first."""
        return [site for site in self._stated if site.fact.kind is kind]

    def _like(self, word: str, kind: Kind) -> list[Site]:
        """Those that hold the word in some spelling, and Gradle's groups, which take any."""
        part = folded(word).removesuffix(".js")
        return [site for site, name in self._folded[kind] if part in name or name.endswith(":*")]

    @cached_property
    def _folded(self) -> dict[Kind, list[tuple[Site, str]]]:
        return {kind: [(s, folded(s.fact.name)) for s in self.stated(kind)] for kind in STATED}

    @cached_property
    def name(self) -> str:
        """The last part of that of its topmost package; empty if it has none."""
        return next((last_part(site.fact.name) for site in self.stated(Kind.PACKAGE)), "")

    @cached_property
    def names(self) -> set[str]:
        """Those of its packages and programs, each also by its last part, folded."""
        sites = (*self.stated(Kind.PACKAGE), *self.stated(Kind.PROGRAM))
        names = {name for site in sites for name in (site.fact.name, last_part(site.fact.name))}
        for path in self._tree.files:  # Go and Rust name a program after its folder or file
            if found := re.search(r"(?:^|/)(?:cmd/([^/]+)/main\.go|bin/([^/.]+)(?:\.rs)?)$", path):
                names.add(found[1] or found[2])
        return set(map(folded, names))

    @cached_property
    def command_modules(self) -> dict[str, list[str]]:
        """The files in a folder of commands, by their folded names."""
        modules = defaultdict(list)
        for path in self._tree.files:
            if (found := _COMMAND_MODULE.search(path)) and not is_internal(path):
                modules[folded(found["name"])].append(path)
        return modules

    @cached_property
    def endings(self) -> set[str]:
        """Those of all its files, each with its dot."""
        return {path[path.rfind(".") :] for path in self._tree.files}

    def _is_program(self, typed: str) -> bool:
        """Whether a command line that starts so runs this project's code."""
        path = typed.removeprefix("./")
        if typed.startswith("cargo run"):
            return any(file.endswith("Cargo.toml") for file in self._tree.files)
        if typed == "." or path in self._tree:
            return not re.search(r"(?:gradlew|mvnw)$", typed)
        name = re.sub(r"(?<=\w)(?:@[\w.]+|\.\w+)+$", "", typed)
        return folded(last_part(name)) in self.names

    @cached_property
    def _code_folders(self) -> set[str]:
        """Each folder with code in it, by its last part and by its last two."""
        paths = (path for path in self._tree.files if is_code(path) and not is_internal(path))
        folders = {path.rpartition("/")[0].lower() for path in paths}
        return {"/".join(folder.split("/")[-n:]) for folder in folders for n in (1, 2)}

    def is_module(self, module: str) -> bool:
        """Whether an import of that name reaches this project's code."""
        parts = module_parts(module)
        if module.startswith(_OWN_PREFIXES) or not parts:
            return True
        if any(folded("/".join(parts[:n])) in self.names for n in range(1, len(parts) + 1)):
            return True
        if "/" in module:
            return False
        if "\\" in module:  # PHP, whose namespaces start as its package's name does
            return folded("/".join(parts[:2])) in self.names or folded(parts[0]) in self.names
        if any(f"{root}{parts[0]}/__init__.py" in self._tree.files for root in ("", "src/")):
            return True
        is_top = parts[0] in self._tree.folders and parts[0].lower() in self._code_folders
        return is_top or (len(parts) > 2 and "/".join(parts[-2:]).lower() in self._code_folders)
