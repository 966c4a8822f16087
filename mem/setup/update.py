"""`mem update`: newer instructions for agents, from the installed package or from an address."""

from mem.base.errors import MemError
from mem.base.secrets import find_secrets
from mem.edit.file_draft import FileDraft
from mem.edit.instructions import fingerprint, objection, packaged
from mem.kb.knowledge_base import KnowledgeBase
from mem.kb.layout import INSTRUCTIONS, OWN_FOLDER
from mem.markdown.text import splice
from mem.setup.fetching import address, fetch
from mem.setup.user_file import UserFile

_FETCHED = f"{OWN_FOLDER}/fetched"  # the digest of the MEM.md that was last fetched


def source_of(kb: KnowledgeBase) -> str:
    """The address to fetch from; empty for the installed package."""
    remote = kb.config["mem_remote_url"] if kb.config["mem_source"] == "remote" else None
    return str(remote or kb.config["mem_update_url"] or "")


def refresh_instructions(draft: FileDraft, kb: KnowledgeBase, *, force: bool) -> None:
    if not kb.is_mem:
        raise MemError("no-kb", f"{kb.root} has no {INSTRUCTIONS} to update", "run `mem init`")
    file = UserFile(draft, kb.root, INSTRUCTIONS)
    url = source_of(kb)
    if not url:
        _replace(draft, kb, file, packaged(), force)
        return
    copy = UserFile(draft, kb.root, kb.config["mem_remote_cache_path"])
    text = _fetched(draft, kb, url, copy)
    if not text:
        return
    is_replaced = _replace(draft, kb, file, text, force)
    if kb.config["mem_remote_cache"]:
        copy.write(text)
    if is_replaced:
        UserFile(draft, kb.root, _FETCHED).write(f"{fingerprint(text)}\n")


def _replace(draft: FileDraft, kb: KnowledgeBase, file: UserFile, text: str, force: bool) -> bool:
    """Whether the instructions were replaced. Those that somebody else wrote are kept."""
    if fingerprint(text) == fingerprint(file.text):
        return False
    is_as_fetched = UserFile(draft, kb.root, _FETCHED).text.strip() == fingerprint(file.text)
    reason = objection(file.text)
    if reason and not is_as_fetched and not force:
        draft.notes.append(f"{INSTRUCTIONS} {reason}, so it is kept; --force replaces it")
        return False
    file.write(splice(file.text, 0, len(file.text), text))
    return True


def _fetched(draft: FileDraft, kb: KnowledgeBase, url: str, copy: UserFile) -> str:
    """The text at `url`, or what the config says to use when it cannot be had. Empty for none."""
    try:
        text = fetch(url)
        if find_secrets(text):
            raise MemError("secret", f"{address(url)} holds a possible secret")
    except MemError as error:
        policy = kb.config["mem_remote_fail_policy"]
        if policy == "fallback_local":
            draft.notes.append(f"{error.message}; keeping the local {INSTRUCTIONS}")
            return ""
        if policy == "fallback_cache" and copy.text:
            draft.notes.append(f"{error.message}; using {kb.config['mem_remote_cache_path']}")
            return copy.text
        raise
    return text
