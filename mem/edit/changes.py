"""The ways in which front ends change files: plan under the lock, check, then apply."""

import contextlib
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from mem.audience.view import unquoted
from mem.base.errors import MemError, Refused
from mem.base.git import Repository
from mem.base.trees import Tree
from mem.edit.draft import Draft
from mem.edit.file_draft import FileDraft
from mem.edit.following import follow_all
from mem.edit.transaction import apply, locked
from mem.edit.withholding import refuse_widening
from mem.kb.knowledge_base import KnowledgeBase
from mem.kb.layout import INDEX
from mem.lint.engine import lint
from mem.lint.finding import Finding
from mem.lint.report import Selection

LARGE_MOVE = 10  # pages


class Outcome(NamedTuple):
    path: str
    draft: Draft

    @property
    def action(self) -> str:
        action = self.draft.actions().get(self.path)
        if action in ("created", None) and self.draft.original.is_proposal(self.path):
            return "proposed"
        if action:
            return action
        if self.draft.moves:
            return "moved"
        return "revised" if self.draft.edits() else "unchanged"


def change(
    kb: KnowledgeBase,
    plan: Callable[[Draft], str | Outcome],
    *,
    dry_run: bool = False,
    is_import: bool = False,
    is_linted: bool = True,
    confirm: Callable[[str], bool] = lambda question: False,
) -> Outcome:
    """Under the write lock, let `plan` draft a change and name its page; check it; apply it."""
    with locked(kb.tree, dry_run=dry_run) as notes:
        draft = Draft(kb.reopened())
        draft.notes += notes
        planned = plan(draft)
        outcome = planned if isinstance(planned, Outcome) else Outcome(planned, draft)
        follow_all(outcome.draft)
        if not is_import:  # a record may say that it is no longer private
            refuse_widening(outcome.draft)
        if is_linted:  # a change that holds nobody's own text can do without
            keep_lint_passing(outcome.draft, insist=not is_import)
        if not dry_run:
            _confirm_large_move(outcome.draft, confirm)
            apply(outcome.draft, kb.tree)
    return outcome


@contextlib.contextmanager
def changing_files(tree: Tree, limit: Path, *, dry_run: bool = False) -> Iterator[FileDraft]:
    """For a change that needs no knowledge base. The draft is applied when the block ends.

    `limit` may lie above the tree's root: outside git, `AGENTS.md` is beside the tree.
    """
    root = tree.root if limit.is_relative_to(tree.root) else limit
    with locked(tree, dry_run=dry_run) as notes:
        draft = FileDraft(Tree(root, tree.repository), limit)
        draft.notes += notes
        yield draft
        if not dry_run:
            apply(draft, tree)


def future_tree(folder: Path) -> Tree:
    """The tree of a knowledge base in `folder`, which need not exist yet."""
    nearest = next(path for path in (folder, *folder.parents) if path.is_dir())
    repository = Repository.containing(nearest)
    return Tree(repository.root if repository else folder, repository)


def start_kb(folder: Path) -> KnowledgeBase:
    """Make the least that counts as a knowledge base: an index."""
    root = folder.resolve()
    try:
        with changing_files(future_tree(root), root) as draft:
            index = draft.path_of(root / INDEX)
            if not draft.exists(index):  # another process may have been first
                draft.write(index, "# Index\n")
    except (OSError, Refused) as error:
        cause = error.strerror if isinstance(error, OSError) else error.message
        message = f"cannot start a knowledge base in {folder}: {cause}"
        raise MemError("no-kb", message, "name another folder in MEM_GLOBAL_KB") from None
    return KnowledgeBase.open(root)


def _confirm_large_move(draft: Draft, confirm: Callable[[str], bool]) -> None:
    moved = sum(path in draft.original.pages for path in draft.moves.values())
    asks = moved > LARGE_MOVE and draft.original.config["ask_before_large_reorganization"]
    if asks and not confirm(f"Move {moved:,} pages?"):
        hint = "see the change with --dry-run, and confirm it with --yes; nothing was changed"
        raise Refused("needs-confirmation", f"this would move {moved:,} pages", hint)


def keep_lint_passing(draft: Draft, insist: bool = True) -> None:
    """Refuse a change that makes lint fail. Where it fails already, only say what is added."""
    if not draft.actions() or not (after := _errors(draft.kb)):
        return
    before = _errors(draft.original)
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


def _errors(kb: KnowledgeBase) -> list[Finding]:
    return unquoted(kb, lint(kb, Selection(errors_only=True))).errors if kb.pages else []
