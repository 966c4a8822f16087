"""`mem usage`."""

from mem import app
from mem.app.caller import Caller
from mem.base.wording import counted
from mem.cli.commands import command
from mem.cli.options import limit_option
from mem.cli.terminal import report, say, shown, style


@command("usage")
@limit_option(10)
def usage(caller: Caller, limit: int, as_json: bool) -> None:
    """Show which pages are used, and which searches failed.

    It reads a log that stays in this clone; `memory.usage_log: false` turns that off.

    \b
    Example:
      mem usage --limit 20
    """
    root, seen = app.listing.usage(caller)
    lists = {
        "most_used": [{"path": path, "count": count} for path, count in seen.used],
        "most_cited": [{"path": path, "count": count} for path, count in seen.cited],
        "never_used": [{"path": path, "count": 0} for path in seen.never_used],
        "unanswered": [{"query": query, "count": count} for query, count in seen.unanswered],
    }
    if as_json:
        cut = {name: rows[:limit] for name, rows in lists.items()}
        report(since=seen.since or None, events=seen.events, **cut, truncated=cut != lists)
        return
    if not seen.events:
        say("Nothing is recorded yet." if seen.is_on else "The log is turned off.")
        return
    say(f"{counted(sum(seen.events.values()), 'use')} since {seen.since}.")
    for name, rows in (pair for pair in lists.items() if pair[1]):
        say("\n", style(name.replace("_", " ").capitalize(), "bold"))
        for row in rows[:limit]:
            what = shown(root, str(row["path"])) if "path" in row else row["query"]
            say(f"{row['count']:6}  {what}")
        if len(rows) > limit:
            say(f"        … and {len(rows) - limit:,} more")
