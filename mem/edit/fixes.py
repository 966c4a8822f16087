"""Applies the fixes that findings carry."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from mem.base.errors import Refused
from mem.edit import following, indexes, learnings, merging
from mem.edit.draft import Draft
from mem.edit.lifecycle import settle
from mem.edit.moving import stage_path
from mem.edit.relinking import respell
from mem.kb.knowledge_base import KnowledgeBase
from mem.kb.target import Target
from mem.lint.engine import lint
from mem.lint.finding import Finding, Replace, Repoint, Tidy
from mem.lint.report import Selection
from mem.markdown.text import spliced

_ROUNDS = 12  # one fix can uncover the next
# What a merge left is mended first, and in this order: until then, other findings may mislead.
# Each is given a page, and the offsets of its findings.
_AFTER_MERGE: dict[Tidy, Callable[[Draft, str, set[int]], None]] = {
    Tidy.SETTLE: lambda draft, path, _: merging.settle_conflicts(draft, path),
    Tidy.REUNITE: lambda draft, path, _: merging.reunite(draft, path),
    Tidy.UNTANGLE: merging.untangle,
    Tidy.RECITE: learnings.recite,
    Tidy.RENUMBER: lambda draft, path, _: learnings.renumber(draft, path),
}
# A link that works again may only then show these.
_UNCOVERED = ("outdated-index-line", "merge-leftover", "wrong-citation", "cites-superseded")


def fix(draft: Draft, selection: Selection, unsafe: bool) -> Draft:
    """Returns the draft with every fix that leaves its page no worse."""
    declined: set[str] = set()
    findings = lint(draft.kb, selection).findings
    for _ in range(_ROUNDS):
        mentions = (mention for finding in findings for mention in finding.mentions)
        offered = (finding for finding in mentions if finding.fix and finding.path not in declined)
        fixable = [f for f in offered if (f.is_fixable or unsafe) and not _waits(f, draft.kb)]
        trial, reworded = _after_merge(draft, fixable, declined), set[str]()
        if _is_same(trial, draft):
            declined |= _apply(trial, [f for f in fixable if f.fix not in _AFTER_MERGE])
            reworded = {f.path for f in fixable if isinstance(f.fix, Replace | Repoint)}
        if _is_same(trial, draft):
            return trial
        selection = selection.following(trial.moves)
        left = lint(trial.kb, selection).findings
        gained = _tally(left, trial) - _tally(findings, draft)
        # A path's new name may show that the sentence is wrong in other ways; a person should look.
        if worse := reworded & {path for path, rule in gained if rule not in _UNCOVERED}:
            declined |= worse
        else:
            draft, findings = trial, left
    return draft


def _is_same(one: Draft, other: Draft) -> bool:
    return (one.edits(), one.moves) == (other.edits(), other.moves)


def _waits(finding: Finding, kb: KnowledgeBase) -> bool:
    """A page in conflict says two things, so nothing else is done by what it says."""
    page = kb.pages.get(finding.path)
    return page is not None and page.has_conflict and finding.fix is not Tidy.SETTLE


def _tally(findings: list[Finding], draft: Draft) -> Counter[tuple[str, str]]:
    faults = (f for f in findings if f.rule != "changed-code")  # which only asks for a reading
    return Counter((draft.moves.get(f.path, f.path), f.rule) for f in faults)


def _after_merge(draft: Draft, findings: list[Finding], declined: set[str]) -> Draft:
    """A copy with the first kind of these fixes that changes anything. Adds to `declined`."""
    trial = draft.copy()
    for kind, mend in _AFTER_MERGE.items():
        for path, starts in _starts(findings, kind).items():
            attempt = trial.copy()  # a number and its citations change together, or not at all
            try:
                mend(attempt, path, starts)
                trial = attempt
            except Refused as error:
                trial.notes.append(error.message)
                declined.add(path)
        if not _is_same(trial, draft):
            break
    return trial


def _starts(findings: list[Finding], kind: Tidy) -> dict[str, set[int]]:
    starts = defaultdict(set)
    for finding in findings:
        if finding.fix is kind:
            starts[finding.path].add(finding.span.start)
    return starts


def _apply(draft: Draft, findings: list[Finding]) -> set[str]:
    """Returns the pages that could not be fixed, each with a note."""
    by_fix: dict[Tidy, list[str]] = defaultdict(list)
    replacements: dict[str, list[Replace]] = defaultdict(list)
    dead, behind = _starts(findings, Tidy.DROP_ENTRY), _starts(findings, Tidy.FOLLOW)
    for finding in findings:
        if isinstance(finding.fix, Replace):
            replacements[finding.path].append(finding.fix)
        elif isinstance(finding.fix, Repoint):
            if indexes.was_unlisted(draft, finding.path, finding.span.start, finding.fix.path):
                dead[finding.path].add(finding.span.start)
            else:
                replacements[finding.path].append(_repointed(draft.kb, finding, finding.fix.path))
        elif finding.fix:
            by_fix[finding.fix].append(finding.path)
    failed: set[str] = set()
    before = draft.kb  # after each write, that would be built anew from all the changed pages
    paths = dict.fromkeys([*replacements, *dead, *behind, *by_fix[Tidy.DROP_DOUBLES]])
    # Each of these changes the positions of the page's entries, so the others wait a round.
    for path, splices in replacements.items():
        with _noting_refusal(draft, path, failed):
            draft.write(path, spliced(draft.text(path), (each[:3] for each in splices)))
    for path in (path for path in paths if path not in replacements):
        with _noting_refusal(draft, path, failed):
            if path in dead:
                indexes.drop_dead(draft, path, only=dead[path])
            elif path in behind:
                following.catch_up(draft, path, behind[path])
    for path in paths:
        if before.pages.read(path).role == "index" and path not in failed:
            with _noting_refusal(draft, path, failed):
                indexes.drop_doubles(draft, path)
    for path in set(by_fix[Tidy.REWORD]):
        indexes.reword_withheld(draft, path)
    if by_fix[Tidy.REBUILD]:
        indexes.refresh(draft)
    if by_fix[Tidy.LIST] or by_fix[Tidy.SHORTEN]:
        indexes.file(draft, by_fix[Tidy.LIST])
    if movable := [path for path in by_fix[Tidy.MOVE] if _can_move(draft, path)]:
        settle(draft, movable)
    return failed | set(by_fix[Tidy.MOVE]).difference(movable)


@contextmanager
def _noting_refusal(draft: Draft, path: str, failed: set[str]) -> Iterator[None]:
    try:
        yield
    except Refused as error:
        draft.notes.append(error.message)
        failed.add(path)


def _repointed(kb: KnowledgeBase, finding: Finding, path: str) -> Replace:
    link = next(link for link in kb.pages.read(finding.path).links if link.span == finding.span)
    text = kb.pages.text(finding.path)
    return Replace(*link.span, respell(kb, text, link, finding.path, Target("found", path)))


def _can_move(draft: Draft, path: str) -> bool:
    page = draft.kb.pages[path]
    new = stage_path(draft.kb, page, "done" if page.status.state == "closed" else "current")
    if draft.exists(new):
        cause = f"{new} already exists"
    elif draft.tree.lacking:
        cause = "git lacks pages outside the sparse checkout, which may link to it"
    else:
        return True
    draft.notes.append(f"{path} stays where it is: {cause}")
    return False
