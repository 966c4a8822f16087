"""Names that left their type, module or function, though another may still have them."""

from collections.abc import Iterator

from mem.drift.checks.scene import Scene
from mem.drift.claims import Claim, Setting
from mem.drift.drift import Drift, Reach, Tie
from mem.drift.reading.shapes import is_distinctive
from mem.source.codebase import Codebase, Ending, Finder
from mem.source.facts import Fact, Facts, Kind, folded
from mem.source.index import Site
from mem.source.languages import PASS_BY_NAME
from mem.source.syntaxes import is_internal

_MEMBERS = (Kind.FUNCTION, Kind.MEMBER, Kind.CONSTANT, Kind.TYPE)
_SCRIPTS = ("js", "jsx", "ts", "tsx")  # which pass an object of options instead
_EXTENSIONS = ("Ext", "Extensions", "Methods")  # `BasketExt` adds members to `Basket`
_MOST_FILES = 3  # that are parsed as they were, in each of two ways
_MOST_TYPES = 40  # in one family


def lost_member(claim: Claim, scene: Scene) -> Drift | None:
    """`Basket.total_due` is about `Basket`, whatever `Invoice` has."""
    code, name, owner = scene.code, claim.name, claim.owner
    if not owner[:1].isupper() or name == "new" or not code.may_have_lost(name):
        return None
    types = code.index.sites(owner, Kind.TYPE)
    if not types or not all(code.index.facts(site.path).is_parsed for site in types):
        return None
    # Any module may be mixed into a Ruby class, from anywhere.
    if types[0].path.endswith(".rb") and not all(
        _is_in_a_class(code, s) for s in code.index.sites(name)
    ):
        return None
    family = dict(_family(code, owner))
    if _has_member(code, family, name):
        return None

    def members(facts: Facts) -> list[Fact]:
        return [fact for fact in facts.named(name, *_MEMBERS) if fact.owner in family]

    if not (ending := _ending(claim, scene, types, members)):
        return None
    if (tie := _member_tie(code, family, name)) is None:
        return None
    return Drift(
        kind="symbol",
        claim=claim,
        tie=tie,
        commit=ending.edit.commit,
        path=ending.path,
        successor=code.successor(ending),
        scope=owner,
        reach=_reach(ending.path, owner, scene),
    )


def _is_in_a_class(code: Codebase, site: Site) -> bool:
    return bool(site.fact.owner) and f"class {site.fact.owner}" in code.index.text(site.path)


def _member_tie(code: Codebase, family: dict[str, list[Site]], name: str) -> Tie | None:
    index = code.index
    users = [
        p for p in index.holders_of_exactly(name) if index.uses(p, name) and not is_internal(p)
    ]
    homes = {site.path for sites in family.values() for site in sites}
    is_unread = any(index.facts(path).has_errors for path in homes.intersection(users))
    if is_unread or (users and is_distinctive(name) and not index.sites(name)):  # a macro makes it
        return None
    if any(not index.facts(path).named(name) for path in homes.intersection(users)):
        return Tie.LOOSE
    # It may get members at run time, or from a type of another project.
    if any(not sites or any(site.fact.takes_any for site in sites) for sites in family.values()):
        return Tie.NAMED if is_distinctive(name) else Tie.LOOSE
    return Tie.RESOLVED


def _ending(claim: Claim, scene: Scene, homes: list[Site], find: Finder) -> Ending | None:
    """The name may be a common one, so the owner's own files are asked first."""
    code = scene.code
    if not code.removing(claim.name):
        return None
    written = scene.writing.first_with(claim.typed)
    for path in list(dict.fromkeys(site.path for site in homes))[:_MOST_FILES]:
        if ending := code.ending_since(written, path, find):
            return ending
    edits = code.that_had(code.removing(claim.name), homes[0].fact.name)
    return code.ending(edits[:_MOST_FILES], find, claim.name)


def _reach(path: str, name: str, scene: Scene) -> Reach:
    return Reach.INTERNAL if is_internal(path) or name in scene.declared else Reach.PUBLIC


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
    owners = {*family, *(f"{owner}{ending}" for owner in family for ending in _EXTENSIONS)}
    paths = {path for owner in owners for path in code.index.holders(owner, name)}
    paths.update(site.path for sites in family.values() for site in sites)
    return any(
        fact.owner in owners and folded(fact.name).rstrip("?!") in spellings
        for path in paths
        for fact in code.index.facts(path).defined
    )


def lost_parameter(claim: Claim, scene: Scene) -> Drift | None:
    code, name = scene.code, claim.name
    owner, _, function = claim.owner.partition(".")
    is_positional = claim.detail == "positional"
    if not code.may_have_lost(name) or (is_positional and claim.setting != Setting.INLINE):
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
        return [fact for fact in named if fact.takes(name)]

    if not (ending := _ending(claim, scene, sites, takers)):
        return None
    # Elsewhere a page may call a parameter what it likes, but not give one too many.
    is_passed_by_name = not claim.detail and ending.path.endswith((*PASS_BY_NAME, *_SCRIPTS))
    is_dropped = all(len(site.fact.parameters) < len(ending.fact.parameters) for site in sites)
    matters = is_passed_by_name or is_dropped
    if own or scene.is_imported(call):
        tie = Tie.RESOLVED
    else:
        tie = Tie.NAMED if is_distinctive(function) or not owner else Tie.LOOSE
    return Drift(
        kind="parameter",
        claim=claim,
        tie=tie if matters or is_distinctive(name) else Tie.LOOSE,
        commit=ending.edit.commit,
        path=ending.path,
        scope=function,
        reach=_reach(ending.path, function, scene) if matters else Reach.INTERNAL,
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
    is_script = site.path.endswith((*_SCRIPTS, ".rb"))
    return is_script and name in facts.identifiers
