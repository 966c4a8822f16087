"""Which knowledge base the server opens, wherever a client starts it."""

import asyncio

import pytest
from conftest import Project
from mcp_client import connected


def log(project, *options, worktree="", **settings):
    """The path of the log that the server wrote to."""

    async def call():
        async with connected(project, *options, **settings) as mem:
            return await mem("log", text="Marker", worktree=str(worktree))

    return asyncio.run(call()).split()[-1]


@pytest.fixture
def shop(repo):
    """Its memory is in `notes`, and a package has a plain folder of that name."""
    repo.mem("init", "notes")
    repo.commit({"pkg/notes/a.md": "# A\n"})
    return repo


@pytest.fixture
def linked(shop, tmp_path):
    shop.git("worktree", "add", "-q", str(tmp_path / "linked"))
    return Project(tmp_path / "linked")


def test_a_relative_kb_starts_at_the_root_in_every_worktree(shop, linked):
    path = log(shop, "--kb=notes", cwd=shop.root / "pkg", worktree=linked.root / "pkg")
    assert path.startswith("notes/logs/")
    assert "Marker" in linked.read(path) and shop.git("status", "--porcelain") == ""


@pytest.mark.parametrize("named", ["notes", "."])
def test_a_kb_that_is_meant_from_the_starting_folder_is_still_found(repo, named):
    repo.commit({"pkg/notes/a.md": "# A\n"})
    start = repo.root / ("pkg/notes" if named == "." else "pkg")
    assert log(repo, "--kb", named, cwd=start).startswith("pkg/notes/logs/")


@pytest.mark.parametrize("options", [[], ["--kb=notes"]])
def test_the_client_names_the_project(shop, tmp_path, options):
    other = Project(tmp_path / "other").init()
    other.mem("init", "notes")
    path = log(shop, *options, cwd=other.root, CLAUDE_PROJECT_DIR=str(shop.root))
    assert "Marker" in shop.read(path) and "Marker" not in other.read(path)


def test_a_server_that_is_started_in_a_worktree_stays_there(shop, linked):
    path = log(linked, "--kb=notes", CLAUDE_PROJECT_DIR=str(shop.root))
    assert "Marker" in linked.read(path) and shop.git("status", "--porcelain") == ""


def test_a_kb_that_only_the_worktree_has(shop, linked):
    linked.mem("init", "wiki")
    assert "Marker" in linked.read(log(shop, "--kb=wiki", worktree=linked.root))


def test_a_kb_beside_the_project_is_the_same_for_every_worktree(shop, linked, tmp_path):
    team = Project(tmp_path / "team").write({"MEM.index.md": "# Index\n"})
    assert "Marker" in team.read(log(shop, "--kb=../team", worktree=linked.root))
