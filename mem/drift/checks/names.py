"""Names that the source has lost altogether, or that left the file that the page gives."""

from mem.base.patterns import regex
from mem.drift.checks.scene import Scene
from mem.drift.claims import Claim, Setting
from mem.drift.drift import Drift, Reach, Tie
from mem.drift.reading.shapes import is_distinctive
from mem.source.facts import DEFINITIONS, Kind, folded
from mem.source.formats import is_manifest
from mem.source.languages import PASS_BY_NAME
from mem.source.losses.loss import Loss
from mem.source.syntaxes import is_code, is_internal

_GO_PRIVATE = regex(r"(?:^|/)(?:cmd|internal)/.*\.go$")


def lost_name(claim: Claim, scene: Scene) -> Drift | None:
    is_prefix = claim.name.endswith("_") and not claim.name.startswith("__")
    if len(claim.name) < 3 or is_prefix or claim.typed.startswith("*"):
        return None
    is_marked = claim.kind == "symbol" or claim.owner or scene.is_imported(claim)
    if claim.name.isalnum() and claim.name.islower() and not is_marked:  # nothing could tie it
        return None
    if not scene.heeds_loose_ties and _is_loose_at_best(claim, scene):
        return None
    loss = scene.losses.of_name(claim.name)
    if loss is None or (tie := _tie(claim, scene, loss)) is None:
        return None
    ending = loss.ending
    return Drift(
        kind="parameter" if loss.role == "parameter" else "symbol",
        claim=claim,
        tie=tie,
        commit=ending.edit.commit,
        path=ending.path,
        successor=scene.code.successor(ending) if loss.role == "definition" else "",
        reach=_reach(claim, scene, loss, tie),
    )


def _is_loose_at_best(claim: Claim, scene: Scene) -> bool:
    """Whatever the loss, by the rules of `_tie`. Most such words are products, or made up."""
    name = claim.name
    if claim.owner or scene.is_imported(claim):
        return False
    if not is_distinctive(name):
        return claim.setting != Setting.INLINE
    is_a_word = claim.setting == Setting.PROSE and "_" not in name and name not in scene.declared
    return is_a_word and scene.code.index.starts_a_word(name)


def _tie(claim: Claim, scene: Scene, loss: Loss) -> Tie | None:
    name, fact, is_inline = claim.name, loss.ending.fact, claim.setting == Setting.INLINE
    if loss.role != "definition":
        return _tie_without_definition(claim, loss)
    if loss.is_in_tests or (loss.lingers and not scene.is_called(claim)):
        return Tie.LOOSE if is_distinctive(name) else None
    if _is_resolved(claim, scene, loss):
        return Tie.RESOLVED
    is_type = fact.kind is Kind.TYPE
    if not is_distinctive(name):
        if claim.kind != "symbol" and not (is_type and name[0].isupper()):
            return None
        # After another's name, it may well be that one's own.
        return Tie.NAMED if is_inline and not claim.owner else Tie.LOOSE
    if name.isupper() and "_" not in name and fact.kind is Kind.MEMBER:  # `HEAD`, `DRAFT`
        return None
    is_examples = claim.kind == "declared" or (name in scene.declared and not is_inline)
    if is_examples:  # unless the example is a copy of the project's definition
        is_copy = is_type or (bool(claim.owner) and claim.owner == fact.owner)
        return Tie.NAMED if is_copy and not is_internal(loss.ending.path) else Tie.LOOSE
    if claim.setting == Setting.PROSE and "_" not in name:  # it may be a product, or an idea
        return Tie.NAMED if is_type and not scene.code.index.starts_a_word(name) else None
    if not is_inline and fact.kind is Kind.VARIABLE:  # many programs read `NODE_ENV`
        return Tie.LOOSE
    return Tie.NAMED


def _tie_without_definition(claim: Claim, loss: Loss) -> Tie | None:
    """Most of what code only uses is other projects'."""
    name, is_inline = claim.name, claim.setting == Setting.INLINE
    is_variable = name.isupper() and loss.ending.fact.kind is Kind.KEY
    is_marked = is_inline or is_variable or (claim.setting == Setting.PROSE and "_" in name)
    if not (is_marked and is_distinctive(name)) or is_internal(loss.ending.path):
        return None
    if loss.role == "parameter":
        return Tie.NAMED if is_inline and not loss.lingers else Tie.LOOSE
    is_called = claim.owner[:1].isupper() or "(" in claim.typed
    is_anothers = loss.ending.fact.kind is Kind.IMPORT and is_called
    return None if loss.lingers or is_anothers else Tie.LOOSE


def _is_resolved(claim: Claim, scene: Scene, loss: Loss) -> bool:
    fact, names = loss.ending.fact, scene.code.project.names
    if fact.kind is Kind.VARIABLE:
        prefix, _, rest = claim.name.partition("_")
        short_names = (name for name in names if "/" not in name)
        return bool(rest) and any(name.startswith(folded(prefix)) for name in short_names)
    folder, _, file = loss.ending.path.rpartition("/")
    scopes = {fact.owner, file.partition(".")[0], folder.rpartition("/")[2]}
    is_in_scope = bool(claim.owner) and folded(claim.owner) in {*map(folded, scopes), *names}
    return is_in_scope or scene.is_imported(claim)


def _reach(claim: Claim, scene: Scene, loss: Loss, tie: Tie) -> Reach:
    name, (_, fact), path = claim.name, loss.ending, loss.ending.path
    is_used_only = fact.kind is Kind.IMPORT
    if is_internal(path) or is_manifest(path) or name in scene.declared or is_used_only:
        return Reach.INTERNAL
    if tie is Tie.LOOSE and claim.setting == Setting.PROSE:
        return Reach.INTERNAL
    if scene.is_about_a_sibling and not scene.is_imported(claim):
        return Reach.INTERNAL
    if tie is Tie.RESOLVED:
        return Reach.PUBLIC if is_code(path) else Reach.UNSURE
    if fact.kind is Kind.VARIABLE:
        return Reach.UNSURE if is_code(path) else Reach.INTERNAL
    if loss.role == "parameter" and not path.endswith(PASS_BY_NAME):
        return Reach.INTERNAL
    if claim.setting == Setting.INLINE:
        return Reach.PUBLIC if claim.kind != "word" else Reach.UNSURE  # `Accept` is a header too
    if path.endswith(".go") and (name[0].islower() or _GO_PRIVATE.search(path)):
        return Reach.INTERNAL
    # In an example, any other name is most likely a variable of the example's own.
    is_used_as_ours = fact.kind is Kind.TYPE or scene.is_called(claim) or name.isupper()
    return Reach.PUBLIC if is_used_as_ours else Reach.UNSURE


def left_its_file(claim: Claim, scene: Scene) -> Drift | None:
    """As in `cart.py::total_due`."""
    code, name = scene.code, claim.name
    homes = scene.paths.existing(claim.detail, scene.page.path) if claim.detail else []
    if len(homes) != 1 or not code.may_have_lost(name) or code.index.uses(homes[0], name):
        return None
    spellings = (homes[0], *scene.paths.former_names(homes[0]))
    edits = (edit for edit in code.removing(name) if edit.before.path in spellings)
    ending = code.end_among(edits, name, *DEFINITIONS)
    if not ending or code.index.facts(homes[0]).named(name):
        return None
    successor = code.successor(ending)
    elsewhere = {site.path for site in code.index.sites(name, *DEFINITIONS)}
    return Drift(
        kind="symbol",
        claim=claim,
        tie=Tie.RESOLVED,
        commit=ending.edit.commit,
        path=homes[0],
        successor=successor,
        moved_to=elsewhere.pop() if len(elsewhere) == 1 and not successor else "",
        scope=homes[0],
    )
