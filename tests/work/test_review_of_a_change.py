"""`mem review --since`, and the review as Markdown."""

import pytest
from samples import kb

CART = """\
def apply_coupon(cart):
    return cart.total - {discount}


def ship_order(order):
    return {days}
"""
PAGES = {
    "cart.md": (
        "# Cart\n\n## Coupons\n\n`apply_coupon()` takes off 5.\n\n"
        "## Shipping\n\n`ship_order()` takes two days.\n"
    ),
    "limits.md": (
        "---\nfiles: [src/limits.py]\n---\n# Limits\n\nThey protect the shop.\n\n"
        "A basket holds 250 items.\n"
    ),
    "words.md": "# Words\n\nA coupon takes 5 off the total of a cart, and 250 is a number.\n",
    "tasks/current/faster.md": "---\nstatus: Open\n---\n# Ship faster\n\nSee `ship_order()`.\n",
    "tasks/done/ship.md": "---\nstatus: Completed\n---\n# Ship\n\nSee `ship_order()`.\n",
}


def cart(discount=5, days=2):
    return {"src/cart.py": CART.format(discount=discount, days=days)}


def limits(most=250, other=1):
    return {"src/limits.py": f"def check(n):\n    return n <= {most}\n\n\nOTHER = {other}\n"}


@pytest.fixture
def branch(repo):
    """The coupon changed before the branch began."""
    repo.commit(cart() | limits() | kb(PAGES))
    repo.commit(cart(discount=7))
    repo.git("switch", "-qc", "work")
    return repo


def review(project, *options):
    result = project.mem("review", "--json", *options)
    assert result.code == 0, result.out
    return {each["name"]: each["items"] for each in result.json["sections"] if each["items"]}


def places(items):
    return [f"{item['paths'][0]}:{item['passage']['line']}" for item in items]


def test_it_gives_the_passages_and_tasks_of_this_change_alone(branch):
    assert branch.mem("review", "--since=main").out == "This change bears on no page.\n"
    branch.commit(cart(discount=7, days=3))
    found = review(branch, "--since=main")
    assert found.pop("changed-code") == [
        {
            "paths": ["MEM/cart.md"],
            "reason": "ship_order changed",
            "diff": "@@ src/cart.py:6 ship_order\n def ship_order(order):\n-    return 2\n+    return 3",
            "suspect": None,
            "passage": {
                "line": 9,
                "end_line": 9,
                "quote": "`ship_order()` takes two days.",
                "verify": "mem verify 'MEM/cart.md#shipping'",
            },
        }
    ]
    assert [item["reason"] for item in found.pop("open-tasks")] == [
        "Ship faster: ship_order changed"
    ]
    assert found == {}
    assert sorted(places(review(branch)["changed-code"])) == ["MEM/cart.md:5", "MEM/cart.md:9"]


def test_what_the_change_itself_corrected_is_settled(branch):
    branch.commit(cart(discount=7, days=3))
    branch.commit({"MEM/cart.md": PAGES["cart.md"].replace("two", "three")})
    assert "changed-code" not in review(branch, "--since=main")
    branch.write(cart(discount=7, days=4))
    assert places(review(branch, "--since=main")["changed-code"]) == ["MEM/cart.md:9"]


def test_what_landed_on_the_base_meanwhile_is_not_this_changes(branch):
    branch.git("switch", "-q", "main")
    branch.commit(cart(discount=7, days=3))
    branch.git("switch", "-q", "work")
    branch.git("merge", "-q", "--no-ff", "main", "-m", "Merge")
    assert review(branch, "--since=main") == {}


def test_a_listed_file_ties_the_passage_that_its_hunk_bears_on(branch):
    branch.commit(limits(most=500))
    [item] = review(branch, "--since=main")["changed-code"]
    assert item["passage"]["quote"] == "A basket holds 250 items."
    assert item["diff"].endswith("-    return n <= 250\n+    return n <= 500")


def test_proved_drift_comes_with_its_fix_and_only_once(branch):
    renamed = cart(discount=7)["src/cart.py"].replace("apply_coupon", "use_coupon")
    branch.write({"src/cart.py": renamed})
    [[name, [item]]] = review(branch, "--since=main").items()
    assert (name, places([item])) == ("drift", ["MEM/cart.md:5"])
    assert item["reason"] == (
        "apply_coupon is no longer in the source; renamed to use_coupon in the uncommitted change;"
        " `mem lint --unsafe-fixes` writes use_coupon"
    )


def test_following_its_commands_empties_the_review_for_good(branch):
    branch.commit(cart(discount=7, days=3) | limits(most=500, other=2))
    for item in review(branch, "--limit=50")["changed-code"]:
        branch.write_with("verify", item["passage"]["verify"].split()[-1].strip("'"))
    assert "changed-code" not in review(branch)
    branch.commit()
    branch.commit({"src/cart.py": "# Shop\n" + cart(discount=7, days=3)["src/cart.py"]})
    branch.commit({"src/limits.py": "# Shop\n" + limits(most=500, other=2)["src/limits.py"]})
    assert "changed-code" not in review(branch)


def test_what_is_read_more_comes_first(repo):
    page = "# {}\n\n`ship_order()` takes two days.\n".format
    repo.commit(cart() | kb({"a.md": page("A"), "b.md": page("B")}))
    repo.commit(cart(days=3))
    assert places(review(repo)["changed-code"]) == ["MEM/a.md:3", "MEM/b.md:3"]
    repo.mem("show", "b")
    assert places(review(repo)["changed-code"]) == ["MEM/b.md:3", "MEM/a.md:3"]


def test_markdown_keeps_a_pages_words_inert(branch):
    branch.commit({"MEM/cart.md": "# Cart\n\n`ship_order()` is slow, @ops: <b>see</b> #12\n"})
    branch.commit(cart(discount=7, days='"```"'))
    text = branch.mem("review", "--since=HEAD~", "--format=markdown").out
    assert text.startswith("## mem review\n\n### Changed code\n")
    assert "  > `ship_order()` is slow, `@ops:` \\<b>see\\</b> `#12`\n" in text
    assert "  ````diff\n  @@ src/cart.py:6 ship_order\n" in text


def test_it_needs_a_revision_that_git_knows(branch):
    result = branch.mem("review", "--since=nowhere", "--json")
    assert (result.code, result.json["error"]["code"]) == (2, "bad-revision")


def test_a_new_memory_is_told_where_to_start(repo):
    repo.commit({"CONTRIBUTING.md": "# Contributing\n"}, day="2020-01-01")
    for number, subject in enumerate(["Fix a lost lock", "fix: stale lock", "Fix the lock again"]):
        repo.commit({"jobs/lock.py": f"N = {number}\n"}, message=subject, day="2020-01-02")
        repo.commit({"web/app.py": f"N = {number}\n"}, message="Fix a typo", day="2020-01-02")
    repo.mem("init")
    repo.commit()
    found = review(repo)
    assert [item["paths"] for item in found["undocumented"]] == [["jobs"], ["web"]]
    guide, fixes = found["first-pages"]
    assert (guide["paths"], fixes["paths"]) == (["CONTRIBUTING.md"], ["jobs/lock.py"])
    assert "fixed 3 times" in fixes["reason"] and "stale lock" in fixes["reason"]
    repo.write_with("remember", "Keep commits small.", "--kind=convention", "--topic=commits")
    repo.write_with("remember", "A lost lock", "--kind=trouble", "--error=timeout", "--fix=Wait.")
    assert "first-pages" not in review(repo)


@pytest.mark.parametrize(
    ("path", "line"), [("deploy/prod.env", "MAIL_LOGIN={}"), ("mail.yml", "smtp_pass: {}")]
)
def test_a_hunk_gives_no_value_that_may_be_a_secret(repo, path, line):
    page = f"---\nfiles: [{path}]\n---\n# Mail\n\nIt needs `MAIL_LOGIN` and `smtp_pass`.\n"
    repo.commit({path: line.format("zebra")} | kb({"mail.md": page}))
    repo.commit({path: line.format("okapi")})
    [item] = review(repo, "--since=HEAD~")["changed-code"]
    assert item["diff"].splitlines()[1:] == [sign + line.format("•") for sign in "-+"]
