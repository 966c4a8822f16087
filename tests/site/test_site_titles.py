"""What pages and folders are called, wherever the site names them."""

# ruff: noqa: F401, F811 - fixtures are imported by name

import re

from browser import chromium, tab
from test_site import TOKEN, Built, dead_links
from test_site_navigation import SIDEBAR, heading, trail, visit
from test_site_search import search

TEXT = "Some words about it.\n"


def test_a_page_without_a_title_has_one_name_everywhere(tab, repo):
    repo.write({"mkdocs.yml": "docs_dir: kb\nnav:\n- Getting started: installation.md\n"})
    pages = {
        "MEM.config.md": "```yaml\nsite:\n  name: Shop\n```",
        "index.md": TEXT,
        "installation.md": "See [the notes](release-notes.md).",
        "release-notes.md": "---\ntags: [news]\n---\nSee [how](installation.md).",
        "user_guide/README.md": TEXT,
        "adr/2026-03-02-new-api.md": TEXT,
        "adr/Check-in rules.md": TEXT,
        "adr/x.md": "---\nname: Keep the job order\n---\n",
        "adr/glob.md": "# glob",
        "adr/skip.md": "---\ntitle: skip\n---\n",
    }
    site = Built(repo, pages)
    for address, title in {
        "index.html": "Shop",
        "installation.html": "Getting started",
        "release-notes.html": "Release notes",
        "user_guide/index.html": "User guide",
        "adr/index.html": "ADR",
        "adr/2026-03-02-new-api.html": "2026-03-02 new API",
        "adr/Check-in rules.html": "Check-in rules",
        "adr/x.html": "Keep the job order",
        "adr/glob.html": "glob",
        "adr/skip.html": "skip",
    }.items():
        assert re.search("<h1[^>]*>([^<]*)", site.body(address))[1] == title
    assert ">Getting started</a>" in site.body("release-notes.html")  # it links here
    assert ">Release notes</a>" in site.body("_views/tags.html")
    visit(tab, site, "release-notes.html")
    assert (tab.title(), trail(tab)) == ("Release notes - Shop", ["Home", "Release notes"])
    assert search(tab, "getting started") == search(tab, "installation")[:1] == ["Getting started"]


def test_emoji_codes_and_secrets_in_titles_and_labels(tab, repo):
    nav = f"nav:\n- ':books: Learn':\n  - 'Key {TOKEN}': key.md\n"
    repo.write({"mkdocs.yml": f"docs_dir: kb\n{nav}"})
    pages = {"a.md": "# :rocket: Launch", "b.md": "# :material-check: Tick", "c.md": "# a::b:x:"}
    site = Built(repo, pages | {"key.md": TEXT})
    visit(tab, site)
    section, _, *others = tab.evaluate(SIDEBAR)
    assert (section, others) == ("📚 Learn", ["a::b:x:", "🚀 Launch", "Tick"])
    assert search(tab, "launch") == ["🚀 Launch"]
    assert TOKEN not in site.everything()


def test_a_page_opens_the_folder_of_its_name(tab, repo):
    pages = {"usage.md": "# Using it", "usage/run.md": "# Run", "usage/add.md": "# Add"}
    site = Built(repo, pages | {"zoo.md": "# Zoo\n\n[All](usage/)"})
    visit(tab, site, "usage/run.html")
    assert tab.evaluate(SIDEBAR) == ["Using it", " Add", " Run", "Zoo"]
    assert trail(tab) == ["Home", "Using it", "Run"]
    assert dead_links(site.root) == []


def test_a_callout_is_titled_and_found_without_its_marker(tab, repo):
    repo.write({"docmd.config.js": "module.exports = {srcDir: 'kb'}"})
    text = (
        "# Jobs\n\n::: callout tip New feature\nAdded lately.\n:::\n\n::: callout warn\nSlow.\n:::"
    )
    site = Built(repo, {"index.md": text})
    visit(tab, site)
    assert tab.inner_text(".admonition.tip .admonition-title") == "New feature"
    assert tab.locator(".admonition.warning").count() == 1
    search(tab, "lately")
    assert "New feature Added lately. Slow." in tab.inner_text(".md-search-result__link")
