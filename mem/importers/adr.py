"""Decision records, as adr-tools, MADR and log4brains write them."""

import posixpath
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from urllib.parse import unquote

from mem.importers.reading import MarkdownFile, markdown_documents
from mem.importers.records import Bad, Read, Record, Skipped
from mem.kb.layout import locate, stem
from mem.kb.statuses import recognise_status
from mem.markdown.document import Document
from mem.markdown.fields import read_fields
from mem.markdown.vocabulary import field_name

# adr-tools spelled it with a c for years.
_CLAIM = re.compile(r"(?i)\W*super[sc]ede(?:s|(?P<passive>d by))\b")
_NUMBER = re.compile(r"(?i)(?:adr[-_ ]?)?(\d+)\b")
_NO_DECISION = {
    "index": "an index; the knowledge base keeps its own",
    "template": "a template, not a decision",
}


def read(path: Path) -> Iterator[Read]:
    decisions: dict[str, MarkdownFile] = {}
    for file in markdown_documents(path):
        if isinstance(file, Bad):
            yield file
        elif reason := _NO_DECISION.get(locate(file.name, "", {}).role):
            yield Skipped(file.name, reason)
        else:
            decisions[file.name] = file
    claims = {claim for name in decisions for claim in _claims(name, decisions)}
    prefix = f"adr:{_place_in_repository(path)}"
    for name, location, document in decisions.values():
        stated = read_fields(document)
        status = recognise_status(stated["status"].text, {})[1] if "status" in stated else ""
        # A successor may replace only a part, so its word alone retires nothing.
        is_replaced = status == "Superseded" or any(by == old == name for by, old, _ in claims)
        related = {
            "supersedes": {old for _, old, new in claims if new == name},
            "superseded_by": {new for _, old, new in claims if old == name and is_replaced},
        }
        relations = {
            role: [prefix + other for other in sorted(others)]
            for role, others in related.items()
            if role not in stated
        }
        yield Record(
            origin=name,
            source=prefix + name,
            path=f"decisions/{name}",
            text=document.text,
            fields={"status": "Superseded"} if is_replaced and status != "Superseded" else {},
            relations=relations,
            file=location,
        )


def _place_in_repository(folder: Path) -> str:
    """Tells apart the packages of one repository, each of which numbers its decisions from 1."""
    folder = folder.resolve()
    top = next((each for each in (folder, *folder.parents) if (each / ".git").exists()), folder)
    return "".join(f"{part}/" for part in folder.relative_to(top).parts)


def _claims(name: str, decisions: Mapping[str, MarkdownFile]) -> Iterator[tuple[str, str, str]]:
    """Each supersession that a decision states: who says so, the old one and the new one."""
    document = decisions[name].document
    for text, start, end in _statements(document):
        if not (claim := _CLAIM.match(text)):
            continue
        link = next((link for link in document.links if start <= link.start < end), None)
        if link:
            target = posixpath.join(posixpath.dirname(name), unquote(link.target.partition("#")[0]))
            named = list(decisions.keys() & {posixpath.normpath(target)})
        else:
            number = _number(text[claim.end() :].strip(": "))
            named = [other for other in decisions if number and _number(stem(other)) == number]
        if len(named) == 1 and named != [name]:
            yield (name, name, named[0]) if claim["passive"] else (name, named[0], name)


def _statements(document: Document) -> Iterator[tuple[str, int, int]]:
    """The status, and the blocks under Status (adr-tools) and Links (MADR, log4brains)."""
    if status := read_fields(document).get("status"):
        yield status.text, status.start, status.end
    for heading in document.headings:
        if field_name(heading.text) in ("status", "links"):
            for block in document.section_blocks(heading):
                if block.kind in ("paragraph", "item"):
                    yield block.text, block.start, block.end


def _number(text: str) -> str:
    found = _NUMBER.match(text)
    return re.sub(r"^0+(?=\d)", "", found[1]) if found else ""
