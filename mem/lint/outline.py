"""Turns a page into the JSON that schemas describe, and their verdicts into findings."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from mem.kb.fields import read_fields
from mem.kb.frontmatter import KeyPath
from mem.kb.layout import stem
from mem.kb.markdown import Document
from mem.kb.page import Page
from mem.kb.schemas import Schemas, Violation
from mem.kb.sections import sections
from mem.kb.vocabulary import FILE_KINDS, KNOWN_KEYS
from mem.lint.context import Context
from mem.lint.finding import WHOLE_PAGE, Finding

_RULES = ("missing-section", "bad-filename", "missing-status")
_DATES = ("date", "updated", "verified", "closed")


class Validation:
    """Several rules report on one validation, so the latest page's is kept."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._schemas = Schemas(context.own_schemas)
        self._latest: tuple[str, dict[str, list[Finding]]] = "", {}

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
        if (fields or self._context.own_schemas) and not document.frontmatter.problem:
            violations = self._schemas.violations("frontmatter", fields)
        violations = [v._replace(path=("frontmatter", *v.path)) for v in violations]
        names = [name for name in self._names(page) if name in self._schemas]
        if names:
            instance = outline(page, document, fields, self._context.kb.is_mem)
            violations += (v for name in names for v in self._schemas.violations(name, instance))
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
