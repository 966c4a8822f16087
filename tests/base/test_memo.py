"""A kept result cannot depend on anything that is missing from its key."""

from datetime import date

import pytest
from samples import kb

from mem.base.cache import Cache
from mem.base.memo import Memo
from mem.kb.knowledge_base import KnowledgeBase
from mem.lint.finding import Severity
from mem.lint.inputs import OF_A_RUN
from mem.lint.rule import rule

calls = []


class Keyed:
    def __init__(self, key):
        self.key = key


def counted(*inputs):
    calls.append(inputs)
    return len(calls)


def found_incomplete(source):
    source.key = None
    return counted()


@pytest.fixture
def memo(tmp_path):
    calls.clear()
    return Memo(Cache(tmp_path), "test")


def test_work_is_done_again_when_any_input_differs(memo):
    inputs = [
        ("a", {"b": [1]}, Keyed("k")),
        ("a", {"b": [2]}, Keyed("k")),
        ("a", {"b": [2]}, Keyed("l")),
    ]
    assert [memo.of(counted, *each) for each in inputs for _ in range(2)] == [1, 1, 2, 2, 3, 3]


def pairs():
    return {"rules": [("en/", "")]}


def test_a_fresh_result_has_the_types_of_a_kept_one(memo):
    assert repr(memo.of(pairs)) == repr(memo.of(pairs))


def test_nothing_is_kept_without_a_key(memo):
    assert [memo.of(counted, [Keyed(None)]) for _ in range(2)] == [1, 2]
    assert [memo.of(found_incomplete, Keyed("k")) for _ in range(2)] == [3, 4]


def test_work_cannot_see_past_its_arguments(memo):
    hidden = 1
    with pytest.raises(TypeError, match="could read more"):
        memo.of(lambda: hidden)
    with pytest.raises(TypeError, match="could read more"):
        memo.of(memo.batch)
    with pytest.raises(AttributeError, match="key"):
        memo.of(counted, object())


@pytest.mark.parametrize("check", [lambda page, tree: (), lambda kb, document: ()])
def test_a_rule_can_ask_only_for_known_inputs(check):
    with pytest.raises(TypeError, match="cannot be given"):
        rule("new", Severity.INFO)(check)


PAGE = "# A\n\nSee `src/a.py`.\n"
CHANGES = {
    "config": lambda repo: repo.write(kb({"a.md": PAGE}, "lint: {stale_days: {page: 1}}")),
    "today": lambda repo: ["--today", date(2030, 1, 1)],
    "evidence": lambda repo: repo.write({"src/a.py": None}),
    "validation": lambda repo: repo.write(
        {"MEM/.mem/schemas/page.schema.json": '{"required": ["status"]}'}
    ),
    "kb": lambda repo: repo.write({"MEM/MEM.index.md": "# Index"}),
}


@pytest.mark.parametrize("name", OF_A_RUN)
def test_each_input_of_a_rule_is_in_its_key(repo, name):
    repo.commit(kb({"a.md": PAGE}) | {"src/a.py": "A = 1\n"}, day="2026-01-01")
    options = ["MEM/a.md", "--today=2026-01-05"]
    assert repo.lint(*options) == []
    changed = CHANGES[name](repo)
    options += changed if isinstance(changed, list) else []
    assert repo.lint(*options) == repo.lint(*options, "--no-cache") != []


def test_a_result_follows_an_ignored_file_that_it_read(repo, monkeypatch):
    monkeypatch.setattr("mem.base.trees._SETTLING_NS", 0)
    repo.commit(
        {".gitignore": "mkdocs.yml\n", "docs/index.md": "[a](a.md)\n", "docs/a.md": "# A\n"}
    )
    repo.commit({"docs/b.md": "# B\n"})
    for nav, orphans in (("a.md", ["docs/b.md"]), ("a.md, b.md", [])):
        repo.write({"mkdocs.yml": f"site_name: Shop\nnav: [index.md, {nav}]\n"})
        found = repo.findings("--kb", "docs")
        assert [each["path"] for each in found if each["rule"] == "orphan-page"] == orphans


def test_work_on_an_edit_leaves_what_is_known_of_the_commit(repo):
    def result():
        opened = KnowledgeBase.open(repo.root / "MEM")
        return opened.memo.of(counted, opened)

    calls.clear()
    repo.commit(kb({"a.md": PAGE}))
    results = [result()]
    for text in ("# Edited\n", "# Edited again\n", PAGE):
        repo.write({"MEM/a.md": text})
        results += result(), result()
    assert results == [1, 2, 2, 3, 3, 1, 1]
