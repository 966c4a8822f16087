"""The site's search, in real Chromium."""

# ruff: noqa: F401, F811 - fixtures are imported by name

import shutil

import pytest
from browser import chromium, tab
from hypothesis import given, settings
from hypothesis import strategies as st
from playwright.sync_api import expect
from test_site import Built
from test_site_browser import ERROR, MARKUP, home

from mem.recall.query import Query
from mem.recall.words import split
from mem.site import search as site_search

HITS = ".md-search-result__link"
FILLER = "Nothing happens here.\n\n" * 60
NOTES = {f"n{n}.md": f"# Note {n}\n\nThe Web team reviewed job {n}." for n in range(12)}
REFUSED = "could not connect to {}: connection refused, see {}/pool.log"
TOPICS = {
    "refused.md": f"# Database down\n\n```\n{REFUSED.format('db-1:5432', '/var/log')}\n```",
    "long.md": "# Debugging\n\nA traceback shows the most recent call last, with file, line and module. Run main.",
    "release.md": "# Releases\n\nA deployment starts from a tag.",
    "retry.md": "# Backoff\n\nEach retry follows one policy.",
    "cluster.md": "# Cluster\n\nKubernetes runs it.",
    "menu.md": "# Menu\n\nLa crème brûlée, Straße.",
    "zh.md": "# 运维\n\n部署之前必须清理缓存目录。",
    "ja.md": "# 手順\n\nデータベースの接続を確認します。",
    "c.md": "# C\n\nC is a net gain. Force the user name.",
    "cpp.md": "# Engine\n\nIt is written in C++.",
    "cs.md": "# Client\n\nIt is written in C#.",
    "dotnet.md": "# Runtime\n\nIt needs .NET, `--force` and `user.name`.",
}
FIRST = {
    REFUSED.format("pg-7.internal:6543", "/srv/app"): "refused",
    f'Traceback (most recent call last):\n  File "/a/main.py", line 3, in <module>\n    run()\nOSError: {REFUSED.format("h:1", "/a")}': "refused",
    "how do we deploy": "release",
    "dpeloy": "release",
    "policies": "retry",
    "retries": "retry",
    "kuberentes cluster": "cluster",
    "ukbernetes": "cluster",
    "cubernetes": "cluster",
    "ubernetes runs": "cluster",
    "seployment": "release",
    "kuber": "cluster",
    "creme brulee": "menu",
    "strasse": "menu",
    "如何清理缓存？": "zh",
    "データベースに接続できないのはなぜ？": "ja",
    "C++": "cpp",
    "c#": "cs",
    ".NET": "dotnet",
    "--force": "dotnet",
    "user.name": "dotnet",
}


def box(page):
    return page.get_by_role("textbox", name="Search")


def search(page, query):
    box(page).fill(query)
    page.wait_for_selector(".md-search-result__list[aria-busy=false]", state="attached")
    return page.locator(".mem-hit-title").all_text_contents()


def opened(page, repo, pages):
    root = Built(repo, pages).root
    page.goto((root / "index.html").as_uri())
    return root


def test_each_sort_of_query_ranks_as_mem_search_does(tab, repo):
    opened(tab, repo, TOPICS | NOTES)
    for query, first in FIRST.items():
        titles = search(tab, query)
        hits = repo.mem("search", "--kb=kb", "--json", "--", query).json["hits"]
        assert (hits[0]["path"], titles) == (f"kb/{first}.md", [hit["title"] for hit in hits]), (
            query
        )
    assert search(tab, "zzyzx") == []
    assert tab.inner_text(".md-search-result__meta") == "No page matches"
    search(tab, "kuberentes")
    assert "reading “kuberentes” as “kubernetes”" in tab.inner_text(".md-search-result__meta")


def test_word_forms_of_the_knowledge_bases_language(tab, repo):
    pages = {"a.md": "# Заметка\n\nПеред релизом проверьте настройки очередей."}
    opened(tab, repo, pages | NOTES | {"MEM.config.md": "```yaml\nkb_language: ru\n```"})
    for query in ("настройка", "настройками", "очередь", "релиз"):
        assert search(tab, query) == ["Заметка"], query


PIECES = [*FIRST, "HTTPServer utf8Text", "йЁİς", "हिन्दी।", "ที่นี่", "한국어", "ｶﾞ①", "a.b::c_d", "e.g. the", "at f (a.js:1:2)", "10.0.0.1", *' \n"-.#+(']  # fmt: skip
# Python and the browser may know different versions of Unicode; these blocks have long been stable.
LETTERS = st.characters(min_codepoint=0x20, max_codepoint=0x4FF, exclude_categories=["C"])


def test_the_browser_splits_words_as_python_does(tab):
    tab.add_script_tag(content=site_search.engine().decode())

    @settings(max_examples=300, derandomize=True, deadline=None)
    @given(st.lists(st.sampled_from(PIECES) | st.text(LETTERS, max_size=6)).map("".join))
    def agree(text):
        found = tab.evaluate("text => [memSearch.split(text), memSearch.parse(text)]", text)
        assert found == [list(split(text)), Query.parse(text)._asdict()]

    agree()


def test_search_finds_an_error_and_opens_it(tab, home):
    tab.goto(f"{home}/decisions/rows.html")
    for query in ("retryWithBackoff", "backoff", "db/pool.py", "checkout hangs", "被锁"):
        assert search(tab, query) == ["Locks"]
    assert search(tab, f"sqlite3.{ERROR} (order 8812)")[0] == "Locks"
    assert search(tab, ERROR) == ["Locks", f"{ERROR} Archived", "Use rows"]
    tab.locator(HITS).first.click()
    tab.wait_for_url(f"{home}/locks.html?mark=*#symptom")
    expect(tab.locator("article mark")).to_have_text(
        ["Locks", "OperationalError", "database", "locked"]
    )
    tab.go_back()
    expect(box(tab)).to_have_value(ERROR)
    expect(tab.locator(HITS)).to_have_count(3)
    expect(tab.locator(HITS).first).to_be_focused()


@pytest.mark.parametrize(
    "folded",
    [
        "<details><summary>More</summary>\n\nFeed the walruses.\n\n</details>",
        '=== "Cats"\n\n    Feed them.\n\n=== "Others"\n\n    ??? note\n\n        Feed the walruses.',
    ],
)
def test_a_hit_opens_at_the_match_unfolded(tab, repo, folded):
    page = f"# Zoo\n\n## Care\n\nNone.\n\n## Care\n\n{FILLER}{folded}\n\n{FILLER}"
    repo.write({"mkdocs.yml": "site_name: Zoo\ndocs_dir: kb"})
    opened(tab, repo, {"zoo.md": page} | NOTES)
    for _ in ("from another page", "from the page itself"):
        search(tab, "walrus")
        tab.keyboard.press("Enter")
        expect(tab.locator("article mark")).to_have_text("walruses")
        expect(tab.locator("article mark")).to_be_in_viewport()
        assert tab.locator("h2:target").count() == 1
        tab.evaluate("scrollTo(0, 0)")


def test_the_keyboard_alone(tab, repo):
    opened(tab, repo, TOPICS | NOTES)
    is_open = tab.locator("#__search")
    tab.keyboard.press("/")
    assert len(search(tab, "team")) == 10
    for key in ["ArrowDown"] * 11 + ["Enter"]:
        tab.keyboard.press(key)
    expect(tab.locator(HITS).nth(10)).to_be_focused()
    tab.keyboard.press("Tab")
    expect(is_open).to_be_checked()
    tab.keyboard.press("Tab")
    expect(is_open).not_to_be_checked()
    for key in ("Shift+Tab", "Escape"):
        tab.keyboard.press("/")
        expect(is_open).to_be_checked()
        tab.keyboard.press(key)
        expect(is_open).not_to_be_checked()


def test_an_enter_before_the_index_has_loaded_is_not_lost(tab, repo):
    opened(tab, repo, TOPICS | NOTES)
    held = []
    tab.route("**/search/pages.js", lambda route: held.append(route))
    with tab.expect_request("**/search/pages.js"):
        tab.keyboard.type("/kubernetes\n")
    expect(tab.locator(".md-search-result__meta")).to_have_text("Loading…")
    held[0].continue_()
    tab.wait_for_url("**/cluster.html?*")


def test_a_query_loads_few_files_and_a_very_common_word_is_still_found(tab, repo, monkeypatch):
    monkeypatch.setattr(site_search, "MAX_PLACES", 5)
    monkeypatch.setattr(site_search, "_FILE_SIZES", dict.fromkeys(site_search._FILE_SIZES, 60))
    root = opened(tab, repo, TOPICS | NOTES | {"team.md": "# Team\n\nThe team."})
    loaded = []
    tab.on("request", lambda request: loaded.append(request.url))
    assert search(tab, "policy") == ["Backoff"]
    assert len(loaded) < 8 < len(list((root / "search").rglob("*.js"))) / 10
    assert search(tab, "the team")[0] == "Team"
    assert search(tab, "ukbernetes") == ["Cluster"]


def test_a_site_that_is_built_anew_or_has_lost_its_index(tab, repo):
    root = opened(tab, repo, TOPICS)
    assert search(tab, "") == []
    Built(repo, {"new.md": "# Walrus"})
    assert search(tab, "walrus") == ["Walrus"]
    tab.reload()
    shutil.rmtree(root / "search")
    assert search(tab, "walrus") == []
    assert tab.inner_text(".md-search-result__meta") == "The search data could not be loaded"
    assert set(tab.problems) == {"Failed to load resource: net::ERR_FILE_NOT_FOUND"}
    tab.problems.clear()


def test_markup_stays_text_on_a_phone(tab, home):
    tab.set_viewport_size({"width": 390, "height": 800})
    tab.goto(f"{home}/locks.html")
    assert MARKUP in tab.inner_text(".mem-backlinks")
    tab.locator(".mem-search-open").click()
    expect(box(tab)).to_be_focused()
    assert search(tab, MARKUP)[0] == MARKUP
    with tab.expect_navigation():
        tab.keyboard.press("Enter")
    expect(tab.locator("article h1 mark").first).to_be_visible()
    assert tab.text_content("article h1") == tab.text_content(".mem-page-tag") == MARKUP
    assert tab.locator("[onerror]").count() == 0
