"""Something to remember, as a caller states it, and where in a page each part of it goes."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from mem.base.errors import MemError
from mem.edit.passages import Passage, visible
from mem.kb.kinds import KIND_WORDS, KINDS
from mem.markdown import quoting
from mem.markdown.parser import LEAD, parse
from mem.markdown.sections import section_bounds

MEMORY_KINDS = (
    *("decision", "trouble", "convention", "architecture"),
    *("reference", "term", "learning", "note"),
)
PREFIXES = {
    "decision": "decision",
    "infra": "architecture",
    "trouble": "trouble",
    "tool": "reference",
    "lesson": "learning",
    "pref": "convention",
    "security": "convention",
    "perf": "architecture",
}


@dataclass(frozen=True)
class Memory:
    """`files` are paths from the repository root, by the time it is saved."""

    text: str = ""
    kind: str = ""
    title: str = ""
    topic: str = ""
    key: str = ""
    files: Sequence[str] = ()
    tags: Sequence[str] = ()
    scope: str = "local"
    symptom: str = ""
    error: str = ""
    cause: str = ""
    fix: str = ""
    conflicts_with: str = ""

    @property
    def parts(self) -> list[str]:
        stated = (self.text, self.symptom, self.error, self.cause, self.fix)
        return [part for part in stated if part.strip()]


def checked(memory: Memory) -> Memory:
    """With its key spelled out, and the kind that its other parts imply. That may be none."""
    memory = _unkeyed(memory) if memory.key else memory
    is_trouble = any((memory.symptom, memory.error, memory.cause, memory.fix))
    kind, topic = memory.kind.lower(), quoting.printable(memory.topic)
    if not kind and (is_trouble or memory.conflicts_with):
        kind = "trouble" if is_trouble else "learning"
    if kind and kind not in MEMORY_KINDS:
        synonyms = [word for word in MEMORY_KINDS if KIND_WORDS[word] == KIND_WORDS.get(kind)]
        if not synonyms:
            hint = f"use one of {', '.join(MEMORY_KINDS)}"
            raise MemError("usage", f"there is no kind `{kind}`", hint)
        kind = synonyms[0]
    if is_trouble and kind != "trouble":
        raise MemError("usage", "--symptom, --error, --cause and --fix need --kind trouble")
    if memory.conflicts_with and kind != "learning":
        raise MemError("usage", "--conflicts-with needs --kind learning")
    if not memory.parts:
        raise MemError("usage", "the text is empty")
    return replace(memory, kind=kind, topic=topic, title=quoting.printable(memory.title))


def _unkeyed(memory: Memory) -> Memory:
    repository, prefix, topic = (*map(str.strip, memory.key.split("/", 2)), "", "")[:3]
    if not (repository and topic and prefix in PREFIXES):
        hint = f"the prefix is one of {', '.join(PREFIXES)}"
        raise MemError("usage", f"the key {memory.key} is not repo/prefix/topic", hint)
    if memory.kind or memory.topic:
        raise MemError("usage", "--key stands for --kind and --topic; give one or the other")
    kind = PREFIXES[prefix]
    if memory.scope != "local" and kind != "learning":
        topic = f"{repository}/{topic}"  # or one repository would revise another's page
    return replace(memory, key="", kind=kind, topic=topic, tags=(*memory.tags, prefix))


def passages(memory: Memory, kind: str, has_symptom: bool) -> list[Passage]:
    """For a page of `kind`. Failing any other symptom, the text is the symptom."""
    section = KINDS[kind].text_section
    if kind == "troubleshooting" and not (has_symptom or (memory.symptom + memory.error).strip()):
        section = "Symptom"
    stated = (
        *_by_section(memory.text, section),
        Passage("symptom", "Symptom", memory.symptom),
        Passage("error", "Symptom", memory.error.strip() and quoting.code_block(memory.error)),
        Passage("cause", "Cause", memory.cause),
        Passage("fix", "Solution", memory.fix),
    )
    return [passage for passage in stated if passage.content.strip()]


def _by_section(text: str, home: str) -> Iterator[Passage]:
    """The text's own `##` headings name sections. What comes before them goes to `home`."""
    document = parse(LEAD + visible(text))
    headings = [h for h in document.headings if h.level == 2 and h.text[:1].isalnum()]
    stops = [*(heading.start for heading in headings), len(document.text)]
    contents = {home: [document.text[len(LEAD) : stops[0]]]}
    for heading, stop in zip(headings, stops[1:], strict=True):
        name = next((n for n in contents if n.lower() == heading.text.lower()), heading.text)
        start = section_bounds(document, heading)[0]
        contents.setdefault(name, []).append(document.text[start:stop])
    for name, pieces in contents.items():
        part = "text" if name == home else "_".join(["text", *re.findall(r"\w+", name.lower())])
        yield Passage(part, name, "\n\n".join(piece.strip() for piece in pieces))
