"""Maven and Gradle. A package or dependency is named `group:artifact`.

Gradle often states the two in different files. A file that has only the group gives `group:*`,
and one that has only the artifact gives that alone.
"""

import re
from collections.abc import Iterator

from mem.base.patterns import regex
from mem.source.facts import Fact, Kind
from mem.source.formats.keys import key
from mem.source.formats.stated import dependency, minimum, own_version, pinned
from mem.source.formats.tree import File, Node, lines
from mem.source.lexing import without_comments
from mem.source.syntaxes import DATA, syntax_of

_JAVA_PROPERTIES = ("maven.compiler.release", "maven.compiler.source", "java.version")
# `group = 'org.shop'`, `version "1.2"`, `archivesName.set("shop")`, `val ktor = "2.3"`
_SETTING = regex(
    r"""\s*+(?:(?:def|val|var)\s++|(?:project|ext|base)\.)?(?P<name>[\w.]+?)(?:\.set)?\b
        \s*+[=(]?\s*+["'](?P<value>[^"'$]*+)["']\)?;?\s*+$""",
    re.VERBOSE,
)
# `implementation("org.shop:tax:1.2")`, `api platform('org.shop:bom:1.2')`
_COORDINATES = regex(
    r"""(?:^|[{;])\s*+\w++[\s(]++(?:\w++\()?["'](?P<group>[\w.-]++):(?P<name>[\w.-]++)
        (?::(?P<version>[^"':@]*+))?[^"']*+["']""",
    re.VERBOSE,
)
# `api group: 'org.shop', name: 'tax', version: '1.2'`
_NAMED_COORDINATES = regex(
    r"""\bgroup\ ?[:=]\ ?["'](?P<group>[\w.-]++)["'],\s*+name\ ?[:=]\ ?["'](?P<name>[\w.-]++)["']
        (?:,\s*+version\ ?[:=]\ ?["'](?P<version>[^"']*+))?""",
    re.VERBOSE,
)
# `sourceCompatibility = JavaVersion.VERSION_1_8`, `options.release.set(11)`
_JAVA_SOURCE = regex(
    r"""\b(?:sourceCompatibility|options\.release)(?:\.set)?[\s=("']++
        (?:JavaVersion\.(?:VERSION_|toVersion\(["']?))?(?P<version>\d[\d._]*+)""",
    re.VERBOSE,
)
_JAVA_TOOLCHAIN = regex(r"""\b(?:JavaLanguageVersion\.of|jvmToolchain)\(["']?(\d++)""")
_GROUPS = ("group", "GROUP", "groupId")
_ARTIFACTS = (
    "POM_ARTIFACT_ID",
    "artifactId",
    "archivesName",
    "archivesBaseName",
    "rootProject.name",
)
_VERSIONS = ("version", "VERSION_NAME", "VERSION")


def pom(file: File) -> Iterator[Fact]:
    root = file.root
    properties = {each.key: each.text for each in root.get("properties").entries()}
    for name in ("groupId", "artifactId", "version"):
        properties[f"project.{name}"] = (root.get(name) or root.get("parent").get(name)).text

    def resolved(text: str) -> str:
        for _ in range(3):  # a property may name another
            text = re.sub(r"\$\{([^}]*+)\}", lambda m: properties.get(m[1], m[0])[:200], text[:200])
        return text

    if artifact := root.get("artifactId"):
        name = resolved(f"{properties['project.groupId']}:{artifact.text}").removeprefix(":")
        version = own_version(resolved(properties["project.version"]))
        yield Fact(Kind.PACKAGE, name, artifact.line, value=version)
    java = [root.get("properties").get(name) for name in _JAVA_PROPERTIES]
    for node in root.walk():
        if node.key not in ("dependency", "parent", "plugin"):
            continue
        artifact = node.get("artifactId")
        if node.key != "plugin" and artifact:
            name = resolved(f"{node.get('groupId').text}:{artifact.text}")
            yield dependency(name, artifact.line, resolved(node.get("version").text))
        elif artifact.text == "maven-compiler-plugin":
            java += [node.at("configuration.release"), node.at("configuration.source")]
    for node in java:
        if version := own_version(resolved(node.text)):
            yield from minimum("java", version, node.line)
            break
    for each in root.entries():
        if not each.key.startswith(("xmlns", "xsi:")):
            yield key(each, "project")
    yield from (key(each, "properties") for each in root.get("properties").entries())


def gradle(file: File) -> Iterator[Fact]:
    settings = Node()
    depth = 0
    for number, line in lines(without_comments(file.text, syntax_of("build.gradle") or DATA)):
        if found := _SETTING.match(line):
            # Deep in a block, and after a task's name, `group` is the heading of a task.
            is_heading = found["name"] == "group" and depth > 0 and "." not in found["value"]
            if not is_heading and (
                "=" in line or found["name"] in _GROUPS + _ARTIFACTS + _VERSIONS
            ):
                settings.children.append(Node(found["name"], number, found["value"]))
        found = _COORDINATES.search(line) or _NAMED_COORDINATES.search(line)
        if found and not line.lstrip().startswith(("include", "project", "dependsOn")):
            yield dependency(f"{found['group']}:{found['name']}", number, found["version"] or "")
        if found := _JAVA_SOURCE.search(line):
            yield from minimum("java", found["version"].replace("_", "."), number)
        if found := _JAVA_TOOLCHAIN.search(line):
            yield from pinned("java", found[1], number)
        depth += line.count("{") - line.count("}")
    yield from map(key, settings.children)
    settings.children.reverse()  # so that the first of each name counts
    yield from _gradle_package(settings)


def gradle_properties(file: File) -> Iterator[Fact]:
    return _gradle_package(file.root)


def version_catalog(file: File) -> Iterator[Fact]:
    versions = {each.key: each.text for each in file.root.get("versions").entries()}
    for each in file.root.get("libraries").entries():
        named = f"{each.get('group').text}:{each.get('name').text}"
        group, name, version, *_ = f"{each.text or each.get('module').text or named}::".split(":")
        version = (
            version or each.get("version").text or versions.get(each.at("version.ref").text, "")
        )
        if group and name:
            yield dependency(f"{group}:{name}", each.line, version)


def _gradle_package(settings: Node) -> Iterator[Fact]:
    def first(names: tuple[str, ...]) -> Node:
        return next((node for node in map(settings.get, names) if node.text), Node())

    group, artifact = first(_GROUPS), first(_ARTIFACTS)
    name = f"{group.text}:{artifact.text or '*'}" if group else artifact.text
    yield Fact(
        Kind.PACKAGE, name, (artifact or group).line, value=own_version(first(_VERSIONS).text)
    )
