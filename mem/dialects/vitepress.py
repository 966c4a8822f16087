"""VitePress, with markdown-it and the extensions that it turns on."""

import posixpath
import re
import unicodedata
from collections.abc import Iterator, Mapping
from fnmatch import fnmatchcase
from functools import partial
from typing import Any

from mem.base.patterns import regex
from mem.base.trees import Tree
from mem.dialects import attributes, components, containers, mdx
from mem.dialects.generated import ignored_addresses
from mem.dialects.javascript import SPREAD, exported, is_plain
from mem.dialects.masking import add_include, blank, outside_code, replaced
from mem.dialects.publication import Publication, folder_at, setting
from mem.markdown.constructs import Construct, Placement
from mem.markdown.dialect import Dialect
from mem.markdown.document import Document

_CONFIGS = [
    f"{name}.{end}" for end in ("js", "ts", "mjs", "mts") for name in ("config/index", "config")
]
# `<!--@include: ./a.md#part{3,}-->`, `<<< @/a.js#part{2} [title]`
_INCLUDE = regex(
    r"""<!--\s*@include:\s*+ (?P<path>[^\n\#{<]{1,300}?) (?=[\#{]|\s*-->)
        (?: (?:\#(?P<part>[^\s{<]+?))? (?:\{(?P<first>\d*),(?P<last>\d*)\})? \s*--> )?""",
    re.VERBOSE,
)
_SNIPPET = regex(
    r"""^[ \t]*(?P<mark><<<)[ \t]* (?P<path>[^\s\#{\[<](?:[ \t]*+[^ \t\r\n\#{\[])*+) [ \t\r]*
        (?: (?=[\#{\[]) (?:\#(?P<part>[\w.-]+))? [ ]?
            (?:\{(?P<lines>[\d,-]*+)(?P<info>[^{}\n]*)\})? [ ]* (?P<title>\[.*\])? .* )? $""",
    re.MULTILINE | re.VERBOSE,
)
_EXPRESSION = regex(r"\{\{(?: *\$frontmatter\.(?P<field>\w+) *|[^{}`\n]{1,200})\}\}")
# `:name`, `:rest*`, `:slug(.*)`, `(.*)`, or a part of the key that the config computes
_PARAMETER = regex(
    r":(?P<name>\w+)(?P<pattern>\([^()]*\))?(?P<many>[*+])?|(?P<unnamed>\(\.\*\))|\$\{[^{}]*\}"
)
_SEPARATORS = regex(r"""[\s~`!@#$%^&*()\-_+=[\]{}|\\;:"'“”‘’<>,.?/]+""")
_EMOJI = regex(r"(?<!\S):[a-z0-9_+-]+:(?!\S)")
_PASTED = regex(r"(?m)^#+ .*\{\{|<!--\s*@content|\sv-html=|\s:id=")


def read(tree: Tree, config: str) -> Iterator[Publication]:
    own = config[: config.rindex(".vitepress/")] + ".vitepress/"
    config = next((own + name for name in _CONFIGS if tree.has_file(own + name)), "")
    data = exported(tree, config) if config else {}
    if not isinstance(data, dict):
        data = {SPREAD: data}
    root = folder_at(own.rstrip("/"), setting(data, "srcDir", str, "."))
    pages = [p.removeprefix(root) for p in tree.files if p.startswith(root) and p.endswith(".md")]
    rules = _rules(data.get("rewrites", {}))
    is_known = rules is not None and is_plain(data.get("srcDir"))
    if SPREAD in data and "srcDir" not in data:
        is_known = False
    rewritten = {page: _rewritten(page, rules or []) for page in sorted(pages)}
    dynamic = (page for page in rewritten.values() if "[" in page)
    made = [
        *ignored_addresses(tree, root),
        *("/" + re.sub(r"\[.*", "*", page) for page in dynamic),
        "/llms*.txt",
        "/sitemap.xml",
    ]
    if "buildEnd" in data or setting(data, "vite.plugins", object, []):  # feeds, images and so on
        made += ["/*.xml", "/*.rss", "/*.atom", "/*.json", "/*.txt"]
    themes = [data, *setting(data, "locales", dict).values()]
    sidebars = [setting(theme, "themeConfig.sidebar", object, []) for theme in themes]
    menus = [sidebars, [setting(theme, "themeConfig.nav", object, []) for theme in themes]]
    is_complete = is_known and any(sidebars) and is_plain(menus)
    listed = set(_listed(menus)) if is_complete else set()
    excluded = [each for each in setting(data, "srcExclude", list) if isinstance(each, str)]
    public = setting(data, "vite.publicDir", str, "public")
    if not is_plain(setting(data, "vite", dict).get("publicDir")):
        made += ["*.*", "!*.md"]
    yield Publication(
        tool="vitepress",
        root=root,
        config=config or own,
        base=setting(data, "base", str, "/").rstrip("/") + "/",
        static=[folder_at(root, public), f"{root}public/"],
        # Version 1 puts the folder's name in place of `@` with no slash after it.
        aliases=[("@/", root), ("@", root), ("@", root.rstrip("/"))],
        are_files_addresses=rules != [],
        navigation=[root + page for page, served in rewritten.items() if served[:-3] in listed],
        is_navigation_complete=is_complete,
        unlisted=["index.md", "README.md", r"*\[*", *filter(_is_simple, excluded)],
        made=made if is_known else ["*"],
        options={
            "rules": rules or [],
            "left": setting(data, "markdown.attrs.leftDelimiter", str, "{"),
            "right": setting(data, "markdown.attrs.rightDelimiter", str, "}"),
            "own_slugs": _has_own_slugs(data),
        },
    )
    # These are kept from the site because they are for readers on GitHub.
    for page in pages:
        if page[:-3].rpartition("/")[2].isupper() and _is_excluded(page, excluded):
            yield Publication(tool="github", root=root + page)


def _is_simple(pattern: str) -> bool:
    return bool(re.fullmatch(r"[\w./*-]+", pattern))


def _is_excluded(page: str, patterns: list[str]) -> bool:
    return any(fnmatchcase(page, glob.removeprefix("./").replace("**/", "*")) for glob in patterns)


def _has_own_slugs(data: dict[str, Any]) -> bool:
    markdown = data.get("markdown", {})
    anchor = markdown.get("anchor", {}) if isinstance(markdown, dict) else markdown
    return not isinstance(anchor, dict) or any(key.startswith("slugify") for key in anchor)


def _rules(rewrites: Any) -> list[tuple[str, str]] | None:
    """Each rewrite as a regex and its result. None if a function makes them."""
    if not isinstance(rewrites, dict) or not all(isinstance(to, str) for to in rewrites.values()):
        return None
    rules = []
    for source, to in rewrites.items():
        pattern, position = "", 0
        for found in _PARAMETER.finditer(source):
            part = ".*" if found["many"] or found["pattern"] or found["unnamed"] else "[^/]+"
            name = f"?P<_{found['name']}>" if found["name"] else ""
            pattern += re.escape(source[position : found.start()]) + f"({name}{part})"
            position = found.end()
        names = re.findall(r":(\w+)", source)
        is_sound = len(set(names)) == len(names) and set(re.findall(r":(\w+)", to)) <= set(names)
        if source.startswith("^") or "(" in _PARAMETER.sub("", source) or not is_sound:
            return None
        rules.append((pattern + re.escape(source[position:]), to))
    return rules


def _rewritten(page: str, rules: list[tuple[str, str]]) -> str:
    for pattern, to in rules:
        if found := re.fullmatch(pattern, page):
            return _filled(to, found)
    return page


def _filled(to: str, found: re.Match[str]) -> str:
    def value(parameter: re.Match[str]) -> str:
        return found[f"_{parameter['name']}"] if parameter["name"] else found[found.lastindex or 0]

    return _PARAMETER.sub(value, to)


def _listed(menu: Any, base: str = "") -> Iterator[str]:
    """The pages that a sidebar links to, without their endings."""
    if isinstance(menu, dict):
        base = setting(menu, "base", str, base)
        if link := setting(menu, "link", str):
            page = re.sub(r"(?:\.md|\.html)?(?:#.*)?$", "", base + link, count=1)
            yield posixpath.normpath(re.sub(r"/$", "/index", page)).lstrip("/")
        menu = list(menu.values())
    for entry in menu if isinstance(menu, list) else ():
        yield from _listed(entry, base)


def addresses(publication: Publication, path: str, fields: Mapping[str, list[str]]) -> list[str]:
    page = _rewritten(path, publication.options.get("rules", [])).removesuffix(".md")
    return [page.removesuffix("index") if posixpath.basename(page) == "index" else page]


def dialect(publication: Publication) -> Dialect:
    options = publication.options
    left, right = re.escape(options.get("left", "{")), re.escape(options.get("right", "}"))
    # `{#id}`, `{.wide #id}`, `{id="id"}`
    attribute = rf"""{left}(?:[^{{}}#]{{0,100}} )? ?(?:#|id=["']?)([^\s{{}}"']+?)"""
    attribute += rf"""["']?(?: [^{{}}]{{0,200}})?{right}"""
    return Dialect(
        mask=_mask,
        annotate=partial(_annotate, re.compile(attribute)),
        constructs=partial(_constructs, attributes.pattern(left, right)),
        slug=partial(_slug, re.compile(rf"{left}[^{{}}]+{right}$")),
        explicit_id=re.compile(f"{attribute}$"),
        are_slugs_known=not options.get("own_slugs"),
    )


def _slug(listed: re.Pattern[str], heading: str) -> str:
    text = unicodedata.normalize("NFKD", _EMOJI.sub("", listed.sub("", heading)))
    text = re.sub(r"[\u0300-\u036f\x00-\x1f]", "", text)
    return re.sub(r"^(?=[0-9])", "_", _SEPARATORS.sub("-", text).strip("-")).lower()


def _mask(body: str) -> str:
    return replaced(_SNIPPET, containers.without_containers(body), lambda found: blank(found[0]))


def _constructs(listed: re.Pattern[str], body: str) -> Iterator[Construct]:
    yield from components.hidden(body)
    yield from containers.constructs(body)
    for found in _INCLUDE.finditer(body):
        lines = f"{found['first'] or ''}:{found['last'] or ''}"
        options = {"part": found["part"] or "", "lines": lines, "in_code": "yes"}
        yield Construct("include", *found.span(), name=found["path"], options=options)
    yield from map(_snippet, outside_code(_SNIPPET, body))
    yield from components.in_vue(body)
    for found in outside_code(_EXPRESSION, body):
        options = {"field": found["field"] or ""}
        yield Construct("expression", *found.span(), Placement.INLINE, found[0], options=options)
    yield from attributes.constructs(body, listed)


def _snippet(found: re.Match[str]) -> Construct:
    name = posixpath.basename(found["path"])
    language = (found["info"] or "").strip() or name.rpartition(".")[2]
    fence = f"{language} {{{found['lines'] or ''}}} {found['title'] or f'[{name}]'}"
    options = {"part": found["part"] or "", "fence": fence}
    return Construct(
        "include", found.start("mark"), found.end(), name=found["path"], options=options
    )


def _annotate(attribute: re.Pattern[str], document: Document) -> None:
    text = document.text
    attributes.drop_from_headings(document)
    for pattern in (_INCLUDE, _SNIPPET):
        for found in outside_code(pattern, text):
            add_include(document, found)
    document.ids += (found[1] for found in outside_code(attribute, text))
    # The default theme's own, and those of the usual plugin for footnotes.
    document.ids += ("app", "VPContent")
    document.ids += (f"fn{n}" for n in range(1, len(re.findall(r"(?m)^\[\^", text)) + 1))
    document.has_unknown_anchors = bool(mdx.components(text)) or any(outside_code(_PASTED, text))
