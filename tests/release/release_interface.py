"""Observes from outside what a program can rely on. The recorder and the test both use this.

An observer takes a project that holds a release's files, and the command that starts `mem` as a
process. The command lines below are the record's keys: add to them, but do not reword them.
"""

import asyncio
import json
import os
import re
import shlex
import signal
import subprocess

from mcp import Client, StdioServerParameters
from release_files import CODE_BEFORE, DAY, SOURCE, configure

# "  --format [text|json]  How to print findings." or "  -h, --help  Show this message."
OPTION = re.compile(r"  (?P<names>-[\w-]+(?:(?:, | / )-[\w-]+)*)(?: (?P<value>\S+))?")
# "  claim    Take a task, or the first that is ready."
SUBCOMMAND = re.compile(r"^  (?P<name>[a-z][\w-]*)  +\S", re.MULTILINE)

# Run in this order, with --json. PROPOSAL stands for the oldest one in the inbox.
CALLS = f"""
    rules
    rules orphan-page
    status --today {DAY}
    review --today {DAY}
    lint --today {DAY}
    lint --diff --today {DAY}
    lint --fix --today {DAY}
    lint --write-baseline --dry-run
    search "lock timeout on orders"
    search --file src/cart.py
    search zeppelin
    show architecture/cart.md
    show [learnings-helm.md#2]
    context "total_cents of a cart"
    prime
    task list
    task ready
    session list
    inbox list
    inbox show PROPOSAL
    inbox reject PROPOSAL --dry-run
    inbox accept PROPOSAL
    usage
    init --no-agents
    install cursor
    import beads export.jsonl
    import beads mixed.jsonl
    update
    verify architecture/cart.md
    new task "Wrap gifts"
    remember "Hooks run before the CRDs exist here." --kind learning --topic helm
    remember "Prices are always whole cents." --kind convention --topic money
    remember "Tills close at six." --propose
    log "Gifts are wrapped."
    task claim wrap-gifts
    task comment wrap-gifts "Paper is ordered."
    task dep wrap-gifts choose-a-provider
    close wrap-gifts
    supersede {DAY}-use-postgres {DAY}-region
    archive architecture/queue.md --reason Gone.
    mv architecture/shipping.md docs/
    index
    session start "Redeem cards" --task add-gift-cards
    session checkpoint "Half done."
    session close
    site build
"""

FAILURES = """
    no-such-command
    lint --no-such-flag
    lint --select no-such-rule
    lint --since no-such-revision
    status --kb no-such-folder
    rules no-such-rule
    show no-such-page
    show docs/margins.md
    archive architecture/queue.md
    close architecture/queue.md
    mv architecture/queue.md architecture/cart.md
    new doc Other --topic prices
    remember Text --kind no-such-kind
    task claim choose-a-provider --assignee other
    task dep choose-a-provider add-gift-cards
    inbox accept 00000000
    import beads no-such-file.jsonl
    install no-such-target
"""

# Values that --help gives only in prose, so each is tried.
WORDS = {
    "new {} Trial --dry-run": "adr decision task troubleshooting trouble architecture doc note convention reference glossary term changelog draft",
    "remember Trial --kind {} --dry-run": "decision trouble convention architecture reference term learning note",
    "remember Trial --key shop/{}/trial --dry-run": "decision trouble pref security infra perf tool lesson",
    "install {} --dry-run": "claude cursor codex opencode vscode gemini pre-commit github gitlab github-pages",
    "import {} --help": "beads learnings kep devctx zharwing adr",
    "search cents --scope {}": "local group global all",
    "hook {}": "session-start post-edit pre-compact stop",
}

# Every key of the config, with values that it takes.
SETTINGS = {
    "kb_root": ["."],
    "kb_language": ["de"],
    "link_style": ["markdown", "wikilink"],
    "mem_update_url": ["http://127.0.0.1/MEM.md"],
    "mem_source": ["local", "remote"],
    "mem_remote_url": ["http://127.0.0.1/MEM.md"],
    "mem_remote_cache_path": ["cache.md"],
    "mem_remote_fail_policy": ["stop", "fallback_local", "fallback_cache"],
    "folders": [
        {"runbooks": "doc"},
        {"runbooks": "record"},
        {"runbooks": {"kind": "doc", "tense": "present"}},
    ],
    "lint.rules": [
        {
            "orphan-page": "error",
            "stale-page": "warning",
            "stale-item": "info",
            "stale-draft": "off",
        }
    ],
    "lint.ignore": [{"docs/": ["orphan-page"]}, {"docs/": "all"}],
    "lint.stale_days.page": [7],
    "lint.stale_days.item": [7],
    "lint.stale_days.draft": [7],
    "lint.stale_days.marker": [7],
    "lint.index_tokens": [9000],
    "lint.also": [["README.md"]],
    "site.name": ["Shop"],
    "site.source_url": ["https://example.com/{path}"],
    "site.mermaid": [True, False, "mermaid.js"],
    "site.mkdocs.site_url": ["https://example.com/"],
    "site.mkdocs.site_description": ["Books"],
    "site.mkdocs.site_author": ["Shop"],
    "site.mkdocs.copyright": ["Shop"],
    "site.mkdocs.theme.language": ["de"],
    "site.mkdocs.theme.logo": ["logo.png"],
    "site.mkdocs.theme.favicon": ["icon.png"],
    "site.mkdocs.theme.features": [["navigation.tabs"]],
    "site.mkdocs.theme.palette.primary": ["teal"],
    "site.mkdocs.theme.palette.accent": ["teal"],
    "memory.statuses.open": [["Waiting"]],
    "memory.statuses.closed": [["Shipped"]],
    "memory.withhold": [["drafts/"]],
    "memory.group": ["../group"],
    "memory.search_mode": ["keyword", "semantic", "hybrid"],
    "memory.model": ["models/small"],
    "memory.review": ["off", "risky", "all"],
}
SWITCHES = """
    ask_before_large_reorganization move_completed_tasks_to_done extensions_enabled
    move_completed_troubleshooting_to_done mem_remote_cache mem_auto_update memory.usage_log
    memory.stop_hook update_daily_log create_adr_for_decisions document_troubleshooting
    document_minor_changes auto_create_missing_kb_files auto_update_kb_after_code_changes
    prefer_small_incremental_updates require_source_references mark_uncertainty
"""
TEXTS = """
    project_id user_language primary_stack package_manager build_command test_command run_command
    default_branch
"""
SETTINGS |= {key: [True, False] for key in SWITCHES.split()}
SETTINGS |= {key: ["text"] for key in TEXTS.split()}

TYPES = {
    dict: "object",
    list: "array",
    str: "string",
    bool: "boolean",
    int: "integer",
    float: "number",
    type(None): "null",
}


def lost(recorded, observed, where=""):
    """What a program could rely on in `recorded`, and cannot in `observed`."""
    if isinstance(recorded, dict) and isinstance(observed, dict):
        for key, value in recorded.items():
            place = f"{where}/{key}"
            if key not in observed:
                yield f"{place} is gone"
            elif key == "required":  # the one list that may shrink but not grow
                yield from (f"{place} gained {name}" for name in observed[key] if name not in value)
            else:
                yield from lost(value, observed[key], place)
    elif isinstance(recorded, list) and isinstance(observed, list):
        yield from (f"{where} lost {item}" for item in recorded if item not in observed)
    elif recorded != observed:
        yield f"{where} was {recorded!r}, and is {observed!r}"


def commands(project, program, words=()):
    """Each command's arguments, flags and choices, from its help."""
    text = project.mem(*words, "--help").out
    usage = text.partition("\n\n")[0].partition("[OPTIONS]")[2].split()
    options, _, rest = text.partition("\nOptions:\n")[2].partition("\n\n")
    subcommands = [match["name"] for match in SUBCOMMAND.finditer(rest)]
    flags, arguments, required = {}, [], []
    for number, word in enumerate([] if subcommands else usage, 1):
        arguments.append(f"argument {number}")
        if word.endswith("..."):
            arguments.append(f"argument {number} repeats")
        if not word.startswith("["):
            required.append(f"argument {number}")
    for entry in re.split(r"\n(?=  -)", options):
        match = OPTION.match(entry)
        value = match["value"] or ""
        for name in re.split(", | / ", match["names"]):
            flags[name] = "value" if value else "switch"
            if value.startswith("["):
                flags[name] = value.strip("[]").split("|")
            if "required]" in entry:
                required.append(name)
    name = " ".join(["mem", *words])
    found = {name: {"arguments": arguments, "flags": flags, "required": required}}
    for subcommand in subcommands:
        found |= commands(project, program, (*words, subcommand))
    return found


def accepted_words(project, program):
    return {
        line: [word for word in words.split() if project.mem(*line.format(word).split()).code == 0]
        for line, words in WORDS.items()
    }


def typed_fields(value, path):
    """Lines such as `.findings[].line: integer`."""
    yield f"{path or '.'}: {TYPES[type(value)]}"
    if isinstance(value, dict):
        for key, item in value.items():
            yield from typed_fields(item, f"{path}.{key}")
    elif isinstance(value, list):
        for item in value:
            yield from typed_fields(item, f"{path}[]")


def shape(answer):
    found = {"fields": sorted(set(typed_fields(answer, "")))}
    if isinstance(answer, dict):
        found |= {key: answer[key] for key in ("version",) if key in answer}
        if "error" in answer:
            found["error"] = answer["error"].get("code")
    return found


def outcome(project, line):
    if "PROPOSAL" in line:
        proposals = project.mem("inbox", "list", "--json").json["proposals"]
        line = line.replace("PROPOSAL", proposals[0]["id"])
    result = project.mem(*shlex.split(line), "--json")
    return {"exit": result.code} | shape(result.json)


def json_output(project, program):
    # Trouble of several kinds, so that the answers' lists have items whose fields can be seen.
    trouble = {
        SOURCE: CODE_BEFORE.replace("sum", "max"),
        "MEM/docs/stray.md": "# Stray\n\nSee [nothing](nothing.md), and [learnings-helm.md#2].\n",
        "mixed.jsonl": 'not JSON\n{"id": "bk-2", "title": "Gone", "status": "tombstone"}\n',
    }
    project.commit(trouble, day="2026-03-04")
    lines = [line.strip() for line in CALLS.strip().splitlines()]
    found = {line: outcome(project, line) for line in lines}
    for name in ("json", "sarif", "gitlab"):
        result = project.mem("lint", "--format", name, "--select", "broken-link")
        found[f"lint --format {name}"] = {"exit": result.code} | shape(result.json)
    return found


def failures(project, program):
    return {line.strip(): outcome(project, line) for line in FAILURES.strip().splitlines()}


def served_site(project, program):
    command = [*program, "site", "serve", "--port", "0", "--json"]
    with subprocess.Popen(
        command, cwd=project.root, stdout=subprocess.PIPE, text=True, start_new_session=True
    ) as server:
        try:
            text = ""
            for line in server.stdout:
                text += line
                if text.count("{") == text.count("}"):
                    break
        finally:
            if hasattr(os, "killpg"):  # the recorder's `mem` is a child of `faketime`
                os.killpg(server.pid, signal.SIGTERM)
            else:
                server.terminate()
    return shape(json.loads(text))


def rules(project, program):
    project.write({"MEM/MEM.config.md": "# Settings\n"})
    return {rule["name"]: rule["severity"] for rule in project.mem("rules", "--json").json["rules"]}


def config(project, program):
    """The defaults, and for each key the values that take effect when stated."""
    project.write({"MEM/MEM.config.md": "# Settings\n"})
    defaults = project.mem("status", "--json").json["settings"]
    accepted = {key: [] for key in SETTINGS}
    for turn in range(max(map(len, SETTINGS.values()))):
        stated = {key: values[turn] for key, values in SETTINGS.items() if turn < len(values)}
        project.write({"MEM/MEM.config.md": "# Settings\n"})
        configure(project, json.dumps(nested(stated), indent=2))
        in_effect = project.mem("status", "--json").json["settings"]
        for key, value in stated.items():
            if in_effect.get(key) == value:
                accepted[key].append(value)
    # As text, because a default that is a list must not grow either.
    return {
        "defaults": {key: json.dumps(value) for key, value in defaults.items()},
        "accepted": accepted,
    }


def nested(settings):
    tree = {}
    for key, value in settings.items():
        *parents, name = key.split(".")
        branch = tree
        for parent in parents:
            branch = branch.setdefault(parent, {})
        branch[name] = value
    return tree


def allowed(schema, definitions):
    """What a JSON Schema lets through, such as `["array of string", "null"]`."""
    if "$ref" in schema:
        schema = definitions[schema["$ref"].rpartition("/")[2]]
    found = [each for option in schema.get("anyOf", []) for each in allowed(option, definitions)]
    if "enum" in schema:
        return found + [f"value {value}" for value in schema["enum"]]
    if "items" in schema:
        return found + [f"array of {each}" for each in allowed(schema["items"], definitions)]
    types = schema.get("type", [])
    return found + ([types] if isinstance(types, str) else types)


def mcp_tools(project, program):
    async def listed(*options):
        command, *arguments = [*program, "mcp", *options]
        server = StdioServerParameters(
            command=command, args=arguments, cwd=project.root, env=dict(os.environ)
        )
        async with Client(server) as client:
            return (await client.list_tools()).tools

    async def both():
        return await asyncio.gather(listed(), listed("--read-only"))

    tools, read_only = asyncio.run(both())
    found = {}
    for tool in tools:
        schema = tool.input_schema
        found[tool.name] = {
            "arguments": {
                name: allowed(argument, schema.get("$defs"))
                for name, argument in schema.get("properties", {}).items()
            },
            "required": schema.get("required", []),
            "offered when read-only": tool.name in [each.name for each in read_only],
        }
    return found


OBSERVERS = {
    "commands": commands,
    "words": accepted_words,
    "json": json_output,
    "failures": failures,
    "serve": served_site,
    "rules": rules,
    "config": config,
    "mcp": mcp_tools,
}
