"""What an agent has done, according to its transcript. Each line is read once."""

import os
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from mem.audience.view import View
from mem.hooks.event import Event, edited_file, json_object, text_at
from mem.hooks.facts import is_page
from mem.hooks.state import State
from mem.kb.knowledge_base import KnowledgeBase
from mem.kb.learnings import holds_learnings
from mem.work import usage

MAX_READ = 32 * 1024 * 1024  # in one run; of more, the end is read
_EDIT_TOOLS = ("Edit", "MultiEdit", "Write", "NotebookEdit")
_SAVING_TOOL = re.compile(r"(?:^|_)mem_(?:remember|log)$")
_SAVING_ACTIONS = ("checkpoint", "close", "supersede")
_SAVING_COMMAND = (
    r"\bmem (?:--kb[ =]\S+ )?"
    r"(?:remember|log|new|close|supersede|(?:session|task) (?:checkpoint|close))"
    r"\b(?![^\n;&|]*--(?:help|dry-run))"
)
_PUBLISHING_COMMAND = r"\bgit (?:-[Cc] \S+ )*commit\b|\bgh pr create\b|\bglab mr create\b"
_CITATION = r"(?<![\w-])(learnings-[\w.-]{1,200}\.md)#(\d{1,6})\b"


class Work(NamedTuple):
    offset: int = 0  # how far the transcript has been read
    calls: int = 0
    changed_code: bool = False
    saved: bool = False


def follow(kb: KnowledgeBase, event: Event, state: State) -> Work | None:
    """Read what is new, and log the learnings that it cites. None if there is no transcript."""
    key = f"transcript {event.transcript}"
    work = Work(*(state.get(key) or ()))
    if not os.path.isfile(event.transcript):
        return None
    try:
        with open(event.transcript, "rb") as file:
            size = os.fstat(file.fileno()).st_size
            work = work if work.offset <= size else Work()  # it has been replaced
            file.seek(max(work.offset, size - MAX_READ))
            *lines, last = file.read(MAX_READ).split(b"\n")
            # The client may be half way through the last line.
            offset = file.tell() - (0 if json_object(last) else len(last))
    except OSError:
        return None
    cited = []
    for block in _assistant_blocks([*lines, last]):
        if block.get("type") == "tool_use":
            work = _after_call(kb, event, work, text_at(block, "name"), block.get("input"))
        cited += re.findall(_CITATION, text_at(block, "text"))
    state.put(key, work._replace(offset=offset))
    _log_citations(kb, cited)
    return work


def _assistant_blocks(lines: list[bytes]) -> Iterator[dict[str, Any]]:
    """A record holds `role` and `content` itself, or in its `message`."""
    for record in (json_object(line) for line in lines if b'"assistant"' in line):
        message = record["message"] if isinstance(record.get("message"), dict) else record
        if "assistant" in (record.get("type"), message.get("role")):
            content = message.get("content")
            blocks = content if isinstance(content, list) else [{"text": content}]
            yield from (block for block in blocks if isinstance(block, dict))


def _after_call(kb: KnowledgeBase, event: Event, work: Work, tool: str, given: object) -> Work:
    command = text_at(given, "command")
    file = edited_file(given) if tool in _EDIT_TOOLS else ""
    path = kb.path_of(file, event.cwd) if file else ""
    edits_page = bool(path) and not path.startswith("../") and is_page(kb, path)
    saves = (
        edits_page
        or _SAVING_TOOL.search(tool)
        or ("mem_" in tool and text_at(given, "action") in _SAVING_ACTIONS)
        or re.search(_SAVING_COMMAND, command)
    )
    changes = (path and not edits_page) or re.search(_PUBLISHING_COMMAND, command)
    return Work(
        work.offset, work.calls + 1, work.changed_code or bool(changes), work.saved or bool(saves)
    )


def _log_citations(kb: KnowledgeBase, cited: list[tuple[str, str]]) -> None:
    view = kb.once(View)
    learnings = (path for path in view.pages if holds_learnings(path))
    paths = {path.rpartition("/")[2]: path for path in learnings}
    for name, number in cited:
        if name in paths:
            usage.record(view, "cite", paths=[f"{paths[name]}#{int(number)}"])
