"""A folder beside a `mkdocs.yml` is read as MkDocs reads it."""

import re
import subprocess
import sys
from html.parser import HTMLParser
from urllib.parse import unquote, urljoin

import pytest

from mem.kb.knowledge_base import KnowledgeBase

CONFIG = """\
site_name: Shop
site_url: https://example.com/shop/
use_directory_urls: {directory_urls}
markdown_extensions:
  - admonition
  - attr_list
  - footnotes
  - md_in_html
  - pymdownx.details
  - pymdownx.snippets
  - pymdownx.superfences
  - pymdownx.tabbed: {{alternate_style: true}}
  - pymdownx.emoji
  - toc: {toc}
"""
HEADINGS = """\
# Backup & restore

## Step 1 — Prepare

## Café `au_lait()` *now*

## Setup

## Setup

## A.b/c: d?

## Named {#own-name}

## Classy {: .wide #with-class }

## :smile: Icons

#Tight

!!! note "Inside"

    ## In a note

=== "Tab"

    ### In a tab

A paragraph.[^1]
{: #paragraph }

<a id="by-hand"></a>

<div markdown>
## In a div
</div>

--8<-- "shared/part.md"

[^1]: A footnote.
"""
ANCHORS = """backup-restore backup--restore step-1-prepare step-1--prepare cafe-au_lait-now
    café-au_lait-now setup setup_1 setup-1 abc-d own-name named with-class classy icons smile-icons
    tight in-a-note in-a-tab inside paragraph by-hand in-a-div from-a-part fn:1 nowhere"""
TARGETS = """../index.md ../headings.md ssl.md gone.md ../gone/ ../../headings ../../headings/#setup
    ../../headings/#nowhere ../ssl ../ssl/#certs /shop/headings/ /shop/gone/ ../headings.html
    ../../headings.html ../../headings.md
    ../img/a.png ../../img/a.png ../img/b.png ../../../img/a.png ssl.html#certs ssl.html#nowhere"""


class Built(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.ids, self.headings, self.links = set(), [], {}
        self.feed(re.search(r'(?s)role="main".*<footer', path.read_text("utf-8"))[0])

    def handle_starttag(self, tag, attrs):
        attributes = dict(attrs)
        self.ids.add(attributes.get("id"))
        if re.fullmatch(r"h\d", tag):
            self.headings.append(attributes["id"])
        if tag == "a" and "title" in attributes:
            self.links[attributes["title"]] = attributes["href"]


def works(site, page, href):
    """Whether a browser that follows the link gets a file, and finds the anchor in it."""
    address, _, anchor = unquote(urljoin(f"/shop/{page}", href)).partition("#")
    file = site / address.removeprefix("/shop/")
    file = file / "index.html" if file.is_dir() else file
    return (
        address.startswith("/shop/")
        and file.is_file()
        and (not anchor or anchor in Built(file).ids)
    )


@pytest.mark.parametrize(
    ("directory_urls", "toc"),
    [
        ("true", "{}"),
        ("false", "{slugify: !!python/name:markdown.extensions.toc.slugify_unicode ''}"),
    ],
)
def test_anchors_and_verdicts_are_those_of_a_real_build(repo, directory_urls, toc):
    targets = [*(f"../headings.md#{anchor}" for anchor in ANCHORS.split()), *TARGETS.split()]
    links = "".join(f'!!! tip\n\n    [x]({target} "{target}")\n\n' for target in targets)
    files = {
        "index.md": "# Home",
        "headings.md": HEADINGS,
        "guide/ssl.md": "## Certs",
        "img/a.png": b"png",
    }
    repo.write({f"docs/{name}": text for name, text in (files | {"guide/links.md": links}).items()})
    repo.write(
        {
            "shared/part.md": "## From a part\n",
            "mkdocs.yml": CONFIG.format(directory_urls=directory_urls, toc=toc),
        }
    )
    subprocess.run([sys.executable, "-m", "mkdocs", "build", "--quiet"], cwd=repo.root, check=True)
    site, ending = repo.root / "site", "/index.html" if directory_urls == "true" else ".html"

    page = KnowledgeBase.open(repo.root / "docs").pages["docs/headings.md"]
    real = Built(site / f"headings{ending}").headings
    assert [h.anchor for h in page.headings] == [
        a for a in real if a not in ("tight", "from-a-part")
    ]

    hrefs = Built(site / f"guide/links{ending}").links
    dead = {target for target in targets if not works(site, f"guide/links{ending}", hrefs[target])}
    findings = repo.findings("--kb=docs", "--select=broken-link,broken-anchor")
    assert {finding["subject"] for finding in findings} == dead
    assert 12 < len(dead) < len(targets) - 12


def site(repo, pages, config=""):
    files = {f"docs/{name}": text for name, text in pages.items()}
    return repo.write(files | {"mkdocs.yml": f"site_name: Shop\n{config}"})


def test_what_only_a_build_knows_is_counted(repo):
    pages = {"index.md": "[a](api.md#shop.Cart) [b](made/x.md) [c](#gone)", "api.md": "::: shop"}
    report = site(repo, pages, "plugins: [gen-files]").mem("lint", "--repo", "--json").json
    assert [finding["subject"] for finding in report["findings"]] == ["#gone"]
    assert report["summary"]["links_not_checked"] == 2
    assert (
        "Not checked: 2 links that only the built site can judge." in report["summary"]["notices"]
    )


def test_a_page_that_was_deleted_is_not_one_that_a_plugin_makes(repo):
    site(repo, {"index.md": "[b](b.md)", "b.md": "# B"}, "plugins: [gen-files]").commit()
    repo.commit({"docs/b.md": None})
    assert repo.lint("--repo") == ["docs/index.md:1:5 broken-link"]


@pytest.mark.parametrize(
    ("config", "orphans"),
    [
        ("nav: [index.md, {Guide: [a.md, b.md]}]", [("docs/c.md", "warning")]),
        ("nav: [index.md, a.md, b.md]\nnot_in_nav: c.md", []),
        ("nav: [index.md, a.md, b.md]\nplugins: [awesome-pages]", []),
        ("", []),
    ],
)
def test_only_a_navigation_that_is_written_out_makes_orphans(repo, config, orphans):
    site(repo, {f"{name}.md": f"# {name}" for name in ("index", "a", "b", "c")}, config)
    for scope in ("--repo", "--kb=docs"):
        assert [(f["path"], f["severity"]) for f in repo.findings(scope)] == orphans


def test_the_config_can_name_the_tool_or_deny_it(repo):
    site(repo, {"index.md": "# A & b\n\n[x](#a-b) [y](#a--b)"})
    assert repo.lint("--kb=docs") == ["docs/index.md:3:15 broken-anchor"]
    repo.write({"docs/MEM.config.md": "```yaml\ndialects: {.: github}\n```"})
    assert repo.lint("--kb=docs") == ["docs/index.md:3:5 broken-anchor"]
    repo.write(
        {"mkdocs.yml": None, "docs/MEM.config.md": "```yaml\ndialects: {/docs: mkdocs}\n```"}
    )
    assert repo.lint("--kb=docs") == ["docs/index.md:3:15 broken-anchor"]
    repo.write({"docs/MEM.config.md": "```yaml\ndialects: {.: mkdoc}\n```"})
    assert "did you mean `mkdocs`" in repo.findings("--kb=docs")[0]["message"]


def test_from_outside_the_site_a_link_leads_to_the_page_on_github(repo):
    site(repo, {"index.md": "# A & b"}).write(
        {"README.md": "[x](docs/index.md#a--b) [y](docs/index.md#c)"}
    )
    assert repo.lint("--repo") == ["README.md:1:29 broken-anchor"]


def test_a_move_keeps_addresses_and_includes_working(repo):
    links = '[a](../guide/ssl#certs) [b](/guide/ssl/)\n\n!!! note\n\n    [c](guide/ssl.md)\n\n--8<-- "docs/guide/ssl.md"\n'
    site(repo, {"index.md": "# Home", "async.md": links, "guide/ssl.md": "## Certs"}).commit()
    repo.write_with("--kb=docs", "mv", "guide/ssl.md", "tls.md")
    assert repo.read("docs/async.md") == links.replace("guide/ssl", "tls")
    repo.write_with("--kb=docs", "mv", "async.md", "deep/async.md")
    assert repo.read("docs/deep/async.md").startswith("[a](../../tls#certs) [b](/tls/)")
    assert repo.lint("--kb=docs") == []


def test_search_reads_a_containers_body_as_prose(repo):
    site(repo, {"index.md": "# Home\n\n??? tip\n\n    ## Refunds\n\n    They take a week.\n"})
    [hit] = repo.mem("--kb=docs", "search", "week", "--json").json["hits"]
    assert (hit["section"], hit["line"]) == ("Refunds", 7)


def test_a_snippet_that_git_ignores_is_written_before_the_build(repo):
    page = '--8<-- "docs/guide/made.md"\n\n--8<-- "docs/guide/gone.md"\n'
    config = {"mkdocs.yml": "site_name: Shop\n", ".gitignore": "/docs/guide/made.md\n"}
    repo.commit({**config, "docs/guide/a.md": page})
    found = repo.findings("--repo", "--select", "broken-link")
    assert [finding["subject"] for finding in found] == ["docs/guide/gone.md"]


@pytest.mark.parametrize(
    "opening", ["???+ tip\n", '===+ "Tab"\n', "Term\n:   Its meaning\n", "!!!note\n"]
)
def test_the_body_of_every_container_is_prose(repo, opening):
    site(repo, {"index.md": f"# Home\n\n{opening}\n    See [it](gone.md).\n"})
    found = repo.findings("--kb=docs", "--select", "broken-link")
    assert [finding["subject"] for finding in found] == ["gone.md"]


def test_a_placeholder_for_the_host_and_an_odd_separator(repo):
    config = """
        site_name: Shop
        site_url: https://[name].github.io/p/
        markdown_extensions: [toc: {separator: '\\u'}]
    """
    page = "# A b\n\n[1](/p/a/)\n[2](#a-b)\n"
    repo.commit({"mkdocs.yml": config, "docs/a.md": page})
    found = repo.lint("--repo", "--select", "broken-link,broken-anchor")
    assert found == ["docs/a.md:4:5 broken-anchor"]


def test_an_admonition_is_no_description(repo):
    boxes = '!!! warning "Experimental"\n    It may change.\n\n!!! tip\n    It is new.\n'
    page = f"# Work\n\n{boxes}\nIt builds many projects.\n"
    repo.write({"mkdocs.yml": "site_name: Shop\n", "docs/work.md": page})
    kb = KnowledgeBase.open(repo.root / "docs")
    assert kb.pages["docs/work.md"].description == "It builds many projects."
