"""Which instruction files get the block that points to the knowledge base."""

import pytest

START = "<!-- mem:start -->"
GEMINI, CODEX = ".gemini/settings.json", ".codex/config.toml"
RULES = "# Rules\n"


def with_block(project):
    counts = {name: data.count(START.encode()) for name, data in project.snapshot().items()}
    assert max(counts.values()) <= 1
    return " ".join(sorted(name for name, count in counts.items() if count))


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"CLAUDE.md": RULES}, "CLAUDE.md"),
        ({"CLAUDE.md": RULES, "AGENTS.md": RULES}, "AGENTS.md CLAUDE.md"),
        ({"CLAUDE.md": "\ufeffSee @./AGENTS.md.\r\n", "AGENTS.md": RULES}, "AGENTS.md"),
        ({"CLAUDE.md": "@d/a.md\n", "d/a.md": "@../AGENTS.md\n@../CLAUDE.md\n", "AGENTS.md": ""}, "AGENTS.md"),
        ({"CLAUDE.md": "Not `@AGENTS.md`.\n", "AGENTS.md": RULES}, "AGENTS.md CLAUDE.md"),
        ({"CLAUDE.md": "AGENTS.md", "AGENTS.md": RULES}, "AGENTS.md"),  # a symlink on Windows
        ({"CLAUDE.md": RULES, "AGENTS.md": "CLAUDE.md"}, "CLAUDE.md"),
        ({".claude/CLAUDE.md": RULES}, ".claude/CLAUDE.md AGENTS.md"),
        ({".claude/CLAUDE.md": "@../AGENTS.md\n"}, "AGENTS.md"),
        ({"AGENTS.override.md": RULES}, "AGENTS.md AGENTS.override.md"),
        ({"AGENTS.override.md": "\n", "AGENTS.md": RULES}, "AGENTS.md"),
        ({CODEX: 'project_doc_fallback_filenames = ["TEAM.md"]', "TEAM.md": RULES}, "TEAM.md"),
        ({"GEMINI.md": RULES}, "AGENTS.md GEMINI.md"),
        ({"GEMINI.md": "@./AGENTS.md\n"}, "AGENTS.md"),
        ({GEMINI: '{ // ours\n"context": {"fileName": ["GEMINI.md", "AGENTS.md"]}}', "GEMINI.md": RULES}, "AGENTS.md"),
        ({GEMINI: '{"context": {"fileName": "CONTEXT.md"}}'}, "AGENTS.md CONTEXT.md"),
        ({GEMINI: '{"context": {"fileName": ["../out.md", "setup.py"]}}', "setup.py": ""}, "AGENTS.md"),
        ({GEMINI: '{"context": 1}'}, "AGENTS.md GEMINI.md"),
    ],
)  # fmt: skip
def test_init_points_each_client_once(repo, files, expected):
    assert repo.write(files).mem("init").code == 0
    assert with_block(repo) == expected
    assert repo.mem("init", "--json").json["changed"] == []
    assert not (repo.root.parent / "out.md").exists()


@pytest.mark.parametrize(
    ("client", "files", "expected"),
    [
        ("claude", {}, "AGENTS.md"),
        ("claude", {"CLAUDE.md": RULES, "AGENTS.md": RULES}, "CLAUDE.md"),
        ("claude", {"CLAUDE.md": "@AGENTS.md\n", "AGENTS.md": RULES}, "AGENTS.md"),
        ("codex", {"AGENTS.override.md": RULES, "AGENTS.md": RULES}, "AGENTS.override.md"),
        ("gemini", {"AGENTS.md": RULES}, "GEMINI.md"),
        ("opencode", {"CLAUDE.md": RULES}, "CLAUDE.md"),
        ("cursor", {}, "AGENTS.md"),
        ("vscode", {".github/copilot-instructions.md": RULES}, ".github/copilot-instructions.md"),
    ],
)
def test_install_points_its_client(repo, client, files, expected):
    repo.write(files).mem("init", "--no-agents")
    assert repo.mem("install", client).code == 0
    assert with_block(repo) == expected
    assert repo.mem("install", client, "--json").json["changed"] == []


def test_a_new_claude_file_imports_what_it_would_hide(started):
    started.mem("install", "claude")
    assert started.read("CLAUDE.md") == "@AGENTS.md\n"


def test_no_claude_file_is_made_that_would_hide_nested_ones(started):
    result = started.write({"web/AGENTS.md": RULES}).mem("install", "claude")
    assert "CLAUDE.md" not in started.snapshot()
    assert "would hide" in result.err


def test_a_new_agents_file_refers_to_what_it_hides(repo):
    repo.write({"CLAUDE.md": RULES}).mem("init")
    repo.mem("install", "codex")
    assert repo.read("AGENTS.md").startswith("Read `CLAUDE.md` first")
    assert with_block(repo) == "AGENTS.md CLAUDE.md"


def test_a_client_that_was_installed_first_is_pointed_by_init(repo):
    repo.mem("install", "gemini")
    assert with_block(repo) == ""
    repo.mem("init")
    assert with_block(repo) == "AGENTS.md GEMINI.md"


def test_a_plain_folder_of_notes_has_nothing_to_point_to(repo):
    repo.commit({"docs/a.md": "# A\n"})
    assert repo.mem("install", "codex", "--kb", "docs").code == 0
    assert with_block(repo) == ""


def test_symlinks_are_followed_within_the_project(started, tmp_path):
    (started.root / "CLAUDE.md").symlink_to("AGENTS.md")
    (started.root / "GEMINI.md").symlink_to(tmp_path / "own.md")
    (tmp_path / "own.md").write_text(RULES)
    before = started.read("AGENTS.md")
    started.mem("install", "claude")
    result = started.mem("install", "gemini")
    assert (result.code, "gemini is not pointed" in result.err) == (0, True)
    assert (started.read("AGENTS.md"), started.read("GEMINI.md")) == (before, RULES)


@pytest.mark.parametrize("files", [{"a.md": "# A\n"}, {"CLAUDE.md": RULES}])
def test_a_knowledge_base_at_the_root_gains_no_finding(repo, files):
    repo.write(files).mem("init", ".")
    for client in ("claude", "gemini", "codex"):
        assert repo.mem("install", client, "--kb", ".").code == 0
    assert repo.lint("--kb", ".") == []


def test_update_refreshes_every_block_and_drops_an_imported_one(started):
    block = started.read("AGENTS.md")
    old = block.replace("Project memory", "Old")
    importing = f"@AGENTS.md\n\n{old}\nMore\n".replace("\n", "\r\n")
    started.write({"GEMINI.md": old, "AGENTS.override.md": old, "CLAUDE.md": importing})
    started.mem("update")
    assert (started.read("GEMINI.md"), started.read("AGENTS.override.md")) == (block, block)
    assert started.read("CLAUDE.md") == "@AGENTS.md\r\n\r\nMore\r\n"


END = "<!-- mem:end -->"


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("mention", "is_stray"),
    [
        (f"From `{START}` to `{END}` is generated.", False),
        (f"From {START} on it is generated.", False),
        (f"```\n{START}\nAn example\n{END}\n```", False),
        (f"    {START}", False),
        (f"> {START}", False),
        ("```\nA fence that is never closed", False),
        (START, True),
        (END, True),
    ],
)
def test_only_a_pair_of_real_markers_makes_a_block(repo, mention, is_stray, newline):
    rules = f"{mention}\n\nNever deploy on Friday.\n".replace("\n", newline)
    told = repo.write({"AGENTS.md": f"{RULES}\n".replace("\n", newline) + rules}).mem("init").err
    pointed = repo.read("AGENTS.md")
    assert (rules in pointed, pointed.count("`MEM/MEM.md`")) == (True, 1)
    assert ("without its partner" in told) == is_stray
    repo.write({"AGENTS.md": pointed.replace("Project memory", "Old")}).mem("update")
    repo.mem("init")
    assert repo.read("AGENTS.md") == pointed


@pytest.mark.parametrize("rules", [".gitignore", ".git/info/exclude"])
def test_a_pointer_does_not_go_only_into_an_ignored_file(repo, rules):
    repo.write({rules: "CLAUDE.md\n", "CLAUDE.md": RULES}).mem("init")
    assert with_block(repo) == "AGENTS.md CLAUDE.md"
    assert repo.read("AGENTS.md").startswith("Read `CLAUDE.md` first, if this clone has it.")
    assert repo.lint() == []


def test_a_private_knowledge_base_is_pointed_to_in_private(repo):
    repo.write({".gitignore": "CLAUDE.md\nMEM/\n", "CLAUDE.md": RULES}).mem("init")
    assert with_block(repo) == "CLAUDE.md"


@pytest.mark.parametrize("command", [["init"], ["update"], ["install", "codex"]])
def test_the_block_stands_where_codex_still_reads(started, command):
    block, rules = started.read("AGENTS.md"), "Une règle.\n" * 2800
    old = "" if command == ["init"] else f"\n{block}"
    told = started.write({"AGENTS.md": f"{RULES}\n{rules}{old}"}).mem(*command).err
    assert started.read("AGENTS.md") == f"{RULES}\n{block}\n{rules}"
    assert "32 KiB" in told
