"""`mem review` and `mem verify`."""

import textwrap
from datetime import date

import click

from mem.cli.options import (
    PATH,
    command,
    json_option,
    kb_option,
    limit_option,
    open_view,
    today_option,
)
from mem.cli.terminal import report, say, shown, style
from mem.cli.writing import Plan, writes


@command("review")
@limit_option(5)
@today_option
@json_option
@kb_option
def review(limit: int, today: date | None, as_json: bool) -> None:
    """Brief an agent on what needs judgement.

    It covers pages whose code changed, with the diff; pages that may contradict each other or
    should link; old drafts and unverified claims; and busy source folders that no page mentions.

    \b
    Example:
      mem review --limit 10
    """
    from mem.work.review import review

    kb = open_view()
    sections = review(kb, limit, today or date.today())
    if as_json:
        report(sections=[s._asdict() | {"items": [i._asdict() for i in s.items]} for s in sections])
        return
    for name, advice, items, omitted in (section for section in sections if section.items):
        say(style(name.replace("-", " ").capitalize(), "bold"), "\n", style(advice, "dim"))
        for paths, reason, diff in items:
            pages = " and ".join(shown(kb.tree.root, path) for path in paths)
            say(f"- {pages}: {reason}" if pages else f"- {reason}")
            if diff:
                say(textwrap.indent(diff, "    "))
        say(f"- … and {omitted:,} more; raise --limit to see them\n" if omitted else "")
    if not any(section.items for section in sections):
        say("Nothing needs judgement.")
    say("`mem lint` reports what is provably wrong.")


@command("verify")
@click.argument("pages", metavar="PAGE...", nargs=-1, required=True, type=PATH)
@today_option
@writes
def verify(pages: tuple[str, ...], today: date | None) -> Plan:
    """Record that you checked pages against the code.

    That clears `changed-code` and staleness until the code changes again. It does not hide a
    reference that is provably gone.

    \b
    Example:
      mem verify architecture/auth.md
    """
    from mem.work.verify import verify

    return lambda draft: verify(
        draft, [draft.kb.find(page) for page in pages], today or date.today()
    )
