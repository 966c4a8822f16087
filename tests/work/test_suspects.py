"""Suspects: how they are listed, worded and dismissed."""

import asyncio
import json
import re

import pytest
from conftest import Project
from mcp_client import connected
from samples import DECISION, kb

FILE = "MEM/.mem/dismissed.txt"
CHOICE = "MEM/decisions/2026-03-01-pay.md"
CODE = "def charge_card(order):\n    return order.pay()\n\n\ndef send_receipt():\n    pass\n"
LEFT = "TIMEOUT = 1\n"
# Written after the code went, so it may mean to tell of the past.
LATE = "# Pay\n\nCall `charge_card()` first.\n\nThen `charge_card()` runs again.\n"
PRIVATE = "---\nvisibility: private\n---\n"


def lose_code(project, files):
    project.commit({"src/pay.py": CODE + LEFT} | files)
    return project.commit({"src/pay.py": LEFT}, day="2026-03-02")


@pytest.fixture
def shop(repo):
    repo.lost = lose_code(repo, kb({"pay.md": "# Pay\n", "b.md": "# B\n"}))
    repo.commit({"MEM/pay.md": LATE})
    return repo


def section(project, *options):
    sections = project.mem("review", "--json", *options).json["sections"]
    return next(each for each in sections if each["name"] == "suspects")


def places(project, *options):
    items = section(project, *options)["items"]
    return [f"{item['paths'][0]}:{item['suspect']['line']}" for item in items]


def ids(project, *options):
    return [item["suspect"]["id"] for item in section(project, *options)["items"]]


def dismiss_all(project, *options):
    project.write_with("review", "--dismiss", *ids(project, *options), *options)


def entries(project, path=FILE):
    return [line.split("\t") for line in project.read(path).splitlines() if line[0] != "#"]


def warnings(project, page):
    return project.mem("show", page, "--json").json["warnings"]


def site_notes(project, address):
    out = project.root.parent / "site"
    assert project.mem("site", "build", "--out", out).code == 0
    return re.findall(r'<p class="mem-finding .*?</b> (.*?)</p>', (out / address).read_text())


def test_review_gives_the_evidence_and_the_command(shop):
    [name] = ids(shop)
    assert shop.mem("review").out.splitlines()[2:7] == [
        "- MEM/pay.md:3: charge_card is no longer in the source (also on line 5)",
        "    > Call `charge_card()` first.",
        f"    git: removed from src/pay.py in {shop.lost} (2026-03-02)",
        "    doubt: the line was written after that, so it may mean to tell of the past",
        f"    if the page is right: mem review --dismiss {name}",
    ]
    suspect = section(shop)["items"][0]["suspect"]
    assert (suspect["rule"], suspect["other_lines"]) == ("missing-symbol", [5])


def test_a_long_line_is_quoted_around_its_subject(shop):
    shop.write({"MEM/pay.md": f"{'word ' * 100}`charge_card()`{' more' * 100}\n"})
    quote = section(shop)["items"][0]["suspect"]["quote"]
    assert (quote[0], quote[-1], "charge_card" in quote, len(quote) < 300) == ("…", "…", True, True)


def test_what_agents_obey_comes_first_and_the_rest_is_counted(shop):
    line = "Call `send_receipt()` last.\n"
    shop.commit({"MEM/b.md": line, "AGENTS.md": line})
    assert places(shop) == ["AGENTS.md:1", "MEM/pay.md:3", "MEM/b.md:1"]
    assert section(shop, "--limit=1")["omitted"] == 2
    assert "… and 2 more; raise --limit" in shop.mem("review", "--limit=1").out


def test_lint_names_suspects_and_the_next_step(shop):
    assert shop.mem("lint").out.splitlines() == [
        "Suspects  1 missing-symbol",
        "Checked 3 pages: 1 suspect. `mem review` shows each suspect's evidence. "
        "`--verbose` lists 1 more.",
    ]
    assert "info[missing-symbol] suspect: charge_card" in shop.mem("lint", "--verbose").out
    assert "`mem review --repo`" in shop.mem("lint", "--repo").out
    shop.write({"MEM/b.md": "[x](gone.md)\n"})
    result = shop.mem("lint", "--json").json
    assert [finding["suspect"] for finding in result["findings"]] == [False, True]
    assert (result["summary"]["infos"], result["summary"]["suspects"]) == (1, 1)


def test_everything_honours_a_dismissal(shop):
    assert len(warnings(shop, "pay")) == 1
    assert len(site_notes(shop, "pay.html")) == 2
    dismiss_all(shop)
    assert [(page, *rest) for page, _, *rest in entries(shop)] == [
        ("pay.md", "missing-symbol", "charge_card()")
    ] * 2
    assert shop.mem("lint").out == "Checked 3 pages: no findings (1 suppressed).\n"
    assert (places(shop), warnings(shop, "pay"), site_notes(shop, "pay.html")) == ([], [], [])
    assert shop.mem("search", "first", "--json").json["hits"][0]["warnings"] == []


def test_a_dry_run_and_a_second_dismissal_change_nothing(shop):
    [name] = ids(shop)
    assert "+pay.md\t" in shop.mem("review", "--dismiss", name, "--dry-run").out
    assert ids(shop) == [name]
    actions = [shop.mem("review", "--dismiss", name, "--json").json["action"] for _ in range(2)]
    assert actions == ["created", "unchanged"]


def test_a_dismissal_lapses_with_its_line_and_is_then_dropped(shop):
    dismiss_all(shop)
    shop.write({"MEM/pay.md": LATE.replace("# Pay\n", "# Pay\n\nNew words.\n")})
    assert places(shop) == []
    shop.write({"MEM/pay.md": LATE.replace("runs again", "runs twice")})
    assert places(shop) == ["MEM/pay.md:5"]
    before = entries(shop)
    dismiss_all(shop)
    assert (len(entries(shop)), sum(entry in before for entry in entries(shop))) == (2, 1)


def test_a_dismissal_lapses_with_its_code(shop):
    dismiss_all(shop)
    shop.commit({"src/card.py": CODE})
    shop.commit({"src/card.py": None, "MEM/pay.md": "# Pay\n"})
    shop.commit({"MEM/pay.md": LATE})
    assert "src/card.py" in shop.findings()[0]["message"]


def test_a_dismissal_covers_one_subject_on_one_page(shop):
    line = "Call `charge_card()` and `send_receipt()`.\n"
    shop.commit({"MEM/pay.md": line, "MEM/b.md": line})
    first, *others = ids(shop)
    shop.write_with("review", "--dismiss", first)
    assert (ids(shop), len(others)) == (others, 3)


def test_a_dismissal_survives_a_move(shop):
    dismiss_all(shop)
    shop.write_with("mv", "MEM/pay.md", "MEM/docs/paying.md")
    assert (places(shop), shop.mem("lint", "--json").json["summary"]["suppressed"]) == ([], 1)
    shop.commit({"MEM/b.md": "Call `send_receipt()` last.\n"})
    assert places(shop) == ["MEM/b.md:1"]
    dismiss_all(shop)
    assert [entry[0] for entry in entries(shop)] == ["b.md", "docs/paying.md", "docs/paying.md"]


def test_a_dismissal_survives_a_rebase(repo):
    repo.commit({"src/pay.py": CODE + LEFT} | kb({"pay.md": "# Pay\n"}))
    repo.git("switch", "-qc", "work")
    repo.commit({"src/pay.py": LEFT})
    repo.commit({"MEM/pay.md": LATE})
    dismiss_all(repo)
    repo.commit()
    repo.git("switch", "-q", "main")
    repo.commit({"other.txt": "x"})
    repo.git("rebase", "-q", "main", "work")
    assert repo.mem("lint").out == "Checked 2 pages: no findings (1 suppressed).\n"


def test_a_warning_cannot_be_dismissed(repo):
    lose_code(repo, kb({"pay.md": LATE}))
    assert (repo.findings()[0]["severity"], places(repo)) == ("warning", [])
    assert repo.refusal("review", "--dismiss", "MEM/pay.md:3") == "no-such-suspect"
    assert "<!-- mem-ignore: RULE" in repo.mem("review", "--dismiss", "MEM/pay.md:3").err
    assert [repo.mem("review", word).code for word in ("--dismiss", "3f2a91c0")] == [2, 2]


def test_a_baseline_takes_suspects_as_other_infos_but_review_still_lists_them(shop):
    shop.mem("lint", "--write-baseline")
    assert (shop.lint(), places(shop)) == ([], ["MEM/pay.md:3"])


def test_withheld_pages_stay_out_of_the_list_and_the_file(shop):
    line = "Call `send_receipt()`, as [Zebra](zebra.md) says.\n"
    shop.commit({"MEM/zebra.md": PRIVATE + LATE, "MEM/pay.md": line})
    text = shop.mem("review").out
    assert "> Call `send_receipt()`, as (withheld) says." in text
    assert "1 item about withheld pages" in text and "zebra" not in text.lower()
    [hidden] = set(ids(shop, "--all")) - set(ids(shop))
    assert shop.refusal("review", "--dismiss", hidden) == "no-such-suspect"
    shop.write_with("review", "--all", "--dismiss", hidden)
    dismiss_all(shop)
    assert places(shop, "--all") == []
    assert re.findall("zebra|charge", shop.read(FILE)) == []


def test_without_a_knowledge_base(repo):
    lose_code(repo, {"README.md": "# Shop\n"})
    repo.commit({"CONTRIBUTING.md": LATE})
    [item] = section(repo, "--repo")["items"]
    assert repo.mem(*item["suspect"]["dismiss"].split()[1:]).out == "created .mem/dismissed.txt\n"
    repo.commit()
    assert repo.mem("lint", "--repo").out == "Checked 2 pages: no findings (1 suppressed).\n"
    assert FILE in repo.mem("init", "--repo").out
    assert places(repo) == []


def test_a_narrower_run_keeps_the_entries_of_a_wider_one(shop):
    shop.commit({"CONTRIBUTING.md": "Call `send_receipt()` last.\n"})
    [outside] = set(ids(shop, "--repo")) - set(ids(shop))
    shop.write_with("review", "--repo", "--dismiss", outside)
    dismiss_all(shop)
    assert places(shop, "--repo") == []
    (shop.root / FILE).unlink()
    shop.write({"MEM/MEM.config.md": "```yaml\nscope: repo\n```\n"})
    assert places(shop) == ["MEM/pay.md:3", "CONTRIBUTING.md:1"]


def test_a_submodules_withheld_page(repo, tmp_path):
    inner = Project(tmp_path / "inner").init()
    lose_code(inner, {"MEM.index.md": "# Index\n"})
    pages = {"zebra.md": f"{PRIVATE}[a](gone.md)\n", "ok.md": "`charge_card()` [Zebra](zebra.md)\n"}
    inner.commit(pages)
    repo.commit(kb({"a.md": "# A\n"}, "scope: repo"))
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", str(inner.root), "shared")
    assert "gone.md" not in repo.mem("lint").out
    assert "gone.md" in repo.mem("lint", "--all").out
    assert "zebra" not in repo.mem("review").out.lower()
    dismiss_all(repo)
    assert places(repo) == []
    repo.mem("lint", "--write-baseline")
    assert "gone.md" not in repo.read("MEM/.mem/baseline.txt")
    assert repo.lint() == repo.lint("--all") == []


def test_an_accepted_decision_says_so_wherever_it_is_read(repo):
    text = DECISION.replace("Postgres.\n", "Every payment goes through `charge_card()`.\n")
    lost = lose_code(repo, kb({CHOICE.removeprefix("MEM/"): text}))
    said = (
        "this decision is still accepted, but names code that is gone or has changed: charge_card "
        f"is no longer in the source; removed from src/pay.py in {lost} (2026-03-02)"
    )
    for command in (["search", "payment"], ["show", CHOICE], ["context", "payment"]):
        assert f"missing-symbol (line 11): {said}\n" in repo.mem(*command).out
    assert site_notes(repo, "decisions/2026-03-01-pay.html") == [
        f"{said}; check that it still holds"
    ]


def test_readers_get_a_suspect_as_a_doubt_after_the_warnings(repo):
    lose_code(repo, kb({"pay.md": "Mail goes by `send_receipt()`.\n"}))
    repo.commit({"MEM/pay.md": f"{LATE}\nMail goes by `send_receipt()`.\n"})
    assert [warning.partition(" is no")[0] for warning in warnings(repo, "pay")] == [
        "missing-symbol (line 7): send_receipt",
        "missing-symbol (lines 3, 5): the page may be out of date: charge_card",
    ]


def test_the_site_marks_each_mention_at_its_block(shop):
    cut = "See [a page with a long name that is withheld](zebra.md).\n\n"
    twice = "Both `charge_card()` and `charge_card()`.\n\nThe end.\n"
    shop.commit({"MEM/zebra.md": PRIVATE, "MEM/pay.md": f"{cut}{LATE}\n{twice}"})
    assert len(site_notes(shop, "pay.html")) == 3
    html = (shop.root.parent / "site/pay.html").read_text()
    assert re.findall(r"(\S+)</p>\s*<aside class=\"mem-findings", html)[:2] == ["first.", "again."]


def test_a_hook_does_not_give_a_suspect_as_a_fact(repo):
    text = DECISION.replace("Postgres.\n", "Payments go through `charge_card()`.\n")
    pages = {CHOICE.removeprefix("MEM/"): text, "pay.md": LATE}
    repo.commit({"src/pay.py": CODE + LEFT} | kb(pages))
    repo.write({"src/pay.py": LEFT})
    event = {"session_id": "s", "cwd": str(repo.root), "tool_input": {"file_path": "src/pay.py"}}
    answer = repo.mem("hook", "post-edit", stdin=json.dumps(event)).json
    assert answer["hookSpecificOutput"]["additionalContext"].splitlines()[-4:] == [
        "[mem] The uncommitted change makes these wrong; update them:",
        "- MEM/pay.md:3: missing-symbol: charge_card is no longer in the source (also on line 5)",
        "[mem] The uncommitted change may make these wrong; read them:",
        f"- {CHOICE}:11: missing-symbol: suspect: charge_card is no longer in the source",
    ]


def test_an_agent_reviews_and_dismisses(shop):
    shop.commit({"MEM/zebra.md": PRIVATE + LATE})
    [name] = ids(shop)
    [hidden] = set(ids(shop, "--all")) - {name}
    config = "MEM/MEM.config.md"

    async def work():
        async with connected(shop) as mem:
            listed = await mem("review")
            assert "> Call `charge_card()` first." in listed and f"--dismiss {name}" in listed
            assert "zebra" not in listed and "not shown: 1 about withheld pages" in listed
            assert "suspect: charge_card is no longer in the source (also" in await mem("lint")
            assert "no suspect has the id" in await mem("dismiss", ids=[hidden], fails=True)
            await mem("dismiss", ids=[], fails=True)
            shop.write({config: "```yaml\nmemory:\n  review: risky\n```\n"})
            assert "only a person" in await mem("dismiss", ids=[name], fails=True)
            shop.write({config: None})
            assert await mem("dismiss", ids=[name]) == f"[mem] created {FILE}"
            assert name not in await mem("review")

    asyncio.run(work())
