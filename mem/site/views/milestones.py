"""When a task was finished, and when a decision was accepted."""

from collections.abc import Callable
from datetime import date
from typing import NamedTuple

from mem.audience.chronicle import PageState, Step
from mem.base.git import UNCOMMITTED
from mem.kb.page import Page
from mem.markdown.dates import iso_date
from mem.markdown.fields import read_fields
from mem.site.views.cards import Cards

_ACCEPTED_FIELDS = ("accepted", "accepted_on", "accepted_date", "decided", "decision_date")


class Moment(NamedTuple):
    """In order of time. The day is empty if nothing tells it."""

    day: str
    generation: int = 0  # of its commit, which orders those of one day


def is_finished(page: PageState) -> bool:
    """Without a known status, the folder decides."""
    is_done = page.state == "closed" or (page.stage == "done" and not page.state)
    return is_done or page.stage == "archive"


def is_accepted(page: PageState) -> bool:
    return page.status in ("Accepted", "Completed")


def finished(cards: Cards, task: Page) -> Moment:
    """The page's own word for it comes first, as git knows only when it was written down."""
    step = _reaching(cards, task, is_finished)
    seen = _moment(step)
    if stated := iso_date(task.field("closed")) or _beside_status(cards, task):
        return seen._replace(day=stated)
    if step and step.before:
        return seen
    # It came finished, as from an import. Its last update may be nearer than its coming.
    return seen._replace(day=min(filter(None, (task.updated, seen.day)), default=""))


def accepted(cards: Cards, decision: Page) -> Moment:
    """The day is empty unless it is known to differ from that of the decision's writing."""
    step = _reaching(cards, decision, is_accepted)
    fields = read_fields(cards.kb.pages.document(decision.path))
    stated = [iso_date(fields[name].text) for name in _ACCEPTED_FIELDS if name in fields]
    if decision.status.name == "Accepted":
        stated.append(_beside_status(cards, decision))
    seen = _moment(step)
    if day := next(filter(None, stated), ""):
        return seen._replace(day=day)
    was_open = step and step.before and step.before.state == "open"
    return seen if was_open or not decision.date else seen._replace(day="")


def _reaching(cards: Cards, page: Page, holds: Callable[[PageState], bool]) -> Step | None:
    """The latest step that made it so."""
    for step in cards.chronicle.steps_of(page) if cards.chronicle else ():
        if step.after and holds(step.after) and not (step.before and holds(step.before)):
            return step
    return None


def _moment(step: Step | None) -> Moment:
    if step is None:
        return Moment("")
    day = date.today().isoformat() if step.commit == UNCOMMITTED else step.commit.day
    return Moment(day, step.commit.generation)


def _beside_status(cards: Cards, page: Page) -> str:
    """As in `Accepted (2026-03-02)` and `Done on 2 March 2026`."""
    return iso_date(cards.after_status(page).removeprefix("on "))
