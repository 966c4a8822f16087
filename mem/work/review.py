"""What lint cannot decide, ranked for somebody with judgement."""

import difflib
import posixpath
from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import timedelta
from itertools import combinations
from typing import NamedTuple

from mem.base.secrets import mask
from mem.base.wording import counted, listed
from mem.drift.bodies import ChangedBody
from mem.kb.page import Page
from mem.lint.context import Context
from mem.lint.engine import Selection, lint
from mem.lint.rules.consistency import alike_pages
from mem.lint.rules.drift import speaks_of_today
from mem.markdown.vocabulary import OPEN_MARKERS
from mem.source.index import Code, is_source
from mem.work.usage import found_together, usage

MAX_DIFF_LINES = 24
ACTIVE_DAYS = 90


class Item(NamedTuple):
    paths: list[str]
    reason: str
    diff: str = ""


class Section(NamedTuple):
    name: str
    advice: str
    items: list[Item]
    omitted: int


def review(context: Context, limit: int) -> list[Section]:
    """Each section holds its `limit` most pressing items. Withheld pages are left out."""
    kb = context.kb
    kb.require_pages()
    served = {p.path: p for p in kb.pages.all() if kb.is_served(p)}
    present = {path: p for path, p in served.items() if speaks_of_today(p) and p.role == "page"}
    found = {
        "changed-code": (
            "Read each page against the change. Correct it, or run `mem verify PAGE`.",
            _changed_code(context, present, limit),
        ),
        "contradictions": (
            "Read each pair. Make them agree, or merge them.",
            list(_contradictions(context, present)),
        ),
        "cross-references": (
            "These pages are about the same code. Link them where it helps a reader.",
            _unlinked(context, present),
        ),
        "loose-ends": (
            "Finish or delete each draft. Check each claim, and remove its marker.",
            _loose_ends(context, served),
        ),
        "usage": (
            "From this clone's searches and reads: see `mem usage`.",
            list(_from_usage(context, served)),
        ),
        "undocumented": (
            "Write a page if the folder holds something that its code does not tell.",
            _undocumented(context),
        ),
    }
    return [
        Section(name, advice, items[:limit], max(len(items) - limit, 0))
        for name, (advice, items) in found.items()
    ]


def _changed_code(context: Context, pages: dict[str, Page], limit: int) -> list[Item]:
    changes = {path: list(context.source.bodies.changed(page)) for path, page in pages.items()}
    ranked = sorted(filter(changes.__getitem__, changes), key=lambda path: -len(changes[path]))
    return [
        Item(
            [path],
            f"{_some([change.reference.name for change in changes[path]])} changed",
            _diff(context, pages[path], changes[path]) if rank < limit else "",
        )
        for rank, path in enumerate(ranked)
    ]


def _diff(context: Context, page: Page, changes: list[ChangedBody]) -> str:
    history, lines = context.history, list[str]()
    for reference, site, since, _ in changes[:3]:
        since = since or (history.last_change(page.path) if history else None)
        versions = (
            Code.of(site.path, context.source.bodies.file_at(site.path, c)) for c in (since, None)
        )
        old, new = (code.lines_of(reference.name) for code in versions)
        hunks = list(difflib.unified_diff(old, new, lineterm="", n=1))[3:]
        hunks = [" …" if line.startswith("@@") else line for line in hunks]
        lines += [f"@@ {site.path}:{site.line} {reference.name}", *hunks] if hunks else []
    rest = [f"… {len(lines) - MAX_DIFF_LINES} more lines"] if len(lines) > MAX_DIFF_LINES else []
    shown = mask("\n".join(lines[:MAX_DIFF_LINES])).split("\n")
    return "\n".join([*(line[:160] for line in shown), *rest])


def _contradictions(context: Context, pages: dict[str, Page]) -> Iterator[Item]:
    for finding in lint(context, Selection(select=["conflicting-value"])).findings:
        named = [p for p in pages if finding.message.endswith(f" {context.kb.relative(p)}")]
        if finding.path in pages and named:
            yield Item([finding.path, *named], finding.message)
    for first, second, share in sorted(alike_pages(context.kb, 2), key=lambda pair: -pair[2]):
        if 0.25 <= share < 1 and first.path in pages and second.path in pages:
            yield Item(
                [first.path, second.path], f"{share:.0%} of the text is shared; the rest differs"
            )


def _unlinked(context: Context, pages: dict[str, Page]) -> list[Item]:
    naming: dict[str, set[str]] = defaultdict(set)
    for page in pages.values():
        for reference in page.references:
            if reference.is_current and reference.kind in ("path", "file", "symbol"):
                naming[reference.name].add(page.path)
    shared: dict[tuple[str, str], list[str]] = defaultdict(list)
    for name, paths in naming.items():
        # What many pages name says little about any two of them.
        for pair in combinations(sorted(paths), 2) if len(paths) <= 4 else ():
            shared[pair].append(name)

    def links_to(source: str, target: str) -> bool:
        return any(found.path == target for _, found in context.kb.links.of(pages[source]))

    return [
        Item([first, second], f"both name {_some(names)}")
        for (first, second), names in sorted(shared.items(), key=lambda pair: -len(pair[1]))
        if len(names) > 1 and not links_to(first, second) and not links_to(second, first)
    ]


def _loose_ends(context: Context, pages: dict[str, Page]) -> list[Item]:
    aged = []
    for page in pages.values():
        markers = Counter(marker.name for marker in page.markers if marker.name in OPEN_MARKERS)
        is_draft = page.kind == "draft" and page.role == "page" and page.stage != "archive"
        if is_draft or (markers and speaks_of_today(page)):
            age = context.days_since(context.last_touched(page))
            what = ["a draft"] * is_draft + [
                counted(n, f"{name} marker") for name, n in markers.items()
            ]
            if markers or age >= 7:
                aged.append(
                    (age, Item([page.path], f"{listed(what)}; untouched for {counted(age, 'day')}"))
                )
    return [item for _, item in sorted(aged, key=lambda pair: -pair[0])]


def _from_usage(context: Context, pages: dict[str, Page]) -> Iterator[Item]:
    """What to promote, merge, write or archive."""
    seen = usage(context.kb)
    for place, count in seen.cited:
        if count >= 3:
            yield Item([place], f"cited {count} times: promote it to a convention or a decision")
    for path, count in seen.used:
        if count >= 5 and pages[path].kind in ("draft", "log"):
            yield Item([path], f"used {count} times: promote what it says to a lasting page")
    for pair, count in found_together(context.kb).most_common():
        if count >= 4 and all(path in pages for path in pair):
            yield Item(list(pair), f"the top two for {count} different queries: merge them?")
    for query, count in seen.unanswered:
        if count >= 2:
            yield Item([], f'"{query}" found nothing {count} times: write it down')
    # Going unused says little until the log has seen a fair amount of work.
    if sum(seen.events.values()) >= 50 and context.days_since(seen.since) >= 30:
        for page in map(pages.__getitem__, seen.never_used):
            if speaks_of_today(page) and context.last_touched(page) < seen.since:
                yield Item([page.path], f"unused since {seen.since}: archive it?")


def _undocumented(context: Context) -> list[Item]:
    kb, history = context.kb, context.history
    if history is None:
        return []
    commits: dict[str, set[int]] = defaultdict(set)
    for path, commit in history.activity((context.today - timedelta(ACTIVE_DAYS)).isoformat()):
        if (
            "/" in path
            and path in kb.tree.files
            and is_source(kb, path)
            and "test" not in path.lower()
        ):
            commits[posixpath.dirname(path)].add(commit)
    mentioned = {
        folder
        for page in kb.pages.all()
        if page.tense == "present" or page.kind == "decision"
        for path in context.source.files_named(page)
        for folder in (path, posixpath.dirname(path))
    }
    return [
        Item([folder], f"{counted(len(ids), 'commit')} in {ACTIVE_DAYS} days, and no page names it")
        for folder, ids in sorted(commits.items(), key=lambda pair: (-len(pair[1]), pair[0]))
        if len(ids) >= 3 and folder not in mentioned
    ]


def _some(names: list[str]) -> str:
    return listed([*names[:3], f"{len(names) - 3} more"] if len(names) > 4 else names)
