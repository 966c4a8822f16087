"""At the start of a session, and after compaction: the brief and the latest checkpoint."""

from mem.hooks.event import Answer, Event, context
from mem.hooks.facts import start_of, until_changed
from mem.hooks.state import State
from mem.kb.knowledge_base import KnowledgeBase
from mem.work.tasks import own_name


def answer(kb: KnowledgeBase, event: Event) -> Answer:
    def brief() -> str:
        from mem.recall.prime import prime
        from mem.work.sessions import latest_checkpoint

        checkpoint = latest_checkpoint(kb)
        return prime(kb) + (f"\n\n## Latest checkpoint\n\n{checkpoint}" if checkpoint else "")

    start_of(kb, State(kb, event.session))
    # Which session is the relevant one depends on who asks, and on which branch.
    asker = f"{own_name(kb)} {kb.tree.branch}"
    return context("SessionStart", until_changed(kb, "brief", brief, asker))
