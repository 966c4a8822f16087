"""`mem import zharwing`."""

import json

import pytest
from conftest import Project

POLICY = {"defaultVisibility": "ai-eligible", "neverSendPatterns": ["**/vault/**", "*.hush.md"]}
RULES = [{"match": "services/*/**", "node_type": "service", "topic": "Back end"}, 7]
PROPOSAL = {
    "id": "p1",
    "status": "pending",
    "created": "2026-03-04T09:00:00.000Z",
    "reason": "Record the retry limit",
    "proposedPatch": "Webhooks retry thrice.\n```sh\nmake retry\n```",
    "targetDocument": "gotchas.md",
    "visibility": "ai-eligible",
}
SESSION = """---
id: {id}
task_title: Fix: {title}
status: closed
started: 2026-03-02T09:00:00.000Z
updated: 2026-03-03T10:00:00.000Z
summary: Found the race
workstream_ids:
  - ws1
next_steps:
  - Note: see: README.md
{more}---
# Fix: {title}

## Checkpoint - 2026-03-02T09:30:00.000Z

Looked around.
"""


def document(title, more="", body="Text about otters."):
    return f"---\ntitle: {title}\n{more}---\n# {title}\n\n{body}\n"


@pytest.fixture
def store(tmp_path):
    decision = "## Context\n\nOtters.\n\n## Decision\n\nQueue.\n\n## Consequences\n\nLag."
    gotcha = "\n\n".join(
        f"## {s}\n\nOtters." for s in ("Symptom", "Context", "Cause", "Related files")
    )
    return Project(tmp_path / "store").write(
        {
            "project.json": json.dumps(
                {"id": "shop", "privacyPolicy": POLICY, "graphRules": RULES}
            ),
            "decisions.md": document("Decisions", "type: decision-record\nstatus: active\n"),
            "gotchas.md": document("Gotchas", body="Otters: [queue](docs/decisions/queue.md)."),
            "docs/decisions/queue.md": document("Use: a queue", "status: accepted\n", decision),
            "docs/notes/hang.md": document("Hang", "type: gotcha\n", gotcha),
            "docs/imported/wiki/services/billing/README.md": document(
                "Billing", "confidence: high\nimport_source_path: /w/services/billing/README.md\n"
            ),
            "docs/notes/walrus.md": document("Walrus one", "visibility: private\n"),
            "docs/notes/typo.md": document("Walrus two", "visibility: AI-Eligible\n"),
            "docs/notes/list.md": document("Walrus three", "visibility: []\n"),
            "docs/vault/plan.md": document("Walrus four", "visibility: ai-pinned\n"),
            "docs/notes/a.hush.md": document("Walrus five"),
            "workstreams/checkout.md": "---\nid: ws1\nname: Checkout\nstatus: paused\n---\nOtters.\n",
            "sessions/2026/03/session-01-01-20__a.md": SESSION.format(
                id="s1", title="walrus", more=""
            ),
            "sessions/2026/03/session-01-01-20__b.md": SESSION.format(
                id="s2", title="login", more="visibility: ai-eligible\n"
            ),
            "inbox/proposed-updates/p1.json": json.dumps(PROPOSAL),
            "inbox/proposed-updates/p2.json": json.dumps(PROPOSAL | {"status": "rejected"}),
            "generated/bundle.md": "# Derived\n",
        }
    )


def run(project, store):
    return project.mem("import", "zharwing", store.root, "--json")


def counts(result):
    return {name: count for name, count in result.json["counts"].items() if count}


def found(project, query):
    return sorted({hit["path"] for hit in project.mem("search", query, "--json").json["hits"]})


def test_every_record_arrives_and_a_second_import_changes_nothing(started, store):
    assert counts(run(started, store)) == {"records": 15, "created": 14, "skipped": 1}
    assert [f for f in started.findings() if f["severity"] == "error"] == []
    assert found(started, "otters") == [
        "MEM/decisions/queue.md",
        "MEM/docs/decisions.md",
        "MEM/docs/gotchas.md",
        "MEM/docs/imported-readme-page.md",
        "MEM/plans/workstreams/checkout.md",
        "MEM/troubleshooting/current/hang.md",
    ]
    assert "(../decisions/queue.md)" in started.read("MEM/docs/gotchas.md")
    billing = started.read("MEM/docs/imported-readme-page.md")
    assert "tags: [billing, back-end]" in billing
    assert "confidence: high" in billing
    before = started.snapshot()
    assert counts(run(started, store)) == {"records": 15, "unchanged": 14, "skipped": 1}
    assert started.snapshot() == before


def test_withheld_titles_are_in_no_search_index_or_file_name(started, store):
    run(started, store)
    files = started.snapshot()
    holding = [name for name, data in files.items() if b"walrus" in data.lower()]
    assert len(holding) == 6
    assert [name for name in holding if "index" in name or "walrus" in name] == []
    assert found(started, "walrus") == []


@pytest.mark.parametrize("default", ["human-only", "public", None, ["ai-eligible"]])
def test_unlabelled_pages_take_the_default(started, store, default):
    store.write({"project.json": json.dumps({"privacyPolicy": {"defaultVisibility": default}})})
    assert run(started, store).code == 0
    assert len(found(started, "otters")) == 1  # the pinned one, which no pattern covers now


@pytest.mark.parametrize("key", ["neverSendPatterns", "ignorePatterns"])
def test_a_pattern_may_name_folders_above_the_project(started, store, key):
    store.write({"project.json": json.dumps({"privacyPolicy": {key: ["**/store/**"]}})})
    assert counts(run(started, store))["created"] == 14
    assert found(started, "otters") == []


def test_a_session_that_may_be_served_is_listed(started, store):
    run(started, store)
    (session,) = started.mem("session", "list", "--json").json["sessions"]
    expected = {
        "goal": "Fix: login",
        "status": "closed",
        "workstream": "checkout",
        "started": "2026-03-02T09:00:00.000Z",
        "summary": "Found the race",
        "next_steps": ["Note: see: README.md"],
    }
    assert {key: session[key] for key in expected} == expected


@pytest.mark.parametrize(("verb", "pages"), [("accept", 1), ("reject", 0)])
def test_a_pending_proposal_can_be_settled(started, store, verb, pages):
    run(started, store)
    (proposal,) = started.mem("inbox", "list", "--json").json["proposals"]
    assert "+Webhooks retry thrice." in started.mem("inbox", "show", proposal["id"]).out
    assert found(started, "thrice") == []
    started.write_with("inbox", verb, proposal["id"])
    assert started.mem("inbox", "list", "--json").json["proposals"] == []
    assert len(found(started, "thrice")) == pages


@pytest.mark.parametrize(
    ("name", "text", "created"),
    [
        ("project.json", "{", 0),
        ("project.json", '{"privacyPolicy": {"neverSendPatterns": "docs/**"}}', 0),
        ("inbox/proposed-updates/x.json", "[]", 14),
        ("inbox/proposed-updates/x.json", '{"status": {}}', 14),
        ("inbox/proposed-updates/x.json", '{"status": "pending", "proposedPatch": 1}', 14),
        ("inbox/proposed-updates/x.json", r'{"status": "pending", "proposedPatch": "\ud800"}', 14),
        ("docs/x.md", "---\nid: [a, b]\n---\n", 14),
        ("docs/x.md", "---\nvisibility: private\n\nNever closed.\n", 14),
    ],
)
def test_bad_input_is_named(started, store, name, text, created):
    result = run(started, store.write({name: text}))
    assert (result.code, result.json["counts"]["created"]) == (1, created)
    assert [bad["origin"].partition(":")[0] for bad in result.json["failed"]] == [name]
