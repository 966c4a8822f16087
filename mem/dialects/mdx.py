"""MDX, and the components that other JavaScript tools share with it."""

import re
from collections.abc import Iterator

from mem.base.patterns import regex
from mem.dialects.containers import without_containers
from mem.dialects.masking import add_include, blank, outside_code, replaced
from mem.markdown.document import Document

# `<Tab label="a > b" items={[1, 2]}>`, on any number of lines
ATTRIBUTES = r"""(?:\s(?:[^<>{}"'`]|"[^"]*"|'[^']*'|
                         \{(?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+\})*+)?/?>"""
LEADING_COMPONENTS = regex(rf"(?mx)^(?:[ \t]*</?(?:[A-Z][\w.]*{ATTRIBUTES}|>))+")
LAYOUT_TAG = regex(rf"(?x)</?(?!a\b|img\b)[a-z]\w*{ATTRIBUTES}")
_HTML_BLOCK = regex(r"(?m)^[ \t]*</?[a-z].*(?:\n[ \t]*\S.*)*")
_MARKDOWN = regex(r"(?m)\]\(|^[ \t]*(?:#+ |```|~~~)")
_SCRIPT = regex(
    r"""(?mx)^(?: import \s (?:[^'"\n]*\sfrom\s*|[^'"\n]*\{[^{}'"]*\}\s*from\s*)? ['"].*
                | export \s (?:const|let|default|function|async|\{) .*(?:\n[ \t]*\S.*)* )"""
)
_COMMENT = regex(r"(?s)\{\s*/\*(?:(?!\*/|\{\s*/\*).)*+\*/\s*\}")
# Docusaurus reads what is inside such a fence as part of the page.
_MDX_FENCE = regex(
    r"(?ms)^(?P<opening>(?P<fence>`{3,})mdx-code-block)(?P<inside>[ \r]*\n.*?)^(?P=fence)(?!`)"
)
# `import Setup from "./_setup.mdx"`
PARTIAL = regex(
    r"""^import\s (?:(?!^import\s)[^'"])*+ ['"] (?P<path>(?:\.|@site/)[^'"\n]*\.mdx?) ['"]""",
    re.MULTILINE | re.VERBOSE,
)
_ID = regex(r"""\sid=\{?["'](?P<id>[^"'\s]+)""")
# `## Title {/* #id */}`, `## Title <!-- #id -->`
COMMENTED_ID = regex(r"(?:\{/\*|<!--) *#(?P<id>[^\s*]+)")
_COMPONENT = regex(r"<(?P<name>[A-Z][a-z]\w*|[a-z]+(?:-[a-z]+)+)(?=[\s/>.])")
_WITHOUT_ANCHORS = regex(
    r"Tabs?|TabItem|Admonition|Details|Code(?:Block|Group)|Link|Badge|\w*Image|Icon|TOCInline"
    r"|DocCardList|Note|Tip|Info|Warning|Callout|Aside|Frame|Cards?|CardGroup|Head|ClientOnly"
)


def mask(body: str) -> str:
    """Scripts, comments and tags give way to spaces, so that the Markdown between them shows."""
    body = unfenced(body)
    masked = replaced(LEADING_COMPONENTS, without_scripts(body), _blanked)
    masked = replaced(_HTML_BLOCK, masked, _opened)
    return without_containers(body if masked == body else _unindented(body, masked))


def unfenced(body: str) -> str:
    if "mdx-code-block" not in body:
        return body
    # One that is only shown, inside a longer fence, stays.
    openings = {found.start() for found in outside_code(_MDX_FENCE, body, may_open_code=True)}

    def opened(found: re.Match[str]) -> str:
        if found.start() not in openings:
            return found[0]
        return blank(found["opening"]) + found["inside"] + blank(found["fence"])

    return _MDX_FENCE.sub(opened, body)


def without_scripts(body: str) -> str:
    return replaced(_SCRIPT, replaced(_COMMENT, body, _blanked), _blanked)


def opened_tags(body: str) -> Iterator[re.Match[str]]:
    """The HTML tags that the mask takes away, because there is Markdown between them."""
    text = replaced(LEADING_COMPONENTS, body, _blanked)
    for block in outside_code(_HTML_BLOCK, text):
        if _MARKDOWN.search(block[0]):
            yield from LAYOUT_TAG.finditer(text, *block.span())


def _blanked(found: re.Match[str]) -> str:
    return blank(found[0])


def _opened(block: re.Match[str]) -> str:
    return replaced(LAYOUT_TAG, block[0], _blanked) if _MARKDOWN.search(block[0]) else block[0]


def _unindented(body: str, masked: str) -> str:
    """Indentation after a tag is no code. It moves before the line break, so that offsets hold."""
    pieces: list[str] = []
    margin, follows_tag = 0, False
    for typed, line in zip(body.split("\n"), masked.split("\n"), strict=True):
        indent = len(line) - len(line.lstrip(" \t"))
        if line.strip():
            margin = indent if follows_tag or line != typed else min(margin, indent)
        follows_tag = line != typed or (follows_tag and not line.strip())
        moved = min(margin, indent)
        if not pieces:  # the first line has no break before it, so it gives up a space for one
            pieces.append(" " * (moved - 1) + "\n" + line[moved:] if moved else line)
        elif pieces[-1].endswith("\r"):
            pieces[-1] = pieces[-1][:-1]
            pieces.append(" " * moved + "\r\n" + line[moved:])
        else:
            pieces.append(" " * moved + "\n" + line[moved:])
    return "".join(pieces)


def annotate(document: Document) -> None:
    text = document.text
    partials = list(outside_code(PARTIAL, text))
    for found in partials:
        add_include(document, found)
    for pattern in (_ID, COMMENTED_ID):
        document.ids += (found["id"] for found in outside_code(pattern, text))
    # `src={logo}` is an expression.
    document.links = [k for k in document.links if k.form != "html" or k.target[:1] != "{"]
    imported = {name for found in partials for name in found[0].split()}
    if components(text) - imported or "mdx-code-block" in text:
        document.has_unknown_anchors = True


def components(text: str) -> set[str]:
    """Those on the page that may bring anchors of their own."""
    names = {found["name"] for found in outside_code(_COMPONENT, text)}
    return {name for name in names if not _WITHOUT_ANCHORS.fullmatch(name)}
