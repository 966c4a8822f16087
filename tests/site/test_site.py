"""`mem site`: what is published, how it reads, and where it is written."""

import os
import re
import subprocess
import sys
from html import unescape
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import unquote, urlsplit

import pytest

PRIVATE = "---\nvisibility: private\n---\n# Merger plan\n"
TOKEN = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"
SVG = '<svg xmlns="http://www.w3.org/2000/svg">{}</svg>'


class Built:
    def __init__(self, project, files):
        project.write({f"kb/{name}": content for name, content in files.items()})
        self.root = project.root.parent / "site"
        result = project.mem("site", "build", "--kb", "kb", "--out", self.root, "--json")
        assert result.code == 0, result.out
        self.report = result.json
        paths = (path for path in self.root.rglob("*") if path.is_file())
        names = {path.relative_to(self.root).as_posix() for path in paths}
        self.views = {name for name in names if name.startswith("_views/")}
        frame = ("_views/", "assets/", "search/", "sitemap", ".")
        self.files = {name for name in names if not name.startswith(frame)}

    def read(self, name):
        return (self.root / name).read_text(encoding="utf-8")

    def body(self, name="index.html"):
        return re.search(r"<article[^>]*>(.*)</article>", self.read(name), re.DOTALL)[1]

    def everything(self):
        return "".join(map(self.read, [*self.files, *self.views])) + self.searched()

    def searched(self):
        return "".join(path.read_text("utf-8") for path in self.root.glob("search/*/*.js"))


def dead_links(root):
    """Each link within the site that leads to no file, or to no anchor in it."""
    pages = {path: path.read_text(encoding="utf-8") for path in root.rglob("*.html")}
    ids = {p: set(map(unescape, re.findall(r' id="([^"]*)"', html))) for p, html in pages.items()}
    dead = []
    for path, html in pages.items():
        for href in set(re.findall(r'<\w+ (?:[^<>]* )?(?:href|src)="([^"]*)"', html)):
            url = urlsplit(unescape(href))
            to = Path(os.path.normpath(path.parent / unquote(url.path))) if url.path else path
            no_anchor = url.fragment and to in ids and unquote(url.fragment) not in ids[to]
            if not (url.scheme or url.netloc) and (no_anchor or not to.is_file()):
                dead.append(f"{path.relative_to(root)}: {href}")
    return sorted(dead)


RENDERED = {
    "[a](guide/b.md#set-up)": '<a href="guide/b.html#set-up">a</a>',
    "[[b#Set up|c]]": '<a href="guide/b.html#set-up">c</a>',
    "[d][r]\n\n[r]: guide/": '<a href="guide/index.html">d</a>',
    '<a href="guide/b.md" onclick="x()">é</a>': '<a href="guide/b.html">é</a>',
    "`guide/b.md`": '<a href="guide/b.html"><code>guide/b.md</code></a>',
    "![[p.png|20]]": '<img width="20" alt="p.png" src="p.png">',
    "![far](https://example.com/p.png)": '<a href="https://example.com/p.png">far</a>',
    "[f](gone.md)": '<a class="mem-broken" title="Broken link">f</a>',
    "[g](javascript:x())": '<a class="mem-unpublished" title="Not part of this site">g</a>',
    "[[ -f x ]]": "<p>[[ -f x ]]</p>",
    "List<T> and Set<S>, <kbd>K</kbd>": "List&lt;T&gt; and Set&lt;S&gt;, <kbd>K</kbd>",
    "<script>x()</script>": "&lt;script&gt;x()&lt;/script&gt;",
    '<div id="__config" class="mermaid" style="x">h</div>': "<div>h</div>",
    "(see https://example.com/a_(b)).": '">https://example.com/a_(b)</a>).',
    "## Größe {#size}": '<span id="größe-size"></span><h2 id="size">Größe<a class="headerlink"',
    "<h3>By hand</h3>": '<span id="by-hand"></span><h3>By hand</h3>',
    "- [x] done": '<input type="checkbox" disabled="" aria-label="Done" checked="">',
    "| i |\n|--:|\n| j |": '<td align="right">j</td>',
    "> [!WARNING]\n> Hot": '<div class="admonition warning">',
    "k[^n]\n\n[^n]: Note": '<li id="fn:1"><p>Note</p>',
    "```python\nimport os\n```": '<span class="kn">import</span>',
}


def test_markdown_reads_as_on_github(repo):
    files = {"index.md": "\n\n".join(RENDERED), "guide/b.md": "## Set up", "p.png": b"png"}
    body = Built(repo, files).body()
    assert [source for source, html in RENDERED.items() if html not in body] == []


def test_every_page_gets_its_own_address(repo):
    addresses = {
        "MEM.index.md": "index.html",
        "index.md": "index-2.html",
        "README.md": "README.html",
        "_views/index.md": "_views_/index.html",
        "404.md": "404-2.html",
        "a.markdown": "a.html",
        "a.md": "a-2.html",
        "a.html/B.MD": "a_html/B.html",
        "templates/c #1 100%.md": "templates/c #1 100%.html",
    }
    site = Built(repo, {name: f"Text of {name}." for name in addresses})
    assert site.files == {*addresses.values(), "a_html/index.html", "templates/index.html"}
    for name, address in addresses.items():
        assert f"Text of {name}." in site.body(address)
    assert 'href="c%20%231%20100%25.html"' in site.body("templates/index.html")


def test_withheld_pages_and_secrets_leak_nowhere(repo):
    index = f"""
        # On [Merger](plan.md)

        - [Merger](plan.md): merger talks ![](chart.png)
        - [Open](open.md), unlike [Merger][m]
        - `plan.md` on the merger
        - [Merger files](deals/)

        | Page | About |
        |---|---|
        | [[plan]] | merger |

        <ul><li><a href="plan.md">Merger</a> merger</li></ul>

        ## Key {TOKEN}

        [m]: plan.md
    """
    files = {
        "index.md": index,
        "plan.md": PRIVATE,
        "deals/merger.md": PRIVATE,
        "open.md": "---\nvisibility: human-only\n---\n[Up](index.md#on-merger)",
        "chart.png": b"png",
    }
    site = Built(repo, files)
    assert site.files == {"index.html", "open.html"}
    assert (site.report["pages"], site.report["withheld"]) == (2, 2)
    assert re.findall(f"(?i)merger|{TOKEN}", site.everything()) == []
    assert 'Open</a>, unlike <span class="mem-withheld">withheld</span>' in site.body()


def test_only_referenced_files_are_published_and_none_can_run(repo, tmp_path):
    repo.write({"kb/.env": "A=1", "src/a.py": "", "logo.png": b"png", ".gitignore": "local.txt"})
    (tmp_path / "far.png").write_text("far")
    (repo.root / "kb/far.png").symlink_to(tmp_path / "far.png")
    (repo.root / "kb/env.png").symlink_to(".env")
    (repo.root / "kb/env.md").symlink_to(".env")
    files = {
        "a.html": f"<script>x('{TOKEN}')</script>",
        "plain.svg": SVG.format("<rect/>"),
        "active.svg": SVG.format("<script>x()</script>"),
        "local.txt": "ignored",
    }
    targets = [*files, ".env", "far.png", "env.png", "../src/a.py", "../logo.png"]
    index = " ".join(f"[x]({target})" for target in targets) + " ![](active.svg)"
    site = Built(repo, files | {"index.md": index, "unused.png": b"png"})
    assert site.files == {"index.html", "a.html.txt", "plain.svg", "active.svg.txt", "logo.png"}
    assert 'src="data:image/svg+xml;base64,' in site.body()
    assert TOKEN not in site.everything()


def test_markup_in_titles_and_names_stays_text(repo):
    markup = '</title>"><img src=x onerror=x()>'
    page = (
        f"---\ntitle: '{markup}'\ndescription: '{markup}'\ntemplate: x\n---\n## `{markup}`\n### b"
    )
    config = f"```yaml\nsite:\n  name: '{markup}'\n```"
    site = Built(repo, {"MEM.config.md": config, "index.md": page, "a/b.md": page})
    assert "<img" not in site.everything()
    assert "<title>&lt;/title&gt;&quot;&gt;&lt;img" in site.read("a/b.html")
    assert not re.search(r'<(?:link|script)[^>]*"(?:https?:)?//', site.everything())


def test_navigation_is_bounded_and_reaches_every_page(repo):
    pages = {f"notes/{number}.md": f"# Note {number}" for number in range(45)}
    site = Built(repo, pages | {"notes/index.md": "# Notes", "notes/old/a.md": "# A"})
    assert "Note 30" not in site.read("notes/8.html")
    reached = ["index.html"]
    for name in reached:
        hrefs = re.findall(r'<a href="([^":#]+\.html)"', site.read(name))
        found = (os.path.join(os.path.dirname(name), unquote(href)) for href in hrefs)
        reached += {os.path.normpath(path).replace(os.sep, "/") for path in found} - set(reached)
    assert set(reached) - site.views == site.files
    assert '["notes/7.html","Note 7",' in site.searched()


def test_default_output_leaves_git_clean_and_drops_old_pages(repo):
    repo.commit({"MEM.index.md": "# Home", "a.md": "# A", "bad.md": b"\0\0"})
    first = repo.mem("site", "build", "--json").json
    assert (first["action"], first["pages"], first["unreadable"]) == ("created", 2, ["bad.md"])
    assert repo.git("status", "--porcelain", "--ignored") == ""
    second = repo.write({"a.md": PRIVATE}).mem("site", "build")
    assert second.out == f"Built 1 page (1 withheld) in {first['path']}\n"
    assert second.err == "warning: bad.md is left out: it is a binary file, not text\n"
    assert [path.name for path in (repo.root / first["path"]).glob("*.html")] == ["index.html"]


@pytest.mark.parametrize("out", [".", "kb", "src", "src/a.py"])
def test_refuses_a_folder_that_is_not_its_own(repo, out):
    before = repo.write({"kb/MEM.index.md": "# Home", "src/a.py": "", ".mem-site": ""}).snapshot()
    result = repo.mem("site", "build", "--out", out, "--json")
    assert (result.code, result.json["error"]["code"]) == (1, "unsafe-output")
    assert repo.snapshot() == before


def test_dry_run_writes_nothing(folder):
    result = folder.write({"MEM.index.md": "# Home"}).mem("site", "build", "--out=x", "--dry-run")
    assert result.out == "Would build 1 page in x\n"
    assert os.listdir(folder.root) == ["MEM.index.md"]


def test_plugin_builds_from_a_mkdocs_file(repo):
    config = "site_name: Shop\ntheme: material\nplugins: [mem]\n"
    repo.write({"mkdocs.yml": config, "docs/index.md": "[[a]]", "docs/a.md": "# A"})
    repo.write({"docs/plan.md": PRIVATE, "docs/unused.txt": ""})
    subprocess.run([sys.executable, "-m", "mkdocs", "build", "-qs"], cwd=repo.root, check=True)
    built = {path.name for path in (repo.root / "site").iterdir()}
    assert built - {"_views"} == {
        "index.html",
        "a.html",
        "assets",
        "search",
        "sitemap.xml",
        "sitemap.xml.gz",
    }
    assert '<a href="a.html">a</a>' in repo.read("site/index.html")


def test_serve_reloads_after_an_edit(repo):
    repo.write({"MEM.index.md": "# Before"})
    command = [sys.executable, "-m", "mem", "site", "serve", "--port", "0"]
    with subprocess.Popen(command, cwd=repo.root, stdout=subprocess.PIPE, text=True) as server:
        try:
            port = int(re.search(r"http://127\.0\.0\.1:(\d+)/", server.stdout.readline())[1])

            def get(path, **headers):
                connection = HTTPConnection("127.0.0.1", port, timeout=90)
                connection.request("GET", path, headers=headers)
                response = connection.getresponse()
                return response.status, response.read().decode()

            epoch = re.search(r"livereload\((\d+),", get("/")[1])[1]
            repo.write({"MEM.index.md": "# Afterwards"})
            assert int(get(f"/livereload/{epoch}/1")[1]) > int(epoch)
            assert "Afterwards" in get("/")[1]
            assert get("/", Host="example.com")[0] == 403
            taken = repo.mem("site", "serve", "--port", port, "--json")
            assert (taken.code, taken.json["error"]["code"]) == (2, "port")
        finally:
            server.terminate()


def test_attachments_outside_a_sparse_checkout_are_published(repo):
    image = b"\x89PNG\0" * 1_000_000  # more than a page may be
    links = "![a](far/a.png) [b](far/b.txt) [c](far/c.dat) ![d](far/d.png)"
    files = {"index.md": f"# Home\n\n{links}\n", "far/plan.md": PRIVATE + "![e](e.png)\n"}
    files |= {
        "far/a.png": image,
        "far/b.txt": f"B {TOKEN}",
        "far/c.dat": b"\0\0\0\1\2",
        "far/e.png": b"\0",
    }
    repo.write({f"kb/{name}": content for name, content in files.items()})
    (repo.root / "kb/far/d.png").symlink_to("plan.md")
    repo.commit()
    repo.git("sparse-checkout", "set", "kb/near")
    assert not (repo.root / "kb/far").exists()
    site = Built(repo, {})
    assert site.files == {"index.html", "far/a.png", "far/b.txt", "far/c.dat.bin"}
    assert (site.root / "far/a.png").read_bytes() == image
    assert site.read("far/b.txt").startswith("B ")
    assert TOKEN not in site.read("far/b.txt")
