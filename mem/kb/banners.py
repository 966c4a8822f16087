"""Pages that open by saying that they no longer hold."""

import re

from mem.markdown.document import Document

_OVER = r"historical|deprecated|obsolete|superseded|archived|outdated|retired|deleted|removed"
_BANNER = re.compile(
    rf"""^\W*(?:(?:note|warning|caution|important|danger|info|status|category)\W+)*
         (?:{_OVER})\b(?:\W*$|\W*[:.—–-]|\ (?:note|doc|record|context|reference|only|by|as\ of|in))
       | ^!!!\ \w+\ \W*(?:{_OVER})
       | \b(?:this|the)\ (?:page|doc|document|guide|note|pattern|spec|design|file)\ [^.]{{0,60}}
         \b(?:is\ (?:now\ )?(?:{_OVER})|no\ longer\ (?:applies|reflects|describes)|the\ former)
       | \b(?:kept|retained|preserved)\ (?:here\ |only\ )*(?:for|as)\ (?:a\ )?(?:histor|reference)
       | ^\W*(?:已废弃|已归档|历史文档|устарел)""",
    re.IGNORECASE | re.VERBOSE,
)


def is_marked_over(document: Document) -> bool:
    """Whether the page opens by saying that it is no longer current."""
    data = document.frontmatter.data
    if data.get("deprecated") is True or data.get("archived") is True:
        return True
    for block in document.blocks[:4]:
        if block.kind == "heading":
            if block.start > document.blocks[0].start:
                break
            if re.search(rf"(?i)[(\[](?:{_OVER})[)\]]", block.text):
                return True
        elif block.kind == "paragraph" and _BANNER.search(block.text[:400]):
            return True
    return False
