"""No write is lost, torn or wrong, whatever the order of commands and whenever one dies."""

import errno
import itertools
import os
import random
import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from conftest import Project
from samples import DECISION, kb

from mem.kb.knowledge_base import KnowledgeBase

NAMES = ["plain", "two words", "café", "缓存", "a (b)", "100%", "it's"]


def generated(rng):
    """Pages that link to each other in every style. Each says its own id, and each link its aim."""
    folders = ["docs", "docs/deep", "architecture", "tasks/current", "tasks/current", "decisions"]
    paths = [f"{folder}/{n}-{rng.choice(NAMES)}.md" for n, folder in enumerate(folders * 2)]
    pages = {}
    for number, path in enumerate(paths):
        links = []
        for aim in rng.sample(range(len(paths)), 3):
            relative = os.path.relpath(paths[aim], os.path.dirname(path)).replace("%", "%25")
            name = paths[aim].removesuffix(".md")
            forms = f"[x](<{relative}#keep>)", f"[[{name}|x]]", f"[[{os.path.basename(name)}#Keep]]"
            links.append(f"aim{aim} {rng.choice(forms)}")
        status = rng.choice(["---\n# note\nz: 'no'\nstatus: open\n---\n", "**Status:** Open\n\n"])
        text = f"{status}{DECISION.partition('Accepted')[2]}\n## Keep\n\nid{number} <!-- c -->\n\n"
        text = (text + "\n".join(links) + "\n").replace("\n", rng.choice(["\n", "\r\n"]))
        pages[path] = text.encode(rng.choice(["utf-8", "utf-8-sig"]))
    return pages


def state(project):
    """By id: each generated page's path, the ids that its links reach, and its fixed bytes."""
    base = KnowledgeBase.open(project.root / "MEM")
    texts = {path: base.pages.text(path) for path in base.pages if base.pages[path].role == "page"}
    ids = {
        path: found[1] for path, text in texts.items() if (found := re.search(r"id(\d+) <", text))
    }
    found = {}
    for path, number in ids.items():
        text, data = texts[path], (project.root / path).read_bytes()
        for link, target in base.links.of(base.pages[path]):
            if aim := re.search(r"aim(\d+) \S*$", text[: link.start]):
                assert (target.state, ids[target.path]) == ("found", aim[1]), (path, link)
        fixed = re.search(rb"(?s)## Context.*<!-- c -->", data)[0], data.startswith(b"\xef\xbb\xbf")
        found[number] = path, (fixed, b"# note" in data, b"\n" in data.replace(b"\r\n", b""))
    return found


@pytest.mark.parametrize("seed", range(6))
def test_random_commands_keep_lint_links_and_bytes(repo, seed):
    rng = random.Random(seed)
    config = f"```yaml\nlink_style: {rng.choice(['markdown', 'wikilink'])}\nlint:\n  index_tokens: 150\n```"
    repo.write({f"MEM/{name}": data for name, data in generated(rng).items()})
    repo.write({"MEM/MEM.md": "Rules", "MEM/MEM.config.md": config}).write_with("index")
    repo.commit()
    first, done = state(repo), 0
    for step in range(20):
        pages = [path for path, _ in state(repo).values()]
        page, other = rng.sample(pages, 2)
        task, blocker = rng.sample([path for path in pages if "/tasks/" in path], 2)
        name = f"{step}-{rng.choice(NAMES)}"
        command = rng.choice(
            [
                ["new", rng.choice(["adr", "task", "doc"]), os.path.basename(page)[:-3]],
                ["log", "Text", "--ref", page],
                ["mv", page, f"{os.path.dirname(page)}/{rng.choice(['', 'sub/'])}{name}.md"],
                ["mv", "docs/deep", f"architecture/{name}", "--yes"],
                ["close", task, "--reason", name],
                ["close", task, "--reopen"],
                ["task", "claim", task],
                ["task", "dep", task, blocker],
                ["supersede", page, other],
                ["archive", page, "--reason", name],
                ["index"],
            ]
        )
        result = repo.mem(*command)
        assert "lint` fail" not in result.err, (command, result.err)
        done += result.code == 0
        assert [f for f in repo.findings() if f["severity"] == "error"] == [], command
        assert {n: kept for n, (_, kept) in state(repo).items()} == {
            n: kept for n, (_, kept) in first.items()
        }
        if rng.random() < 0.3:
            repo.commit()
    assert done >= 12
    repo.mem("lint", "--fix")
    assert repo.mem("lint", "--fix", "--json").json["changed"] == []


WORKER = """
import sys
from mem.cli.main import run
for n in map(int, sys.argv[1:]):
    assert run(["new", "task", f"t{n}"] if n % 10 == 0 else ["log", f"line {n}."]) == 0
sys.exit(run(["task", "claim", "prize"]))
"""


def test_sixteen_processes_lose_none_of_200_writes_and_one_wins_a_claim(started):
    started.write_with("new", "task", "Prize")

    def work(first):
        command = [sys.executable, "-c", WORKER, *map(str, range(first, 200, 16))]
        done = subprocess.run(command, cwd=started.root, capture_output=True, text=True)
        assert "Traceback" not in done.stderr, done.stderr
        return done.returncode

    with ThreadPoolExecutor(16) as pool:
        assert sorted(pool.map(work, range(16))) == [0] + [1] * 15
    logs = "".join(path.read_text() for path in (started.root / "MEM/logs").iterdir())
    written = re.findall(r"line (\d+)\.", logs) + re.findall(
        r"\[t(\d+)\]", started.read("MEM/tasks/index.md")
    )
    assert (sorted(map(int, written)), started.lint()) == (list(range(200)), [])


class Killed(BaseException):
    pass


def interrupted(repo, tmp_path, monkeypatch, error, once):
    """Copies of the repository, each after a move that met `error` at a later write step."""
    for step in itertools.count():
        project, calls = (
            Project(shutil.copytree(repo.root, tmp_path / str(step))),
            itertools.count(),
        )

        def failing(real, calls=calls, step=step):
            def call(*arguments):
                number = next(calls)
                if number == step or (number > step and not once):
                    raise error
                return real(*arguments)

            return call

        with monkeypatch.context() as patch:
            for name in ("replace", "rename", "fsync"):
                patch.setattr(os, name, failing(getattr(os, name)))
            try:
                if project.mem("mv", "docs", "guides").code == 0:
                    assert step > 8
                    return
            except Killed:
                pass
        yield project


@pytest.fixture
def before_and_after(repo, tmp_path):
    repo.commit(
        kb(
            {
                "docs/a.md": "[c](../c.md) [b](../docs/b.md)",
                "docs/b.md": "B",
                "c.md": "[a](docs/a.md)",
            }
        )
    )
    finished = Project(shutil.copytree(repo.root, tmp_path / "finished"))
    finished.write_with("mv", "docs", "guides")
    return repo.snapshot(), finished.snapshot()


@pytest.mark.parametrize(
    ("error", "once"),
    [
        (Killed(), False),
        (OSError(errno.ENOSPC, "Full"), False),
        (OSError(errno.EIO, "Faulty"), True),
    ],
)
def test_a_move_interrupted_at_any_step_ends_old_or_new(
    repo, before_and_after, tmp_path, monkeypatch, error, once
):
    for project in interrupted(repo, tmp_path, monkeypatch, error, once):
        assert project.lint() == []
        assert project.snapshot() in before_and_after[: 1 if once else 2]


def test_recovery_never_overwrites_an_edit_made_meanwhile(
    repo, before_and_after, tmp_path, monkeypatch
):
    for project in interrupted(repo, tmp_path, monkeypatch, Killed(), once=False):
        for path in (project.root / "MEM").rglob("[ac].md"):
            path.write_text(path.read_text() + "\n\nMine.\n")
        assert project.findings("--fix") == []
        assert sum(data.count(b"Mine.") for data in project.snapshot().values()) == 2
