"""Can the page be read, and does it have the shape that its schema asks for?"""

from collections.abc import Iterator
from difflib import get_close_matches

from mem.base.wording import listed
from mem.kb.config import Config
from mem.kb.knowledge_base import KnowledgeBase
from mem.kb.page import Page
from mem.kb.statuses import STATUS_STATES, recognise_status
from mem.lint.finding import Finding, Severity, Tidy
from mem.lint.rule import rule
from mem.lint.validation import Validation
from mem.markdown.document import Document, Span


@rule("unreadable-page", Severity.ERROR)
def unreadable_page(kb: KnowledgeBase) -> Iterator[Finding]:
    """A file or folder cannot be read as text.

    Nothing in it can be checked, searched or published. The other pages are still checked.

    Bad: an image saved as `diagram.md`.
    Good: text in UTF-8, UTF-16 or Windows-1252.
    """
    for page in kb.pages.all():
        if page.unreadable:
            message = f"cannot be read: {page.unreadable}"
            yield Finding(message, hint="make it a plain text page, or move it out", path=page.path)
    for folder, cause in kb.tree.unlisted.items():
        hint = "none of its pages was checked"
        yield Finding(f"the folder cannot be read: {cause}", hint=hint, path=folder)


@rule("legacy-encoding", Severity.INFO)
def legacy_encoding(page: Page) -> Iterator[Finding]:
    """The page is not valid UTF-8, and is read as Windows-1252.

    Nothing in an 8-bit file says which alphabet it is in. In any but a Western one, its letters
    come out wrong in search, in briefs and on the site.

    Bad: `Żółć` saved as Windows-1250, which reads as `¯ó³æ`.
    Good: the same, saved as UTF-8.
    """
    if page.is_legacy:
        message = "not valid UTF-8, so read as Windows-1252; other alphabets come out garbled"
        yield Finding(message, hint="save it as UTF-8")


@rule("invalid-frontmatter", Severity.ERROR)
def invalid_frontmatter(
    page: Page, document: Document, config: Config, validation: Validation
) -> Iterator[Finding]:
    """The frontmatter is not valid YAML or TOML, or repeats a key.

    Most tools then drop all of it in silence. `mem` recovers the keys that it can. Outside the
    MEM layout this is a warning for tasks and troubleshooting, which trackers write their way.

    Bad: `title: Outage: queue stalled`
    Good: `title: "Outage: queue stalled"`
    """
    problem = document.frontmatter.problem
    is_conflict = "\n<<<<<<< " in document.text[: document.frontmatter.end]
    is_template = page.role == "template" or "/archetypes/" in f"/{page.path}"  # Hugo's templates
    if problem and not is_conflict and not is_template and page.path != config.path:
        from mem.bookkeeping.stamps import with_each_key_once  # late: it needs the parsers

        yield Finding(
            f"invalid frontmatter: {problem.message}",
            span=Span(problem.start, problem.start),
            minor=page.is_item and not validation.is_mem,
            fix=Tidy.SETTLE if with_each_key_once(document.text) else None,
        )


@rule("schema", Severity.ERROR)
def schema(page: Page, document: Document, validation: Validation) -> Iterator[Finding]:
    """A field has the wrong type, or a date is impossible or ambiguous.

    A value that tools cannot read drops the page out of filters and staleness checks. Schemas
    that the knowledge base adds report here too. Outside the MEM layout, where keys may mean
    something else, the built-in schema only warns.

    Bad: `updated: 2026-02-30`
    Good: `updated: 2026-02-28`
    """
    yield from validation.findings(page, document, "schema")


@rule("missing-section", Severity.ERROR)
def missing_section(page: Page, document: Document, validation: Validation) -> Iterator[Finding]:
    """A decision or a troubleshooting page lacks a section that gives it its use.

    A decision needs its context and the decision. A troubleshooting page needs its symptom and,
    once resolved, the solution. The format's other sections give one warning a page, except in a
    decision that follows another template, such as Nygard's, MADR or a Y-statement. Outside the MEM
    layout all are warnings, and only the decision, symptom, cause and solution are expected. Usual
    other headings, `Label:` lines, bold openings and frontmatter keys count.

    Bad: `Status: Resolved` with nothing under `## Solution`.
    Good: `## Fix`, followed by what to do.
    """
    found = validation.findings(page, document, "missing-section")
    for minor in (False, True):
        if group := [finding for finding in found if finding.minor == minor]:
            names = [finding.subject for finding in group]
            headings = listed(f"`## {name}`" for name in names)
            message = f"{listed(names)} {'is' if len(names) == 1 else 'are'} missing or empty"
            hint = f"write {'it' if len(names) == 1 else 'them'} under {headings}"
            yield Finding(
                message, hint=hint, subject=", ".join(names), minor=minor, cause="sections"
            )


@rule("bad-filename", Severity.WARNING)
def bad_filename(page: Page, document: Document, validation: Validation) -> Iterator[Finding]:
    """A decision or a log is not named by its date or number.

    The name is what puts these pages in order.

    Bad: `decisions/postgres.md`, `logs/monday.md`
    Good: `decisions/2026-03-02-use-postgres.md`, `decisions/0007-use-postgres.md`,
    `logs/2026-03-02.md`
    """
    yield from validation.findings(page, document, "bad-filename")[:1]


@rule("missing-status", Severity.WARNING)
def missing_status(page: Page, document: Document, validation: Validation) -> Iterator[Finding]:
    """A task or troubleshooting page states no status.

    Nobody can tell whether it is work to do. Outside the MEM layout a folder such as `done/` or
    `in-progress/` is status enough, and a loose troubleshooting page needs none.

    Bad: a page in `tasks/current/` with only a title and a description.
    Good: `status: Open` in the frontmatter, a `Status: Open` line, or a `## Status` section.
    """
    if validation.findings(page, document, "missing-status") and _needs_status(
        page, validation.is_mem
    ):
        example = "Completed" if page.stage == "done" else "Open"
        yield Finding("the page states no status", hint=f"add a line such as `Status: {example}`")


def _needs_status(page: Page, is_mem: bool) -> bool:
    if page.stage == "archive" or page.is_list:
        return False
    if (is_mem and page.stage) or page.stage == "current":
        return True
    folder = page.path.rpartition("/")[0].rpartition("/")[2]
    return page.kind != "troubleshooting" and not recognise_status(folder, {})[0]


@rule("unknown-status", Severity.WARNING)
def unknown_status(page: Page) -> Iterator[Finding]:
    """An item or a decision has a status that is neither open nor closed.

    `mem` knows the MEM statuses and their usual synonyms. Add your own under `memory.statuses`.
    Any word will do for a decision, or where `current/` or `done/` says how an item stands, unless
    it looks like a slip of the pen.

    Bad: `status: Compelted`
    Good: `status: Completed`
    """
    text, name = page.status.text, page.status.name
    if name or not text or not (page.is_item or (page.kind, page.role) == ("decision", "page")):
        return
    if meant := get_close_matches(text.capitalize(), STATUS_STATES, n=1, cutoff=0.8):
        hint = f"did you mean `{meant[0]}`?"
    elif page.is_item and not page.stage:
        hint = "use one such as Open, Blocked or Completed, or add it to `memory.statuses`"
    else:
        return
    yield Finding(f"`{text}` is not a known status", hint=hint, span=page.status.span, subject=text)
