"""The `site` settings of a knowledge base.

Only the keys that the schema lists are read. MkDocs' others can run code (`hooks`, `plugins`,
`markdown_extensions`, `theme.custom_dir`) or write elsewhere (`site_dir`).
"""

from typing import NamedTuple
from urllib.parse import quote

from mem.audience.view import View
from mem.base.errors import MemError
from mem.kb.links import join
from mem.site.assets import Asset, is_image, publish
from mem.site.catalog import Catalog
from mem.site.text import html_text
from mem.site.titles import site_name

MERMAID = "https://cdn.jsdelivr.net/npm/mermaid@11.12.0/dist/mermaid.min.js"
MERMAID_HASH = "sha384-o+g/BxPwhi0C3RK7oQBxQuNimeafQ3GE/ST4iT2BxVI4Wzt60SH4pq9iXVYujjaS"
_OWN_MERMAID = "assets/javascripts/mermaid.js"


class Settings(NamedTuple):
    name: str
    mermaid: str  # a URL, an address, or empty
    mkdocs: dict[str, str]  # escaped, since the theme prints them as they are
    theme: dict[str, str]
    features: list[str]
    colours: dict[str, str]
    assets: list[Asset]


def read(catalog: Catalog) -> Settings:
    kb = catalog.kb
    texts = _stated(kb, "", "site_url", "site_description", "site_author", "copyright")
    theme = _stated(kb, "theme.", "language")
    assets = []
    for key, path in _stated(kb, "theme.", "logo", "favicon").items():
        image = publish(catalog, join(kb.prefix, path)) if is_image(path) else None
        if image is None or image.inline:
            raise _unfit(kb, f"mkdocs.theme.{key}", path, "an image")
        theme[key] = quote(image.address)
        assets.append(image)
    mermaid = kb.config["site.mermaid"]
    script = MERMAID if mermaid else ""
    if isinstance(mermaid, str):
        script = _OWN_MERMAID
        path = join(kb.prefix, mermaid)
        file, content = kb.location(path), kb.attachment(path)
        if not file or file.suffix != ".js" or content is None:
            raise _unfit(kb, "mermaid", mermaid, "a script")
        assets.append(Asset(_OWN_MERMAID, content))
    return Settings(
        name=site_name(kb),
        mermaid=script,
        mkdocs={key: html_text(text) for key, text in texts.items()},
        theme=theme,
        features=kb.config.texts("site.mkdocs.theme.features"),
        colours=_stated(kb, "theme.palette.", "primary", "accent"),
        assets=assets,
    )


def _stated(kb: View, group: str, *keys: str) -> dict[str, str]:
    return {key: value for key in keys if (value := kb.config[f"site.mkdocs.{group}{key}"])}


def _unfit(kb: View, key: str, path: str, kind: str) -> MemError:
    message = f"{kb.config.path}: `site.{key}` names {path}, which is not {kind} to publish"
    hint = "give a path from the knowledge base's folder, to a file that is not ignored or withheld"
    return MemError("bad-config", message, hint)
