"""Withheld files that lie outside the knowledge base's folder."""

import pytest
from conftest import Project
from samples import kb

from mem import app
from mem.app.caller import Caller
from mem.base.errors import MemError

PRIVATE = "---\nvisibility: private\n---\n# Zebra\n\n"
STYLE = {"docs/style.md": "# Style\n"}


@pytest.mark.parametrize(
    ("config", "path", "command"),
    [
        ("scope: repo", "notes/deal.md", "mv style docs/form.md"),
        ("scope: repo", "notes/deal.mdx", "archive style --reason Old"),
        (None, "CLAUDE.md", "mv style docs/form.md"),
    ],
)
def test_a_dry_run_does_not_print_them(repo, config, path, command):
    link = f"[style]({'../' * path.count('/')}MEM/docs/style.md)\n"
    repo.commit(kb(STYLE, config) | {path: f"{PRIVATE}Zebra {link}"})
    out = repo.mem(*command.split(), "--dry-run").out
    assert f"revised {path}, which is withheld or not text" in out
    assert "Zebra" not in out


def test_a_dry_run_cuts_links_to_withheld_pages_from_a_file_outside(repo):
    text = "See [style](MEM/docs/style.md) and [Zebra](MEM/pay.md).\n"
    repo.commit(kb(STYLE) | {"MEM/pay.md": PRIVATE, "CLAUDE.md": text})
    out = repo.mem("mv", "style", "docs/form.md", "--dry-run").out
    assert "+See [style](MEM/docs/form.md) and (withheld)." in out


def test_an_update_shows_only_its_own_lines(started):
    text = "<!-- mem:start -->\nOld.\n<!-- mem:end -->\n"
    started.write({"AGENTS.md": f"{PRIVATE}Zebra\n{text}Zebra\n"})
    diff = started.mem("update", "--dry-run", "--json").json["diff"]
    assert ("a/AGENTS.md" in diff, "Zebra" in diff) == (True, False)


def test_a_refusal_does_not_name_them_to_an_agent(repo):
    deal = f"{PRIVATE}[style](../MEM/docs/style.md)\n"
    repo.commit(kb(STYLE, "scope: repo\nmemory:\n  review: all") | {"notes/deal.md": deal})
    agent = Caller(folder=repo.root, is_agent=True)
    with pytest.raises(MemError) as refusal:
        agent.answer(lambda: app.pages.archive(agent, "style", "Old").path)
    assert refusal.value.message.endswith("not 'a withheld page'")


@pytest.mark.parametrize(
    ("patterns", "hidden", "is_clear"),
    [
        ("../notes/hr.md", ["notes/hr.md"], True),
        ("../notes/*, '!../notes/ok.md'", ["notes/hr.md"], True),
        ("../NOTES/", ["notes/hr.md", "notes/ok.md"], True),
        ("/notes/hr.md", ["notes/hr.md"], False),
        ("notes/", ["notes/hr.md", "notes/ok.md"], False),
        ("notes/h*", ["notes/hr.md"], False),
        ("docs/", ["MEM/docs/a.md"], True),
    ],
)
def test_a_pattern_reaches_them(repo, patterns, hidden, is_clear):
    paths = ["MEM/docs/a.md", "docs/a.md", "notes/hr.md", "notes/ok.md"]
    config = f"scope: repo\nmemory:\n  withhold: [{patterns}]"
    repo.write(kb({}, config) | dict.fromkeys(paths, "lantern\n"))
    served = {hit["path"] for hit in repo.mem("search", "lantern", "--json").json["hits"]}
    assert [path for path in paths if path not in served] == hidden
    assert (repo.findings("--select", "bad-config") == []) == is_clear


def test_a_submodule_withholds_its_own_pages(repo, tmp_path):
    shared = Project(tmp_path / "shared").init()
    index = "# Index\n\n- [Zebra](zebra.md)\n- [Ok](ok.md)\n"
    pages = {"zebra.md": f"{PRIVATE}[a](gone.md)\n", "ok.md": "# Ok\n\n[b](lost.md)\n"}
    shared.commit(pages | {"MEM.index.md": index, "yak.md": PRIVATE, "gnu.md": "# Gnu\n"})
    text = "A [Zebra](../shared/zebra.md) [Gnu](../shared/gnu.md)\n"
    repo.commit(kb({"a.md": text}, "scope: repo"))
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", str(shared.root), "shared")

    def named_to_an_agent():
        agent = Caller(folder=repo.root, is_agent=True)
        findings = app.linting.lint(agent, app.linting.LintRequest()).report.findings
        return {finding.path for finding in findings if finding.path.startswith("shared/")}

    assert named_to_an_agent() == {"shared/ok.md", "shared/gnu.md"}
    assert "shared/zebra.md" in {finding["path"] for finding in repo.findings()}
    assert "A (withheld) [Gnu]" in repo.mem("show", "MEM/a.md").out
    repo.write({"shared/gnu.md": PRIVATE})
    assert "A (withheld) (withheld)" in repo.mem("show", "MEM/a.md").out
    repo.write(
        {"MEM/MEM.config.md": "```yaml\nscope: repo\nmemory:\n  withhold: ../shared/ok.md\n```"}
    )
    assert named_to_an_agent() == set()
    repo.write({"shared/MEM.config.md": "```yaml\nwithhold: a.md\n```\n", "shared/a.md": "# A\n"})
    assert named_to_an_agent() == {"shared/MEM.config.md"}


def test_an_address_elsewhere_is_no_way_into_a_submodule(repo, tmp_path):
    shared = Project(tmp_path / "shared").init()
    shared.commit({"MEM.index.md": "# Index\n"})
    text = "[a](https://example.com/drafts/inbox/a)"
    repo.commit(kb({"a.md": text}))
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", str(shared.root), "shared")
    assert repo.mem("show", "MEM/a.md", "--json").json["text"] == text


def test_a_finding_in_a_submodule_that_names_its_withheld_page_is_left_out(repo, tmp_path):
    topic = "---\ntopic: pay\n{}---\n# Pay\n"
    pages = {"a-zebra.md": topic.format("visibility: private\n"), "ok.md": topic.format("")}
    shared = Project(tmp_path / "shared").init()
    shared.commit(pages | {"MEM.index.md": "# Index\n"})
    repo.commit(kb(STYLE, "scope: repo"))
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", str(shared.root), "shared")

    def named_to_an_agent():
        agent = Caller(folder=repo.root, is_agent=True)
        request = app.linting.LintRequest(select=("duplicate-topic",))
        return [finding.path for finding in app.linting.lint(agent, request).report.findings]

    assert named_to_an_agent() == []
    repo.write({"shared/a-zebra.md": topic.format("")})
    assert named_to_an_agent() == ["shared/ok.md"]


def test_a_pattern_reaches_a_file_above_a_folder_that_is_not_in_git(folder):
    config = "```yaml\nmemory:\n  withhold: /notes/\n```\n"
    folder.write(kb({"a.md": "A [Zebra](../notes/zebra.md) [b](../gone.md)\n"}))
    folder.write({"MEM.config.md": config})
    text = folder.mem("show", "a.md", "--kb", "MEM", "--json").json["text"]
    assert text == "A (withheld) [b](../gone.md)"


def test_a_file_beside_such_a_folder_is_not_taken_for_one_in_it(folder):
    folder.write(kb({"a.md": "A [b](../notes/gone.md)\n"}, "memory:\n  withhold: notes/"))
    text = folder.mem("show", "a.md", "--kb", "MEM", "--json").json["text"]
    assert text == "A [b](../notes/gone.md)"
