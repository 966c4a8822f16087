"""One subject that a page mentions several times, and rules that follow an older one."""

import pytest
from samples import DECISION, kb

CODE = "def send_receipt(order):\n    return order.email\n"
PAGE = """\
# Mail

It is in `src/mail.py`.

Edit `src/mail.py` with care.

```sh
python src/mail.py
```
"""


@pytest.fixture
def moved(repo):
    repo.commit({"src/mail.py": CODE} | kb({"a.md": PAGE}))
    repo.commit({"src/mail.py": None, "src/post.py": CODE})
    return repo


@pytest.mark.parametrize("options", [[], ["--since=HEAD~"]])
def test_the_text_gives_the_other_lines(moved, options):
    first = moved.mem("lint", *options).out.splitlines()[0]
    assert first.endswith("[missing-path] src/mail.py no longer exists (also on lines 5, 8)")


def test_sarif_gives_the_other_lines(moved):
    [result] = moved.mem("lint", "--format=sarif").json["runs"][0]["results"]
    places = [each["physicalLocation"] for each in result["relatedLocations"]]
    assert [(p["artifactLocation"]["uri"], p["region"]["startLine"]) for p in places] == [
        ("MEM/a.md", 5),
        ("MEM/a.md", 8),
        ("src/post.py", 1),
    ]


def test_fix_mends_every_mention(moved):
    assert moved.mem("lint", "--fix").code == 0
    assert moved.read("MEM/a.md") == PAGE.replace("mail.py", "post.py")


def test_a_comment_silences_only_its_own_mention(moved):
    moved.write({"MEM/a.md": PAGE.replace("It is", "<!-- mem-ignore: missing-path -->\nIt is")})
    [finding] = moved.findings()
    assert (finding["line"], finding["related"][0]["line"]) == (6, 9)


def test_a_silenced_warning_does_not_hide_a_suspect(moved):
    page = "<!-- mem-ignore: missing-path -->\nIt is in `src/mail.py`.\n\nOpen `src/mail.py` now.\n"
    moved.write({"MEM/a.md": page})
    assert [(f["line"], f["suspect"]) for f in moved.findings()] == [(4, True)]


def test_a_baseline_with_a_line_for_each_mention_still_holds(moved):
    moved.write({"MEM/.mem/baseline.txt": "a.md\tmissing-path\tsrc/mail.py\n" * 3})
    assert moved.mem("lint").out == "Checked 2 pages: no findings (1 suppressed).\n"


def test_a_baseline_outlasts_the_first_mention(repo):
    repo.commit({"src/mail.py": CODE} | kb({"a.md": "`send_receipt()`\n\nUse `send_receipt`.\n"}))
    repo.commit({"src/mail.py": None})
    repo.mem("lint", "--write-baseline")
    repo.write({"MEM/a.md": "Use `send_receipt`.\n"})
    assert repo.mem("lint").out == "Checked 2 pages: no findings (1 suppressed).\n"


def test_a_suspect_never_fails_a_change(repo):
    pages = {"decisions/2026-03-01-a.md": DECISION.replace("Postgres.\n", "`send_receipt()`.\n")}
    repo.commit({"src/mail.py": CODE} | kb(pages, "lint:\n  rules:\n    missing-symbol: error"))
    repo.git("rm", "-q", "src/mail.py")

    def outcome(option):
        result = repo.mem("lint", "--json", "--strict", "--select=missing-symbol", option)
        return result.code, [(f["severity"], f["suspect"]) for f in result.json["findings"]]

    assert outcome("--staged") == (0, [("info", True)])
    repo.commit()
    assert outcome("--since=HEAD~") == (0, [("info", True)])


CALL = "Call `ship_parcel(parcel, express=True)`.\n"


@pytest.fixture
def shipping(repo):
    code = "def ship_parcel(parcel, {0}=False):\n    return parcel, {0}\n".format
    repo.commit({"src/ship.py": code("express")} | kb({"a.md": CALL}))
    repo.commit({"src/ship.py": code("fast")})
    return repo


def parameters(project, *options):
    return [f["severity"] for f in project.findings(*options) if f["rule"] == "missing-parameter"]


@pytest.mark.parametrize(
    ("settings", "severities"),
    [
        ("rules: {}", ["warning"]),
        ("rules: {missing-symbol: off}", []),
        ("rules: {missing-symbol: info}", ["info"]),
        ("rules: {missing-symbol: error}", ["warning"]),
        ("rules: {missing-symbol: off, missing-parameter: warning}", ["warning"]),
        ("rules: {missing-path: off}", ["warning"]),
        ("ignore: {a.md: [missing-symbol]}", []),
    ],
)
def test_a_newer_rule_follows_the_older_one_down(shipping, settings, severities):
    shipping.write({"MEM/MEM.config.md": f"```yaml\nlint:\n  {settings}\n```\n"})
    assert parameters(shipping) == severities


def test_options_comments_and_baselines_that_name_the_older_rule(shipping):
    [subject] = [f["subject"] for f in shipping.findings("--select=missing-parameter")]
    assert parameters(shipping, "--ignore=missing-symbol") == []
    assert parameters(shipping, "--ignore=missing-symbol", "--select=missing-parameter") != []
    shipping.write({"MEM/a.md": f"<!-- mem-ignore: missing-symbol -->\n{CALL}"})
    assert parameters(shipping) == []
    shipping.write(
        {"MEM/a.md": CALL, "MEM/.mem/baseline.txt": f"a.md\tmissing-symbol\t{subject}\n"}
    )
    assert parameters(shipping) == []
