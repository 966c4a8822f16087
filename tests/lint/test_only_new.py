"""`mem lint --only-new` reports what a change caused, and nothing that it found there."""

import sqlite3

import pytest

CODE = "def charge_card(order):\n    return order.total\n"
PROSE = "".join(f"Sentence {number} is here to make the page its own.\n\n" for number in range(9))
TOKEN = "ghp_" + "Zk3Qw9Lm2Xv7Bn4Tc8Rd1Hs6Jy5Pf0Ug9EaW"
SINCE = "--since", "main", "--only-new"


def index(*names):
    return {"MEM/MEM.index.md": "# Index\n\n" + "".join(f"- [{n}]({n}.md)\n" for n in names)}


def config(text):
    return {"MEM/MEM.config.md": f"# Settings\n\n```yaml\n{text}\n```\n"}


def branch(repo, files):
    """Commits the files to main, and starts a branch there."""
    repo.commit(files)
    repo.git("checkout", "-q", "-b", "topic")
    return repo


@pytest.fixture
def shop(repo):
    """On a branch, with an old dead link and old drift."""
    pages = {
        "MEM/old.md": f"# Old\n\n{PROSE}See [x](gone.md).\n\nRefunds are in `src/refund.py`.\n",
        "MEM/pay.md": "# Pay\n\nCall `charge_card()` first. See [the rates](rates.md#cards).\n",
        "MEM/rates.md": "# Rates\n\n## Cards\n\nTwo percent.\n",
    }
    code = {"src/pay.py": CODE, "src/refund.py": "REFUND_DAYS = 30\n", "docs/logo.svg": "<svg/>"}
    repo.commit(pages | code | index("old", "pay", "rates"))
    return branch(repo, {"src/refund.py": None})


def new(repo, *arguments):
    found = repo.findings(*(arguments or SINCE))
    return [f"{f['path']}:{f['line']} {f['severity']} {f['rule']}" for f in found]


CAUSES = {
    "a renamed function": (
        {"src/pay.py": CODE.replace("charge_card", "take_payment")},
        ["MEM/pay.md:3 error missing-symbol"],
    ),
    "a changed body": (
        {"src/pay.py": CODE.replace("total", "total * 2")},
        ["MEM/pay.md:3 info changed-code"],
    ),
    "a renamed heading": (
        {"MEM/rates.md": "# Rates\n\n## Plastic\n\nTwo percent.\n"},
        ["MEM/pay.md:3 error broken-anchor"],
    ),
    "a deleted page": (
        {"MEM/rates.md": None} | index("old", "pay"),
        ["MEM/pay.md:3 error broken-link"],
    ),
    "a dropped index line": (index("pay", "rates"), ["MEM/old.md:1 error orphan-page"]),
    "a line about code that was gone": (
        {"MEM/rates.md": "# Rates\n\n## Cards\n\nSee `src/refund.py`.\n"},
        ["MEM/rates.md:5 info missing-path"],
    ),
    "a new schema": (
        {"MEM/.mem/schemas/page.schema.json": '{"properties": {"title": {"minLength": 4}}}'},
        ["MEM/old.md:1 error schema", "MEM/pay.md:1 error schema"],
    ),
    "a graver severity": (
        config("lint:\n  rules:\n    missing-path: error"),
        ["MEM/old.md:23 error missing-path"],
    ),
    "nothing": ({"src/other.py": "LIMIT = 1\n"}, []),
}


@pytest.mark.parametrize(("files", "expected"), CAUSES.values(), ids=CAUSES)
def test_a_change_is_the_same_on_disk_staged_and_committed(shop, files, expected):
    shop.write(files)
    assert new(shop) == expected
    shop.git("add", "-A")
    assert new(shop, "--staged", "--only-new") == expected
    shop.commit()
    assert new(shop) == new(shop, *SINCE, "--repo") == new(shop, *SINCE, "--staged") == expected
    assert new(shop, *SINCE, "--no-cache") == expected
    assert new(shop, "--staged", "--only-new") == []


def test_old_findings_fail_nothing_and_old_drift_is_not_sought(shop):
    start = shop.git("rev-parse", "main")[:7]
    assert shop.mem("lint", "--since", "main").code == 1
    result = shop.mem("lint", *SINCE, "--strict")
    assert (result.code, result.out) == (
        0,
        f"Checked 4 pages for what is new since {start}: no findings."
        " Left out: at least 1 older finding.\n",
    )
    assert shop.mem("lint", *SINCE, "--json").json["summary"]["older"] == 1


@pytest.mark.parametrize(
    "edit",
    [
        lambda text: text.replace("# Old\n", "# Old\n\nA new opening.\n"),
        lambda text: "\ufeff" + text.replace("\n", "\r\n"),
        lambda text: text.replace("Refunds are in ", "Refunds\nare  in "),
        lambda text: text.replace("See [x]", "Look at [y]"),
    ],
    ids=["shifted", "saved on Windows", "wrapped anew", "a link reworded"],
)
def test_an_edit_around_old_findings_causes_none(shop, edit):
    shop.commit({"MEM/old.md": edit(shop.read("MEM/old.md"))})
    assert (len(shop.lint()), new(shop)) == (2, [])


def test_drift_on_a_rewritten_line_is_the_writers(shop):
    shop.commit({"MEM/old.md": shop.read("MEM/old.md").replace("Refunds are", "Returns are")})
    assert new(shop) == ["MEM/old.md:23 warning missing-path"]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("See [x](gone.md).", "MEM/old.md:3 error broken-link"),
        ("Refunds are in `src/refund.py`.", "MEM/old.md:3 warning missing-path"),
    ],
)
def test_a_second_instance_is_new(shop, line, expected):
    shop.commit({"MEM/old.md": shop.read("MEM/old.md").replace("# Old\n", f"# Old\n\n{line}\n")})
    assert new(shop) == [expected]


def test_a_new_secret_in_the_place_of_an_old_one_is_new(repo):
    branch(repo, {"MEM/a.md": f"# A\n\n{TOKEN}\n"} | index("a"))
    assert new(repo) == []
    repo.commit({"MEM/a.md": f"# A\n\n{TOKEN.replace('Zk3', 'Yj4')}\n"})
    assert new(repo) == ["MEM/a.md:3 error secret"]


@pytest.mark.parametrize("is_committed", [False, True])
@pytest.mark.parametrize("name", ["older.md", "deep/down/old.md"])
def test_a_moved_page_keeps_its_old_findings(shop, name, is_committed):
    shop.write_with("mv", "MEM/old.md", f"MEM/{name}")
    if is_committed:
        shop.commit()
    assert (len(shop.lint()), new(shop)) == (2, [])


def test_a_page_is_followed_through_a_move_and_then_a_rewrite(shop):
    shop.write_with("mv", "MEM/old.md", "MEM/older.md")
    shop.commit()
    shop.commit({"MEM/older.md": shop.read("MEM/older.md").replace(PROSE, "Short.\n\n")})
    assert (len(shop.lint()), new(shop)) == (2, [])


def test_a_bad_anchor_stays_old_when_its_target_moves(repo):
    branch(repo, {"MEM/a.md": "# A\n\n[b](b.md#none)\n", "MEM/b.md": "# B\n"} | index("a", "b"))
    repo.write_with("mv", "MEM/b.md", "MEM/c.md")
    assert (repo.lint(), new(repo)) == (["MEM/a.md:3:5 broken-anchor"], [])


@pytest.mark.parametrize(("home", "scope"), [("kb", []), ("kb", ["--repo"]), ("docs", [])])
def test_a_moved_knowledge_base_keeps_its_old_findings(shop, home, scope):
    for page in (shop.root / "MEM").iterdir():
        shop.write({f"{home}/{page.name}": page.read_bytes(), f"MEM/{page.name}": None})
    shop.commit()
    assert (len(shop.lint()), new(shop, *SINCE, *scope)) == (2, [])


def test_all_is_new_in_a_new_knowledge_base_and_in_a_first_commit(repo):
    files = {"MEM/a.md": "# A\n\n[x](gone.md)\n"} | index("a")
    repo.write(files).git("add", "-A")
    assert new(repo, "--staged", "--only-new") == ["MEM/a.md:3 error broken-link"]
    branch(repo, dict.fromkeys(files) | {"a.txt": "a"}).commit(files)
    assert new(repo) == ["MEM/a.md:3 error broken-link"]


def test_age_is_nobodys_doing(repo):
    branch(repo, index()).commit({"MEM/a.md": "# A\n\nText.\n"} | index("a"), day="2001-01-01")
    assert (repo.lint(), new(repo)) == (["MEM/a.md:1:1 stale-page"], [])


def test_what_landed_on_the_base_branch_is_not_the_changes(shop):
    shop.commit({"MEM/new.md": "# New\n"})
    shop.git("checkout", "-q", "main")
    shop.commit({"MEM/rates.md": "# Rates\n", "src/pay.py": "", "MEM/gone.md": "# Gone\n"})
    shop.git("checkout", "-q", "topic")
    expected = ["MEM/new.md:1 error orphan-page"]
    assert new(shop) == expected
    # GitHub checks out a pull request merged into its base.
    shop.git("checkout", "-q", "--detach", "main")
    shop.git("merge", "-q", "--no-ff", "topic")
    assert new(shop) == new(shop, "--since", "HEAD^1", "--only-new") == expected
    shop.git("checkout", "-q", "topic")
    shop.git("merge", "-q", "main")
    assert new(shop) == expected


def test_only_the_index_is_the_staged_change(shop):
    shop.write({"MEM/rates.md": "# Rates\n"}).git("add", "-A")
    shop.write({"MEM/rates.md": "# Rates\n\n## Cards\n\n[x](none.md)\n", "MEM/gone.md": "# G\n"})
    assert new(shop, "--staged", "--only-new") == ["MEM/pay.md:3 error broken-anchor"]


def test_a_dropped_excuse_is_a_cause(repo):
    page = "# A\n\n[x](out/a.txt)\n\n<!-- mem-ignore: broken-link -->\n[y](y.md)\n\n[z](z.md)\n"
    branch(repo, {"MEM/a.md": page, "MEM/.gitignore": "out/\n"} | index("a"))
    repo.commit({"MEM/a.md": page.replace("mem-ignore", "no"), "MEM/.gitignore": "tmp/\n"})
    assert new(repo) == ["MEM/a.md:3 error broken-link", "MEM/a.md:6 error broken-link"]


def test_a_knowledge_base_that_git_ignores_counts_as_unchanged(repo):
    page = "# A\n\n[x](gone.md)\n\n[y](../y.txt)\n"
    branch(repo, {".gitignore": "/MEM/\n", "y.txt": "y", "MEM/a.md": page} | index("a"))
    repo.commit({"y.txt": None})
    assert new(repo) == ["MEM/a.md:5 error broken-link"]


def test_a_symlink_is_followed_within_the_commit(repo):
    repo.write({"text.txt": "# A\n\n[x](gone.md)\n"} | index("a"))
    (repo.root / "MEM/a.md").symlink_to("../text.txt")
    branch(repo, {}).commit({"text.txt": "# A\n\n[x](gone.md)\n\n[y](lost.md)\n"})
    assert new(repo) == ["MEM/a.md:5 error broken-link"]


def test_paths_narrow_it(shop):
    shop.commit({"MEM/rates.md": "# Rates\n\n[x](none.md)\n"})
    assert new(shop, *SINCE, "MEM/old.md", "MEM/rates.md") == ["MEM/rates.md:3 error broken-link"]


def test_the_baseline_is_spent_on_the_old_instance(shop):
    shop.mem("lint", "--write-baseline")
    shop.commit({"MEM/old.md": shop.read("MEM/old.md").replace("# Old\n", "# O\n\n[a](gone.md)\n")})
    assert new(shop) == ["MEM/old.md:3 error broken-link"]
    shop.mem("lint", "--write-baseline")
    assert new(shop) == []


def test_a_fix_mends_only_what_is_new(repo):
    branch(repo, {"MEM/a.md": "# A\n\n[b](B.md)\n", "MEM/b.md": "# B\n"} | index("a", "b"))
    repo.commit({"MEM/b.md": "# B\n\n[a](A.md)\n"})
    advised = repo.mem("lint", *SINCE).out.split("`")[-2].split()
    assert repo.mem(*advised[1:]).code == 0
    assert repo.read("MEM/a.md") + repo.read("MEM/b.md") == "# A\n\n[b](B.md)\n# B\n\n[a](a.md)\n"


def test_an_item_that_a_fix_moves_keeps_its_old_findings(started):
    path = started.write_with("new", "task", "Ship it")
    branch(started, {path: started.read(path) + "\n[x](gone.md)\n"})
    started.commit(
        {path: started.read(path).replace("Not started", "Done").replace("Open", "Done")}
    )
    assert "closed-in-current" in " ".join(new(started))
    assert new(started, *SINCE, "--fix") == []
    assert [each.split()[1] for each in started.lint()] == ["broken-link"]


@pytest.mark.parametrize("form", ["text", "json", "github", "sarif", "gitlab", "markdown"])
def test_every_format_leaves_out_what_is_old_or_withheld(shop, form):
    page = "---\nvisibility: private\n---\n# Plan\n\n[x](acme-merger.md)\n"
    shop.commit({"MEM/plan.md": page} | index("old", "pay", "rates", "plan"))
    result = shop.mem("lint", *SINCE, "--format", form)
    shown = [word in result.out + result.err for word in ("MEM/plan.md", "acme", "MEM/old.md")]
    assert (result.code, shown) == (1, [True, False, False])


def test_a_submodule_is_compared_with_the_commit_that_it_was_at(repo, tmp_path):
    inner = type(repo)(tmp_path / "inner").init()
    inner.commit({"MEM.index.md": "# Index\n\n[x](gone.md)\n"})
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", inner.root, "kb")
    branch(repo, {"README.md": "# Shop\n"})
    assert new(repo, *SINCE, "--repo") == []
    type(repo)(repo.root / "kb").commit({"MEM.index.md": "# I\n\n[x](gone.md)\n\n[y](lost.md)\n"})
    repo.commit()
    assert new(repo, *SINCE, "--repo") == ["kb/MEM.index.md:5 error broken-link"]


def test_the_caches_keep_nothing_of_the_base(shop):
    def stored():
        files = (p for p in (shop.root / ".git/mem").glob("*.sqlite") if p.stem != "facts")
        queries = {"history": "head", "pages": "pages", "results": "results", "source": "files"}
        tables = ((p, queries[p.stem.partition("-")[0]]) for p in files)
        return {p: set(sqlite3.connect(p).execute(f"SELECT * FROM {name}")) for p, name in tables}

    shop.commit({"MEM/old.md": shop.read("MEM/old.md") + "\nMore.\n", "src/pay.py": CODE + "#\n"})
    shop.lint()
    before = stored()
    assert (new(shop), stored()) == ([], before)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--only-new"], "needs a change"),
        (["--only-new", "--since", ""], "needs a change"),
        ([*SINCE, "--write-baseline"], "a whole, plain run"),
        (["--only-new", "--since", "0" * 40], "name the default branch"),
        (["--only-new", "--since", "mian"], "git does not know mian"),
        (["--only-new", "--since=--all"], "git does not know --all"),
    ],
)
def test_no_change_to_judge_is_an_error(shop, arguments, words):
    result = shop.mem("lint", *arguments)
    assert (result.code, words in result.err) == (2, True)


def test_outside_git_there_is_no_change(folder):
    result = folder.write(index()).mem("lint", *SINCE)
    assert (result.code, "needs a git repository" in result.err) == (2, True)


def test_a_shallow_clone_must_hold_the_whole_change(shop, tmp_path):
    shop.commit({"src/pay.py": CODE.replace("charge_card", "take_payment")})
    shop.commit({"a.txt": "a"})
    shop.git("checkout", "-q", "-b", "merged", "main")
    shop.git("merge", "-q", "--no-ff", "topic")
    arguments = "--since", "HEAD^1", "--only-new"
    for depth in (1, 2, 3):
        result = shop.clone(tmp_path / str(depth), f"--depth={depth}").mem("lint", *arguments)
        assert (result.code, "git fetch --unshallow" in result.err) == (2, True)
    whole = shop.clone(tmp_path / "4", "--depth=4")
    assert new(whole, *arguments) == ["MEM/pay.md:3 error missing-symbol"]


@pytest.mark.parametrize("lacking", ["blob:none", "tree:0"])
def test_a_base_that_cannot_be_read_is_said_so(shop, tmp_path, lacking):
    shop.commit({"MEM/old.md": shop.read("MEM/old.md") + "\nMore.\n"})
    shop.git("config", "uploadpack.allowFilter", "true")
    clone = shop.clone(tmp_path / "partial", f"--filter={lacking}")
    result = clone.mem("lint", "--since", "origin/main", "--only-new")
    assert (result.code, "older findings may be listed too" in result.out) == (1, True)
    assert "--refetch" in result.out and "sparse" not in result.out


def test_pages_outside_a_sparse_checkout_are_compared_too(shop):
    shop.commit({"MEM/rates.md": "# Rates\n"})
    shop.git("sparse-checkout", "set", "src")
    assert new(shop) == ["MEM/pay.md:3 error broken-anchor"]


def test_a_change_may_mend_a_schema_that_stopped_lint(repo):
    schema = "MEM/.mem/schemas/page.schema.json"
    branch(repo, {schema: "{", "MEM/a.md": "# A\n"} | index("a"))
    repo.commit({schema: '{"required": ["status"]}'})
    result = repo.mem("lint", *SINCE)
    assert (result.code, "older findings may be listed too" in result.out) == (1, True)


SIGNATURE = "def charge_card(order, retry_limit=3):\n    return order.total\n"
REACHED = {
    "a value": (
        "`MAX_TRIES` is 3.",
        "MAX_TRIES = 3\n",
        "MAX_TRIES = 5\n",
        "changed-value",
    ),
    "a parameter": ("Call `charge_card(o, retry_limit=2)`.", SIGNATURE, CODE, "missing-parameter"),
    "a deprecation": (
        "Call `charge_card()`.",
        CODE,
        f"@deprecated('x')\n{CODE}",
        "changed-to-deprecated",
    ),
    "a file": ("See `src/pay.py`.", CODE, None, "missing-path"),
    "a folder": ("See `src/`.", CODE, None, "missing-path"),
    "a line": ("See `src/pay.py:1`.", CODE, "\n" * 40 + CODE, "changed-line"),
}


@pytest.mark.parametrize(("claim", "before", "after", "rule"), REACHED.values(), ids=REACHED)
def test_a_change_reaches_a_page_that_it_left_alone(repo, claim, before, after, rule):
    branch(repo, {"MEM/pay.md": f"# Pay\n\n{claim}\n", "src/pay.py": before} | index("pay"))
    repo.commit({"src/pay.py": after})
    assert rule in {finding["rule"] for finding in repo.findings(*SINCE)}
    assert new(repo) == new(repo, "--since", "main")


def test_a_page_that_is_no_longer_superseded_speaks_of_today_again(shop):
    successor = {"MEM/later.md": "---\nsupersedes: old.md\n---\n# Later\n"}
    shop.commit(successor | index("old", "pay", "rates", "later"))
    shop.commit({"MEM/later.md": "# Later\n"})
    assert "MEM/old.md:23 warning missing-path" in new(shop, "--since", "HEAD^", "--only-new")


def diffs_read(repo):
    """The edited or removed files whose diffs have been read."""
    history = sqlite3.connect(repo.root / ".git/mem/history.sqlite")
    edits = "SELECT path FROM changes WHERE status != 'A' AND NOT is_unpatched"
    return {path for (path,) in history.execute(edits)}


def test_a_change_that_no_claim_is_about_needs_no_old_diffs(shop):
    shop.commit({"src/pay.py": f"{CODE}\n\ndef refund():\n    pass\n"})
    assert new(shop) == []
    assert diffs_read(shop) == set()


def test_a_change_that_no_page_is_about_needs_no_history(shop):
    lines = "# Index\n\n- [Old](old.md): in my words\n- [Pay](pay.md)\n- [Rates](rates.md)\n"
    shop.commit({"MEM/MEM.index.md": lines, "MEM/old.md": "# Old\n\nIt was so once.\n"})
    shop.commit({"src/tax.py": "RATE = 7\n"})
    assert new(shop, "--since", "HEAD^", "--only-new") == []
    assert not (shop.root / ".git/mem/history.sqlite").exists()


def test_a_lost_command_needs_only_the_diffs_of_manifests(repo):
    page = {"MEM/build.md": "# Build\n\nRun `make bundle`.\n"} | index("build")
    repo.commit(page | {"Makefile": "bundle:\n\ttrue\n", "pay.py": CODE})
    branch(repo, {"pay.py": CODE.replace("total", "amount")})
    repo.commit({"Makefile": "pack:\n\ttrue\n"})
    assert new(repo) == ["MEM/build.md:3 error missing-command"]
    assert diffs_read(repo) == {"Makefile"}
