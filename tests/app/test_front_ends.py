"""The CLI, the MCP server and the hooks agree, and none of them tells what is withheld."""

import asyncio

from mcp_client import connected

SECRET = "ghp_" + "Zq8rT2mK9xW4bN7cV1pL6sD3fH5jY0aE2uGi"
PRIVATE = "---\nvisibility: private\n---\n# Plan\n"

# A command line, the tool that does the same, and its arguments.
ACTIONS = [
    (
        ["remember", "Prices are cents.", "--kind=convention", "--topic=prices", "--files=./pay.py"],
        "remember",
        {"text": "Prices are cents.", "kind": "convention", "topic": "prices", "files": ["./pay.py"]},
    ),
    (
        ["remember", "--symptom=Charges hang.", "--error=timeout 504", "--fix=Retry."],
        "remember",
        {"text": "Charges hang.", "error": "timeout 504", "fix": "Retry."},
    ),
    (["new", "task", "Cards", "--body=Sell.", "--priority=1"], "task", {"action": "new", "task": "Cards", "text": "Sell.", "priority": 1}),
    (["new", "task", "Vendor"], "task", {"action": "new", "task": "Vendor"}),
    (["task", "dep", "cards", "vendor"], "task", {"action": "depend", "task": "cards", "on": "vendor"}),
    (["task", "claim"], "task", {"action": "claim"}),
    (["task", "comment", "vendor", "Asked."], "task", {"action": "comment", "task": "vendor", "text": "Asked."}),
    (["close", "vendor"], "page", {"action": "close", "page": "vendor"}),
    (["close", "vendor", "--reopen"], "page", {"action": "reopen", "page": "vendor"}),
    (["log", "Done.", "--ref=prices"], "log", {"text": "Done.", "refs": ["prices"]}),
    (["verify", "prices"], "page", {"action": "verify", "page": "prices"}),
    (["mv", "prices", "docs/"], "page", {"action": "move", "page": "prices", "to": "docs/"}),
    (["archive", "prices", "--reason=Gone."], "page", {"action": "archive", "page": "prices", "reason": "Gone."}),
]  # fmt: skip


def test_the_same_actions_give_the_same_results_and_files(started, tmp_path):
    started.commit({"pay.py": "def charge():\n    pass\n"})
    typed, called = started.clone(tmp_path / "typed"), started.clone(tmp_path / "called")

    def cli(*words):
        return typed.mem(*words, "--json").json

    async def compare():
        async with connected(called) as mem:
            for words, tool, arguments in ACTIONS:
                answer = (await mem(tool, **arguments)).splitlines()[0]
                assert answer == "[mem] {action} {path}".format(**cli(*words))
                assert called.snapshot() == typed.snapshot()
            (hit,) = cli("search", "timeout 504")["hits"]
            lines = (await mem("search", query="timeout 504")).splitlines()
            assert (lines[2].split()[0], lines[3]) == (
                f"{hit['path']}:{hit['line']}",
                hit["snippet"],
            )
            assert (await mem("show", page="cards")).endswith(cli("show", "cards")["text"])
            assert await mem("prime") == f"[mem] primed\n{cli('prime')['text']}"
            brief = cli("context", "hang", "--max-tokens=2980")["text"]
            assert (await mem("context", query="hang")).endswith(brief)
            summary = typed.mem("lint").out.splitlines()[-1]
            assert (await mem("lint")).splitlines()[0] == f"[mem] {summary}"
            refusal = await mem("session", action="close", fails=True)
            assert refusal.endswith("{message}; {hint}".format(**cli("session", "close")["error"]))

    asyncio.run(compare())


def test_no_answer_of_a_tool_names_a_withheld_page_or_holds_a_secret(started):
    started.commit({"MEM/docs/merger.md": PRIVATE, "MEM/docs/open.md": "# Open\n"})

    async def answers():
        async with connected(started) as mem:
            return [
                await mem("page", action="move", page="open", to="docs/merger.md", fails=True),
                await mem("show", page=SECRET, fails=True),
                await mem("search", query=SECRET),
            ]

    taken, missing, searched = asyncio.run(answers())
    assert ("a withheld page" in taken, "merger" in taken) == (True, False)
    assert SECRET not in missing + searched


def test_an_error_of_a_command_holds_no_secret(started):
    masked = f"there is no page {'•' * len(SECRET)}"
    assert started.mem("show", SECRET).err.splitlines()[0] == f"error: {masked}"
    assert started.mem("show", SECRET, "--json").json["error"]["message"] == masked


def test_a_page_keeps_its_name_though_it_ends_like_a_withheld_one(folder):
    folder.write({"plan.md": PRIVATE, "docs/plan.md": "# Open plan\n"})

    async def shown():
        async with connected(folder, "--kb", ".") as mem:
            return await mem("show", page="docs/plan.md")

    assert asyncio.run(shown()) == "[mem] read docs/plan.md\n\n# Open plan"
