"""What a release stored still opens, whole, and still does its job."""

import json
import shlex
import shutil

import pytest
import yaml
from conftest import Project
from release_files import (
    CODE_BEFORE,
    CODE_VERIFIED,
    DAY,
    FIXTURES,
    FORMS,
    RELEASES,
    SOURCE,
    configure,
    encoded,
    load,
    restore,
    serving,
)

NEWER_INSTRUCTIONS = "# MEM\n\nNewer instructions for agents.\n"


@pytest.fixture(scope="module", params=RELEASES)
def release(request):
    return request.param


@pytest.fixture(scope="module")
def original(release, tmp_path_factory):
    return restore(Project(tmp_path_factory.mktemp("released") / "shop"), release)


@pytest.fixture
def shop(original, tmp_path):
    return Project(shutil.copytree(original.root, tmp_path / "shop"))


def replace(project, name, old, new):
    text = project.read(name)
    assert old in text
    project.write({name: text.replace(old, new)})


def reported(project, rules):
    found = project.findings("--select", rules, "--today", DAY)
    return [(each["path"], each["rule"], each["severity"]) for each in found]


def test_every_page_opens_without_an_error(shop):
    before = shop.snapshot()
    result = shop.mem("lint", "--today", DAY, "--json")
    assert (result.code, result.json["summary"]["pages"]) == (0, 55)  # with AGENTS.md
    assert reported(shop, "unreadable-page,invalid-frontmatter,schema,bad-config") == []
    assert shop.mem("index", "--json").json["changed"] == []
    assert shop.snapshot() == before


def test_the_config_takes_effect(shop):
    settings = shop.mem("status", "--json").json["settings"]
    assert (settings["site.name"], settings["lint.stale_days.page"]) == ("Book shop", 365)
    assert shop.mem("search", "markup", "--json").json["hits"] == []
    shop.write({"MEM/docs/stray.md": "# Stray\n\nNothing links here.\n"})
    assert reported(shop, "orphan-page") == [("MEM/docs/stray.md", "orphan-page", "error")]


def test_the_template_shapes_a_new_page(shop):
    path = shop.write_with("new", "reference", "Printers", "--today", "2026-04-01")
    assert shop.read(path) == "# Printers\n\nLooked up on 2026-04-01.\n"


def test_the_schema_is_enforced(shop):
    replace(shop, "MEM/runbooks/restart.md", "owner: ops", "team: ops")
    assert reported(shop, "schema") == [("MEM/runbooks/restart.md", "schema", "error")]


def test_the_baseline_suppresses_its_findings(shop):
    assert reported(shop, "broken-link") == []
    shop.commit({"src/till.py": "OPEN = True\n"}, day="2026-03-04")
    shop.commit({"src/till.py": None}, day="2026-03-05")
    assert reported(shop, "missing-path") == []
    shop.write({"MEM/.mem/baseline.txt": None})
    assert reported(shop, "broken-link,missing-path") == [
        ("MEM/docs/legacy.md", "broken-link", "error"),
        ("MEM/docs/legacy.md", "missing-path", "warning"),
    ]


def test_the_verify_stamp_holds_until_the_code_changes(shop):
    assert reported(shop, "changed-code") == []
    shop.commit({SOURCE: CODE_VERIFIED.replace("sum", "max")}, day="2026-03-04")
    assert reported(shop, "changed-code") == [("MEM/architecture/cart.md", "changed-code", "info")]


def test_without_its_stamp_the_page_would_be_reported(folder, release):
    files = load(FIXTURES / release / "shop")
    page = "MEM/architecture/cart.md"
    unstamped = files[page].replace(b"verified_code", b"other")
    folder.init().commit(files | {page: unstamped, SOURCE: CODE_BEFORE}, day=DAY)
    folder.commit({SOURCE: files[SOURCE]}, day="2026-03-03")
    assert reported(folder, "changed-code") == [(page, "changed-code", "info")]


def test_the_proposal_can_be_accepted(shop):
    (proposal,) = shop.mem("inbox", "list", "--json").json["proposals"]
    assert (proposal["date"], proposal["problem"]) == (DAY, "")
    assert shop.write_with("inbox", "accept", proposal["id"]) == "MEM/docs/stock.md"
    assert shop.read("MEM/docs/stock.md").endswith("# Stock\n\nStock is counted on Fridays.\n")
    assert "(docs/stock.md): Stock is counted on Fridays.\n" in shop.read("MEM/MEM.index.md")
    assert shop.mem("inbox", "list", "--json").json["proposals"] == []


def test_the_proposal_notices_that_its_page_changed(shop):
    (proposal,) = shop.mem("inbox", "list", "--json").json["proposals"]
    replace(shop, "MEM/docs/stock.md", "Mondays.\n", "Mondays.\n\nAnd at Easter.\n")
    assert shop.refusal("inbox", "accept", proposal["id"]) == "stale-proposal"


def test_a_work_session_is_listed_and_goes_on(shop):
    def sessions():
        listed = shop.mem("session", "list", "--json").json["sessions"]
        return {session["goal"]: session for session in listed}

    closed, active = sessions()["Set up mail"], sessions()["Sell gift cards"]
    assert (closed["status"], closed["summary"]) == ("closed", "Mail works.")
    expected = {
        "status": "active",
        "agent": "Test",
        "branch": "main",
        "workstream": "checkout",
        "related_tasks": [f"{DAY}-add-gift-cards"],
        "summary": "Cards can be bought.",
        "next_steps": ["Redeem them"],
        "blockers": ["No provider"],
        "touched_files": ["src/cart.py"],
    }
    assert {key: active[key] for key in expected} == expected

    assert shop.write_with("session", "checkpoint", "Cards are redeemed.") == active["path"]
    continued = sessions()["Sell gift cards"]
    assert {key: continued[key] for key in expected} == expected | {
        "summary": "Cards are redeemed."
    }
    assert "Cards can be bought." in shop.read(active["path"])


def test_tasks_keep_their_claims_and_relations(shop):
    tasks = shop.mem("task", "list", "--closed", "--json").json["tasks"]
    fields = ("status", "priority", "assignee", "parent", "blocked_by", "ready")
    provider = f"MEM/tasks/current/{DAY}-choose-a-provider.md"
    cards = f"MEM/tasks/current/{DAY}-add-gift-cards.md"
    assert {task["title"]: tuple(task[name] for name in fields) for task in tasks} == {
        "Choose a provider": ("In progress", 1, "builder", None, [], False),
        "Add gift cards": ("Open", 2, "", None, [provider], False),
        "Redeem gift cards": ("Open", 2, "", cards, [cards], False),
        "Print labels": ("Open", 3, "", None, [], True),
        "Open the shop": ("Completed", 2, "", None, [], False),
    }


@pytest.mark.parametrize(
    ("page", "status"),
    [
        (f"decisions/{DAY}-use-files.md", "Superseded"),
        (f"troubleshooting/done/{DAY}-deploy-lock.md", "Resolved"),
    ],
)
def test_a_closed_page_keeps_its_status(shop, page, status):
    assert shop.mem("show", page, "--json").json["status"] == status


def test_learnings_keep_their_numbers_and_a_deleted_one_is_not_reused(shop):
    shown = shop.mem("show", "[learnings-helm.md#2]", "--json").json
    assert shown["text"].strip() == "2. Rollbacks keep old secrets."
    saved = shop.mem("remember", "Values merge.", "--kind", "learning", "--topic", "helm", "--json")
    assert (saved.json["path"], saved.json["number"]) == ("MEM/references/learnings-helm.md", 4)


def test_an_index_line_follows_its_page(shop):
    replace(shop, "MEM/architecture/cart.md", "adds up", "multiplies")
    assert shop.mem("index").code == 0
    line = "- [Cart](architecture/cart.md): total_cents() in src/cart.py multiplies the lines.\n"
    assert line in shop.read("MEM/MEM.index.md")


def test_remember_replaces_its_own_passage_and_no_other(shop):
    page = "MEM/conventions/prices.md"
    replace(shop, page, "whole cents.\n", "whole cents.\n\nAdded in an editor.\n")
    assert shop.write_with("remember", "Prices include tax.", "--topic", "prices") == page
    rule = shop.read(page).partition("## Rule\n")[2]
    assert rule == "\nPrices include tax.\n\nAdded in an editor.\n\n## Why\n"


def test_an_import_knows_its_own_page(shop):
    def counts():
        counted = shop.mem("import", "beads", "export.jsonl", "--json").json["counts"]
        return {name: count for name, count in counted.items() if count}

    before = shop.snapshot()
    assert (counts(), shop.snapshot()) == ({"records": 1, "unchanged": 1}, before)
    replace(shop, "export.jsonl", "For parcels.", "For letters.")
    assert counts() == {"records": 1, "revised": 1}


@pytest.mark.parametrize("is_edited", [False, True])
@pytest.mark.parametrize("origin", ["shop", "fetched"])
def test_update_replaces_only_unedited_instructions(shop, release, origin, is_edited):
    shop.write(load(FIXTURES / release / origin))
    expected = NEWER_INSTRUCTIONS
    if is_edited:
        expected = shop.read("MEM/MEM.md") + "\nA rule of our own.\n"
        shop.write({"MEM/MEM.md": expected})
    with serving(NEWER_INSTRUCTIONS) as address:
        configure(shop, f"mem_update_url: {address}")
        assert shop.mem("update").code == 0
    assert shop.read("MEM/MEM.md") == expected


def test_update_finds_its_block_in_agents_md(shop):
    replace(shop, "AGENTS.md", "## Project memory", "## Out of date")
    shop.write({"AGENTS.md": shop.read("AGENTS.md") + "\nBe brief.\n"})
    assert shop.mem("update").code == 0
    text = shop.read("AGENTS.md")
    assert text.startswith("Run the tests.\n\n") and text.endswith("\n\nBe brief.\n")
    assert ("Out of date" in text, text.count("mem:start")) == (False, 1)


def test_the_installed_agent_hooks_answer(shop):
    hooks = json.loads(shop.read(".claude/settings.json"))["hooks"]
    edit = {"tool_name": "Edit", "tool_input": {"file_path": str(shop.root / SOURCE)}}
    answers = {}
    for event, (group,) in hooks.items():
        _, *arguments = shlex.split(group["hooks"][0]["command"])
        given = {"cwd": str(shop.root), "session_id": "one", "hook_event_name": event} | edit
        result = shop.mem(*arguments, stdin=json.dumps(given))
        assert (result.code, result.err) == (0, ""), event
        answers[event] = result.out
    assert "Choose a provider" in answers["SessionStart"]
    assert "architecture/cart.md" in answers["PostToolUse"]


def test_install_knows_the_entries_as_its_own(shop):
    assert shop.mem("install", "claude", "--remove").code == 0
    left = shop.snapshot()  # a file that held nothing else is deleted
    assert b"mem" not in left.get(".claude/settings.json", b"") + left.get(".mcp.json", b"")
    assert shop.mem("install", "pre-commit").code == 0
    assert shop.read(".pre-commit-config.yaml").count("id: mem-lint") == 1


def test_the_installed_commit_hook_stops_a_broken_link(shop):
    (hook,) = yaml.safe_load(shop.read(".pre-commit-config.yaml"))["repos"][0]["hooks"]
    _, *arguments = shlex.split(hook["entry"])
    assert shop.mem(*arguments).code == 0
    shop.git("rm", "-q", "MEM/architecture/queue.md")
    assert shop.mem(*arguments).code == 1


@pytest.mark.parametrize("form", FORMS)
def test_a_page_is_read_in_its_encoding_and_written_back_in_it(shop, form):
    page = f"MEM/docs/{form}.md"
    sentence = f"A café crème costs 3 € in “{form}”."
    text = f"---\nverified: {DAY}\n---\n# Menu {form}\n\n{sentence}\n"
    assert (shop.root / page).read_bytes() == encoded(form, text)

    hit = shop.mem("search", f"crème {form}", "--json").json["hits"][0]
    assert (hit["path"], hit["title"], hit["snippet"]) == (page, f"Menu {form}", sentence)
    assert shop.mem("show", page, "--json").json["text"].splitlines()[-1] == sentence

    shop.write_with("verify", page, "--today", "2026-04-01")
    assert (shop.root / page).read_bytes() == encoded(form, text.replace(DAY, "2026-04-01"))
