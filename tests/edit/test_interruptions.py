"""A change that is stopped or killed part-way, and what git does to the tree afterwards."""

import json
import shutil
import signal
import subprocess
import sys

import pytest
from conftest import Project
from samples import kb

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")

# Sends itself a signal before each rename from a given one on. The first saves the journal.
STOPPED = """
import itertools, os, signal, sys
from mem.cli.main import run
signal.signal(signal.SIGINT, signal.default_int_handler)
number, first, renames = int(sys.argv[1]), int(sys.argv[2]), itertools.count(1)
def stop(event, arguments):
    if event == "os.rename" and "__pycache__" not in str(arguments[0]) and next(renames) >= first:
        os.kill(os.getpid(), number)
sys.addaudithook(stop)
sys.exit(run(sys.argv[3:]))
"""
MOVE = ("mv", "docs/a.md", "docs/b.md")
COMPLETED = "note: completed a change that had been interrupted\n"
DROPPED = (
    "note: dropped an interrupted change, as the work tree is no longer in the middle of it; "
    "`git status` shows whether anything is left\n"
)


def stopped(project, number, rename, *arguments):
    command = [sys.executable, "-c", STOPPED, str(int(number)), str(rename), *arguments]
    return subprocess.run(command, cwd=project.root, capture_output=True).returncode


def killed(project, rename, *arguments):
    assert stopped(project, signal.SIGKILL, rename, *arguments) == -signal.SIGKILL


def visible(project):
    return {path: data for path, data in project.snapshot().items() if ".mem-" not in path}


@pytest.fixture
def linked(repo):
    repo.commit(kb({"docs/a.md": "Cart", "docs/p.md": "[a](a.md)", "docs/q.md": "[a](a.md)"}))
    repo.git("branch", "release")
    return repo


@pytest.fixture
def moved(linked, tmp_path):
    finished = Project(shutil.copytree(linked.root, tmp_path / "finished"))
    finished.write_with(*MOVE)
    return finished.snapshot()


@pytest.mark.parametrize(("name", "code"), [("SIGINT", 130), ("SIGTERM", -15)])
@pytest.mark.parametrize("rename", [1, 3, 5])
def test_a_request_to_stop_takes_the_change_back(linked, name, code, rename):
    before = linked.snapshot()
    assert stopped(linked, signal.Signals[name], rename, *MOVE) == code
    assert linked.snapshot() == before
    assert (linked.mem("search", "cart").err, linked.snapshot()) == ("", before)


def as_released(project):
    """The journal as 0.1.0 wrote it."""
    journal = project.root / ".git/mem/journal.json"
    moves, writes = json.loads(journal.read_text())
    journal.write_text(json.dumps([moves, [write[:3] for write in writes]]))


@pytest.mark.parametrize("is_released", [False, True])
def test_a_killed_change_is_completed_but_not_by_a_dry_run(linked, moved, is_released):
    killed(linked, 4, *MOVE)
    if is_released:
        as_released(linked)
    half = linked.snapshot()
    for command in (["log", "Text"], ["init"], ["update"], ["install", "cursor"]):
        assert (linked.mem(*command, "--dry-run").code, linked.snapshot()) == (0, half)
    assert (linked.mem("search", "cart").err, linked.snapshot()) == (COMPLETED, moved)


@pytest.mark.parametrize("command", [MOVE, ("new", "task", "Gift cards")], ids=["mv", "new"])
@pytest.mark.parametrize(
    "git",
    [
        "reset --hard",
        "reset --hard; clean -fd; switch release",
        "stash -u",
        "clean -fd",
        "switch release",
        "switch release; switch main",
    ],
)
def test_a_killed_change_is_dropped_once_git_has_been_at_work(linked, command, git):
    killed(linked, 3, *command)
    for line in git.split(";"):
        linked.git(*line.split())
    left = visible(linked)
    assert (linked.mem("search", "cart").err, linked.snapshot()) == (DROPPED, left)
    assert linked.mem("search", "cart").err == ""


@pytest.mark.parametrize("git", ["restore .", "restore MEM/MEM.index.md", "clean -fd", "stash"])
def test_a_killed_change_is_dropped_once_a_step_is_taken_back(linked, git):
    killed(linked, 5, *MOVE)
    linked.git(*git.split())
    left = visible(linked)
    assert (linked.mem("search", "cart").err, linked.snapshot()) == (DROPPED, left)


def test_a_released_journal_is_dropped_on_another_branch(linked):
    killed(linked, 3, *MOVE)
    as_released(linked)
    linked.git("switch", "release")
    left = visible(linked)
    assert (linked.mem("search", "cart").err, linked.snapshot()) == (DROPPED, left)


@pytest.mark.parametrize("in_git", [True, False])
def test_a_killed_init_is_completed(folder, in_git):
    if in_git:
        folder.init()
    killed(folder, 4, "init")
    assert "AGENTS.md" not in folder.snapshot()
    assert folder.mem("lint", "--strict").err == COMPLETED
    assert folder.mem("init").out == "unchanged MEM\n"


def test_a_killed_install_is_completed(started):
    killed(started, 3, "install", "claude")
    assert started.mem("search", "cart").err.startswith(COMPLETED)
    assert started.git("status", "-s") == "?? .claude/\n?? .mcp.json\n?? CLAUDE.md"


# Sends itself a signal as it starts git in a temporary folder.
ENDED = """
import os, sys
from mem.cli.main import main
number = int(sys.argv.pop(1))
def stop(event, arguments):
    if event == "subprocess.Popen" and "mem-git-" in str(arguments[2]):
        os.kill(os.getpid(), number)
sys.addaudithook(stop)
main()
"""


@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_a_run_that_is_ended_leaves_no_temporary_folder(repo, tmp_path, monkeypatch, name):
    repo.commit(kb({"docs/a.md": "It is in `src/a.py`."}) | {"src/a.py": "A = 1\n"})
    repo.commit({"src/a.py": None})
    temporary, number = tmp_path / "temporary", signal.Signals[name]
    temporary.mkdir()
    monkeypatch.setenv("TMPDIR", str(temporary))
    ended = subprocess.run([sys.executable, "-c", ENDED, str(number), "lint"], cwd=repo.root)
    assert (ended.returncode, list(temporary.iterdir())) == (-number, [])
