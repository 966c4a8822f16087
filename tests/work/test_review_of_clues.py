"""Passages that the review ties to code which they do not name, and to sets that they list."""

from typing import NamedTuple

import pytest
from samples import kb


def parser(*names):
    added = "".join(f'commands.add_parser("{name}")\n' for name in names)
    return f"import argparse\ncommands = argparse.ArgumentParser().add_subparsers()\n{added}"


def manifest(version="2.1.1", runtime=("ant", "bee", "cow"), dev=("x1", "x2", "x3", "x4")):
    def group(names):
        return ",\n".join(f'"{name}": "^1.7.0"' for name in names)

    return (
        f'{{\n"name": "shop",\n"version": "{version}",\n"dependencies": {{\n{group(runtime)}\n}},\n'
        f'"devDependencies": {{\n{group(dev)}\n}}\n}}\n'
    )


def variants(*names):
    return "pub enum Method {\n" + "".join(f"    {name},\n" for name in names) + "}\n"


def flag(default, other=""):
    return (
        'package main\n\nimport "flag"\n\nfunc main() {\n'
        f'\tflag.Int("retries", {default}, "")\n{other}}}\n'
    )


def config(statement):
    return f"struct Config {{\n    css_route: String,\n}}\nfn new() {{\n    let {statement};\n}}\n"


class Case(NamedTuple):
    text: str
    path: str
    before: str | None
    harmless: dict  # a change nearby that leaves the text true
    after: str


CLI = {"src/cli.py": parser("up", "down") + "X = 1\n"}
STORES = {"src/stores/disk.py": "A = 2\n"}
CASES = {
    "a count": Case(
        "`src/cli.py` has two built-in subcommands.",
        *("src/cli.py", parser("up", "down"), CLI, parser("up", "down", "login")),
    ),
    "an absent member": Case(
        "`src/cli.py` parses. There is no `help` subcommand.",
        *("src/cli.py", parser("up", "down"), CLI, parser("up", "down", "help")),
    ),
    "a folder, counted": Case(
        "`src/stores/` has only those two.", "src/stores/cloud.py", None, STORES, "C = 1\n"
    ),
    "a folder, listed": Case(
        "`src/stores/` has `disk` and `memory.py`.",
        "src/stores/cloud/a.py",
        None,
        STORES,
        "C = 1\n",
    ),
    "variants in another spelling": Case(
        "An archive is `tar`, `tar_gz` or `zip`.",
        "src/archive.rs",
        variants("Tar", "TarGz", "Zip"),
        {"src/archive.rs": variants("Tar", "TarGz", "Zip") + "enum Other { A }\n"},
        variants("Tar", "TarGz", "Zip", "Rar"),
    ),
    "a group of dependencies": Case(
        "It needs `ant`, `bee` and `cow`.",
        "package.json",
        manifest(),
        {"package.json": manifest(dev=("x1", "x2", "x3", "x4", "x5"))},
        manifest(runtime=("ant", "bat", "bee", "cow")),
    ),
    "a lost dependency": Case(
        "`bee` remains a dependency.",
        "package.json",
        manifest(),
        {"package.json": manifest(runtime=("bee", "cow"))},
        manifest(runtime=("cow",)),
    ),
    "the project's version": Case(
        "The package is at 2.1.1.",
        "package.json",
        manifest(),
        {"package.json": manifest(dev=("package",))},
        manifest(version="2.2.0"),
    ),
    "a library that is dropped": Case(
        "Terminals come from `acme/pty`.",
        "go.mod",
        "module shop\n\nrequire (\n\tx.org/acme/pty v1.1.0\n\tx.org/b/color v1.0.0\n)\n",
        {"go.mod": "module shop\n\nrequire (\n\tx.org/acme/pty v1.2.0\n\tx.org/b/ink v1.0.0\n)\n"},
        "module shop\n\nrequire (\n\tx.org/b/ink v1.0.0\n)\n",
    ),
    "a number by its key in the manifest": Case(
        "Rust, edition 2021.",
        "Cargo.toml",
        '[package]\nname = "shop"\nedition = "2021"\n',
        {"Cargo.toml": '[package]\nname = "shop"\nedition = "2021"\nlicense = "MIT"\n'},
        '[package]\nname = "shop"\nedition = "2024"\n',
    ),
    "a target": Case(
        "`make init` installs `golint`.",
        "Makefile",
        "init:\n\tget golint\n\ncheck:\n\tgolint\n",
        {"Makefile": "init:\n\tget golint\n\ncheck:\n\tvet\n"},
        "init:\n\tget vet\n\ncheck:\n\tvet\n",
    ),
    "a function with an ordinary name": Case(
        '`prepare` only writes to "tmp".',
        "src/build.py",
        'def prepare():\n    write("tmp")\n',
        {"src/build.py": 'def prepare():\n    write("tmp")\n\n\nX = "tmp"\n'},
        'def prepare():\n    write("cache")\n',
    ),
    "a field, where it is set": Case(
        "`css_route` is always 10 digits.",
        "src/config.rs",
        config("css_route = random(10)"),
        {"src/config.rs": config("css_route = random(10)") + "fn other() { digits(); }\n"},
        config("css_route = fixed()"),
    ),
    "a string": Case(
        "The server may answer `SHOP_TEAM_REQUIRED`.",
        "src/api.js",
        "if (code === 'SHOP_TEAM_REQUIRED') pick()\n",
        {"src/api.js": "if (code === 'SHOP_TEAM_REQUIRED') pick()\nserver.answer()\n"},
        "if (code === 'TEAM_REQUIRED') pick()\n",
    ),
    "a flag": Case(
        "`--retries` is never above 35.",
        *("main.go", flag(35), {"main.go": flag(35, '\tflag.Int("other", 35, "")\n')}, flag(50)),
    ),
    "a type with an ordinary name": Case(
        'A `Session` is only kept in "file".',
        "src/session.py",
        'class Session:\n    place = "file"\n',
        {"src/session.py": 'class Session:\n    place = "file"\n\n\nX = "file"\n'},
        'class Session:\n    place = "keychain"\n',
    ),
}


def start(repo, case):
    files = {"src/stores/disk.py": "A = 1\n", "src/stores/memory.py": "B = 1\n"}
    files |= {case.path: case.before} if case.before else {}
    repo.commit(files | kb({"p.md": f"# Page\n\n## Part\n\n{case.text}\n"}))


def listed(project, *options):
    sections = project.mem("review", "--json", *options).json["sections"]
    return [item for each in sections if each["name"] == "changed-code" for item in each["items"]]


def quotes(project, *options):
    return [item["passage"]["quote"] for item in listed(project, *options)]


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_the_change_that_bears_on_it_is_listed_until_it_is_verified(repo, case):
    start(repo, case)
    repo.commit(case.harmless)
    assert [item for item in listed(repo) if "any part" not in item["reason"]] == []
    repo.write({case.path: case.after})
    assert quotes(repo) == [case.text]
    assert repo.findings("--select=changed-code") == []
    repo.mem("verify", "p#part")
    assert quotes(repo) == []
    repo.commit()
    assert quotes(repo) == []


def test_a_verified_folder_comes_back_when_it_grows_again(repo):
    case = CASES["a folder, counted"]
    start(repo, case)
    repo.mem("verify", "p")
    repo.commit()
    repo.commit({case.path: case.after})
    [item] = listed(repo, "--since=HEAD~")
    assert item["reason"] == "the file list of src/stores changed"
    assert "+cloud.py" in item["diff"].split("\n")


@pytest.mark.parametrize(
    "text", ["`src/stores/` has read-only stores.", "`src/stores/` has `disk`."]
)
def test_a_set_may_grow_under_a_passage_that_never_gave_it_whole(repo, text):
    start(repo, CASES["a folder, counted"]._replace(text=text))
    repo.commit({"src/stores/cloud.py": "C = 1\n"})
    assert quotes(repo) == []


def test_a_name_that_many_files_hold_ties_nothing(repo):
    text = "It may answer `NOT_READY`, and never 404."
    files = {f"src/{name}.js": "fail('NOT_READY', 404)\n" for name in "abcd"}
    repo.commit(files | kb({"p.md": f"# Page\n\n{text}\n"}))
    repo.commit({"src/a.js": "fail('NOT_READY', 503)\n"})
    assert quotes(repo) == []


def test_a_passage_is_about_the_function_that_its_page_names_elsewhere(repo):
    page = "# Page\n\n`list_files` draws it.\n\nSizes are always in `KiB`.\n\nDates are in `UTC`.\n"
    code = 'def list_files():\n    size("KiB")\n\n\ndef other():\n    date("UTC")\n'
    repo.commit({"src/a.py": code} | kb({"p.md": page}))
    repo.commit({"src/a.py": code.replace("KiB", "bytes").replace("UTC", "local")})
    assert quotes(repo) == ["Sizes are always in `KiB`.", "`list_files` draws it."]
    assert [finding["line"] for finding in repo.findings("--select=changed-code")] == [3]
    repo.commit(kb({"p.md": page.replace("draws", "shows").replace("in `KiB`", "exact")}))
    assert quotes(repo) == []


@pytest.mark.parametrize(
    ("path", "count"), [("mod.rs", 1), ("sample.rs", 0), ("project/mod.rs", 0)]
)
def test_the_module_that_defines_the_fixtures_is_source(repo, path, count):
    path, page = f"tests/fixtures/{path}", "# Page\n\n`wait_for_port` gives up soon.\n"
    repo.commit({path: "fn wait_for_port() {\n    wait(1);\n}\n"} | kb({"p.md": page}))
    repo.commit({path: "fn wait_for_port() {\n    wait(5);\n}\n"})
    assert len(quotes(repo)) == count


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("12. It starts.", "wait(12)"),
        ("It never starts from there, with that, when they would.", "from_there_with_that_when()"),
        ("It starts in `b.py`.", 'load("c.py")'),
    ],
    ids=["a list's number", "words without meaning", "a file's ending"],
)
def test_what_says_nothing_of_the_code_has_no_weight(repo, text, line):
    code = "".join(f"x{n} = {line}\n" for n in range(5))
    repo.commit({"src/a.py": code} | kb({"p.md": f"# Page\n\nSee `src/a.py`.\n\n{text}\n"}))
    repo.commit({"src/a.py": "run()\n"})
    assert text not in quotes(repo)


@pytest.mark.parametrize(("page", "count"), [("docs/usage.md", 0), ("CONTRIBUTING.md", 1)])
def test_the_settings_file_in_a_guide_is_its_readers(repo, page, count):
    text = "# Page\n\nWrite a `shop.yml`.\n\n```yaml\njobs:\n  lint: eslint\n```\n"
    repo.commit({"shop.yml": "jobs:\n  lint: eslint\n", page: text})
    repo.commit({"shop.yml": "jobs:\n  lint: biome\n"})
    assert len(quotes(repo, "--repo")) == count


def test_what_a_passage_denies_counts_when_it_is_new_to_the_code(repo):
    page = "# Page\n\nSee `src/a.py`.\n\nIt takes locks in turn.\n\nIt takes no locks.\n"
    repo.commit({"src/a.py": "run()\n"} | kb({"p.md": page}))
    repo.commit({"src/a.py": "".join(f"lock({n})\n" for n in range(9)) + "run()\n"})
    assert quotes(repo) == ["It takes no locks."]


def test_a_decision_is_about_the_files_that_it_lists(repo):
    page = (
        "---\nstatus: Accepted\nfiles: [src/a.py]\n---\n\n# Share\n\n## Decision\n\n"
        "Share one `pip`.\n\n## Consequences\n\nOnly 23.1 is installed.\n"
    )
    repo.commit({"src/a.py": 'get("23.1")\n'} | kb({"decisions/2026-01-01-share.md": page}))
    repo.commit({"src/a.py": 'get("26.1")\n'})
    assert quotes(repo) == ["Only 23.1 is installed."]
    repo.mem("verify", "2026-01-01-share")
    assert quotes(repo) == []


def test_a_range_after_from_is_no_moment_in_the_past(repo):
    page = "# Page\n\nParsing comes from `ant` (`^1.7.0`).\n\nFrom `bee` 1.7.0 on, it hums.\n"
    repo.commit({"package.json": manifest()} | kb({"p.md": page}))
    repo.commit({"package.json": manifest().replace("^1.7.0", "^2.2.0")})
    assert [finding["line"] for finding in repo.findings()] == [3]


def test_the_language_of_a_code_block_says_nothing_of_the_code(repo):
    page = "# Page\n\nSee `src/a.py`.\n\n```bash\nshop start\n```\n"
    repo.commit({"src/a.py": 'run()\nhelp("bash")\n'} | kb({"p.md": page}))
    repo.commit({"src/a.py": 'run()\nhelp("fish")\n'})
    assert not any("shop start" in quote for quote in quotes(repo))


@pytest.mark.parametrize(("name", "count"), [("dog.lock", 0), ("dog.js", 1)])
def test_a_file_is_not_the_dependency_of_its_name(repo, name, count):
    page = f"# Page\n\nThe dependencies are not in `{name}`.\n"
    repo.commit({"package.json": manifest()} | kb({"p.md": page}))
    repo.commit({"package.json": manifest(runtime=("ant", "bee", "cow", "dog"))})
    assert len(quotes(repo)) == count


def test_the_block_that_mem_wrote_is_about_no_code(repo):
    said = "`charge_card()` tries once."
    page = f"<!-- mem:start -->\n{said} Ours.\n<!-- mem:end -->\n\n{said}\n"
    repo.commit({"src/a.py": "def charge_card():\n    once()\n", "AGENTS.md": page})
    repo.commit({"src/a.py": "def charge_card():\n    twice()\n"})
    assert quotes(repo, "--repo") == [said]


def test_the_projects_name_says_nothing_of_the_code(repo):
    page = "# Page\n\nSee `src/a.py`.\n\n```sh\nnpm install shop\n```\n"
    repo.commit({"package.json": manifest(), "src/a.py": 'run("shop")\n'} | kb({"p.md": page}))
    repo.commit({"src/a.py": "run()\n"})
    assert not any("npm install" in quote for quote in quotes(repo))
