"""Where no tool publishes a folder, it is read as GitHub shows it."""

import pytest


@pytest.mark.parametrize(
    ("text", "dead"),
    [
        (
            "The cost is $C[row][col]$.\n\n$$\nF[g](t) = M[i][j]\n$$\n\n$5 for [x](gone.md), or $6.",
            ["gone.md"],
        ),
        (
            "# Shop ![build](https://example.com/b.svg)\n\n[a](#shop-) [b](#shop-build)",
            ["#shop-build"],
        ),
        ('# <img src="https://example.com/l.png"> Shop\n\n[a](#-shop) [b](#shops)', ["#shops"]),
        ("<h1 align=center><code>Shop</code></h1>\n\n[a](#shop) [b](#shops)", ["#shops"]),
        ("<div>\n<H2>\n  Q &amp; A\n</H2>\n</div>\n\n[a](#--q--a) [b](#q--a) [c](#h2)", ["#h2"]),
        ("[a](pkg#usage) [b](pkg/#install) [c](pkg#readme)", ["pkg/#install"]),
        ('<a href="#ideas-kim" title="Ideas">🤔</a> <a href="#b" title="B">Text</a>', ["#b"]),
        ("Add it under `### Taken from NOTES.md`. [x](#gone)", ["#gone"]),
        ("A map `m` has [key: string] and [x].\n\n[key: string]: unknown;\n[x]: gone", ["gone"]),
        ("[[toc]] and [[a habit]] are text here. [x](gone.md)", ["gone.md"]),
        ("[[pkg/README]] is a link here, and so is [[gone]].", ["gone"]),
    ],
)
def test_links_that_are_dead(repo, text, dead):
    repo.write({"README.md": text, "pkg/README.md": "# Package\n\n## Usage"})
    assert [finding["subject"] for finding in repo.findings("--repo")] == dead


def severities(repo, files):
    repo.commit(files)
    found = repo.findings("--repo", "--select", "broken-link,broken-anchor,orphan-page")
    return {finding["subject"] or finding["path"]: finding["severity"] for finding in found}


def test_a_placeholder_or_what_may_be_a_sites_address_is_only_a_warning(repo):
    page = "[a](url) [b](/docs/setup) [c](/docs/setup.md) [d](/docs/logo.png) [e](.) [f](b.md)"
    assert severities(repo, {"docs/a.md": page, "docs/b.md": ""}) == {
        "url": "warning",
        "/docs/setup": "warning",
        "/docs/setup.md": "error",
        "/docs/logo.png": "error",
    }


@pytest.mark.parametrize(
    ("text", "hint"),
    [
        ("[a](#-tools)\n\n## 🛠\ufe0f Tools", "did you mean `#%EF%B8%8F-tools`?"),
        ("[a](#usage)\n\n```\n\n## Usage", "inside a code block; check the fences above it"),
        ("[a](#hooks-configuration)\n\n## Desktop integration", "correct the anchor or remove it"),
        ("[a](notes/)", "correct the link or remove it"),
    ],
)
def test_a_hint_can_be_followed(repo, text, hint):
    repo.write({"README.md": text, "docs/notes.md": "# Notes"})
    [finding] = repo.findings("--repo")
    assert finding["message"].endswith(hint)


def test_a_link_may_lead_to_the_root_or_the_projects_home(repo):
    page = "[a](../..) [b](../../#usage) [c](../../../../) [d](../../../../fork) [e](../../#gone)"
    assert severities(repo, {"README.md": "## Usage", "docs/b/c.md": page}) == {
        "../../#gone": "error"
    }


def test_a_link_to_the_root_follows_a_move(started):
    started.commit({"README.md": "# Shop", "MEM/docs/a.md": "# A\n\n[home](../..)\n"})
    assert started.mem("mv", "MEM/docs/a.md", "MEM/docs/deep/a.md").code == 0
    assert "[home](../../..)" in started.read("MEM/docs/deep/a.md")
    assert started.mem("site", "build").code == 0
