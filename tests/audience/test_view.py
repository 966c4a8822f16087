"""A view hides what it must, and is otherwise the knowledge base."""

from conftest import Project

from mem.audience.cut import Cut, Offsets
from mem.audience.survey import survey
from mem.audience.view import Audience, View, unquoted
from mem.kb.knowledge_base import KnowledgeBase
from mem.kb.store import PageStore
from mem.kb.visibility import Level
from mem.lint.engine import lint
from mem.lint.finding import Finding, Related
from mem.lint.report import Selection
from mem.markdown.document import Span

PRIVATE = "---\nvisibility: private\n---\n# Zebra\n"


def view_of(project):
    return View(KnowledgeBase.open(project.root / "MEM"))


def test_a_file_that_does_not_exist_is_not_there(repo):
    repo.write({"MEM/MEM.index.md": "", "MEM/a.md": ""})
    tree = view_of(repo).tree
    assert [tree.has_file(path) for path in ("MEM/a.md", "MEM/b.md")] == [True, False]


def test_only_the_pages_that_lose_something_are_read_anew(repo):
    repo.write({"MEM/MEM.index.md": "[[pay]]\n", "MEM/pay.md": PRIVATE, "MEM/a.md": "# A\n"})
    hidden, cuts = survey(KnowledgeBase.open(repo.root / "MEM"), Level.SERVED)
    assert (hidden, list(cuts)) == (["MEM/pay.md"], ["MEM/MEM.index.md"])


def test_a_dead_link_costs_no_parse_while_no_page_is_hidden(repo, monkeypatch):
    repo.write({"MEM/MEM.index.md": "", "MEM/a.md": "See [Zebra](gone.md).\n"})
    KnowledgeBase.open(repo.root / "MEM").pages.all()
    monkeypatch.delattr(PageStore, "parser")
    assert survey(KnowledgeBase.open(repo.root / "MEM"), Level.SERVED) == ([], {})


def test_a_file_outside_does_not_become_a_page_by_being_cut(repo):
    repo.write({"MEM/MEM.index.md": "", "MEM/pay.md": PRIVATE})
    repo.write({"AGENTS.md": "See [Zebra](MEM/pay.md).\n"})
    view = view_of(repo)
    assert view.tree.text("AGENTS.md") == "See (withheld).\n"
    assert list(view.pages) == ["MEM/MEM.index.md"]


def test_outside_git_there_is_no_key_to_keep_results_under(folder):
    folder.write({"MEM/MEM.index.md": ""})
    assert view_of(folder).key is None


def test_a_message_names_a_page_whose_path_ends_like_a_withheld_one(repo):
    repo.write({"MEM/MEM.index.md": "", "MEM/pay.md": PRIVATE, "MEM/old/MEM/pay.md": "# Pay\n"})
    told = view_of(repo).told("MEM/old/MEM/pay.md, MEM/pay.md")
    assert told == "MEM/old/MEM/pay.md, a withheld page"


def test_blockers_are_named_unless_they_or_their_task_are_withheld(repo):
    waiting = "status: Open\ndepends_on: [paint, pay, PROJ-7]\n---\n# Ship\n"
    tasks = {
        "paint": "---\nstatus: Open\n---\n# Paint\n",
        "pay": "---\nstatus: Open\nvisibility: private\n---\n# Zebra\n",
        "ship": f"---\n{waiting}",
        "sell": f"---\nvisibility: private\n{waiting}",
    }
    repo.write({"MEM/MEM.index.md": ""})
    repo.write({f"MEM/tasks/current/{name}.md": text for name, text in tasks.items()})
    view, paint = view_of(repo), "MEM/tasks/current/paint.md"
    ship = view.pages["MEM/tasks/current/ship.md"]
    assert view.blockers(ship) == [paint, "(withheld)", "PROJ-7"]
    [sell] = (page for page in view.withheld if page.path.endswith("sell.md"))
    assert view.blockers(sell) == [paint, "(withheld)", "(withheld)"]


def changed(repo, text, path="MEM/a.md"):
    """Each passage whose code has changed since it was written, with that code's name."""
    code = "def apply_tax(price):\n    return price * {}\n"
    repo.commit({"MEM/MEM.index.md": "", "MEM/pay.md": PRIVATE, "src/tax.py": code.format(2)})
    repo.commit({path: text})
    repo.commit({"src/tax.py": code.format(3)})
    view = view_of(repo)
    found = view.changed_passages(view.pages[path])
    return [(each.passage.text.strip(), each.topic.label) for each in found]


def test_a_name_in_prose_ties_a_passage_to_code(repo):
    text = "---\nfiles: [src/tax.py]\n---\n# A\n\nWe call apply_tax() once.\n"
    assert ("We call apply_tax() once.", "apply_tax") in changed(repo, text)


def test_an_open_task_is_tied_to_the_code_that_it_marks(repo):
    text = "---\nstatus: Open\n---\n# A\n\nRound in `apply_tax`.\n"
    assert changed(repo, text, "MEM/tasks/current/a.md") == [("Round in `apply_tax`.", "apply_tax")]


def test_a_changed_passage_is_given_as_it_is_left(repo):
    text = "# A\n\n- [[pay]] calls `apply_tax`.\n\nSee `apply_tax` and [[pay]].\n"
    assert changed(repo, text) == [("See `apply_tax` and (withheld).", "apply_tax")]


def test_since_a_commit_older_changes_are_left_out(repo):
    assert changed(repo, "# A\n\nSee `apply_tax`.\n") == [("See `apply_tax`.", "apply_tax")]
    result = repo.mem("review", "--since", "HEAD", "--json").json
    assert [item for section in result["sections"] for item in section["items"]] == []


def test_outside_git_no_passage_has_changed(folder):
    folder.write({"MEM/MEM.index.md": "", "MEM/a.md": "# A\n\nSee `apply_tax`.\n"})
    view = view_of(folder)
    assert view.changed_passages(view.pages["a.md"]) == []


def test_withheld_pages_are_not_counted_as_checked(repo):
    repo.write({"MEM/MEM.index.md": "[[a]]\n", "MEM/pay.md": PRIVATE, "MEM/a.md": "# A\n"})
    view = view_of(repo)
    assert view.lint(Selection()).pages == 2
    assert view.lint(Selection(paths=("MEM/a.md",))).pages == 1


def test_a_finding_may_point_at_source_that_holds_a_secret(repo):
    line = f'TOKEN = "ghp_{"a1B2c3" * 6}"\n'
    repo.write({"MEM/MEM.index.md": "", "MEM/a.md": line, "src/a.py": line})
    view = view_of(repo)

    def tells_of(path):
        related = (Related(path, Span(0, len(line))),)
        return view.tells(Finding("it changed", path="MEM/MEM.index.md", related=related))

    assert (tells_of("MEM/a.md"), tells_of("src/a.py")) == (True, False)


def test_the_owner_sees_the_findings_on_a_withheld_page_of_a_submodule(repo, tmp_path):
    shared = Project(tmp_path / "shared").init()
    shared.commit({"MEM.index.md": "", "zebra.md": PRIVATE})
    repo.commit({"MEM/MEM.index.md": ""})
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", str(shared.root), "shared")
    whole, finding = KnowledgeBase.open(repo.root / "MEM"), Finding("odd", path="shared/zebra.md")
    assert View(whole, Audience.AGENTS).tells(finding)
    assert not View(whole, Audience.OWNER).tells(finding)


def test_a_span_is_cut_whole_only_if_both_of_its_ends_are():
    offsets = Offsets([Cut(5, 10, "")])
    spans = [Span(5, 10), Span(4, 10), Span(5, 11)]
    assert [offsets.is_cut_whole(span) for span in spans] == [True, False, False]


def test_a_finding_that_quotes_nothing_keeps_its_words_on_a_withheld_page(repo):
    repo.write({"MEM/MEM.index.md": "", "MEM/pay.md": PRIVATE})
    finding = Finding("it is empty", path="MEM/pay.md")
    kb = KnowledgeBase.open(repo.root / "MEM")
    report = lint(kb, Selection())._replace(findings=[finding, finding._replace(subject="Zebra")])
    kept = [each.message == finding.message for each in unquoted(kb, report).findings]
    assert kept == [True, False]


def test_an_index_keeps_a_link_to_a_namesake_on_another_site(repo):
    index = "# I\n\n- [Yak](https://example.com/pay.md)\n"
    repo.write({"MEM/MEM.index.md": index, "MEM/pay.md": PRIVATE})
    assert view_of(repo).pages.text("MEM/MEM.index.md") == index
