"""Files that a change may not touch."""

import pytest
from samples import kb

MOVE = ("mv", "docs/a.md", "docs/b.md")


@pytest.fixture
def linked(repo):
    repo.commit(kb({"docs/a.md": "Cart", "docs/p.md": "[a](a.md)"}))
    return repo


@pytest.mark.parametrize(
    ("command", "path"),
    [(MOVE, "MEM/docs/p.md"), (MOVE, "MEM/docs/a.md"), (("init",), "AGENTS.md")],
)
def test_a_read_only_file_is_refused(linked, command, path):
    linked.write({"AGENTS.md": "Rules\n"})
    (linked.root / path).chmod(0o444)
    assert linked.refusal(*command) == linked.refusal(*command, "--dry-run") == "read-only"


@pytest.mark.parametrize("absent", ["a.md", "p.md"])
def test_a_file_outside_a_sparse_checkout_is_refused(linked, absent):
    linked.git("sparse-checkout", "set", "--no-cone", "/*", f"!/MEM/docs/{absent}")
    assert linked.refusal(*MOVE) == "not-checked-out"


def test_nothing_moves_while_git_lacks_a_page(linked, tmp_path):
    task = "MEM/tasks/current/wrap.md"
    linked.commit({"MEM/far/q.md": "[a](../docs/a.md)\n", task: "# Wrap\n\nStatus: Completed\n"})
    linked.git("config", "uploadpack.allowFilter", "true")
    clone = linked.clone(tmp_path / "clone", "--filter=blob:none", "--sparse")
    clone.git("sparse-checkout", "set", "MEM/docs", "MEM/tasks")
    assert clone.refusal(*MOVE) == clone.refusal("close", "wrap") == "not-checked-out"
    assert f"{task} stays where it is: git lacks pages" in clone.mem("lint", "--fix").err
    assert (clone.root / task).exists()
    clone.git("sparse-checkout", "disable", GIT_NO_LAZY_FETCH="0")
    assert clone.mem(*MOVE).code == 0
    assert (clone.root / "MEM/far/q.md").read_text() == "[a](../docs/b.md)\n"
