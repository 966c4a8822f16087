"""Pages written by hand, from the MEM specification or from another tool's template."""

import pytest
from samples import kb

AREA = "--ignore=missing-core-file"
FIELDS = ("Exact error/symptom", "Context", "Known/suspected cause", "Solution", "Related files")


def status(repo, text):
    repo.write(kb({"docs/a.md": f"# A\n\n{text}\n"}))
    return repo.mem("show", "a", "--json").json["status"]


@pytest.mark.parametrize(
    "text",
    [
        "> **Status:** ✅ Done (2026-01-05)",
        "**Status** Done",
        "Status — Done",
        "Created: 2026-01-05 · Status: Done",
        "| Field | Value |\n|---|---|\n| Status | Done |",
    ],
)
def test_a_status_in_each_style(repo, text):
    assert status(repo, text) == "Completed"


@pytest.mark.parametrize(
    "text",
    [
        "| Column | Type | Notes |\n|---|---|---|\n| status | integer | an enum |",
        "| Column | Default |\n|---|---|\n| status | pending |",
        "- id: bigint\n- status: varchar(20)",
    ],
)
def test_a_column_is_no_status(repo, text):
    assert status(repo, text) == ""


@pytest.mark.parametrize("style", ["## {}\n\nx", "- {}: x", "**{}**\n\nx", "**{}.** x", "{} — x"])
def test_troubleshooting_fields_in_each_style(repo, style):
    text = "# Disk full\n\nStatus: Resolved\n\n" + "\n\n".join(map(style.format, FIELDS))
    assert repo.write(kb({"troubleshooting/done/disk.md": text})).lint(AREA) == []


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("Status: Resolved (one occurrence; recurring runbook)", []),
        ("Status: Resolved\n\nThis keeps coming back.", []),
        ("Status: Resolved\n\nIt is not recurring.", ["closed-in-current"]),
    ],
)
def test_a_runbook_for_a_recurring_fault_stays(repo, words, expected):
    text = f"# Disk full\n\n{words}\n\n" + "".join(f"- {field}: x\n" for field in FIELDS)
    index = "## Recurring\n\n- [Disk](current/disk.md)\n"
    repo.write(kb({"troubleshooting/current/disk.md": text, "troubleshooting/index.md": index}))
    assert [finding["rule"] for finding in repo.findings()] == expected


def test_a_backlog_is_no_task_and_any_accurate_status_will_do(repo):
    pages = {
        "tasks/index.md": "- [[backlog]]\n- [[login]]\n- [[sso]]\n- [[fax]]\n",
        "tasks/current/backlog.md": "# Backlog\n\n- Add search\n",
        "tasks/current/login.md": "# Login\n\nStatus: Awaiting design\n",
        "tasks/done/sso.md": "# SSO\n\nStatus: Handed over\n",
        "tasks/done/fax.md": "# Fax\n\nStatus: Superseded\n",
    }
    assert repo.write(kb(pages)).lint() == []
    assert [task["title"] for task in repo.mem("task", "list", "--json").json["tasks"]] == ["Login"]


def test_an_earlier_specification_archives_finished_work(repo):
    pages = {"archive/index.md": "- [t](tasks/t.md)\n", "archive/tasks/t.md": "Status: Completed\n"}
    repo.write(kb(pages) | {"MEM/MEM.md": "```yaml\nauto_archive_completed_items: true\n```\n"})
    assert repo.lint() == []


@pytest.mark.parametrize(
    ("entry", "expected"),
    [
        ("- [Ship](ship/index.md): deploys", "active"),
        ("| Extension | Status |\n|---|---|\n| `ship` | Disabled |", "disabled"),
        ("## ship\n\nStatus: Enabled", "active"),
        ("### Ship it\n\n- Path: `ship/index.md`", "active"),
        ("## Inactive\n\n- **ship**: deploys", "disabled"),
    ],
)
def test_an_extensions_entry_in_each_style(repo, entry, expected):
    files = {"EXT.md": f"# Extensions\n\n{entry}\n", "ship/index.md": "# Ship\n"}
    repo.write(kb({}) | {f"MEM/extensions/{name}": text for name, text in files.items()})
    assert repo.lint() == []
    [extension] = repo.mem("status", "--json").json["extensions"]
    assert extension["state"] == expected


def sections(*names):
    return "".join(f"\n## {name}\n\nx\n" for name in names)


MADR = sections("Context and Problem Statement", "Considered Options", "Decision Outcome")
RECORDS = {
    "0001-nygard.md": "# 1. A\n\n## Status\n\nAccepted\n"
    + sections("Context", "Decision", "Consequences"),
    "0002-madr-2.md": "# B\n\n* Status: accepted\n* Deciders: all\n* Date: 2026-01-05\n" + MADR,
    "0003-madr-4.md": "---\nstatus: accepted\ndecision-makers: all\nconsulted:\n---\n# C\n" + MADR,
    "0004-madr-minimal.md": "# D\n" + MADR,
    "20260105-log4brains.md": "# E\n\n- Status: draft\n- Tags: web, api\n" + MADR,
    "0005-y.md": "# F\n\nIn the context of orders, facing delays, we decided for push, to be quick.\n",
    "adr-template-bare-minimal.md": '---\ndate: {YYYY-MM-DD}\nstatus: "{a | b}"\n---\n# {title}\n',
    "template.md": "# [title]\n\n- Status: [draft | superseded by [xxx](yyyymmdd-xxx.md)]\n",
}


@pytest.mark.parametrize("index", ["MEM.index.md", "README.md"])
def test_the_usual_decision_templates_pass(repo, index):
    pages = {f"decisions/{name}": text for name, text in RECORDS.items()}
    entries = "".join(f"- [x]({name})\n" for name in pages)
    repo.write({f"docs/{name}": text for name, text in (pages | {index: entries}).items()})
    assert repo.lint("--kb", "docs") == []


def test_outside_the_layout_a_convention_is_no_error(repo):
    pages = {
        "adr/0001-a.md": "# A\n\nStatus: Superseded\n" + sections("Context"),
        "solutions/b.md": "# B\n\nStatus: Resolved\n" + sections("Symptom", "Cause"),
        "tasks/c.md": "---\nstatus: To Do\nassignee: @kim\n---\n",
        "tasks/d.md": "---\nstatus: To Do\npriority: [1]\n---\n",
    }
    repo.write({f"docs/{name}": text for name, text in pages.items()})
    assert [(f["rule"], f["severity"]) for f in repo.findings("--kb", "docs", AREA)] == [
        ("missing-section", "warning"),
        ("superseded-without-successor", "warning"),
        ("missing-section", "warning"),
        ("invalid-frontmatter", "warning"),
        ("schema", "warning"),
    ]
