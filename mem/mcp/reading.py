"""The tools that change nothing. Each public method is one; agents read its docstring."""

from collections.abc import Sequence
from typing import Literal

from mem.app.recalling import search_scopes
from mem.audience.view import View
from mem.base.wording import counted
from mem.lint.report import Selection
from mem.mcp.workplace import Workplace
from mem.recall.context import MIN_TOKENS, brief
from mem.recall.prime import prime
from mem.recall.search import Request
from mem.recall.show import show
from mem.work import usage
from mem.work.tasks import task_list

MAX_ROWS = 30


def _bounded(lines: list[str]) -> list[str]:
    return lines[:MAX_ROWS] + [f"… and {len(lines) - MAX_ROWS:,} more"] * (len(lines) > MAX_ROWS)


class Reading:
    def __init__(self, workplace: Workplace) -> None:
        self._workplace = workplace

    def prime(self, worktree: str = "") -> str:
        """Start here: the project, its pages, ready tasks and open ends. In every tool, `worktree`
        is your working folder; give it only if you work in another git worktree than the server.
        """
        return f"[mem] primed\n{prime(View(self._workplace.open(worktree)))}"

    def search(
        self,
        query: str = "",
        file: str = "",
        symbol: str = "",
        kind: str = "",
        status: str = "",
        tags: Sequence[str] = (),
        scope: Literal["local", "group", "global", "all"] = "local",
        limit: int = 5,
        worktree: str = "",
    ) -> str:
        """Find pages from a question or a pasted error, or those about a source `file` or `symbol`.
        With none of these: what changed recently. Hits warn when a page is out of date.
        """
        kb = self._workplace.open(worktree)
        file = kb.path_of(file, kb.tree.root) if file else ""
        filters = [kind] * bool(kind), [status] * bool(status), tags, ()
        request = Request(query, file, symbol, *filters, min(max(limit, 1), MAX_ROWS))
        hits, truncated = search_scopes(kb, [scope], request)
        asked = " ".join(f"{query} {file} {symbol}".split())[:80]
        lines = [
            f'[mem] searched "{asked}": {counted(len(hits), "hit")}' + ", and more" * truncated
        ]
        for found in hits:
            hit = found.hit
            labels = filter(None, (found.scope * (scope != "local"), hit.status, *hit.link_sources))
            title = " › ".join(filter(None, (hit.title, hit.section)))
            lines += (
                f"\n{found.as_json()['path']}:{hit.line} {title}"
                + "".join(f" [{x}]" for x in labels),
                hit.snippet,
            )
            lines += (f"warning: {warning}" for warning in hit.warnings)
        return "\n".join(lines)

    def show(self, page: str, worktree: str = "") -> str:
        """Read a page (its path, topic or file name), `page#section`, or a learning
        `learnings-x.md#3`, with its warnings.
        """
        kb = View(self._workplace.open(worktree))
        found = show(kb, page, start=kb.tree.root)
        usage.record(kb, "read", paths=[found.path])
        warnings = (f"warning: {warning}" for warning in found.warnings)
        return "\n".join([f"[mem] read {found.path}", *warnings, "", found.text])

    def context(self, query: str, max_tokens: int = 3000, worktree: str = "") -> str:
        """One brief for a task: pinned pages, the best sections and the source that they cite."""
        kb = View(self._workplace.open(worktree))
        made = brief(kb, Request(query), min(max(max_tokens - 20, MIN_TOKENS), 5800))
        usage.record(kb, "read", query=query, paths=made.pages)
        return f"[mem] briefed: {counted(len(made.included), 'part')}\n{made.text}"

    def tasks(self, ready_only: bool = True, assignee: str = "", worktree: str = "") -> str:
        """List open tasks, most urgent first: those that can be started now, or all."""
        found = task_list(View(self._workplace.open(worktree)), assignee=assignee)
        lines = [
            f"P{task.priority} [{task.status}] {task.title} ({task.path})"
            + f" by {task.assignee}" * bool(task.assignee)
            + f"; waits for {', '.join(task.blocked_by)}" * bool(task.blocked_by)
            for task in found
            if task.ready or not ready_only
        ]
        return "\n".join([f"[mem] {counted(len(lines), 'task')}", *_bounded(lines)])

    def lint(self, page: str = "", worktree: str = "") -> str:
        """Check the memory, or one page, for broken links and for drift from the code. Run it
        before you finish, and mend the errors.
        """
        kb = View(self._workplace.open(worktree))
        report = kb.lint(Selection(paths=[kb.find(page, kb.tree.root).path] if page else []))
        lines = [
            f"{found.path}:{found.line}: {found.severity}[{found.rule}] {found.full_message}"
            for found in sorted(report.findings, key=lambda finding: finding.severity.rank)
        ]
        return "\n".join([f"[mem] {report.summary}", *_bounded(lines)])
