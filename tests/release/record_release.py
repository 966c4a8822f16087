"""Pins a release: keeps the files that it writes, and a record of its interface.

    PYTHONPATH=tests .venv/bin/python tests/release/record_release.py RELEASE_VENV/bin/mem

The release needs its `mcp` extra, and `faketime` must be installed, since not every command takes
`--today`. The result goes to `fixtures/VERSION/`, where the tests find it. Never record a published
release again to make a test pass: its users still have what it wrote.
"""

import json
import os
import shlex
import subprocess
import sys
import tempfile
from datetime import datetime, timedelta
from pathlib import Path

import release_files
from conftest import Project, Result
from release_files import CODE_BEFORE, CODE_VERIFIED, DAY, FIXTURES, FORMS, SOURCE
from release_interface import OBSERVERS

SETTINGS = """\
lint:
  rules: {orphan-page: error}
  stale_days: {page: 365}
memory:
  withhold: [docs/margins.md]
site:
  name: Book shop"""

BY_HAND = {
    "MEM/.mem/templates/reference.md": "# {{ title | text }}\n\nLooked up on {{ date }}.\n",
    "MEM/.mem/schemas/runbooks.schema.json": '{"properties": {"frontmatter": {"required": ["owner"]}}}\n',
    "MEM/runbooks/restart.md": "---\nowner: ops\n---\n# Restart\n\nStop the shop, then start it.\n",
    "MEM/architecture/cart.md": "# Cart\n\n`total_cents()` in `src/cart.py` adds up the lines.\n",
    "MEM/docs/margins.md": "# Margins\n\nThe markup is a third.\n",
    "MEM/docs/legacy.md": "# Legacy\n\nSee [the plan](lost.md) and `src/till.py`.\n",
    "MEM/extensions/EXT.md": "### ship\n\n- path: `extensions/ship/index.md`\n- status: active\n- version: 1.0\n",
    "MEM/extensions/ship/index.md": "# Ship\n\nHow to release the shop.\n",
    "export.jsonl": '{"id": "bk-1", "title": "Print labels", "status": "open", "priority": 3, "description": "For parcels.", "created_at": "2026-01-05T10:00:00Z"}\n',
}

WRITES = f"""
    install claude
    install pre-commit
    new adr "Use files" --section Context=Prototype. --section Decision=Files.
    new adr "Use Postgres" --section Context=Growth. --section Decision=Postgres. --tags database
    supersede {DAY}-use-files {DAY}-use-postgres
    new task "Choose a provider" --priority 1 --body "Compare the fees."
    new task "Add gift cards" --body "Sell them."
    new task "Redeem gift cards" --parent add-gift-cards --body "Take them."
    new task "Open the shop" --body "Go live."
    task dep add-gift-cards choose-a-provider
    task claim choose-a-provider --assignee builder
    task comment choose-a-provider "The sandbox is down."
    close open-the-shop --reason "It is open."
    new troubleshooting "Slow checkout" --section "Symptom=Checkout takes a minute."
    new architecture Queue --body "Mail waits in a queue."
    new doc "Fax orders" --body "Orders come by fax."
    new doc Shipping --body "Parcels leave daily."
    new convention Naming --body "Names are nouns."
    new reference Carriers
    new glossary Basket --body "Another word for cart."
    new changelog Opening --body "The shop opened."
    new draft Loyalty --body "Points for each book."
    archive docs/fax-orders.md --reason "Fax orders ended."
    mv docs/shipping.md architecture/
    log "Retries now back off." --type fix --ref src/cart.py
    log "Tell the carrier." --section Pending
    remember "Prices are floats." --kind convention --topic prices
    remember "Prices are whole cents." --kind convention --topic prices
    remember "Host in one region, to keep costs low." --kind decision --topic region
    remember "Deploys hang" --topic deploy-lock --error "lock timeout on orders" --fix "Stop the report job."
    remember "Covers come from a cache." --kind architecture --topic covers
    remember "The catalogue allows ten calls a second." --kind reference --topic catalogue
    remember "A book's number." --kind term --topic isbn
    remember "Stock is counted on Mondays." --topic stock
    remember "Hooks run before CRDs exist." --kind learning --topic helm
    remember "Rollbacks keep old secrets." --kind learning --topic helm
    remember "Charts pin their images." --kind learning --topic helm
    remember "Stock is counted on Fridays." --topic stock --propose
    session start "Set up mail"
    session close "Mail works."
    session start "Sell gift cards" --task add-gift-cards --workstream checkout
    session checkpoint "Cards can be bought." --next "Redeem them" --blocker "No provider" --files src/cart.py
    import beads export.jsonl
    index
"""


class Release(Project):
    """A project in which `mem` is an installed program, whose clock starts on `day`."""

    def __init__(self, root, program, day):
        super().__init__(root)
        self.program = program
        self.now = datetime.fromisoformat(f"{day} 09:00")

    @property
    def command(self):
        return ["faketime", str(self.now), self.program]

    def mem(self, *arguments, stdin=""):
        self.now += timedelta(minutes=1)
        done = subprocess.run(
            [*self.command, *arguments], cwd=self.root, input=stdin, capture_output=True, text=True
        )
        return Result(done.returncode, done.stdout, done.stderr)

    def run(self, line):
        result = self.mem(*shlex.split(line))
        assert result.code == 0, (line, result)


def write_everything(shop):
    first = {SOURCE: CODE_BEFORE, "src/till.py": "OPEN = True\n", "AGENTS.md": "Run the tests.\n"}
    shop.init().commit(first, day="2026-02-01")
    shop.run("init")
    release_files.configure(shop, SETTINGS)
    shop.write(BY_HAND)
    for form in FORMS:
        text = f"# Menu {form}\n\nA café crème costs 3 € in “{form}”.\n"
        shop.write({f"MEM/docs/{form}.md": release_files.encoded(form, text)})
        shop.run(f"verify docs/{form}.md")
    for line in WRITES.strip().splitlines():
        shop.run(line)

    # Deleted, so that only the page's counter knows which number comes next.
    learnings = "MEM/references/learnings-helm.md"
    lines = shop.read(learnings).splitlines(keepends=True)
    shop.write({learnings: "".join(line for line in lines if "Charts pin" not in line)})

    shop.commit(day="2026-03-01")
    shop.commit({SOURCE: CODE_VERIFIED, "src/till.py": None}, day=DAY)
    shop.run("verify architecture/cart.md")
    shop.run("lint --write-baseline")
    return shop.snapshot()


def fetch_instructions(shop):
    with release_files.serving("# MEM\n\nThe team's own instructions for agents.\n") as address:
        release_files.configure(shop, f"mem_update_url: {address}")
        shop.run("update")
    return {name: shop.read(name).encode() for name in ("MEM/MEM.md", "MEM/.mem/fetched")}


def isolate(home):
    for name in [name for name in os.environ if name.startswith(("GIT_", "MEM_", "PYTHON"))]:
        del os.environ[name]
    (home / "gitconfig").write_text("[user]\nname = Test\nemail = test@example.com\n")
    os.environ.update(
        GIT_CONFIG_GLOBAL=str(home / "gitconfig"),
        GIT_CONFIG_NOSYSTEM="1",
        XDG_CACHE_HOME=str(home / "cache"),
        XDG_DATA_HOME=str(home / "data"),
        TZ="UTC",
        NO_FAKE_STAT="1",
        FAKETIME_DONT_FAKE_MONOTONIC="1",
    )


def record(program, scratch):
    isolate(scratch)
    shop = Release(scratch / "shop", program, DAY)
    release = shop.mem("--version").out.split()[-1]
    folder = FIXTURES / release
    if folder.exists():
        sys.exit(f"{release} is pinned already, in {folder}")
    release_files.store(write_everything(shop), folder / "shop")
    release_files.store(fetch_instructions(shop), folder / "fetched")

    interface = {}
    for part, observe in OBSERVERS.items():
        # Later than the fixture, as it is whenever the tests run.
        project = Release(scratch / part / "shop", program, "2026-03-04")
        interface[part] = observe(release_files.restore(project, release), project.command)
    (folder / "interface.json").write_text(json.dumps(interface, indent=1) + "\n")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        record(os.path.abspath(sys.argv[1]), Path(scratch))
