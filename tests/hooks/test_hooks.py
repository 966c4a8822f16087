"""`mem hook`, fed the JSON that Claude Code documents."""

import json
import os

import pytest

from mem.hooks.event import MAX_INPUT

EVENTS = ["session-start", "post-edit", "pre-compact", "stop"]
PAGE = "MEM/architecture/billing.md"
EDIT = {"type": "tool_use", "name": "Edit", "input": {"file_path": "src/billing.py"}}
SAVE = {"type": "tool_use", "name": "Bash", "input": {"command": "mem remember 'Retry twice'"}}


@pytest.fixture
def shop(started):
    started.commit(
        {
            "src/billing.py": "def charge_card():\n    pass\n",
            PAGE: "# Billing\n\nPayments start in `src/billing.py`.\n",
            "MEM/architecture/cards.md": "# Cards\n\nCall `charge_card()` once.\n",
            "MEM/architecture/own.md": "---\nvisibility: human-only\n---\n# Own\n\n`src/billing.py`\n",
            "MEM/learnings-helm.md": "# Helm\n\n1. Pin charts.\n",
        }
    )
    return started


def send(project, event, **fields):
    """The text that reaches the agent. The hook itself runs outside the project."""
    given = {"session_id": "../../one", "cwd": str(project.root), **fields}
    result = project.mem("hook", event, stdin=json.dumps(given), cwd="..")
    assert (result.code, result.err) == (0, "")
    if not result.out:
        return ""
    if event == "stop" and "hook_event_name" not in fields:
        assert result.json["decision"] == "block"
        return result.json["reason"]
    assert list(result.json) == ["hookSpecificOutput"]
    return result.json["hookSpecificOutput"]["additionalContext"]


def transcript(project, *blocks, name="main", nested=True):
    message = {"role": "assistant", "content": blocks}
    path = project.root.parent / f"{name}.jsonl"
    with path.open("a") as file:
        print(
            json.dumps({"type": "assistant", "message": message} if nested else message), file=file
        )
    return str(path)


@pytest.mark.parametrize("event", EVENTS)
def test_bad_input_is_silent(shop, event):
    huge = json.dumps({"cwd": ".", "more": "x" * MAX_INPUT})
    for text in ("", "{", "[]", "[" * 100_000, '{"cwd": 1}', '{"cwd": "\\u0000"}', huge):
        result = shop.mem("hook", event, stdin=text)
        assert (result.code, result.out, result.err) == (0, "", "")


@pytest.mark.parametrize("event", EVENTS)
def test_silent_outside_a_knowledge_base(repo, event):
    assert send(repo, event) == ""


def test_a_wrong_command_line_does_not_block(shop):
    assert [shop.mem("hook", *words).code for words in ([], ["x"], ["stop", "--x"])] == [1, 1, 1]


def test_the_brief_follows_changes(shop):
    assert send(shop, "session-start") == shop.mem("prime", "--json").json["text"]
    shop.write({PAGE: "# Invoicing\n"})
    assert "billing.md — Invoicing" in send(shop, "session-start")


def test_pages_and_drift_are_each_told_once(shop):
    edit = {"tool_input": {"file_path": str(shop.root / "src/billing.py")}}
    shop.write({"src/billing.py": "def bill():\n    pass\n"})
    lines = send(shop, "post-edit", **edit).splitlines()
    assert lines[:2] == ["[mem] Pages about src/billing.py:", f"- {PAGE}: Billing"]
    assert lines[3].startswith("- MEM/architecture/cards.md:3: missing-symbol: ")
    assert len(lines) == 4
    assert send(shop, "post-edit", **edit) == ""


def test_a_broken_page_is_told_after_the_edit_and_at_the_stop(shop):
    send(shop, "session-start")
    shop.write({PAGE: "# Billing\n\n[Gone](gone.md)\n"})
    assert f"- {PAGE}:3: broken-link" in send(shop, "post-edit", tool_input={"file_path": PAGE})
    assert send(shop, "stop").splitlines()[1:-1] == [f"- {PAGE}:3: broken-link"]


def test_a_checkpoint_survives_compaction_and_is_not_the_agents_save(shop):
    send(shop, "session-start")
    shop.write({"src/new.py": "x = 1\n"})
    said = transcript(shop, {"type": "text", "text": "private words"})
    assert send(shop, "pre-compact", trigger="auto", transcript_path=said) == ""
    brief = send(shop, "session-start", source="compact")
    checkpoint = brief.partition("## Latest checkpoint")[2]
    assert ("branch main." in checkpoint, brief.count("Context compacted")) == (True, 1)
    assert b"\nContext compacted on branch main.\n" in b"".join(shop.snapshot().values())
    assert "src/new.py" in checkpoint
    assert not any(b"private words" in data for data in shop.snapshot().values())
    assert "saved nothing" in send(shop, "stop")


@pytest.mark.parametrize("nested", [True, False])
def test_each_agent_is_sent_back_once(shop, nested):
    def subagent(name, *blocks, **more):
        path = transcript(shop, *blocks, name=name, nested=nested)
        return send(
            shop, "stop", hook_event_name="SubagentStop", agent_transcript_path=path, **more
        )

    assert subagent("a", EDIT, stop_hook_active=True) == ""
    assert "saved nothing" in subagent("a")
    assert subagent("a", EDIT) == ""
    assert subagent("b", EDIT, SAVE) == ""
    path = transcript(shop, EDIT, nested=nested)
    assert "saved nothing" in send(shop, "stop", transcript_path=path)
    assert send(shop, "stop", transcript_path=path) == ""


def call(tool, **given):
    return {"type": "tool_use", "name": tool, "input": given}


def stop(project, *blocks, name="main", **fields):
    path = transcript(project, *blocks, name=name)
    if name == "main":
        return send(project, "stop", hook_event_name="Stop", transcript_path=path, **fields)
    own = {"agent_id": name, "agent_transcript_path": path}
    return send(project, "stop", hook_event_name="SubagentStop", **own, **fields)


def test_an_agent_that_only_read_or_planned_does_not_answer_for_others(shop):
    send(shop, "session-start")
    plan = ".claude/plans/retry.md"
    shop.write({"src/new.py": "x = 1\n", plan: "# Plan\n", ".gitignore": "tmp/\n", "tmp/a": ""})
    shop.write({PAGE: "# Billing\n\n[Gone](gone.md)\n"})
    reading = [
        *[call("Read", file_path="src/billing.py")] * 9,
        call("Bash", command="cd src && grep -rnE 'a|b>' . 2>/dev/null | head; git log -3"),
        call("Bash", command='rg "git commit" docs'),
        call("Agent", subagent_type="Explore"),
        call("mcp__mem__mem_search", query="x"),
        *(call("Write", file_path=path) for path in (plan, "../plans/a.md", "tmp/a")),
    ]
    assert (stop(shop, *reading, name="explorer"), stop(shop, *reading)) == ("", "")
    assert send(shop, "stop", hook_event_name="SubagentStop", agent_id="no transcript") == ""


@pytest.mark.parametrize("command", ["sed -i s/1/2/ a.py", "cat a > b", 'echo "$(make)"'])
def test_the_work_tree_shows_what_a_command_changed(shop, command):
    send(shop, "session-start")
    assert stop(shop, call("Bash", command=command)) == ""
    shop.write({"src/new.py": "x = 1\n"})
    assert stop(shop, call("Bash", command=command), name="helper") == ""
    assert "saved nothing" in stop(shop)


def test_the_reminder_waits_until_planning_is_over(shop):
    assert stop(shop, EDIT, permission_mode="plan") == ""
    assert "saved nothing" in stop(shop, permission_mode="default")


def test_an_edit_counts_before_the_transcript_has_it(shop):
    send(shop, "post-edit", tool_name="Read", tool_input=EDIT["input"])
    assert stop(shop) == ""
    send(shop, "post-edit", tool_name="Edit", tool_input=EDIT["input"], agent_id="helper")
    assert stop(shop, name="other") == ""
    assert "saved nothing" in stop(shop, name="helper")
    assert "saved nothing" in stop(shop)


def test_each_agent_is_warned_for_itself(shop):
    shop.write({"src/billing.py": "def bill():\n    pass\n"})
    told = send(shop, "post-edit", tool_input=EDIT["input"], agent_id="helper")
    assert "charge_card" in told
    assert send(shop, "post-edit", tool_input=EDIT["input"], agent_id="helper") == ""
    assert send(shop, "post-edit", tool_input=EDIT["input"]) == told


def test_a_file_on_another_drive_is_outside(shop, monkeypatch):
    relpath = os.path.relpath

    def as_on_windows(path, start):
        if str(path).startswith("/D:"):
            raise ValueError("path is on mount 'D:', start on mount 'C:'")
        return relpath(path, start)

    monkeypatch.setattr(os.path, "relpath", as_on_windows)
    assert send(shop, "post-edit", tool_input={"file_path": "/D:/a.py"}) == ""
    assert stop(shop, call("Write", file_path="/D:/a.py")) == ""


def test_earlier_changes_are_not_this_sessions_work(shop):
    shop.write({"src/new.py": "x = 1\n", PAGE: "# Billing\n\n[Gone](gone.md)\n"})
    send(shop, "session-start")
    assert send(shop, "stop") == ""


def test_the_config_turns_reminders_off(shop):
    shop.write({"MEM/MEM.config.md": "```yaml\nmemory:\n  stop_hook: false\n```\n"})
    assert send(shop, "stop", transcript_path=transcript(shop, EDIT)) == ""


def test_a_citation_counts_once(shop):
    path = transcript(shop, {"type": "text", "text": "See [learnings-helm.md#1]."})
    for _ in range(2):
        send(shop, "stop", transcript_path=path)
    (log,) = shop.root.glob(".git/mem/usage-*.jsonl")
    assert json.loads(log.read_text())[1:] == ["cite", "", ["MEM/learnings-helm.md#1"]]


PARSER = "import argparse\n\nparser = argparse.ArgumentParser()\nparser.add_argument('{}')\n".format
MANIFEST = '[project]\nname = "shop"\nrequires-python = ">={}"\ndependencies = [\n{}]\n'.format
SHIP = "def ship_parcel(parcel, {}=False):\n    pass\n".format
RETRY = "def retry_charge(order):\n    return order.charge(again=True)\n"


@pytest.mark.parametrize(
    ("rule", "text", "path", "before", "after"),
    [
        ("missing-parameter", "`ship_parcel(p, express=True)`", "a.py", SHIP("express"), SHIP("fast")),
        ("missing-option", "Pass `--dry-run`.", "a.py", PARSER("--dry-run"), PARSER("--preview")),
        ("missing-key", "```yaml\nkeep_alive: 3\n```", "a.go", 'package a\n\ntype C struct {\n\tKeep int `yaml:"keep_alive"`\n}\n', "package a\n\ntype C struct {\n}\n"),
        ("missing-package", "Colour comes from `colorama`.", "pyproject.toml", MANIFEST("3.9", '"colorama",\n'), MANIFEST("3.9", "")),
        ("changed-version", "It needs Python 3.9 or later.", "pyproject.toml", MANIFEST("3.9", ""), MANIFEST("3.11", "")),
        ("changed-line", "It retries at `a.py:1`.", "a.py", RETRY, "A = 1\n" * 40 + RETRY),
    ],
)  # fmt: skip
def test_each_kind_of_drift_is_told_after_the_edit(started, rule, text, path, before, after):
    started.commit({path: before, "MEM/architecture/a.md": f"# A\n\n{text}\n"})
    started.write({path: after})
    assert f": {rule}: " in send(started, "post-edit", tool_input={"file_path": path})
