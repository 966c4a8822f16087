"""The two things that lint writes: fixes, and the baseline."""

from mem.app.caller import Caller
from mem.app.linting import Linted, LintRequest, judge, prepare
from mem.app.writing import Author, Written, write, writes
from mem.edit import fixes
from mem.edit.changes import Outcome
from mem.lint import baseline, engine
from mem.lint.report import Selection


def fix(caller: Caller, request: LintRequest, unsafe: bool) -> tuple[Written, Linted]:
    """The change, and what is left. A dry run leaves everything."""
    kb, selection = prepare(caller, request)
    fixed = write(caller, kb, lambda by: Outcome("", fixes.fix(by.draft, selection, unsafe)))
    if not caller.dry_run:
        kb, selection = kb.reopened(), selection.following(fixed.moves)
    return fixed, judge(caller, request, kb, selection)


@writes(in_full=True)
def write_baseline(by: Author) -> str:
    kb = by.draft.kb
    findings = engine.lint(kb, Selection(use_baseline=False, today=by.today)).findings
    by.draft.write(baseline.path_of(kb), baseline.text(kb, findings))
    return baseline.path_of(kb)
