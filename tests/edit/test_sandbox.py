"""`mem` where only the work tree and the temporary folder can be written, as under Codex."""

import os
import shutil
import signal
import stat
import subprocess
import sys

import pytest
from samples import kb
from test_interruptions import COMPLETED, MOVE, STOPPED

IS_ROOT = sys.platform != "win32" and os.geteuid() == 0
pytestmark = pytest.mark.skipif(
    sys.platform == "win32" or (IS_ROOT and not shutil.which("setpriv")),
    reason="needs permission bits that bind",
)
# Without its capabilities, root is bound by permission bits like anyone.
UNPRIVILEGED = ["setpriv", "--bounding-set=-all", "--inh-caps=-all"] if IS_ROOT else []
# Says when it has tried the lock in vain.
WAITING = """
import sys, time
from mem.cli.main import run
sleep = time.sleep
def waiting(seconds):
    print("waiting", flush=True)
    sleep(seconds)
time.sleep = waiting
sys.exit(run(sys.argv[1:]))
"""


class Sandbox:
    def __init__(self, project, tmp_path):
        self.project = project
        self.home, self.temporary = tmp_path / "home", tmp_path / "temporary"
        self.home.mkdir()
        self.temporary.mkdir()

    def __enter__(self):
        self._chmod(lambda mode: mode & ~0o222)
        return self

    def __exit__(self, *error):
        self._chmod(lambda mode: mode | 0o200)

    def _chmod(self, change):
        git = self.project.root / ".git"
        for path in filter(os.path.exists, (self.home, git, *git.rglob("*"))):
            path.chmod(change(stat.S_IMODE(path.stat().st_mode)))

    def start(self, *arguments):
        folders = {"HOME": self.home, "XDG_CACHE_HOME": self.home, "TMPDIR": self.temporary}
        return subprocess.Popen(
            [*UNPRIVILEGED, sys.executable, *map(str, arguments)],
            cwd=self.project.root,
            env=os.environ | {name: str(path) for name, path in folders.items()},
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )

    def mem(self, *arguments):
        process = self.start("-m", "mem", *arguments)
        out, err = process.communicate()
        assert process.returncode == 0, err
        return out + err


@pytest.fixture
def linked(repo):
    repo.commit(kb({"docs/a.md": "Cart", "docs/p.md": "[a](a.md)"}))
    return repo


def test_reads_and_writes_work_and_leave_only_pages(linked, tmp_path):
    names = set(linked.snapshot())
    linked.mem("lint")
    with Sandbox(linked, tmp_path) as sandbox:
        sandbox.mem(*MOVE)
        assert "MEM/docs/b.md" in sandbox.mem("search", "cart")
        assert "no findings" in sandbox.mem("lint")
        assert str(sandbox.temporary.name) in sandbox.mem("site", "build")
    assert set(linked.snapshot()) ^ names == {"MEM/docs/a.md", "MEM/docs/b.md"}
    assert sorted(os.listdir(linked.root)) == [".git", "MEM"]


def test_init_works_outside_git(folder, tmp_path):
    with Sandbox(folder, tmp_path) as sandbox:
        sandbox.mem("init")
    assert (folder.lint(), list(folder.root.rglob(".mem-*"))) == ([], [])


def test_a_writer_outside_keeps_one_inside_waiting(linked, tmp_path, monkeypatch):
    real, sandbox, inside = os.fsync, Sandbox(linked, tmp_path), []

    def fsync(descriptor):
        if not inside:
            with sandbox:
                inside.append(sandbox.start("-c", WAITING, "log", "Inside."))
                assert inside[0].stdout.readline() == "waiting\n"
        real(descriptor)

    monkeypatch.setattr(os, "fsync", fsync)
    log = linked.write_with("log", "Outside.")
    inside[0].communicate()
    assert linked.read(log).endswith("- Outside.\n- Inside.\n")


def test_a_change_killed_inside_is_completed_outside(linked, tmp_path):
    with Sandbox(linked, tmp_path) as sandbox:
        sandbox.start("-c", STOPPED, int(signal.SIGKILL), 3, *MOVE).communicate()
    assert ".mem-journal" not in linked.git("status", "-s")
    assert linked.mem("lint", "--strict").err == COMPLETED
    assert (linked.lint(), list(linked.root.rglob(".mem-*"))) == ([], [])


def test_a_change_killed_outside_is_completed_inside(linked, tmp_path):
    subprocess.run([sys.executable, "-c", STOPPED, "9", "3", *MOVE], cwd=linked.root)
    with Sandbox(linked, tmp_path) as sandbox:
        assert sandbox.mem("lint", "--strict").endswith(COMPLETED)
        assert "note" not in sandbox.mem("lint", "--strict")


def test_a_journal_that_comes_with_a_clone_is_not_read(linked, tmp_path):
    with Sandbox(linked, tmp_path) as sandbox:
        sandbox.start("-c", STOPPED, int(signal.SIGKILL), 3, *MOVE).communicate()
    linked.git("add", "--force", ".mem-journal")
    linked.commit()
    clone = linked.clone(tmp_path / "clone")
    assert (clone.mem("search", "cart").err, clone.git("status", "-s")) == ("", "")


@pytest.mark.skipif(not IS_ROOT, reason="only root can make another user's page")
def test_another_users_page_stays_theirs(linked, tmp_path):
    page = linked.root / "MEM/docs/p.md"
    os.chown(page, 4321, os.getegid())
    page.chmod(0o664)
    Sandbox(linked, tmp_path).mem(*MOVE)
    assert ("[a](b.md)" in page.read_text(), page.stat().st_uid) == (True, 4321)
