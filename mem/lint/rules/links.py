"""Do links lead anywhere?"""

import posixpath
from collections.abc import Iterator

from mem.base.wording import did_you_mean, listed
from mem.kb.learnings import holds_learnings
from mem.kb.links import Target
from mem.kb.page import Page
from mem.lint.context import Context
from mem.lint.finding import Finding, Replace, Scope, Severity, Tidy, rule
from mem.markdown.document import Link


def _links(page: Page, context: Context, *states: str) -> list[tuple[Link, Target]]:
    """The links in one of `states`. A template's links are placeholders."""
    faults = context.kb.links.faults(page) if page.role != "template" else []
    return faults and [pair for pair in faults if pair[1].state in states]


def _from(page: Page, path: str) -> str:
    return posixpath.relpath(f"/{path}", posixpath.dirname(f"/{page.path}"))


@rule("broken-link", Severity.ERROR, also=True)
def broken_link(page: Page, context: Context) -> Iterator[Finding]:
    """A link, image or wikilink leads to no page or file.

    A wrong letter case counts too, on every system, because it breaks on Linux and GitHub. A link
    that only works from the repository root, or with `.md` added, is a warning. URLs and paths
    that `.gitignore` covers are not checked.

    Bad: `[auth](Architecture/auth.md)`
    Good: `[auth](architecture/auth.md)`
    """
    for link, target in _links(page, context, "missing", "wrong-case", "loose"):
        place = link.start, link.end, link.target
        if target.state == "missing":
            if link.form != "field" or _is_unchecked_path(link):
                yield _missing(page, link, target, context)
            continue
        is_loose = target.state == "loose"
        fault = (
            "does not lead there from this page on GitHub"
            if is_loose
            else "has the wrong letter case"
        )
        hint, fix = f"write {_from(page, target.path)}", _pointing(page, link, target, context)
        yield Finding(f"{link.target} {fault}", hint, *place, minor=is_loose, fix=fix)


def _missing(page: Page, link: Link, target: Target, context: Context) -> Finding:
    source, hint = context.source, "correct the link or remove it"
    found = source.whereabouts(page, link, target)
    fix = _pointing(page, link, found, context) if found else None
    if target.path in context.kb.tree.status.untracked:
        hint, fix = "it is on disk but not staged; `git add` it", None
    elif (gone := source.paths.fate(target.path)) and (gone.successor or not found):
        fate = f"moved to {_from(page, gone.successor)}" if gone.successor else "deleted"
        hint = f"it was {fate} in {gone.commit}"
    elif found:
        hint = f"it is at {_from(page, found.path)}"
    is_dead_entry = (
        page.role == "index"
        and link.role == "entry"
        and not found
        and _is_listed(page, link, context)
    )
    return Finding(
        f"{link.target} does not exist",
        hint,
        *(link.start, link.end, link.target),
        minor=_is_route(link, context),
        cause=f"link {link.start}",
        unless_ignored=target.path,
        fix=Tidy.DROP_ENTRY if is_dead_entry else fix,
    )


def _is_listed(page: Page, link: Link, context: Context) -> bool:
    block = context.document(page).block_at(link.start)
    return block is not None and block.kind in ("item", "row") and not block.quoted


def _pointing(page: Page, link: Link, target: Target, context: Context) -> Replace:
    from mem.edit.relinking import respell

    text = context.kb.pages.text(page.path)
    return Replace(link.start, link.end, respell(context.kb, text, link, page.path, target))


def _is_route(link: Link, context: Context) -> bool:
    """`/static/a.png`, with no `static` anywhere, is probably an address on somebody's site."""
    kb, top = context.kb, link.target.lstrip("/").partition("/")[0]
    is_known = top in kb.tree or kb.prefix + top in kb.tree or link.target.endswith(".md")
    return link.target.startswith("/") and not kb.is_mem and not is_known


def _is_unchecked_path(link: Link) -> bool:
    """A relation that names a file. Other names may be a tracker's, and other keys are free."""
    return link.role in ("supersedes", "related_tasks") and link.target.endswith(".md")


@rule("broken-anchor", Severity.ERROR, also=True)
def broken_anchor(page: Page, context: Context) -> Iterator[Finding]:
    """A link names a heading that its page does not have.

    Anchors are GitHub's. `{#id}` after a heading and HTML `id`s count too, and a wikilink may
    give the heading's text. In `learnings-<topic>.md`, each item's number is an anchor.

    Bad: `[TTL](cache.md#time-to-live)` for `## Time to live (TTL)`
    Good: `[TTL](cache.md#time-to-live-ttl)`
    """
    for number, (link, target) in enumerate(_links(page, context, "no-anchor")):
        # Comparing spellings is slow, so a page with very many faults gets only some suggestions.
        headings = context.kb.pages.read(target.path).headings[: 300 if number < 50 else 0]
        choices = [f"#{h.text if link.form == 'wiki' else h.anchor}" for h in headings]
        where = "this page" if target.path == page.path else _from(page, target.path)
        hint = did_you_mean(f"#{target.anchor}", choices) or "correct the anchor or remove it"
        message = f"{where} has no heading #{target.anchor}"
        if holds_learnings(target.path) and target.anchor.isdigit():
            message, hint = f"{where} has no learning {target.anchor}", "correct the number"
        yield Finding(message, hint, link.start, link.end, link.target)


@rule("undefined-reference", Severity.WARNING, Scope.TEXT, also=True)
def undefined_reference(page: Page, context: Context) -> Iterator[Finding]:
    """A `[text][label]` link has no definition.

    It shows as plain text. Subscripts such as `x[i][j]` and citations such as `[1][2]` pass.

    Bad: `Follow [the runbook][oncall].`
    Good: the same, with a line `[oncall]: runbooks/oncall.md`.
    """
    document = context.document(page)
    for label, start, end in document.undefined if page.role != "template" else ():
        before, typed = document.text[start - 1 : start], document.text[start:end]
        is_subscript = before.isascii() and (before.isalnum() or before in ("]", ")", "_"))
        if not is_subscript and any(character.isalpha() for character in typed):
            hint = f"add a line `[{label}]: target`"
            yield Finding(f"the label `{label}` is not defined", hint, start, end, label)


@rule("ambiguous-link", Severity.WARNING, also=True)
def ambiguous_link(page: Page, context: Context) -> Iterator[Finding]:
    """A wikilink fits more than one page.

    Each tool then picks its own.

    Bad: `[[setup]]`, with both `docs/setup.md` and `references/setup.md`.
    Good: `[[docs/setup]]`
    """
    for link, target in _links(page, context, "ambiguous"):
        if link.form != "field" or link.role:
            paths = listed(map(context.kb.relative, target.others[:4]), "or")
            message = f"{link.target} may be {paths}"
            yield Finding(message, "give more of its path", link.start, link.end, link.target)
