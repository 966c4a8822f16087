"""Draws a seeded sample of findings to be judged, and scores a judged one.

`draw` lints each repository of INDEX, a tab-separated file with the columns repo, commit and sort,
and prints a tab-separated table. Each sort of project gives an equal share. One that has too few
findings makes the sample smaller: the others do not make up for it.

Fill in the table's `is_right` with `true` or `false`, and give it to `score`.
"""

import argparse
import random
import sys
from collections import Counter, defaultdict
from pathlib import Path
from typing import NamedTuple

import harness
from harness import Finding, LintFailed, Mem, Report, Scratch

NO_SORT = "unsorted"


class Row(NamedTuple):
    repo: str
    commit: str
    sort: str
    page: str
    line: int
    rule: str
    subject: str
    message: str
    is_right: str = ""
    why: str = ""


def lint(mem: Mem, scratch: Scratch, folders: str) -> Report:
    """Without `--repo`, the index's `folders` are linted, or else the root as one folder."""
    if mem.has_repo_scope:
        return mem.lint(scratch.root, "--repo")
    reports = [mem.lint(scratch.root, "--kb", folder or ".") for folder in folders.split(",")]
    # Agents' instruction files are checked along with each folder.
    findings = dict.fromkeys(finding for report in reports for finding in report.findings)
    return Report(findings=list(findings), pages=sum(report.pages for report in reports))


def is_wanted(finding: Finding, options: argparse.Namespace) -> bool:
    if options.rules and finding.rule not in options.rules.split(","):
        return False
    if options.drift:
        return finding.grade == options.drift
    return finding.severity == options.severity


def print_rate(counts: Counter[str], where: str) -> None:
    found, pages = counts["findings"], counts["pages"]
    print(
        f"{found:6} on {pages:5} pages, {found / max(pages, 1):.2f} a page: {where}",
        file=sys.stderr,
    )


def draw(options: argparse.Namespace) -> None:
    mem = Mem(options.mem)
    chance = random.Random(options.seed)
    pools: dict[str, list[Row]] = defaultdict(list)
    totals: dict[str, Counter[str]] = defaultdict(Counter)
    for entry in sorted(harness.rows(options.index), key=lambda entry: entry["repo"]):
        repo, sort = entry["repo"], entry.get("sort") or NO_SORT
        with harness.scratch_of(options.clones, repo, options.work) as scratch:
            commit = entry.get("commit") or scratch.tip()
            scratch.check_out(commit)
            try:
                report = lint(mem, scratch, entry.get("folders", ""))
            except LintFailed as failure:
                sys.exit(f"mem lint failed in {repo}: {failure}")
        found = sorted(
            Row(
                repo=repo,
                commit=commit,
                sort=sort,
                page=finding.path,
                line=finding.line,
                rule=finding.rule,
                subject=finding.subject,
                message=finding.message,
            )
            for finding in report.findings
            if is_wanted(finding, options)
        )
        pools[sort] += chance.sample(found, min(options.most, len(found)))
        counts = Counter(findings=len(found), pages=report.pages)
        totals[sort] += counts
        print_rate(counts, repo)
    for sort in sorted(totals):
        print_rate(totals[sort], f"sort {sort}")
    print_rate(sum(totals.values(), Counter[str]()), "all")

    sample = []
    for sort, pool in sorted(pools.items()):
        share = options.count // len(pools)
        if len(pool) < share:
            print(f"sort {sort} gives only {len(pool)} of {share}", file=sys.stderr)
        sample += chance.sample(pool, min(share, len(pool)))
    print(*Row._fields, sep="\t")
    for row in sorted(sample):
        print(*(" ".join(str(cell).split()) for cell in row), sep="\t")


def score(options: argparse.Namespace) -> None:
    rows = harness.rows(options.judged)
    if not rows or any(row.get("is_right") not in ("true", "false") for row in rows):
        sys.exit(f"{options.judged} needs rows, each with `true` or `false` under is_right")
    for column in ("repo", "rule", "sort"):
        for value in sorted({row[column] for row in rows if row.get(column)}):
            print_share([row for row in rows if row.get(column) == value], f"{column} {value}")
    print_share(rows, f"in {len({row['repo'] for row in rows})} repositories")


def print_share(rows: list[dict[str, str]], where: str) -> None:
    right = sum(row["is_right"] == "true" for row in rows)
    print(f"{right:3} of {len(rows):<3} {right / len(rows):6.1%} right: {where}")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    commands = parser.add_subparsers(required=True)

    drawing = commands.add_parser("draw", help="print a sample to be judged")
    drawing.set_defaults(run=draw)
    harness.add_run_options(drawing)
    drawing.add_argument("index", type=Path, metavar="INDEX")
    drawing.add_argument("--seed", type=int, required=True)
    drawing.add_argument("--count", type=int, default=60)
    drawing.add_argument("--most", type=int, default=8, help="from one repository")
    which = drawing.add_mutually_exclusive_group()
    which.add_argument("--severity", choices=("error", "warning", "info"), default="error")
    which.add_argument("--drift", choices=("warning", "suspect"), help="only drift, of this grade")
    drawing.add_argument("--rules", default="", metavar="RULE,…", help="only these")

    scoring = commands.add_parser("score", help="print the share that is right")
    scoring.set_defaults(run=score)
    scoring.add_argument("judged", type=Path, metavar="JUDGED")

    options = parser.parse_args()
    options.run(options)


if __name__ == "__main__":
    main()
