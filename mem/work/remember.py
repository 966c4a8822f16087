"""`mem remember`: save one thing on the page where it belongs."""

import re
import textwrap
from collections.abc import Iterable, Sequence
from datetime import date
from itertools import count
from typing import NamedTuple

from mem.audience.view import View
from mem.base.errors import MemError, Refused
from mem.base.trees import fold
from mem.edit import creating, indexes, learnings, lifecycle
from mem.edit.contributions import FIELD, add, put
from mem.edit.draft import Draft, refuse_secrets
from mem.edit.fields import set_field
from mem.edit.following import follow
from mem.kb.kinds import KIND_WORDS
from mem.kb.knowledge_base import KnowledgeBase
from mem.kb.learnings import holds_learnings
from mem.kb.page import Page
from mem.markdown import quoting
from mem.markdown.literal import literal
from mem.markdown.parser import LEAD, parse
from mem.markdown.sections import sections
from mem.markdown.text import line_bounds, splice
from mem.work.matches import MAX_MATCHES, Match, matches
from mem.work.memory import Memory, checked, contributions, outline


class Remembered(NamedTuple):
    path: str
    hints: Sequence[str] = ()
    number: int | None = None  # of a learning
    similar: Sequence[Match] = ()

    def as_json(self) -> dict[str, object]:
        """What it adds to the report of any write."""
        names = ("path", "title", "topic", "number", "score")
        similar = [{name: getattr(match, name) for name in names} for match in self.similar]
        return {"number": self.number, "similar": similar, "hints": self.hints}


def save(draft: Draft, memory: Memory, today: date) -> Remembered:
    """`draft` is a change to the knowledge base of the memory's scope."""
    memory, kb = checked(memory), draft.kb
    # Before any part of the text can reach a file name or a message.
    refuse_secrets("\n".join([*memory.parts, memory.title, memory.topic]))
    files = _files(kb, memory)
    found = matches(kb.once(View), memory.as_written)
    if memory.kind == "learning":
        saved = _learn(draft, memory, found)
    else:
        saved = _write_page(draft, memory, found, today)
    page = draft.kb.pages[saved.path]
    # The same text, met on a page that the caller did not name, leaves that page alone.
    if draft.actions() or (memory.topic and fold(page.field("topic")) == fold(memory.topic)):
        queries = [line.strip() for line in memory.error.splitlines() if line.strip()]
        for name, values in {"tags": memory.tags, "files": files, "queries": queries}.items():
            _extend(draft, saved.path, name, values)
    hints = saved.hints
    if draft.actions() and memory.scope == "local" and not (files or page.field("files")):
        hints = [*hints, "it names no source file; with --files, `mem search --file` finds it"]
    others = [m for m in found if (m.path, m.number) != (saved.path, saved.number)]
    others = [match for match in others if match.path in draft.kb.pages]  # closing moves a page
    return saved._replace(similar=others[:MAX_MATCHES], hints=hints)


def _learn(draft: Draft, memory: Memory, found: list[Match]) -> Remembered:
    topic = memory.topic or "general"
    path = learnings.learnings_path(draft.kb, topic)
    for match in found:
        if match.is_same and match.number is not None and not memory.conflicts_with:
            return Remembered(match.path, number=match.number)
        if match.is_same and match.path == path:
            hint = "it is there already, so no conflict was recorded"
            return Remembered(path, [hint], match.number)
    if not draft.exists(path):
        creating.add_page(draft, path, learnings.empty_page(topic))
    _require_served(draft.kb, draft.kb.pages[path], topic)
    text = f"**{quoting.plain(memory.title)}**\n\n{memory.text}" if memory.title else memory.text
    number = learnings.add_learning(draft, path, text, memory.conflicts_with)
    indexes.file(draft, [path])
    hint = f"cite it as {learnings.citation(draft.kb, path, number)}"
    return Remembered(path, [hint], number)


def _write_page(draft: Draft, memory: Memory, found: list[Match], today: date) -> Remembered:
    page = _holder(draft.kb, memory) or _namesake(draft.kb, memory, today)
    same = next((match for match in found if match.is_same), None)
    if same and not page:
        hints = [f"this text is there already, so the topic {memory.topic} was not made"]
        return Remembered(same.path, hints if memory.topic else [], same.number)
    is_new, title = page is None, memory.title
    if page is None:
        title = title or _title(memory)
        page = _new_page(draft, memory, title, today)
    before = draft.kb
    is_said = any(match.is_same and match.path == page.path for match in found)
    if is_new or memory.topic:
        text, hints = _revised(draft.text(page.path), page, memory, is_said)
    else:  # without a topic to revise it by, the text is added for good
        text, hints = draft.text(page.path), []
        for contribution in () if is_said else contributions(memory, page.kind, parse(text)):
            text = add(text, contribution)
    if is_new:
        hints += _name_taken(draft, page, title, today)
    if memory.topic and not page.field("topic"):
        text = set_field(text, page.path, "topic", memory.topic)
    if title and title != page.title:
        text = _retitled(text, page.path, title)
    if not is_new and text != draft.text(page.path):
        text = set_field(text, page.path, "updated", today.isoformat())
    draft.write(page.path, text)
    follow(before, draft, {page.path: page.path})
    if memory.fix.strip() and page.status.name == "Open" and not is_said:
        if sections(parse(text)).get("solution"):
            return Remembered(lifecycle.close(draft, draft.kb.pages[page.path], today), hints)
        hints.append("it stays open, since the fix reads as a gap that is still to be filled")
    return Remembered(page.path, hints)


def _revised(old: str, page: Page, memory: Memory, is_said: bool) -> tuple[str, list[str]]:
    """The page's new text, and hints. Text that it has already can only shorten it."""
    text, hints = old, []
    for contribution in contributions(memory, page.kind, parse(old)):
        text, is_whole = put(text, page.path, contribution)
        if not is_whole:
            hints = ["the earlier text was edited by hand and stays; check that it still holds"]
    if is_said and len(parse(text).body.split()) >= len(parse(old).body.split()):
        return old, []
    return text, hints


def _holder(kb: KnowledgeBase, memory: Memory) -> Page | None:
    """The standing page that has the memory's topic."""
    if not memory.topic:
        return None
    for page in kb.pages.all():
        is_standing = not page.is_retired and page.role == "page"
        if is_standing and fold(page.field("topic")) == fold(memory.topic):
            _require_served(kb, page, memory.topic)
            if memory.kind and KIND_WORDS[memory.kind] != page.kind:
                message = f"the topic {memory.topic} belongs to {page.path}, which is another kind"
                hint = "choose another topic, or give no kind to revise that page"
                raise Refused("topic-taken", message, hint)
            return page
    return None


def _namesake(kb: KnowledgeBase, memory: Memory, today: date) -> Page | None:
    """The page that has the name already, such as an outline of `mem init`.

    None that has another topic, or text that a revision would replace.
    """
    if not (name := memory.topic or memory.title):
        return None
    wanted = creating.page_path(kb, KIND_WORDS[memory.kind or "note"], name, today)
    for path in kb.links.named(wanted.rpartition("/")[2]):
        page = kb.pages[path]
        is_of_kind = page.kind == KIND_WORDS[memory.kind] if memory.kind else page.speaks_of_today
        is_open = page.role == "page" and not (page.is_retired or page.is_generated)
        if is_of_kind and is_open and path in kb.once(View).pages and not holds_learnings(path):
            frontmatter = kb.pages.document(path).frontmatter
            if not memory.topic and _name_of(page.field("topic")) == _name_of(name):
                return page  # a title only adds to it
            if not (page.field("topic") or frontmatter.problem or FIELD in frontmatter.data):
                return page
    return None


def _name_of(topic: str) -> list[str]:
    return re.split(r"[-_/\s]+", fold(topic).strip())


def _name_taken(draft: Draft, page: Page, title: str, today: date) -> list[str]:
    """A hint if the new page's name had to be numbered."""
    name = creating.page_path(draft.kb, page.kind, title, today).rpartition("/")[2]
    for path in draft.kb.links.named(name):
        if path != page.path and path in draft.view.pages:
            return [f"{path} has that name already, so this is a second page beside it"]
    return []


def _require_served(kb: KnowledgeBase, page: Page, topic: str) -> None:
    if page.path not in kb.once(View).pages:
        raise Refused("topic-taken", f"the topic {topic} is not available", "choose another")


def _new_page(draft: Draft, memory: Memory, title: str, today: date) -> Page:
    kb, kind = draft.kb, KIND_WORDS[memory.kind or "note"]
    if kind == "troubleshooting" and not (memory.text + memory.symptom + memory.error).strip():
        raise MemError("usage", "a new trouble page needs TEXT, --symptom or --error")

    def is_free(name: str) -> bool:
        return not kb.links.named(creating.page_path(kb, kind, name, today).rpartition("/")[2])

    name = next(filter(is_free, (f"{title} {n}" if n > 1 else title for n in count(1))))
    path = creating.new_page(
        draft, kind, name, today, {"topic": memory.topic}, outline(memory, kind)
    )
    return draft.kb.pages[path]


def _title(memory: Memory) -> str:
    """The topic outlasts a revision of the text, so it makes the better title."""
    if name := " ".join(re.split(r"[-_/\s]+", memory.topic)).strip():
        return name[0].upper() + name[1:]
    blocks = parse(LEAD + literal(memory.parts[0])).blocks[1:]
    lead = blocks[0].text.replace("`", "") if blocks else ""
    sentence = re.split(r"(?<=[.!?])\s|。", " ".join(lead[:500].split()))[0]
    return next(iter(textwrap.wrap(sentence.rstrip("."), 70, break_on_hyphens=False)), "Note")


def _retitled(text: str, path: str, title: str) -> str:
    document = parse(text)
    heading = next((h for h in document.headings[:1] if text.startswith("# ", h.start)), None)
    if heading:
        start, end = line_bounds(text, heading.start, heading.start)
        text = splice(text, start, end, f"# {quoting.plain(title)}\n")
    is_stated = "title" in document.frontmatter.data or not heading
    return set_field(text, path, "title", title) if is_stated else text


def _files(kb: KnowledgeBase, memory: Memory) -> list[str]:
    """Those given, and those that the text names. In another scope it speaks of other files."""
    for path in memory.files:
        if path not in kb.tree:
            message = f"there is no file {path} in {kb.tree.root}"
            raise MemError("no-such-file", message, "--files takes files that git does not ignore")
    text = " ".join(memory.parts) if memory.scope == "local" else ""
    spans = re.findall(r"`([^`\n]+)`", text)
    # Words that look like a file: `src/a.py`, `.env`, `Makefile`.
    tokens = (t for t in re.findall(r"[\w./@+-]+", text) if re.search(r"[./]\w|\wfile$", t))
    names = (name.rstrip(".").removeprefix("./") for name in (*spans, *tokens))
    named = (name for name in names if name in kb.tree.files and name not in kb.pages)
    return [*memory.files, *named]


def _extend(draft: Draft, path: str, name: str, values: Iterable[str]) -> None:
    present = draft.kb.pages[path].fields.get(name, [])
    if added := [value for value in dict.fromkeys(values) if value not in present]:
        draft.write(path, set_field(draft.text(path), path, name, [*present, *added]))
