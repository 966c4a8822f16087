"""At the start of a session, and after compaction: the brief and the latest checkpoint."""

from datetime import date

from mem.audience.view import View
from mem.hooks.event import Answer, Event, context
from mem.hooks.facts import start_of
from mem.hooks.state import State
from mem.kb.knowledge_base import KnowledgeBase
from mem.recall.prime import prime
from mem.work.sessions import latest_checkpoint


def answer(kb: KnowledgeBase, event: Event) -> Answer:
    start_of(kb, State(kb, event.session))
    return context("SessionStart", kb.memo.of(_brief, kb.once(View), date.today()))


def _brief(kb: View, today: date) -> str:
    checkpoint = latest_checkpoint(kb)
    return f"{prime(kb)}\n\n## Latest checkpoint\n\n{checkpoint}" if checkpoint else prime(kb)
