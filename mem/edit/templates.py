"""Renders `kb_template/`, or a knowledge base's own version of a page's template."""

import json
from functools import cache

import jinja2
from jinja2.sandbox import SandboxedEnvironment

from mem.base.errors import MemError, Unreadable
from mem.base.resources import KB_TEMPLATE
from mem.edit import markup
from mem.kb.knowledge_base import KnowledgeBase
from mem.kb.layout import OWN_FOLDER
from mem.markdown import quoting


def render(name: str, **values: object) -> str:
    return _environment().get_template(f"{name}.jinja").render(values)


def render_page(kb: KnowledgeBase, kind: str, **values: object) -> str:
    names = ("adr", kind) if kind == "decision" else (kind,)
    own = (f"{kb.prefix}{OWN_FOLDER}/templates/{name}.md" for name in names)
    path = next(filter(kb.tree.has_file, own), None)
    if path is None:
        has_own_shape = (KB_TEMPLATE / f"pages/{kind}.md.jinja").exists()
        return render(f"pages/{kind if has_own_shape else 'page'}.md", **values)
    try:
        return _environment().from_string(kb.tree.text(path)).render(values)
    except Unreadable as error:
        raise MemError("bad-template", f"{path} cannot be read: {error.message}") from None
    except Exception as error:  # a template is a program, and can fail in any way
        line = f":{error.lineno}" if isinstance(error, jinja2.TemplateSyntaxError) else ""
        hint = f"a template may use {', '.join(values)}"
        raise MemError("bad-template", f"{path}{line}: {error}", hint) from None


@cache
def _environment() -> jinja2.Environment:
    environment = SandboxedEnvironment(
        loader=jinja2.FileSystemLoader(KB_TEMPLATE),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(
        text=quoting.plain,
        code=quoting.code,
        url=markup.url,
        yaml=lambda value: json.dumps(quoting.printable(str(value)), ensure_ascii=False),
    )
    return environment
