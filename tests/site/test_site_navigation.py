"""Finding one's way, in real Chromium: order, sidebar, breadcrumbs, neighbours and listings."""

# ruff: noqa: F401, F811 - fixtures are imported by name

import json
import re

import pytest
from browser import chromium, tab
from playwright.sync_api import expect
from test_site import PRIVATE, TOKEN, Built, dead_links

NEXT, PREVIOUS = ".md-footer__link--next", ".md-footer__link--prev"
# The sidebar as lines, indented by level, without the views.
SIDEBAR = """() => {
    const lines = (list, indent) => [...list.children].flatMap((item) => {
        const title = item.querySelector(".md-ellipsis").textContent.trim();
        const below = item.querySelector(":scope > .md-nav:not(.md-nav--secondary) > ul");
        return title === "Views" ? [] : [indent + title, ...(below ? lines(below, indent + " ") : [])];
    });
    return lines(document.querySelector(".md-nav--primary > ul"), "").slice(1);
}"""


def visit(tab, site, address="index.html"):
    tab.goto((site.root / address).as_uri())


def trail(tab):
    return [text.strip() for text in tab.locator(".mem-trail li").all_text_contents()]


def heading(tab):
    return tab.locator("article h1").evaluate("h1 => h1.firstChild.textContent")


def follow(tab, link):
    with tab.expect_navigation():
        link.click()
    return heading(tab)


def page(title, **fields):
    return f"---\n{json.dumps(fields)}\n---\n# {title}\n" if fields else f"# {title}\n"


def notes(count):
    return {f"notes/{number}.md": page(f"Note {number}") for number in range(1, count + 1)}


GUIDE = {
    "index.md": page("Shop"),
    "about.md": page("About"),
    "stray.md": page("Stray"),
    "plan.md": PRIVATE,
    "guide/build.md": page("Build"),
    "guide/setup.md": page("Set up"),
}
# Each says: the section "Learn" with "First steps" and "Build", the withheld page, then "About".
MENUS = {
    "mkdocs": {
        "mkdocs.yml": """
            site_name: Shop
            docs_dir: kb
            nav:
              - index.md
              - Learn: [First steps: guide/setup.md, guide/build.md, Gone: gone.md]
              - Merger: plan.md
              - about.md
              - Chat: https://example.com
        """
    },
    "mdbook": {
        "book.toml": '[book]\nsrc = "kb"',
        "kb/SUMMARY.md": """
            # Summary

            - [Learn]()
              - [First steps](guide/setup.md)
              - [Build](./guide/build.md)
            - [Merger](plan.md)
            - [About](about.md)
        """,
    },
    "docusaurus": {
        "docusaurus.config.js": "export default {presets: [['classic', {docs: {path: 'kb', sidebarPath: './sidebars.js'}}]]}",
        "sidebars.js": """
            export default {main: [
              {type: 'category', label: 'Learn', items: [{type: 'doc', id: 'guide/setup', label: 'First steps'}, 'guide/build']},
              {type: 'category', label: 'Merger', link: {type: 'doc', id: 'plan'}, items: ['about']},
            ]}
        """,
    },
    "vitepress": {
        "kb/.vitepress/config.ts": """
            export default defineConfig({themeConfig: {sidebar: [
              {text: 'Learn', base: '/guide/', items: [{text: 'First steps', link: 'setup'}, {text: 'Build', link: 'build.md'}]},
              {text: 'Merger', link: '/plan', items: [{text: 'About', link: '/about'}]},
            ]}})
        """
    },
    "jekyll": {
        "kb/_config.yml": "permalink: pretty",
        "kb/_data/header-menu.yml": "- {title: Other, url: /stray/}",
        "kb/_data/navigation.yml": """
            docs:
              - title: Learn
                children: [{title: First steps, url: /guide/setup/}, {title: Build, url: /guide/build/}]
              - {title: Merger, url: /plan/}
              - About: /about/
        """,
    },
    "docfx": {
        "kb/docfx.json": "{}",
        "kb/toc.yml": "[{name: Learn, href: guide/}, {name: Merger, href: plan.md}, {href: about.md}]",
        "kb/guide/toc.yml": "[{name: First steps, href: setup.md}, {name: Build, href: build.md}]",
    },
}


@pytest.mark.parametrize("tool", MENUS)
def test_the_projects_own_navigation_is_followed(tab, repo, tool):
    site = Built(repo.write(MENUS[tool]), GUIDE)
    visit(tab, site, "guide/build.html")
    shown = [line for line in tab.evaluate(SIDEBAR) if line != "Summary"]
    assert shown == ["Learn", " First steps", " Build", "About", "Stray"]
    assert trail(tab) == ["Home", "Learn", "Build"]
    assert follow(tab, tab.locator(NEXT)) == "About"
    assert "Merger" not in site.everything()
    assert dead_links(site.root) == []


def test_each_vitepress_folder_keeps_its_own_sidebar(tab, repo):
    config = """
        export default defineAdditionalConfig({themeConfig: {sidebar: {
          '/guide/': [{text: 'Start', link: '/guide/start'}, {text: 'See the API', link: '/api/theme-nav'}],
          '/api/': {base: '/api/theme-', items: [{text: 'API', items: [{text: 'Nav', link: 'nav'}, {text: 'Footer', link: 'footer'}]}]},
        }}})
    """
    names = ("guide/start", "api/theme-footer", "api/theme-nav")
    files = {f"en/{name}.md": page(name) for name in names} | {"config.ts": config}
    files[".vitepress/config.ts"] = "export default {rewrites: {'en/:rest*': ':rest*'}}"
    visit(tab, Built(repo, files))
    assert tab.evaluate(SIDEBAR) == ["En", " API", "  Nav", "  Footer", " Guide", "  Start"]


@pytest.mark.parametrize(
    "menu",
    [
        "nav: 7",
        "nav: [[[]], {a: null}, {3: [true]}, ../../x.md]",
        "nav: [about.md, about.md, {Again: [about.md]}]",
        f"nav: [{{'<img src=x onerror=alert(1)> {TOKEN}': about.md}}]",
    ],
)
def test_an_odd_menu_loses_no_page_and_shows_no_secret(tab, repo, menu):
    site = Built(repo.write({"mkdocs.yml": f"site_name: a\ndocs_dir: kb\n{menu}"}), GUIDE)
    visit(tab, site)
    seen = []
    while tab.locator(NEXT).count():
        seen.append(follow(tab, tab.locator(NEXT)))
    assert sorted(seen) == ["About", "Build", "Guide", "Set up", "Stray"]
    assert TOKEN not in site.everything()


ORDERS = {
    "by title": (
        {"a.md": page("step 10"), "b.md": page("Step 2"), "c.md": page("Éclair"), "d.md": "# Flan"},
        ["Éclair", "Flan", "Step 2", "step 10"],
    ),
    "by the index's list, not its prose": (
        {"index.md": "See [a](a.md).\n\n- [c](c.md)\n- [b](b.md)"}
        | {f"{name}.md": page(name.upper()) for name in "abc"},
        ["C", "B", "A"],
    ),
    "by stated position": (
        {"a.md": page("A"), "b.md": page("B", weight=20), "c.md": page("C", sidebar_position=3)},
        ["C", "B", "A"],
    ),
    "by a number in the name": ({"10-a.md": page("A"), "9-b.md": page("B")}, ["B", "A"]),
    "a folder by its category": (
        {"a.md": page("A"), "z/b.md": page("B"), "z/_category_.yml": "{label: First, position: 1}"},
        ["First", " B", "A"],
    ),
    "knowledge first, set-up last": (
        {
            "MEM.index.md": "- [s](MEM.config.md)\n- [r](AGENTS.md)",
            "MEM.config.md": page("Settings"),
            "AGENTS.md": page("Agent rules"),
            "archive/a.md": page("Old"),
            "zoo.md": page("Zoo"),
        },
        ["Zoo", "Archive", " Old", "Settings", "Agent rules"],
    ),
}


@pytest.mark.parametrize("name", ORDERS)
def test_order_without_a_menu(tab, repo, name):
    files, expected = ORDERS[name]
    visit(tab, Built(repo, files))
    assert tab.evaluate(SIDEBAR) == expected


def test_a_page_in_a_large_folder_says_where_it_is(tab, repo):
    site = Built(repo, notes(205) | {"index.md": page("Shop"), "notes/index.md": page("Notes")})
    visit(tab, site, "notes/201.html")
    assert trail(tab) == ["Home", "Notes", "Note 201"]
    near = [f" Note {number}" for number in range(191, 206)]
    assert tab.evaluate(SIDEBAR) == ["Notes", *near, " All pages (205)"]
    expect(tab.locator(".md-nav--primary [aria-current]")).to_have_text("Note 201")
    assert follow(tab, tab.locator(PREVIOUS)) == "Note 200"
    assert follow(tab, tab.locator(NEXT)) == "Note 201"
    assert follow(tab, tab.get_by_role("link", name="201 of 205")) == "Notes: all pages (2 of 2)"
    assert tab.locator(".mem-listing a").all_inner_texts() == [each[1:] for each in near[-5:]]
    assert follow(tab, tab.locator(PREVIOUS)) == "Notes: all pages (1 of 2)"
    assert follow(tab, tab.locator(".mem-trail").get_by_text("Notes")) == "Notes"
    assert dead_links(site.root) == []


def test_a_page_does_not_grow_with_its_folder(repo):
    few, many = (len(Built(repo, notes(count)).read("notes/20.html")) for count in (41, 99))
    assert few == many


def test_a_listing_shows_description_status_and_date(tab, repo):
    rows = page("Use rows", status="accepted", date="2026-03-02", description="Files <b>lock</b>.")
    repo.commit({"kb/decisions/plain.md": "# Plain\n\nIts first words."}, day="2026-01-05")
    visit(tab, Built(repo, {"decisions/rows.md": rows}), "decisions/index.html")
    assert [" ".join(row.split()) for row in tab.locator(".mem-listing li").all_inner_texts()] == [
        "Plain 2026-01-05 Its first words.",
        "Use rows Accepted 2026-03-02 Files <b>lock</b>.",
    ]
    assert follow(tab, tab.locator(".mem-trail a")) == "shop"
    expect(tab.locator(".mem-listing li")).to_have_text("Decisions 2 pages")


def test_a_task_links_to_its_blockers(tab, repo):
    files = {
        "MEM.index.md": page("Shop"),
        "tasks/current/ship.md": page(
            "Ship", status="open", depends_on=["pack", "plan", "buy", "a permit"]
        ),
        "tasks/current/pack.md": page("Pack", status="in progress"),
        "tasks/current/plan.md": PRIVATE,
        "tasks/done/buy.md": page("Buy", status="done"),
    }
    visit(tab, Built(repo, files), "tasks/current/ship.html")
    relations = tab.locator(".mem-relations")
    expect(relations.locator("dt")).to_have_text("Blocked by")
    shown = sorted(relations.locator("li").all_inner_texts())
    assert shown == ["Pack In progress", "a permit", "withheld"]
    assert follow(tab, relations.get_by_role("link")) == "Pack"
    expect(relations.locator("dt")).to_have_text("Blocks")
    assert follow(tab, relations.get_by_role("link")) == "Ship"


def test_pages_of_one_shape_keep_their_own_parts(tab, repo):
    config = "```yaml\nsite:\n  mkdocs:\n    site_url: https://example.com/shop/\n```"
    files = {f"notes/{n}.md": f"# {n} & co\n\n## Part {n}\n\n### Step {n}" for n in "abcd"}
    site = Built(repo, files | {"MEM.config.md": config})
    for before, name, after in ("abc", "bcd"):
        visit(tab, site, f"notes/{name}.html")
        assert tab.title() == f"{name} & co - shop"
        links = [
            tab.get_attribute(f"link[rel={rel}]", "href") for rel in ("canonical", "prev", "next")
        ]
        assert links == [
            f"https://example.com/shop/notes/{name}.html",
            f"../notes/{before}.html",
            f"../notes/{after}.html",
        ]
        assert tab.get_attribute(".md-skip", "href").endswith(f"#{name}--co")
        contents = tab.locator(".md-sidebar--secondary a").all_inner_texts()
        assert contents == [f"Part {name}", f"Step {name}"]
    assert 'href="/shop/notes/a.html"' in site.read("404.html")


def test_the_keyboard_unfolds_a_section(tab, repo):
    visit(tab, Built(repo, GUIDE))
    sidebar = tab.locator(".md-nav--primary")
    build = sidebar.get_by_role("link", name="Build")
    expect(build).to_be_hidden()
    sidebar.get_by_role("link", name="Stray").focus()
    tab.keyboard.press("Tab")
    tab.keyboard.press("Space")
    assert follow(tab, build) == "Build"


def test_on_a_phone_the_drawer_opens_at_the_page(tab, repo):
    tab.set_viewport_size({"width": 390, "height": 800})
    title = 'The "long" way & ' + "round" * 30
    site = Built(repo, GUIDE | {"guide/way.md": f"# {title}\n\n## Tools"})
    visit(tab, site, "guide/setup.html")
    expect(tab.locator(NEXT)).to_have_attribute("aria-label", f"Next: {title}")
    assert follow(tab, tab.locator(NEXT)) == title
    assert tab.evaluate("document.documentElement.scrollWidth") == 390
    tab.click(".md-header [for=__drawer]")
    sidebar = tab.locator(".md-nav--primary")
    sidebar.locator(".md-nav__link[for=__toc]").click()
    sidebar.get_by_role("link", name="Tools").click()
    tab.wait_for_url(re.compile("#tools$"))


@pytest.mark.parametrize("feature", ["navigation.sections", "navigation.expand", "navigation.tabs"])
def test_the_themes_features_shape_the_sidebar(tab, repo, feature):
    config = f"```yaml\nsite:\n  mkdocs:\n    theme:\n      features: [{feature}]\n```"
    visit(tab, Built(repo, GUIDE | {"MEM.config.md": config}))
    if feature == "navigation.tabs":
        assert follow(tab, tab.locator(".md-tabs").get_by_text("Guide")) == "Guide"
    assert follow(tab, tab.locator(".md-nav--primary").get_by_role("link", name="Build")) == "Build"
