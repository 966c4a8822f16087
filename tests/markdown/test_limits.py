"""No file stops a run: past a limit it gets one clear finding, and the rest is still served."""

import json
import os
import signal
import subprocess
import sys
from functools import partial

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from samples import kb

from mem.base.errors import MemError
from mem.drift.reading.throughout import read_throughout
from mem.edit.fields import set_field
from mem.kb.distill import distill
from mem.kb.layout import locate
from mem.kb.page import Page
from mem.markdown.frontmatter import read_frontmatter
from mem.markdown.parser import parse

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX files and signals")

MANY = 50_000
BOMB = "".join(f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 30))


def sparse(path):
    with open(path, "wb") as file:
        file.truncate(100 * 2**20)


def text(content):
    return lambda path: path.write_text(content)


@pytest.mark.parametrize(
    ("make", "words"),
    [
        pytest.param(sparse, "100.0 MB are over the limit of 4 MB", id="100 MB"),
        pytest.param(text(">" * MANY + " x"), "nests deeper than the limit of 100", id="quotes"),
        pytest.param(text("[" * MANY + " x " + "]" * MANY), None, id="brackets"),
        pytest.param(text("a" * 2**20), None, id="one long line"),
        pytest.param(text("`a` " * MANY), "limit of 20,000 pieces of inline code", id="code"),
        pytest.param(text("# a\n" * MANY), "limit of 20,000 headings", id="headings"),
        pytest.param(text("[a](b) " * MANY), "limit of 25,000 links", id="links"),
        pytest.param(text("".join(f"[{n}]: a.md\n" for n in range(MANY))), "limit of 25,000 links", id="definitions"),
        pytest.param(text("<!--" * MANY), None, id="open comments"),
        pytest.param(text(f"---\na0: &a0 x\n{BOMB}---\n"), "limit of 20,000 values", id="alias bomb"),
        pytest.param(text(f"---\na: {'[' * MANY}{']' * MANY}\n---\n"), "limit of 40", id="deep YAML"),
        pytest.param(lambda path: path.write_bytes(bytes(range(256))), "binary", id="binary"),
        pytest.param(lambda path: path.symlink_to(path.name), "symbolic links", id="loop", marks=posix_only),
        pytest.param(lambda path: path.symlink_to(__file__), "leads outside", id="outside", marks=posix_only),
        pytest.param(lambda path: os.mkfifo(path), "not a regular file", id="FIFO", marks=posix_only),
    ],
)  # fmt: skip
def test_through_lint_search_and_site(repo, tmp_path, make, words):
    repo.write(kb({"odd.md": "", "fine.md": "# Apples\n"})).write({"MEM/odd.md": None})
    make(repo.root / "MEM/odd.md")
    findings = repo.findings()
    assert [(f["path"], words in f["message"]) for f in findings] == [("MEM/odd.md", True)] * bool(
        words
    )
    assert repo.mem("search", "apples " * MANY).out.startswith("MEM/fine.md:1")
    assert repo.mem("site", "build", "--out", tmp_path / "site").code == 0
    assert (tmp_path / "site/fine.html").exists()
    assert repo.mem("prime").code == repo.mem("log", "Still works").code == 0


def test_past_20_000_claims_a_page_keeps_those_that_are_marked_as_code():
    rows = "".join(f"- cartTotal{n}\n" for n in range(20_005))
    document = parse(f"# Names\n\n{rows}\nIt is `take_payment`.\n")
    page = distill(document, "docs/a.md", locate("docs/a.md", "", {}), {})
    claims = read_throughout(document, page)
    assert (len(claims), claims[-1].name) == (20_000, "take_payment")


def test_a_query_counts_up_to_its_200th_word(repo):
    repo.write(kb({"a.md": "# Apples\n"}))
    found = [repo.mem("search", "zzz " * n + "apples", "--json").json["hits"] for n in (199, 200)]
    assert list(map(len, found)) == [1, 0]


def test_an_import_goes_on_past_a_long_line_but_refuses_a_huge_file(started, tmp_path):
    export = tmp_path / "export.jsonl"
    rows = {"id": "a", "title": "x" * 2**21}, {"id": "b", "title": "Café"}
    export.write_text("\r".join(json.dumps(row, ensure_ascii=False) for row in rows), "cp1252")
    assert "over the limit of 2 MB" in started.mem("import", "beads", export, "--json").out
    assert [t["title"] for t in started.mem("task", "ready", "--json").json["tasks"]] == ["Café"]
    os.truncate(export, 257 * 2**20)
    result = started.mem("import", "beads", export)
    assert (result.code, "over the limit of 256 MB" in result.err) == (2, True)


@pytest.mark.parametrize(("padding", "hits"), [(1000, 1), (2**20, 0)])
def test_a_huge_source_file_defines_nothing(repo, padding, hits):
    code = "def charge_card():\n    pass\n" + "\n" * padding
    repo.commit({"src/a.py": code} | kb({"a.md": "---\nfiles: [src/a.py]\n---\n# Paying\n"}))
    assert len(repo.mem("search", "--symbol=charge_card", "--json").json["hits"]) == hits


@posix_only
def test_a_folder_that_links_to_itself_or_cannot_be_listed(repo, monkeypatch):
    repo.write(kb({"a.md": "A"}) | {"MEM/locked/b.md": "B"})
    (repo.root / "MEM/loop").symlink_to(".")
    real = os.scandir

    def denying(path):  # permissions do not stop root
        if str(path).endswith("locked/"):
            raise PermissionError(13, "Permission denied")
        return real(path)

    monkeypatch.setattr(os, "scandir", denying)
    [finding] = repo.findings()
    assert (finding["path"], finding["rule"]) == ("MEM/locked", "unreadable-page")
    assert repo.mem("search", "a").code == repo.mem("site", "build").code == 0


@posix_only
def test_a_name_that_is_not_utf_8(repo):
    repo.write(kb({}) | {os.fsdecode(b"MEM/caf\xe9.md"): "# Apples\n"})
    assert [f["rule"] for f in repo.findings()] == ["orphan-page"]
    assert len(repo.mem("search", "apples", "--json").json["hits"]) == 1
    assert repo.findings("--fix") == []
    assert repo.mem("site", "build").code == 0


def test_page_text_cannot_command_a_terminal_or_a_ci_runner(repo):
    page = "# T\x1b[2J\n\n::error::apples\n##[error]x \x9b\u202e [a](<\x1b]0;x\x07.md>)\n"
    repo.write(kb({"a.md": page, "::warning::b.md": "[x](gone.md)"}))
    commands = (
        ["lint"],
        ["lint", "--json"],
        ["show", "a"],
        ["search", "apples"],
        ["context", "apples"],
        ["prime"],
    )
    for command in commands:
        out = repo.mem(*command, cwd="MEM").out
        assert not any(mark in out for mark in ("\x1b", "\x07", "\x9b", "\u202e", "##[", "\n::")), (
            command
        )
        assert not out.startswith("::")


@posix_only
def test_a_closed_pipe_and_ctrl_c_end_quietly(repo):
    repo.write(kb({"a.md": "[x](gone.md)\n\n" * 5000}))

    def start(*arguments):
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        # A test run that was started in the background hands down an ignored SIGINT.
        heed = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
        command = [sys.executable, "-m", "mem", *arguments]
        return subprocess.Popen(command, cwd=repo.root, preexec_fn=heed, **pipes)

    for stop, code in (
        (lambda p: p.stdout.close(), 141),
        (lambda p: p.send_signal(signal.SIGINT), 130),
    ):
        with start("lint", "--verbose") as process:
            process.stdout.read(1)  # it is now writing more than the pipe holds
            stop(process)
            if code == 130:
                process.stdout.read()
            assert (process.stderr.read().strip(), process.wait()) == (b"", code)


@posix_only
@pytest.mark.parametrize(("redirection", "code"), [(">&- <&- 2>&-", 0), (">/dev/full", 2)])
def test_a_closed_or_full_output_gives_no_traceback(repo, redirection, code):
    if "full" in redirection and not os.path.exists("/dev/full"):
        pytest.skip("this system has no /dev/full")
    repo.write(kb({}))
    command = ["sh", "-c", f'"$0" -m mem lint {redirection}', sys.executable]
    done = subprocess.run(command, cwd=repo.root, capture_output=True, text=True)
    assert (done.returncode, "Traceback" in done.stderr) == (code, False)


PIECES = [
    *("---\n", "\n", "\r\n", "\r", " ", "\t", ": ", "- ", "> ", "# ", "## ", "|", "`", "```", "*", "\\", "'", '"'),
    *("[", "]", "(", ")", "[[", "]]", "![", "<", ">", "{", "}", "#", "&a ", "*a", ",", "%", "é", "İ", "缓", "\u2028"),
    *("status", "Status", "files", "superseded_by", "tags", "date", "done", "a.md", "../", "src/a.py", "A_B", "1"),
    *("<a href=", "<!-- mem-ignore", "-->", "TODO", "2026-02-30", "? ", "!!"),
]  # fmt: skip
PAGES = st.lists(st.sampled_from(PIECES), max_size=25).map("".join)


@settings(max_examples=400)
@given(head=PAGES, body=PAGES)
@example(head="b: [", body="")
def test_any_text_parses_with_positions_inside_it(head, body):
    source = f"---\n{head}\n---\n{body}"
    page = distill(parse(source), "docs/a.md", locate("docs/a.md", "", {}), {})
    assert repr(Page.load(page.dump())) == repr(page)
    for record in (page.status, *page.links, *read_throughout(parse(source), page)):
        assert 0 <= record.start <= record.end <= len(source)
    try:
        edited = set_field(source, "a.md", "topic", "x: y")
    except MemError:
        return
    assert (
        read_frontmatter(edited.replace("\r\n", "\n").replace("\r", "\n")).data["topic"] == "x: y"
    )
