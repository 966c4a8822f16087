"""The files that hold the knowledge base together: index, config and extensions."""

from collections.abc import Iterator

from mem.base.wording import did_you_mean, listed
from mem.kb.config import as_list
from mem.kb.extensions import STATUSES, extensions, registry_path
from mem.kb.layout import INDEX
from mem.lint.context import Context
from mem.lint.finding import Finding, Scope, Severity, Tidy, rule


@rule("missing-core-file", Severity.WARNING, Scope.KB)
def missing_core_file(context: Context) -> Iterator[Finding]:
    """The knowledge base, or one of its areas, has no index.

    Agents start from the index, and without one `orphan-page` has nothing to go by. Outside the
    MEM layout, `index.md` or `README.md` will do.

    Bad: pages in `tasks/current/`, and no `tasks/index.md`.
    Good: `MEM.index.md`, and an `index.md` in `tasks/` and `troubleshooting/`.
    """
    kb = context.kb
    if kb.entry is None or (kb.is_mem and kb.entry != kb.prefix + INDEX):
        effect = "" if kb.entry else ", so no page can be reached from one"
        message = f"there is no {INDEX}{effect}"
        fix = Tidy.REBUILD if kb.is_mem else None
        yield Finding(message, "`mem index` writes one", path=kb.prefix + INDEX, fix=fix)
    if kb.is_mem:
        items = (
            page for page in kb.pages.all() if page.is_item and page.stage in ("current", "done")
        )
        for area, page in {page.area: page for page in items}.items():
            if not kb.area_index(page):
                path = f"{kb.prefix}{area}index.md"
                yield Finding(
                    f"{area} has no index",
                    "list its items there by status",
                    path=path,
                    fix=Tidy.REBUILD,
                )


@rule("bad-config", Severity.WARNING, Scope.KB)
def bad_config(context: Context) -> Iterator[Finding]:
    """`MEM.config.md` has an unknown key, a wrong value or invalid YAML.

    The setting is ignored and its default applies, which is seldom what was meant.

    Bad: `link_stlye: wikilink`
    Good: `link_style: wikilink`
    """
    from mem.lint.rules import RULES

    config = context.config
    for message, start, key in config.problems:
        yield Finding(message, start=start, subject=key, path=config.path)
    named = {name: f"lint.rules.{name}" for name in config["lint.rules"] or {}}
    for pattern, names in (config["lint.ignore"] or {}).items():
        named |= {name: f"lint.ignore.{pattern}" for name in as_list(names) if name != "all"}
    for name, key in named.items():
        if name not in RULES:
            start, hint = config.starts.get(key.lower(), 0), did_you_mean(name, RULES)
            yield Finding(f"there is no rule `{name}`", hint, start, subject=name, path=config.path)


@rule("broken-extension", Severity.WARNING, Scope.KB)
def broken_extension(context: Context) -> Iterator[Finding]:
    """An extension is registered but has no files, or the reverse.

    Agents follow an extension only when both are there, so it silently does nothing.

    Bad: `extensions/deploy/index.md`, and no `### deploy` in `extensions/EXT.md`.
    Good: both, with `- status: active` under the heading.
    """
    if not context.config["extensions_enabled"] or not context.kb.is_mem:
        return
    registry = registry_path(context.kb)
    for name, status, _, index, start in extensions(context.kb):
        if start is None:
            hint = f"add a `### {name}` entry to extensions/EXT.md, or delete the folder"
            yield Finding(f"`{name}` is not registered", hint, subject=name, path=index)
        elif status not in STATUSES:
            hint = f"give it a `status` bullet: {listed(STATUSES, 'or')}"
            yield Finding(f"`{name}` has no usable status", hint, start, start, name, registry)
        elif not index and status != "declined":
            hint = f"add extensions/{name}/index.md, or set its status to `declined`"
            yield Finding(
                f"`{name}` is registered but has no files", hint, start, start, name, registry
            )
