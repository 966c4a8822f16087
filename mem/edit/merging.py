"""Mends what a merge or a rebase did to `mem`'s own bookkeeping."""

from collections.abc import Container

from mem.bookkeeping import leftovers, settling, stamps
from mem.edit.draft import Draft
from mem.markdown.text import splice


def settle_conflicts(draft: Draft, path: str) -> None:
    """Git's markers, and what it repeated where it kept both sides' lines."""
    kb = draft.kb
    if not kb.pages.read(path).has_conflict:
        whole = stamps.with_each_key_once(draft.text(path)) or settling.as_one(kb, path)
        _rewrite(draft, path, whole)
        return
    _rewrite(draft, path, settling.settled(kb, path))
    if draft.kb.pages.read(path).has_conflict:
        draft.notes.append(f"settled the bookkeeping in {path}; the rest of its conflict is yours")
    else:
        draft.notes.append(f"settled the conflict in {path}; `git add` it")


def reunite(draft: Draft, path: str) -> None:
    for _, home, text in [each for each in settling.astray(draft.kb) if each.path == path]:
        if text is None:  # its links, and those to it, were written for its home
            draft.rename({path: home})
            note = f"{home} is back from {path}, where git had put it with its neighbours"
        else:
            _rewrite(draft, home, text)
            draft.delete(path)
            note = f"{path} had been moved, so its changes are now in {home}"
        draft.notes.append(f"{note}; `git add` both")


def untangle(draft: Draft, path: str, starts: Container[int] | None = None) -> None:
    """The page's leftovers, or those of them at these offsets."""
    kb = draft.kb
    found = kb.once(leftovers.leftovers).get(path, []) if kb.is_mem else []
    chosen = [leftover for leftover, part in found if starts is None or part.start in starts]
    if chosen:
        draft.write(path, leftovers.mended(kb, path, chosen))


def _rewrite(draft: Draft, path: str, new: str | None) -> None:
    """In the page's own line ends."""
    if new is not None:
        old = draft.text(path)
        draft.write(path, splice(old, 0, len(old), new))
