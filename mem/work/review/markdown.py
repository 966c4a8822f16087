"""A review as Markdown, for a job summary or a comment on a pull request."""

from mem.base.wording import counted
from mem.lint.markdown_report import inert
from mem.markdown.quoting import code, fenced
from mem.work.review.items import Item, Section

# GitHub takes 65,536 characters in a comment, which lint's report may share.
_MOST_BYTES = 30_000


def as_markdown(sections: list[Section], nothing: str) -> str:
    """`nothing` is what to say of an empty review."""
    parts: list[str] = []
    room = _MOST_BYTES
    for section in (each for each in sections if each.items or each.withheld):
        parts += f"### {section.title}", inert(section.advice)
        omitted = section.omitted
        for text in map(_item, section.items):
            room -= len(text.encode(errors="replace"))
            if room >= 0:
                parts.append(text)
            else:
                omitted += 1
        if omitted:
            parts.append(f"Left out: {omitted:,} more.")
        if section.withheld:
            parts.append(f"Not shown: {counted(section.withheld, 'item')} about withheld pages.")
    return "\n\n".join(["## mem review", *(parts or [nothing])])


def _item(item: Item) -> str:
    head = inert(item.headline)
    if item.paths:
        head = f"{code(item.place())}: {head}"
    details = [f"> {inert(item.quote)}"] if item.quote else []
    if item.suspect:
        details.append(inert(f"Git: {item.suspect.evidence}. Doubt: {item.suspect.doubt}."))
    if item.diff:
        details.append(fenced("\n".join(item.diff.splitlines()), "diff"))
    if item.command:
        details.append(f"If the page is right: {code(item.command)}")
    return "\n\n".join([f"- {head}", *details]).replace("\n", "\n  ").replace("\n  \n", "\n\n")
