"""What the site adds to a page: its standing, findings, backlinks, source links and settings."""

import re
import subprocess
import sys
from pathlib import Path

import pytest
from test_site import PRIVATE, Built, dead_links

from mem.site.host import pattern_for

CODE = "import os\n\n\ndef charge_card(order):\n    return order\n"


def config(text):
    return {"MEM.config.md": f"```yaml\nsite: {text}\n```"}


def test_header_gives_status_dates_and_tags(repo):
    page = "---\nstatus: accepted\nverified: 2026-03-09\ntags: [pay]\n---\n# A\n\nText"
    repo.commit({"kb/a.md": page}, day="2026-03-02")
    facts = re.search(r'</h1><p class="mem-facts">(.*?)</p>', Built(repo, {}).body("a.html"))[1]
    assert re.sub("<.*?>", "", facts) == "Accepted Changed 2026-03-02 Verified 2026-03-09 pay"


def test_findings_stand_at_their_block_and_are_not_searched(repo):
    page = "# A\n\nFirst.\n\n- Uses `src/billing.py`.\n- Other\n\nUnverified: it is fast."
    repo.commit({"kb/index.md": page, "src/billing.py": CODE})
    repo.commit({"src/billing.py": None, "src/payments.py": CODE})
    site = Built(repo, {})
    item = re.search(r"<li>Uses.*?</li>", site.body())[0]
    assert "<b>missing-path</b>" in item and "renamed to src/payments.py" in item
    assert site.body().count("missing-path") == 1
    assert '<span class="mem-marker mem-marker-doubt">Unverified</span> it' in site.body()
    assert "payments" not in site.searched()


def test_withheld_pages_stay_out_of_findings_banners_and_backlinks(repo):
    repo.commit({"kb/moved.md": f"{PRIVATE}\n[a](a.md)"})
    files = {
        "moved.md": None,
        "merger.md": f"{PRIVATE}\n[a](a.md)",
        "index.md": "[Old](moved.md)\n\n[b](merger.md#nothing)\n\n[c](gone.md)",
        "a.md": "# A\n\nStatus: Superseded by [Merger plan](merger.md)",
    }
    repo.commit({f"kb/{name}": text for name, text in files.items()})
    site = Built(repo, {})
    assert re.findall("(?i).{0,40}merger.{0,40}", site.everything()) == []
    assert site.body().count("<b>broken-link</b>") == 1
    assert "<b>Superseded.</b>" in site.body("a.html")
    assert "mem-backlinks" not in site.body("a.html")


def test_further_backlinks_are_folded(repo):
    site = Built(repo, {f"n{n}.md": "[a](a.md) [a](a.md)" for n in range(33)} | {"a.md": "# A"})
    shown, folded = site.body("a.html").split("<summary>3 more</summary>")
    assert (shown.count("<li><a href"), folded.count("<li><a href")) == (30, 3)


@pytest.mark.parametrize(
    ("remote", "start"),
    [
        ("https://x:p%40s@s@github.com/a/b.git", "https://github.com/a/b/blob"),
        ("https://x:p/s@github.com/a/b?token=s", "https://github.com/a/b/blob"),
        ("git@github.com-work:a/b.js.git", "https://github.com/a/b.js/blob"),
        ("ssh://git@gitlab.example.com:2222/a/b/c", "https://gitlab.example.com/a/b/c/-/blob"),
        ("http://gitlab.example.com:81/a/b/", "http://gitlab.example.com:81/a/b/-/blob"),
        ("https://example.com/a/b.git", ""),
        ("/srv/github.com/a.git", ""),
    ],
)
def test_host_comes_from_the_remote_without_credentials(remote, start):
    assert pattern_for(remote).removesuffix("/HEAD/{path}#L{line}") == start


def test_references_lead_to_the_host(repo):
    page = "`src/pay.py` `src/pay.py:3` `charge_card()` [x](../src/pay.py#L2) [y](../src/pay.py:5) `src/new.py`"
    repo.commit({"src/pay.py": CODE, "kb/index.md": page})
    repo.git("remote", "add", "origin", "https://me:hunter2@github.com/a/b.git")
    site = Built(repo.write({"src/new.py": ""}), {})
    ends = re.findall(r'href="https://github.com/a/b/blob/HEAD/(.*?)"', site.body())
    assert ends == ["src/pay.py", *(f"src/pay.py#L{line}" for line in (3, 4, 2, 5))]
    assert "hunter2" not in site.everything()
    site = Built(repo, config("{source_url: 'https://example.com/{commit}/{path}#n{line}'}"))
    assert f'"https://example.com/{repo.git("rev-parse", "HEAD")}/src/pay.py#n4"' in site.body()


def test_own_mkdocs_settings_cannot_run_code_or_write_elsewhere(repo):
    settings = (
        "{mkdocs: {hooks: [kb/hook.py], site_dir: elsewhere, copyright: <b>Shop,"
        " theme: {custom_dir: kb, language: de, logo: l.png, palette: {primary: teal}}}}"
    )
    files = {"hook.py": "open('ran', 'w')", "main.html": "own", "l.png": b"png", "index.md": "# A"}
    html = Built(repo, config(settings) | files).read("index.html")
    for wanted in ("&lt;b&gt;Shop", 'lang="de"', 'src="l.png"', 'data-md-color-primary="teal"'):
        assert wanted in html
    assert {path.name for path in repo.root.iterdir()} == {".git", "kb"}


@pytest.mark.parametrize(
    "settings",
    [
        "{mermaid: ../../far.js}",
        "{mkdocs: {theme: {logo: a.md}}}",
        "{mkdocs: {theme: {language: xx}}}",
    ],
)
def test_a_setting_that_names_nothing_fit_is_an_error(repo, settings):
    result = repo.write(config(settings) | {"MEM.index.md": ""}).mem("site", "build", "--json")
    assert (result.code, result.json["error"]["code"]) == (2, "bad-config")


def test_plugin_keeps_a_projects_nav_less_withheld_pages(repo):
    nav = "nav: [{Start: index.md}, {Deals: [{Merger: plan.md}]}, {Guide: [g/a.md]}]"
    repo.write({"mkdocs.yml": f"site_name: Shop\ntheme: material\nplugins: [search, mem]\n{nav}"})
    repo.write({"docs/index.md": "# Home", "docs/g/a.md": "# Alpha", "docs/plan.md": PRIVATE})
    subprocess.run([sys.executable, "-m", "mkdocs", "build", "-qs"], cwd=repo.root, check=True)
    html = repo.read("site/index.html")
    words = ("Start", "Guide", "Deals", "Merger", "md-search")
    assert [word for word in words if word in html] == ["Start", "Guide"]


def test_every_link_in_the_demo_resolves(folder):
    demo = Path(__file__).parents[2] / "examples/demo.py"
    subprocess.run([sys.executable, demo, folder.root / "demo"], check=True, capture_output=True)
    assert folder.mem("site", "build", "--out", "../site", cwd="demo").code == 0
    assert dead_links(folder.root / "site") == []
