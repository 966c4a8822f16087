"""Puts verdicts on drift into words, each with its fix."""

import re
from collections.abc import Iterable, Iterator

from mem.base.digests import digest
from mem.drift.drift import Cause, Drift, Grade, Verdict
from mem.lint.finding import Finding, Related, Replace, naming

_SAY_SO = "correct the page, or say that it is gone"
_RUNNERS = {"make": "make target", "just": "just recipe", "script": "package script"}


def findings(verdicts: Iterable[Verdict], *kinds: str) -> Iterator[Finding]:
    for verdict in verdicts:
        if verdict.drift.kind in kinds:
            yield _graded(verdict)


def _graded(verdict: Verdict) -> Finding:
    drift, claim = verdict.drift, verdict.drift.claim
    if drift.kind == "path":
        found = _path(drift, is_safe=verdict.held_when_written and verdict.grade > Grade.SUSPECT)
    elif drift.kind == "deprecation":
        found = _deprecated(drift)
    elif drift.kind in ("value", "version", "line"):
        found = _changed(drift)
    else:
        found = _lost(drift)
    found = found._replace(
        span=claim.span,
        subject=found.subject or claim.typed,
        related=_with_cause(found.related, verdict.cause),
        commit=drift.commit,
        cause=f"code {claim.name}",
        is_provisional=verdict.grade < Grade.CERTAIN,
    )
    if verdict.grade > Grade.SUSPECT:
        return found
    # Not the commit, whose id a rebase changes, nor where the line's links lead, which a move does.
    words = re.sub(r"\]\([^()]*\)|\[\[[^\]]*\]\]", "]", verdict.line)
    suspicion = digest(f"{words} {drift.path} {drift.successor} {drift.moved_to}")[:10]
    return found._replace(hint=verdict.doubt, suspicion=suspicion, fix=None)


def _with_cause(related: tuple[Related, ...], cause: Cause | None) -> tuple[Related, ...]:
    if cause is None:
        return related
    by_path = {each.path: each for each in related}
    return tuple((by_path | {cause.path: Related(cause.path, line=cause.line)}).values())


def _path(drift: Drift, is_safe: bool) -> Finding:
    claim, name = drift.claim, drift.claim.name.rstrip("/")
    if drift.commit is None:
        hint = "`files` takes paths from the repository root; correct it or remove it"
        return Finding(f"{claim.name} does not exist", hint=hint, unless_ignored=claim.name)
    whole = "" if drift.path == name else f"{drift.path} was "
    found = Finding(
        f"{claim.name} no longer exists",
        related=naming(drift.path, drift.successor),
        unless_ignored=drift.path,
        topic=drift.scope or drift.path,
    )
    if not drift.successor:
        return found._replace(evidence=f"{whole}deleted in {drift.commit}", hint=_SAY_SO)
    found = found._replace(evidence=f"{whole}renamed to {drift.successor} in {drift.commit}")
    if claim.kind == "branch":  # which would have to move within its diagram
        return found
    return found._replace(
        fix=_replacing(drift, claim.typed.find(name), name, drift.successor, is_safe)
    )


def _lost(drift: Drift) -> Finding:
    claim = drift.claim
    found = Finding(
        _loss(drift),
        related=naming(drift.path, drift.moved_to),
        topic=f"{drift.scope} {claim.name}",
    )
    if drift.successor:
        old, new = (name.rpartition(" ")[2] for name in (claim.name, drift.successor))
        fix = _replacing(drift, claim.typed.rfind(old), old, new, is_safe=False)
        return found._replace(evidence=f"renamed to {new} in {drift.commit}", fix=fix)
    if drift.moved_to:
        return found._replace(evidence=f"moved to {drift.moved_to} in {drift.commit}")
    return found._replace(evidence=f"removed from {drift.path} in {drift.commit}", hint=_SAY_SO)


def _loss(drift: Drift) -> str:
    name = drift.claim.name
    if drift.kind == "command":
        runner, _, name = name.partition(" ")
        return f"the {_RUNNERS.get(runner, f'{runner} task')} {name} no longer exists"
    if drift.kind == "parameter" and drift.scope:
        return f"{drift.scope} no longer takes {name}"
    if drift.kind == "dependency":
        return f"{name} is no longer a dependency"
    if drift.kind == "key":
        return f"the key {name} is no longer in the source"
    if drift.kind in ("symbol", "parameter"):
        return f"{name} is no longer in {drift.scope or 'the source'}"
    return f"the {drift.kind} {name} no longer exists"


def _deprecated(drift: Drift) -> Finding:
    return Finding(
        f"{drift.claim.name} is deprecated",
        evidence=f"since {drift.commit}",
        hint=f"see {drift.path}:{drift.line}; give what replaces it, or say that it is deprecated",
        related=(Related(drift.path, line=drift.line),),
        topic=drift.claim.name,
    )


def _changed(drift: Drift) -> Finding:
    claim, old, new = drift.claim, drift.claim.detail, drift.successor
    if new in ("true", "false") and not old.islower():  # as the page's language spells them
        new = new.upper() if old.isupper() else new.title()
    fix = _replacing(drift, claim.typed.rfind(old), old, new, is_safe=False)
    if drift.kind == "line":
        return Finding(
            f"what stood at {claim.typed} is at line {new} now",
            evidence=f"moved in {drift.commit}",
            related=(Related(drift.path, line=int(new)),),
            topic=f"{drift.path}:{old}",
            fix=fix,
        )
    name = drift.scope or claim.name
    stated = f"{new} or later" if claim.unit == "minimum" else new
    return Finding(
        f"{name} is {stated} now, not {old}",
        evidence=f"changed in {drift.commit}",
        hint=f"see {drift.path}:{drift.line}",
        subject=claim.name,
        related=(Related(drift.path, line=drift.line),),
        topic=name,
        fix=fix,
    )


def _replacing(drift: Drift, at: int, old: str, new: str, is_safe: bool) -> Replace | None:
    """`at` is where `old` stands in the claim as typed, or -1."""
    start = drift.claim.start + at
    return Replace(start, start + len(old), new, is_safe) if at >= 0 else None
