"""Counts the lines that maintainers later fixed, and that `mem lint` finds just before the fix.

FIXES is a tab-separated file with the columns repo, parent_commit, page, line, stale_token,
corrected_token and kind. Each page is linted as it was at the parent commit.

A hit is a drift finding that stands on the line, itself or through `related`, and names the stale
token. Texts are compared as sets of words: names and version numbers, with their case and without
punctuation. The struck words are those of the stale token that the corrected token lacks. A finding
names the token if

- its subject and message hold all the struck words, or the whole token if none was struck; or
- its subject is a part of the token, and holds a struck word.

So for `Cart.total` corrected to `Cart.due`, a finding about `total` is a hit and one about `Cart`
is not. Whether the finding gives the right cause is not checked. A line that only a `broken-` rule
names is shown under "links only", and is no hit.

Repositories are split by a hash of their name into a tuning part and a held-out part. Only counts
are shown of the second.
"""

import argparse
import sys
from collections import defaultdict
from pathlib import Path

import harness
from harness import Case, Mem, Recall


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    harness.add_run_options(parser)
    parser.add_argument("fixes", type=Path, metavar="FIXES")
    harness.add_recall_options(parser)
    options = parser.parse_args()

    cases: dict[str, dict[str, list[Case]]] = defaultdict(lambda: defaultdict(list))
    for row in harness.rows(options.fixes):
        case = Case(
            repo=row["repo"],
            commit=row["parent_commit"],
            page=row["page"],
            line=int(row["line"]),
            kind=row["kind"],
            stale=[row["stale_token"]],
            corrected=row["corrected_token"],
        )
        if harness.is_chosen(case.repo, options):
            cases[case.repo][case.commit].append(case)

    recall = Recall(Mem(options.mem))
    for repo, by_commit in cases.items():
        with harness.scratch_of(options.clones, repo, options.work) as scratch:
            for commit, fixed in by_commit.items():
                scratch.check_out(commit)
                recall.judge(scratch, fixed)
    return recall.report(with_misses=options.misses)


if __name__ == "__main__":
    sys.exit(main())
