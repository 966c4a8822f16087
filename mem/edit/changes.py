"""The one way in which front ends open a knowledge base, and change it."""

from collections import Counter
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from mem.base.errors import Refused
from mem.base.state import state_folder
from mem.kb.knowledge_base import KnowledgeBase

if TYPE_CHECKING:
    from mem.edit.draft import Draft

LARGE_MOVE = 10  # pages


class Outcome(NamedTuple):
    path: str
    draft: "Draft"

    @property
    def action(self) -> str:
        action = self.draft.actions().get(self.path)
        if action == "created" and self.draft.original.is_proposal(self.path):
            return "proposed"
        return action or (
            "moved" if self.draft.moves else "revised" if self.draft.edits() else "unchanged"
        )

    def as_json(self) -> dict[str, object]:
        changed = sorted({*self.draft.actions(), *self.draft.moves.values()})
        return {"path": self.path, "action": self.action, "changed": changed}


def settled(opener: Callable[[], KnowledgeBase], tell: Callable[[str], None]) -> KnowledgeBase:
    """Open a knowledge base for reading, never in the middle of a change."""
    kb = opener()
    if not (state_folder(kb.tree) / "journal.json").exists():
        return kb
    from mem.edit.transaction import locked

    with locked(kb.tree) as notes:
        for note in notes:
            tell(note)
        return opener()


def change(
    kb: KnowledgeBase,
    plan: Callable[["Draft"], str | Outcome],
    *,
    dry_run: bool = False,
    may_fail_lint: bool = False,
    is_linted: bool = True,
    confirm: Callable[[str], bool] = lambda question: False,
) -> Outcome:
    """Under the write lock, let `plan` draft a change and name its page; check it; apply it."""
    from mem.edit.draft import Draft
    from mem.edit.transaction import apply, locked

    with locked(kb.tree) as notes:
        draft = Draft(kb.reopened())
        draft.notes += notes
        planned = plan(draft)
        outcome = planned if isinstance(planned, Outcome) else Outcome(planned, draft)
        if is_linted:  # a change that holds nobody's own text can do without
            keep_lint_passing(outcome.draft, insist=not may_fail_lint)
        if not dry_run:
            _confirm_large_move(outcome.draft, confirm)
            apply(outcome.draft)
    return outcome


def _confirm_large_move(draft: "Draft", confirm: Callable[[str], bool]) -> None:
    moved = sum(path in draft.original.pages for path in draft.moves.values())
    asks = moved > LARGE_MOVE and draft.original.config["ask_before_large_reorganization"]
    if asks and not confirm(f"Move {moved:,} pages?"):
        hint = "see the change with --dry-run, and confirm it with --yes; nothing was changed"
        raise Refused("needs-confirmation", f"this would move {moved:,} pages", hint)


def keep_lint_passing(draft: "Draft", insist: bool = True) -> None:
    """Refuse a change that makes lint fail. Where it fails already, only say what is added."""
    from mem.lint.engine import errors

    if not draft.actions() or not (after := errors(draft.kb)):
        return
    before = errors(draft.original)
    known = Counter((finding.path, finding.rule) for finding in before)
    added = []
    for finding in after:
        key = draft.moves.get(finding.path, finding.path), finding.rule
        known[key] -= 1
        if known[key] < 0:
            added.append(f"{finding.path}:{finding.line}: {finding.rule}: {finding.message}")
    if added and not before and insist:
        hint = "\n  ".join([*added[:5], "nothing was changed"])
        raise Refused("fails-lint", "the change would make `mem lint` fail", hint)
    draft.notes += [f"new lint error at {each}" for each in added[:5]]
