"""What the pages that are served, and the messages about them, lose."""

import json
import re

import pytest

from mem.audience import extents
from mem.audience.view import Audience, View
from mem.kb.knowledge_base import KnowledgeBase
from mem.lint.report import Selection

PRIVATE = "---\nvisibility: private\n---\n# Zebra plan\n"
TAIL = "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"
UNQUOTED = "it concerns a withheld page, so the details need `mem lint --all`"
LINKS = {
    'A [Zebra](pay.md#a "Zebra") and [ok](ok.md).': "A (withheld) and [ok](ok.md).",
    "A [![Zebra](a.png) `x](y`](pay.md).": "A (withheld).",
    "A [[pay|Zebra]] [[twin]] [[ok]] `pay.md`.": "A (withheld) (withheld) [[ok]] `(withheld)`.",
    'A [Zebra][r] [r].\n\n[r]: pay.md "Zebra"': "A (withheld) (withheld).",
    "A [Zebra](../hr/) [Zebra](../team/) [b](../docs/)": "A (withheld) (withheld) [b](../docs/)",
    "A [Zebra](../vault/) `MEM/vault/a.csv` `a.csv`": "A (withheld) `(withheld)` `a.csv`",
    'A ![Zebra](../hr/a.png) <img src="../hr/a.png"> b': "A (withheld) (withheld) b",
    'A <a href="pay.md"><b>Zebra</b></a> b': "A (withheld) b",
    '<ul><li><a href="pay.md">Zebra</a>: zebra</li><li>b</li></ul>': "<ul>(withheld)<li>b</li></ul>",
    "<!-- [Zebra](pay.md) [a](gone.md) -->": "<!-- (withheld) [a](gone.md) -->",
    "!!! note\n\n    A [Zebra](pay.md).": "!!! note\n\n    A (withheld).",
    "- [Zebra](pay.md): zebra\n  - zebra\n- [a](ok.md), [[pay]]": "- [a](ok.md), (withheld)",
    "- Zebra ([why](pay.md))\n  zebra\n  - a\n- Zebra [[pay]]\n- b": "- (withheld)\n  - a\n- b",
    "1. [x] **[Zebra](pay.md)**\n   - zebra\n2. b": "2. b",
    "| a |\n|---|\n| [Zebra](pay.md) zebra |\n| b |": "| a |\n|---|\n| b |",
    "A\n[Zebra](pay.md) b": "A\n(withheld) b",
    '---\na: A [Zebra [1]](pay.md "Zebra")\n---': "---\na: A (withheld)\n---",
    "---\na: >\n  A [Zebra\n  plan](pay.md)\n---": "---\na: >\n  A (withheld)\n---",
    "---\na: A [Zebra](old/pay.md)\nparent: pay\n---": "---\na: A (withheld)\nparent: (withheld)\n---",
    "---\nparent: >\n  Zebra\n  plan\n---": "---\nparent: >\n  (withheld)\n---",
    "---\ndepends_on: |-\n  ok, pay\n  ok\n---": "---\ndepends_on: |-\n  ok, (withheld)\n  ok\n---",
    "---\nsee:\n  - >\n    pay.md\n---": "---\nsee:\n  - >\n    (withheld)\n---",
    "A [Zebra plan](a.md), [[a|Zebra plan]].": "A (withheld), (withheld).",
    'A [Zebra plan][r] <a href="b.md">Zebra plan</a>\n\n[r]: a.md': "A (withheld) (withheld)",
    "A [Zebra](../vault/gone.md) [[vault/gone]] [b](gone.md)": "A (withheld) (withheld) [b](gone.md)",
    "<!--\n[Zebra]: pay.md\n-->": "<!--\n\n-->",
    '<!-- <A HREF="pay.md">Zebra</A> <img src="../hr/a.png"> -->': "<!-- (withheld) (withheld) -->",
    '<table><tr><td><a href="pay.md">a</a></td><td>Zebra</td></tr></table>': "<table>(withheld)</table>",
    'A <video src="../hr/a.png">Zebra</video> b': "A (withheld) b",
    'A <a href="pay.md">Zebra\n\nb': "A (withheld)b",
    'A <a href="pay.md">Zebra': "A (withheld)",
    '<ul><li><a href="pay.md">Zebra</a></ul>': "<ul>(withheld)</ul>",
    "A `old/pay.md` `MEM/docs/` `MEM/vault/no.csv`": "A `old/pay.md` `MEM/docs/` `MEM/vault/no.csv`",
    "[a](https://example.com/drafts/inbox/a)": "[a](https://example.com/drafts/inbox/a)",
    "A ![[a|Zebra plan]].": "A (withheld).",
    "A `../hr/a.png` `hr/a.png`": "A `(withheld)` `(withheld)`",
    "---\nfiles: [MEM/vault/a.csv]\n---": "---\nfiles: [(withheld)]\n---",
    "```sh\npython MEM/vault/a.py\n```": "```sh\npython (withheld)\n```",
    "A [Zebra](../cases/).": "A (withheld).",
    "The Zebra plan says to withhold: vault.": "The Zebra plan says to withhold: vault.",
}
SECRETS = {
    f"ghp\\_{TAIL} b": "• b",
    f"a\\.\\. ghp&#95;{TAIL} b": "a\\.\\. • b",
    f"[a](x?q=ghp%5F{TAIL})": "[a](x?q=•)",
    "password: 'hu''nter2!x' b": "password: '•' b",
    'password: "hunter2!\'x" b': 'password: "•" b',
    "---\na: 'pwd=hunter2!''x9, or pwd: ''hunter2!x'''\n---": "---\na: 'pwd=•, or pwd: ''•'''\n---",
    f"_ghp_{TAIL}_": "_•_",
    f'---\ntitle: "a\\nghp\\x5f{TAIL}"\n---': '---\ntitle: "a\\n•"\n---',
    f'---\ntitle: "ghp_{TAIL[:9]}\\\n  {TAIL[9:]}"\n---': '---\ntitle: "•\n  •"\n---',
    "api\\_key: a1B2c3D4e5F6g7, password: **hunter2!x**": "api\\_key: •, password: **•**",
}


@pytest.fixture
def shop(repo):
    return repo.write(
        {
            "MEM/MEM.index.md": "# Index\n",
            "MEM/MEM.config.md": "```yaml\nmemory:\n  withhold:\n    - vault/\n  review: off\n```\n",
            "MEM/docs/ok.md": "# Ok\n",
            "MEM/docs/pay.md": PRIVATE,
        }
    )


def shown(project, page, *options):
    return project.mem("show", page, "--json", *options).json["text"]


def each_shown(project, texts, *options):
    pages = {f"MEM/docs/{number}.md": f"{text}\n" for number, text in enumerate(texts)}
    project.write(pages)
    return [shown(project, page, *options) for page in pages]


def view_of(project, audience=Audience.AGENTS):
    return View(KnowledgeBase.open(project.root / "MEM"), audience)


def test_links(shop):
    shop.write(
        {
            "MEM/hr/case.md": f"{PRIVATE}![a](a.png) [ok](../docs/ok.md)\n",
            "MEM/hr/a.png": b"\x89PNG",
            "MEM/vault/a.csv": "1\n",
            "MEM/vault/a.py": "",
            "MEM/cases/2026/one.md": PRIVATE,
            "MEM/team/index.md": PRIVATE,
            "MEM/team/twin.md": "# Twin\n",
            "MEM/zoo/twin.md": PRIVATE,
        }
    )
    assert each_shown(shop, LINKS) == list(LINKS.values())
    assert shown(shop, "docs/0.md", "--all") == next(iter(LINKS))


def test_secrets_with_escapes(shop):
    masked = [re.sub("•+", "•", text) for text in each_shown(shop, SECRETS, "--all")]
    assert masked == list(SECRETS.values())


def test_an_index_loses_its_lines_and_the_sections_that_they_leave_empty(shop):
    kept = "# Index\n\n## Empty\n\n## Prose\n\nSee {}.\n\n## Docs\n\n- [Ok](docs/ok.md)\n"
    lost = "- `vault/gone.md`: zebra\n\n## Zebras\n\n[Zebra](docs/pay.md): zebra\n"
    only = "# Docs\n\n- [Zebra](pay.md)\n"
    shop.write({"MEM/MEM.index.md": kept.format("[[pay]]") + lost, "MEM/docs/index.md": only})
    assert shown(shop, "MEM.index.md") == kept.format("(withheld)").strip()
    assert shown(shop, "docs/index.md") == "# Docs"
    assert each_shown(shop, ["## Part\n\n- [[pay]]"]) == ["## Part"]


@pytest.mark.parametrize(
    "lost",
    [
        "[Zebra](docs/pay.md): zebra\n",
        "[Zebra](docs/pay.md) and [the\nzebra](docs/pay.md)",
        "## Zebras\n\n### Young\n\n- [[pay]]\n\n",
    ],
)
def test_an_index_keeps_no_trace_of_an_entry(shop, lost):
    kept = "## Docs\n\n- [Ok](docs/ok.md)"
    shop.write({"MEM/MEM.index.md": f"# Index\n\n{lost}\n{kept}\n"})
    assert shown(shop, "MEM.index.md").split() == f"# Index {kept}".split()


def test_an_obsidian_comment_is_only_for_the_owner(shop):
    shop.write({"MEM/.obsidian/app.json": "{}"})
    assert each_shown(shop, ["A %%Zebra%%b"]) == ["A b"]
    assert each_shown(shop, ["A %%Zebra%%b"], "--all") == ["A %%Zebra%%b"]


def test_inner_settings_lose_every_line_that_names_what_they_withhold(shop):
    config = (
        "# Team\n\nAsk before you open Zebra.\n```yaml\nmemory:\n  withhold:\n    - /zebra/\n```"
    )
    shop.write({"MEM/team/MEM.config.md": config})
    assert shown(shop, "team/MEM.config.md") == "# Team\n\n```yaml\nmemory:\n```"


def test_a_setting_that_only_its_key_shows_to_be_a_secret_is_masked(shop):
    shop.write({"MEM/MEM.config.md": "```yaml\ndialects:\n  password: hunter2!x\n```\n"})
    assert view_of(shop).config["dialects"] == {"password": "•" * 9}


def test_the_settings_lose_the_patterns_and_secrets(shop):
    config = shop.read("MEM/MEM.config.md").replace(
        "memory:", f"site:\n  name: ghp_{TAIL}\nmemory:"
    )
    shop.write({"MEM/MEM.config.md": config.replace("vault/", f"vault/\n    - ghs_{TAIL}")})
    masked = "•" * 40
    assert shown(shop, "MEM.config.md") == (
        f"```yaml\nsite:\n  name: {masked}\nmemory:\n  review: off\n```"
    )
    assert "vault/" in shown(shop, "MEM.config.md", "--all")
    assert view_of(shop).config.texts("memory.withhold") == []
    assert view_of(shop, Audience.OWNER).config.texts("memory.withhold") == ["vault/", masked]


def test_links_left_behind_by_hand(shop):
    names = [
        "moved",
        "put-away",
        "deleted",
        "ignored",
        "elsewhere",
        "unreadable",
        "public",
        "renamed",
    ]
    pages = {f"MEM/docs/{name}.md": f"# {name}\n\n{f'{name} text. ' * 9}\n" for name in names}
    pages |= {"MEM/docs/deleted.md": "---\nvisibility: private\n---\n", "MEM/docs/a.txt": PRIVATE}
    shop.commit(pages | {"MEM/docs/unreadable.md": ">" * 200 + " a\n"})
    shop.write(dict.fromkeys(pages) | {".gitignore": "ignored.md\nnever.md\nlocal/\n"})
    for name, path in {"moved": "vault/b", "put-away": ".old/c", "renamed": "docs/d"}.items():
        shop.write({f"MEM/{path}.md": pages[f"MEM/docs/{name}.md"]})
    shop.commit({"MEM/local/elsewhere.md": "# Mine\n", "local/public.md": "# Mine\n"})
    cut = [f"A [Zebra]({name}.md)" for name in [*names[:6], "never"]] + ["A [[ignored|Zebra]]"]
    kept = ["A [a](public.md) [a](renamed.md) [a](a.txt)"]
    assert each_shown(shop.write({"MEM/x/.keep": ""}), cut + kept) == ["A (withheld)"] * 8 + kept
    shop.write({"MEM/x/far.md": "A [[ignored|Zebra]]\n"})
    assert shown(shop, "x/far.md") == "A (withheld)"


@pytest.mark.parametrize(
    ("pattern", "name"),
    [
        ("/zebra.md", "zebra"),
        ("/zebra.md", "zebra.md"),
        ("/zebra.md", "zebra#part"),
        ("/docs/zebra.md", "zebra"),
    ],
)
def test_a_dead_wikilink_to_a_place_that_is_withheld(shop, pattern, name):
    shop.write({"MEM/MEM.config.md": f"```yaml\nmemory:\n  withhold: {pattern}\n```\n"})
    assert each_shown(shop, [f"A [[{name}]] [[gone]]"]) == ["A (withheld) [[gone]]"]


def test_a_link_to_a_withheld_page_whose_deletion_is_not_committed(shop):
    shop.commit()
    shop.write({"MEM/docs/pay.md": None})
    assert each_shown(shop, ["A [Zebra](pay.md)"]) == ["A (withheld)"]


def test_a_dead_link_that_bears_the_name_of_an_ignored_page(shop):
    shop.write({".gitignore": "/MEM/zebra.md\n", "MEM/zebra.md": "# Mine\n"})
    assert each_shown(shop, ["A [b](zebra.md)"]) == ["A (withheld)"]


def test_a_link_to_an_ignored_page_that_a_site_may_generate(shop):
    config = "module.exports = {presets: [['classic', {docs: {path: 'MEM'}}]]};\n"
    shop.write({"docusaurus.config.js": config, ".gitignore": "/MEM/docs/zebra.md\n"})
    shop.write({"MEM/docs/zebra.md": "# Mine\n"})
    assert each_shown(shop, ["A [Zebra](/docs/docs/zebra)"]) == ["A (withheld)"]
    assert shown(shop, "docs/0.md", "--all") == "A [Zebra](/docs/docs/zebra)"


@pytest.mark.parametrize("made", [{}, {"MEM/cli.md": "# Commands\n"}])
def test_a_link_to_an_ignored_page_in_the_sites_own_menu_stays(shop, made):
    config = "site_name: Shop\ndocs_dir: MEM\nnav: [cli.md]\n"
    shop.write(made | {"mkdocs.yml": config, ".gitignore": "cli.md\nzebra.md\n"})
    shown = each_shown(shop, ["A [flag](../cli.md#run)", "A [Zebra](../zebra.md)"])
    assert shown == ["A [flag](../cli.md#run)", "A (withheld)"]


def test_a_menu_that_git_ignores_publishes_nothing(shop):
    config = "site_name: Shop\ndocs_dir: MEM\nnav: [zebra.md]\n"
    shop.write({"mkdocs.yml": config, ".gitignore": "mkdocs.yml\nzebra.md\n"})
    assert each_shown(shop, ["A [Zebra](../zebra.md)"]) == ["A (withheld)"]


def test_a_knowledge_base_that_git_ignores_keeps_its_dead_links(shop):
    links = ["[a](gone.md) [b](old/ok.md)"]
    assert each_shown(shop.write({".gitignore": "MEM/\n"}), links) == links


def test_a_dead_link_is_kept_unless_a_page_went_out_of_sight(shop):
    texts = {"MEM/docs/data.txt": "Data. " * 9, "notes/zebra.md": "Zebra. " * 9}
    shop.commit(texts | {".gitignore": ".cache/\nlocal/\n"})
    shop.write({"MEM/.old/data.txt": "Data. " * 9, ".old/zebra.md": "Zebra. " * 9})
    shop.commit(dict.fromkeys(texts) | {"MEM/.cache/a.md": "", "MEM/local/b.txt": ""})
    shop.write({"MEM/docs/staged.md": "# Staged\n"}).git("add", "-A")
    shop.write({"MEM/docs/staged.md": None})
    kept = ["[a](data.txt) [a](a.md) [b](b.md)"]
    cut = ["A [Zebra](../../notes/zebra.md)", "A [Zebra](staged.md)"]
    assert each_shown(shop, kept + cut) == [*kept, "A (withheld)", "A (withheld)"]


def test_words_that_a_link_repeats_from_a_page_that_lost_them(shop):
    shop.write(
        {
            "MEM/docs/zebra-plan.md": "# Do [Zebra plan](pay.md)\n\n## Kept\n\nA [Yak](pay.md)\n",
            "MEM/docs/db.md": "# Use password=hunter2!x now\n",
            "MEM/docs/quiet.md": "# Yak\n\n- [Yak](pay.md)\n",
        }
    )
    texts = {
        "[Do Zebra plan](zebra-plan.md#kept) Yak": "[Do (withheld)](zebra-plan.md#kept) Yak",
        "[a](zebra-plan.md#do-zebra-plan): Zebra…": "[a](zebra-plan.md#do-withheld): (withheld)",
        "[Use password=hunter2!x](db.md)": "[Use password=(withheld)](db.md)",
        "[Yak](quiet.md)": "[Yak](quiet.md)",
    }
    assert each_shown(shop, texts) == list(texts.values())


def test_words_that_a_link_repeats_from_a_description(shop):
    shop.write({"MEM/docs/a.md": "# A\n\nIt follows [Zebra](pay.md) and [Zebra sale](pay.md).\n"})
    line = "- [A](a.md): It follows {} and {}."
    listed = line.format("Zebra", "Zebra sale")
    assert each_shown(shop, [listed]) == [line.format("(withheld)", "(withheld)")]


def test_words_that_a_link_in_the_frontmatter_repeats(shop):
    shop.write({"MEM/docs/Zebra-plan.md": "# Do [Zebra plan](pay.md)\n"})
    text = "---\ndescription: See [Do {}](Zebra-plan.md#do-{})\n---"
    whole, left = text.format("Zebra plan", "zebra-plan"), text.format("(withheld)", "withheld")
    assert each_shown(shop, [whole]) == [left]


def test_an_anchor_of_a_section_that_is_cut(shop):
    shop.write({"MEM/docs/index.md": "# Docs\n\n## Zebras\n\n- [[pay]]\n\n## More\n\n- [[ok]]\n"})
    assert each_shown(shop, ["[a](index.md#zebras)"]) == ["[a](index.md#)"]
    assert each_shown(shop, ["[a](index.md#more)"]) == ["[a](index.md#more)"]


def test_lines_and_findings_keep_their_places(shop):
    text = "# A\n\n- [Zebra](pay.md#no)\n- [Zebra](pay.md)\n\n## B\n\n[b](gone.md) [c](db.md#use-passwordhunt)\n"
    shop.write({"MEM/docs/a.md": text, "MEM/docs/db.md": "# Use password=hunter2!x\n"})
    shop.write({"MEM/docs/pay.md": f"{PRIVATE}[a](zebra.md)\n"})
    assert shop.mem("show", "docs/a.md#b", "--json").json["line"] == 6
    found = shop.findings("--select", "broken-link,broken-anchor")
    assert [(each["line"], each["message"] == UNQUOTED) for each in found] == [
        (3, True),
        (8, False),
        (8, True),
        (5, True),
    ]
    edit = {"cwd": str(shop.root), "tool_input": {"file_path": str(shop.root / "MEM/docs/a.md")}}
    said = shop.mem("hook", "post-edit", stdin=json.dumps(edit)).out
    assert re.findall(r"a\.md:(\d+): ([\w-]+)", said) == [
        ("1", "orphan-page"),
        ("8", "broken-link"),
    ]


def test_a_withheld_page_still_counts_but_is_not_named(shop):
    shop.write(
        {
            "MEM/tasks/current/hr.md": "---\nstatus: Open\nassignee: Zed\nvisibility: private\n---\n",
            "MEM/tasks/current/a.md": "---\nstatus: Open\ndepends_on: [hr]\nparent: hr\n---\n",
            "MEM/docs/old.md": "---\nstatus: Superseded\nsuperseded_by: pay\n---\n",
        }
    )
    [task] = shop.mem("task", "list", "--json").json["tasks"]
    assert (task["blocked_by"], task["parent"]) == (["(withheld)"], "(withheld)")
    assert shop.mem("task", "ready", "--json").json["tasks"] == []
    assert "waits for a withheld page\n" in shop.mem("task", "claim", "a").err
    assert "claimed by somebody\n" in shop.mem("task", "claim", "hr").err
    view = view_of(shop)
    assert "pay" not in shop.mem("show", "docs/old.md").out
    assert [page.title for page in view.withheld] == ["", ""]
    assert view.told(f"x/MEM/docs/pay.md ghp_{TAIL}") == f"x/a withheld page {'•' * 40}"


def test_the_files_of_a_view(shop):
    shop.write({"MEM/hr/case.md": f"{PRIVATE}![a](a.png) [b](../b.png)\n", "MEM/bad.md": b"\0\0\1"})
    names = ["MEM/hr/a.png", "MEM/vault/a.png", "MEM/.a.png", "MEM/b.png"]
    shop.write(dict.fromkeys(names, b"\x89PNG"))
    (shop.root / "MEM/link.png").symlink_to("vault/a.png")
    view, owner = view_of(shop), view_of(shop, Audience.OWNER)
    assert [name for name in [*names, "MEM/link.png"] if view.location(name)] == ["MEM/b.png"]
    assert [name for name in names if view.tree.has_file(name)] == names[2:]
    assert [name for name in names if name in view.tree.changed] == names[2:]
    assert [name for name in names if owner.tree.has_file(name)] == names
    assert [page.path for page in view.withheld] == [
        "MEM/bad.md",
        "MEM/docs/pay.md",
        "MEM/hr/case.md",
    ]
    diff = shop.mem("verify", "docs/pay.md", "--dry-run").out.splitlines()[-1]
    assert diff == "revised MEM/docs/pay.md, which is withheld or not text"


def test_the_site_hides_only_findings_about_withheld_pages_and_counts_them(shop):
    shop.write({"MEM/it/vault.md": f"{PRIVATE}[a](zebra.md)\n"})
    shop.write({"MEM/docs/ok.md": "# Ok\n\n- [[pay]]\n\nIs it [it](it.md)?\n"})
    shop.write({"MEM/docs/own.md": "---\nvisibility: human-only\n---\n[a](b.md)\n"})
    view = view_of(shop, Audience.PUBLIC)
    report = view.lint(Selection(select=("broken-link",)))
    quoted = [view.pages.text(each.path)[slice(*each.span)] for each in report.findings]
    assert (quoted, report.withheld, report.pages) == (["it.md", "b.md"], 1, 4)


def test_many_links_to_a_withheld_page_take_one_pass(shop, monkeypatch):
    passes = []
    monkeypatch.setattr(extents, "typed_links", lambda text: passes.append(text) or [])
    text = "".join(f"A [Zebra][{n}] [Zebra](old/pay.md).\n\n[{n}]: pay.md\n\n" for n in range(300))
    [left] = each_shown(shop, [text])
    assert (left.split(), len(passes)) == (["A", "(withheld)", "(withheld)."] * 300, 1)


def test_a_backticked_name_that_another_file_bears_too_stays(shop):
    shop.write({"MEM/docs/README.md": PRIVATE, "MEM/docs/setup.md": PRIVATE, "setup.md": "# A\n"})
    texts = {
        "See `README.md` and `setup.md`.": "See `README.md` and `setup.md`.",
        "See `docs/README.md` and [Zebra](setup.md).": "See `(withheld)` and (withheld).",
    }
    assert each_shown(shop, texts) == list(texts.values())
    index = "# Docs\n\n- `setup.md`: zebra\n- Zebra: [[pay]]\n  - zebra\n"
    assert shown(shop.write({"MEM/docs/index.md": index}), "docs/index.md") == "# Docs"


def test_links_to_the_repositorys_own_address(shop):
    shop.write({"README.md": PRIVATE})
    own, other = "https://github.com/team/shop", "https://github.com/team/tool"
    cut = [
        f"A [Zebra]({own}/blob/main/MEM/docs/pay.md#a).",
        f"A [Zebra]({own}/-/blob/fix/a/MEM/docs/p%61y.md?plain=1).",
        f"A {own}/blob/main/MEM/vault/gone.md.",
        f"A [Zebra]({own}/blob/main/README.md).",
        f"A [Zebra]({other}/blob/main/MEM/docs/pay.md).",
        "A [Zebra](https://raw.githubusercontent.com/team/shop/main/MEM/docs/pay.md).",
    ]
    foreign = f"A [a]({other}/blob/main/README.md)."
    kept = [f"A [a]({own}/blob/main/MEM/docs/ok.md).", foreign]
    assert each_shown(shop, [foreign]) == ["A (withheld)."]
    shop.git("remote", "add", "origin", "git@github.com:team/Shop.git")
    assert each_shown(shop, [foreign]) == [foreign]
    kept.append(f"A [a]({own}/blob/main/src/drafts/inbox/a.py).")
    assert each_shown(shop, cut + kept) == ["A (withheld)."] * len(cut) + kept


def test_another_projects_page_of_the_same_name(repo):
    link = "A [a](https://github.com/team/tool/blob/main/pay.md)."
    repo.write({"MEM.index.md": "# Index\n", "pay.md": PRIVATE, "a.md": link})
    repo.git("remote", "add", "origin", "git@github.com:team/shop.git")
    assert shown(repo, "a.md") == link


def test_the_entries_of_an_index(shop):
    hosted = "- [Zebra](https://github.com/team/shop/blob/main/MEM/vault/a.md)\n"
    shop.write({"MEM/team/pay.md": "# Pay\n", "MEM/docs/index.md": f"{hosted}- `team/pay.md`\n"})
    assert shown(shop, "docs/index.md") == "- `team/pay.md`"
