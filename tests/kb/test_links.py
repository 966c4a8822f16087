import unicodedata

import pytest
from samples import kb

from mem.kb.knowledge_base import KnowledgeBase

LINK_RULES = "--select=broken-link,broken-anchor,undefined-reference,ambiguous-link"


@pytest.mark.parametrize(
    "text",
    [
        "## Using `make` here\n\n[go](#using-make-here)\n",
        "## ⚙\ufe0f 配置\n\n[go](#%EF%B8%8F-%E9%85%8D%E7%BD%AE)\n",
        "{#undo}\n## Rolling back\n\n[go](#undo)\n",
        "## Run build:prod first\n\n[go](#run-buildprod-first)\n",
        "## Service level goals {#slo}\n\n[go](#slo) [[#Service level goals]]\n",
        "# Time to live (TTL)\n\n[go](#time-to-live-ttl)\n",
        "## Step\n\n## Step\n\n[go](#step-1) [up](#top) [loud](#STEP)\n",
        '<a name="here"></a>\n\n[go](#here)\n',
        "```\nhttps://demo.invalid/x\n[sample](missing.md)\n```\n",
        "`[sample](missing.md)` <!-- [old](gone.md) -->\n",
        "[all](/decisions) [one](/MEM/decisions/one.md) [folder](decisions/)\n",
        "[[Deploy#Blue Green]] [[deploy|it]] [[decisions/one]] ![[logo.png]]\n",
        "| Page |\n|---|\n| [[Deploy#Blue Green\\|how]] |\n",
        "[rules](conf/.prettierrc) [code](../src/app.py#L3) [line](../src/app.py:3)\n",
        "[a](two%20words.md) [b](<two words.md> 'title') [c](Deploy.md?plain=1#L1)\n",
        "[site](https://example.com/x.md) [mail](mailto:a@example.com) [bug](../../../issues/3)\n",
        "[report](../build/report.html)\n",
        "Read x[i][j], or see [1][2]. Test with [[ -f x ]] and [[1, 2]].\n",
        "> [!tip] Warm the cache\n> It halves start time.\n",
        "[the plan][plan]\n\n[plan]: Deploy.md\n[Note]: careful\n",
        "[guide](../README.md#install)\n",
    ],
)
def test_working_links_pass(repo, text):
    pages = {
        "a.md": text,
        "Deploy.md": "# Deploy\n\n## Blue Green\n",
        "decisions/one.md": "# One\n",
        "two words.md": "# Two\n",
        "conf/.prettierrc": "{}\n",
        "img/logo.png": b"\x89PNG",
    }
    repo.write(kb(pages) | {"src/app.py": "", ".gitignore": "build/\n", "README.md": "## Install"})
    assert repo.lint(LINK_RULES) == []


@pytest.mark.parametrize(
    ("text", "expected", "subject"),
    [
        ("See [plan](nowhere/plan.md).\n", "1:12 broken-link", "nowhere/plan.md"),
        ("é 漢字 ![shot](gone.png)\n", "1:14 broken-link", "gone.png"),
        ("one\r\ntwo [[Nowhere|x]]\r\n", "2:7 broken-link", "Nowhere"),
        ("one\rtwo [x](gone.md)\r", "2:9 broken-link", "gone.md"),
        ('<p><a href="gone.md">x</a></p>\n', "1:13 broken-link", "gone.md"),
        ("[a][x] and [b][x]\n\n[x]: gone.md\n", "3:6 broken-link", "gone.md"),
        ("[x](B.md)\n", "1:5 broken-link", "B.md"),
        ("[x](../../../far.md)\n", "1:5 broken-link", "../../../far.md"),
        ("[![badge](b.md)](gone.md 'see](this')\n", "1:18 broken-link", "gone.md"),
        ("---\nrelated: '[[gone]]'\n---\n", "2:13 broken-link", "gone"),
        ("[x](b.md#setp)\n", "1:5 broken-anchor", "b.md#setp"),
        ("[[b#Nothing]]\n", "1:3 broken-anchor", "b#Nothing"),
        ("Follow [the runbook][oncall].\n", "1:8 undefined-reference", "oncall"),
        ("[[setup]]\n", "1:3 ambiguous-link", "setup"),
    ],
)
def test_each_bad_link_is_one_finding_at_its_place(repo, text, expected, subject):
    others = {"b.md": "## Setup\n", "docs/setup.md": "One\n", "references/setup.md": "Two\n"}
    repo.write(kb({"a.md": text.encode(), **others}))
    assert repo.lint(LINK_RULES) == [f"MEM/a.md:{expected}"]
    assert repo.findings(LINK_RULES)[0]["subject"] == subject


def test_a_link_from_the_repository_root_is_a_warning_with_the_right_path(repo):
    repo.write(kb({"docs/a.md": "[code](src/app.py)\n"}) | {"src/app.py": ""})
    [finding] = repo.findings()
    assert finding["severity"] == "warning"
    assert finding["message"].endswith("write ../../src/app.py")


def test_a_broken_anchor_suggests_the_nearest_heading(repo):
    repo.write(kb({"a.md": "## Rolling back\n\n[x](#roling-back)\n"}))
    assert repo.findings()[0]["message"].endswith("did you mean `#rolling-back`?")


def test_decomposed_accents_in_a_file_name_match_a_composed_link(repo):
    name = unicodedata.normalize("NFD", "MEM/café.md")
    repo.write({"MEM/MEM.index.md": "[x](café.md)\n", name: "# Café\n"})
    assert repo.lint() == []


def test_personal_ignores_excuse_no_link(repo):
    repo.write(kb({"a.md": "[x](mine.txt)\n"}) | {".git/info/exclude": "mine.txt\n"})
    repo.write({"MEM/mine.txt": "only on this laptop"})
    assert repo.lint() == ["MEM/a.md:1:5 broken-link"]


def test_long_prose_before_a_wikilink_leaves_one_plain_link(repo):
    repo.write(kb({"a.md": f"- {'the worker retries slowly and ' * 8}see [[b]]\n", "b.md": "# B"}))
    base = KnowledgeBase.open(repo.root / "MEM")
    assert [t.path for _, t in base.links.of(base.pages["MEM/a.md"])] == ["MEM/b.md"]


@pytest.mark.parametrize(
    ("files", "orphans"),
    [
        ({"MEM.index.md": "[a](a.md)", "a.md": "[[b]]", "b.md": "B"}, []),
        ({"MEM.index.md": "Nothing", "a.md": "[[b]]", "b.md": "[[a]]"}, ["a.md", "b.md"]),
        (
            {
                "MEM.index.md": "| `docs/a.md` |\n|---|",
                "docs/a.md": "`docs/b.md`",
                "docs/b.md": "B",
            },
            ["docs/b.md"],
        ),
        ({"MEM.index.md": "[d](docs/)", "docs/README.md": "D", "docs/a.md": "A"}, ["docs/a.md"]),
        ({"MEM.index.md": "I", "MEM.project.md": "P", "logs/2026-01-02.md": "L"}, []),
        ({"README.md": "[a](a.md)", "a.md": "A", "b.md": "B"}, ["b.md"]),
        ({"README.md": "Notes", **{f"{n}.md": "N" for n in range(12)}}, []),
    ],
)
def test_orphans(folder, files, orphans):
    folder.write(files)
    assert [f["path"] for f in folder.findings("--kb=.", "--select=orphan-page")] == orphans


def test_no_entry_page_is_one_finding(folder):
    folder.write({"a.md": "A", "b.md": "B"})
    assert folder.lint("--kb=.") == ["MEM.index.md:1:1 missing-core-file"]
