"""Where do present-tense pages no longer match the code? Every finding cites git."""

from collections.abc import Iterator
from itertools import groupby

from mem.drift.paths import Gone
from mem.drift.symbols import Lost
from mem.kb.config import listed_matcher
from mem.kb.page import Page, Reference
from mem.lint.context import Context
from mem.lint.finding import Finding, Replace, Scope, Severity, rule


def speaks_of_today(page: Page) -> bool:
    return page.tense == "present" and page.role in ("page", "index") and page.kind != "extension"


def _current(page: Page, *kinds: str) -> list[Reference]:
    if not page.references or not speaks_of_today(page):
        return []
    return [ref for ref in page.references if ref.kind in kinds and ref.is_current]


def _about(page: Page, context: Context, reference: Reference, message: str, hint: str) -> Finding:
    typed = context.kb.pages.text(page.path)[reference.start : reference.end]
    return Finding(
        message, hint, reference.start, reference.end, typed, cause=f"code {reference.start}"
    )


def _replacing(finding: Finding, old: str, new: str, is_safe: bool, last: bool = False) -> Finding:
    at = finding.subject.rfind(old) if last else finding.subject.find(old)
    start = finding.start + at
    return (
        finding if at < 0 else finding._replace(fix=Replace(start, start + len(old), new, is_safe))
    )


@rule("missing-path", Severity.WARNING, Scope.SOURCE, needs_history=True, also=True)
def missing_path(page: Page, context: Context) -> Iterator[Finding]:
    """The page names a file or folder that existed and is gone.

    An agent will look for it, or make it again. The finding names the commit, and the new path if
    git shows a chain of renames. A path in `files:` is reported even if it never existed.

    Bad: Charges are made in `src/billing.py`.
    Good: Charges are made in `src/payments.py`.
    """
    files = context.kb.tree.files
    for reference in _current(page, "path", "file", "argument"):
        name = reference.name
        if name in files:
            continue
        paths = context.source.paths
        if gone := paths.gone(name, page.path, whole_only=reference.kind == "argument"):
            yield _gone_path(page, context, reference, gone)
        elif reference.kind == "file" and _is_unknown(name, page, context):
            hint = "`files` takes paths from the repository root; correct it or remove it"
            found = _about(page, context, reference, f"{name} does not exist", hint)
            yield found._replace(unless_ignored=name)


def _is_unknown(name: str, page: Page, context: Context) -> bool:
    tree = context.kb.tree
    is_checkable = tree.repository and "://" not in name and not name.startswith(tree.opaque)
    if is_checkable and any(character in name for character in "*?"):
        return not any(map(listed_matcher(name), tree.files))
    return bool(is_checkable) and not context.source.paths.existing(name.lstrip("/"), page.path)


def _gone_path(page: Page, context: Context, reference: Reference, gone: Gone) -> Finding:
    name = reference.name
    whole = "" if gone.path == name.rstrip("/") else f"{gone.path} was "
    fate = f"renamed to {gone.successor}" if gone.successor else "deleted"
    hint = f"{whole}{fate} in {gone.commit}"
    found = _about(page, context, reference, f"{name} no longer exists", hint)
    found = found._replace(unless_ignored=gone.path, commit=gone.commit)
    if not gone.successor:
        return found._replace(hint=f"{hint}; correct the page, or say that it is gone")
    return _replacing(found, name.rstrip("/"), gone.successor, is_safe=True)


@rule("missing-symbol", Severity.WARNING, Scope.SOURCE, needs_history=True, also=True)
def missing_symbol(page: Page, context: Context) -> Iterator[Finding]:
    """The page names a function, type, constant or variable that the project no longer has.

    It was defined in this repository, and is now nowhere in the source outside comments, or no
    longer in the file that the page gives. The new name is offered only when the commit's diff
    shows a plain rename.

    Bad: `charge_card()` retries three times.
    Good: `take_payment()` retries three times.
    """
    for reference in _current(page, "symbol", "word", "owner"):
        if lost := context.source.symbols.lost(reference, page):
            where = f"in {lost.path}" if lost.is_elsewhere else "in the source"
            yield _lost(page, context, reference, lost, f"{reference.name} is no longer {where}")


@rule("missing-command", Severity.WARNING, Scope.SOURCE, needs_history=True, also=True)
def missing_command(page: Page, context: Context) -> Iterator[Finding]:
    """The page gives a make target, package script or just recipe that was removed or renamed.

    Commands are what agents copy most literally. They are read from inline code and shell blocks.

    Bad: Run `make test`, after the target became `check`.
    Good: Run `make check`.
    """
    kinds = {"make": "make target", "just": "just recipe", "script": "package script"}
    for reference in _current(page, "command"):
        if lost := context.source.symbols.lost(reference, page):
            runner, _, name = reference.name.partition(" ")
            yield _lost(
                page, context, reference, lost, f"the {kinds[runner]} {name} no longer exists"
            )


def _lost(page: Page, context: Context, reference: Reference, lost: Lost, message: str) -> Finding:
    old, new = reference.name.rpartition(" ")[2], lost.successor.rpartition(" ")[2]
    if new:
        hint = f"renamed to {new} in {lost.commit}"
    elif lost.moved_to:
        hint = f"moved to {lost.moved_to} in {lost.commit}"
    else:
        hint = (
            f"removed from {lost.path} in {lost.commit}; correct the page, or say that it is gone"
        )
    found = _about(page, context, reference, message, hint)._replace(commit=lost.commit)
    return _replacing(found, old, new, is_safe=False, last=True) if new else found


@rule("changed-value", Severity.WARNING, Scope.SOURCE, needs_history=True, also=True)
def changed_value(page: Page, context: Context) -> Iterator[Finding]:
    """The page gives a setting the value that the code used to give it.

    A value that the code never had is not reported: it may be an example, or in another unit.

    Bad: `TOKEN_TTL` is 900, after the code changed to 300.
    Good: `TOKEN_TTL` is 300.
    """
    for name, run in groupby(_current(page, "value", "hint"), lambda claim: claim.name):
        claims = list(run)
        for at, claim in enumerate(claims):
            # Loose numbers beside the name excuse each other: "from 900 to 300".
            hints = (c for c in claims[max(at - 10, 0) : at + 10] if c.kind == "hint")
            near = [hint.detail for hint in hints if abs(hint.start - claim.start) < 150]
            if new := context.source.symbols.new_value(name, [claim.detail, *near]):
                site = new.site
                message = f"{name} is {site.value} now, not {claim.detail}"
                hint = f"changed in {new.commit}; see {site.path}:{site.line}"
                fix = Replace(claim.start, claim.end, site.value, is_safe=False)
                place = claim.start, claim.end, name
                yield Finding(
                    message, hint, *place, cause=f"value {name}", commit=new.commit, fix=fix
                )


@rule("changed-code", Severity.INFO, Scope.SOURCE, needs_history=True, also=True)
def changed_code(page: Page, context: Context) -> Iterator[Finding]:
    """The code of a symbol that the page names has changed since the page did.

    The page may still be right: read it against the code, then correct it or run `mem verify`.
    Comments and formatting do not count.

    Bad: `is_fraud()` flags orders over 500, after the threshold in it became 800.
    Good: the page corrected, or verified.
    """
    if not _current(page, "symbol"):
        return
    for reference, site, since, latest in context.source.bodies.changed(page):
        when = f"changed on {since.day}" if since else f"verified on {page.verified}"
        message = f"{reference.name} has changed since this page was {when}"
        hint = f"see {site.path}:{site.line}, last changed in {latest}; then `mem verify` the page"
        found = _about(page, context, reference, message, hint)
        yield found._replace(cause=f"value {reference.name}")
