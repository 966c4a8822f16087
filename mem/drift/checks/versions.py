"""Versions of runtimes, of dependencies and of the project that its manifests have left behind."""

import re
from itertools import islice

from mem.drift.checks.scene import Scene
from mem.drift.claims import Claim, Setting
from mem.drift.drift import Drift, Reach, Tie
from mem.markdown.vocabulary import by_word
from mem.source.codebase import Ending
from mem.source.facts import Fact, Facts, Kind, folded
from mem.source.index import Site
from mem.source.project import last_part
from mem.source.versions import Edit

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
_ASKS_FOR_VERSION = re.compile(r"""(?:(?P<optional>\w@v?|==)|\w:v?|<version>|["'][~^>= ]*)$""")
_SETTING_UP = re.compile(r"(?i)readme|install|require|prerequisite|start|set.?up|build|compatib")
_MOST_EDITS = 200  # of a manifest, in search of one release
Number = tuple[int, ...]


def changed_version(claim: Claim, scene: Scene) -> Drift | None:
    project = scene.code.project
    if runtime := _RUNTIMES.get(claim.name.lower()):
        if claim.setting == Setting.FENCE:  # output, an image's tag, or the reader's manifest
            return None
        sites = [site for site in project.stated(Kind.RUNTIME) if site.fact.name == runtime]
        return _runtime(claim, scene, _nearest(sites, scene))
    packages = project.stated(Kind.PACKAGE)
    if own := [site for site in packages if _is_package(claim, scene, site.fact)]:
        # The packages of a workspace often take their version from its root.
        numbered = [site for site in (*own, *packages) if site.fact.value]
        return _own(claim, scene, numbered[0]) if numbered else None
    sites = [site for site in project.stated(Kind.DEPENDENCY) if _is_named(claim, site.fact)]
    return _dependency(claim, scene, [site for site in sites if _number(site.fact.value)])


def _is_package(claim: Claim, scene: Scene, fact: Fact) -> bool:
    if fact.name.endswith(":*"):  # Gradle states only the group
        return fact.name.removesuffix("*") + claim.name in scene.writing.line_of(claim)
    return _is_named(claim, fact)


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
        return True
    both = f"{claim.owner}-{claim.name}".lower()
    return bool(claim.owner) and f"{last_part(fact.name)}-".startswith(f"{both}-")


def _number(text: str) -> Number:
    found = re.search(r"\d{1,9}(?:\.\d{1,9})*", text)
    return tuple(map(int, found[0].split("."))) if found else ()


def _agree(stated: Number, actual: Number) -> bool:
    """As far as both go: 3.9 agrees with 3.9.2."""
    return bool(actual) and stated[: len(actual)] == actual[: len(stated)]


def _runtime(claim: Claim, scene: Scene, sites: list[Site]) -> Drift | None:
    stated = _number(claim.detail)[:2]
    sites = [site for site in sites if site.fact.owner == "minimum"] or sites

    def allows(fact: Fact) -> bool:
        return _agree(stated, _number(fact.value)) or _number(fact.value) < stated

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
    if not _is_about_setting_up(claim, scene) or _is_anothers_need(claim, scene):
        reach = Reach.INTERNAL
    else:
        reach = Reach.PUBLIC if is_required else Reach.UNSURE
    return _drift(claim, sites[0], ending, Tie.RESOLVED if is_required else Tie.NAMED, reach)


def _is_anothers_need(claim: Claim, scene: Scene) -> bool:
    """As in "shop 2.x runs on Java 7", or "webpack needs Node.js 18"."""
    before = scene.writing.line_of(claim).partition(claim.name)[0]
    dependencies = {site.fact.name for site in scene.code.project.stated(Kind.DEPENDENCY)}
    named = dependencies.intersection(re.findall(r"[\w@/-]+", before))
    return bool(named or re.search(r"\d\.[\dx]", before))


def _is_about_setting_up(claim: Claim, scene: Scene) -> bool:
    """Elsewhere in a guide, a version is one that its reader may have."""
    page = scene.page
    above = [heading.text for heading in page.headings if heading.start <= claim.start]
    return any(map(_SETTING_UP.search, (page.path.rpartition("/")[2], *above[-1:])))


def _own(claim: Claim, scene: Scene, site: Site) -> Drift | None:
    """In an example of installing the project. "shop 1.2 has it" stays true."""
    before = scene.writing.line_of(claim).partition(claim.typed)[0]
    installs = _ASKS_FOR_VERSION.search(before) if claim.setting != Setting.PROSE else None
    firm = _firm_part(claim)
    if "." not in claim.detail or not _is_about_setting_up(claim, scene):  # an old one, on purpose
        return None
    if not installs or claim.unit == "minimum" or _number(site.fact.value)[: len(firm)] <= firm:
        return None
    # Between releases, a manifest may state the next one, which nobody can install.
    released: list[tuple[Edit, Fact]] = []
    edits = islice(scene.code.history.edits_of(site.path), _MOST_EDITS)
    for edit, _, after in scene.code.versions.sides(edits):
        for fact in after.named(site.fact.name, Kind.PACKAGE):
            if _agree(firm, _number(fact.value)) and released:
                ending, latest = Ending(*released[-1]), Site(site.path, released[0][1])
                # Where a version may be left out, the example may show how to ask for an old one.
                tie = Tie.LOOSE if installs["optional"] else Tie.NAMED
                drift = _drift(claim, latest, ending, tie, Reach.PUBLIC)
                return drift._replace(scope=claim.name, line=site.fact.line)
            if re.fullmatch(r"v?[\d.]+", fact.value) and not _agree(firm, _number(fact.value)):
                released.append((edit, fact))
    return None


def _dependency(claim: Claim, scene: Scene, sites: list[Site]) -> Drift | None:
    firm = _firm_part(claim)
    if not sites or any(_agree(firm, _number(site.fact.value)) for site in sites):
        return None
    path, now = sites[0]

    def stating(facts: Facts) -> list[Fact]:
        # `shop-starter` may since have become `shop`.
        named = (
            f for f in facts.defined if f.kind is Kind.DEPENDENCY and f.name.startswith(now.name)
        )
        return [fact for fact in named if _agree(firm, _number(fact.value))]

    ending = scene.code.ending_since(scene.writing.first_stated(claim), path, stating)
    if not ending:
        return None
    if claim.setting == Setting.FENCE:
        return _drift(claim, sites[0], ending, Tie.LOOSE, Reach.UNSURE)
    reach = Reach.UNSURE if _is_about_setting_up(claim, scene) else Reach.INTERNAL
    return _drift(claim, sites[0], ending, Tie.NAMED, reach)


def _firm_part(claim: Claim) -> Number:
    """A range holds until the part that it fixes has changed."""
    stated = _number(claim.detail)
    if claim.unit == "exact":
        return stated
    return stated[:2] if stated[0] == 0 else stated[:1]


def _drift(claim: Claim, now: Site, ending: Ending, tie: Tie, reach: Reach) -> Drift:
    return Drift(
        kind="version",
        claim=claim,
        tie=tie,
        commit=ending.edit.commit,
        path=now.path,
        successor=now.fact.value.lstrip("^~>= v"),
        scope=now.fact.name,
        line=now.fact.line,
        reach=reach,
        why=f"{now.fact.kind} {claim.unit} {now.fact.owner}",
    )
