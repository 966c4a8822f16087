"""The sections that a page has, under every name that they go by."""

from bisect import bisect_right

from mem.markdown.document import Block, Document
from mem.markdown.fields import as_texts, labels
from mem.markdown.vocabulary import section_names


def sections(document: Document) -> dict[str, bool]:
    """Each section by every name that it goes by, and whether it says anything."""
    found: list[tuple[str, bool]] = [
        (key, bool(as_texts(value)) or isinstance(value, dict))
        for key, value in document.frontmatter.data.items()
    ]
    # A title such as "Error in the build" is not a section.
    several_tops = sum(heading.level == 1 for heading in document.headings) > 1
    said = [block.start for block in document.blocks if _says_something(block)]
    for heading in document.headings:
        if heading.level > 1 or several_tops:
            first = bisect_right(said, heading.start)
            filled = first < len(said) and said[first] < document.section_end(heading)
            found.append((heading.text, filled or ": " in heading.text))
    titles = {heading.start for heading in document.headings}
    found += ((label.name, True) for label in labels(document) if label.key not in titles)
    names: dict[str, bool] = {}
    for text, filled in found:
        for name in section_names(text[:200]):
            names[name] = names.get(name, False) or filled
    return names


def _says_something(block: Block) -> bool:
    is_gap = block.text.startswith(("TODO", "TBD")) or not block.text[:9].strip(" .?-…")
    return block.kind not in ("heading", "html") and (not is_gap or block.kind == "code")
