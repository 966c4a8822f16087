"""Gemspecs, Gemfiles and Rakefiles, as far as they are written out in literals."""

import re
from collections.abc import Iterator

from mem.base.patterns import regex
from mem.source.facts import Fact, Kind
from mem.source.formats.keys import key
from mem.source.formats.stated import any_command, command, dependency, minimum, package, pinned
from mem.source.formats.tree import MAX_DEPTH, File, Node, lines

# `"a"`, `'a'`, `%q<a>`, or the words of `%w[a b]`
_LITERAL = regex(
    r"""["'](?P<string>[^"']*+)["']|%q[<{(](?P<quoted>[^>})]*+)|%w[\[({](?P<words>[^\])}]*+)"""
)
_ATTRIBUTE = regex(r"\s*+\w++\.(?P<name>\w++)\s*+(?:\+?=|<<)\s*+(?P<value>.*)")
_NAME_AND_VERSION = regex(r"""Specification\.new[ (]++(?P<arguments>["'].*)""")
_DEPENDENCY = regex(r"\s*+(?:gem|\w++\.add_(?:\w+_)?dependency)[ (]++(?P<arguments>.*)")
# `task :test => :build do`, `task test: :build`, `namespace "db" do`, `task name do`
_TASK = regex(
    r"""(?P<keyword>task|multitask|namespace)[ (]++(?![=.])
        (?: :?["'](?P<quoted>[^"'\#]++)["'] | :(?P<symbol>\w++) | (?P<label>\w++):(?!:) )?
        (?P<rest>.*)""",
    re.VERBOSE,
)
# Rake's libraries define tasks when they are loaded, or when an object is made.
_MORE_TASKS = regex(
    r"""rule\b | require.*tasks?['"] | Hoe\.
      | .*(?:Task\.new | (?:load|install)_tasks | (?<![\w.])(?:load|import)[ (])""",
    re.VERBOSE,
)


def gemspec(file: File) -> Iterator[Fact]:
    spec = Node()
    for number, line in _code(file.text):
        if found := _NAME_AND_VERSION.search(line):
            for name, text in zip(("name", "version"), _literals(found["arguments"]), strict=False):
                spec.children.append(Node(name, number, text))
        elif found := _ATTRIBUTE.match(line):
            name, value = found["name"], found["value"]
            if name == "required_ruby_version":
                yield from minimum("ruby", ",".join(_literals(value)), number)
            elif not re.match(r"""\[?\s*+["'%]""", value):
                continue
            elif name in ("executable", "executables"):
                yield from (Fact(Kind.PROGRAM, each, number) for each in _literals(value))
            else:
                spec.children.append(Node(name, number, " ".join(_literals(value))))
    yield package(spec.get("name"), spec.get("version").text)
    yield from gemfile(file)
    yield from map(key, spec.children)


def gemfile(file: File) -> Iterator[Fact]:
    for number, line in _code(file.text):
        if found := _DEPENDENCY.match(line):
            arguments = re.split(r"\b\w++: |=>", found["arguments"], maxsplit=1)[0]
            if arguments.startswith(("'", '"', "%")) and (literals := _literals(arguments)):
                constraints = [each for each in literals[1:] if re.match(r"[<>=~!\d]", each)]
                yield dependency(literals[0], number, ", ".join(constraints))
        elif found := re.match(r"""ruby[ (]++["']([^"']++)""", line):
            stated = pinned if found[1][0].isdigit() else minimum
            yield from stated("ruby", found[1], number)


def rakefile(file: File) -> Iterator[Fact]:
    """Blocks are told by their indentation."""
    namespaces: list[tuple[int, str]] = []  # each with its indentation
    tasks: list[tuple[str, int, list[str]]] = []
    body: list[str] = []
    task_indent = 0
    for number, line in _code(file.text):
        code = line.lstrip()
        indent = len(line) - len(code)
        namespaces = [each for each in namespaces if each[0] < indent]
        if indent <= task_indent:
            body = []
        body.append(code)
        if found := _TASK.match(code):
            name = found["quoted"] or found["symbol"] or found["label"] or "*"
            if found["keyword"] == "namespace":
                namespaces = [*namespaces[:MAX_DEPTH], (indent, name)]
            else:
                body, task_indent = [found["rest"]], indent
                tasks.append((":".join([*(each[1] for each in namespaces), name]), number, body))
        elif _MORE_TASKS.match(code):
            tasks.append(("*", number, []))
    for name, number, body in tasks:
        yield any_command("rake", number) if "*" in name else command("rake", name, number, body)


def _code(text: str) -> Iterator[tuple[int, str]]:
    for number, line in lines(text):
        code = re.split(r"(?:^|\s)#(?!\{)", line, maxsplit=1)[0]
        if code.strip():
            yield number, code


def _literals(code: str) -> list[str]:
    """Empty if one is interpolated."""
    found: list[str] = []
    for each in _LITERAL.finditer(code):
        found += (
            each["words"].split() if each["words"] else [each["string"] or each["quoted"] or ""]
        )
    return [] if any("#{" in each for each in found) else found
