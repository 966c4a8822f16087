"""Which status a piece of text stands for."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from mem.base.patterns import regex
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
# What limits a supersession to a part of the older page.
IN_PART = regex(
    r"(?i)\b(?:in part|partly|partial(?:ly)?|parts? of|portions?|sections?|clauses?|only|except)\b"
)
# `Partially superseded`, `Superseded by ADR-7 (in part)`
_PARTLY_REPLACED = regex(
    r"""\W*(?P<words> part(?:ial)?ly\W+(?:super[sc]eded|replaced)
                    | (?:super[sc]eded|replaced)\b.*?\b(?:in\ part|part(?:ial)?ly)\b\)? )""",
    re.IGNORECASE | re.VERBOSE,
)
_LINK = regex(r"\[\[[^\[\]]*\]\]|\[[^\[\]]*\]\([^()]*\)")
_STRUCK_OUT = regex(r"\s*~~[^~]*~~(?=.*\w)")  # `~~Accepted~~ Superseded`
# `- status: integer` describes a column or a field of the project's own.
_TYPE = regex(r"(?:int(?:eger)?|\w+int|str(?:ing)?|text|(?:var)?char|enum|bool(?:ean)?|number)\b")


class Status(NamedTuple):
    text: str = ""  # as written
    name: str = ""  # the status it stands for; empty when unknown
    state: str = ""  # open, closed or standing
    start: int = 0
    end: int = 0

    @property
    def span(self) -> Span:
        return Span(self.start, self.end)

    @property
    def label(self) -> str:
        """The author's own word, for people to read. Logic goes by `name`."""
        if self.name and (self.text.lower() == self.name.lower() or len(self.text) > 40):
            return self.name
        return " ".join(self.text.split())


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
    text, start, end = field.text, field.start, field.end
    if struck := _STRUCK_OUT.match(text):
        text, start = text[struck.end() :], start + struck.end()
    word, name, state = recognise_status(text, extra)
    if partly := _PARTLY_REPLACED.match(_LINK.sub("…", text[:500])):
        return Status(partly["words"], "Accepted", "standing", start, end)
    if not word:
        # A sentence under `## Status` is about some topic's status, not the page's.
        is_topic = field.style == "section" and len(text.split()) > 3
        is_type = field.style != "frontmatter" and _TYPE.match(words(text))
        return Status() if is_topic or is_type else Status(text[:80], "", "", start, end)
    spelled = re.compile(r"[\W_]+".join(map(re.escape, re.split(r"[ ']", word))), re.IGNORECASE)
    if found := spelled.search(source, start, end):
        start, end = found.span()
    return Status(source[start:end], name, state, start, end)
