"""`mem install` for agents' clients."""

import json
import shutil
import subprocess
import tomllib

import pytest

SERVER = {"command": "mem", "args": ["mcp"]}
SETTINGS = ".claude/settings.json"
CLIENTS = {
    "claude": (".mcp.json", "mcpServers", SERVER),
    "cursor": (".cursor/mcp.json", "mcpServers", SERVER),
    "gemini": (".gemini/settings.json", "mcpServers", SERVER),
    "vscode": (".vscode/mcp.json", "servers", {"type": "stdio", **SERVER}),
    "opencode": ("opencode.json", "mcp", {"type": "local", "command": ["mem", "mcp"]}),
    "codex": (".codex/config.toml", "mcp_servers", SERVER),
}


def commands(text):
    hooks = json.loads(text)["hooks"].items()
    return {event: [h["command"] for g in groups for h in g["hooks"]] for event, groups in hooks}


@pytest.mark.parametrize("client", CLIENTS)
def test_installs_repeats_and_removes(started, client):
    name, key, entry = CLIENTS[client]
    load = tomllib.loads if client == "codex" else json.loads
    assert started.mem("install", client, "--remove", "--json").json["changed"] == []
    assert started.mem("install", client, "--kb", "MEM").code == 0
    assert load(started.read(name))[key] == {"mem": entry}
    assert started.mem("install", client, "--json").json["changed"] == []
    assert started.mem("install", client, "--remove").code == 0
    assert set(started.git("ls-files", "--others").split()) <= {"CLAUDE.md", "GEMINI.md"}


@pytest.mark.parametrize(
    ("client", "name", "text"),
    [
        (
            "claude",
            ".mcp.json",
            '{\r\n\t"z": 1.50,\r\n\t"mcpServers": {\r\n\t\t"é": ["a"]\r\n\t}\r\n}',
        ),
        ("claude", ".mcp.json", '{"z":{"a":[1,2]},"a":null}\n'),
        (
            "claude",
            SETTINGS,
            '{\n    "hooks": {\n        "Stop": [{"hooks": [{"command": "x"}]}]\n    }\n}\n',
        ),
        ("cursor", ".cursor/hooks.json", '{"version": 1, "hooks": {"stop": [{"command": "x"}]}}'),
        ("gemini", ".gemini/settings.json", '{\n  "hooks": {\n    "disabled": ["x"]\n  }\n}\n'),
        ("codex", ".codex/config.toml", '# Mine\nmodel = "x"\n\n[mcp_servers.b]\ncommand = "b"\n'),
    ],
)
def test_removing_gives_back_the_same_bytes(started, client, name, text):
    started.write({name: text})
    assert name in started.mem("install", client, "--json").json["changed"]
    started.mem("install", client, "--remove")
    assert started.read(name) == text


def test_new_lines_follow_the_files_indent(started):
    started.write({"opencode.json": '{\n\t"a": [1, 2]\n}\n'}).mem("install", "opencode")
    assert started.read("opencode.json").startswith('{\n\t"a": [1, 2],\n\t"mcp": {\n\t\t"mem": {\n')


@pytest.mark.parametrize(
    "text",
    ["{ // mine\n}", "{", "[]", '{"a": 1, "a": 2}', '{"servers": 1}', '{"servers": {"mem": {}}}'],
)
def test_a_file_that_cannot_be_kept_intact_is_left_alone(started, text):
    started.write({".vscode/mcp.json": text})
    assert started.refusal("install", "vscode") == "unsafe-edit"
    assert '"type": "stdio"' in started.mem("install", "vscode").err


@pytest.mark.parametrize("name", [".mcp.json", SETTINGS])
def test_a_refusal_gives_the_text_for_both_of_claudes_files(started, name):
    started.write({name: "{ // mine\n}"})
    assert started.refusal("install", "claude") == "unsafe-edit"
    told = started.mem("install", "claude").err
    assert '"mcpServers"' in told
    assert '"mem hook stop"' in told


def test_a_refusal_gives_codex_its_server_as_toml(started):
    started.write({".codex/hooks.json": '{"hooks": {"Stop": 1}}'})
    assert started.refusal("install", "codex") == "unsafe-edit"
    assert "[mcp_servers.mem]" in started.mem("install", "codex").err


HOOK = {"type": "command", "command": "mem hook post-edit", "timeout": 60}
FOR_GEMINI = HOOK | {"command": "mem hook post-edit; exit 0", "timeout": 60_000}


@pytest.mark.parametrize(
    ("client", "name", "event", "entry"),
    [
        ("codex", ".codex/hooks.json", "PostToolUse", {"matcher": "apply_patch", "hooks": [HOOK]}),
        ("cursor", ".cursor/hooks.json", "postToolUse", {"matcher": "Write|Delete", **HOOK}),
        ("vscode", ".github/hooks/mem.json", "PostToolUse", HOOK),
        ("gemini", ".gemini/settings.json", "AfterTool", {"matcher": "^(replace|write_file)$", "hooks": [FOR_GEMINI]}),
    ],
)  # fmt: skip
def test_hooks_are_installed_updated_and_removed_in_the_clients_form(
    repo, client, name, event, entry
):
    repo.mem("init", "one")
    repo.mem("install", client)
    installed = json.loads(repo.read(name))
    assert installed["hooks"][event] == [entry]
    assert installed.get("version") == (None if "hooks" in entry else 1)
    repo.mem("init", "two")
    repo.mem("update", cwd="one")
    expected = json.dumps([entry]).replace("post-edit", "post-edit --kb one")
    assert json.loads(repo.read(name))["hooks"][event] == json.loads(expected)
    repo.mem("install", client, "--remove")
    assert b"mem hook" not in repo.snapshot().get(name, b"")


@pytest.mark.skipif(not shutil.which("bash"), reason="needs bash")
def test_geminis_hooks_do_not_block_where_mem_is_missing(started):
    started.mem("install", "gemini")
    for (command,) in commands(started.read(".gemini/settings.json")).values():
        shell = [shutil.which("bash"), "-c", command]
        assert (
            subprocess.run(shell, env={"PATH": str(started.root)}, capture_output=True).returncode
            == 0
        )


def test_a_hook_written_with_args_is_known_as_ours(started):
    hook = {"type": "command", "command": "mem", "args": ["hook", "stop"]}
    started.write({SETTINGS: json.dumps({"hooks": {"Stop": [{"hooks": [hook]}]}})})
    started.mem("install", "claude")
    assert json.loads(started.read(SETTINGS))["hooks"]["Stop"] == [{"hooks": [hook]}]
    started.mem("install", "claude", "--remove")
    assert SETTINGS not in started.snapshot()


@pytest.mark.parametrize(
    ("command", "stays"),
    [
        ("make fmt && mem hook stop", True),
        ("mem hook stop; make fmt", True),
        ("mem hook stop\nmake fmt", True),
        ("mem hook stop --kb gone>log", True),
        ("mem hook stop --kb $(./where)", True),
        ("./notify.sh --then mem hook stop", True),
        ("make;bin/mem hook stop", True),
        ("uv run mem --kb MEM hook stop", False),
        ('"$CLAUDE_PROJECT_DIR"/.venv/bin/mem hook stop', False),
    ],
)
def test_a_command_that_does_more_than_ours_is_kept(started, command, stays):
    started.write({SETTINGS: json.dumps({"hooks": {"Stop": [{"hooks": [{"command": command}]}]}})})
    started.mem("install", "claude")
    started.mem("update")
    assert commands(started.read(SETTINGS))["Stop"] == [command]
    assert ("by hand" in started.mem("install", "claude", "--remove").err) == stays
    left = commands(started.snapshot().get(SETTINGS, '{"hooks": {}}'))
    assert left == ({"Stop": [command]} if stays else {})


def test_removing_empties_the_file_behind_a_symlink(started):
    started.write({"shared.json": "{}\n"})
    (started.root / ".mcp.json").symlink_to("shared.json")
    started.mem("install", "claude")
    started.mem("install", "claude", "--remove")
    assert started.read(".mcp.json") == "{}\n"


def test_files_that_git_ignores_are_named(started):
    told = started.write({".gitignore": ".claude/\n"}).mem("install", "claude").err
    assert f"hides {SETTINGS}, .claude/skills/mem-fill/SKILL.md and" in told


def test_a_reworded_server_stays(started):
    server = {"command": "uv", "args": ["run", "mem", "mcp", "--read-only"]}
    started.write({".cursor/mcp.json": json.dumps({"mcpServers": {"mem": server}})})
    assert ".cursor/mcp.json" not in started.mem("install", "cursor", "--json").json["changed"]


def test_hooks_name_a_folder_that_would_not_be_found(repo):
    repo.commit({"my docs/a.md": "# A\n"})
    repo.mem("install", "claude", "--kb", "my docs")
    assert commands(repo.read(SETTINGS)) == {
        "SessionStart": ["mem hook session-start --kb 'my docs'"],
        "PostToolUse": ["mem hook post-edit --kb 'my docs'"],
        "PreCompact": ["mem hook pre-compact --kb 'my docs'"],
        "Stop": ["mem hook stop --kb 'my docs'"],
        "SubagentStop": ["mem hook stop --kb 'my docs'"],
    }


@pytest.mark.parametrize("updated", ["one", "two"])
def test_update_leaves_hooks_on_their_knowledge_base(repo, updated):
    repo.mem("init", "one")
    repo.mem("init", "two")
    repo.mem("install", "claude", "--kb", "one")
    before = repo.read(SETTINGS)
    assert commands(before)["Stop"] == ["mem hook stop --kb one"]
    assert repo.mem("update", cwd=updated).code == 0
    assert repo.read(SETTINGS) == before


def test_update_names_the_folder_once_hooks_would_not_find_it(repo):
    repo.mem("init", "one")
    repo.mem("install", "claude")
    repo.mem("init", "two")
    repo.mem("update", cwd="one")
    assert commands(repo.read(SETTINGS))["Stop"] == ["mem hook stop --kb one"]


def test_refreshing_adds_no_hook(started):
    assert started.mem("update", "--json").json["changed"] == []
    hooks = [{"command": "mem hook stop --kb old"}, {"command": "make"}]
    started.write({SETTINGS: json.dumps({"hooks": {"Stop": [{"hooks": hooks}]}})})
    started.mem("init", "new")
    assert started.mem("update", "--kb", "new", "--json").json["changed"] == [SETTINGS]
    assert commands(started.read(SETTINGS)) == {"Stop": ["mem hook stop --kb new", "make"]}
