"""Guards that only an unusual knowledge base reaches."""

from mem.audience.view import Audience, View
from mem.kb.knowledge_base import KnowledgeBase
from mem.lint.report import Selection

PRIVATE = "---\nvisibility: private\n---\n# Zebra\n"
TOKEN = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"


def view_of(project, audience=Audience.AGENTS):
    return View(KnowledgeBase.open(project.root / "MEM"), audience)


def test_with_a_withheld_page_and_no_pattern(repo):
    index = "# I\n\n## Zebras\n\n| a |\n|---|\n| [[pay]] |\n"
    text = "<!-- [[pay]] --> [Yak](old/PAY.md) `src/a.py`\n\n- [a](../src/a.py) [[pay]]\n"
    repo.write({"MEM/MEM.index.md": index, "MEM/Pay.md": PRIVATE, "MEM/a.md": text, "src/a.py": ""})
    pages = view_of(repo).pages
    assert pages.text("MEM/MEM.index.md") == "# I\n\n"
    assert pages.text("MEM/a.md") == "<!-- (withheld) --> (withheld) `src/a.py`\n\n"
    assert view_of(repo).key != view_of(repo, Audience.OWNER).key


def test_with_a_pattern_and_no_withheld_page(repo):
    config = f"---\nmemory:\n  withhold: vault/\nfolders:\n  {TOKEN}: record\n---\n"
    text = "A <!-- [Yak](vault/a.csv) --> [Yak](vault) [[vault/b|Yak]] [[mine|Yak]]\n"
    repo.write({"MEM/MEM.index.md": "", "MEM/MEM.config.md": config, ".gitignore": "mine.md\n"})
    repo.write({"MEM/a.md": text, "MEM/vault/a.csv": "1\n"})
    view = view_of(repo)
    assert view.pages.text("MEM/a.md") == "A <!-- (withheld) --> (withheld) (withheld) (withheld)\n"
    assert list(view.config["folders"]) == ["•" * 40]
    assert view.attachment("MEM/vault/a.csv") is None


def test_a_finding_in_a_line_that_is_cut_is_not_quoted(repo):
    text = "- [[pay]]: [Yak](yak.md)\n"
    repo.write({"MEM/MEM.index.md": "", "MEM/pay.md": PRIVATE, "MEM/a.md": text})
    [finding] = repo.findings("--select", "broken-link")
    assert finding["message"] == "it concerns a withheld page, so the details need `mem lint --all`"


def test_a_page_that_was_deleted_and_is_ignored_now(repo):
    repo.commit({"MEM/MEM.index.md": "", "MEM/x/mine.md": "# Yak\n", "MEM/a.md": "[[mine|Yak]]\n"})
    repo.commit({"MEM/x/mine.md": None, ".gitignore": "MEM/x/\n"})
    assert view_of(repo).pages.text("MEM/a.md") == "(withheld)\n"


def test_fields_before_the_title_or_in_the_frontmatter(repo):
    pages = {"MEM/a.md": "visibility: team\n\n# A\n", "MEM/b.md": "---\n# B\nprivate: true\n---\n"}
    repo.write(pages | {"MEM/MEM.index.md": ""})
    assert [page.path for page in view_of(repo).withheld] == list(pages)


def with_drift(repo, text):
    pages = {"MEM/MEM.index.md": "[[a]]\n", "MEM/pay.md": PRIVATE, "MEM/a.md": text}
    repo.commit(pages | {"src/tax.py": "RATE = 1\n"})
    repo.commit({"src/tax.py": None})
    view = view_of(repo)
    return view, [f for f in view.lint(Selection()).findings if f.rule == "missing-path"]


def test_a_finding_is_withheld_if_a_later_mention_is_cut(repo):
    _, findings = with_drift(repo, "See `src/tax.py`.\n\n- [[pay]] uses `src/tax.py`\n")
    assert findings == []


def test_each_mention_is_placed_in_the_redacted_text(repo):
    view, [finding] = with_drift(repo, "- [[pay]]\n\nSee `src/tax.py`.\n\nAnd `src/tax.py`.\n")
    text = view.pages.text("MEM/a.md")
    assert [text[slice(*each.span)] for each in finding.mentions] == ["src/tax.py"] * 2


def test_a_page_that_left_the_knowledge_base_for_a_dot_folder(repo):
    repo.commit({"MEM/MEM.index.md": "[Yak](yak.md)\n", "MEM/yak.md": "# Yak\n"})
    repo.commit({"MEM/yak.md": None, ".github/yak.md": "# Yak\n"})
    [finding] = repo.findings("--repo", "--select", "broken-link")
    assert finding["message"] == "it concerns a withheld page, so the details need `mem lint --all`"


def test_an_ignored_page_outside_the_knowledge_base(repo):
    repo.write({"MEM/MEM.index.md": "", "MEM/MEM.config.md": "---\nscope: repo\n---\n"})
    repo.commit({"README.md": "[Yak](notes/yak.md)\n", ".gitignore": "notes/\n"})
    repo.write({"notes/other.txt": ""})  # so that git's status is the same from here on
    assert "Yak" in repo.mem("show", "README.md").out  # a build may make it
    repo.write({"notes/yak.md": "# Yak\n"})
    assert repo.mem("show", "README.md").out == "README.md:1\n\n(withheld)\n"
    assert "Yak" not in repo.mem("search", "withheld").out
    repo.write({"notes/yak.md": None})
    assert "Yak" in repo.mem("show", "README.md").out


def test_a_page_that_is_put_deep_into_an_ignored_folder(repo, monkeypatch):
    monkeypatch.setattr("mem.base.trees._SETTLING_NS", 0)
    repo.commit({"MEM/MEM.index.md": "See [Yak](yak.md).\n", ".gitignore": "local/\n"})
    repo.write({"MEM/local/old/other.txt": ""})
    assert "Yak" in repo.mem("prime").out + repo.mem("show", "MEM.index").out
    repo.write({"MEM/local/old/yak.md": "# Yak\n"})
    assert "Yak" not in repo.mem("prime").out + repo.mem("show", "MEM.index").out
