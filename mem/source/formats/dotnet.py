"""The projects and solutions of .NET."""

from collections.abc import Iterator

from mem.base.patterns import regex
from mem.source.facts import Fact, Kind
from mem.source.formats.keys import key
from mem.source.formats.stated import dependency, minimum, own_version, pinned
from mem.source.formats.tree import File, Node, lines

_REFERENCES = ("PackageReference", "PackageVersion", "GlobalPackageReference")
# `net8.0-windows` or `netcoreapp3.1`; not `net48` or `netstandard2.0`, which count otherwise.
_FRAMEWORK = regex(r"\bnet(?:coreapp)?(\d++\.\d++)")
_LISTED_PROJECT = regex(r'"(?:[^"\\/]*+[\\/])*+(?P<name>[^"\\/]+)\.(?:cs|fs|vb)proj"')


def project(file: File) -> Iterator[Fact]:
    groups = [node for node in file.root.children if node.key == "PropertyGroup"]
    stated = [each for group in groups for each in group.children if each.key != "Condition"]
    yield from (key(each, owner="PropertyGroup") for each in stated)
    properties = Node(children=[each for each in stated if "$(" not in each.text])

    name = properties.get("PackageId") or properties.get("AssemblyName")
    if not name and file.name.endswith("proj"):
        name = Node(line=1, text=file.name.rpartition(".")[0])
    versions = map(properties.get, ("PackageVersion", "Version", "VersionPrefix"))
    version = next((each.text for each in versions if each), "")
    yield Fact(Kind.PACKAGE, name.text, name.line, value=own_version(version))
    tool = properties.get("ToolCommandName")
    yield Fact(Kind.PROGRAM, tool.text, tool.line)

    if targets := [each for each in stated if each.key in ("TargetFramework", "TargetFrameworks")]:
        frameworks = _FRAMEWORK.findall(";".join(each.text for each in targets))
        yield from minimum("dotnet", "|".join(frameworks), targets[0].line)
    for node in file.root.walk():
        if node.key in _REFERENCES:
            name = node.get("Include") or node.get("Update")
            constraint = node.get("Version") or node.get("VersionOverride")
            yield dependency(name.text, node.line, constraint.text)


def solution(file: File) -> Iterator[Fact]:
    """Its projects, as keys."""
    for number, line in lines(file.text):
        if found := _LISTED_PROJECT.search(line):
            yield Fact(Kind.KEY, found["name"], number, owner="Project")


def global_json(file: File) -> Iterator[Fact]:
    version = file.root.at("sdk.version")
    return pinned("dotnet", version.text, version.line)
