"""Tasks as people and trackers write them: blockers, ids and order."""

import re

import pytest

KEYS = "backlog/tasks/back-2 - Keys.md"
LAUNCH = "backlog/tasks/back-10 - Launch.md"
LINK = "[Keys](back-2%20-%20Keys.md)"


def write(repo, fields="", body=""):
    task = "---\nid: BACK-{}\nstatus: {}\n{}\n---\n# {}\n\n{}\n".format
    return repo.write(
        {
            KEYS: task(2, "To Do", "", "Keys", ""),
            LAUNCH: task(10, "To Do", fields, "Launch", body),
            "backlog/completed/back-1 - Plan.md": task(1, "Done", "", "Plan", ""),
        }
    )


def listed(repo):
    return repo.mem("--kb", "backlog", "task", "list", "--json").json["tasks"]


@pytest.mark.parametrize(
    ("fields", "body", "expected"),
    [
        ("dependencies: [back-2, BACK-1]", "", [KEYS]),
        ("dependencies: [task-2]", "", [KEYS]),
        ("dependencies: [BACK-99]", "", ["BACK-99"]),
        ("blocked_by: the legal review", "", ["the legal review"]),
        ("blocked_by: none", "", []),
        ("", f"**Blocked by:** {LINK}", [KEYS]),
        ("", f"Blocked by {LINK}.", [KEYS]),
        ("", "- Blocked by: BACK-1, BACK-2", [KEYS]),
        ("", "Blocked by: Keys", [KEYS]),
        ("", "Blocked by: [gone](gone.md)", ["gone.md"]),
        ("", "Blocked by: #12", ["#12"]),
        ("", "Blocked by:\n\n- BACK-2\n- a contract", [KEYS, "a contract"]),
        ("", "## Blocked by\n\n- [ ] a contract\n- [x] a budget\n- ~~BACK-2~~ done", ["a contract"]),
        ("", f"Blocked by: ~~{LINK}~~", []),
        ("", "Blocked by: N/A", []),
        ("", "## Blocked by\n\nNone - can start immediately", []),
        ("", "## Blockers\n\nNo known blockers.", []),
        ("", f"## Dependencies\n\n- react\n- {LINK}", [KEYS]),
        ("", "Requests are\nblocked by the proxy.\n\n```\nBlocked by: x\n```", []),
    ],
)  # fmt: skip
def test_what_blocks(repo, fields, body, expected):
    _, launch = listed(write(repo, fields, body))
    assert (launch["path"], launch["blocked_by"], launch["ready"]) == (
        LAUNCH,
        expected,
        not expected,
    )


def test_a_blocker_in_words_tells_nothing_withheld(repo):
    token = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"
    write(repo, body=f"## Blocked by\n\n- Merger\n- revoking {token}")
    repo.write({"backlog/tasks/merger.md": "---\nvisibility: private\nstatus: Open\n---\n"})
    assert listed(repo)[1]["blocked_by"] == ["(withheld)", "(withheld)"]


def test_an_id_names_a_task_in_any_letter_case(repo):
    write(repo, "dependencies: []")
    assert repo.write_with("--kb", "backlog", "task", "dep", "back-10", "Back-2") == LAUNCH
    assert "dependencies: [BACK-2]\n" in repo.read(LAUNCH)
    assert repo.refusal("--kb", "backlog", "task", "claim", "BACK-10") == "blocked"
    assert repo.mem("--kb", "backlog", "show", "back-2", "--json").json["path"] == KEYS


def test_a_blocker_in_the_text_is_not_removed_in_silence(repo):
    write(repo, body="Blocked by: BACK-2")
    command = "--kb", "backlog", "task", "dep", "BACK-10", "BACK-2", "--remove"
    assert repo.refusal(*command) == "blocked"


def test_people_see_the_authors_word_and_programs_what_it_stands_for(repo):
    assert [(t["status"], t["status_text"]) for t in listed(write(repo))] == [("Open", "To Do")] * 2
    assert repo.mem("--kb", "backlog", "task", "ready").out.startswith("P2  To Do  Keys\n")


def test_each_circle_is_reported_once_at_the_link_that_leads_round_it(repo):
    waits = {"a": "b", "b": "dc", "c": "b", "d": "e", "e": "f", "f": "g", "g": "e", "h": "h"}
    for name, others in waits.items():
        links = ", ".join(f"[x]({other}.md)" for other in others)
        repo.write({f"tasks/{name}.md": f"Status: Open\n\nBlocked by: {links}"})
    found = repo.findings("--kb", "tasks", "--select", "dependency-cycle")
    circles = [(f["column"], re.findall(r"(\w)\.md", f["message"])) for f in found]
    assert circles == [(28, [*"bcb"]), (17, [*"efge"]), (17, [*"hh"])]


@pytest.mark.parametrize(
    ("epic", "ready"),
    [
        ("status: Open", "epic first other second step"),
        ("depends_on: [first, second, step]", "first other second step"),
        ("depends_on: [first, other]", "other"),
        ("status: Blocked", "other"),
        ("status: Done\ndepends_on: [other]", "first other second step"),
    ],
)
def test_a_parent_holds_up_its_parts_unless_it_waits_only_for_them(repo, epic, ready):
    fields = {"epic": epic, "first": "parent: epic", "second": "parent: epic"}
    fields |= {"step": "parent: second", "other": "status: Open"}
    repo.write({f"tasks/{n}.md": f"---\n{line}\n---\n# {n}\n" for n, line in fields.items()})
    tasks = repo.mem("--kb", "tasks", "task", "ready", "--json").json["tasks"]
    assert sorted(task["title"] for task in tasks) == ready.split()
