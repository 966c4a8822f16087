"""Hugo."""

import posixpath
import re
import unicodedata
from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

from mem.base.patterns import regex
from mem.base.trees import Tree
from mem.dialects import hugo_config
from mem.dialects.masking import add_dashless_anchors, outside_code, replaced
from mem.dialects.publication import Publication
from mem.dialects.templating import add_references, as_target, with_whole_definitions
from mem.markdown.dialect import Dialect
from mem.markdown.document import Document

# `{{< ref "guide/ssl.md#keys" >}}`, `{{% relref path="ssl" lang="fr" %}}#keys`
_REFERENCE = regex(
    r"""\{\{[<%] \s* (?:rel)?ref \s+ (?:path=)? (?P<quote>["`])?
        (?P<path> (?(quote) [^"`\n]++ | [^\s"`=>%]+(?=[\s>%]) ) ) [^{}\n]*? [>%]\}\}
        (?P<fragment>\#[^\s)"'>]+)?""",
    re.VERBOSE,
)
_SHORTCODE = regex(r"\{\{[<%]\s*(?P<name>\w[\w/.-]*)")
# Hugo's own shortcodes, and the boxes that themes have. Any other may add anchors.
_PLAIN_SHORTCODES = regex(
    r"(?:rel)?ref|param|figure|highlight|details|gist|youtube|vimeo|x|qr|instagram|img|image|icon"
    r"|alert|hint|note|notice|callout|tip|info|warning|caution|pageinfo|badge|button|mermaid|toc.*"
)
_HIGHLIGHT = regex(r"(?m)^(?P<indent>[ \t]*)\{\{[<%]\s*+/?\s*highlight\b[^{}]*\}\}[ \t\r]*$")
_ATTRIBUTE_ID = regex(r"""\{[^{}\n#]{0,100}?(?:(?<![^ {])#|\bid=["']?)(?P<id>[^\s{}"']+)""")
_HEADING_ID = regex(r"""\{(?:[^{}#]{0,100} )? ?(?:#|id=")([^\s{}"]+)[^{}]{0,200}\}$""")
_HEADING_ATTRIBUTES = regex(r"\{\s*(?:[.#]|[\w-]+=)[^{}]*\}$")


def read(tree: Tree, config: str) -> Iterator[Publication]:
    return hugo_config.publications(tree, config)


def addresses(publication: Publication, path: str, fields: Mapping[str, list[str]]) -> list[str]:
    options = publication.options
    stated = {name: values[0] for name, values in fields.items() if values}
    page, language = posixpath.splitext(options.get("mount", "") + path)[0], options.get("language")
    if page.rpartition(".")[2] in options.get("languages", ()):
        page, _, language = page.rpartition(".")
    own = _own_address(options, page, stated)
    aliases = [
        posixpath.normpath(posixpath.join("/", own.rstrip("/"), "..", alias))[1:]
        for alias in fields.get("aliases", ())
    ]
    tops = [f"{language}/"] if language else []
    if not language or language == options.get("default_language") or stated.get("url"):
        tops.insert(0, "")  # with the default language in a folder, the top redirects there
    return [*(top + address for top in tops for address in (own, *aliases)), *aliases]


def _own_address(options: Mapping[str, Any], page: str, stated: Mapping[str, str]) -> str:
    if url := stated.get("url", "").strip("/"):
        return url if url.endswith(".html") else f"{url}/"
    folder, name = posixpath.split(page)
    is_section = name == "_index" or page == "index"
    if name == "index" and not is_section:  # a bundle is named for its folder
        folder, name = posixpath.split(folder)
    section = folder.partition("/")[0]
    if is_section:
        address = folder
    elif template := options.get("permalinks", {}).get(section.lower() or "/"):
        values = hugo_config.permalink_values(folder, name, stated)
        address = hugo_config.TOKEN.sub(lambda token: values.get(token[1], "-"), template)
    else:
        address = f"{folder}/{stated.get('slug', name)}"
    address = hugo_config.urlized(address, options.get("keeps_case", False))
    if address.endswith(".html") or not address:
        return address
    return f"{address}.html" if options.get("is_ugly") and not is_section else f"{address}/"


def dialect(publication: Publication) -> Dialect:
    return Dialect(
        mask=_mask,
        annotate=partial(_annotate, publication.options),
        slug=partial(_slug, publication.options.get("slug")),
        explicit_id=_HEADING_ID,
    )


def _slug(style: str | None, heading: str) -> str:
    text = _HEADING_ATTRIBUTES.sub("", heading).strip().lower()
    if style == "blackfriday":
        return "-".join(re.findall(r"[^\W_]+", text))
    if style == "github-ascii":
        text = unicodedata.normalize("NFD", text).encode("ascii", "ignore").decode()
    kept = (letter for letter in text if letter.isalpha() or letter.isdecimal() or letter in " _-")
    return "".join(kept).replace(" ", "-") or "heading"


def _mask(body: str) -> str:
    body = replaced(_HIGHLIGHT, body, lambda found: f"{found['indent']}~~~~")
    return with_whole_definitions(replaced(_REFERENCE, body, as_target))


def _annotate(options: Mapping[str, Any], document: Document) -> None:
    text = document.text
    add_references(document, outside_code(_REFERENCE, text))
    add_dashless_anchors(document, partial(_slug, options.get("slug")))
    document.ids += (found["id"] for found in outside_code(_ATTRIBUTE_ID, text))
    footnotes = range(1, text.count("[^") + 1)
    document.ids += (f"{kind}:{number}" for number in footnotes for kind in ("fn", "fnref"))
    names = (found["name"] for found in outside_code(_SHORTCODE, text))
    document.has_unknown_anchors = (
        not all(map(_PLAIN_SHORTCODES.fullmatch, names))
        or any("{{" in heading.text for heading in document.headings)
        or bool(options.get("has_term_ids") and "\n: " in text)
        or "layout" in document.frontmatter.data  # a template of its own writes the page
    )
