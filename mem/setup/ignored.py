"""Files that set-up writes, and that no other clone would get."""

from collections.abc import Iterable

from mem.base.wording import listed
from mem.edit.file_draft import FileDraft


def ignored(draft: FileDraft, paths: Iterable[str]) -> set[str]:
    tree = draft.tree
    if tree.repository is None:
        return set()
    untracked = set(paths).difference(tree.tracked_paths)
    # Only git's status knows of personal excludes, and only for files that exist.
    return tree.repository.ignored(untracked) | untracked.intersection(tree.status.ignored)


def note_ignored(draft: FileDraft) -> None:
    written = [edit.path for edit in draft.edits() if edit.action != "deleted"]
    if hidden := ignored(draft, written):
        draft.notes.append(
            f"a .gitignore rule hides {listed(sorted(hidden))} from git; if that is not meant, "
            "find the rule with `git check-ignore -v FILE` and narrow it (`/logs/` for `logs/`)"
        )
