"""What Hugo's settings, and the folders beside them, tell of a site."""

import posixpath
import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from mem.base.patterns import regex
from mem.base.trees import Tree
from mem.dialects.publication import Publication, folder_at, setting, settings_in, text_of

TOKEN = regex(r":(\w+(?:\[[^\]]*\])?)")  # in a permalink: `:slug`, `:sections[1:]`
_SPLIT_CONFIG = "config/_default/"
_KEYS_IN_FILES = ("languages", "module", "permalinks", "markup", "taxonomies")
_ALWAYS_BUILT = ("*.xml", "/404.html", "/robots.txt", "/index.json", "/llms.txt", "**/page/[0-9]*")
_THEME_FILES = ("/css/", "/js/", "/fonts/", "/favicon*", "/search")
_OTHER_CONTENT = regex(r"(?:/_?index)?\.(?:html?|adoc|ad|asciidoc|org|rst|pandoc|pdc)$")


class _Content(NamedTuple):
    folder: str
    mount: str = ""  # where it stands within `content/`
    language: str = ""


def publications(tree: Tree, config: str) -> Iterator[Publication]:
    """One for each folder of content."""
    if not is_hugos(tree, config):
        return
    site = site_of(config)
    data = _settings(tree, site, config)
    files = sorted(path for path in tree.files if path.startswith(site))
    contents = [each for each in _contents(site, data) if _is_there(tree, each.folder)]
    base = re.sub(r"^(?:\w+:)?//[^/]*|^[^/]+", "", setting(data, "baseurl", str)).strip("/")
    options = _options(data, files)
    made = _made(data, files, contents, options)
    for content in contents:
        yield Publication(
            tool="hugo",
            root=content.folder,
            config=config,
            base=f"/{base}/" if base else "/",
            static=_static(site, data),
            made=made,
            options=options | {"mount": content.mount, "language": content.language},
        )


def is_hugos(tree: Tree, config: str) -> bool:
    """Many tools have a `config.toml`."""
    if posixpath.basename(config).startswith("hugo"):
        return True
    return bool(re.search(r"(?i)(?:^|[\r\n])[ \t\"]*baseurl\b", text_of(tree, config)))


def site_of(config: str) -> str:
    return folder_at(config, ".").removesuffix(_SPLIT_CONFIG)


def _is_there(tree: Tree, folder: str) -> bool:
    return folder.rstrip("/") in tree.folders or tree.has_file(folder.rstrip("/"))


def _settings(tree: Tree, site: str, config: str) -> dict[str, Any]:
    """In `config/_default/`, a file such as `languages.toml` holds the key of its name."""
    data = settings_in(tree, config)
    for path in sorted(path for path in tree.files if path.startswith(site + _SPLIT_CONFIG)):
        key, *language = posixpath.splitext(posixpath.basename(path))[0].split(".")
        part = settings_in(tree, path) if key in ("hugo", "config", *_KEYS_IN_FILES) else {}
        if key in ("hugo", "config"):
            data |= part
        elif key == "languages" and language:
            data[key] = setting(data, key, dict) | {language[0]: part}
        elif part:
            data[key] = part.get(key, part)
    lowered: dict[str, Any] = _with_lower_keys(data)
    return lowered


def _with_lower_keys(value: Any) -> Any:
    if isinstance(value, dict):
        return {key.lower(): _with_lower_keys(item) for key, item in value.items()}
    return list(map(_with_lower_keys, value)) if isinstance(value, list) else value


def _mounts(module: Any, top: str) -> Iterator[tuple[Any, str]]:
    """Those whose target is the folder `top`, each with its place in there."""
    for mount in setting(module, "mounts", list):
        first, _, rest = setting(mount, "target", str).strip("/").partition("/")
        if first == top:
            yield mount, rest and f"{rest}/"


def _contents(site: str, data: Mapping[str, Any]) -> list[_Content]:
    default = setting(data, "defaultcontentlanguage", str, "en").lower()
    mounted = [
        _Content(
            folder=folder_at(site, setting(mount, "source", str)),
            mount=place,
            language=setting(mount, "lang", str, default),
        )
        for mount, place in _mounts(data.get("module"), "content")
    ]
    by_language = [
        _Content(folder=folder_at(site, folder), language=language)
        for language, stated in setting(data, "languages", dict).items()
        if (folder := setting(stated, "contentdir", str))
    ]
    usual = _Content(folder_at(site, setting(data, "contentdir", str, "content")), "", default)
    # Of two for one folder, the first counts.
    return [*mounted, *by_language] if mounted else [*by_language, usual]


def _static(site: str, data: Mapping[str, Any]) -> list[str]:
    folders = [*_as_list(data.get("staticdir", "static")), "assets"]
    folders += (f"themes/{theme}/static" for theme in _as_list(data.get("theme")))
    mounts = _mounts(data.get("module"), "static")
    folders += (setting(mount, "source", str) for mount, place in mounts if not place)
    return [folder_at(site, str(folder)) for folder in folders]


def _as_list(value: Any) -> list[Any]:
    if isinstance(value, list):
        return value
    return [value] if value else []


def _options(data: Mapping[str, Any], files: list[str]) -> dict[str, Any]:
    parser = setting(data, "markup.goldmark.parser", dict)
    permalinks = setting(data, "permalinks.page", dict) or setting(data, "permalinks", dict)
    languages = list(setting(data, "languages", dict))
    has_hook = any(path.endswith("/render-link.html") for path in files)
    return {
        "slug": parser.get("autoidtype") or parser.get("autoheadingidtype"),
        "has_term_ids": bool(parser.get("autodefinitiontermid")),
        "keeps_case": bool(data.get("disablepathtolower")),
        "is_ugly": data.get("uglyurls") is True,
        "permalinks": {key: text for key, text in permalinks.items() if isinstance(text, str)},
        "languages": languages,
        "default_language": setting(data, "defaultcontentlanguage", str, "en").lower(),
        # A render hook looks a link up as `ref` does. Hugo has one on for several languages.
        "links_are_references": has_hook
        or len(languages) > 1
        or bool(setting(data, "markup.goldmark.renderhooks.link", dict)),
        # The real address is often given on the command line.
        "is_base_unknown": not re.search(r"//(?!localhost|example\.)", str(data.get("baseurl"))),
    }


def _made(
    data: Mapping[str, Any], files: list[str], contents: list[_Content], options: Mapping[str, Any]
) -> list[str]:
    imports = setting(data, "module.imports", list)
    tokens = {name for text in options["permalinks"].values() for name in TOKEN.findall(text)}
    if (
        any(any(_mounts(module, "content")) for module in imports)
        or not tokens <= permalink_values("", "", {}).keys()
        or setting(data, "permalinks.section", dict)
        or "cascade" in data
    ):
        return ["*"]
    single = set()  # pages that no Markdown file stands for
    whole = set(map(str, setting(data, "taxonomies", dict).values() or ("tags", "categories")))
    whole |= {place for _, place in _mounts(data.get("module"), "static") if place}
    for content in contents:
        for path in (path for path in files if path.startswith(content.folder)):
            page = content.mount + path.removeprefix(content.folder)
            if page.endswith("_content.gotmpl"):
                whole.add(posixpath.dirname(page) or "*")
            elif _OTHER_CONTENT.search(page):
                single.add(_OTHER_CONTENT.sub("", page))
            if "/" in page:  # a folder at the top is listed even without an `_index.md`
                single.add(page.partition("/")[0])
    single.discard("")
    tops = ["/", *(f"/{language}/" for language in options["languages"])]
    pages = sorted(top + urlized(page, options["keeps_case"]) for top in tops for page in single)
    return [
        *(pattern for page in pages for pattern in (page, f"!{page}/?*")),
        *sorted(f"{top}{folder.strip('/')}" for top in tops for folder in whole),
        *_ALWAYS_BUILT,
        *(_THEME_FILES if imports or data.get("theme") else ()),
    ]


def permalink_values(folder: str, name: str, stated: Mapping[str, str]) -> dict[str, str]:
    """What each token stands for, for the page `name` in `folder`."""
    date, title, slug = stated.get("date", ""), stated.get("title", name), stated.get("slug")
    return {
        "year": date[:4],
        "month": date[5:7],
        "day": date[8:10],
        "section": folder.partition("/")[0],
        "sections": folder,
        "sections[1:]": folder.partition("/")[2],
        "title": title.replace("/", "-"),
        "slug": slug or title.replace("/", "-"),
        "filename": name,
        "contentbasename": name,
        "slugorfilename": slug or name,
        "slugorcontentbasename": slug or name,
    }


def urlized(path: str, keeps_case: bool) -> str:
    """`Docs/My Page (v1.2)` becomes `docs/my-page-v1.2`."""
    kept = re.sub(r"[^\w\s./#+~@\u0300-\u036f\u0900-\u0eff-]", "", path)
    address = re.sub(r"/+", "/", re.sub(r"-?\s+-?\s*", "-", kept)).strip("/")
    return address if keeps_case else address.lower()
