"""One agent's stay in a client's session, as the hooks see it from event to event."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from mem.app.caller import Caller
from mem.app.opening import open_for_hook
from mem.kb.knowledge_base import KnowledgeBase
from mem.work.visit_state import State

MAX_EDITED = 50
# A client starts the hooks of one event together, or each when the one before has ended.
REPEAT_SECONDS = 10


@dataclass(frozen=True)
class Visit:
    caller: Caller
    kb: KnowledgeBase
    state: State
    subagent: str  # empty for the main agent

    @property
    def edited(self) -> list[str]:
        """The latest first. The main agent answers for its subagents' edits too."""
        return self.state.get(f"edited {self.subagent}") or []

    def note_edits(self, paths: list[str]) -> None:
        for key in {f"edited {self.subagent}", "edited "}:
            latest = dict.fromkeys([*paths, *(self.state.get(key) or ())])
            self.state.put(key, list(latest)[:MAX_EDITED])

    def paths_of(self, files: Sequence[str]) -> list[str]:
        """From the repository's root, and without those that lie outside it."""
        paths = dict.fromkeys(self.kb.path_of(file, self.caller.folder) for file in files)
        return [path for path in paths if not path.startswith("../")]

    def is_news(self, key: str) -> bool:
        """True once for each agent, since none sees what another was told."""
        listener = self.subagent or f"main {self.state.get('forgotten') or 0}"
        return self.state.is_first(f"told {listener} {key}")

    def forget_what_was_told(self) -> None:
        """For when a subagent may have heard what was meant for the main agent."""
        self.state.put("forgotten", (self.state.get("forgotten") or 0) + 1)


@contextmanager
def opened(caller: Caller, session: str, subagent: str, occasion: str) -> Iterator[Visit | None]:
    """None if another hook has just been called for the same `occasion`, unless that is empty."""
    kb = open_for_hook(caller)
    state = State(kb, session)
    if occasion and not state.hold(occasion, REPEAT_SECONDS):
        yield None
        return
    yield Visit(caller, kb, state, subagent)
    if occasion:
        state.hold(occasion, REPEAT_SECONDS)
