"""Whatever is done to a knowledge base, no withheld word and no secret comes out of it."""

import asyncio
import json
import os
import random
import re

from mcp_client import connected

WORD, NAME, HUMAN, PUBLIC = "zebraword", "quaggapath", "ibexword", "lantern"
LATE_WORD, LATE_NAME = "okapiword", "tapirpath"  # of a page that starts out public
TAIL = "a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"
SECRETS = [f"ghp_{TAIL}", f"ghp\\_{TAIL}", f"ghp&#95;{TAIL}", f"_ghp_{TAIL}_", "password=hunter2!x"]
FIELDS = "title description status tags topic assignee priority date updated verified id source"
FIELDS += " files aliases depends_on parent superseded_by defer_until workstream agent branch"
WAYS = {
    f"docs/{NAME}-stated.md": "---\nvisibility: private\n{}---\n",
    f"docs/{NAME}-unspaced.md": "---\nvisibility:private\n{}---\n",
    f"docs/{NAME}-pushed.md": "<!-- MIT -->\n---\nvisibility: private\n{}---\n",
    f"docs/{NAME}-toml.md": '+++\nvisibility = "private"\n+++\n',
    f"decisions/2026-01-02-{NAME}-switch.md": "---\nprivate: true\n{}---\n",
    f"troubleshooting/current/{NAME}-misspelt.md": "---\nvisiblity: private\n{}---\n",
    f"tasks/current/{NAME}-label.md": "---\n{}---\n**Visibility:** private\n\n",
    f"tasks/current/{NAME}-hr-case.md": "---\n{}---\n",
    f"{NAME}-vault/pay.md": "---\n{}---\n",
    f"logs/sessions/2026-01-02-{NAME}.md": "---\nvisibility: never-send\n{}---\n",
}
LINKS = [
    "[{word}]({path})",
    '[{word}]({path}#nowhere "{word}")',
    "[[{stem}|{word}]]",
    '<a href="{path}">{word}</a>',
    "<!-- [{word}]({path}) -->",
]
CODE = "def charge():\n    return 1\n"


class Trial:
    def __init__(self, project, seed):
        self.project, self.random = project, random.Random(seed)
        self.words = [WORD, TAIL[4:20], "hunter2"]
        self.names = [NAME]
        self.leaks, self.said = [], {}

    def check(self, source, text, typed=(), may_name=False, human=False):
        self.said[source.split()[0]] = self.said.get(source.split()[0], "") + text
        for each in typed:  # to repeat what was asked tells nothing
            if NAME in each or LATE_NAME in each:
                text = text.replace(each, "")
        canaries = [*self.words, *([] if may_name else self.names), *([] if human else [HUMAN])]
        for found in re.finditer(f"(?i)(?:{'|'.join(canaries)})", text):
            self.leaks.append(f"{source}: {text[max(found.start() - 90, 0) : found.end() + 30]!r}")
            break

    def run(self, *arguments, may_name=False):
        result = self.project.mem(*arguments)
        self.check(" ".join(arguments), result.out + result.err, arguments, may_name)

    def pages(self, pattern=""):
        paths = (path.relative_to(self.project.root) for path in self.project.root.rglob("*.md"))
        return sorted(
            path.as_posix()
            for path in paths
            if len(path.parts) > 2 and path.stem != "index" and re.search(pattern, path.as_posix())
        )

    def page(self, pattern=""):
        return self.random.choice(self.pages(pattern) or self.pages())

    def link(self, folder):
        path = self.page(NAME)
        stem, relative = path.removeprefix("MEM/")[:-3], os.path.relpath(path, folder)
        return self.random.choice(LINKS).format(word=f"{WORD} plan", path=relative, stem=stem)

    def plant(self):
        write, pick = self.project.write, self.random.choice
        config = f"\n```yaml\nmemory:\n  withhold: [{NAME}-vault/, '{NAME}-hr-*']\n```\n"
        write({"MEM/MEM.config.md": self.project.read("MEM/MEM.config.md") + config})
        body = (
            f"# {WORD} title\n\nThe {PUBLIC} {WORD} calls `charge()` in `src/pay.py`, yesterday.\n\n"
            f"## {WORD} heading\n\n[{WORD}]({WORD}.md), `src/{WORD}.py`, ![a]({NAME}.png)\n\n"
            f"TODO: {WORD}\n"
        )
        for path, head in WAYS.items():
            keys = self.random.sample(FIELDS.split(), 8)
            fields = {**dict.fromkeys(keys, WORD), "status": "Open", "assignee": WORD}
            text = "".join(f"{key}: {value}\n" for key, value in fields.items())
            write({f"MEM/{path}": head.format(text) + body})
            write({f"MEM/{os.path.dirname(path)}/{NAME}.png": b"\x89PNG"})
        shuffled = self.random.sample(FIELDS.split(), len(FIELDS.split()))
        for number in range(8):
            folder = f"MEM/{['docs', 'tasks/current', 'decisions', 'logs/sessions'][number % 4]}"
            secret = pick([*(f"'{each}'" for each in SECRETS), f'"ghp\\x5f{TAIL}"'])
            fields = {
                "status": "Open",
                "description": f"'{PUBLIC} {self.link(folder)}'",
                **dict.fromkeys(shuffled[number::8], secret),
            }
            head = "".join(f"{key}: {value}\n" for key, value in fields.items())
            title, more = self.random.sample([self.link(folder), pick(SECRETS), "plain"], 2)
            text = (
                f"---\n{head}---\n# {PUBLIC} {number} {title}\n\n"
                f"It uses `src/pay.py` and {more} too.\n\n## Keys {pick(SECRETS)}\n\n"
                f"- {self.link(folder)}\n- {pick(SECRETS)}\n\nTODO: {pick(SECRETS)}\n"
            )
            write({f"{folder}/open-{number}.md": text})
        write(
            {
                "src/pay.py": CODE,
                "MEM/docs/human.md": f"---\nvisibility: human-only\n---\n# {HUMAN}\n\n{PUBLIC}\n",
            }
        )
        for number in range(3):
            name, title = f"{LATE_NAME}-{number}.md", f"{LATE_WORD} {number}"
            write({f"MEM/docs/{name}": f"# {title}\n\nAll about the {title}.\n"})
            write(
                {f"MEM/docs/fan-{number}.md": f"# Fan\n\nIt follows [{title}]({name}) closely.\n"}
            )
        self.project.mem("index")
        self.project.commit(day="2026-01-02")
        self.project.commit({"src/pay.py": CODE.replace("charge", "bill")})

    def withhold_by_hand(self):
        stated, moved, ignored = (f"MEM/docs/{LATE_NAME}-{number}.md" for number in range(3))
        read = self.project.read
        self.project.write({stated: f"---\nvisibility: private\n---\n{read(stated)}"})
        self.project.write({f"MEM/{NAME}-vault/renamed.md": read(moved), moved: None})
        self.project.write({".gitignore": f"{ignored}\n"})
        self.project.git("rm", "-q", "--cached", ignored)
        self.words.append(LATE_WORD)
        self.names.append(LATE_NAME)

    def writes(self):
        hidden, task = self.page(NAME), self.page("tasks/.*open-")
        hidden_task, anyone = self.page(f"tasks/.*{NAME}"), self.page(f"{NAME}|open-")
        return [
            ["archive", self.page(NAME), "--reason", "Old"],
            ["close", hidden_task],
            ["close", task, "--reason", "Done"],
            ["mv", anyone, f"MEM/guides/{os.path.basename(anyone)}"],
            ["mv", f"MEM/{NAME}-vault", f"MEM/{NAME}-open"],
            ["supersede", *self.random.sample([hidden, self.page("open-")], 2)],
            ["verify", anyone],
            ["task", "claim", task],
            ["task", "claim", self.page("hr-case")],
            ["task", "dep", *self.random.sample([task, hidden_task], 2)],
            ["task", "comment", hidden_task, "Seen"],
            ["log", "Looked", "--ref", hidden],
            ["new", "doc", "Fresh", "--body", f"It follows {self.link('MEM/docs')} closely."],
            ["new", "task", "Later", "--depends-on", hidden_task],
            ["remember", f"The {PUBLIC} calls `charge()` in `src/pay.py`."],
            ["remember", "A thought about it.", "--propose"],
            ["session", "start", "Work", "--task", task],
            ["lint", "--fix", "--yes"],
            ["index"],
        ]

    def write_at_random(self, count):
        commands = self.writes()
        self.random.shuffle(commands)
        for command in commands[count : 2 * count]:
            self.run(*command, "--dry-run", may_name=True)
        for command in commands[:count]:
            self.run(*command, *self.random.choice([[], ["--json"]]), may_name=True)
            if self.random.random() < 0.3:
                self.project.commit(message=f"About {WORD}")

    def read_everything(self):
        for command in (
            ["search", PUBLIC, "--limit", "99"],
            ["search", "--file", "src/pay.py", "--limit", "99"],
            ["search", "--symbol", "charge"],
            ["context", PUBLIC, "--max-tokens", "20000"],
            ["show", self.page(NAME)],
            ["show", "docs/fan-0.md#nowhere"],
            ["prime"],
            ["review", "--limit", "99"],
            ["usage", "--limit", "99"],
            ["task", "list", "--closed"],
            ["task", "ready"],
            ["session", "list"],
        ):
            self.run(*command)
            self.run(*command, "--json")
        for page in ("MEM/MEM.index.md", "MEM/MEM.config.md", *self.pages("open-|fan|fresh|logs")):
            self.run("show", page)
        for command in (["lint"], ["lint", "--json"], ["status", "--json"], ["inbox", "list"]):
            self.run(*command, may_name=True)
        self.run(
            "lint",
            "--format",
            self.random.choice(["github", "sarif", "gitlab", "markdown"]),
            may_name=True,
        )

    def call_hooks(self):
        root = self.project.root
        edited = ["src/pay.py", self.page(NAME), *self.random.sample(self.pages("open-"), 3)]
        edits = [{"file_path": str(root / path)} for path in edited]
        blocks = [{"type": "tool_use", "name": "Edit", "input": edit} for edit in edits]
        transcript = root.parent / "transcript.jsonl"
        transcript.write_text(json.dumps({"role": "assistant", "content": blocks}) + "\n")
        given = {"session_id": "s", "cwd": str(root), "transcript_path": str(transcript)}
        events = [("post-edit", edit) for edit in edits]
        for event, edit in [("session-start", {}), *events, ("pre-compact", {}), ("stop", {})]:
            result = self.project.mem("hook", event, stdin=json.dumps(given | {"tool_input": edit}))
            self.check(f"hook {event}", result.out + result.err)

    async def call_tools(self):
        hidden, task = self.page(NAME), self.page("tasks/.*open-")
        calls = [
            ("prime", {}),
            ("search", {"query": PUBLIC, "limit": 20}),
            ("context", {"query": PUBLIC}),
            ("tasks", {"ready_only": False}),
            ("lint", {}),
            ("review", {"limit": 30}),
            ("lint", {"page": hidden}),
            ("show", {"page": hidden}),
            ("log", {"text": "Looked", "refs": [task]}),
            ("task", {"action": "claim", "task": task}),
            ("page", {"action": "archive", "page": hidden, "reason": "Old"}),
            ("page", {"action": "close", "page": task}),
            ("page", {"action": "move", "page": "MEM/docs", "to": "MEM/manual"}),
            ("remember", {"text": f"The {PUBLIC} is lit.", "files": ["src/pay.py"]}),
        ]
        async with connected(self.project) as agent:
            for tool, arguments in calls:
                result = await agent.client.call_tool(f"mem_{tool}", arguments)
                self.check(f"mcp {tool} {arguments}", result.content[0].text, [hidden])

    def build_site(self):
        site = self.project.root.parent / "site"
        self.run("site", "build", "--out", str(site))
        for path in site.rglob("*"):
            name = path.relative_to(site).as_posix()
            if path.is_file() and not name.startswith(("assets/javascripts", "assets/stylesheets")):
                self.check(f"built {name}", name + path.read_text(errors="replace"), human=True)

    def generated_lines(self):
        paths = (path for path in self.project.root.rglob("*.md") if NAME not in path.name)
        indexes = (path for path in paths if re.search(r"index|^\d+-\d+-\d+\.md", path.name))
        # What was public when it was listed is in the index until somebody rebuilds that.
        lines = (line for path in indexes for line in path.read_text().splitlines())
        return "\n".join(line for line in lines if LATE_WORD not in line)


def test_nothing_withheld_comes_out(started):
    trial = Trial(started, seed=int(os.environ.get("CANARY_SEED", "0")))
    trial.plant()
    trial.withhold_by_hand()
    trial.write_at_random(6)
    trial.read_everything()
    trial.call_hooks()
    asyncio.run(trial.call_tools())
    trial.build_site()
    trial.check("generated", trial.generated_lines(), may_name=True)
    assert not trial.leaks, "\n".join(trial.leaks)
    outlets = ["search", "show", "context", "prime", "hook", "mcp", "built", "generated"]
    assert [outlet for outlet in outlets if PUBLIC not in trial.said[outlet]] == []
    assert HUMAN in trial.said["built"]
