"""Tools whose rules we do not know. Only a link to a Markdown file is sure to need that file."""

import posixpath
import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from mem.base.patterns import regex
from mem.base.trees import Tree, is_document
from mem.dialects import DOXYGEN_FILE, components, mdx
from mem.dialects.generated import ANY_ADDRESS
from mem.dialects.masking import outside_code
from mem.dialects.publication import Publication, folder_at, text_of
from mem.markdown.dialect import GITHUB, Dialect
from mem.markdown.document import Document


class _Generator(NamedTuple):
    file: str  # a pattern for the path of its config, from its project's folder
    folders: tuple[str, ...] = (".",)  # what it publishes, unless a setting says otherwise
    setting: str = ""  # a pattern for that setting's name
    sign: str = ""  # a pattern that tells its config from another file of that name
    signed: str = ""  # the file that has the sign, if it is not the config
    mdx_folders: tuple[str, ...] = ()  # what it publishes if there is MDX in it
    has_labels: bool = False  # `#name` may lead to any page of the site
    from_top: tuple[str, ...] = ()  # how a path starts that is from the top of the pages


_CONTENT = ("content", "src/content", "src/pages", "_posts")
_GENERATORS = (
    _Generator(r"conf\.py", sign="myst|recommonmark|m2r", has_labels=True),  # Sphinx
    _Generator(r"myst\.yml|_toc\.yml|_quarto\.ya?ml", has_labels=True),
    # Jupyter Book, whose `_toc.yml` a script may write, and Hexo
    _Generator(r"_config\.ya?ml", sign=r"(?m)^(?:execute|sphinx|parse) *:", has_labels=True),
    _Generator(r"_config\.ya?ml", ("source",), setting="source_dir", sign="(?m)^source_dir *:"),
    _Generator(r"(?:astro|nuxt|svelte)\.config\.\w+|gatsby-config\.\w+", _CONTENT),
    _Generator(
        r"next\.config\.\w+",
        (*_CONTENT, "pages"),
        mdx_folders=("app", "src/app", "docs", "src/docs", "posts", "data"),
    ),
    _Generator(r"mint\.json|docs\.json", sign=r'"navigation"'),  # Mintlify
    _Generator(r"docfx\.json", from_top=("~/",)),
    _Generator(r"_sidebar\.md|\.nojekyll", sign="docsify", signed="index.html", from_top=("",)),
    _Generator(r"\.gitbook\.ya?ml|book\.json", setting="root"),
    _Generator(r"\.vuepress/(?:config\.\w+)?"),
    _Generator(r"rspress\.config\.\w+", ("docs",), setting="root"),
    _Generator(r"zola\.toml", ("content",), from_top=("@/",)),
    _Generator(
        r"templates/index\.html|content/_index\.md",  # Zola's config has the name of Hugo's
        ("content",),
        sign=r"(?m)^base_url\b",
        signed="config.toml",
        from_top=("@/",),
    ),
    _Generator(r"\.eleventy\.\w+|eleventy\.config\.\w+", setting="input|setInputDirectory"),
    _Generator(r"retype\.(?:ya?ml|json)", setting="input"),
    _Generator(r"couscous\.yml"),
    _Generator(r"antora\.yml", ("modules",)),
    _Generator(r"docmd\.config\.\w+", ("docs",), setting="src|srcDir"),
    _Generator(r"vocs\.config\.\w+", ("docs/pages", "src/pages")),
    _Generator(r"siteConfig\.js", ("../docs", "blog", "versioned_docs"), sign="headerLinks"),
)
_USUAL_FOLDER = regex(r"docs?|documentation|content|articles|guides?|_?posts|blog|pages")
# `INPUT = docs \`, and the lines that go on from it
_DOXYGEN_INPUT = regex(r"(?m)^INPUT[ \t]*\+?=(?P<paths>(?:.*\\[ \t\r]*\n)*.*)")
# `@PROJECT_SOURCE_DIR@/`, `$(SRC)/`
_BUILD_VARIABLE = regex(r"^(?:@\w+@|\$[({]\w+[)}])/?")
# A template's tag, a directive, an include, a tab of docfx's
_GENERATED = regex(r"(?mi)\{[{%]|^[ \t]*::+ ?\{|\[!include|@include|':include|\(#tab/")
_DIRECTIVE = regex(r"(?m)^[ \t]*`{3,}\{")
# `{#id}`, `[#id]`, `:id=id`
_ID = regex(r"(?:[{\[] ?#|:id=)(?P<id>[^\s{}\[\]]+)")


def read(tree: Tree, config: str) -> Iterator[Publication]:
    if re.search(f"(?:{DOXYGEN_FILE})$", config):
        yield from _read_doxygen(tree, config)
    for generator in _GENERATORS:
        found = re.search(f"(?:^|(?<=/))(?:{generator.file})$", config)
        if not found:
            continue
        project = config[: found.start()]
        text = text_of(tree, project + generator.signed if generator.signed else config)
        if not re.search(generator.sign, text):
            continue
        for top in _folders(tree, generator, project, text):
            for root in [top] if top else _parts_of_repository(tree, text):
                yield Publication(
                    tool="other",
                    root=root,
                    config=config,
                    static=[top, *(project + name for name in ("public/", "static/"))],
                    aliases=[(start, top) for start in generator.from_top],
                    made=ANY_ADDRESS,
                    options={"has_labels": generator.has_labels},
                )


def _read_doxygen(tree: Tree, config: str) -> Iterator[Publication]:
    """The folders of the pages in `INPUT`. Doxygen may be run beside its config, or above it."""
    stated = " ".join(found["paths"] for found in _DOXYGEN_INPUT.finditer(text_of(tree, config)))
    roots = set()
    for typed in re.findall(r'[^\s"\\]+', stated):
        name = _BUILD_VARIABLE.sub("", typed)
        for start in (config, posixpath.dirname(config), ""):
            path = folder_at(start, name).rstrip("/")
            if path in tree.folders or (path in tree.files and is_document(path)):
                roots.add(path if path in tree.folders else posixpath.dirname(path))
                break
    for root in sorted(roots - {""}):  # the repository's own README is read on GitHub
        yield Publication(
            tool="other",
            root=f"{root}/",
            config=config,
            made=ANY_ADDRESS,
            options={"has_labels": True},
        )


def _folders(tree: Tree, generator: _Generator, project: str, text: str) -> list[str]:
    # `root: ./docs`, `"input": "src"`, `root: path.join(__dirname, 'docs')`
    stated = generator.setting and re.search(
        rf"""(?m)^[^#/\n]*?\b(?:{generator.setting})["']?\s*[:(]\s*(?:[\w.]+\(__dirname,\s*)?"""
        r"""["']?(?P<folder>[\w./-]+)["']?\s*(?:[,)}#]|$)""",
        text,
    )
    folders = [stated["folder"].lstrip("/")] if stated else list(generator.folders)
    with_mdx = _with_mdx(tree)
    for name in generator.mdx_folders:
        if any(path.startswith(f"{project}{name}/") for path in with_mdx):
            folders.append(name)
    roots = [folder_at(project, folder) for folder in folders]
    return [root for root in roots if not root or root.rstrip("/") in tree.folders]


def _with_mdx(tree: Tree) -> list[str]:
    return [path for path in tree.files if path.endswith(".mdx")]


def _parts_of_repository(tree: Tree, config_text: str) -> list[str]:
    """The folders that a site at the repository's root plainly has. The rest is read on GitHub."""
    contents = " ".join([config_text, text_of(tree, "SUMMARY.md"), text_of(tree, "_sidebar.md")])
    named = set(re.findall(r"""["'(\s](?:\./|/)?([\w-]+)/""", contents))
    named |= {path.partition("/")[0] for path in _with_mdx(tree)}
    tops = {path.partition("/")[0] for path in tree.files if "/" in path and is_document(path)}
    return [f"{top}/" for top in sorted(tops) if top in named or _USUAL_FOLDER.fullmatch(top)]


def addresses(publication: Publication, path: str, fields: Mapping[str, list[str]]) -> list[str]:
    """The usual one. A link that fits it is followed, and one that does not is not checked."""
    top = publication.static[0] if publication.static else publication.root
    page = posixpath.splitext((publication.root + path).removeprefix(top))[0]
    return [re.sub(r"(?i)(?:^|(?<=/))(?:_?index|readme)$", "", page)]


def dialect(publication: Publication) -> Dialect:
    def annotate(document: Document) -> None:
        _annotate(document)
        if publication.options.get("has_labels"):
            document.has_unknown_anchors = True

    return GITHUB._replace(
        mask=mdx.mask, annotate=annotate, constructs=components.in_mdx, are_slugs_known=False
    )


def _annotate(document: Document) -> None:
    text = document.text
    mdx.annotate(document)
    document.ids += (found["id"] for found in outside_code(_ID, text))
    if any(outside_code(_GENERATED, text)) or _DIRECTIVE.search(text):
        document.has_unknown_anchors = True
