"""The folder of a `_config.yml` is read as Jekyll reads it."""

import pytest

RULES = ("--select", "broken-link,broken-anchor,undefined-reference")
SITE = {
    "docs/_config.yml": """
        baseurl: /shop
        permalink: pretty
        collections:
          guides: {output: true}
        """,
    "docs/b.md": """
        ---
        redirect_from: [/old/]
        ---
        ## a -- b
        Text.
        {: .wide #para}

        {% include part.md %}
        """,
    "docs/c.md": "---\npermalink: /elsewhere/\n---\n{% include table.html %}\n",
    "docs/team.html": "---\npermalink: /people/\n---\n",
    "docs/_includes/part.md": "## Pasted\n",
    "docs/_guides/s/A_b.md": "---\n---\n",
    "docs/_posts/2020-01-02-Hi_there.md": "---\ncategories: news\n---\n",
}


def broken(repo, *scope):
    found = repo.findings(*RULES, *(scope or ["--repo"]))
    return [f"{finding['line']} {finding['severity']} {finding['rule']}" for finding in found]


@pytest.mark.parametrize("scope", [("--repo",), ("--kb", "docs")])
def test_addresses(repo, scope):
    page = """
        [1](../b/#a--b) [2](/shop/old/#para) [3](b.md#pasted) [4](../elsewhere/#from-the-table)
        [5](/shop/guides/s/A_b/) [6](/shop/news/2020/01/02/Hi_there/) [7](../people/)
        [8](../c/)
        [9](../people/ana/)
        [10](../b/#gone)
        """
    repo.commit(SITE | {"docs/a.md": page})
    assert broken(repo, *scope) == [
        "3 error broken-link",
        "4 error broken-link",
        "5 error broken-anchor",
    ]


def test_liquid(repo):
    page = """
        [1]({% link _guides/s/A_b.md %}) [2]({{ site.baseurl }}{% post_url 2020-01-02-Hi_there %})
        {% raw %}[3]({% link raw.md %}){% endraw %} {% comment %}[4](gone.md){% endcomment %} [5][r]
        [6]({% link gone.md %})
        [7]({{ site.baseurl }}/b/#gone)
        [8]({{ "/gone/" | relative_url }})
        {% include_relative gone.md %}
        {% highlight md %}
        [code](gone.md)
        {% endhighlight %}

        [r]: {{ site.repository }}/issues
        """
    repo.commit(SITE | {"docs/a.md": page})
    assert broken(repo) == [
        "3 error broken-link",
        "4 error broken-anchor",
        "5 warning broken-link",
        "6 error broken-link",
    ]


def test_source_and_kramdowns_own_anchors(repo):
    page = "## 1. Café time\n\n[1](a.html#caf-time)\n[2](b.html)\n"
    repo.commit({"_config.yml": "source: web\nkramdown: {input: kramdown}\n", "web/a.md": page})
    assert broken(repo) == ["4 error broken-link"]


@pytest.mark.parametrize(
    "files",
    [
        {"_config.yml": "theme: minima\n"},
        {"_config.yml": "permalink: pretty\nsource_dir: source\n"},
    ],
)
def test_a_theme_alone_or_another_tools_config_changes_nothing(repo, files):
    repo.commit(
        {"README.md": "[1](/docs/gone.md) [2](docs/a.html) {% include x.md %}\n", "docs/a.md": ""}
    )
    before = repo.findings(*RULES, "--repo")
    repo.commit(files)
    assert (len(before), repo.findings(*RULES, "--repo")) == (2, before)


def test_a_move_keeps_the_style_of_links(repo):
    page = "[1]({% link old.md %}#k) [2](old.html) [3]({{ site.baseurl }}/old.html) [4](old)\n"
    repo.commit({"docs/_config.yml": "theme: minima\n", "docs/old.md": "## K\n", "docs/a.md": page})
    repo.mem("mv", "docs/old.md", "docs/x/new.md", "--kb", "docs")
    assert repo.read("docs/a.md") == page.replace("old", "x/new")


@pytest.mark.parametrize(
    ("plugin", "expected"),
    [("module Filter; end", ["1 error broken-link"]), ("class Tags < Generator; end", [])],
)
def test_a_plugin_of_the_sites_own_may_make_pages(repo, plugin, expected):
    repo.commit(SITE | {"docs/_plugins/own.rb": plugin, "docs/a.md": "[a](../tags/)\n"})
    assert broken(repo) == expected
