import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import kb

NOISE = {
    f"docs/n{n}.md": f"# Note {n}\n\nThe worker handles job {n} on the host.\n" for n in range(5)
}


def paths(project, *arguments):
    result = project.mem("search", "--json", *arguments)
    assert result.code == 0, result.out
    return [hit["path"].removeprefix("MEM/") for hit in result.json["hits"]]


@pytest.mark.parametrize(
    ("text", "query"),
    [
        ("部署之前必须清理缓存目录", "缓存"),
        ("Settled in ADR-0042.", "ADR-0042"),
        ("Settled in ADR-0042.", '"ADR-0042"'),
        ("Call flush_write_buffer before exit.", "flush_write_buffer"),
        ("Call flushWriteBuffer before exit.", "write buffer"),
        ("Call flushWriteBuffer before exit.", "flushwritebuffer"),
        ("We use postgresql.", "PostgreSQL"),
        ("Patched @acme/queue in src/jobs/run.py.", "@acme/queue"),
        ("Patched @acme/queue in src/jobs/run.py.", "src/jobs/run.py"),
        ("Edit .npmrc first.", "npmrc"),
        ("The worker can't reconnect.", "can't reconnect"),
        ("Warning: drain the queue first\n\nThen restart.", "drain"),
        ("---\ntitle: Outage: queue stalled\n---\nRestart the consumer.", "consumer"),
        ("---\nqueries: ['EADDRINUSE']\n---\nStop it.", "eaddrinuse"),
        ("Needs 3.11.2 or later.", "3.11.2"),
        ("Le café est prêt.", "cafe pret"),
        ("Retries are logged.", "retrying logs"),
        ("Use Kubernetes.", "kuber"),
        ("Use Kubernetes.", "kuberentes"),
        ("Use Kubernetes.", "cubernetes"),
        ("Use Kubernetes.", "ubernetes"),
        ("Проверьте очередь.", "ачередь"),
        ("A deployment starts from a tag.", "how do we deploy"),
        ("这是我的猫。", "猫"),
        ("Все ещё идёт.", "еще"),
        ("The worker handles NEAR things.", 'worker AND NEAR( "handles * -x: ^'),
    ],
)
def test_the_page_is_found_first(repo, text, query):
    assert paths(repo.write(kb({"a.md": text, **NOISE})), "--", query)[0] == "a.md"


@pytest.mark.parametrize("name", ["C++", "C#", ".NET", "--force", "a.b.c", "max_size"])
def test_punctuation_tells_a_name_from_plain_words(repo, name):
    pages = {"name.md": f"# Build\n\nIt needs {name} now.", "c.md": "# C\n\nPlain C."}
    pages["words.md"] = "# Net force\n\nPlan a, b, c for the max size."
    assert paths(repo.write(kb(pages | NOISE)), "--", name)[0] == "name.md"


@pytest.mark.parametrize(
    ("language", "text", "query"),
    [
        ("ru", "Проверьте настройки очередей.", "очередями"),
        ("ru", "Ошибка: retries exhausted.", "retrying"),
        ("de-AT", "Die Häuser stehen leer.", "Haus"),
        ("Spanish", "Revisa las configuraciones.", "configurar"),
    ],
)
def test_word_forms_follow_the_language(repo, language, text, query):
    repo.write(kb({"a.md": text, **NOISE}, "kb_language: tlh"))  # one with no stemmer
    assert paths(repo, "workers", "--limit=1") == ["docs/n0.md"]
    repo.write(kb({}, f"kb_language: {language}"))
    assert paths(repo, query, "hello") == ["a.md"]


def test_the_answer_says_which_word_was_searched_for_instead(repo):
    repo.write(kb({"a.md": "Trust the Kubernetes cluster."}))
    said = repo.mem("search", "cubernetes", "clus").out.splitlines()[0]
    assert said == 'Reading "cubernetes" as "kubernetes", "clus" as "cluster".'
    assert "Reading" not in repo.mem("search", "kubernetes", "clusters").out
    assert repo.mem("search", "rust").out == "No page matches.\n"


def test_only_a_word_that_no_page_has_is_respelled(repo):
    repo.write(kb({"a.md": "Mind the clocks.", "b.md": "Mind the clicks."}))
    assert paths(repo, "clocks") == ["a.md"]
    repo.write({"MEM/a.md": None})
    assert (paths(repo, "clocks"), paths(repo, "mint"), paths(repo, "clo")) == (["b.md"], [], [])


def test_an_error_quoted_word_for_word_beats_a_page_about_its_words(repo):
    pages = {
        "help/index.md": f"# Help\n\n{'Read on. ' * 8}\n\n`lab start failed: runtime handoff failed`",
        "runtime.md": "# Runtime handoff\n\nThe lab may start, or have failed.",
    }
    repo.write(kb(pages | NOISE))
    assert paths(repo, "web-7 lab start failed: runtime handoff failed")[0] == "help/index.md"


def test_an_index_goes_by_its_folders_name(repo):
    pages = {"deployment/index.md": "Use nginx.", "a.md": "# A\n\nNginx is not for deployment."}
    assert paths(repo.write(kb(pages | NOISE)), "deploy")[0] == "deployment/index.md"


def test_the_message_of_a_long_traceback_decides(repo):
    frames = "".join(f'  File "/app/m{n}.py", line 3, in worker\n    job()\n' for n in range(60))
    pasted = f"Traceback (most recent call last):\n{frames}OSError: disk quota exceeded"
    assert paths(repo.write(kb({"a.md": "Disk quota exceeded.", **NOISE})), pasted)[0] == "a.md"


def test_a_hit_gives_the_section_line_and_warnings(repo):
    page = "# Pay\n\n> Unverified\n\n## Retry\n\nIntro.\nDeclined cards go to `src/bill.py`.\n"
    repo.commit(kb({"pay.md": page}) | {"src/bill.py": "A = 1\n"}, day="2020-01-01")
    commit = repo.commit({"src/bill.py": None}, day="2020-01-02")
    [hit] = repo.mem("search", "declined", "--json").json["hits"]
    assert (hit["title"], hit["section"], hit["line"]) == ("Pay", "Retry", 8)
    assert hit["snippet"] == "Declined cards go to `src/bill.py`."
    assert [warning.split(":")[0] for warning in hit["warnings"]] == [
        "stale-page",
        "missing-path (line 8)",
        "marked Unverified",
    ]
    assert hit["warnings"][1].endswith(f"deleted in {commit} (2020-01-02)")
    shown = repo.mem("show", "pay#retry", "--json").json
    assert (shown["text"], shown["line"], shown["warnings"]) == (
        page[page.index("##") :].strip(),
        5,
        hit["warnings"],
    )


def test_a_pasted_error_finds_its_runbook_despite_other_numbers(repo):
    pages = {
        "troubleshooting/db.md": "## Symptom\n\n```\n2026-01-02T10:00:01 could not connect to db-1:5432: refused (req 9f3a1c)\n```",
        "docs/ports.md": "Use cache-7:6543 since 2026-03-04T11:22:33, request 77bb2e.",
    }
    error = "2026-03-04T11:22:33 could not connect to cache-7:6543: refused (req 77bb2e)"
    assert paths(repo.write(kb(pages | NOISE)), error)[0] == "troubleshooting/db.md"


def test_filters_limit_and_retired_pages(repo):
    pages = {
        "decisions/1-old.md": "---\nstatus: superseded\nsuperseded_by: 2-new\n---\n# Queue\n\nQueue, queue.",
        "decisions/2-new.md": "---\nstatus: accepted\ntags: ops, db\n---\n# Jobs\n\nWe use a queue.",
        "tasks/current/t.md": "---\nstatus: WIP\nworkstream: infra\ntags: [ops]\n---\n# Queue work",
    }
    repo.write(kb(pages | NOISE))
    last = repo.mem("search", "queue", "--json").json["hits"][-1]
    assert (last["path"], last["warnings"]) == (
        "MEM/decisions/1-old.md",
        ["superseded by MEM/decisions/2-new.md"],
    )
    assert paths(repo, "queue", "--kind=adr", "--status=accepted") == ["decisions/2-new.md"]
    assert paths(repo, "queue", "--tag=OPS,db") == ["decisions/2-new.md"]
    assert (
        paths(repo, "--status=open") == paths(repo, "--workstream=infra") == ["tasks/current/t.md"]
    )
    assert repo.mem("search", "queue", "--limit=2", "--json").json["truncated"]
    assert "with the filters: nope" in repo.mem("search", "queue", "--kind=nope").out


def test_the_index_follows_edits_and_survives_damage(repo):
    repo.commit(kb({"a.md": "apples", "b.md": "pears"}), day="2020-01-01")
    assert paths(repo, "apples") == ["a.md"]
    repo.write({"MEM/a.md": None, "MEM/c.md": "apples too"})
    assert (paths(repo, "apples"), paths(repo)) == (["c.md"], ["c.md", "b.md"])
    for cache in (repo.root / ".git/mem").glob("search-*"):
        cache.write_bytes(cache.read_bytes()[:5000] + b"\xff" * 30000)
    assert paths(repo, "apples") == ["c.md"]


def test_a_checkout_whose_cache_cannot_be_written_works(repo):
    repo.write(kb({"a.md": "apples"}) | {".git/mem": "in the way"})
    assert paths(repo, "apples") == ["a.md"]


CODE = "def charge_card(order):\n    total = order.total\n    return pay(total)\n"


@pytest.fixture
def about(repo):
    pages = {
        "listed.md": "---\nfiles: [src/billing.py]\n---\n# Money\n\nSee charge_card for declined cards.",
        "named.md": "# Flow\n\n`src/billing.py` does it.",
        "symbol.md": "# Call\n\nUse `charge_card()`.",
        "loose.md": "# Loose\n\nAnother project has a billing.py and a charge card.",
    }
    repo.commit(kb(pages | NOISE) | {"src/billing.py": CODE})
    return repo


def test_file_and_symbol_follow_renames_and_say_why(about):
    def sources(*arguments):
        hits = about.mem("search", "--json", *arguments).json["hits"]
        return {hit["path"][4:-3]: "+".join(hit["link_sources"]) for hit in hits}

    both, mention = "files-field+content-mention", "content-mention"
    expected = {"listed": both, "named": mention, "symbol": mention, "loose": "inference"}
    assert sources("--file=src/billing.py") == expected
    assert sources("--symbol=charge_card") == {
        "listed": both,
        "symbol": mention,
        "loose": "inference",
    }
    about.commit({"src/billing.py": None, "lib/pay.py": CODE})
    assert sources("--file=lib/pay.py") == sources("--file=src/billing.py") == expected
    about.commit({"lib/pay.py": CODE.replace("charge_card", "take_payment")})
    assert sources("--symbol=lib/pay.py::take_payment") == {
        "listed": both,
        "symbol": mention,
        "loose": "inference",
    }


def test_context_holds_pinned_pages_sections_source_and_neighbours(about):
    pinned = "---\nvisibility: ai-pinned\n---\n# Always\n\nNever deploy on Friday."
    key = "ghp_" + "q7Zr2Lm9Xc4Vb8Nw3Kd6Hf1Js5Tg0PyUa2Ew"
    about.commit({"MEM/always.md": pinned, "src/billing.py": f'{CODE}KEY = "{key}"\n'})
    about.write(
        {
            "src/local.py": "MINE = 1",
            "MEM/listed.md": about.read("MEM/listed.md") + " `src/local.py`",
        }
    )
    brief = about.mem("context", "declined", "--json").json
    assert brief["included"][:3] == ["MEM/always.md", "MEM/listed.md", "src/billing.py:1"]
    assert set(brief["included"][3:]) == {"MEM/named.md", "MEM/symbol.md"}
    assert (
        "return pay(total)" in brief["text"]
        and key not in brief["text"]
        and "MINE" not in brief["text"]
    )
    assert "Did not fit: " in about.mem("context", "declined", "--max-tokens=80").out


def test_prime_at_any_size(started):
    started.write_with("new", "task", "Add gift cards")
    started.write_with("new", "task", "Fix login")
    started.write_with("task", "claim", "fix-login", "--assignee=kim")
    started.write_with("log", "Ask about refunds", "--section=Pending")
    for _ in ("small", "large"):
        text = started.mem("prime").out
        for words in (
            "Ready, P2: Add gift cards",
            "Claimed by kim: Fix login",
            "- Ask about refunds",
            "Checked ",
        ):
            assert words in text
        assert len(text) <= 8000
        started.write(
            {f"MEM/f{n % 90}/{'long' * 20}{n}.md": f"# {'Title ' * 40}" for n in range(400)}
        )
        started.write({"MEM/MEM.project.md": "# P\n\n" + "Words and words.\n" * 2000})


HIDDEN = "zebrasalary"


@pytest.fixture
def private(repo):
    secret = f"# {HIDDEN} plan\n\nThe worker {HIDDEN} in `src/a.py`.\n"
    links = f"[{HIDDEN}](hr/b.md), [[a|{HIDDEN}]], <a href='a.md'>{HIDDEN}</a> [{HIDDEN}][r]\n\n[r]: a.md\n"
    pages = {
        "a.md": f"---\nvisibility: privte\n---\n{secret}",
        "hr/b.md": secret,
        "tasks/current/c.md": f"---\nvisibility: human-only\nstatus: open\ntags: [a, b\n---\n{secret}",
        "open.md": f"---\nvisibility: ai-pinned\nsuperseded_by: a\n---\n# Open\n\nThe worker reads {links}",
        "MEM.project.md": f"# Project\n\nSee {links}",
        "MEM.index.md": f"# Index\n\n- [{HIDDEN}](a.md): all on {HIDDEN}\n- [[open]]\n\n| [[b]] | {HIDDEN} |\n|---|---|\n| [[b]] | {HIDDEN} |\n".replace(
            f"| [[b]] | {HIDDEN} |", "| A | B |", 1
        ),
    }
    repo.commit(kb(pages | NOISE, "memory:\n  withhold: [hr/]") | {"src/a.py": "A = 1\n"})
    return repo


def test_withheld_pages_show_only_to_a_person_who_asks(private):
    assert paths(private, HIDDEN) == paths(private, "--file=src/a.py") == []
    with_links = {"a.md", "hr/b.md", "tasks/current/c.md", "open.md", "MEM.project.md"}
    assert set(paths(private, HIDDEN, "--all")) == with_links
    assert private.mem("show", "a").code == 2 and HIDDEN in private.mem("show", "a", "--all").out
    for command in (
        ["prime"],
        ["show", "open"],
        ["show", "MEM.index.md"],
        ["search"],
        ["task", "list"],
        ["review"],
    ):
        assert HIDDEN not in private.mem(*command).out
    private.write({"MEM/a.md": "# Now public"})
    assert "open.md" in paths(private, HIDDEN)
    private.write({"MEM/MEM.config.md": "```yaml\nmemory:\n  withold: [hr/]\n```"})
    assert private.mem("search", "worker").code == 2


QUERIES = st.lists(
    st.sampled_from(["worker", HIDDEN, "reads", '"', "*", "NOT", "缓", "a:b"]) | st.text(),
    max_size=5,
)


@settings(max_examples=60)
@given(words=QUERIES, budget=st.integers(50, 400))
def test_no_query_crashes_overruns_or_leaks(private, words, budget):
    query = " ".join(words).replace("\0", "") + " "
    found = private.mem("search", "--", query)
    brief = private.mem("context", f"--max-tokens={budget}", "--", query)
    assert (found.code, brief.code) == (0, 0)
    assert len(brief.out.encode()) <= budget * 4
    assert HIDDEN not in found.out + brief.out


def test_by_meaning_finds_what_no_word_matches(repo):
    from huggingface_hub import hf_hub_download

    try:
        hf_hub_download("Xenova/all-MiniLM-L6-v2", "tokenizer.json")
    except OSError:
        pytest.skip("the embedding model cannot be downloaded")
    repo.write(kb({"a.md": "# Refunds\n\nCustomers get their money back within a week.", **NOISE}))
    assert paths(repo, "reimburse buyer") == []
    assert paths(repo, "reimburse buyer", "--mode=semantic")[0] == "a.md"
    repo.write(kb({"b.md": "# Dogs\n\nPuppies bark."}, "memory:\n  search_mode: hybrid"))
    assert paths(repo, "canine noise")[0] == "b.md"


def test_without_the_extra_the_error_says_how_to_install_it(repo, monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    monkeypatch.delitem(sys.modules, "mem.recall.semantic", raising=False)
    monkeypatch.delattr("mem.recall.semantic", raising=False)
    result = repo.write(kb({"a.md": "A"})).mem("search", "a", "--mode=hybrid")
    assert (result.code, ".[semantic]" in result.err) == (2, True)


@pytest.mark.parametrize(
    ("text", "warnings"),
    [
        ("# Groups\n\n1. `set x` (deprecated)\n", []),
        ("# Groups (deprecated)\n", ["marked Deprecated"]),
        ("# Groups\n\n> Deprecated: use sets.\n", ["marked Deprecated"]),
    ],
)
def test_one_deprecated_thing_casts_no_doubt_on_its_page(repo, text, warnings):
    [hit] = repo.write(kb({"a.md": text})).mem("search", "groups", "--json").json["hits"]
    assert [each for each in hit["warnings"] if each.startswith("marked")] == warnings


def test_a_snippet_leaves_out_a_comment_below_its_line(repo):
    repo.write(kb({"a.md": "# Rules\n\nPrices are cents.\n<!-- mem:end -->\n"}))
    [hit] = repo.mem("search", "cents", "--json").json["hits"]
    assert hit["snippet"] == "Prices are cents."


def test_a_snippet_from_an_example_ends_before_its_fence(repo):
    repo.write(kb({"a.md": "# Run\n\n```sh\nshop --dry-run\n```\n"}))
    assert "put `--` before it" in repo.mem("search", "--dry-runs").err
    [hit] = repo.mem("search", "--json", "--", "--dry-run").json["hits"]
    assert hit["snippet"] == "shop --dry-run"
