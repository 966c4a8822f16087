"""Versions of runtimes, of dependencies and of the project that its manifests have left behind."""

import re

from mem.drift.checks.scene import Scene
from mem.drift.claims import Claim, Setting
from mem.drift.drift import Drift, Tie
from mem.markdown.vocabulary import by_word
from mem.source.facts import Fact, Facts, Kind, folded
from mem.source.index import Site
from mem.source.project import last_part

_RUNTIMES = by_word(
    {
        "python": "cpython, python3",
        "node": "node.js, nodejs",
        "go": "golang",
        "rust": "rustc, msrv",
        "java": "jdk, openjdk",
        "ruby": "",
        "php": "",
        "cmake": "",
    }
)
Number = tuple[int, ...]


def changed_version(claim: Claim, scene: Scene) -> Drift | None:
    project = scene.code.project
    if runtime := _RUNTIMES.get(claim.name.lower()):
        sites = [site for site in project.stated(Kind.RUNTIME) if site.fact.name == runtime]
        return _runtime(claim, scene, _nearest(sites, scene))
    for kind in (Kind.PACKAGE, Kind.DEPENDENCY):
        if sites := [site for site in project.stated(kind) if _is_named(claim, site.fact)]:
            return _pinned(claim, scene, sites)
    return None


def _nearest(sites: list[Site], scene: Scene) -> list[Site]:
    """A package's page is about that package's manifest."""
    folders = {site.path: site.path.rpartition("/")[0] for site in sites}
    above = [
        f for f in folders.values() if f"/{scene.page.path}".startswith(f"/{f}/" if f else "/")
    ]
    return [site for site in sites if not above or folders[site.path] == max(above, key=len)]


def _is_named(claim: Claim, fact: Fact) -> bool:
    """`Spring Boot` names `spring-boot-starter-parent`, and `React` names `react`."""
    name, short = folded(claim.name), folded(last_part(fact.name))
    if name in (folded(fact.name), short, short.removesuffix("js")) or f"{short}.js" == name:
        return bool(fact.value)
    both = f"{claim.owner}-{claim.name}".lower()
    return bool(claim.owner and fact.value) and f"{last_part(fact.name)}-".startswith(f"{both}-")


def _number(text: str) -> Number:
    found = re.search(r"\d{1,9}(?:\.\d{1,9})*", text)
    return tuple(map(int, found[0].split("."))) if found else ()


def _agree(stated: Number, actual: Number) -> bool:
    """As far as both go: 3.9 agrees with 3.9.2."""
    return bool(actual) and stated[: len(actual)] == actual[: len(stated)]


def _runtime(claim: Claim, scene: Scene, sites: list[Site]) -> Drift | None:
    stated = _number(claim.detail)
    sites = [site for site in sites if site.fact.owner == "minimum"] or sites
    numbers = [_number(site.fact.value) for site in sites]
    if not sites or any(_agree(stated[:2], number) or number < stated for number in numbers):
        return None
    site = sites[0]

    def allowing(facts: Facts) -> list[Fact]:
        same = (fact for fact in facts.named(site.fact.name) if fact.owner == site.fact.owner)
        return [fact for fact in same if _agree(stated[:2], _number(fact.value))]

    ending = scene.code.ending(scene.code.history.edits_of(site.path), allowing, most=500)
    if not ending:
        return None
    is_required = claim.unit == "minimum" and site.fact.owner == "minimum"
    return Drift(
        kind="version",
        claim=claim,
        tie=Tie.RESOLVED if is_required else Tie.NAMED,
        commit=ending.edit.commit,
        path=site.path,
        successor=site.fact.value,
        scope=site.fact.name,
        line=site.fact.line,
        is_internal=not is_required,
        why=f"runtime {claim.unit} {site.fact.owner}",
    )


def _pinned(claim: Claim, scene: Scene, sites: list[Site]) -> Drift | None:
    stated, site = _number(claim.detail), sites[0]
    is_own = site.fact.kind is Kind.PACKAGE
    # A range holds until the part that it fixes has changed.
    firm = stated if claim.unit == "exact" else stated[: 2 if stated[0] == 0 else 1]
    if any(_agree(firm, _number(each.fact.value)) for each in sites):
        return None
    if is_own and (claim.unit == "minimum" or claim.setting != Setting.FENCE):  # "since 2.1"
        return None

    def stating(facts: Facts) -> list[Fact]:
        named = facts.named(site.fact.name, site.fact.kind)
        return [fact for fact in named if _agree(firm, _number(fact.value))]

    ending = scene.code.ending(scene.code.history.edits_of(site.path), stating, most=500)
    if not ending:
        return None
    is_unreleased = is_own and bool(re.search(r"[A-Za-z]", site.fact.value))
    return Drift(
        kind="version",
        claim=claim,
        tie=Tie.LOOSE if is_unreleased else Tie.NAMED,
        commit=ending.edit.commit,
        path=site.path,
        successor=site.fact.value.lstrip("^~>= v"),
        scope=site.fact.name,
        line=site.fact.line,
        is_internal=not is_own,
        why=f"{site.fact.kind} {claim.unit}",
    )
