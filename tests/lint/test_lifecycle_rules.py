import pytest
from samples import DECISION, RUNBOOK, kb


def tasks(index, config=None, **statuses):
    """Tasks named `current_a` and so on, reachable whatever the area's index says."""
    pages = {f"tasks/{n.replace('_', '/')}.md": f"Status: {s}\n" for n, s in statuses.items()}
    return kb({"tasks/index.md": index, **pages}, config)


@pytest.mark.parametrize(
    ("index", "statuses", "expected"),
    [
        ("## Open\n- [a](current/a.md)", {"current_a": "Blocked"}, []),
        ("## Done\n- [a](done/a.md)", {"done_a": "Won't fix"}, []),
        ("- [[a]]", {"current_a": "Open"}, []),
        ("## Open\n- [a](current/a.md), after [b](done/b.md)\n## Done\n- `done/b.md`", {"current_a": "Open", "done_b": "Done"}, []),
        ("## Open\n", {"current_a": "Open"}, ["current/a.md:1:1 index-mismatch"]),
        ("## Completed\n- [a](current/a.md)", {"current_a": "Open"}, ["current/a.md:1:9 index-mismatch"]),
        ("## Blocked\n- [a](current/a.md)", {"current_a": "Active"}, ["current/a.md:1:9 index-mismatch"]),
        ("## Open\n- [a](current/a.md)", {"current_a": "Done"}, ["current/a.md:1:9 closed-in-current"]),
        ("## Done\n- [a](done/a.md)", {"done_a": "WIP"}, ["done/a.md:1:9 open-in-done"]),
    ],
)  # fmt: skip
def test_status_folder_and_index_must_agree(repo, index, statuses, expected):
    assert repo.write(tasks(index, **statuses)).lint() == [f"MEM/tasks/{e}" for e in expected]


def test_an_unlisted_task_is_one_finding(repo):
    repo.write(tasks("# Tasks\n") | {"MEM/tasks/current/a.md": "Status: Open\n"})
    [finding] = repo.findings()
    assert (
        finding["message"] == "not reachable from MEM/MEM.index.md; link it from MEM/tasks/index.md"
    )


def test_closed_tasks_may_stay_if_the_config_says_so(repo):
    repo.write(tasks("- [[a]]", "move_completed_tasks_to_done: false", current_a="Done"))
    assert repo.lint() == []


def test_a_recurring_runbook_stays_but_its_area_needs_an_index(repo):
    repo.write(kb({"troubleshooting/current/a.md": RUNBOOK.replace("Open", "Recurring")}))
    assert repo.lint() == ["MEM/troubleshooting/index.md:1:1 missing-core-file"]


def decisions(old, new="Status: Accepted"):
    texts = {"0001-old.md": old, "0002-new.md": new}
    pages = {
        f"decisions/{name}": head + "\n" + DECISION.partition("Accepted")[2]
        for name, head in texts.items()
    }
    return kb(pages)


@pytest.mark.parametrize(
    "old",
    [
        "# Polling\n\n- Status: superseded by [new](0002-new.md)",
        "## Status\n\nSuperseded\n\nSee [[0002-new]].",
        "Status: Superseded by ADR-2",
        "Status: Superseded\n\nThis was replaced by [the new one](0002-new.md).",
        "---\nstatus: superseded\nsuperseded_by: decisions/0002-new.md\n---",
        "---\nstatus: superseded\nSuperseded-By: [[0002-new]]\n---",
    ],
)
def test_forward_links(repo, old):
    from mem.kb.knowledge_base import KnowledgeBase

    assert repo.write(decisions(old)).lint() == []
    base = KnowledgeBase.open(repo.root / "MEM")
    page = base.pages["MEM/decisions/0001-old.md"]
    assert base.links.related(page, "superseded_by") == ["MEM/decisions/0002-new.md"]


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("Status: Superseded", "Status: Accepted", "does not say by what"),
        ("Status: Superseded by [x](gone.md)", "Status: Accepted", "gone.md does not exist"),
        ("Status: Superseded by ADR-2", "Status: Superseded by ADR-1", "in a circle"),
    ],
)
def test_a_superseded_page_that_leads_nowhere_is_one_error(repo, old, new, words):
    [finding] = repo.write(decisions(old, new)).findings()
    assert (finding["path"], finding["severity"]) == ("MEM/decisions/0001-old.md", "error")
    assert words in finding["message"]


def test_a_link_that_only_the_successor_gives_is_a_warning(repo):
    [finding] = repo.write(decisions("Status: Superseded", "Supersedes: [[0001-old]]")).findings()
    assert (finding["path"], finding["severity"]) == ("MEM/decisions/0001-old.md", "warning")
    assert "0002-new.md says that it supersedes" in finding["message"]


def test_the_archive_holds_obsolete_pages_and_lists_them(repo):
    pages = {
        "archive/index.md": "- [a](docs/a.md): gone\n- [t](tasks/t.md)\n",
        "archive/docs/a.md": "A",
        "archive/docs/b.md": "B",
        "archive/tasks/t.md": "Status: Completed\n",
    }
    assert repo.write(kb(pages)).lint() == [
        "MEM/archive/docs/b.md:1:1 misplaced-archive",
        "MEM/archive/tasks/t.md:1:9 misplaced-archive",
    ]


def test_oversized_index(repo):
    repo.write(kb({}, "lint:\n  index_tokens: 100") | {"MEM/MEM.index.md": "word " * 81})
    assert repo.lint() == ["MEM/MEM.index.md:1:1 oversized-index"]
    assert repo.write({"MEM/MEM.index.md": "word " * 80}).lint() == []
