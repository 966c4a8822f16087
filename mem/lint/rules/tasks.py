"""Can the tasks ever be done?"""

from collections.abc import Iterator

from mem.kb import tasks
from mem.kb.knowledge_base import KnowledgeBase
from mem.kb.page import Page
from mem.lint.finding import Finding, Severity, naming
from mem.lint.rule import rule

_ROLES = ("depends_on", "parent")


@rule("dependency-cycle", Severity.ERROR)
def dependency_cycle(page: Page, kb: KnowledgeBase) -> Iterator[Finding]:
    """Tasks wait for each other in a circle, or are each other's parents.

    None of them will ever be ready.

    Bad: `depends_on: [b]` in `a.md`, and `depends_on: [a]` in `b.md`.
    Good: one of the two removed, with `mem task dep --remove`.
    """
    for role in _ROLES:
        if not page.is_item or not any(link.role == role for link in page.links):
            continue
        if circle := kb.once(_cycles)[role].get(page.path):
            onward = [*circle, page.path][1]
            link = next(k for k, to in kb.links.of(page) if k.role == role and to.path == onward)
            yield Finding(
                f"`{role}` runs in a circle: {' → '.join([*circle, page.path])}",
                hint="break it with `mem task dep --remove`",
                span=link.span,
                subject=link.target,
                related=naming(*circle),
            )


def _cycles(kb: KnowledgeBase) -> dict[str, dict[str, list[str]]]:
    return {role: tasks.cycles(kb, role) for role in _ROLES}


@rule("unknown-dependency", Severity.WARNING)
def unknown_dependency(page: Page, kb: KnowledgeBase) -> Iterator[Finding]:
    """An open task names a dependency or a parent that is no page.

    Nothing can close such a dependency, so the task never becomes ready. A blocker in words, such
    as `waiting for legal`, is not reported.

    Bad: `depends_on: [add-logn]`
    Good: `depends_on: [add-login]`
    """
    if page.fields and page.is_item and tasks.is_open(page):
        for link, target in kb.links.of(page):
            if link.role in _ROLES and link.form == "field" and target.state == "missing":
                if len(link.target.split()) > 1 and not link.target.endswith(".md"):
                    continue
                message = f"there is no page {link.target}"
                hint = "give its path, topic, id or file name"
                yield Finding(message, hint=hint, span=link.span, subject=link.target)
