"""Lints. Severity, suppression and positions are settled here, once for all rules."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from datetime import date

from mem.base.trees import Tree
from mem.base.wording import listed
from mem.kb.config import as_list, matcher
from mem.kb.discovery import roots_in_submodules
from mem.kb.knowledge_base import KnowledgeBase
from mem.kb.store import PageFile
from mem.kb.visibility import Level, Visibility
from mem.kb.whole_repository import WholeRepository
from mem.lint import baseline
from mem.lint.dismissals import Dismissals
from mem.lint.finding import Finding, Severity, Tag
from mem.lint.inherited import inherited
from mem.lint.origin import Origin, commits_under_review
from mem.lint.positions import located
from mem.lint.report import Report, Selection, merged
from mem.lint.rules import FOLLOWS, RULES, answers_to, named_rule
from mem.lint.running import run

# A report, and the knowledge base whose own baseline applies to it, if that is not the main one.
_Part = tuple[Report, KnowledgeBase | None]


def lint(kb: KnowledgeBase, selection: Selection) -> Report:
    kb.require_pages()
    origin = None
    if selection.only_new:
        from mem.lint.footprint import footprint_of  # late: it needs the parsers

        origin = Origin(kb, selection.since)
        selection = selection._replace(footprint=footprint_of(origin))
    elif kb.tree.is_staged:  # so that a commit is shown its own warnings
        origin = Origin(kb, since="")
    parts = _parts(kb, selection)
    if origin:
        parts = _with_old_marked(origin, selection, parts)
    reports = [_without_accepted(own, selection, part) if own else part for part, own in parts]
    if isinstance(kb, WholeRepository):
        reports += _of_submodules(kb, selection, origin)
    report = _without_accepted(kb, selection, _noting_site_configs(kb, selection, merged(reports)))
    if origin and selection.only_new:
        report = report.without_old()._replace(origin=origin.commit)
    if selection.suspects_only:
        return report._replace(findings=report.suspects)
    return report


def _noting_site_configs(kb: KnowledgeBase, selection: Selection, report: Report) -> Report:
    """A notice and no finding, since the pages may well be right."""
    # A notice goes to every reader, and must not name a folder that holds only withheld pages.
    served = (path for path in kb.pages if kb.once(Visibility).of(path) is Level.SERVED)
    faults = kb.publications.faults(served)
    if not faults or "broken-link" not in _severities(kb, selection):
        return report
    reason = f"{listed(faults)}, so links are judged without the site's settings"
    reasons = filter(None, (report.not_checked.get("broken-link"), reason))
    return report._replace(not_checked=report.not_checked | {"broken-link": "; ".join(reasons)})


def _without_accepted(kb: KnowledgeBase, selection: Selection, report: Report) -> Report:
    if selection.use_dismissals and any(f.is_suspect or f.repeats for f in report.findings):
        report = Dismissals(kb).applied(report)
    return baseline.applied(kb, report) if selection.use_baseline else report


def _parts(kb: KnowledgeBase, selection: Selection) -> list[_Part]:
    """In a whole repository, each knowledge base gets all its rules, by its own settings."""
    if not isinstance(kb, WholeRepository):
        own = _report(kb, selection, list(kb.pages), tags=())
        return [(own, None), (_report(kb, selection, kb.also, tags=[Tag.ALSO]), None)]
    outside = [path for path in kb.pages if not kb.base_of(path)]
    parts: list[_Part] = [(_report(kb, selection, outside, tags=[Tag.ALSO, Tag.REPO]), None)]
    for base in kb.bases:
        report = _report(base, selection, list(base.pages), tags=())
        parts.append((report, None if base.prefix == kb.prefix else base))
    return parts


def _mentions(parts: list[_Part]) -> list[Finding]:
    findings = (finding for report, _ in parts for finding in report.findings)
    return [mention._replace(repeats=()) for finding in findings for mention in finding.mentions]


def _with_old_marked(origin: Origin, selection: Selection, parts: list[_Part]) -> list[_Part]:
    def lint_earlier(rules: set[str], paths: set[str]) -> list[Finding]:
        asked = selection._replace(paths=paths, compared_rules=rules, since="", errors_only=False)
        return _mentions(_parts(origin.kb, asked))

    # A commit is not shown infos, whoever caused them.
    asked = [m for m in _mentions(parts) if selection.only_new or m.severity is not Severity.INFO]
    old, doubts = inherited(origin, asked, lint_earlier)
    marked = [(report.marking(old), own) for report, own in parts]
    return [*marked, (Report([], 0, 0, doubts), None)] if selection.only_new else marked


def _of_submodules(
    kb: WholeRepository, selection: Selection, origin: Origin | None
) -> Iterator[Report]:
    for root in roots_in_submodules(kb.tree):
        folder = root.relative_to(kb.tree.root).as_posix()
        prefix = f"{folder}/"
        inside = [path.removeprefix(prefix) for path in selection.paths if path.startswith(prefix)]
        is_all = not selection.paths or any(prefix.startswith(f"{p}/") for p in selection.paths)
        if inside or is_all:
            # All is new in a submodule that the change added.
            since = origin.of_submodule(folder) if origin and selection.only_new else ""
            asked = selection._replace(
                paths=() if is_all else inside, since=since, only_new=bool(since), footprint=None
            )
            report = lint(KnowledgeBase.open(root, use_cache=kb.cache.folder is not None), asked)
            findings = [finding.without_fixes() for finding in report.findings]
            yield report._replace(findings=findings).below(prefix)


def _report(
    kb: KnowledgeBase, selection: Selection, paths: list[str], tags: Collection[Tag]
) -> Report:
    """On the files at `paths`, by the rules that have one of the tags; with none, by all."""
    levels = _severities(kb, selection)
    pool = [rule for rule in RULES.values() if not tags or not rule.tags.isdisjoint(tags)]
    is_selected = selection.covering()
    if not selection.paths:
        kb.pages.all()  # much quicker than one at a time
    pages = [kb.pages.read(path) for path in paths if is_selected(path)]
    if tags:
        pages = [page for page in pages if not page.is_generated]
        if not pages:
            return Report([], 0, 0, {})
    raw = run(kb, selection.today or date.today(), pool, levels, pages, selection.footprint)
    raw = [finding for finding in raw if is_selected(finding.path)]

    excused = kb.tree.ignored({finding.unless_ignored for finding in raw})
    raw = [finding for finding in raw if finding.unless_ignored not in excused]
    change = commits_under_review(kb.tree, selection.since)
    graded = [_graded(f, levels[f.rule], change) for f in raw if not f.is_unknown]
    distinct = graded if selection.compared_rules else _one_for_each_cause(graded)
    findings = located(kb, _unsuppressed(kb, distinct))
    return Report(
        findings=_one_for_each_topic(findings),
        pages=len(pages),
        suppressed=len(distinct) - len(findings),
        not_checked=_not_checked(kb.tree, [rule.name for rule in pool if rule.name in levels]),
        unknown=sum(finding.is_unknown for finding in raw),
        change=frozenset(change),
    )


def _severities(kb: KnowledgeBase, selection: Selection) -> dict[str, Severity]:
    """The rules to run. Selecting a rule by name turns it on, even if the config has it off."""
    for name in (*selection.select, *selection.ignore):
        named_rule(name)
    stated = dict(kb.config["lint.rules"] or {})
    for name, older in FOLLOWS.items():
        if stated.get(older) in ("off", False, "info"):
            stated.setdefault(name, stated[older])
    levels = {}
    for name, rule in RULES.items():
        is_off = stated.get(name) in ("off", False)
        is_selected = name in selection.select if selection.select else not is_off
        level = rule.severity if is_off else Severity(stated.get(name, rule.severity))
        if Tag.AGE in rule.tags and not kb.is_mem and name not in stated:
            level = Severity.INFO
        silencers = (name,) if name in selection.select else answers_to(name)
        if not is_selected or any(each in selection.ignore for each in silencers):
            continue
        if selection.tag and selection.tag not in rule.tags:
            continue
        if selection.compared_rules and name not in selection.compared_rules:
            continue
        if level is Severity.ERROR or not selection.errors_only:
            levels[name] = level
    return levels


def _graded(finding: Finding, severity: Severity, change: set[str]) -> Finding:
    if finding.is_suspect:
        severity = Severity.INFO
    elif finding.commit and finding.commit.id in change and not finding.is_provisional:
        severity = Severity.ERROR
    elif finding.is_doubtful:
        severity = Severity.INFO
    elif finding.minor and severity is Severity.ERROR:
        severity = Severity.WARNING
    return finding._replace(severity=severity)


def _one_for_each_cause(findings: list[Finding]) -> list[Finding]:
    """Where several rules report one cause, the gravest and then the first of them speaks."""
    speakers: dict[object, tuple[str, Severity | None]] = {}
    kept = []
    for finding in sorted(dict.fromkeys(findings), key=lambda finding: finding.severity.rank):
        # The lesser mentions of a topic stay, since each is suppressed and fixed by itself.
        voice = finding.rule, None if finding.topic else finding.severity
        if not finding.cause or speakers.setdefault((finding.path, finding.cause), voice) == voice:
            kept.append(finding)
    return kept


def _one_for_each_topic(findings: list[Finding]) -> list[Finding]:
    """The gravest and then the first mention speaks, and carries the others."""
    topics = defaultdict(list)
    for finding in sorted(findings, key=lambda finding: (finding.severity.rank, finding.span)):
        if finding.topic:
            topics[finding.path, finding.rule, finding.topic].append(finding)
    speakers = [first._replace(repeats=tuple(others)) for first, *others in topics.values()]
    return speakers + [finding for finding in findings if not finding.topic]


def _unsuppressed(kb: KnowledgeBase, findings: list[Finding]) -> Iterator[Finding]:
    settings = kb.config["lint.ignore"] or {}
    by_path = [(matcher([pattern]), as_list(names)) for pattern, names in settings.items()]
    for finding in findings:
        path, ignored = finding.path, []
        for matches, names in by_path:
            if matches(kb.relative(path)) or matches(path):
                ignored += names
        if (path in kb.pages or path in kb.also) and (comments := kb.pages.read(path).ignores):
            # Frontmatter cannot hold a comment, so one anywhere on the page speaks for it.
            [body_start] = kb.memo.each(_body_start, [PageFile(kb.pages, kb.pages.read(path))])
            in_body = finding.span.start >= body_start
            ignored += [
                name
                for name, start, end in comments
                if start <= finding.span.start < end or (not in_body and name != "all")
            ]
        if not any(name in ignored for name in ("all", *answers_to(finding.rule))):
            yield finding


def _body_start(file: PageFile) -> int:
    return file.document.frontmatter.end


def _not_checked(tree: Tree, names: Collection[str]) -> dict[str, str]:
    reasons = tree.repository.unknowns() if tree.repository else ["this is not a git repository"]
    if tree.repository and not tree.repository.head:
        reasons.append("there is no commit yet")
    # Where whole pages are lacking, no rule has seen everything.
    affected = [name for name in names if RULES[name].needs_history or tree.lacking]
    return dict.fromkeys(affected, "; ".join(reasons)) if reasons else {}
