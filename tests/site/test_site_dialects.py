"""Each dialect's syntax as a reader sees it in Chromium. One site serves all of these tests."""

# ruff: noqa: F401, F811 - fixtures are imported by name

import pytest
from browser import chromium, tab
from conftest import Project
from dialect_pages import OUTSIDE_THE_PAGES, PAGES
from test_site import Built, dead_links

PHONE = {"width": 390, "height": 800}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("dialects") / "project").init()
    project.commit(OUTSIDE_THE_PAGES | {f"kb/{name}": text for name, text in PAGES.items()})
    project.commit({"src/billing.py": None})
    return Built(project, {}).root


@pytest.fixture
def read(site, tab):
    def article(name):
        tab.goto((site / f"{name}.html").as_uri())
        return tab.locator("article")

    return article


def shown(locator):
    return [" ".join(text.split()) for text in locator.locator("visible=true").all_inner_texts()]


def style(locator, name):
    return locator.evaluate("(node, name) => getComputedStyle(node)[name]", name)


def test_every_link_leads_somewhere(site):
    assert dead_links(site) == []


def test_admonitions(read):
    page = read("mk/boxes")
    assert shown(page.locator(".admonition-title")) == ["Mind the gap", "Note"]
    assert style(page.locator(".admonition.warning"), "borderColor") == "rgb(255, 145, 0)"
    assert page.locator(".warning a").first.get_attribute("href") == "tabs.html"
    assert shown(page.locator("ol > li")) == ["A step No title", "The next"]
    assert shown(page.locator("li > .danger")) == ["No title"]
    assert shown(page.locator("pre")) == ["!!! note"]


def test_folded_admonitions(read):
    page = read("mk/boxes")
    assert shown(page.locator("details")) == ["Tip", "Unfolded In view", "More"]
    page.locator("details.tip summary").click()
    page.locator("details.bug summary").click()
    assert shown(page.locator("details p")) == ["Folded away", "In view", "Fenced away"]


def test_a_finding_stands_inside_its_admonition(read):
    assert shown(read("mk/boxes").locator(".admonition.warning .mem-finding b")) == ["missing-path"]


def test_tabs_and_a_fences_options(read):
    page = read("mk/tabs")
    assert shown(page.locator(".tabbed-block")) == ["Chosen at first", "Another set"]
    page.get_by_text("pip").click()
    assert shown(page.locator(".tabbed-block")) == ["a.py first = 1 second = 2", "Another set"]
    assert shown(page.locator(".hll")) == ["second = 2"]
    assert page.locator(".hll .linenos").get_attribute("data-linenos") == "8 "


def test_keys_marks_icons_and_definitions(read):
    page = read("mk/text")
    assert shown(page.locator("kbd")) == ["Ctrl", "Alt", "Del"]
    assert shown(page.locator("mark, sub, sup")) == ["marked", "2", "2"]
    assert "in C++ or C++:" in page.inner_text()
    assert page.locator("msub").count() == 1
    assert page.locator(".twemoji path").bounding_box()["width"] > 5
    assert shown(page.locator("dt, dd")) == ["Term", "Its meaning And more"]
    assert shown(page.locator(".mem-absent code")) == ["shop.pay"]


def test_a_link_to_what_a_build_makes_is_not_broken(read):
    page = read("mk/text")
    assert shown(page.locator(".mem-unpublished")) == ["Cart", "the API"]
    assert shown(page.locator(".mem-broken")) == ["nothing"]
    assert "undefined-reference" not in page.inner_text()


def test_attribute_lists_set_only_what_is_harmless(read):
    page = read("mk/text")
    assert shown(page.locator("h1")) == ["Text¶"]
    assert "{" not in page.inner_text() + page.page.title()
    assert page.locator("#pressing").count() == 1
    assert page.locator(".md-button").evaluate("a => a.getAttributeNames()") == ["class", "href"]
    assert page.locator("img").bounding_box()["width"] == 30
    assert style(page.locator(".grid"), "display") == "grid"
    assert shown(page.locator("div:not(.grid) > p > strong")) == ["Right after"]


def test_snippets(read, tab):
    page = read("mk/snippets")
    assert shown(tab.locator(".md-sidebar--secondary a")) == ["Sending a patch"]
    assert page.get_by_text("the tabs").get_attribute("href") == "tabs.html"
    assert shown(page.locator("pre")) == ["def pay(): ..."]
    assert page.locator("abbr").get_attribute("title") == "Pull request"


def test_vitepress(read, tab):
    page = read("vp/guide")
    assert shown(page.locator("h1 .mem-badge")) == ["beta"]
    assert shown(page.locator(".admonition.warning")) == ["Outer For Shop Inner Still outer"]
    assert shown(page.locator(".mem-added")) == ["npm add shop"]
    assert shown(page.locator(".mem-removed")) == ["npm add old"]
    page.locator("label", has_text="pay.py").click()
    assert shown(page.locator("pre")) == ["def pay(): ..."]
    assert shown(page.locator("#shared + p")) == ["Wanted"]
    assert shown(page.locator(".mem-absent code")) == ["Team"]
    assert [word for word in ("Unwanted", "alert", "toc") if word in page.text_content()] == []


def test_docusaurus(read):
    page = read("web/docs/guide")
    assert shown(page.locator(".tabbed-set")) == ["Apple Banana Soft"]
    page.get_by_text("Apple").click()
    assert shown(page.locator(".tabbed-block li")) == ["Crisp"]
    assert shown(page.locator(".admonition")) == [
        "Eat one Daily",
        "Stones Spit them out of a List<T>",
    ]
    assert shown(page.locator("strong")) == ["partial"]
    page.get_by_text("Recipe").click()
    assert page.locator("details code").text_content() == "peel \\\nslice\n"
    assert shown(page.locator(".hll")) == ["slice"]
    assert page.locator("h1 #own").count() == 1
    assert "import" not in page.inner_text()


def test_obsidians_callouts_and_embeds(read):
    page = read("vault/note")
    assert shown(page.locator("details.question")) == ["Why so?"]
    page.locator("summary").click()
    assert shown(page.locator("details mark")) == ["Because"]
    assert shown(page.locator(".mem-embed > :not(.mem-embed-source)")) == [
        "Weekdays",
        "From nine, see rota.",
        "Closed.",
    ]
    assert page.get_by_text("rota").get_attribute("href") == "sub/rota.html"


def test_math_is_drawn_and_prices_stay_text(read, tab):
    tab.set_viewport_size(PHONE)
    page = read("math")
    assert page.locator("p > math").all_text_contents() == ["p*q*r"]
    assert "not $5 and $10, $5-$10, $x$ or $HOME/$USER." in page.inner_text()
    assert shown(page.locator("p > a[href='images.html']")) == ["a.$on", "a.$off", "[1]"]
    above, below = (part.bounding_box() for part in page.locator("mfrac mi").all())
    assert above["y"] + above["height"] <= below["y"]
    assert (page.locator("mtr").count(), page.locator("msqrt").count()) == (2, 1)
    assert page.locator(".mem-finding").count() == 0
    assert shown(page.locator("code"))[1:] == ["x^", "\\def\\a{\\a\\a}\\a"]
    assert page.locator("img").count() == 0
    assert page.locator(".mem-formula").first.evaluate("box => box.scrollWidth > box.clientWidth")
    assert tab.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]


def test_images_have_their_sizes_and_follow_the_colour_scheme(read, tab):
    page = read("images")
    widths = [
        page.get_by_alt_text(alt).bounding_box()["width"] for alt in ("Sized", "Typed", "Tall")
    ]
    assert widths == [40, 50, 60]

    def sources():
        images = page.locator("img:not([width], [height]):visible").all()
        return [image.get_attribute("src") for image in images]

    assert sources() == ["p.png", "p.png"]
    tab.get_by_title("Switch to dark mode").click()
    tab.wait_for_selector("body[data-md-color-scheme=slate]")
    assert sources() == ["dark.png", "dark.png"]


def test_emoji_addresses_and_a_titled_alert(read):
    page = read("words")
    assert "Done 🎉 at 10:100:1 in std::x::y, :tada: :no_such_one:." in page.inner_text()
    assert shown(page.locator("a[href^=mailto]")) == ["ann@example.com"]
    assert shown(page.locator(".admonition.note p")) == ["With a title", "Text"]


def test_every_heading_is_in_the_contents(read, tab):
    read("words")
    entries = tab.locator(".md-sidebar--secondary a")
    assert shown(entries) == ["⚠️ Warnings", "हिन्दी", "🎉"]
    for entry in entries.all():
        entry.click()
        assert tab.locator(":target").text_content() == f"{entry.inner_text()}¶"


def test_a_wide_diagram_scrolls_on_a_phone(read, tab):
    tab.set_viewport_size(PHONE)
    drawing = read("words").locator(".mem-drawing")
    assert drawing.evaluate("box => box.scrollWidth") == 1200
    assert tab.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
