"""What an include may reach, and where it ends."""

import re

import pytest
from test_site import PRIVATE, TOKEN, Built

from mem.site.rendering.includes import MAX_BYTES, MAX_DEPTH, MAX_INCLUDES

MKDOCS = {"mkdocs.yml": "site_name: Shop\ndocs_dir: kb\n"}
MISSING = "the file is missing or not published"


def snippets(*paths):
    return "".join(f'--8<-- "{path}"\n\n' for path in paths)


def refusals(html):
    return re.findall(r"Not included: (.*?)\.<", html)


@pytest.mark.parametrize(
    ("config", "include"),
    [
        (MKDOCS, '--8<-- "{}"'),
        (MKDOCS, '```\n--8<-- "{}"\n```'),
        (MKDOCS, "--8<--\n{}\n--8<--"),
        ({"kb/.vitepress/config.js": "export default {}"}, "<<< {}"),
        ({"kb/.obsidian/app.json": "{}"}, "![[{}]]"),
    ],
)
def test_nothing_withheld_hidden_or_outside_is_included(repo, tmp_path, config, include):
    (tmp_path / "far.md").write_text("Merger")
    repo.write(config | {".gitignore": "local.md", "notes/private.md": PRIVATE})
    files = {
        "MEM.config.md": "```yaml\nmemory:\n  withhold: [hr/]\n```",
        "plan.md": PRIVATE,
        "hr/pay.txt": "Merger",
        ".env": "Merger",
        "local.md": "Merger",
        "open.md": f"Published, with {TOKEN}",
    }
    repo.write({f"kb/{name}": text for name, text in files.items()})
    for name, target in {"a.txt": tmp_path / "far.md", "b.txt": "plan.md", "c.md": ".env"}.items():
        (repo.root / "kb" / name).symlink_to(target)
    paths = [*list(files)[1:], "a.txt", "b.txt", "c.md", "../notes/private.md", "../../far.md"]
    paths += [tmp_path / "far.md", "../.git/HEAD"]
    site = Built(repo, {"index.md": "\n\n".join(map(include.format, paths))})
    assert "Published, with" in site.body()
    published = "".join(site.read(name) for name in site.files)
    assert re.findall(f"Merger|refs/heads|{TOKEN}", published) == []


def test_a_file_that_is_no_page_tells_nothing_of_withheld_ones(repo):
    text = f"[The merger](kb/plan.md), [[plan|merger]], `kb/plan.md`, [open](kb/open.md) {TOKEN}"
    repo.write(MKDOCS | {"README.md": text})
    body = Built(
        repo, {"index.md": snippets("README.md"), "plan.md": PRIVATE, "open.md": "A"}
    ).body()
    assert '<a href="open.html">open</a>' in body
    assert re.findall(f"merger|plan|{TOKEN}", body) == []


def test_an_embed_shows_only_pages_of_the_site(repo):
    repo.write({".obsidian/app.json": "{}", "diary.md": "Merger"})
    assert "Merger" not in Built(repo, {"index.md": "![[diary]]"}).body()


def test_cycles_and_limits_end_in_a_note(repo):
    files = {f"chain/{n}.txt": f"Link {n}.\n\n" + snippets(f"chain/{n + 1}.txt") for n in range(20)}
    files |= {f"fan/{n}.txt": snippets(*[f"fan/{n + 1}.txt"] * 10) for n in range(7)}
    files |= {
        "a.md": "From a.\n\n" + snippets("b.md"),
        "b.md": "From b.\n\n" + snippets("a.md"),
        "deep.md": snippets("chain/0.txt"),
        "wide.md": snippets("fan/0.txt"),
        "fan/7.txt": "Leaf",
        "odd.md": snippets("large.txt", "bytes.dat", "gone.txt", "a.md:nothing", "fan/7.txt"),
        "large.txt": "a" * (MAX_BYTES + 1),
        "bytes.dat": b"\0\0\1",
    }
    site = Built(repo.write(MKDOCS), files)
    assert re.findall(r"From \w", site.body("a.html")) == ["From a", "From b"]
    assert refusals(site.body("a.html")) == ["the file includes itself"]
    assert site.body("deep.html").count("Link ") == MAX_DEPTH
    assert refusals(site.body("deep.html")) == ["includes nest deeper than the limit of 8"]
    assert 0 < site.body("wide.html").count("Leaf") < MAX_INCLUDES
    assert set(refusals(site.body("wide.html"))) == {
        "the page has more than the limit of 200 includes"
    }
    assert refusals(site.body("odd.html")) == [
        "the page includes more than the limit of 2,000,000 bytes",
        "the file is not text",
        MISSING,
        "the file has no such part",
    ]
    assert "Leaf" in site.body("odd.html")


def test_choosing_a_part_has_limits_too(repo):
    files = {
        "index.md": snippets("line.txt:" + ",".join(["1:1"] * 20), "parts.txt:a"),
        "line.txt": "a " * (MAX_BYTES // 30),
        "parts.txt": "#region a\n" * 101,
    }
    assert refusals(Built(repo.write(MKDOCS), files).body()) == [
        "the page includes more than the limit of 2,000,000 bytes",
        "its parts nest deeper than the limit of 100",
    ]


def test_only_the_first_thousand_abbreviations_count(repo):
    glossary = "".join(f"*[AB{n}]: Meaning {n}\n" for n in range(1, 1002))
    files = {"index.md": "AB1000 AB1001\n\n" + snippets("terms.txt"), "terms.txt": glossary}
    body = Built(repo.write(MKDOCS), files).body()
    assert '<abbr title="Meaning 1000">AB1000</abbr> AB1001' in body


def test_a_part_is_chosen_by_lines_or_marks(repo):
    chosen = {
        '--8<-- "n.txt:2:3"': "two three",
        '--8<-- "n.txt:4"': "four",
        "{!n.txt!lines=1-2}": "one two",
        '{%\n  include-markdown "n.txt"\n  start="one"\n  end="three"\n%}': "two",
        '--8<-- "front.md"': "Body",
    }
    files = {"n.txt": "one\r\ntwo\r\nthree\r\nfour\r\n", "front.md": "---\ntitle: A\n---\nBody"}
    page = "\n\n".join(chosen).replace("\n", "\r\n").encode()
    body = Built(repo.write(MKDOCS), files | {"index.md": page}).body()
    assert [" ".join(text.split()) for text in re.findall(r"(?s)<p>(.*?)</p>", body)] == [
        *chosen.values()
    ]


def test_an_include_that_is_refused_in_code_says_why(repo):
    repo.write(MKDOCS)
    code = '```py\n--8<-- "a.py"\n--8<-- "gone.py"\n--8<-- "a.py:nowhere"\n--8<-- "lost.py"\n```'
    body = Built(repo, {"index.md": code, "a.py": "paid = True\n"}).body()
    shown, _, below = body.partition("</pre>")
    assert ("paid" in shown, "gone.py" in shown) == (True, True)
    assert refusals(below) == [MISSING, "the file has no such part"]


def test_an_included_file_may_speak_of_a_withheld_page(repo):
    repo.write(MKDOCS)
    files = {"note.txt": "Never link a withheld page, such as kb/plan.md", "plan.md": PRIVATE}
    body = Built(repo, files | {"index.md": snippets("note.txt")}).body()
    assert 'Never link a withheld page, such as <span class="mem-withheld">' in body
