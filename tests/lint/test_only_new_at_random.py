"""Over random changes, `--only-new` is what a plain run finds after, less what it found before."""

import random
from collections import Counter

import pytest

PAGES = "abcd"
FUNCTIONS = "charge_card", "send_invoice", "close_basket"
IGNORED = "--ignore=changed-code,duplicate-page"


class Shop:
    """Pages and code in memory. A page keeps its letter when its file is renamed."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.names = {page: page for page in PAGES}
        self.lines = {page: [self.line() for _ in range(4)] for page in PAGES}
        self.listed = set(PAGES)
        self.functions = set(FUNCTIONS)

    def line(self):
        pick = self.random.choice
        return pick(
            [
                f"See [this]({pick(['gone', 'lost'])}.md).",
                f"See [that]({{{pick(PAGES)}}}.md#{pick(['setup', 'usage'])}).",
                f"## {pick(['Setup', 'Usage'])}",
                f"Call `{pick(FUNCTIONS)}()` first.",
                f"Read [the guide][{pick(['one', 'two'])}].",
            ]
        )

    def change(self):
        page = self.random.choice(PAGES)
        lines = self.lines[page]
        match self.random.choice(["write", "write", "cut", "shuffle", "rename", "list", "code"]):
            case "write":
                lines.insert(self.random.randint(0, len(lines)), self.line())
            case "cut" if lines:
                lines.pop(self.random.randrange(len(lines)))
            case "shuffle":
                self.random.shuffle(lines)
            case "rename":
                self.names[page] += "x"
            case "list":
                self.listed ^= {page}
            case "code":
                self.functions.discard(self.random.choice(FUNCTIONS))

    def commit(self, repo):
        files = {f"MEM/{path.name}": None for path in repo.root.glob("MEM/*.md")}
        for page, name in self.names.items():
            own = [f"Paragraph {number} of page {page * 30}." for number in range(9)]
            text = "\n\n".join([f"# {page}", *own, *self.lines[page]])
            files[f"MEM/{name}.md"] = text.format(**self.names) + "\n"
        entries = (f"- [{page}]({self.names[page]}.md)\n" for page in sorted(self.listed))
        files["MEM/MEM.index.md"] = "# Index\n\n" + "".join(entries)
        for name in FUNCTIONS:
            files[f"src/{name[:4]}.py"] = f"def {name}():\n    pass\n" * (name in self.functions)
        return repo.commit(files)


def mentions(repo, *arguments):
    """By page, rule and subject, with every page under its letter."""
    found = Counter()
    for each in repo.findings(IGNORED, *arguments):
        repeats = [r for r in each["related"] if r["path"] == each["path"] and r["line"]]
        path, subject = (each[key].replace("x", "") for key in ("path", "subject"))
        found[path, each["rule"], subject] += 1 + len(repeats)
    return found


@pytest.mark.parametrize("seed", range(12))
def test_it_is_the_difference_of_two_plain_runs(repo, seed):
    shop = Shop(seed)
    shop.commit(repo)
    shop.functions.discard(FUNCTIONS[0])
    start = shop.commit(repo)
    before = mentions(repo)
    for _ in range(2):
        for _ in range(4):
            shop.change()
        shop.commit(repo)
    assert mentions(repo, "--since", start, "--only-new") == mentions(repo) - before
