"""The site's views: what each shows, and what none may."""

import json
import posixpath
import re
import subprocess
import sys
from html import unescape
from pathlib import Path
from urllib.parse import unquote

import pytest
from browser import chromium, tab  # noqa: F401
from conftest import Project

TOKEN = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"
MARKUP = "</script><img src=x onerror=alert(1)>"
VIEWS = "changes code decisions glossary graph health logs symptoms tags tasks".split()  # noqa: SIM905


def page(title, body="", **fields):
    return f"---\n{json.dumps({'title': title, **fields})}\n---\n{body}\n"


class Views:
    def __init__(self, project, files, kb="kb"):
        project.write({f"{kb}/{name}": text for name, text in files.items()})
        self.site = project.root.parent / "site"
        result = project.mem("site", "build", "--kb", kb, "--out", self.site)
        assert result.code == 0, result.err
        self.html = {
            path.stem: re.search(r"(?s)<article[^>]*>(.*)</article>", path.read_text("utf-8"))[1]
            for path in sorted(self.site.glob("_views/*.html"))
        }
        self.names = [name for name in self.html if "-" not in name]

    def text(self, name):
        """From the first group on."""
        html = self.html[name][re.search("<h2|<details", self.html[name]).start() :]
        return " ".join(unescape(re.sub(r"<[^>]*>", " ", html)).split())

    def url(self, name):
        return (self.site / f"_views/{name}.html").as_uri()


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    root = tmp_path_factory.mktemp("demo") / "shop"
    script = Path(__file__).parents[2] / "examples/demo.py"
    subprocess.run([sys.executable, script, root], check=True)
    return Views(Project(root), {}, "MEM")


def test_a_view_with_nothing_to_show_is_left_out(repo):
    assert Views(repo, {"a.md": "# A\n"}).names == ["changes", "health"]


def test_the_demo_has_every_view_and_every_link_resolves(demo):
    assert demo.names == VIEWS
    for name, html in demo.html.items():
        for href in re.findall(r'href(?:=|":)"([^"]*)"', html):
            file, _, anchor = unquote(href).partition("#")
            target = demo.site / posixpath.normpath(f"_views/{file or f'{name}.html'}")
            assert (f'id="{anchor}"' if anchor else "<article") in target.read_text("utf-8")


def test_a_tag_on_a_page_leads_to_its_group(demo):
    html = (demo.site / "architecture/checkout.html").read_text("utf-8")
    anchors = re.findall(r'_views/tags\.html#([^"]+)', html)
    groups = dict(re.findall(r'<h2 id="([^"]+)">(\w+)', demo.html["tags"]))
    assert {groups[anchor] for anchor in anchors} == {"payments", "cart"}


@pytest.mark.parametrize(
    ("view", "said"),
    [
        ("decisions", "Replaced by Store orders in SQLite → Move orders to PostgreSQL"),
        ("tasks", "Open 2 Add gift cards Ready Send receipts by email P3 Ready In progress 1"),
        ("tasks", "Blocked 1 Add a third machine Waits for Try PgBouncer on staging (In progress)"),
        ("symptoms", "Still happens 1 FATAL: sorry, too many clients already Checkout runs out"),
        ("symptoms", "Closed 1 AmountMismatch: expected 2997, got 2996 Totals are a cent short"),
        ("glossary", "G 1 Gateway the service that charges cards. I 1"),
        ("code", "payments.py Checkout Checkout runs out of connections"),
        ("health", "checkout.md:15 missing-path src/shop/billing.py no longer exists renamed to"),
        ("health", "Open doubts 1 Checkout Unverified"),
    ],
)
def test_what_the_demo_shows(demo, view, said):
    assert said in demo.text(view)


def test_either_end_may_state_a_supersession_and_a_cycle_ends(repo):
    files = {
        "decisions/2024-01-01-a.md": page("A", supersedes="2025-01-01-b"),
        "decisions/2025-01-01-b.md": page("B", supersedes="2024-01-01-a"),
        "decisions/c.md": page("C"),
        "logs/2025-01-31.md": "- One\n",
        "logs/2025-02-01.md": "- Two\n",
    }
    views = Views(repo, files)
    assert views.text("decisions") == (
        "2025 1 2025-01-01 B Superseded Replaces A Replaced by A "
        "2024 1 2024-01-01 A Superseded Replaces B Replaced by B Undated 1 C"
    )
    assert views.text("logs") == "February 2025 1 2025-02-01 Two January 2025 1 2025-01-31 One"


def test_nothing_of_a_withheld_page_or_a_secret_is_shown(repo):
    hidden = {"visibility": "private", "tags": ["merger"], "workstream": "merger"}
    link = "[the merger](../tasks/merger.md)"
    files = {
        "tasks/merger.md": page("Merger", "`src/merger.py` [a](a.md)", status="Open", **hidden),
        "tasks/a.md": page("A", "[b](../decisions/b.md)", depends_on=["merger"], tags=[TOKEN]),
        "decisions/merger-2.md": page("Merger", supersedes="b", **hidden),
        "decisions/b.md": page("B", f"## Decision\n{link}", superseded_by="merger-2"),
        "decisions/c.md": f"# C\n\nStatus: after {link}\n\nSee {link}.\n",
        "troubleshooting/d.md": page("D", f"## Symptom\n{link}\n\n{'x ' * 110}{TOKEN}"),
        "glossary/e.md": f"# E\n\n- **Deal**: {link}\n- **Key**: {TOKEN}\n\n## Plan\n\n{link}\n",
        "logs/2025-01-01.md": "- [Merger][m]\n- Lunch\n\n[m]: ../tasks/merger.md\n",
    }
    views = Views(repo.write({"src/merger.py": ""}), files)
    assert set(views.names) == set(VIEWS) - {"code"}
    assert re.findall(r"(?i).{0,30}(?:merger|ghp.a1b2)", "".join(views.html.values())) == []
    assert views.text("tasks") == "Open 1 A Waits for 1 page not shown"


def test_long_lists_are_split_and_lose_nothing(repo, monkeypatch):
    monkeypatch.setattr("mem.site.views.paging.ROWS_A_PAGE", 20)
    views = Views(repo, {f"tasks/t{n}.md": page(f"T{n}", status="Open") for n in range(30)})
    first = re.search(r'href="([^"]+)\.html">See all 30', views.html["tasks"])[1]
    assert f'href="{first}-2.html"' in views.html[first]
    shown = [re.findall(r"T\d+", views.text(name)) for name in ("tasks", first, f"{first}-2")]
    assert [len(titles) for titles in shown] == [25, 20, 10]
    assert len({*shown[1], *shown[2]}) == 30


def test_the_graph_filters_and_its_nodes_are_links(demo, tab):  # noqa: F811
    tab.goto(demo.url("graph"))
    nodes = tab.locator("#mv-graph a")
    tab.select_option("[name=workstream]", "scaling")
    assert nodes.count() == 5
    tab.select_option("[name=folder]", "tasks")
    assert sorted(nodes.all_inner_texts()) == ["Add a third machine", "Try PgBouncer on staging"]
    assert tab.locator("#mv-graph path").count() == 1
    tab.select_option("[name=tag]", "database")
    nodes.click()
    tab.wait_for_url("**/tasks/current/try-pgbouncer.html")


@pytest.mark.parametrize(("width", "most"), [(1400, 48), (390, 24)])
def test_a_crowded_graph_is_bounded_and_no_labels_collide(repo, tab, width, most):  # noqa: F811
    files = {f"p{n}.md": page(f"{n} " + "long title " * 9, f"[a](p{n // 2}.md)") for n in range(60)}
    tab.set_viewport_size({"width": width, "height": 900})
    tab.goto(Views(repo, files).url("graph"))
    assert tab.inner_text("#mv-count").startswith(f"The {most} most linked of 60 pages")
    boxes = tab.eval_on_selector_all("#mv-graph a", "l => l.map(a => a.getBoundingClientRect())")
    assert len(boxes) == most
    for at, a in enumerate(boxes):
        for b in boxes[:at]:
            beside = a["right"] <= b["left"] or b["right"] <= a["left"]
            assert beside or a["bottom"] <= b["top"] or b["bottom"] <= a["top"]


def test_markup_stays_text_in_every_view(repo, tab):  # noqa: F811
    body = f"## Symptom\n`{MARKUP}` [a](../tasks/a.md) [b](../../src/%3Cimg%3E.py)"
    fields = {"tags": [MARKUP], "workstream": MARKUP, "assignee": MARKUP, "status": MARKUP}
    folders = ("tasks", "decisions", "troubleshooting", "logs", "glossary", "<img>")
    files = {f"{folder}/a.md": page(MARKUP, body, **fields) for folder in folders}
    repo.commit({"src/<img>.py": "", "kb/gone.md": page(MARKUP)})
    repo.commit({"kb/gone.md": None, **{f"kb/{name}": files[name] for name in files}})
    views = Views(repo, {})
    for name in VIEWS:
        tab.goto(views.url(name))
        assert MARKUP in tab.text_content("article")
        assert tab.locator("article img").count() == 0


def test_a_single_page_may_be_the_glossary(repo):
    views = Views(repo, {"reference/Glossary.md": "# Key terms\n\n## Adapter\n\nA bridge.\n"})
    assert views.text("glossary") == "A 1 Adapter A bridge."


def test_a_full_stop_after_a_term_is_no_part_of_its_meaning(repo):
    views = Views(repo, {"glossary.md": "# Terms\n\n**Blob**. A unit of data.\n"})
    assert views.text("glossary") == "B 1 Blob A unit of data."


def test_a_stated_symptom_comes_before_the_faulty_code(repo):
    body = "## Problem\n\nIt waits in a loop:\n\n```python\nfor each in all: wait()\n```\n"
    views = Views(repo, {"solutions/a.md": page("Loop", body, symptoms=["Batches are slow"])})
    assert views.text("symptoms") == "No status 1 Batches are slow Loop"
