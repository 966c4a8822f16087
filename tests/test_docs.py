"""The manual says what the product does."""

import re
import subprocess

import references

# A block of commands, and the block of their output if one follows it directly.
STEP = re.compile(r"```sh\n(?P<commands>.*?)```\n(?:\n```text\n(?P<output>.*?)```)?", re.DOTALL)


def without_hashes_and_dates(text):
    text = re.sub(r"\b\d{4}-\d\d-\d\d\b", "DATE", text)
    return re.sub(r"\b[0-9a-f]{7}\b", "HASH", text)


def test_the_generated_references_are_up_to_date():
    outdated = [p.name for p, text in references.pages().items() if p.read_text("utf-8") != text]
    assert outdated == [], "run `make docs`"


def test_the_walk_through_prints_what_it_shows(tmp_path):
    page = (references.DOCS / "walkthrough.md").read_text("utf-8")
    steps = list(STEP.finditer(page))
    blocks = len(steps) + sum(step["output"] is not None for step in steps)
    assert page.count("```") == 2 * blocks > 0, "a block is neither commands nor their output"

    script = "".join(f"{step['commands']}echo END OF STEP\n" for step in steps)
    shown = "".join(f"{step['output'] or ''}END OF STEP\n" for step in steps)

    # One shell runs all the steps, as a reader's does. It stops at a command that fails.
    printed = subprocess.run(
        ["sh", "-e", "-c", script],
        cwd=tmp_path,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    ).stdout
    assert without_hashes_and_dates(printed) == without_hashes_and_dates(shown)
