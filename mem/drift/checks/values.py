"""Defaults and constants that the code used to have as the page gives them."""

from mem.drift.checks.scene import Scene
from mem.drift.claims import Claim, Setting
from mem.drift.drift import Drift, Tie
from mem.drift.reading.shapes import is_distinctive
from mem.source.facts import Fact, Facts, Kind
from mem.source.index import Site
from mem.source.syntaxes import is_code, is_internal
from mem.source.values import normal_value

_SETTINGS = (Kind.CONSTANT, Kind.MEMBER, Kind.VARIABLE, Kind.KEY, Kind.FLAG)
_MOST_HOLDERS = 100


def changed_value(claim: Claim, scene: Scene) -> Drift | None:
    code, name, stated = scene.code, claim.name, normal_value(claim.detail)
    edits = code.removing(name) + (code.removing(stated) if claim.kind == "value" else [])
    paths = [path for path in code.index.holders(name) if edits and not is_internal(path)]
    if len(paths) > _MOST_HOLDERS:
        return None
    sites = [
        Site(path, fact) for path in sorted(paths) for fact in _valued(code.index.facts(path), name)
    ]
    own = [site for site in sites if claim.owner and site.fact.owner == claim.owner]
    sites = own or sites
    if not sites or _nearby(claim, scene) & {site.fact.value for site in sites}:
        return None
    owners = {site.fact.owner for site in sites}

    def stating(facts: Facts) -> list[Fact]:
        return [
            fact for fact in _valued(facts, name) if fact.value == stated and fact.owner in owners
        ]

    homes = {old: s.path for s in sites for old in (s.path, *scene.paths.former_names(s.path))}
    may_move = name.isupper()  # a key or member of one name is another setting in the next file
    near = [e for e in edits if e.before.path in homes or (may_move and e in code.removing(name))]
    ending = code.ending(dict.fromkeys(e for e in near if not is_internal(e.before.path)), stating)
    if not ending:
        return None
    sites = [site for site in sites if site.fact.owner == ending.fact.owner]
    sites = [site for site in sites if site.path == homes.get(ending.path)] or sites
    if len({site.fact.value for site in sites}) != 1:
        return None
    is_example = claim.kind == "hint" and claim.setting == Setting.FENCE
    is_named = is_distinctive(name) or "-" in name or bool(own)
    return Drift(
        kind="value",
        claim=claim,
        tie=Tie.NAMED if is_named and not is_example else Tie.LOOSE,
        commit=ending.edit.commit,
        path=sites[0].path,
        successor=sites[0].fact.value,
        line=sites[0].fact.line,
        is_internal=not is_code(ending.path),
        why=f"{claim.kind} {ending.fact.kind}",
    )


def _valued(facts: Facts, name: str) -> list[Fact]:
    """A parameter's default belongs to its function."""
    defaults = [
        Fact(Kind.MEMBER, name, fact.line, owner=fact.name, value=each.default)
        for fact in facts.defined
        for each in fact.parameters
        if each.name == name
    ]
    return [fact for fact in (*facts.named(name, *_SETTINGS), *defaults) if fact.value]


def _nearby(claim: Claim, scene: Scene) -> set[str]:
    """Loose numbers beside the name excuse each other: "from 900 to 300"."""
    hints = (each for each in scene.around(claim, 150) if each.kind == "hint")
    return {normal_value(each.detail) for each in (claim, *hints) if each.name == claim.name}
