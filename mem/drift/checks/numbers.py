"""What the checks of version numbers share."""

import re

from mem.base.patterns import regex
from mem.drift.checks.scene import Scene
from mem.drift.claims import Claim
from mem.drift.drift import Drift, Reach, Tie
from mem.source.codebase import Ending
from mem.source.index import Site

_SETTING_UP = regex(r"(?i)readme|install|require|prerequisite|start|set.?up|build|compatib")
Number = tuple[int, ...]


def parts_of(text: str) -> Number:
    found = re.search(r"\d{1,9}(?:\.\d{1,9})*", text)
    return tuple(map(int, found[0].split("."))) if found else ()


def agree(stated: Number, actual: Number) -> bool:
    """As far as both go: 3.9 agrees with 3.9.2."""
    return bool(actual) and stated[: len(actual)] == actual[: len(stated)]


def is_about_setting_up(claim: Claim, scene: Scene) -> bool:
    """Elsewhere in a guide, a version is one that its reader may have."""
    page = scene.page
    above = [heading.text for heading in page.headings if heading.start <= claim.start]
    return any(map(_SETTING_UP.search, (page.path.rpartition("/")[2], *above[-1:])))


def version_drift(claim: Claim, now: Site, ending: Ending, tie: Tie, reach: Reach) -> Drift:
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
    )
