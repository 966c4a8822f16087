"""No setting, attribute or variable of git's changes the findings, and no failure is silent."""

import os
import shutil
import subprocess
import sys

import pytest

from mem.base.git import Repository
from mem.kb.knowledge_base import KnowledgeBase
from mem.source.codebase import Codebase

PAGE = """# Cart

It calls `apply_coupon()` and `send_mail()`, and has `Order.gift_note` and `Mail.reply_to`.
See `src/old.py`, `src/tax.py` and [the report](../build/report.html).

> Unverified: coupons stack.
"""
CLASS = "class {}:\n    total = 0\n    def size(self):\n        pass\n\n    {} = 1\n"
BODY = "".join(f"print({number})\n" for number in range(20))
EXPECTED = [
    "apply_coupon()",
    "send_mail()",
    "Order.gift_note",
    "Mail.reply_to",
    "src/old.py",
    "src/tax.py",
    "Unverified",
]


def build(project):
    """Each kind of evidence, once committed and once not."""
    files = {
        "docs/README.md": "# Docs\n\n[Cart](cart.md)\n",
        "docs/cart.md": PAGE,
        ".gitignore": "build/\n",
        "src/cart.py": "def apply_coupon(x):\n    return x\n",
        "src/mail.py": "def send_mail(x):\n    return x\n",
        "src/order.py": CLASS.format("Order", "gift_note"),
        "src/letter.py": CLASS.format("Mail", "reply_to"),
        "src/old.py": BODY,
        "src/tax.py": BODY.replace("print", "levy"),
    }
    project.commit(files, day="2020-01-01")
    edits = {
        "docs/cart.md": PAGE + "\nMore.\n",
        "src/cart.py": "def apply_discount(x):\n    return x\n",
        "src/order.py": CLASS.format("Order", "message"),
        "src/old.py": None,
        "src/new.py": BODY + "pass\n",
    }
    project.commit(edits, day="2020-02-01")
    pending = {
        "src/mail.py": "def post_mail(x):\n    return x\n",
        "src/letter.py": CLASS.format("Mail", "sender"),
        "src/tax.py": None,
        "src/vat.py": files["src/tax.py"] + "pass\n",
    }
    return project.write(pending)


def report(project, *options):
    result = project.mem("--kb", "docs", "lint", "--json", *options).json
    return result["findings"], result["summary"]["not_checked"]


def subjects(findings):
    return [finding["subject"] for finding in findings if finding["rule"] != "stale-page"]


@pytest.fixture
def shop(repo):
    build(repo)
    repo.expected = report(repo, "--no-cache")
    assert subjects(repo.expected[0]) == EXPECTED
    return repo


def test_no_variable_changes_the_findings(shop, monkeypatch):
    for name, value in {
        "GIT_LITERAL_PATHSPECS": "1",
        "GIT_GLOB_PATHSPECS": "1",
        "GIT_NOGLOB_PATHSPECS": "1",
        "GIT_ICASE_PATHSPECS": "1",
        "GIT_DIFF_OPTS": "-u9",
        "GIT_EXTERNAL_DIFF": "false",
        "GIT_TRACE": "/dev/stdout",
        "GIT_TRACE2": "/dev/stdout",
        "GIT_FLUSH": "0",
        "GIT_ATTR_SOURCE": "nothing",
        "GIT_SHALLOW_FILE": "nothing",
        "GIT_DIR": "nothing",
    }.items():
        monkeypatch.setenv(name, value)
    assert report(shop) == shop.expected


SETTINGS = """
[i18n]
logOutputEncoding = UTF-16
[blame]
ignoreRevsFile = nothing
showRoot = true
[diff]
orderFile = nothing
noprefix = true
mnemonicPrefix = true
algorithm = patience
renames = copies
renameLimit = 1
context = 9
interHunkContext = 9
suppressBlankEmpty = true
relative = true
external = false
[diff "default"]
xfuncname = ^nothing$
binary = true
[color]
ui = always
[log]
showSignature = true
showRoot = false
date = relative
[status]
branch = true
showStash = true
showUntrackedFiles = no
renames = copies
[core]
abbrev = 4
bigFileThreshold = 1
untrackedCache = true
splitIndex = true
[trace2]
normalTarget = /dev/stdout
"""


@pytest.mark.parametrize("place", ["repository", "home"])
def test_no_setting_changes_the_findings(shop, place, tmp_path, monkeypatch):
    config = shop.root / ".git/config"
    if place == "home":
        config = tmp_path / ".gitconfig"
        monkeypatch.setenv("HOME", str(tmp_path))
        monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(config))
    with config.open("a") as file:
        file.write(SETTINGS)
    shop.git("update-index", "--split-index")
    assert report(shop) == shop.expected


@pytest.mark.parametrize("attribute", ["-diff", "binary", "diff=python", "diff=own"])
@pytest.mark.parametrize("file", [".gitattributes", ".git/info/attributes"])
def test_no_attribute_changes_the_findings(shop, file, attribute):
    shop.git("config", "diff.own.textconv", "false")
    shop.git("config", "diff.own.xfuncname", "^nothing$")
    shop.write({file: f"* {attribute}\n"})
    assert report(shop) == shop.expected


@pytest.mark.parametrize("flag", ["--assume-unchanged", "--skip-worktree"])
def test_an_edit_counts_though_git_is_told_not_to_look(shop, flag):
    shop.git("update-index", flag, "src/mail.py", "src/letter.py")
    index = (shop.root / ".git/index").read_bytes()
    assert report(shop) == shop.expected
    assert (shop.root / ".git/index").read_bytes() == index


def test_a_monitor_that_sees_nothing_hides_nothing(shop):
    edited = shop.read("src/mail.py")
    shop.git("checkout", "src/mail.py")
    os.utime(shop.root / "src/mail.py", (0, 0))
    shop.write({".git/monitor": "#!/bin/sh\nprintf 'token\\0'\n"})
    (shop.root / ".git/monitor").chmod(0o755)
    shop.git("config", "core.fsmonitor", ".git/monitor")
    shop.git("status")
    shop.git("status")
    shop.write({"src/mail.py": edited})
    assert report(shop) == shop.expected


def test_replacements_and_grafts_do_not_hide_history(shop):
    shop.git("replace", "--graft", "HEAD")
    shop.write({".git/info/grafts": shop.git("rev-parse", "HEAD") + "\n"})
    assert report(shop) == shop.expected


def test_line_ends_from_a_checkout_are_no_edit(shop):
    shop.git("config", "core.autocrlf", "true")
    for name in ("src/mail.py", "src/letter.py", "src/vat.py"):
        shop.write({name: shop.read(name).replace("\n", "\r\n")})
    assert report(shop) == shop.expected


def test_objects_may_be_borrowed(shop, tmp_path, monkeypatch):
    shutil.move(shop.root / ".git/objects", tmp_path / "objects")
    (shop.root / ".git/objects").mkdir()
    monkeypatch.setenv("GIT_ALTERNATE_OBJECT_DIRECTORIES", str(tmp_path / "objects"))
    assert report(shop) == shop.expected


def test_a_sha256_repository_reads_the_same(folder):
    folder.git("init", "-q", "--object-format=sha256")
    findings, not_checked = report(build(folder))
    assert (subjects(findings), not_checked) == (EXPECTED, [])


def test_a_safe_directory_may_come_from_the_environment(shop, monkeypatch):
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    assert "git does not trust" in shop.mem("--kb", "docs", "lint").err
    for name, value in {"COUNT": "1", "KEY_0": "safe.directory", "VALUE_0": "*"}.items():
        monkeypatch.setenv(f"GIT_CONFIG_{name}", value)
    assert report(shop) == shop.expected


def wrap_git(tmp_path, monkeypatch, script):
    wrapper = tmp_path / "bin/git"
    wrapper.parent.mkdir()
    wrapper.write_text(f'#!/bin/sh\n{script}\nexec {shutil.which("git")} "$@"\n')
    wrapper.chmod(0o755)
    monkeypatch.setenv("PATH", f"{wrapper.parent}{os.pathsep}{os.environ['PATH']}")


@pytest.mark.parametrize(
    "word",
    [
        *("rev-parse", "status", "ls-files", "rev-list", "diff-tree", "-U0"),
        *("diff-index", "add", "cat-file", "--batch", "blame", "check-ignore"),
    ],
)
def test_a_failing_call_is_told_and_not_kept(shop, word, tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        wrap_git(tmp_path, patch, f'case " $* " in *" {word} "*) echo oops >&2; exit 128;; esac')
        result = shop.mem("--kb", "docs", "lint", "--json").json
        assert "error" in result or result["summary"]["not_checked"]
    assert report(shop) == shop.expected


def test_an_edit_that_git_cannot_confirm_is_not_kept(shop, tmp_path, monkeypatch):
    shop.git("update-index", "--assume-unchanged", "src/mail.py")
    with monkeypatch.context() as patch:
        wrap_git(tmp_path, patch, 'case " $* " in *" update-index "*) exit 128;; esac')
        findings, not_checked = report(shop)
    assert (subjects(findings), bool(not_checked)) == (EXPECTED, True)


def test_a_git_that_is_too_old_is_named(shop, tmp_path, monkeypatch):
    wrap_git(tmp_path, monkeypatch, "echo --show-object-format; exit")
    result = shop.mem("--kb", "docs", "lint")
    assert (result.code, "git 2.25 or later" in result.err) == (2, True)


def test_a_damaged_config_is_not_taken_for_no_repository(shop):
    shop.write({".git/config": "[core\n"})
    result = shop.mem("--kb", "docs", "lint")
    assert (result.code, "bad config line 1" in result.err) == (2, True)


def test_a_file_that_a_commit_never_had_is_no_gap(shop):
    kb = KnowledgeBase.open(shop.root / "docs")
    repository = kb.tree.repository
    assert [repository.blob("HEAD", path) for path in ("nothing", "src", "a\nb")] == [None] * 3
    assert (Codebase(kb).history.line_days("src/old.py"), repository.gaps) == ({}, set())
    assert Repository.containing(shop.root / "src").blob("HEAD~", "src/old.py") == BODY.encode()


def test_a_run_leaves_no_temporary_folder(shop, tmp_path):
    (tmp_path / "temporary").mkdir()
    environment = os.environ | {"TMPDIR": str(tmp_path / "temporary")}
    command = [sys.executable, "-m", "mem", "--kb", "docs", "lint"]
    done = subprocess.run(command, cwd=shop.root, env=environment, capture_output=True)
    assert (b"apply_coupon" in done.stdout, os.listdir(tmp_path / "temporary")) == (True, [])
