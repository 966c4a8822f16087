"""`mem import` of the formats that are folders of Markdown."""

import pytest
from conftest import Project

BODY = "\n## Context\n\nOrders arrive late.\n\n## Decision\n\nChange the feed.\n"
ISSUE = """---
topic: port-in-use
queries: ["EADDRINUSE :::3000"]
---
# Symptom
The server stops.
# Exact error
It cannot listen.
# Root cause
An old process. See [ports](../../concepts/logs/ports.md).
# Fix steps
End it.
"""
LEARNINGS = "# Helm\n\n## Charts\n\n3. **Pin charts.**\n\n## CI\n\n7. See [learnings-helm.md#3].\n"
LOG = """# Log

```
## [2026-01-01] sample
```

## [2026-05-24] docs | first

## [2026-05-25] docs | second

## [2026-05-24] bugfix | third
"""


@pytest.fixture
def source(tmp_path):
    return Project(tmp_path / "source")


def bring(project, name, source):
    """Import, check what holds for every import, and return the counts."""
    original = source.snapshot()
    result = project.mem("import", name, source.root, "--json")
    assert result.code == 0, result.out
    assert [f for f in project.findings() if f["severity"] == "error"] == []
    first = project.snapshot()
    assert project.mem("import", name, source.root).code == 0
    assert (project.snapshot(), source.snapshot()) == (first, original)
    return {key: count for key, count in result.json["counts"].items() if count}


def found(project, query):
    return project.mem("search", query, "--json").json["hits"][0]["path"]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (
            "# 1. Poll\n\n## Status\n\nSuperceded by [2. Push](0002-push.md)\n",
            "# 2. Push\n\n## Status\n\nAccepted\n\nSupercedes [1. Poll](0001-poll.md)\n",
        ),
        (
            "# 1. Poll\n\n## Status\n\nAccepted\n\nSuperseded by [2. Push](0002-push.md)\n",
            "# 2. Push\n\n## Status\n\nAccepted\n",
        ),
        ("---\nstatus: superseded by ADR-0002\n---\n# Poll\n", "---\nstatus: accepted\n---\n# P\n"),
        (
            "# Poll\n\n- Status: superseded\n",
            "# Push\n\n- Status: accepted\n\n## Links\n\n- Supersedes [poll](0001-poll.md)\n",
        ),
    ],
)
def test_supersession_in_each_style(started, source, old, new):
    source.write({"0001-poll.md": old + BODY, "0002-push.md": new + BODY})
    source.write({"README.md": "# Decisions\n", "template.md": "# Title\n"})
    assert bring(started, "adr", source) == {"records": 4, "created": 2, "skipped": 2}
    poll, push = (started.read(f"MEM/decisions/{n}.md") for n in ("0001-poll", "0002-push"))
    assert "superseded_by: [decisions/0002-push.md]" in poll
    assert "supersedes: [decisions/0001-poll.md]" in push
    assert poll.endswith(old.split("---\n")[-1] + BODY)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_windows_files(started, source, encoding):
    text = "# Café\n\n- Status: accepted\n" + BODY
    source.write({"0001-cafe.md": text.replace("\n", "\r\n").encode(encoding)})
    assert bring(started, "adr", source) == {"records": 1, "created": 1}
    assert started.read("MEM/decisions/0001-cafe.md").partition("\n---\n")[2].lstrip() == text


def test_images_come_along_and_other_links_become_text(started, source):
    links = "\n![plan](plan.png), [script](run.sh) and [again][run].\n\n[run]: run.sh\n"
    source.write({"0001-a.md": "# A\n\n- Status: accepted\n" + BODY + links})
    source.write({"plan.png": b"picture", "run.sh": "true\n"})
    bring(started, "adr", source)
    [image] = (started.root / "MEM/assets").iterdir()
    expected = f"![plan](../assets/{image.name}), [script]\\(run.sh)"
    assert expected in started.read("MEM/decisions/0001-a.md")


def test_learnings_and_their_log(started, source):
    index = "| Path | Keywords |\n|---|---|\n| [h](learnings-helm.md) | yamlfmt, values |\n"
    source.write({"learnings-helm.md": LEARNINGS, "index.md": index, "log.md": LOG})
    ours = "# 2026-05-25\n\n- Ours.\n"
    started.commit({"MEM/logs/2026-05-25.md": ours})
    assert bring(started, "learnings", source) == {"records": 4, "created": 3, "skipped": 1}
    assert started.read("MEM/references/learnings-helm.md").endswith(LEARNINGS)
    assert found(started, "yamlfmt") == "MEM/references/learnings-helm.md"
    assert started.read("MEM/logs/2026-05-24.md").endswith(
        "## [2026-05-24] docs | first\n\n## [2026-05-24] bugfix | third\n"
    )
    assert started.read("MEM/logs/2026-05-25.md") == ours
    assert found(started, "second").startswith("MEM/logs/2026-05-25-")


def test_a_brain(started, source):
    source.write(
        {
            "issues/node/port.md": ISSUE,
            "issues/node/vague.md": "---\ntopic: vague\n---\nIt hangs.\n",
            "concepts/logs/ports.md": "---\ntopic: ports\n---\nOne each. See [[port]].\n",
            "patterns/js/retry.md": "---\ntopic: retry\n---\nBack off.\n",
            "toolbox/cli/jq.md": "---\ntopic: jq\n---\nFilters JSON.\n",
            "memory/2026-03-02.md": "Freed the socket.\n",
        }
    )
    assert bring(started, "kep", source) == {"records": 6, "created": 6}
    assert found(started, "EADDRINUSE :::3000") == "MEM/troubleshooting/done/node-port.md"
    assert found(started, "hangs") == "MEM/troubleshooting/current/node-vague.md"
    assert found(started, "retry") == "MEM/conventions/js-retry.md"
    assert found(started, "jq") == "MEM/references/cli-jq.md"
    assert found(started, "socket") == "MEM/logs/2026-03-02.md"
    issue = started.read("MEM/troubleshooting/done/node-port.md")
    assert "title: port-in-use\n" in issue
    assert "[ports](../../architecture/logs-ports.md)" in issue


def test_learnings_never_take_another_name(started, source):
    started.write_with("remember", "Mine.", "--kind=learning", "--topic=helm")
    source.write({"learnings-helm.md": "# Helm\n\n1. Theirs.\n"})
    result = started.mem("import", "learnings", source.root)
    assert (result.code, "citations need that name" in result.out) == (1, True)
    assert "Theirs" not in started.read("MEM/references/learnings-helm.md")
