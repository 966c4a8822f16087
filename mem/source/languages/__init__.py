"""What source files define, by tree-sitter. Each language is a module with a `READER`."""

from importlib import import_module

from mem.source.facts import Facts

# A module's name, and the file endings that it reads.
_ENDINGS = {
    "c": "c",
    "cpp": "h cc cpp cxx hpp hh hxx",
    "csharp": "cs",
    "go": "go",
    "java": "java",
    "javascript": "js jsx mjs cjs",
    "kotlin": "kt",
    "php": "php",
    "python": "py pyi",
    "ruby": "rb rake",
    "rust": "rs",
    "shell": "sh bash",
    "tsx": "tsx",
    "typescript": "ts mts cts",
}
# Files whose callers may give a parameter by its name.
PASS_BY_NAME = (".py", ".kt", ".cs", ".rb", ".php")
_MODULES = {ending: module for module, endings in _ENDINGS.items() for ending in endings.split()}


def language_of(path: str) -> str:
    """Empty if no parser reads the file."""
    _, dot, ending = path.rpartition("/")[2].rpartition(".")
    return _MODULES.get(ending.lower(), "") if dot else ""


def parse(language: str, text: str) -> Facts:
    """A grammar is loaded only when a file needs it."""
    facts: Facts = import_module(f"{__name__}.{language}").READER.read(text)
    return facts
