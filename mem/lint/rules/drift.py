"""Where do present-tense pages no longer match the code? Every finding cites git."""

from collections.abc import Iterator
from itertools import groupby

from mem.drift.claims import Claim
from mem.drift.evidence import Evidence
from mem.drift.paths import Gone
from mem.drift.symbols import Lost
from mem.kb.page import Page
from mem.lint.finding import Finding, Replace, Severity, Tag, naming
from mem.lint.rule import rule

_SAY_SO = "correct the page, or say that it is gone"


def _current(page: Page, claims: list[Claim], *kinds: str) -> list[Claim]:
    if not page.speaks_of_today:
        return []
    return [claim for claim in claims if claim.kind in kinds and claim.is_current]


def _about(claim: Claim, message: str) -> Finding:
    return Finding(message, span=claim.span, subject=claim.typed, cause=f"code {claim.start}")


def _replacement(claim: Claim, at: int, old: str, new: str, is_safe: bool) -> Replace | None:
    """`at` is where `old` stands in the claim as typed, or -1."""
    start = claim.start + at
    return Replace(start, start + len(old), new, is_safe) if at >= 0 else None


@rule("missing-path", Severity.WARNING, Tag.DRIFT, Tag.DOUBT, Tag.ALSO)
def missing_path(page: Page, claims: list[Claim], evidence: Evidence) -> Iterator[Finding]:
    """The page names a file or folder that existed and is gone.

    An agent will look for it, or make it again. The finding names the commit, and the new path if
    git shows a chain of renames. A path in `files:` is reported even if it never existed.

    Bad: Charges are made in `src/billing.py`.
    Good: Charges are made in `src/payments.py`.
    """
    for claim in _current(page, claims, "path", "file", "argument"):
        name, paths = claim.name, evidence.paths
        if gone := paths.gone(name, page.path, whole_only=claim.kind == "argument"):
            yield _gone_path(claim, gone)
        elif claim.kind == "file" and paths.is_unknown(name, page.path):
            hint = "`files` takes paths from the repository root; correct it or remove it"
            yield _about(claim, f"{name} does not exist")._replace(hint=hint, unless_ignored=name)


def _gone_path(claim: Claim, gone: Gone) -> Finding:
    name = claim.name.rstrip("/")
    whole = "" if gone.path == name else f"{gone.path} was "
    found = _about(claim, f"{claim.name} no longer exists")._replace(
        related=naming(gone.path, gone.successor), unless_ignored=gone.path, commit=gone.commit
    )
    if not gone.successor:
        return found._replace(evidence=f"{whole}deleted in {gone.commit}", hint=_SAY_SO)
    return found._replace(
        evidence=f"{whole}renamed to {gone.successor} in {gone.commit}",
        fix=_replacement(claim, claim.typed.find(name), name, gone.successor, is_safe=True),
    )


@rule("missing-symbol", Severity.WARNING, Tag.DRIFT, Tag.DOUBT, Tag.ALSO)
def missing_symbol(page: Page, claims: list[Claim], evidence: Evidence) -> Iterator[Finding]:
    """The page names a function, type, constant or variable that the project no longer has.

    It was defined in this repository, and is now nowhere in the source outside comments, or no
    longer in the file that the page gives. The new name is offered only when the commit's diff
    shows a plain rename.

    Bad: `charge_card()` retries three times.
    Good: `take_payment()` retries three times.
    """
    for claim in _current(page, claims, "symbol", "word", "owner"):
        if lost := evidence.symbols.lost(claim, page):
            where = f"in {lost.path}" if lost.is_elsewhere else "in the source"
            yield _lost(claim, lost, f"{claim.name} is no longer {where}")


@rule("missing-command", Severity.WARNING, Tag.DRIFT, Tag.DOUBT, Tag.ALSO)
def missing_command(page: Page, claims: list[Claim], evidence: Evidence) -> Iterator[Finding]:
    """The page gives a make target, package script or just recipe that was removed or renamed.

    Commands are what agents copy most literally. They are read from inline code and shell blocks.

    Bad: Run `make test`, after the target became `check`.
    Good: Run `make check`.
    """
    kinds = {"make": "make target", "just": "just recipe", "script": "package script"}
    for claim in _current(page, claims, "command"):
        if lost := evidence.symbols.lost(claim, page):
            runner, _, name = claim.name.partition(" ")
            yield _lost(claim, lost, f"the {kinds[runner]} {name} no longer exists")


def _lost(claim: Claim, lost: Lost, message: str) -> Finding:
    old, new = claim.name.rpartition(" ")[2], lost.successor.rpartition(" ")[2]
    related = naming(lost.path, lost.moved_to)
    found = _about(claim, message)._replace(commit=lost.commit, related=related)
    if new:
        fix = _replacement(claim, claim.typed.rfind(old), old, new, is_safe=False)
        return found._replace(evidence=f"renamed to {new} in {lost.commit}", fix=fix)
    if lost.moved_to:
        return found._replace(evidence=f"moved to {lost.moved_to} in {lost.commit}")
    return found._replace(evidence=f"removed from {lost.path} in {lost.commit}", hint=_SAY_SO)


@rule("changed-value", Severity.WARNING, Tag.DRIFT, Tag.DOUBT, Tag.ALSO)
def changed_value(page: Page, claims: list[Claim], evidence: Evidence) -> Iterator[Finding]:
    """The page gives a setting the value that the code used to give it.

    A value that the code never had is not reported: it may be an example, or in another unit.

    Bad: `TOKEN_TTL` is 900, after the code changed to 300.
    Good: `TOKEN_TTL` is 300.
    """
    for name, group in groupby(_current(page, claims, "value", "hint"), lambda claim: claim.name):
        run = list(group)
        for at, claim in enumerate(run):
            # Loose numbers beside the name excuse each other: "from 900 to 300".
            hints = (c for c in run[max(at - 10, 0) : at + 10] if c.kind == "hint")
            near = [hint.detail for hint in hints if abs(hint.start - claim.start) < 150]
            if new := evidence.symbols.new_value(name, [claim.detail, *near]):
                site = new.site
                yield Finding(
                    f"{name} is {site.value} now, not {claim.detail}",
                    evidence=f"changed in {new.commit}",
                    hint=f"see {site.path}:{site.line}",
                    span=claim.span,
                    subject=name,
                    related=naming(site.path),
                    cause=f"value {name}",
                    commit=new.commit,
                    fix=Replace(claim.start, claim.end, site.value, is_safe=False),
                )


@rule("changed-code", Severity.INFO, Tag.DOUBT, Tag.ALSO)
def changed_code(page: Page, claims: list[Claim], evidence: Evidence) -> Iterator[Finding]:
    """The code of a symbol that the page names has changed since the page did.

    The page may still be right: read it against the code, then correct it or run `mem verify`.
    Comments and formatting do not count.

    Bad: `is_fraud()` flags orders over 500, after the threshold in it became 800.
    Good: the page corrected, or verified.
    """
    for claim, site, since, latest in evidence.bodies.changed(
        page, _current(page, claims, "symbol")
    ):
        when = f"changed on {since.day}" if since else f"verified on {page.verified}"
        hint = f"see {site.path}:{site.line}, last changed in {latest}; then `mem verify` the page"
        found = _about(claim, f"{claim.name} has changed since this page was {when}")
        yield found._replace(hint=hint, related=naming(site.path), cause=f"value {claim.name}")
