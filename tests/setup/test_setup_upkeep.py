"""What was installed keeps working after an upgrade, or beside a second knowledge base."""

import json

import pytest

CONFIG, WORKFLOW = ".pre-commit-config.yaml", ".github/workflows/mem.yml"
URL = "https://example.com/mem.git"
STAGE = "        stages: [pre-commit]\n"
FILES = {
    "claude": ".mcp.json",
    "codex": ".codex/config.toml",
    "opencode": "opencode.json",
    "pre-commit": CONFIG,
    "github": WORKFLOW,
    "gitlab": ".gitlab-ci.yml",
}


def test_init_names_the_command_that_keeps_everything_on_the_first(started):
    for target in FILES:
        started.mem("install", target)
    told = started.mem("init", "pk/MEM").err
    assert "run `mem update --kb MEM`" in told
    assert "points to another knowledge base" in told
    started.mem("update", "--kb", "MEM")
    assert [path for path in FILES.values() if "--kb" not in started.read(path)] == []
    assert "`mem lint --fix --kb MEM`" in started.read("AGENTS.md")
    assert started.mem("update", "--kb", "pk/MEM", "--json").json["changed"] == []


@pytest.mark.parametrize("target", ["pre-commit", "github", "gitlab"])
def test_install_repoints_a_check_that_is_broken_or_when_asked(started, target):
    started.mem("install", target)
    started.mem("init", "other")
    started.mem("install", target)
    assert "--repo" in started.read(FILES[target])
    started.mem("install", target, "--kb", "other")
    text = started.read(FILES[target])
    assert ("--kb" in text, "--repo" in text) == (True, False)
    assert started.mem("install", target, "--json").json["changed"] == []


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("source", [[], ["--source", f"{URL}@v1"]])
@pytest.mark.parametrize("after", ["", "\n  # Ours\n  - repo: meta\n", "# Ours\nci: {}\n"])
def test_an_unedited_pre_commit_hook_gets_its_stage(started, source, after, newline):
    started.mem("install", "pre-commit", *source)
    current = started.read(CONFIG) + after
    started.write({CONFIG: current.replace(STAGE, "").replace("\n", newline)}).mem("update")
    assert started.read(CONFIG) == current.replace("\n", newline)


@pytest.mark.parametrize("edit", ["  args: [--strict]", "  # Ours", "- id: b"])
def test_an_edited_pre_commit_hook_is_kept(started, edit):
    started.mem("install", "pre-commit")
    edited = started.read(CONFIG).replace(STAGE, f"      {edit}\n")
    assert "was edited" in started.write({CONFIG: edited}).mem("update").err
    assert started.read(CONFIG) == edited


def test_a_typed_source_pins_the_pre_commit_hook_anew(started):
    started.mem("install", "pre-commit")
    for revision in ("v1", "v2"):
        started.mem("install", "pre-commit", "--source", f"{URL}@{revision}")
        hook = f"  - repo: {URL}\n    rev: {revision}\n    hooks:\n    - id: mem-lint\n"
        assert started.read(CONFIG).split() == f"repos:\n{hook}{STAGE}".split()


def test_update_says_what_a_client_lacks_until_it_is_installed_again(started):
    servers = {"mcpServers": {"mem": {"command": "mem", "args": ["mcp"]}}}
    others = {"mcpServers": {"notes": {"command": "mem-server"}}}
    started.write({".gemini/settings.json": json.dumps(servers), ".mcp.json": json.dumps(others)})
    told = started.mem("update").err
    assert "gemini lacks hooks, skills and a pointer" in told
    assert ("`mem install gemini`" in told, "claude" in told) == (True, False)
    started.mem("install", "gemini")
    assert "lacks" not in started.mem("update").err


@pytest.mark.parametrize(("claude", "is_hidden"), [("Ours.\n", True), ("@AGENTS.md\n", False)])
def test_an_agents_file_of_ours_that_hides_the_users_rules_is_noted(started, claude, is_hidden):
    started.write({"CLAUDE.md": claude})
    for command in (["update"], ["install", "opencode"]):
        assert ("in place of CLAUDE.md" in started.mem(*command).err) == is_hidden
