"""Keys that the code no longer reads, and packages that the manifests no longer state."""

from mem.base.patterns import regex
from mem.drift.checks.scene import Scene
from mem.drift.claims import Claim, Setting
from mem.drift.drift import Drift, Reach, Tie
from mem.drift.reading.shapes import is_distinctive
from mem.source.facts import Kind, folded
from mem.source.project import last_part
from mem.source.syntaxes import is_internal

_SPEAKS_OF_SETTINGS = regex(r"(?i)\b(?:option|setting|config|key|field|propert)")


def lost_key(claim: Claim, scene: Scene) -> Drift | None:
    name, is_key = claim.name, claim.kind == "key"
    is_marked = is_distinctive(name) or "-" in name
    if len(name) < 4 or not (is_key or name[0].islower()) or scene.is_called(claim):
        return None
    is_placeholder = claim.kind != "key" and name in scene.placeholders
    if is_placeholder or (claim.detail == "quoted" and not is_marked):
        return None
    if not (is_key or is_marked or _SPEAKS_OF_SETTINGS.search(scene.writing.line_of(claim))):
        return None
    if not (loss := scene.losses.of_key(name)):
        return None
    ending = loss.ending
    is_shown = (is_key and claim.detail != "quoted") or claim.setting == Setting.INLINE
    is_named = loss.role == "definition" and is_marked and is_shown
    return Drift(
        kind="key",
        claim=claim,
        tie=Tie.NAMED if is_named else Tie.LOOSE,
        commit=ending.edit.commit,
        path=ending.path,
        successor=scene.code.successor(ending) if is_named and ending.fact.name == name else "",
    )


def lost_package(claim: Claim, scene: Scene) -> Drift | None:
    """One of the project's own, under a name that it no longer publishes."""
    code, name = scene.code, claim.name
    ending = scene.losses.of_stated(name, Kind.PACKAGE)
    if not ending or is_internal(ending.path):
        return None
    # It may live on as a folder or a program, or as a dependency from another repository.
    is_folder = "/" not in name and scene.paths.existing(name)
    successor = code.successor(ending)
    if is_folder or (not successor and code.index.sites(name)):
        return None
    # A word that was a package's name may still be the project's.
    tie = Tie.NAMED if claim.kind != "word" else Tie.LOOSE
    return Drift("package", claim, tie, ending.edit.commit, ending.path, successor)


def lost_dependency(claim: Claim, scene: Scene) -> Drift | None:
    code, name = scene.code, claim.name
    ending = scene.losses.of_stated(name, Kind.DEPENDENCY)
    if not ending or folded(last_part(name)) in code.project.names:
        return None
    # If it is still imported, or run, it must come from somewhere.
    if any(code.index.facts(path).spells(name) for path in code.index.holders(name)):
        return None
    commit = ending.edit.commit
    return Drift("dependency", claim, Tie.NAMED, commit, ending.path, reach=Reach.INTERNAL)
