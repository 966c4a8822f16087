"""The brief that an agent reads before it starts work."""

import re
from collections import Counter
from collections.abc import Callable

from mem.audience.redaction import blanked, readable
from mem.base.secrets import mask
from mem.kb.knowledge_base import KnowledgeBase
from mem.kb.layout import PROJECT
from mem.kb.page import Page
from mem.lint.context import Context
from mem.lint.engine import Selection, lint
from mem.lint.formats import summary_line
from mem.markdown.vocabulary import words
from mem.work.session_page import is_session
from mem.work.sessions import open_ends
from mem.work.tasks import task_list

MAX_CHARACTERS = 8000
_PENDING = re.compile(r"pending|next|to ?do|open|follow up|blocker|blocked|remaining|notes for")

Shown = Callable[[str], str]


def prime(kb: KnowledgeBase, shown: Shown = str) -> str:
    """At most `MAX_CHARACTERS`. What a part leaves of its share goes to the index."""
    kb.require_pages()
    served = [page for page in kb.pages.all() if kb.is_served(page)]
    intro = (
        f"# Project memory ({shown(kb.prefix.rstrip('/')) or '.'})\n\n"
        "Before you work: `mem search QUERY`, or `mem search --file PATH`. "
        "When you learn what the code cannot tell: `mem remember TEXT`."
    )[:500]
    before = _part("Project", _project(kb), 1500)
    after = [
        _part("Tasks", _tasks(kb, shown), 1500, "`mem task list`"),
        _part("Last session", open_ends(kb, shown=shown), 1000, "`mem session list`"),
        _part("Left pending", _pending(kb, served, shown), 1200),
        _part("Health", _health(kb, {page.path for page in served}, shown), 700, "`mem lint`"),
    ]
    room = MAX_CHARACTERS - sum(len(part) + 2 for part in (intro, before, *after)) - 1
    index = _part("Index", _index(kb, served, shown, room - 100), room, "`mem search`")
    return "\n\n".join(filter(None, (intro, before, index, *after)))


def _part(title: str, lines: list[str], size: int, more: str = "the page") -> str:
    text = f"## {title}\n"
    for number, line in enumerate(lines):
        line = line if len(line) <= 300 else f"{line[:299]}…"
        if len(text) + len(line) > size - 60:
            return f"{text}\n… {len(lines) - number:,} more lines: see {more}"
        text += f"\n{line}"
    return text if lines else ""


def _lines(kb: KnowledgeBase, page: Page, start: int, end: int | None = None) -> list[str]:
    text = re.sub(r"(?s)<!--.*?(?:-->|\Z)", "", readable(blanked(kb, page)[start:end]))
    return [re.sub(r"^#+ (.*)", r"\1:", line) for line in text.split("\n") if line.strip()]


def _project(kb: KnowledgeBase) -> list[str]:
    page = kb.pages.get(kb.prefix + PROJECT)
    if page is None or not kb.is_served(page):
        return []
    return _lines(kb, page, kb.pages.document(page.path).frontmatter.end)[bool(page.headings) :]


def _index(kb: KnowledgeBase, served: list[Page], shown: Shown, room: int) -> list[str]:
    """Each folder with its count, and as many of its pages as its share has room for."""
    folders: dict[str, list[Page]] = {}
    for page in served:
        is_listed = page.role == "page" and page.kind not in ("log", "task") and not page.is_retired
        if is_listed and kb.relative(page.path) != PROJECT:
            top, slash, _ = kb.relative(page.path).partition("/")
            folders.setdefault(top if slash else "", []).append(page)
    lines: dict[str, list[str]] = {}
    for done, (folder, pages) in enumerate(sorted(folders.items(), key=lambda pair: len(pair[1]))):
        share = room // (len(folders) - done)
        pages.sort(key=lambda page: (page.visibility == "ai-pinned", page.date), reverse=True)
        own = lines[folder] = [f"{shown(kb.prefix + folder) or '.'}/ ({len(pages):,})"]
        for number, page in enumerate(pages):
            name = kb.relative(page.path).removeprefix(f"{folder}/")
            about = f": {page.description}" if page.description and share > 200 * len(pages) else ""
            line = mask(f"- {name} — {page.title}{about if _links_freely(kb, page) else ''}")[:200]
            if sum(map(len, own)) + len(own) + len(line) > share - 25:
                own.append(f"- … and {len(pages) - number:,} more")
                break
            own.append(line)
        room -= sum(map(len, own)) + len(own)
    return [line for folder in sorted(lines) for line in lines[folder]]


def _links_freely(kb: KnowledgeBase, page: Page) -> bool:
    """A description may be the page's first sentence, and that may name a withheld page."""
    return all(kb.is_served(kb.pages[t.path]) for _, t in kb.links.of(page) if t.path in kb.pages)


def _tasks(kb: KnowledgeBase, shown: Shown) -> list[str]:
    tasks = task_list(kb)
    claimed = [task for task in tasks if task.status in ("In progress", "Active")]
    ready = [task for task in tasks if task.ready]
    lines = [
        f"- Claimed by {t.assignee or 'somebody'}: {t.title} ({shown(t.path)})" for t in claimed[:5]
    ]
    lines += [f"- Ready, P{t.priority}: {t.title} ({shown(t.path)})" for t in ready[:7]]
    counts = f"{len(tasks):,} open: {len(claimed):,} claimed, {len(ready):,} ready."
    return [counts, *lines] if tasks else []


def _pending(kb: KnowledgeBase, served: list[Page], shown: Shown) -> list[str]:
    """From the last daily log: its sections of open ends, and its unticked boxes."""
    logs = [
        page for page in served if page.kind == "log" and page.date and not is_session(kb, page)
    ]
    if not logs:
        return []
    log = max(logs, key=lambda page: (page.date, page.path))
    stops = [*(heading.start for heading in log.headings[1:]), None]
    sections = (
        _lines(kb, log, heading.start, stop)[1:]
        for heading, stop in zip(log.headings, stops, strict=False)
        if _PENDING.match(words(heading.text))
    )
    open_end = r"(?i)\s*[-*] (?:\[ \]|\W*(?:pending|todo|next|blocked)\W*:)"
    marked = (line for line in _lines(kb, log, 0) if re.match(open_end, line))
    lines = list(dict.fromkeys([*(line for section in sections for line in section), *marked]))
    return [f"From {shown(log.path)}:", *lines] if lines else []


def _health(kb: KnowledgeBase, served: set[str], shown: Shown) -> list[str]:
    """Counts and places only: a message might quote a withheld page."""
    report = lint(Context(kb), Selection())
    findings = [finding for finding in report.findings if finding.path in served]
    rules = Counter(finding.rule for finding in findings if finding.severity != "info")
    usual = ", ".join(f"{count:,} {rule}" for rule, count in rules.most_common(5))
    errors = [f"- {shown(f.path)}:{f.line}: {f.rule}" for f in findings if f.severity == "error"]
    summary = summary_line(report._replace(findings=findings, pages=len(served)))
    return [summary, *([f"By rule: {usual}."] if usual else []), *errors[:5]]
