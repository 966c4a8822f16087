"""Makes the index lines that `mem` wrote follow their pages. A person's line is never touched."""

from collections.abc import Container, Mapping

from mem.bookkeeping.index_lines import Line, Opening, listed_pages, opening_of, shape_of
from mem.bookkeeping.lags import Lag, lagging
from mem.edit import markup
from mem.edit.draft import Draft
from mem.edit.index_page import wording
from mem.kb.knowledge_base import KnowledgeBase
from mem.kb.page import Page
from mem.kb.visibility import Visibility
from mem.markdown import quoting
from mem.markdown.text import Splice, spliced


def catch_up(draft: Draft, index: str, starts: Container[int] | None = None) -> None:
    """The lines that have fallen behind, or those of them at these offsets."""
    kb, splices = draft.kb_for(index), list[Splice]()
    for (_, line, page), lag in lagging(kb, kb.pages[index]):
        if lag.is_own and (starts is None or line.start in starts):
            splices += _reworded(kb, line, page, is_described=lag is not Lag.RETITLED)
    draft.relist(index, spliced(draft.text(index), splices))


def follow(before: KnowledgeBase, draft: Draft, paths: Mapping[str, str]) -> None:
    """After these pages were changed. Each path comes with the one that it had `before`."""
    kb = draft.kb
    pairs = ((kb.pages.get(new), before.pages.get(old)) for new, old in paths.items())
    changed = {n.path: o for n, o in pairs if n and o and opening_of(n) != opening_of(o)}
    if not changed or kb.once(Visibility).broken or before.once(Visibility).broken:
        return
    for index in (page for page in kb.pages.all() if page.role == "index"):
        lags = {listed.line: lag for listed, lag in lagging(kb, index, only=changed)}
        splices: list[Splice] = []
        for _, line, page in listed_pages(kb, index):
            if page.path not in changed or page.has_conflict or changed[page.path].has_conflict:
                continue
            # The version that this change replaces may never have been committed.
            old = Opening(*wording(before, changed[page.path]))
            if line.comes_from(old):
                splices += _reworded(kb, line, page, is_described=line.says(old))
            elif line in lags and lags[line].is_own:
                splices += _reworded(kb, line, page, is_described=lags[line] is not Lag.RETITLED)
        if splices:
            draft.relist(index.path, spliced(draft.text(index.path), splices))


def follow_all(draft: Draft) -> None:
    """After any change."""
    revised = (edit.path for edit in draft.edits() if edit.action == "revised")
    follow(draft.original, draft, {path: path for path in revised} | draft.moves)


def _reworded(kb: KnowledgeBase, line: Line, page: Page, is_described: bool) -> list[Splice]:
    """The link itself stays as it is typed."""
    found = shape_of(line.text)
    assert found
    title, description = wording(kb, page)
    if found["alias"] is None:
        new = {"label": quoting.plain(title)}
    else:
        new = {"alias": markup.alias(title) or found["alias"]}
    if is_described and found["rest"] is not None:
        new["rest"] = _description(quoting.plain(description), is_row=line.text.lstrip()[0] == "|")
    return [
        (line.start + found.start(group), line.start + found.end(group), text)
        for group, text in new.items()
    ]


def _description(text: str, is_row: bool) -> str:
    if is_row:
        return f" {text} "
    return f": {text}" if text else ""
