"""The site's search, in real Chromium."""

# ruff: noqa: F401, F811 - fixtures are imported by name

from browser import chromium, tab
from test_site_browser import ERROR, MARKUP, home


def search(page, query):
    page.evaluate("document.querySelector('.md-search-result__list').replaceChildren()")
    page.get_by_role("textbox", name="Search").fill(query)
    titles = page.locator(".md-search-result__item h1")
    titles.first.wait_for()
    return titles.all_text_contents()


def test_search_finds_an_error_and_opens_it(tab, home):
    tab.goto(f"{home}/decisions/rows.html")
    for query in ("retryWithBackoff", "backoff", "db/pool.py", "checkout hangs", "被锁"):
        assert search(tab, query) == ["Locks"]
    assert search(tab, f"sqlite3.{ERROR} (order 8812)")[0] == "Locks"
    assert search(tab, ERROR) == ["Locks", f"{ERROR} Archived"]
    tab.locator(".md-search-result__link").first.click()
    tab.wait_for_url(f"{home}/locks.html#symptom")


def test_markup_stays_text_on_a_phone(tab, home):
    tab.set_viewport_size({"width": 390, "height": 800})
    tab.goto(f"{home}/locks.html")
    assert MARKUP in tab.inner_text(".mem-backlinks")
    tab.get_by_label("Open search").click()
    assert search(tab, MARKUP) == [MARKUP]
    with tab.expect_navigation():
        tab.keyboard.press("Enter")
    assert tab.text_content("article h1") == tab.text_content(".mem-page-tag") == MARKUP
    assert tab.locator("[onerror]").count() == 0
