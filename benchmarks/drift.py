"""Scores the drift rules against labelled references.

LABELS is a tab-separated file with the columns repo, page, line, reference and is_drift. REPOS
gives each repository's `commit` and `folders`; without it, `repos.tsv` beside LABELS does, or else
the clone's HEAD and each page's top folder are taken.

A label counts as flagged when a drift finding stands on its line, itself or through `related`, and
names its reference. Warnings are scored alone, and then together with suspects.
"""

import argparse
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

import harness
from harness import Case, Finding, LintFailed, Mem, Outcome, Scratch

Label = dict[str, str]
GRADES = {"as warnings": [Outcome.WARNING], "with suspects": [Outcome.WARNING, Outcome.SUSPECT]}
MISTAKES = {
    (True, Outcome.SUSPECT): "only a suspect",
    (True, Outcome.LINK): "missed",
    (True, Outcome.MISSED): "missed",
    (False, Outcome.WARNING): "false alarm",
    (False, Outcome.SUSPECT): "false suspect",
}


def judged(
    mem: Mem, scratch: Scratch, folders: list[str], labels: list[Label]
) -> Iterator[tuple[Label, Outcome]]:
    findings: dict[str, list[Finding]] = {}
    for label in labels:
        page = label["page"]
        holding = (folder for folder in folders if page.startswith(f"{folder}/"))
        folder = next(holding, page.partition("/")[0] if "/" in page else ".")
        if folder not in findings:
            findings[folder] = mem.lint(scratch.root, "--kb", folder).findings
        case = Case(
            repo=label["repo"],
            commit="HEAD",
            page=page,
            line=int(label["line"]),
            kind=label.get("kind", ""),
            stale=[label["reference"]],
            corrected="",
        )
        yield label, harness.outcome_of(case, findings[folder])


def print_scores(outcomes: Counter[tuple[bool, Outcome]]) -> None:
    drifts = sum(outcomes[True, outcome] for outcome in Outcome)
    for grade, flagging in GRADES.items():
        right = sum(outcomes[True, outcome] for outcome in flagging)
        flagged = right + sum(outcomes[False, outcome] for outcome in flagging)
        print(f"{grade:14} precision {right / max(flagged, 1):.1%} ({right} of {flagged} flagged)")
        print(f"{grade:14} recall    {right / max(drifts, 1):.1%} ({right} of {drifts} drifts)")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    harness.add_run_options(parser)
    parser.add_argument("labels", type=Path, metavar="LABELS")
    parser.add_argument("--repos", type=Path, metavar="REPOS")
    options = parser.parse_args()
    repos = options.repos or options.labels.with_name("repos.tsv")
    pinned = {}
    if options.repos or repos.exists():
        pinned = {row["repo"]: row for row in harness.rows(repos)}
    labels = defaultdict(list)
    for label in harness.rows(options.labels):
        labels[label["repo"]].append(label)

    mem = Mem(options.mem)
    outcomes: Counter[tuple[bool, Outcome]] = Counter()
    for repo in labels:
        row = pinned.get(repo, {})
        folders = row.get("folders", "").split(",")
        with harness.scratch_of(options.clones, repo, options.work) as scratch:
            scratch.check_out(row.get("commit") or scratch.tip())
            for label, outcome in judged(mem, scratch, folders, labels[repo]):
                verdict = label["is_drift"] == "true", outcome
                outcomes[verdict] += 1
                if verdict in MISTAKES:
                    place = label["page"], label["line"], label["reference"]
                    print(MISTAKES[verdict], repo, *place, label.get("category", ""))
    print_scores(outcomes)


if __name__ == "__main__":
    try:
        main()
    except LintFailed as failure:
        sys.exit(f"mem lint failed: {failure}")
