"""Applies the fixes that findings carry."""

from collections import Counter, defaultdict

from mem.base.errors import Refused
from mem.edit import indexes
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

_ROUNDS = 5  # one fix can uncover the next


def fix(draft: Draft, selection: Selection, unsafe: bool) -> Draft:
    """Returns the draft with every fix that leaves its page no worse."""
    declined: set[str] = set()
    findings = lint(draft.kb, selection).findings
    for _ in range(_ROUNDS):
        mentions = (mention for finding in findings for mention in finding.mentions)
        offered = (finding for finding in mentions if finding.fix and finding.path not in declined)
        fixable = [finding for finding in offered if finding.is_fixable or unsafe]
        trial = draft.copy()
        declined |= _apply(trial, fixable)
        if (trial.edits(), trial.moves) == (draft.edits(), draft.moves):
            return trial
        selection = selection.following(trial.moves)
        left = lint(trial.kb, selection).findings
        gained = _tally(left, trial) - _tally(findings, draft)
        # A path's new name may show that the sentence is wrong in other ways; a person should look.
        worse = {f.path for f in fixable if isinstance(f.fix, Replace | Repoint)}
        worse &= {path for path, _ in gained}
        if worse:
            declined |= worse
        else:
            draft, findings = trial, left
    return draft


def _tally(findings: list[Finding], draft: Draft) -> Counter[tuple[str, str]]:
    faults = (f for f in findings if f.rule != "changed-code")  # which only asks for a reading
    return Counter((draft.moves.get(f.path, f.path), f.rule) for f in faults)


def _apply(draft: Draft, findings: list[Finding]) -> set[str]:
    """Returns the pages that could not be fixed, each with a note."""
    by_fix: dict[Tidy, list[str]] = defaultdict(list)
    replacements: dict[str, list[Replace]] = defaultdict(list)
    dead: dict[str, list[int]] = defaultdict(list)
    for finding in findings:
        if isinstance(finding.fix, Replace):
            replacements[finding.path].append(finding.fix)
        elif isinstance(finding.fix, Repoint):
            replacements[finding.path].append(_repointed(draft.kb, finding, finding.fix.path))
        elif finding.fix is Tidy.DROP_ENTRY:
            dead[finding.path].append(finding.span.start)
        elif finding.fix:
            by_fix[finding.fix].append(finding.path)
    failed = set()
    for path in (*replacements, *dead):
        try:
            if path in replacements:  # its entries' positions then change, so they wait a round
                splices = (each[:3] for each in replacements[path])
                draft.write(path, spliced(draft.text(path), splices))
            else:
                indexes.drop_dead(draft, path, only=dead[path])
            if draft.kb.pages.read(path).role == "index":
                indexes.drop_doubles(draft, path)
        except Refused as error:
            draft.notes.append(error.message)
            failed.add(path)
    for path in set(by_fix[Tidy.REWORD]):
        indexes.reword_withheld(draft, path)
    if by_fix[Tidy.REBUILD]:
        indexes.refresh(draft)
    if by_fix[Tidy.LIST] or by_fix[Tidy.SHORTEN]:
        indexes.file(draft, by_fix[Tidy.LIST])
    if movable := [path for path in by_fix[Tidy.MOVE] if _can_move(draft, path)]:
        settle(draft, movable)
    return failed | set(by_fix[Tidy.MOVE]).difference(movable)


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
