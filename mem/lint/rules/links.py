"""Do links lead anywhere?"""

import posixpath
from collections.abc import Iterator

from mem.kb.links import Target
from mem.kb.page import Link, Page
from mem.lint.context import Context
from mem.lint.finding import Finding, Scope, Severity, rule
from mem.wording import did_you_mean, listed


def _links(page: Page, context: Context, *states: str) -> list[tuple[Link, Target]]:
    """The links in one of `states`. A template's links are placeholders."""
    if page.role == "template":
        return []
    return [pair for pair in context.kb.links.of(page) if pair[1].state in states]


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
        if target.state == "wrong-case":
            hint = f"the file is {_from(page, target.path)}"
            yield Finding(f"{link.target} has the wrong letter case", hint, *place)
        elif target.state == "loose":
            message = f"{link.target} does not lead there from this page on GitHub"
            yield Finding(message, f"write {_from(page, target.path)}", *place, minor=True)
        elif link.form != "field" or _is_unchecked_path(link):
            hint = _whereabouts(page, target, context)
            message = f"{link.target} does not exist"
            found = Finding(message, hint, *place, minor=_is_route(link, context))
            yield found._replace(cause=f"link {link.start}", unless_ignored=target.path)


def _is_route(link: Link, context: Context) -> bool:
    """`/static/a.png`, with no `static` anywhere, is probably an address on somebody's site."""
    kb, top = context.kb, link.target.lstrip("/").partition("/")[0]
    is_known = top in kb.tree or kb.prefix + top in kb.tree or link.target.endswith(".md")
    return link.target.startswith("/") and not kb.is_mem and not is_known


def _is_unchecked_path(link: Link) -> bool:
    """A relation that names a file. Other names may be a tracker's, and other keys are free."""
    return link.role in ("supersedes", "related_tasks") and link.target.endswith(".md")


def _whereabouts(page: Page, target: Target, context: Context) -> str:
    tree = context.kb.tree
    if target.path in tree.status.untracked:
        return "it is on disk but not staged; `git add` it"
    if gone := context.source.paths.fate(target.path):
        fate = f"moved to {_from(page, gone.successor)}" if gone.successor else "deleted"
        return f"it was {fate} in {gone.commit}"
    namesakes = context.kb.links.named(target.path.rpartition("/")[2])
    if len(namesakes) == 1 and namesakes != [page.path]:
        return f"a page of that name is at {_from(page, namesakes[0])}"
    return "correct the link or remove it"


@rule("broken-anchor", Severity.ERROR, also=True)
def broken_anchor(page: Page, context: Context) -> Iterator[Finding]:
    """A link names a heading that its page does not have.

    Anchors are GitHub's. `{#id}` after a heading and HTML `id`s count too, and a wikilink may
    give the heading's text.

    Bad: `[TTL](cache.md#time-to-live)` for `## Time to live (TTL)`
    Good: `[TTL](cache.md#time-to-live-ttl)`
    """
    for link, target in _links(page, context, "no-anchor"):
        headings = context.kb.pages.read(target.path).headings
        choices = [f"#{h.text if link.form == 'wiki' else h.anchor}" for h in headings]
        where = "this page" if target.path == page.path else _from(page, target.path)
        hint = did_you_mean(f"#{target.anchor}", choices) or "correct the anchor or remove it"
        message = f"{where} has no heading #{target.anchor}"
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
