"""Whether an edit gave a definition another name, and left it as it was otherwise."""

from mem.source.facts import Fact, Kind, folded
from mem.source.versions import Edit, Versions

_HAS_BODY = (Kind.TYPE, Kind.FUNCTION)


def renamed_to(versions: Versions, edit: Edit, old: Fact) -> str:
    """The one new name that fits; empty if none or several do."""
    before, after = versions.facts(edit.before), versions.facts(edit.after)
    if before is None or after is None:
        return ""
    known = {fact.name for fact in before.defined}
    arrivals = [fact for fact in after.defined if fact.kind is old.kind and fact.name not in known]
    if old.kind is Kind.COMMAND:  # whose value stands for its recipe
        fitting = {new.name for new in arrivals if new.value and new.value == old.value}
    else:
        was, now = ((versions.text(side) or "").split("\n") for side in (edit.before, edit.after))
        fitting = {new.name for new in arrivals if _is_same(old, was, new, now)}
    return fitting.pop() if len(fitting) == 1 else ""


def _is_same(old: Fact, was: list[str], new: Fact, now: list[str]) -> bool:
    """A line with little on it besides the name proves nothing, unless its neighbours agree."""
    above, line, below = (a == b for a, b in zip(_around(old, was), _around(new, now), strict=True))
    if old.kind in _HAS_BODY:
        return line and below
    return line and ((above and below) or (old.kind is not Kind.MEMBER and (above or below)))


def _around(fact: Fact, lines: list[str]) -> list[str]:
    """Its own line between those above and below, each without the name."""
    above, line, below = (
        ["", *lines, "", ""][fact.line - 1 :][:3] if fact.line <= len(lines) else ("", "", "")
    )
    if fact.name in line:
        return [each.replace(fact.name, "").strip() for each in (above, line, below)]
    # A flag may be derived from another spelling.
    return [folded(each).replace(folded(fact.name), "").strip() for each in (above, line, below)]
