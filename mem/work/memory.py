"""Something to remember, as a caller states it, and where in a page each part of it goes."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from mem.base.errors import MemError
from mem.edit.contributions import Contribution
from mem.edit.text import own_sections
from mem.kb.kinds import KIND_WORDS, KINDS
from mem.markdown import quoting
from mem.markdown.document import Document, Heading
from mem.markdown.literal import literal
from mem.markdown.parser import LEAD, parse
from mem.markdown.sections import find_section, sections
from mem.markdown.vocabulary import section_names, words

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

    @property
    def as_written(self) -> list[str]:
        """The parts as a page holds them."""
        prose = map(literal, (self.text, self.symptom, self.cause, self.fix))
        return list(filter(None, (*prose, _quoted(self.error))))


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
    if kind == "learning":  # it follows its number, where indentation means nothing
        memory = replace(memory, text=memory.text.lstrip())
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


def contributions(memory: Memory, kind: str, page: Document) -> list[Contribution]:
    """For `page`, which is of `kind`. Failing any other symptom, the text is the symptom."""
    home = KINDS[kind].text_section
    has_symptom = sections(page).get("symptom") or (memory.symptom + memory.error).strip()
    names_one = any("symptom" in section_names(p.section) for p in _by_section(memory.text, ""))
    if kind == "troubleshooting" and not (has_symptom or names_one):
        home = "Symptom"
    elif not KINDS[kind].is_dated and home and not find_section(page, home, exact=True):
        home = ""  # a page with other sections gains no new one
    stated = (
        *_by_section(memory.text, home),
        Contribution("symptom", "Symptom", literal(memory.symptom)),
        Contribution("error", "Symptom", _quoted(memory.error)),
        Contribution("cause", "Cause", literal(memory.cause)),
        Contribution("fix", "Solution", literal(memory.fix)),
    )
    return [contribution for contribution in stated if contribution.content or contribution.heading]


def outline(memory: Memory, kind: str) -> str:
    """A new page's headings, if the text has its own. Else the template's will do."""
    stated = contributions(memory, kind, parse(""))
    if not any(contribution.heading for contribution in stated):
        return ""
    headings: dict[str, str] = {}
    for contribution in (contribution for contribution in stated if contribution.section):
        headings.setdefault(
            words(contribution.section), contribution.heading or f"## {contribution.section}"
        )
    return "\n\n".join(headings.values())


def _quoted(error: str) -> str:
    return literal(quoting.code_block(error)) if error.strip() else ""


def _by_section(text: str, home: str) -> Iterator[Contribution]:
    """The text's own `##` headings name sections. What comes before them goes to `home`."""
    document = parse(LEAD + literal(text))
    named: dict[str, Heading] = {}
    for heading in own_sections(document):
        if heading.level == 2 and words(heading.text):  # a second of one name is a subsection
            named.setdefault(words(heading.text), heading)
    stops = [*(heading.start for heading in named.values()), len(document.text)]
    lead = document.text[len(LEAD) : stops[0]].rstrip()
    yield (
        Contribution("lead", "", lead) if words(home) in named else Contribution("text", home, lead)
    )
    for (name, heading), stop in zip(named.items(), stops[1:], strict=True):
        part = "_".join(["text", *re.findall(r"\w+", heading.text.lower())])
        start, end = document.span_of(heading)
        yield Contribution(
            part="text" if name == words(home) else part,
            section=heading.text,
            content=document.text[end:stop].strip("\n").rstrip(),
            heading=document.text[start:end].strip(),
        )
