"""Records in a page that somebody checked it against the code."""

from datetime import date

from mem.drift.claims import Claims
from mem.drift.evidence import Evidence
from mem.edit.draft import Draft
from mem.edit.fields import remove_field, set_field
from mem.kb.distill import body_mark
from mem.kb.page import Page
from mem.markdown.parser import parse


def mark_verified(draft: Draft, pages: list[Page], today: date) -> str:
    """The stamp holds digests of the code, not a commit, so it outlives squash and rebase."""
    evidence, claims = draft.kb.once(Evidence), draft.kb.once(Claims)
    for page in pages:
        text = set_field(draft.text(page.path), page.path, "verified", today.isoformat())
        if evidence.history and (marks := evidence.bodies.stamp(page, claims.of(page))):
            stamp = " ".join([body_mark(parse(text)), *marks])
            text = set_field(text, page.path, "verified_code", stamp)
        elif evidence.history:
            text = remove_field(text, page.path, "verified_code")
        draft.write(page.path, text)
    return pages[0].path
