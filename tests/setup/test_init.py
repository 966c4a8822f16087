import json
import os
import subprocess
import sys
from datetime import date
from pathlib import Path

import pytest
from conftest import Project

from mem.kb.knowledge_base import KnowledgeBase

CORE = ["MEM.md", "MEM.config.md", "MEM.project.md", "MEM.index.md", ".gitattributes"]
BLOCK = """\
<!-- mem:start -->
## Project memory

This project keeps its memory in `MEM/`. Before you work, read `MEM/MEM.md`
and `MEM/MEM.index.md`. Before you finish, record what you learned there and run `mem lint --fix`.
<!-- mem:end -->
"""


def passes_lint(project, *options):
    return project.findings("--strict", *options) == []


def test_a_new_knowledge_base_is_complete_and_passes_lint(repo):
    answer = repo.mem("init", "--json").json
    starters = ["architecture/system-overview.md", "conventions/coding-style.md", "tasks/index.md"]
    pages = [*CORE, *starters, "troubleshooting/index.md", f"logs/{date.today()}.md"]
    expected = sorted(["AGENTS.md", *(f"MEM/{page}" for page in pages)])
    assert (answer["path"], answer["action"]) == ("MEM", "created")
    assert sorted(answer["changed"]) == sorted(repo.snapshot()) == expected
    assert repo.read("AGENTS.md") == BLOCK
    assert len(repo.snapshot()["MEM/MEM.md"]) <= 6000
    assert repo.read("MEM/MEM.project.md").count("> TODO: ") == 4
    assert passes_lint(repo)


@pytest.mark.parametrize("in_git", [True, False])
@pytest.mark.parametrize("name", ["MEM", ".", "docs/adr", "tasks", "my notes/é"])
def test_any_folder_passes_lint_and_a_second_run_changes_nothing(folder, name, in_git):
    if in_git:
        folder.init()
    assert folder.mem("init", name).code == 0
    assert passes_lint(folder)
    logs = folder.root / name / "logs"
    (logs / f"{date.today()}.md").rename(logs / "2020-01-01.md")
    before = folder.snapshot()
    for arguments, cwd in [([name], ""), (["--kb", name], ""), ([], ""), ([], name)]:
        answer = folder.mem("init", "--json", *arguments, cwd=cwd).json
        assert (answer["action"], answer["changed"]) == ("unchanged", [])
    assert folder.snapshot() == before


def test_dry_run_writes_nothing(repo):
    assert repo.mem("init", "--dry-run").out.startswith("would create MEM/MEM.md\n")
    assert os.listdir(repo.root) == [".git"]


def test_a_folder_of_notes_gains_only_the_core_files(repo):
    notes = {
        "docs/a (1) #2.md": "# Use `List<T>` [now]\n\nIt keeps the order of items. More.\n",
        "docs/guides/pay.md": "---\nvisibility: private\n---\n# Salaries\n\nWhat all are paid.\n",
        "docs/tasks/index.md": "# Tasks\n\n## Open\n\n- [One](current/one.md)\n",
        "docs/tasks/current/one.md": "---\nstatus: Open\n---\n# One\n",
        "docs/tasks/current/two.md": "---\nstatus: Open\n---\n# Two\n",
    }
    before = repo.write(notes).snapshot()
    changed = repo.mem("init", "docs", "--no-agents", "--json").json["changed"]
    assert changed == [f"docs/{name}" for name in CORE]
    assert before.items() <= repo.snapshot().items()
    assert repo.read("docs/MEM.index.md").partition("## Pages\n\n")[2] == (
        "- [Use List\\<T> \\[now\\]](a%20%281%29%20%232.md): It keeps the order of items.\n"
        "\n## Guides\n\n- [pay](guides/pay.md)\n"
        "\n## Tasks\n\n- [Tasks](tasks/index.md)\n- [Two](tasks/current/two.md)\n"
    )
    assert repo.lint("--select", "orphan-page,broken-link") == []


def test_a_long_index_drops_its_descriptions(repo):
    repo.write({f"MEM/p{n}.md": f"# P{n}\n\n{'Some words ' * 12}end.\n" for n in range(200)})
    assert "gives titles only" in repo.mem("init").err
    assert "- [P7](p7.md)\n" in repo.read("MEM/MEM.index.md")
    assert passes_lint(repo)


def test_existing_instructions_are_kept_and_the_rest_is_added(repo):
    repo.write({"MEM/MEM.md": "# Ours\n"})
    assert len(repo.mem("init", "--json").json["changed"]) == 10
    assert repo.read("MEM/MEM.md") == "# Ours\n"


PYPROJECT = '[project]\nname = "py"\n[build-system]\n[dependency-groups]\ndev = ["pytest>=8"]\n'
PACKAGE = '{"name": "js", "scripts": {"build": "tsc", "test": "vitest"}}'
POM = '<project xmlns="x"><parent><artifactId>p</artifactId></parent><artifactId>j</artifactId>'


@pytest.mark.parametrize(
    ("files", "stated"),
    [
        ({}, "shop|||"),
        ({"pyproject.toml": PYPROJECT}, "py|Python|python -m build|pytest"),
        ({"pyproject.toml": PYPROJECT, "uv.lock": ""}, "py|Python|uv build|uv run pytest"),
        ({"pyproject.toml": "[project"}, "shop|Python||"),
        ({"setup.cfg": "[metadata]\nname = old\n[tool:pytest]\n"}, "old|Python||pytest"),
        ({"package.json": PACKAGE}, "js|Node.js|npm run build|npm test"),
        ({"package.json": PACKAGE, "yarn.lock": ""}, "js|Node.js|yarn run build|yarn test"),
        ({"package.json": '{"scripts": {"test": "echo no test specified"}}'}, "shop|Node.js||"),
        ({"package.json": "[1]"}, "shop|Node.js||"),
        ({"go.mod": "module example.com/a/go/v2\n"}, "go|Go|go build ./...|go test ./..."),
        ({"Cargo.toml": '[package]\nname = "rs"\n'}, "rs|Rust|cargo build|cargo test"),
        ({"pom.xml": f"{POM}</project>", "mvnw": ""}, "j|Maven|./mvnw package|./mvnw test"),
        ({"settings.gradle": "rootProject.name = 'g'"}, "g|Gradle|gradle build|gradle test"),
        ({"App.csproj": "<Project/>"}, "App|.NET|dotnet build App.csproj|"),
        ({"Makefile": "build := x\nlint test: a\n"}, "shop|||make test"),
        ({"justfile": "test := 'x'\nbuild mode='a':\n"}, "shop||just build|"),
    ],
)
def test_facts_come_from_the_repository(repo, files, stated):
    repo.write(files).mem("init")
    config = KnowledgeBase.open(repo.root / "MEM").config
    keys = ("project_id", "primary_stack", "build_command", "test_command")
    assert "|".join(config[key] or "" for key in keys) == stated


@pytest.mark.parametrize("text", ['a: "b" # <i>[c](d) [[e]] *f* &amp; \\', "1. no", "# x #"])
def test_detected_text_stays_text(repo, text):
    repo.write({"package.json": json.dumps({"name": text, "description": text})}).mem("init")
    kb = KnowledgeBase.open(repo.root / "MEM")
    assert kb.config["project_id"] == kb.pages["MEM/MEM.project.md"].title == text
    assert kb.pages.document("MEM/MEM.project.md").blocks[1].kind == "paragraph"
    assert passes_lint(repo)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_the_block_keeps_encoding_and_line_ends(repo, encoding):
    repo.write({"CLAUDE.md": "# Café\r\nRules".encode(encoding)}).mem("init")
    expected = f"# Café\nRules\n\n{BLOCK}".replace("\n", "\r\n")
    assert repo.snapshot()["CLAUDE.md"] == expected.encode(encoding)


@pytest.mark.parametrize("names", [("CLAUDE.md", "AGENTS.md"), ("AGENTS.md", "CLAUDE.md")])
def test_linked_agent_files_get_one_block(repo, names):
    link, target = names
    (repo.write({target: "Rules\n"}).root / link).symlink_to(target)
    assert repo.mem("init").out.endswith("MEM/.gitattributes\nrevised AGENTS.md\n")
    assert (repo.root / link).is_symlink()
    assert repo.read(target) == f"Rules\n\n{BLOCK}"


def test_a_gitignore_rule_that_hides_a_page_is_reported(repo):
    result = repo.write({".gitignore": "logs/\n"}).mem("init")
    assert f"a .gitignore rule hides MEM/logs/{date.today()}.md from git" in result.err


@pytest.mark.parametrize(
    ("files", "code"),
    [
        ({"MEM": ""}, "in-the-way"),
        ({"MEM/tasks": ""}, "in-the-way"),
        ({"AGENTS.md": b"\0\0\1\0\0"}, "unreadable"),
    ],
)
def test_a_refusal_writes_nothing(repo, files, code):
    before = repo.write(files).snapshot()
    result = repo.mem("init", "--json")
    assert (result.code, result.json["error"]["code"]) == (1, code)
    assert repo.snapshot() == before


def test_nothing_is_written_through_a_symlink_to_outside(repo, tmp_path):
    (repo.root / "AGENTS.md").symlink_to(tmp_path / "elsewhere.md")
    assert repo.mem("init", "--json").json["error"]["code"] == "outside"
    assert not (tmp_path / "elsewhere.md").exists()


def test_the_demo_has_the_findings_it_is_made_to_show(tmp_path):
    script = Path(__file__).parents[2] / "examples/demo.py"
    subprocess.run([sys.executable, script, tmp_path / "demo"], check=True)
    assert sorted(finding["rule"] for finding in Project(tmp_path / "demo").findings()) == [
        "broken-link",
        "changed-value",
        "closed-in-current",
        "missing-path",
        "missing-symbol",
        "orphan-page",
        "stale-item",
        "stale-marker",
    ]
