"""Finding what is wrong. The fixes are apart, so that a plain run loads no editing code."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from mem.app.caller import Caller
from mem.app.opening import open_kb, start_of
from mem.audience.view import View, unquoted
from mem.base.errors import MemError
from mem.kb.knowledge_base import KnowledgeBase
from mem.lint import annotations as annotations
from mem.lint import baseline, engine
from mem.lint import formats as formats
from mem.lint import markdown_report as markdown_report
from mem.lint.briefing import Briefing, Reader, brief
from mem.lint.finding import Finding as Finding
from mem.lint.report import Report, Selection
from mem.lint.rule import Rule
from mem.lint.rules import TOPICS, named_rule


class LintRequest(NamedTuple):
    paths: Sequence[str] = ()  # as they were typed
    select: Sequence[str] = ()
    ignore: Sequence[str] = ()
    since: str = ""
    only_new: bool = False
    staged: bool = False
    no_cache: bool = False


class Linted(NamedTuple):
    root: Path
    report: Report
    reader: Reader

    def briefing(self, *, strict: bool, verbose: bool) -> Briefing:
        return brief(self.report, self.reader._replace(strict=strict, verbose=verbose))


def lint(caller: Caller, request: LintRequest) -> Linted:
    return judge(caller, request, *prepare(caller, request))


def rules(name: str | None) -> dict[str, list[Rule]]:
    """By topic: all of them, or the one of that name."""
    return {"": [named_rule(name)]} if name else TOPICS


def prepare(caller: Caller, request: LintRequest) -> tuple[KnowledgeBase, Selection]:
    kb = open_kb(caller, in_full=True, staged=request.staged, use_cache=not request.no_cache)
    paths = [_existing(caller, kb, typed) for typed in request.paths]
    return kb, Selection(
        paths,
        request.select,
        request.ignore,
        since=request.since,
        only_new=request.only_new,
        today=caller.today,
    )


def judge(caller: Caller, request: LintRequest, kb: KnowledgeBase, selection: Selection) -> Linted:
    if caller.is_agent:
        report = kb.once(View).lint(selection)
    elif caller.withheld_too:
        report = engine.lint(kb, selection)
    else:
        report = unquoted(kb, engine.lint(kb, selection))
    if request.paths and not report.pages and not report.findings:
        place = kb.prefix.rstrip("/") or "."
        hint = f"the knowledge base is {place}; name another with `--kb DIR`, or add `--repo`"
        raise MemError("no-pages", f"found no pages in {', '.join(request.paths)}", hint)
    return Linted(kb.tree.root, report, _reader(caller, kb, selection))


def _reader(caller: Caller, kb: KnowledgeBase, selection: Selection) -> Reader:
    tree, accepted = kb.tree, baseline.path_of(kb)
    is_unstaged = tree.is_staged and accepted in (*tree.status.untracked, *tree.status.unstaged)
    return Reader(
        command=caller.command("lint"),
        rules=selection.select,
        paths=selection.paths,
        is_committing=tree.is_staged,
        only_new=selection.only_new,
        is_first_run=kb.scope == "repo" and not tree.has_file(accepted),
        unstaged_baseline=accepted if is_unstaged else "",
    )


def _existing(caller: Caller, kb: KnowledgeBase, typed: str) -> str:
    """A path from the caller's folder, or else from the knowledge base's root."""
    start = start_of(caller, kb)
    if caller.is_agent:  # it names a page, and must not learn which others exist
        return kb.once(View).find(typed, start).path
    for path in (kb.path_of(typed, start), kb.path_of(typed, kb.root)):
        if kb.tree.has_file(path) or path in kb.tree:
            return path
    raise MemError("no-such-path", f"{typed} does not exist")
