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
