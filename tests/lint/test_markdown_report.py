"""`mem lint --format markdown`, and text that stays text in it."""

import html
import re

import pyromark
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mem.lint.markdown_report import inert

EXTENSIONS = pyromark.Options
AS_ON_GITHUB = (
    EXTENSIONS.ENABLE_TABLES
    | EXTENSIONS.ENABLE_STRIKETHROUGH
    | EXTENSIONS.ENABLE_MATH
    | EXTENSIONS.ENABLE_FOOTNOTES
    | EXTENSIONS.ENABLE_TASKLISTS
)
PIECES = [
    *"`\\|*_~[]()<>!#$&@:-+=/. \n\ta1",
    *("@octo", "#12", "GH-3", "!4", "http://a.io", "www.a.io", ":tada:", "<b>", "&amp;", "``"),
]


def test_a_finding_comes_with_its_evidence_and_its_fix(repo):
    page = "# Pay\n\nSee `src/pay.py` and [x](@team/#1.md).\n\n[a][b]\n"
    start = repo.commit({"AGENTS.md": page, "src/pay.py": "RATE = 2\n"})
    moved = repo.commit({"src/pay.py": None, "src/bill.py": "RATE = 2\n"}, day="2030-01-02")
    result = repo.mem("lint", "--repo", "--since", start, "--format", "markdown")
    assert (result.code, result.err) == (1, "")
    assert result.out.splitlines() == [
        "## mem lint",
        "",
        "Checked 1 page: 2 errors, 1 warning. `mem lint --repo --fix` mends 1.",
        "",
        "### Errors",
        "",
        "- `AGENTS.md:3` **error** (missing-path): src/pay.py no longer exists",
        f"  - Evidence: renamed to src/bill.py in {moved} (2030-01-02)",
        "  - Fix: `mem lint --repo --fix` mends it",
        "- `AGENTS.md:3` **error** (broken-link): `@team/#1.md` does not exist",
        "  - Fix: correct the link or remove it",
        "",
        "### Warnings",
        "",
        "- `AGENTS.md:5` **warning** (undefined-reference): the label `b` is not defined",
        "  - Fix: add a line `[b]: target`",
    ]


@pytest.mark.parametrize("name", ["gone", "界" * 200])
def test_a_long_report_fits_a_comment_and_says_what_it_left_out(repo, name):
    links = "".join(f"[x]({name}{number}.md)\n" for number in range(400))
    repo.commit({"MEM/MEM.index.md": "[a][b]\n" + links})
    out = repo.mem("lint", "--format", "markdown").out
    assert len(out.encode()) < 32_000
    listed = out.count("**error**")
    assert listed > 20
    assert out.splitlines()[-1].startswith(f"Left out: {400 - listed} more errors")


@settings(max_examples=400)
@given(st.lists(st.sampled_from(PIECES), max_size=10).map("".join))
def test_any_text_stays_text(text):
    quoted = inert(text)
    for frame in ("{}", "Above\n{}", "- {}", "| a | b |\n|-|-|\n| {} | z |"):
        empty, rendered = (
            pyromark.html(frame.format(each), options=AS_ON_GITHUB) for each in ("?", quoted or "?")
        )
        before, after = empty.split("?")
        assert rendered.startswith(before) and rendered.endswith(after)
        inner = rendered[len(before) : -len(after)]
        outside_code = html.unescape(re.sub("<code>.*?</code>", " ", inner))
        assert "<" not in re.sub("</?code>", "", inner)
        assert not re.search(r"@|[#!]\d|GH-\d|://|www\.|:tada:", outside_code)
        shown = html.unescape(re.sub("</?code>", "", inner))
        assert re.sub(r"[\s`]", "", shown) == re.sub(r"[\s`]", "", text if quoted else "?")
