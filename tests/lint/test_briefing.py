"""What `mem lint` prints for people."""

import re

import pytest

from mem import app
from mem.app.caller import Caller

INFO = {".cursor/rules/a.mdc": "---\nglobs: *.rs\n---\n"}
BASELINE = "To fail only on new findings, run `mem lint --repo --write-baseline` and commit"


def listed(result):
    return re.findall(r"(?m)^(\S+?):\d+:\d+: (\w+)\[", result.out)


def test_a_long_report_is_folded_and_ends_with_errors_counts_and_a_step(repo):
    references = "".join(f"[text][label{number}]\n" for number in range(60))
    repo.commit({"a.md": "[x](gone.md)\n", "b.md": references, **INFO})
    result = repo.mem("lint", "--repo")
    assert listed(result) == [("b.md", "warning")] * 5 + [("a.md", "error")]
    assert result.out.splitlines()[10:] == [
        "… and 55 more undefined-reference warnings; `--select undefined-reference` lists them all",
        "a.md:1:5: error[broken-link] gone.md does not exist",
        "  correct the link or remove it",
        "",
        "Infos     1 unmatched-glob",
        "Warnings  60 undefined-reference",
        "Errors    1 broken-link",
        "Checked 3 pages: 1 error, 60 warnings, 1 info. `--verbose` lists 56 more.",
        f"{BASELINE} the file.",
    ]
    assert len(listed(repo.mem("lint", "--repo", "--verbose"))) == 62
    assert len(listed(repo.mem("lint", "--repo", "--select", "undefined-reference"))) == 60
    assert len(repo.findings("--repo")) == 62
    for_github = repo.mem("lint", "--repo", "--format", "github")
    assert (for_github.out.count(" file="), len(listed(for_github))) == (12, 50)


@pytest.mark.parametrize(
    ("arguments", "count"),
    [([], 0), (["--verbose"], 1), (["--select", "unmatched-glob"], 1), (list(INFO), 1)],
)
def test_an_info_is_listed_only_when_asked_for(repo, arguments, count):
    repo.commit(INFO)
    assert len(listed(repo.mem("lint", "--repo", *arguments))) == count


def test_a_commit_is_shown_what_stops_it_and_what_it_caused(repo):
    files = {"old.md": "[a][b]\n", "CHANGELOG.md": "[x](x.txt)\n", "x.txt": "x"}
    repo.commit(files)
    repo.write({"new.md": "[a][b] [y](y.md)\n", "x.txt": None}).git("add", "-A")
    result = repo.mem("lint", "--repo", "--staged")
    caused = [("CHANGELOG.md", "warning"), ("new.md", "warning"), ("new.md", "error")]
    assert (listed(result), BASELINE in result.out) == (caused, False)
    assert ("old.md", "warning") in listed(repo.mem("lint", "--repo", "--staged", "--strict"))


def test_a_commit_is_shown_its_warnings_wherever_they_stand_and_no_older_ones(repo):
    repo.commit({"a.md": "[a][b]\n", "CHANGELOG.md": "[x](b.md#intro)\n", "b.md": "# Intro\n"})
    repo.write({"a.md": "# A\n\n[a][b]\n", "b.md": "# Other\n"}).git("add", "-A")
    for options in ([], ["--only-new"]):
        result = repo.mem("lint", "--repo", "--staged", *options)
        assert listed(result) == [("CHANGELOG.md", "warning")]


def test_the_advised_fix_covers_the_same_pages(repo):
    repo.commit({"a.md": "[b](B.md)\n", "b.md": "# B\n"})
    assert repo.mem("lint", "--repo").out.endswith("`mem lint --repo --fix` mends 1.\n")
    assert "`mem lint --kb . --fix` mends" in repo.mem("lint", "--kb", ".").out


def test_only_a_long_first_read_of_history_shows_progress(repo, monkeypatch):
    monkeypatch.setattr("mem.source.commits._AT_ONCE", 2)
    for number in range(4):
        repo.commit({"a.py": f"def step_{number}(): ...\n", "a.md": "Call `step_0()`.\n"})
    labels = []

    def progress(steps, label):
        labels.append(label)
        return iter(steps)

    caller = Caller(folder=repo.root, whole_repo=True, progress=progress)
    for _ in range(2):
        report = app.linting.lint(caller, app.linting.LintRequest()).report
        assert [finding.rule for finding in report.findings] == ["missing-symbol"]
    assert labels == ["Reading history", "Reading code changes"]


def test_a_change_is_told_to_mend_what_it_caused_and_not_to_accept_it(repo):
    names = [f"step_number_{letter}" for letter in "abcdefg"]
    code = "".join(f"def {name}():\n    return {n}\n\n" for n, name in enumerate(names))
    repo.commit({"a.py": code, "AGENTS.md": "".join(f"- Call `{name}()`.\n" for name in names)})
    repo.write({"a.py": code.replace("step_number", "stage_number")}).git("add", "-A")
    advice = "Run `mem lint --repo --unsafe-fixes`, read the change, and `git add` it.\n"
    assert repo.mem("lint", "--repo", "--staged").out.endswith(advice)
    repo.commit()
    result = repo.mem("lint", "--repo", "--since=HEAD^")
    assert result.code == 1 and BASELINE not in result.out
