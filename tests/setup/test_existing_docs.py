"""`mem init` links the documents that a repository has already."""

import re

import pytest

PRIVATE = "---\nvisibility: private\n---\n# Hush\n"


def linked(project, page="MEM/MEM.project.md"):
    return re.findall(r"(?m)^- \[.*\]\((.*)\): ", project.read(page))


def documents(*paths):
    return dict.fromkeys(paths, "# A document\n")


def test_each_document_is_linked_where_an_agent_would_look(repo):
    found = ("README.rst", ".github/CONTRIBUTING.md", "docs/index.md", "NEWS", "docs/adr/0001-a.md")
    others = (
        *("README.zh-CN.md", "changelog.sh", "docs/contributing.md", "docs/guide/testing.md"),
        *("docs/fr/architecture.md", "docs/v1/design.md", "src/design/README.md"),
        *("vendor/x/docs/adr/0001-a.md", "tests/fixtures/adr/0001-a.md"),
    )
    repo.commit(documents(*found, *others, "docs/dev (new)/Architecture.md"))
    result = repo.mem("init")
    architecture = "../docs/dev%20%28new%29/Architecture.md"
    assert linked(repo) == [
        *("../README.rst", "../.github/CONTRIBUTING.md", architecture),
        *("../docs/adr", "../docs/index.md", "../NEWS"),
    ]
    overview = linked(repo, "MEM/architecture/system-overview.md")
    assert overview == [f"../{architecture}", "../../docs/adr"]
    assert linked(repo, "MEM/conventions/coding-style.md") == ["../../.github/CONTRIBUTING.md"]
    assert "- [docs/adr/](../docs/adr): decision records." in repo.mem("prime").out
    assert result.err.endswith("run `mem review`: it proposes the first pages to write\n")
    assert repo.lint("--strict") == []
    assert repo.mem("site", "build").code == 0
    assert "mem review" not in repo.mem("init").err


def test_no_ignored_or_withheld_file_is_named(repo):
    repo.write(documents("README.md", "ARCHITECTURE.md", "CHANGELOG.md", "notes/hr.md"))
    repo.write({"CONTRIBUTING.md": PRIVATE, "docs/index.md": PRIVATE, "adr/0001-a.md": PRIVATE})
    repo.write({"MEM/MEM.config.md": "```yaml\nmemory:\n  withhold: [../CHANGELOG.md]\n```\n"})
    repo.write({".gitignore": "/ARCHITECTURE.md\n/notes/\n"})
    (repo.root / "SECURITY.md").symlink_to("notes/hr.md")
    assert "links README.md\n" in repo.mem("init").err
    assert linked(repo) == ["../README.md"]


def test_nothing_is_named_while_it_is_unknown_what_to_withhold(repo):
    config = "```yaml\nmemory:\n  withhold: [../README.md\n```\n"
    repo.write(documents("README.md") | {"MEM/MEM.config.md": config}).mem("init")
    assert linked(repo) == []


@pytest.mark.parametrize(("name", "links"), [("docs", ["../README.md"]), (".", [])])
def test_a_page_of_the_knowledge_base_is_left_to_its_index(repo, name, links):
    repo.commit(documents("README.md", "docs/architecture.md"))
    repo.mem("init", name)
    assert linked(repo, f"{name}/MEM.project.md") == links


def test_the_list_is_bounded_and_has_every_sort(repo):
    names = "README CONTRIBUTING CONTRIBUTE HACKING TESTING DESIGN INTERNALS CONVENTIONS STYLEGUIDE"
    names += " CHANGES NEWS RELEASING SECURITY TROUBLESHOOTING docs/a adr/a decisions/a"
    repo.commit(documents(*(f"{name}.md" for name in names.split())))
    repo.mem("init")
    assert len(linked(repo)) == 12 and linked(repo)[-1] == "../SECURITY.md"
    assert "more lines" not in repo.mem("prime").out
