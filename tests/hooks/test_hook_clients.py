"""`mem hook`, fed what Codex, Cursor, VS Code and Gemini CLI send."""

import io
import json
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mem.app import visits
from mem.hooks.event import read_event

SOURCE = "src/billing.py"
RENAMED = {SOURCE: "def bill():\n    pass\n"}
PATCH = f"*** Begin Patch\n*** Add File: a.txt\n+a\n*** Update File: {SOURCE}\n@@\n-a\n+b\n*** End Patch\n"
NOW = "2026-03-01T10:00:00Z"
COMMON = {
    "codex": {"session_id": "s", "turn_id": "t", "model": "m", "permission_mode": "default"},
    "cursor": {"conversation_id": "s", "generation_id": "g", "cursor_version": "3", "cwd": ""},
    "vscode": {"sessionId": "s", "timestamp": NOW},
    "copilot": {"session_id": "s", "timestamp": NOW},
    "gemini": {"session_id": "s", "timestamp": NOW},
}
USUAL = {"session-start": "SessionStart", "post-edit": "PostToolUse", "pre-compact": "PreCompact", "stop": "Stop"}  # fmt: skip
NAMES = {
    "cursor": {hook: name[0].lower() + name[1:] for hook, name in USUAL.items()},
    "gemini": USUAL | {"post-edit": "AfterTool", "stop": "AfterAgent"},
}
EDITS = [
    ("codex", "apply_patch", {"command": PATCH}),
    ("codex", "apply_patch", {"command": PATCH.replace("\n", "\r\n")}),
    ("cursor", "Write", {"file_path": f"ROOT/{SOURCE}", "content": ""}),
    ("gemini", "replace", {"file_path": SOURCE, "old_string": "a", "new_string": "b"}),
    ("vscode", "editFiles", {"files": [SOURCE]}),
    ("vscode", "replace_string_in_file", {"filePath": f"file://ROOT/{SOURCE}"}),
    ("vscode", "multi_replace_string_in_file", {"replacements": [{"filePath": f"ROOT/{SOURCE}"}]}),
    ("vscode", "apply_patch", {"input": PATCH, "explanation": "Rename"}),
    ("copilot", "Edit", {"path": f"ROOT/{SOURCE}", "old_str": "a", "new_str": "b"}),
    ("copilot", "Edit", PATCH),
]
AN_EDIT = {client: {"tool_name": tool, "tool_input": given} for client, tool, given in EDITS}


@pytest.fixture
def shop(started):
    started.commit(
        {
            SOURCE: "def charge_card():\n    pass\n",
            "MEM/architecture/billing.md": f"# Billing\n\nCall `charge_card()` in `{SOURCE}`.\n",
        }
    )
    return started


def event(project, client, hook, name=None, **fields):
    # These clients' transcripts are in forms of their own.
    transcript = project.root.parent / "transcript.jsonl"
    transcript.write_text('{"type": "tool.execution_start"}\n')
    data = {"cwd": "ROOT", "transcript_path": str(transcript)} | COMMON[client] | fields
    key = "hookEventName" if client == "vscode" else "hook_event_name"
    data[key] = name or NAMES.get(client, USUAL)[hook]
    if client == "cursor":
        data["workspace_roots"] = ["ROOT"]
    return json.dumps(data).replace("ROOT", project.root.as_posix())


def send(project, client, hook, **fields):
    # On Windows, Cursor starts its input with a byte order mark.
    mark = "\ufeff" if client == "cursor" else ""
    result = project.mem(
        "hook", hook, stdin=mark + event(project, client, hook, **fields), cwd=".."
    )
    assert (result.code, result.err) == (0, "")
    return result.json if result.out else None


def context(client, hook, answer):
    """From where the client looks for it."""
    if client == "cursor":
        return answer["additional_context"]
    if client == "copilot":
        return answer["additionalContext"]
    assert answer["hookSpecificOutput"]["hookEventName"] == NAMES.get(client, USUAL)[hook]
    if client == "codex":  # it rejects a field that it does not know
        assert list(answer) == ["hookSpecificOutput"]
    return answer["hookSpecificOutput"]["additionalContext"]


def reminder(client, answer):
    if client == "cursor":
        return answer["followup_message"]
    if client == "codex":
        assert list(answer) == ["decision", "reason"]
    block = answer["hookSpecificOutput"] if client == "vscode" else answer
    assert block["decision"] == "block"
    return block["reason"]


@pytest.mark.parametrize(("client", "tool", "tool_input"), EDITS)
def test_an_edit_is_answered_with_what_it_made_wrong(shop, client, tool, tool_input):
    answer = send(shop.write(RENAMED), client, "post-edit", tool_name=tool, tool_input=tool_input)
    assert "billing.md:3: missing-symbol" in context(client, "post-edit", answer)


@pytest.mark.parametrize("client", COMMON)
def test_a_session_is_briefed_and_reminded_only_of_its_own_edit(shop, client):
    brief = context(client, "session-start", send(shop, client, "session-start"))
    assert brief == shop.mem("prime", "--json").json["text"]
    assert send(shop.write(RENAMED), client, "stop") is None
    send(shop, client, "post-edit", **AN_EDIT[client])
    assert "saved nothing" in reminder(client, send(shop, client, "stop"))
    assert send(shop, client, "stop") is None


@pytest.mark.parametrize("change", ["Delete File: {}", "Update File: {}\n*** Move to: src/pay.py"])
def test_a_patch_that_takes_a_file_away(shop, change):
    moved = {"src/pay.py": shop.read(SOURCE)} if "Move" in change else {}
    shop.write({SOURCE: None} | moved)
    patch = {"command": f"*** Begin Patch\n*** {change.format(SOURCE)}\n*** End Patch"}
    answer = send(shop, "codex", "post-edit", tool_name="apply_patch", tool_input=patch)
    assert "billing.md:3: missing-path" in context("codex", "post-edit", answer)


def test_vscode_calls_the_hook_for_reading_too(shop):
    shop.write(RENAMED)
    read = {"tool_name": "read_file", "tool_input": {"filePath": SOURCE}}
    view = {"tool_name": "Edit", "tool_input": {"command": "view", "path": SOURCE}}
    assert send(shop, "vscode", "post-edit", **read) is None
    assert send(shop, "copilot", "post-edit", **view) is None
    assert send(shop, "vscode", "stop") is None


def test_cursor_is_not_sent_on_after_the_user_stopped_it(shop):
    send(shop, "cursor", "post-edit", **AN_EDIT["cursor"])
    assert send(shop, "cursor", "stop", status="aborted") is None
    assert send(shop, "cursor", "stop", status="completed")


def test_cursor_lists_a_subagents_edits(shop):
    def stop(task, files):
        return send(shop, "cursor", "stop", name="subagentStop", task=task, modified_files=files)

    assert stop("Explore", []) is None
    assert "saved nothing" in stop("Rename", [SOURCE])["followup_message"]


def test_the_folder_of_the_edit_is_chosen_among_cursors(shop, tmp_path):
    data = json.loads(event(shop.write(RENAMED), "cursor", "post-edit", **AN_EDIT["cursor"]))
    data["workspace_roots"].insert(0, str(tmp_path / "other"))
    assert "missing-symbol" in shop.mem("hook", "post-edit", stdin=json.dumps(data), cwd="..").out


def test_a_subagent_that_is_not_named_does_not_silence_the_main_agent(shop):
    shop.write(RENAMED)
    told = send(shop, "vscode", "post-edit", tool_use_id="1", **AN_EDIT["vscode"])
    assert send(shop, "vscode", "post-edit", tool_use_id="2", **AN_EDIT["vscode"]) is None
    send(shop, "vscode", "stop", name="SubagentStop", agent_id="helper")
    assert send(shop, "vscode", "post-edit", tool_use_id="3", **AN_EDIT["vscode"]) == told


@pytest.mark.parametrize("client", ["cursor", "vscode"])
def test_of_two_sets_of_hooks_one_answers(shop, client):
    page = "MEM/architecture/billing.md"
    shop.write({page: "# Billing\n\n[Gone](gone.md)\n"})
    edit = {"tool_name": "Write", "tool_input": {"file_path": page}, "tool_use_id": "1"}
    for hook, fields in [("session-start", {}), ("post-edit", edit)]:
        assert send(shop, client, hook, **fields)
        assert send(shop, client, hook, **fields) is None
    assert send(shop, client, "post-edit", **edit | {"tool_use_id": "2"})
    send(shop, client, "pre-compact")
    once = shop.snapshot()
    assert b"Context compacted" in b"".join(once.values())
    send(shop, client, "pre-compact")
    assert shop.snapshot() == once


def test_a_second_edit_is_no_repeat_though_its_input_is_the_same(shop):
    edit = {"tool_name": "editFiles", "tool_input": {"files": [SOURCE]}}
    assert "Pages about" in send(shop, "vscode", "post-edit", **edit)["additionalContext"]
    answer = send(shop.write(RENAMED), "vscode", "post-edit", **edit)
    assert "missing-symbol" in answer["additionalContext"]


def test_the_same_event_is_answered_again_later(shop, monkeypatch):
    monkeypatch.setattr(visits, "REPEAT_SECONDS", -1)
    assert send(shop, "cursor", "session-start")
    assert send(shop, "cursor", "session-start")


def test_of_two_hooks_that_run_at_once_one_answers(shop, tmp_path):
    (tmp_path / "event").write_text(event(shop, "cursor", "session-start"))
    command = [sys.executable, "-m", "mem", "hook", "session-start"]
    with open(tmp_path / "event") as one, open(tmp_path / "event") as two:
        runs = [
            subprocess.Popen(command, stdin=each, stdout=subprocess.PIPE) for each in (one, two)
        ]
        answers = [bool(run.communicate()[0]) for run in runs]
    assert (sorted(answers), [run.returncode for run in runs]) == ([False, True], [0, 0])


KEYS = st.sampled_from(
    [
        "cwd",
        "tool_input",
        "tool_name",
        "files",
        "replacements",
        "filePath",
        "command",
        "workspace_roots",
        "modified_files",
        "status",
        "hook_event_name",
        "agent_id",
        "loop_count",
    ]
)
VALUES = st.recursive(
    st.sampled_from(
        [None, 1, True, "", ".", "\0", "\ud800", "file:///%00%ff", PATCH, "SubagentStop"]
    ),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=5,
)


@given(st.dictionaries(KEYS, VALUES, max_size=5))
def test_any_json_gives_usable_paths_or_no_event(fields):
    if found := read_event(io.BytesIO(json.dumps(fields).encode())):
        assert found.cwd.is_dir()
        assert all(file and b"\0" not in file.encode() for file in found.files)
