"""Turns a page into the JSON that schemas describe, and their verdicts into findings."""

import json
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any

from mem.base.digests import digest
from mem.base.secrets import mask
from mem.kb.kinds import FILE_KINDS
from mem.kb.layout import stem
from mem.kb.page import Page
from mem.kb.violation import Violation
from mem.lint.context import Context
from mem.lint.finding import WHOLE_PAGE, Finding
from mem.markdown.document import Document
from mem.markdown.fields import read_fields
from mem.markdown.frontmatter import KeyPath
from mem.markdown.sections import sections
from mem.markdown.vocabulary import KNOWN_KEYS, SECTION_NAMES

if TYPE_CHECKING:
    from mem.kb.schemas import Schemas

_BUILT_IN = ("decision", "task", "troubleshooting", "log")
_RULES = ("missing-section", "bad-filename", "missing-status")
_DATES = ("date", "updated", "verified", "closed")


class _Verdicts:
    """What the schemas said of each instance. Most edits change none, and so need no validator."""

    def __init__(self, context: Context) -> None:
        self._own = context.own_schemas
        schema = "CREATE TABLE verdicts (key TEXT PRIMARY KEY, data TEXT) WITHOUT ROWID"
        self._database = context.kb.cache.open(f"schemas-{context.kb.id}", schema, str(self._own))
        self._is_kept = bool(context.kb.cache.folder)
        self._known: dict[str, list[Violation] | None] = {}
        self._fresh: list[str] = []

    @cached_property
    def _schemas(self) -> "Schemas":
        from mem.kb.schemas import Schemas  # jsonschema takes longer to import than a warm run

        return Schemas(self._own)

    def on(self, name: str, instance: object) -> list[Violation]:
        key = f"{name} {instance}"
        if key not in self._known:
            self._known[key] = self._stored(key) if self._is_kept else None
        if (known := self._known[key]) is None:
            known = self._known[key] = self._schemas.violations(name, instance)
            self._fresh.append(key)
        return known

    def _stored(self, key: str) -> list[Violation] | None:
        query = "SELECT data FROM verdicts WHERE key = ?"
        row = self._database.execute(query, [digest(key)]).fetchone()
        return [Violation(tuple(p), *rest) for p, *rest in json.loads(row[0])] if row else None

    def save(self) -> None:
        rows = [(digest(key), mask(json.dumps(self._known[key]))) for key in self._fresh]
        self._fresh.clear()
        with self._database as database:
            database.executemany("REPLACE INTO verdicts VALUES (?, ?)", rows)


class Validation:
    """Several rules report on one validation, so the latest page's is kept."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._verdicts = _Verdicts(context)
        self._own = {stem(stem(path)) for path in context.own_schemas}
        self._latest: tuple[str, dict[str, list[Finding]]] = "", {}
        context.on_finish.append(self._verdicts.save)

    def findings(self, page: Page) -> dict[str, list[Finding]]:
        """By rule."""
        if self._latest[0] != page.path:
            by_rule = defaultdict(list)
            for name, finding in self._validate(page, self._context.document(page)):
                by_rule[name].append(finding)
            self._latest = page.path, by_rule
        return self._latest[1]

    def _validate(self, page: Page, document: Document) -> Iterator[tuple[str, Finding]]:
        if page.role in ("template", "core"):
            return
        fields, places = _frontmatter(document)
        violations = []
        if not document.frontmatter.problem:
            # The built-in schema judges each key alone, and pages share many of their values.
            alone = [{key: value} for key, value in fields.items() if key in KNOWN_KEYS]
            parts = [fields] if "frontmatter" in self._own else alone
            violations = [v for part in parts for v in self._verdicts.on("frontmatter", part)]
        violations = [v._replace(path=("frontmatter", *v.path)) for v in violations]
        for name in self._names(page):
            if name in self._own or name in _BUILT_IN:
                instance = outline(page, document, fields, self._context.kb.is_mem)
                violations += self._verdicts.on(
                    name, instance if name in self._own else _bare(instance, name)
                )
        for violation in violations:
            name = violation.rule if violation.rule in _RULES else "schema"
            yield name, _finding(violation, name, page, places)

    def _names(self, page: Page) -> list[str]:
        """`page`, the page's kind, and its top folder: the schemas that it answers to."""
        if page.role != "page":
            return []
        if page.kind == "log" and stem(page.path).lower() in FILE_KINDS:
            return ["page"]  # one running log, not a page a day
        top, _, rest = self._context.kb.relative(page.path).partition("/")
        folder = [top] if rest and top not in ("config", "frontmatter", "task", "log") else []
        return list(dict.fromkeys(["page", page.kind, *folder]))


def _bare(outline: dict[str, Any], name: str) -> dict[str, Any]:
    """Only what the built-in schema looks at, so that many pages share one verdict."""
    sections = {key: value for key, value in outline["sections"].items() if key in SECTION_NAMES}
    kept = ("layout", "status", *["filename"] * (name in ("decision", "log")))
    return {key: outline[key] for key in kept if key in outline} | {"sections": sections}


def outline(
    page: Page, document: Document, frontmatter: dict[str, Any], is_mem: bool
) -> dict[str, Any]:
    status = page.status.name or page.status.text
    return {
        "filename": page.path.rpartition("/")[2],
        "layout": "mem" if is_mem else "other",
        "title": page.title,
        **({"status": status} if status else {}),
        "frontmatter": frontmatter,
        "sections": sections(document),
    }


def _frontmatter(document: Document) -> tuple[dict[str, Any], dict[KeyPath, tuple[int, int]]]:
    """The stated fields, known ones under their own spelling, and where each value stands."""
    data, located = document.frontmatter[:2]
    names = {key: key.lower().replace("-", "_") for key in data}
    names = {key: name if name in KNOWN_KEYS else key for key, name in names.items()}
    fields = {names[key]: value for key, value in data.items() if value not in (None, "")}
    places: dict[KeyPath, tuple[int, int]] = {
        (names[str(path[0])], *path[1:]): (place.start, place.end)
        for path, place in located.items()
        if path
    }
    # `**Date:** 2026-02-30` and `last_updated:` are as wrong as `date:` would be.
    for name, field in read_fields(document).items():
        if name in _DATES and name not in fields and _looks_like_date(field.text):
            fields[name], places[name,] = field.text, (field.start, field.end)
    return fields, places


def _looks_like_date(text: str) -> bool:
    return text[:1].isdigit() and sum(character.isdigit() for character in text[:10]) >= 6


def _finding(
    violation: Violation, rule: str, page: Page, places: dict[KeyPath, tuple[int, int]]
) -> Finding:
    top, *rest = violation.path or ("",)
    start = end = WHOLE_PAGE
    subject = str(rest[0] if rest else top)
    message = violation.message
    if top == "frontmatter":
        steps = (tuple(rest[:length]) for length in range(len(rest), 0, -1))
        start, end = next((places[path] for path in steps if path in places), (start, end))
    elif top == "status" and page.status.text:
        start, end = page.status.start, page.status.end
    elif top == "filename":
        message = message.replace("`filename`", "the file name", 1)
    elif top == "sections" and rest:
        subject = subject.capitalize().replace("Follow up", "Follow-up")
        message = f"the section {subject} is missing or empty"
    return Finding(message, "", start, end, subject, minor=violation.severity == "warning")
