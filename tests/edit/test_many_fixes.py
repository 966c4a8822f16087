"""The work of `lint --fix` grows with the pages, and no faster."""

from mem.kb.knowledge_base import KnowledgeBase


def test_the_planned_pages_are_not_read_again_after_each_fix(started, monkeypatch):
    pages = {f"MEM/docs/p{n}.md": f"# P{n}\n\nIt is in `src/m{n}.py`.\n" for n in range(30)}
    started.commit(pages | {f"src/m{n}.py": f"LIMIT = {n}\n" for n in range(30)})
    started.git("mv", "src", "code")
    started.commit()
    readings, over = [], KnowledgeBase.over

    def counted(*arguments):
        readings.append(arguments)
        return over(*arguments)

    monkeypatch.setattr(KnowledgeBase, "over", counted)
    started.mem("lint", "--fix", "--yes")
    assert all("`code/m" in started.read(path) for path in pages)
    assert 0 < len(readings) < 15
