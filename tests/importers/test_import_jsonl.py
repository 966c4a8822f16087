"""`mem import beads` and `mem import devctx`, and the pipeline behind every format."""

import json

import pytest

from mem.edit.changes import change
from mem.importers.pipeline import plan
from mem.importers.records import Record
from mem.kb.knowledge_base import KnowledgeBase
from mem.markdown.frontmatter import read_frontmatter


def issue(name, *links, **fields):
    dependencies = [{"type": kind, "depends_on_id": other} for kind, other in links]
    return {"id": name, "title": name, "dependencies": dependencies} | fields


def bring(project, name, *rows, encoding="utf-8"):
    export = project.root.parent / "export.jsonl"
    export.write_bytes("".join(f"{json.dumps(row)}\r\n" for row in rows).encode(encoding))
    return project.mem("import", name, export, "--json")


def counts(result):
    return {name: count for name, count in result.json["counts"].items() if count}


def errors(project):
    return [finding for finding in project.findings() if finding["severity"] == "error"]


def ready(project):
    return sorted(task["title"] for task in project.mem("task", "ready", "--json").json["tasks"])


def fields(project, path):
    return read_frontmatter(project.read(f"MEM/{path}")).data


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_issue_becomes_a_task_once(started, encoding):
    comment = {"author": "ci", "text": "Seen twice", "created_at": "2026-01-03T10:00:00Z"}
    stated = {"priority": 1, "assignee": "ci", "labels": ["ui"], "comments": [comment], "x": [1]}
    rows = issue("a", ("blocks", "b"), **stated), issue("b", status="closed")
    result = bring(started, "beads", *rows, encoding=encoding)
    assert (result.code, counts(result)) == (0, {"records": 2, "created": 2})
    assert "has no memories" in result.err
    found = fields(started, "tasks/current/a-a.md")
    names = ("id", "status", "priority", "assignee", "tags", "x", "depends_on")
    assert [found[n] for n in names] == ["a", "Open", 1, "ci", ["ui"], [1], ["tasks/done/b-b.md"]]
    assert "- 2026-01-03, ci: Seen twice" in started.read("MEM/tasks/current/a-a.md")
    before = started.snapshot()
    assert counts(bring(started, "beads", *rows)) == {"records": 2, "unchanged": 2}
    assert (started.snapshot(), errors(started)) == (before, [])


def test_ready_follows_the_rules_of_beads(started):
    any_child = {
        "type": "waits-for",
        "depends_on_id": "epic",
        "metadata": '{"gate":"any-children"}',
    }
    bring(
        started,
        "beads",
        issue("epic"),
        issue("part", ("parent-child", "epic")),
        issue("done", ("parent-child", "epic"), status="closed"),
        issue("all", ("waits-for", "epic")),
        issue("any", dependencies=[any_child]),
        issue("if", ("conditional-blocks", "epic")),
        issue("under-if", ("parent-child", "if")),
        issue("pin", status="pinned"),
        issue("free", ("blocks", "pin"), ("blocks", "done"), ("related", "epic")),
        issue("due", defer_until="2001-01-01T00:00:00Z"),
        issue("ice", status="deferred"),
        issue("under-ice", ("parent-child", "ice")),
        issue("flag", pinned=True),
        issue("wisp", ephemeral=True),
        issue("gate", issue_type="gate"),
        issue("hen", ("blocks", "egg")),
        issue("egg", ("blocks", "hen")),
    )
    assert ready(started) == ["any", "due", "epic", "free", "part", "under-ice"]
    assert errors(started) == []


def test_decisions_and_templates_are_no_work_to_take(started):
    bring(
        started,
        "beads",
        issue("choice", issue_type="decision"),
        issue("after-choice", ("blocks", "choice")),
        issue("mould", is_template=True),
        issue("old-mould", issue_type="epic", labels=["template"]),
        issue("step", ("parent-child", "old-mould")),
        issue("substep", ("parent-child", "step")),
        issue("mail", issue_type="bug", labels=["template"]),
    )
    assert (ready(started), errors(started)) == (["mail"], [])


def test_a_task_for_later_holds_back_its_parts(started):
    later = issue("later", defer_until="2999-01-01T00:00:00Z")
    bring(started, "beads", later, issue("part", ("parent-child", "later")), issue("now"))
    assert ready(started) == ["now"]


def test_a_changed_record_revises_its_page_unless_that_was_edited(started):
    bring(started, "beads", issue("a", ("blocks", "b")), issue("b"), issue("c"))
    edited = started.read("MEM/tasks/current/c-c.md") + "\nMine.\n"
    started.write({"MEM/tasks/current/c-c.md": edited})
    later = issue("b", status="closed"), issue("c", notes="New")
    result = bring(started, "beads", issue("a", ("blocks", "b")), *later)
    assert counts(result) == {"records": 3, "revised": 1, "unchanged": 1, "kept": 1}
    assert started.read("MEM/tasks/current/c-c.md") == edited
    result = bring(started, "beads", issue("a", ("blocks", "b"), notes="New"))
    assert counts(result) == {"records": 1, "revised": 1}
    assert fields(started, "tasks/current/a-a.md")["depends_on"] == ["tasks/done/b-b.md"]
    assert errors(started) == []


def test_a_bad_record_fails_alone(started):
    secret = issue("s", notes="ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0iL3oR6")
    deep = issue("d", x=json.loads("[" * 60 + "]" * 60))
    rows = issue("a"), [], {"id": "b"}, secret, issue("a"), issue("\ud800"), deep
    result = bring(started, "beads", *rows, issue("t", status="tombstone"))
    assert counts(result) == {"records": 8, "created": 1, "failed": 6, "skipped": 1}
    failed = sorted(bad["origin"] for bad in result.json["failed"])
    assert (result.code, failed) == (1, [f"export.jsonl:{line}" for line in range(2, 8)])


@pytest.mark.parametrize("name", ["beads", "devctx"])
def test_values_of_any_type_make_sound_pages(started, name):
    keys = """title status priority assignee labels comments dependencies created_at closed_at
        description issue_type defer_until content memory_type topic_key tags files parent"""
    odd = [None, 7.5, True, "2026-13-45", [{"a": []}], {"a": "gone.md"}, "```", "[a](b)", "Index"]
    pairs = [(key, value) for key in keys.split() for value in odd]
    rows = [{"id": n, "title": "T", "content": "C", k: v} for n, (k, v) in enumerate(pairs)]
    expected = {"records": len(rows), "created": len(rows) - 1, "failed": 1}
    assert (counts(bring(started, name, *rows)), errors(started)) == (expected, [])


def test_memories_are_routed_by_key(started):
    keys = {"shop/decision/db": "Use Postgres", "shop/trouble/dns": "No DNS", "loose": "Ask first"}
    rows = ({"_type": "memory", "key": key, "value": value} for key, value in keys.items())
    assert bring(started, "beads", *rows).json["notes"] == []
    pages = {
        path.split("/")[1]: text for path, text in started.snapshot().items() if b"beads:" in text
    }
    topics = {folder: read_frontmatter(t.decode()).data["topic"] for folder, t in pages.items()}
    assert topics == {"decisions": "db", "troubleshooting": "dns", "docs": "loose"}
    assert errors(started) == []


def test_devctx_scopes(started, tmp_path, monkeypatch):
    monkeypatch.setenv("MEM_GLOBAL_KB", str(tmp_path / "global"))
    result = bring(
        started,
        "devctx",
        {"content": "Here", "tags": "a, b", "created_at": "1767225600", "embedding": {"dim": 1}},
        {"content": "Everywhere", "scope": "shared"},
        {"content": "Ours", "scope": "group"},
        {"content": "Gone", "deleted_at": "1767225600"},
    )
    assert counts(result) == {"records": 4, "created": 2, "failed": 1, "skipped": 1}
    assert "no group knowledge base is configured" in result.json["failed"][0]["reason"]
    assert "Embeddings are dropped" in result.err
    found = fields(started, "docs/here.md")
    assert (found["tags"], found["date"], "embedding" in found) == (["a", "b"], "2026-01-01", False)
    assert (tmp_path / "global/docs/everywhere.md").is_file()


def test_a_file_keeps_its_frontmatter_and_its_links(started, tmp_path):
    text = "---\nowner: ops # on call\nsource: wiki\n---\n# A\n\nSee [B](b.md).\n"
    records = [
        Record("a.md", "x:a", "docs/a.md", text, {"tags": ["t"]}, file=tmp_path / "a.md"),
        Record("b.md", "x:b", "references/b.md", "# B\n", file=tmp_path / "b.md"),
    ]
    change(
        KnowledgeBase.open(started.root / "MEM"), lambda d: plan(d, records, tmp_path).created[0]
    )
    page = started.read("MEM/docs/a.md")
    assert "owner: ops # on call\n" in page
    assert "[B](../references/b.md)" in page
    found = fields(started, "docs/a.md")
    assert (found["source"], found["earlier_source"], found["tags"]) == ("x:a", "wiki", ["t"])


def test_a_kept_value_that_looks_like_a_link_stays_text(started):
    bring(started, "beads", issue("odd", extra="x\n[a](b) and [[c]]"))
    assert errors(started) == []


def test_a_priority_as_a_spreadsheet_writes_it(started):
    typed = {"a": 1.0, "b": "3.00", "c": "0,0", "d": "04"}
    bring(started, "beads", *(issue(name, priority=value) for name, value in typed.items()))
    found = [fields(started, f"tasks/current/{name}-{name}.md")["priority"] for name in typed]
    assert found == [1, 3, 0, 4]


def test_keywords_switches_and_ids_as_a_spreadsheet_writes_them(started):
    rows = [
        issue("free", pinned="FALSE"),
        issue("gate", issue_type="Gate"),
        issue("first", id=1.0),
        issue("second", ("Blocks", 1)),
    ]
    bring(started, "beads", *rows)
    assert ready(started) == ["first", "free"]


def test_a_json_array_is_named_as_such(started):
    started.write({"all.json": json.dumps([issue("a")], indent=2)})
    result = started.mem("import", "beads", "all.json")
    assert result.code != 0 and "is one JSON array" in result.err
