"""What a rule reports."""

from enum import StrEnum, auto
from typing import Any, NamedTuple

from mem.base.git import Commit
from mem.base.wording import on_lines
from mem.markdown.document import Span

WHOLE_PAGE = Span(-1, -1)


class Severity(StrEnum):
    ERROR = "error"
    WARNING = "warning"
    INFO = "info"

    @property
    def rank(self) -> int:
        """0 for the gravest."""
        return ("error", "warning", "info").index(self)


class Tag(StrEnum):
    DRIFT = auto()  # it proves from git that the page is wrong
    DOUBT = auto()  # a reader should know of it before believing the page
    AGE = auto()  # outside the MEM layout it is only an info
    ALSO = auto()  # it runs on the files in `lint.also` too
    REPO = auto()  # in the scope `repo`, it runs on all Markdown, as those with ALSO do


class Replace(NamedTuple):
    """A fix: new text for a stretch of the finding's page."""

    start: int
    end: int
    text: str
    is_safe: bool = True  # False if the sentence around it may need rewriting too


class Repoint(NamedTuple):
    """A fix: the link at the finding should lead to this file."""

    path: str


class Tidy(StrEnum):
    """A fix that takes more than one page."""

    LIST = auto()  # list the page in its index, under its status
    MOVE = auto()  # move the item to where its status belongs
    DROP_ENTRY = auto()
    REWORD = auto()  # list withheld pages by their file names alone
    FOLLOW = auto()  # give the index line its page's present title and description
    DROP_DOUBLES = auto()
    SETTLE = auto()  # merge the two sides' bookkeeping in a conflict
    REUNITE = auto()  # put a page where git should have
    UNTANGLE = auto()  # undo what keeping both sides' lines did
    RENUMBER = auto()  # the later of two learnings, with its citations
    RECITE = auto()  # give a citation the present number of what it meant
    SHORTEN = auto()  # bring the main index within its budget
    REBUILD = auto()  # do all that `mem index` does


class Related(NamedTuple):
    """Another file that a finding names, with the part of it that the finding repeats, if any."""

    path: str
    span: Span = WHOLE_PAGE
    line: int = 0  # where that is known and matters


class Finding(NamedTuple):
    """A rule fills in the first part. The engine adds the rest.

    Who may see a finding is decided from `path`, `span`, `subject` and `related`, never from its
    wording. So those must cover all that the wording names or repeats.
    """

    message: str
    hint: str = ""  # the next step
    evidence: str = ""
    span: Span = WHOLE_PAGE
    subject: str = ""  # what it quotes of the page: the link, name or value as typed
    path: str = ""  # needed only from a rule that takes no `page`
    related: tuple[Related, ...] = ()
    minor: bool = False  # a lesser case of its rule: at most a warning
    is_doubtful: bool = False  # it may well be meant so: only an info
    is_unknown: bool = False  # only the built site could tell: it is counted, not reported
    cause: str = ""  # of a page's findings with one cause, only the gravest is reported
    unless_ignored: str = ""  # a path that excuses the finding if git ignores it
    commit: Commit | None = None  # the one that made the page wrong
    fix: Replace | Repoint | Tidy | None = None
    is_provisional: bool = False  # of a kind that is wrong too often to stop the commit
    suspicion: str = ""  # only a suspect has it: a digest of its line and of the evidence
    topic: str = ""  # a page's findings of one rule with one topic become one

    repeats: "tuple[Finding, ...]" = ()  # the others of its topic
    is_muted: bool = False  # its reader may not learn what it is about
    is_old: bool = False  # the change under review did not cause it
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
    def mentions(self) -> "tuple[Finding, ...]":
        return self, *self.repeats

    @property
    def source(self) -> Related | None:
        """The line of another file at which its cause can be seen."""
        placed = (each for each in self.related if each.line and not self.is_muted)
        return next(placed, None)

    @property
    def is_wholly_old(self) -> bool:
        return all(mention.is_old for mention in self.mentions)

    @property
    def is_suspect(self) -> bool:
        return bool(self.suspicion)

    @property
    def grade(self) -> str:
        """Its severity, as people are told it."""
        return "suspect" if self.is_suspect else str(self.severity)

    @property
    def other_lines(self) -> list[int]:
        return sorted({repeat.line for repeat in self.repeats} - {self.line})

    @property
    def headline(self) -> str:
        """The message as a list of findings gives it."""
        message = f"suspect: {self.message}" if self.is_suspect else self.message
        return f"{message} (also on {on_lines(self.other_lines)})" if self.other_lines else message

    @property
    def detail(self) -> str:
        return "; ".join(filter(None, (self.evidence, self.hint)))

    @property
    def full_message(self) -> str:
        return "; ".join(filter(None, (self.message, self.detail)))

    def as_doubt(self, is_decision: bool) -> "Finding":
        """Worded for a reader of the page, who does not know what a suspect is."""
        if not self.is_suspect:
            return self
        doubt = "the page may be out of date"
        if is_decision:
            doubt = "this decision is still accepted, but names code that is gone or has changed"
        return self._replace(
            message=f"{doubt}: {self.message}",
            hint="check that it still holds" if is_decision else "",
        )

    def without_details(self) -> "Finding":
        message = "it concerns a withheld page, so the details need `mem lint --all`"
        return self._replace(
            message=message, hint="", evidence="", subject="", repeats=(), is_muted=True
        )

    def without_fixes(self) -> "Finding":
        return self._replace(fix=None, repeats=tuple(map(Finding.without_fixes, self.repeats)))

    @classmethod
    def load(cls, values: list[Any]) -> "Finding":
        """From what JSON has made of one."""
        found = cls(*values)
        fix: Any = found.fix
        if isinstance(fix, list):
            fix = Repoint(*fix) if len(fix) == 1 else Replace(*fix)
        elif fix:
            fix = Tidy(fix)
        return found._replace(
            span=Span(*found.span),
            related=tuple(Related(path, Span(*span), line) for path, span, line in found.related),
            repeats=(),
            commit=found.commit and Commit(*found.commit),
            fix=fix,
            severity=Severity(found.severity),
        )


def naming(*paths: str | None) -> tuple[Related, ...]:
    return tuple(Related(path) for path in paths if path)
