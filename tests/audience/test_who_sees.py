"""Which pages are withheld, however that was said, and which are not."""

import json

import pytest

PRIVATE = "---\nvisibility: private\n---\n# Pay\n"
TOKEN = "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"
SLIPS = [
    "---\nvisibility: privat\n---\n# Pay\n",
    "---\nvisibility: [ai-eligible, team]\n---\n# Pay\n",
    "---\nvisibility: none\n---\n# Pay\n",
    "---\nvisibility: ai-eligible\nVisibility: private\n---\n# Pay\n",
    "---\nvisibility: private\nvisibility: ai-eligible\n---\n# Pay\n",
    "---\nvisibility:private\n---\n# Pay\n",
    "---\nvisibility private\n---\n# Pay\n",
    "---\nvisiblity: private\n---\n# Pay\n",
    "---\nvisability:\n  - team\n---\n# Pay\n",
    "---\nprivate: true\n---\n# Pay\n",
    "---\nvisibility: human-only\nis_private: yes\n---\n# Pay\n",
    "---\npublish: false\n---\n# Pay\n",
    "---\ntags: [hr, Private]\n---\n# Pay\n",
    "---\ntags: hr, confidential\n---\n# Pay\n",
    "---\naccess: internal\n---\n# Pay\n",
    "<!-- MIT -->\n---\nvisibility: team\n---\n# Pay\n",
    "<!-- MIT -->\n---\nvisibility: team\n---\n",
    "    ---\n    visibility: private\n    ---\n# Pay\n",
    "<<<<<<< HEAD\n# Pay\n=======\n---\nvisibility: private\n---\n# Pay\n>>>>>>> main\n",
    "+++\nprivate = true\n+++\n# Pay\n",
    '{"private": true}\n# Pay\n',
    "# Pay\n\nPrivate: yes\n",
    "# Pay\n\nVisibility: `private`\n",
    "# Pay\n\n**Status:** Open · **Visibility:** private to the whole team\n",
    "# Pay\n\n## Notes\n\n" + "Text.\n\n" * 40 + "**Visibility:** private\n",
    "# Pay\n\n## Visibility\n\nPrivate.\n",
    "# Pay\n\n| Status | Visibility |\n|---|---|\n| Open | private |\n",
]
TALK = [
    "---\nvisibility: public\npublish: false\ntags: [private]\n---\n",
    "---\npublish: true\npublished: false\n---\n",
    "---\nvisibility: ai-eligible\n---\n# Java\n\n**Visibility:** private\n",
    "---\nvisibility:\nprivate: false\nviability: high\nvisiblity: public\n---\n# Plan\n",
    "---\ntags:\n  - visibility\n  - private keys\ndescription: 'Set a, private: true in it'\n---\n",
    "```yaml\nvisibility: private\n```\n\nOr `{visibility: team}`.\n\n# Example\n",
    "# CSS\n\n- visibility: hidden\n\n<style>\n.a { visibility: hidden }\n</style>\n",
    "# Format\n\n`visibility: private`\n\n    visibility: private\n",
    "# Visibility: private fields\n\nVisibility: private members stay inside.\n",
    "# Java\n\n## charge()\n\n- Visibility: private\n\n## Modifier\n\nPrivate\n",
    "# Java\n\n## Visibility\n\nPrivate by default.\n",
    "# Java\n\n| Method | Visibility |\n|---|---|\n| a | private |\n| b | public |\n",
    "# Java\n\n| Modifier | Visibility |\n|---|---|\n| private | class |\n",
    "# Java\n\nName | Visibility\n\nOf | private\n",
    '# npm\n\nIt has { "private": true } in it.\n\n"private": true stops `npm publish`.\n',
    "# Vault\n\nSecret: on the vault\n\nNetwork: private\n\n## Outputs\n\nsensitive = true\n",
]


def served(project, *options):
    hits = project.mem("search", "lantern", "--limit", 99, "--json", *options).json["hits"]
    return sorted(hit["path"] for hit in hits)


def withholding(*patterns, more=""):
    return f"```yaml\nmemory:\n  withhold: {json.dumps(patterns)}\n{more}```\n"


@pytest.fixture
def shop(repo):
    return repo.write({"MEM/MEM.index.md": "# Index\n", "MEM/open.md": "# Open\n\nlantern\n"})


def test_slips_withhold_and_lint_says_so(shop):
    pages = {f"MEM/{number:02}.md": f"{text}\nlantern\n" for number, text in enumerate(SLIPS)}
    shop.write(pages | {"MEM/clear.md": f"{PRIVATE}\nPrivate: yes\n\nlantern\n"})
    assert served(shop) == ["MEM/open.md"]
    assert served(shop, "--all") == [*pages, "MEM/clear.md", "MEM/open.md"]
    told = shop.findings("--select", "unclear-visibility")
    assert [finding["path"] for finding in told] == list(pages)


def test_pages_that_talk_about_visibility_are_served(shop):
    pages = {f"MEM/{n:02}.md": f"{text}\n## More\n\nlantern\n" for n, text in enumerate(TALK)}
    assert served(shop.write(pages)) == [*pages, "MEM/open.md"]


def test_places_that_withhold(shop):
    names = ["a", "b", "c", "D", "e/f", "e/kept", "g/h", "drafts/inbox/i", ".hidden/j"]
    shop.write({f"MEM/{name}.md": "lantern\n" for name in [*names, TOKEN]})
    patterns = "a.md", "./b.md", "MEM/c.md", "d.md", "e/*", "!e/kept.md", "g\\h.md", "!./a.md"
    shop.write({"MEM/MEM.config.md": withholding(*patterns)})
    assert served(shop) == ["MEM/e/kept.md", "MEM/open.md"]


def test_an_exception_in_another_letter_case_lifts_nothing(shop):
    shop.write({"MEM/hr/pay.md": "lantern\n", "MEM/hr/Tax.md": "lantern\n"})
    shop.write({"MEM/MEM.config.md": withholding("hr/*", "!hr/Pay.md", "!hr/Tax.md")})
    assert served(shop) == ["MEM/hr/Tax.md", "MEM/open.md"]


def test_a_withheld_page_that_would_lose_something_itself_stays_withheld(shop):
    shop.write({"MEM/pay.md": f"{PRIVATE}\nlantern {TOKEN}\n"})
    assert served(shop) == ["MEM/open.md"]
    assert shop.mem("show", "pay", "--json").json["error"]["code"] == "no-such-page"


def test_a_page_that_is_a_symlink_to_a_folder_does_not_stop_the_rest(shop):
    shop.write({"MEM/pay.md": PRIVATE, "notes.md/a.txt": ""})
    (shop.root / "MEM/notes.md").symlink_to("../notes.md")
    assert served(shop) == ["MEM/open.md"]


def test_a_symlink_is_as_private_as_its_target(shop):
    targets = [
        "MEM/pay.md",
        "MEM/vault/a.md",
        "MEM/.old/a.md",
        "MEM/notes.txt",
        "ignored.md",
        "README.md",
    ]
    shop.write(dict.fromkeys(targets, "lantern\n") | {"MEM/pay.md": f"{PRIVATE}lantern\n"})
    shop.write({".gitignore": "ignored.md\n", "MEM/MEM.config.md": withholding("vault/")})
    for number, target in enumerate(targets):
        (shop.root / f"MEM/link-{number}.md").symlink_to(f"../{target}")
    assert served(shop) == ["MEM/link-5.md", "MEM/open.md"]


def test_another_root_does_not_lift_the_settings(shop):
    shop.write({"MEM/MEM.config.md": withholding("docs/pay.md", "*.txt")})
    shop.write(dict.fromkeys(["MEM/docs/pay.md", "MEM/docs/tax.md"], "lantern\n"))
    assert served(shop, "--kb", "MEM/docs") == ["MEM/docs/tax.md"]
    assert served(shop, "--kb", ".") == ["MEM/docs/tax.md", "MEM/open.md"]


def test_nothing_is_served_while_the_patterns_cannot_be_read(shop):
    config = withholding("pay.md", more="memory:\n  review: off\n")
    shop.write({"MEM/MEM.config.md": config, "MEM/pay.md": "lantern [a](zebra.md)\n"})
    assert shop.mem("search", "lantern", "--json").json["error"]["code"] == "bad-config"
    assert served(shop, "--all") == ["MEM/open.md", "MEM/pay.md"]
    found = shop.findings("--select", "bad-config,broken-link")
    assert [(each["rule"], "withheld page" in each["message"]) for each in found] == [
        ("bad-config", False),
        ("broken-link", True),
    ]


@pytest.mark.parametrize(
    "command",
    ["archive vault/pay.md --reason Old", "close hr-case", "mv MEM/vault MEM/guides", "lint --fix"],
)
def test_a_move_does_not_publish(shop, command):
    status = "Completed" if "--fix" in command else "Open"
    shop.write(
        {
            "MEM/MEM.config.md": withholding("/vault/", "tasks/current/hr-*"),
            "MEM/vault/pay.md": "# Pay\n\nlantern\n",
            "MEM/tasks/current/hr-case.md": f"---\nstatus: {status}\n---\n# Case\n\nlantern\n",
        }
    )
    before = served(shop, "--all")
    shop.mem(*command.split())
    assert served(shop, "--all") != before
    assert served(shop) == ["MEM/open.md"]
