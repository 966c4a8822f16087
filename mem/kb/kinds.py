"""The kinds of page."""

from mem.markdown.vocabulary import by_word

# The folder that each kind of page lives in.
HOME_FOLDERS = {
    "architecture": "architecture",
    "doc": "docs",
    "convention": "conventions",
    "reference": "references",
    "glossary": "glossary",
    "decision": "decisions",
    "task": "tasks",
    "troubleshooting": "troubleshooting",
    "log": "logs",
    "draft": "drafts",
    "changelog": "changelog",
    "extension": "extensions",
}
FOLDER_KINDS = {folder: kind for kind, folder in HOME_FOLDERS.items()} | by_word(
    {
        "decision": "adr, adrs, decision-records, decision-log, architecture-decisions",
        "task": "todos, todo, tickets, issues, backlog",
        "troubleshooting": "solutions",
        "log": "journal, journals, daily",
        "changelog": "changelogs, changes, releases, release-notes",
        "record": """plans, plan, planning, proposals, rfcs, rfc, brainstorms, roadmap, milestones,
            epics, stories, sprints, research, reports, reviews, audits, analysis, investigations,
            retrospective, retrospectives, retros, postmortems, incidents, meetings, sessions,
            handoffs, history, sources, raw, experiments, spikes, ideas, blog""",
    }
)
FILE_KINDS = by_word({"log": "logs, journal, progress", "changelog": "changes, history"})
RECORD_KINDS = frozenset({"decision", "task", "log", "draft", "changelog", "record"})
ITEM_KINDS = frozenset({"task", "troubleshooting"})
FOLDER_STAGES = by_word(
    {
        "current": "",
        "done": "completed, closed, resolved, finished",
        "archive": "archives, archived, _archive, obsolete, deprecated, attic",
    }
)
