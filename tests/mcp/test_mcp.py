"""The server, over real standard input and output, with the SDK's client."""

import asyncio
import json
import re

from conftest import Project
from mcp_client import connected

from mem.markdown.parser import parse


def test_a_whole_day(started):
    started.commit({"src/pay.py": "def charge(order):\n    return order.total\n"})
    started.write_with("new", "task", "Retry charges")

    async def day():
        async with connected(started) as mem:
            assert "Ready, P2: Retry charges" in await mem("prime")
            assert (
                await mem("search", query="gateway timeout")
                == '[mem] searched "gateway timeout": 0 hits'
            )
            await mem("session", action="start", text="Retry charges", tasks=["retry-charges"])
            assert (await mem("task", action="claim")).startswith(
                "[mem] revised MEM/tasks/current/"
            )
            assert "already claimed" in await mem(
                "task", action="claim", task="retry-charges", fails=True
            )
            await mem("session", action="checkpoint", text="Found it", next_steps=["Add backoff"])
            saved = await mem(
                "remember",
                text="Charges hang in `src/pay.py`.",
                error="gateway timeout 504",
                fix="Retry.",
            )
            path = saved.split()[2]
            assert path in await mem("search", query="gateway timeout 502")
            assert "files-field" in await mem("search", file="src/pay.py")
            assert "def charge" in await mem("context", query="charges hang")
            started.write({path: started.read(path) + "\nEdited behind its back.\n"})
            assert "Edited behind its back." in await mem("show", page=path)
            assert "tasks/done/" in await mem("page", action="close", page="retry-charges")
            await mem("log", text="Charges are retried.", refs=[path])
            await mem("session", action="close", text="Done")
            assert (await mem("lint")).endswith(" pages: no findings.")
            assert await mem("tasks") == "[mem] 0 tasks"

    asyncio.run(day())
    used = started.mem("usage", "--json").json
    assert (used["events"]["search"], used["most_used"][0]["count"]) == (3, 4)
    assert used["unanswered"] == [{"query": "gateway timeout", "count": 1}]


def test_a_search_says_which_word_it_took_for_a_typo(started):
    started.write({"MEM/cluster.md": "# Cluster\n\nKubernetes runs it.\n"})

    async def ask():
        async with connected(started) as mem:
            return await mem("search", query="kuberentes")

    said = '[mem] searched "kuberentes": 1 hit, reading "kuberentes" as "kubernetes"'
    assert asyncio.run(ask()).splitlines()[0] == said


def test_the_tools_are_few_small_and_marked(started):
    async def listed(*options):
        async with connected(started, *options) as mem:
            return (await mem.client.list_tools()).tools

    tools = asyncio.run(listed())
    definitions = json.dumps([tool.model_dump(by_alias=True, exclude_none=True) for tool in tools])
    assert (len(tools), len(definitions) < 10_000) == (13, True)
    assert [tool.input_schema["additionalProperties"] for tool in tools] == [False] * 13
    hints = {t.name: (t.annotations.destructive_hint, t.annotations.idempotent_hint) for t in tools}
    assert {name: pair for name, pair in hints.items() if pair != (False, True)} == {
        "mem_remember": (True, True),
        "mem_log": (False, False),
        "mem_page": (True, False),
        "mem_task": (False, False),
        "mem_session": (False, False),
    }
    reading = [tool.name for tool in tools if tool.annotations.read_only_hint]
    assert [tool.name for tool in asyncio.run(listed("--read-only"))] == reading
    assert reading == [
        f"mem_{name}" for name in ("prime", "search", "show", "context", "tasks", "lint", "review")
    ]


def test_what_is_out_of_reach_and_another_worktree(started, tmp_path):
    hidden = "---\nvisibility: private\nstatus: open\n---\n# Zebra\n\n[x](gone.md)\n"
    config = "```yaml\nmemory:\n  review: all\n```\n"
    started.commit(
        {"MEM/tasks/current/hush.md": hidden, "README.md": "Outside", "MEM/big.md": "word " * 9000}
    )
    started.git("worktree", "add", "-q", str(tmp_path / "linked"))
    linked = Project(tmp_path / "linked")

    async def attempts():
        async with connected(started) as mem:
            for page in (
                "hush",
                "MEM/tasks/current/hush.md",
                "../README.md",
                "README.md",
                __file__,
            ):
                assert "there is no page" in await mem("show", page=page, fails=True)
            await mem("page", action="close", page="hush", fails=True)
            await mem("task", action="claim", fails=True)
            for text in (
                await mem("lint"),
                await mem("prime"),
                await mem("tasks", ready_only=False),
            ):
                assert "hush" not in text and "Zebra" not in text
            assert "more characters: ask for a section" in await mem("show", page="big")
            await mem("log", text="Here", worktree=str(tmp_path), fails=True)
            await mem("log", text="In my own worktree", worktree=str(linked.root / "MEM"))
            assert started.git("status", "--porcelain") == "" != linked.git("status", "--porcelain")
            started.write({"MEM/MEM.config.md": config})
            for _ in range(2):
                assert (await mem("remember", text="Okapis are shy.")).startswith("[mem] proposed")
            assert (await mem("search", query="okapis")).endswith("0 hits")

    asyncio.run(attempts())
    assert len(list((started.root / "MEM/drafts/inbox").iterdir())) == 1


def test_no_argument_is_dropped_in_silence(started):
    started.commit({"src/pay.py": "RATE = 1\n"})

    async def calls():
        async with connected(started) as mem:
            assert await mem("search", q="retry", fails=True) == (
                "mem_search has no argument `q`; it takes `query`, `file`, `symbol`, `kind`, "
                "`status`, `tags`, `scope`, `limit`, `worktree`"
            )
            for tool in (await mem.client.list_tools()).tools:
                name = tool.name.removeprefix("mem_")
                assert "no argument `body`" in await mem(name, body="B", fails=True)
            assert started.git("status", "--porcelain") == ""
            await mem("task", action="new", task="First")
            await mem("task", action="new", task="Second", on="first")
            assert "Second" not in await mem("tasks")
            assert (await mem("task", action="claim", text="Mine")).endswith(
                "\n`text` was not saved: this action does not take it"
            )
            await mem("session", action="start", text="Pay")
            closed = await mem("session", action="close", text="Paid", files=["src/pay.py"])
            assert "- Touched: src/pay.py" in started.read(closed.split()[-1])

    asyncio.run(calls())


def test_awkward_text_is_kept_by_every_tool(started):
    text = "<script> w1 needs\0 w2\n---\n# w3\n<!-- w4\n\n| w5 |\n|---|\n| w6 |\n\n```\nw7"
    calls = [
        ("remember", {"text": "It hangs.", "fix": text}),
        ("remember", {"text": f"{text} again", "kind": "learning"}),
        ("log", {"text": text}),
        ("task", {"action": "new", "task": "One", "text": text}),
        ("session", {"action": "start", "text": text}),
    ]

    async def write():
        async with connected(started) as mem:
            return [(await mem(tool, **arguments)).split()[2] for tool, arguments in calls]

    for path in asyncio.run(write()):
        blocks = parse(started.read(path)).blocks
        shown = " ".join(block.text for block in blocks if block.kind != "html")
        assert re.findall(r"w(\d)", shown) == list("1234567"), path
    assert started.mem("lint").code == 0
