"""Outside a knowledge base, an error needs a reason, and so does a fix."""

import pytest
from samples import kb

DEAD = "[a](gone.md) [b](#gone)\n"
FOR_A_SITE = "---\nlayout: page\n---\n"


def severities(repo, files):
    repo.commit(files)
    found = repo.findings("--repo", "--select", "broken-link,broken-anchor")
    return [finding["severity"] for finding in found]


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("README.md", ["error", "error"]),
        ("DESIGN.md", ["error", "error"]),
        ("src/pay/README.fr.md", ["error", "error"]),
        ("docs/deep/setup.md", ["error", "error"]),
        ("pay/Documentation/setup.md", ["error", "error"]),
        ("src/AGENTS.md", ["error", "error"]),
        (".claude/rules/style.md", ["error", "error"]),
        (".claude/commands/ship.md", ["warning", "error"]),
        ("plugins/skills/ship/docs/steps.md", ["warning", "error"]),
        ("src/data/sample.md", ["warning", "warning"]),
        ("docs/setup.mdx", ["warning", "warning"]),
    ],
)
def test_what_never_existed_is_an_error_where_the_reading_is_known(repo, path, expected):
    assert severities(repo, {path: DEAD}) == expected


def test_a_known_tool_makes_the_reading_known(repo):
    files = {"mkdocs.yml": "site_name: Shop\ndocs_dir: web\n", "web/a.md": FOR_A_SITE + DEAD}
    assert severities(repo, files) == ["error", "error"]


def test_so_does_naming_the_folder(repo):
    files = kb({"MEM.config.md": "```yaml\ndialects:\n  /notes: github\n```\n"})
    assert severities(repo, files | {"notes/a.md": FOR_A_SITE + DEAD}) == ["error", "error"]


def test_a_folder_that_is_written_for_an_unknown_site(repo):
    files = {f"docs/{name}.md": FOR_A_SITE for name in "abc"}
    files |= {"docs/README.md": "[a](gone.md)", "docs/plain.md": DEAD}
    assert severities(repo, files) == ["error", "warning", "warning"]


@pytest.mark.parametrize(
    ("target", "expected"),
    [
        ("LICENSE-MIT", "error"),
        ("./setup", "error"),
        ("examples/", "error"),
        ("../src/pay.py", "error"),
        ("../neighbour/README.md", "warning"),
        ("unknown", "warning"),
        ("wiki/runbook", "warning"),
        ("api/index.html#pay", "warning"),
    ],
)
def test_on_github_the_target_must_be_a_path_in_the_repository(repo, target, expected):
    assert severities(repo, {"README.md": f"[a]({target})", "src/pay.py": ""}) == [expected]


@pytest.mark.parametrize(("body", "expected"), [("", "warning"), ("# Setup\n\n", "error")])
def test_a_title_that_only_a_generator_would_show(repo, body, expected):
    assert (
        severities(repo, {"docs/a.md": f"---\ntitle: Setup\n---\n{body}{DEAD}"}) == [expected] * 2
    )


@pytest.mark.parametrize(
    ("target", "expected"),
    [
        ("/fr/index.md", "warning"),
        ("/#usage", "warning"),
        ("./roadmap", "warning"),
        ("/fr/gone.md", "error"),
        ("/README.md#usage", "error"),
    ],
)
def test_what_would_work_on_a_site_made_of_the_folder(repo, target, expected):
    files = dict.fromkeys(["README.md", "docs/fr/index.md", "docs/fr/roadmap.mdx"], "# Shop")
    assert severities(repo, files | {"docs/fr/a.md": f"[a]({target})"}) == [expected]


@pytest.mark.parametrize("place", ["src/data", ".claude/skills/ship"])
def test_a_link_that_once_worked_is_an_error_anywhere(repo, place):
    repo.commit({f"{place}/a.md": "[b](b.md) [c](c.md)", f"{place}/b.md": "# B"})
    repo.git("rm", f"{place}/b.md")
    assert severities(repo, None) == ["error", "warning"]


def test_so_is_one_whose_page_was_moved(repo):
    repo.commit({"notes/a.md": "[b](b.md)", "notes/b.md": "# B", "data/keep": ""})
    repo.git("mv", "notes/a.md", "data/a.md")
    assert severities(repo, None) == ["error"]


def test_a_knowledge_base_needs_no_reason(repo):
    assert severities(repo, kb({"a.md": f"{FOR_A_SITE}[a](unknown) {DEAD}"})) == ["error"] * 3


@pytest.mark.parametrize("page", ["docs/guide/a.md", "docs/guide/README.md"])
def test_a_namesake_is_a_hint_and_no_fix(repo, page):
    text = "- [Scoring](scoring.md)\n"
    repo.commit({page: text, "docs/api/scoring.md": "# Scoring"})
    [finding] = repo.findings("--repo", "--select", "broken-link")
    assert finding["message"].endswith("; docs/api/scoring.md has the same name")
    assert repo.mem("lint", "--repo", "--fix", "--unsafe-fixes").code == 1
    assert repo.read(page) == text


def test_a_rename_is_a_fix_whatever_namesakes_there_are(repo):
    files = {"docs/a.md": "[b](b.md)\n", "docs/b.md": "# Billing\n", "docs/api/b.md": "# Other\n"}
    repo.commit(files)
    repo.git("mv", "docs/b.md", "docs/billing.md")
    repo.commit()
    assert repo.mem("lint", "--repo", "--fix").code == 0
    assert repo.read("docs/a.md") == "[b](billing.md)\n"


def test_a_readme_keeps_its_line_for_a_page_that_is_gone(repo):
    repo.commit({"README.md": "- [Setup](setup.md): read this first\n"})
    assert repo.mem("lint", "--repo", "--fix").code == 1
    assert repo.read("README.md") == "- [Setup](setup.md): read this first\n"


def test_in_a_knowledge_base_a_namesake_is_a_fix(started):
    started.commit({"MEM/docs/a.md": "# A\n\n[b](b.md)\n", "MEM/docs/deep/b.md": "# B\n"})
    started.mem("lint", "--repo", "--fix")
    assert "[b](deep/b.md)" in started.read("MEM/docs/a.md")
