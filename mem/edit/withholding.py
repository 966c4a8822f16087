"""A change never widens who sees a file, unless that is what was asked."""

from collections.abc import Mapping

from mem.base.errors import Refused
from mem.edit.draft import Draft
from mem.edit.fields import set_field
from mem.kb.knowledge_base import KnowledgeBase
from mem.kb.visibility import Visibility


def keep_withheld(draft: Draft, before: KnowledgeBase, moves: Mapping[str, str]) -> None:
    """A page that only its old place withheld now says so itself. `moves` go from old to new."""
    after = draft.kb
    for old, new in moves.items():
        if new in after.pages and _is_widened(before, old, after, new):
            draft.write(new, set_field(draft.text(new), new, "visibility", "private"))
            draft.notes.append(
                f"{new} was withheld by its place, so it now has `visibility: private`; "
                "change that to `public` to publish it"
            )


def refuse_widening(draft: Draft) -> None:
    for path, action in draft.actions().items():
        old = draft.moves.get(path, path)
        if action in ("moved", "revised") and _is_widened(draft.original, old, draft.kb, path):
            hint = f"first make `memory.withhold` cover {path}, or make the change by hand"
            raise Refused("would-publish", f"{old} is withheld, and this would publish it", hint)


def _is_widened(before: KnowledgeBase, old: str, after: KnowledgeBase, new: str) -> bool:
    return after.once(Visibility).of(new) > before.once(Visibility).of(old)
