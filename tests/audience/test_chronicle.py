"""History tells nothing of a page that is withheld, or was in the version that it would name."""

import pytest

from mem.audience.view import Audience, View
from mem.kb.knowledge_base import KnowledgeBase

TOKEN = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"
PRIVATE = "---\nvisibility: private\n---\n"
BODY = "".join(f"\nLine {number} of the text, which a move keeps.\n" for number in range(9))
ZEBRA, OPEN = f"# Zebra merger\n{BODY}", "kb/open.md"


def config(*patterns):
    return f"```yaml\nmemory:\n  withhold: {list(patterns)}\n```\n"


class Past:
    """Each commit is made on the next day of January, and step names are `DAY WHAT PATH`."""

    def __init__(self, repo):
        self.repo, self.day = repo, 0
        self.then({OPEN: "# Open plan\n\nAll about the payments.\n"})

    def then(self, files, message="Work"):
        self.day += 1
        self.repo.commit(files, day=f"2026-01-{self.day:02}", message=message)
        return self

    def view(self, audience=Audience.PUBLIC):
        return View(KnowledgeBase.open(self.repo.root / "kb"), audience)

    def recent(self, audience=Audience.PUBLIC):
        return self.view(audience).chronicle().recent()

    def told(self):
        """Without the first commit and the settings, and then the number that is withheld."""
        recent = self.recent()
        steps = [step for step in recent.steps[:-1] if "config" not in step.path]
        return [*map(named, steps), recent.withheld]

    def days(self, path):
        view = self.view()
        return [step.commit.day[-2:] for step in view.chronicle().steps_of(view.pages[path])]


def named(step):
    what = "edited" if step.before else "added"
    if not step.after:
        what = f"removed {step.title}"
    return " ".join(filter(None, (step.commit.day[-1], what, step.path, step.moved_from)))


@pytest.fixture
def past(repo):
    return Past(repo)


def test_an_open_page_is_followed_through_a_move_to_its_removal(past):
    past.then({"kb/a.md": ZEBRA}).then({"kb/a.md": None, "kb/b.md": ZEBRA})
    past.then({"kb/b.md": f"{ZEBRA}More.\n", "kb/a.png": b"\0", "README.md": "# Read me\n"})
    assert past.told() == ["4 edited kb/b.md", "3 edited kb/b.md kb/a.md", "2 added kb/b.md", 0]
    assert past.then({"kb/b.md": None}).told() == ["5 removed Zebra merger kb/b.md", 0]


def test_a_page_that_leaves_the_folder_is_removed_and_one_that_enters_is_added(past):
    past.then({"kb/a.md": ZEBRA}).then({"kb/a.md": None, "notes/b.md": ZEBRA})
    past.then({"notes/b.md": f"{ZEBRA}More.\n"})
    assert past.told() == ["3 removed Zebra merger kb/a.md", 0]
    past.then({"notes/b.md": None, "kb/c.md": ZEBRA})
    assert past.told() == ["5 added kb/c.md", "2 added kb/c.md", 0]


def test_a_page_that_is_private_today_has_no_past(past):
    past.then({"kb/a.md": ZEBRA}).then({"kb/a.md": PRIVATE + ZEBRA})
    assert past.told() == [2]
    assert len(past.recent(Audience.OWNER).steps) == 3


def test_a_page_begins_where_it_was_published(past):
    past.then({"kb/a.md": ZEBRA}).then({"kb/a.md": PRIVATE + ZEBRA}).then({"kb/a.md": ZEBRA})
    assert past.told() == ["4 added kb/a.md", "2 added kb/a.md", 1]
    assert past.days("kb/a.md") == ["04"]


def test_a_private_spell_is_no_removal(past):
    past.then({"kb/a.md": ZEBRA}).then({"kb/a.md": f"{PRIVATE}# Giraffe\n"})
    past.repo.git("mv", "kb/a.md", "kb/b.md")
    past.then({}).then({"kb/b.md": f"# Lion\n{BODY}"}).then({"kb/b.md": None})
    assert past.told() == ["6 removed Lion kb/b.md", 0]


def test_a_page_that_came_back_was_not_removed(past):
    past.then({"kb/a.md": ZEBRA}).then({"kb/a.md": None}).then({"kb/a.md": ZEBRA})
    assert past.told() == ["4 edited kb/a.md", "2 added kb/a.md", 0]
    assert past.days("kb/a.md") == ["04", "02"]
    assert past.then({"kb/a.md": None}).told() == ["5 removed Zebra merger kb/a.md", 0]


def test_a_deletion_that_is_not_committed_is_no_step(past):
    past.then({"kb/a.md": ZEBRA}).then({"kb/a.md": f"{ZEBRA}More.\n"}).repo.write({"kb/a.md": None})
    assert past.told() == [0]


@pytest.mark.parametrize(
    "text",
    [
        PRIVATE + ZEBRA,
        f"Private: yes\n\n{ZEBRA}",
        "../vault/zebra.md",
        b"\0\1 \2",
        ">" * 999 + " a",
    ],
)
def test_a_removed_page_that_was_private_or_cannot_be_judged(past, text):
    assert past.then({"kb/a.md": text}).then({"kb/a.md": None}).told() == [2]


@pytest.mark.parametrize("place", ["kb/vault/b.md", "kb/.old/b.md", "kb/drafts/inbox/b.md"])
def test_a_page_that_was_moved_out_of_sight_and_back(past, place):
    past.then({"kb/a.md": ZEBRA, "kb/MEM.config.md": config("vault/")})
    past.then({"kb/a.md": None, place: ZEBRA})
    assert past.told() == [2]
    past.then({place: None, "kb/c.md": ZEBRA})
    assert past.told() == ["4 added kb/c.md", "2 added kb/c.md", 1]
    assert past.then({"kb/c.md": None}).told() == [4]


@pytest.mark.parametrize("ignore", [".gitignore", ".git/info/exclude"])
def test_a_page_that_git_was_told_to_forget(past, ignore):
    past.then({"kb/a.md": ZEBRA}).repo.git("rm", "--cached", "kb/a.md")
    past.then({ignore: "a.md\n"})
    if ignore == ".gitignore":  # as in a fresh clone
        past.repo.write({"kb/a.md": None})
    assert past.told() == [2]


@pytest.mark.parametrize("is_committed", [True, False])
def test_a_pattern_that_was_lifted_still_covers_its_time(past, is_committed):
    files = {"kb/vault/a.md": ZEBRA, "kb/vault/b.md": "# Kept\n", "kb/c.md": "# Lion\n"}
    past.then({"kb/MEM.config.md": config("/vault/"), **files})
    past.then({"kb/vault/a.md": None, "kb/c.md": None}).repo.write({"kb/MEM.config.md": config()})
    if is_committed:
        past.then({}).then({"kb/vault/b.md": "# Kept\n\nMore.\n"})
    edit = ["5 edited kb/vault/b.md"] if is_committed else []
    assert past.told() == [*edit, "3 removed Lion kb/c.md", 3]


def test_a_pattern_covers_a_removed_page_whenever_it_held(past):
    past.then({"kb/MEM.config.md": config("vault/")}).then({"kb/MEM.config.md": config()})
    past.then({"kb/vault/a.md": ZEBRA}).then({"kb/vault/a.md": None})
    assert past.told() == [2]


@pytest.mark.parametrize("broken", ["```yaml\nmemory:\n  withhold: [a.md\n```\n", b"\0 \1"])
def test_a_config_that_cannot_be_read_covers_all_until_it_is_mended(past, broken):
    past.then({"kb/MEM.config.md": broken, "kb/a.md": ZEBRA}).then({"kb/a.md": None})
    past.then({"kb/MEM.config.md": config()}).then({"kb/b.md": "# Lion\n"}).then({"kb/b.md": None})
    assert [step.title for step in past.recent().steps] == ["Lion"]


def test_only_a_config_above_a_page_covers_it(past):
    past.then({"other/MEM.config.md": config("*.md"), "kb/b.md": config("*.md"), "kb/a.md": ZEBRA})
    past.then({"other/MEM.config.md": None, "kb/b.md": f"{config()}\nNone.\n", "kb/a.md": None})
    assert "3 removed Zebra merger kb/a.md" in past.told()


def test_the_config_of_today_is_no_earlier_one(past):
    past.then({"kb/MEM.config.md": config("/a.md"), "kb/docs/a.md": "# Lion\n"})
    assert past.told() == ["2 added kb/docs/a.md", 0]


@pytest.mark.parametrize(
    "title", [TOKEN, TOKEN.replace("_", "\\_"), "[Zebra](x.md)", "A <!-- b -->"]
)
def test_a_removed_title_with_a_secret_or_a_link_gives_way_to_the_name(past, title):
    past.then({"kb/lion.md": f"# After {title}\n"}).then({"kb/lion.md": None})
    assert past.told() == ["3 removed lion kb/lion.md", 0]


def test_a_removed_title_or_a_former_path_may_name_a_withheld_page(past):
    past.then({"kb/a.md": "# On the zebra merger\n", "kb/zebra-notes.md": f"# Lion\n{BODY}"})
    past.then({"kb/a.md": None, "kb/zebra-notes.md": None, "kb/b.md": f"# Lion\n{BODY}"})
    past.repo.write({"kb/c.md": f"{PRIVATE}# Zebra merger\n"})
    assert past.told() == ["3 edited kb/b.md", "2 added kb/b.md", 1]


def test_only_the_headings_of_today_are_named(past):
    past.then({"kb/a.md": "# A\n\n## Zebra\n\n## Kept\n\n## Same\n"})
    past.then({"kb/a.md": "# A\n\n## Zebra\n\nOne.\n\n## Kept\n\nTwo.\n\n## Same\n"})
    past.repo.write({"kb/a.md": "# A\n\n## Kept\n\n## Same\n"})
    step = past.recent().steps[0]
    assert [heading.text for heading in step.headings] == ["Kept"]
    assert "Zebra" not in repr(step)


def test_the_title_of_a_removed_page_may_share_common_words_with_a_hidden_one(past):
    past.then({"kb/it-is.md": f"{PRIVATE}# The payments plan\n", "kb/a.md": "# Edit this plan\n"})
    assert past.then({"kb/a.md": None}).told() == ["3 removed Edit this plan kb/a.md", 1]


@pytest.mark.parametrize(
    ("steps", "title"),
    [
        ([{"kb/x1.md": PRIVATE + ZEBRA}], "After the MERGER"),
        ([{"kb/x1.md": f"{PRIVATE}# The payments plan\n"}], "Follow the payments plan"),
        ([{"kb/giraffe.md": PRIVATE + ZEBRA}], "See giraffe.md"),
        ([{"kb/x1.md": PRIVATE + ZEBRA}, {"kb/x1.md": None}], "Forget the zebra"),
        ([{"kb/giraffe.md": b"\0"}, {"kb/giraffe.md": None}], "Forget the giraffe"),
        ([{"kb/x1.md": PRIVATE + ZEBRA}, {"kb/x1.md": "# Lion\n"}], "It was called Zebra"),
        ([{"kb/layoffs/x1.md": PRIVATE + ZEBRA}], "Before the layoffs"),
        ([{"kb/MEM.config.md": config("layoffs-*")}], "Before the layoffs"),
        ([{".gitignore": "giraffe.md\n", "kb/giraffe.md": ZEBRA}], "See the giraffe"),
    ],
)
def test_a_removed_page_whose_title_names_something_hidden(past, steps, title):
    for files in steps:
        past.then(files)
    past.then({"kb/a.md": f"# {title}\n", "kb/b.md": "# Go on\n"})
    past.then({"kb/a.md": None, "kb/b.md": None})
    assert [step.title for step in past.recent().steps if step.title] == ["Go on"]


def test_the_new_title_of_a_page_that_came_into_the_open_tells_nothing(past):
    past.then({"kb/MEM.config.md": config("vault/"), "kb/vault/x1.md": ZEBRA})
    past.then({"kb/vault/x1.md": None, "kb/lion.md": f"# Lion\n{BODY}", "kb/a.md": "# Lion cubs\n"})
    assert past.then({"kb/a.md": None}).recent().steps[0].title == "Lion cubs"


def test_a_private_page_that_leaves_and_opens_at_once_was_never_here(past):
    past.then({"kb/a.md": PRIVATE + ZEBRA}).then({"kb/a.md": None, "notes/a.md": ZEBRA})
    assert past.told() == [0]


def test_uncommitted_work_is_the_latest_step(past):
    past.repo.write({OPEN: "# Open\n", "kb/new.md": "# New\n"})
    assert (past.days(OPEN), past.days("kb/new.md")) == (["31", "01"], ["31"])
    view = past.view()
    assert next(view.chronicle().steps_of(view.pages[OPEN])).before


def test_a_shallow_clone_does_not_take_its_first_commit_for_the_start(past, tmp_path):
    past.then({"kb/a.md": ZEBRA}).then({"kb/a.md": f"{ZEBRA}More.\n"})
    past.repo = past.repo.clone(tmp_path / "clone", "--depth", "2")
    assert list(map(named, past.recent().steps)) == ["3 edited kb/a.md"]
    assert past.days("kb/a.md") == ["03"]


def test_the_past_is_bounded_by_whole_days(past, monkeypatch):
    past.then({"kb/a.md": "# A\n", "kb/b.md": "# B\n"}).then({"kb/c.md": "# C\n"})
    assert not past.recent().has_older
    monkeypatch.setattr("mem.audience.chronicle.MOST_EDITS", 2)
    assert (len(past.recent().steps), past.recent().has_older) == (3, True)
