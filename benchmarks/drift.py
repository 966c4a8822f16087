"""Scores the drift rules against labelled references.

CLONES holds one clone a repository, named `owner+name`, `owner/name` or `name`. LABELS is a
tab-separated file with the columns repo, page, line, reference and is_drift. REPOS gives each
repository's `folders`; without it, `repos.tsv` beside LABELS does, or else each page's top folder.

A label counts as flagged when a drift warning stands on its line and names its reference.
"""

import argparse
import csv
import json
import subprocess
import sys
from collections import Counter
from functools import cache
from pathlib import Path

RULES = "missing-path,missing-symbol,missing-command,changed-value"


def rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def clone_of(clones: Path, repo: str) -> Path:
    names = (repo.replace("/", "+"), repo, repo.rpartition("/")[2])
    return next((clones / name for name in names if (clones / name).is_dir()), None) or sys.exit(
        f"{clones} holds no clone of {repo}"
    )


@cache
def findings(clone: Path, folder: str) -> list[dict[str, str]]:
    command = [sys.executable, "-m", "mem", "lint", "--json", "--select", RULES, "--kb", folder]
    done = subprocess.run(command, cwd=clone, capture_output=True, encoding="utf-8")
    if done.returncode > 1:
        sys.exit(f"mem lint failed in {clone}: {done.stdout}{done.stderr}")
    return list(json.loads(done.stdout)["findings"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", type=Path, metavar="CLONES")
    parser.add_argument("labels", type=Path, metavar="LABELS")
    parser.add_argument("--repos", type=Path, metavar="REPOS")
    options = parser.parse_args()
    repos = options.repos or options.labels.with_name("repos.tsv")
    folders = (
        {row["repo"]: row["folders"].split(",") for row in rows(repos)} if repos.exists() else {}
    )

    outcomes: Counter[tuple[bool, bool]] = Counter()
    for label in rows(options.labels):
        repo, page = label["repo"], label["page"]
        holding = (folder for folder in folders.get(repo, ()) if page.startswith(f"{folder}/"))
        found = findings(clone_of(options.clones, repo), next(holding, page.partition("/")[0]))
        place = page, int(label["line"]), label["reference"]
        flagged = any((f["path"], f["line"], f["subject"]) == place for f in found)
        is_drift = label["is_drift"] == "true"
        outcomes[is_drift, flagged] += 1
        if flagged != is_drift:
            print("missed" if is_drift else "false alarm", repo, *place, label.get("category", ""))

    right, wrong, missed = outcomes[True, True], outcomes[False, True], outcomes[True, False]
    print(f"precision {right / max(right + wrong, 1):.1%} ({right} of {right + wrong} flagged)")
    print(f"recall    {right / max(right + missed, 1):.1%} ({right} of {right + missed} drifts)")


if __name__ == "__main__":
    main()
