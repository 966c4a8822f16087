"""Turns a page into the JSON that schemas describe, and their verdicts into findings."""

from collections.abc import Iterator
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from mem.base.digests import digest
from mem.base.errors import MemError, Unreadable
from mem.kb.kinds import FILE_KINDS
from mem.kb.knowledge_base import KnowledgeBase
from mem.kb.layout import OWN_FOLDER, stem
from mem.kb.page import Page
from mem.kb.violation import Violation
from mem.lint.finding import WHOLE_PAGE, Finding
from mem.markdown.document import Document, KeyPath, Span
from mem.markdown.fields import read_fields
from mem.markdown.sections import sections
from mem.markdown.vocabulary import KNOWN_KEYS, SECTION_NAMES

if TYPE_CHECKING:
    from mem.kb.schemas import Schemas

_BUILT_IN = ("decision", "task", "troubleshooting", "log")
_RULES = ("missing-section", "bad-filename", "missing-status")
_DATES = ("date", "updated", "verified", "closed")


class Validation:
    """The built-in schemas, and the knowledge base's own."""

    def __init__(self, kb: KnowledgeBase) -> None:
        self.is_mem = kb.is_mem
        self._prefix = kb.prefix
        self._memo = kb.memo
        self._texts = _own_schemas(kb)
        self._own = {stem(stem(path)) for path, _ in self._texts}
        self.key = repr((self.is_mem, self._prefix, self._texts))
        self._verdicts: dict[str, list[Violation]] = {}
        self._latest: tuple[str, list[tuple[str, Finding]]] = "", []

    def findings(self, page: Page, document: Document, rule: str) -> list[Finding]:
        if self._latest[0] != page.path:  # several rules report on one validation
            self._latest = page.path, list(self._validate(page, document))
        return [finding for name, finding in self._latest[1] if name == rule]

    def _validate(self, page: Page, document: Document) -> Iterator[tuple[str, Finding]]:
        if page.role in ("template", "core"):
            return
        fields, places = _frontmatter(document)
        violations = []
        if not document.frontmatter.problem:
            # The built-in schema judges each key alone, and pages share many of their values.
            alone = [{key: value} for key, value in fields.items() if key in KNOWN_KEYS]
            parts = [fields] if "frontmatter" in self._own else alone
            violations = [v for part in parts for v in self._verdict("frontmatter", part)]
        if not self.is_mem and "frontmatter" not in self._own:  # its keys are another tool's
            violations = [v._replace(severity="warning") for v in violations]
        violations = [v._replace(path=("frontmatter", *v.path)) for v in violations]
        for name in self._names(page):
            if name in self._own:
                violations += self._verdict(name, _outline(page, document, fields, self.is_mem))
            elif name in _BUILT_IN:
                outline = _outline(page, document, fields, self.is_mem)
                violations += self._verdict(name, _bare(outline, name))
        for violation in violations:
            name = violation.rule if violation.rule in _RULES else "schema"
            yield name, _finding(violation, page, places)

    def _verdict(self, name: str, instance: object) -> list[Violation]:
        """Most edits change no instance, and so need no validator."""
        asked = f"{name} {instance}"
        if asked not in self._verdicts:
            self._verdicts[asked] = self._memo.of(
                _violations, self._texts, name, instance, slot=digest(asked), restore=_restored
            )
        return self._verdicts[asked]

    def _names(self, page: Page) -> list[str]:
        """`page`, the page's kind, and its top folder: the schemas that it answers to."""
        if page.role != "page":
            return []
        if page.kind == "log" and stem(page.path).lower() in FILE_KINDS:
            return ["page"]  # one running log, not a page a day
        top, _, rest = page.path.removeprefix(self._prefix).partition("/")
        folder = [top] if rest and top not in ("config", "frontmatter", "task", "log") else []
        return list(dict.fromkeys(["page", page.kind, *folder]))


def _own_schemas(kb: KnowledgeBase) -> tuple[tuple[str, str], ...]:
    """Each one's path and text."""
    folder, schemas = f"{kb.prefix}{OWN_FOLDER}/schemas", []
    on_disk = {f"{folder}/{file.name}" for file in (kb.tree.root / folder).glob("*.schema.json")}
    in_git = {p for p in kb.tree.outside if p.startswith(folder) and p.endswith(".schema.json")}
    for path in sorted(on_disk | in_git):
        try:
            if kb.tree.has_file(path):
                schemas.append((path, kb.tree.text(path)))
        except Unreadable as error:
            raise MemError("bad-schema", f"{path}: {error.message}") from None
    return tuple(schemas)


def _violations(own: tuple[tuple[str, str], ...], name: str, instance: object) -> list[Violation]:
    return _schemas(own).violations(name, instance)


@lru_cache(maxsize=1)
def _schemas(own: tuple[tuple[str, str], ...]) -> "Schemas":
    from mem.kb.schemas import Schemas  # late: jsonschema takes longer to load than a warm run

    return Schemas(dict(own))


def _restored(rows: list[Any]) -> list[Violation]:
    return [Violation(tuple(path), *rest) for path, *rest in rows]


def _bare(outline: dict[str, Any], name: str) -> dict[str, Any]:
    """Only what the built-in schema looks at, so that many pages share one verdict."""
    sections = {key: value for key, value in outline["sections"].items() if key in SECTION_NAMES}
    kept = ("layout", "status", "filename") if name in ("decision", "log") else ("layout", "status")
    return {key: outline[key] for key in kept if key in outline} | {"sections": sections}


def _outline(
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


def _frontmatter(document: Document) -> tuple[dict[str, Any], dict[KeyPath, Span]]:
    """The stated fields, known ones under their own spelling, and where each value stands."""
    data, located = document.frontmatter[:2]
    names = {key: key.lower().replace("-", "_") for key in data}
    names = {key: name if name in KNOWN_KEYS else key for key, name in names.items()}
    fields = {names[key]: value for key, value in data.items() if value not in (None, "")}
    places: dict[KeyPath, Span] = {
        (names[str(path[0])], *path[1:]): Span(place.start, place.end)
        for path, place in located.items()
        if path
    }
    # `**Date:** 2026-02-30` and `last_updated:` are as wrong as `date:` would be.
    for name, field in read_fields(document).items():
        if name in _DATES and name not in fields and _looks_like_date(field.text):
            fields[name], places[name,] = field.text, Span(field.start, field.end)
    return fields, places


def _looks_like_date(text: str) -> bool:
    return text[:1].isdigit() and sum(character.isdigit() for character in text[:10]) >= 6


def _finding(violation: Violation, page: Page, places: dict[KeyPath, Span]) -> Finding:
    top, *rest = violation.path or ("",)
    span = WHOLE_PAGE
    subject = str(rest[0] if rest else top)
    message = violation.message
    if top == "frontmatter":
        steps = (tuple(rest[:length]) for length in range(len(rest), 0, -1))
        span = next((places[path] for path in steps if path in places), span)
    elif top == "status" and page.status.text:
        span = page.status.span
    elif top == "filename":
        message = message.replace("`filename`", "the file name", 1)
    elif top == "sections" and rest:
        subject = subject.capitalize().replace("Follow up", "Follow-up")
        message = f"the section {subject} is missing or empty"
    return Finding(message, span=span, subject=subject, minor=violation.severity == "warning")
