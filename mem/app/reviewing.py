"""What needs judgement, and recording that a suspect was judged."""

from collections.abc import Sequence

from mem.app.caller import Caller
from mem.app.opening import Rooted, note_unknowns, open_view, view_of
from mem.app.writing import Author, writes
from mem.base.errors import Refused
from mem.work import review as reviews
from mem.work import suspects
from mem.work.review.items import Section
from mem.work.review.markdown import as_markdown as as_markdown


def review(caller: Caller, limit: int, since: str = "") -> Rooted[list[Section]]:
    """With `since`, only what the change after that revision bears on."""
    kb = open_view(caller, in_full=True)
    command = caller.command("review") + (" --all" if caller.withheld_too else "")
    request = reviews.Request(limit, caller.today, review=command, verify=caller.command("verify"))
    found = reviews.of_change(kb, request, since) if since else reviews.of_everything(kb, request)
    note_unknowns(caller, kb)
    return Rooted(kb.tree.root, found)


@writes(in_full=True)
def dismiss(by: Author, ids: Sequence[str]) -> str:
    kb = by.draft.kb
    kb.require_pages()
    # A proposal can hold only changes to pages, so this cannot wait in the inbox.
    if by.caller.is_agent and kb.config["memory.review"] in ("risky", "all"):
        message = "`memory.review` is on, so only a person can dismiss a suspect"
        raise Refused("needs-review", message, "ask one to run `mem review --dismiss ID`")
    return suspects.dismiss(by.draft, view_of(by.caller, kb), ids, by.today)
