"""When an agent finishes: one reminder, if it saved nothing of its work or broke a page."""

from mem.hooks import facts
from mem.hooks.event import Answer, Event
from mem.hooks.state import State
from mem.hooks.transcript import Work, follow
from mem.kb.knowledge_base import KnowledgeBase

SUBSTANTIAL_CALLS = 8
MAX_ERRORS = 5
_UNSAVED = (
    "[mem] You have done substantial work and saved nothing. If you learned something that the "
    "code cannot tell, run `mem remember TEXT`; otherwise note what you did with `mem log TEXT`."
)
_ONCE = "This is the only reminder. If nothing needs doing, say so and finish."


def answer(kb: KnowledgeBase, event: Event) -> Answer:
    state, reminded = State(kb, event.session), f"reminded {event.subagent}"
    work = follow(kb, event, state)
    if not kb.config["memory.stop_hook"] or event.was_blocked or state.get(reminded):
        return None
    start = facts.start_of(kb, state)
    # The work tree is shared, so a subagent answers only for what its own transcript shows.
    if not event.subagent or work is None:
        work = _with_work_tree(kb, start, work or Work())
    elif not work.calls:
        return None
    is_substantial = work.changed_code or work.calls >= SUBSTANTIAL_CALLS
    lines = [_UNSAVED] if is_substantial and not work.saved else []
    if errors := facts.new_errors(kb, start):
        lines.append("[mem] These lint errors are new in this session; `mem lint` explains them:")
        lines += [f"- {error}" for error in errors[:MAX_ERRORS]]
    if not lines or not state.is_first(reminded):
        return None
    # Of a stop hook's answers, only the reason for a block is sure to reach the agent.
    return {"decision": "block", "reason": "\n".join([*lines, _ONCE])}


def _with_work_tree(kb: KnowledgeBase, start: facts.Start, work: Work) -> Work:
    edited = facts.changed_sources(kb).items() - start.sources.items()
    return work._replace(
        changed_code=work.changed_code or bool(edited) or facts.head(kb) != start.head,
        saved=work.saved or facts.knowledge(kb) != start.knowledge,
    )
