"""The lists that tell what there is to do: tasks, sessions and usage."""

from mem.app.caller import Caller
from mem.app.opening import Rooted, open_view
from mem.work.session_page import Session
from mem.work.sessions import session_list
from mem.work.tasks import Task, task_list
from mem.work.usage import Usage, usage_of


def tasks(
    caller: Caller, *, ready_only: bool = False, closed: bool = False, assignee: str = ""
) -> Rooted[list[Task]]:
    kb = open_view(caller)
    found = task_list(kb, closed=closed, assignee=assignee)
    return Rooted(kb.tree.root, [task for task in found if task.ready or not ready_only])


def sessions(caller: Caller) -> Rooted[list[Session]]:
    kb = open_view(caller)
    return Rooted(kb.tree.root, session_list(kb))


def usage(caller: Caller) -> Rooted[Usage]:
    kb = open_view(caller)
    return Rooted(kb.tree.root, usage_of(kb))
