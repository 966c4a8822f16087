"""Decision records, as adr-tools, MADR and log4brains write them."""

import posixpath
import re
from collections.abc import Collection, Iterator
from functools import partial
from pathlib import Path
from urllib.parse import unquote

from mem.base.patterns import regex
from mem.importers.reading import MarkdownFile, markdown_documents
from mem.importers.records import Bad, Read, Record, Skipped
from mem.kb.distill import distill
from mem.kb.layout import Place, locate, stem
from mem.kb.links import join
from mem.kb.statuses import RETIRED_STATUSES
from mem.kb.supersession import supersessions
from mem.markdown.document import Link
from mem.markdown.fields import read_fields

_NUMBER = regex(r"(?i)(?:adr[-_ ]?)?(\d+)\b")
_A_DECISION = Place(kind="decision", role="page", stage="", tense="record", area="")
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
    pages = {
        name: distill(file.document, name, _A_DECISION, statuses={})
        for name, file in decisions.items()
    }
    newer = supersessions(pages, partial(_resolve, pages))
    prefix = f"adr:{_place_in_repository(path)}"
    for name, location, document in decisions.values():
        stated = read_fields(document)
        is_unmarked = name in newer and pages[name].status.name not in RETIRED_STATUSES
        related = {
            "supersedes": [old for old in newer if name in newer[old]],
            "superseded_by": newer.get(name, []),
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
            fields={"status": "Superseded"} if is_unmarked else {},
            relations=relations,
            file=location,
        )


def _place_in_repository(folder: Path) -> str:
    """Tells apart the packages of one repository, each of which numbers its decisions from 1."""
    folder = folder.resolve()
    top = next((each for each in (folder, *folder.parents) if (each / ".git").exists()), folder)
    return "".join(f"{part}/" for part in folder.relative_to(top).parts)


def _resolve(names: Collection[str], source: str, link: Link) -> list[str]:
    """The decisions that a link may mean: by its path, or else by its name or number."""
    target = unquote(link.target.partition("#")[0])
    path = join(posixpath.dirname(source), target)
    if path in names or not link.is_by_name:
        return [path]
    named = [name for name in names if stem(name) == posixpath.basename(target).removesuffix(".md")]
    number = _number(target)
    return named or [name for name in names if number and _number(stem(name)) == number]


def _number(text: str) -> str:
    found = _NUMBER.match(text)
    return re.sub(r"^0+(?=\d)", "", found[1]) if found else ""
