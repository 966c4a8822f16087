"""What Hugo's shortcodes and Jekyll's Liquid tags have in common: they may stand for a link."""

import re
from collections.abc import Iterable

from mem.base.patterns import regex
from mem.dialects.masking import replaced
from mem.markdown.document import Document, Link

_TEMPLATED_DEFINITION = regex(r"(?m)^(?P<label> {0,3}\[[^\]\n]+\]: *)(?P<url>\S*\{[{%].*\S)")


def as_target(found: re.Match[str]) -> str:
    """For a mask: what a tag names, in its groups `path` and `fragment`, as a link's target."""
    return _target(found).replace(" ", "%20")


def _target(found: re.Match[str]) -> str:
    return found["path"] + (found["fragment"] or "")


def add_references(document: Document, tags: Iterable[re.Match[str]]) -> None:
    """Each takes the place of the link that the parser has made of its mask."""
    parsed = {link.start: link for link in document.links}
    for found in tags:
        replaced_link = parsed.pop(found.start(), None)
        role = replaced_link.role if replaced_link else ""
        parsed[found.start("path")] = Link("ref", _target(found), *found.span("path"), role)
    document.links[:] = parsed.values()


def with_whole_definitions(body: str) -> str:
    """The spaces in `[label]: {{ site.repo }}/issues` would leave the label undefined."""
    return replaced(
        _TEMPLATED_DEFINITION, body, lambda found: found["label"] + found["url"].replace(" ", "_")
    )
