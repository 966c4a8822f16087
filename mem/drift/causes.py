"""The line of today's source at which a drift's cause can be seen."""

import re
from collections import Counter

from mem.drift.drift import Cause, Drift
from mem.drift.paths import Paths
from mem.source.codebase import Codebase
from mem.source.facts import Fact, Facts
from mem.source.versions import Edit


def cause_of(drift: Drift, code: Codebase, paths: Paths) -> Cause | None:
    """Where the new name stands, or else where the old one stood. None if that file is gone."""
    if drift.kind in ("path", "module"):
        moved = drift.successor or drift.moved_to
        return Cause(moved, 1) if code.versions.now(moved).blob else None
    path = drift.path
    if not code.versions.now(path).blob:
        gone = paths.fate(path)
        path = gone.successor if gone else ""
    if drift.successor or drift.moved_to:
        sites = code.index.sites(drift.successor or drift.claim.name)
        here = [site.fact for site in sites if site.path == (drift.moved_to or path)]
        if fact := _likeliest(here, drift.scope):
            return Cause(drift.moved_to or path, fact.line)
    text = code.index.text(path) if path else ""
    edits = (each for each in code.history.edits_of(path) if each.commit == drift.commit)
    if not text or not (edit := next(edits, None)):
        return None
    before = (code.versions.text(edit.before) or "").split("\n")
    line = _line_before(drift, code, edit, before)
    return Cause(path, _line_now(before, line, text.rstrip().split("\n"))) if line else None


def _likeliest(facts: list[Fact], owner: str) -> Fact | None:
    placed = (fact for fact in facts if fact.line)
    return min(placed, key=lambda fact: fact.owner != owner, default=None)


def _line_before(drift: Drift, code: Codebase, edit: Edit, before: list[str]) -> int:
    """Where the edit found the name; 0 if that is unknown."""
    facts, name = code.versions.facts(edit.before) or Facts(), drift.claim.name
    first = 1
    if drift.kind != "parameter":
        if fact := _likeliest(facts.named(name), drift.scope):
            return fact.line
    elif takers := [fact for fact in facts.named(drift.scope) if fact.takes(name)]:
        first = takers[0].line
    # A flag or a key may be spelt in another way: `--dry-run` as `dryRun`.
    spelt = re.compile("[-_]?".join(re.findall(r"[^\W_]+", name)), re.IGNORECASE)
    taken_out = Counter(before) - Counter((code.versions.text(edit.after) or "").split("\n"))
    numbered = enumerate(before[first - 1 :], first)
    return next(
        (number for number, line in numbered if line in taken_out and spelt.search(line)), 0
    )


def _line_now(before: list[str], line: int, now: list[str]) -> int:
    """It goes by the nearest line above that is unmistakable in both, which costs no diff."""
    old, new = ([each.strip() for each in lines] for lines in (before[: line - 1], now))
    in_old, in_new = Counter(map(str.strip, before)), Counter(new)
    marks = (at for at in reversed(range(len(old))) if in_old[old[at]] == in_new[old[at]] == 1)
    was = next(marks, None)
    was, at = (0, 0) if was is None else (was, new.index(old[was]))
    while was < len(old) and at < len(new) and old[was] == new[at]:
        was, at = was + 1, at + 1
    return min(at + 1, len(new))
