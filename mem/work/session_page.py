"""A work session's page, and what it says.

Free text stays in the body: in frontmatter, a step such as "Update README.md" would be a link.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from mem.audience.view import View
from mem.kb.knowledge_base import KnowledgeBase
from mem.kb.layout import SESSIONS
from mem.kb.page import Page
from mem.markdown.fields import as_texts
from mem.markdown.quoting import plain
from mem.markdown.sections import section_text
from mem.markdown.text import WITHHELD

_CLEARED = "(none)"


class Session(NamedTuple):
    path: str
    goal: str
    status: str  # active or closed
    agent: str
    branch: str
    workstream: str
    related_tasks: list[str]
    started: str
    last_activity: str
    summary: str
    next_steps: list[str]
    blockers: list[str]
    touched_files: list[str]
    close_reason: str


class Checkpoint(NamedTuple):
    """Also the closing. A list that is None leaves the earlier one in force."""

    summary: str
    next_steps: Sequence[str] | None = None
    blockers: Sequence[str] | None = None
    files: Sequence[str] = ()

    def section(self, heading: str) -> str:
        stated = {"Next": self.next_steps, "Blocked": self.blockers, "Touched": self.files or None}
        items = "\n".join(
            f"- {label}: {plain(value)}"
            for label, values in stated.items()
            if values is not None
            for value in values or [_CLEARED]
        )
        return "\n\n".join(filter(None, (f"## {heading}", plain(self.summary), items)))


def is_session(kb: KnowledgeBase, page: Page) -> bool:
    is_log = (page.kind, page.role) == ("log", "page")
    return is_log and kb.relative(page.path).startswith(page.area + SESSIONS)


def checkpoints(kb: View, page: Page) -> list[Checkpoint]:
    document = kb.pages.document(page.path)
    headings = (heading for heading in document.headings if heading.level == 2)
    sections = ("\n".join(section_text(document, heading).splitlines()) for heading in headings)
    return [_checkpoint(re.sub(r"\\([^\w\s]|_)", r"\1", text), text) for text in sections]


def _checkpoint(text: str, escaped: str) -> Checkpoint:
    summary, _, items = text.strip().partition("\n\n")
    if escaped.lstrip().startswith("- "):  # it opens with the list, so it has no summary
        summary, items = "", text

    def listed(label: str) -> list[str] | None:
        values = re.findall(rf"(?m)^- {label}: (.+)", items)
        return [value for value in values if value != _CLEARED] if values else None

    return Checkpoint(
        " ".join(summary.split()), listed("Next"), listed("Blocked"), listed("Touched") or ()
    )


def read(kb: View, page: Page) -> Session:
    data, told = kb.pages.document(page.path).frontmatter.data, checkpoints(kb, page)

    def text(key: str) -> str:
        return " ".join(" ".join(as_texts(data.get(key))).split())

    tasks = as_texts(data.get("related_tasks"))
    files = dict.fromkeys(path for each in told for path in each.files)
    latest = told[::-1]
    return Session(
        path=page.path,
        goal=page.title,
        status="active" if page.status.state == "open" else "closed",
        agent=text("agent"),
        branch=text("branch"),
        workstream=text("workstream"),
        related_tasks=[name for name in tasks if name != WITHHELD],
        started=text("started") or page.date,
        last_activity=text("last_activity") or text("started") or page.date,
        summary=next((each.summary for each in latest if each.summary), ""),
        next_steps=list(next((e.next_steps for e in latest if e.next_steps is not None), ())),
        blockers=list(next((e.blockers for e in latest if e.blockers is not None), ())),
        touched_files=[path for path in files if kb.told(path) == path],
        close_reason=text("close_reason"),
    )
