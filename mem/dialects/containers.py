"""`:::` containers, as VitePress, Docusaurus and their relatives write them."""

import re
from collections.abc import Iterator

from mem.base.patterns import regex
from mem.dialects.masking import blank, outside_code, replaced
from mem.markdown.constructs import Construct, Placement

# `::: tip Title`, `:::note[Title]{.wide}`, `:::{note}`, and the `:::` that ends one
_MARKER = regex(
    r"(?m)^(?P<indent>[ \t>]*)(?P<fence>:{3,})[ \t]*(?:\{(?P<directive>[\w-]+)\}|(?P<name>[\w-]*))"
    r"(?P<rest>[^\r\n]*)"
)
_OPTIONS = regex(r"\{[^{}]*\}$")
_GROUPS = {"code-group": "code-group", "raw": "group", "v-pre": "group"}


def without_containers(body: str) -> str:
    """A marker that has a title stays, as the text that it is to CommonMark."""

    def masked(found: re.Match[str]) -> str:
        is_bare = not (found["rest"].strip() or found["directive"] or ">" in found["indent"])
        return blank(found[0]) if is_bare else found[0]

    return replaced(_MARKER, body, masked)


def constructs(body: str) -> Iterator[Construct]:
    for found in outside_code(_MARKER, body):
        name, rest = found["directive"] or found["name"], found["rest"].strip()
        marker = Construct("end", found.start("fence"), found.end(), fence=found["fence"])
        if name in _GROUPS or (not name and rest.startswith("{")):
            yield marker._replace(kind=_GROUPS.get(name, "group"), placement=Placement.FENCED)
        elif name:
            yield _admonition(marker, name, rest)
        elif not rest:
            yield marker


def _admonition(marker: Construct, name: str, rest: str) -> Construct:
    if name == "callout" and rest[:1].isalpha():  # `::: callout tip Title`, as docmd has it
        name, _, rest = rest.partition(" ")
    options = re.findall(r"[\w-]+", "".join(_OPTIONS.findall(rest)))
    title = _OPTIONS.sub("", rest).strip()
    if title.startswith("[") and title.endswith("]"):
        title = title[1:-1]
    folded = ""
    if name == "details":
        folded = "open" if "open" in options else "closed"
    return marker._replace(
        kind="admonition",
        placement=Placement.FENCED,
        name=name,
        title="" if "no-title" in options else title or None,
        options={"folded": folded},
    )
