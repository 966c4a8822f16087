import pytest
from source_facts import facts, listed

from mem.source import formats
from mem.source.facts import Kind

STATED = (Kind.PACKAGE, Kind.PROGRAM, Kind.DEPENDENCY, Kind.RUNTIME)
# A path, its text, and what it states, with semicolons between.
CASES = [
    (
        "pyproject.toml",
        """
        [project]
        name = "shop"
        version = "1.10"
        requires-python = "!=3.9.*, >=3.10, <4"
        dependencies = ["click[a] >=8, <9 ; os_name == 'nt'", "tax @ https://a/b"]
        optional-dependencies.docs = ["mkdocs (>=1)"]
        scripts.shopctl = "shop:main"
        [dependency-groups]
        dev = ["pytest", {include-group = "docs"}]
        """,
        "package shop = 1.10; program shopctl; runtime minimum.python = 3.10; dependency click = >=8, <9; dependency tax; dependency mkdocs = >=1; dependency pytest",
    ),
    (
        "pyproject.toml",
        "[tool.poetry]\nname = 'shop'\ndependencies.python = '^3.9'\ngroup.a.dependencies.b.version = '^1'",
        "package shop; runtime minimum.python = 3.9; dependency b = ^1",
    ),
    (
        "setup.cfg",
        "[metadata]\nname = shop\nversion = attr: a.b\n[options]\ninstall_requires =\n  a>=1\n[options.entry_points]\nconsole_scripts =\n  b = c:d",
        "package shop; dependency a = >=1; program b",
    ),
    (
        "setup.py",
        "V = '2.0'\nR = ['a']\nsetup(name='shop', version=V, install_requires=R + read(), entry_points={'console_scripts': ['b=c:d']})",
        "package shop = 2.0; dependency a; program b",
    ),
    (
        "Pipfile",
        "[packages]\na = '*'\n[requires]\npython_version = '3.12'",
        "dependency a = *; runtime pinned.python = 3.12",
    ),
    (
        "requirements/dev.txt",
        "-r a.txt\n# b\nc==1 \\\n  --hash=sha256:0\ngit+https://a/b\nd # why",
        "dependency c = ==1; dependency d",
    ),
    (
        "package.json",
        '{"name": "@a/shop", "version": "1.0.0", "bin": "x.js", "engines": {"node": ">=20 || ^18.19"}, "devDependencies": {"b": "~2"}}',
        "package @a/shop = 1.0.0; program shop; dependency b = ~2; runtime minimum.node = 18.19",
    ),
    (
        "deno.json",
        '{"imports": {"p": "jsr:@std/path@^1/posix", "q": "./q.ts"}}',
        "dependency @std/path = ^1",
    ),
    (
        "composer.json",
        '{"name": "a/shop", "bin": ["bin/shop"], "require": {"php": "^7.4|^8", "b/c": "^1"}}',
        "package a/shop; program shop; dependency b/c = ^1; runtime minimum.php = 7.4",
    ),
    (
        "Cargo.toml",
        """
        workspace.package = {version = "0.3.0", rust-version = "1.70"}
        package = {name = "shop", version.workspace = true}
        [[bin]]
        name = "sh"
        [target.'cfg(unix)'.dependencies]
        c = {package = "libc", version = "0.2"}
        """,
        "package shop = 0.3.0; program sh; runtime minimum.rust = 1.70; dependency libc = 0.2",
    ),
    (
        "go.mod",
        'module "a.io/shop/v2"\ngo 1.20\ntoolchain go1.22.1\nrequire (\n\tb.io/c v1.2.0 // indirect\n)\nexclude (\n\td v1\n)\nrequire e v2',
        "package a.io/shop/v2; runtime minimum.go = 1.20; runtime pinned.go = 1.22.1; dependency b.io/c = v1.2.0; dependency e = v2",
    ),
    (
        "CMakeLists.txt",
        'cmake_minimum_required(VERSION 3.13...3.22)\nset(V "1.9")\n#[[\nproject(old)]]\nPROJECT(shop # a\n VERSION ${V})\nfind_package(ZLIB 1.2 REQUIRED)',
        "runtime minimum.cmake = 3.13; package shop = 1.9; dependency ZLIB = 1.2",
    ),
    (
        "pom.xml",
        """
        <project xmlns="http://maven.apache.org/POM/4.0.0">
          <parent><groupId>org.a</groupId><artifactId>all</artifactId><version>2.1</version></parent>
          <artifactId>shop</artifactId>
          <properties><v>1.8</v><maven.compiler.source>${v}</maven.compiler.source></properties>
          <dependencies><dependency>
            <groupId>${project.groupId}</groupId><artifactId>tax</artifactId><version>${v}</version>
          </dependency></dependencies>
        </project>
        """,
        "package org.a:shop = 2.1; dependency org.a:all = 2.1; dependency org.a:tax = 1.8; runtime minimum.java = 8",
    ),
    (
        "build.gradle.kts",
        """
        tasks.register("a") {
          group = "verification"
        }
        group = "org.a"
        version = "1.2"
        java.sourceCompatibility = JavaVersion.VERSION_11
        kotlin { jvmToolchain(21) }
        dependencies {
          api(platform("org.b:bom:2.0"))
          // api("org.b:old:1")
          api(group = "org.b", name = "c", version = "3")
        }
        """,
        "runtime minimum.java = 11; runtime pinned.java = 21; dependency org.b:bom = 2.0; dependency org.b:c = 3; package org.a:* = 1.2",
    ),
    ("settings.gradle", "rootProject.name = 'shop'\ninclude 'a:b'", "package shop"),
    (
        "gradle.properties",
        "GROUP=org.a\nPOM_ARTIFACT_ID=shop\nVERSION_NAME=1.0",
        "package org.a:shop = 1.0",
    ),
    (
        "gradle/libs.versions.toml",
        "versions.v = '2'\n[libraries]\na = 'g:a:1'\nb = {module = 'g:b', version.ref = 'v'}",
        "dependency g:a = 1; dependency g:b = 2",
    ),
    (
        "Shop.Core.csproj",
        """
        <Project><PropertyGroup>
          <TargetFrameworks>net10.0;net8.0;net48</TargetFrameworks><Version>1.0</Version>
          <ToolCommandName>shop</ToolCommandName></PropertyGroup>
          <ItemGroup><PackageReference Include="Tax" Version="[2,3)" /></ItemGroup></Project>
        """,
        "package Shop.Core = 1.0; program shop; runtime minimum.dotnet = 8.0; dependency Tax = [2,3)",
    ),
    ("global.json", '{"sdk": {"version": "8.0.100"}}', "runtime pinned.dotnet = 8.0.100"),
    (
        "shop.gemspec",
        """
        Gem::Specification.new do |s|
          s.name = "shop".freeze
          s.version = Shop::VERSION
          s.required_ruby_version = Gem::Requirement.new(">= 3.1")
          s.executables = %w[a b]
          s.executables += s.files.grep("bin")
          s.add_development_dependency "rake", "~> 13", ">= 13.1"
        end
        """,
        "runtime minimum.ruby = 3.1; program a; program b; package shop; dependency rake = ~> 13, >= 13.1",
    ),
    (
        "Gemfile",
        "ruby '3.3.0'\ngem 'a', require: '2d'",
        "runtime pinned.ruby = 3.3.0; dependency a",
    ),
    (".python-version", "3.10\npypy3.9", "runtime pinned.python = 3.10"),
    (".nvmrc", "v20.1.0", "runtime pinned.node = 20.1.0"),
    (".nvmrc", "lts/*", ""),
    (".ruby-version", "ruby-3.3.0", "runtime pinned.ruby = 3.3.0"),
    (
        ".tool-versions",
        "golang 1.22\njava temurin-21.0.2+13\njq 1.7",
        "runtime pinned.go = 1.22; runtime pinned.java = 21.0.2",
    ),
    ("mise.toml", "tools.node = {version = '22'}", "runtime pinned.node = 22"),
    ("rust-toolchain.toml", "toolchain.channel = '1.80'", "runtime pinned.rust = 1.80"),
    ("rust-toolchain", "nightly-2024-01-01", ""),
]


@pytest.mark.parametrize(("path", "text", "expected"), CASES, ids=[case[0] for case in CASES])
def test_what_a_manifest_states(path, text, expected):
    assert formats.is_manifest(f"packages/a/{path}")
    assert "; ".join(listed(facts(path, text), *STATED)) == expected


@pytest.mark.parametrize("path", ["tsconfig.json", "config.toml", "Dockerfile", "makefile.py"])
def test_other_files_are_no_manifests(path):
    assert not formats.is_manifest(path)


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("pyproject.toml", "[project]\ndependencies = ['a', # tax\n  'tax',\n]"),
        ("package.json", '{"tax": 1,\n"dependencies": {\n"tax": "1"}}'),
        ("setup.cfg", "[options]\ninstall_requires = a\n  tax"),
        ("setup.py", "setup(\ninstall_requires=['a',\n'tax'])"),
        ("a.csproj", "<Project>\n<!-- tax -->\n<PackageReference Include='tax'/></Project>"),
    ],
)
def test_a_dependency_has_its_own_line(path, text):
    assert [fact.line for fact in facts(path, text).named("tax", Kind.DEPENDENCY)] == [3]


def test_a_manifest_that_is_a_program_has_the_facts_of_both():
    found = facts("setup.py", "def read(): ...\nsetup(name='shop')")
    assert listed(found) == ["function read", "package shop", "key setup.name = shop"]
    found = facts("Rakefile", "def clean; end\ntask :test")
    assert (listed(found), found.is_parsed) == (["function clean", "command rake test"], True)


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        (
            "pom.xml",
            "<project><description>A\n shop</description></project>",
            "key project.description = A shop",
        ),
        (
            "a.sln",
            r'Project("{1}") = "T", "test\Shop.Tests.csproj", "{2}"',
            "key Project.Shop.Tests",
        ),
        ("a.slnx", '<Project Path="src/Shop.fsproj" />', "key Project.Shop"),
        ("CMakeLists.txt", 'option(SHOP_TESTS "Build (all) tests" ON)', "key SHOP_TESTS = ON"),
        ("Makefile", "PORT ?= 80", "variable PORT = 80"),
    ],
)
def test_settings_in_manifests(path, text, expected):
    assert listed(facts(path, text)) == [expected]
