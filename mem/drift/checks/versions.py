"""Versions of the project and of its dependencies that its manifests have left behind."""

import re
from itertools import islice

from mem.base.patterns import regex
from mem.drift.checks.numbers import Number, agree, is_about_setting_up, parts_of, version_drift
from mem.drift.checks.scene import Scene
from mem.drift.claims import Claim, Setting
from mem.drift.drift import Drift, Reach, Tie
from mem.source.codebase import Ending
from mem.source.facts import Fact, Facts, Kind, folded
from mem.source.index import Site
from mem.source.project import last_part

# `shop@1.2`, `shop==1.2`; `org.shop:shop:1.2`, `<version>1.2`, `shop = "^1.2"`
_ASKS_FOR_VERSION = regex(r"""(?:(?P<optional>\w@v?|==)|\w:v?|<version>|["'][~^>= ]*)$""")
_MOST_EDITS = 200  # of a manifest, in search of one release


def changed_version(claim: Claim, scene: Scene) -> Drift | None:
    project = scene.code.project
    packages = project.stated(Kind.PACKAGE)
    alike = project.stated_like(claim.name, Kind.PACKAGE)
    if own := [site for site in alike if _is_package(claim, scene, site.fact)]:
        # The packages of a workspace often take their version from its root.
        numbered = [site for site in (*own, *packages) if site.fact.value]
        return _own(claim, scene, numbered[0]) if numbered else None
    alike = project.stated_like(claim.name, Kind.DEPENDENCY)
    sites = [site for site in alike if _is_named(claim, site.fact)]
    return _dependency(claim, scene, [site for site in sites if parts_of(site.fact.value)])


def _is_package(claim: Claim, scene: Scene, fact: Fact) -> bool:
    if fact.name.endswith(":*"):  # Gradle states only the group
        return fact.name.removesuffix("*") + claim.name in scene.writing.line_of(claim)
    return _is_named(claim, fact)


def _is_named(claim: Claim, fact: Fact) -> bool:
    """`Spring Boot` names `spring-boot-starter-parent`, and `React` names `react`."""
    if fact.name.startswith("@types/"):  # whose version need not be that of what it describes
        return claim.name == fact.name
    name, short = folded(claim.name), folded(last_part(fact.name))
    if name in (folded(fact.name), short, short.removesuffix("js")) or f"{short}.js" == name:
        return True
    both = f"{claim.owner}-{claim.name}".lower()
    return bool(claim.owner) and f"{last_part(fact.name)}-".startswith(f"{both}-")


def _own(claim: Claim, scene: Scene, site: Site) -> Drift | None:
    """In an example of installing the project. "shop 1.2 has it" stays true."""
    asks = _ASKS_FOR_VERSION.search(scene.writing.line_of(claim).partition(claim.typed)[0])
    if not asks or claim.setting == Setting.PROSE or not is_about_setting_up(claim, scene):
        return None
    firm = _firm_part(claim)
    is_on_purpose = "." not in claim.detail or claim.unit == "minimum"
    if is_on_purpose or parts_of(site.fact.value)[: len(firm)] <= firm:
        return None
    if not (releases := _releases_after(firm, site, scene)):
        return None
    # Where a version may be left out, the example may show how to ask for an old one.
    tie = Tie.LOOSE if asks["optional"] else Tie.NAMED
    latest = Site(site.path, releases[0].fact._replace(name=claim.name, line=site.fact.line))
    return version_drift(claim, latest, releases[-1], tie, Reach.PUBLIC)


def _releases_after(stated: Number, site: Site, scene: Scene) -> list[Ending]:
    """Latest first. Between them a manifest may state the next one, which nobody can install."""
    releases: list[Ending] = []
    edits = islice(scene.code.history.edits_of(site.path), _MOST_EDITS)
    for edit in edits:
        facts = scene.code.versions.facts(edit.after) or Facts()
        for fact in facts.named(site.fact.name, Kind.PACKAGE):
            if agree(stated, parts_of(fact.value)) and releases:
                return releases
            if re.fullmatch(r"v?[\d.]+", fact.value) and not agree(stated, parts_of(fact.value)):
                releases.append(Ending(edit, fact))
    return []


def _dependency(claim: Claim, scene: Scene, sites: list[Site]) -> Drift | None:
    firm = _firm_part(claim)
    if not sites or any(agree(firm, parts_of(site.fact.value)) for site in sites):
        return None
    path, now = sites[0]

    def stating(facts: Facts) -> list[Fact]:
        # `shop-starter` may since have become `shop`.
        dependencies = (fact for fact in facts.defined if fact.kind is Kind.DEPENDENCY)
        named = (fact for fact in dependencies if fact.name.startswith(now.name))
        return [fact for fact in named if agree(firm, parts_of(fact.value))]

    ending = scene.code.ending_since(scene.writing.first_stated(claim), path, stating)
    if not ending:
        return None
    if claim.setting == Setting.FENCE:
        return version_drift(claim, sites[0], ending, Tie.LOOSE, Reach.UNSURE)
    reach = Reach.UNSURE if is_about_setting_up(claim, scene) else Reach.INTERNAL
    return version_drift(claim, sites[0], ending, Tie.NAMED, reach)


def _firm_part(claim: Claim) -> Number:
    """A range holds until the part that it fixes has changed."""
    stated = parts_of(claim.detail)
    if claim.unit == "exact":
        return stated
    return stated[:2] if stated[0] == 0 else stated[:1]
