"""Page texts that pass every rule, for tests to vary."""

DECISION = """\
# Use Postgres

Status: Accepted

## Context

Orders must survive a crash.

## Decision

Postgres.

## Rationale

## Alternatives Considered

## Consequences

## Follow-up
"""

RUNBOOK = """\
# Queue stalls

Status: Open

## Symptom

Jobs wait for ever.

## Context

## Cause

## Solution

## Related files
"""


def kb(pages, config=None):
    """The files of a knowledge base in `MEM/` whose index lists every one of `pages`."""
    entries = "".join(f"- [Page](<{name}>)\n" for name in pages if name.lower().endswith(".md"))
    files = {"MEM.index.md": f"# Index\n\n{entries}", **pages}
    if config:
        files["MEM.config.md"] = f"# Settings\n\n```yaml\n{config}\n```\n"
    return {f"MEM/{name}": text for name, text in files.items()}
