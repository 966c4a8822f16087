"""Pages against the code: what is gone or changed, with git's evidence, and what is not drift."""

import pytest
from samples import kb

DRIFT = "--select=missing-path,missing-symbol,missing-command,changed-value,changed-code"

SOURCE = {
    "src/auth.py": 'import os\n\nTOKEN_TTL = 900\nURL = os.environ["SHOP_DB_URL"]\n',
    "src/billing.py": "def charge_card(order):\n    order.reserve()\n    return order.pay()\n",
    "src/fraud.py": 'def is_fraud(order):\n    """Big orders."""\n    return order.total > 500\n',
    "src/mail.py": "def send_receipt(order):\n    return order.email  # plain text\n",
    "src/export.py": "def export_orders():\n    return []\n",
    "src/x.py": "print('going')\n",
    "build/out.js": "var built;\n",
    "Makefile": "test:\n\tpytest\n",
}
PAGE = """
    # Shop

    - `charge_card()` takes the money.
    - Receipts are sent from `src/mail.py`, by `send_receipt`.
    - Orders leave through `src/export.py`.
    - `TOKEN_TTL` is 900 seconds.
    - The database is at `SHOP_DB_URL`.
    - `is_fraud` stops orders over 500.

    ```sh
    make test
    ```

    The bundle is `build/out.js`. The API speaks `application/json` on `10.0.0.0/24`.
    We removed `x.py`.
    """
CHANGES = {
    "src/auth.py": SOURCE["src/auth.py"].replace("900", "300").replace("SHOP_DB_URL", "SHOP_DSN"),
    "src/billing.py": SOURCE["src/billing.py"].replace("charge_card", "take_payment"),
    "src/fraud.py": SOURCE["src/fraud.py"].replace("500", "800"),
    "src/mail.py": None,
    "src/notify/mail.py": SOURCE["src/mail.py"] + "    # No HTML.\n",
    "src/export.py": None,
    "src/x.py": None,
    "build/out.js": None,
    ".gitignore": "build/\n",
    "Makefile": "check:\n\tpytest\n",
}


def report(project, *options):
    return [f"{f['line']} {f['rule']}: {f['message']}" for f in project.findings(DRIFT, *options)]


def seven(commit):
    return [
        f"3 missing-symbol: charge_card is no longer in the source; renamed to take_payment in {commit}",
        f"4 missing-path: src/mail.py no longer exists; renamed to src/notify/mail.py in {commit}",
        f"5 missing-path: src/export.py no longer exists; deleted in {commit}; correct the page, or say that it is gone",
        f"6 changed-value: TOKEN_TTL is 300 now, not 900; changed in {commit}; see src/auth.py:3",
        f"7 missing-symbol: SHOP_DB_URL is no longer in the source; renamed to SHOP_DSN in {commit}",
        f"8 changed-code: is_fraud has changed since this passage was edited on 2026-03-01; see src/fraud.py:1, last changed in {commit}; correct the passage or `mem verify` it",
        f"11 missing-command: the make target test no longer exists; renamed to check in {commit}",
    ]  # fmt: skip


@pytest.fixture
def shop(repo):
    log = "- Wrote `src/export.py` and `charge_card()`.\n"
    repo.commit(SOURCE | kb({"docs/shop.md": PAGE, "logs/2026-03-01.md": log}), day="2026-03-01")
    return repo


def test_seven_planted_drifts_and_no_decoy(shop, tmp_path):
    assert report(shop) == []
    shop.write(CHANGES)
    assert report(shop) == seven("the uncommitted change")
    expected = seven(f"{shop.commit(day='2026-03-02')} (2026-03-02)")
    assert report(shop) == report(shop, "--no-cache") == expected
    assert report(shop.clone(tmp_path / "fresh")) == expected


LANGUAGES = {
    "a.py": "RETRY_LIMIT = 3\n\n\nclass OrderBook:\n    async def load_all(self, n):\n        # note\n        return n > 10\n",
    "a.ts": "export const RETRY_LIMIT = 3;\n\nexport class OrderBook {\n  async load_all(n: number): Promise<boolean> {\n    // note\n    return n > 10;\n  }\n}\n",
    "a.js": "const RETRY_LIMIT = 3;\n\nclass OrderBook {\n}\n\nexport const load_all = async (n) => {\n  // note\n  return n > 10;\n};\n",
    "a.go": "const (\n\tRETRY_LIMIT = 3\n)\n\ntype OrderBook struct {\n\tn int\n}\n\nfunc (b *OrderBook) load_all(n int) bool {\n\t// note\n\treturn n > 10\n}\n",
    "a.rs": "pub const RETRY_LIMIT: u32 = 3;\n\npub struct OrderBook<'a> {\n    n: &'a u8,\n}\n\npub(crate) fn load_all(n: u32) -> bool {\n    // note\n    n > 10\n}\n",
    "A.java": "public final class OrderBook {\n    static final int RETRY_LIMIT = 3;\n\n    public List<Order> load_all(int n) throws IOException {\n        /* note */\n        return n > 10;\n    }\n}\n",
    "A.cs": "namespace Shop;\n\npublic sealed class OrderBook\n{\n    private const int RETRY_LIMIT = 3;\n\n    public async Task<bool> load_all(int n)\n    {\n        // note\n        return n > 10;\n    }\n}\n",
    "a.rb": "RETRY_LIMIT = 3\n\nclass OrderBook\n  def self.load_all(n)\n    # note\n    n > 10\n  end\nend\n",
}  # fmt: skip


@pytest.mark.parametrize("name", LANGUAGES)
@pytest.mark.parametrize(
    ("old", "new", "line", "words"),
    [
        ("load_all", "fetch_all", 1, "missing-symbol: load_all is no longer in the source; renamed to fetch_all"),
        ("OrderBook", "Ledger", 3, "missing-symbol: OrderBook is no longer in the source; renamed to Ledger"),
        ("RETRY_LIMIT", "MAX_TRIES", 5, "missing-symbol: RETRY_LIMIT is no longer in the source; renamed to MAX_TRIES"),
        ("= 3", "= 5", 5, "changed-value: RETRY_LIMIT is 5 now, not 3"),
        ("> 10", "> 20", 1, "changed-code: load_all has changed"),
        ("note", "another note", 0, ""),
        ("n > 10", "n  >  10", 0, ""),
    ],
)  # fmt: skip
def test_every_language(repo, name, old, new, line, words):
    page = "`load_all()` loads.\n\n`OrderBook` holds.\n\n| `RETRY_LIMIT` | 3 |\n|---|---|\n"
    repo.commit({name: LANGUAGES[name]} | kb({"a.md": page}))
    repo.commit({name: LANGUAGES[name].replace(old, new)})
    # A type's body holds its methods, and a method may name its type, so they change together.
    found = [f for f in report(repo) if not words or f[0] == str(line) or "changed-code" not in f]
    assert [text[: len(words) + 2] for text in found] == [f"{line} {words}"] * bool(words)


@pytest.mark.parametrize(
    ("text", "is_drift"),
    [
        ("Expired carts are removed by `purge_carts()`.", True),
        ("`purge_carts()` deletes old rows, and replaces them.", True),
        ("It was slow. Now `shop.jobs.purge_carts` runs nightly.", True),
        ("See `jobs/purge.py:12`.", True),
        ("See `purge.py`.", True),
        ("All of it is in `src/jobs/`.", True),
        ("```console\n$ python src/jobs/purge.py --all\n```", True),
        ("`purge_carts` was removed in March.", False),
        ("`sweep` replaces `other`, `purge_carts` and more.", False),
        ("The old `purge_carts()` is slower.", False),
        ("Do not use `purge_carts`.", False),
        ("~~`purge_carts`~~", False),
        ("`purge_carts` → `sweep`", False),
        ("These are gone:\n\n- `purge_carts`", False),
        ("- Removed:\n  - `purge_carts`", False),
        ("## History\n\n### March\n\n`purge_carts` is new.", False),
        ("- **2026-03-01**: `purge_carts` runs.", False),
        ("> Deprecated: see the new design.\n\n`purge_carts` runs nightly.", False),
        ("`purge_carts` 已删除。", False),
        ("```python\npurge_carts()\n```", True),
        ("`never_existed()` in `src/never.py`, and `json.loads`.", False),
    ],
)
def test_only_statements_about_today_count(repo, text, is_drift):
    code = "from json import (\n    loads,\n)\n\n\ndef purge_carts():\n    pass\n"
    repo.commit({"src/jobs/purge.py": code} | kb({"a.md": f"# A\n\n{text}\n"}))
    repo.commit({"src/jobs/purge.py": None})
    assert len(report(repo)) == is_drift


def test_renames_are_followed_to_the_end(repo):
    code = "def first_name(a):\n    total = a + 1\n    total *= 2\n    return total\n"
    repo.commit({"lib/a.py": code} | kb({"a.md": "`lib/a.py`, `lib/`, `first_name`\n"}))
    repo.commit({"lib/a.py": None, "pkg/a.py": code})
    repo.commit({"pkg/a.py": code.replace("first", "second")})
    repo.commit({"pkg/a.py": None, "core/a.py": code.replace("first", "third")})
    hints = [finding.split("; ")[1].split(" in ")[0] for finding in report(repo)]
    assert hints == ["renamed to core/a.py", "renamed to core", "renamed to third_name"]


def test_a_similar_name_is_no_evidence(repo):
    repo.commit({"a.py": "def load_user(a):\n    return 1\n"} | kb({"a.md": "`load_user`\n"}))
    repo.commit({"a.py": "def load_users(a):\n    yield from a  # not load_user\n"})
    [finding] = report(repo)
    assert "removed from a.py" in finding and "load_users" not in finding


@pytest.mark.parametrize("text", ["`src/a.py::total_due`", "`total_due()` in `a.py`"])
def test_a_symbol_that_left_the_file_named(repo, text):
    function, rest = "def total_due():\n    return 1\n", "A = 1\nB = 2\nC = 3\n"
    repo.commit({"src/a.py": rest + function} | kb({"a.md": f"{text}, and `total_due`.\n"}))
    repo.commit({"src/a.py": rest, "src/b.py": function})
    [finding] = report(repo)
    assert "total_due is no longer in src/a.py; moved to src/b.py" in finding


def test_listed_files_must_exist(repo):
    page = "---\nfiles: [src/a.py, src/typo.py, 'src/*.py', 'lib/*.py', out/x.js]\n---\n"
    repo.commit({"src/a.py": "", ".gitignore": "out/"} | kb({"a.md": page}))
    assert [f["subject"] for f in repo.findings()] == ["src/typo.py", "lib/*.py"]


def test_a_listed_pattern_may_hold_brackets_or_be_no_pattern(repo):
    page = r"""---
files: ['app/[item-id]/*.ts', 'app/[slug]/*.ts', 'src/[ab]*.py', 'lib/[z-a]*.py', 'lib/*\']
---"""
    code = {"app/[item-id]/page.ts": "", "app/[slug]/page.ts": "", "src/a.py": ""}
    repo.commit(code | kb({"a.md": page}))
    assert [f["subject"][:4] for f in repo.findings()] == ["lib/", "lib/"]
    assert len(repo.mem("search", "--file", "app/[item-id]/page.ts", "--json").json["hits"]) == 1
    repo.write({"MEM/MEM.config.md": "```yaml\nlint:\n  ignore:\n    '[z-a]': all\n```\n"})
    assert repo.mem("lint", "--json").json["error"]["code"] == "bad-config"


@pytest.mark.parametrize(
    ("name", "text", "command"),
    [
        ("package.json", '{\n  "scripts": {\n    "lint": "eslint ."\n  }\n}\n', "npm run lint"),
        ("web/package.json", '{\n  "scripts": {\n    "lint": "eslint ."\n  }\n}\n', "cd web && pnpm lint"),
        ("justfile", "lint *args:\n    ruff {{args}}\n", "just lint --fix"),
        ("Makefile", ".PHONY: lint\nlint: setup\n\truff\n", "CI=1 make -j4 setup lint"),
    ],
)  # fmt: skip
def test_commands(repo, name, text, command):
    repo.commit({name: text} | kb({"a.md": f"Run `{command}`, or `make other`.\n"}))
    repo.commit({name: text.replace("lint", "style").replace("esstyle", "eslint")})
    [finding] = report(repo)
    assert " lint no longer exists; renamed to style" in finding


@pytest.mark.parametrize(
    ("name", "code", "text", "is_drift"),
    [
        ("a.py", "TOKEN_TTL = {}", "Tokens last 900 seconds (`TOKEN_TTL`).", True),
        ("a.py", "TOKEN_TTL: int = {}  # seconds", "`TOKEN_TTL = 900`", True),
        ("a.py", 'ttl = int(os.getenv("TOKEN_TTL", "{}"))', "`TOKEN_TTL` (default: `900`)", True),
        ("a.rs", "const TOKEN_TTL: Duration = Duration::from_secs({});", "`TOKEN_TTL` is 900.", True),
        ("a.yml", "auth:\n  token_ttl: {}", "`token_ttl` defaults to 900.", True),
        ("a.py", "TOKEN_TTL = {}", "`TOKEN_TTL` is 15 minutes.", False),
        ("a.py", "TOKEN_TTL = {}", "`TOKEN_TTL` went from 900 to 300.", False),
        ("a.py", "TOKEN_TTL = {}", "`TOKEN_TTL` was 900.", False),
        ("a.py", "TOKEN_TTL = {}", "`TOKEN_TTL` is short. We have 900 users.", False),
    ],
)  # fmt: skip
def test_values(repo, name, code, text, is_drift):
    repo.commit({name: code.format(900) + "\n"} | kb({"a.md": text + "\n"}))
    repo.commit({name: code.format(300) + "\n"})
    assert len(repo.findings("--select=changed-value")) == is_drift


def severities(project, *options):
    return {
        f["subject"]: f["severity"] for f in project.findings("--select=missing-path", *options)
    }


def test_only_the_drift_that_a_change_causes_is_an_error(shop):
    shop.commit({"src/export.py": None})
    shop.git("switch", "-qc", "work")
    shop.git("rm", "-q", "src/mail.py")
    caused = {"src/mail.py": "error", "src/export.py": "warning"}
    assert severities(shop, "--staged") == caused
    shop.commit()
    assert set(severities(shop, "--staged").values()) == {"warning"}
    shop.git("switch", "-q", "main")
    shop.commit({"later.txt": ""})
    shop.git("switch", "-q", "work")
    assert severities(shop, "--since", "main") == caused
    assert shop.mem("lint", "--since=--output=x").err.startswith("error: git does not know")


def test_staged_ignores_what_is_only_on_disk(shop):
    shop.write(CHANGES)
    assert report(shop, "--staged") == []
    shop.git("add", "src/billing.py")
    assert [f["severity"] for f in shop.findings(DRIFT, "--staged")] == ["error"]


def test_the_agents_files_get_the_link_and_drift_rules(shop):
    shop.commit({"AGENTS.md": "See `src/x.py` and [this](gone.md), from last week.\n"})
    (shop.root / "CLAUDE.md").symlink_to("AGENTS.md")
    shop.commit({"src/x.py": None})
    assert shop.lint("AGENTS.md", "CLAUDE.md") == [
        "AGENTS.md:1:6 missing-path",
        "AGENTS.md:1:27 broken-link",
    ]


def test_a_new_commit_is_the_only_one_read(shop, monkeypatch):
    from mem.base.git import diffs

    shop.commit(CHANGES)
    report(shop)
    read = []
    for name in ("changes", "patches"):
        real = getattr(diffs, name)
        monkeypatch.setattr(diffs, name, lambda r, ids, real=real: read.extend(ids) or real(r, ids))
    blob = shop.git("rev-parse", "HEAD:src/fraud.py").strip()
    latest = shop.commit({"src/fraud.py": None})
    assert any("is_fraud is no longer" in finding for finding in report(shop))
    commit, edit = read
    assert (commit[:7], edit) == (latest, (blob, ""))


def test_missing_blobs_degrade_with_a_notice(shop):
    blob = shop.git("rev-parse", "HEAD:src/mail.py")
    shop.commit({"src/mail.py": None, "src/new.py": SOURCE["src/mail.py"] + "pass\n"})
    shop.commit({"src/billing.py": CHANGES["src/billing.py"]})
    (shop.root / ".git/objects" / blob[:2] / blob[2:]).unlink()
    result = shop.mem("lint", "--json", DRIFT).json
    assert [f["subject"] for f in result["findings"]] == ["charge_card()", "src/mail.py"]
    assert "missing-symbol" in result["summary"]["not_checked"]


def test_without_history_the_rules_say_so(folder):
    folder.write(SOURCE | kb({"a.md": PAGE}))
    for _ in ("no git", "no commit"):
        result = folder.mem("lint", "--json").json
        assert (result["findings"], "missing-path" in result["summary"]["not_checked"]) == (
            [],
            True,
        )
        folder.init()


def test_a_folder_that_became_a_submodule_is_not_judged(repo):
    repo.commit({"lib/a.py": "A = 1\n"} | kb({"a.md": "`lib/a.py` and [it](../lib/a.py)\n"}))
    repo.git("rm", "-rq", "lib")
    (repo.root / "lib").mkdir()
    repo.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},lib")
    repo.git("commit", "-qm", "Use a submodule")
    assert repo.lint() == []


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "utf-32", "cp1252"])
def test_source_is_read_however_it_was_saved(repo, encoding):
    def saved(seconds):
        return {"src/auth.py": f"TOKEN_TTL = {seconds}  # café\r\n".encode(encoding)}

    page = {"MEM/MEM.index.md": "# Auth\n\n`TOKEN_TTL` is 900 seconds.\n"}
    repo.commit(page | saved(900))
    repo.commit(saved(300))
    assert [each["rule"] for each in repo.findings("--select=changed-value")] == ["changed-value"]
