"""Before compaction: a checkpoint of facts. The transcript may hold secrets, and is not read."""

from datetime import datetime

from mem.audience.view import View
from mem.edit.changes import change
from mem.edit.markup import plain
from mem.hooks.event import Answer, Event
from mem.hooks.facts import changed_sources, knowledge, start_of
from mem.hooks.state import State
from mem.kb.knowledge_base import KnowledgeBase
from mem.work.session_changes import checkpoint
from mem.work.session_page import Checkpoint
from mem.work.tasks import own_name, task_list

MAX_FILES = 20
MAX_TASKS = 5


def answer(kb: KnowledgeBase, event: Event) -> Answer:
    if not kb.is_mem:  # a plain folder of notes has not asked for session pages
        return None
    state, agent = State(kb, event.session), own_name(kb)
    start = start_of(kb, state)
    branch = kb.tree.branch
    summary = f"Context compacted on branch `{branch}`." if branch else "Context compacted."
    if claimed := task_list(kb.once(View), assignee=agent)[:MAX_TASKS]:
        summary += f" Claimed: {'; '.join(plain(task.title) for task in claimed)}."
    # A file that the agent has committed since is no longer among the changed ones.
    touched = dict.fromkeys([*(state.get("edited") or ()), *changed_sources(kb)])
    files = [path for path in touched if path in kb.once(View).tree.files][:MAX_FILES]
    had_saved = knowledge(kb) != start.knowledge
    now = datetime.now().astimezone()
    change(
        kb,
        lambda draft: checkpoint(draft, now, Checkpoint(summary, files=files), or_start=True),
        is_linted=False,
    )
    if not had_saved:  # what the hook wrote is not the agent's doing
        state.put("start", start._replace(knowledge=knowledge(kb.reopened())))
    return None
