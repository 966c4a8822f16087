"""Names that the code has deprecated since a page recommended them."""

from mem.base.patterns import regex
from mem.drift.checks.scene import Scene
from mem.drift.claims import Claim, Setting
from mem.drift.drift import Drift, Tie
from mem.drift.reading.shapes import is_distinctive
from mem.source.facts import DEFINITIONS, Fact, Facts, Kind
from mem.source.syntaxes import is_internal

_CLAIMS = ("symbol", "word", "name", "import", "flag", "key", "term")
_SAYS_SO = regex(r"(?i)deprecat|obsolete|legacy|backwards?.compat|废弃|弃用")
_REACH = 600  # characters to each side, in which the page may say so


def deprecated(claim: Claim, scene: Scene) -> Drift | None:
    if claim.kind not in _CLAIMS or not (marks := scene.code.index.deprecations(claim.name)):
        return None
    if _SAYS_SO.search(scene.writing.text, max(claim.start - _REACH, 0), claim.end + _REACH):
        return None
    own = [mark for mark in marks if claim.owner and mark.fact.owner == claim.owner]
    path, fact = (own or marks)[0]
    if fact.value == "said":
        tie = _tie_to_message(claim, scene)
    else:
        tie = _tie_to_definition(claim, scene, is_owned=bool(own))
    if tie is None or claim.name in scene.declared:
        return None

    def in_force(facts: Facts) -> list[Fact]:
        is_marked = any(f.owner == fact.owner for f in facts.named(claim.name, Kind.DEPRECATION))
        return [] if is_marked else [fact]

    ending = scene.code.ending_since(scene.writing.first_with(claim.typed), path, in_force)
    if not ending:
        return None
    return Drift("deprecation", claim, tie, ending.edit.commit, path, line=fact.line)


def _tie_to_message(claim: Claim, scene: Scene) -> Tie | None:
    """A message may be about only one use of the name."""
    is_shown = claim.setting == Setting.INLINE or claim.kind in ("key", "flag")
    if not is_shown or claim.detail == "quoted":
        return None
    if claim.kind == "flag" and claim.owner and not scene.code.project.is_program(claim.owner):
        return None
    return Tie.NAMED if "-" in claim.name else Tie.LOOSE


def _tie_to_definition(claim: Claim, scene: Scene, is_owned: bool) -> Tie | None:
    name, index = claim.name, scene.code.index
    if claim.kind in ("key", "term", "flag") or not (is_distinctive(name) or is_owned):
        return None
    sites = [site for site in index.sites(name, *DEFINITIONS) if not is_internal(site.path)]
    if is_owned:
        sites = [site for site in sites if site.fact.owner == claim.owner]
    # An overload, or another type's member of that name, may be the one that is meant.
    if not sites or not set(map(str, sites)) <= set(map(str, index.deprecations(name))):
        return None
    return Tie.RESOLVED if is_owned or scene.is_imported(claim) else Tie.NAMED
