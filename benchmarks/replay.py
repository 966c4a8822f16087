"""Replays commits without their edits to Markdown, and counts the stale lines that lint then finds.

REPOS is a tab-separated file with the columns repo and commit. No labels are needed: a case is a
Markdown line on which a commit replaced a token that the same commit removed from the source.

- A token is a path, a flag, a version, or a name. A name counts if it has an underscore or a
  capital inside, or if it is all of a piece of inline code.
- Replaced means that a similar line without the token took the line's place.
- Removed means, for a path, that the commit deleted or moved the file or folder, and no other ends
  that way. Any other token stood in a source file that the commit changed, and now stands in none.
- Source is each text file but documents, lock files and what lies in a folder of docs.

Commits are drawn by the seed, and at most one of a repository's replaces nothing but versions. Each
commit's source is then linted with its parent's Markdown. Hits and parts are those of `fixes.py`.
This measures recall only. Some cases are coincidence or stand in a changelog, so 100% is no goal.
"""

import argparse
import difflib
import hashlib
import json
import random
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import harness
from harness import Case, Mem, Recall, Scratch, git

MARKDOWN = (".md", ".markdown", ".mdx")
NOT_SOURCE = re.compile(
    r"""
      \.(?:md|markdown|mdx|mdc|rst|adoc|svg|lock|sum|snap|map|min\.js)$  # README.rst, Cargo.lock
    | -lock\.(?:json|yaml)$                                              # package-lock.json
    | (?:^|/)(?:docs?|website|wiki|vendor|node_modules)/                 # docs/conf.py
    """,
    re.VERBOSE | re.IGNORECASE,
)
TOKENS = {
    "path": re.compile(r"\.?[\w-]+(?:/[\w.-]*\w|\.[a-z]\w*)+", re.ASCII),  # src/cart.py, cart.py
    "flag": re.compile(r"(?<![\w-])--[a-z][\w-]*\w", re.ASCII),  # --dry-run
    "version": re.compile(r"(?<![\d.])\d+\.\d+(?:\.\d+)?(?!\.?\d)", re.ASCII),  # 1.12.0
    "name": re.compile(
        r"""
          \b(?=[A-Za-z_]) \w* (?:[A-Za-z0-9]_[A-Za-z0-9]|[a-z][A-Z]) \w*  # total_due, OrderBook
        | (?<=`) [A-Za-z][\w-]{2,} (?=(?:\(\))?`)                         # `total()`
        """,
        re.VERBOSE | re.ASCII,
    ),
}
LEAST_SIMILARITY = 0.6


class Change(NamedTuple):
    path: str
    status: str
    old_mode: str
    old_blob: str
    new_blob: str


class Token(NamedTuple):
    kind: str
    text: str


class Edit(NamedTuple):
    """A line of the parent's Markdown, and the tokens that the line in its place lacks."""

    page: str
    line: int
    dropped: list[Token]
    successor: str


def is_source(path: str) -> bool:
    return not NOT_SOURCE.search(path)


def changes_of(scratch: Scratch, commit: str) -> list[Change]:
    listing = git(scratch.root, "diff-tree", "-r", "-z", "--no-renames", f"{commit}^", commit)
    fields = listing.split("\0")
    changes = []
    for details, path in zip(fields[:-1:2], fields[1::2], strict=True):
        old_mode, new_mode, old_blob, new_blob, status = details.removeprefix(":").split()
        if "160000" not in (old_mode, new_mode):  # a submodule
            changes.append(Change(path, status, old_mode, old_blob, new_blob))
    return changes


def candidates(scratch: Scratch, tip: str) -> list[str]:
    """The commits with one parent that edit Markdown, and edit or delete source."""
    listing = ("--no-merges", "--no-renames", "--diff-filter=MD", "--name-status")
    log = git(scratch.root, "-c", "core.quotePath=false", "log", *listing, "--format=%x00%H", tip)
    commits = []
    for entry in log.split("\0")[1:]:
        commit, *files = filter(None, entry.split("\n"))
        edits_markdown = any(file[0] == "M" and file.endswith(MARKDOWN) for file in files)
        if edits_markdown and any(is_source(file[2:]) for file in files):
            commits.append(commit)
    return commits


def tokens_in(line: str) -> Iterator[Token]:
    for kind, pattern in TOKENS.items():
        for text in dict.fromkeys(pattern.findall(line)):
            yield Token(kind, text)


def stands_in(token: Token, text: str) -> bool:
    """Whole, and not as a part of a longer one."""
    if token.text not in text:
        return False
    before, after = r"(?<!\w)", r"(?!\w)"
    if token.kind == "version":
        before, after = r"(?<![\d.])", r"(?!\.?\d)"
    elif "-" in token.text:
        before, after = r"(?<![\w-])", r"(?![\w-])"
    return bool(re.search(before + re.escape(token.text) + after, text, re.ASCII))


def edits_of(page: str, old_text: str, new_text: str) -> Iterator[Edit]:
    old, new = old_text.split("\n"), new_text.split("\n")
    steps = difflib.SequenceMatcher(a=old, b=new).get_opcodes()
    for action, start, end, new_start, new_end in steps:
        if action != "replace":
            continue
        added = new[new_start:new_end]
        added_text = "\n".join(added)
        for at in range(start, end):
            dropped = [token for token in tokens_in(old[at]) if not stands_in(token, added_text)]
            if not dropped:
                continue
            for successor in difflib.get_close_matches(old[at], added, 1, LEAST_SIMILARITY):
                yield Edit(page=page, line=at + 1, dropped=dropped, successor=successor)


def path_endings(paths: list[str]) -> set[str]:
    """Each way to name a file or a folder above it: `a/b.py` gives `a`, `b.py` and `a/b.py`."""
    endings = set()
    for path in paths:
        parts = path.split("/")
        for end in range(1, len(parts) + 1):
            endings.update("/".join(parts[start:end]) for start in range(end))
    return endings


def removed(scratch: Scratch, commit: str, changes: list[Change], asked: set[Token]) -> set[Token]:
    """Those of the tokens that the commit took out of the source."""
    changed = [change for change in changes if is_source(change.path) and change.status != "A"]
    deleted = path_endings([change.path for change in changed if change.status == "D"])
    paths = {token for token in asked if token.kind == "path" and token.text in deleted}
    before = "\n".join(scratch.texts(change.old_blob for change in changed).values())
    after = "\n".join(scratch.texts(change.new_blob for change in changed).values())
    others = {
        token
        for token in asked
        if token.kind != "path" and stands_in(token, before) and not stands_in(token, after)
    }
    if not paths and not others:
        return set()
    blobs = scratch.blobs(commit)
    present = path_endings(list(blobs))
    source = "\n".join(scratch.texts(blobs[path] for path in blobs if is_source(path)).values())
    gone = {token for token in paths if token.text not in present}
    return gone | {token for token in others if not stands_in(token, source)}


def cases_of(scratch: Scratch, repo: str, commit: str) -> list[Case]:
    changes = changes_of(scratch, commit)
    pages = [each for each in changes if each.status == "M" and each.path.endswith(MARKDOWN)]
    texts = scratch.texts(blob for page in pages for blob in (page.old_blob, page.new_blob))
    edits: list[Edit] = []
    for page in pages:
        edits += edits_of(page.path, texts.get(page.old_blob, ""), texts.get(page.new_blob, ""))
    if not edits:
        return []
    gone = removed(scratch, commit, changes, {token for edit in edits for token in edit.dropped})
    cases = []
    for edit in edits:
        if stale := [token for token in edit.dropped if token in gone]:
            case = Case(
                repo=repo,
                commit=commit,
                page=edit.page,
                line=edit.line,
                kind=stale[0].kind,
                stale=[token.text for token in stale],
                corrected=edit.successor,
            )
            cases.append(case)
    return cases


def has_only_versions(cases: list[Case]) -> bool:
    return all(case.kind == "version" for case in cases)


def mine(scratch: Scratch, repo: str, tip: str, options: argparse.Namespace) -> list[list[Case]]:
    """The cases of each chosen commit. A larger `--commits` only adds to the choice."""
    commits = sorted(candidates(scratch, tip))
    random.Random(f"{options.seed} {repo}").shuffle(commits)
    chosen: list[list[Case]] = []
    for commit in commits:
        if len(chosen) >= options.commits:
            break
        cases = cases_of(scratch, repo, commit)
        if not cases:
            continue
        # Each release edits the same few lines, and would crowd out all else.
        if has_only_versions(cases) and any(map(has_only_versions, chosen)):
            continue
        chance = random.Random(f"{options.seed} {commit}")
        chosen.append(chance.sample(cases, min(options.cases, len(cases))))
    return chosen


def mined(scratch: Scratch, repo: str, tip: str, options: argparse.Namespace) -> list[list[Case]]:
    """From the work folder, unless the options or this script have changed."""
    inputs = f"{repo} {tip} {options.seed} {options.commits} {options.cases}".encode()
    key = hashlib.sha256(inputs + Path(__file__).read_bytes()).hexdigest()[:16]
    kept = options.work / "cases" / f"{scratch.root.name}-{key}.json"
    if not kept.exists():
        kept.parent.mkdir(exist_ok=True)
        unfinished = kept.with_suffix(".part")
        unfinished.write_text(json.dumps(mine(scratch, repo, tip, options)), encoding="utf-8")
        unfinished.replace(kept)
    return [[Case(*case) for case in cases] for cases in json.loads(kept.read_bytes())]


def without_its_markdown(scratch: Scratch, commit: str) -> str:
    """A commit with the same parent, date and source. Its id is the same in every run."""
    index = {"GIT_INDEX_FILE": str(scratch.root / ".git/replay-index")}
    # Mode 0, which an added file had before, takes it out of the index.
    entries = "".join(
        f"{change.old_mode} {change.old_blob}\t{change.path}\0"
        for change in changes_of(scratch, commit)
        if change.path.endswith(MARKDOWN)
    )
    git(scratch.root, "read-tree", commit, **index)
    git(scratch.root, "update-index", "-z", "--index-info", stdin=entries, **index)
    tree = git(scratch.root, "write-tree", "--missing-ok", **index).strip()

    headers = git(scratch.root, "cat-file", "commit", commit).partition("\n\n")[0].split("\n")
    kept = [line for line in headers if line.startswith(("parent ", "author ", "committer "))]
    # The real message may tell what became of the token, as the Markdown does.
    text = "\n".join([f"tree {tree}", *kept, "", "Change the source", ""])
    writing = ("hash-object", "-t", "commit", "-w", "--literally", "--stdin")
    return git(scratch.root, *writing, stdin=text).strip()


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    harness.add_run_options(parser)
    parser.add_argument("repos", type=Path, metavar="REPOS")
    harness.add_recall_options(parser)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--commits", type=int, default=6, help="at most, from one repository")
    parser.add_argument("--cases", type=int, default=5, help="at most, from one commit")
    options = parser.parse_args()

    recall = Recall(Mem(options.mem))
    for row in harness.rows(options.repos):
        if not harness.is_chosen(row["repo"], options):
            continue
        with harness.scratch_of(options.clones, row["repo"], options.work) as scratch:
            for cases in mined(scratch, row["repo"], row["commit"], options):
                scratch.check_out(without_its_markdown(scratch, cases[0].commit))
                recall.judge(scratch, cases)
    return recall.report(with_misses=options.misses)


if __name__ == "__main__":
    sys.exit(main())
