"""Outside a knowledge base, a dead link that is no slip is only a warning."""

import pytest
from samples import kb

STORY = " ".join(f"Step {number} of the guide." for number in range(20))
MANUAL = "[a](api.md) [b](cli.md) [c](faq.md) [d](img/logo.png)"


def severities(repo, files):
    repo.commit(files)
    found = repo.findings("--repo", "--select", "broken-link,broken-anchor")
    return [finding["severity"] for finding in found]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("- [Guide](a.md) (coming soon)\n- [Other](b.md)", ["warning", "error"]),
        (
            "## Shots\n\nThese are placeholders.\n\n### One\n\n![a](a.png)\n\n## Next\n\n![b](b.png)",
            ["warning", "error"],
        ),
        ("See [used].\n\n[unused]: a.md\n[used]: b.md", ["warning", "error"]),
        (
            "```md\n```py\nx\n```\n\n[a](a.md)\n```\n\nText\n\n```\n\n[b](b.md)\n\n```sh\nls\n```",
            ["warning", "error"],
        ),
        ("## 📦 Set up\n\n[b](#set-up)", ["error"]),
        (MANUAL, ["warning"] * 4),
        (f"{MANUAL} [e](.) [f](../README.md)", ["error"] * 4),
    ],
)
def test_what_the_page_itself_shows(repo, text, expected):
    assert severities(repo, {"README.md": "# Shop", "docs/page.md": text}) == expected


def test_links_to_what_was_once_here_are_errors(repo):
    repo.commit({name: name for name in ("api.md", "cli.md", "faq.md", "img/logo.png")})
    repo.git("rm", "-r", "api.md", "cli.md", "faq.md", "img")
    assert severities(repo, {"page.md": MANUAL}) == ["error"] * 4


def test_an_excerpt_has_the_links_of_its_original(repo):
    links = "[faq](#faq) ![logo](logo.png)"
    files = {
        "README.md": f"{links}\n\n{STORY}\n\n## FAQ\n",
        "logo.png": "",
        "docs/excerpt.md": f"{links}\n\n{STORY}\n",
        "docs/other.md": f"{links}\n\n{STORY[::-1]}\n",
    }
    assert severities(repo, files) == ["warning", "warning", "error", "error"]


def test_a_scaffolds_readme_is_read_somewhere_else(repo):
    assert severities(repo, {"templates/app/README.md": "[a](../../LICENSE)"}) == ["warning"]


def test_a_knowledge_base_has_no_excuse(repo):
    assert severities(repo, kb({"a.md": "[Guide](gone.md) (coming soon)"})) == ["error"]


def test_a_folder_with_another_licence_was_copied_in(repo):
    page = "![logo](docs/logo.png)"
    files = {
        "LICENSE": "MIT",
        "lib/ours/LICENSE": "MIT",
        "lib/ours/README.md": page,
        "lib/theirs/LICENSE": "Apache",
        "lib/theirs/README.md": page,
        "lib/vendor-internal/sdk/README.md": page,
        "lib/github.com/acme/sdk/README.md": page,
    }
    assert severities(repo, files) == ["error", "warning"]


def test_a_scope_is_no_import_and_a_readme_only_shows_one(repo):
    repo.commit({"shop/a.py": "x = 1"})
    repo.git("rm", "-r", "shop")
    files = {".claude/skills/README.md": "Type @api.md", "CLAUDE.md": "No @shop/* here. @gone.md"}
    assert severities(repo, files) == ["warning", "error"]


def test_a_skills_paths_start_at_its_folder(repo):
    files = {
        "plugins/pay/SKILL.md": "# Pay",
        "plugins/pay/references/a.md": "[b](references/b.md) [c](references/c.md)",
        "plugins/pay/references/b.md": "# B",
    }
    assert severities(repo, files) == ["warning"]


def test_anchors_that_were_written_for_a_site_built_elsewhere(repo):
    files = {
        "doc/cli.md": "## NO_AUDIT\n\n[a](#no-audit)",
        "doc/config.md": "## config.audit\n\n[a](#config-audit)",
        "doc/schema.md": "## Name <span>(root)</span>\n\n[a](#name)",
        "guide/a.md": "[a](#gone)",
    }
    assert severities(repo, files) == ["warning", "warning", "warning", "error"]
