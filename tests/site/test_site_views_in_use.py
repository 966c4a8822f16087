"""One project with a history, read in real Chromium from disk, as someone back from leave would."""

# ruff: noqa: F401, F811 - fixtures are imported by name

import re
import shutil

import pytest
from browser import chromium, tab
from conftest import Project
from test_site_views import Views, page

FILLER = "".join(f"\nSentence {number} stays as it is.\n" for number in range(9))
GUIDE = f"# Guide\n\nLast updated: 2026-01-01\n\n## Setup\n\nRun [it](../a.md) twice.\n\n## Use\n{FILLER}"
CACHED = "## Decision\n\nWe cache:\n\n- prices\n"
SWEPT = [f"kb/docs/swept-{number}.md" for number in range(11)]
LOGS = {
    "logs/session-2026-02-03.md": "2026-02-03",
    "logs/2026/01/30.md": "2026-01-30",
    "logs/standup_20260129.md": "2026-01-29",
    "logs/2025-12.md": "2025-12",
    "devlog/3-nov-2025-cache.md": "2025-11-03",
}


def task(title, status="Open", body=FILLER, **fields):
    return page(title, body, status=status, **fields)


def history(repo):
    sources = {f"src/shop/{name}.py": "" for name in ("cart", "pay/card", "pay/cash")}
    sources |= {f"lib/deep/down/m{number}.py": "" for number in range(45)}
    swept = {path: f"# Swept {path[14:-3]}\n\nAsk Acme of `src/shop/cart.py`.\n" for path in SWEPT}
    first = {
        "kb/index.md": "# Home\n\n- [Guide](docs/guide.md)\n",
        "kb/docs/guide.md": GUIDE,
        "kb/docs/tidy.md": GUIDE.replace("Guide", "Tidy"),
        "kb/docs/old.md": "# Old ways\n\nNobody does this.\n",
        "kb/docs/wander.md": f"# Wanderer\n{FILLER.replace('stays', 'moves')}",
        "kb/docs/map.md": "# Map\n\n" + " ".join(f"`{path}`" for path in sources),
        "kb/docs/limits.md": "# Limits\n\nSee [nothing](nowhere.md).\n\n`src/gone.py` does it.\n",
        "kb/docs/pay.md": page("Zebra pay", "[a](lost.md)", visibility="private"),
        "kb/decisions/2026-01-02-queue.md": task("Use a queue", "Proposed", "## Decision\nQueue."),
        "kb/decisions/2026-01-20-cache.md": task("Use a cache", "Accepted", CACHED),
        "kb/decisions/2026-01-03-lock.md": task("Use a lock", "Accepted (2026-01-25)"),
        "kb/tasks/a.md": task("Second done"),
        "kb/tasks/b.md": task("First done"),
        "kb/tasks/c.md": task("Third done"),
        "kb/tasks/d.md": task("Stated", "Done", closed="2026-02-10", close_reason="Shipped"),
        "kb/tasks/e.md": task("Legal", "Blocked: the lawyers must answer"),
        "kb/tasks/f.md": task("Chained", "Blocked", depends_on=["e"]),
        "kb/tasks/g.md": task("Freed", "Blocked", depends_on=["d"]),
        "kb/docs/2026-01-05-benchmark.md": "# No log\n",
        "src/gone.py": "pass\n",
    }
    logs = {f"kb/{name}": "# Notes\n\n- Worked\n" for name in LOGS}
    repo.commit(sources | swept | first | logs, day="2026-01-01")
    repo.commit({"kb/tasks/b.md": task("First done", "Done")}, day="2026-03-01")
    repo.commit({"kb/tasks/c.md": task("Third done", "In progress")}, day="2026-03-01")
    repo.commit({"kb/tasks/a.md": task("Second done", "Done")}, day="2026-03-01")
    queue = task("Use a queue", "Accepted", "## Decision\nQueue.")
    repo.commit({"kb/decisions/2026-01-02-queue.md": queue}, day="2026-03-02")
    repo.commit({"kb/tasks/c.md": task("Third done", "Done")}, day="2026-03-02")
    mechanical = {
        "kb/index.md": "# Home\n\n## Docs\n\n- [Guide](docs/guide.md): how.\n- [Map](docs/map.md)\n",
        "kb/docs/tidy.md": first["kb/docs/tidy.md"]
        .replace("01-01", "03-03")
        .replace("../a.md) ", "../b.md)\n"),
        "kb/tasks/b.md": None,
        "kb/tasks/done/b.md": task("First done", "Done", updated="2026-03-03"),
        "kb/docs/pay.md": page("Zebra pay", "More. [a](lost.md)", visibility="private"),
        **{path: text.replace("Acme", "Apex") for path, text in swept.items()},
    }
    repo.commit(mechanical, day="2026-03-03")
    last = {
        "kb/docs/guide.md": GUIDE.replace("twice", "three times"),
        "kb/docs/old.md": None,
        "kb/docs/wander.md": None,
        "kb/notes/walker.md": first["kb/docs/wander.md"],
        "kb/docs/fresh.md": "# Fresh\n\nIt says what is new.\n",
        "src/gone.py": None,
    }
    repo.commit(last, day="2026-03-04", message="Tidy up")
    return repo


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    return history(Project(tmp_path_factory.mktemp("used") / "shop").init())


@pytest.fixture(scope="module")
def views(project):
    return Views(project, {})


def texts(tab, selector):
    return [" ".join(text.split()) for text in tab.locator(f"{selector}:visible").all_inner_texts()]


def test_recent_changes_tell_the_news_and_no_bookkeeping(views, tab):
    tab.goto(views.url("changes"))
    assert texts(tab, ".mv-day")[:3] == [
        "Wednesday, 4 March 2026 Added 1 Fresh It says what is new. "
        "Changed 1 Guide +2 −1 words In Setup Removed 1 Old ways "
        "Moved 1 Wanderer From docs/wander.md",
        "Monday, 2 March 2026 Decided 1 Use a queue Proposed → Accepted Queue. "
        "Finished 1 Third done In progress → Completed task Sentence 0 stays as it is.",
        "Sunday, 1 March 2026 Finished 2 Second done Open → Completed task Sentence 0 stays as it is. "
        "First done Open → Completed task Sentence 0 stays as it is. "
        "Changed 1 Third done Open → In progress task",
    ]
    said = tab.inner_text("article")
    assert "Not shown: 2 changes to withheld pages" in said
    assert ": 1 page decided, 3 pages finished, 1 page added, 2 pages changed, 1 page" in said
    tab.get_by_role("link", name="Setup").click()
    tab.wait_for_url("**/docs/guide.html#setup")


def test_recent_changes_are_filtered_by_keyboard_and_back_keeps_the_filter(views, tab):
    tab.goto(views.url("changes"))
    tab.get_by_label("Since").fill("2026-03-01")
    tab.get_by_role("radio", name="All").focus()
    tab.keyboard.press("ArrowRight")
    tab.keyboard.press("ArrowRight")
    finished = ["Third done", "Second done", "First done"]
    assert texts(tab, ".mv-news a") == finished
    assert texts(tab, "label.mv-finished") == ["Finished 3"]
    tab.keyboard.press("Tab")
    with tab.expect_navigation(url="**/tasks/c.html"):
        tab.keyboard.press("Enter")
    tab.go_back()
    assert texts(tab, ".mv-news a") == finished


def test_older_days_are_a_link_away(project, tab, tmp_path, monkeypatch):
    monkeypatch.setattr("mem.site.views.paging.ROWS_A_PAGE", 9)
    tab.goto(Views(project.clone(tmp_path / "copy"), {}).url("changes"))
    tab.get_by_label("Filter").fill("use a")
    tab.get_by_role("link", name="2: 2026-01-01").click()
    tab.wait_for_url("**/changes-2.html?*")
    assert sorted(texts(tab, "[data-verb=decided] a")) == ["Use a cache", "Use a lock"]
    assert "match on this page" in tab.inner_text("#mv-found")


def test_the_board_tells_when_and_why(views, tab):
    tab.goto(views.url("tasks"))
    assert texts(tab, ".mv-card") == [
        "Legal the lawyers must answer",
        "Chained Waits for Legal (Blocked)",
        "Freed All that it waited for is finished.",
        "Third done Finished 2026-03-02",
        "Second done Finished 2026-03-01",
        "First done Finished 2026-03-01",
        "Stated Finished 2026-02-10 Shipped",
    ]


def test_the_timeline_goes_by_acceptance(views, tab):
    tab.goto(views.url("decisions"))
    assert texts(tab, ".mv-event time") == ["2026-03-02", "2026-01-25", "2026-01-20"]
    assert texts(tab, ".mv-event")[2].endswith("We cache: prices")
    assert (
        texts(tab, ".mv-event")[0] == "2026-03-02 Use a queue Accepted Queue. Proposed 2026-01-02"
    )


def test_health_agrees_with_lint_and_filters_by_rule(project, views, tab):
    found = project.findings("--kb", "kb")
    tab.goto(views.url("health"))
    assert tab.inner_text("#mv-account").startswith(f"mem lint reports {len(found)} findings. Not")
    hidden = int(re.search(r"(\d+) findings? about withheld", tab.inner_text("#mv-account"))[1])
    assert hidden + sum(map(int, texts(tab, ".mv-figures b")[1:5])) == len(found)
    tab.get_by_role("link", name="missing-path").press("Enter")
    tab.wait_for_url("**/health-missing-path.html")
    assert texts(tab, ".mv-place") == ["kb/docs/limits.md:5"]


def test_health_separates_suspects_and_marks_the_baseline(repo, tab):
    text = "# A\n\nSee [it](no.md).\n\nIt calls `charge_card()` in `src/pay.py`.\n"
    decision = task("D", "Accepted", "## Decision\n\nWe use `charge_card()` in `src/pay.py`.")
    code = {"src/pay.py": "def charge_card():\n    return 1\n"}
    repo.commit({"kb/index.md": text, "kb/decisions/d.md": decision, **code})
    repo.mem("lint", "--kb", "kb", "--write-baseline")
    repo.commit({"src/pay.py": "LIMIT = 1\n"})
    found = repo.findings("--kb", "kb")
    tab.goto(Views(repo, {}).url("health"))
    assert f"reports {len(found)} findings. Also shown: 1 error" in tab.inner_text("#mv-account")
    rows = {text.split()[0]: text for text in texts(tab, "article section")}
    assert "kb/index.md:3 broken-link in the baseline" in rows["Errors"]
    assert "kb/index.md:5 missing-symbol" in rows["Warnings"]
    assert "kb/decisions/d.md:6 missing-symbol" in rows["Suspects"]


def test_the_code_map_has_folders_a_filter_and_all_pages(views, tab):
    tab.goto(views.url("code"))
    assert texts(tab, "article summary") == ["lib/deep/down/ 45", "src/shop/ 3"]
    tab.get_by_label("Filter").fill("PAY/ca")
    assert texts(tab, "article summary") == ["src/shop/ 2", "pay/ 2"]
    assert texts(tab, ".mv-row") == ["card.py Map", "cash.py Map"]
    tab.get_by_label("Filter").fill("cart")
    assert len(texts(tab, ".mv-row a")) == 5
    tab.locator(".mv-more summary").press("Enter")
    assert len(texts(tab, ".mv-row a")) == 12


def test_the_filter_finds_files_on_the_other_pages(project, tab, tmp_path, monkeypatch):
    monkeypatch.setattr("mem.site.views.code_map.FILES_A_PAGE", 45)
    tab.goto(Views(project.clone(tmp_path / "copy"), {}).url("code"))
    tab.get_by_label("Filter").fill("cash")
    tab.get_by_role("link", name="src/shop/pay/cash.py").click()
    tab.wait_for_url("**/code-2.html?*")
    assert texts(tab, ".mv-row") == ["cash.py Map"]


def test_logs_are_found_by_the_dates_in_their_names(views, tab):
    tab.goto(views.url("logs"))
    assert texts(tab, ".mv-row time") == list(LOGS.values())
    tab.get_by_label("Filter").fill("2026-01")
    assert texts(tab, "article h2") == ["January 2026 2"]


def test_a_filtered_graph_is_full_marks_its_matches_and_lists_the_rest(repo, tab):
    files = {f"lone/p{n}.md": f"# Café {n}\n" for n in range(50)}
    files |= {"lone/a.md": "# Hub café\n\n[b](../b.md)\n", "b.md": "# Beside\n", "c.md": "# Far\n"}
    tab.goto(Views(repo, files).url("graph"))
    tab.select_option("[name=folder]", "lone")
    assert tab.locator("#mv-graph a").count() == 48
    tab.locator("#mv-rest summary").press("Enter")
    assert len({*texts(tab, "#mv-rest a"), *texts(tab, "#mv-graph a")}) == 51
    tab.select_option("[name=folder]", "")
    tab.get_by_label("Around").fill("cafe hub")
    assert sorted(texts(tab, "#mv-graph a")) == ["Beside", "Hub café"]
    assert texts(tab, "#mv-graph mark") == ["Hub café"]


def test_a_renamed_folder_keeps_its_history(project, tmp_path):
    copy = project.clone(tmp_path / "copy")
    copy.git("mv", "kb", "memory")
    copy.commit(day="2026-04-01")
    views = Views(copy, {}, "memory")
    assert views.text("changes").startswith("Wednesday, 4 March 2026 Added 1 Fresh")
    assert "Third done Finished 2026-03-02" in views.text("tasks")
    assert "Zebra" not in views.html["changes"]


def test_a_move_that_rewrites_the_page_is_still_a_move(repo):
    repo.commit({"kb/a/x.md": "# X\n\nOne thing.\n"}, day="2026-01-01")
    repo.commit({"kb/a/x.md": None, "kb/b/x.md": "# X\n\nAll else, now.\n"}, day="2026-01-02")
    assert "2026 Changed 1 X +3 −2 words Thursday" in Views(repo, {}).text("changes")


def test_without_history_there_is_a_notice(folder):
    assert "in no git repository" in Views(folder, {"a.md": "# A\n"}).html["changes"]
    assert "there is no commit yet" in Views(folder.init(), {}).html["changes"]
    folder.commit()
    assert "uncommitted changes to 1 page" in Views(folder, {"b.md": "# B\n"}).html["changes"]


@pytest.mark.parametrize(
    ("option", "notice"), [("--depth=1", "shallow clone"), ("--filter=blob:none", "git lacks")]
)
def test_a_partial_history_has_a_notice_and_invents_no_day(project, tmp_path, option, notice):
    project.git("config", "uploadpack.allowFilter", "true")
    views = Views(project.clone(tmp_path / "copy", option), {})
    assert notice in views.html["changes"]
    assert "Zebra" not in views.html["changes"]
    assert "Third done Finished 2026-03-04" not in views.text("tasks")
    assert "Second done Finished 2026-03-04" not in views.text("tasks")


def test_a_failing_git_call_has_a_notice(project, tmp_path, monkeypatch):
    copy, stand_in = project.clone(tmp_path / "copy"), tmp_path / "bin/git"
    stand_in.parent.mkdir()
    refuse = 'case "$*" in *diff-tree*) echo "out of memory" >&2; exit 128;; esac'
    stand_in.write_text(f'#!/bin/sh\n{refuse}\nexec "{shutil.which("git")}" "$@"\n')
    stand_in.chmod(0o755)
    monkeypatch.setenv("PATH", str(stand_in.parent), prepend=":")
    assert "failed: out of memory" in Views(copy, {}).html["changes"]
