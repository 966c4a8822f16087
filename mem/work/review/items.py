"""What a review consists of."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from mem.base.wording import listed, on_lines
from mem.work.suspects import Suspect


class Quoted(NamedTuple):
    """The passage that an item is about."""

    line: int
    end_line: int
    quote: str
    verify: str = ""  # the command that says that it is right


class Item(NamedTuple):
    paths: list[str]
    reason: str
    diff: str = ""
    suspect: Suspect | None = None
    passage: Quoted | None = None

    def as_json(self) -> dict[str, object]:
        suspect, passage = (part and part._asdict() for part in (self.suspect, self.passage))
        return self._asdict() | {"suspect": suspect, "passage": passage}

    def place(self, shown: Callable[[str], str] = str) -> str:
        """`shown` says how to write a path."""
        pages, part = " and ".join(map(shown, self.paths)), self.suspect or self.passage
        return f"{pages}:{part.line}" if part else pages

    @property
    def headline(self) -> str:
        if self.suspect and self.suspect.other_lines:
            return f"{self.reason} (also on {on_lines(self.suspect.other_lines)})"
        return self.reason

    @property
    def quote(self) -> str:
        part = self.suspect or self.passage
        return part.quote if part else ""

    @property
    def command(self) -> str:
        """What to run if the page is right."""
        if self.suspect:
            return self.suspect.dismiss
        return self.passage.verify if self.passage else ""

    def lines(self, shown: Callable[[str], str] = str) -> list[str]:
        details = [f"> {self.quote}"] if self.quote else []
        if self.suspect:
            details += f"git: {self.suspect.evidence}", f"doubt: {self.suspect.doubt}"
        details += filter(None, self.diff.split("\n"))
        if self.command:
            details.append(f"if the page is right: {self.command}")
        head = ": ".join(filter(None, (self.place(shown), self.headline)))
        return [f"- {head}", *(f"    {line}" for line in details)]


class Section(NamedTuple):
    name: str
    advice: str
    items: list[Item]
    omitted: int
    withheld: int = 0

    @classmethod
    def of(cls, name: str, advice: str, items: Sequence[Item], limit: int) -> "Section":
        return cls(name, advice, list(items[:limit]), omitted=max(len(items) - limit, 0))

    @property
    def title(self) -> str:
        return self.name.replace("-", " ").capitalize()

    def as_json(self) -> dict[str, object]:
        return self._asdict() | {"items": [item.as_json() for item in self.items]}


def some(names: list[str]) -> str:
    return listed([*names[:3], f"{len(names) - 3} more"] if len(names) > 4 else names)
