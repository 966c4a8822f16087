"""New pages, and lines in the day's log."""

import posixpath
import re
import unicodedata
from collections.abc import Mapping, Sequence
from datetime import date
from typing import Any

from mem.base.digests import digest
from mem.base.errors import MemError, Refused
from mem.edit import indexes, markup, outlines
from mem.edit.draft import Draft, refuse_secrets
from mem.edit.fields import set_field
from mem.edit.index_page import wording
from mem.edit.instructions import auto_update
from mem.edit.moving import home_folder, stage_path
from mem.edit.relinking import relink
from mem.edit.templates import render_page
from mem.edit.text import append
from mem.kb.kinds import KINDS
from mem.kb.knowledge_base import KnowledgeBase
from mem.kb.layout import stem
from mem.kb.statuses import recognise_status
from mem.markdown import quoting
from mem.markdown.fields import read_fields
from mem.markdown.frontmatter import with_frontmatter
from mem.markdown.parser import parse

_UNHIDE = "find the rule with `git check-ignore -v`, and narrow it"


def slug(title: str) -> str:
    """A file name in the title's own script."""
    text = unicodedata.normalize("NFC", title).lower().replace("'", "").replace("’", "")
    kept = (c if unicodedata.category(c)[0] in "LMN" and c != "\ufe0f" else " " for c in text)
    name = "-".join("".join(kept).split())
    short = name.encode()[:72].decode(errors="ignore")
    if name != short or not name:  # titles that differ only in what was cut must not collide
        return f"{short.rpartition('-')[0] or short or 'page'}-{digest(title)[:6]}"
    return markup.without_device_name(name)


def page_path(kb: KnowledgeBase, kind: str, title: str, today: date) -> str:
    name = f"{today}-{slug(title)}" if KINDS[kind].is_dated else slug(title)
    return as_ordinary_page(kb, f"{home_folder(kb, kind)}{name}.md")


def as_ordinary_page(kb: KnowledgeBase, path: str) -> str:
    """A title such as "Index" or "Email template" must not make an index or a template."""
    folder, name = posixpath.split(path)
    names = name, f"{stem(name)}-page.md", f"about-{stem(name)}-page.md"
    paths = (posixpath.join(folder, each) for each in names)
    return next((each for each in paths if kb.place(each).role == "page"), path)


def new_page(
    draft: Draft,
    kind: str,
    title: str,
    today: date,
    fields: Mapping[str, Any],
    body: str = "",
    sections: Sequence[tuple[str, str]] = (),
) -> str:
    """Write a page from its template, list it, and return its path."""
    refuse_secrets(title)
    title = " ".join(quoting.printable(title).split())
    if not title:
        raise MemError("usage", "the title is empty")
    kb = draft.kb
    stated = {name: value for name, value in fields.items() if value or value == 0}
    defaults = {"status": KINDS[kind].first_status} if KINDS[kind].first_status else {}
    if KINDS[kind].is_dated:
        defaults["date"] = today.isoformat()
    path = page_path(kb, kind, title, today)
    status = str((defaults | stated).get("status", ""))
    template = render_page(kb, kind, title=title, date=today.isoformat(), status=status)
    text = outlines.with_body(_with_fields(template, path, defaults, stated), title, body)
    for name, content in sections:
        text = outlines.with_section(text, template, name, content)
    if KINDS[kind].is_item:
        if not (state := recognise_status(status, kb.config.statuses)[2]):
            raise MemError("usage", f"`{status}` is not a known status", "try Open or Completed")
        if state == "closed":
            path = stage_path(kb, kb.blank(path), "done")
    add_page(draft, path, text)
    if body.strip():
        outlines.complete(draft, path)
    indexes.file(draft, [path])
    return path


def add_page(draft: Draft, path: str, text: str) -> None:
    before = draft.kb
    if _is_hidden(before, path):
        raise Refused("ignored", f"git ignores {path}, so nobody else would see it", _UNHIDE)
    draft.create(path, text)
    relink(draft, before, {})  # the new name may make a wikilink ambiguous


def _is_hidden(kb: KnowledgeBase, path: str) -> bool:
    """Ignored by git, in a knowledge base that is not ignored as a whole."""
    return bool(kb.tree.ignored([path])) and not kb.tree.ignored([kb.entry or path + "/.."])


def _with_fields(text: str, path: str, defaults: dict[str, Any], stated: dict[str, Any]) -> str:
    present = read_fields(parse(text))
    if not present:
        return with_frontmatter(defaults | stated, text)
    missing = {name: value for name, value in defaults.items() if name not in present}
    for name, value in (missing | stated).items():
        text = set_field(text, path, name, value)
    return text


def log(
    draft: Draft,
    text: str,
    today: date,
    section: str = "",
    label: str = "",
    refs: Sequence[str] = (),
) -> str:
    """Add a line to the day's log, and return the log's path."""
    if not text.strip():
        raise MemError("usage", "the text is empty")
    kb = draft.kb
    path = f"{home_folder(kb, 'log')}{today}.md"
    lead = f"**{quoting.plain(label)}:** " if label else ""
    cited = f" ({', '.join(_cite(kb, path, ref) for ref in refs)})" if refs else ""
    line = markup.bullet(text, lead, cited)
    page = draft.text(path) or _new_log(draft, today)
    draft.write(path, append(page, line, quoting.printable(section), exact=True))
    if _is_hidden(kb, path):  # many projects ignore every folder named `logs`
        draft.notes.append(f"git ignores {path}, so nobody else will see it; {_UNHIDE}")
    return path


def _new_log(draft: Draft, today: date) -> str:
    text = render_page(draft.kb, "log", title=str(today), date=str(today), status="")
    if not draft.kb.config["mem_auto_update"]:
        return text
    body = parse(text).frontmatter.end
    return f"{text[:body]}> MEM auto-update: {auto_update(draft)}\n\n{text[body:]}"


def _cite(kb: KnowledgeBase, log_path: str, ref: str) -> str:
    """A link for a page or a URL; anything else, such as a file or a commit, as code."""
    if re.fullmatch(r"https?://[^\s<>]+", ref):
        return f"<{ref}>"
    try:
        page = kb.find(ref)
    except MemError:
        return quoting.code(ref)
    return markup.link(kb, log_path, page.path, wording(kb, page)[0])
