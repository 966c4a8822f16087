"""`mem review` and `mem verify`."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

import click

from mem import app
from mem.app.caller import Caller
from mem.base.wording import counted
from mem.cli.commands import command, say_written, writing_command
from mem.cli.options import PATH, all_option, limit_option, today_option
from mem.cli.terminal import report, say, shown, style

_FORMATS = click.Choice(["text", "json", "markdown"])


@command("review", dry_run=True)
@click.argument("ids", metavar="[ID]...", nargs=-1)
@click.option(
    "--dismiss", is_flag=True, help="Record that the suspects with these IDs are no drift."
)
@click.option("--repo", is_flag=True, help="Cover all the repository's Markdown.")
@click.option("--since", metavar="REV", default="", help="Only what the change after REV bears on.")
@click.option("--format", "form", type=_FORMATS, default="text", help="How to print the review.")
@limit_option(5)
@all_option
@today_option
def review(
    caller: Caller,
    ids: tuple[str, ...],
    dismiss: bool,
    repo: bool,
    since: str,
    form: str,
    limit: int,
    as_json: bool,
) -> None:
    """Brief an agent on what needs judgement.

    It covers lines that are suspected of drift, with the evidence; passages whose code changed,
    with the diff; pages that may contradict each other or should link; old drafts and unverified
    claims; and pages that are worth writing.

    With --since it reviews one change: the drift that it caused, its suspects, and the passages and
    open tasks whose code it touches.

    A dismissed suspect stays away until its line or its code changes.

    \b
    Examples:
      mem review --limit 10
      mem review --since origin/main --format markdown
      mem review --dismiss 3f2a91c0 77b0e4d2
    """
    caller = replace(caller, whole_repo=repo)
    as_json = as_json or form == "json"
    if dismiss != bool(ids):
        raise click.UsageError("give --dismiss together with the IDs that `mem review` lists")
    if dismiss:
        say_written(caller, app.reviewing.dismiss(caller, ids), as_json)
        return
    root, sections = app.reviewing.review(caller, limit, since)
    if as_json:
        report(sections=[section.as_json() for section in sections])
        return
    nothing = "This change bears on no page." if since else "Nothing needs judgement."
    if form == "markdown":
        say(app.reviewing.as_markdown(sections, nothing))
        return
    filled = [section for section in sections if section.items or section.withheld]
    for section in filled:
        say(style(section.title, "bold"), "\n", style(section.advice, "dim"))
        for item in section.items:
            say("\n".join(item.lines(partial(shown, root))))
        if section.omitted:
            say(f"- … and {section.omitted:,} more; raise --limit to see them")
        if section.withheld:
            say(f"- {counted(section.withheld, 'item')} about withheld pages; --all shows those")
        say("")
    if not filled:
        say(nothing)
    if not since:
        say(f"`{caller.command('lint')}` reports what is provably wrong.")


@writing_command("verify")
@click.argument("pages", metavar="PAGE[#SECTION]...", nargs=-1, required=True, type=PATH)
@click.option("--repo", is_flag=True, help="Take any of the repository's Markdown.")
@today_option
def verify(caller: Caller, pages: tuple[str, ...], repo: bool) -> app.writing.Written:
    """Record that you checked pages or sections against the code.

    That clears `changed-code` and staleness until the code changes again. It does not hide a
    reference that is provably gone.

    \b
    Examples:
      mem verify architecture/auth.md
      mem verify architecture/auth.md#tokens
    """
    return app.pages.verify(replace(caller, whole_repo=repo), pages)
