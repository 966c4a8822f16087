"""The syntax of Python-Markdown's extensions, as MkDocs pages use them."""

import re
from collections.abc import Iterator, Sequence

from mem.base.patterns import regex
from mem.dialects import attributes, components
from mem.dialects.masking import blank, outside_code, replaced
from mem.dialects.spans import spans
from mem.markdown.constructs import Construct, Placement

# `!!! note "Title"`, `???+ tip`, `=== "Tab"`: a marker, then a body that is indented by four.
_CONTAINER = regex(
    r"""^(?P<indent>[ \t>]*) (?P<marker>!!!|\?\?\?\+?|===[+!]{0,2}) (?P<gap>[ ]{0,3})
        (?=(?P<rest>[\w"][^\r\n]*)) (?P<first>\w+|")""",
    re.MULTILINE | re.VERBOSE,
)
_DEFINITION = regex(r"(?m)(?<=\n)(?P<indent>[ \t]*):(?=[ ]{1,3}\S|\t\S)")
# `/// note | Title`, which indents nothing but its options, and the `///` that ends it
_FENCED_BLOCK = regex(
    r"""^[ \t]*(?P<fence>/{3,}) [ ]* (?P<name>[\w-]*) [ ]* (?:\|(?P<title>.*))? .*
        (?=(?P<options>(?:\n[ \t]{4,}\w+:.*)*))""",
    re.MULTILINE | re.VERBOSE,
)
_HTML_BLOCK = regex(r"(?m)^[ \t]*(?P<tag><\w+ (?=[^<>\n]*\bmarkdown\b)[^<>\n]*>)[ \t\r]*$")
# `--8<-- "a.md:part"`, `{% include-markdown "a.md" start="x" %}`, `{!a.md!}`
INCLUDE = regex(
    r"""(?: ^[ \t]*(?P<scissors>-+8<-+)[ \t]+["']
          | (?P<tag>\{%-?)\s*include(?:-markdown)?\s+["']
          | \{!>?\s* )
        (?P<path>[^"'\s:!]+)(?=[:"'!\s])(?!://)
        (?=(?P<rest>(?(scissors)[^\r\n]*|(?(tag)[^%]{0,500}%\}|[^{}\n]{0,200}\})))?)""",
    re.MULTILINE | re.VERBOSE,
)
_REMOTE_INCLUDE = regex(r"""(?m)^[ \t]*(?P<line>-+8<-+[ \t]+["'](?P<url>https?://[^"'\s]+).*)""")
# One path a line, between two `--8<--`
_INCLUDES = regex(r"(?m)^[ \t]*-+8<-+[ \t\r]*\n(?P<paths>(?:.*\n){0,100}?)[ \t]*-+8<-+[ \t\r]*$")
_PART_MARK = regex(r"(?m)^[ \t]*-+8<-+ \[(?:start|end):[\w-]+\]")
# `::: package.module`, and the options below it
_GENERATED = regex(
    r"(?m)^(?P<indent>[ \t]*)::: ?(?P<name>\w[\w.:/-]*)[ \t\r]*$(?:\n(?P=indent)[ \t]+\S.*)*"
)
_GENERATED_HEADING = regex(r"(?m)^[ \t>]*#+ (?P<mark>::: ?(?P<name>\w[\w.:/-]*))")
# `[the class][shop.Cart]`, `[shop.Cart][]`
_REFERENCE = regex(r"(?<![\w\]\\!])\[(?P<text>[^\[\]]{1,200})\](?P<tail>\[(?P<label>[\w.-]*)\])")
_ABBREVIATION = regex(r"(?m)^\*\[(?P<short>[^\[\]\n]+)\] ?:(?P<long>.*)")
# `\(x\)` within a line, or `\[x\]` from a line's start
_MATH = regex(
    r"""(?<!\\)\\\( (?P<inline>(?:(?!(?<!\\)\\\()[^\n]){1,500}?) \\\)
      | ^\\\[ (?P<block>(?:(?!^\\\[).){1,2000}?) \\\]""",
    re.MULTILINE | re.DOTALL | re.VERBOSE,
)
# `NOTE: Text`, `> TIP: **Title**`, as the extension `callouts` reads them
_LABEL = regex(
    r"""(?:\A|(?<=\n\n)|(?<=\n\r\n)|^(?=[ ]*>)) [ ]* (?P<quote>(?:>\??[ ])*) (?P<name>[A-Z]{3,}):
        (?:[ ]\*\*(?P<title>[^*\n]+)\*\*)? (?:[ ]|(?=\r?$))""",
    re.MULTILINE | re.VERBOSE,
)
_FOLDED = {"!!!": "", "???": "closed", "???+": "open"}
_FENCED_KINDS = {
    "": "end",
    "tab": "tab",
    "html": "group",
    "define": "group",
    "caption": "caption",
    "figure-caption": "caption",
    "table-caption": "caption",
}
# These marks mean something else in plain prose, so each counts only with its extension.
_SPANS = {"mark": "mark", "ins": "caret", "sup": "caret", "sub": "tilde", "keys": "keys"}


def mask(body: str) -> str:
    """A container becomes a list item, whose body is indented by four as well."""
    body = replaced(_CONTAINER, body, _as_item)
    body = replaced(_DEFINITION, body, lambda found: f"{found['indent']}-")
    for pattern in (_FENCED_BLOCK, _HTML_BLOCK):
        body = replaced(pattern, body, lambda found: blank(found[0]))
    return body


def _as_item(found: re.Match[str]) -> str:
    width = min(len(found["marker"] + found["gap"]), 4)
    return found["indent"] + "-".ljust(width) + found["first"]


def constructs(extensions: Sequence[str], body: str) -> Iterator[Construct]:
    yield from components.hidden(body)
    yield from map(_container, outside_code(_CONTAINER, body))
    yield from map(_fenced_block, outside_code(_FENCED_BLOCK, body))
    yield from _includes(body)
    for found in outside_code(_DEFINITION, body):
        yield Construct("definition", found.end("indent"), found.end(), Placement.INDENTED)
    for found in outside_code(_HTML_BLOCK, body):
        yield Construct("tag", *found.span("tag"), name=found["tag"])
    for found in outside_code(_GENERATED, body):
        yield Construct("generated", found.end("indent"), found.end(), name=found["name"])
    for found in outside_code(_GENERATED_HEADING, body):
        yield Construct("expression", *found.span("mark"), Placement.INLINE, found["name"])
    for found in outside_code(_ABBREVIATION, body):
        yield Construct("abbreviation", *found.span(), name=found["short"], title=found["long"])
    if "pymdownx.arithmatex" in extensions:
        for found in outside_code(_MATH, body):
            placement = Placement.INLINE if found["inline"] else Placement.LINE
            yield Construct("math", *found.span(), placement, found["inline"] or found["block"])
    if "callouts" in extensions:
        for found in outside_code(_LABEL, body):
            placement = Placement.QUOTED if found["quote"] else Placement.NEXT
            name, title = found["name"].lower(), found["title"]
            yield Construct("admonition", found.start("name"), found.end(), placement, name, title)
    if "autorefs" in extensions:
        yield from references(body)
    for name, extension in _SPANS.items():
        if f"pymdownx.{extension}" in extensions:
            yield from spans(name, body)
    yield from attributes.constructs(body)


def references(body: str) -> Iterator[Construct]:
    """Links that the page does not define, to what mkdocstrings documents."""
    defined = {label.casefold() for label in re.findall(r"\[([^\[\]\n]+)\]:", body)}
    for found in outside_code(_REFERENCE, body):
        label = found["label"] or found["text"]
        if "." in label and label.casefold() not in defined:
            yield Construct("reference", *found.span(), Placement.AROUND, fence=found["tail"])


def _container(found: re.Match[str]) -> Construct:
    marker = found["marker"]
    words, quote, quoted = found["rest"].strip().partition('"')
    title = quoted.removesuffix('"') if quote else None
    construct = Construct("tab", found.start("marker"), found.end("rest"), Placement.INDENTED)
    if marker.startswith("==="):
        options = {
            name: "yes" for sign, name in (("+", "selected"), ("!", "first")) if sign in marker
        }
        return construct._replace(title=title or words, options=options)
    name, _, classes = words.strip().partition(" ")
    if classes and not quote and not classes.startswith("inline"):
        title = classes  # its author left out the quotes
    options = {"folded": _FOLDED[marker], "class": classes}
    return construct._replace(kind="admonition", name=name, title=title, options=options)


def _fenced_block(found: re.Match[str]) -> Construct:
    name, start, fence = found["name"], found.start("fence"), found["fence"]
    if not name:
        return Construct("end", start, found.end(), fence=fence)
    stated = dict(re.findall(r"(\w+): *(\S+)", found["options"]))
    options = {
        option: "yes"
        for key, option in (("select", "selected"), ("new", "first"))
        if stated.get(key) == "true"
    }
    if name == "details":
        options["folded"] = "open" if stated.get("open", "").lower() == "true" else "closed"
    return Construct(
        _FENCED_KINDS.get(name, "admonition"),
        start,
        found.end("options"),
        Placement.FENCED,
        name=stated.get("type") or name,
        title=(found["title"] or "").strip() or None,
        options=options,
        fence=fence,
    )


def _includes(body: str) -> Iterator[Construct]:
    for found in INCLUDE.finditer(body):
        if not (rest := found["rest"]):
            continue
        start = found.start("scissors") if found["scissors"] else found.start()
        options = _selection(rest.rstrip("\"' \t") if found["scissors"] else "")
        stated = attributes.read(rest)
        options |= {"after": stated.get("start", ""), "before": stated.get("end", "")}
        if lines := re.search(r"(?:ln:|lines=)(\d*)-(\d*)", rest):
            options["lines"] = ":".join(lines.groups())
        yield Construct("include", start, found.end("rest"), name=found["path"], options=options)
    for block in _INCLUDES.finditer(body):
        yield Construct("hidden", block.start(), block.start("paths") - 1)
        for line in re.compile(r"(;.*)|(\S[^:\r\n]*)(.*)").finditer(body, *block.span("paths")):
            options = _selection((line[3] or "").strip())
            kind = "hidden" if line[1] else "include"
            yield Construct(kind, *line.span(), name=(line[2] or "").strip(), options=options)
        yield Construct("hidden", block.end("paths"), block.end())
    for found in outside_code(_REMOTE_INCLUDE, body):
        yield Construct("generated", *found.span("line"), name=found["url"])
    yield from (Construct("hidden", *found.span()) for found in outside_code(_PART_MARK, body))


def _selection(suffix: str) -> dict[str, str]:
    """What follows a snippet's path: `:part`, `:3:8`, `:3` or nothing."""
    chosen = suffix.removeprefix(":")
    is_lines = re.fullmatch(r"[\d:,]+", chosen)
    return {"lines" if is_lines else "part": chosen, "in_code": "yes"}
