"""From records to pages, in one draft. The input is only read."""

import json
import os
import re
from collections.abc import Container, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from mem.base.digests import digest
from mem.base.errors import MemError
from mem.base.patterns import regex
from mem.base.secrets import find_secrets
from mem.base.trees import fold
from mem.edit import indexes
from mem.edit.creating import as_ordinary_page
from mem.edit.draft import Draft
from mem.edit.fields import set_field
from mem.edit.lifecycle import settle
from mem.edit.markup import UNSAFE_IN_NAMES, without_device_name
from mem.edit.relinking import relink
from mem.importers.links import carry_links
from mem.importers.records import Bad, Record
from mem.kb.learnings import holds_learnings
from mem.kb.page import Page
from mem.markdown.frontmatter import read_frontmatter, with_frontmatter

_STAMP = regex(r"(?m)^imported: *(?P<record>\w+)-(?P<page>\w+) *\r?\n")


@dataclass
class Tally:
    """Every record ends in exactly one of these."""

    created: list[str] = field(default_factory=list)
    revised: list[str] = field(default_factory=list)  # the record changed, and the page had not
    unchanged: list[str] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)  # both changed, so the page stands
    failed: list[Bad] = field(default_factory=list)


def plan(draft: Draft, records: list[Record], root: Path) -> Tally:
    """`root` is the folder that the input lies in; files outside it are never copied."""
    before, tally = draft.kb, Tally()
    earlier = {page.field("source"): page for page in before.pages.all()}
    paths, wanted = _placed(draft, records, earlier, tally)
    topics = {fold(p.field("topic")): p.path for p in before.pages.all() if not p.is_retired}
    written = []
    # A link of theirs may be rewritten below, which must not pass for somebody's edit.
    untouched = {path for path in tally.unchanged if _is_as_imported(draft.text(path))}
    paths = {source: page.path for source, page in earlier.items()} | paths
    for record in wanted:
        path = paths[record.source]
        try:
            draft.write(path, _text(draft, record, paths, topics))
        except MemError as error:
            tally.failed.append(Bad(record.origin, error.message))
        except RecursionError:
            tally.failed.append(Bad(record.origin, "its fields nest too deep"))
        else:
            outcome = tally.revised if record.source in earlier else tally.created
            outcome.append(path)
            written.append(record)
    by_file = {r.file: paths[r.source] for r in records if r.file and r.source in paths}
    carry_links(draft, written, by_file, paths, root)
    relink(draft, before, {}, leave=set(tally.revised))
    items = [path for path in tally.revised if draft.kb.pages[path].is_item]
    moved = dict(zip(items, settle(draft, items), strict=True)) if items else {}
    tally.revised = [moved.get(path, path) for path in tally.revised]
    for record in written:
        path = paths[record.source]
        _stamp(draft, moved.get(path, path), _record_digest(record, paths))
    for path in untouched & draft.touched:
        if stamp := _STAMP.search(draft.text(path)):
            _stamp(draft, path, stamp["record"])
    indexes.file(draft, tally.created)
    return tally


def _placed(
    draft: Draft, records: list[Record], earlier: dict[str, Page], tally: Tally
) -> tuple[dict[str, str], list[Record]]:
    """The path of each record's page, by source, and the records that need writing."""
    kb, paths, wanted = draft.kb, dict[str, str](), []
    taken = set(map(fold, kb.tree.files))
    secrets = [_secret_in(record) for record in records]
    known = {*earlier, *(r.source for r, found in zip(records, secrets, strict=True) if not found)}
    for record, secret in zip(records, secrets, strict=True):
        if secret:
            tally.failed.append(Bad(record.origin, f"it holds a possible secret: {secret}"))
        elif record.source in paths:
            tally.failed.append(Bad(record.origin, f"an earlier record is also {record.source}"))
        elif page := earlier.get(record.source):
            paths[record.source] = page.path
            text = draft.text(page.path)
            stamp = _STAMP.search(text)
            if stamp and stamp["record"] == _record_digest(record, known):
                tally.unchanged.append(page.path)
            elif _is_as_imported(text):
                wanted.append(record)
            else:
                tally.kept.append(page.path)
        else:
            path = kb.prefix + _safe(record.path)
            if not record.file:
                path = as_ordinary_page(kb, path)
            if fold(path) in taken or kb.tree.has_file(path):
                if holds_learnings(path):
                    reason = f"{path} exists, and citations need that name"
                    tally.failed.append(Bad(record.origin, reason))
                    continue
                path = f"{path.removesuffix('.md')}-{digest(record.source)[:6]}.md"
            taken.add(fold(path))
            paths[record.source] = path
            wanted.append(record)
    return paths, wanted


def _secret_in(record: Record) -> str:
    stated = "\n".join(_values([record.path, record.source, record.text, record.fields]))
    return next((secret.kind for secret in find_secrets(stated)), "")


def _values(values: list[object]) -> Iterator[str]:
    """As lines of `key: value`, without the escapes of JSON, which would hide a secret's shape."""
    queue = [("", value) for value in values]
    for label, value in queue:
        if isinstance(value, dict):
            queue += ((f"{key}: ", item) for key, item in value.items())
        elif isinstance(value, list | tuple):
            queue += ((label, item) for item in value)
        else:
            yield f"{label}{value}"


def _safe(path: str) -> str:
    parts = (re.sub(UNSAFE_IN_NAMES, "-", part).strip(". ") for part in path.split("/"))
    *folders, name = [os.fsencode(part)[:150].decode(errors="ignore") for part in parts if part]
    name = re.sub(r"(?i)\.(?:md|markdown)$", "", name)
    return "/".join(map(without_device_name, [*folders, f"{name}.md"]))


def _text(draft: Draft, record: Record, paths: dict[str, str], topics: dict[str, str]) -> str:
    kb, path = draft.original, paths[record.source]
    stated = {key: value for key, value in record.fields.items() if value not in (None, "", [], {})}
    for role, sources in record.relations.items():
        if known := [kb.relative(paths[source]) for source in sources if source in paths]:
            stated[role] = known
        if absent := [source for source in sources if source not in paths]:
            stated[f"source_{role}"] = absent
    own = read_frontmatter(record.text)
    if own.data.get("source"):
        stated["earlier_source"] = own.data["source"]
    stated["source"] = record.source
    # A topic names one page. The newcomer keeps its own under another key.
    topic = str(stated.get("topic") or own.data.get("topic") or "")
    if topic and topics.setdefault(fold(topic), path) != path:
        stated |= {"topic": f"{topic} ({digest(record.source)[:6]})", "source_topic": topic}
    if not own.closing:
        text = with_frontmatter(stated, record.text)
        if problem := read_frontmatter(text).problem:
            raise MemError("bad-fields", f"its fields do not fit in frontmatter: {problem.message}")
        return text
    if own.problem or own.toml:  # written anew, as YAML, from what could be read of it
        return with_frontmatter(own.data | stated, record.text[own.end :])
    text = record.text
    for name, value in stated.items():
        text = set_field(text, path, name, value)
    return text


def _record_digest(record: Record, known: Container[str]) -> str:
    """It also changes when a record that this one names has arrived."""
    absent = [name for names in record.relations.values() for name in names if name not in known]
    parts = [record.text, record.fields, record.relations, absent]
    return "r" + digest(json.dumps(parts, sort_keys=True, default=str))[:7]


def _page_digest(text: str) -> str:
    return digest(" ".join(_STAMP.sub("", text, count=1).split()))[:8]


def _is_as_imported(text: str) -> bool:
    stamp = _STAMP.search(text)
    return stamp is not None and stamp["page"] == _page_digest(text)


def _stamp(draft: Draft, path: str, record_digest: str) -> None:
    """Two digests tell a later import whether the record has changed, and whether the page has."""
    text = _STAMP.sub("", draft.text(path), count=1)
    closing = read_frontmatter(text).closing
    stamp = f"imported: {record_digest}-{_page_digest(text)}\n"
    draft.write(path, text[:closing] + stamp + text[closing:])
