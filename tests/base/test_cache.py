"""The cache saves time and changes no answer."""

import json
import os
import random
import sqlite3

import pytest

from mem.audience.view import View
from mem.kb.knowledge_base import KnowledgeBase
from mem.recall.search import Request, search

PAGES = [f"MEM/{name}.md" for name in ("a", "b", "docs/c", "docs/a", "tasks/current/d", "old/e")]
MODULES = ["src/x.py", "src/y.py", "lib/x.py"]


def page(rng):
    name, module = rng.choice(PAGES)[4:-3], rng.choice(MODULES)
    parts = [
        f"---\nstatus: {rng.choice(['open', 'done', 'shut'])}\ntopic: t{rng.randrange(4)}\n"
        f"visibility: {rng.choice(['ai-eligible', 'ai-eligible', 'private'])}\n---",
        f"# Title\n\n## Part {rng.randrange(2)}",
        f"Word{rng.randrange(3)} in [[{name}#Part 1|title {name}]] and [[{name[-1]}]].",
        f"`{module}` has `fn_{rng.randrange(3)}()`, and `MAX_SIZE` is {rng.randrange(3)}.",
        f"> TODO: {rng.randrange(2)}",
    ]
    return "\n\n".join(part for part in parts if rng.random() < 0.85) + "\n"


def module(rng):
    return f"MAX_SIZE = {rng.randrange(3)}\n\n\ndef fn_{rng.randrange(3)}():\n    return {rng.randrange(2)}\n"


def act(repo, rng, step):
    name = rng.choice(PAGES + MODULES)
    path, action = repo.root / name, rng.choice("eeeedrkkccbgsi")
    if action == "e" or (action in "drk" and not path.exists()):
        repo.write({name: page(rng) if name in PAGES else module(rng)})
    elif action == "d":
        path.unlink()
    elif action == "r":
        data = path.read_bytes()
        repo.write({name: None}).write({rng.choice(PAGES if name in PAGES else MODULES): data})
    elif action == "k" and name in PAGES:  # the same size and modification time
        before = path.stat()
        path.write_bytes(path.read_bytes().translate(bytes.maketrans(b"012", b"120")))
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    elif action in "cb":
        repo.commit(day=f"2020-01-{step % 28 + 1:02}")
        if action == "b":
            repo.git("switch", "-q", rng.choice(["main", "other"]))
    elif action == "g":
        settings = [
            "folders: {old: record}",
            "memory: {statuses: {closed: shut}}",
            "memory: {withhold: docs/}",
        ]
        repo.write({"MEM/MEM.config.md": f"```yaml\n{rng.choice(settings)}\n```\n"})
    elif action == "s":
        schema = {"required": rng.choice([[], ["status"]])}
        repo.write({"MEM/.mem/schemas/page.schema.json": json.dumps(schema)})
    elif action == "i":
        repo.git("add", "-A")


@pytest.mark.parametrize("seed", range(4))
def test_cached_and_uncached_runs_agree(repo, seed, monkeypatch):
    monkeypatch.setattr("mem.base.trees._SETTLING_NS", 20_000_000)  # so that stamps come into play
    rng, seen = random.Random(seed), set()
    files = {name: page(rng) for name in PAGES} | {name: module(rng) for name in MODULES[:2]}
    repo.commit(files | {"MEM/MEM.index.md": "- [[b]]\n- [[d]]\n"}, day="2019-01-01")
    repo.git("branch", "other")
    for step in range(35):
        act(repo, rng, step)
        options = rng.choice([[], [], ["--staged"]])
        findings = repo.findings(*options)
        assert findings == repo.findings("--no-cache", *options), step
        seen |= {finding["rule"] for finding in findings}
        hits = [
            search(
                View(KnowledgeBase.open(repo.root / "MEM", use_cache=cached)),
                Request("word1 title"),
            )[0]
            for cached in (True, False)
        ]
        assert hits[0] == hits[1], step
    assert len(seen) >= 8


def test_the_cache_holds_only_text_and_numbers(started):
    started.mem("lint")
    started.mem("search", "style")
    caches = list((started.root / ".git/mem").glob("*.sqlite"))
    assert len(caches) >= 4
    for database in map(sqlite3.connect, caches):
        tables = database.execute(  # but not those in which FTS5 keeps its own index
            "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT GLOB 'passages_*'"
            " AND name NOT GLOB 'words_*' AND name NOT GLOB 'removed*' AND name NOT GLOB 'spellings_*'"
        )
        for (table,) in tables.fetchall():
            assert not any(
                isinstance(v, bytes)
                for row in database.execute(f"SELECT * FROM {table}")
                for v in row
            )
