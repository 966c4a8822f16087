"""The section that somebody means by `PAGE#SECTION`."""

from mem.base.errors import MemError
from mem.kb.knowledge_base import KnowledgeBase
from mem.kb.page import Page
from mem.markdown.document import Heading, Link
from mem.markdown.sections import find_section


def section_called(kb: KnowledgeBase, page: Page, part: str) -> Heading | None:
    """By its anchor, its heading, or another name that such a section goes by."""
    if not part:
        return None
    anchor = kb.links.resolve(page.path, Link("wiki", f"#{part}", 0, 0)).anchor
    exact = (
        heading for heading in page.headings if (heading.anchor or heading.text) in (anchor, part)
    )
    return next(exact, None) or find_section(kb.pages.document(page.path), part)


def no_such_section(page: Page, part: str) -> MemError:
    choices = ", ".join(f"#{heading.anchor}" for heading in page.headings[:20])
    hint = f"it has {choices}" if choices else ""
    return MemError("no-such-section", f"{page.path} has no #{part}", hint)
