"""Do lint and review point at the passages that later commits made false?

    python benchmarks/trial.py REPOSITORY FALSE.tsv [--mem COMMAND] [--misses]

The repository holds a knowledge base that was written at an old commit, with the later commits
merged in. The table has a row for each statement that became false, with the columns `page` and
`line`. A statement is found if a finding or an item of the review stands in its paragraph, list
item, table row or example. Findings about a whole page, such as its age, do not count.
"""

import argparse
import csv
import json
import shlex
import subprocess
from pathlib import Path

from mem.drift.upkeep.passages import BlockPassages
from mem.markdown.parser import parse
from mem.markdown.text import line_number

Place = tuple[str, int]  # a page, and a line of it


def passages_by_line(root: Path, pages: set[str]) -> dict[Place, Place]:
    """For each line, the first line of its passage."""
    found = {}
    for page in pages:
        text = (root / page).read_text()
        for passage in BlockPassages(parse(text)).all:
            first, last = (line_number(text, offset) for offset in passage.span)
            found |= {(page, line): (page, first) for line in range(first, last + 1)}
    return found


def pointed_at(root: Path, mem: list[str]) -> tuple[list[Place], list[Place]]:
    """By lint, and by the review in its own order."""

    def answer(*arguments: str) -> dict:
        done = subprocess.run([*mem, *arguments, "--json"], cwd=root, capture_output=True)
        return json.loads(done.stdout)

    findings = [f for f in answer("lint")["findings"] if not f["rule"].startswith("stale-")]
    linted = [
        (place["path"], place["line"])
        for finding in findings
        for place in (finding, *finding.get("related", ()))
        if place["path"] == finding["path"]
    ]
    reviewed = [
        (item["paths"][0], part["line"])
        for section in answer("review", "--limit=1000")["sections"]
        for item in section["items"]
        if (part := item.get("passage"))
    ]
    return linted, reviewed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path)
    parser.add_argument("table", type=Path)
    parser.add_argument("--mem", default="mem")
    parser.add_argument("--misses", action="store_true", help="List the statements not found.")
    given = parser.parse_args()
    with given.table.open() as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    pages = {
        p.relative_to(given.repository).as_posix() for p in given.repository.glob("MEM/**/*.md")
    }
    in_passages = passages_by_line(given.repository, pages - {"MEM/MEM.md", "MEM/MEM.config.md"})

    def passage_of(place: Place) -> Place:
        """A heading, or a line of the frontmatter, stands for itself."""
        return in_passages.get(place, place)

    linted, reviewed = (
        list(map(passage_of, places))
        for places in pointed_at(given.repository, shlex.split(given.mem))
    )
    false = [passage_of((row["page"], int(row["line"]))) for row in rows]

    def tell(label: str, passages: set[Place]) -> None:
        found = sum(place in passages for place in false)
        right = len(passages.intersection(false))
        recall = f"{found} of {len(false)} statements"
        print(f"{label:16} {recall}; {right} of {len(passages)} passages are false")

    tell("lint", set(linted))
    tell("lint and review", {*linted, *reviewed})
    tell("review, first 10", set(reviewed[:10]))
    tell("review, first 30", set(reviewed[:30]))
    tell("every passage", set(in_passages.values()))
    for row, place in zip(rows, false, strict=True):
        if given.misses and place not in (*linted, *reviewed):
            print(*row.values(), sep="\t")


if __name__ == "__main__":
    main()
