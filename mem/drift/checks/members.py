"""Names that left their type, module or function, though another may still have them."""

from collections.abc import Iterator

from mem.drift.checks.scene import Scene
from mem.drift.claims import Claim, Setting
from mem.drift.drift import Drift, Tie
from mem.drift.reading.shapes import is_distinctive
from mem.source.codebase import Codebase
from mem.source.facts import Fact, Facts, Kind, folded
from mem.source.index import Site
from mem.source.syntaxes import is_internal

_MEMBERS = (Kind.FUNCTION, Kind.MEMBER, Kind.CONSTANT, Kind.TYPE)
_MOST_TYPES = 40  # in one family


def lost_member(claim: Claim, scene: Scene) -> Drift | None:
    """`Basket.total_due` is about `Basket`, whatever `Invoice` has."""
    code, name, owner = scene.code, claim.name, claim.owner
    if not owner[:1].isupper() or not code.removing(name):
        return None
    types = code.index.sites(owner, Kind.TYPE)
    if not types or not all(code.index.facts(site.path).is_parsed for site in types):
        return None
    family = dict(_family(code, owner))
    if _has_member(code, family, name):
        return None

    def members(facts: Facts) -> list[Fact]:
        return [fact for fact in facts.named(name, *_MEMBERS) if fact.owner in family]

    edits = code.that_had(code.removing(name), owner)
    if not (ending := code.ending(edits, members)):
        return None
    is_open = any(not sites or any(s.fact.takes_any for s in sites) for sites in family.values())
    is_unexplained = any(
        code.index.uses(site.path, name) and not code.index.facts(site.path).named(name)
        for site in types
    )
    if is_unexplained or (is_open and not is_distinctive(name)):
        tie = Tie.LOOSE
    else:
        tie = Tie.NAMED if is_open else Tie.RESOLVED
    return Drift(
        kind="symbol",
        claim=claim,
        tie=tie,
        commit=ending.edit.commit,
        path=ending.path,
        successor=code.successor(ending),
        scope=owner,
        is_internal=is_internal(ending.path) or owner in scene.declared,
        why=f"member open={is_open} unexplained={is_unexplained}",
    )


def _family(code: Codebase, name: str) -> Iterator[tuple[str, list[Site]]]:
    """The type and all that it gets members from. One of another project has no sites."""
    names = [name]
    for each in names:
        sites = code.index.sites(each, Kind.TYPE)
        yield each, sites
        bases = {base for site in sites for base in site.fact.bases}
        names += sorted(bases.difference(names))[: max(_MOST_TYPES - len(names), 0)]


def _has_member(code: Codebase, family: dict[str, list[Site]], name: str) -> bool:
    """In any spelling, and as a field or its accessor."""
    word = folded(name)
    spellings = {word, word.removeprefix("get"), word.removeprefix("set"), f"get{word}"}
    paths = {path for owner in family for path in code.index.holders(owner, name)}
    paths.update(site.path for sites in family.values() for site in sites)
    return any(
        fact.owner in family and folded(fact.name) in spellings
        for path in paths
        for fact in code.index.facts(path).defined
    )


def lost_parameter(claim: Claim, scene: Scene) -> Drift | None:
    code, name = scene.code, claim.name
    owner, _, function = claim.owner.partition(".")
    is_positional = claim.detail == "positional"
    if not code.removing(name) or (is_positional and claim.setting != Setting.INLINE):
        return None
    call = claim._replace(name=function, owner=owner)
    sites = code.index.sites(function, Kind.FUNCTION, Kind.TYPE)
    own = [site for site in sites if owner and site.fact.owner == owner]
    sites = own or sites
    if not sites or scene.is_foreign(call) or any(_may_take(code, site, name) for site in sites):
        return None
    owners = {site.fact.owner for site in sites}

    def takers(facts: Facts) -> list[Fact]:
        named = (fact for fact in facts.named(function) if fact.owner in owners)
        return [fact for fact in named if any(each.name == name for each in fact.parameters)]

    edits = code.that_had(code.removing(name), function)
    if not (ending := code.ending(edits, takers)):
        return None
    if own or scene.is_imported(call):
        tie = Tie.RESOLVED
    else:
        tie = Tie.NAMED if is_distinctive(function) or not owner else Tie.LOOSE
    return Drift(
        kind="parameter",
        claim=claim,
        tie=Tie.LOOSE if is_positional and not is_distinctive(name) else tie,
        commit=ending.edit.commit,
        path=ending.path,
        scope=function,
        is_internal=is_internal(ending.path) or function in scene.declared,
        why=f"param {claim.detail}",
    )


def _may_take(code: Codebase, site: Site, name: str) -> bool:
    fact, facts = site.fact, code.index.facts(site.path)
    if fact.takes_any or not facts.is_parsed:
        return True
    if any(folded(each.name) == folded(name) for each in fact.parameters):
        return True
    if fact.kind is Kind.TYPE:  # its fields, or its bases', may make its constructor
        family = dict(_family(code, fact.name))
        inherited = (each for sites in family.values() for each in sites if each != site)
        takes = (
            p.name == name or each.fact.takes_any
            for each in inherited
            for p in each.fact.parameters
        )
        return any(takes) or _has_member(code, family, name)
    # An object of options, whose type has the name.
    is_script = site.path.endswith(("js", "jsx", "ts", "tsx", ".rb"))
    return is_script and name in facts.identifiers
