"""Work on two cores gives what work on one does."""

import os
import shutil
import signal
import threading
from functools import partial

import pytest
from samples import kb

from mem.base import cores
from mem.base.cores import LONG, on_two_cores
from mem.base.git.process import remove_temporary_folders, temporary_folder
from mem.base.time_limits import Seconds, time_limit

pytestmark = pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")

FOUR = [LONG] * 4


@pytest.fixture(autouse=True)
def two_cores(monkeypatch):
    """Whatever the machine, and whatever threads the test runner has."""
    monkeypatch.setattr(os, "cpu_count", lambda: 2)
    monkeypatch.setattr(threading, "active_count", lambda: 1)


def are_done_here(sizes):
    return [pid == os.getpid() for pid in on_two_cores([os.getpid] * len(sizes), sizes)]


def test_long_work_is_halved_by_size():
    assert are_done_here([LONG, LONG, LONG, LONG * 2]) == [True, True, True, False]
    assert are_done_here([LONG * 9, 1, 1]) == [True, False, False]
    assert are_done_here([1, 1, LONG * 9]) == [True, True, False]


def test_short_work_and_a_single_job_stay_here():
    assert all(are_done_here([LONG // 5] * 4) + are_done_here([LONG]))


def test_work_with_a_time_limit_stays_here():
    with time_limit(Seconds(processor=100, clock=100)):
        assert all(are_done_here(FOUR))


def test_work_beside_a_thread_stays_here(monkeypatch):
    monkeypatch.setattr(threading, "active_count", lambda: 2)
    assert all(are_done_here(FOUR))


def test_work_stays_here_if_no_process_can_be_made(monkeypatch):
    def refuse():
        raise BlockingIOError

    monkeypatch.setattr(os, "fork", refuse)
    assert all(are_done_here(FOUR))


def test_a_caller_may_have_told_the_system_to_clear_away_ended_processes():
    before = signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    try:
        assert are_done_here(FOUR) == [True, True, False, False]
    finally:
        signal.signal(signal.SIGCHLD, before)


def test_the_jobs_of_a_copy_that_is_killed_are_done_here():
    def job(number, original):
        if os.getpid() != original:
            os.kill(os.getpid(), signal.SIGKILL)
        return number

    jobs = [partial(job, number, os.getpid()) for number in range(4)]
    assert list(on_two_cores(jobs, FOUR)) == [0, 1, 2, 3]


def test_a_copy_that_is_ended_leaves_the_temporary_folders_alone():
    def owner():
        pass

    folder = temporary_folder(owner)
    list(on_two_cores([int, remove_temporary_folders], [LONG, LONG]))
    assert folder.exists()


@pytest.mark.parametrize("place", [0, 3])
def test_an_error_is_raised_here_and_nowhere_else(capfd, place):
    jobs = [int, int, int]
    jobs.insert(place, partial(int, "apples"))
    with pytest.raises(ValueError, match="apples"):
        list(on_two_cores(jobs, FOUR))
    assert capfd.readouterr() == ("", "")


def test_the_copy_ends_when_its_results_are_no_longer_wanted(monkeypatch):
    copies, fork = [], os.fork
    monkeypatch.setattr(os, "fork", lambda: copies.append(fork()) or copies[0])
    results = on_two_cores([int, int, signal.pause, signal.pause], FOUR)
    next(results)
    results.close()
    with pytest.raises(ProcessLookupError):
        os.kill(copies[0], 0)


def test_lint_and_search_answer_as_on_one_core(repo, monkeypatch):
    pages = {f"p{n}.md": f"# Pear {n}\n\nCafé [a](gone{n}.md), [Zebra](z.md).\n" for n in range(9)}
    pages |= {"y.md": ">" * 200, "z.md": "---\nvisibility: private\n---\n# Zebra pear\n"}
    repo.commit(kb(pages))

    def answers():
        shutil.rmtree(repo.root / ".git/mem", ignore_errors=True)
        return repo.findings(), repo.mem("search", "pear cafe zebra", "--json").json["hits"]

    alone, forks, fork = answers(), [], os.fork
    monkeypatch.setattr(os, "fork", lambda: forks.append(1) or fork())
    monkeypatch.setattr(cores, "LONG", 0)
    assert answers() == alone
    assert len(forks) >= 2 and len(alone[1]) >= 9
