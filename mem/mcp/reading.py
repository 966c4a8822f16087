"""The tools that change nothing. Agents read their docstrings."""

from collections.abc import Sequence
from typing import Literal

from mem import app
from mem.app.caller import Caller
from mem.base.wording import counted

MAX_ROWS = 30


def prime(caller: Caller) -> str:
    """Start here: the project, its pages, ready tasks and open ends. In every tool, `worktree`
    is your working folder; give it only if you work in another git worktree than the server.
    """
    return f"[mem] primed\n{app.reading.prime(caller)}"


def search(
    caller: Caller,
    query: str = "",
    file: str = "",
    symbol: str = "",
    kind: str = "",
    status: str = "",
    tags: Sequence[str] = (),
    scope: Literal["local", "repo", "group", "global", "all"] = "local",
    limit: int = 5,
) -> str:
    """Find pages from a question or a pasted error, or those about a source `file` or `symbol`.
    With none of these: what changed recently. Hits warn when a page is out of date.
    """
    kinds, statuses = [kind] if kind else [], [status] if status else []
    limit = min(max(limit, 1), MAX_ROWS)
    request = app.searching.Request(query, file, symbol, kinds, statuses, tags, limit=limit)
    asked, hits, truncated, reading = app.searching.search(caller, request, [scope])
    more = ", and more" if truncated else ""
    lines = [f'[mem] searched "{" ".join(asked.split())[:80]}": {counted(len(hits), "hit")}{more}']
    if reading:
        lines[0] += f", reading {reading}"
    for found in hits:
        hit = found.hit
        words = (
            "" if scope in ("local", "repo") else found.scope,
            hit.status_text,
            *hit.link_sources,
        )
        labels = "".join(f" [{word}]" for word in words if word)
        title = " › ".join(filter(None, (hit.title, hit.section)))
        lines += f"\n{found.path}:{hit.line} {title}{labels}", hit.snippet
        lines += (f"warning: {warning}" for warning in hit.warnings)
    return "\n".join(lines)


def show(caller: Caller, page: str) -> str:
    """Read a page (its path, topic or file name), `page#section`, or a learning
    `learnings-x.md#3`, with its warnings.
    """
    found = app.reading.show(caller, page).value
    warnings = (f"warning: {warning}" for warning in found.warnings)
    return "\n".join([f"[mem] read {found.path}", *warnings, "", found.text])


def context(caller: Caller, query: str, max_tokens: int = 3000) -> str:
    """One brief for a task: pinned pages, the best sections and the source that they cite."""
    made = app.reading.context(caller, query, min(max_tokens - 20, 5800))
    return f"[mem] briefed: {counted(len(made.included), 'part')}\n{made.text}"


def tasks(caller: Caller, ready_only: bool = True, assignee: str = "") -> str:
    """List open tasks, most urgent first: those that can be started now, or all."""
    lines = []
    for task in app.listing.tasks(caller, ready_only=ready_only, assignee=assignee).value:
        who = f" by {task.assignee}" if task.assignee else ""
        waits = f"; waits for {', '.join(task.blocked_by)}" if task.blocked_by else ""
        lines.append(
            f"P{task.priority} [{task.status_text}] {task.title} ({task.path}){who}{waits}"
        )
    return _bounded(counted(len(lines), "task"), lines)


def lint(caller: Caller, page: str = "") -> str:
    """Check the memory, or one page, for broken links and for drift from the code. Run it
    before you finish, and mend the errors.
    """
    report = app.linting.lint(caller, app.linting.LintRequest([page] if page else [])).report
    lines = []
    for found in sorted(report.findings, key=lambda finding: finding.severity.rank):
        text = "; ".join(filter(None, (found.headline, found.detail)))
        lines.append(f"{found.path}:{found.line}: {found.severity}[{found.rule}] {text}")
    return _bounded(report.summary, lines)


def review(caller: Caller, limit: int = 5, since: str = "") -> str:
    """List what needs your judgement, `limit` of each sort: suspects (lines that may be out of
    date, with git's evidence), passages whose code changed, contradictions and loose ends.
    With `since`, a git revision such as main: only what your change after it bears on.
    """
    sections = app.reviewing.review(caller, min(max(limit, 1), MAX_ROWS), since).value
    lines = [f"[mem] to review: {counted(sum(len(each.items) for each in sections), 'item')}"]
    for section in sections:
        if section.items or section.withheld:
            lines.append(f"\n{section.title}: {section.advice}")
        lines += (line for item in section.items for line in item.lines())
        if section.omitted:
            lines.append(f"- … and {section.omitted:,} more")
        if section.withheld:
            lines.append(f"- not shown: {section.withheld:,} about withheld pages")
    return "\n".join(lines)


def _bounded(heading: str, lines: list[str]) -> str:
    more = [f"… and {len(lines) - MAX_ROWS:,} more"] if len(lines) > MAX_ROWS else []
    return "\n".join([f"[mem] {heading}", *lines[:MAX_ROWS], *more])


TOOLS = (prime, search, show, context, tasks, lint, review)
