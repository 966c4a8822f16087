"""Defaults and constants that the code used to have as the page gives them."""

from mem.base.patterns import regex
from mem.drift.checks.scene import Scene
from mem.drift.claims import Claim, Setting
from mem.drift.drift import Drift, Reach, Tie
from mem.drift.reading.shapes import is_distinctive
from mem.source.codebase import Ending
from mem.source.facts import Fact, Facts
from mem.source.index import Site
from mem.source.syntaxes import is_code, is_internal
from mem.source.values import normal_value

_ADVICE = regex(r"(?i)\b(?:set|raise|lower|increase|reduce|try) `|example|e\.g\.")
_RELEASE = regex(r"(?i)_*version(?:core|name|string|number)?_*")
_MOST_FILES = 5  # whose history is read for one value


def changed_value(claim: Claim, scene: Scene) -> Drift | None:
    code, name, stated = scene.code, claim.name, normal_value(claim.detail)
    if _RELEASE.fullmatch(name):  # any release serves as an example
        return None
    sites = scene.code.index.values(name)
    own = [site for site in sites if claim.owner and site.fact.owner == claim.owner]
    sites = own or sites
    if not sites or _nearby(claim, scene) & {site.fact.value for site in sites}:
        return None
    owners = {site.fact.owner for site in sites}

    def stating(facts: Facts) -> list[Fact]:
        return [f for f in facts.values_of(name) if f.value == stated and f.owner in owners]

    written = scene.writing.first_stated(claim)
    for path in list(dict.fromkeys(site.path for site in sites))[:_MOST_FILES]:
        if ending := code.ending_since(written, path, stating):
            now = [s for s in sites if s.path == path and s.fact.owner == ending.fact.owner]
            return _drift(claim, scene, ending, now, is_resolved=bool(own))
    # A constant may move to another file. A key of one name is another setting there.
    if not name.isupper():
        return None
    edits = (edit for edit in code.removing(name) if not is_internal(edit.before.path))
    ending = code.ending(edits, stating, name)
    return _drift(claim, scene, ending, sites, is_resolved=False) if ending else None


def _drift(
    claim: Claim, scene: Scene, ending: Ending, now: list[Site], is_resolved: bool
) -> Drift | None:
    if len({site.fact.value for site in now}) != 1:
        return None
    is_named = is_distinctive(claim.name) or "-" in claim.name or is_resolved
    return Drift(
        kind="value",
        claim=claim,
        tie=Tie.NAMED if is_named and not _is_example(claim, scene, is_resolved) else Tie.LOOSE,
        commit=ending.edit.commit,
        path=now[0].path,
        successor=now[0].fact.value,
        line=now[0].fact.line,
        reach=Reach.PUBLIC if is_code(ending.path) else Reach.UNSURE,
    )


def _is_example(claim: Claim, scene: Scene, is_resolved: bool) -> bool:
    """`LEVEL=debug` and "set `LEVEL` to 3" say how to set it, not what it is."""
    if claim.setting == Setting.FENCE:
        return not (is_resolved or claim.name.isupper())
    is_set = scene.writing.text.endswith(("=", '="', ": "), 0, claim.start)
    return claim.kind == "hint" and (is_set or bool(_ADVICE.search(scene.writing.line_of(claim))))


def _nearby(claim: Claim, scene: Scene) -> set[str]:
    """Loose numbers beside the name excuse each other: "from 900 to 300"."""
    hints = (each for each in scene.around(claim, 150) if each.kind == "hint")
    return {normal_value(each.detail) for each in (claim, *hints) if each.name == claim.name}
