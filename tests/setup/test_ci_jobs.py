"""Runs the generated jobs' own commands, on the checkouts that each host would make."""

import contextlib
import os
import shutil
import sqlite3
import subprocess

import pytest
import yaml
from ci_hosts import ZEROS, GitHub, GitLab

SOURCE = ("--source", "https://example.com/mem.git@v1")
PAGE = "MEM/architecture/cart.md"
CODE = "def {}(cart, code):\n    return cart.total - cart.rebates[code]\n".format
TAX = "def {}(price):\n    return round(price * 1.2, 2)\n".format
RENAME = {"src/cart.py": CODE("apply_discount")}
HARMLESS = {"src/stock.py": "def count_stock():\n    return 0\n"}
OTHER_RENAME = {"src/tax.py": TAX("gross_price")}
BROKEN_LINK = {"MEM/conventions/coding-style.md": "# Coding style\n\nSee [this](gone.md).\n"}

red_and_green = pytest.mark.parametrize("change", [RENAME, HARMLESS], ids=["red", "green"])
only_github = pytest.mark.parametrize("host", [GitHub], indirect=True)
only_gitlab = pytest.mark.parametrize("host", [GitLab], indirect=True)


@pytest.fixture(params=[GitHub, GitLab])
def host(request, repo, tmp_path):
    """Its `main` has the job, and a page that names two functions."""
    repo.commit({"src/cart.py": CODE("apply_coupon"), "src/tax.py": TAX("add_sales_tax")})
    repo.mem("init", "--no-agents")
    text = "# Cart\n\n`apply_coupon()` takes a rebate off.\n\n`add_sales_tax()` runs last.\n"
    repo.write({PAGE: text}).mem("index")
    repo.mem("install", request.param.target, *SOURCE)
    repo.commit()
    return request.param(repo, tmp_path)


def commit(host, branch, *changes, start="main"):
    """Commit each change on the branch. Returns where the branch stood before."""
    exists = host.origin.git("branch", "--list", branch)
    host.origin.git("checkout", "-q", *([branch] if exists else ["-b", branch, start]))
    before = host.commit_id("HEAD")
    for change in changes:
        host.origin.commit(change, message=f"Change {branch}")
    host.origin.git("checkout", "-q", "main")
    return before


def errors(run):
    """Which of the faults that these tests plant made the job fail."""
    lines = [
        line for line in run.log.splitlines() if line.startswith("::error") or "error[" in line
    ]
    assert run.code == (1 if lines else 0), run.log
    assert "::warning::" not in run.log
    faults = ("apply_coupon", "add_sales_tax", "gone.md")
    return [fault for fault in faults if any(fault in line for line in lines)] or lines


def caused_by(change):
    return ["apply_coupon"] if change is RENAME else []


@red_and_green
def test_a_pull_request_fails_only_for_what_it_caused(host, change):
    commit(host, "main", OTHER_RENAME, BROKEN_LINK)
    commit(host, "topic", change, {"notes.txt": "The last push.\n"})
    run = host.request("topic")
    assert errors(run) == caused_by(change)
    if isinstance(host, GitHub):
        assert run.report and ("apply_discount" in run.report) == (change is RENAME)
    else:
        assert "broken-link" in [finding["check_name"] for finding in run.report]


@red_and_green
def test_a_forks_request_is_not_blamed_for_what_its_base_did_since(host, change):
    commit(host, "topic", change)
    head = host.commit_id("topic")
    named_base = commit(host, "main", OTHER_RENAME)
    host.origin.git("branch", "-D", "topic")
    assert errors(host.request(head, named_base=named_base, from_fork=True)) == caused_by(change)


@red_and_green
def test_a_push_is_judged_against_its_start(host, change):
    commit(host, "main", OTHER_RENAME)
    start = commit(host, "main", change, {"notes.txt": "The last commit.\n"})
    assert errors(host.push("main", start)) == caused_by(change)


def test_a_run_goes_on_from_the_caches_of_one_that_failed(host):
    def stored(name):
        [file] = (file for path, file in host.cached if path.name.startswith(name))
        return contextlib.closing(sqlite3.connect(file))

    assert errors(host.push("main", commit(host, "main", RENAME))) == ["apply_coupon"]
    for name in ("history", "pages"):
        with stored(name) as database:  # a cache that is built anew loses this
            database.execute("CREATE TABLE kept (unused)")
    assert errors(host.push("main", commit(host, "main", OTHER_RENAME))) == ["add_sales_tax"]
    for name in ("history", "pages"):
        with stored(name) as database:
            assert database.execute("SELECT 1 FROM sqlite_master WHERE name = 'kept'").fetchone()


@red_and_green
def test_a_first_push_answers_for_the_whole_history(host, change):
    commit(host, "main", change, {"notes.txt": "The last commit.\n"})
    run = host.push("main", ZEROS)
    assert (errors(run), "whole history" in run.log) == (caused_by(change), True)


def test_an_error_on_the_default_branch_fails_each_push_and_drift_stays_in_sight(host):
    commit(host, "main", BROKEN_LINK, RENAME)
    run = host.push("main", commit(host, "main", HARMLESS))
    assert (errors(run), "apply_coupon" in run.log) == (["gone.md"], True)


def test_a_queued_request_is_judged_against_the_one_before_it(host):
    commit(host, "topic", RENAME)
    commit(host, "ahead", OTHER_RENAME, BROKEN_LINK)
    assert errors(host.queue("topic", "ahead")) == ["apply_coupon"]


@pytest.mark.parametrize("branch", ["stable", "$(exit);'\"x"])
def test_a_new_branch_starts_at_the_default_branch(host, branch):
    commit(host, "main", OTHER_RENAME)
    commit(host, branch, RENAME, HARMLESS)
    assert errors(host.push(branch, ZEROS)) == ["apply_coupon"]


@pytest.mark.parametrize("is_pruned", [False, True])
def test_a_force_push_is_judged_from_its_fork_or_else_in_full(host, is_pruned):
    commit(host, "main", OTHER_RENAME, HARMLESS)
    start = host.commit_id("main")
    host.origin.git("reset", "-q", "--hard", "HEAD^")
    commit(host, "main", RENAME)
    if is_pruned:
        host.origin.git("reflog", "expire", "--expire=now", "--all")
        host.origin.git("update-ref", "-d", "ORIG_HEAD")
        host.origin.git("prune")
    expected = ["apply_coupon", "add_sales_tax"] if is_pruned else ["apply_coupon"]
    assert errors(host.push("main", start)) == expected


def test_a_run_by_hand_judges_a_branch_and_blames_the_default_one_for_no_drift(host):
    commit(host, "main", OTHER_RENAME)
    commit(host, "stable", RENAME)
    assert errors(host.by_hand("main")) == []
    assert errors(host.by_hand("stable")) == ["apply_coupon"]


def test_a_shallow_checkout_is_deepened(host):
    host.depth = 1
    commit(host, "main", OTHER_RENAME)
    commit(host, "topic", RENAME, HARMLESS)
    assert errors(host.request("topic")) == ["apply_coupon"]


@only_gitlab
def test_a_second_push_does_not_turn_a_requests_branch_green(host):
    commit(host, "main", BROKEN_LINK)
    commit(host, "topic", RENAME)
    assert errors(host.push("topic", commit(host, "topic", HARMLESS))) == ["apply_coupon"]


@only_gitlab
def test_no_run_of_mem_can_read_the_report(host):
    host.prelude += 'mem() { [ ! -s gl-code-quality-report.json ] && command mem "$@"; }\n'
    commit(host, "topic", RENAME)
    run = host.request("topic")
    assert (errors(run), "apply_coupon" in str(run.report)) == (["apply_coupon"], True)


@only_gitlab
def test_a_tag_on_the_default_branch_causes_no_drift(host):
    commit(host, "main", RENAME)
    host.origin.git("tag", "v1")
    assert errors(host.tag("v1")) == []


@pytest.mark.parametrize("options", [["--kb", "it's $HOME: #1"], []], ids=["--kb", "--repo"])
def test_the_options_reach_every_command(host, options):
    host.origin.git("mv", "MEM", "it's $HOME: #1")
    if not options:
        host.origin.write({"other/MEM.index.md": "# Index\n"})
    host.origin.write({host.path: None}).mem("install", host.target, *SOURCE, *options)
    host.origin.commit()
    commit(host, "topic", RENAME)
    run = host.request("topic")
    assert (errors(run), "apply_coupon" in str(run.report)) == (["apply_coupon"], True)


def test_a_job_that_installs_an_older_mem_still_judges_the_change(host):
    host.prelude += """
        mem() {
          case $* in
            review* | *--only-new*) return 2 ;;
            *--help) command mem "$@" | grep -v -e --only-new ;;
            *) command mem "$@" ;;
          esac
        }
    """
    commit(host, "topic", RENAME)
    run = host.request("topic")
    assert (run.code, "apply_coupon" in run.log) == (1, True)


def test_without_a_source_the_job_needs_the_variable(host, monkeypatch):
    monkeypatch.setattr("mem.setup.install.installed_source", lambda: None)
    host.origin.write({host.path: None}).mem("install", host.target)
    start = commit(host, "main", {})
    unset = host.push("main", start)
    assert (unset.code, "variable MEM_SOURCE" in unset.log) == (1, True)
    assert "pip was given" not in unset.log
    host.variables["MEM_SOURCE"] = "git+https://example.com/$(exit) x.git"
    run = host.push("main", start)
    assert errors(run) == []
    assert "pip was given: install git+https://example.com/$(exit) x.git\n" in run.log


@only_github
def test_the_github_job_may_only_read(host):
    assert host.pipeline("main")["jobs"]["mem-lint"]["permissions"] == {"contents": "read"}


@pytest.mark.parametrize("options", [[], [*SOURCE, "--kb", "it's: #1"]])
def test_actionlint_and_shellcheck_pass(started, options):
    if not (shutil.which("actionlint") and shutil.which("shellcheck")):
        stop = pytest.fail if os.environ.get("MEM_REQUIRE_ACTIONLINT") == "1" else pytest.skip
        stop("this test needs `actionlint` and `shellcheck` on PATH")
    started.write({"it's: #1/a.md": "# A\n"})
    for target in ("github", "github-pages", "gitlab"):
        assert started.mem("install", target, *options).code == 0
    job = yaml.safe_load(started.read(GitLab.path))["mem-lint"]
    started.write({"job.sh": "\n".join(["#!/bin/sh", *job["before_script"], *job["script"]])})
    workflows = [GitHub.path, ".github/workflows/mem-pages.yml"]
    for command in (["actionlint", *workflows], ["shellcheck", "job.sh"]):
        done = subprocess.run(command, cwd=started.root, capture_output=True, text=True)
        assert (done.returncode, done.stdout + done.stderr) == (0, "")
