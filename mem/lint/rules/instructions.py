"""Do agents' clients still load all that was written for them?"""

import re
from collections.abc import Iterator

from mem.base.patterns import regex
from mem.drift.evidence import Evidence
from mem.kb import instructions
from mem.kb.config import listed_matcher
from mem.kb.knowledge_base import KnowledgeBase
from mem.kb.page import Page
from mem.lint.finding import Finding, Severity, Tag, naming
from mem.lint.rule import rule
from mem.markdown.document import Snippet, Span

WINDSURF_CHARACTERS = 12_000

_WINDSURF_RULE = regex(r"(?:^|/)\.windsurf(?:rules$|/rules/)")
# `!vendor/**`, `*.@(js|ts)`, `{1..3}`: what these match depends on the client.
_UNCLEAR_GLOB = regex(r"^!|[?*+@!]\(|\.\.|\$")


@rule("unmatched-glob", Severity.WARNING, Tag.DRIFT, Tag.REPO)
def unmatched_glob(page: Page, kb: KnowledgeBase) -> Iterator[Finding]:
    """An agent's rule applies to a pattern that matches no file.

    The client then never loads it. Read are `globs` (Cursor, Windsurf), `paths` (Claude Code,
    Cline), `applyTo` (Copilot) and `fileMatchPattern` (Kiro). If history shows no file that ever
    matched, this is only an info.

    Bad: `globs: src/jobs/**`, after that folder became `src/workers/`.
    Good: `globs: src/workers/**`
    """
    if not (key := instructions.glob_key(page.path)):
        return
    for glob in instructions.globs(kb.pages.document(page.path), key):
        if not _UNCLEAR_GLOB.search(glob.text):
            yield from _unmatched(glob, instructions.project_of(page.path), kb)


def _unmatched(glob: Snippet, project: str, kb: KnowledgeBase) -> Iterator[Finding]:
    patterns = [p.removeprefix("./") for p in instructions.expanded(glob.text)]
    if project:  # clients differ on where a nested folder's patterns start
        patterns += [f"{project}/{pattern.lstrip('/')}" for pattern in patterns]
    if not patterns or any(pattern.startswith(kb.tree.opaque) for pattern in patterns):
        return
    matchers = [listed_matcher(pattern) for pattern in patterns]
    if any(any(map(matches, kb.tree.files)) for matches in matchers):
        return
    found = Finding(
        f"{glob.text} matches no file",
        hint="correct the pattern or remove it",
        span=Span(glob.start, glob.end),
        subject=glob.text,
        unless_ignored=re.sub(r"\*+", "x", patterns[-1]).lstrip("/"),
    )
    evidence = kb.once(Evidence)
    departed = evidence.history.departed() if evidence.history else []
    last = next((path for path in departed if any(matches(path) for matches in matchers)), "")
    gone = evidence.paths.fate(last) if last else None
    if not gone:
        yield found._replace(is_doubtful=True)
        return
    fate = f"renamed to {gone.successor}" if gone.successor else "deleted"
    yield found._replace(
        message=f"{glob.text} no longer matches any file",
        evidence=f"{gone.path} was {fate} in {gone.commit}",
        related=naming(gone.path, gone.successor),
        commit=gone.commit,
    )


@rule("truncated-instructions", Severity.WARNING, Tag.REPO)
def truncated_instructions(page: Page, kb: KnowledgeBase) -> Iterator[Finding]:
    """An agent's client stops reading before the end of this file.

    Codex reads 32 KiB of the `AGENTS.md` files from the root down, all together, unless
    `project_doc_max_bytes` in `.codex/config.toml` allows more. Windsurf reads 12,000 characters
    of a rule. The finding stands where the text is cut off.

    Bad: an `AGENTS.md` of 40 KiB.
    Good: the rules that always apply, and links to pages with the rest.
    """
    if kb.scope != "repo":
        return
    hint = "move detail to pages that this file links to"
    if _WINDSURF_RULE.search(page.path):
        if (size := len(kb.pages.text(page.path))) > WINDSURF_CHARACTERS:
            message = f"Windsurf reads only {WINDSURF_CHARACTERS:,} of its {size:,} characters"
            yield Finding(message, hint=hint, span=Span(WINDSURF_CHARACTERS, WINDSURF_CHARACTERS))
        return
    codex = kb.once(_codex)
    for chain in codex.chains.get(page.path, ()):
        limit, data = codex.limit, codex.read(page.path)
        room = limit - sum(len(codex.read(path)) for path in chain)
        if 0 <= room < len(data):  # with less room, the cut lies in a file above
            at = len(data[:room].decode(errors="ignore"))
            shared = f", with {', '.join(chain)} before it" if chain else ""
            yield Finding(
                f"Codex stops reading here, {len(data) - room:,} bytes before the end",
                evidence=f"it reads {limit:,} bytes in all{shared}",
                hint=hint,
                span=Span(at, at),
                related=naming(*chain),
            )
            return


def _codex(kb: KnowledgeBase) -> instructions.Codex:
    return instructions.Codex(kb.tree)
