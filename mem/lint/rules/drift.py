"""Where do present-tense pages no longer match the code? Every finding cites git."""

from collections.abc import Iterator

from mem.drift.claims import Claim
from mem.drift.evidence import Evidence
from mem.kb.page import Page
from mem.lint.drift_findings import findings
from mem.lint.finding import Finding, Related, Severity, Tag
from mem.lint.rule import rule

Findings = Iterator[Finding]
_TAGS = Tag.DRIFT, Tag.DOUBT, Tag.ALSO


@rule("missing-path", Severity.WARNING, *_TAGS)
def missing_path(page: Page, text: str, claims: list[Claim], evidence: Evidence) -> Findings:
    """The page names a file or folder that existed and is gone.

    An agent will look for it, or make it again. The finding names the commit, and the new path if
    git shows a chain of renames. A path in `files:` is reported even if it never existed.

    Bad: Charges are made in `src/billing.py`.
    Good: Charges are made in `src/payments.py`.
    """
    return findings(evidence.verdicts(page, text, claims), "path")


@rule("changed-line", Severity.WARNING, *_TAGS)
def changed_line(page: Page, text: str, claims: list[Claim], evidence: Evidence) -> Findings:
    """The page gives a line number, and what stood on that line has moved.

    Naming the function instead keeps the page true for longer.

    Bad: The retry loop is at `src/billing.py:40`, after it moved to line 95.
    Good: The retry loop is in `src/billing.py::take_payment`.
    """
    return findings(evidence.verdicts(page, text, claims), "line")


@rule("missing-symbol", Severity.WARNING, *_TAGS)
def missing_symbol(page: Page, text: str, claims: list[Claim], evidence: Evidence) -> Findings:
    """The page names a function, type, constant or variable that the project no longer has.

    It was defined in this repository, and is now nowhere in the code, or no longer in the file,
    type or module that the page gives. The new name is offered only when the commit shows a plain
    rename.

    Bad: `charge_card()` retries three times.
    Good: `take_payment()` retries three times.
    """
    return findings(evidence.verdicts(page, text, claims), "symbol", "module")


@rule("missing-parameter", Severity.WARNING, *_TAGS)
def missing_parameter(page: Page, text: str, claims: list[Claim], evidence: Evidence) -> Findings:
    """A call or a signature on the page has a parameter that the function no longer takes.

    A function that takes any keyword is never reported.

    Bad: `ship(parcel, express=True)`, after `express` became `fast`.
    Good: `ship(parcel, fast=True)`.
    """
    return findings(evidence.verdicts(page, text, claims), "parameter")


@rule("missing-command", Severity.WARNING, *_TAGS)
def missing_command(page: Page, text: str, claims: list[Claim], evidence: Evidence) -> Findings:
    """The page gives a target, script, recipe or task that was removed or renamed.

    Commands are what agents copy most literally. Those of make, just, Task, Rake, tox, nox, poe,
    PDM, Hatch, mise, Composer and JavaScript's package managers are read, in inline code and in
    code blocks.

    Bad: Run `make test`, after the target became `check`.
    Good: Run `make check`.
    """
    return findings(evidence.verdicts(page, text, claims), "command")


@rule("missing-option", Severity.WARNING, *_TAGS)
def missing_option(page: Page, text: str, claims: list[Claim], evidence: Evidence) -> Findings:
    """The page gives a flag or a subcommand that the project's own command line has lost.

    One that stands in another program's command line is never reported.

    Bad: Pass `--dry-run` to look first, after it became `--preview`.
    Good: Pass `--preview` to look first.
    """
    return findings(evidence.verdicts(page, text, claims), "flag", "subcommand")


@rule("missing-key", Severity.WARNING, *_TAGS)
def missing_key(page: Page, text: str, claims: list[Claim], evidence: Evidence) -> Findings:
    """The page gives a setting that the code used to read, and now has in no spelling.

    Most programs ignore a key that they do not know, so a reader gets no error.

    Bad: `keepAliveSeconds: 10`, after it became `idleSeconds`.
    Good: `idleSeconds: 10`.
    """
    return findings(evidence.verdicts(page, text, claims), "key")


@rule("missing-package", Severity.WARNING, *_TAGS)
def missing_package(page: Page, text: str, claims: list[Claim], evidence: Evidence) -> Findings:
    """The page names a package or program that the project no longer publishes, or depends on.

    An agent will import it, and may install it again to make that work.

    Bad: Colour comes from `colorama`, after it left `pyproject.toml`.
    Good: Colour comes from ANSI codes.
    """
    return findings(evidence.verdicts(page, text, claims), "package", "program", "dependency")


@rule("changed-to-deprecated", Severity.INFO, *_TAGS)
def changed_to_deprecated(
    page: Page, text: str, claims: list[Claim], evidence: Evidence
) -> Findings:
    """The page uses a name that the code has since deprecated, and does not say so.

    Readers copy it into new code. The mark may be an annotation, a comment or a message.
    It is always a suspect, since a page may have a reason to name what still works.

    Bad: Call `convert_to_html()`, after it got `@deprecated`.
    Good: Call `convert()`.
    """
    return findings(evidence.verdicts(page, text, claims), "deprecation")


@rule("changed-value", Severity.WARNING, *_TAGS)
def changed_value(page: Page, text: str, claims: list[Claim], evidence: Evidence) -> Findings:
    """The page gives a setting the value that the code used to give it.

    A value that the code never had is not reported: it may be an example, or in another unit.

    Bad: `TOKEN_TTL` is 900, after the code changed to 300.
    Good: `TOKEN_TTL` is 300.
    """
    return findings(evidence.verdicts(page, text, claims), "value")


@rule("changed-version", Severity.WARNING, *_TAGS)
def changed_version(page: Page, text: str, claims: list[Claim], evidence: Evidence) -> Findings:
    """The page gives a version that a manifest used to state, and has left behind.

    It may be that of a runtime, of a dependency, or of the project in an example of installing it.

    Bad: It needs Python 3.9 or later, after `requires-python` became `>=3.11`.
    Good: It needs Python 3.11 or later.
    """
    return findings(evidence.verdicts(page, text, claims), "version")


@rule("changed-code", Severity.INFO, Tag.DOUBT, Tag.ALSO)
def changed_code(
    page: Page, text: str, claims: list[Claim], evidence: Evidence
) -> Iterator[Finding]:
    """The code of a symbol has changed since the passage that names it was last checked.

    The passage may still be right: read it against the code, then correct it or run `mem verify`.
    Comments and formatting do not count, and an edit elsewhere on the page settles nothing.

    Bad: `is_fraud()` flags orders over 500, after the threshold in it became 800.
    Good: that sentence corrected, or its section verified.
    """
    has_symbols = page.speaks_of_today and any(claim.kind == "symbol" for claim in claims)
    checking = evidence.checking(page, text, claims) if has_symbols else None
    for each in checking.unchecked("marked") if checking else ():
        assert checking and each.topic.claim and each.topic.site
        claim, site, commit = each.topic.claim, each.topic.site, checking.last_change(each.topic)
        checked = "edited" if each.check.is_edit else "verified"
        yield Finding(
            f"{claim.name} has changed since this passage was {checked} on {each.check.day}",
            hint=f"see {site}, last changed in {commit}; correct the passage or `mem verify` it",
            span=claim.span,
            subject=claim.typed,
            related=(Related(site.path, line=site.fact.line),),
            cause=f"code {claim.name}",
            topic=f"{site.path} {each.topic.label}",
        )
