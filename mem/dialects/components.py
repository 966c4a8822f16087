"""The components of MDX and Vue. None is run: the usual ones are known by their names."""

import re
from collections.abc import Iterator

from mem.base.patterns import regex
from mem.dialects import attributes, containers, mdx
from mem.dialects.masking import outside_code
from mem.markdown.constructs import Construct, Placement

_TAG = regex(rf"(?x)(?<!\\)<(?P<closes>/?)(?P<name>[A-Z][\w.]*|template){mdx.ATTRIBUTES}")
# `label="A"`, `label={'A'}`, or `default` with no value
_PROPERTY = regex(r"""\s(?P<name>[\w:@-]+)(?:=\{?(?:"(?P<double>[^"]*)"|'(?P<single>[^']*)'))?""")
# `{label: 'Apple', value: 'apple'}`, in the `values` of `<Tabs>`
_TAB_VALUE = regex(r"\{[^{}]*\blabel:[^{}]*\}")
_ENTRY = regex(r"""\b(\w+):\s*["']([^"']*)""")
_UNSHOWN = regex(
    r"""^[ ]{0,3}<(?P<name>script|style)\b (?s:(?!<(?P=name)\b).)*? </(?P=name)>
      | ^[ ]{0,3}(?:\[\[(?i:toc)\]\]|\[TOC\])(?=[ \t\r]*$)""",
    re.MULTILINE | re.VERBOSE,
)
_BLOCK_TAG = regex(r"</?(?:details|summary|div|table|t[rdh]|thead|tbody|[uo]l|li)\b")
_KINDS = {"Tabs": "tabs", "TabItem": "tab", "Tab": "tab", "CodeGroup": "code-group"}
_BOXES = ("Admonition", "Callout", "Aside", "Note", "Tip", "Info", "Warning", "Danger")
_FOLDED_BOXES = ("Details", "Accordion")


def hidden(body: str) -> Iterator[Construct]:
    """A page's own scripts and styles, and the place of contents that the site shows beside it."""
    return (Construct("hidden", *found.span()) for found in outside_code(_UNSHOWN, body))


def in_vue(body: str) -> Iterator[Construct]:
    return map(_inline, _tags(body))


def in_mdx(typed: str) -> Iterator[Construct]:
    typed = mdx.unfenced(typed)
    partials = {found[0].split()[1]: found["path"] for found in outside_code(mdx.PARTIAL, typed)}
    body = mdx.without_scripts(typed)
    yield from hidden(body)
    yield from containers.constructs(body)
    leading = {
        tag.start()
        for run in outside_code(mdx.LEADING_COMPONENTS, body)
        for tag in _TAG.finditer(body, *run.span())
    }
    labels: dict[str, str] = {}
    for tag in _tags(body):
        if tag["name"] == "Tabs":
            values = (dict(_ENTRY.findall(each)) for each in _TAB_VALUE.findall(tag[0]))
            labels = {each.get("value", ""): each.get("label", "") for each in values}
        if tag["name"] in partials and not tag["closes"]:
            path, options = partials[tag["name"]], {"own_links": "yes"}
            yield Construct("include", *tag.span(), name=path, options=options, is_tag=True)
        elif tag["name"] in (*_KINDS, *_BOXES, *_FOLDED_BOXES):
            yield _container(tag, labels)
        elif tag.start() not in leading:
            yield _inline(tag)
        elif (construct := _inline(tag)).kind != "hidden":  # the mask has hidden it already
            yield construct._replace(placement=Placement.LINE, is_tag=True)
    for tag in mdx.opened_tags(body):
        if _BLOCK_TAG.match(tag[0]):
            yield Construct("tag", *tag.span(), name=tag[0], is_tag=True)
    yield from _commented_ids(typed)


def _commented_ids(typed: str) -> Iterator[Construct]:
    for found in outside_code(mdx.COMMENTED_ID, typed):
        if rest := re.compile(r" *(?:\*/\}|-->)").match(typed, found.end()):
            options = attributes.read(f"#{found['id']}")
            yield Construct(
                "attributes", found.start(), rest.end(), Placement.INLINE, options=options
            )


def _tags(body: str) -> Iterator[re.Match[str]]:
    """Not the `<T>` of `List<T>`, which nothing closes."""
    tags = list(outside_code(_TAG, body))
    closed = {tag["name"] for tag in tags if tag["closes"]}
    return (tag for tag in tags if tag["name"] in closed or tag[0].endswith("/>"))


def _properties(tag: re.Match[str]) -> dict[str, str]:
    found = _PROPERTY.finditer(tag[0])
    return {each["name"]: each["double"] or each["single"] or "" for each in found}


def _inline(tag: re.Match[str]) -> Construct:
    construct, given = Construct("hidden", *tag.span(), Placement.INLINE), _properties(tag)
    if tag["name"] == "Badge" and given.get("text"):
        return construct._replace(kind="badge", name=given.get("type", ""), title=given["text"])
    if tag[0].endswith("/>") and tag["name"] != "TOCInline":
        return construct._replace(kind="generated", name=tag["name"])
    return construct


def _container(tag: re.Match[str], labels: dict[str, str]) -> Construct:
    name, given = tag["name"], _properties(tag)
    marker = Construct("end", *tag.span(), fence=name, is_tag=True)
    if tag["closes"] or tag[0].endswith("/>"):
        return marker
    value = given.get("value", "")
    title = given.get("label") or given.get("title") or given.get("summary")
    options = {
        "selected": "yes" if "default" in given else "",
        "folded": "closed" if name in _FOLDED_BOXES else "",
    }
    return marker._replace(
        kind=_KINDS.get(name, "admonition"),
        placement=Placement.FENCED,
        name=given.get("type") or name,
        title=title or labels.get(value) or value or None,
        options=options,
    )
