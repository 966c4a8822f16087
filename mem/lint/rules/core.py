"""The files that hold the knowledge base together: index, config and extensions."""

from collections.abc import Iterator

from mem.base.wording import did_you_mean, listed
from mem.kb.config import Config, as_list
from mem.kb.extensions import STATUSES, extensions, registry_path
from mem.kb.knowledge_base import KnowledgeBase
from mem.kb.layout import INDEX
from mem.kb.publications import TOOLS
from mem.kb.visibility import from_repository_root, pattern_matcher
from mem.lint.finding import Finding, Severity, Tidy
from mem.lint.rule import rule
from mem.markdown.document import Span


@rule("missing-core-file", Severity.WARNING)
def missing_core_file(kb: KnowledgeBase) -> Iterator[Finding]:
    """The knowledge base, or one of its areas, has no index.

    Agents start from the index, and without one `orphan-page` has nothing to go by. Outside the
    MEM layout, `index.md` or `README.md` will do.

    Bad: pages in `tasks/current/`, and no `tasks/index.md`.
    Good: `MEM.index.md`, and an `index.md` in `tasks/` and `troubleshooting/`.
    """
    if not kb.is_mem and kb.publications.of(kb.prefix + INDEX):  # its site has a navigation
        return
    if kb.entry is None or (kb.is_mem and kb.entry != kb.prefix + INDEX):
        effect = "" if kb.entry else ", so no page can be reached from one"
        message, fix = f"there is no {INDEX}{effect}", Tidy.REBUILD if kb.is_mem else None
        yield Finding(message, hint="`mem index` writes one", path=kb.prefix + INDEX, fix=fix)
    if not kb.is_mem:
        return
    items = (page for page in kb.pages.all() if page.is_item and page.stage in ("current", "done"))
    for area, page in {page.area: page for page in items}.items():
        if not kb.area_index(page):
            yield Finding(
                f"{kb.prefix}{area} has no index",
                hint="list its items there by status",
                path=f"{kb.prefix}{area}index.md",
                fix=Tidy.REBUILD,
            )


@rule("bad-config", Severity.WARNING)
def bad_config(kb: KnowledgeBase, config: Config) -> Iterator[Finding]:
    """`MEM.config.md` has an unknown key, a wrong value or invalid YAML.

    The setting is ignored and its default applies, which is seldom what was meant. A pattern in
    `memory.withhold` that matches no file counts too: what it was to hide may be published.

    Bad: `link_stlye: wikilink`
    Good: `link_style: wikilink`
    """
    from mem.lint.rules import RULES  # late: it holds this rule

    for message, start, key, _ in config.problems:
        yield Finding(message, span=Span(start, start), subject=key, path=config.path)
    yield from _idle_patterns(kb)
    yield from _unknown_tools(config)
    named = {name: f"lint.rules.{name}" for name in config["lint.rules"] or {}}
    for pattern, names in (config["lint.ignore"] or {}).items():
        named |= {name: f"lint.ignore.{pattern}" for name in as_list(names) if name != "all"}
    for name, key in named.items():
        if name not in RULES:
            start = config.starts.get(key.lower(), 0)
            message, hint = f"there is no rule `{name}`", did_you_mean(name, RULES)
            yield Finding(
                message, hint=hint, span=Span(start, start), subject=name, path=config.path
            )


def _unknown_tools(config: Config) -> Iterator[Finding]:
    for folder, name in (config["dialects"] or {}).items():
        if name not in TOOLS:
            start = config.starts.get(f"dialects.{folder}".lower(), 0)
            hint = did_you_mean(name, TOOLS) or f"choose {listed(TOOLS, 'or')}"
            message, span = f"there is no dialect `{name}`", Span(start, start)
            yield Finding(message, hint=hint, span=span, subject=name, path=config.path)


def _idle_patterns(kb: KnowledgeBase) -> Iterator[Finding]:
    config = kb.config
    start = config.starts.get("memory.withhold", 0)
    for number, pattern in enumerate(config.texts("memory.withhold"), 1):
        pattern = pattern.removeprefix("!")
        rooted = from_repository_root(pattern, kb.prefix)
        start_at = "" if rooted else kb.prefix
        matches = pattern_matcher([rooted or pattern], start_at)
        known = (*kb.tree.files, *kb.tree.status.ignored)
        if not any(p.startswith(start_at) and matches(p.removeprefix(start_at)) for p in known):
            yield Finding(
                f"pattern {number} of `memory.withhold` matches no file",
                hint=f"patterns start at {kb.prefix or './'}, and `../` leads out of it",
                span=Span(start, start),
                path=config.path,
                # A fresh clone lacks such files.
                unless_ignored=start_at + (rooted or pattern).strip("/"),
            )


@rule("broken-extension", Severity.WARNING)
def broken_extension(kb: KnowledgeBase) -> Iterator[Finding]:
    """An extension is registered but has no files, or the reverse.

    Agents follow an extension only when both are there, so it silently does nothing.

    Bad: `extensions/deploy/index.md`, and no `### deploy` in `extensions/EXT.md`.
    Good: both, with `- status: active` under the heading.
    """
    if not kb.config["extensions_enabled"] or not kb.is_mem:
        return
    registry = registry_path(kb)
    for name, status, _, index, start in extensions(kb):
        if start is None:
            hint = f"add a `### {name}` entry to {registry}, or delete the folder"
            yield Finding(f"`{name}` is not registered", hint=hint, subject=name, path=index)
            continue
        if status not in STATUSES:
            message = f"`{name}` has no usable status"
            hint = f"give it a `status` bullet: {listed(STATUSES, 'or')}"
        elif not index and status != "declined":
            message = f"`{name}` is registered but has no files"
            hint = f"add {kb.prefix}extensions/{name}/index.md, or set its status to `declined`"
        else:
            continue
        yield Finding(message, hint=hint, span=Span(start, start), subject=name, path=registry)
