"""Draws a seeded sample of findings to be judged, and scores a judged one.

`draw` lints each CLONE, a folder named `owner+name`, and prints a tab-separated table. Fill in its
`is_right` with `true` or `false`, and give it to `score`.
"""

import argparse
import csv
import json
import random
import subprocess
import sys
from collections import Counter
from pathlib import Path
from typing import NamedTuple


class Row(NamedTuple):
    repo: str
    commit: str
    page: str
    line: int
    rule: str
    subject: str
    message: str
    is_right: str = ""
    why: str = ""


def output(clone: Path, *command: str) -> str:
    done = subprocess.run(command, cwd=clone, capture_output=True, encoding="utf-8")
    # `mem lint` exits with 1 when it finds errors.
    if done.returncode > 1 or not done.stdout:
        sys.exit(f"{' '.join(command)} failed in {clone}: {done.stdout}{done.stderr}")
    return done.stdout


def findings(clone: Path, severity: str, rules: str) -> list[Row]:
    selection = ["--select", rules] if rules else []
    report = output(clone, sys.executable, "-m", "mem", "lint", "--repo", "--json", *selection)
    commit = output(clone, "git", "rev-parse", "HEAD").strip()
    return [
        Row(
            repo=clone.resolve().name.replace("+", "/"),
            commit=commit,
            page=found["path"],
            line=found["line"],
            rule=found["rule"],
            subject=found.get("subject") or "",
            message=found["message"],
        )
        for found in json.loads(report)["findings"]
        if found["severity"] == severity
    ]


def draw(options: argparse.Namespace) -> None:
    chance = random.Random(options.seed)
    pool: list[Row] = []
    for clone in sorted(options.clones):
        found = sorted(findings(clone, options.severity, options.rules))
        print(f"{len(found):6} in {clone}", file=sys.stderr)
        pool += chance.sample(found, min(options.most, len(found)))
    print(*Row._fields, sep="\t")
    for row in sorted(chance.sample(pool, min(options.count, len(pool)))):
        print(*(" ".join(str(cell).split()) for cell in row), sep="\t")


def score(options: argparse.Namespace) -> None:
    with options.judged.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    if not rows or any(row.get("is_right") not in ("true", "false") for row in rows):
        sys.exit(f"{options.judged} needs rows, each with `true` or `false` under is_right")
    judged = Counter(row["repo"] for row in rows)
    right = Counter(row["repo"] for row in rows if row["is_right"] == "true")
    for repo in sorted(judged):
        print(f"{right[repo]:3} of {judged[repo]:<3} {repo}")
    share = right.total() / len(rows)
    print(f"{right.total():3} of {len(rows):<3} in {len(judged)} repositories: {share:.1%} right")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)

    drawing = commands.add_parser("draw", help="print a sample to be judged")
    drawing.set_defaults(run=draw)
    drawing.add_argument("clones", type=Path, nargs="+", metavar="CLONE")
    drawing.add_argument("--seed", type=int, required=True)
    drawing.add_argument("--count", type=int, default=60)
    drawing.add_argument("--most", type=int, default=8, help="from one repository")
    drawing.add_argument("--severity", choices=("error", "warning", "info"), default="error")
    drawing.add_argument("--rules", default="", metavar="RULE,…", help="only these")

    scoring = commands.add_parser("score", help="print the share that is right")
    scoring.set_defaults(run=score)
    scoring.add_argument("judged", type=Path, metavar="JUDGED")

    options = parser.parse_args()
    options.run(options)


if __name__ == "__main__":
    main()
