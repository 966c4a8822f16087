"""Do links lead anywhere?"""

import posixpath
from collections.abc import Callable, Container, Iterator
from functools import cache
from urllib.parse import quote

from mem.base.patterns import regex
from mem.base.trees import is_document
from mem.base.wording import listed, nearest
from mem.bookkeeping.index_lines import lines_of
from mem.drift.evidence import Evidence
from mem.drift.whereabouts import namesake, whereabouts
from mem.kb.indexes import included_pages
from mem.kb.instructions import is_given_as_example, is_instructions, is_placeholder
from mem.kb.knowledge_base import KnowledgeBase
from mem.kb.learnings import holds_learnings
from mem.kb.page import Page
from mem.kb.store import PageFile
from mem.kb.target import Target
from mem.lint.certainty import Certainty
from mem.lint.excuses import Excuses, pages_published_elsewhere
from mem.lint.finding import WHOLE_PAGE, Finding, Related, Repoint, Severity, Tag, Tidy, naming
from mem.lint.rule import rule
from mem.markdown.anchors import slug
from mem.markdown.document import Document, Link, Span

# An emoji leaves its variation selector in an anchor, where nobody can see it.
_INVISIBLE = regex("[\ufe00-\ufe0f]")
_SHOWN = ("markdown", "image", "definition", "html")  # a build does not fail for these
_LIKE_AN_ANCHOR = 0.75  # below it, long headings match by their common words
_NO_SUGGESTION = "correct the anchor or remove it", WHOLE_PAGE
_HEADING_LINE = regex(r"(?m)^#{1,6} +(?P<text>.+)")


def _links(page: Page, kb: KnowledgeBase, *states: str) -> list[tuple[Link, Target]]:
    """The links in one of `states`. A template's links are placeholders."""
    faults = kb.links.faults(page) if page.role != "template" else []
    if faults and kb.scope != "repo":
        faults = [pair for pair in faults if pair[0].form != "import"]
    return faults and [pair for pair in faults if pair[1].state in states]


def _at(link: Link, message: str, hint: str) -> Finding:
    return Finding(message, hint=hint, span=link.span, subject=link.target)


@rule("broken-link", Severity.ERROR, Tag.ALSO)
def broken_link(page: Page, kb: KnowledgeBase) -> Iterator[Finding]:
    """A link, image or wikilink leads to no page or file.

    Links are read as the folder's publishing tool reads them. In a record, a dead one is a warning.
    A wrong letter case counts too, on every system, because it breaks on Linux and GitHub. A link
    that only works from the repository root, or with `.md` added, is a warning. URLs and paths
    that `.gitignore` covers are not checked. In the scope `repo`, an `@path` import in an agent's
    instructions is a link too. Outside a knowledge base, an error needs a target that was once
    there, or a page whose way of being read is known.

    Bad: `[auth](Architecture/auth.md)`
    Good: `[auth](architecture/auth.md)`
    """
    for link, target in _links(page, kb, "missing", "unknown", "wrong-case", "loose"):
        if not target.exists:
            if _is_a_link(page, link, target, kb):
                yield _missing(page, link, target, kb)
            continue
        is_loose, fault = target.state == "loose", "has the wrong letter case"
        if is_loose:
            fault = "does not lead there from this page on GitHub"
        way = posixpath.relpath(f"/{target.path}", posixpath.dirname(f"/{page.path}"))
        found = _at(link, f"{link.target} {fault}", f"write {way}")
        minor = is_loose or _is_minor(page, link, kb)
        yield found._replace(related=naming(target.path), minor=minor, fix=Repoint(target.path))


def _missing(page: Page, link: Link, target: Target, kb: KnowledgeBase) -> Finding:
    found = whereabouts(kb, page, link, target)
    if found and link.target.endswith("/") and found.path in kb.tree.files:
        found = found if kb.publications.of(page.path) else None  # a folder is meant
    gone = kb.once(Evidence).paths.fate(target.path)
    alike = ""
    if not (found or kb.owns(page.path) or link.target.endswith("/")):
        alike = namesake(kb, page, target)
    hint = "correct the link or remove it"
    fix: Repoint | Tidy | None = Repoint(found.path) if found else None
    if target.path in kb.tree.status.untracked:
        hint, fix = "it is on disk but not staged; `git add` it", None
    elif gone and gone.successor:
        hint = f"it was moved to {gone.successor} in {gone.commit}"
    elif found:
        hint = f"it is at {found.path}"
    elif gone:
        hint = f"it was deleted in {gone.commit}"
    if alike:
        hint += f"; {alike} has the same name"
    if not found and kb.owns(page.path) and _is_index_entry(page, link, kb):
        fix = Tidy.DROP_ENTRY
    minor = _is_minor(page, link, kb) or _is_excused(page, link, kb)
    if _is_outside(page, kb):
        minor = minor or not kb.once(Certainty).of_link(page, link, target)
    return _at(link, f"{link.target} does not exist", hint)._replace(
        related=naming(gone and gone.successor, found and found.path, alike),
        minor=minor,
        is_unknown=(target.state == "unknown" and not gone) or _is_part(page, kb),
        cause=f"link {link.start}",
        unless_ignored=target.path,
        fix=fix,
    )


def _is_index_entry(page: Page, link: Link, kb: KnowledgeBase) -> bool:
    if page.role != "index" or link.role != "entry":
        return False
    return link.start in kb.once(_index_lines)(page.path)


def _index_lines(kb: KnowledgeBase) -> Callable[[str], Container[int]]:
    return cache(lambda path: lines_of(kb, kb.pages.read(path)))


def _is_record(page: Page) -> bool:
    """What it links to may rightly have gone since. An index is always kept up."""
    return page.tense == "record" and page.role != "index"


def _is_outside(page: Page, kb: KnowledgeBase) -> bool:
    return kb.scope == "repo" and not kb.owns(page.path)


def _is_excused(page: Page, link: Link, kb: KnowledgeBase) -> bool:
    return _is_outside(page, kb) and link.form in _SHOWN and kb.once(Excuses).cover(page, link)


def _is_minor(page: Page, link: Link, kb: KnowledgeBase) -> bool:
    if _is_record(page):
        return True
    if link.form == "wiki" and kb.publications.vaults.of(page.path) is not None:
        return True  # there it is usual to link to a note that is yet to be written
    if kb.is_mem and kb.owns(page.path):
        return False
    if is_placeholder(link.target):
        return True
    if is_instructions(page.path) and is_given_as_example(kb.pages.text(page.path), link):
        return True
    if link.form == "import" and page.role == "index":  # a README shows what to type
        return True
    if link.form in ("wiki", "embed"):
        return not kb.once(_uses_wikilinks)
    if link.form == "ref":  # the build fails
        return False
    # `/static/a.png` is probably an address on a site, which may hold more than we can see.
    top = link.target.lstrip("/").partition("/")[0]
    is_known = top in kb.tree or kb.prefix + top in kb.tree or link.target.endswith(".md")
    is_file = is_known and bool(posixpath.splitext(link.target.partition("#")[0])[1])
    return link.target.startswith("/") and (not is_file or bool(kb.publications.of(page.path)))


def _is_a_link(page: Page, link: Link, target: Target, kb: KnowledgeBase) -> bool:
    if is_placeholder(link.target) and is_instructions(page.path):
        return False
    if link.form == "import":
        return _names_a_file(link, target, kb)
    if link.form == "field":  # other names may be a tracker's, and other keys are free
        return link.role in ("supersedes", "related_tasks") and link.target.endswith(".md")
    is_in_vault = kb.publications.vaults.of(page.path) is not None
    if link.form in ("wiki", "embed") and not kb.owns(page.path) and not is_in_vault:
        # GitHub shows the brackets as text, and so they are text unless the page has real ones.
        return any(other.is_by_name and to.exists for other, to in kb.links.of(page))
    return True


def _names_a_file(link: Link, missing: Target, kb: KnowledgeBase) -> bool:
    """Unlike `@scope/package`, `@app.route` or `@jo.smith`."""
    if link.target.endswith("/") and not link.target.startswith("."):  # `@scope/*`
        return False
    if link.target.startswith(("./", "../")) or is_document(link.target):
        return True
    folder, name = posixpath.split(missing.path)
    if "/" in link.target and "." in name and folder in kb.tree.folders:
        return True
    return any(map(kb.once(Evidence).paths.fate, (missing.path, link.target)))


def _uses_wikilinks(kb: KnowledgeBase) -> bool:
    links = (pair for page in kb.pages.all() for pair in kb.links.of(page))
    return any(link.form == "wiki" and target.exists for link, target in links)


def _is_part(page: Page, kb: KnowledgeBase) -> bool:
    """Its links are followed from the pages that it is pasted into."""
    return kb.publications.of(page.path) is not None and page.path in kb.once(included_pages)


@rule("broken-anchor", Severity.ERROR, Tag.ALSO)
def broken_anchor(page: Page, kb: KnowledgeBase) -> Iterator[Finding]:
    """A link names a heading that its page does not have.

    Anchors are those of the folder's publishing tool, or else GitHub's. `{#id}` after a heading
    and HTML `id`s count too, and a wikilink may give the heading's text.
    In `learnings-<topic>.md`, each item's number is an anchor.

    Bad: `[TTL](cache.md#time-to-live)` for `## Time to live (TTL)`
    Good: `[TTL](cache.md#time-to-live-ttl)`
    """
    for number, (link, target) in enumerate(_links(page, kb, "no-anchor", "unknown-anchor")):
        if target.state == "unknown-anchor" or _is_part(page, kb):
            yield Finding("", is_unknown=True)
            continue
        where = "this page" if target.path == page.path else target.path
        if holds_learnings(target.path) and target.anchor.isdigit():
            found = _at(link, f"{where} has no learning {target.anchor}", "correct the number")
            yield found._replace(related=naming(target.path))
            continue
        hint, span = _NO_SUGGESTION
        # Comparing spellings is slow, so a page with very many faults gets only some suggestions.
        if number < 50:
            file = PageFile(kb.pages, kb.pages.read(target.path))
            wanted = target.anchor, link.form == "wiki"
            [(hint, span)] = kb.memo.each(_suggestion, [file], *wanted, shelf=repr(wanted))
        found = _at(link, f"{where} has no heading #{target.anchor}", hint)
        minor = _is_record(page) or _is_excused(page, link, kb)
        if _is_outside(page, kb):
            minor = minor or target.path in kb.once(pages_published_elsewhere)
            minor = minor or not kb.once(Certainty).of_anchor(page, link, target)
        yield found._replace(related=(Related(target.path, Span(*span)),), minor=minor)


def _suggestion(file: PageFile, anchor: str, by_text: bool) -> tuple[str, Span]:
    """The hint, and the part of the file that it repeats."""
    if _is_heading_in_code(file.document, anchor):
        return "that heading is inside a code block; check the fences above it", WHOLE_PAGE
    choices = {f"#{h.text if by_text else h.anchor}": h for h in file.page.headings[:300]}
    if meant := nearest(f"#{anchor}", choices, _LIKE_AN_ANCHOR):
        visible = _INVISIBLE.sub(lambda mark: quote(mark[0]), meant)
        return f"did you mean `{visible}`?", file.document.span_of(choices[meant])
    return _NO_SUGGESTION


def _is_heading_in_code(document: Document, anchor: str) -> bool:
    lines = _HEADING_LINE.finditer(document.text)
    return any(
        slug(line["text"].strip()) == anchor and document.in_code(line.start()) for line in lines
    )


@rule("undefined-reference", Severity.WARNING, Tag.ALSO)
def undefined_reference(page: Page, document: Document) -> Iterator[Finding]:
    """A `[text][label]` link has no definition.

    It shows as plain text. Subscripts such as `x[i][j]` and citations such as `[1][2]` pass.

    Bad: `Follow [the runbook][oncall].`
    Good: the same, with a line `[oncall]: runbooks/oncall.md`.
    """
    if page.role == "template":
        return
    for label, start, end in document.undefined:
        before, typed = document.text[start - 1 : start], document.text[start:end]
        is_subscript = before.isascii() and (before.isalnum() or before in ("]", ")", "_"))
        if not is_subscript and any(character.isalpha() for character in typed):
            hint = f"add a line `[{label}]: target`"
            yield Finding(
                f"the label `{label}` is not defined",
                hint=hint,
                span=Span(start, end),
                subject=label,
            )


@rule("ambiguous-link", Severity.WARNING, Tag.ALSO)
def ambiguous_link(page: Page, kb: KnowledgeBase) -> Iterator[Finding]:
    """A wikilink fits more than one page.

    Each tool then picks its own.

    Bad: `[[setup]]`, with both `docs/setup.md` and `references/setup.md`.
    Good: `[[docs/setup]]`
    """
    for link, target in _links(page, kb, "ambiguous"):
        if link.form != "field" or link.role:
            message = f"{link.target} may be {listed(target.others[:4], 'or')}"
            yield _at(link, message, "give more of its path")._replace(
                related=naming(*target.others)
            )
