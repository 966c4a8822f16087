"""Which status a piece of text stands for."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from mem.markdown.document import Span
from mem.markdown.fields import Field
from mem.markdown.vocabulary import by_word, starts_with_word, words

_OPEN = {
    "Open": """to do, todo, new, pending, ready, backlog, planned, not started, triage, reopened,
        current, unresolved, pendiente, abierto, offen, ouvert, открыта, открыто, 待办, 待处理""",
    "Active": "activo, актуален, актуально",
    "In progress": """doing, started, wip, ongoing, investigating, implementing, in review, review,
        under review, needs review, testing, partially, partial, en progreso, en curso, en cours,
        in arbeit, в работе, 进行中, 实施中""",
    "Blocked": """on hold, waiting, paused, deferred, postponed, stalled, bloqueado, blockiert,
        заблокирована, 阻塞""",
    "Recurring": "recurrent, recurs",
    "Proposed": """draft, rfc, under discussion, decision required, propuesto, vorgeschlagen,
        proposé, предложено, черновик, 提议, 草稿""",
}
_CLOSED = {
    "Completed": """done, complete, closed, finished, implemented, shipped, merged, released,
        delivered, hecho, completado, cerrado, erledigt, terminé, выполнена, выполнено, завершена,
        завершен, закрыта, закрыт, готово, 完成, 已完成""",
    "Resolved": "fixed, solved, resuelto, gelöst, résolu, решено, 已解决",
    "Mitigated": "workaround, worked around",
    "Superseded": "superceded, replaced, reemplazado, ersetzt, remplacé, заменено, 已取代, 被取代",
    "Duplicate": "",
    "Won't fix": """wontfix, wont fix, won't do, wont do, will not fix, not planned, cancelled,
        canceled, abandoned, dropped, declined, invalid, cannot reproduce, cancelado, отменена""",
    "Rejected": "withdrawn, rechazado, abgelehnt, rejeté, отклонено, 已拒绝",
    "Deprecated": """obsolete, archived, retired, removed, deleted, historical, outdated, legacy,
        obsoleto, veraltet, устарело, 已废弃""",
}
_STANDING = {
    "Accepted": """approved, adopted, decided, agreed, amended, final, stable, published, living,
        aceptado, aceptada, akzeptiert, angenommen, accepté, принято, принят, принята, утверждена,
        已接受, 已批准, 已采纳""",
}
STATUS_NAMES = by_word(_OPEN | _CLOSED | _STANDING)
STATUS_STATES = (
    dict.fromkeys(_OPEN, "open")
    | dict.fromkeys(_CLOSED, "closed")
    | dict.fromkeys(_STANDING, "standing")
)
# A page with one of these no longer describes the project.
RETIRED_STATUSES = frozenset({"Superseded", "Deprecated", "Rejected"})
# As an index's heading, each of these may stand for every status in its state.
UMBRELLAS = frozenset({"Open", "Active", "Completed", "Resolved"})


class Status(NamedTuple):
    text: str = ""  # as written
    name: str = ""  # the status it stands for; empty when unknown
    state: str = ""  # open, closed or standing
    start: int = 0
    end: int = 0

    @property
    def span(self) -> Span:
        return Span(self.start, self.end)


def recognise_status(text: str, extra: Mapping[str, str]) -> tuple[str, str, str]:
    """The status that `text` opens with: the words that say it, its name and its state.

    `extra` holds the config's own statuses, each with its state. All three are empty if unknown.
    """
    plain = words(text[:80])
    if plain in STATUS_NAMES and not extra:
        return plain, STATUS_NAMES[plain], STATUS_STATES[STATUS_NAMES[plain]]
    known = {word: (name, STATUS_STATES[name]) for word, name in STATUS_NAMES.items()}
    known |= {words(name): (name, state) for name, state in extra.items()}
    word = max((w for w in known if w and starts_with_word(plain, w)), key=len, default="")
    return (word, *known[word]) if word else ("", "", "")


def read_status(field: Field | None, source: str, extra: Mapping[str, str]) -> Status:
    if field is None or not field.text:
        return Status()
    word, name, state = recognise_status(field.text, extra)
    if not word:
        # A sentence under `## Status` is about some topic's status, not the page's.
        is_topic = field.style == "section" and len(field.text.split()) > 3
        return Status() if is_topic else Status(field.text[:80], "", "", field.start, field.end)
    spelled = re.compile(r"[\W_]+".join(map(re.escape, re.split(r"[ ']", word))), re.IGNORECASE)
    found = spelled.search(source, field.start, field.end)
    start, end = found.span() if found else (field.start, field.end)
    return Status(source[start:end], name, state, start, end)
