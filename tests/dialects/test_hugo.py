"""The content folders of a Hugo site are read as Hugo reads them."""

import pytest

RULES = ("--select", "broken-link,broken-anchor,undefined-reference")
SITE = {
    "site/hugo.toml": 'baseURL = "https://shop.test/p/"\n[permalinks]\nblog = "/b/:year/:slug/"\n',
    "site/static/img/a.png": "",
    "site/content/Docs/My Page (v1.2).md": """
        +++
        aliases = ["old", "/Top/Old.html"]
        +++
        ## a -- b
        ## É² x
        ## Own {.c #own}
        ## Other {id="other"}
        {{< alert >}}Careful{{< /alert >}}
        """,
    "site/content/Docs/sub/x.md": "---\nslug: Sl\n---\n## Keys\n",
    "site/content/Docs/sub/_index.md": "{{< api-reference >}}\n",
    "site/content/u.md": "---\nurl: /U/x\n---\n",
    "site/content/blog/trip/index.md": "---\ntitle: Big, Title\ndate: 2026-01-02\n---\n",
}
PAGE = "site/content/Docs/a.md"


def broken(repo, *scope):
    found = repo.findings(*RULES, *(scope or ["--repo"]))
    return [f"{finding['line']} {finding['severity']} {finding['rule']}" for finding in found]


@pytest.mark.parametrize("scope", [("--repo",), ("--kb", "site/content")])
def test_addresses(repo, scope):
    page = """
        [1](../my-page-v1.2/#a--b) [2](/p/docs/old/#é-x) [3](/Top/Old.html#own) [4](../old#other)
        [5](../sub/sl/) [6](/U/x/) [7](/b/2026/big-title/) ![8](/img/a.png) [9](/blog/)
        [10](/tags/x/) [11](../sub/#made-by-the-shortcode)
        [12](../sub/x/)
        [13](/blog/trips/)
        [14](../my-page-v1.2/#gone)
        """
    repo.commit(SITE | {PAGE: page})
    assert broken(repo, *scope) == [
        "4 error broken-link",
        "5 warning broken-link",
        "6 error broken-anchor",
    ]


def test_references(repo):
    page = """
        [1]({{< ref "x#keys" >}}) [2]({{< relref "sub/X.md" >}}#keys) [3]({{% ref "/docs/sub" %}})
        [4]({{< ref path="trip" >}}) <a href="{{< ref "../u.md" >}}">5</a> [6][six] [7][seven]
        [8]({{< ref "My Page (v1.2).md" >}}) {{</* ref "escaped" */>}} [9]({{< ref "/blog" >}})
        [10]({{< ref "/docs/sub/sl" >}})
        [11]({{< ref "x" >}}#locks)
        {{< highlight md >}}
        [code](gone.md)
        {{< /highlight >}}

        [six]: {{< ref u >}}
        [seven]: {{< param repo >}}/issues
        """
    repo.commit(SITE | {PAGE: page})
    assert broken(repo) == ["4 error broken-link", "5 error broken-anchor"]


def test_languages_and_mounts(repo):
    repo.commit(
        {
            "config/_default/config.yaml": "baseURL: https://shop.test/\n",
            "config/_default/languages.toml": "[en]\n[fr]\n",
            "config/_default/module.yaml": """
                mounts:
                  - {source: content, target: content}
                  - {source: manual, target: content/docs}
                """,
            "manual/a.md": "## Keys\n",
            "manual/a.fr.md": "## Clés\n",
            "content/b.md": """
                [1](/docs/a/#keys) [2](/fr/docs/a/#clés) [3]({{< ref "docs/a#keys" >}})
                [4](/fr/docs/a/#keys)
                """,
            "content/b.fr.md": '[1]({{< ref "/docs/a#clés" >}}) [2](../docs/a/#clés)\n',
        }
    )
    assert repo.lint(*RULES, "--repo") == ["content/b.md:2:5 broken-anchor"]


def test_without_a_real_base_an_address_may_start_with_one(repo):
    config = {"site/hugo.toml": 'baseURL = "http://localhost"\n'}
    repo.commit(SITE | config | {PAGE: "[1](/shop/api/x.html)\n[2](/docs/gone/)\n"})
    assert broken(repo) == ["2 warning broken-link"]


def test_the_config_of_another_program_makes_no_site(repo):
    repo.commit(
        {"config.toml": "base_url = 1\n", "content/a.md": "[b](../b/)\n", "content/b.md": ""}
    )
    assert broken(repo) == ["1 warning broken-link"]


def test_a_move_keeps_the_style_of_links(repo):
    page = '{{< ref "old#k" >}} [a]({{< relref "/Docs/old.md" >}}) [b](../old/) [c](/p/docs/old/)\n'
    files = {"site/hugo.toml": SITE["site/hugo.toml"], "site/content/Docs/old.md": "## K\n"}
    repo.commit(files | {PAGE: page})
    repo.mem("mv", "site/content/Docs/old.md", "site/content/x/new.md", "--kb", "site/content")
    assert repo.read(PAGE) == (
        '{{< ref "new#k" >}} [a]({{< relref "/x/new.md" >}}) [b](../../x/new/) [c](/p/x/new/)\n'
    )


def test_an_archetype_is_a_template(repo):
    page = "+++\ndate = {{ .Date }}\n+++\n"
    repo.commit({"site/archetypes/default.md": page, "site/content/a.md": page})
    found = repo.lint("--select", "invalid-frontmatter", "--kb", "site")
    assert found == ["site/content/a.md:2:1 invalid-frontmatter"]


def test_our_own_site_follows_a_reference(repo, tmp_path):
    repo.commit(SITE | {PAGE: '[keys]({{< ref "x#keys" >}})\n'})
    repo.mem("site", "build", "--kb", "site/content", "--out", tmp_path / "out")
    assert '<a href="sub/x.html#keys">keys</a>' in (tmp_path / "out/Docs/a.html").read_text()


def test_a_reference_may_be_percent_encoded(repo):
    page = '[1]({{< ref "My%20Page%20(v1.2).md" >}})\n[2]({{< ref "My%20Other.md" >}})\n'
    repo.commit(SITE | {PAGE: page})
    assert broken(repo) == ["2 error broken-link"]
