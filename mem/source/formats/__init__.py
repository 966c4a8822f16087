"""What manifests and settings files state. Nothing is run, and no other file is looked at."""

import re
from functools import cache
from importlib import import_module
from typing import NamedTuple

from mem.base.patterns import regex
from mem.markdown.text import unix_lines
from mem.source.facts import Fact, Facts, with_words
from mem.source.formats.keys import keys
from mem.source.formats.tree import File, Node
from mem.source.lexing import code_and_strings
from mem.source.syntaxes import DATA, syntax_of

# In characters. Past these a file is generated, and gives no facts.
MAX_SETTINGS = 128 * 1024
MAX_MANIFEST = 512 * 1024  # or schema


class _Format(NamedTuple):
    names: str  # a regular expression for the end of the path, in any case
    parser: str = ""  # a module in `parsers`, if the format has a parser
    reader: str = ""  # the module and function that give all its facts but keys
    language: str = ""  # if it is a program too


_MANIFESTS = (
    _Format(r"(gnu)?makefile|makefile\.(am|in|inc|common)|[^/]+\.mk", reader="runners.make"),
    _Format(r"([^/]*\.)?justfile|[^/]+\.just", reader="runners.just"),
    _Format(r"taskfile(\.[\w.-]+)?\.ya?ml", "yaml", "runners.task"),
    _Format(r"\.?mise(\.\w+)?\.toml|\.?mise/config\.toml", "toml", "runners.mise"),
    _Format(r"pyproject\.toml", "toml", "python.pyproject"),
    _Format(r"setup\.cfg", "ini", "python.setup_cfg"),
    _Format(r"setup\.py", reader="python.setup_py", language="python"),
    _Format(r"pipfile", "toml", "python.pipfile"),
    _Format(
        r"([^/]*[_.-])?requirements([_.-][^/]*|/[^/]+)?\.(txt|in)", reader="python.requirements"
    ),
    _Format(r"tox\.ini", "ini", "python_tasks.tox_ini"),
    _Format(r"tox\.toml", "toml", "python_tasks.tox_toml"),
    _Format(r"hatch\.toml", "toml", "python_tasks.hatch_toml"),
    _Format(r"noxfile\.py", reader="python_tasks.noxfile", language="python"),
    _Format(r"package\.json", "json", "web.package_json"),
    _Format(r"deno\.jsonc?|jsr\.json", "json", "web.deno_json"),
    _Format(r"composer\.json", "json", "web.composer_json"),
    _Format(r"cargo\.toml", "toml", "native.cargo_toml"),
    _Format(r"\.cargo/config(\.toml)?", "toml", "native.cargo_config"),
    _Format(r"go\.(mod|work)", reader="native.go_mod"),
    _Format(r"cmakelists\.txt", reader="native.cmake"),
    _Format(r"pom\.xml", "xml", "jvm.pom"),
    _Format(r"[^/]+\.gradle(\.kts)?", reader="jvm.gradle"),
    _Format(r"gradle\.properties", "properties", "jvm.gradle_properties"),
    _Format(r"[^/]+\.versions\.toml", "toml", "jvm.version_catalog"),
    _Format(r"[^/]+\.(cs|fs|vb)proj|directory\.\w+\.props", "xml", "dotnet.project"),
    _Format(r"global\.json", "json", "dotnet.global_json"),
    _Format(r"[^/]+\.gemspec", reader="ruby.gemspec", language="ruby"),
    _Format(r"gemfile", reader="ruby.gemfile", language="ruby"),
    _Format(r"rakefile(\.rb)?|[^/]+\.rake", reader="ruby.rakefile", language="ruby"),
    _Format(r"\.(python|node|go|java|ruby|php)-version|\.nvmrc", reader="runtimes.version_file"),
    _Format(r"\.tool-versions", reader="runtimes.tool_versions"),
    _Format(r"rust-toolchain(\.toml)?", reader="runtimes.rust_toolchain"),
)
_SETTINGS = (
    _Format(r"([^/]*[.-])?compose([.-][^/]*)?\.ya?ml", "yaml", "environment.compose"),
    _Format(r"[^/]+\.(jsonc?|code-workspace)|\.(babel|eslint|jshint|swc)rc", "json"),
    _Format(r"[^/]+\.ya?ml|citation\.cff|\.clang-(format|tidy)|\.yamllint", "yaml"),
    _Format(r"[^/]+\.toml", "toml"),
    _Format(r"[^/]+\.(ini|cfg)|\.(editorconfig|flake8|coveragerc|npmrc)|\.?pylintrc", "ini"),
    _Format(r"[^/]+\.properties", "properties"),
    _Format(r"[^/]+\.slnx?", reader="dotnet.solution"),
    _Format(
        r"([^/]*\.)?env|\.env[._-][^/]+|([^/]*\.)?env[._-](example|sample|template|dist)",
        reader="environment.dotenv",
    ),
    _Format(r"([^/]*\.)?(docker|container)file([.-][\w.-]+)?", reader="environment.dockerfile"),
)
_TELLING_FOLDERS = (".cargo", ".mise", "mise", "requirements")  # those that the names above have
# `config.yaml.example` is read as `config.yaml`.
_EXAMPLE = r"(\.(example|sample|template|dist|default))?"
_LOCK = regex(r"[.-]lock(\.(json|ya?ml|toml))?$|shrinkwrap\.(json|yaml)$|^go\.sum$")
# `.env.md` and `Dockerfile.dockerignore` only start like the files that they are about.
_OTHER_ENDINGS = regex(r"\.(mdx?|rst|html|dockerignore|snap|vim)$")


def is_manifest(path: str) -> bool:
    """Whether it can give commands, packages, programs, dependencies or runtimes."""
    return _format_of(path) in _MANIFESTS


def language_of(path: str) -> str:
    """That of a manifest that is a program too, which its ending may not tell."""
    found = _format_of(path)
    return found.language if found else ""


def read(path: str, text: str) -> Facts | None:
    """None if the file has no known format, or does not parse."""
    name = path.rpartition("/")[2]
    if _LOCK.search(name):
        return Facts(has_errors=True)
    if not (found := _format_of(path)):
        return None
    may_be_long = found in _MANIFESTS or "schema" in name.lower()
    if len(text) > (MAX_MANIFEST if may_be_long else MAX_SETTINGS):
        return Facts(has_errors=True)
    try:
        facts = _read(found, name, unix_lines(text.removeprefix("\ufeff")))
    except (ValueError, RecursionError):
        return None
    return facts._replace(is_parsed=True)


@cache
def _pattern() -> re.Pattern[str]:
    """Each format has a group, named after its place among them all."""
    choices = [each.names for each in _MANIFESTS]
    choices += [f"({each.names}){_EXAMPLE}" for each in _SETTINGS]
    groups = (f"(?P<_{place}>{names})" for place, names in enumerate(choices))
    return re.compile("|".join(groups), re.IGNORECASE)


@cache
def _format_of(path: str) -> _Format | None:
    *folders, name = path.split("/")
    found = None
    if folders and folders[-1] in _TELLING_FOLDERS:
        found = _pattern().fullmatch(f"{folders[-1]}/{name}")
    found = found or _pattern().fullmatch(name)
    if not found or not found.lastgroup or _OTHER_ENDINGS.search(name):
        return None
    return (_MANIFESTS + _SETTINGS)[int(found.lastgroup.removeprefix("_"))]


def _read(format: _Format, name: str, text: str) -> Facts:
    """A parser is loaded only when a file needs it."""
    root = Node()
    if format.parser:
        root = import_module(f"{__name__}.parsers.{format.parser}").parse(text)
    defined: list[Fact] = []
    if format.reader:
        module, function = format.reader.split(".")
        reader = getattr(import_module(f"{__name__}.{module}"), function)
        defined += reader(File(name=name, text=text, root=root))
    if format.parser != "xml":  # whose elements are rarely keys
        defined += keys(root)
    defined = [fact for fact in defined if fact.name]

    if format.parser:
        names = [node.key for node in root.walk()]
        return with_words(defined, " ".join(names), names + [node.text for node in root.walk()])
    code, strings = code_and_strings(text, syntax_of(name) or DATA)
    return with_words(defined, code, strings)
