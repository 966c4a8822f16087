"""Work that runs out of time says so, keeps what is done, and leaves no wrong answer behind."""

import itertools
import json

import pytest

from mem.base import time_limits
from mem.base.cache import Cache
from mem.base.git.process import Git
from mem.base.memo import Memo
from mem.base.time_limits import OutOfTime, Seconds, time_limit
from mem.recall.trust import patience

NO_TIME = Seconds(processor=0, clock=0)
NOT_READY = "drift warnings are not ready yet: `mem lint` prepares them"
PAGE = "MEM/architecture/cards.md"
calls = []


class Named:
    def __init__(self, path):
        self.path = self.key = path


def noted(subject):
    calls.append(subject.path)
    return subject.path


@pytest.fixture
def ticking(monkeypatch):
    """Each look at the time takes one second."""
    ticks = itertools.count()
    monkeypatch.setattr(time_limits, "now", lambda: Seconds(next(ticks), clock=0))


@pytest.fixture
def drifted(started):
    started.commit({"src/pay.py": "def charge_card():\n    pass\n"})
    started.commit({PAGE: "# Cards\n\nCall `charge_card()` in `src/pay.py` once.\n"})
    started.commit({"src/pay.py": "def bill():\n    pass\n"})
    return started


def warnings(project, *options):
    return project.mem("search", "charge_card", "--json", *options).json["hits"][0]["warnings"]


def hook(project, event):
    edit = {"tool_name": "Edit", "tool_input": {"file_path": PAGE}}
    result = project.mem("hook", event, stdin=json.dumps({"cwd": str(project.root), **edit}))
    assert (result.code, result.err) == (0, "")
    return result.out


def test_the_next_run_goes_on_where_time_ran_out(tmp_path, ticking):
    calls.clear()
    subjects = list(map(Named, "abcd"))
    with pytest.raises(OutOfTime), time_limit(Seconds(processor=3, clock=9)):
        Memo(Cache(tmp_path), "test").each(noted, subjects)
    assert calls == ["a", "b"]
    assert Memo(Cache(tmp_path), "test").each(noted, subjects) == calls == list("abcd")


def test_an_inner_limit_gives_no_more_time():
    with time_limit(NO_TIME), time_limit(Seconds(9, 9)), pytest.raises(OutOfTime):
        time_limits.check_time()


def test_a_git_that_does_not_end_is_stopped(repo):
    git = Git.at(repo.root).setting("alias.slow=!exec sleep 3 <&- >&- 2>&-")
    with pytest.raises(OutOfTime), time_limit(Seconds(processor=9, clock=0.2)):
        git.run("slow")


def test_a_search_says_when_warnings_are_not_ready(drifted, monkeypatch):
    monkeypatch.setattr("mem.recall.trust.LONG_HISTORY", 2)
    with monkeypatch.context() as patch:
        patch.setattr("mem.recall.trust.patience", lambda spent: NO_TIME)
        assert warnings(drifted) == [NOT_READY]
    monkeypatch.setattr("mem.recall.trust.patience", lambda spent: Seconds(99, 99))
    [warning] = warnings(drifted)
    assert warning.startswith("missing-symbol")
    monkeypatch.setattr("mem.recall.trust.patience", lambda spent: NO_TIME)
    assert warnings(drifted) == [warning]


def test_a_search_of_the_whole_repository_names_the_lint_that_prepares_it(drifted, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("mem.recall.trust.LONG_HISTORY", 2)
        patch.setattr("mem.recall.trust.patience", lambda spent: NO_TIME)
        assert "`mem lint --repo` prepares them" in warnings(drifted, "--scope=repo")[0]
    drifted.mem("lint", "--repo")
    monkeypatch.delattr("mem.drift.evidence.Evidence.verdicts")
    assert warnings(drifted, "--scope=repo")[0].startswith("missing-symbol")


def test_a_search_that_was_slow_to_find_spends_less_on_warnings():
    assert [patience(spent).processor for spent in (0, 0.5, 9)] == [2, 1.5, 0.4]


def test_a_lint_prepares_the_warnings(drifted, monkeypatch):
    drifted.mem("lint")
    monkeypatch.delattr("mem.drift.evidence.Evidence.verdicts")
    assert warnings(drifted)[0].startswith("missing-symbol")


def test_a_short_history_is_waited_for(drifted, monkeypatch):
    monkeypatch.setattr("mem.recall.trust.patience", lambda spent: NO_TIME)
    assert warnings(drifted)[0].startswith("missing-symbol")


def test_wherever_time_runs_out_a_later_run_is_right(drifted, monkeypatch, ticking):
    monkeypatch.setattr("mem.recall.trust.LONG_HISTORY", 2)
    for seconds in itertools.count(1):
        monkeypatch.setattr("mem.recall.trust.patience", lambda _, most=seconds: Seconds(most, 99))
        if (found := warnings(drifted)) != [NOT_READY]:
            break
    assert seconds > 3 and found[0].startswith("missing-symbol")
    assert drifted.findings() == drifted.findings("--no-cache")


def test_a_session_gets_its_brief_before_the_pages_are_checked(drifted, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("mem.app.reading.WAIT_FOR_HEALTH", NO_TIME)
        brief = hook(drifted, "session-start")
    assert "cards.md" in brief and "Not checked yet" in brief
    assert "1 missing-symbol" in drifted.mem("prime").out


@pytest.mark.parametrize("event", ["session-start", "post-edit", "pre-compact", "stop"])
def test_a_hook_gives_up_before_its_client_does(drifted, monkeypatch, event):
    monkeypatch.setattr("mem.hooks.PATIENCE", NO_TIME)
    told = hook(drifted, event)
    assert "Run `mem prime`" in told if event == "session-start" else told == ""
