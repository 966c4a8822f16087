"""The site in real Chromium. Every test also fails on a console error or an outside request."""

# ruff: noqa: F401, F811 - fixtures are imported by name

import pytest
from browser import chromium, hosted, tab
from test_site import Built

from mem.site.settings import MERMAID

ERROR = "OperationalError: database is locked"
MARKUP = "<img src=x onerror=alert(1)>"
DIAGRAM = "# Flow\n\n```mermaid\ngraph LR\n  cart --> till\n```"
PAGES = {
    "index.md": "# Home\n\n- [Locks](locks.md)\n- [Files](decisions/files.md)",
    "locks.md": f"---\nqueries: [checkout hangs]\n---\n# Locks\n\nIntro\n\n## Symptom\n\n```text\nsqlite3.{ERROR}\n```\n\nSee `retryWithBackoff` in `src/db/pool.py`. 数据库被锁定",
    "archive/locks.md": f"# {ERROR}\n\n{ERROR}, {ERROR}",
    "decisions/files.md": "---\nstatus: superseded\nsuperseded_by: rows\n---\n# Use files",
    "decisions/rows.md": "# Use rows\n\nMind the [locks](../locks.md).",
    f"{MARKUP}.md": f"---\ntitle: '{MARKUP}'\ntags: ['{MARKUP}']\n---\n{MARKUP.replace('img', 'svg')} `{MARKUP}` [a]({MARKUP.replace(' ', '')}) [l](locks.md)",
}


@pytest.fixture(params=["http", "file"])
def home(request, repo):
    """The site's URL: under a sub-path of a server, then on disk."""
    root = Built(repo, PAGES).root
    with hosted(root) as url:
        yield url if request.param == "http" else root.as_uri()


def test_follow_a_supersession_and_a_backlink_and_switch_theme(tab, home):
    tab.goto(f"{home}/decisions/files.html")
    tab.locator(".mem-banner a").click()
    tab.wait_for_url(f"{home}/decisions/rows.html")
    tab.goto(f"{home}/locks.html")
    tab.locator(".mem-backlinks").get_by_text("Use rows").click()
    tab.wait_for_url(f"{home}/decisions/rows.html")
    assert tab.get_attribute("body", "data-md-color-scheme") == "default"
    tab.get_by_title("Switch to dark mode").click()
    tab.wait_for_selector("body[data-md-color-scheme=slate]")


def test_a_failed_diagram_script_leaves_the_source_and_search(tab, repo):
    root = Built(repo, PAGES | {"flow.md": DIAGRAM}).root
    with tab.expect_event("console"):
        tab.goto((root / "flow.html").as_uri())
    tab.get_by_label("Search", exact=True).fill("backoff")
    tab.locator(".md-search-result__item").get_by_text("Locks").wait_for()
    assert "cart --> till" in tab.inner_text(".mem-diagram")
    assert tab.problems == [
        f"outside request: {MERMAID}",
        "Failed to load resource: net::ERR_FAILED",
    ]
    tab.problems.clear()


@pytest.mark.parametrize(("setting", "shown"), [("draw.js", "2 lines"), ("false", "graph LR")])
def test_diagrams_from_a_local_script_or_not_at_all(tab, repo, setting, shown):
    script = "mermaid = {initialize() {}, render: async (id, text) => ({svg: `${text.trim().split('\\n').length} lines`})}"
    config = f"```yaml\nsite:\n  mermaid: {setting}\n```"
    root = Built(repo, {"index.md": DIAGRAM, "draw.js": script, "MEM.config.md": config}).root
    tab.goto((root / "index.html").as_uri())
    tab.locator(".mem-diagram").get_by_text(shown).wait_for()
