"""What a page says of itself in prose: that it no longer holds, recurs, or is only a list."""

import re

from mem.base.patterns import regex
from mem.kb.statuses import IN_PART, Status
from mem.markdown.document import Document
from mem.markdown.vocabulary import words

_OVER = r"historical|deprecated|obsolete|superseded|archived|outdated|retired|deleted|removed"
_BANNER = regex(
    rf"""^\W*(?:(?:note|warning|caution|important|danger|info|status|category)\W+)*
         (?:{_OVER})\b(?:\W*$|\W*[:.—–-]|\ (?:note|doc|record|context|reference|only|by|as\ of|in))
       | ^!!!\ \w+\ \W*(?:{_OVER})
       | \b(?:this|the)\ (?:page|doc|document|guide|note|pattern|spec|design|file)\ [^.]{{0,60}}
         \b(?:is\ (?:now\ )?(?:{_OVER})|no\ longer\ (?:applies|reflects|describes)|the\ former)
       | \b(?:kept|retained|preserved)\ (?:here\ |only\ )*(?:for|as)\ (?:a\ )?(?:histor|reference)
       | ^\W*(?:已废弃|已归档|历史文档|устарел)""",
    re.IGNORECASE | re.VERBOSE,
)
_RECURS = regex(
    r"""(?P<denial>\b(?:not?|non|never|longer|without|prevent\w*|if|unless|avoid\w*)\W+(?:\w+\W+){0,2})?
        \b(?:recurring(?!\W{1,4}(?:no|false)\b)|recurrent|recurs|(?:may|can|will)\ recur|
           keeps\ (?:coming\ back|happening)|still\ useful|occurrences\W*$|resolution\ notes)""",
    re.MULTILINE | re.VERBOSE,
)
_BACKLOGS = ("backlog", "product backlog", "icebox", "roadmap")
# Without a status, each of these holds many tasks too.
_LISTS = "tasks, current, current tasks, todo, todos, bugs, refactoring, tech debt, technical debt"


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
        elif block.kind == "paragraph" and (banner := _BANNER.search(block.text[:400])):
            sentence = re.split(r"(?<=[.!])\s", block.text[banner.start() : 400])[0]
            if not (re.search(r"(?i)super[sc]eded", sentence) and IN_PART.search(sentence)):
                return True
    return False


def says_it_recurs(document: Document) -> bool:
    """Whether a troubleshooting page calls itself a runbook for a fault that comes back."""
    return any(not found["denial"] for found in _RECURS.finditer(document.lowered))


def is_list_of_tasks(name: str, status: Status) -> bool:
    """Whether a page among the tasks, with that file name, is a backlog and not itself a task."""
    return words(name) in _BACKLOGS or (words(name) in _LISTS.split(", ") and not status.text)
