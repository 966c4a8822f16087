"""All that differs between the front ends, as one value. It loads none of the KB's code."""

import shlex
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from pathlib import Path
from typing import Any

from mem.base.cache import despite_damage
from mem.base.errors import MemError
from mem.base.secrets import mask


@dataclass(frozen=True)
class Caller:
    given_kb: str | None = None
    worktree: str = ""  # a folder in the git worktree whose copy of the knowledge base is meant
    folder: Path | None = None  # where typed paths start; by default, the repository's root
    is_agent: bool = False  # cannot name a withheld page, and writes through the review inbox
    whole_repo: bool = False  # all the repository's Markdown, whatever the config's scope
    withheld_too: bool = False
    dry_run: bool = False
    fixed_day: date | None = None
    confirm: Callable[[str], bool] = lambda question: False
    note: Callable[[str], None] = lambda text: None
    progress: Callable[[Sequence[Any], str], Iterator[Any]] = lambda items, label: iter(items)
    # `View.told` of each knowledge base that has been opened for an agent.
    censors: list[Callable[[str], str]] = field(default_factory=list)

    @property
    def now(self) -> datetime:
        now = datetime.now().astimezone()
        return datetime.combine(self.fixed_day or now.date(), now.timetz())

    @property
    def today(self) -> date:
        return self.now.date()

    def command(self, name: str) -> str:
        """A command line that opens the same pages again."""
        words = ["mem", name]
        if self.whole_repo:
            words.append("--repo")
        if self.given_kb:
            words += "--kb", self.given_kb
        return shlex.join(words)

    def answer(self, action: Callable[[], str]) -> str:
        """The one way out to an agent: no text or error names a withheld page or holds a secret."""
        try:
            return self._told(despite_damage(action))
        except MemError as error:
            # This repeats what was typed, and must read the same whether or not that is withheld.
            told = mask if error.code == "no-such-page" else self._told
            error.message, error.hint = told(error.message), told(error.hint)
            raise
        except OSError as error:
            hint = "nothing was lost, so try again once it is mended"
            raise MemError("system", self._told(str(error)), hint) from None

    def _told(self, text: str) -> str:
        for censor in self.censors or [mask]:
            text = censor(text)
        return text
