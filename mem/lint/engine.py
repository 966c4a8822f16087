"""Runs the rules. Severity, suppression and positions are settled here, once for all of them."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import NamedTuple

from mem.base.errors import MemError, Unreadable
from mem.base.git import UNCOMMITTED
from mem.base.wording import did_you_mean
from mem.kb.config import as_list, matcher
from mem.kb.knowledge_base import KnowledgeBase
from mem.kb.page import Page
from mem.lint import baseline
from mem.lint.context import Context
from mem.lint.finding import WHOLE_PAGE, Finding, Rule, Scope, Severity
from mem.lint.masking import masked
from mem.lint.remembered import remembered
from mem.lint.rules import RULES


class Selection(NamedTuple):
    """What to report. The whole knowledge base is resolved all the same."""

    paths: Collection[str] = ()  # files and folders; none means all
    select: Collection[str] = ()
    ignore: Collection[str] = ()
    since: str = ""  # drift that a commit after this revision caused is an error
    use_baseline: bool = True

    def following(self, moves: dict[str, str]) -> "Selection":
        """Also the new paths, given with their old ones, of selected pages that have moved."""
        selected = tuple(f"{path}/" for path in self.paths)
        moved = [new for new, old in moves.items() if f"{old}/".startswith(selected)]
        return self._replace(paths=[*self.paths, *moved])


class Report(NamedTuple):
    findings: list[Finding]
    pages: int
    suppressed: int
    not_checked: dict[str, str]  # for each rule that could not run in full, the reason

    def total(self, severity: Severity) -> int:
        return [finding.severity for finding in self.findings].count(severity)

    def fails(self, strict: bool) -> bool:
        return bool(self.total(Severity.ERROR) or (strict and self.total(Severity.WARNING)))


def named_rule(name: str) -> Rule:
    if name not in RULES:
        hint = did_you_mean(name, RULES) or "`mem rules` lists them"
        raise MemError("unknown-rule", f"there is no rule `{name}`", hint)
    return RULES[name]


def severities(context: Context, selection: Selection) -> dict[str, Severity]:
    """The rules to run. Selecting a rule by name turns it on, even if the config has it off."""
    for name in (*selection.select, *selection.ignore):
        named_rule(name)
    stated = context.config["lint.rules"] or {}
    levels = {}
    for name, rule in RULES.items():
        is_off = stated.get(name) in ("off", False)
        if name not in selection.ignore and (
            name in selection.select if selection.select else not is_off
        ):
            levels[name] = rule.severity if is_off else Severity(stated.get(name, rule.severity))
    return levels


def lint(context: Context, selection: Selection) -> Report:
    kb = context.kb
    kb.require_pages()
    levels = severities(context, selection)
    prefixes = tuple(f"{path}/" if path else "" for path in selection.paths) or ("",)
    if selection.paths:
        pages = [kb.pages[path] for path in kb.pages if f"{path}/".startswith(prefixes)]
    else:
        pages = kb.pages.all()
    others = [p for path, p in kb.other_pages.items() if f"{path}/".startswith(prefixes)]
    raw = _run(context, [RULES[name] for name in levels], pages)
    raw += _run(context, [RULES[name] for name in levels if RULES[name].also], others)
    raw = [f for f in raw if f"{f.path}/".startswith(prefixes)]
    findings, suppressed = _settled(context, selection, levels, raw)
    return Report(findings, len(pages) or len(others), suppressed, _not_checked(context, levels))


def errors(kb: KnowledgeBase) -> list[Finding]:
    """What would make `mem lint` fail. The other rules are not run."""
    context = Context(kb)
    names = [name for name, level in severities(context, Selection()).items() if level == "error"]
    findings = lint(context, Selection(select=names)).findings if names and kb.pages else []
    return [finding for finding in findings if finding.severity is Severity.ERROR]


def findings_on(context: Context, selection: Selection, pages: list[Page]) -> list[Finding]:
    """For a few pages, and rules that take a page at a time: the other pages are not opened."""
    levels = severities(context, selection)
    raw = _run(context, [RULES[name] for name in levels], pages)
    return _settled(context, selection, levels, raw)[0]


def _settled(
    context: Context, selection: Selection, levels: dict[str, Severity], raw: list[Finding]
) -> tuple[list[Finding], int]:
    """The findings to report, graded and in order, and how many were suppressed."""
    excused = context.kb.tree.ignored({finding.unless_ignored for finding in raw})
    change = _commits_under_review(context, selection.since)
    graded = [_graded(f, levels[f.rule], change) for f in raw if f.unless_ignored not in excused]
    distinct = _one_for_each_cause(graded)
    located = _located(context, list(_unsuppressed(context, distinct)))
    findings = sorted(located, key=lambda f: (f.path, f.line, f.column, f.rule, f.message))
    if selection.use_baseline:
        findings = baseline.new(context.kb, findings)
    return findings, len(distinct) - len(findings)


def _commits_under_review(context: Context, since: str) -> set[str]:
    tree = context.kb.tree
    if not since:
        return {UNCOMMITTED.id} if tree.is_staged else set()
    if tree.repository is None:
        raise MemError("no-git", f"--since needs a git repository, and {tree.root} is in none")
    return {UNCOMMITTED.id, *tree.repository.commits_since(since)}


def _run(context: Context, rules: list[Rule], pages: list[Page]) -> list[Finding]:
    findings = []
    readable = [page for page in pages if not page.unreadable]
    for rule in rules:
        name, check = rule.name, rule.check
        if rule.scope is Scope.KB:
            findings += [masked(finding)._replace(rule=name) for finding in check(context)]
        elif rule.scope is Scope.PAGE:
            findings += [
                masked(finding)._replace(rule=name, path=page.path)
                for page in readable
                for finding in check(page, context)
            ]
    for scope in (Scope.TEXT, Scope.SOURCE):
        if readable and (wanted := [rule for rule in rules if rule.scope is scope]):
            findings += remembered(context, wanted, readable)
    return findings


def _graded(finding: Finding, severity: Severity, change: set[str]) -> Finding:
    if finding.commit and finding.commit.id in change:
        severity = Severity.ERROR
    elif finding.minor and severity is Severity.ERROR:
        severity = Severity.WARNING
    return finding._replace(severity=severity)


def _one_for_each_cause(findings: list[Finding]) -> list[Finding]:
    """Where several rules report one cause, the gravest and then the first of them speaks."""
    speakers: dict[object, tuple[str, Severity]] = {}
    kept = []
    for finding in sorted(dict.fromkeys(findings), key=lambda finding: finding.severity.rank):
        voice = finding.rule, finding.severity
        if not finding.cause or speakers.setdefault((finding.path, finding.cause), voice) == voice:
            kept.append(finding)
    return kept


def _unsuppressed(context: Context, findings: list[Finding]) -> Iterator[Finding]:
    kb = context.kb
    by_path = [
        (matcher([pattern]), as_list(names))
        for pattern, names in (context.config["lint.ignore"] or {}).items()
    ]
    commented = {}
    for path in {finding.path for finding in findings}:
        page = kb.pages[path] if path in kb.pages else kb.other_pages.get(path)
        if page and page.ignores:
            commented[path] = page.ignores
    for finding in findings:
        if not by_path and finding.path not in commented:
            yield finding
            continue
        ignored = [
            name
            for matches, names in by_path
            if matches(kb.relative(finding.path)) or matches(finding.path)
            for name in names
        ]
        if comments := commented.get(finding.path):
            # Frontmatter cannot hold a comment, so one anywhere on the page speaks for it.
            in_body = finding.start >= kb.pages.document(finding.path).frontmatter.end
            ignored += [
                name
                for name, start, end in comments
                if start <= finding.start < end or (not in_body and name != "all")
            ]
        if finding.rule not in ignored and "all" not in ignored:
            yield finding


def _located(context: Context, findings: list[Finding]) -> Iterator[Finding]:
    by_path = defaultdict(list)
    for finding in findings:
        if finding.start == WHOLE_PAGE:
            yield finding
        else:
            by_path[finding.path].append(finding)
    for path, found in by_path.items():
        try:
            text = context.kb.pages.text(path)
        except Unreadable:
            text = ""
        starts = [0, *(line_end.end() for line_end in re.finditer(r"\r\n?|\n", text))]
        for finding in found:
            end = max(finding.end, finding.start + 1)
            first, last = bisect_right(starts, finding.start), bisect_right(starts, end - 1)
            yield finding._replace(
                line=first,
                column=finding.start - starts[first - 1] + 1,
                end_line=last,
                end_column=end - starts[last - 1] + 1,
            )


def _not_checked(context: Context, names: Collection[str]) -> dict[str, str]:
    repository = context.kb.tree.repository
    if repository is None:
        reason = "this is not a git repository"
    elif repository.shallow:
        reason = "this is a shallow clone; run `git fetch --unshallow`"
    elif not repository.head:
        reason = "there is no commit yet"
    elif context.history and context.history.lacks_blobs:
        reason = "git lacks the content of some old files, so some renames and removals are unknown"
        names = [name for name in names if not name.startswith("stale-")]
    else:
        return {}
    return {name: reason for name in names if RULES[name].needs_history}
