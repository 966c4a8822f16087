"""Names that the source has lost altogether, or that left the file that the page gives."""

from mem.drift.checks.scene import Scene
from mem.drift.claims import Claim, Setting
from mem.drift.drift import Drift, Tie
from mem.drift.reading.shapes import is_distinctive
from mem.source.facts import Kind, folded
from mem.source.losses import DEFINITIONS, Loss
from mem.source.syntaxes import is_internal


def lost_name(claim: Claim, scene: Scene) -> Drift | None:
    if len(claim.name) < 3 or not (loss := scene.losses.of_name(claim.name)):
        return None
    ending = loss.ending
    is_type = ending.fact.kind is Kind.TYPE and loss.role == "definition"
    is_plain = not is_distinctive(claim.name) and claim.kind not in ("symbol", "import")
    if (
        is_plain
        and not (is_type and claim.name[0].isupper())
        and not _is_resolved(claim, scene, loss)
    ):
        return None
    if not is_distinctive(claim.name) and loss.role != "definition":
        return None
    return Drift(
        kind="parameter" if loss.role == "parameter" else "symbol",
        claim=claim,
        tie=_tie(claim, scene, loss),
        commit=ending.edit.commit,
        path=ending.path,
        successor=scene.code.successor(ending) if loss.role == "definition" else "",
        is_internal=is_internal(ending.path) or claim.name in scene.declared,
        why=f"{loss.role} {ending.fact.kind} {'lingers' if loss.lingers else ''}",
    )


def _tie(claim: Claim, scene: Scene, loss: Loss) -> Tie:
    if loss.role == "use":
        return Tie.LOOSE
    if loss.lingers and "(" not in claim.typed:
        return Tie.LOOSE
    if _is_resolved(claim, scene, loss):
        return Tie.RESOLVED
    # A name after another's may well be that one's own.
    is_owned = claim.owner and not is_distinctive(claim.name)
    is_product = claim.setting == Setting.PROSE and loss.ending.fact.kind is not Kind.TYPE
    return Tie.LOOSE if is_owned or (is_product and "_" not in claim.name) else Tie.NAMED


def _is_resolved(claim: Claim, scene: Scene, loss: Loss) -> bool:
    fact, names = loss.ending.fact, scene.code.project.names
    if fact.kind is Kind.VARIABLE:
        return folded(claim.name.partition("_")[0]) in names
    folder, _, file = loss.ending.path.rpartition("/")
    scopes = {fact.owner, file.partition(".")[0], folder.rpartition("/")[2]}
    is_in_scope = bool(claim.owner) and folded(claim.owner) in {*map(folded, scopes), *names}
    return is_in_scope or scene.is_imported(claim)


def left_its_file(claim: Claim, scene: Scene) -> Drift | None:
    """As in `cart.py::total_due`."""
    code, name = scene.code, claim.name
    homes = scene.paths.existing(claim.detail, scene.page.path) if claim.detail else []
    if len(homes) != 1 or not code.removing(name) or code.index.uses(homes[0], name):
        return None
    spellings = (homes[0], *scene.paths.former_names(homes[0]))
    edits = (edit for edit in code.removing(name) if edit.before.path in spellings)
    ending = code.ending(edits, lambda facts: facts.named(name, *DEFINITIONS))
    if not ending or code.index.facts(homes[0]).named(name):
        return None
    successor = code.successor(ending)
    elsewhere = {site.path for site in code.index.sites(name, *DEFINITIONS)}
    moved_to = elsewhere.pop() if len(elsewhere) == 1 and not successor else ""
    commit = ending.edit.commit
    return Drift("symbol", claim, Tie.RESOLVED, commit, homes[0], successor, moved_to, homes[0])


def lost_key(claim: Claim, scene: Scene) -> Drift | None:
    is_setting = claim.kind in ("key", "term") or not (
        claim.name[0].isupper() or "(" in claim.typed
    )
    if len(claim.name) < 4 or not is_setting or not (loss := scene.losses.of_key(claim.name)):
        return None
    ending = loss.ending
    is_marked = claim.kind == "key" or is_distinctive(claim.name) or "-" in claim.name
    return Drift(
        kind="key",
        claim=claim,
        tie=Tie.NAMED if loss.role == "definition" and is_marked else Tie.LOOSE,
        commit=ending.edit.commit,
        path=ending.path,
        successor=scene.code.successor(ending)
        if ending.fact.name == claim.name and ending.fact.line
        else "",
        is_internal=is_internal(ending.path),
        why=f"{loss.role} {ending.fact.kind}",
    )


def lost_package(claim: Claim, scene: Scene) -> Drift | None:
    """One of the project's own, or one that it depended on and no longer mentions."""
    code, name = scene.code, claim.name
    if (ending := scene.losses.of_fact(name, Kind.PACKAGE)) and not code.index.sites(name):
        is_folder = scene.paths.existing(name) and "/" not in name
        if not is_folder and not is_internal(ending.path):
            successor = code.successor(ending)
            return Drift("package", claim, Tie.NAMED, ending.edit.commit, ending.path, successor)
    ending = scene.losses.of_fact(name, Kind.DEPENDENCY)
    if not ending or any(
        folded(name) in code.index.facts(p).quoted for p in code.index.holders(name)
    ):
        return None
    if code.index.is_used(name.replace("-", "_")):
        return None
    return Drift("dependency", claim, Tie.NAMED, ending.edit.commit, ending.path, is_internal=True)
