"""Versions of a language or a runtime that the project no longer runs on."""

import re

from mem.drift.checks.numbers import agree, is_about_setting_up, parts_of, version_drift
from mem.drift.checks.scene import Scene
from mem.drift.claims import Claim, Setting
from mem.drift.drift import Drift, Reach, Tie
from mem.markdown.vocabulary import by_word
from mem.source.facts import Fact, Facts, Kind
from mem.source.index import Site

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
        "c++": "",
    }
)


def changed_runtime(claim: Claim, scene: Scene) -> Drift | None:
    # In a fence it is output, an image's tag, or the reader's manifest.
    if claim.setting == Setting.FENCE or not (runtime := _RUNTIMES.get(claim.name.lower())):
        return None
    sites = [site for site in scene.code.project.stated(Kind.RUNTIME) if site.fact.name == runtime]
    return _outgrown(claim, scene, _nearest(sites, scene))


def _nearest(sites: list[Site], scene: Scene) -> list[Site]:
    """A package's page is about that package's manifest."""
    folders = {site: site.path[: site.path.rfind("/") + 1] for site in sites}
    above = [folder for folder in folders.values() if scene.page.path.startswith(folder)]
    return [site for site in sites if not above or folders[site] == max(above, key=len)]


def _outgrown(claim: Claim, scene: Scene, sites: list[Site]) -> Drift | None:
    stated = parts_of(claim.detail)[:2]
    sites = [site for site in sites if site.fact.owner == "minimum"] or sites

    def allows(fact: Fact) -> bool:
        return agree(stated, parts_of(fact.value)) or parts_of(fact.value) < stated

    if not sites or any(allows(site.fact) for site in sites):
        return None
    path, now = sites[0]
    is_required = claim.unit == "minimum" and now.owner == "minimum"

    def allowing(facts: Facts) -> list[Fact]:
        same = [fact for fact in facts.named(now.name, Kind.RUNTIME) if fact.owner == now.owner]
        # A manifest that asks for no version allows any.
        return [now] if is_required and not same else list(filter(allows, same))

    ending = scene.code.ending_since(scene.writing.first_stated(claim), path, allowing)
    if not ending:
        return None
    if not is_about_setting_up(claim, scene) or _is_anothers_need(claim, scene):
        reach = Reach.INTERNAL
    else:
        reach = Reach.PUBLIC if is_required else Reach.UNSURE
    return version_drift(claim, sites[0], ending, Tie.RESOLVED if is_required else Tie.NAMED, reach)


def _is_anothers_need(claim: Claim, scene: Scene) -> bool:
    """As in "shop 2.x runs on Java 7", or "webpack needs Node.js 18"."""
    before = scene.writing.line_of(claim).partition(claim.name)[0]
    dependencies = {site.fact.name for site in scene.code.project.stated(Kind.DEPENDENCY)}
    named = dependencies.intersection(re.findall(r"[\w@/-]+", before))
    return bool(named or re.search(r"\d\.[\dx]", before))
