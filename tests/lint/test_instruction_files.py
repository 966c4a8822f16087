"""What agents' clients load: imports, globs and size."""

import pytest


def found(repo, rule, *arguments):
    findings = repo.findings("--repo", "--select", rule, *arguments)
    return [f"{f['path']}:{f['line']} {f['severity']} {f['subject']}".strip() for f in findings]


def test_an_import_of_a_missing_file_is_a_broken_link(repo):
    text = "@docs/style.md\n\nSee @docs/gone.md, **@./run** and @src/new.py.\n\n- @Makefile\n"
    repo.commit({"CLAUDE.md": text, "docs/style.md": "# Style\n", "src/a.py": "", "Makefile": "a:"})
    repo.commit({"Makefile": None})
    assert found(repo, "broken-link") == [
        "CLAUDE.md:3 error docs/gone.md",
        "CLAUDE.md:3 error ./run",
        "CLAUDE.md:3 error src/new.py",
        "CLAUDE.md:5 error Makefile",
    ]


@pytest.mark.parametrize(
    "text",
    [
        "Use @scope/package, @types/node@20.1 and @vendor/chart.js.",
        "Ask @maria, @jo.smith or dev@docs.md. @TODO",
        "Mark it @pytest.fixture or @app.route('/x.md').",
        "@~/.claude/mine.md and @/components/a.md",
        "`@docs/gone.md`\n\n```\n@docs/gone.md\n```\n\n<!-- @docs/gone.md -->",
        "Import with @path/to/file.md.",
        "Cite as [title](url), [a](path/to/x.md) or [b](docs/{name}.md).",
        "@CLAUDE.local.md",
    ],
)
def test_what_only_looks_like_an_import_or_a_link_passes(repo, text):
    repo.commit({"CLAUDE.md": text, ".gitignore": "*.local.md\n"})
    assert found(repo, "broken-link") == []


def test_a_dead_link_that_is_given_as_an_example_is_a_warning(repo):
    repo.commit({"AGENTS.md": "- Example: [schema](db/schema.md)\n"})
    assert found(repo, "broken-link") == ["AGENTS.md:1 warning db/schema.md"]


def test_imports_count_only_in_instructions_and_in_the_scope_repo(started):
    started.commit({"CLAUDE.md": "@docs/gone.md\n", "README.md": "@docs/gone.md\n"})
    assert started.lint("--select", "broken-link") == []
    assert found(started, "broken-link") == ["CLAUDE.md:1 error docs/gone.md"]


def test_a_move_mends_an_import(started):
    started.commit({"CLAUDE.md": "Follow @MEM/conventions/coding-style.md.\n"})
    assert started.mem("mv", "MEM/conventions/coding-style.md", "MEM/docs/our style.md").code == 0
    assert started.read("CLAUDE.md") == "Follow @MEM/docs/our\\ style.md.\n"
    assert found(started, "broken-link") == []


def test_a_fix_follows_a_renamed_import(repo):
    repo.commit({"web/GEMINI.md": "@./style.md\n", "web/style.md": "# Style\n\nUse tabs.\n"})
    repo.git("mv", "web/style.md", "style.md")
    repo.commit()
    assert repo.mem("lint", "--repo", "--fix").code == 0
    assert repo.read("web/GEMINI.md") == "@../style.md\n"


def test_a_path_may_start_at_the_file_its_skill_or_the_root(repo):
    links = "[a](run.sh) [b](Makefile) [c](gone.sh)\n"
    skill = ".claude/skills/ship"
    files = {"web/AGENTS.md": links, f"{skill}/references/steps.md": links}
    repo.commit(files | {"web/run.sh": "", f"{skill}/run.sh": "", "Makefile": ""})
    assert found(repo, "broken-link") == [
        f"{skill}/references/steps.md:1 warning gone.sh",
        "web/AGENTS.md:1 error gone.sh",
    ]


@pytest.mark.parametrize(
    ("path", "field", "line"),
    [
        (".cursor/rules/a.mdc", "globs: **/*.py,jobs/**/*.{rb,go}", 2),
        (".cursor/rules/a.mdc", 'globs: ["*.{py,pyi}", "jobs/**/*.{rb,go}"] # both', 2),
        (".windsurf/rules/a.md", "trigger: glob\nglobs: jobs/**/*.{rb,go}, app/[id]/*", 3),
        (".claude/rules/a.md", "paths:\n  - ./app/**\n  # old\n  - 'jobs/**/*.{rb,go}'", 5),
        (".github/instructions/a.instructions.md", "applyTo: '**,jobs/**/*.{rb,go}'", 2),
        (".kiro/steering/a.md", 'inclusion: fileMatch\nfileMatchPattern: "jobs/**/*.{rb,go}"', 3),
    ],
)
def test_a_glob_whose_files_are_gone_is_a_warning(repo, path, field, line):
    repo.commit({path: f"---\n{field}\n---\nBe brief.\n", "app/[id]/a.py": "", "jobs/a.go": "a"})
    assert found(repo, "unmatched-glob") == []
    repo.commit({"jobs/a.go": None})
    assert found(repo, "unmatched-glob") == [f"{path}:{line} warning jobs/**/*.{{rb,go}}"]


def test_a_glob_is_graded_by_what_history_shows(repo):
    rule = "---\nglobs: jobs/*, *.rs, dist/**, !*.go\n---\n"
    always = "---\nglobs: jobs/*\nalwaysApply: true\n---\n"
    files = {"web/.cursor/rules/a.mdc": rule, ".cursor/rules/b.mdc": always}
    repo.commit(files | {"web/jobs/a.py": "a = 1\n", ".gitignore": "dist/\n"})
    repo.git("mv", "web/jobs", "web/workers")
    assert found(repo, "unmatched-glob", "--staged") == [
        "web/.cursor/rules/a.mdc:2 error jobs/*",
        "web/.cursor/rules/a.mdc:2 info *.rs",
    ]


def test_codex_cuts_off_the_chain_from_the_root_down(repo):
    kibibyte = "x" * 1023 + "\n"
    sizes = {"CLAUDE.md": 20, "api/AGENTS.md": 12, "web/AGENTS.md": 13, "web/ui/AGENTS.md": 1}
    sizes |= {"cli/AGENTS.md": 40, "cli/AGENTS.override.md": 1}
    (repo.root / "AGENTS.md").symlink_to("CLAUDE.md")
    repo.commit({path: kibibyte * size for path, size in sizes.items()})
    assert found(repo, "truncated-instructions") == ["web/AGENTS.md:13 warning"]
    repo.commit({".codex/config.toml": "project_doc_max_bytes = 65_536\n"})
    assert found(repo, "truncated-instructions") == []


def test_windsurf_cuts_off_a_long_rule(repo):
    line = "é" * 99 + "\n"
    repo.commit({".windsurf/rules/a.md": line * 120, ".windsurf/rules/b.md": line * 121})
    assert found(repo, "truncated-instructions") == [".windsurf/rules/b.md:121 warning"]
