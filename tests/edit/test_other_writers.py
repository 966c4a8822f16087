"""What an editor saves meanwhile, and what a page's owner has set, survive a change."""

import os
import stat

import pytest
from samples import kb

MOVE = ("mv", "docs/a.md", "docs/b.md")


@pytest.fixture
def linked(repo):
    repo.commit(kb({"docs/a.md": "Cart", "docs/p.md": "[a](a.md)"}))
    return repo


def save_during_flush(project, monkeypatch, flush, files):
    """The first flush is the journal's."""
    real, flushes = os.fsync, []

    def fsync(descriptor):
        flushes.append(descriptor)
        if len(flushes) == flush:
            project.write(files)
        real(descriptor)

    monkeypatch.setattr(os, "fsync", fsync)


@pytest.mark.parametrize(
    ("command", "flush", "path"),
    [
        (MOVE, 1, "MEM/docs/b.md"),
        (MOVE, 2, "MEM/MEM.index.md"),
        (MOVE, 3, "MEM/docs/p.md"),
        (("new", "doc", "Cart"), 2, "MEM/docs/cart.md"),
        (("install", "claude"), 3, ".claude/settings.json"),
    ],
)
def test_a_save_during_the_flush_stays_and_the_change_is_taken_back(
    linked, monkeypatch, command, flush, path
):
    before = linked.snapshot()
    save_during_flush(linked, monkeypatch, flush, {path: "Mine\n"})
    error = linked.mem(*command, "--json").json["error"]
    assert (error["code"], linked.snapshot()) == ("changed", before | {path: b"Mine\n"})
    assert error["message"] == f"{path} changed while mem was working"


def test_a_page_that_is_saved_before_it_is_deleted_stays(started, monkeypatch):
    path = started.write_with("remember", "Carts expire after a day.", "--propose")
    before = started.snapshot()
    save_during_flush(started, monkeypatch, 2, {path: "Mine\n"})
    assert started.mem("inbox", "accept", path, "--json").json["error"]["code"] == "changed"
    assert started.snapshot() == before | {path: b"Mine\n"}


@pytest.mark.skipif(not hasattr(os, "geteuid"), reason="needs POSIX owners")
def test_a_page_keeps_its_owner_group_and_mode(linked):
    page = linked.root / "MEM/docs/p.md"
    owner = (
        (4321, 4322) if os.geteuid() == 0 else (os.geteuid(), [os.getegid(), *os.getgroups()][-1])
    )
    os.chown(page, *owner)
    page.chmod(0o640)
    linked.write_with(*MOVE)
    status = page.stat()
    assert "[a](b.md)" in page.read_text()
    assert (status.st_uid, status.st_gid, stat.S_IMODE(status.st_mode)) == (*owner, 0o640)


@pytest.mark.parametrize("name", ["alias.md", "z.md"])
def test_a_page_with_a_second_name_is_written_once(linked, name):
    (linked.root / "MEM/docs" / name).symlink_to("p.md")
    linked.write_with(*MOVE)
    assert "[a](b.md)" in linked.read("MEM/docs/p.md")
    assert (linked.root / "MEM/docs" / name).is_symlink()
