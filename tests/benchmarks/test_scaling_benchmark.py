"""The scaling benchmark leaves out no command, and can fail. Nothing here is timed."""

import importlib
from pathlib import Path

import click
import pytest

from mem.cli.main import JOBS, commands_in


@pytest.fixture
def scaling(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "benchmarks")
    return importlib.import_module("scaling")


def every_command():
    for command in commands_in(*(module for modules in JOBS.values() for module in modules)):
        if isinstance(command, click.Group):
            yield from (f"{command.name} {name}" for name in command.commands)
        elif command.name == "hook":
            yield from (f"hook {event}" for event in command.params[0].type.choices)
        else:
            yield command.name


def test_every_command_is_run(scaling):
    def is_run(name):
        return any(f"{line} ".startswith(f"{name} ") for line in scaling.SHAPES["pages"].commands)

    assert [name for name in every_command() if not is_run(name)] == []


@pytest.mark.parametrize(
    ("cpu", "megabytes", "fails"),
    [
        (lambda n: 200 + n, lambda n: 30 + n, False),
        (lambda n: 200 + (n == 1000) * 40, lambda n: 30, False),
        (lambda n: n**1.2, lambda n: 30, True),
        (lambda n: 200 + n, lambda n: n**1.2, True),
        (lambda n: 300 + n**2 / 400, lambda n: 30, True),
    ],
    ids=["linear", "noise", "steep time", "steep memory", "quadratic behind start-up"],
)
def test_the_verdict(scaling, monkeypatch, cpu, megabytes, fails):
    def cost_of(command, folder):
        size = int(folder.read_text())
        return scaling.Cost(cpu(size), 0, megabytes(size))

    shape = scaling.Shape(lambda folder, size: folder.write_text(str(size)), 100, ["lint"])
    monkeypatch.setattr(scaling, "SHAPES", {"made-up": shape})
    monkeypatch.setattr(scaling, "ENVIRONMENT", {})
    monkeypatch.setattr(scaling, "cost_of", cost_of)
    monkeypatch.setattr("compileall.compile_dir", lambda *_, **__: None)
    monkeypatch.setattr("sys.argv", ["scaling.py"])
    if fails:
        with pytest.raises(SystemExit, match="made-up: mem lint"):
            scaling.main()
    else:
        scaling.main()


def test_a_refused_command_does_not_pass_for_a_quick_one(scaling, started):
    with pytest.raises(SystemExit, match="no task is ready"):
        scaling.cost_of("task claim", started.root)
