"""The sections that a page has, under every name that they go by."""

from mem.kb.fields import as_texts, labels
from mem.kb.markdown import Document
from mem.kb.vocabulary import section_names


def sections(document: Document) -> dict[str, bool]:
    """Each section by every name that it goes by, and whether it says anything."""
    found: list[tuple[str, bool]] = [
        (key, bool(as_texts(value)) or isinstance(value, dict))
        for key, value in document.frontmatter.data.items()
    ]
    # A title such as "Error in the build" is not a section.
    several_tops = sum(heading.level == 1 for heading in document.headings) > 1
    for heading in document.headings:
        if heading.level > 1 or several_tops:
            blocks = document.section_blocks(heading)
            filled = any(b.kind not in ("heading", "html") and not _is_todo(b.text) for b in blocks)
            found.append((heading.text, filled or ": " in heading.text))
    titles = {heading.start for heading in document.headings}
    found += ((label.name, True) for label in labels(document) if label.key not in titles)
    names: dict[str, bool] = {}
    for text, filled in found:
        for name in section_names(text[:200]):
            names[name] = names.get(name, False) or filled
    return names


def _is_todo(text: str) -> bool:
    return text.startswith(("TODO", "TBD")) or not text.strip(" .?-…")
