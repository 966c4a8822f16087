"""Finding the knowledge base, choosing and suppressing findings, formats and exit codes."""

import json
import os
import subprocess

import pytest
from conftest import Project
from samples import kb

FAULTY = kb({"a.md": "# A\n\n[x](gone.md)\n", "docs/b.md": "See [the plan][plan].\n"})


def test_text_output_is_relative_to_the_current_folder(repo):
    repo.commit(FAULTY)
    result = repo.mem("lint", cwd="MEM/docs")
    assert (result.code, result.out) == (
        1,
        "b.md:1:5: warning[undefined-reference] the label `plan` is not defined\n"
        "  add a line `[plan]: target`\n"
        "../a.md:3:5: error[broken-link] gone.md does not exist\n"
        "  correct the link or remove it\n"
        "\nChecked 3 pages: 1 error, 1 warning.\n",
    )


def test_json_output(repo):
    repo.commit(FAULTY)
    assert repo.mem("lint", "--json", "../a.md", cwd="MEM/docs").json == {
        "version": 1,
        "findings": [
            {
                "rule": "broken-link",
                "severity": "error",
                "path": "MEM/a.md",
                "line": 3,
                "column": 5,
                "message": "gone.md does not exist; correct the link or remove it",
                "subject": "gone.md",
                "fixable": False,
                "suspect": False,
                "related": [],
            }
        ],
        "summary": {"pages": 1, "errors": 1, "warnings": 0, "infos": 0, "suppressed": 0}
        | {"suspects": 0, "older": 0, "not_checked": [], "links_not_checked": 0, "notices": []},
    }


def test_ci_formats_keep_odd_text_as_text(repo):
    repo.commit(
        kb({"a, b:c.md": "[x](100%25.md) [y](100%25.md)\n"}) | {"MEM/MEM.index.md": "[[a, b:c]]"}
    )
    assert repo.mem("lint", "--format=github").out.splitlines()[0] == (
        "::error file=MEM/a%2C b%3Ac.md,line=1,col=5,title=broken-link::"
        "100%2525.md does not exist; correct the link or remove it"
    )
    [run] = repo.mem("lint", "--format=sarif").json["runs"]
    assert run["results"][0]["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "MEM/a%2C%20b%3Ac.md"},
        "region": {"startLine": 1, "startColumn": 5, "endLine": 1, "endColumn": 14},
    }
    assert all(
        0 < len(r["fullDescription"]["text"]) <= 1024 for r in run["tool"]["driver"]["rules"]
    )
    first, second = repo.mem("lint", "--format=gitlab").json
    assert first["location"] == {"path": "MEM/a, b:c.md", "lines": {"begin": 1}}
    assert first["fingerprint"] != second["fingerprint"]


@pytest.mark.parametrize(
    ("options", "config", "code"),
    [
        ([], None, 1),
        (["--ignore", "broken-link"], None, 0),
        (["--ignore", "broken-link", "--strict"], None, 1),
        (["--select", "secret,orphan-page", "--strict"], None, 0),
        (["MEM/docs"], None, 0),
        ([], "lint:\n  rules: {broken-link: warning}", 0),
        (["--strict"], "lint:\n  rules: {broken-link: off, undefined-reference: info}", 0),
        (["--select=broken-link"], "lint:\n  rules: {broken-link: off}", 1),
        (["--strict"], "lint:\n  ignore: {a.md: [broken-link], docs/: all}", 0),
        (["--select", "broken-lnk"], None, 2),
        (["nowhere.md"], None, 2),
    ],
)
def test_exit_codes(repo, options, config, code):
    assert repo.write(kb({}, config) | FAULTY).mem("lint", *options).code == code


def test_comments_suppress_only_what_they_stand_by(repo):
    text = """
        <!-- mem-ignore: orphan-page -->
        # A

        <!-- mem-ignore: broken-link -- comes with the next release -->
        [x](one.md)

        - [x](two.md) <!-- mem-ignore: secret, broken-link -->
        - [x](three.md)

        `<!-- mem-ignore-file: broken-link -->`
        """
    repo.write(kb({"b.md": "[x](a.md#no)\n\n<!-- mem-ignore-file: broken-anchor -->"}))
    repo.write({"MEM/c.md": text, "MEM/a.md": "A"})
    assert repo.lint() == ["MEM/c.md:8:7 broken-link"]
    assert "1 error (4 suppressed)" in repo.mem("lint").out


def test_staged_judges_the_index_not_the_disk(repo):
    repo.commit(kb({"a.md": "# A\n"}))
    repo.write({"MEM/a.md": "[new](new.md)\n", "MEM/new.md": "# New\n"})
    repo.git("add", "MEM/a.md")
    assert repo.lint() == []
    repo.write({"MEM/a.md": "# A\n", "MEM/new.md": "[x](gone.md)"})
    [finding] = repo.findings("--staged")
    assert finding["message"] == "new.md does not exist; it is on disk but not staged; `git add` it"


def test_a_hook_sees_what_commit_all_stages_even_in_a_linked_worktree(repo, tmp_path):
    repo.commit(kb({"a.md": "# A\n"}))
    repo.write({".git/hooks/pre-commit": "#!/bin/sh\nexec mem lint --staged\n"})
    (repo.root / ".git/hooks/pre-commit").chmod(0o755)
    repo.git("worktree", "add", "-q", str(tmp_path / "linked"))
    linked = Project(tmp_path / "linked").write({"MEM/a.md": None})
    done = subprocess.run(["git", "commit", "-am", "x"], cwd=linked.root, capture_output=True)
    assert done.returncode == 1
    assert b"MEM/MEM.index.md:3:11: error[broken-link]" in done.stderr


def test_finding_the_knowledge_base(repo, monkeypatch):
    def root(*arguments, cwd=""):
        answer = repo.mem(*arguments, "--json", cwd=cwd).json
        return answer.get("root") or answer["error"]["code"]

    repo.write({"src/app.py": "", "notes/a.md": "A", "empty/x.txt": ""})
    assert root("status") == "no-kb"
    repo.write({"deep/kb/MEM.md": "Rules"})
    assert root("status", cwd="src") == "deep/kb"
    repo.write({"other/MEM.index.md": "Index"})
    assert root("status") == "several-kbs"
    assert root("status", cwd="other") == "other"
    assert root("--kb", "notes", "status") == root("status", "--kb", "notes") == "notes"
    assert root("status", "--kb", "empty") == "no-pages"
    monkeypatch.setenv("MEM_KB", "notes")
    assert (root("status"), root("status", "--kb=other")) == ("notes", "other")


def test_ignored_and_technical_files_are_not_pages_but_an_ignored_base_works(repo):
    repo.write(kb({"a.md": "A"}) | {"MEM/mine.md": "M", "MEM/MEM.remote-cache.md": "[x](y)"})
    for ignored, pages in (("mine.md", 2), ("MEM/", 3)):
        repo.write({".gitignore": ignored})
        assert repo.mem("lint", "--json").json["summary"]["pages"] == pages


def test_a_usage_error_is_json_when_asked(repo):
    result = repo.mem("lint", "--json", "--today", "soon")
    assert (result.code, result.json["error"]["code"]) == (2, "usage")


def test_an_edit_that_keeps_size_and_time_is_seen(repo, monkeypatch):
    monkeypatch.setattr("mem.base.trees._SETTLING_NS", 0)
    repo.commit(kb({"a.md": "[x](a.md)"}))
    assert repo.lint() == []
    before = (repo.root / "MEM/a.md").stat()
    repo.write({"MEM/a.md": "[x](b.md)"})
    os.utime(repo.root / "MEM/a.md", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert repo.lint() == ["MEM/a.md:1:5 broken-link"]


def test_a_damaged_cache_is_rebuilt_and_the_work_tree_stays_clean(repo):
    repo.commit(FAULTY)
    expected = repo.findings()
    caches = list((repo.root / ".git/mem").glob("*.sqlite"))
    assert caches
    for cache in caches:
        cache.write_bytes(b"not a database" * 500)
    assert repo.findings() == expected
    assert repo.git("status", "--porcelain", "--ignored") == ""


def test_rules_and_status(repo):
    repo.commit(kb({}, "link_style: wikilink") | FAULTY)
    assert "orphan-page" in repo.mem("rules").out
    assert repo.mem("rules", "secret").out.startswith("secret (error)\n\nThe page holds")
    for rule in repo.mem("rules", "--json").json["rules"]:
        assert "\nBad: " in rule["explanation"] and "\nGood: " in rule["explanation"]
    status = json.loads(repo.mem("status", "--json").out)
    assert (status["pages"], status["health"]["errors"]) == (4, 1)
    assert status["settings"]["link_style"] == "wikilink"
    assert "  lint.stale_days.page: 180  (default)\n" in repo.mem("status").out
