"""The brief that an agent reads before it starts work."""

import re
from collections import Counter
from collections.abc import Callable

from mem.audience.view import View
from mem.base.patterns import regex
from mem.kb.layout import PROJECT
from mem.kb.page import Page
from mem.lint.report import Selection
from mem.markdown.sections import section_text
from mem.markdown.text import unix_lines
from mem.markdown.vocabulary import words
from mem.work.session_page import is_session
from mem.work.sessions import open_ends
from mem.work.tasks import task_list

MAX_CHARACTERS = 8000
_PENDING = regex(r"pending|next|to ?do|open|follow up|blocker|blocked|remaining|notes for")
# `- [ ] retry`, `- **Next:** retry`
_OPEN_END = regex(r"(?i)\s*[-*] (?:\[ \]|\W*(?:pending|todo|next|blocked)\W*:)")
_UNCHECKED = "Not checked yet, as that takes a while here: run `mem lint`."

PathWriter = Callable[[str], str]


def prime(
    view: View, shown: PathWriter = str, without_session: str = "", with_health: bool = True
) -> str:
    """At most `MAX_CHARACTERS`. What a part leaves of its share goes to the index."""
    view.require_pages()
    intro = (
        f"# Project memory ({shown(view.prefix.rstrip('/')) or '.'})\n\n"
        "Before you work: `mem search QUERY`, or `mem search --file PATH`. "
        "When you learn what the code cannot tell: `mem remember TEXT`."
    )[:500]
    before = _part("Project", _project(view), 1500)
    after = [
        _part("Tasks", _tasks(view, shown), 1500, "`mem task list`"),
        _part(
            "Last session",
            open_ends(view, shown=shown, unless=without_session),
            1000,
            "`mem session list`",
        ),
        _part("Left pending", _pending(view, shown), 1200),
        _part("Health", _health(view, shown) if with_health else [_UNCHECKED], 700, "`mem lint`"),
    ]
    room = MAX_CHARACTERS - sum(len(part) + 2 for part in (intro, before, *after)) - 1
    index = _part("Index", _index(view, shown, room - 100), room, "`mem search`")
    return "\n\n".join(filter(None, (intro, before, index, *after)))


def _part(title: str, lines: list[str], size: int, more: str = "the page") -> str:
    text = f"## {title}\n"
    for number, line in enumerate(lines):
        line = line if len(line) <= 300 else f"{line[:299]}…"
        if len(text) + len(line) > size - 60:
            return f"{text}\n… {len(lines) - number:,} more lines: see {more}"
        text += f"\n{line}"
    return text if lines else ""


def _lines(text: str) -> list[str]:
    text = re.sub(r"(?s)<!--.*?(?:-->|\Z)", "", unix_lines(text))
    return [re.sub(r"^#+ (.*)", r"\1:", line) for line in text.split("\n") if line.strip()]


def _project(view: View) -> list[str]:
    page = view.pages.get(view.prefix + PROJECT)
    if page is None:
        return []
    lines = _lines(view.pages.document(page.path).body)
    return lines[1:] if page.headings else lines  # without the title


def _index(view: View, shown: PathWriter, room: int) -> list[str]:
    """Each folder with its count, and as many of its pages as its share has room for."""
    folders: dict[str, list[Page]] = {}
    for page in view.pages.all():
        is_listed = page.role == "page" and page.kind not in ("log", "task") and not page.is_retired
        if is_listed and view.owns(page.path) and view.relative(page.path) != PROJECT:
            top, slash, _ = view.relative(page.path).partition("/")
            folders.setdefault(top if slash else "", []).append(page)
    lines: dict[str, list[str]] = {}
    for done, (folder, pages) in enumerate(sorted(folders.items(), key=lambda pair: len(pair[1]))):
        share = room // (len(folders) - done)
        pages.sort(key=lambda page: (page.is_pinned, page.date), reverse=True)
        own = lines[folder] = [f"{shown(view.prefix + folder) or '.'}/ ({len(pages):,})"]
        for number, page in enumerate(pages):
            name = view.relative(page.path).removeprefix(f"{folder}/")
            about = f": {page.description}" if page.description and share > 200 * len(pages) else ""
            line = f"- {name} — {page.title}{about}"[:200]
            if sum(map(len, own)) + len(own) + len(line) > share - 25:
                own.append(f"- … and {len(pages) - number:,} more")
                break
            own.append(line)
        room -= sum(map(len, own)) + len(own)
    return [line for folder in sorted(lines) for line in lines[folder]]


def _tasks(view: View, shown: PathWriter) -> list[str]:
    tasks = task_list(view)
    claimed = [task for task in tasks if task.status in ("In progress", "Active")]
    ready = [task for task in tasks if task.ready]
    labelled = [(f"Claimed by {task.assignee or 'somebody'}", task) for task in claimed[:5]]
    labelled += [(f"Ready, P{task.priority}", task) for task in ready[:7]]
    lines = [f"- {label}: {task.title} ({shown(task.path)})" for label, task in labelled]
    counts = f"{len(tasks):,} open: {len(claimed):,} claimed, {len(ready):,} ready."
    return [counts, *lines] if tasks else []


def _pending(view: View, shown: PathWriter) -> list[str]:
    """From the last daily log: its sections of open ends, and its unticked boxes."""
    logs = [p for p in view.pages.all() if p.kind == "log" and p.date and not is_session(view, p)]
    if not logs:
        return []
    log = max(logs, key=lambda page: (page.date, page.path))
    document = view.pages.document(log.path)
    headings = (heading for heading in log.headings if _PENDING.match(words(heading.text)))
    sections = (_lines(section_text(document, heading)) for heading in headings)
    marked = filter(_OPEN_END.match, _lines(document.text))
    lines = list(dict.fromkeys([*(line for section in sections for line in section), *marked]))
    return [f"From {shown(log.path)}:", *lines] if lines else []


def _health(view: View, shown: PathWriter) -> list[str]:
    report = view.lint(Selection())
    rules = Counter(finding.rule for finding in report.findings if finding.severity != "info")
    usual = ", ".join(f"{count:,} {rule}" for rule, count in rules.most_common(5))
    errors = [f"- {shown(f.path)}:{f.line}: {f.rule}" for f in report.errors]
    by_rule = [f"By rule: {usual}."] if usual else []
    return [report.summary, *report.notices, *by_rule, *errors[:5]]
