"""A folder of Markdown that a tool turns into a site, as far as its config file tells."""

import posixpath
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from mem.base.errors import Unreadable
from mem.base.trees import Tree
from mem.markdown.dialect import Dialect
from mem.markdown.text import line_number, unix_returns

if TYPE_CHECKING:
    from mem.markdown.yaml_reader import Yaml


class Publication(NamedTuple):
    """Plain data. Paths are from the repository root, and a folder is empty or ends in `/`."""

    tool: str
    root: str  # the folder of the pages
    config: str = ""  # the file that says so
    base: str = "/"  # the path below which the site is served, ending in `/`
    static: Sequence[str] = ()  # further folders whose files are served from the site's top
    includes: Sequence[str] = ()  # folders where an include is looked for, after the page's own
    navigation: Sequence[str] = ()  # the pages that it lists
    is_navigation_complete: bool = False  # it is written out, and the tool adds nothing to it
    unlisted: Sequence[str] = ()  # patterns of pages that are left out of it on purpose
    made: Sequence[str] = ()  # patterns of addresses that the build may supply; `*` for any
    options: Mapping[str, Any] = {}  # for the tool's own module
    # How a link may start that gives a file's path from a folder: `("@site/", "website/")`.
    # One that starts with `/` or with nothing counts only for a link to a Markdown file.
    aliases: Sequence[Sequence[str]] = ()
    are_files_addresses: bool = False  # `../a.md` is followed from where its page is served


class Tool(Protocol):
    def read(self, tree: Tree, config: str) -> Iterable[Publication]:
        """What a config file publishes. Nothing is run, and a file that makes no sense is none."""

    def dialect(self, publication: Publication) -> Dialect: ...

    def addresses(
        self, publication: Publication, path: str, fields: Mapping[str, list[str]]
    ) -> list[str]:
        """Where the page at `path`, from the publication's root, is served: `guide/ssl/`.

        They start after `base`. The first is the one that the page's own links are relative to.
        """


def text_of(tree: Tree, path: str) -> str:
    """Empty if it cannot be read."""
    with suppress(Unreadable):
        return tree.text(path)
    return ""


def settings_in(tree: Tree, config: str) -> dict[str, Any]:
    """Those of a TOML, YAML or JSON file. Empty if it makes no sense."""
    data = _parsed(config, text_of(tree, config)).data
    return data if isinstance(data, dict) else {}


def fault_in(tree: Tree, config: str) -> str:
    """Where and why `settings_in` cannot read the file. Empty if it can."""
    try:
        text = tree.text(config)
    except Unreadable as error:
        return f"{config} cannot be read ({error.message})"
    data, _, problem = _parsed(config, text)
    if data is None and problem:
        return f"{config}:{line_number(text, problem.start)} cannot be read ({problem.message})"
    if data is not None and not isinstance(data, dict):
        return f"{config} cannot be read (it holds no `key: value`)"
    return ""


def _parsed(config: str, text: str) -> "Yaml":
    from mem.markdown import toml_reader, yaml_reader  # late: the result is kept between runs

    read = toml_reader.read_toml if config.endswith(".toml") else yaml_reader.read_yaml
    return read(unix_returns(text))


def folder_at(config: str, way: str) -> str:
    """The folder that a config file names, from its own."""
    path = posixpath.normpath(posixpath.join(posixpath.dirname(config), way))
    return "" if path == "." else f"{path}/"


def setting(data: Any, keys: str, kind: type, default: Any = None) -> Any:
    """The value at the dotted keys, if it is of that kind; else the default, or an empty one."""
    for key in keys.split("."):
        data = data.get(key) if isinstance(data, dict) else None
    if isinstance(data, kind):
        return data
    return kind() if default is None else default
