"""What is worked out from pages, or kept from an earlier run, tells no more than they do."""

import json

import pytest
from samples import kb

from mem.audience.view import View
from mem.kb.knowledge_base import KnowledgeBase

PRIVATE = "---\nvisibility: private\n---\n# Plan\n"
CODE = "def zebra_rate():\n    return 1\n"


def task(*fields):
    return "\n".join(["---", "status: Open", *fields, "---", "# Task", ""])


def hits(project, *arguments):
    return [hit["path"] for hit in project.mem("search", *arguments, "--json").json["hits"]]


def test_a_symbol_in_a_line_that_is_cut_does_not_find_its_page(repo):
    pages = {"pay.md": PRIVATE, "a.md": "# A\n\n- [[pay]]: it calls `zebra_rate()`\n"}
    repo.commit(kb(pages) | {"src/rates.py": CODE})
    assert hits(repo, "--symbol", "zebra_rate", "--all") == ["MEM/a.md"]
    assert hits(repo, "--symbol", "zebra_rate") == []


@pytest.mark.parametrize(
    ("opening", "config", "is_shown"),
    [
        ("It", None, True),
        ("- [[pay]]", None, False),
        ("It", "memory:\n  withhold: ../src/rates.py", False),
    ],
)
def test_a_review_shows_no_change_in_code_that_is_hidden(repo, opening, config, is_shown):
    pages = {"pay.md": PRIVATE, "docs/a.md": f"# A\n\n{opening} calls `zebra_rate()`.\n"}
    repo.commit(kb(pages, config) | {"src/rates.py": CODE}, day="2026-01-02")
    repo.commit({"src/rates.py": CODE.replace("1", "4711")}, day="2026-01-03")
    assert ("return 4711" in repo.mem("review").out) == is_shown


def test_a_search_forgets_a_link_once_its_page_is_withheld(repo):
    pages = {"a.md": "# A\n\nSee [[pay]] and [Zebra](b.md).\n", "b.md": "# B\n", "pay.md": PRIVATE}
    repo.write(kb(pages))
    assert hits(repo, "zebra") == ["MEM/a.md"]
    repo.write({"MEM/b.md": PRIVATE})
    assert hits(repo, "zebra") == []


def test_a_brief_forgets_a_page_once_settings_above_the_repository_withhold_it(repo):
    repo.commit(kb({"tasks/current/hr.md": task("title: Zebra")}))

    def brief(session):
        given = json.dumps({"session_id": session, "cwd": str(repo.root)})
        return repo.mem("hook", "session-start", stdin=given).out

    assert "Zebra" in brief("first")
    (repo.root.parent / "MEM.config.md").write_text("```yaml\nmemory:\n  withhold: hr.md\n```\n")
    assert "Zebra" not in brief("second")


def test_redacted_files_share_no_cache_key_with_the_real_ones(repo):
    repo.commit(kb({"pay.md": PRIVATE}))
    whole = KnowledgeBase.open(repo.root / "MEM")
    assert whole.tree.key(except_content_of=())
    assert View(whole).tree.key(except_content_of=()) is None


def test_a_view_that_is_opened_again_still_withholds(repo):
    repo.write(kb({"a.md": "# A\n", "b.md": "# B\n"}))
    view = View(KnowledgeBase.open(repo.root / "MEM"))
    repo.write({"MEM/b.md": PRIVATE})
    assert list(view.reopened().pages) == ["MEM/MEM.index.md", "MEM/a.md"]


def test_a_finding_on_a_served_page_does_not_name_a_withheld_one(repo):
    topic = "---\ntopic: pay\n{}---\n# Pay\n"
    repo.write(kb({"a-zebra.md": topic.format("private: true\n"), "ok.md": topic.format("")}))
    assert "zebra" in repo.mem("lint", "--select", "duplicate-topic", "--all").out
    assert "zebra" not in repo.mem("lint", "--select", "duplicate-topic").out


def test_a_page_that_a_withheld_one_supersedes_stays_replaced(repo):
    new = "---\nvisibility: private\nsupersedes: old\n---\n# New\n"
    repo.write(kb({"old.md": "# Old\n", "new.md": new}))
    assert View(KnowledgeBase.open(repo.root / "MEM")).pages["MEM/old.md"].is_replaced


def test_a_blocker_that_is_no_page_is_not_quoted_from_hidden_text(repo):
    tasks = {
        "tasks/current/a.md": task("depends_on: [vault/zebra]"),
        "tasks/current/hr.md": task("visibility: private", "depends_on: [zebra]"),
    }
    repo.write(kb(tasks, "memory:\n  withhold: vault/"))
    [listed] = repo.mem("task", "list", "--json").json["tasks"]
    assert listed["blocked_by"] == ["(withheld)"]
    assert "waits for a withheld page\n" in repo.mem("task", "claim", "hr").err


def test_a_withheld_parent_still_defers_a_task(repo):
    tasks = {
        "tasks/current/a.md": task("parent: hr"),
        "tasks/current/hr.md": task("visibility: private", "defer_until: 2999-01-01"),
    }
    [listed] = repo.write(kb(tasks)).mem("task", "list", "--json").json["tasks"]
    assert listed["ready"] is False


def test_a_message_loses_all_of_a_path_that_begins_with_another(repo):
    tasks = {
        "tasks/current/a.md": task(),
        "tasks/current/hr.md": PRIVATE,
        "tasks/current/hr.md-zebra.md": task("visibility: private", "depends_on: [a]"),
    }
    said = repo.write(kb(tasks)).mem("task", "dep", "a", "hr.md-zebra").err
    assert "→ a withheld page →" in said


def test_a_review_quotes_no_cut_passage_and_no_withheld_code(repo):
    code = "def {}():\n    return {}\n".format
    page = (
        "# Cart\n\n- [Deal](deal.md) and `zebra_price()`\n\n"
        "## `ship_order()`\n\n- [Deal](deal.md) with the yak\n\n"
        "## Paying [the yak](deal.md)\n\nFor [the yak](deal.md), `pay_order()` runs.\n\n"
        "`hush_order()` runs too. See [`okapi_rate()`](deal.md).\n"
    )
    names = {"src/a.py": "zebra_price", "src/b.py": "ship_order", "src/c.py": "pay_order"}
    names |= {"src/hush.py": "hush_order", "src/d.py": "okapi_rate"}
    pages = {"cart.md": page, "deal.md": "---\nvisibility: private\n---\n# Deal\n"}
    config = "memory:\n  withhold: [../src/hush.py, ../CONTRIBUTING.md]"
    repo.write(kb(pages, config) | {"CONTRIBUTING.md": "# Ours\n"})
    for number in (1, 2):
        repo.commit({path: code(name, number) for path, name in names.items()})
    sections = {s["name"]: s["items"] for s in repo.mem("review", "--json").json["sections"]}
    [item] = sections["changed-code"]
    assert item["passage"]["quote"] == "For (withheld), `pay_order()` runs."
    assert (item["passage"]["line"], sections["first-pages"]) == (11, [])
    repo.write_with("verify", item["passage"]["verify"].split()[-1].strip("'"))
    assert repo.mem("verify", "deal#nowhere").code == 2
    assert "pay_order" not in repo.mem("review").out
