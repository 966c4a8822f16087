"""After any merge or rebase of mem's own writes, one `mem lint --fix` leaves all of it right."""

import itertools
import random
import re
from collections import Counter
from datetime import date, timedelta

import pytest
from branches import join, without_union

from mem.kb.knowledge_base import KnowledgeBase

DAY = date.today().isoformat()
SIDES = ("main", "topic")
SHARED = ("alder", "birch", "cedar")
TASKS = ("paint", "plaster", "wire")
SYLLABLES = ["ka", "lo", "mi", "nu", "pe", "ra", "so", "tu", "vi", "zo"]


class Story:
    """Random writes, and what they must add up to.

    Two people who reword or move one page in different ways have a true conflict. So each shared
    page has one side that may reword it, and one that may move it.
    """

    def __init__(self, project, seed):
        self.project, self.rng = project, random.Random(seed)
        self.words = ["".join(each) for each in itertools.product(SYLLABLES, repeat=3)]
        self.rng.shuffle(self.words)
        self.mover = {name: self.rng.choice(SIDES) for name in (*SHARED, *TASKS)}
        self.writer = {name: self.rng.choice(SIDES) for name in (*SHARED, *TASKS)}
        self.logged = {}  # each line's word, with its section
        self.facts, self.citations = set(), {}
        self.verified = {}
        self.closed, self.archived = set(), set()
        self.headings = {}  # of the main index, by title

    def mem(self, *arguments):
        dated = ("--today", DAY) if arguments[0] in ("log", "new", "remember", "close") else ()
        result = self.project.mem(*arguments, *dated, "--json")
        assert result.code == 0, result.out
        return result.json

    def begin(self):
        self.project.commit({"src/shop.py": "def sell():\n    return 1\n"})
        self.side, self.known, self.pages, self.tasks = "", [], {}, {}
        for name in SHARED[: self.rng.randint(1, 3)]:
            text = f"All about {name} and its {self.word()}. See `sell()` in `src/shop.py`."
            self.pages[name] = self.mem("remember", text, "--topic", name)["path"]
        for name in TASKS[: self.rng.randint(1, 3)]:
            self.tasks[name] = self.mem("new", "task", name)["path"]
        for write in (self.learn, self.log):
            if self.rng.random() < 0.7:
                write()
        self.project.commit()
        self.project.git("branch", "topic")

    def work(self, side, commits):
        start = self.known[:], dict(self.pages), dict(self.tasks)
        self.side, self.claimed = side, set()
        self.project.git("switch", "-q", side)
        writes = [self.new, self.log, self.learn, self.cite, self.task] * 2
        writes += [self.revise, self.verify, self.move, self.archive, self.session, self.index]
        for _ in range(commits):
            for write in self.rng.choices(writes, k=self.rng.randint(2, 3)):
                write()
            self.project.commit()
        self.headings |= {title: heading for heading, title, *_ in lines_of(self.project)}
        self.known, self.pages, self.tasks = start

    def word(self):
        return self.words.pop()

    def pick(self, names, rights=None):
        allowed = [name for name in names if (rights or {}).get(name, self.side) == self.side]
        return self.rng.choice(allowed) if allowed else None

    def new(self):
        name, kind = self.word(), self.rng.choice(["doc", "adr", "glossary", "architecture"])
        self.pages[name] = self.mem("new", kind, name, "--body", f"This tells of {name}.")["path"]

    def revise(self):
        if name := self.pick([name for name in self.pages if name in SHARED], self.writer):
            text = f"All about {name} and its {self.word()}. See `sell()` in `src/shop.py`."
            self.mem("remember", text, "--topic", name)

    def verify(self):
        if name := self.pick(self.pages):
            day = str(date.today() - timedelta(days=SIDES.index(self.side)))
            self.project.write_with("verify", self.pages[name], "--today", day)
            self.verified[name] = max(day, self.verified.get(name, ""))

    def move(self):
        if name := self.pick(self.pages, self.mover):
            folder = self.pages[name].rpartition("/")[0]
            moved = self.mem("mv", self.pages[name], f"{folder}/{DAY}-{self.word()}.md")
            self.pages[name] = moved["path"]

    def archive(self):
        if name := self.pick(self.pages, self.mover):
            self.mem("archive", self.pages.pop(name), "--reason", "It is over.")
            self.archived.add(name)

    def log(self):
        word, section = self.word(), self.rng.choice(["", "", "Decisions", "Fixes"])
        options = ["--section", section] if section else []
        if self.rng.random() < 0.5 and (name := self.pick({**self.pages, **self.tasks})):
            options += ["--ref", {**self.pages, **self.tasks}[name]]
        self.mem("log", f"Did {word}.", *options)
        self.logged[word] = section

    def learn(self):
        fact, options = self.word(), []
        if self.known and self.rng.random() < 0.3:
            options = ["--conflicts-with", self.known[0][0]]
        text = f"{fact} {self.word()} {self.word()}."
        number = self.mem("remember", text, "--kind", "learning", "--topic", "helm", *options)
        self.known.append((number["number"], fact))
        self.facts.add(fact)

    def cite(self):
        if not self.known:
            self.learn()
        (number, fact), word = self.rng.choice(self.known[-2:]), self.word()
        text = f"Because {word} rests on [learnings-helm.md#{number}]."
        if self.rng.random() < 0.5:
            self.mem("log", text)
        else:
            self.mem("new", "doc", word, "--body", f"It needs a reason.\n\n{text}")
        self.citations[word] = fact

    def task(self):
        step, name = self.rng.choice(["add", "claim", "close", "comment"]), self.pick(self.tasks)
        if step == "add" or not name:
            name = self.word()
            self.tasks[name] = self.mem("new", "task", name)["path"]
        elif step == "comment":
            self.mem("task", "comment", self.tasks[name], f"Mind {self.word()}.")
        elif step == "claim" and self.pick([name], self.writer) and name not in self.claimed:
            self.mem("task", "claim", self.tasks[name], "--assignee", self.side)
            self.claimed.add(name)
        elif self.pick([name], self.mover):
            reason = self.rng.choice([[], ["--reason", "It took longer than anybody had planned."]])
            self.mem("close", self.tasks.pop(name), *reason)
            self.closed.add(name)

    def session(self):
        self.project.write_with("session", "start", self.word())
        self.project.write_with("session", "close", f"Ended {self.word()}.")

    def index(self):
        name = self.word()
        self.project.write({f"MEM/references/{name}.md": f"# {name}\n\nTyped out for {name}.\n"})
        self.mem("index")

    def check(self):
        project = self.project
        left = project.findings("--fix", "--yes", "--ignore", "missing-section")
        assert [f for f in left if f["severity"] != "info" or f["fixable"]] == []
        kb = KnowledgeBase.open(project.root / "MEM")
        pages = {page.title.lower(): page for page in kb.pages.all()}
        assert not any("=======" in kb.pages.text(path) for path in kb.pages)
        self.check_indexes(kb, pages)
        self.check_log()
        self.check_learnings(kb)
        assert {name: pages[name].verified for name in self.verified} == self.verified
        assert {name for name, page in pages.items() if page.stage == "done"} == self.closed
        archived = (page for page in pages.values() if page.stage == "archive")
        assert {page.title.lower() for page in archived if page.role == "page"} == self.archived

    def check_indexes(self, kb, pages):
        listed = Counter()
        for index in (page.path for page in kb.pages.all() if page.role == "index"):
            headings = re.findall(r"(?m)^#.*", self.project.read(index))
            assert len(headings) == len(set(headings))
            for heading, title, description in lines_of(self.project, index):
                page = pages.get(title.lower())
                if page is None or title.lower() in ("system overview", "coding style"):
                    continue
                listed[page.path] += 1
                assert (page.stage == "archive" and page.role == "page") == ("archive" in index)
                if page.is_item:
                    assert heading == page.status.name
                elif index == "MEM/MEM.index.md" and page.role == "page":
                    assert (heading, description) == (self.headings[title], page.description)
        assert set(listed.values()) == {1}

    def check_log(self):
        found, section = [], ""
        log = self.project.root / f"MEM/logs/{DAY}.md"
        for line in log.read_text().splitlines() if log.exists() else ():
            section = line[3:] if line.startswith("## ") else section
            found += ((word, section) for word in re.findall(r"^- Did (\w+)", line))
        assert sorted(found) == sorted(self.logged.items())

    def check_learnings(self, kb):
        text = "\n".join(map(kb.pages.text, kb.pages))
        items = re.findall(r"(?m)^(\d+)\. (\w{6}) \w{6} \w{6}\.$", text)
        assert sorted(fact for _, fact in items) == sorted(self.facts)
        assert [int(number) for number, _ in items] == sorted({int(n) for n, _ in items})
        cited = re.findall(r"Because (\w+) rests on \[learnings-helm.md#(\d+)\]", text)
        assert sorted((word, dict(items)[n]) for word, n in cited) == sorted(self.citations.items())


def lines_of(project, index="MEM/MEM.index.md"):
    """Each line's heading, title and description."""
    heading = ""
    for line in project.read(index).splitlines():
        heading = line[3:] if line.startswith("## ") else heading
        if found := re.fullmatch(r"- \[(.*?)\]\(.*?\)(?:: (.*))?", line):
            yield heading, found[1], found[2] or ""


def play(project, seed, way, onto, has_union):
    story = Story(project, seed)
    story.begin()
    for side in SIDES:
        story.work(side, commits=story.rng.randint(1, 3))
    if not has_union:
        without_union(project)
    project.git("config", "merge.conflictStyle", story.rng.choice(["merge", "diff3"]))
    project.git("switch", "-q", SIDES[onto == "main"])
    join(project, way, onto)
    story.check()


WAYS = list(itertools.product(("merge", "rebase"), SIDES, (True, False)))
WAYS += itertools.product(("squash", "cherry-pick"), SIDES, [True])


@pytest.mark.parametrize(("seed", "way"), list(enumerate(WAYS)), ids=str)
def test_one_fix_leaves_the_bookkeeping_right(started, seed, way):
    play(started, seed, *way)
