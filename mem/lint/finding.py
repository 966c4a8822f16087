"""What a rule reports, and how a rule is declared."""

import inspect
from collections.abc import Callable, Iterable
from enum import Enum, StrEnum, auto
from typing import Any, NamedTuple

from mem.base.git import Commit

WHOLE_PAGE = -1


class Severity(StrEnum):
    ERROR = "error"
    WARNING = "warning"
    INFO = "info"

    @property
    def rank(self) -> int:
        """0 for the gravest."""
        return ("error", "warning", "info").index(self)


class Replace(NamedTuple):
    """A fix: new text for a stretch of the finding's page."""

    start: int
    end: int
    text: str
    is_safe: bool = True  # False if the sentence around it may need rewriting too


class Tidy(Enum):
    """A fix that takes more than one page."""

    LIST = auto()  # list the page in its index, under its status
    MOVE = auto()  # move the item to where its status belongs
    DROP_ENTRY = auto()
    SHORTEN = auto()  # bring the main index within its budget
    REBUILD = auto()  # do all that `mem index` does


class Finding(NamedTuple):
    """A rule fills in the first part. The engine adds the rest."""

    message: str
    hint: str = ""  # the evidence and the next step
    start: int = WHOLE_PAGE
    end: int = WHOLE_PAGE
    subject: str = ""  # the link or reference, as typed
    path: str = ""  # needed only from a rule that looks at the whole knowledge base
    minor: bool = False  # a lesser case of its rule: at most a warning
    cause: str = ""  # of a page's findings with one cause, only the gravest is reported
    unless_ignored: str = ""  # a path that excuses the finding if git ignores it
    commit: Commit | None = None  # the one that made the page wrong
    fix: Replace | Tidy | None = None

    rule: str = ""
    severity: Severity = Severity.INFO
    line: int = 1
    column: int = 1
    end_line: int = 1
    end_column: int = 2

    @property
    def is_fixable(self) -> bool:
        """By `--fix` alone."""
        return self.fix.is_safe if isinstance(self.fix, Replace) else self.fix is not None

    @property
    def full_message(self) -> str:
        return f"{self.message}; {self.hint}" if self.hint else self.message


class Scope(StrEnum):
    """What a rule's answer depends on, which decides how it is called and cached."""

    TEXT = "text"  # check(page, context): that page's text alone, so findings are cached with it
    SOURCE = "source"  # check(page, context): the code and its history too, but no other page
    PAGE = "page"  # check(page, context): other pages too
    KB = "kb"  # check(context): names the path in each finding


Check = Callable[..., Iterable[Finding]]


class Rule(NamedTuple):
    name: str
    severity: Severity
    scope: Scope
    needs_history: bool
    also: bool  # whether it runs on the files in `lint.also`
    check: Check

    @property
    def explanation(self) -> str:
        """Markdown: one line on what it finds, then why, with a bad and a good example."""
        return inspect.cleandoc(self.check.__doc__ or self.name)

    @property
    def summary(self) -> str:
        return self.explanation.partition("\n")[0]


def rule(
    name: str,
    severity: Severity,
    scope: Scope = Scope.PAGE,
    *,
    needs_history: bool = False,
    also: bool = False,
) -> Callable[[Check], Rule]:
    return lambda check: Rule(name, severity, scope, needs_history, also, check)


def rules_in(namespace: dict[str, Any]) -> list[Rule]:
    return [value for value in namespace.values() if isinstance(value, Rule)]
