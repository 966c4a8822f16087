"""The kinds of page: where each lives, what it is called, and how it starts."""

from typing import NamedTuple

from mem.markdown.vocabulary import by_word


class Kind(NamedTuple):
    name: str
    folder: str  # its home in the MEM layout
    other_folders: str = ""  # names that count too, with spaces between them
    other_names: str = ""  # likewise, what people may type for it
    is_record: bool = False  # it tells what happened, not how things are
    is_item: bool = False  # it is opened and closed
    is_dated: bool = False  # a new page's name starts with the day
    first_status: str = ""
    text_section: str = ""  # where `mem remember` puts its text
    can_be_new: bool = True  # by `mem new`


_KINDS = (
    Kind(
        "decision",
        "decisions",
        other_folders="decision adr adrs decision-records decision-log architecture-decisions",
        other_names="adr",
        is_record=True,
        is_dated=True,
        first_status="Accepted",
        text_section="Decision",
    ),
    Kind(
        "task",
        "tasks",
        other_folders="task todos todo tickets issues backlog",
        is_record=True,
        is_item=True,
        is_dated=True,
        first_status="Open",
    ),
    Kind(
        "troubleshooting",
        "troubleshooting",
        other_folders="solutions",
        other_names="trouble",
        is_item=True,
        is_dated=True,
        first_status="Open",
        text_section="Context",
    ),
    Kind("architecture", "architecture", text_section="Overview"),
    Kind("doc", "docs", other_names="note"),
    Kind("convention", "conventions", text_section="Rule"),
    Kind("reference", "references"),
    Kind("glossary", "glossary", other_names="term"),
    Kind(
        "changelog",
        "changelog",
        other_folders="changelogs changelog.d changes releases release-notes",
        is_record=True,
        is_dated=True,
    ),
    Kind("draft", "drafts", is_record=True, is_dated=True),
    Kind(
        "log", "logs", other_folders="log journal journals daily", is_record=True, can_be_new=False
    ),
    Kind("extension", "extensions", can_be_new=False),
    Kind(
        "record",
        "record",
        other_folders="""plans plan planning proposals rfcs rfc brainstorms roadmap milestones epics
            stories sprints research reports reviews audits analysis investigations retrospective
            retrospectives retros postmortems incidents meetings sessions handoffs history sources
            raw experiments spikes ideas blog""",
        is_record=True,
        can_be_new=False,
    ),
)
KINDS = {kind.name: kind for kind in _KINDS}
FOLDER_KINDS = {
    folder: kind.name for kind in _KINDS for folder in (kind.folder, *kind.other_folders.split())
}
FILE_KINDS = by_word({"log": "logs, journal, progress", "changelog": "changes, history"})
FOLDER_STAGES = by_word(
    {
        "current": "",
        "done": "completed, closed, resolved, finished",
        "archive": "archives, archived, _archive, obsolete, deprecated, attic",
    }
)

# Every word that a command takes for a kind. Learnings are the items of a reference page.
KIND_WORDS = {word: kind.name for kind in _KINDS for word in (kind.name, *kind.other_names.split())}
KIND_WORDS["learning"] = "reference"
