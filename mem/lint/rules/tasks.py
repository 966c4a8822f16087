"""Can the tasks ever be done?"""

from collections.abc import Iterator

from mem.kb import tasks
from mem.kb.page import Page
from mem.lint.context import Context
from mem.lint.finding import Finding, Severity, rule

_ROLES = ("depends_on", "parent")


@rule("dependency-cycle", Severity.ERROR)
def dependency_cycle(page: Page, context: Context) -> Iterator[Finding]:
    """Tasks wait for each other in a circle, or are each other's parents.

    None of them will ever be ready.

    Bad: `depends_on: [b]` in `a.md`, and `depends_on: [a]` in `b.md`.
    Good: one of the two removed, with `mem task dep --remove`.
    """
    kb = context.kb
    for role in _ROLES if page.fields and page.is_item else ():
        circle = tasks.cycle(kb, page, role) if role in page.fields else []
        if circle and page.path == min(circle) and any(tasks.is_open(kb.pages[p]) for p in circle):
            link = next(link for link in page.links if link.role == role)
            names = " → ".join(map(kb.relative, [*circle, page.path]))
            hint = "break it with `mem task dep --remove`"
            yield Finding(
                f"`{role}` runs in a circle: {names}", hint, link.start, link.end, link.target
            )


@rule("unknown-dependency", Severity.WARNING)
def unknown_dependency(page: Page, context: Context) -> Iterator[Finding]:
    """An open task names a dependency or a parent that is no page.

    It blocks nothing, so the task counts as ready when it may not be.

    Bad: `depends_on: [add-logn]`
    Good: `depends_on: [add-login]`
    """
    if page.fields and page.is_item and tasks.is_open(page):
        for link, target in context.kb.links.of(page):
            if link.role in _ROLES and link.form == "field" and target.state == "missing":
                message, hint = (
                    f"there is no page {link.target}",
                    "give its path, topic or file name",
                )
                yield Finding(message, hint, link.start, link.end, link.target)
