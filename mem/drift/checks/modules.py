"""Imports that no longer work: the module is gone, or the name has left it."""

import posixpath
import re
from functools import partial

from mem.base.patterns import regex
from mem.drift.checks.scene import Scene
from mem.drift.claims import Claim
from mem.drift.drift import Drift, Reach, Tie
from mem.source.codebase import Ending
from mem.source.facts import Fact, Facts, Kind
from mem.source.project import module_parts
from mem.source.syntaxes import is_internal

_FILE_A_MODULE = (".py", ".rs")
_FILE_A_TYPE = (".java", ".kt", ".php")
_FOLDER_A_MODULE = (*_FILE_A_TYPE, ".go")
_SPEAKS_FOR_FOLDER = ("__init__", "mod")
_NAMESPACE = regex(r"(?m)^(?:<\?php +)?(?:package|namespace) +([\w.\\]+)")


def _is_in(path: str, module: str) -> bool:
    """Whether the file is the module or part of it, going by the last two parts of its name."""
    stem, ending = posixpath.splitext(path)
    if ending in _FOLDER_A_MODULE or posixpath.basename(stem) in _SPEAKS_FOR_FOLDER:
        stem = posixpath.dirname(stem)
    elif ending not in _FILE_A_MODULE:
        return False
    parts = module_parts(module)
    return f"/{stem}".endswith("/" + "/".join(parts[-1:] if ending == ".rs" else parts[-2:]))


def _namespace(path: str, text: str) -> str:
    """The one that a file states, whatever its folder is called."""
    stated = _NAMESPACE.search(text) if path.endswith(_FILE_A_TYPE) else None
    return stated[1] if stated else ""


def left_its_module(claim: Claim, scene: Scene) -> Drift | None:
    code, name, module = scene.code, claim.name, claim.owner
    if not code.project.is_module(module) or not module_parts(module):
        return None
    for path in code.index.holders_of_exactly(name):
        is_part = _is_in(path, module) or _namespace(path, code.index.text(path)) == module
        if is_part and (code.index.uses(path, name) or name in code.index.facts(path).literals):
            return None
    drift = _file_gone(claim, scene, [*module_parts(module)[-1:], name], _FILE_A_TYPE)
    if drift and drift.commit:
        former = _namespace(drift.path, code.history.text_before(drift.commit, drift.path))
        if former not in ("", module):
            return None
        return drift._replace(kind="symbol", scope=module)
    edits = (edit for edit in code.removing(name) if _is_in(edit.before.path, module))
    ending = code.ending(edits, partial(_top_level, name), name)
    if not ending or not ending.edit.after.blob:
        return None
    now = code.index.facts(ending.edit.after.path)
    if now.named("*", Kind.IMPORT) or now.named("__getattr__") or not now.is_parsed:
        return None
    return _left(claim, scene, ending)


def left_its_package(claim: Claim, scene: Scene) -> Drift | None:
    """`cart.Basket` in Go, where a folder is a package and the root is named for the module."""
    code, name, package = scene.code, claim.name, claim.owner

    def is_in_package(path: str) -> bool:
        folder = posixpath.basename(posixpath.dirname(path))
        is_root = not folder and package in code.project.names
        return path.endswith(".go") and (folder == package or is_root)

    if not (package.islower() and name[0].isupper()):
        return None
    edits = [edit for edit in code.removing(name) if is_in_package(edit.before.path)]
    files = filter(is_in_package, code.index.holders(name)) if edits else ()
    if any(_top_level(name, code.index.facts(path)) for path in files):
        return None
    ending = code.ending(edits, partial(_top_level, name), name)
    return _left(claim, scene, ending) if ending else None


def _top_level(name: str, facts: Facts) -> list[Fact]:
    return [fact for fact in facts.named(name) if not fact.owner and fact.kind is not Kind.KEY]


def _left(claim: Claim, scene: Scene, ending: Ending) -> Drift:
    sites = scene.code.index.sites(claim.name, ending.fact.kind)
    homes = {site.path for site in sites if not site.fact.owner}
    is_offered = not is_internal(ending.path) and claim.name not in scene.declared
    return Drift(
        kind="symbol",
        claim=claim,
        tie=Tie.RESOLVED,
        commit=ending.edit.commit,
        path=ending.path,
        successor=scene.code.successor(ending),
        moved_to=homes.pop() if len(homes) == 1 else "",
        scope=claim.owner,
        reach=Reach.PUBLIC if is_offered else Reach.INTERNAL,
    )


def renamed_module(claim: Claim, scene: Scene) -> Drift | None:
    """A Go module's path, which changes with its host, its owner and each major version."""
    code, parts = scene.code, module_parts(claim.name)

    def stating(facts: Facts) -> list[Fact]:
        packages = (fact for fact in facts.defined if fact.kind is Kind.PACKAGE)
        rests = ((fact, f"{claim.name}/".removeprefix(f"{fact.name}/")) for fact in packages)
        return [f for f, rest in rests if rest != f"{claim.name}/" and not re.match(r"v\d+/", rest)]

    if len(parts) < 3 or "." not in parts[0] or stating(code.index.facts("go.mod")):
        return None
    now = [site for site in code.project.stated(Kind.PACKAGE) if site.path == "go.mod"]
    if not now or code.index.sites(claim.name, Kind.PACKAGE, Kind.DEPENDENCY):
        return None
    ending = code.ending_since(scene.writing.first_with(claim.typed), "go.mod", stating)
    if not ending:
        return None
    successor = now[0].fact.name + claim.name.removeprefix(ending.fact.name)
    return Drift("package", claim, Tie.RESOLVED, ending.edit.commit, "go.mod", successor)


def lost_module(claim: Claim, scene: Scene) -> Drift | None:
    parts = module_parts(claim.name)
    if len(parts) < 2 or claim.name.startswith(".") or "/" in claim.name:
        return None
    if scene.paths.existing("/".join(parts[-2:])) or not scene.code.project.is_module(claim.name):
        return None
    return _file_gone(claim, scene, parts, (".py", "/__init__.py"))


def _file_gone(
    claim: Claim, scene: Scene, parts: list[str], endings: tuple[str, ...]
) -> Drift | None:
    names = ["/".join(parts) + ending for ending in endings]
    if any(scene.paths.existing(name) for name in names):
        return None
    for gone in filter(None, (scene.paths.gone(name, "") for name in names)):
        return Drift(
            kind="module",
            claim=claim,
            tie=Tie.RESOLVED,
            commit=gone.commit,
            path=gone.path,
            moved_to=gone.successor,
            reach=Reach.INTERNAL if is_internal(gone.path) else Reach.PUBLIC,
        )
    return None
