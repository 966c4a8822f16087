"""From a database's row to the parts of a page. Any value in a row may be of any type."""

import json
import re
from collections.abc import Collection, Mapping
from datetime import date
from typing import Any

from mem.edit.creating import slug
from mem.importers.reading import Row, day_of
from mem.kb.kinds import KIND_WORDS, KINDS
from mem.markdown import quoting
from mem.markdown.fields import as_texts
from mem.markdown.parser import parse
from mem.markdown.vocabulary import FIELD_NAMES, KNOWN_KEYS, field_name

_OUR_KEYS = KNOWN_KEYS | {*FIELD_NAMES.values(), "imported"}
_TITLE_LENGTH = 80


def text_of(value: object) -> str:
    """What is not text is spelled as JSON, so that none of it is lost."""
    if value in (None, [], {}):
        return ""
    if isinstance(value, float):  # pandas and spreadsheets write the id 12 as `12.0`
        return json.dumps(value).removesuffix(".0")
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return re.sub(r"\r\n?", "\n", text).replace("\0", "\ufffd").strip()


def listed(value: object) -> list[Any]:
    if isinstance(value, list):
        return value
    return [value] if value else []


def list_of(value: object) -> list[str]:
    """From a list, or from a comma-separated string."""
    if isinstance(value, str):
        value = value.split(",")
    items = value if isinstance(value, list) else [value]
    return as_texts([text_of(item) for item in items])


def dates(row: Row, **names: str) -> dict[str, str]:
    return {ours: day_of(row.get(theirs)) for ours, theirs in names.items()}


def rest(row: Row, used: Collection[str]) -> dict[str, Any]:
    """The other fields, renamed where their name would mean something here."""
    return {
        f"source_{key}" if field_name(key) in _OUR_KEYS else key: value
        for key, value in row.items()
        if key not in used
    }


def title_from(text: str) -> str:
    line = text.partition("\n")[0].lstrip("# ")
    return line if len(line) <= _TITLE_LENGTH else f"{line[:_TITLE_LENGTH].rsplit(' ', 1)[0]}…"


def page_text(title: str, sections: Mapping[str, str]) -> str:
    """A section without a name has no heading; one without content is left out."""
    parts = [f"# {quoting.plain(title)}"]
    for name, content in sections.items():
        if name and content:
            parts.append(f"## {name}")
        if content:
            parts.append(_contained(content))
    return "\n\n".join(parts) + "\n"


def _contained(text: str) -> str:
    """Text that neither swallows what follows it nor passes for a merge conflict."""
    text = re.sub(r"(?m)^(?=<{7} |>{7} )", " ", text)
    if not any(opening in text for opening in ("```", "~~~", "<")):
        return text
    above = f".\n\n{text}\n\n"
    ends = any(heading.start == len(above) for heading in parse(f"{above}# End").headings)
    return text if ends else quoting.code_block(text)


def memory_page(kind: str, title: str, text: str, day: str) -> tuple[str, str, dict[str, str]]:
    """The path, text and fields of a page for one of the kinds that `mem remember` has."""
    page, name = KIND_WORDS[kind], slug(title)
    folder, section = KINDS[page].folder, KINDS[page].text_section
    dated = f"{day or date.today()}-{name}"
    if page == "decision":
        sections = {"Context": "Not recorded.", section: text}
        return f"{folder}/{dated}.md", page_text(title, sections), {"status": "Accepted"}
    if page == "troubleshooting":
        body = page_text(title, {"Symptom": text})
        return f"{folder}/current/{dated}.md", body, {"status": "Open"}
    return f"{folder}/{name}.md", page_text(title, {section: text}), {}
