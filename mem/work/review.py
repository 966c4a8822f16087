"""What lint cannot decide, ranked for somebody with judgement."""

import difflib
import posixpath
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from datetime import date, timedelta
from itertools import combinations
from typing import NamedTuple

from mem.audience.view import View
from mem.base.wording import counted, listed, on_lines
from mem.drift.bodies import ChangedBody
from mem.drift.evidence import days_between
from mem.drift.whereabouts import files_named
from mem.kb.copies import alike_pages
from mem.kb.page import Page
from mem.lint.report import Selection
from mem.markdown.vocabulary import OPEN_MARKERS
from mem.source.code import Code
from mem.source.index import is_source
from mem.work import suspects
from mem.work.usage import found_together, usage_of

MAX_DIFF_LINES = 24
ACTIVE_DAYS = 90


class Item(NamedTuple):
    paths: list[str]
    reason: str
    diff: str = ""
    suspect: suspects.Suspect | None = None

    def as_json(self) -> dict[str, object]:
        return self._asdict() | {"suspect": self.suspect and self.suspect._asdict()}

    def lines(self, shown: Callable[[str], str] = str) -> list[str]:
        """`shown` says how to write a path."""
        pages, suspect = " and ".join(map(shown, self.paths)), self.suspect
        if suspect is None:
            head = f"- {pages}: {self.reason}" if pages else f"- {self.reason}"
            return [head, *(f"    {line}" for line in self.diff.split("\n") if line)]
        also = f" (also on {on_lines(suspect.other_lines)})" if suspect.other_lines else ""
        return [
            f"- {pages}:{suspect.line}: {self.reason}{also}",
            f"    > {suspect.quote}",
            f"    git: {suspect.evidence}",
            f"    doubt: {suspect.doubt}",
            f"    if the page is right: {suspect.dismiss}",
        ]


class Section(NamedTuple):
    name: str
    advice: str
    items: list[Item]
    omitted: int
    withheld: int = 0

    @property
    def title(self) -> str:
        return self.name.replace("-", " ").capitalize()

    def as_json(self) -> dict[str, object]:
        return self._asdict() | {"items": [item.as_json() for item in self.items]}


def sections(kb: View, limit: int, today: date, command: str) -> list[Section]:
    """Each section holds its `limit` most pressing items. `command` asks for them again."""
    kb.require_pages()
    served = {p.path: p for p in kb.pages.all()}
    present = {path: p for path, p in served.items() if p.speaks_of_today and p.role == "page"}
    kb.claims.load(served.values())
    found = {
        "changed-code": (
            "Read each page against the change. Correct it, or run `mem verify PAGE`.",
            _changed_code(kb, present, limit),
        ),
        "contradictions": (
            "Read each pair. Make them agree, or merge them.",
            list(_contradictions(kb, present)),
        ),
        "cross-references": (
            "These pages are about the same code. Link them where it helps a reader.",
            _unlinked(kb, present),
        ),
        "loose-ends": (
            "Finish or delete each draft. Check each claim, and remove its marker.",
            _loose_ends(kb, served, today),
        ),
        "usage": (
            "From this clone's searches and reads: see `mem usage`.",
            list(_from_usage(kb, served, today)),
        ),
        "undocumented": (
            "Write a page if the folder holds something that its code does not tell.",
            _undocumented(kb, today),
        ),
    }
    others = [
        Section(name, advice, items[:limit], omitted=max(len(items) - limit, 0))
        for name, (advice, items) in found.items()
    ]
    return [_suspects(kb, limit, today, command), *others]


def _suspects(kb: View, limit: int, today: date, command: str) -> Section:
    findings, withheld = suspects.ranked(kb, today)
    return Section(
        name="suspects",
        advice="Each line may be out of date. Read it in its page, and correct it or dismiss it.",
        items=[
            Item([finding.path], finding.message, suspect=suspects.described(kb, finding, command))
            for finding in findings[:limit]
        ],
        omitted=max(len(findings) - limit, 0),
        withheld=withheld,
    )


def _changed_code(kb: View, pages: dict[str, Page], limit: int) -> list[Item]:
    changes = {path: kb.changed_bodies(page) for path, page in pages.items()}
    ranked = sorted(filter(changes.__getitem__, changes), key=lambda path: -len(changes[path]))
    return [
        Item(
            [path],
            f"{_some([change.claim.name for change in changes[path]])} changed",
            _diff(kb, pages[path], changes[path]) if rank < limit else "",
        )
        for rank, path in enumerate(ranked)
    ]


def _diff(kb: View, page: Page, changes: list[ChangedBody]) -> str:
    history, lines = kb.evidence.history, list[str]()
    for claim, site, since, _ in changes[:3]:
        since = since or (history.last_change(page.path) if history else None)
        versions = (
            Code.of(site.path, kb.evidence.bodies.file_at(site.path, c)) for c in (since, None)
        )
        old, new = (code.lines_of(claim.name) for code in versions)
        hunks = list(difflib.unified_diff(old, new, lineterm="", n=1))[3:]
        hunks = [" …" if line.startswith("@@") else line for line in hunks]
        if hunks:
            lines += [f"@@ {site} {claim.name}", *hunks]
    rest = [f"… {len(lines) - MAX_DIFF_LINES} more lines"] if len(lines) > MAX_DIFF_LINES else []
    shown = kb.told("\n".join(lines[:MAX_DIFF_LINES])).split("\n")
    return "\n".join([*(line[:160] for line in shown), *rest])


def _contradictions(kb: View, pages: dict[str, Page]) -> Iterator[Item]:
    for finding in kb.lint(Selection(select=["conflicting-value"])).findings:
        named = [related.path for related in finding.related if related.path in pages]
        if finding.path in pages and named:
            yield Item([finding.path, *named], finding.message)
    for first, second, share in sorted(alike_pages(kb, 2), key=lambda pair: -pair[2]):
        if 0.25 <= share < 1 and first.path in pages and second.path in pages:
            reason = f"{share:.0%} of the text is shared; the rest differs"
            yield Item([first.path, second.path], reason)


def _unlinked(kb: View, pages: dict[str, Page]) -> list[Item]:
    naming: dict[str, set[str]] = defaultdict(set)
    for page in pages.values():
        for claim in kb.claims.of(page):
            if claim.is_current and claim.kind in ("path", "file", "symbol"):
                naming[claim.name].add(page.path)
    shared: dict[tuple[str, str], list[str]] = defaultdict(list)
    for name, paths in naming.items():
        # What many pages name says little about any two of them.
        if len(paths) <= 4:
            for pair in combinations(sorted(paths), 2):
                shared[pair].append(name)

    def links_to(source: str, target: str) -> bool:
        return any(found.path == target for _, found in kb.links.of(pages[source]))

    return [
        Item([first, second], f"both name {_some(names)}")
        for (first, second), names in sorted(shared.items(), key=lambda pair: -len(pair[1]))
        if len(names) > 1 and not links_to(first, second) and not links_to(second, first)
    ]


def _loose_ends(kb: View, pages: dict[str, Page], today: date) -> list[Item]:
    aged = []
    for page in pages.values():
        markers = Counter(marker.name for marker in page.markers if marker.name in OPEN_MARKERS)
        is_draft = page.kind == "draft" and page.role == "page" and page.stage != "archive"
        if is_draft or (markers and page.speaks_of_today):
            age = days_between(kb.evidence.last_touched(page), today)
            what = ["a draft"] if is_draft else []
            what += [counted(count, f"{name} marker") for name, count in markers.items()]
            if markers or age >= 7:
                reason = f"{listed(what)}; untouched for {counted(age, 'day')}"
                aged.append((age, Item([page.path], reason)))
    return [item for _, item in sorted(aged, key=lambda pair: -pair[0])]


def _from_usage(kb: View, pages: dict[str, Page], today: date) -> Iterator[Item]:
    """What to promote, merge, write or archive."""
    seen = usage_of(kb)
    for place, count in seen.cited:
        if count >= 3:
            yield Item([place], f"cited {count} times: promote it to a convention or a decision")
    for path, count in seen.used:
        if count >= 5 and pages[path].kind in ("draft", "log"):
            yield Item([path], f"used {count} times: promote what it says to a lasting page")
    for pair, count in found_together(kb).most_common():
        if count >= 4 and all(path in pages for path in pair):
            yield Item(list(pair), f"the top two for {count} different queries: merge them?")
    for query, count in seen.unanswered:
        if count >= 2:
            yield Item([], f'"{query}" found nothing {count} times: write it down')
    # Going unused says little until the log has seen a fair amount of work.
    if sum(seen.events.values()) >= 50 and days_between(seen.since, today) >= 30:
        for page in map(pages.__getitem__, seen.never_used):
            if page.speaks_of_today and kb.evidence.last_touched(page) < seen.since:
                yield Item([page.path], f"unused since {seen.since}: archive it?")


def _undocumented(kb: View, today: date) -> list[Item]:
    history = kb.evidence.history
    if history is None:
        return []
    commits: dict[str, set[int]] = defaultdict(set)
    for path, commit in history.activity((today - timedelta(ACTIVE_DAYS)).isoformat()):
        is_in_folder = "/" in path and path in kb.tree.files
        if is_in_folder and is_source(kb, path) and "test" not in path.lower():
            commits[posixpath.dirname(path)].add(commit)
    mentioned = {
        folder
        for page in kb.pages.all()
        if page.tense == "present" or page.kind == "decision"
        for path in files_named(kb, page)
        for folder in (path, posixpath.dirname(path))
    }
    return [
        Item([folder], f"{counted(len(ids), 'commit')} in {ACTIVE_DAYS} days, and no page names it")
        for folder, ids in sorted(commits.items(), key=lambda pair: (-len(pair[1]), pair[0]))
        if len(ids) >= 3 and folder not in mentioned
    ]


def _some(names: list[str]) -> str:
    return listed([*names[:3], f"{len(names) - 3} more"] if len(names) > 4 else names)
