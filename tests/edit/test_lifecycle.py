"""`mem close`, `supersede`, `archive` and `task`."""

import pytest
from samples import DECISION, RUNBOOK, kb

DAY = "--today=2026-03-02"
INDEX = "# Tasks\n\n## Open\n\n- [Pay](current/a.md) — my words\n- [[b]]\n\n## Completed\n"


def with_task(repo, text):
    pages = {"tasks/index.md": INDEX, "tasks/current/b.md": "Status: Open\n\nAfter [a](a.md#t).\n"}
    repo.commit(kb(pages) | {"MEM/tasks/current/a.md": text.encode()})
    return repo


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("---\nstatus: open # x\nz: 1\n---\n# T\n", "---\nstatus: completed # x\nz: 1\nclosed: 2026-03-02\n---\n# T\n"),
        ("\ufeff# T\r\n\r\n**Status:** Open\r\n\r\nText\r\n", "\ufeff# T\r\n\r\n**Status:** Completed\r\n\r\n**Closed:** 2026-03-02\r\n\r\nText\r\n"),
        ("# T\n\n- Status: Open (kim)\n- Size: S\n", "# T\n\n- Status: Completed (kim)\n- Closed: 2026-03-02\n- Size: S\n"),
        ("# T\n\n| K | V |\n|---|---|\n| Status | OPEN |\n", "# T\n\n| K | V |\n|---|---|\n| Status | COMPLETED |\n| Closed | 2026-03-02 |\n"),
        ("# T\n\n## Status\n\nOpen\n\n## Goal\n", "# T\n\n## Status\n\nCompleted\n\nClosed: 2026-03-02\n\n## Goal\n"),
    ],
)  # fmt: skip
def test_close_keeps_the_pages_style_and_reopen_undoes_it(repo, before, after):
    assert with_task(repo, before).write_with("close", "a", DAY) == "MEM/tasks/done/a.md"
    assert repo.read("MEM/tasks/done/a.md") == after
    assert repo.read("MEM/tasks/index.md") == (
        "# Tasks\n\n## Open\n\n- [[b]]\n\n## Completed\n\n- [Pay](done/a.md) — my words\n"
    )
    assert "[a](../done/a.md#t)" in repo.read("MEM/tasks/current/b.md")
    assert repo.lint() == []
    assert repo.mem("close", "a", "--json").json["action"] == "unchanged"
    repo.write_with("close", "a", "--reopen")
    assert repo.git("diff", "--name-only") == "MEM/tasks/index.md"


def test_broken_frontmatter_is_never_given_a_second_block(repo):
    with_task(repo, "---\nstatus: open\ntags: [a, b\n---\n# T\n")
    assert repo.refusal("close", "a") == "invalid-frontmatter"


def runbook(repo, status):
    page = {"troubleshooting/current/q.md": RUNBOOK.replace("Open", status)}
    return repo.write(kb({"troubleshooting/index.md": "# T\n\n- [[q]]\n"} | page))


def test_resolving_needs_a_solution(repo):
    assert runbook(repo, "Open").refusal("close", "q", "--reason=It went away") == "no-solution"
    path = repo.write_with("close", "q", "--solution=Restart the worker.")
    assert "## Solution\n\nRestart the worker.\n\n## Related" in repo.read(path)
    assert (path, repo.lint()) == ("MEM/troubleshooting/done/q.md", [])


def test_a_recurring_runbook_stays_and_gains_a_resolution(repo):
    runbook(repo, "Recurring").write_with("close", "q", "--reason=Restarted.", DAY)
    path = repo.write_with("close", "q", "--reason=Drained.", "--today=2026-04-01")
    assert path == "MEM/troubleshooting/current/q.md"
    assert repo.read(path).endswith(
        "## Resolutions\n\n- 2026-03-02: Restarted.\n- 2026-04-01: Drained.\n"
    )


def test_supersede_links_both_ways_in_each_pages_style(repo):
    new = "---\nstatus: accepted\n---\n" + DECISION.replace("Status: Accepted\n\n", "")
    repo.write(kb({"decisions/1-old.md": DECISION, "decisions/2-new.md": new}))
    repo.write_with("supersede", "1-old", "2-new")
    assert "Status: Superseded\n\nSuperseded by: [Use Postgres](2-new.md)\n" in repo.read(
        "MEM/decisions/1-old.md"
    )
    assert repo.read("MEM/decisions/2-new.md").startswith(
        "---\nstatus: accepted\nsupersedes: 1-old\n---\n"
    )
    assert repo.lint() == []
    assert repo.mem("supersede", "1-old", "2-new", "--json").json["action"] == "unchanged"
    assert repo.refusal("supersede", "2-new", "1-old") == "cycle"


def test_archive(started):
    path = started.write_with("archive", "coding-style", "--reason=The formatter decides.", DAY)
    assert path == "MEM/archive/conventions/coding-style.md"
    assert started.read("MEM/archive/index.md") == (
        "# Archive\n\n## Conventions\n\n"
        "- [Coding style](conventions/coding-style.md): archived on 2026-03-02. The formatter decides.\n"
    )
    assert "coding-style" not in started.read("MEM/MEM.index.md")
    assert started.lint() == []
    started.write_with("new", "task", "Finished", "--status=Done")
    assert started.refusal("archive", "finished", "--reason=Old") == "finished"


@pytest.fixture
def board(started):
    for arguments in (
        ["Epic", "--priority=3"],
        ["Provider", "--priority=1", "--parent=epic"],
        ["Cards", "--priority=0", "--depends-on=provider"],
        ["Artwork", "--parent=cards"],
    ):
        started.write_with("new", "task", *arguments, DAY)
    return started


def ready(project):
    return [task["title"] for task in project.mem("task", "ready", "--json").json["tasks"]]


def test_an_open_parent_does_not_block_but_a_blocked_one_does(board):
    assert ready(board) == ["Provider", "Epic"]
    board.write_with("close", "provider")
    assert ready(board) == ["Cards", "Artwork", "Epic"]
    board.write_with("task", "dep", "cards", "epic")
    assert "waits for MEM/tasks/current/2026-03-02-epic.md" in board.mem("task", "list").out
    board.write_with("task", "dep", "cards", "epic", "--remove")
    assert (ready(board), board.lint()) == (["Cards", "Artwork", "Epic"], [])


def test_claim_and_comment(board):
    path = board.write_with("task", "claim", "--assignee=kim")
    assert board.refusal("task", "claim", "provider", "--assignee=kim") == "claimed"
    assert board.refusal("task", "claim", "cards") == "blocked"
    board.write_with("task", "comment", "provider", "Two offers.", DAY)
    assert "status: In progress\n" in board.read(path) and "assignee: kim\n" in board.read(path)
    assert board.read(path).endswith("## Comments\n\n- 2026-03-02, Test: Two offers.\n")
    assert "\n## In progress\n\n- [Provider]" in board.read("MEM/tasks/index.md")
    board.write_with("close", "provider")
    assert "In progress" not in board.read("MEM/tasks/index.md")


def test_cycles_and_unknown_dependencies(board):
    assert board.refusal("task", "dep", "provider", "cards") == "cycle"
    path = "MEM/tasks/current/2026-03-02-provider.md"
    board.write(
        {path: board.read(path).replace("priority: 1", "depends_on: [2026-03-02-cards, nope]")}
    )
    assert [f["rule"] for f in board.findings()] == ["dependency-cycle", "unknown-dependency"]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_reopening_keeps_the_line_end_before_a_removed_field(started, newline):
    path = "MEM/tasks/current/wrap.md"
    page = "# Wrap\n\n- Status: {}\n\nWrap gifts.\n".replace("\n", newline)
    started.write({path: page.format(f"Completed{newline}- Closed: 2026-01-02").encode()})
    assert started.mem("close", "wrap", "--reopen").code == 0
    assert (started.root / path).read_bytes() == page.format("Open").encode()
