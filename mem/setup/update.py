"""`mem update`: newer instructions for agents, from the installed package or from an address."""

import difflib
from pathlib import Path

from mem.base.encodings import decode
from mem.base.errors import MemError
from mem.base.files import read_bytes
from mem.base.secrets import find_secrets, mask
from mem.edit.instructions import fingerprint, objection, packaged
from mem.edit.text import splice
from mem.kb.knowledge_base import KnowledgeBase
from mem.kb.layout import INSTRUCTIONS, OWN_FOLDER
from mem.setup.fetching import address, fetch
from mem.setup.init import project_folder
from mem.setup.plan import Plan, TextFile, Write
from mem.setup.pointers import refreshed_pointers

_FETCHED = f"{OWN_FOLDER}/fetched"  # the digest of the MEM.md that was last fetched


def source_of(kb: KnowledgeBase) -> str:
    """The address to fetch from; empty for the installed package."""
    remote = kb.config["mem_remote_url"] if kb.config["mem_source"] == "remote" else None
    return str(remote or kb.config["mem_update_url"] or "")


def plan_update(kb: KnowledgeBase, force: bool) -> Plan:
    if not kb.is_mem:
        raise MemError("no-kb", f"{kb.root} has no {INSTRUCTIONS} to update", "run `mem init`")
    file, url = TextFile.read(kb.root, INSTRUCTIONS), source_of(kb)
    new, writes, notes = _fetched(kb, url) if url else (packaged(), [], [])
    if new and fingerprint(new) != fingerprint(file.text):
        record = TextFile.read(kb.root, _FETCHED)
        reason = "" if record.text.strip() == fingerprint(file.text) else objection(file.text)
        if reason and not force:
            notes.append(f"{INSTRUCTIONS} {reason}, so it is kept; --force replaces it")
        else:
            writes.insert(0, file.holding(splice(file.text, 0, len(file.text), new)))
            writes += [record.holding(f"{fingerprint(new)}\n")] if url else []
    home = kb.tree.root if kb.tree.repository else project_folder(kb.root, Path.cwd())
    return Plan(kb.tree.root, file.path, writes + refreshed_pointers(home, kb.root), notes)


def _fetched(kb: KnowledgeBase, url: str) -> tuple[str, list[Write], list[str]]:
    """The text, if there is any to use; the copy to keep of it; and what to tell the user."""
    name, policy = kb.config["mem_remote_cache_path"], kb.config["mem_remote_fail_policy"]
    copy = TextFile.read(kb.root, name)
    try:
        text = fetch(url)
        if find_secrets(text):
            raise MemError("secret", f"{address(url)} holds a possible secret")
    except MemError as error:
        if policy == "fallback_local":
            return "", [], [f"{error.message}; keeping the local {INSTRUCTIONS}"]
        if policy == "fallback_cache" and copy.text:
            return copy.text, [], [f"{error.message}; using {name}"]
        raise
    is_copied = kb.config["mem_remote_cache"] and copy.text != text
    return text, [copy.holding(text)] if is_copied else [], []


def diff(plan: Plan) -> str:
    """Call this before the plan is applied."""
    lines: list[str] = []
    for path, data, action in plan.writes:
        if action == "revised" or path.name == INSTRUCTIONS:
            before = read_bytes(path) if path.exists() else b""
            old, new = (mask(decode(each)[0]).splitlines() for each in (before, data))
            lines += difflib.unified_diff(old, new, f"a/{path.name}", f"b/{path.name}", lineterm="")
    return "\n".join(lines)
