"""No change widens who sees a page."""

import pytest
from samples import kb

CONFIG = "memory:\n  withhold: [docs/private/, tasks/current/hr-*]"
CASE = "---\nstatus: {}\n---\n# Case\n\nzebra\n"


@pytest.fixture
def shop(repo):
    pages = {
        "docs/private/pay.md": "# Pay\n\nzebra\n",
        "tasks/current/hr-case.md": CASE.format("Open"),
        "tasks/current/hr-over.md": CASE.format("Completed"),
    }
    repo.commit(kb(pages, CONFIG))
    return repo


@pytest.mark.parametrize(
    ("command", "path"),
    [
        ("archive docs/private/pay.md --reason old", "MEM/archive/docs/private/pay.md"),
        ("close hr-case", "MEM/tasks/done/hr-case.md"),
        ("mv docs guides", "MEM/guides/private/pay.md"),
        ("mv docs/private/pay.md pay.md", "MEM/pay.md"),
        ("lint --fix", "MEM/tasks/done/hr-over.md"),
    ],
)
def test_a_page_moved_out_of_its_pattern_stays_withheld(shop, command, path):
    result = shop.mem(*command.split())
    assert f"{path} was withheld by its place" in result.err
    assert "\nvisibility: private\n" in shop.read(path)
    assert shop.mem("search", "zebra", "--json").json["hits"] == []


def test_a_move_within_the_pattern_changes_no_byte(shop):
    shop.write_with("mv", "docs/private/pay.md", "docs/private/wages.md")
    assert shop.read("MEM/docs/private/wages.md") == "# Pay\n\nzebra\n"


def test_an_attachment_cannot_say_that_it_is_private(shop):
    shop.commit({"MEM/docs/private/pay.csv": "zebra"})
    assert shop.refusal("mv", "docs", "guides") == "would-publish"


def test_an_edit_may_not_push_a_slip_out_of_sight(repo):
    repo.commit(kb({"a.md": "visibility: team\n\n# A\n"}))
    assert repo.refusal("verify", "a.md") == "would-publish"
