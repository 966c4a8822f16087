"""How far a drift can be trusted. These rules follow judged samples; see `docs/drift.md`."""

from mem.drift.claims import Setting, Voice
from mem.drift.drift import Drift, Grade, Reach, Tie
from mem.drift.readers import Purpose
from mem.drift.writing import Standing

_NONE, _SUSPECT, _WARNING, _CERTAIN = Grade
_FRESH = 90  # days from the change to the latest commit
# For each purpose and tie: in backticks, and in a fence or in prose.
_TABLE = {
    (Purpose.CONTRIBUTING, Tie.RESOLVED): (_CERTAIN, _WARNING),
    (Purpose.CONTRIBUTING, Tie.NAMED): (_CERTAIN, _WARNING),
    (Purpose.CONTRIBUTING, Tie.LOOSE): (_SUSPECT, _SUSPECT),
    (Purpose.CITING, Tie.RESOLVED): (_WARNING, _WARNING),
    (Purpose.CITING, Tie.NAMED): (_WARNING, _WARNING),
    (Purpose.CITING, Tie.LOOSE): (_SUSPECT, _SUSPECT),
    (Purpose.GUIDE, Tie.RESOLVED): (_WARNING, _WARNING),
    (Purpose.GUIDE, Tie.NAMED): (_WARNING, _WARNING),
    (Purpose.DECISION, Tie.RESOLVED): (_SUSPECT, _SUSPECT),
    (Purpose.DECISION, Tie.NAMED): (_SUSPECT, _SUSPECT),
}


def heeds_loose_ties(purpose: Purpose) -> bool:
    return (purpose, Tie.LOOSE) in _TABLE


def at_best(drift: Drift, purpose: Purpose) -> Grade:
    """For a line that stood when the code changed."""
    inline, elsewhere = _TABLE.get((purpose, drift.tie), (_NONE, _NONE))
    grade = inline if drift.claim.setting == Setting.INLINE else elsewhere
    if drift.kind == "deprecation":  # the page may be about the release before it
        grade = min(grade, _SUSPECT)
    if drift.kind == "path" and purpose is Purpose.GUIDE and drift.claim.setting == Setting.PROSE:
        grade = min(grade, _SUSPECT)
    is_loose_example = drift.tie is Tie.LOOSE and drift.claim.setting == Setting.FENCE
    if is_loose_example and drift.reach is Reach.INTERNAL:
        return _NONE
    if purpose is Purpose.GUIDE and drift.reach is not Reach.PUBLIC:
        return _SUSPECT if drift.reach is Reach.UNSURE and drift.tie is not Tie.LOOSE else _NONE
    return grade if _can_be_certain(drift) else min(grade, _WARNING)


def _can_be_certain(drift: Drift) -> bool:
    if not drift.claim.is_current:  # the line may have announced the change
        return False
    if drift.kind == "path":
        return drift.tie is Tie.RESOLVED
    if drift.kind == "symbol":  # but no test's, and no bare name, which may be only an example
        is_firm = bool(drift.successor) or drift.tie is Tie.RESOLVED or "(" in drift.claim.typed
        is_offered = drift.reach is not Reach.INTERNAL
        return is_firm and is_offered and drift.claim.kind in ("symbol", "owner", "import")
    return drift.kind == drift.claim.kind and drift.kind in ("command", "value")


def graded(drift: Drift, purpose: Purpose, standing: Standing, age: int) -> Grade:
    grade = _by_standing(drift, purpose, standing)
    return min(grade, _SUSPECT) if _has_faded(drift, purpose, age) else grade


def _by_standing(drift: Drift, purpose: Purpose, standing: Standing) -> Grade:
    grade, is_hedged = at_best(drift, purpose), drift.claim.voice == Voice.HEDGED
    if standing is Standing.SAME or (standing is Standing.REWORDED and not is_hedged):
        return grade
    if standing is Standing.REWORDED:  # perhaps to say that it is gone
        return _SUSPECT if grade is _CERTAIN else _NONE
    if is_hedged or grade <= _SUSPECT:
        return _NONE
    if drift.tie is Tie.RESOLVED:
        return _SUSPECT
    if purpose is Purpose.GUIDE:
        # Soon after, an author may not have noticed. Later, the same name is mostly chance.
        is_chance = standing is Standing.LATER or drift.claim.setting == Setting.FENCE
    else:
        is_common = standing is Standing.LATER and drift.kind in ("key", "dependency")
        is_chance = is_common or (drift.kind == "symbol" and drift.reach is Reach.INTERNAL)
    return _NONE if is_chance else _SUSPECT


def _has_faded(drift: Drift, purpose: Purpose, age: int) -> bool:
    """Maintainers mend true drift, so of the names that stay for long, half mean something else."""
    is_a_name = drift.kind in ("symbol", "parameter", "key", "package", "subcommand")
    is_traced = drift.kind == "symbol" and bool(drift.successor or drift.moved_to)
    return is_a_name and not is_traced and purpose is not Purpose.CONTRIBUTING and age > _FRESH


def doubt(drift: Drift, purpose: Purpose, standing: Standing) -> str:
    """Why a suspect is no warning."""
    if purpose is Purpose.DECISION:
        return "the decision is still accepted: amend it, or supersede it"
    if standing in (Standing.SOON_AFTER, Standing.LATER):
        return "the line was written after that, so it may mean to tell of the past"
    if drift.claim.voice == Voice.HEDGED:
        return "the sentence may tell of the past"
    if drift.kind == "deprecation":
        return "it still works, and the page may have a reason to name it"
    if drift.kind == "line":
        return "the number may still be near enough"
    if drift.kind in ("value", "version"):
        return "the page may give it only as an example"
    if purpose is Purpose.GUIDE and drift.reach is Reach.UNSURE:
        return "the page may mean its reader's own"
    return "the page may mean something else of that name"
