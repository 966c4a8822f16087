"""What a project's own files state: its name, stack, and build and test commands.

Nothing is run and nothing is guessed. A file that does not parse states only its stack.
"""

import json
import re
import shlex
import tomllib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree import ElementTree

from mem.base import files
from mem.base.encodings import decode
from mem.base.errors import Unreadable
from mem.base.secrets import mask
from mem.markdown.text import unix_lines


class Fact(NamedTuple):
    value: str
    source: str  # the file that states it


class ProjectFacts(NamedTuple):
    name: str
    description: str
    stack: list[Fact]
    build: list[Fact]
    test: list[Fact]


class _Stated(NamedTuple):
    name: str = ""
    description: str = ""
    build: str = ""
    test: str = ""


class _Manifest(NamedTuple):
    patterns: str  # of file names, with spaces between; the first file found is read
    stack: str
    read: Callable[[Path, str], _Stated]


def detect(root: Path) -> ProjectFacts:
    """The name falls back to the folder's."""
    found = list(_manifests(root))

    def facts(field: str) -> list[Fact]:
        return _distinct([Fact(getattr(stated, field), source) for source, _, stated in found])

    names, descriptions = facts("name"), facts("description")
    return ProjectFacts(
        name=mask(names[0].value) if names else root.name or "Project",
        description=mask(descriptions[0].value) if descriptions else "",
        stack=_distinct([Fact(stack, source) for source, stack, _ in found]),
        build=facts("build"),
        test=facts("test"),
    )


def _distinct(facts: list[Fact]) -> list[Fact]:
    first: dict[str, Fact] = {}
    for fact in facts:
        first.setdefault(fact.value, fact)
    return [fact for fact in first.values() if fact.value]


def _manifests(root: Path) -> Iterator[tuple[str, str, _Stated]]:
    """For each manifest that is there: its file's name, its stack, and what it states."""
    for patterns, stack, read in _MANIFESTS:
        paths = (path for pattern in patterns.split() for path in sorted(root.glob(pattern)))
        inside = (path for path in paths if path.is_file() and path.resolve().is_relative_to(root))
        if path := next(inside, None):
            try:
                stated = read(path, unix_lines(decode(files.read_bytes(path))[0]))
            except (Unreadable, ValueError, ElementTree.ParseError, RecursionError):
                stated = _Stated()
            yield path.name, stack, stated


def _at(data: Any, keys: str) -> Any:
    """The value at `keys`, such as `tool.poetry.name`; None if there is none."""
    for key in keys.split("."):
        data = data.get(key) if isinstance(data, dict) else None
    return data


def _text(data: Any, *choices: str) -> str:
    values = (_at(data, keys) for keys in choices)
    return next((" ".join(value.split()) for value in values if isinstance(value, str)), "")


def _match(pattern: str, text: str) -> str:
    found = re.search(pattern, text, re.MULTILINE)
    return found[1].strip() if found else ""


def _beside(path: Path, choices: dict[str, str], default: str) -> str:
    """The choice for the first of these files that lies beside `path`."""
    return next(
        (value for name, value in choices.items() if (path.parent / name).exists()), default
    )


def _make(path: Path, text: str) -> _Stated:
    # `lint test: deps`, but no assignment such as `build := x`
    rules = re.findall(r"(?m)^(\w[\w .%/-]*)::?(?![:=])(?!.*=)", text)
    return _recipes("make", {target for rule in rules for target in rule.split()})


def _just(path: Path, text: str) -> _Stated:
    # `@build mode='a':`, but no assignment such as `test := 'x'`
    return _recipes("just", set(re.findall(r"(?m)^@?([\w-]+)(?: [^:\n]*)?:(?!=)", text)))


def _recipes(program: str, names: set[str]) -> _Stated:
    def command(*choices: str) -> str:
        return next((f"{program} {name}" for name in choices if name in names), "")

    return _Stated(build=command("build", "all"), test=command("test", "tests", "check"))


def _pyproject(path: Path, text: str) -> _Stated:
    data = tomllib.loads(text)
    tool = _beside(path, {"uv.lock": "uv", "poetry.lock": "poetry", "pdm.lock": "pdm"}, "")
    lists = ("project.optional-dependencies", "dependency-groups", "tool.poetry")
    requires_pytest = any(re.search(r"'pytest\b", str(_at(data, keys))) for keys in lists)
    uses_pytest = requires_pytest or _at(data, "tool.pytest") is not None
    build = f"{tool} build" if tool else "python -m build"
    test = f"{tool} run pytest" if tool else "pytest"
    return _Stated(
        name=_text(data, "project.name", "tool.poetry.name"),
        description=_text(data, "project.description", "tool.poetry.description"),
        build=build if "build-system" in data else "",
        test=test if uses_pytest else "",
    )


def _setup_cfg(path: Path, text: str) -> _Stated:
    metadata = _match(r"^\[metadata\]\s*\n((?:[^\[\n].*\n?|\n)*)", text)
    test = "pytest" if "[tool:pytest]" in text else ""
    return _Stated(name=_match(r"^name *= *(.+)", metadata), test=test)


def _node(path: Path, text: str) -> _Stated:
    data = json.loads(text)
    locks = {"pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun", "bun.lockb": "bun"}
    tool = _match(r"^(npm|pnpm|yarn|bun)@", _text(data, "packageManager"))
    tool = tool or _beside(path, locks, "npm")
    script = _text(data, "scripts.test")
    # `bun test` is Bun's own runner, not the script; and `npm init` writes one that only fails.
    test = "bun run test" if tool == "bun" else f"{tool} test"
    return _Stated(
        name=_text(data, "name"),
        description=_text(data, "description"),
        build=f"{tool} run build" if _text(data, "scripts.build") else "",
        test=test if script and "no test specified" not in script else "",
    )


def _go(path: Path, text: str) -> _Stated:
    module = re.sub(r"/v\d+$", "", _match(r'^module\s+"?([^\s"]+)', text))
    return _Stated(name=module.rpartition("/")[2], build="go build ./...", test="go test ./...")


def _cargo(path: Path, text: str) -> _Stated:
    data = tomllib.loads(text)
    name, description = _text(data, "package.name"), _text(data, "package.description")
    return _Stated(name, description, build="cargo build", test="cargo test")


def _maven(path: Path, text: str) -> _Stated:
    data = {child.tag.rpartition("}")[2]: child.text for child in ElementTree.fromstring(text)}
    tool = _beside(path, {"mvnw": "./mvnw"}, "mvn")
    name, description = _text(data, "artifactId"), _text(data, "description")
    return _Stated(name, description, build=f"{tool} package", test=f"{tool} test")


def _gradle(path: Path, text: str) -> _Stated:
    tool = _beside(path, {"gradlew": "./gradlew"}, "gradle")
    name = _match(r"""^\s*rootProject\.name\s*=\s*["']([^"'$\n]+)["']""", text)
    return _Stated(name, build=f"{tool} build", test=f"{tool} test")


def _dotnet(path: Path, text: str) -> _Stated:
    target = shlex.quote(path.name)
    has_tests = re.search(r"Tests?\.\w+proj|Microsoft\.NET\.Test\.Sdk", text)
    test = f"dotnet test {target}" if has_tests else ""
    return _Stated(name=path.stem, build=f"dotnet build {target}", test=test)


def _stating(test: str = "") -> Callable[[Path, str], _Stated]:
    """For a file that says all it has to say by being there."""
    return lambda path, text: _Stated(test=test)


# Task runners come first: where a project has one, that is the way in.
_MANIFESTS = (
    _Manifest("GNUmakefile Makefile makefile", "", _make),
    _Manifest("justfile Justfile .justfile", "", _just),
    _Manifest("pyproject.toml", "Python", _pyproject),
    _Manifest("setup.cfg", "Python", _setup_cfg),
    _Manifest("setup.py requirements.txt Pipfile", "Python", _stating()),
    _Manifest("pytest.ini", "Python", _stating(test="pytest")),
    _Manifest("go.mod", "Go", _go),
    _Manifest("Cargo.toml", "Rust", _cargo),
    _Manifest("pom.xml", "Maven", _maven),
    _Manifest(
        "settings.gradle settings.gradle.kts build.gradle build.gradle.kts", "Gradle", _gradle
    ),
    _Manifest("*.sln *.slnx *.csproj *.fsproj", ".NET", _dotnet),
    _Manifest("package.json", "Node.js", _node),
    _Manifest("tsconfig.json", "TypeScript", _stating()),
)
