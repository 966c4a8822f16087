"""The `mem` command: loads commands on demand, and turns every failure into an exit code."""

import atexit
import gc
import importlib
import os
import signal
import sys
from collections.abc import Iterator
from typing import NoReturn

import click

from mem.base.errors import MemError
from mem.base.secrets import mask
from mem.base.wording import did_you_mean
from mem.cli import terminal
from mem.cli.arguments import not_utf8, require_utf8
from mem.cli.options import kb_option

# For each job, the modules of `mem.cli` whose commands the help lists under it.
JOBS = {
    "Set up": ("setup", "importing"),
    "Check": ("lint", "check", "review"),
    "Write": ("write", "remember"),
    "Read": ("read",),
    "Work": ("task", "session", "inbox", "usage"),
    "Serve": ("site", "mcp", "hook"),
}
_MODULES = [module for modules in JOBS.values() for module in modules]


def commands_in(*modules: str) -> Iterator[click.Command]:
    """Those that the modules define, less the subcommands. Each is loaded when its turn comes."""
    for module in modules:
        members = vars(importlib.import_module(f"mem.cli.{module}")).values()
        commands = [member for member in members if isinstance(member, click.Command)]
        yield from [each for each in commands if isinstance(each, click.Group)] or commands


class _LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [str(command.name) for command in commands_in(*_MODULES)]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        likely_first = sorted(_MODULES, key=lambda module: (module != cmd_name, module != "read"))
        return next((each for each in commands_in(*likely_first) if each.name == cmd_name), None)

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if not ctx.resilient_parsing and not self.get_command(ctx, args[0]):
            hint = did_you_mean(args[0], self.list_commands(ctx)) or "see the help"
            ctx.fail(f"no command `{args[0]}`; {hint}")
        return super().resolve_command(ctx, args)

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:  # click would answer with 1, which here means findings
            return _stop_writing()

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, self.list_commands(ctx)))
        for job, modules in JOBS.items():
            commands = commands_in(*modules)
            with formatter.section(job):
                formatter.write_dl(
                    [(f"{each.name:{width}}", each.get_short_help_str(70)) for each in commands]
                )


@click.group("mem", cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@kb_option
@click.version_option(package_name="mem-kb", message="mem %(version)s")
def cli() -> None:
    """Keep a project's Markdown memory true."""


def run(arguments: list[str]) -> int:
    """Run one command line, and return its exit code."""
    code = _run(arguments)
    after_kb = {number + 1 for number, word in enumerate(arguments) if word == "--kb"}
    names = (word for at, word in enumerate(arguments) if word[:1] != "-" and at not in after_kb)
    # To an agent's client, a hook's exit code 2 means "block what the agent was doing".
    return min(code, 1) if next(names, "") == "hook" else code


def _run(arguments: list[str]) -> int:
    as_json = "--json" in arguments or "--format=json" in arguments
    try:
        require_utf8(arguments)
        return int(cli.main(arguments, "mem", standalone_mode=False) or 0)
    except click.exceptions.NoArgsIsHelpError as error:
        error.show()
        return 2
    except click.ClickException as error:
        context = getattr(error, "ctx", None)
        hint = f"see `{context.command_path if context else 'mem'} --help`"
        if isinstance(error, click.NoSuchOption) and context and context.info_name == "search":
            hint = f"to search for a flag, put `--` before it; {hint}"
        return terminal.fail(MemError("usage", error.format_message(), hint), as_json)
    except MemError as error:
        return terminal.fail(error, as_json)
    except (click.Abort, KeyboardInterrupt):
        return 130
    except OSError as error:
        cause = f"{error.filename}: {error.strerror}" if error.filename else str(error)
        return terminal.fail(MemError("system", cause), as_json)
    except Exception as error:
        if isinstance(error, UnicodeEncodeError) and error.reason == "surrogates not allowed":
            return terminal.fail(not_utf8("a name or a text is not valid UTF-8"), as_json)
        import traceback  # late: it would cost each run 3 ms

        terminal.say(mask(traceback.format_exc()).rstrip(), err=True)
        hint = "please report it, with the traceback"
        terminal.fail(MemError("bug", f"a bug in mem: {error!r}", hint), as_json)
        return 3


def _stop_writing() -> int:
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return 141


def _end_tidily(number: int, frame: object) -> None:
    """As when a client ends a hook or its server. An exception would wait for other threads."""
    from mem.base.git.process import remove_temporary_folders  # late: `--help` needs no git

    remove_temporary_folders()
    signal.signal(number, signal.SIG_DFL)
    signal.raise_signal(number)


def main() -> NoReturn:
    # Pages are many small objects without cycles; frequent collections would only rescan them.
    gc.set_threshold(1_000_000, 50, 50)
    terminal.prepare()
    for each in signal.Signals:
        if each.name in ("SIGTERM", "SIGHUP") and signal.getsignal(each) == signal.SIG_DFL:
            signal.signal(each, _end_tidily)
    code: int | None = None
    # Registered first, so run last: it spares taking the interpreter apart, object by object.
    atexit.register(lambda: None if code is None else os._exit(code))
    try:
        code = run(sys.argv[1:])
        sys.stdout.flush()
        sys.stderr.flush()
    except BrokenPipeError:
        code = _stop_writing()
    except OSError as error:
        code = terminal.fail(MemError("system", f"standard output: {error.strerror}"))
    sys.exit(code)
