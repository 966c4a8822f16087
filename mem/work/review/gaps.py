"""Pages that are worth writing, going by what the repository holds and where its work goes."""

import posixpath
from collections import defaultdict
from collections.abc import Iterator
from datetime import date, timedelta

from mem.audience.view import View
from mem.base.patterns import regex
from mem.base.wording import counted
from mem.drift.whereabouts import files_named
from mem.source.history import History
from mem.source.index import is_source
from mem.source.syntaxes import is_code, is_internal
from mem.work.review.items import Item

ACTIVE_DAYS = 90
_LEAST_COMMITS = 3
_LEAST_SHARE = 0.03  # of the commits to the source
_RECENT_COMMITS = 500
_FIX = regex(r"(?i)\b(?:(?:bug|hot)?fix(?:e[sd])?|revert|regression|workaround)\b")
_CHORE = regex(r"(?i)\b(?:typos?|lint\w*|format\w*|fmt|style|clippy|spelling|docs?|tests?)\b")
_GUIDE = regex(
    r"(?i)(?:\.github/|docs?/)?(?:contributing|development|hacking|style[-_]?guide)\.(?:md|rst|txt)"
)


def undocumented(view: View) -> list[Item]:
    """The busy folders of the days up to the source's last change, which may be long ago."""
    history = view.evidence.history
    if history is None or not history.last_source_day:
        return []
    start = date.fromisoformat(history.last_source_day) - timedelta(ACTIVE_DAYS)
    commits: dict[str, set[int]] = defaultdict(set)
    for path, commit in history.activity(start.isoformat()):
        if _is_product(view, path):
            commits[posixpath.dirname(path) or path].add(commit)
    least = max(_LEAST_COMMITS, _LEAST_SHARE * len(set().union(*commits.values())))
    named = {
        path
        for page in view.pages.all()
        if page.tense == "present" or page.kind == "decision"
        for path in files_named(view, page)
    }
    mentioned = named | set(map(posixpath.dirname, named))
    return [
        Item([folder], f"{counted(len(ids), 'commit')} in {ACTIVE_DAYS} days, and no page names it")
        for folder, ids in sorted(commits.items(), key=lambda pair: (-len(pair[1]), pair[0]))
        if len(ids) >= least and folder not in mentioned
    ]


def _is_product(view: View, path: str) -> bool:
    is_there = path in view.tree.files and is_source(view, path)
    return is_there and is_code(path) and not is_internal(path)


def first_pages(view: View) -> Iterator[Item]:
    """Only for the kinds of which no page has been written yet."""
    if not view.is_mem:
        return
    written = {
        page.kind
        for page in view.pages.all()
        if page.role == "page" and not any(marker.name == "TODO" for marker in page.markers)
    }
    if "convention" not in written:
        yield from _guides(view)
    if "troubleshooting" not in written and (history := view.evidence.history):
        yield from _recurring_fixes(view, history)


def _guides(view: View) -> Iterator[Item]:
    for path in sorted(filter(_GUIDE.fullmatch, view.tree.files)):
        if view.is_served(path):
            advice = "put the rules that bind code and commits in a convention page, and link to it"
            yield Item([path], f"a guide for contributors: {advice}")


def _recurring_fixes(view: View, history: History) -> Iterator[Item]:
    fixes: dict[str, list[str]] = defaultdict(list)
    for commit, subject, paths in history.latest(_RECENT_COMMITS):
        changed = [path for path in paths if _is_product(view, path)]
        if _FIX.search(subject) and not _CHORE.search(subject) and len(changed) <= 3:
            for path in changed:
                fixes[path].append(f"{commit[:7]} {view.told(subject)[:80]}")
    for path, subjects in sorted(fixes.items(), key=lambda pair: (-len(pair[1]), pair[0]))[:3]:
        if len(subjects) >= _LEAST_COMMITS:
            advice = "if one fault recurs, write a troubleshooting page"
            latest = "; ".join(subjects[:3])
            yield Item([path], f"fixed {len(subjects)} times: {advice}. The latest: {latest}")
