"""The Agent Skills that `mem install` places."""

import re

import frontmatter
import pytest

from mem.setup.install import skills

SHARED, CLAUDES = ".agents/skills/mem-lint/SKILL.md", ".claude/skills/mem-lint/SKILL.md"


def copies(project):
    return sorted(name for name in project.snapshot() if name.endswith("mem-lint/SKILL.md"))


@pytest.mark.parametrize(
    ("clients", "expected"),
    [
        ("claude vscode opencode", [CLAUDES]),
        ("cursor claude", [CLAUDES]),
        ("codex gemini cursor", [SHARED]),
        ("cursor codex claude", [SHARED, CLAUDES]),
    ],
)
def test_clients_share_a_copy_where_they_can(started, clients, expected):
    for client in clients.split():
        started.mem("install", client)
    assert copies(started) == expected


def test_a_copy_goes_with_the_last_client_that_reads_it(started):
    started.mem("install", "claude")
    started.mem("install", "cursor")
    started.mem("install", "claude", "--remove")
    assert copies(started) == [CLAUDES]
    started.mem("install", "cursor", "--remove")
    assert copies(started) == []


def test_they_are_valid_and_pass_lint(started):
    started.mem("install", "claude")
    started.mem("install", "gemini")
    started.commit()
    assert started.lint("--repo", "--strict") == []
    for name in ("mem-fill", "mem-lint"):
        skill = frontmatter.loads(started.read(f".agents/skills/{name}/SKILL.md"))
        assert (list(skill.metadata), skill["name"]) == (["name", "description"], name)
        assert len(skill["description"]) <= 1024


def test_the_commands_that_they_name_exist(started):
    started.mem("install", "codex")
    text = "".join(data.decode() for name, data in started.snapshot().items() if "SKILL" in name)
    commands = set(re.findall(r"`mem (\w+)", text))
    assert {"lint", "review", "verify", "remember"} <= commands
    assert [name for name in commands if started.mem(name, "--help").code] == []
    for name, flag in re.findall(r"`mem (lint|review|verify)\b[^`]*? (--[\w-]+)", text):
        assert flag in started.mem(name, "--help").out


def test_an_edited_copy_is_never_replaced_or_removed(started):
    started.mem("install", "codex")
    edited = started.read(SHARED) + "\nAlso run the tests.\n"
    started.write({SHARED: edited})
    assert "so it is kept" in started.mem("install", "codex").err
    started.mem("update", "--force")
    started.mem("install", "codex", "--remove")
    assert started.read(SHARED) == edited


def test_an_older_copy_is_refreshed_with_its_line_ends(started, monkeypatch):
    with monkeypatch.context() as older:
        older.setattr(skills, "render", lambda name: "# Older\n")
        started.mem("install", "codex")
    started.write({SHARED: started.read(SHARED).replace("\n", "\r\n")})
    started.mem("update")
    assert started.read(SHARED).startswith("---\r\nname: mem-lint\r\n")
    assert copies(started) == [SHARED]
    assert started.mem("update", "--json").json["changed"] == []


def test_linked_folders_hold_one_copy(started):
    (started.root / ".claude").mkdir()
    (started.root / ".claude/skills").symlink_to("../.agents/skills")
    started.mem("install", "cursor")
    started.mem("install", "claude")
    assert started.read(CLAUDES) == started.read(SHARED)
    started.mem("install", "cursor", "--remove")
    assert (started.root / CLAUDES).is_file()


def test_a_folder_that_leads_outside_is_left_alone(started, tmp_path):
    (tmp_path / "own").mkdir()
    (started.root / ".agents").symlink_to(tmp_path / "own")
    result = started.mem("install", "codex")
    assert (result.code, "mem-lint is left out" in result.err) == (0, True)
    assert list((tmp_path / "own").iterdir()) == []
