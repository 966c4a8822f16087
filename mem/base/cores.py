"""Shares long work between this process and a copy of it."""

import gc
import os
import sys
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import accumulate
from typing import IO, NoReturn, TypeVar

from mem.base.time_limits import check_time

LONG = 1_000_000  # characters of text; with fewer, a second process saves too little

T = TypeVar("T")


def on_two_cores(jobs: Sequence[Callable[[], T]], sizes: Sequence[int]) -> Iterator[T]:
    """Each job's result, in order. A job may only compute: the copy shares open caches and pipes.

    If the copy fails, for whatever reason, its jobs are done here. So an error is raised as usual.
    """
    if sum(sizes) < LONG or len(jobs) < 2 or not _may_fork():
        return _in_turn(jobs)
    half = min(bisect_left(list(accumulate(sizes)), sum(sizes) / 2) + 1, len(jobs) - 1)
    return _shared(jobs[:half], jobs[half:])


def _may_fork() -> bool:
    """A copy has no other thread to release a lock, and cannot keep to a time limit."""
    import threading  # late, as below: a warm run needs none of these

    is_free = threading.active_count() == 1 and check_time() is None
    return is_free and sys.platform != "win32" and (os.cpu_count() or 1) > 1


def _in_turn(jobs: Sequence[Callable[[], T]]) -> Iterator[T]:
    for job in jobs:
        check_time()
        yield job()


def _shared(own: Sequence[Callable[[], T]], others: Sequence[Callable[[], T]]) -> Iterator[T]:
    import pickle
    import signal

    reading, writing = os.pipe()
    with open(reading, "rb") as results, open(writing, "wb") as sink:
        try:
            copy = os.fork()
        except OSError:  # the system allows no more processes
            yield from _in_turn([*own, *others])
            return
        if not copy:
            results.close()
            _work(others, sink)
        try:
            sink.close()
            yield from _in_turn(own)
            try:
                done = pickle.load(results)
            except (EOFError, pickle.UnpicklingError):
                done = _in_turn(others)
        finally:
            with suppress(ProcessLookupError, ChildProcessError):  # where SIGCHLD is ignored
                os.kill(copy, signal.SIGKILL)
                os.waitpid(copy, 0)
    yield from done


def _work(jobs: Sequence[Callable[[], T]], sink: IO[bytes]) -> NoReturn:
    """Leaves without a word, and without the clean-up that is the original's to do."""
    import pickle

    try:
        gc.disable()  # a collection would touch, and so copy, all shared memory
        sink.write(pickle.dumps([job() for job in jobs]))
        sink.flush()
    finally:
        os._exit(0)
