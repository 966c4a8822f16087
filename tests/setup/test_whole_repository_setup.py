"""Setting up in a repository whose Markdown lies outside any knowledge base."""

import subprocess

import pytest
import yaml

CONFIG = "MEM/MEM.config.md"
SITE = {"README.md": "# Shop\n", "docs/index.md": "# Docs\n", "mkdocs.yml": "site_name: Shop\n"}
LEFT_OUT = "2 files (README.md and 1 in docs/)"


def test_three_commands_reach_a_hook_that_passes_and_still_stops_new_errors(repo):
    def commit():
        command = ["git", "commit", "-m", "Change"]
        return subprocess.run(command, cwd=repo.root, capture_output=True, text=True)

    repo.commit({"README.md": "[old](gone.md)\n"})
    assert repo.mem("install", "pre-commit").code == 0
    assert repo.mem("lint", "--repo", "--write-baseline").code == 0
    assert repo.mem("lint", "--repo", "--staged").out.endswith("`git add .mem/baseline.txt`.\n")
    repo.git("add", "-A")
    subprocess.run(["pre-commit", "install"], cwd=repo.root, check=True)
    assert commit().returncode == 0
    repo.write({"README.md": "[old](gone.md) [new](lost.md)\n"}).git("add", "-A")
    refused = commit()
    assert (refused.returncode, "gone.md" in refused.stderr) == (1, False)
    assert "README.md:1:22: error[broken-link] lost.md does not exist" in refused.stderr


@pytest.mark.parametrize("bases", [[], ["a", "b"]])
def test_without_one_knowledge_base_the_checks_cover_the_repository(repo, bases):
    repo.commit({f"{name}/MEM.index.md": "# Index\n" for name in bases})
    for target in ("pre-commit", "github", "gitlab"):
        assert repo.mem("install", target).code == 0
    hooks = yaml.safe_load(repo.read(".pre-commit-config.yaml"))["repos"][0]["hooks"]
    assert hooks[0]["args"] == ["--repo"]
    for path in (".github/workflows/mem.yml", ".gitlab-ci.yml"):
        assert " mem lint --repo --since " in repo.read(path)


def test_init_and_status_say_what_is_not_covered_until_it_is(repo):
    repo.commit(SITE)
    without = repo.mem("status")
    assert (without.code, LEFT_OUT in without.err) == (2, True)
    assert without.err.endswith("publishing tools found: mkdocs in docs/\n")
    notes = repo.mem("init").err
    assert "mkdocs in docs/" in notes
    assert f"not covered: {LEFT_OUT}; `mem lint --repo`" in notes
    assert f"Not covered {LEFT_OUT}" in repo.mem("status").out
    assert repo.mem("init", "--repo", "--json").json["changed"] == [CONFIG]
    coverage = {"not_covered": 0, "publications": [{"tool": "mkdocs", "root": "docs"}]}
    assert repo.mem("status", "--json").json["coverage"] == coverage
    assert repo.mem("init", "--repo", "--json").json["changed"] == []


def test_a_new_config_gets_the_scope(repo):
    repo.commit({"README.md": "[x](gone.md)\n"})
    repo.mem("init", "--repo")
    assert repo.lint() == ["README.md:1:5 broken-link"]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("```yaml\r\nx_a: 1 # b\r\n```\r\n", "```yaml\r\nx_a: 1 # b\r\nscope: repo\r\n```\r\n"),
        ("```yaml\nscope: 'kb' # why\n```\n", "```yaml\nscope: 'repo' # why\n```\n"),
        ("---\nscope: kb\n---\n", "---\nscope: repo\n---\n"),
        ("# Settings\n", "# Settings\n\n```yaml\nscope: repo\n```\n"),
        ("```yaml\n{x_a: 1}\n```\n", "```yaml\n{x_a: 1}\n```\n\n```yaml\nscope: repo\n```\n"),
    ],
)
def test_an_existing_config_changes_in_nothing_else(started, before, after):
    started.write({CONFIG: before}).mem("init", "--repo")
    assert started.read(CONFIG) == after


def test_the_scope_needs_git(folder):
    result = folder.mem("init", "--repo", "--json")
    assert (result.code, result.json["error"]["code"], folder.snapshot()) == (2, "no-git", {})


def test_init_keeps_the_baseline(repo):
    repo.commit({"README.md": "# Shop\n\n[a](gone.md)\n"})
    repo.mem("lint", "--repo", "--write-baseline")
    repo.commit()
    assert "MEM/.mem/baseline.txt" in repo.mem("init", "--repo").out
    assert not (repo.root / ".mem/baseline.txt").exists()
    assert "no findings (1 suppressed)" in repo.mem("lint").out
    assert " in the whole repository (" in repo.mem("status").out
